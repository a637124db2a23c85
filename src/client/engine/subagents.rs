//! Sub-agents: each is a session below its parent's, and a row in its parent's transcript.

use super::Engine;
use super::sessions::{MAX_SESSIONS, Session};
use crate::model::{Failure, Id, Progress, SessionState, SessionStatus, Status, Update};
use crate::protocol::Subagent;

impl Engine {
    pub(super) fn on_subagent(&mut self, parent: Id, mut subagent: Subagent) {
        let known = self.session_by_key(&subagent.key);
        if known.is_some_and(|id| self.sessions[&id].status.parent != parent) {
            return;
        }
        if self.sessions[&parent].transcript.is_replay() {
            // History says nothing of what runs now.
            (subagent.state, subagent.takes_cancel) = (None, None);
            subagent.row.progress = subagent.row.progress.filter(|progress| progress.is_finished());
        }
        if let Some(child) = known.or_else(|| self.add_subagent(parent, &subagent.key)) {
            self.update_subagent(child, &subagent);
            subagent.row.child_session = child;
        }
        self.apply_to_transcript(parent, Update::Tool(subagent.row));
    }

    /// `None` when the table is full of sessions that are in use.
    fn add_subagent(&mut self, parent: Id, key: &str) -> Option<Id> {
        if self.sessions.len() >= MAX_SESSIONS {
            let is_spent = |session: &Session| session.status.parent != 0 && session.status.state == SessionState::Idle;
            let has_children = |id: Id| self.sessions.values().any(|session| session.status.parent == id);
            let spent = self.session_ids(is_spent).into_iter().find(|id| *id != parent && !has_children(*id))?;
            self.forget_session(spent, &Status::Withdrawn.because("The sub-agent's session was closed."));
        }
        let id = self.outlet.ids.issue();
        let status = SessionStatus { state: SessionState::Idle, key: key.into(), title: String::new(), parent };
        self.insert_session(id, Session { status, ..Session::default() });
        if self.sessions[&parent].transcript.is_replay() {
            self.sessions.entry(id).and_modify(|session| session.transcript.begin_replay(&mut self.outlet));
        }
        Some(id)
    }

    pub(super) fn forget_subagents(&mut self, parent: Id, cause: &Failure) {
        for child in self.session_ids(|session| session.status.parent == parent) {
            self.forget_session(child, cause);
        }
    }

    fn update_subagent(&mut self, child: Id, update: &Subagent) {
        let Some(session) = self.sessions.get_mut(&child) else { return };
        session.takes_cancel = update.takes_cancel.unwrap_or(session.takes_cancel);
        if let Some(state) = update.state {
            session.transcript.set_working(state == SessionState::Busy);
            self.set_session_state(child, state);
        }
        if !update.title.is_empty() {
            self.set_title(child, &update.title);
        }
        if update.row.progress == Some(Progress::Cancelled) {
            self.cancel_work(child);
        }
    }
}
