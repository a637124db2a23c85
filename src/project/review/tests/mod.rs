mod assets;
mod changes;
pub mod faults;
mod storage;
mod undoing;
#[cfg(unix)]
mod unix;

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::*;
use crate::model::{ChangeKind, Undoable};
use crate::project::testing::{Fixture, utf16};

/// Every path in the project with its permissions and bytes. A folder has neither, a link has its target.
type State = BTreeMap<PathBuf, Option<(Permissions, Vec<u8>)>>;

struct Game(Fixture);

impl Deref for Game {
    type Target = Fixture;

    fn deref(&self) -> &Fixture {
        &self.0
    }
}

impl Game {
    fn new() -> Self {
        Self(Fixture::new())
    }

    fn open(&self) -> Review {
        Review::open(&self.project, Arc::default()).unwrap()
    }

    fn review(&self) -> Review {
        let mut review = self.open();
        review.first_pass().unwrap();
        review
    }

    fn stored(&self, path: &str) -> PathBuf {
        self.project.private_dir("review").unwrap().join(path)
    }

    /// Each file holds its own path.
    fn write_all(&self, paths: &[&str]) {
        paths.iter().for_each(|path| self.write(path, path));
    }

    fn remove(&self, path: impl AsRef<Path>) {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    /// In two steps, because Wine ignores a rename that changes only letter case.
    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path("on its way")).unwrap();
        fs::rename(self.path("on its way"), self.path(to)).unwrap();
    }

    /// Waits until the file system's clock has moved on from everything written so far.
    fn settle(&self) {
        let date = os::nanos(fs::metadata(self.scratch.path()).unwrap().modified().unwrap());
        std::thread::sleep(std::time::Duration::from_nanos(2 * os::tick(date).unsigned_abs()));
    }

    fn state(&self) -> State {
        let mut state = State::new();
        let mut pending = vec![self.path("")];
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(folder).unwrap() {
                let path = entry.unwrap().path();
                let metadata = path.symlink_metadata().unwrap();
                let bytes = match fs::read_link(&path) {
                    Ok(target) => Some(target.into_os_string().into_encoded_bytes()),
                    Err(_) => metadata.is_file().then(|| fs::read(&path).unwrap()),
                };
                let relative = path.strip_prefix(self.project.root()).unwrap().to_owned();
                state.insert(relative, bytes.map(|bytes| (metadata.permissions(), bytes)));
                pending.extend(metadata.is_dir().then_some(path));
            }
        }
        state
    }
}

fn turn(review: &mut Review, work: impl FnOnce()) -> ChangeSet {
    let start = review.begin_turn("Fix the door").unwrap();
    work();
    review.end_turn(start).unwrap()
}

fn letters(files: &[FileChange]) -> Vec<String> {
    let letter = |kind| match kind {
        ChangeKind::Added => 'A',
        ChangeKind::Modified => 'M',
        ChangeKind::Deleted => 'D',
    };
    files.iter().map(|file| format!("{} {}", letter(file.kind), file.path)).collect()
}

fn listed(set: &ChangeSet) -> Vec<String> {
    letters(&set.files)
}

/// Checks that the undo and its preview refuse alike, with `words`, and that nothing changes.
#[track_caller]
fn assert_refused(game: &Game, review: &mut Review, set: u64, path: Option<&str>, words: &str) {
    let before = game.state();
    let preview = review.preview_undo(set, path).unwrap_err();
    assert!(preview.contains(words), "{preview}");
    assert_eq!(review.undo(set, path), Err(preview));
    assert_eq!(game.state(), before);
}

/// Runs a turn, undoes it and undoes the undo, and checks the whole project each time.
#[track_caller]
fn assert_round_trip(game: &Game, work: impl FnOnce()) -> ChangeSet {
    let mut review = game.review();
    let before = game.state();
    let set = turn(&mut review, work);
    let after = game.state();
    let undone = review.undo(set.number, None).unwrap();
    assert_eq!(game.state(), before);
    review.undo(undone.number, None).unwrap();
    assert_eq!(game.state(), after);
    set
}
