//! Markdown, as it streams in, turned into blocks that are ready to draw.
//!
//! pulldown-cmark cannot resume, and parsing a long list or code block again for each word is quadratic. So `layout`
//! follows the block structure a line at a time, and pulldown-cmark gets only the text of the blocks that change (`inline`).

mod inline;
mod layout;
mod line;
mod links;
#[cfg(test)]
mod tests;

use crate::model::{Block, BlockChange, head};
use inline::Drafts;
use layout::Layout;
pub use links::link_kind;

/// The most source text in one block. It bounds the work that a push does again.
const MAX_BLOCK: usize = 2048;

/// One message. Its blocks depend only on its text, not on how that was split.
#[derive(Clone, Debug, Default)]
pub struct MarkdownStream {
    layout: Layout,
    /// The last line so far, which the layout has not taken yet.
    unfinished: String,
    /// How many blocks can no longer change.
    settled: usize,
    /// The blocks after those, as the host has them.
    tail: Vec<Block>,
}

impl MarkdownStream {
    /// Takes newly appended source. After the returned change, the blocks show all of the text so far.
    pub fn push(&mut self, text: &str) -> Option<BlockChange> {
        let mut drafts = Drafts::default();
        self.unfinished.push_str(text);
        let taken = self.lay_out_finished_lines(&mut drafts);
        self.unfinished.drain(..taken);
        self.unfinished.shrink_to(2 * MAX_BLOCK);
        let newly_settled = drafts.count();

        let mut ended = self.layout.clone();
        if !self.unfinished.is_empty() {
            ended.add_line(&self.unfinished, false, &mut drafts);
        }
        ended.close_leaf(&mut drafts);
        let mut blocks = drafts.render();

        let unchanged = self.tail.iter().zip(&blocks).take_while(|(sent, block)| sent == block).count();
        let has_changed = unchanged < self.tail.len().max(blocks.len());
        let first = u32::try_from(self.settled + unchanged).ok()?;
        self.settled += newly_settled;
        self.tail = blocks[newly_settled..].to_vec();
        blocks.drain(..unchanged);
        has_changed.then_some(BlockChange { first, blocks })
    }

    /// Returns how many bytes it took. An overlong line is taken in parts.
    fn lay_out_finished_lines(&mut self, drafts: &mut Drafts) -> usize {
        let mut rest = self.unfinished.as_str();
        loop {
            if let Some(end) = memchr::memchr(b'\n', &rest.as_bytes()[..rest.len().min(MAX_BLOCK + 1)]) {
                self.layout.add_line(&rest[..end], false, drafts);
                rest = &rest[end + 1..];
            } else if rest.len() > MAX_BLOCK {
                let part;
                (part, rest) = rest.split_at(split_point(head(rest, MAX_BLOCK)));
                self.layout.add_line(part, true, drafts);
            } else {
                return self.unfinished.len() - rest.len();
            }
        }
    }
}

/// Where to end the first part of an overlong line: after a word in its second half, outside any markup if possible.
fn split_point(text: &str) -> usize {
    let bytes = text.as_bytes();
    let half = bytes.len() / 2;
    let last_space = memchr::memrchr2(b' ', b'\t', &bytes[half..]).map(|space| half + space + 1);
    let mut outside = None;
    if memchr::memchr3(b'`', b'*', b'[', bytes).is_some() {
        let (mut in_code, mut in_emphasis, mut in_link) = (false, false, false);
        for (index, pair) in bytes.windows(2).enumerate() {
            match pair {
                [b'`', next] if *next != b'`' => in_code = !in_code,
                _ if in_code => {}
                [b'*', next] if *next != b'*' => in_emphasis = !in_emphasis,
                [bracket @ (b'[' | b']'), _] => in_link = *bracket == b'[',
                [b' ', _] if index >= half && !in_emphasis && !in_link => outside = Some(index + 1),
                _ => {}
            }
        }
    }
    outside.or(last_space).unwrap_or(bytes.len())
}
