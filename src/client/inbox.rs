//! The one channel by which the host and the helper threads reach the worker.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender};

use super::engine::{Launched, Report};
use super::fault;
use super::launcher::Running;
use crate::model::{Command, Id};
use crate::protocol::Frame;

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

/// It has no bound of its own, since each sender is bounded at its source.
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
        // Boxed, so that the code that starts a thread is in the library once.
        let guarded: Box<dyn FnOnce() + Send> = Box::new(move || {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(&inbox))) {
                inbox.post(Mail::Panicked(fault::describe(&panic)));
            }
        });
        let started = std::thread::Builder::new().name(name.into()).spawn(guarded);
        started.map_err(|error| self.post(Mail::Panicked(format!("no thread could be started: {error}")))).ok()
    }
}
