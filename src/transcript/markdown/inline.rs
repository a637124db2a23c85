//! The styled spans of one block.

use std::borrow::Cow;
use std::mem;

use memchr::{memchr2, memchr3};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::line::BLANKS;
use super::links::{self, Link};
use crate::model::{Block, LinkKind, Span, Style};

/// Stands for each line break, and at both ends, while pulldown-cmark reads the text. It counts as white space but
/// starts no line, so nothing is trimmed or taken for a block, such as HTML or a link's definition.
const BREAK: &str = "\u{2029}";

/// Turns the source in `block.text` into text and spans. If `is_part`, the line goes on, so its last space stays.
pub fn render(mut block: Block, is_part: bool) -> Block {
    if !is_part {
        block.text.truncate(block.text.trim_end_matches(BLANKS).len());
    }
    if has_markup(&block.text) {
        let source = mem::take(&mut block.text);
        append_markup(&mut block, &source, 0);
    } else {
        block.spans.push(Span { len: block.text.len() as u32, ..Span::default() });
    }
    mark_bare_links(&mut block);
    if block.spans.iter().all(|span| span.style == 0 && span.link == LinkKind::None) {
        block.spans = Vec::new();
    }
    block
}

/// Fills a table's row. If `is_part`, the last cell goes on in the next block.
pub fn render_row(mut block: Block, cells: &[&str], first_column: usize, is_part: bool) -> Block {
    for (index, cell) in cells.iter().enumerate() {
        let column = u32::try_from(first_column + index).unwrap_or(u32::MAX);
        let goes_on = is_part && index + 1 == cells.len();
        let cell = if goes_on { cell.trim_start_matches(BLANKS) } else { cell.trim_matches(BLANKS) };
        let start = block.text.len();
        if has_markup(cell) {
            append_markup(&mut block, &cell.replace("\\|", "|"), column);
        } else {
            append(&mut block, cell, Span { column, ..Span::default() });
        }
        if block.text.len() == start {
            block.spans.push(Span { start: start as u32, column, ..Span::default() });
        }
    }
    mark_bare_links(&mut block);
    block
}

/// Where to end the first part of an overlong line: after a word in its second half, outside any markup if possible.
pub fn split_point(text: &str) -> usize {
    let bytes = text.as_bytes();
    let half = bytes.len() / 2;
    let last_space = memchr::memrchr2(b' ', b'\t', &bytes[half..]).map(|space| half + space + 1);
    let mut outside = None;
    if memchr3(b'`', b'*', b'[', bytes).is_some() {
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

fn has_markup(text: &str) -> bool {
    let bytes = text.as_bytes();
    let found = memchr3(b'*', b'_', b'`', bytes).or_else(|| memchr3(b'[', b'<', b'\\', bytes));
    found.or_else(|| memchr2(b'&', b'~', bytes)).is_some()
}

fn append_markup(block: &mut Block, source: &str, column: u32) {
    let source = [BREAK, &source.replace('\n', BREAK).replace('\r', ""), BREAK].concat();
    let mut styles = Vec::new();
    let mut link = Link::default();
    for (event, range) in Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        let own_style = if matches!(event, Event::Code(_)) { Style::Code as u32 } else { 0 };
        match event {
            Event::Start(Tag::Strong) => styles.push(Style::Bold),
            Event::Start(Tag::Emphasis) => styles.push(Style::Italic),
            Event::Start(Tag::Strikethrough) => styles.push(Style::Strikethrough),
            Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough) => drop(styles.pop()),
            Event::Start(Tag::Link { dest_url, .. }) => link = links::from_target(&dest_url).unwrap_or_default(),
            Event::End(TagEnd::Link) => link = Link::default(),
            // With no text of its own, an image would leave no trace.
            Event::Start(Tag::Image { .. }) if source[range.clone()].starts_with("![]") => {
                append(block, "image", link.span(0, column));
            }
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => {
                let text = text.strip_prefix(BREAK).filter(|_| range.start == 0).unwrap_or(&text);
                let text = text.strip_suffix(BREAK).filter(|_| range.end == source.len()).unwrap_or(text);
                let text = if text.contains(BREAK) { Cow::Owned(text.replace(BREAK, "\n")) } else { text.into() };
                let style = styles.iter().fold(own_style, |bits, &style| bits | style as u32);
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
    for mut span in mem::take(&mut block.spans) {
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
