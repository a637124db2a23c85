//! The worker's threads for the disk and the network.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::Sender;

use super::engine::{LedgerJob, Report, ReviewJob};
use super::inbox::Inbox;
use super::{fault_point, ledger, review};
use crate::model::{Config, Flag, Id, McpServer};
use crate::project::{Project, mcp};
use crate::redact::Redactor;

/// An agent that causes ledger entries faster than the disk takes them is made to wait.
const MAX_LEDGER_JOBS: usize = 1024;
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

/// Dropping it lets the ledger finish, and cuts the review short.
#[derive(Default)]
pub struct Helpers {
    ledger: Option<Sender<(LedgerJob, Redactor)>>,
    review: Option<Sender<(ReviewJob, Redactor)>>,
    stop: Arc<AtomicBool>,
    threads: Vec<JoinHandle<()>>,
}

impl Helpers {
    pub fn start(project: &Project, config: &Arc<Config>, inbox: &Inbox) -> Self {
        let mut helpers = Self::default();
        let (jobs, queue) = crossbeam_channel::unbounded();
        let (its_project, its_config) = (project.clone(), config.clone());
        helpers.keep(inbox.spawn("acp-ledger", move |inbox| ledger::serve(&its_project, &its_config, &queue, inbox)));
        helpers.ledger = Some(jobs);
        if !config.has(Flag::NoReview) {
            let (jobs, queue) = crossbeam_channel::unbounded();
            let (project, stop, diff_bytes) = (project.clone(), helpers.stop.clone(), config.limits.output_bytes);
            let serve = move |inbox: &Inbox| review::serve(&project, diff_bytes, stop, &queue, inbox);
            helpers.keep(inbox.spawn("acp-review", serve));
            helpers.review = Some(jobs);
        }
        helpers
    }

    /// The thread is joined before the worker ends.
    pub fn keep(&mut self, thread: Option<JoinHandle<()>>) {
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.extend(thread);
    }

    pub fn ask_ledger(&self, job: LedgerJob, redactor: &Redactor) {
        if let Some(jobs) = &self.ledger {
            let _ = jobs.send((job, redactor.clone()));
        }
    }

    pub fn ask_review(&self, job: ReviewJob, redactor: &Redactor) {
        if let Some(jobs) = &self.review {
            let _ = jobs.send((job, redactor.clone()));
        }
    }

    pub fn is_behind(&self) -> bool {
        self.ledger.as_ref().is_some_and(|jobs| jobs.len() >= MAX_LEDGER_JOBS)
    }

    pub fn cut_review_short(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        self.cut_review_short();
        (self.ledger, self.review) = (None, None);
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

/// Its thread is not joined: destroy must not wait for a server that hangs.
pub fn probe(session: Id, server: McpServer, inbox: &Inbox) {
    inbox.spawn("acp-probe", move |inbox| {
        fault_point("acp-probe");
        if let Err(text) = mcp::probe(&server, PROBE_TIMEOUT) {
            inbox.report(Report::Notice { session, text });
        }
    });
}
