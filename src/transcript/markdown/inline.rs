//! The styled spans of blocks.

use std::borrow::Cow;
use std::mem;
use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};
use pulldown_cmark::{Event, OffsetIter, Options, Parser, Tag, TagEnd};

use super::line::BLANKS;
use super::links::{self, Link};
use crate::model::{Block, BlockKind, LinkKind, Span, Style};

/// Stands for each line break, and at both ends, while pulldown-cmark reads a text. It counts as white space but starts
/// no line, so nothing is trimmed or taken for a block, such as HTML or a link's definition.
const BREAK: &str = "\u{2029}";
const USUAL_SPANS: usize = 8;

/// Blocks that wait for their text and spans. pulldown-cmark is slow to start, so it reads them all in one go.
#[derive(Default)]
pub struct Drafts {
    blocks: Vec<Block>,
    pieces: Vec<Piece>,
    /// A paragraph for each piece with markup.
    markup: String,
    plain: String,
}

/// A block's text, or one of its cells.
struct Piece {
    block: usize,
    column: u32,
    source: Source,
}

enum Source {
    Plain(Range<usize>),
    Markup { range: Range<usize>, has_breaks: bool },
}

impl Drafts {
    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    /// A rule or a line of code.
    pub fn add_literal(&mut self, block: Block) {
        self.blocks.push(block);
    }

    /// `block.text` is source. If `is_part`, the line goes on, so its last space stays.
    pub fn add_text(&mut self, mut block: Block, is_part: bool) {
        if !is_part {
            block.text.truncate(block.text.trim_end_matches(BLANKS).len());
        }
        if has_markup(&block.text) {
            self.add_markup(&block.text, 0);
            block.text.clear();
        }
        self.blocks.push(block);
    }

    /// If `is_part`, the last cell goes on in the next block.
    pub fn add_row(&mut self, mut block: Block, cells: &[&str], first_column: usize, is_part: bool) {
        block.text.reserve(cells.iter().map(|cell| cell.len()).sum());
        for (index, cell) in cells.iter().enumerate() {
            let column = u32::try_from(first_column + index).unwrap_or(u32::MAX);
            let goes_on = is_part && index + 1 == cells.len();
            let cell = if goes_on { cell.trim_start_matches(BLANKS) } else { cell.trim_matches(BLANKS) };
            if !has_markup(cell) {
                let source = Source::Plain(self.plain.len()..self.plain.len() + cell.len());
                self.plain.push_str(cell);
                self.pieces.push(Piece { block: self.blocks.len(), column, source });
            } else if memchr(b'|', cell.as_bytes()).is_some() {
                self.add_markup(&cell.replace("\\|", "|"), column);
            } else {
                self.add_markup(cell, column);
            }
        }
        self.blocks.push(block);
    }

    /// For the block that is added next.
    fn add_markup(&mut self, text: &str, column: u32) {
        let has_breaks = memchr2(b'\n', b'\r', text.as_bytes()).is_some();
        let text = if has_breaks { Cow::Owned(text.replace('\r', "").replace('\n', BREAK)) } else { text.into() };
        let start = self.markup.len();
        self.markup.extend([BREAK, &text, BREAK]);
        let source = Source::Markup { range: start..self.markup.len(), has_breaks };
        self.markup.push_str("\n\n");
        self.pieces.push(Piece { block: self.blocks.len(), column, source });
    }

    pub fn render(mut self) -> Vec<Block> {
        let mut events = None;
        let parse = || Parser::new_ext(&self.markup, Options::ENABLE_STRIKETHROUGH).into_offset_iter();
        for Piece { block, column, source } in self.pieces {
            let block = &mut self.blocks[block];
            let start = block.text.len();
            block.spans.reserve(USUAL_SPANS.saturating_sub(block.spans.len()));
            match source {
                Source::Plain(range) => append(block, &self.plain[range], Span { column, ..Span::default() }),
                Source::Markup { range, has_breaks } => {
                    append_paragraph(block, events.get_or_insert_with(parse), range, has_breaks, column);
                }
            }
            if is_row(block) && block.text.len() == start {
                block.spans.push(Span { start: start as u32, column, ..Span::default() });
            }
        }
        for block in self.blocks.iter_mut().filter(|block| block.kind != BlockKind::CodeLine) {
            mark_bare_links(block);
            if !is_row(block) && block.spans.iter().all(|span| span.style == 0 && span.link == LinkKind::None) {
                block.spans = Vec::new();
            }
        }
        self.blocks
    }
}

fn is_row(block: &Block) -> bool {
    matches!(block.kind, BlockKind::TableHeader | BlockKind::TableRow)
}

fn has_markup(text: &str) -> bool {
    let bytes = text.as_bytes();
    let found = memchr3(b'*', b'_', b'`', bytes).or_else(|| memchr3(b'[', b'<', b'\\', bytes));
    found.or_else(|| memchr2(b'&', b'~', bytes)).is_some()
}

/// Takes the events of the paragraph whose source is at `whole`.
fn append_paragraph(block: &mut Block, events: &mut OffsetIter, whole: Range<usize>, has_breaks: bool, column: u32) {
    // Emphasis can nest in its own kind, so each style counts how often it is open.
    let (mut bold, mut italic, mut struck) = (0, 0, 0);
    let mut link = Link::default();
    let mut is_image_start = false;
    for (event, range) in events {
        let is_code = matches!(event, Event::Code(_));
        let follows_image_start = mem::replace(&mut is_image_start, matches!(event, Event::Start(Tag::Image { .. })));
        match event {
            Event::Start(Tag::Strong) => bold += 1,
            Event::End(TagEnd::Strong) => bold -= 1,
            Event::Start(Tag::Emphasis) => italic += 1,
            Event::End(TagEnd::Emphasis) => italic -= 1,
            Event::Start(Tag::Strikethrough) => struck += 1,
            Event::End(TagEnd::Strikethrough) => struck -= 1,
            Event::Start(Tag::Link { dest_url, .. }) => link = links::from_target(&dest_url).unwrap_or_default(),
            Event::End(TagEnd::Link) => link = Link::default(),
            // With no text of its own, an image would leave no trace.
            Event::End(TagEnd::Image) if follows_image_start => append(block, "image", link.span(0, column)),
            Event::End(TagEnd::Paragraph) => return,
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => {
                let text = text.strip_prefix(BREAK).filter(|_| range.start == whole.start).unwrap_or(&text);
                let text = text.strip_suffix(BREAK).filter(|_| range.end == whole.end).unwrap_or(text);
                let text = if has_breaks { Cow::Owned(text.replace(BREAK, "\n")) } else { text.into() };
                let bit = |style: Style, is_on: bool| if is_on { style as u32 } else { 0 };
                let style = bit(Style::Bold, bold > 0)
                    | bit(Style::Italic, italic > 0)
                    | bit(Style::Strikethrough, struck > 0)
                    | bit(Style::Code, is_code);
                append(block, &text, link.span(style, column));
            }
            _ => {}
        }
    }
}

/// Adds `text` with the look of `span`, to the last span if that looks the same.
fn append(block: &mut Block, text: &str, span: Span) {
    let (start, len) = (block.text.len() as u32, text.len() as u32);
    block.text.push_str(text);
    let is_alike = |last: &Span| {
        (last.style, last.column, last.line, &last.target) == (span.style, span.column, span.line, &span.target)
    };
    match block.spans.last_mut() {
        Some(last) if is_alike(last) => last.len += len,
        _ if len > 0 => block.spans.push(Span { start, len, ..span }),
        _ => {}
    }
}

/// Splits spans around the addresses and paths in them.
fn mark_bare_links(block: &mut Block) {
    if links::next_hint(&block.text).is_none() {
        return;
    }
    if block.spans.is_empty() {
        block.spans.push(Span { len: block.text.len() as u32, ..Span::default() });
    }
    let room = Vec::with_capacity(block.spans.len() + 2);
    for mut span in mem::replace(&mut block.spans, room) {
        let mut rest = &block.text[span.start as usize..][..span.len as usize];
        let is_empty_cell = rest.is_empty();
        while span.link == LinkKind::None
            && let Some((range, link)) = links::find(rest, span.style & Style::Code as u32 != 0)
        {
            let (before, len) = (range.start as u32, range.len() as u32);
            block.spans.extend((before > 0).then(|| Span { len: before, ..span.clone() }));
            block.spans.push(Span { start: span.start + before, len, ..link.span(span.style, span.column) });
            (span.start, span.len) = (span.start + before + len, span.len - before - len);
            rest = &rest[range.end..];
        }
        block.spans.extend((is_empty_cell || span.len > 0).then_some(span));
    }
}
