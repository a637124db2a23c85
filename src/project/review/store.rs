//! The change sets of one project, shared by every editor that has it open.
//!
//! A set is `N.set`, its record, and `N.pack`, both versions of its files. It needs nothing else, so pruning is just
//! deleting. The record is written last. While an undo is under way its record is named `N.undoing`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::lock::{LOCK_FILE, Lock};
use super::pack::Pack;
use super::record::Record;
use super::walk::Tree;
use super::{fault, sealed};
use crate::project::Project;

pub const BASELINE_PREFIX: &str = "baseline-";
const NAME: &str = "review";
const RECORD: &str = "set";
const PACK: &str = "pack";
const JOURNAL: &str = "undoing";
const LOCK_WAIT: Duration = Duration::from_secs(30);

pub struct Bounds {
    /// For the baseline, and for any one set.
    pub pack_bytes: u64,
    /// Old contents that the baseline may hold before it is worth compacting.
    pub waste_bytes: u64,
    pub history_bytes: u64,
    pub history_sets: usize,
    pub age: Duration,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            pack_bytes: 1 << 30,
            waste_bytes: 64 << 20,
            history_bytes: 512 << 20,
            history_sets: 200,
            age: Duration::from_secs(14 * 24 * 3600),
        }
    }
}

pub struct Store {
    project: Project,
    pub folder: PathBuf,
    pub bounds: Bounds,
}

/// The right to change the store, and to undo.
pub struct Locked<'a> {
    pub store: &'a Store,
    _lock: Lock,
}

impl Store {
    pub fn open(project: &Project) -> Result<Self, String> {
        let folder = project
            .private_dir(NAME)
            .map_err(|error| format!("The folder for undo copies cannot be created: {error}."))?;
        Ok(Self { project: project.clone(), folder, bounds: Bounds::default() })
    }

    pub fn trouble(&self, error: io::Error) -> String {
        format!("The undo copies in {} cannot be written: {error}.", self.folder.display())
    }

    /// The user may clear their cache at any time.
    pub fn ensure_folder(&self) -> io::Result<PathBuf> {
        self.project.private_dir(NAME)
    }

    pub fn lock(&self, tree: &Tree) -> Result<Locked<'_>, String> {
        let deadline = Instant::now() + LOCK_WAIT;
        loop {
            tree.check_stop()?;
            if let Some(locked) = self.try_lock().map_err(|error| self.trouble(error))? {
                return Ok(locked);
            }
            if Instant::now() > deadline {
                return Err(format!("Another editor keeps the undo copies in {} locked.", self.folder.display()));
            }
            thread::sleep(Duration::from_millis(2));
        }
    }

    fn try_lock(&self) -> io::Result<Option<Locked<'_>>> {
        Ok(Lock::try_take(&self.ensure_folder()?)?.map(|lock| Locked { store: self, _lock: lock }))
    }

    fn path(&self, id: u64, extension: &str) -> PathBuf {
        set_path(&self.folder, id, extension)
    }

    /// Oldest first.
    pub fn ids(&self) -> Vec<u64> {
        list_sets(&self.folder).into_keys().collect()
    }

    pub fn record(&self, id: u64) -> Result<Record, String> {
        sealed::read(&self.path(id, RECORD)).ok_or_else(|| format!("Change set {id} is not stored, or no longer."))
    }

    pub fn pack(&self, record: &Record) -> Result<Pack, String> {
        Pack::open_to_read(&self.path(record.id, PACK), record.table.clone())
            .map_err(|error| format!("The copies of change set {} cannot be read: {error}.", record.id))
    }

    /// Removes what has expired in the stores of this user's other projects, which may never be opened again.
    pub fn prune_other_projects(&self, tree: &Tree) {
        let Some(base) = self.folder.ancestors().nth(2) else { return };
        for project in fs::read_dir(base).into_iter().flatten().flatten() {
            let name = project.file_name();
            let folder = project.path().join(NAME);
            let is_store = name.len() == 16 && name.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit);
            if is_store
                && folder != self.folder
                && tree.check_stop().is_ok()
                && let Ok(Some(_lock)) = Lock::try_take(&folder)
            {
                prune(&folder, &self.bounds);
            }
        }
    }
}

impl Locked<'_> {
    /// Starts a set. Nothing shows until its record is written.
    pub fn begin_set(&self) -> io::Result<(u64, Pack)> {
        let id = self.store.ids().last().map_or(1, |last| last.saturating_add(1));
        Ok((id, Pack::create(&self.store.path(id, PACK), self.store.bounds.pack_bytes)?))
    }

    pub fn write_record(&self, record: &Record) -> io::Result<()> {
        sealed::write(&self.store.path(record.id, RECORD), record)
    }

    pub fn write_journal(&self, record: &Record) -> io::Result<()> {
        sealed::write(&self.store.path(record.id, JOURNAL), record)
    }

    /// The undos that were interrupted.
    pub fn journals(&self) -> Vec<Record> {
        let sets = list_sets(&self.store.folder);
        let interrupted = sets.iter().rev().filter(|(_, files)| files.has_journal);
        interrupted.filter_map(|(&id, _)| sealed::read(&self.store.path(id, JOURNAL))).collect()
    }

    /// Turns a journal into a set, in one step.
    pub fn commit_journal(&self, id: u64) -> io::Result<()> {
        fault::point()?;
        fs::rename(self.store.path(id, JOURNAL), self.store.path(id, RECORD))
    }

    /// Drops a set that was begun and never shown.
    pub fn discard(&self, id: u64) {
        for extension in [JOURNAL, PACK] {
            _ = fs::remove_file(self.store.path(id, extension));
        }
    }

    pub fn prune(&self) {
        prune(&self.store.folder, &self.store.bounds);
    }
}

fn set_path(folder: &Path, id: u64, extension: &str) -> PathBuf {
    folder.join(format!("{id}.{extension}"))
}

#[derive(Default)]
struct SetFiles {
    has_record: bool,
    has_journal: bool,
}

fn list_sets(folder: &Path) -> BTreeMap<u64, SetFiles> {
    let mut sets = BTreeMap::<u64, SetFiles>::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Some((id, extension)) = entry.file_name().to_str().and_then(|name| name.split_once('.'))
            && let Ok(id) = id.parse()
        {
            let files = sets.entry(id).or_default();
            files.has_record |= extension == RECORD;
            files.has_journal |= extension == JOURNAL;
        }
    }
    sets
}

/// The caller holds the folder's lock. What cannot be removed now is tried again next time.
fn prune(folder: &Path, bounds: &Bounds) {
    let is_expired = |path: &Path| {
        let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
        modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > bounds.age))
    };
    let (mut count, mut bytes) = (0, 0);
    for (id, files) in list_sets(folder).into_iter().rev() {
        let [record, pack, journal] = [RECORD, PACK, JOURNAL].map(|extension| set_path(folder, id, extension));
        if files.has_journal && !is_expired(&journal) {
            continue;
        }
        if files.has_record {
            count += 1;
            bytes += [&record, &pack].into_iter().flat_map(fs::metadata).map(|metadata| metadata.len()).sum::<u64>();
            let fits = count == 1 || (count <= bounds.history_sets && bytes <= bounds.history_bytes);
            if fits && !is_expired(&record) {
                continue;
            }
            // The newest record stays as an empty file, so that its id is never given out again.
            _ = if count == 1 { fs::write(&record, []) } else { fs::remove_file(&record) };
        }
        _ = fs::remove_file(journal);
        _ = fs::remove_file(pack);
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let baseline = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(BASELINE_PREFIX.as_bytes())
            && is_expired(&baseline.join(LOCK_FILE))
            && let Ok(Some(_lock)) = Lock::try_take(&baseline)
        {
            let files = fs::read_dir(&baseline).into_iter().flatten().flatten();
            files.filter(|file| file.file_name() != LOCK_FILE).for_each(|file| _ = fs::remove_file(file.path()));
        }
    }
}
