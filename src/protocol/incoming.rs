//! Reads the agent's answers and its smaller messages. A missing or mistyped field is an absent one.

use serde_json::Value;

use super::label::Fields;
use super::outgoing::PROTOCOL_VERSION;
use crate::model::{
    AgentStatus, Capability, LoginMethod, LoginState, OptionKind, Outcome, PermissionOption, SessionPage, SlashCommand,
    Status, StopReason, StoredSession, TerminalCommand, TurnEnd, Usage,
};
use crate::redact::Redactor;

const MAX_LOGIN_METHODS: usize = 32;
const MAX_LOGIN_VARIABLES: usize = 256;
pub const MAX_PERMISSION_OPTIONS: usize = 64;

const CAPABILITIES: [(Capability, &str); 12] = [
    (Capability::LoadSession, "/loadSession"),
    (Capability::ResumeSession, "/sessionCapabilities/resume"),
    (Capability::ListSessions, "/sessionCapabilities/list"),
    (Capability::CloseSession, "/sessionCapabilities/close"),
    (Capability::DeleteSession, "/sessionCapabilities/delete"),
    (Capability::SetTitle, "/sessionCapabilities/title"),
    (Capability::TakeSystemPrompt, "/sessionCapabilities/systemPrompt"),
    (Capability::AttachImage, "/promptCapabilities/image"),
    (Capability::AttachText, "/promptCapabilities/embeddedContext"),
    (Capability::UseHttpMcp, "/mcpCapabilities/http"),
    (Capability::LogOut, "/auth/logout"),
    (Capability::ReportLogin, "/auth/status"),
];

/// `invocation` is how the agent was started; a terminal login runs it again with more arguments.
pub fn initialized(
    reply: &Value,
    agent: &mut AgentStatus,
    invocation: &TerminalCommand,
    redactor: &Redactor,
) -> Outcome {
    let version = &reply["protocolVersion"];
    if *version != PROTOCOL_VERSION {
        let version = super::label(&version.to_string(), redactor);
        let text =
            format!("The agent speaks ACP version {version}, and this client speaks version {PROTOCOL_VERSION}.");
        return Err(Status::AgentFailed.because(text));
    }
    let offers =
        |path| reply["agentCapabilities"].pointer(path).is_some_and(|offer| offer.is_object() || *offer == true);
    agent.capabilities = CAPABILITIES.iter().filter(|(_, path)| offers(path)).map(|(bit, _)| *bit as u32).sum();
    let info = &reply["agentInfo"];
    if !info.text(&["title", "name"]).is_empty() {
        agent.name = info.label(&["title", "name"], redactor);
    }
    agent.version = info.label(&["version"], redactor);
    let method = |method: &Value| {
        let terminal = match method.text(&["type"]) {
            "terminal" => Some(terminal_login(method, invocation.clone())),
            "" | "agent" => None,
            _ => return None,
        };
        let (name, description) = (method.label(&["name", "id"], redactor), method.label(&["description"], redactor));
        Some(LoginMethod { key: method.key(&["id"])?, name, description, terminal })
    };
    agent.login_methods = reply.list(&["authMethods"]).iter().filter_map(method).take(MAX_LOGIN_METHODS).collect();
    Ok(())
}

fn terminal_login(method: &Value, mut command: TerminalCommand) -> TerminalCommand {
    command.args.extend(method.list(&["args"]).iter().filter_map(Value::as_str).map(str::to_owned));
    for (name, value) in method["env"].as_object().into_iter().flatten().take(MAX_LOGIN_VARIABLES) {
        command.env.retain(|(earlier, _)| earlier != name);
        command.env.push((name.clone(), value.as_str().unwrap_or_default().to_owned()));
    }
    command
}

/// The account's name, email and organisation are left out: a client must not pass them on.
pub fn login_status(status: &Value, redactor: &Redactor) -> (LoginState, String) {
    let state = match status.text(&["state"]) {
        "authenticated" => LoginState::LoggedIn,
        "unauthenticated" => LoginState::LoggedOut,
        "not_required" => LoginState::NotRequired,
        _ => LoginState::Unknown,
    };
    let accounts = status.list(&["accounts"]);
    let active = accounts.iter().find(|account| account["active"] == true).or(accounts.first());
    (state, active.map(|account| account.label(&["label"], redactor)).unwrap_or_default())
}

pub fn session_key(message: &Value) -> Option<String> {
    message.key(&["sessionId"])
}

/// `title` makes the agent's title fit to show.
pub fn session_page(reply: &Value, title: impl Fn(&str) -> String, redactor: &Redactor) -> SessionPage {
    let stored = |session: &Value| {
        let updated_at = session.label(&["updatedAt"], redactor);
        Some(StoredSession { key: session_key(session)?, title: title(session.text(&["title"])), updated_at })
    };
    let sessions = reply.list(&["sessions"]).iter().filter_map(stored).collect();
    SessionPage { sessions, next_cursor: reply.text(&["nextCursor"]).to_owned() }
}

pub fn turn_end(reply: &Value, redactor: &Redactor) -> TurnEnd {
    let name = reply.label(&["stopReason"], redactor);
    let reason = match name.as_str() {
        "end_turn" | "" => return TurnEnd { reason: StopReason::EndTurn, name: "end_turn".into() },
        "max_tokens" => StopReason::MaxTokens,
        "max_turn_requests" => StopReason::MaxTurnRequests,
        "refusal" => StopReason::Refusal,
        "cancelled" => StopReason::Cancelled,
        _ => StopReason::Other,
    };
    TurnEnd { reason, name }
}

pub fn commands(update: &Value, redactor: &Redactor) -> Vec<SlashCommand> {
    let command = |command: &Value| {
        Some(SlashCommand {
            name: super::label(command.key(&["name"])?.trim_start_matches('/'), redactor),
            description: command.label(&["description"], redactor),
            hint: command["input"].label(&["hint"], redactor),
        })
    };
    update.list(&["availableCommands"]).iter().filter_map(command).collect()
}

pub fn usage(update: &Value, redactor: &Redactor) -> Option<Usage> {
    let cost = update["cost"]["amount"].as_f64();
    Some(Usage {
        used_tokens: update["used"].as_u64()?,
        window_tokens: update["size"].as_u64().unwrap_or(0),
        cost: cost.unwrap_or(0.0),
        currency: cost.map(|_| update["cost"].label(&["currency"], redactor)).unwrap_or_default(),
    })
}

pub fn permission_options(options: &Value, redactor: &Redactor) -> Vec<PermissionOption> {
    let option = |option: &Value| {
        let key = option.key(&["optionId", "id"])?;
        // An option without a kind is known by its id; one with an unknown kind is not guessed at.
        let meaning = Some(option.text(&["kind"])).filter(|kind| !kind.is_empty()).unwrap_or(&key);
        let kind = match meaning.to_ascii_lowercase().replace('-', "_").as_str() {
            "allow_once" | "once" | "allow" => OptionKind::AllowOnce,
            "allow_always" | "always" => OptionKind::AllowAlways,
            "reject_once" | "reject" | "deny" => OptionKind::RejectOnce,
            "reject_always" => OptionKind::RejectAlways,
            _ => OptionKind::Other,
        };
        Some(PermissionOption { name: option.label(&["name", "optionId", "id"], redactor), key, kind })
    };
    options.as_array().into_iter().flatten().filter_map(option).take(MAX_PERMISSION_OPTIONS + 1).collect()
}
