//! Events on their way to the host: batches that circulate on two wait-free rings.
//!
//! The host's side only moves pointers. It never wakes the worker either, since that would take a system call; the
//! worker polls while it has something that does not fit.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rtrb::{Consumer, Producer, PushError, RingBuffer};

use crate::model::Event;

const READY_BATCHES: usize = 64;
/// Small, so that a tick can keep close to its budget.
const BATCH_BYTES: usize = 32 << 10;
const BATCH_EVENTS: usize = 256;

/// Events in the form that the host reads.
pub trait Batch: Default + Send + 'static {
    fn push(&mut self, event: &Event);
    /// Their addresses, which stay valid until [`Self::clear`].
    fn events(&self) -> &[usize];
    fn bytes(&self) -> usize;
    fn clear(&mut self);
}

pub fn new<B: Batch>(limit: usize) -> (EventWriter<B>, EventReader<B>) {
    let (put_ready, take_ready) = RingBuffer::new(READY_BATCHES);
    // Between two of the writer's visits, the reader can give back what it held, all that was ready, and one more.
    let (put_spent, take_spent) = RingBuffer::new(2 * READY_BATCHES + 1);
    let taken_bytes = Arc::new(AtomicUsize::new(0));
    let writer = EventWriter {
        ready: put_ready,
        spent: take_spent,
        free: Vec::new(),
        open: Box::default(),
        sealed: VecDeque::new(),
        sealed_bytes: 0,
        taken_bytes: taken_bytes.clone(),
        limit,
    };
    let held = Vec::with_capacity(READY_BATCHES);
    let events = Vec::with_capacity(READY_BATCHES * BATCH_EVENTS);
    (writer, EventReader { ready: take_ready, spent: put_spent, held, events, taken_bytes })
}

pub struct EventWriter<B> {
    ready: Producer<Box<B>>,
    spent: Consumer<Box<B>>,
    free: Vec<Box<B>>,
    open: Box<B>,
    /// Batches that wait for room in the ring.
    sealed: VecDeque<Box<B>>,
    /// Totals since the start.
    sealed_bytes: usize,
    taken_bytes: Arc<AtomicUsize>,
    limit: usize,
}

impl<B: Batch> EventWriter<B> {
    pub fn push(&mut self, event: &Event) {
        self.open.push(event);
        if self.open.bytes() >= BATCH_BYTES || self.open.events().len() == BATCH_EVENTS {
            self.seal();
        }
    }

    fn seal(&mut self) {
        self.sealed_bytes = self.sealed_bytes.wrapping_add(self.open.bytes());
        self.sealed.push_back(mem::replace(&mut self.open, self.free.pop().unwrap_or_default()));
    }

    /// Hands over as much as there is room for.
    pub fn publish(&mut self) {
        if self.has_room() && !self.open.events().is_empty() {
            self.seal();
        }
        loop {
            self.recycle();
            let Some(batch) = self.sealed.pop_front() else { return };
            if let Err(PushError::Full(batch)) = self.ready.push(batch) {
                return self.sealed.push_front(batch);
            }
        }
    }

    fn recycle(&mut self) {
        while let Ok(mut batch) = self.spent.pop() {
            if self.free.len() < READY_BATCHES / 2 {
                batch.clear();
                self.free.push(batch);
            }
        }
    }

    /// Whether one more batch would reach the host at once. If not, it is better to let text merge.
    pub fn has_room(&self) -> bool {
        self.ready.slots() > self.sealed.len()
    }

    pub fn has_unpublished(&self) -> bool {
        !self.sealed.is_empty() || !self.open.events().is_empty()
    }

    /// The host has left so much untaken that the agent must wait.
    pub fn is_full(&self) -> bool {
        self.sealed_bytes.wrapping_sub(self.taken_bytes.load(Ordering::Relaxed)) + self.open.bytes() >= self.limit
    }
}

pub struct EventReader<B> {
    ready: Consumer<Box<B>>,
    spent: Producer<Box<B>>,
    /// What the last tick's events point into.
    held: Vec<Box<B>>,
    events: Vec<usize>,
    taken_bytes: Arc<AtomicUsize>,
}

impl<B: Batch> EventReader<B> {
    /// Gives back the last call's events, and takes batches until `budget` bytes are reached. 0 is no budget.
    pub fn take(&mut self, budget: usize) -> &[usize] {
        for batch in self.held.drain(..) {
            let has_fit = self.spent.push(batch).is_ok();
            debug_assert!(has_fit, "the ring of spent batches is sized for every one");
        }
        self.events.clear();
        let mut bytes = 0;
        while self.held.len() < READY_BATCHES
            && (budget == 0 || bytes < budget)
            && let Ok(batch) = self.ready.pop()
        {
            bytes += batch.bytes();
            self.events.extend_from_slice(batch.events());
            self.held.push(batch);
        }
        if bytes > 0 {
            self.taken_bytes.fetch_add(bytes, Ordering::Relaxed);
        }
        &self.events
    }
}
