//! The worker's way to the host. It outlives a panic of the worker, so that every call is still answered.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use crossbeam_channel::Receiver;

use super::Shared;
use super::inbox::{Inbox, Mail};
use super::queue::{Batch, EventWriter};
use crate::model::{AgentState, AgentStatus, Body, Command, Event, Failure, Id};

/// While the host is behind, the worker looks again after this long, backing off to the second.
const POLL_RANGE: (Duration, Duration) = (Duration::from_micros(200), Duration::from_millis(8));

pub struct Links<B> {
    pub inbox: Inbox,
    pub mail: Receiver<Mail>,
    pub shared: Arc<Shared>,
    pub events: EventWriter<B>,
}

pub struct Post<B> {
    pub links: Links<B>,
    /// With a prompt's text, until its turn has ended or it is returned: a panic must not lose that.
    open_calls: BTreeMap<Id, Option<String>>,
    poll: Duration,
    pub is_destroyed: bool,
}

impl<B: Batch> Post<B> {
    pub fn new(links: Links<B>) -> Self {
        Self { links, open_calls: BTreeMap::new(), poll: POLL_RANGE.0, is_destroyed: false }
    }

    /// The host is taking events, so it is worth looking again soon.
    pub fn note_progress(&mut self) {
        self.poll = POLL_RANGE.0;
    }

    pub fn send(&mut self, event: &Event) {
        if matches!(event.body, Body::PromptReturned(_) | Body::TurnEnded(_)) {
            self.open_calls.entry(event.id).and_modify(|prompt| *prompt = None);
        }
        if !matches!(event.body, Body::Done(_)) || self.open_calls.remove(&event.id).is_some() {
            self.links.events.push(event);
        }
    }

    /// `is_behind`: there is more to send than the host has made room for.
    pub fn receive(&mut self, timeout: Option<Duration>, is_behind: bool) -> Option<Mail> {
        let is_behind = is_behind || self.links.events.has_unpublished();
        let poll = is_behind.then_some(self.poll);
        self.poll = if is_behind { (self.poll + self.poll / 4).min(POLL_RANGE.1) } else { POLL_RANGE.0 };
        let mail = match timeout.into_iter().chain(poll).min() {
            Some(timeout) => self.links.mail.recv_timeout(timeout).ok(),
            None => self.links.mail.recv().ok(),
        }?;
        if let Mail::Command(call, command) = &mail {
            self.links.shared.waiting_calls.fetch_sub(1, Ordering::Relaxed);
            let text = if let Command::SendPrompt { prompt, .. } = command { Some(prompt.text.clone()) } else { None };
            self.open_calls.insert(*call, text);
        }
        self.is_destroyed |= matches!(mail, Mail::Destroy);
        Some(mail)
    }

    /// All that is left to do after a panic, or for a project that cannot be opened.
    pub fn refuse_everything(&mut self, failure: &Failure, text_bytes: usize) {
        let agent = AgentStatus { state: AgentState::Failed, problem: failure.text.clone(), ..AgentStatus::default() };
        self.send(&Event { session: 0, id: 0, body: Body::Agent(agent.into()) });
        while !self.is_destroyed {
            while let Some((call, prompt)) = self.open_calls.pop_first() {
                let returned = prompt.iter().flat_map(|text| Body::returned_prompt(text, text_bytes));
                for body in returned.chain([Body::Done(Err(failure.clone()))]) {
                    self.links.events.push(&Event { session: 0, id: call, body });
                }
            }
            self.links.events.publish();
            self.receive(None, false);
        }
    }
}
