//! Sessions: their table and titles, and listing, closing and deleting them.

use std::collections::{BTreeSet, VecDeque};
use std::mem;

use super::requests::Purpose;
use super::turns::{News, Turn};
use super::{Completion, DONE, Engine, LATER};
use crate::model::{Body, Capability, Failure, Id, OpenMode, Outcome, Prompt, SessionState, SessionStatus, Status};
use crate::project::context;
use crate::protocol::{Selectors, Time, label, outgoing};
use crate::transcript::Transcript;

/// Sub-agents' sessions count too; idle ones make way for new ones.
pub const MAX_SESSIONS: usize = 256;

#[derive(Default)]
pub struct Session {
    pub status: SessionStatus,
    /// Higher for one that was opened later. Ids are not, since the host's threads issue them too.
    pub rank: u64,
    pub transcript: Transcript,
    pub selectors: Selectors,
    /// The keys of those that the host has changed.
    pub chosen_selectors: BTreeSet<String>,
    pub command_names: Vec<String>,
    pub queue: VecDeque<(Id, Prompt)>,
    pub turn: Option<Turn>,
    /// How the host wanted it opened, and the call that did. 0 once that is done.
    pub open_mode: OpenMode,
    pub open_call: Id,
    /// The agent has a conversation under its key, and the host has the rows.
    pub has_history: bool,
    /// The agent is replaying what the host already has.
    pub is_muted: bool,
    /// For the next prompt's context.
    pub news: News,
    /// When to show the held-back end of text that came outside a turn.
    pub release_at: Option<Time>,
    /// For a sub-agent: whether it may be cancelled by itself.
    pub takes_cancel: bool,
}

impl Engine {
    /// The session that a host's id names.
    pub(super) fn resolve(&self, session: Id) -> Outcome<Id> {
        let found = match session {
            0 => self.sessions.iter().filter(|(_, open)| open.status.parent == 0).max_by_key(|(_, open)| open.rank),
            _ => self.sessions.get_key_value(&session),
        };
        let stale =
            || if session == 0 { "No session is open.".into() } else { format!("Session {session} is not open.") };
        found.map(|(id, _)| *id).ok_or_else(|| Status::StaleId.because(stale()))
    }

    /// A session that the agent knows and that takes requests.
    pub(super) fn resolve_online(&self, session: Id) -> Outcome<(Id, &Session)> {
        let id = self.resolve(session)?;
        self.check_connected()?;
        let session = &self.sessions[&id];
        match session.status.state {
            SessionState::Opening | SessionState::Offline => {
                Err(Status::NotReady.because("The session is not open yet."))
            }
            _ if session.status.parent != 0 => {
                Err(Status::Unsupported.because("A sub-agent's session cannot be changed."))
            }
            _ => Ok((id, session)),
        }
    }

    /// The session that the agent's id names.
    pub(super) fn session_by_key(&self, key: &str) -> Option<Id> {
        self.sessions.iter().find(|(_, session)| !key.is_empty() && session.status.key == key).map(|(id, _)| *id)
    }

    pub(super) fn session_ids(&self, wanted: impl Fn(&Session) -> bool) -> Vec<Id> {
        self.sessions.iter().filter(|(_, session)| wanted(session)).map(|(id, _)| *id).collect()
    }

    /// The session that the host opened, above any sub-agents.
    pub(super) fn root_of(&self, mut id: Id) -> Id {
        while let Some(parent) =
            self.sessions.get(&id).map(|session| session.status.parent).filter(|parent| *parent != 0)
        {
            id = parent;
        }
        id
    }

    /// A session and the sub-agents below it.
    pub(super) fn family_of(&self, session: Id) -> Vec<Id> {
        let mut family = vec![session];
        // A sub-agent's id is issued after its parent's.
        for (id, open) in &self.sessions {
            if family.contains(&open.status.parent) {
                family.push(*id);
            }
        }
        family
    }

    pub(super) fn insert_session(&mut self, id: Id, session: Session) {
        let status = session.status.clone();
        let rank = self.sessions.values().map(|open| open.rank + 1).max().unwrap_or(0);
        self.sessions.insert(id, Session { rank, transcript: Transcript::new(id), ..session });
        self.emit(id, id, Body::Session(status));
    }

    /// Tells the host, if that changes anything.
    pub(super) fn change_session(&mut self, id: Id, change: impl FnOnce(&mut SessionStatus)) {
        let Some(session) = self.sessions.get_mut(&id) else { return };
        let before = session.status.clone();
        change(&mut session.status);
        if session.status != before {
            let status = session.status.clone();
            self.emit(id, id, Body::Session(status));
        }
    }

    pub(super) fn set_session_state(&mut self, id: Id, state: SessionState) {
        self.change_session(id, |status| status.state = state);
    }

    /// Some agents make a title of the whole first prompt.
    pub(super) fn shown_title(&self, title: &str) -> String {
        label(context::strip(title).trim(), self.redactor())
    }

    pub(super) fn set_title(&mut self, id: Id, title: &str) {
        let title = self.shown_title(title);
        self.change_session(id, |status| status.title = title);
    }

    pub(super) fn request_title(&mut self, call: Id, session: Id, title: String) -> Outcome<Completion> {
        let (id, session) = self.resolve_online(session)?;
        self.check_offered(Capability::SetTitle, "rename sessions")?;
        self.request(outgoing::set_title(&session.status.key, &title), call, Purpose::SetTitle { session: id, title });
        LATER
    }

    pub(super) fn list_sessions(&mut self, call: Id, cursor: &str) -> Outcome<Completion> {
        self.check_offered(Capability::ListSessions, "list sessions")?;
        self.request(outgoing::list_sessions(self.project.root(), cursor), call, Purpose::List);
        LATER
    }

    pub(super) fn close_session(&mut self, call: Id, session: Id) -> Outcome<Completion> {
        let id = self.resolve(session)?;
        let key = self.resolve_online(id).map(|(_, session)| session.status.key.clone());
        self.cancel(id).ok();
        self.forget_session(id, &Status::Withdrawn.because("The session was closed."));
        match key {
            Ok(key) if self.agent.can(Capability::CloseSession) => {
                self.request(outgoing::close_session(&key), call, Purpose::Close)
            }
            _ => return DONE,
        }
        LATER
    }

    pub(super) fn delete_session(&mut self, call: Id, key: String) -> Outcome<Completion> {
        self.check_offered(Capability::DeleteSession, "delete sessions")?;
        if let Some(id) = self.session_by_key(&key) {
            if self.root_of(id) != id {
                return Err(Status::Unsupported.because("A sub-agent's session cannot be deleted."));
            }
            self.cancel(id).ok();
        }
        self.request(outgoing::delete_session(&key), call, Purpose::Delete { key });
        LATER
    }

    pub(super) fn on_deleted(&mut self, key: &str) {
        if let Some(id) = self.session_by_key(key) {
            self.forget_session(id, &Status::Withdrawn.because("The session was deleted."));
        }
    }

    pub(super) fn forget_session(&mut self, id: Id, cause: &Failure) {
        self.forget_subagents(id, cause);
        self.interrupt(id, cause, SessionState::Closed);
        self.sessions.remove(&id);
    }

    pub(super) fn take_sessions_offline(&mut self, cause: &Failure) {
        for id in self.session_ids(|session| session.status.parent != 0) {
            self.forget_session(id, &Status::Withdrawn.because(&cause.text));
        }
        // One that waits for a login has its error row already, but the agent may have asked things in it since.
        let silent = Status::Withdrawn.because(&cause.text);
        for id in self.session_ids(|_| true) {
            let is_offline = self.sessions[&id].status.state == SessionState::Offline;
            self.interrupt(id, if is_offline { &silent } else { cause }, SessionState::Offline);
        }
    }

    /// Settles all that a session waits for, keeping its text so far.
    pub(super) fn interrupt(&mut self, id: Id, cause: &Failure, state: SessionState) {
        let is_its = |purpose: &Purpose| matches!(purpose, Purpose::Open { session, .. } | Purpose::Prompt { session } if *session == id);
        while self.requests.abandon(|pending| is_its(&pending.purpose)).is_some() {}
        self.cancel_questions(id);
        let Some(session) = self.sessions.get_mut(&id) else { return };
        session.transcript.cancel_tools();
        session.transcript.end_message();
        session.transcript.release_late_text();
        let (open_call, has_turn) = (mem::take(&mut session.open_call), session.turn.is_some());
        if has_turn {
            self.end_turn(id, Err(cause.clone()), state);
        } else if cause.status != Status::Withdrawn {
            self.show_error(id, &cause.text);
        }
        self.return_queued_prompts(id, cause);
        self.sessions.entry(id).and_modify(|session| session.transcript.forget_rows(&mut self.outlet));
        self.set_session_state(id, state);
        self.done(open_call, Err(cause.clone()));
    }
}
