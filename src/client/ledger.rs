//! The thread that writes the ledger, and does the other short jobs on the disk.

use crossbeam_channel::Receiver;

use super::engine::{LedgerJob, Report, Validation};
use super::fault_point;
use super::inbox::Inbox;
use super::setup::Setup;
use crate::model::{Body, Check, Config, Flag, Status};
use crate::process::{self, Environment};
use crate::project::ledger::Ledger;
use crate::project::{Project, validation};
use crate::redact::Redactor;

const DECISIONS_A_WRITE: usize = 256;

pub fn serve(project: &Project, config: &Config, jobs: &Receiver<(LedgerJob, Redactor)>, inbox: &Inbox) {
    let mut ledger = Ledger::open(project);
    let mut was_failing = false;
    let mut next = None;
    while let Some((job, redactor)) = next.take().or_else(|| jobs.recv().ok()) {
        fault_point("acp-ledger");
        let mut answer = None;
        let written = match job {
            LedgerJob::Summarize => Ok(()),
            LedgerJob::Record { call: 0, evidence } => ledger.record(&evidence, &redactor),
            LedgerJob::Decide { status, summary } => {
                // A cancel can settle thousands at once, and each write waits for the disk.
                let mut decisions = vec![(status, summary)];
                while next.is_none()
                    && decisions.len() < DECISIONS_A_WRITE
                    && let Ok(waiting) = jobs.try_recv()
                {
                    match waiting {
                        (LedgerJob::Decide { status, summary }, _) => decisions.push((status, summary)),
                        other => next = Some(other),
                    }
                }
                ledger.decide(&decisions, &redactor)
            }
            LedgerJob::RememberSession { agent, key } => ledger.remember_session(&agent, &key),
            LedgerJob::Record { call, evidence } => {
                let outcome = ledger.record(&evidence, &redactor).map_err(|cause| Status::FileFailed.because(cause));
                answer = Some((call, outcome.map(|()| Vec::new())));
                Ok(())
            }
            LedgerJob::Validate { call, validation } => {
                let checks = validate(project, config, &validation, &mut ledger, &redactor);
                answer = Some((call, Ok(vec![Body::Checks(checks)])));
                Ok(())
            }
            LedgerJob::ListPresets { call } => {
                let presets = process::presets(&Environment::of_agent(&config.agent), project.root());
                answer = Some((call, Ok(vec![Body::Presets(presets)])));
                Ok(())
            }
        };
        // A disk that stays full is worth one notice, not one for each entry.
        let new_failure = written.clone().err().filter(|_| !was_failing);
        was_failing = written.is_err();
        for notice in ledger.take_notices().into_iter().chain(new_failure) {
            inbox.report(Report::Notice { session: 0, text: notice });
        }
        inbox.report(Report::Ledger(ledger.summary()));
        if let Some((call, outcome)) = answer {
            inbox.report(Report::Answer { call, outcome });
        }
    }
}

fn validate(
    project: &Project,
    config: &Config,
    facts: &Validation,
    ledger: &mut Ledger,
    redactor: &Redactor,
) -> Vec<Check> {
    let env = Environment::of_agent(&config.agent);
    validation::run(validation::Inputs {
        project,
        is_opencode: process::is_opencode(&config.agent),
        agent: process::resolve(&config.agent, project.root()).map(|launch| launch.program),
        is_kit_on: !config.has(Flag::NoKit),
        is_guard_on: !config.has(Flag::NoAssetGuard),
        // Read again, so that a setting that the user has just fixed passes.
        servers: &Setup::discover(project, config).mcp_servers,
        takes_http_mcp: facts.takes_http_mcp,
        editor: &facts.editor,
        model: facts.model.as_deref(),
        env: &|name| env.text(name),
        ledger,
        redactor,
    })
}
