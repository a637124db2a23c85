//! The agent's plans. Each is one row, replaced as a whole.

use super::Outlet;
use super::excerpt::show;
use super::markdown::MarkdownStream;
use crate::model::{BlockChange, Body, Id, Plan, PlanStep, Progress, Row, RowKind};

const MAX_STEPS: usize = 256;
const STEP_BYTES: usize = 1024;
/// A plan is read to be approved, so it gets far more room than a tool's output.
const MARKDOWN_BYTES: usize = 256 << 10;

pub(super) fn push(session: Id, id: Id, plan: Plan, base: Row, is_new: bool, outlet: &mut Outlet) {
    let mut row = Row { kind: RowKind::Plan, ..base };
    let mut markdown = String::new();
    match plan {
        Plan::Markdown(text) => {
            let (shown, is_cut) = show(&text, MARKDOWN_BYTES, |text| outlet.clean(text));
            (markdown, row.is_cut) = (shown.into(), is_cut);
            row.text.clone_from(&markdown);
        }
        Plan::Steps(steps) => {
            let clean = |step: &PlanStep| PlanStep {
                text: show(&step.text, STEP_BYTES, |text| outlet.clean(text)).0.into(),
                ..*step
            };
            row.is_cut = steps.len() > MAX_STEPS;
            row.steps = steps.iter().take(MAX_STEPS).map(clean).collect();
            row.text = row.steps.iter().map(line).collect::<Vec<_>>().join("\n");
        }
    }
    outlet.push_row(session, id, row, is_new);
    if !is_new {
        outlet.push(session, id, Body::RowBlocks(BlockChange::default()));
    }
    outlet.push_blocks(session, id, &mut MarkdownStream::default(), &markdown);
}

fn line(step: &PlanStep) -> String {
    let mark = match step.progress {
        Progress::Pending => ' ',
        Progress::InProgress => '>',
        Progress::Completed => 'x',
        Progress::Failed | Progress::Cancelled => '-',
    };
    format!("[{mark}] {}", step.text)
}
