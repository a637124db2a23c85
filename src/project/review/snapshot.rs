//! What the source files were at one moment. Their contents are in the baseline's pack.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::os::Stamp;
use super::pack::Hash;
use super::walk::Unseen;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    Bytes(Hash),
    /// The hash of the link's target path.
    Link(Hash),
    TooLarge,
    Unreadable,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub stamp: Stamp,
    pub content: Content,
    /// False when the file was read in the tick of its last change: another edit could have kept the stamp.
    pub is_settled: bool,
}

impl Entry {
    pub fn differs_from(&self, other: &Self) -> bool {
        match (self.content, other.content) {
            (Content::Bytes(ours), Content::Bytes(theirs)) => ours != theirs || self.stamp.mode != other.stamp.mode,
            (Content::Link(ours), Content::Link(theirs)) => ours != theirs,
            _ => self.stamp != other.stamp,
        }
    }

    pub fn hash(&self) -> Option<Hash> {
        if let Content::Bytes(hash) = self.content { Some(hash) } else { None }
    }
}

pub type Files = HashMap<OsString, Entry>;

#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub files: Files,
    pub folders: HashSet<OsString>,
    pub unseen: Unseen,
}

/// An open turn. The earlier contents of the files are kept for as long as it lives.
pub struct TurnStart {
    pub(super) label: String,
    pub(super) began: SystemTime,
    pub(super) snapshot: Arc<Snapshot>,
}

impl TurnStart {
    pub fn began(&self) -> SystemTime {
        self.began
    }
}
