//! A folder's lock. The system releases it when its holder is killed.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use super::os;

/// The file is never removed: a second one under the same name could be locked beside the first.
pub const LOCK_FILE: &str = "lock";

pub struct Lock(File);

impl Lock {
    /// `None` while someone else holds it.
    pub fn try_take(folder: &Path) -> io::Result<Option<Self>> {
        let file = os::private_file().create(true).truncate(false).open(folder.join(LOCK_FILE))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Dates the folder's use, for pruning by age.
    pub fn mark_used(&self) {
        _ = self.0.set_modified(SystemTime::now());
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that the host has just forked shares the descriptor.
        _ = self.0.unlock();
    }
}
