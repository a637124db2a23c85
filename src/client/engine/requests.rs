//! Our requests to the agent: their deadlines, and where each answer goes.

use serde_json::Value;

use super::{Completion, DONE, Engine, seconds};
use crate::model::{Body, Capability, Failure, Id, OpenMode, Outcome, Status};
use crate::protocol::{Call, RequestId, RpcError, incoming, label, notification, outgoing};

const MAX_REQUESTS: usize = 1024;

pub enum Purpose {
    Initialize,
    Open { session: Id, mode: OpenMode },
    Prompt { session: Id },
    SetSelector { session: Id, key: String, value: String },
    SetTitle { session: Id, title: String },
    Close,
    Delete { key: String },
    List,
    Login,
    Logout,
    LoginStatus,
}

impl Engine {
    /// `call` is the host's call that ends with the answer, or 0.
    pub(super) fn request(&mut self, message: Call, call: Id, purpose: Purpose) {
        let deadline = self.timeout(&purpose).map(|timeout| self.now + timeout);
        let line = self.requests.start(message, call, purpose, deadline);
        self.write(line);
    }

    fn timeout(&self, purpose: &Purpose) -> Option<std::time::Duration> {
        match purpose {
            Purpose::Initialize | Purpose::Open { .. } => Some(self.config.limits.startup_timeout),
            Purpose::Prompt { .. } | Purpose::Login => None,
            _ => Some(self.config.limits.request_timeout),
        }
    }

    /// Whether a host's call may send a request now.
    pub(super) fn check_connected(&self) -> Outcome {
        if !self.is_connected() {
            return Err(Status::NotReady.because("The agent is not running, or is not ready yet."));
        }
        if self.requests.purposes().len() >= MAX_REQUESTS {
            return Err(Status::TooMany.because(format!("{MAX_REQUESTS} requests are already waiting for the agent.")));
        }
        Ok(())
    }

    pub(super) fn check_offered(&self, capability: Capability, action: &str) -> Outcome {
        self.check_connected()?;
        let refusal = || Status::Unsupported.because(format!("{} cannot {action}.", self.agent.name));
        self.agent.can(capability).then_some(()).ok_or_else(refusal)
    }

    pub(super) fn on_reply(&mut self, id: &RequestId, result: Result<Value, RpcError>) {
        if let Err(error) = &result
            && *id == RequestId::of(&Value::Null)
        {
            return self.warn(0, &format!("The agent could not read a message that it was sent: {}", error.text));
        }
        let Some(pending) = self.requests.settle(id) else {
            return self.diagnostics.push(b"[unreal-acp ignored an answer to a request that is not open]\n");
        };
        let outcome = result.map_err(|error| {
            let status = if error.wants_login() { Status::NeedsLogin } else { Status::AgentFailed };
            status.because(format!("The agent refused {}: {}", pending.method, label(&error.text, self.redactor())))
        });
        self.settle(pending.call, pending.purpose, outcome);
    }

    pub(super) fn on_unreadable_reply(&mut self, id: &RequestId, fault: &str) {
        if let Some(pending) = self.requests.settle(id) {
            let failure = Status::AgentFailed.because(format!("The agent's answer to {} {fault}.", pending.method));
            self.settle(pending.call, pending.purpose, Err(failure));
        }
    }

    pub(super) fn expire_requests(&mut self) {
        while let Some((id, pending)) = self.requests.expire(self.now) {
            self.write(notification(outgoing::cancel_request(id)));
            let limit = seconds(self.timeout(&pending.purpose).unwrap_or_default());
            let failure =
                Status::TimedOut.because(format!("The agent did not answer {} within {limit}.", pending.method));
            self.settle(pending.call, pending.purpose, Err(failure));
        }
    }

    pub(super) fn withdraw(&mut self, call: Id) -> Outcome<Completion> {
        let withdrawn = Status::Withdrawn.because("The call was withdrawn.");
        if self.withdraw_prompt(call, &withdrawn) {
            return DONE;
        }
        let waiting = self.requests.abandon(|pending| call > 0 && pending.call == call);
        if let Some((id, pending)) = waiting {
            self.write(notification(outgoing::cancel_request(id)));
            self.settle(call, pending.purpose, Err(withdrawn));
        } else if self.sessions.get(&call).is_some_and(|session| session.open_call == call) {
            self.forget_session(call, &withdrawn);
        } else {
            return Err(Status::StaleId.because(format!("Call {call} is not waiting.")));
        }
        DONE
    }

    /// The agent is gone, and its sessions have been dealt with.
    pub(super) fn fail_requests(&mut self, cause: &Failure) {
        while let Some((_, pending)) = self.requests.abandon(|_| true) {
            self.done(pending.call, Err(cause.clone()));
        }
    }

    fn settle(&mut self, call: Id, purpose: Purpose, reply: Outcome<Value>) {
        if let Err(failure) = &reply
            && failure.status == Status::NeedsLogin
            && self.is_connected()
        {
            self.need_login(&failure.text);
        }
        let outcome = match purpose {
            Purpose::Initialize => return self.on_initialized(reply),
            Purpose::Open { session, mode } => return self.on_opened(session, mode, reply),
            Purpose::Prompt { session } => return self.on_prompt_answered(session, reply),
            Purpose::SetSelector { session, key, value } => {
                let outcome = reply.map(|reply| self.on_selector_set(session, &key, &value, &reply));
                self.done(call, outcome.clone());
                if let Some(failure) = outcome.err().filter(|failure| failure.status != Status::Withdrawn) {
                    self.on_selector_refused(call, session, &failure);
                }
                return self.start_next_turn(session);
            }
            Purpose::SetTitle { session, title } => {
                reply.map(|reply| self.set_title(session, reply["title"].as_str().unwrap_or(&title)))
            }
            Purpose::Close => reply.map(drop),
            Purpose::Delete { key } => reply.map(|_| self.on_deleted(&key)),
            Purpose::List => reply.map(|reply| {
                let page = incoming::session_page(&reply, |title| self.shown_title(title), self.redactor());
                self.emit(0, call, Body::SessionPage(page));
            }),
            Purpose::Login => reply.map(|_| self.on_logged_in()),
            Purpose::Logout => reply.map(|_| self.on_logged_out()),
            Purpose::LoginStatus => reply.map(|status| self.on_asked_login_status(&status)),
        };
        self.done(call, outcome);
    }
}
