//! Where a literal value ends, and whether it looks like a secret or like something that a person named.

use super::text::{LOOK_AHEAD, Text};

/// Whether a byte can be hidden: in no shell does it end a word, quote, or start a variable or another command.
///
/// That holds inside quotes too, since a quote that seems to open a value may really close an earlier one. Of other
/// alphabets, those with two-byte letters count; the longer characters include spaces and PowerShell's curly quotes.
pub fn is_literal(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(
            byte,
            b'_' | b'-' | b'+' | b'/' | b'=' | b'.' | b':' | b'@' | b'~' | b'^' | b'!' | b'#' | b'*' | b'?'
        )
        || matches!(byte, 0x80..=0xbf | 0xc3..=0xdf)
}

/// The end of the literal at `start`, without a full stop or colon that ends the sentence around it.
pub fn end(text: &Text, start: usize, limit: usize) -> usize {
    let stop = start.saturating_add(limit);
    let ends_at = |index| match text.at(index) {
        b'.' | b':' => !is_literal(text.at(index + 1)),
        byte => !is_literal(byte),
    };
    (start..stop).find(|&index| ends_at(index)).unwrap_or(stop)
}

/// The literal at `start`, as far as it is judged.
pub fn read<'a>(text: &Text<'a>, start: usize) -> &'a [u8] {
    text.suspect(start);
    text.slice(start, end(text, start, LOOK_AHEAD))
}

/// Splits at punctuation, digits and changes of case: `X-APIKey2` has the words `X`, `API` and `Key`.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphabetic()).flat_map(|mut letters| {
        std::iter::from_fn(move || {
            let capitals = letters.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
            let small = letters[capitals..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
            let word;
            (word, letters) = letters.split_at(if capitals > 1 && small > 0 { capitals - 1 } else { capitals + small });
            (!word.is_empty()).then_some(word)
        })
    })
}

pub fn count(value: &[u8], is_counted: fn(&u8) -> bool) -> usize {
    value.iter().filter(|byte| is_counted(byte)).count()
}

pub fn has(value: &[u8], is_wanted: fn(&u8) -> bool) -> bool {
    value.iter().any(is_wanted)
}

/// Whether most of it can be pronounced, as in an identifier, a path or prose.
pub fn is_wordy(value: &[u8]) -> bool {
    let is_word = |word: &&[u8]| {
        let vowels = count(word, |byte| b"aeiouy".contains(&byte.to_ascii_lowercase()));
        word.len() >= 3 && vowels < word.len() && word.len() <= 4 * vowels + 2
    };
    let in_words: usize = words(value).filter(is_word).map(<[u8]>::len).sum();
    3 * in_words >= 2 * count(value, u8::is_ascii_alphanumeric)
}

/// Whether a program seems to have made it up, and made it at least `min_len` long.
pub fn is_generated(value: &[u8], min_len: usize) -> bool {
    let digits = count(value, u8::is_ascii_digit);
    let has_both_cases = has(value, u8::is_ascii_lowercase) && has(value, u8::is_ascii_uppercase);
    let is_mixed = match digits {
        0 => has_both_cases && words(value).count() * 3 > value.len() && !is_wordy(value),
        1..=4 => !is_wordy(value),
        _ => true,
    };
    value.len() >= min_len && is_mixed && has(value, u8::is_ascii_alphabetic) && !is_number(value) && !is_place(value)
}

/// Whether it has letters along with the digits or signs that people are asked to put in a password.
pub fn is_password(value: &[u8]) -> bool {
    let inner = value.strip_suffix(b"!").unwrap_or(value);
    let is_mixed = has(inner, |byte| byte.is_ascii_digit() || b"@#!^".contains(byte));
    let is_chosen = value.len() >= 6 && is_mixed && has(value, u8::is_ascii_alphabetic);
    (is_chosen && !is_number(value) && !is_place(value)) || is_generated(value, 10)
}

/// A constant in source code, such as `0x7fffffff`.
fn is_number(value: &[u8]) -> bool {
    value.starts_with(b"0x") && value.len() <= 20
}

/// A path, file, pattern, address or option: what a command works on must stay in sight.
pub fn is_place(value: &[u8]) -> bool {
    let has_part = |part: &[u8]| value.windows(part.len()).any(|window| window == part);
    let extension = value.iter().rposition(|&byte| byte == b'.').map_or(&[][..], |dot| &value[dot + 1..]);
    let is_file = (1..=6).contains(&extension.len()) && extension.iter().all(u8::is_ascii_lowercase);
    // Base64 has slashes too, but it is long and cannot be pronounced.
    let is_path = value.contains(&b'/') && (value.len() < 20 || is_wordy(value));
    let is_option = value.starts_with(b"-") && value.len() < 20;
    is_file || is_path || is_option || matches!(value, [b'.' | b'~' | b'*', ..]) || has_part(b"://") || has_part(b"/*")
}
