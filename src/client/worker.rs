//! The background thread. It feeds the engine, carries out what the engine asks for, and hands its events to the host.

use std::collections::VecDeque;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::engine::{Effect, Engine, Report};
use super::helpers::{self, Helpers};
use super::inbox::Mail;
use super::launcher::{self, Running};
use super::post::{Links, Post};
use super::queue::Batch;
use super::wire_log::WireLog;
use super::{Diagnostics, Setup, fault, fault_point};
use crate::model::{Config, Ids, Status};
use crate::project::Project;
use crate::protocol::{Frame, Messages, Time};

pub(super) fn run<B: Batch>(config: Config, ids: Ids, links: Links<B>) {
    #[cfg(target_os = "linux")]
    crate::process::give_way_to_host();
    let mut post = Post::new(links);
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

enum Child {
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
    process: Child,
    /// The agent's output that the engine has not had yet.
    frames: VecDeque<Frame>,
    clock: Clock,
    wire_log: Option<WireLog>,
    helpers: Helpers,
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
        let helpers = Helpers::start(&project, &config, &post.links.inbox);
        let setup = Setup::discover(&project, &config);
        Self {
            engine: Engine::new(project.clone(), config.clone(), setup, ids, diagnostics.clone()),
            wire_log: config.wire_log.clone().map(WireLog::new),
            clock: Clock { now: Time::ZERO, read_at: Instant::now() },
            process: Child::None,
            frames: VecDeque::new(),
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
            if self.post.is_destroyed && matches!(self.process, Child::None) {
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
        !self.post.links.events.is_full() && !self.helpers.is_behind()
    }

    fn handle(&mut self, mail: Mail) -> Result<(), String> {
        fault_point("acp-client");
        let is_current = matches!(self.process, Child::Running(_) | Child::Launching { is_wanted: true });
        match mail {
            Mail::Command(call, command) => self.engine.handle_command(call, command),
            Mail::Report(report) => self.engine.handle_report(report),
            Mail::Process(report) if is_current => self.engine.handle_report(report),
            Mail::Output(frame) if is_current => {
                if let Frame::Lines(lines) = &frame {
                    self.log("from_agent", lines.text());
                }
                self.frames.push_back(frame);
            }
            Mail::Process(_) | Mail::Output(_) => {}
            Mail::Launched(Ok(started)) => {
                let (running, launched) = *started;
                running.start_reading();
                self.process = Child::Running(running);
                if is_current {
                    self.engine.handle_report(Report::Launched(launched.into()))
                } else {
                    self.stop_agent()
                }
            }
            Mail::Launched(Err(cause)) => {
                self.process = Child::None;
                self.engine.handle_report(if is_current { Report::LaunchFailed(cause) } else { Report::Stopped });
            }
            Mail::Stopped => {
                self.process = Child::None;
                self.engine.handle_report(Report::Stopped);
            }
            Mail::Panicked(cause) => return Err(cause),
            Mail::Destroy => {
                self.helpers.cut_review_short();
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
            Frame::Lines(mut lines) => match lines.with_messages(|messages| self.read_messages(messages)) {
                true => spare = lines.into_buffer(),
                false => return self.frames.push_front(Frame::Lines(lines)),
            },
        }
        if let Child::Running(running) = &self.process {
            let _ = running.spare_buffers.send(spare);
        }
    }

    /// False when the host fell behind before their end.
    fn read_messages(&mut self, messages: &mut Messages) -> bool {
        self.post.note_progress();
        loop {
            let has_more = self.engine.receive(messages);
            self.deliver();
            if !has_more || !matches!(self.process, Child::Running(_)) {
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
                self.process = Child::Launching { is_wanted: true };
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
                if let Child::Running(running) = &self.process
                    && let Err(full) = running.agent.send(line.into_bytes())
                {
                    self.engine.handle_report(Report::InputFull(full.to_string()));
                }
            }
            Effect::Probe { session, server } => helpers::probe(session, server, inbox),
            Effect::Ledger(job) => self.helpers.ask_ledger(job, self.engine.redactor()),
            Effect::Review(job) => self.helpers.ask_review(job, self.engine.redactor()),
        }
    }

    fn stop_agent(&mut self) {
        self.frames.clear();
        match mem::replace(&mut self.process, Child::Stopping) {
            Child::Running(running) => {
                self.helpers.keep(running.stop(self.config.limits.shutdown_wait, &self.post.links.inbox))
            }
            Child::Launching { .. } => self.process = Child::Launching { is_wanted: false },
            Child::None => self.post.links.inbox.post(Mail::Stopped),
            Child::Stopping => {}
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
