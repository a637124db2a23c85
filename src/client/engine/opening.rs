//! Opening a session: new, loaded, resumed, the last one, or again after a restart or a login.

use std::mem;

use serde_json::Value;

use super::requests::Purpose;
use super::sessions::{MAX_SESSIONS, Session};
use super::{Completion, DONE, Effect, Engine, LATER};
use crate::model::{
    AgentState, Capability, Failure, Flag, Id, McpServer, McpTransport, OpenMode, Outcome, SessionState, SessionStatus,
    Status,
};
use crate::project::kit;
use crate::protocol::{Selectors, incoming, outgoing};

impl Engine {
    pub(super) fn open_session(&mut self, call: Id, mode: OpenMode, key: String) -> Outcome<Completion> {
        let is_stopped = matches!(self.agent.state, AgentState::Stopped | AgentState::Stopping);
        if !is_stopped && self.agent.state != AgentState::Starting {
            self.check_connected()?;
        }
        if self.sessions.len() >= MAX_SESSIONS {
            return Err(Status::TooMany.because(format!("{MAX_SESSIONS} sessions are already open.")));
        }
        if matches!(mode, OpenMode::Load | OpenMode::Resume) && self.session_by_key(&key).is_some() {
            return Err(Status::BadValue.because(format!("The session {key} is already open.")));
        }
        if is_stopped {
            self.add_session(call, mode, key, SessionState::Offline);
            return DONE;
        }
        self.add_session(call, mode, key, SessionState::Opening);
        self.sessions.entry(call).and_modify(|session| session.open_call = call);
        self.open_waiting_sessions();
        LATER
    }

    pub(super) fn add_session(&mut self, id: Id, open_mode: OpenMode, key: String, state: SessionState) {
        let key = if matches!(open_mode, OpenMode::Load | OpenMode::Resume) { key } else { String::new() };
        let status = SessionStatus { state, key, ..SessionStatus::default() };
        self.insert_session(id, Session { status, open_mode, ..Session::default() });
    }

    pub(super) fn mark_offline_sessions_opening(&mut self) {
        for id in self.session_ids(|session| session.status.state == SessionState::Offline) {
            self.set_session_state(id, SessionState::Opening);
        }
    }

    pub(super) fn open_waiting_sessions(&mut self) {
        for id in self.session_ids(|session| session.status.state == SessionState::Opening) {
            let is_asked = self
                .requests
                .purposes()
                .any(|purpose| matches!(purpose, Purpose::Open { session, .. } if *session == id));
            if self.is_connected() && !is_asked {
                match self.choose_mode(id) {
                    Ok(mode) => self.request_open(id, mode),
                    Err(failure) => self.on_open_failed(id, failure),
                }
            }
        }
    }

    /// New, load or resume, with the session's key set for the last two.
    fn choose_mode(&mut self, id: Id) -> Outcome<OpenMode> {
        let session = &self.sessions[&id];
        let preferred = match session.open_mode {
            // The host has the rows, so a replay would only be thrown away.
            _ if session.has_history => [OpenMode::Resume, OpenMode::Load],
            OpenMode::New => return Ok(OpenMode::New),
            OpenMode::Last => [OpenMode::Load, OpenMode::Resume],
            _ if session.status.key.is_empty() => return Err(Status::BadValue.because("No session was named to open.")),
            OpenMode::Load => {
                return self.check_offered(Capability::LoadSession, "load sessions").map(|()| OpenMode::Load);
            }
            OpenMode::Resume => {
                return self.check_offered(Capability::ResumeSession, "resume sessions").map(|()| OpenMode::Resume);
            }
        };
        if !session.has_history {
            let last =
                self.launched.last_session.clone().filter(|key| self.session_by_key(key).is_none_or(|open| open == id));
            let key = last.ok_or_else(|| Status::BadValue.because("There is no earlier session to continue."))?;
            self.change_session(id, |status| status.key = key);
        }
        let capability =
            |mode| if mode == OpenMode::Load { Capability::LoadSession } else { Capability::ResumeSession };
        let offered = preferred.into_iter().find(|mode| self.agent.can(capability(*mode)));
        offered.ok_or_else(|| Status::Unsupported.because(format!("{} cannot reload sessions.", self.agent.name)))
    }

    fn request_open(&mut self, id: Id, mode: OpenMode) {
        let wants_playbook = !self.launched.is_opencode && !self.config.has(Flag::NoKit);
        let system_prompt =
            (wants_playbook && self.agent.can(Capability::TakeSystemPrompt)).then_some(kit::SHORT_PLAYBOOK);
        let Some(session) = self.sessions.get_mut(&id) else { return };
        session.is_muted = mode == OpenMode::Load && session.has_history;
        if mode == OpenMode::New {
            session.news.needs_playbook = wants_playbook && system_prompt.is_none();
            session.status.key.clear();
        }
        let key = session.status.key.clone();
        match mode {
            OpenMode::Load => self.begin_replay(id),
            _ => self.end_replay(id),
        }
        let servers = self.usable_mcp_servers(id);
        let message = outgoing::open_session(mode, &key, self.project.root(), &servers, system_prompt);
        self.request(message, self.sessions[&id].open_call, Purpose::Open { session: id, mode });
    }

    /// Sub-agents that are still there came from a replay that broke off.
    fn begin_replay(&mut self, id: Id) {
        self.forget_subagents(id, &Status::Withdrawn.because("The session is being loaded again."));
        self.sessions.entry(id).and_modify(|session| session.transcript.begin_replay(&mut self.outlet));
    }

    fn end_replay(&mut self, id: Id) {
        for member in self.family_of(id) {
            self.sessions.entry(member).and_modify(|session| session.transcript.end_replay(&mut self.outlet));
        }
    }

    /// Agents hide MCP failures, so each server is checked on the side.
    fn usable_mcp_servers(&mut self, session: Id) -> Vec<McpServer> {
        let is_usable = |server: &McpServer| {
            matches!(server.transport, McpTransport::Stdio { .. }) || self.agent.can(Capability::UseHttpMcp)
        };
        let (usable, unusable): (Vec<_>, Vec<_>) = self.setup.mcp_servers.iter().cloned().partition(is_usable);
        for McpServer { name, .. } in unusable {
            let agent = &self.agent.name;
            self.warn(
                session,
                &format!("{agent} cannot use MCP servers over HTTP, so it has none of the tools of {name}."),
            );
        }
        self.effects.extend(usable.iter().map(|server| Effect::Probe { session, server: server.clone() }));
        usable
    }

    pub(super) fn on_opened(&mut self, id: Id, mode: OpenMode, reply: Outcome<Value>) {
        let named = reply.and_then(|reply| match (mode, incoming::session_key(&reply)) {
            (OpenMode::New, None) => {
                Err(Status::AgentFailed.because("The agent's answer to session/new names no session."))
            }
            (OpenMode::New, Some(key)) if self.session_by_key(&key).is_some() => {
                Err(Status::AgentFailed.because("The agent gave a new session the id of one that is open."))
            }
            (OpenMode::New, key) => Ok((key, reply)),
            _ => Ok((None, reply)),
        });
        let (key, reply) = match named {
            Ok(named) => named,
            Err(failure) => return self.on_open_failed(id, failure),
        };
        let Some(session) = self.sessions.get_mut(&id) else { return };
        let earlier = mem::replace(&mut session.selectors, Selectors::read(&reply, &self.outlet.redactor));
        let is_first_open = !mem::replace(&mut session.has_history, mode != OpenMode::New);
        let lacks_rows = is_first_open && mode == OpenMode::Resume && session.open_mode == OpenMode::Last;
        session.open_mode = OpenMode::New;
        let open_call = mem::take(&mut session.open_call);
        self.end_replay(id);
        if lacks_rows {
            self.inform(id, "The last session goes on, but this agent cannot show its history.");
        }
        self.emit_selectors(id);
        self.change_session(id, |status| {
            status.key = key.unwrap_or_else(|| mem::take(&mut status.key));
            status.state = SessionState::Idle;
        });
        self.replay_early_updates();
        self.restore_choices(id, &earlier);
        if mode != OpenMode::New {
            self.remember_session(id);
        }
        if self.agent.state == AgentState::NeedsLogin {
            self.on_logged_in();
        }
        self.done(open_call, Ok(()));
        self.start_next_turn(id);
    }

    fn on_open_failed(&mut self, id: Id, failure: Failure) {
        let Some(session) = self.sessions.get_mut(&id) else { return };
        let was_continuing = session.has_history || session.open_mode == OpenMode::Last;
        match failure.status {
            Status::NeedsLogin => self.interrupt(id, &failure, SessionState::Offline),
            status if was_continuing && status != Status::Withdrawn => {
                (session.has_history, session.open_mode) = (false, OpenMode::New);
                self.warn(
                    id,
                    &format!("{}\nThis is a new session: the agent does not know what was said before.", failure.text),
                );
                self.request_open(id, OpenMode::New);
            }
            _ => self.forget_session(id, &failure),
        }
    }
}
