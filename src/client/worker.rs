//! The background thread. It feeds the engine, carries out what the engine asks for, and hands its events to the host.

use std::collections::{BTreeSet, VecDeque};
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::engine::{Effect, Engine, Launched, LedgerJob, Report, ReviewJob};
use super::launcher::{self, Running};
use super::queue::{Batch, EventWriter};
use super::wire_log::WireLog;
use super::{Diagnostics, Setup, Shared, fault, fault_point, ledger, review};
use crate::model::{AgentState, AgentStatus, Body, Command, Config, Event, Failure, Flag, Id, Ids, Status, pieces};
use crate::project::{Project, mcp};
use crate::protocol::{Frame, Time};
use crate::redact::Redactor;

/// While the host is behind, the worker looks again after this long, backing off to the second.
const POLL_RANGE: (Duration, Duration) = (Duration::from_micros(200), Duration::from_millis(8));
/// An agent that causes ledger entries faster than the disk takes them is made to wait.
const MAX_LEDGER_JOBS: usize = 1024;
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

pub enum Mail {
    Command(Id, Command),
    Report(Report),
    Launched(Result<Box<(Running, Launched)>, String>),
    /// From the agent's own threads; stale once it is being stopped.
    Process(Report),
    Output(Frame),
    Stopped,
    Panicked(String),
    Destroy,
}

/// How every other thread reaches the worker. Each sender is bounded at its source.
#[derive(Clone)]
pub struct Inbox(Sender<Mail>);

impl Inbox {
    pub fn new() -> (Self, Receiver<Mail>) {
        let (sender, receiver) = crossbeam_channel::unbounded();
        (Self(sender), receiver)
    }

    /// Mail for a worker that has gone is dropped.
    pub fn post(&self, mail: Mail) {
        let _ = self.0.send(mail);
    }

    pub fn report(&self, report: Report) {
        self.post(Mail::Report(report));
    }

    /// Starts a helper thread. Its panic, or the failure to start it, fails the client.
    pub fn spawn(&self, name: &str, work: impl FnOnce(&Self) + Send + 'static) -> Option<JoinHandle<()>> {
        let inbox = self.clone();
        let guarded = move || {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(&inbox))) {
                inbox.post(Mail::Panicked(fault::describe(&panic)));
            }
        };
        let started = std::thread::Builder::new().name(name.into()).spawn(guarded);
        started.map_err(|error| self.post(Mail::Panicked(format!("no thread could be started: {error}")))).ok()
    }
}

pub(super) struct Links<B> {
    pub inbox: Inbox,
    pub mail: Receiver<Mail>,
    pub shared: Arc<Shared>,
    pub events: EventWriter<B>,
}

/// The way to the host. It outlives a panic, so that every call is still answered.
struct Post<B> {
    links: Links<B>,
    open_calls: BTreeSet<Id>,
    poll: Duration,
    is_destroyed: bool,
}

impl<B: Batch> Post<B> {
    fn send(&mut self, event: &Event) {
        if !matches!(event.body, Body::Done(_)) || self.open_calls.remove(&event.id) {
            self.links.events.push(event);
        }
    }

    /// `is_behind`: there is more to send than the host has made room for.
    fn receive(&mut self, timeout: Option<Duration>, is_behind: bool) -> Option<Mail> {
        let is_behind = is_behind || self.links.events.has_unpublished();
        let poll = is_behind.then_some(self.poll);
        self.poll = if is_behind { (self.poll + self.poll / 4).min(POLL_RANGE.1) } else { POLL_RANGE.0 };
        let mail = match timeout.into_iter().chain(poll).min() {
            Some(timeout) => self.links.mail.recv_timeout(timeout).ok(),
            None => self.links.mail.recv().ok(),
        }?;
        if let Mail::Command(call, _) = mail {
            self.links.shared.waiting_calls.fetch_sub(1, Ordering::Relaxed);
            self.open_calls.insert(call);
        }
        self.is_destroyed |= matches!(mail, Mail::Destroy);
        Some(mail)
    }

    /// All that is left to do after a panic, or for a project that cannot be opened.
    fn refuse_everything(&mut self, failure: &Failure, text_bytes: usize) {
        let agent = AgentStatus { state: AgentState::Failed, problem: failure.text.clone(), ..AgentStatus::default() };
        self.send(&Event { session: 0, id: 0, body: Body::Agent(agent.into()) });
        while !self.is_destroyed {
            while let Some(&call) = self.open_calls.first() {
                self.send(&Event { session: 0, id: call, body: Body::Done(Err(failure.clone())) });
            }
            self.links.events.publish();
            if let Some(Mail::Command(call, Command::SendPrompt { prompt, .. })) = self.receive(None, false) {
                for piece in pieces(&prompt.text, text_bytes) {
                    self.send(&Event { session: 0, id: call, body: Body::PromptReturned(piece.into()) });
                }
            }
        }
    }
}

pub(super) fn run<B: Batch>(config: Config, ids: Ids, links: Links<B>) {
    let mut post = Post { links, open_calls: BTreeSet::new(), poll: POLL_RANGE.0, is_destroyed: false };
    let text_bytes = config.limits.event_text_bytes;
    let fault = |cause| Status::Internal.because(format!("unreal-acp has a fault and has stopped the agent: {cause}"));
    let failure = match Project::open(&config.project, config.user_data.as_deref()) {
        Err(cause) => Status::FileFailed.because(cause),
        Ok(project) => match catch_unwind(AssertUnwindSafe(|| Worker::new(project, config, ids, &mut post).run())) {
            Ok(Ok(())) => return,
            Ok(Err(cause)) => fault(cause),
            Err(panic) => fault(fault::describe(&panic)),
        },
    };
    post.links.shared.has_panicked.store(failure.status == Status::Internal, Ordering::Relaxed);
    post.refuse_everything(&failure, text_bytes);
}

enum Process {
    None,
    Launching { is_wanted: bool },
    Running(Running),
    Stopping,
}

struct Worker<'a, B> {
    post: &'a mut Post<B>,
    engine: Engine,
    project: Project,
    config: Arc<Config>,
    diagnostics: Diagnostics,
    process: Process,
    /// The agent's output that the engine has not had yet, and how far it has got in the first frame.
    frames: VecDeque<Frame>,
    offset: usize,
    clock: Clock,
    wire_log: Option<WireLog>,
    helpers: Helpers,
}

/// Dropping it lets the ledger finish, and cuts the review short.
#[derive(Default)]
struct Helpers {
    ledger: Option<Sender<(LedgerJob, Redactor)>>,
    review: Option<Sender<(ReviewJob, Redactor)>>,
    stop: Arc<AtomicBool>,
    threads: Vec<JoinHandle<()>>,
}

impl Helpers {
    fn keep(&mut self, thread: Option<JoinHandle<()>>) {
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.extend(thread);
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        (self.ledger, self.review) = (None, None);
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

/// Stands still while the host keeps the agent waiting, so that no deadline passes for that.
struct Clock {
    now: Time,
    read_at: Instant,
}

impl Clock {
    fn advance(&mut self, was_paused: bool) -> Time {
        let last = mem::replace(&mut self.read_at, Instant::now());
        if !was_paused {
            self.now += self.read_at - last;
        }
        self.now
    }
}

impl<'a, B: Batch> Worker<'a, B> {
    fn new(project: Project, config: Config, ids: Ids, post: &'a mut Post<B>) -> Self {
        let config = Arc::new(config);
        let diagnostics = Diagnostics::new(config.limits.diagnostics_chars);
        let mut helpers = Helpers::default();
        let inbox = &post.links.inbox;

        let (jobs, queue) = crossbeam_channel::unbounded();
        let (its_project, its_config) = (project.clone(), config.clone());
        helpers.keep(inbox.spawn("acp-ledger", move |inbox| ledger::serve(&its_project, &its_config, &queue, inbox)));
        helpers.ledger = Some(jobs);
        if !config.has(Flag::NoReview) {
            let (jobs, queue) = crossbeam_channel::unbounded();
            let (project, stop, diff_bytes) = (project.clone(), helpers.stop.clone(), config.limits.output_bytes);
            helpers
                .keep(inbox.spawn("acp-review", move |inbox| review::serve(&project, diff_bytes, stop, &queue, inbox)));
            helpers.review = Some(jobs);
        }
        let setup = Setup::discover(&project, &config);
        Self {
            engine: Engine::new(project.clone(), config.clone(), setup, ids, diagnostics.clone()),
            wire_log: config.wire_log.clone().map(WireLog::new),
            clock: Clock { now: Time::ZERO, read_at: Instant::now() },
            process: Process::None,
            frames: VecDeque::new(),
            offset: 0,
            post,
            project,
            config,
            diagnostics,
            helpers,
        }
    }

    /// Until the client is destroyed and the agent is gone. The error is another thread's panic.
    fn run(mut self) -> Result<(), String> {
        loop {
            self.deliver();
            if self.post.is_destroyed && matches!(self.process, Process::None) {
                return Ok(());
            }
            let has_output = !self.frames.is_empty();
            let is_paused = has_output && !self.may_read();
            let timeout = match (has_output, is_paused) {
                (true, false) => Some(Duration::ZERO),
                (true, true) => None,
                _ => self.engine.next_deadline().map(|deadline| deadline.saturating_sub(self.clock.now)),
            };
            let is_behind = is_paused || self.engine.unsent_bytes() > 0;
            let mail = self.post.receive(timeout, is_behind);
            self.engine.set_time(self.clock.advance(is_paused));
            match mail {
                Some(mail) => self.handle(mail)?,
                None if self.may_read() => self.read_frame(),
                None => {}
            }
            // An answer may be in the output that is still unread.
            if !is_paused {
                self.engine.handle_deadlines();
            }
        }
    }

    fn may_read(&self) -> bool {
        !self.post.links.events.is_full()
            && self.helpers.ledger.as_ref().is_none_or(|jobs| jobs.len() < MAX_LEDGER_JOBS)
    }

    fn handle(&mut self, mail: Mail) -> Result<(), String> {
        fault_point("acp-client");
        let is_current = matches!(self.process, Process::Running(_) | Process::Launching { is_wanted: true });
        match mail {
            Mail::Command(call, command) => self.engine.handle_command(call, command),
            Mail::Report(report) => self.engine.handle_report(report),
            Mail::Process(report) if is_current => self.engine.handle_report(report),
            Mail::Output(frame) if is_current => self.frames.push_back(frame),
            Mail::Process(_) | Mail::Output(_) => {}
            Mail::Launched(Ok(started)) => {
                let (running, launched) = *started;
                running.start_reading();
                self.process = Process::Running(running);
                if is_current {
                    self.engine.handle_report(Report::Launched(launched.into()))
                } else {
                    self.stop_agent()
                }
            }
            Mail::Launched(Err(cause)) => {
                self.process = Process::None;
                self.engine.handle_report(if is_current { Report::LaunchFailed(cause) } else { Report::Stopped });
            }
            Mail::Stopped => {
                self.process = Process::None;
                self.engine.handle_report(Report::Stopped);
            }
            Mail::Panicked(cause) => return Err(cause),
            Mail::Destroy => {
                self.helpers.stop.store(true, Ordering::Relaxed);
                self.engine.shut_down();
            }
        }
        Ok(())
    }

    fn read_frame(&mut self) {
        let Some(frame) = self.frames.pop_front() else { return };
        let mut spare = Vec::new();
        match frame {
            Frame::TooLong => self.engine.handle_report(Report::MessageTooLong),
            Frame::Skipped(message) => self.engine.handle_report(Report::MessageSkipped(message)),
            Frame::End => self.engine.handle_report(Report::OutputClosed),
            Frame::Lines { buffer, len } => match simdutf8::basic::from_utf8(&buffer[self.offset..len]) {
                Ok(lines) if self.read_lines(lines) => spare = buffer,
                Ok(_) => return self.frames.push_front(Frame::Lines { buffer, len }),
                Err(_) => {
                    let buffer = String::from_utf8_lossy(&buffer[..len]).into_owned().into_bytes();
                    return self.frames.push_front(Frame::Lines { len: buffer.len(), buffer });
                }
            },
        }
        self.offset = 0;
        if let Process::Running(running) = &self.process {
            let _ = running.spare_buffers.send(spare);
        }
    }

    /// False when the host fell behind before their end.
    fn read_lines(&mut self, mut lines: &str) -> bool {
        self.post.poll = POLL_RANGE.0;
        loop {
            let (read, rest) = lines.split_at(self.engine.receive(lines));
            self.log("from_agent", read);
            self.offset += read.len();
            lines = rest;
            self.deliver();
            if (lines.is_empty() && !self.engine.has_unread_text()) || !matches!(self.process, Process::Running(_)) {
                return true;
            }
            if !self.may_read() {
                return false;
            }
        }
    }

    fn deliver(&mut self) {
        while let Some(effect) = self.engine.next_effect() {
            self.carry_out(effect);
        }
        self.engine.flush(self.post.links.events.has_room());
        for event in self.engine.drain_events() {
            self.post.send(&event);
        }
        self.post.links.events.publish();
    }

    fn carry_out(&mut self, effect: Effect) {
        let inbox = &self.post.links.inbox;
        match effect {
            Effect::Rediscover => self.engine.set_up(Setup::discover(&self.project, &self.config)),
            Effect::Launch => {
                self.process = Process::Launching { is_wanted: true };
                self.helpers.keep(launcher::launch(
                    self.project.clone(),
                    self.config.clone(),
                    self.diagnostics.clone(),
                    inbox,
                ));
            }
            Effect::Stop => self.stop_agent(),
            Effect::Write(line) => {
                self.log("to_agent", &line);
                if let Process::Running(running) = &self.process
                    && let Err(full) = running.agent.send(line.into_bytes())
                {
                    self.engine.handle_report(Report::InputFull(full.to_string()));
                }
            }
            Effect::Probe { session, server } => {
                // Not joined: destroy must not wait for a server that hangs.
                inbox.spawn("acp-probe", move |inbox| {
                    fault_point("acp-probe");
                    if let Err(text) = mcp::probe(&server, PROBE_TIMEOUT) {
                        inbox.report(Report::Notice { session, text });
                    }
                });
            }
            Effect::Ledger(job) => {
                _ = self.helpers.ledger.as_ref().map(|jobs| jobs.send((job, self.engine.redactor().clone())))
            }
            Effect::Review(job) => {
                _ = self.helpers.review.as_ref().map(|jobs| jobs.send((job, self.engine.redactor().clone())))
            }
        }
    }

    fn stop_agent(&mut self) {
        self.frames.clear();
        self.offset = 0;
        match mem::replace(&mut self.process, Process::Stopping) {
            Process::Running(running) => {
                self.helpers.keep(running.stop(self.config.limits.shutdown_wait, &self.post.links.inbox))
            }
            Process::Launching { .. } => self.process = Process::Launching { is_wanted: false },
            Process::None => self.post.links.inbox.post(Mail::Stopped),
            Process::Stopping => {}
        }
    }

    fn log(&mut self, direction: &str, lines: &str) {
        if let Some(log) = &mut self.wire_log
            && let Err(text) = log.write(direction, lines, self.clock.now, self.engine.redactor())
        {
            self.wire_log = None;
            self.engine.handle_report(Report::Notice { session: 0, text });
        }
    }
}
