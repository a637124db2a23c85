//! The kinds of `session/update` that never come in floods, read from a tree.

use serde_json::Value;

use super::label::Fields;
use super::{SessionUpdate, Subagent};
use crate::model::{Content, Plan, PlanStep, Progress, RowKind, SessionState, ToolKind, ToolPatch, Update};

pub(super) fn read(kind: &str, update: Value) -> Option<SessionUpdate<'static>> {
    let plan = |key: Option<String>, plan| SessionUpdate::Row(Update::Plan { key: key.unwrap_or_default(), plan });
    let steps = |plan: &Value| Plan::Steps(PlanStep::read_all(plan.list(&["entries"])));
    Some(match kind {
        "plan" => plan(None, Some(steps(&update))),
        "plan_update" => {
            let content = &update["plan"];
            let body = match content.text(&["type"]) {
                "items" => steps(content),
                "markdown" => Plan::Markdown(content.text(&["content"]).to_owned()),
                _ => return None,
            };
            plan(content.key(&["planId"]), Some(body))
        }
        "plan_removed" => plan(Some(update.key(&["planId"])?), None),
        "notice" => {
            let severity = update.text(&["severity"]);
            let kind = if severity == "error" { RowKind::Error } else { RowKind::Notice };
            let text = format!("{}\n{}", update.text(&["title"]), update.text(&["description"])).trim().to_owned();
            SessionUpdate::Row(Update::Notice { kind, is_warning: severity == "warning", text })
        }
        "subagent_update" => SessionUpdate::Subagent(subagent(&update)?),
        "available_commands_update" => SessionUpdate::Commands(update),
        "config_option_update" => SessionUpdate::Selectors(update),
        "current_mode_update" => SessionUpdate::Mode(update.key(&["currentModeId", "modeId"])?),
        "session_info_update" => SessionUpdate::Title(update.get("title")?.as_str().unwrap_or_default().to_owned()),
        "usage_update" => SessionUpdate::Usage(update),
        _ => return None,
    })
}

fn subagent(update: &Value) -> Option<Subagent> {
    let key = update.key(&["sessionId"])?;
    let title = update.text(&["title"]).to_owned();
    let state = &update["state"];
    let progress = match (state.text(&["state"]), state.text(&["stopReason"])) {
        ("", _) => update.get("state").map(|_| Progress::Pending),
        ("running" | "requires_action", _) => Some(Progress::InProgress),
        ("idle", "cancelled") => Some(Progress::Cancelled),
        ("idle", "error" | "refusal") => Some(Progress::Failed),
        ("idle", _) => Some(Progress::Completed),
        _ => Some(Progress::Pending),
    };
    let notes = [update.text(&["description"]), state["error"].text(&["message"])];
    let row = ToolPatch {
        key: format!("\nsubagent {key}").into(),
        may_reopen: true,
        name: Some("Sub-agent".into()),
        title: Some(title.clone().into()).filter(|_| !title.is_empty()),
        kind: Some(ToolKind::Think),
        progress,
        output: notes
            .iter()
            .filter(|note| !note.is_empty())
            .map(|note| Content::Text(note.to_string().into()))
            .collect(),
        ..ToolPatch::default()
    };
    let state =
        progress.map(|progress| if progress == Progress::InProgress { SessionState::Busy } else { SessionState::Idle });
    let takes_cancel = update.get("capabilities").map(|capabilities| capabilities["cancel"].is_object());
    Some(Subagent { key, title, state, takes_cancel, row })
}
