//! What holds for permissions and elicitations alike.

use super::Engine;
use crate::model::Id;

impl Engine {
    /// Answers "cancelled" to what a session has asked. Left open, it would block OpenCode for good.
    pub(super) fn cancel_questions(&mut self, session: Id) {
        self.cancel_permissions(session);
        self.cancel_elicitations(|asker| asker == session);
    }

    /// Sub-agents outlive their parent's turn, but not a cancel.
    pub(super) fn cancel_work(&mut self, session: Id) {
        for member in self.family_of(session) {
            self.sessions.entry(member).and_modify(|session| session.transcript.cancel_tools());
            self.cancel_questions(member);
        }
    }

    pub(super) fn is_waiting_for_user(&self, session: Id) -> bool {
        let family = self.family_of(session);
        let elicited = self.elicitations.values().map(|pending| pending.session);
        self.permissions
            .values()
            .map(|pending| pending.session)
            .chain(elicited)
            .any(|id| id == 0 || family.contains(&id))
    }
}
