//! The thread that writes the ledger, and does the other short jobs on the disk.

use crossbeam_channel::Receiver;

use super::engine::{LedgerJob, Report, Validation};
use super::fault_point;
use super::inbox::Inbox;
use super::setup::{Setup, agent_variable};
use crate::model::{Body, Check, Config, Flag, Status};
use crate::process;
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
            LedgerJob::ListAgents { call } => {
                answer = Some((call, Ok(vec![Body::Presets(process::presets(project.root()))])));
                Ok(())
            }
        };
        // A disk that stays full is worth one notice, not one for each entry.
        let is_new_failure = !std::mem::replace(&mut was_failing, written.is_err());
        for notice in ledger.take_notices().into_iter().chain(written.err().filter(|_| is_new_failure)) {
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
    let launch = process::resolve(&config.agent, project.root());
    let wants_opencode = config.agent.preset.as_ref().map_or(config.agent.program.is_none(), |name| name == "opencode");
    validation::run(validation::Inputs {
        project,
        is_opencode: launch.as_ref().map_or(wants_opencode, |launch| launch.is_opencode),
        agent: launch.map(|launch| launch.program),
        is_kit_on: !config.has(Flag::NoKit),
        is_guard_on: !config.has(Flag::NoAssetGuard),
        // Read again, so that a setting that the user has just fixed passes.
        servers: &Setup::discover(project, config).mcp_servers,
        takes_http_mcp: facts.takes_http_mcp,
        editor: &facts.editor,
        model: facts.model.as_deref(),
        env: &|name| agent_variable(config, name),
        ledger,
        redactor,
    })
}
