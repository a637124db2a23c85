//! All of a client's state, and the rules that join protocol, transcript and project.
//!
//! It owns no thread or pipe and keeps no time: commands, the agent's lines, reports and the time go in, and events
//! and effects come out. So every deadline can be tested on a virtual clock.

mod agent;
mod closing;
mod effects;
mod elicitations;
mod login;
mod opening;
mod permissions;
mod project;
mod questions;
mod receive;
mod requests;
mod selectors;
mod sessions;
mod subagents;
mod turns;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use agent::Lifecycle;
use closing::ClosingTurn;
pub use effects::{Effect, Launched, LedgerJob, Report, ReviewJob, Validation};
use elicitations::PendingElicitation;
use permissions::PendingPermission;
use receive::Unread;
use requests::Purpose;
use sessions::Session;

use super::{Diagnostics, Setup};
use crate::model::{AgentStatus, Body, Command, Config, EditorContext, Event, Id, Ids, Outcome, RowKind};
use crate::project::ledger::LedgerSummary;
use crate::project::{Project, context};
use crate::protocol::{Requests, Time};
use crate::redact::Redactor;
use crate::transcript::{Outlet, Spare, Transcript};

/// Changes merge up to this size while the host is behind, and reading pauses here to see whether it is.
const STEP_BYTES: usize = 64 << 10;
/// For the rows of all sessions together.
const MAX_SPARE_BYTES: [(Spare, usize); 2] = [(Spare::Finished, 32 << 20), (Spare::Unfinished, 192 << 20)];

pub struct Engine {
    project: Project,
    config: Arc<Config>,
    setup: Setup,
    now: Time,
    outlet: Outlet,
    effects: VecDeque<Effect>,
    diagnostics: Diagnostics,
    agent: AgentStatus,
    lifecycle: Lifecycle,
    launched: Launched,
    requests: Requests<Purpose>,
    unread: Unread,
    sessions: BTreeMap<Id, Session>,
    closing_turns: BTreeMap<Id, ClosingTurn>,
    permissions: BTreeMap<Id, PendingPermission>,
    elicitations: BTreeMap<Id, PendingElicitation>,
    /// Addresses that the user has accepted and the agent has not called complete, with their sessions.
    opened_addresses: VecDeque<(String, Id)>,
    editor: EditorContext,
    ledger: LedgerSummary,
    has_first_pass: bool,
}

/// What a command's handler returns when its `Done` comes later.
const LATER: Outcome<Completion> = Ok(Completion::Later);
const DONE: Outcome<Completion> = Ok(Completion::Now);

enum Completion {
    Now,
    Later,
}

impl Engine {
    pub fn new(project: Project, config: Arc<Config>, setup: Setup, ids: Ids, diagnostics: Diagnostics) -> Self {
        let mut engine = Self {
            outlet: Outlet {
                events: Vec::new(),
                ids,
                redactor: Redactor::default(),
                limits: config.limits.clone(),
                root: project.root().to_owned(),
                user_words: context::strip,
            },
            project,
            config,
            setup: Setup::default(),
            now: Time::ZERO,
            effects: VecDeque::from([Effect::Ledger(LedgerJob::Summarize)]),
            diagnostics,
            agent: AgentStatus::default(),
            lifecycle: Lifecycle::default(),
            launched: Launched::default(),
            requests: Requests::default(),
            unread: Unread::default(),
            sessions: BTreeMap::new(),
            closing_turns: BTreeMap::new(),
            permissions: BTreeMap::new(),
            elicitations: BTreeMap::new(),
            opened_addresses: VecDeque::new(),
            editor: EditorContext::default(),
            ledger: LedgerSummary::default(),
            has_first_pass: false,
        };
        engine.set_up(setup);
        engine.begin();
        engine
    }

    pub fn set_time(&mut self, now: Time) {
        self.now = now;
    }

    pub fn handle_command(&mut self, call: Id, command: Command) {
        let outcome = match command {
            Command::Stop => self.stop(call),
            Command::Restart => self.restart(call),
            Command::Withdraw { call } => self.withdraw(call),
            Command::SendPrompt { session, prompt } => self.queue_prompt(call, session, prompt),
            Command::Cancel { session } => self.cancel(session),
            Command::RespondPermission { permission, option } => self.respond_permission(permission, option),
            Command::RequestDetail { permission } => self.send_detail(call, permission),
            Command::RespondElicitation { elicitation, reply, answers } => {
                self.respond_elicitation(elicitation, reply, &answers)
            }
            Command::SetSelector { session, key, value } => self.set_selector(call, session, key, value),
            Command::OpenSession { mode, key } => self.open_session(call, mode, key),
            Command::CloseSession { session } => self.close_session(call, session),
            Command::DeleteSession { key } => self.delete_session(call, key),
            Command::SetTitle { session, title } => self.request_title(call, session, title),
            Command::ListSessions { cursor } => self.list_sessions(call, &cursor),
            Command::Login { method } => self.login(call, &method),
            Command::Logout => self.logout(call),
            Command::RequestLoginStatus => self.request_login_status(call),
            Command::SetContext(editor) => {
                self.editor = *editor;
                DONE
            }
            Command::PreviewContext { session } => self.preview_context(call, session),
            Command::AddEvidence(evidence) => self.ask_ledger(LedgerJob::Record { call, evidence }),
            Command::Validate => self.validate(call),
            Command::ListPresets => self.ask_ledger(LedgerJob::ListPresets { call }),
            Command::RequestDiagnostics => self.answer_with_text(call, &self.diagnostics.recent(self.redactor())),
            Command::Review(request) => self.ask_review(call, request),
        };
        if !matches!(outcome, Ok(Completion::Later)) {
            self.done(call, outcome.map(|_| ()));
        }
    }

    pub fn handle_report(&mut self, report: Report) {
        match report {
            Report::Launched(launched) => self.on_launched(*launched),
            Report::LaunchFailed(cause) => self.on_launch_failed(cause),
            Report::InputClosed => self.on_pipe_closed("The agent closed its input."),
            Report::InputFull(cause) => self.on_input_full(&cause),
            Report::OutputClosed => self.on_output_closed(),
            Report::Exited(status) => self.on_exited(status),
            Report::Stopped => self.on_stopped(),
            Report::MessageTooLong => self.on_message_too_long(),
            Report::MessageSkipped(message) => self.settle_unreadable(message, &self.size_limit()),
            Report::Notice { session, text } => self.warn(session, &text),
            Report::Answer { call, outcome } => {
                let outcome = outcome.map(|bodies| bodies.into_iter().for_each(|body| self.emit(0, call, body)));
                self.done(call, outcome);
            }
            Report::Ledger(summary) => self.ledger = summary,
            Report::FirstPassDone => self.has_first_pass = true,
            Report::TurnNoted(turn) => self.on_turn_noted(turn),
            Report::TurnChanges { turn, changes, is_final } => self.on_turn_changes(turn, changes, is_final),
            Report::Undone(changes) => self.on_undone(&changes),
        }
    }

    pub fn next_deadline(&self) -> Option<Time> {
        let sessions = self.sessions.values().flat_map(|session| [session.release_at, session.turn_deadline()]);
        let closing = self.closing_turns.values().map(|turn| turn.empty_check_at);
        sessions.chain(closing).chain([self.requests.next_deadline(), self.lifecycle.deadline()]).flatten().min()
    }

    pub fn handle_deadlines(&mut self) {
        if self.next_deadline().is_none_or(|deadline| deadline > self.now) {
            return;
        }
        self.check_agent_deadline();
        self.expire_requests();
        self.check_empty_turns(|engine, turn| turn.empty_check_at.is_some_and(|at| at <= engine.now));
        for id in self.session_ids(|_| true) {
            self.check_turn_deadline(id);
            if let Some(session) = self.sessions.get_mut(&id)
                && session.release_at.take_if(|at| *at <= self.now).is_some()
            {
                session.transcript.release_late_text();
            }
        }
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    pub fn unsent_bytes(&self) -> usize {
        self.sum_of_transcripts(Transcript::unsent_bytes)
    }

    /// Turns changed rows into events. While the host has no room, small changes are left to merge.
    pub fn flush(&mut self, host_has_room: bool) {
        if host_has_room || self.unsent_bytes() >= STEP_BYTES {
            self.sessions.values_mut().for_each(|session| session.transcript.flush(&mut self.outlet));
            self.forget_rows_past_bounds();
        }
    }

    /// The session that holds most gives up its oldest.
    fn forget_rows_past_bounds(&mut self) {
        for (spare, max_bytes) in MAX_SPARE_BYTES {
            while self.sum_of_transcripts(|transcript| transcript.spare_bytes(spare)) > max_bytes
                && let Some(largest) = self.sessions.values_mut().max_by_key(|open| open.transcript.spare_bytes(spare))
            {
                largest.transcript.forget_oldest(spare);
            }
        }
    }

    fn sum_of_transcripts(&self, bytes: impl Fn(&Transcript) -> usize) -> usize {
        self.sessions.values().map(|session| bytes(&session.transcript)).sum()
    }

    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.outlet.events.drain(..)
    }

    pub fn redactor(&self) -> &Redactor {
        &self.outlet.redactor
    }

    /// Changed rows go first, so that events keep the order of their causes.
    fn emit(&mut self, session: Id, id: Id, body: Body) {
        self.flush(true);
        self.outlet.push(session, id, body);
    }

    /// A call of 0 is one that the library made for itself.
    fn done(&mut self, call: Id, outcome: Outcome) {
        if call != 0 {
            let outcome = outcome.map_err(|failure| failure.status.because(self.redactor().redact(&failure.text)));
            self.emit(0, call, Body::Done(outcome));
        }
    }

    fn answer_with_text(&mut self, call: Id, text: &str) -> Outcome<Completion> {
        self.outlet.push_text(0, call, text, Body::Text);
        DONE
    }

    fn write(&mut self, line: String) {
        self.effects.push_back(Effect::Write(line));
    }

    /// A row in that session or, for 0, in the one opened last.
    fn note(&mut self, session: Id, kind: RowKind, is_warning: bool, text: &str) {
        if let Ok(id) = self.resolve(session)
            && let Some(session) = self.sessions.get_mut(&id)
        {
            session.transcript.add_note(kind, is_warning, text, &mut self.outlet);
        }
    }

    fn inform(&mut self, session: Id, text: &str) {
        self.note(session, RowKind::Notice, false, text);
    }

    fn warn(&mut self, session: Id, text: &str) {
        self.note(session, RowKind::Notice, true, text);
    }

    fn show_error(&mut self, session: Id, text: &str) {
        self.note(session, RowKind::Error, false, text);
    }
}

/// A span of time as a message gives it.
fn seconds(time: Time) -> String {
    format!("{} s", time.as_secs_f64())
}
