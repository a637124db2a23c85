//! What differs between two snapshots.

use std::borrow::Cow;
use std::ffi::OsString;

use super::pack::Pack;
use super::record::{Change, Record, Version, kind_of};
use super::snapshot::{Content, Entry, Snapshot};
use super::walk::Tree;
use crate::diff;
use crate::model::Undoable;
use crate::project::files::decode_text;

pub struct Difference<'a> {
    path: &'a OsString,
    before: Option<&'a Entry>,
    after: Option<&'a Entry>,
}

/// Sorted by path. A file in a folder that could not be read counts as neither added nor deleted.
pub fn differences<'a>(old: &'a Snapshot, new: &'a Snapshot) -> Vec<Difference<'a>> {
    let present = new.files.iter().filter_map(|(path, after)| {
        let before = old.files.get(path);
        let is_changed = before.map_or_else(|| !old.unseen.covers(path), |before| before.differs_from(after));
        is_changed.then_some(Difference { path, before, after: Some(after) })
    });
    let deleted = old.files.iter().filter(|(path, _)| !new.files.contains_key(*path) && !new.unseen.covers(path));
    let deleted = deleted.map(|(path, before)| Difference { path, before: Some(before), after: None });
    let mut differences: Vec<_> = present.chain(deleted).collect();
    differences.sort_unstable_by_key(|difference| difference.path);
    differences
}

pub fn folders_only_in(this: &Snapshot, other: &Snapshot) -> Vec<OsString> {
    this.folders.difference(&other.folders).filter(|folder| !other.unseen.covers(folder)).cloned().collect()
}

/// Counts each file's lines and copies both its versions from `baseline` to the set's own pack, if there is one.
pub fn record_changes(
    tree: &Tree,
    differences: &[Difference],
    baseline: &mut Pack,
    mut pack: Option<&mut Pack>,
    record: &mut Record,
) -> Result<(), String> {
    record.changes.clear();
    for &Difference { path, before, after } in differences {
        tree.check_stop()?;
        // A file that a link replaced counts as deleted, so that its content is kept.
        let was_file = before.is_some_and(|entry| !matches!(entry.content, Content::Link(_)));
        let after = after.filter(|entry| !(was_file && matches!(entry.content, Content::Link(_))));
        let mut change = Change::listed(path.clone(), kind_of(before.is_some(), after.is_some()), Undoable::NotKept);
        if [before, after].iter().flatten().any(|entry| entry.content == Content::TooLarge) {
            change.undoable = Undoable::TooLarge;
        } else if let (Some(old), Some(new)) = (load(baseline, before), load(baseline, after)) {
            if let (Some(old), Some(new)) = (as_text(&old.bytes), as_text(&new.bytes)) {
                (change.added, change.removed) = diff::count(&old, &new);
            }
            let mut keep = |Side { version, bytes }: &Side| {
                pack.as_mut().is_some_and(|pack| version.is_none_or(|version| pack.put(version.hash, bytes).is_ok()))
            };
            if keep(&old) && keep(&new) {
                (change.undoable, change.before, change.after) = (Undoable::Yes, old.version, new.version);
            }
        }
        record.changes.push(change);
    }
    Ok(())
}

/// A file before or after its change. An absent one has no version and no bytes.
#[derive(Default)]
struct Side {
    version: Option<Version>,
    bytes: Vec<u8>,
}

/// `None` when the content is not there.
fn load(baseline: &mut Pack, entry: Option<&Entry>) -> Option<Side> {
    let Some(entry) = entry else { return Some(Side::default()) };
    let hash = entry.hash()?;
    match baseline.get(hash) {
        Ok(bytes) => Some(Side { version: Some(Version { hash, mode: entry.stamp.mode }), bytes }),
        Err(_) => {
            baseline.forget(hash);
            None
        }
    }
}

/// `None` for binary content, which has no lines.
pub fn as_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    Some(decode_text(bytes)).filter(|text| !text.contains('\0'))
}
