//! Carries out a plan, all or nothing.
//!
//! The undo's own set, with both versions of each file, is stored as a journal first. The new contents are then
//! staged in the project, where a full disk shows before any file is touched, and renamed into place. Renaming the
//! journal ends the undo. Whoever finds a journal, after a failure or a kill, takes its changes back.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, iter};

use super::disk::Disk;
use super::pack::Pack;
use super::plan::{self, Goal, Plan};
use super::record::Record;
use super::store::Locked;
use super::walk::{Tree, folders_of, shown};
use super::{fault, os};

pub fn run(tree: &Tree, locked: &Locked, set: &Record, goal: Goal) -> Result<Record, String> {
    let store = locked.store;
    let source = store.pack(set).map_err(refused)?;
    let mut plan = plan::make(tree, set, &source, goal).map_err(refused)?;
    let (id, pack) = locked.begin_set().map_err(|error| refused(store.trouble(error)))?;
    plan.record.id = id;
    let staged = write_journal(tree, locked, &mut plan.record, &source, pack)
        .map_err(|error| store.trouble(error))
        .and_then(|()| stage(tree, &plan, &source))
        .and_then(|()| check_untouched(tree, &plan));
    if let Err(cause) = staged {
        remove_staged(tree, &plan.record);
        locked.discard(id);
        return Err(refused(cause));
    }
    match swap(tree, &plan).and_then(|()| locked.commit_journal(id).map_err(|error| store.trouble(error))) {
        Ok(()) => Ok(plan.record),
        Err(cause) => {
            // A stop must not leave the project half way, and there is no more to take back than was just done.
            let unstoppable = Tree { stop: Arc::default(), ..tree.clone() };
            Err(match roll_back(&unstoppable, locked, &plan.record) {
                Ok(()) => refused(cause),
                Err(trouble) => format!("{cause} {trouble}"),
            })
        }
    }
}

pub fn refused(cause: String) -> String {
    format!("Nothing was undone. {cause}")
}

/// Takes back every undo that a kill interrupted.
pub fn recover(tree: &Tree, locked: &Locked) -> Result<(), String> {
    locked.journals().iter().try_for_each(|journal| roll_back(tree, locked, journal))
}

fn roll_back(tree: &Tree, locked: &Locked, journal: &Record) -> Result<(), String> {
    remove_staged(tree, journal);
    let result = locked.store.pack(journal).and_then(|pack| {
        let mut plan = plan::make(tree, journal, &pack, Goal::RollBack)?;
        plan.record.id = journal.id;
        stage(tree, &plan, &pack).and_then(|()| swap(tree, &plan))
    });
    let Err(cause) = result else {
        locked.discard(journal.id);
        return Ok(());
    };
    remove_staged(tree, journal);
    tree.check_stop()?;
    // As an ordinary set it blocks nothing, and the user can go either way once the cause is gone.
    _ = locked.commit_journal(journal.id);
    Err(format!(
        "An undo stopped half way and cannot be taken back. {cause} Undo change set {} again to finish it, or undo \
         change set {} to take it back.",
        journal.undoes, journal.id
    ))
}

fn write_journal(tree: &Tree, locked: &Locked, record: &mut Record, source: &Pack, mut pack: Pack) -> io::Result<()> {
    for version in record.changes.iter().flat_map(|step| [step.before, step.after]).flatten() {
        tree.check_stop().map_err(io::Error::other)?;
        pack.put(version.hash, &source.get(version.hash)?)?;
    }
    pack.flush()?;
    record.table = pack.table().clone();
    locked.write_journal(record)
}

/// The name follows from the journal, so that leftovers can be found after a kill.
fn staged_path(tree: &Tree, folder: &OsStr, id: u64, path: &OsStr) -> PathBuf {
    let key = xxhash_rust::xxh3::xxh3_64(path.as_encoded_bytes());
    tree.root.join(folder).join(format!(".unreal-acp-undo-{id}-{key:016x}.tmp"))
}

fn cannot_write(path: &OsStr, error: &io::Error) -> String {
    format!("{} cannot be written: {error}.", shown(path))
}

fn stage(tree: &Tree, plan: &Plan, pack: &Pack) -> Result<(), String> {
    for (step, folder) in iter::zip(&plan.record.changes, &plan.staging_folders) {
        tree.check_stop()?;
        let Some(version) = step.after else { continue };
        let write = || {
            let path = staged_path(tree, folder, plan.record.id, &step.path);
            let mut file = os::private_file().create_new(true).open(path)?;
            fault::point()?;
            file.write_all(&pack.get(version.hash)?)?;
            os::set_mode(&file, version.mode)?;
            file.sync_data()
        };
        write().map_err(|error| cannot_write(&step.path, &error))?;
    }
    Ok(())
}

/// Staging many files takes a while, in which the user may have saved one.
fn check_untouched(tree: &Tree, plan: &Plan) -> Result<(), String> {
    let mut disk = Disk::new(tree);
    for (step, planned) in iter::zip(&plan.record.changes, &plan.stamps) {
        let found = disk.find(&step.path).map_err(|error| cannot_write(&step.path, &error))?;
        if found.filter(|&(kind, _)| kind != os::Kind::Folder).map(|(_, stamp)| stamp) != *planned {
            return Err(plan::changed_since(&step.path));
        }
    }
    tree.check_stop()
}

/// Removals come first, since a file may take the place of a folder or of its own name in another letter case.
fn swap(tree: &Tree, plan: &Plan) -> Result<(), String> {
    let record = &plan.record;
    let replace = |path: &OsStr, action: &dyn Fn(&Path) -> io::Result<()>| {
        let target = tree.root.join(path);
        let done = fault::point().and_then(|()| os::allow_replacing(&target)).and_then(|()| action(&target));
        done.map_err(|error| cannot_write(path, &error))
    };
    for step in record.changes.iter().filter(|step| step.after.is_none()) {
        replace(&step.path, &|target| fs::remove_file(target))?;
    }
    // Both lists are sorted, so a folder comes before those inside it. One that is not empty stays.
    for folder in record.folders_removed.iter().rev() {
        _ = fs::remove_dir(tree.root.join(folder));
    }
    for folder in &record.folders_added {
        if !is_behind_link(tree, folder) {
            _ = fs::create_dir(tree.root.join(folder));
        }
    }
    for (step, folder) in iter::zip(&record.changes, &plan.staging_folders).filter(|(step, _)| step.after.is_some()) {
        replace(&step.path, &|target| fs::rename(staged_path(tree, folder, record.id, &step.path), target))?;
    }
    Ok(())
}

fn is_behind_link(tree: &Tree, path: &OsStr) -> bool {
    folders_of(path).any(|folder| tree.root.join(folder).is_symlink())
}

fn remove_staged(tree: &Tree, journal: &Record) {
    for step in &journal.changes {
        for folder in folders_of(&step.path) {
            let staged = staged_path(tree, folder, journal.id, &step.path);
            _ = os::allow_replacing(&staged).and_then(|()| fs::remove_file(&staged));
        }
    }
}
