//! The threads that start the agent, read its output and end it.

use std::io;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::engine::{Launched, Report};
use super::inbox::{Inbox, Mail};
use super::{Diagnostics, fault, fault_point};
use crate::model::{Config, Flag, TerminalCommand};
use crate::process::{self, Agent, ProcessEvent, Stdout};
use crate::project::ledger::Ledger;
use crate::project::{Project, kit};
use crate::protocol::{Frame, Framer};

/// Frames that may wait for the worker. Past them the pipe is left unread.
const WAITING_FRAMES: usize = 3;

/// A started agent, and the thread that reads it.
pub struct Running {
    pub agent: Agent,
    /// Each frame is paid for with one buffer sent back here.
    pub spare_buffers: Sender<Vec<u8>>,
    reader: Option<JoinHandle<()>>,
}

pub fn launch(
    project: Project,
    config: Arc<Config>,
    diagnostics: Diagnostics,
    inbox: &Inbox,
) -> Option<JoinHandle<()>> {
    inbox.spawn("acp-launch", move |inbox| {
        fault_point("acp-launch");
        inbox.post(Mail::Launched(start(&project, &config, diagnostics, inbox).map(Box::new)));
    })
}

fn start(
    project: &Project,
    config: &Config,
    diagnostics: Diagnostics,
    inbox: &Inbox,
) -> Result<(Running, Launched), String> {
    let mut launch = process::resolve(&config.agent, project.root())?;
    let invocation = TerminalCommand {
        program: launch.program.to_string_lossy().into_owned(),
        args: launch.args.clone(),
        env: launch.overrides(),
        cwd: project.root().to_string_lossy().into_owned(),
    };
    let is_opencode = process::is_opencode(&config.agent);
    let mut notices = Vec::new();
    if is_opencode && !config.has(Flag::NoKit) {
        let installed = kit::install(project, &|name| launch.env.text(name));
        installed.env.iter().for_each(|(name, value)| launch.env.set(name, value));
        notices = installed.notices;
    }
    if is_opencode && config.has(Flag::NoAssetGuard) {
        launch.env.set(kit::GUARD_OFF.0, kit::GUARD_OFF.1);
    }
    let last_session = Ledger::open(project).last_session(&launch.name);

    let events = inbox.clone();
    let (agent, stdout) = Agent::spawn(&launch, move |event| match event {
        ProcessEvent::Stderr(bytes) => {
            fault_point("acp-stderr");
            diagnostics.push(bytes);
        }
        ProcessEvent::InputClosed => {
            fault_point("acp-stdin");
            events.post(Mail::Process(Report::InputClosed));
        }
        ProcessEvent::Exited(exit) => {
            fault_point("acp-exit");
            events.post(Mail::Process(Report::Exited(exit.to_string())));
        }
        ProcessEvent::Panicked(panic) => events.post(Mail::Panicked(fault::describe(&panic))),
    })?;
    let (spare_buffers, spares) = crossbeam_channel::unbounded();
    let limit = config.limits.message_bytes;
    let reader = inbox.spawn("acp-stdout", move |inbox| read(stdout, limit, &spares, inbox));
    let launched =
        Launched { name: launch.name, is_opencode, invocation, secrets: launch.env.secrets(), notices, last_session };
    Ok((Running { agent, spare_buffers, reader }, launched))
}

impl Running {
    /// Reading waits for this, so that no output overtakes the news of the start.
    pub fn start_reading(&self) {
        for _ in 0..WAITING_FRAMES {
            let _ = self.spare_buffers.send(Vec::new());
        }
    }

    /// Nothing from this agent is posted after the `Stopped`.
    pub fn stop(self, wait: Duration, inbox: &Inbox) -> Option<JoinHandle<()>> {
        inbox.spawn("acp-stop", move |inbox| {
            fault_point("acp-stop");
            drop(self.spare_buffers);
            self.agent.stop(wait);
            self.reader.map(JoinHandle::join);
            inbox.post(Mail::Stopped);
        })
    }
}

fn read(mut stdout: Stdout, limit: usize, spares: &Receiver<Vec<u8>>, inbox: &Inbox) {
    let mut framer = Framer::new(&mut stdout, limit);
    while let Ok(spare) = spares.recv() {
        fault_point("acp-stdout");
        let mut frame = framer.next(spare);
        // The two threads share the parsing: this one does it when the worker has enough to do.
        if let Frame::Lines(lines) = &mut frame
            && spares.is_empty()
        {
            lines.decode_ahead();
        }
        let is_last = matches!(frame, Frame::End);
        inbox.post(Mail::Output(frame));
        if is_last {
            return;
        }
    }
    // An agent that is told to stop must not hang on a full pipe.
    let _ = io::copy(&mut stdout, &mut io::sink());
}
