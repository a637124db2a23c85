//! A turn between its end and its `Done`: what it changed on disk, whether it showed anything, and its evidence.

use std::fmt::Write;
use std::time::Duration;

use super::{Effect, Engine, LedgerJob, ReviewJob};
use crate::model::{Body, ChangeKind, ChangeSet, Evidence, Failure, Flag, Id, StopReason, TurnEnd, head};
use crate::protocol::Time;
use crate::transcript::Digest;

/// Some agents send a turn's text after its end, so a turn is not called empty at once.
const LATE_TEXT_WAIT: Duration = Duration::from_millis(300);
const LISTED_FILES: usize = 200;
const QUOTED_PROMPT_BYTES: usize = 500;

pub struct ClosingTurn {
    pub session: Id,
    pub empty_check_at: Option<Time>,
    awaits_changes: bool,
    changes: ChangeSet,
    evidence: Evidence,
    failure: Option<Failure>,
}

impl Engine {
    pub(super) fn close_turn(
        &mut self,
        session: Id,
        turn: Id,
        prompt: &str,
        end: &TurnEnd,
        digest: &Digest,
        failure: Option<Failure>,
    ) {
        let prompt = self.redactor().redact(prompt);
        let prompt = head(&prompt, QUOTED_PROMPT_BYTES);
        let error = failure.as_ref().map(|failure| format!("{}\n", failure.text)).unwrap_or_default();
        let evidence = Evidence {
            kind: "turn".into(),
            status: end.name.clone(),
            // The summary goes into later prompts, where an earlier prompt's words could pass for an order.
            summary: format!("Tool calls: {}.", digest.tool_count),
            details: format!("prompt: {prompt}\n{error}{}", digest.text()),
        };
        let may_be_empty =
            matches!(end.reason, StopReason::EndTurn | StopReason::Other) && !self.has_shown_work(session);
        let empty_check_at = may_be_empty.then_some(self.now + LATE_TEXT_WAIT);
        let awaits_changes = !self.config.has(Flag::NoReview);
        if awaits_changes {
            self.effects.push_back(Effect::Review(ReviewJob::End { turn }));
        }
        let closing =
            ClosingTurn { session, empty_check_at, awaits_changes, changes: ChangeSet::default(), evidence, failure };
        self.closing_turns.insert(turn, closing);
        self.finish_closed_turns();
    }

    fn has_shown_work(&self, session: Id) -> bool {
        self.sessions.get(&session).is_none_or(|session| session.transcript.has_shown_work())
    }

    pub(super) fn check_empty_turns(&mut self, is_due: impl Fn(&Self, &ClosingTurn) -> bool) {
        let due =
            self.closing_turns.iter().filter(|(_, closing)| closing.empty_check_at.is_some() && is_due(self, closing));
        for (turn, session) in due.map(|(turn, closing)| (*turn, closing.session)).collect::<Vec<_>>() {
            self.closing_turns.entry(turn).and_modify(|closing| closing.empty_check_at = None);
            if !self.has_shown_work(session) {
                let text = "The agent ended the turn with nothing to show. Some agents do that when the model's provider \
                            fails or a command is unknown; the diagnostics may say more.";
                self.inform(session, text);
            }
        }
        self.finish_closed_turns();
    }

    pub(super) fn on_turn_changes(&mut self, turn: Id, changes: Option<ChangeSet>, is_final: bool) {
        let Some(closing) = self.closing_turns.get_mut(&turn) else { return };
        closing.awaits_changes = !is_final;
        if let Some(changes) = changes {
            closing.changes = changes.clone();
            let session = closing.session;
            self.emit(session, turn, Body::TurnChanges(changes));
        }
        self.finish_closed_turns();
    }

    /// So that their evidence is written before the client goes.
    pub(super) fn close_all_turns_now(&mut self) {
        self.closing_turns.values_mut().for_each(|closing| closing.awaits_changes = false);
        self.check_empty_turns(|_, _| true);
    }

    fn finish_closed_turns(&mut self) {
        let is_closed = |_: &Id, closing: &mut ClosingTurn| !closing.awaits_changes && closing.empty_check_at.is_none();
        for (turn, mut closing) in self.closing_turns.extract_if(.., is_closed).collect::<Vec<_>>() {
            if !closing.changes.files.is_empty() {
                let _ = write!(closing.evidence.summary, " Files changed: {}.", closing.changes.files.len());
            }
            // The list goes first, since the ledger cuts long details.
            closing.evidence.details.insert_str(0, &describe(&closing.changes));
            self.effects.push_back(Effect::Ledger(LedgerJob::Record { call: 0, evidence: closing.evidence }));
            self.done(turn, closing.failure.map_or(Ok(()), Err));
        }
    }
}

/// A change set as lines for the ledger.
pub fn describe(changes: &ChangeSet) -> String {
    let mut text = String::new();
    for file in changes.files.iter().take(LISTED_FILES) {
        let kind = match file.kind {
            ChangeKind::Added => "added",
            ChangeKind::Modified => "modified",
            ChangeKind::Deleted => "deleted",
        };
        let _ = writeln!(text, "{kind} {} (+{} -{})", file.path, file.added, file.removed);
    }
    if changes.files.len() > LISTED_FILES {
        let _ = writeln!(text, "and {} more files", changes.files.len() - LISTED_FILES);
    }
    text
}
