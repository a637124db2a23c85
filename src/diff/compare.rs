//! Hunks from two versions of a file.

use super::align::{Change, changes};
use super::{lines, shown_line, to_u32};
use crate::model::{FileDiff, Hunk, LineKind};
use crate::redact::Redactor;

const CONTEXT: usize = 3;

/// The hunks that lead from `old` to `new`.
///
/// Lines are compared as they are and shown redacted, without BOM or ending. So a change to only a secret or a line
/// ending shows as a removed and an added line that read alike.
pub fn between(path: &str, old: &str, new: &str, redactor: &Redactor) -> FileDiff {
    let changes = changes(&lines(old), &lines(new));
    let (added, removed) = totals(&changes);
    // Whole files are redacted, because a hunk may lie in the middle of a private key.
    let (old, new) = (redactor.redact(old), redactor.redact(new));
    let (old, new) = (lines(&old), lines(&new));
    let groups = changes.chunk_by(|before, after| after.old.start - before.old.end <= 2 * CONTEXT);
    let hunks = groups.map(|group| hunk(group, &old, &new)).collect();
    FileDiff { path: path.to_owned(), added, removed, hunks, is_cut: false }
}

/// How many lines were added and removed.
pub fn count(old: &str, new: &str) -> (u32, u32) {
    totals(&changes(&lines(old), &lines(new)))
}

fn totals(changes: &[Change]) -> (u32, u32) {
    let added = changes.iter().map(|change| change.new.len()).sum();
    let removed = changes.iter().map(|change| change.old.len()).sum();
    (to_u32(added), to_u32(removed))
}

fn hunk(changes: &[Change], old: &[&str], new: &[&str]) -> Hunk {
    let first = &changes[0];
    let lead = first.old.start.min(CONTEXT);
    let mut lines = Vec::new();
    let mut add = |kind, texts: &[&str]| lines.extend(texts.iter().map(|text| shown_line(kind, text)));
    let mut next = first.old.start - lead;
    for change in changes {
        add(LineKind::Context, &old[next..change.old.start]);
        add(LineKind::Removed, &old[change.old.clone()]);
        add(LineKind::Added, &new[change.new.clone()]);
        next = change.old.end;
    }
    add(LineKind::Context, &old[next..old.len().min(next + CONTEXT)]);
    Hunk { old_start: to_u32(first.old.start - lead + 1), new_start: to_u32(first.new.start - lead + 1), lines }
}
