//! The agent's forms and addresses, from its request to the user's reply.

use serde_json::Value;

use super::{Completion, DONE, Engine};
use crate::model::{Body, Elicitation, Id, Outcome, Reply, Status};
use crate::protocol::{ErrorCode, RequestId, elicitation, incoming};

const MAX_ELICITATIONS: usize = 32;

pub struct PendingElicitation {
    pub session: Id,
    request: RequestId,
    /// The agent's id for an address.
    key: Option<String>,
    elicitation: Elicitation,
}

impl Engine {
    pub(super) fn on_elicitation(&mut self, request: RequestId, params: &Value) {
        let session = incoming::session_key(params).and_then(|key| self.session_by_key(&key)).unwrap_or(0);
        if self.sessions.get(&self.root_of(session)).is_some_and(|session| session.is_cancelling()) {
            return self.write(request.answer(&elicitation::bare_answer(Reply::Cancel)));
        }
        let read = match self.elicitations.len() < MAX_ELICITATIONS {
            true => elicitation::read(params, self.redactor()),
            false => Err(format!("{MAX_ELICITATIONS} are already waiting")),
        };
        match read {
            Ok(elicitation) => {
                let id = self.outlet.ids.issue();
                self.emit(session, id, Body::Elicitation(elicitation::shown(&elicitation, self.redactor()).into()));
                self.elicitations
                    .insert(id, PendingElicitation { session, request, key: elicitation::key(params), elicitation });
            }
            Err(fault) => {
                self.write(
                    request.refuse(ErrorCode::InvalidParams, &format!("The elicitation cannot be shown: {fault}.")),
                );
                self.warn(session, &format!("The agent asked a question that cannot be shown: {fault}."));
            }
        }
    }

    pub(super) fn respond_elicitation(
        &mut self,
        id: Id,
        reply: Reply,
        answers: &[(String, String)],
    ) -> Outcome<Completion> {
        let pending = self
            .elicitations
            .get(&id)
            .ok_or_else(|| Status::StaleId.because(format!("Elicitation {id} is not pending.")))?;
        let line = pending.request.answer(&elicitation::answer(&pending.elicitation, reply, answers, self.redactor())?);
        if let Some(key) = pending.key.clone().filter(|_| reply == Reply::Accept) {
            self.opened_addresses.truncate(MAX_ELICITATIONS - 1);
            self.opened_addresses.push_front((key, pending.session));
        }
        self.write(line);
        self.close_elicitation(id);
        DONE
    }

    fn close_elicitation(&mut self, id: Id) {
        if let Some(PendingElicitation { session, .. }) = self.elicitations.remove(&id) {
            // One that belongs to no session has kept them all waiting.
            for id in self.session_ids(|_| true).into_iter().filter(|id| session == 0 || *id == session) {
                self.hear_from(id);
            }
            self.emit(session, id, Body::QuestionClosed);
        }
    }

    fn elicitation_ids(&self, wanted: impl Fn(&PendingElicitation) -> bool) -> Vec<Id> {
        self.elicitations.iter().filter(|(_, pending)| wanted(pending)).map(|(id, _)| *id).collect()
    }

    pub(super) fn cancel_elicitations(&mut self, is_asker: impl Fn(Id) -> bool) {
        for id in self.elicitation_ids(|pending| is_asker(pending.session)) {
            let _ = self.respond_elicitation(id, Reply::Cancel, &[]);
        }
    }

    /// Whether the agent's request was an elicitation, which it no longer needs.
    pub(super) fn withdraw_elicitation(&mut self, request: &RequestId) -> bool {
        let found = self.elicitation_ids(|pending| pending.request == *request).first().copied();
        found.map(|id| self.close_elicitation(id)).is_some()
    }

    /// Unknown and repeated completions are ignored.
    pub(super) fn on_elicitation_complete(&mut self, params: &Value) {
        let Some(key) = elicitation::key(params) else { return };
        for id in self.elicitation_ids(|pending| pending.key.as_ref() == Some(&key)) {
            let _ = self.respond_elicitation(id, Reply::Cancel, &[]);
        }
        let opened = self.opened_addresses.iter().position(|(opened, _)| *opened == key);
        if let Some((_, session)) = opened.and_then(|index| self.opened_addresses.remove(index)) {
            self.inform(session, "The step in the browser is complete.");
        }
    }
}
