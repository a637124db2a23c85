//! Finds the changed lines between two versions of a file, in time that grows with their size and no faster.
//!
//! Myers' algorithm gives the best result but is quadratic on shuffled or repetitive lines, so it only ever gets a
//! bounded part. A large file is first divided at the lines that occur once in each version.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::to_u32;

/// Up to this many lines, old and new together, are compared in one go.
const MAX_EXACT: usize = 4096;
/// A longer stretch with no line to divide it at is compared through a window of this many lines of each version.
const WINDOW: usize = 256;
/// Steps of Myers' algorithm for one file. Past them, the lines that remain are compared by position.
const MAX_WORK: usize = 30_000_000;
/// Equal lines that are left in front of a change, so that it can still slide to where it reads best.
pub const MARGIN: usize = 16;

/// Lines of the old version, and the lines of the new one that take their place.
#[derive(Clone)]
pub struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Change {
    fn len(&self) -> usize {
        self.old.len() + self.new.len()
    }
}

struct Aligner<'a> {
    old: &'a [&'a str],
    new: &'a [&'a str],
    work: usize,
    changes: Vec<Change>,
}

pub fn changes(old: &[&str], new: &[&str]) -> Vec<Change> {
    let mut aligner = Aligner { old, new, work: 0, changes: Vec::new() };
    let mut rest = aligner.without_equal_ends(Change { old: 0..old.len(), new: 0..new.len() });
    if rest.len() > MAX_EXACT {
        for (old, new) in aligner.anchors(&rest) {
            aligner.compare(Change { old: rest.old.start..old, new: rest.new.start..new });
            (rest.old.start, rest.new.start) = (old + 1, new + 1);
        }
    }
    aligner.compare(rest);
    aligner.changes
}

impl<'a> Aligner<'a> {
    fn lines(&self, part: &Change) -> (&'a [&'a str], &'a [&'a str]) {
        (&self.old[part.old.clone()], &self.new[part.new.clone()])
    }

    fn intern(&self, part: &Change) -> InternedInput<&'a str> {
        let (old, new) = self.lines(part);
        let mut input = InternedInput::default();
        input.reserve(to_u32(old.len()), to_u32(new.len()));
        input.update_before(old.iter().copied());
        input.update_after(new.iter().copied());
        input
    }

    fn without_equal_ends(&self, part: Change) -> Change {
        let (old, new) = self.lines(&part);
        let front = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let back = old[front..].iter().rev().zip(new[front..].iter().rev()).take_while(|(old, new)| old == new).count();
        let (front, back) = (front.saturating_sub(MARGIN), back.saturating_sub(MARGIN));
        let narrow = |lines: Range<usize>| lines.start + front..lines.end - back;
        Change { old: narrow(part.old), new: narrow(part.new) }
    }

    /// The longest series of lines that occur once in each version, and in the same order.
    fn anchors(&self, part: &Change) -> Vec<(usize, usize)> {
        let input = self.intern(part);
        let mut counts = vec![[0_u8; 2]; input.interner.num_tokens() as usize];
        let mut new_index = vec![0; counts.len()];
        for (side, tokens) in [&input.before, &input.after].into_iter().enumerate() {
            for (index, token) in tokens.iter().enumerate() {
                let count = &mut counts[token.0 as usize][side];
                *count = count.saturating_add(1);
                new_index[token.0 as usize] = index;
            }
        }
        let unique = part.old.clone().zip(&input.before).filter(|(_, token)| counts[token.0 as usize] == [1, 1]);
        let pairs: Vec<_> = unique.map(|(old, token)| (old, part.new.start + new_index[token.0 as usize])).collect();

        // Patience sorting: `ends[n]` is the pair that best ends a series of n + 1.
        let mut ends: Vec<usize> = Vec::new();
        let mut previous = Vec::with_capacity(pairs.len());
        for (index, &(_, new)) in pairs.iter().enumerate() {
            let len = ends.partition_point(|&end| pairs[end].1 < new);
            previous.push(ends[..len].last().copied());
            match ends.get_mut(len) {
                Some(end) => *end = index,
                None => ends.push(index),
            }
        }
        let series = std::iter::successors(ends.last().copied(), |&index| previous[index]);
        let mut anchors: Vec<_> = series.map(|index| pairs[index]).collect();
        anchors.reverse();
        anchors
    }

    fn compare(&mut self, part: Change) {
        let (old, new) = self.lines(&part);
        if old == new {
            return;
        }
        let mut rest = self.without_equal_ends(part);
        let side_len = if rest.len() <= MAX_EXACT { MAX_EXACT } else { WINDOW };
        while !rest.old.is_empty() && !rest.new.is_empty() && self.work < MAX_WORK {
            let front = |lines: &Range<usize>| lines.start..lines.end.min(lines.start + side_len);
            let window = Change { old: front(&rest.old), new: front(&rest.new) };
            let is_last = window.len() == rest.len();
            // What is found near the window's far edge may be caused by that edge, so it is looked for again.
            let is_sure = |change: &Change| {
                is_last || (change.old.start - window.old.start).max(change.new.start - window.new.start) < WINDOW / 2
            };
            (rest.old.start, rest.new.start) = (window.old.end, window.new.end);
            for change in self.myers(&window) {
                if !is_sure(&change) {
                    (rest.old.start, rest.new.start) = (change.old.start, change.new.start);
                    break;
                }
                self.add(change);
            }
        }
        self.compare_by_position(rest);
    }

    fn myers(&mut self, part: &Change) -> Vec<Change> {
        let input = self.intern(part);
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_lines(&input);
        // Lines that occur in only one version are set aside at once, and the more distinct lines, the more of those.
        let changed = (diff.count_additions() + diff.count_removals()) as usize;
        self.work += (part.len() - input.interner.num_tokens() as usize) * changed;
        let moved = |lines: Range<u32>, by: usize| lines.start as usize + by..lines.end as usize + by;
        let hunks = diff.hunks();
        hunks
            .map(|hunk| Change { old: moved(hunk.before, part.old.start), new: moved(hunk.after, part.new.start) })
            .collect()
    }

    fn compare_by_position(&mut self, part: Change) {
        let len = part.old.len().min(part.new.len());
        for (old, new) in part.old.clone().zip(part.new.clone()) {
            if self.old[old] != self.new[new] {
                self.add(Change { old: old..old + 1, new: new..new + 1 });
            }
        }
        self.add(Change { old: part.old.start + len..part.old.end, new: part.new.start + len..part.new.end });
    }

    fn add(&mut self, change: Change) {
        match self.changes.last_mut() {
            Some(last) if last.old.end == change.old.start => {
                (last.old.end, last.new.end) = (change.old.end, change.new.end)
            }
            _ if change.len() > 0 => self.changes.push(change),
            _ => {}
        }
    }
}
