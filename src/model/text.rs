//! Cutting text between characters.

const CUT_MARK: &str = "\n[… cut …]\n";

/// The start of `text`, of at most `bytes`.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The end of `text`, of at most `bytes`.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// At most `limit` bytes: all of `text`, or its ends with a mark between them.
pub fn both_ends(text: &str, limit: usize) -> String {
    if text.len() <= limit { text.to_owned() } else { joined_ends(text, text, limit) }
}

/// At most `limit` bytes: the head of `start`, a mark, and the tail of `end`.
pub fn joined_ends(start: &str, end: &str, limit: usize) -> String {
    let half = limit.saturating_sub(CUT_MARK.len()) / 2;
    [head(start, half), CUT_MARK, tail(end, half)].concat()
}

/// Splits text between characters into pieces of at most `limit` bytes.
pub fn pieces(mut text: &str, limit: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (piece, rest) = text.split_at(text.floor_char_boundary(limit.max(4)));
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}
