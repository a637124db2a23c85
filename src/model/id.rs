use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

/// Names a call, session, row, permission or elicitation. Positive; 0 is none.
pub type Id = i64;

/// One counter for every kind of id, so that an id of the wrong kind is stale rather than someone else's.
#[derive(Clone, Debug, Default)]
pub struct Ids(Arc<AtomicI64>);

impl Ids {
    pub fn issue(&self) -> Id {
        self.0.fetch_add(1, Ordering::Relaxed) + 1
    }
}
