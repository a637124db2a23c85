//! Logging in and out.

use serde_json::Value;

use super::requests::Purpose;
use super::{Completion, Engine, LATER};
use crate::model::{AgentState, Capability, Id, LoginState, Outcome, Status};
use crate::protocol::{incoming, outgoing};

impl Engine {
    pub(super) fn login(&mut self, call: Id, method: &str) -> Outcome<Completion> {
        self.check_connected()?;
        let offered = self.agent.login_methods.iter().find(|offered| offered.key == method);
        let offered =
            offered.ok_or_else(|| Status::BadValue.because(format!("The agent has no login method \"{method}\".")))?;
        if offered.terminal.is_some() {
            let text = format!("\"{}\" is a terminal login: run its command, then restart the agent.", offered.name);
            return Err(Status::BadValue.because(text));
        }
        self.request(outgoing::login(method), call, Purpose::Login);
        LATER
    }

    pub(super) fn logout(&mut self, call: Id) -> Outcome<Completion> {
        self.check_offered(Capability::LogOut, "log out")?;
        self.request(outgoing::logout(), call, Purpose::Logout);
        LATER
    }

    pub(super) fn request_login_status(&mut self, call: Id) -> Outcome<Completion> {
        self.check_offered(Capability::ReportLogin, "report its login")?;
        self.request(outgoing::login_status(), call, Purpose::LoginStatus);
        LATER
    }

    pub(super) fn need_login(&mut self, cause: &str) {
        let methods: Vec<_> = self.agent.login_methods.iter().map(|method| method.name.as_str()).collect();
        let problem = match methods.is_empty() {
            true => format!("{cause}\nIt needs a login, and offers no way to do that here."),
            false => format!("{cause}\nIt needs a login: {}.", methods.join(", ")),
        };
        self.agent.login = LoginState::LoggedOut;
        self.set_agent_state(AgentState::NeedsLogin, &problem);
    }

    /// Also when a request shows that the user has logged in some other way.
    pub(super) fn on_logged_in(&mut self) {
        self.agent.login = LoginState::LoggedIn;
        self.set_agent_state(AgentState::Ready, "");
        self.mark_offline_sessions_opening();
        self.open_waiting_sessions();
    }

    pub(super) fn on_logged_out(&mut self) {
        self.agent.account.clear();
        self.need_login("The agent was logged out.");
    }

    /// Only an answer ends the need for a login: an update that followed each refused session would make a loop.
    pub(super) fn on_asked_login_status(&mut self, status: &Value) {
        self.on_login_status(status);
        if self.agent.login == LoginState::LoggedIn && self.agent.state == AgentState::NeedsLogin {
            self.on_logged_in();
        }
    }

    pub(super) fn on_login_status(&mut self, status: &Value) {
        (self.agent.login, self.agent.account) = incoming::login_status(status, self.redactor());
        self.emit_agent();
    }
}
