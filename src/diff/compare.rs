//! Hunks from two versions of a file.

use std::borrow::Cow;

use memchr::{memchr_iter, memrchr_iter};

use super::align::{Change, MARGIN, changes};
use super::{OVERHEAD, capped, fits, lines, shown_line, to_u32};
use crate::model::{FileDiff, Hunk, LineKind, head};
use crate::redact::Redactor;

const CONTEXT: usize = 3;
/// The redactor reads this far past the last line that is shown.
const REDACTION_MARGIN: usize = 64 << 10;
/// Comparing slices of this size is far faster than comparing their bytes.
const STRIDE: usize = 64;

/// The hunks that lead from `old` to `new`, [`capped`] at `max_bytes`.
///
/// Lines are compared as they are and shown redacted, without BOM or ending. So a change to only a secret or a line
/// ending shows as a removed and an added line that read alike.
pub fn between(path: &str, old: &str, new: &str, max_bytes: usize, redactor: &Redactor) -> FileDiff {
    let (start, [old_lines, new_lines]) = differing_lines(old, new);
    let changes = changes(&old_lines, &new_lines);
    let (added, removed) = totals(&changes);
    let changes = first_lines_of(changes, max_bytes / OVERHEAD + 1);
    let mut diff = FileDiff { path: path.to_owned(), added, removed, ..FileDiff::default() };
    let Some(last) = changes.last() else { return diff };

    let skipped = memchr_iter(b'\n', &old.as_bytes()[..start]).count();
    // From the start of the file, because a hunk may lie in the middle of a private key.
    let redact = |text, lines: &[&str], end: usize| {
        let shown: usize = lines.iter().take(end + CONTEXT).map(|line| line.len()).sum();
        redactor.redact(head(text, start + shown + REDACTION_MARGIN))
    };
    let (old, new) = (redact(old, &old_lines, last.old.end), redact(new, &new_lines, last.new.end));
    let [old, new] = [(&old, old_lines), (&new, new_lines)].map(|(redacted, unchanged)| match redacted {
        Cow::Borrowed(_) => unchanged,
        Cow::Owned(text) => lines(text).split_off(skipped),
    });
    let groups = changes.chunk_by(|before, after| after.old.start - before.old.end <= 2 * CONTEXT);
    diff.hunks = groups.map(|group| hunk(group, &old, &new, skipped)).collect();
    if fits(&diff, max_bytes) { diff } else { capped(&diff, max_bytes) }
}

/// How many lines were added and removed.
pub fn count(old: &str, new: &str) -> (u32, u32) {
    let (_, [old, new]) = differing_lines(old, new);
    totals(&changes(&old, &new))
}

/// The lines of both versions without most of those that are equal at their ends, and the byte where they start.
fn differing_lines<'a>(old: &'a str, new: &'a str) -> (usize, [Vec<&'a str>; 2]) {
    fn equal_bytes<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
        pairs.take_while(|(old, new)| old == new).count() * STRIDE
    }
    let (old_bytes, new_bytes) = (old.as_bytes(), new.as_bytes());
    let front = equal_bytes(old_bytes.chunks_exact(STRIDE).zip(new_bytes.chunks_exact(STRIDE)));
    let back = equal_bytes(old_bytes[front..].rchunks_exact(STRIDE).zip(new_bytes[front..].rchunks_exact(STRIDE)));
    let kept = MARGIN + CONTEXT;
    let start = memrchr_iter(b'\n', &old_bytes[..front]).nth(kept).map_or(0, |newline| newline + 1);
    let dropped = memchr_iter(b'\n', &old_bytes[old.len() - back..]).nth(kept).map_or(0, |newline| back - newline - 1);
    (start, [old, new].map(|text| lines(&text[start..text.len() - dropped])))
}

fn totals(changes: &[Change]) -> (u32, u32) {
    let added = changes.iter().map(|change| change.new.len()).sum();
    let removed = changes.iter().map(|change| change.old.len()).sum();
    (to_u32(added), to_u32(removed))
}

/// The changes as far as their first `room` lines, in the order in which they are shown.
fn first_lines_of(changes: Vec<Change>, mut room: usize) -> Vec<Change> {
    let fit = |mut change: Change| {
        let had_room = room > 0;
        for lines in [&mut change.old, &mut change.new] {
            lines.end = lines.start + room.min(lines.len());
            room -= lines.len();
        }
        had_room.then_some(change)
    };
    changes.into_iter().map_while(fit).collect()
}

/// `skipped` lines of the file come before those in `old` and `new`.
fn hunk(changes: &[Change], old: &[&str], new: &[&str], skipped: usize) -> Hunk {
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
    let number = |index: usize| to_u32(skipped + index - lead + 1);
    Hunk { old_start: number(first.old.start), new_start: number(first.new.start), lines }
}
