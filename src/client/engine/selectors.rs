//! Changing a session's model, mode and other settings, and keeping the user's choices over a restart.

use serde_json::Value;

use super::requests::Purpose;
use super::{Completion, Engine, LATER};
use crate::model::{Body, Failure, Id, Outcome};
use crate::protocol::Selectors;

impl Engine {
    pub(super) fn set_selector(&mut self, call: Id, session: Id, key: String, value: String) -> Outcome<Completion> {
        let (id, session) = self.resolve_online(session)?;
        let message = session.selectors.change(&session.status.key, &key, &value)?;
        self.request(message, call, Purpose::SetSelector { session: id, key, value });
        LATER
    }

    pub(super) fn on_selector_set(&mut self, id: Id, key: &str, value: &str, reply: &Value) {
        let Some(session) = self.sessions.get_mut(&id) else { return };
        session.chosen_selectors.insert(key.to_owned());
        session.selectors.confirm(key, value);
        session.selectors.replace_options(reply, &self.outlet.redactor);
        self.emit_selectors(id);
    }

    /// A new process starts with its defaults, which would put a session in plan mode back to editing.
    pub(super) fn restore_choices(&mut self, id: Id, earlier: &Selectors) {
        for chosen in earlier.visible() {
            let Some(session) = self.sessions.get(&id) else { return };
            let is_kept = session.selectors.visible().any(|now| (&now.key, &now.value) == (&chosen.key, &chosen.value));
            if session.chosen_selectors.contains(&chosen.key)
                && !is_kept
                && let Err(failure) = self.set_selector(0, id, chosen.key.clone(), chosen.value.clone())
            {
                self.on_selector_refused(0, id, &failure);
            }
        }
    }

    /// The prompts behind the change were meant for another model or mode, perhaps one that cannot edit.
    pub(super) fn on_selector_refused(&mut self, call: Id, id: Id, failure: &Failure) {
        if call == 0 {
            self.warn(id, &format!("An earlier choice could not be restored. {}", failure.text));
        }
        self.return_prompts_after(call, id, failure);
    }

    pub(super) fn emit_selectors(&mut self, id: Id) {
        let selectors = self.sessions.get(&id).into_iter().flat_map(|session| session.selectors.visible().cloned());
        self.emit(id, id, Body::Selectors(selectors.collect()));
    }
}
