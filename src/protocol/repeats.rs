//! Streaming repeats one line thousands of times with another text in it. A line that is the same as a parsed chunk all
//! around its text means the same too, so only the string in that place is parsed.

use std::borrow::Cow;

use serde::Deserialize;

use super::{Message, SessionUpdate};
use crate::model::{Chunk, Content, Json, RowKind, Update};

/// Merged chunks stop at this much text, so that the caller gets to check on the host in between.
const MERGED_TEXT_BYTES: usize = 32 << 10;

/// A chunk's line, with a hole where its text was.
pub(super) struct Pattern<'a> {
    before: &'a str,
    after: &'a str,
    pub session: Cow<'a, str>,
    kind: RowKind,
    message: Cow<'a, str>,
}

impl<'a> Pattern<'a> {
    /// The pattern of a text chunk, and its text. `message` was decoded from `line`.
    pub fn of(message: &Message<'a>, line: &'a str) -> Option<(Self, Cow<'a, str>)> {
        let Message::Update { session, update: SessionUpdate::Row(Update::Chunk(chunk)) } = message else {
            return None;
        };
        let Content::Encoded(text): Content<'a> = chunk.content else { return None };
        let start = text.source().as_ptr().addr() - line.as_ptr().addr();
        let (before, after) = (&line[..start], &line[start + text.source().len()..]);
        let pattern =
            Self { before, after, session: session.clone(), kind: chunk.kind, message: chunk.message.clone() };
        Some((pattern, Json::text(text).unwrap_or_default()))
    }

    /// Takes the first of `lines` if it has this pattern, and returns its text.
    pub fn take(&self, lines: &mut &'a str) -> Option<Cow<'a, str>> {
        #[derive(Deserialize)]
        struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

        let (tail, rest) = split_line(lines.strip_prefix(self.before)?);
        let Text(text) = serde_json::from_str(tail.strip_suffix(self.after)?).ok()?;
        *lines = rest;
        Some(text)
    }

    /// One chunk of `text` and of all the lines with this pattern that follow.
    pub fn merge(&self, mut text: Cow<'a, str>, lines: &mut &'a str) -> Message<'a> {
        while text.len() < MERGED_TEXT_BYTES
            && let Some(more) = self.take(lines)
        {
            text.to_mut().push_str(&more);
        }
        let chunk = Chunk { kind: self.kind, message: self.message.clone(), content: Content::Text(text) };
        Message::Update { session: self.session.clone(), update: SessionUpdate::Row(Update::Chunk(chunk)) }
    }
}

/// After the first newline.
pub(super) fn split_line(lines: &str) -> (&str, &str) {
    lines.split_at(memchr::memchr(b'\n', lines.as_bytes()).map_or(lines.len(), |newline| newline + 1))
}
