//! Permission requests: joined to their tool calls, checked by the asset guard, and each answered exactly once.

use serde_json::Value;

use super::{Completion, DONE, Effect, Engine, LedgerJob};
use crate::model::{Body, Flag, Id, OptionKind, Outcome, Permission, PermissionOption, Status, ToolKind, ToolPatch};
use crate::project::guard;
use crate::protocol::incoming::{self, MAX_PERMISSION_OPTIONS};
use crate::protocol::{RequestId, outgoing};
use crate::transcript::{Tool, Transcript};

const MAX_PERMISSIONS: usize = 4096;
const MAX_ASKED_BYTES: usize = 192 << 20;

pub struct PendingPermission {
    pub session: Id,
    request: RequestId,
    row: Id,
    options: Vec<PermissionOption>,
    /// Gemini names the server nowhere else.
    has_mcp_key: bool,
    is_shown: bool,
}

impl Engine {
    pub(super) fn on_permission(&mut self, request: RequestId, key: &str, tool: ToolPatch, options: &Value) {
        let options = incoming::permission_options(options, self.redactor());
        let session = self.session_by_key(key);
        let refusal = match session.map(|id| &self.sessions[&id]) {
            None => Some("it names no open session".to_owned()),
            Some(_) if options.is_empty() => Some("it offers no options".into()),
            Some(_) if options.len() > MAX_PERMISSION_OPTIONS => {
                Some(format!("it offers more than {MAX_PERMISSION_OPTIONS} options"))
            }
            Some(_) if self.permissions.len() >= MAX_PERMISSIONS => {
                Some(format!("{MAX_PERMISSIONS} are already waiting"))
            }
            Some(_) if self.sum_of_transcripts(Transcript::asked_bytes) > MAX_ASKED_BYTES => {
                Some("those that wait hold too much".into())
            }
            Some(_) => None,
        };
        if let Some(refusal) = refusal {
            self.write(request.answer(&outgoing::permission_outcome(None)));
            return self.warn(session.unwrap_or(0), &format!("A permission request was cancelled: {refusal}."));
        }
        let has_mcp_key = self.names_mcp_server(&tool.key);
        let Some((session, open)) = session.and_then(|id| Some((id, self.sessions.get_mut(&id)?))) else { return };
        let row = open.transcript.ask(tool, &mut self.outlet);
        let id = self.outlet.ids.issue();
        self.permissions.insert(id, PendingPermission { session, request, row, options, has_mcp_key, is_shown: false });
        if self.sessions[&self.root_of(session)].is_cancelling() {
            self.settle_permission(id, None, "cancelled");
        } else {
            self.present_permission(id);
        }
    }

    /// OpenCode often asks first and sends the tool's arguments just after.
    pub(super) fn on_asked_tool_changed(&mut self, row: Id) {
        for id in self.permission_ids(|pending| pending.row == row) {
            self.present_permission(id);
        }
    }

    fn present_permission(&mut self, id: Id) {
        let pending = &self.permissions[&id];
        let (session, row_id) = (pending.session, pending.row);
        let transcript = &self.sessions[&session].transcript;
        let Some((tool, row)) = transcript.tool(row_id).zip(transcript.tool_as_row(row_id, &self.outlet)) else {
            return;
        };
        if let Some(objection) = self.objection_to(tool) {
            let reject = pending.options.iter().position(|option| option.kind == OptionKind::RejectOnce);
            self.settle_permission(id, reject, "rejected by the asset guard");
            return self.warn(session, &objection);
        }
        let is_mcp_tool = pending.has_mcp_key || tool.names().iter().any(|name| self.names_mcp_server(name));
        let permission = Permission { row_id, tool: row, is_mcp_tool, options: pending.options.clone() };
        self.permissions.entry(id).and_modify(|pending| pending.is_shown = true);
        self.emit(session, id, Body::Permission(permission.into()));
    }

    fn names_mcp_server(&self, tool: &str) -> bool {
        self.setup.mcp_servers.iter().any(|server| is_tool_of(tool, &server.name))
    }

    fn objection_to(&self, tool: &Tool) -> Option<String> {
        if self.config.has(Flag::NoAssetGuard) {
            return None;
        }
        let [_, title] = tool.names();
        let request = guard::Request {
            changes_files: matches!(tool.kind(), ToolKind::Edit | ToolKind::Move | ToolKind::Delete),
            is_read_only: matches!(tool.kind(), ToolKind::Read | ToolKind::Search),
            paths: &tool.paths(),
            raw_input: tool.input(),
            shell_title: (tool.kind() == ToolKind::Execute).then_some(title),
        };
        guard::objection(&self.project, request)
    }

    fn permission_ids(&self, wanted: impl Fn(&PendingPermission) -> bool) -> Vec<Id> {
        self.permissions.iter().filter(|(_, pending)| wanted(pending)).map(|(id, _)| *id).collect()
    }

    fn pending_permission(&self, id: Id) -> Outcome<&PendingPermission> {
        self.permissions.get(&id).ok_or_else(|| Status::StaleId.because(format!("Permission {id} is not pending.")))
    }

    pub(super) fn respond_permission(&mut self, id: Id, option: Option<usize>) -> Outcome<Completion> {
        let options = &self.pending_permission(id)?.options;
        let verdict = match option.map(|index| options.get(index).map(|option| option.kind).ok_or(index)) {
            None => "cancelled",
            Some(Ok(OptionKind::AllowOnce)) => "allowed once",
            Some(Ok(OptionKind::AllowAlways)) => "allowed always",
            Some(Ok(OptionKind::RejectOnce)) => "rejected",
            Some(Ok(OptionKind::RejectAlways)) => "rejected always",
            Some(Ok(OptionKind::Other)) => "answered",
            Some(Err(index)) => return Err(Status::BadValue.because(format!("Permission {id} has no option {index}."))),
        };
        self.settle_permission(id, option, verdict);
        DONE
    }

    pub(super) fn send_detail(&mut self, call: Id, id: Id) -> Outcome<Completion> {
        let pending = self.pending_permission(id)?;
        let tool = self.sessions[&pending.session].transcript.tool(pending.row);
        self.answer_with_text(call, &tool.map(|tool| tool.whole_text(&self.outlet)).unwrap_or_default())
    }

    fn settle_permission(&mut self, id: Id, option: Option<usize>, verdict: &'static str) {
        let Some(pending) = self.permissions.get(&id) else { return };
        let chosen = option.map(|index| pending.options[index].key.as_str());
        let kind = option.map(|index| pending.options[index].kind);
        self.write(pending.request.answer(&outgoing::permission_outcome(chosen)));
        self.close_permission(
            id,
            verdict,
            matches!(kind, None | Some(OptionKind::RejectOnce | OptionKind::RejectAlways)),
        );
    }

    fn close_permission(&mut self, id: Id, verdict: &'static str, is_refused: bool) {
        let Some(PendingPermission { session, row, is_shown, .. }) = self.permissions.remove(&id) else { return };
        let Some(transcript) = self.sessions.get_mut(&session).map(|session| &mut session.transcript) else { return };
        if let Some(tool) = transcript.tool_as_row(row, &self.outlet) {
            let first_line = tool.text.lines().next().unwrap_or_default().trim_start_matches("$ ");
            let summary =
                if tool.title.contains(first_line) { tool.title } else { format!("{}: {first_line}", tool.title) };
            self.effects.push_back(Effect::Ledger(LedgerJob::Decide { status: verdict, summary }));
        }
        transcript.release(row, is_refused);
        self.hear_from(session);
        if is_shown {
            self.emit(session, id, Body::QuestionClosed);
        }
    }

    /// Whether the agent's request was a permission, which it no longer needs.
    pub(super) fn withdraw_permission(&mut self, request: &RequestId) -> bool {
        let found = self.permission_ids(|pending| pending.request == *request).first().copied();
        found.map(|id| self.close_permission(id, "withdrawn by the agent", false)).is_some()
    }

    pub(super) fn cancel_permissions(&mut self, session: Id) {
        for id in self.permission_ids(|pending| pending.session == session) {
            self.settle_permission(id, None, "cancelled");
        }
    }
}

/// OpenCode, Claude, Codex and Gemini each put the server's name into a tool's in their own way.
fn is_tool_of(tool: &str, server: &str) -> bool {
    let prefixes =
        [format!("{server}_"), format!("mcp__{server}__"), format!("mcp.{server}."), format!("mcp_{server}_")];
    prefixes.iter().any(|prefix| tool.starts_with(prefix)) || tool.ends_with(&format!("({server} MCP Server)"))
}
