use super::{
    AgentPreset, AgentStatus, BlockChange, ChangeSet, Check, Elicitation, FileDiff, Id, Image, Outcome, Permission,
    Row, Selector, SessionPage, SessionStatus, SlashCommand, TurnEnd, Usage,
};

/// Something that the host is told. `ffi::EventKind` documents each kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub session: Id,
    pub id: Id,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Done(Outcome),
    Agent(Box<AgentStatus>),
    Session(SessionStatus),
    RowAdded(Box<Row>),
    RowReplaced(Box<Row>),
    RowAppended(String),
    RowBlocks(BlockChange),
    RowImage(Image),
    RowRemoved,
    PromptQueued(String),
    PromptReturned(String),
    TurnStarted,
    TurnEnded(TurnEnd),
    Permission(Box<Permission>),
    Elicitation(Box<Elicitation>),
    QuestionClosed,
    Selectors(Vec<Selector>),
    Commands(Vec<SlashCommand>),
    Usage(Usage),
    SessionPage(SessionPage),
    Presets(Vec<AgentPreset>),
    Checks(Vec<Check>),
    TurnChanges(ChangeSet),
    StoredChanges(ChangeSet),
    UndoPreview(ChangeSet),
    Undone(ChangeSet),
    Diff(FileDiff),
    Text(String),
}

impl Body {
    /// At least one, since without text the host may still have attachments to give back.
    pub fn returned_prompt(text: &str, limit: usize) -> impl Iterator<Item = Self> {
        super::pieces(text, limit).chain(text.is_empty().then_some("")).map(|piece| Self::PromptReturned(piece.into()))
    }
}
