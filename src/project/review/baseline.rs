//! A copy of the source files as they are now, so that their earlier contents exist when a turn changes them.
//!
//! Each running editor holds a baseline folder of its own, by a lock, so none can remove what another needs.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::{fs, iter};

use super::lock::Lock;
use super::os::{self, Kind, Stamp};
use super::pack::{Hash, Pack, Table};
use super::scope::Class;
use super::sealed;
use super::snapshot::{Content, Entry, Files, Snapshot, TurnStart};
use super::store::{BASELINE_PREFIX, Bounds};
use super::walk::Tree;

const INDEX: &str = "index";
const TURN_PREFIX: &str = "turn-";

/// There are two packs. Compaction copies from one to the other, so that the index always names a whole one.
fn pack_path(folder: &Path, is_second: bool) -> PathBuf {
    folder.join(if is_second { "b.pack" } else { "a.pack" })
}

pub struct Baseline {
    folder: PathBuf,
    pub pack: Pack,
    uses_second_pack: bool,
    latest: Arc<Snapshot>,
    /// The snapshots that open turns hold.
    lent: Vec<Weak<Snapshot>>,
    /// The files that let open turns outlive the process.
    turn_files: Vec<(Weak<Snapshot>, PathBuf)>,
    /// The turns that were open when the last holder of this folder ended, oldest first.
    pub interrupted: Vec<TurnStart>,
    is_saved: bool,
    lock: Lock,
}

impl Baseline {
    /// Takes the first baseline folder that no other editor holds.
    pub fn claim(store: &Path, bounds: &Bounds) -> io::Result<Self> {
        let mut number = 0u32;
        let (folder, lock) = loop {
            let folder = store.join(format!("{BASELINE_PREFIX}{number}"));
            fs::create_dir_all(&folder)?;
            if let Some(lock) = Lock::try_take(&folder)? {
                break (folder, lock);
            }
            number += 1;
        };
        let resumed = sealed::read::<(bool, Table, Files)>(&folder.join(INDEX)).and_then(|(second, table, files)| {
            let pack = Pack::resume(&pack_path(&folder, second), table, bounds.pack_bytes).ok()?;
            Some((second, pack, files))
        });
        let (uses_second_pack, pack, files) = match resumed {
            Some(resumed) => resumed,
            None => {
                _ = fs::remove_file(folder.join(INDEX));
                (false, Pack::create(&pack_path(&folder, false), bounds.pack_bytes)?, Files::new())
            }
        };
        _ = fs::remove_file(pack_path(&folder, !uses_second_pack));
        lock.mark_used();
        let latest = Arc::new(Snapshot { files, ..Snapshot::default() });
        let (lent, turn_files, interrupted) = Default::default();
        let mut baseline =
            Self { folder, pack, uses_second_pack, latest, lent, turn_files, interrupted, is_saved: true, lock };
        baseline.load_interrupted();
        Ok(baseline)
    }

    fn load_interrupted(&mut self) {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        for file in files.filter(|file| file.file_name().as_encoded_bytes().starts_with(TURN_PREFIX.as_bytes())) {
            let turn = sealed::read(&file.path()).map(|(label, began, snapshot)| TurnStart {
                label,
                began,
                snapshot: Arc::new(snapshot),
            });
            let snapshot = turn.as_ref().map_or_else(Weak::new, |turn| Arc::downgrade(&turn.snapshot));
            self.lent.push(Weak::clone(&snapshot));
            self.turn_files.push((snapshot, file.path()));
            self.interrupted.extend(turn);
        }
        self.interrupted.sort_unstable_by_key(TurnStart::began);
    }

    /// Call it after [`Baseline::save`], which stores the contents that the turn refers to.
    pub fn write_turn(&mut self, turn: &TurnStart) -> io::Result<()> {
        let path = self.folder.join(format!("{TURN_PREFIX}{}", os::nanos(turn.began)));
        sealed::write(&path, &(&turn.label, turn.began, &*turn.snapshot))?;
        self.turn_files.push((Arc::downgrade(&turn.snapshot), path));
        Ok(())
    }

    /// One `stat` for each source file. Only those with a new stamp are read.
    pub fn scan(&mut self, tree: &Tree) -> Result<Arc<Snapshot>, String> {
        let earlier = Arc::clone(&self.latest);
        let mut files = Files::with_capacity(earlier.files.len());
        let mut folders = HashSet::with_capacity(earlier.folders.len());
        // After one failed write the disk is taken to be full, so that it does not make every scan read every file.
        let mut can_store = true;
        let unseen = tree.walk(Class::Source, |path, kind, stamp| {
            if kind == Kind::Folder {
                folders.insert(path);
                return;
            }
            let known = earlier.files.get(&path).filter(|known| known.stamp == stamp).copied();
            let entry = match known {
                Some(known) if !self.must_read_again(&known, can_store) => Some(known),
                _ => match self.read(tree, &path, kind, stamp, &mut can_store) {
                    Some(Entry { content: Content::Unreadable, .. }) if known.is_some() => known,
                    entry => entry,
                },
            };
            self.is_saved &= entry == known;
            files.extend(entry.map(|entry| (path, entry)));
        })?;
        self.is_saved &= files.len() == earlier.files.len();
        self.latest = Arc::new(Snapshot { files, folders, unseen });
        self.lent.retain(|snapshot| snapshot.strong_count() > 0);
        self.lent.push(Arc::downgrade(&self.latest));
        Ok(Arc::clone(&self.latest))
    }

    fn must_read_again(&self, known: &Entry, can_store: bool) -> bool {
        match known.content {
            Content::Bytes(hash) if can_store && !self.pack.has(hash) && self.pack.has_room_for(known.stamp.size) => {
                true
            }
            Content::Bytes(_) | Content::Link(_) => !known.is_settled,
            Content::TooLarge => false,
            Content::Unreadable => true,
        }
    }

    /// `None` when the file has gone since it was listed.
    fn read(&mut self, tree: &Tree, path: &OsStr, kind: Kind, stamp: Stamp, can_store: &mut bool) -> Option<Entry> {
        let is_settled = stamp.is_settled_at(os::now());
        let content = if kind == Kind::Link {
            fs::read_link(tree.root.join(path)).map(|to| Content::Link(Hash::of(to.as_os_str().as_encoded_bytes())))
        } else {
            tree.read(path, stamp.size).map(|bytes| {
                let hash = Hash::of(&bytes);
                if *can_store && !self.pack.has(hash) && self.pack.has_room_for(bytes.len() as u64) {
                    *can_store = self.pack.put(hash, &bytes).is_ok();
                    self.is_saved = false;
                }
                Content::Bytes(hash)
            })
        };
        let content = match content.map_err(|error| error.kind()) {
            Ok(content) => content,
            Err(ErrorKind::NotFound) => return None,
            Err(ErrorKind::FileTooLarge) => Content::TooLarge,
            Err(_) => Content::Unreadable,
        };
        Some(Entry { stamp, content, is_settled })
    }

    /// Writes the index for the next start, after dropping old contents if they have piled up.
    pub fn save(&mut self, tree: &Tree, bounds: &Bounds) -> io::Result<()> {
        self.lock.mark_used();
        for (_, path) in self.turn_files.extract_if(.., |(snapshot, _)| snapshot.strong_count() == 0) {
            _ = fs::remove_file(path);
        }
        if self.is_saved {
            return Ok(());
        }
        let snapshots = self.lent.iter().filter_map(Weak::upgrade).chain(iter::once(Arc::clone(&self.latest)));
        let mut needed = HashSet::with_capacity(self.latest.files.len());
        for snapshot in snapshots {
            needed.extend(snapshot.files.values().filter_map(Entry::hash));
        }
        let needed_bytes = self.pack.size_of(&needed);
        let waste = self.pack.size() - needed_bytes;
        let is_nearly_full = !self.pack.has_room_for(bounds.waste_bytes);
        if waste > bounds.waste_bytes && (waste > needed_bytes || is_nearly_full) {
            let old = pack_path(&self.folder, self.uses_second_pack);
            let new = pack_path(&self.folder, !self.uses_second_pack);
            let compacted = Pack::create(&new, bounds.pack_bytes).and_then(|pack| self.compact(tree, &needed, pack));
            _ = fs::remove_file(if compacted.is_ok() { old } else { new });
            tree.check_stop().map_err(io::Error::other)?;
        }
        if !self.is_saved {
            self.pack.flush()?;
            sealed::write(&self.folder.join(INDEX), &(self.uses_second_pack, self.pack.table(), &self.latest.files))?;
            self.is_saved = true;
        }
        Ok(())
    }

    fn compact(&mut self, tree: &Tree, needed: &HashSet<Hash>, mut pack: Pack) -> io::Result<()> {
        for &hash in needed {
            tree.check_stop().map_err(io::Error::other)?;
            // A content that is missing or damaged is read from the project again by the next scan.
            if let Ok(bytes) = self.pack.get(hash) {
                pack.put(hash, &bytes)?;
            }
        }
        pack.flush()?;
        sealed::write(&self.folder.join(INDEX), &(!self.uses_second_pack, pack.table(), &self.latest.files))?;
        (self.pack, self.uses_second_pack, self.is_saved) = (pack, !self.uses_second_pack, true);
        Ok(())
    }
}
