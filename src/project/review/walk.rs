//! One pass over the project's folders. Links are reported and never followed.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

use super::os::{self, Kind, Stamp};
use super::scope::{Class, Zone};
use crate::project::files::is_missing;

/// Larger files are listed but not kept.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

#[cfg(test)]
thread_local! {
    /// How many of the project's files this thread has read.
    pub static READS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// The project's folder. Paths within it are relative, with forward slashes, and need not be Unicode.
#[derive(Clone)]
pub struct Tree {
    pub root: PathBuf,
    pub stop: Arc<AtomicBool>,
}

/// Files and folders that could not be looked at, which is not the same as their being gone.
#[derive(Default, Serialize, Deserialize)]
pub struct Unseen(HashSet<OsString>);

impl Unseen {
    pub fn covers(&self, path: &OsStr) -> bool {
        !self.0.is_empty() && (self.0.contains(path) || folders_of(path).any(|folder| self.0.contains(folder)))
    }
}

impl Tree {
    pub fn check_stop(&self) -> Result<(), String> {
        if self.stop.load(Ordering::Relaxed) { Err("The review of changed files was stopped.".into()) } else { Ok(()) }
    }

    /// Calls `visit` for each file and link of `class`, and for each folder that is entered.
    pub fn walk(&self, class: Class, mut visit: impl FnMut(OsString, Kind, Stamp)) -> Result<Unseen, String> {
        let mut unseen = Unseen::default();
        let mut pending = vec![(OsString::new(), Zone::Root)];
        while let Some((folder, zone)) = pending.pop() {
            self.check_stop()?;
            let items = match os::list(&self.root.join(&folder)) {
                Ok(items) => items,
                Err(error) if zone == Zone::Root => {
                    return Err(format!("The project folder {} cannot be read: {error}.", self.root.display()));
                }
                Err(error) => {
                    unseen.0.extend((!is_missing(&error)).then_some(folder));
                    continue;
                }
            };
            for item in items {
                self.check_stop()?;
                let inner = if item.kind == Kind::Folder { zone.enter(&item.name) } else { None };
                let is_wanted = match item.kind {
                    Kind::Folder => inner.is_some_and(|inner| class == Class::Asset || inner != Zone::Assets),
                    Kind::File | Kind::Link => zone.classify(&item.name) == Some(class),
                    Kind::Special => false,
                };
                if !is_wanted {
                    continue;
                }
                let path = join(&folder, &item.name);
                match item.stamp() {
                    Ok(stamp) => {
                        pending.extend(inner.map(|inner| (path.clone(), inner)));
                        visit(path, item.kind, stamp);
                    }
                    Err(error) => unseen.0.extend((!is_missing(&error)).then_some(path)),
                }
            }
        }
        Ok(unseen)
    }

    /// Reads a regular file, or fails with `FileTooLarge`.
    pub fn read(&self, path: &OsStr, expected_size: u64) -> io::Result<Vec<u8>> {
        if expected_size > MAX_FILE_BYTES {
            return Err(ErrorKind::FileTooLarge.into());
        }
        #[cfg(test)]
        READS.set(READS.get() + 1);
        let mut bytes = Vec::with_capacity(expected_size as usize + 1);
        os::open_plain(&self.root.join(path))?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_FILE_BYTES { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }
}

pub fn join(folder: &OsStr, name: &OsStr) -> OsString {
    let mut path = OsString::with_capacity(folder.len() + 1 + name.len());
    if !folder.is_empty() {
        path.push(folder);
        path.push("/");
    }
    path.push(name);
    path
}

/// The folders that hold `path`, innermost first. The last is the project's own, which is the empty path.
pub fn folders_of(path: &OsStr) -> impl Iterator<Item = &OsStr> {
    Path::new(path).ancestors().skip(1).map(Path::as_os_str)
}

/// The path as the host sees it. Bytes that are not UTF-8 become `\xE9`, so that two such names stay apart.
pub fn shown(path: &OsStr) -> String {
    let mut text = String::with_capacity(path.len());
    for chunk in path.as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}
