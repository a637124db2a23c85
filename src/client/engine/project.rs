//! Where the conversation meets the Unreal project: secrets, context, ledger, validation and review.

use std::mem;

use serde_json::Value;

use super::sessions::Session;
use super::{Completion, Effect, Engine, LATER, LedgerJob, ReviewJob, Setup, Validation, closing};
use crate::model::{
    Capability, ChangeSet, EditorContext, Evidence, Flag, Id, Outcome, Prompt, ReviewCall, SelectorKind, SessionState,
    Status,
};
use crate::project::context::{self, Extras};
use crate::project::kit;
use crate::protocol::outgoing::{context_block, text_block};
use crate::redact::Redactor;

const MAX_UNDONE_PATHS: usize = 4096;

impl Engine {
    /// Secrets are only ever added: an earlier token may still be in what the agent replays.
    pub fn set_up(&mut self, setup: Setup) {
        let earlier = mem::replace(&mut self.setup, setup).secrets;
        self.learn_secrets(&earlier);
    }

    pub(super) fn learn_secrets(&mut self, more: &[String]) {
        let secrets = &mut self.setup.secrets;
        secrets.extend_from_slice(more);
        secrets.sort_unstable();
        secrets.dedup();
        self.outlet.redactor = Redactor::with_declared(secrets.iter().cloned(), &self.config.secrets);
    }

    fn envelope(&self, session: &Session, has_editor_facts: bool) -> String {
        let extras = Extras {
            ledger: has_editor_facts.then_some(&self.ledger),
            undone: &session.news.undone,
            playbook: session.news.needs_playbook.then_some(kit::SHORT_PLAYBOOK),
        };
        if !has_editor_facts && extras.undone.is_empty() && extras.playbook.is_none() {
            return String::new();
        }
        let no_facts = EditorContext::default();
        let editor = if has_editor_facts { &self.editor } else { &no_facts };
        context::envelope(editor, &extras, &self.project, self.redactor(), &self.config.limits)
    }

    pub(super) fn preview_context(&mut self, call: Id, session: Id) -> Outcome<Completion> {
        let session = &self.sessions[&self.resolve(session)?];
        self.answer_with_text(call, &self.envelope(session, true))
    }

    pub(super) fn prompt_blocks(&mut self, id: Id, prompt: &Prompt, attachments: Vec<Value>) -> Vec<Value> {
        let mut blocks = Vec::from_iter((!prompt.text.is_empty()).then(|| text_block(&prompt.text)));
        blocks.extend(attachments);
        let session = &self.sessions[&id];
        if context::is_command(&prompt.text, &session.command_names.iter().map(String::as_str).collect::<Vec<_>>()) {
            return blocks;
        }
        let envelope = self.envelope(session, !prompt.without_context);
        if prompt.text.trim_start().starts_with('/') {
            // OpenCode silently drops a prompt that starts with a slash and is no command, so something must go first.
            let envelope = if envelope.is_empty() { context::EMPTY_ENVELOPE } else { &envelope };
            blocks.insert(0, context_block(&format!("{envelope}\n\n")));
        } else if !envelope.is_empty() {
            // Last, since agents make a session's title of the prompt's start.
            blocks.push(context_block(&format!("\n\n{envelope}")));
        }
        if let Some(Session { turn: Some(turn), news, .. }) = self.sessions.get_mut(&id) {
            turn.news = mem::take(news);
        }
        blocks
    }

    pub(super) fn remember_session(&mut self, id: Id) {
        let key = self.sessions.get(&id).map(|session| session.status.key.clone());
        if let Some(key) = key.filter(|key| self.launched.last_session.as_ref() != Some(key)) {
            self.launched.last_session = Some(key.clone());
            self.effects
                .push_back(Effect::Ledger(LedgerJob::RememberSession { agent: self.launched.name.clone(), key }));
        }
    }

    pub(super) fn ask_ledger(&mut self, job: LedgerJob) -> Outcome<Completion> {
        self.effects.push_back(Effect::Ledger(job));
        LATER
    }

    pub(super) fn validate(&mut self, call: Id) -> Outcome<Completion> {
        let mut selectors = self.resolve(0).into_iter().flat_map(|id| self.sessions[&id].selectors.visible());
        let model = selectors.find(|selector| selector.kind == SelectorKind::Model).map(|model| model.value.clone());
        drop(selectors);
        let takes_http_mcp = !self.is_connected() || self.agent.can(Capability::UseHttpMcp);
        let validation = Box::new(Validation { editor: self.editor.clone(), model, takes_http_mcp });
        self.ask_ledger(LedgerJob::Validate { call, validation })
    }

    pub(super) fn ask_review(&mut self, call: Id, request: ReviewCall) -> Outcome<Completion> {
        if self.config.has(Flag::NoReview) {
            return Err(Status::Unsupported.because("The host has turned review and undo off."));
        }
        let is_undo = matches!(request, ReviewCall::Undo { .. } | ReviewCall::PreviewUndo { .. });
        if is_undo
            && self
                .sessions
                .values()
                .any(|session| session.turn.is_some() || session.status.state == SessionState::Busy)
        {
            return Err(Status::NotReady.because("A turn is running, and may write the same files. Undo after it."));
        }
        self.effects.push_back(Effect::Review(ReviewJob::Call { call, request }));
        LATER
    }

    pub(super) fn on_undone(&mut self, changes: &ChangeSet) {
        for session in self.sessions.values_mut() {
            session.news.undone.extend(changes.files.iter().map(|file| file.path.clone()));
            session.news.undone.sort_unstable();
            session.news.undone.dedup();
            session.news.undone.truncate(MAX_UNDONE_PATHS);
        }
        let (summary, details) = (changes.label.clone(), closing::describe(changes));
        let evidence = Evidence { kind: "undo".into(), status: "done".into(), summary, details };
        self.effects.push_back(Effect::Ledger(LedgerJob::Record { call: 0, evidence }));
    }
}
