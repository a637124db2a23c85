//! Updates folded into rows that are ready to draw.
//!
//! Applying an update only changes a row's state. Redaction, capping and Markdown happen at the flush, once for all the
//! updates that came since the last one.

mod digest;
mod excerpt;
pub mod markdown;
mod message;
mod outlet;
mod plan;
mod tool;
mod window;

use std::mem;

pub use digest::Digest;
use message::MessageRow;
pub use outlet::Outlet;
use tool::Relation;
pub use tool::Tool;
use window::{Key, Live, State, Window};

use crate::model::{
    Attachment, Body, Chunk, Content, Id, Location, Plan, Progress, Prompt, Row, RowKind, ToolPatch, Update,
};

/// What a changed row is taken to cost at the flush, beside its text.
const ROW_BYTES: usize = 512;

/// One session's.
#[derive(Default)]
pub struct Transcript {
    session: Id,
    /// The running turn, or 0.
    turn: Id,
    is_replay: bool,
    /// The rows that the host has of a replay that is not complete.
    replayed: Vec<Id>,
    window: Window,
    /// The last row, if it is a message that the next chunk may continue; otherwise 0.
    open_message: Id,
    /// An earlier turn's message that has just grown, or 0.
    late_message: Id,
    unsent_bytes: usize,
    has_shown_work: bool,
    /// A sub-agent's has no turns, but it is at work.
    is_working: bool,
    digest: Digest,
}

impl Transcript {
    pub fn new(session: Id) -> Self {
        Self { session, ..Self::default() }
    }

    /// Roughly what a flush would send.
    pub fn unsent_bytes(&self) -> usize {
        self.unsent_bytes + self.window.dirty_count() * ROW_BYTES
    }

    /// What its tool calls hold.
    pub fn held_bytes(&self) -> usize {
        self.window.held_bytes()
    }

    /// The part of that in unfinished calls that no permission waits on.
    pub fn unfinished_bytes(&self) -> usize {
        self.window.unfinished_bytes()
    }

    pub fn forget_oldest_unfinished(&mut self) {
        self.window.remove_oldest_unfinished();
    }

    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

    /// A replay starts from the beginning, so what one that broke off has shown is removed.
    pub fn begin_replay(&mut self, outlet: &mut Outlet) {
        self.replayed.drain(..).for_each(|id| outlet.push(self.session, id, Body::RowRemoved));
        self.is_replay = true;
    }

    /// The rows so far are the session's for good.
    pub fn end_replay(&mut self, outlet: &mut Outlet) {
        self.end_message();
        self.flush(outlet);
        (self.is_replay, self.replayed) = (false, Vec::new());
    }

    /// Whether the agent has shown anything since the last turn began.
    pub fn has_shown_work(&self) -> bool {
        self.has_shown_work
    }

    /// Returns the row of a tool call that a permission waits on, if that is what changed.
    pub fn apply(&mut self, update: Update, outlet: &mut Outlet) -> Option<Id> {
        match update {
            Update::Chunk(chunk) => self.append(chunk, outlet),
            Update::Tool(patch) => {
                let id = self.tool_row(&patch, false, outlet);
                self.window.note(id, |history| history.was_announced |= patch.is_announcement);
                self.patch_tool(id, patch, outlet);
                return self.tool(id).is_some_and(|tool| tool.asked > 0).then_some(id);
            }
            Update::Plan { key, plan } => self.set_plan(key, plan, outlet),
            Update::Notice { kind, is_warning, text } => {
                self.has_shown_work = true;
                self.add_note(kind, is_warning, &text, outlet);
            }
        }
        None
    }

    /// A notice or an error. It does not end the message that is streaming.
    pub fn add_note(&mut self, kind: RowKind, is_warning: bool, text: &str, outlet: &mut Outlet) {
        self.flush(outlet);
        let row = Row { kind, is_warning, turn: self.turn, text: outlet.detail(text), ..Row::default() };
        outlet.push_row(self.session, outlet.ids.issue(), row, true);
    }

    /// Shows the prompt as the user typed it.
    pub fn begin_turn(&mut self, turn: Id, prompt: &Prompt, outlet: &mut Outlet) {
        self.end_message();
        self.flush(outlet);
        (self.turn, self.is_replay, self.has_shown_work, self.digest) = (turn, false, false, Digest::default());
        let id = outlet.ids.issue();
        let mut row = Row { kind: RowKind::User, turn, text: prompt.text.clone(), ..Row::default() };
        let mut images = Vec::new();
        for attachment in &prompt.attachments {
            match attachment {
                Attachment::Image(image) => images.push(Body::RowImage(image.clone())),
                Attachment::File { path } | Attachment::Text { path, .. } => {
                    row.locations.push(Location { path: outlet.absolute(path), line: 0 });
                }
            }
        }
        outlet.push_row(self.session, id, row, true);
        images.into_iter().for_each(|image| outlet.push(self.session, id, image));
    }

    pub fn end_turn(&mut self, outlet: &mut Outlet) -> Digest {
        let turn = self.turn;
        self.end_message();
        self.change_unfinished_tools(|live| live.history.was_refused, |tool| tool.progress = Progress::Cancelled);
        self.flush(outlet);
        self.turn = 0;
        // Their output was held back while it could go on.
        self.change_unfinished_tools(|live| live.turn == turn, |_| {});
        self.flush(outlet);
        mem::take(&mut self.digest)
    }

    pub fn set_working(&mut self, is_working: bool) {
        if mem::replace(&mut self.is_working, is_working) && !is_working {
            self.end_message();
            self.change_unfinished_tools(|_| true, |_| {});
        }
    }

    /// The agent is gone, and the next one may use the same ids for other things.
    pub fn forget_rows(&mut self, outlet: &mut Outlet) {
        self.flush(outlet);
        self.window = Window::default();
    }

    pub fn cancel_tools(&mut self) {
        self.change_unfinished_tools(|_| true, |tool| tool.progress = Progress::Cancelled);
    }

    fn change_unfinished_tools(&mut self, wanted: impl Fn(&Live) -> bool, change: impl Fn(&mut Tool)) {
        let unfinished = self.window.tools().filter(|(_, live, tool)| !tool.progress.is_finished() && wanted(live));
        for id in unfinished.map(|(id, ..)| id).collect::<Vec<_>>() {
            self.change_tool(id, &change);
        }
    }

    /// Whether a message has grown that no running turn will end.
    pub fn has_late_text(&self) -> bool {
        self.late_message != 0 || (self.turn == 0 && !self.is_working && self.open_message != 0)
    }

    /// Shows what was held back of such messages, but lets them go on.
    pub fn release_late_text(&mut self) {
        self.show_held_text(self.late_message);
        self.late_message = 0;
        if self.turn == 0 && !self.is_working {
            self.show_held_text(self.open_message);
        }
    }

    pub fn end_message(&mut self) {
        self.show_held_text(self.open_message);
        self.open_message = 0;
    }

    fn show_held_text(&mut self, id: Id) {
        if let Some(State::Message(message)) = self.window.change(id) {
            message.is_open = false;
        }
    }

    fn append(&mut self, chunk: Chunk, outlet: &mut Outlet) {
        match &chunk.content {
            Content::Text(text) if text.is_empty() => return,
            Content::Text(text) if text.trim_start().is_empty() => {}
            _ => self.has_shown_work = true,
        }
        let id = self.message_row(&chunk, outlet);
        if let Some(State::Message(message)) = self.window.change(id) {
            message.is_open = true;
            self.unsent_bytes += message.push(chunk.content);
        }
    }

    /// Within a turn, text that follows another row starts a new one, so that the transcript reads in order.
    fn message_row(&mut self, chunk: &Chunk, outlet: &mut Outlet) -> Id {
        if let Some(Live { state: State::Message(open), .. }) = self.window.get(self.open_message)
            && (open.kind, open.message.as_str()) == (chunk.kind, &chunk.message)
        {
            return self.open_message;
        }
        let key = (!chunk.message.is_empty()).then(|| Key(chunk.kind, chunk.message.to_string()));
        if let Some((id, earlier)) = key.as_ref().and_then(|key| self.window.find(key))
            && matches!(&earlier.state, State::Message(message) if !message.is_blank)
            && earlier.turn != 0
            && earlier.turn != self.turn
        {
            if self.late_message != id {
                self.show_held_text(self.late_message);
                // The message may have ended since the last flush, and the redactor must see that end either way.
                self.flush(outlet);
            }
            self.late_message = id;
            return id;
        }
        let message = MessageRow::new(chunk.kind, chunk.message.to_string());
        self.open_message = self.insert(key, State::Message(message.into()), outlet);
        self.open_message
    }

    fn insert(&mut self, key: Option<Key>, state: State, outlet: &Outlet) -> Id {
        self.end_message();
        let id = outlet.ids.issue();
        self.window.insert(id, key, state, self.turn, self.is_replay);
        id
    }

    fn tool_row(&mut self, patch: &ToolPatch, is_request: bool, outlet: &Outlet) -> Id {
        let mut key = (!patch.key.is_empty()).then(|| Key(RowKind::Tool, patch.key.to_string()));
        if let Some((id, live)) = key.as_ref().and_then(|key| self.window.find(key))
            && let Some(tool) = live.tool()
        {
            let is_from_earlier_turn = live.turn != self.turn && self.turn != 0;
            match tool::relate(patch, is_request, tool, live.history, is_from_earlier_turn) {
                Relation::Same => return id,
                Relation::Successor => {}
                Relation::Rival => key = None,
            }
        }
        self.insert(key, State::Tool(Box::default()), outlet)
    }

    fn change_tool<T>(&mut self, id: Id, change: impl FnOnce(&mut Tool) -> T) -> Option<T> {
        let State::Tool(tool) = self.window.change(id)? else { return None };
        let result = change(tool);
        tool.drop_settled_input();
        Some(result)
    }

    fn patch_tool(&mut self, id: Id, patch: ToolPatch, outlet: &mut Outlet) {
        self.has_shown_work = true;
        let was_dirty = self.window.get(id).is_some_and(|live| live.is_dirty);
        let patched = self.change_tool(id, |tool| {
            let before = tool.held_bytes() + tool.unsent_image_bytes();
            tool.apply(patch, outlet);
            let growth = (tool.held_bytes() + tool.unsent_image_bytes()).saturating_sub(before);
            // The row is sent whole, but only once, however many patches it has had.
            let resent = if was_dirty { 0 } else { before.min(outlet.limits.detail_bytes) };
            (resent + growth, tool.to_do_list())
        });
        let (bytes, to_do_list) = patched.unwrap_or_default();
        self.unsent_bytes += bytes;
        if let Some(steps) = to_do_list {
            self.set_plan(String::new(), Some(Plan::Steps(steps)), outlet);
        }
    }

    /// Joins a permission request to its tool call, which is kept whole until [`Self::release`].
    pub fn ask(&mut self, patch: ToolPatch, outlet: &mut Outlet) -> Id {
        let id = self.tool_row(&patch, true, outlet);
        self.change_tool(id, |tool| tool.asked += 1);
        self.patch_tool(id, patch, outlet);
        id
    }

    pub fn release(&mut self, row: Id, is_refused: bool) {
        self.window.note(row, |history| (history.was_asked, history.was_refused) = (true, is_refused));
        self.change_tool(row, |tool| tool.asked -= 1);
    }

    pub fn tool(&self, row: Id) -> Option<&Tool> {
        self.window.get(row)?.tool()
    }

    pub fn tool_as_row(&self, row: Id, outlet: &Outlet) -> Option<Row> {
        let live = self.window.get(row)?;
        Some(Row { turn: live.turn, ..live.tool()?.row(false, outlet) })
    }

    /// A plan without a key gets a new row in each turn, where the user is looking.
    fn set_plan(&mut self, key: String, plan: Option<Plan>, outlet: &mut Outlet) {
        let is_keyed = !key.is_empty();
        let key = Key(RowKind::Plan, key);
        let known = self.window.find(&key).filter(|(_, live)| is_keyed || self.turn == 0 || live.turn == self.turn);
        let known = known.map(|(id, live)| (id, live.base_row()));
        match (plan.filter(|plan| !matches!(plan, Plan::Steps(steps) if steps.is_empty())), known) {
            (None, None) => {}
            (None, Some((id, _))) => {
                self.window.remove(id);
                self.replayed.retain(|replayed| *replayed != id);
                outlet.push(self.session, id, Body::RowRemoved);
            }
            (Some(plan), Some((id, base))) => plan::push(self.session, id, plan, base, false, outlet),
            (Some(plan), None) => {
                self.has_shown_work = true;
                let id = self.insert(Some(key), State::Plan, outlet);
                self.window.change(id);
                self.flush(outlet);
                let base = Row { turn: self.turn, is_replay: self.is_replay, ..Row::default() };
                plan::push(self.session, id, plan, base, true, outlet);
            }
        }
    }

    pub fn flush(&mut self, outlet: &mut Outlet) {
        self.unsent_bytes = 0;
        self.window.flush(self.open_message, |id, live| {
            let (base, was_new) = (live.base_row(), live.is_new);
            match &mut live.state {
                State::Message(message) => {
                    let mut new_row = live.is_new.then_some(base);
                    message.flush(self.session, id, &mut new_row, outlet);
                    live.is_new = new_row.is_some();
                }
                State::Tool(tool) => {
                    let is_running = live.turn != 0 && live.turn == self.turn;
                    let row = Row {
                        turn: base.turn,
                        is_replay: base.is_replay,
                        ..tool.row(is_running || self.is_working, outlet)
                    };
                    if is_running {
                        self.digest.note(id, &row, live.is_new);
                    }
                    outlet.push_row(self.session, id, row, mem::take(&mut live.is_new));
                    tool.unsent_images.drain(..).for_each(|image| outlet.push_image(self.session, id, image));
                    if tool.is_settled() {
                        tool.shrink(outlet.limits.detail_bytes);
                    }
                }
                State::Plan => live.is_new = false,
            }
            if was_new && !live.is_new && live.is_replay {
                self.replayed.push(id);
            }
        });
    }
}
