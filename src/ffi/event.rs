//! An event, and what each kind of it carries.

use super::{
    acp_agent, acp_blocks, acp_change_set, acp_checks, acp_commands, acp_diff, acp_elicitation, acp_id, acp_image,
    acp_permission, acp_presets, acp_row, acp_selectors, acp_session, acp_session_page, acp_str, acp_usage,
};

/// What an event says, and which of its fields say it. Skip kinds that you do not know.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// The call `id` is over. `code` is an `ACP_STATUS_*`; unless it is 0, `text` names the cause. `session` is 0.
    Done = 1,
    /// `data.agent` is the agent's new status.
    Agent,
    /// `data.session` is the new status of `session`. It comes before any other event of that session.
    Session,
    /// `data.row` is the new last row of `session`, named `id`. Ids do not give the order of rows.
    RowAdded,
    /// `data.row` replaces the row `id`, text included. Its blocks and images stay.
    RowReplaced,
    /// `text` goes at the end of the text of the row `id`.
    RowAppended,
    /// `data.blocks` updates the Markdown of the row `id`. Agent and thought rows have blocks, and so may a plan.
    RowBlocks,
    /// `data.image` is one more image of the row `id`.
    RowImage,
    /// The row `id` is gone. It was a plan, or part of a replay that broke off and now starts again.
    RowRemoved,
    /// The prompt `id`, which starts with `text`, waits in the queue until its turn starts or it is done.
    PromptQueued,
    /// The prompt `id` failed or was withdrawn. `text` is its text, or the next piece, to give back to the user. Its
    /// attachments do not come back: to offer those again, keep them until the prompt is done.
    PromptReturned,
    /// The prompt `id` has become the turn `id`.
    TurnStarted,
    /// The turn `id` has ended. `code` is an `ACP_STOP_*` and `text` the protocol's name for it. Its rows may still
    /// change. What it changed on disk follows, and then the prompt is done.
    TurnEnded,
    /// `data.permission` waits for `acp_respond_permission`. It comes again with the same `id` when more is known.
    Permission,
    /// `data.elicitation` waits for `acp_respond_elicitation`. `session` is 0 when it belongs to none.
    Elicitation,
    /// The question `id`, a permission or an elicitation, was answered or is no longer asked.
    QuestionClosed,
    /// `data.selectors` replaces the session's selectors. The values are those that the agent confirmed.
    Selectors,
    /// `data.commands` replaces the session's slash commands.
    Commands,
    /// `data.usage` is the session's context use and cost.
    Usage,
    /// `data.session_page` answers the call `id`.
    SessionPage,
    /// `data.presets` answers the call `id`.
    Presets,
    /// `data.checks` answers the call `id`.
    Checks,
    /// `data.change_set` is what the turn `id` changed on disk. If changed assets are found, a whole set follows that
    /// replaces it.
    TurnChanges,
    /// `data.change_set` is one of the stored sets that answer the call `id`.
    StoredChanges,
    /// `data.change_set` is what an undo would change, and answers the call `id`. Nothing has been touched.
    UndoPreview,
    /// `data.change_set` is what the undo `id` changed.
    Undone,
    /// `data.diff` answers the call `id`.
    Diff,
    /// `text` answers the call `id`, or is the next piece of the answer. An empty answer has no event.
    Text,
}

/// Only the member that the event's kind names may be read, and it is never null. Fixed size.
#[repr(C)]
#[derive(Clone, Copy)]
pub union acp_event_data {
    pub agent: *const acp_agent,
    pub session: *const acp_session,
    pub row: *const acp_row,
    pub blocks: *const acp_blocks,
    pub image: *const acp_image,
    pub permission: *const acp_permission,
    pub elicitation: *const acp_elicitation,
    pub selectors: *const acp_selectors,
    pub commands: *const acp_commands,
    pub usage: *const acp_usage,
    pub session_page: *const acp_session_page,
    pub presets: *const acp_presets,
    pub checks: *const acp_checks,
    pub change_set: *const acp_change_set,
    pub diff: *const acp_diff,
}

/// Something that has happened. Its kind says what `code`, `id`, `text` and `data` mean.
#[repr(C)]
pub struct acp_event {
    /// An `ACP_EVENT_*`.
    pub kind: u32,
    pub code: i32,
    /// The session that it belongs to, or 0 for none.
    pub session: acp_id,
    pub id: acp_id,
    pub text: acp_str,
    pub data: acp_event_data,
}

/// One tick's events, oldest first. Fixed size.
#[repr(C)]
pub struct acp_events {
    pub items: *const *const acp_event,
    pub count: usize,
}
