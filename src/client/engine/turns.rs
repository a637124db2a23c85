//! A prompt's way from the queue to the end of its turn.

use std::time::Duration;

use serde_json::Value;

use super::requests::Purpose;
use super::sessions::Session;
use super::{Completion, DONE, Effect, Engine, LATER, ReviewJob, seconds};
use crate::model::{
    AgentState, Body, Failure, Flag, Id, Outcome, Prompt, SessionState, Status, StopReason, TurnEnd, head,
};
use crate::protocol::{Time, incoming, notification, outgoing};

const MAX_QUEUED_PROMPTS: usize = 256;
/// A shorter wait for the first pass over the project is not worth a row.
const FIRST_PASS_PATIENCE: Duration = Duration::from_millis(500);

pub struct Turn {
    pub id: Id,
    prompt: Prompt,
    /// The attachments as content blocks, until the prompt is sent.
    unsent: Option<Vec<Value>>,
    pub news: News,
    is_cancelled: bool,
    /// Of the wait for the first pass, the silence or the cancel, whichever the turn is in.
    deadline: Option<Time>,
}

/// What the context tells the agent once only. A turn that fails gives it back to its session.
#[derive(Default)]
pub struct News {
    pub needs_playbook: bool,
    /// Files that the user took back.
    pub undone: Vec<String>,
}

impl Session {
    pub fn turn_deadline(&self) -> Option<Time> {
        self.turn.as_ref()?.deadline
    }

    pub fn is_cancelling(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| turn.is_cancelled)
    }
}

impl Engine {
    pub(super) fn queue_prompt(&mut self, call: Id, session: Id, prompt: Prompt) -> Outcome<Completion> {
        match self.session_for_prompt(session, &prompt) {
            Err(failure) => self.return_prompt(self.resolve(session).unwrap_or(0), call, &prompt, &failure),
            Ok(id) => {
                let start = head(&prompt.text, self.config.limits.event_text_bytes).to_owned();
                self.emit(id, call, Body::PromptQueued(start));
                self.sessions.entry(id).and_modify(|session| session.queue.push_back((call, prompt)));
                self.start_next_turn(id);
            }
        }
        LATER
    }

    fn session_for_prompt(&self, session: Id, prompt: &Prompt) -> Outcome<Id> {
        let id = self.resolve(session)?;
        let session = &self.sessions[&id];
        Err(match (session.status.state, self.agent.state) {
            _ if prompt.text.trim().is_empty() && prompt.attachments.is_empty() => {
                Status::BadValue.because("The prompt is empty.")
            }
            _ if session.status.parent != 0 => Status::Unsupported.because("A sub-agent's session takes no prompts."),
            (SessionState::Offline, AgentState::NeedsLogin) => Status::NeedsLogin.because(&self.agent.problem),
            (SessionState::Offline, AgentState::Failed) => Status::AgentFailed.because(&self.agent.problem),
            (SessionState::Offline, _) => Status::NotReady.because("The agent is not running."),
            _ if session.queue.len() >= MAX_QUEUED_PROMPTS => {
                Status::TooMany.because(format!("{MAX_QUEUED_PROMPTS} prompts are already waiting."))
            }
            _ => return Ok(id),
        })
    }

    fn return_prompt(&mut self, session: Id, call: Id, prompt: &Prompt, cause: &Failure) {
        self.emit_returned(session, call, prompt);
        self.done(call, Err(cause.clone()));
    }

    fn emit_returned(&mut self, session: Id, call: Id, prompt: &Prompt) {
        for body in Body::returned_prompt(&prompt.text, self.config.limits.event_text_bytes) {
            self.outlet.push(session, call, body);
        }
    }

    pub(super) fn return_queued_prompts(&mut self, id: Id, cause: &Failure) {
        self.return_prompts_after(0, id, cause);
    }

    pub(super) fn return_prompts_after(&mut self, earlier_call: Id, id: Id, cause: &Failure) {
        let Some(queue) = self.sessions.get_mut(&id).map(|session| &mut session.queue) else { return };
        for (call, prompt) in queue.split_off(queue.iter().take_while(|(call, _)| *call < earlier_call).count()) {
            self.return_prompt(id, call, &prompt, cause);
        }
    }

    pub(super) fn withdraw_prompt(&mut self, call: Id, cause: &Failure) -> bool {
        let found = self.sessions.iter_mut().find_map(|(id, session)| {
            let index = session.queue.iter().position(|(queued, _)| *queued == call)?;
            Some((*id, session.queue.remove(index)?.1))
        });
        found.map(|(id, prompt)| self.return_prompt(id, call, &prompt, cause)).is_some()
    }

    pub(super) fn start_next_turn(&mut self, id: Id) {
        let is_changing = |purpose: &Purpose| matches!(purpose, Purpose::SetSelector { session, .. } if *session == id);
        while !self.requests.purposes().any(is_changing)
            && let Some(session) =
                self.sessions.get_mut(&id).filter(|session| session.status.state == SessionState::Idle)
            && let Some((call, prompt)) = session.queue.pop_front()
        {
            let block =
                |attachment| outgoing::attachment_block(attachment, &self.agent, self.project.root(), self.redactor());
            match prompt.attachments.iter().map(block).collect() {
                Ok(attachments) => self.start_turn(id, call, prompt, attachments),
                Err(failure) => self.return_prompt(id, call, &prompt, &failure),
            }
        }
    }

    fn start_turn(&mut self, id: Id, turn: Id, mut prompt: Prompt, attachments: Vec<Value>) {
        self.check_empty_turns(|_, closing| closing.session == id);
        self.emit(id, turn, Body::TurnStarted);
        self.set_session_state(id, SessionState::Busy);
        let Some(session) = self.sessions.get_mut(&id) else { return };
        session.transcript.begin_turn(turn, &prompt, &mut self.outlet);
        prompt.attachments.clear();
        let label = label_of(&prompt).to_owned();
        let deadline = (!self.has_first_pass).then_some(self.now + FIRST_PASS_PATIENCE);
        session.turn = Some(Turn {
            id: turn,
            prompt,
            unsent: Some(attachments),
            news: News::default(),
            is_cancelled: false,
            deadline,
        });
        if self.config.has(Flag::NoReview) {
            self.on_turn_noted(turn);
        } else {
            self.effects.push_back(Effect::Review(ReviewJob::Begin { turn, label }));
        }
    }

    /// The project's files have been noted, so the prompt can go.
    pub(super) fn on_turn_noted(&mut self, turn: Id) {
        let is_its = |session: &Session| session.turn.as_ref().is_some_and(|running| running.id == turn);
        let Some(&id) = self.session_ids(is_its).first() else { return };
        let Some(Session { turn: Some(turn), is_muted, has_history, status, .. }) = self.sessions.get_mut(&id) else {
            return;
        };
        let Some(attachments) = turn.unsent.take() else { return };
        (*is_muted, *has_history) = (false, true);
        let (key, prompt) = (status.key.clone(), turn.prompt.clone());
        let blocks = self.prompt_blocks(id, &prompt, attachments);
        self.request(outgoing::prompt(&key, blocks), 0, Purpose::Prompt { session: id });
        self.hear_from(id);
        self.remember_session(id);
    }

    /// Starts the silence anew, also for the sessions above a sub-agent.
    pub(super) fn hear_from(&mut self, id: Id) {
        let root = self.root_of(id);
        if let Some(turn) = self.sessions.get_mut(&root).and_then(|session| session.turn.as_mut())
            && turn.unsent.is_none()
            && !turn.is_cancelled
        {
            turn.deadline = Some(self.now + self.config.limits.silence_notice);
        }
    }

    pub(super) fn check_turn_deadline(&mut self, id: Id) {
        let Some(turn) = self.sessions.get_mut(&id).and_then(|session| session.turn.as_mut()) else { return };
        if turn.deadline.take_if(|deadline| *deadline <= self.now).is_none() {
            return;
        }
        if turn.is_cancelled {
            let grace = seconds(self.config.limits.cancel_grace);
            self.warn(
                id,
                &format!("The agent has ignored the cancel for {grace}. Restart it to get this session back."),
            );
            self.set_session_state(id, SessionState::Stuck);
        } else if turn.unsent.is_some() {
            if !self.has_first_pass {
                self.inform(
                    id,
                    "The prompt waits for the first pass over the project's files, which lets turns be undone.",
                );
            }
        } else if !self.is_waiting_for_user(id) {
            let silence = seconds(self.config.limits.silence_notice);
            self.inform(
                id,
                &format!("The agent has sent nothing for {silence}. It may still be working; cancel to stop it."),
            );
        }
    }

    pub(super) fn cancel(&mut self, session: Id) -> Outcome<Completion> {
        let id = self.resolve(session)?;
        let cause = Status::Withdrawn.because("The prompt was cancelled before it was sent.");
        self.return_queued_prompts(id, &cause);
        let has_sub_agents = self.family_of(id).len() > 1;
        let Some(session) = self.sessions.get_mut(&id) else { return DONE };
        let message = notification(outgoing::cancel(&session.status.key));
        match &mut session.turn {
            None if session.status.parent == 0 && !has_sub_agents => return DONE,
            None if session.status.parent != 0 && !session.takes_cancel => {
                return Err(Status::Unsupported.because("This sub-agent cannot be cancelled alone."));
            }
            None => {}
            Some(Turn { unsent: Some(_), .. }) => {
                self.end_turn(id, Err(cause), SessionState::Idle);
                return DONE;
            }
            Some(Turn { is_cancelled: true, .. }) => {}
            Some(turn) => {
                (turn.is_cancelled, turn.deadline) = (true, Some(self.now + self.config.limits.cancel_grace));
                self.set_session_state(id, SessionState::Cancelling);
            }
        }
        self.write(message);
        self.cancel_work(id);
        DONE
    }

    pub(super) fn on_prompt_answered(&mut self, id: Id, reply: Outcome<Value>) {
        if reply.is_ok() && self.agent.state == AgentState::NeedsLogin {
            self.on_logged_in();
        }
        let outcome = reply.map(|reply| incoming::turn_end(&reply, self.redactor()));
        self.end_turn(id, outcome, SessionState::Idle);
        self.start_next_turn(id);
    }

    pub(super) fn end_turn(&mut self, id: Id, outcome: Outcome<TurnEnd>, state: SessionState) {
        self.cancel_questions(id);
        let Some(session) = self.sessions.get_mut(&id) else { return };
        let Some(turn) = session.turn.take() else { return };
        let cancelled = TurnEnd { reason: StopReason::Cancelled, name: "cancelled".into() };
        let (end, failure) = match outcome {
            // Agents answer a cancel with end_turn or an error as often as with "cancelled".
            _ if turn.is_cancelled && state == SessionState::Idle => (cancelled, None),
            Ok(end) => (end, None),
            Err(failure) if failure.status == Status::Withdrawn => {
                (cancelled, Some(failure).filter(|_| turn.unsent.is_some()))
            }
            Err(failure) => (TurnEnd { reason: StopReason::Error, name: "error".into() }, Some(failure)),
        };
        if failure.is_some() || end.reason == StopReason::Refusal {
            session.news.needs_playbook |= turn.news.needs_playbook;
            session.news.undone.extend(turn.news.undone);
        }
        if matches!(end.reason, StopReason::Cancelled | StopReason::Error) {
            session.transcript.cancel_tools();
        }
        session.transcript.end_message();
        match (end.reason, &failure) {
            (StopReason::Error, Some(failure)) => self.show_error(id, &failure.text),
            (StopReason::MaxTokens, _) => self.warn(id, "The answer stopped at the model's token limit."),
            (StopReason::MaxTurnRequests, _) => {
                self.warn(id, "The turn stopped at the agent's limit on model requests.")
            }
            (StopReason::Refusal, _) => {
                self.warn(id, "The agent refused to go on with this prompt, and will not remember it.")
            }
            _ => {}
        }
        let Some(session) = self.sessions.get_mut(&id) else { return };
        let digest = session.transcript.end_turn(&mut self.outlet);
        self.emit(id, turn.id, Body::TurnEnded(end.clone()));
        if let Some(failure) = &failure {
            self.emit_returned(id, turn.id, &turn.prompt);
            // What was queued behind a failed prompt would make no sense without it.
            self.return_queued_prompts(id, failure);
        }
        self.set_session_state(id, state);
        self.close_turn(id, turn.id, label_of(&turn.prompt), &end, &digest, failure);
    }
}

/// Enough of a prompt for the redactor to work on before the ledger and the undo list cut it shorter.
fn label_of(prompt: &Prompt) -> &str {
    match prompt.text.trim() {
        "" => "(attachments)",
        text => head(text, 16 << 10),
    }
}
