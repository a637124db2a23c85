//! The agent's messages, each to where it belongs.

use std::mem;
use std::time::Duration;

use serde_json::Value;

use super::requests::Purpose;
use super::{Engine, STEP_BYTES};
use crate::model::{Body, Chunk, Content, Id, OpenMode, RowKind, SessionState, Update, pieces};
use crate::protocol::{ErrorCode, Message, Messages, RequestId, SessionUpdate, Source, Unreadable, incoming};

/// Text that comes outside a turn has no end to wait for, so what the redactor holds is shown after this silence.
const LATE_TEXT_SILENCE: Duration = Duration::from_millis(250);
/// For updates that come before the answer that names their session.
const MAX_EARLY_BYTES: usize = 4 << 20;
const STEP_EVENTS: usize = 64;
/// With its blocks, text takes about four times its size in events.
const LONG_TEXT_STEP_BYTES: usize = STEP_BYTES / 4;

#[derive(Default)]
pub struct Unread {
    early_lines: String,
    long_text: Option<LongText>,
}

/// One huge chunk goes in a step at a time, so that the output bound holds for it too.
struct LongText {
    session: Id,
    kind: RowKind,
    message: String,
    text: String,
    offset: usize,
}

impl Engine {
    /// Takes one step's worth of messages, and returns whether it needs another step for the rest.
    pub fn receive(&mut self, messages: &mut Messages) -> bool {
        if self.continue_long_text() {
            return true;
        }
        while self.lifecycle.is_listening()
            && let Some(message) = messages.next()
        {
            self.handle_message(message);
            if self.outlet.events.len() >= STEP_EVENTS || self.has_unread_text() || self.unsent_bytes() >= STEP_BYTES {
                break;
            }
        }
        self.lifecycle.is_listening() && (!messages.is_empty() || self.has_unread_text())
    }

    fn has_unread_text(&self) -> bool {
        self.unread.long_text.is_some()
    }

    fn continue_long_text(&mut self) -> bool {
        let Some(mut long) = self.unread.long_text.take() else { return false };
        let piece = pieces(&long.text[long.offset..], LONG_TEXT_STEP_BYTES).next();
        if let Some(piece) = piece {
            let chunk =
                Chunk { kind: long.kind, message: long.message.as_str().into(), content: Content::Text(piece.into()) };
            self.apply_to_transcript(long.session, Update::Chunk(chunk));
            long.offset += piece.len();
            self.unread.long_text = Some(long);
        }
        true
    }

    fn handle_message(&mut self, message: Message) {
        match message {
            Message::Update { session, update, source } => match self.session_by_key(&session) {
                Some(id) => self.on_update(id, update),
                None => self.keep_early_update(source, &update),
            },
            Message::Permission { id, .. } | Message::Call { id: Some(id), .. } if !id.is_small_enough_to_keep() => {
                self.write(id.refuse(ErrorCode::InvalidRequest, "The request's id is too long."));
            }
            Message::Permission { id, session, tool, options } => self.on_permission(id, &session, tool, &options),
            Message::Call { id, method, params } => self.on_call(id, &method, &params),
            Message::Reply { id, result } => self.on_reply(&id, result),
            Message::Unreadable { seen, line } => {
                self.diagnostics.push(line.as_bytes());
                self.warn(0, "A message from the agent was dropped because its JSON is broken or too complex.");
                self.settle_unreadable(seen, "is broken or too complex");
            }
            Message::Noise(line) => self.diagnostics.push(line.as_bytes()),
        }
    }

    fn on_call(&mut self, id: Option<RequestId>, method: &str, params: &Value) {
        match (method, id) {
            ("elicitation/create", Some(id)) => self.on_elicitation(id, params),
            (_, Some(id)) => self.write(id.refuse(ErrorCode::MethodNotFound, "Method not found")),
            ("elicitation/complete", None) => self.on_elicitation_complete(params),
            ("auth/status_update", None) => self.on_login_status(params),
            ("$/cancel_request", None) => {
                let id = RequestId::of(&params["requestId"]);
                if self.withdraw_permission(&id) || self.withdraw_elicitation(&id) {
                    self.write(id.refuse(ErrorCode::Cancelled, "Request cancelled"));
                }
            }
            (_, None) => {}
        }
    }

    pub(super) fn size_limit(&self) -> String {
        match self.config.limits.message_bytes {
            bytes if bytes.is_multiple_of(1 << 20) => format!("is over the limit of {} MiB", bytes >> 20),
            bytes => format!("is over the limit of {bytes} bytes"),
        }
    }

    pub(super) fn on_message_too_long(&mut self) {
        self.warn(0, &format!("A message from the agent was refused because it {}.", self.size_limit()));
    }

    pub(super) fn settle_unreadable(&mut self, message: Unreadable, fault: &str) {
        match message.id {
            Some(id) if message.has_method => {
                self.write(id.refuse(ErrorCode::InvalidRequest, &format!("The request {fault}.")))
            }
            Some(id) => self.on_unreadable_reply(&id, fault),
            None => {}
        }
    }

    fn keep_early_update(&mut self, source: Source, update: &SessionUpdate) {
        let is_naming = |purpose: &Purpose| matches!(purpose, Purpose::Open { mode: OpenMode::New, .. });
        if self.requests.purposes().any(is_naming)
            && let line = source.line(update)
            && self.unread.early_lines.len() + line.len() <= MAX_EARLY_BYTES
        {
            self.unread.early_lines.push_str(&line);
        }
    }

    /// Those of a session that is still not named are kept again.
    pub(super) fn replay_early_updates(&mut self) {
        for message in Messages::new(&mem::take(&mut self.unread.early_lines)) {
            self.handle_message(message);
            while self.continue_long_text() {}
        }
    }

    fn on_update(&mut self, id: Id, update: SessionUpdate) {
        self.hear_from(id);
        let Some(session) = self.sessions.get_mut(&id) else { return };
        let redactor = &self.outlet.redactor;
        match update {
            SessionUpdate::Row(Update::Chunk(Chunk { kind, message, content: Content::Text(text) }))
                if text.len() > STEP_BYTES =>
            {
                self.unread.long_text =
                    Some(LongText { session: id, kind, message: message.into(), text: text.into(), offset: 0 });
            }
            SessionUpdate::Row(update) => self.apply_to_transcript(id, update),
            SessionUpdate::Subagent(subagent) => self.on_subagent(id, subagent),
            SessionUpdate::Title(title) => self.set_title(id, &title),
            SessionUpdate::Commands(update) => {
                let commands = incoming::commands(&update, redactor);
                session.command_names = commands.iter().map(|command| command.name.clone()).collect();
                self.emit(id, id, Body::Commands(commands));
            }
            SessionUpdate::Selectors(update) => {
                session.selectors.replace_options(&update, redactor);
                self.emit_selectors(id);
            }
            SessionUpdate::Mode(mode) => {
                session.selectors.set_mode(&mode);
                self.emit_selectors(id);
            }
            SessionUpdate::Usage(update) => {
                if let Some(usage) = incoming::usage(&update, redactor) {
                    self.emit(id, id, Body::Usage(usage));
                }
            }
            SessionUpdate::Ignored => {}
        }
    }

    pub(super) fn apply_to_transcript(&mut self, id: Id, update: Update) {
        let Some(session) = self.sessions.get_mut(&id).filter(|session| !session.is_muted) else { return };
        // During a turn, the user's message is an echo of the row that the host already has.
        if matches!(update, Update::Chunk(Chunk { kind: RowKind::User, .. })) && session.turn.is_some() {
            return;
        }
        let asked_row = session.transcript.apply(update, &mut self.outlet);
        if session.status.state != SessionState::Opening && session.transcript.has_late_text() {
            session.release_at = Some(self.now + LATE_TEXT_SILENCE);
        }
        if let Some(row) = asked_row {
            self.on_asked_tool_changed(row);
        }
    }
}
