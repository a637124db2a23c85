//! Long text, of which only the two ends are shown.

use std::borrow::Cow;

use crate::model::{Json, both_ends, head, joined_ends, tail};

/// Text that is not redacted yet. It keeps twice what is shown at each end, so that the redactor sees the whole of any
/// secret that the visible cut goes through.
#[derive(Default)]
pub struct Excerpt {
    text: String,
    /// Where the middle was dropped.
    gap: Option<usize>,
}

impl Excerpt {
    pub fn whole(text: String) -> Self {
        Self { text, gap: None }
    }

    pub fn held_bytes(&self) -> usize {
        self.text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn start_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    /// `limit` is the most that will ever be shown.
    pub fn push(&mut self, text: Cow<str>, limit: usize) {
        if self.text.is_empty() {
            self.text = text.into_owned();
        } else {
            self.text.push_str(&text);
        }
        self.shrink(limit);
    }

    pub fn push_encoded(&mut self, text: Json, limit: usize) {
        let ends = Some(text).filter(|text| text.is_long()).and_then(|text| text.ends(limit));
        let Some((head, tail)) = ends else { return self.push(text.text().unwrap_or_default(), limit) };
        self.push(head.into(), limit);
        self.text.truncate(*self.gap.get_or_insert(self.text.floor_char_boundary(limit)));
        self.text.push_str(&tail);
    }

    pub fn shrink(&mut self, limit: usize) {
        if self.text.len() / 3 > limit {
            let gap = *self.gap.get_or_insert(self.text.floor_char_boundary(limit));
            self.text.drain(gap..self.text.floor_char_boundary(self.text.len() - limit));
            self.text.shrink_to(3 * limit);
        }
    }

    /// At most `limit` bytes after `clean`, and whether anything is left out.
    pub fn show(&self, limit: usize, clean: impl Fn(&str) -> Cow<str>) -> (Cow<'_, str>, bool) {
        match self.gap {
            None => show(&self.text, limit, clean),
            Some(gap) => (show_ends(&self.text[..gap], &self.text[gap..], limit, clean), true),
        }
    }
}

/// At most `limit` bytes of `text` after `clean`, and whether anything is left out.
pub fn show(text: &str, limit: usize, clean: impl Fn(&str) -> Cow<str>) -> (Cow<'_, str>, bool) {
    let margin = limit.saturating_add(8 << 10);
    if text.len() / 2 > margin {
        return (show_ends(head(text, margin), tail(text, margin), limit, clean), true);
    }
    match clean(text) {
        text if text.len() > limit => (both_ends(&text, limit).into(), true),
        text => (text, false),
    }
}

/// The halves next to the gap may start or end inside a secret, so they only serve the redactor.
fn show_ends(start: &str, end: &str, limit: usize, clean: impl Fn(&str) -> Cow<str>) -> Cow<'static, str> {
    let (start, end) = (clean(start), clean(end));
    joined_ends(head(&start, start.len() / 2), tail(&end, end.len() / 2), limit).into()
}
