//! Works out what an undo would do, or why it must not run. Nothing here writes.

use std::collections::{BTreeSet, HashSet};
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};

use super::disk::Disk;
use super::os::{self, Kind, Stamp};
use super::pack::{Hash, Pack};
use super::record::{Change, Record, Version, kind_of};
use super::walk::{Tree, folders_of, join, shown};
use crate::model::Undoable;

/// How many files a refusal names.
const MAX_NAMED: usize = 5;

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    WholeSet,
    OneFile(&'a str),
    /// Take back what an interrupted undo got done, and leave the other files as they are.
    RollBack,
}

pub struct Plan {
    /// The undo as a change set: `before` is what is on disk now.
    pub record: Record,
    /// For each change, the innermost of its folders that exists already.
    pub staging_folders: Vec<OsString>,
    /// For each change, the file as the plan saw it.
    pub stamps: Vec<Option<Stamp>>,
}

fn cannot_read(path: &OsStr, error: &io::Error) -> String {
    format!("{} cannot be read: {error}.", shown(path))
}

pub fn changed_since(path: &OsStr) -> String {
    format!("{} has changed since.", shown(path))
}

pub fn make(tree: &Tree, set: &Record, pack: &Pack, goal: Goal) -> Result<Plan, String> {
    let (chosen, label) = match goal {
        Goal::OneFile(path) => {
            let change = set.find(path)?;
            change.check_kept()?;
            (vec![change], format!("Undo {}", shown(&change.path)))
        }
        Goal::WholeSet | Goal::RollBack => {
            let kept: Vec<_> = set.changes.iter().filter(|change| change.undoable == Undoable::Yes).collect();
            if let (None, Some(change)) = (kept.first(), set.changes.first()) {
                change.check_kept().map_err(|reason| format!("Nothing in this change set can be undone. {reason}"))?;
            }
            (kept, super::short_label(&format!("Undo: {}", set.label)))
        }
    };
    let record = Record { label, unix_seconds: os::now() / os::SECOND, undoes: set.id, ..Record::default() };
    let mut plan = Plan { record, staging_folders: Vec::new(), stamps: Vec::new() };
    let mut disk = Disk::new(tree);
    let mut refusals = Vec::new();
    for change in chosen {
        tree.check_stop()?;
        match reverse(&mut disk, set, pack, change, goal) {
            Ok(Some((step, stamp))) => {
                plan.record.changes.push(step);
                plan.stamps.push(stamp);
            }
            Ok(None) => {}
            Err(refusal) => refusals.push(refusal),
        }
    }
    if refusals.is_empty() {
        refusals = plan_folders(&mut disk, set, goal, &mut plan)?;
    }
    if !refusals.is_empty() {
        let more = refusals.len().saturating_sub(MAX_NAMED);
        refusals.truncate(MAX_NAMED);
        refusals.extend((more > 0).then(|| format!("Other files that stand in the way: {more}.")));
        return Err(refusals.join(" "));
    }
    match goal {
        Goal::OneFile(path) if plan.record.changes.is_empty() => Err(format!("{path} is already as it was before.")),
        Goal::WholeSet if plan.record.changes.is_empty() => Err("The files are already as they were before.".into()),
        _ => Ok(plan),
    }
}

/// The step that takes `change` back, or `None` when there is nothing to do.
fn reverse(
    disk: &mut Disk,
    set: &Record,
    pack: &Pack,
    change: &Change,
    goal: Goal,
) -> Result<Option<(Change, Option<Stamp>)>, String> {
    let path = &change.path;
    let is_rollback = matches!(goal, Goal::RollBack);
    let conflict = || if is_rollback { Ok(None) } else { Err(changed_since(path)) };
    let (current, stamp) = match disk.find(path).map_err(|error| cannot_read(path, &error))? {
        None | Some((Kind::Folder, _)) => (None, None),
        Some((Kind::Link, _)) if !is_rollback => return Err(format!("{} is now a link.", shown(path))),
        Some((Kind::Link | Kind::Special, _)) => return conflict(),
        Some((Kind::File, stamp)) => match disk.tree.read(path, stamp.size) {
            Ok(bytes) => (Some(Version { hash: Hash::of(&bytes), mode: stamp.mode }), Some(stamp)),
            Err(error) if error.kind() == ErrorKind::FileTooLarge => return conflict(),
            Err(error) => return Err(cannot_read(path, &error)),
        },
    };
    // A mode that the set did not touch stays as it is now: the user may have checked the file out since.
    let target = match (change.before, change.after, current) {
        (Some(before), Some(after), Some(current)) if before.mode == after.mode && !is_rollback => {
            Some(Version { mode: current.mode, ..before })
        }
        (before, ..) => before,
    };
    let hash = |version: Option<Version>| version.map(|version| version.hash);
    if current == target {
        return Ok(None);
    }
    if hash(current) != hash(change.after) {
        return if hash(current) == hash(target) { Ok(None) } else { conflict() };
    }
    // An undo that put a read-only file back does not stand in the way of being undone itself.
    let is_our_doing = set.undoes != 0 && current == change.after;
    if current.is_some_and(|current| os::is_read_only(current.mode)) && !is_our_doing {
        return Err(format!("{} is read-only. Check it out or make it writable first.", shown(path)));
    }
    for version in [current, target].into_iter().flatten() {
        pack.get(version.hash).map_err(|error| format!("{} cannot be restored: {error}.", shown(path)))?;
    }
    let step = Change {
        path: path.clone(),
        kind: kind_of(current.is_some(), target.is_some()),
        added: change.removed,
        removed: change.added,
        undoable: Undoable::Yes,
        before: current,
        after: target,
    };
    Ok(Some((step, stamp)))
}

/// Adds the folders to make and to remove, and returns a refusal for each file that has no room.
fn plan_folders(disk: &mut Disk, set: &Record, goal: Goal, plan: &mut Plan) -> Result<Vec<String>, String> {
    let steps = &plan.record.changes;
    let leaving = Leaving::of(steps);
    let on_the_way: HashSet<&OsStr> = steps.iter().flat_map(|step| folders_of(&step.path)).collect();
    let is_in_goal = |folder: &&OsString| !matches!(goal, Goal::OneFile(_)) || on_the_way.contains(folder.as_os_str());
    let (mut to_make, mut to_remove) = (BTreeSet::new(), BTreeSet::new());
    let mut refusals = Vec::new();
    for step in steps {
        disk.tree.check_stop()?;
        let mut missing = Vec::new();
        let mut staging_folder = OsStr::new("");
        for folder in folders_of(&step.path) {
            if disk.is_folder(folder).map_err(|error| cannot_read(&step.path, &error))? {
                staging_folder = folder;
                break;
            }
            missing.push(folder);
        }
        plan.staging_folders.push(staging_folder.to_owned());
        if step.before.is_none() {
            match find_obstacle(disk, &step.path, &missing, &leaving, &mut to_remove) {
                Ok(None) => to_make.extend(missing.into_iter().map(OsStr::to_owned)),
                Ok(Some(obstacle)) => refusals.push(format!(
                    "{} cannot be put back, because {} is in its way.",
                    shown(&step.path),
                    shown(&obstacle)
                )),
                Err(error) => refusals.push(cannot_read(&step.path, &error)),
            }
        }
    }
    let is_folder = |disk: &mut Disk, folder: &OsStr| disk.is_folder(folder).unwrap_or(false);
    to_remove.extend(set.folders_added.iter().filter(is_in_goal).filter(|folder| is_folder(disk, folder)).cloned());
    to_make.extend(set.folders_removed.iter().filter(is_in_goal).filter(|folder| !is_folder(disk, folder)).cloned());
    plan.record.folders_added = to_make.into_iter().collect();
    plan.record.folders_removed = to_remove.into_iter().collect();
    Ok(refusals)
}

/// The files that the undo removes.
struct Leaving<'a> {
    exact: HashSet<&'a OsStr>,
    lower_case: HashSet<String>,
}

impl<'a> Leaving<'a> {
    fn of(steps: &'a [Change]) -> Self {
        let exact: HashSet<_> = steps.iter().filter(|step| step.after.is_none()).map(|step| &*step.path).collect();
        Self { lower_case: exact.iter().map(|path| shown(path).to_lowercase()).collect(), exact }
    }
}

/// What would still be in the way of creating `path` and its `missing` folders once the leaving files are gone.
fn find_obstacle(
    disk: &mut Disk,
    path: &OsStr,
    missing: &[&OsStr],
    leaving: &Leaving,
    folders_to_remove: &mut BTreeSet<OsString>,
) -> io::Result<Option<OsString>> {
    if disk.is_folder(path)? {
        let mut pending = vec![path.to_owned()];
        while let Some(folder) = pending.pop() {
            for (name, &(kind, _)) in disk.listing(&folder)? {
                let inner = join(&folder, name);
                if kind == Kind::Folder {
                    pending.push(inner);
                } else if !leaving.exact.contains(&*inner) {
                    return Ok(Some(inner));
                }
            }
            folders_to_remove.insert(folder);
        }
        return Ok(None);
    }
    for &place in missing.iter().rev().chain([&path]) {
        // Unlike a listing, this also finds the name in another letter case.
        let Ok(metadata) = disk.tree.root.join(place).symlink_metadata() else { break };
        if metadata.is_dir() && place != path {
            continue;
        }
        let is_respelled = disk.find(place)?.is_none() && leaving.lower_case.contains(&shown(place).to_lowercase());
        return Ok((!leaving.exact.contains(place) && !is_respelled).then(|| place.to_owned()));
    }
    Ok(None)
}
