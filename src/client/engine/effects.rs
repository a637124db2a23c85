//! What the engine asks of the world, and what it hears back.

use crate::model::{Body, ChangeSet, EditorContext, Evidence, Id, McpServer, Outcome, ReviewCall, TerminalCommand};
use crate::project::ledger::LedgerSummary;
use crate::protocol::Unreadable;

#[derive(Debug)]
pub enum Effect {
    /// Read the project's settings again, for `Engine::set_up`.
    Rediscover,
    /// Answered by `Launched` or `LaunchFailed`.
    Launch,
    /// Answered by `Stopped`.
    Stop,
    Write(String),
    Probe {
        session: Id,
        server: McpServer,
    },
    Ledger(LedgerJob),
    Review(ReviewJob),
}

#[derive(Debug)]
pub enum LedgerJob {
    Summarize,
    /// `call` is 0 for the library's own entries.
    Record {
        call: Id,
        evidence: Evidence,
    },
    Decide {
        status: &'static str,
        summary: String,
    },
    RememberSession {
        agent: String,
        key: String,
    },
    Validate {
        call: Id,
        validation: Box<Validation>,
    },
    ListPresets {
        call: Id,
    },
}

/// What validation needs to know of the running client.
#[derive(Debug)]
pub struct Validation {
    pub editor: EditorContext,
    pub model: Option<String>,
    /// True until the agent has said otherwise.
    pub takes_http_mcp: bool,
}

#[derive(Debug)]
pub enum ReviewJob {
    /// Answered by `TurnNoted`.
    Begin {
        turn: Id,
        label: String,
    },
    /// Answered by `TurnChanges`, up to a final one.
    End {
        turn: Id,
    },
    Call {
        call: Id,
        request: ReviewCall,
    },
}

#[derive(Debug, Default)]
pub struct Launched {
    /// The preset's name, or a stable key for a custom agent.
    pub name: String,
    pub is_opencode: bool,
    pub invocation: TerminalCommand,
    pub secrets: Vec<String>,
    pub notices: Vec<String>,
    pub last_session: Option<String>,
}

#[derive(Debug)]
pub enum Report {
    Launched(Box<Launched>),
    LaunchFailed(String),
    InputClosed,
    InputFull(String),
    OutputClosed,
    /// With its status in words.
    Exited(String),
    /// The whole process tree is gone.
    Stopped,
    MessageTooLong,
    MessageSkipped(Unreadable),
    Notice {
        session: Id,
        text: String,
    },
    /// The events that answer a host's call.
    Answer {
        call: Id,
        outcome: Outcome<Vec<Body>>,
    },
    Ledger(LedgerSummary),
    FirstPassDone,
    TurnNoted(Id),
    TurnChanges {
        turn: Id,
        changes: Option<ChangeSet>,
        is_final: bool,
    },
    Undone(ChangeSet),
}
