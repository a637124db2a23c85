//! The agent's life: start, initialize, failure, stop and restart.

use std::mem;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::requests::Purpose;
use super::{Completion, DONE, Effect, Engine, LATER, Launched, seconds};
use crate::model::{AgentState, AgentStatus, Body, Failure, Flag, Id, OpenMode, Outcome, SessionState, Status};
use crate::protocol::{Time, incoming, outgoing};

/// Once a pipe has closed, how long the exit status and the last output may take to follow.
const LAST_WORDS: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Lifecycle {
    process: Process,
    /// Start again once the process is gone.
    is_restarting: bool,
    restart_call: Id,
    stop_calls: Vec<Id>,
    launch_deadline: Option<Time>,
    trouble: Option<(Time, &'static str)>,
    exit: Option<String>,
    is_output_closed: bool,
}

#[derive(Default, PartialEq)]
enum Process {
    #[default]
    None,
    Wanted,
    Stopping,
}

impl Lifecycle {
    pub fn deadline(&self) -> Option<Time> {
        self.trouble.map(|(deadline, _)| deadline).or(self.launch_deadline)
    }

    pub fn is_listening(&self) -> bool {
        self.process == Process::Wanted
    }
}

impl Engine {
    pub(super) fn begin(&mut self) {
        let is_deferred = self.config.has(Flag::DeferStart);
        if is_deferred {
            self.set_agent_state(AgentState::Stopped, "")
        } else {
            self.launch()
        }
        let state = if is_deferred { SessionState::Offline } else { SessionState::Opening };
        self.add_session(self.outlet.ids.issue(), self.config.open, self.config.session_key.clone(), state);
    }

    pub(super) fn is_connected(&self) -> bool {
        matches!(self.agent.state, AgentState::Ready | AgentState::NeedsLogin)
    }

    pub(super) fn set_agent_state(&mut self, state: AgentState, problem: &str) {
        self.agent.state = state;
        self.agent.problem = self.redactor().redact(problem).into_owned();
        self.emit_agent();
    }

    pub(super) fn emit_agent(&mut self) {
        self.emit(0, 0, Body::Agent(self.agent.clone().into()));
    }

    fn launch(&mut self) {
        let launch_deadline = Some(self.now + self.config.limits.startup_timeout);
        let restart_call = self.lifecycle.restart_call;
        self.lifecycle = Lifecycle { process: Process::Wanted, launch_deadline, restart_call, ..Lifecycle::default() };
        self.diagnostics.clear();
        self.effects.push_back(Effect::Launch);
        self.agent = AgentStatus { name: mem::take(&mut self.agent.name), ..AgentStatus::default() };
        self.set_agent_state(AgentState::Starting, "");
    }

    pub(super) fn on_launched(&mut self, launched: Launched) {
        self.lifecycle.launch_deadline = None;
        self.learn_secrets(&launched.secrets);
        let named = if self.config.agent.preset.is_some() || launched.is_opencode {
            &launched.name
        } else {
            &launched.invocation.program
        };
        self.agent.name = Path::new(named).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.launched = launched;
        for notice in [mem::take(&mut self.setup.notices), mem::take(&mut self.launched.notices)].concat() {
            self.warn(0, &notice);
        }
        self.request(outgoing::initialize(), 0, Purpose::Initialize);
    }

    pub(super) fn on_initialized(&mut self, reply: Outcome<Value>) {
        let (invocation, redactor) = (&self.launched.invocation, &self.outlet.redactor);
        if let Err(failure) =
            reply.and_then(|reply| incoming::initialized(&reply, &mut self.agent, invocation, redactor))
        {
            return self.fail(failure);
        }
        self.set_agent_state(AgentState::Ready, "");
        let restart_call = mem::take(&mut self.lifecycle.restart_call);
        self.done(restart_call, Ok(()));
        self.open_waiting_sessions();
    }

    pub(super) fn on_launch_failed(&mut self, cause: String) {
        self.lifecycle.process = Process::None;
        self.abandon_agent(Status::AgentFailed.because(cause));
    }

    pub(super) fn on_input_full(&mut self, cause: &str) {
        self.fail(Status::AgentFailed.because(format!("The agent has stopped reading its input: {cause}.")));
    }

    pub(super) fn on_output_closed(&mut self) {
        self.lifecycle.is_output_closed = true;
        self.on_pipe_closed("The agent closed its output.");
    }

    pub(super) fn on_exited(&mut self, status: String) {
        self.lifecycle.exit = Some(status);
        self.on_pipe_closed("");
    }

    pub(super) fn on_pipe_closed(&mut self, cause: &'static str) {
        if self.lifecycle.is_listening() {
            let is_all_said = self.lifecycle.is_output_closed && self.lifecycle.exit.is_some();
            let (deadline, _) = self.lifecycle.trouble.get_or_insert((self.now + LAST_WORDS, cause));
            if is_all_said {
                *deadline = self.now;
            } else if self.lifecycle.exit.is_some() {
                // The output of an agent that is gone always ends, however long it takes to read.
                *deadline = self.now + self.config.limits.request_timeout;
            }
            self.check_agent_deadline();
        }
    }

    pub(super) fn check_agent_deadline(&mut self) {
        if self.lifecycle.deadline().is_none_or(|deadline| deadline > self.now) {
            return;
        }
        let failure = match (self.lifecycle.exit.take(), self.lifecycle.trouble) {
            (Some(status), _) => Status::AgentFailed.because(format!("The agent ended with {status}.")),
            (None, Some((_, cause))) => Status::AgentFailed.because(cause),
            (None, None) => {
                let limit = seconds(self.config.limits.startup_timeout);
                Status::TimedOut.because(format!("The agent's process did not start within {limit}."))
            }
        };
        self.fail(failure);
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        if self.lifecycle.is_listening() || self.lifecycle.is_restarting {
            self.abandon_agent(failure);
        }
    }

    fn abandon_agent(&mut self, failure: Failure) {
        // Rows get the cause alone: process noise never goes into the transcript.
        let problem = match self.diagnostics.recent(self.redactor()) {
            recent if recent.is_empty() => failure.text.clone(),
            recent => format!("{}\nIts last output was:\n{recent}", failure.text),
        };
        self.set_agent_state(AgentState::Failed, &problem);
        self.disconnect(&failure);
    }

    /// Settles everything that waits for the agent, and has its process ended.
    fn disconnect(&mut self, cause: &Failure) {
        self.take_sessions_offline(cause);
        self.cancel_elicitations(|_| true);
        self.fail_requests(cause);
        self.unread = Default::default();
        let restart_call = mem::take(&mut self.lifecycle.restart_call);
        self.done(restart_call, Err(cause.clone()));
        (self.lifecycle.is_restarting, self.lifecycle.launch_deadline, self.lifecycle.trouble) = (false, None, None);
        if self.lifecycle.is_listening() {
            self.lifecycle.process = Process::Stopping;
            self.effects.push_back(Effect::Stop);
        }
    }

    pub(super) fn stop(&mut self, call: Id) -> Outcome<Completion> {
        let is_gone = self.lifecycle.process == Process::None;
        self.set_agent_state(if is_gone { AgentState::Stopped } else { AgentState::Stopping }, "");
        self.disconnect(&Status::Withdrawn.because("The agent was stopped."));
        if is_gone {
            return DONE;
        }
        self.lifecycle.stop_calls.push(call);
        LATER
    }

    pub(super) fn restart(&mut self, call: Id) -> Outcome<Completion> {
        self.set_agent_state(AgentState::Starting, "");
        self.disconnect(&Status::Withdrawn.because("The agent was restarted."));
        (self.lifecycle.is_restarting, self.lifecycle.restart_call) = (true, call);
        // What the old process left unsaid is of no account now; only the wait for its end has a deadline.
        self.lifecycle.exit = None;
        let limits = &self.config.limits;
        self.lifecycle.launch_deadline = Some(self.now + limits.shutdown_wait + limits.startup_timeout);
        self.effects.push_back(Effect::Rediscover);
        if self.resolve(0).is_err() {
            self.add_session(self.outlet.ids.issue(), OpenMode::New, String::new(), SessionState::Opening);
        }
        self.mark_offline_sessions_opening();
        if self.lifecycle.process == Process::None {
            self.on_stopped();
        }
        LATER
    }

    pub(super) fn on_stopped(&mut self) {
        self.lifecycle.process = Process::None;
        if self.agent.state == AgentState::Stopping {
            self.set_agent_state(AgentState::Stopped, "");
        }
        for call in mem::take(&mut self.lifecycle.stop_calls) {
            self.done(call, Ok(()));
        }
        if self.lifecycle.is_restarting {
            self.launch();
        }
    }

    /// The client is being destroyed.
    pub fn shut_down(&mut self) {
        let _ = self.stop(0);
        self.close_all_turns_now();
    }
}
