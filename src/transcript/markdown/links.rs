//! What may become a link: web addresses, asset paths and source files. Anything else stays text, so that a click can
//! never start a program or reach a network share.

use std::ops::Range;

use crate::model::{LinkKind, Span};

const SOURCE_EXTENSIONS: [&str; 29] = [
    "cpp", "h", "cs", "ini", "c", "cc", "cxx", "hpp", "hxx", "inl", "mm", "usf", "ush", "hlsl", "verse", "uproject",
    "uplugin", "json", "md", "txt", "log", "csv", "xml", "yaml", "yml", "toml", "py", "rs", "ts",
];
const SLASHES: [char; 2] = ['/', '\\'];

#[derive(Default)]
pub struct Link {
    kind: LinkKind,
    target: String,
    line: u32,
}

impl Link {
    /// An empty span that leads here.
    pub fn span(&self, style: u32, column: u32) -> Span {
        Span { style, column, link: self.kind, target: self.target.clone(), line: self.line, ..Span::default() }
    }
}

/// Where a Markdown link leads.
pub fn from_target(target: &str) -> Option<Link> {
    web(target).or_else(|| source(&target.replace("%20", " "))).or_else(|| asset(target))
}

/// What a path or an address is, taken exactly as it stands.
pub fn link_kind(target: &str) -> LinkKind {
    from_target(target).filter(|link| link.target == target).unwrap_or_default().kind
}

/// A byte that every bare link has.
pub fn next_hint(text: &str) -> Option<usize> {
    memchr::memchr3(b'/', b'\\', b':', text.as_bytes())
}

/// The first bare link in `text`.
pub fn find(text: &str, is_code: bool) -> Option<(Range<usize>, Link)> {
    if let Some(link) = Some(text).filter(|text| is_code && is_path_with_spaces(text)).and_then(source) {
        return Some((0..text.len(), link));
    }
    let mut from = 0;
    loop {
        let hint = from + next_hint(&text[from..])?;
        let after_hint = &text[hint + 1..];
        let follows_label = after_scheme(after_hint).is_some() || after_hint.starts_with("/Game/");
        // Chinese and Japanese put no space in front of a path.
        let front = text[from..hint].trim_end_matches(|letter| is_in_path(letter) && letter < '\u{2e80}');
        let is_label = follows_label && text[hint..].starts_with(':') && !has_drive(&text[from + front.len()..]);
        let start = if is_label { hint + 1 } else { from + front.len() };
        let is_web = after_scheme(&text[start..]).is_some();
        let len = if is_web { address_len(&text[start..]) } else { path_len(&text[start..]) };
        let word = &text[start..start + len];
        let link = if is_web { web(word) } else { source(word).or_else(|| asset(word)) };
        // A file's bare name does not say where it is, unless a compiler's line number comes with it.
        if let Some(link) = link.filter(|link| word.contains(SLASHES) || link.line > 0) {
            return Some((start..start + len, link));
        }
        from = text.len() - text[hint.max(start + len)..].trim_start_matches(is_in_path).len();
    }
}

fn is_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "_-./\\:#+~@%$".contains(letter)
}

/// An absolute path, and not a command that starts with one.
fn is_path_with_spaces(text: &str) -> bool {
    let Some((first, rest)) = text.split_once(' ') else { return false };
    let is_absolute = first.starts_with('/') || has_drive(first);
    let has_arguments = rest.split(' ').any(|word| word.starts_with(['-', '/', '.']) || word.starts_with("Source"));
    is_absolute && !first.contains('.') && !first.contains("bin/") && !has_arguments
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

fn path_len(text: &str) -> usize {
    let after = text.trim_start_matches(is_in_path);
    let path = &text[..text.len() - after.len()];
    // Visual C++ writes `Door.cpp(12)` and `Door.cpp(12,5)`.
    let place = after.strip_prefix('(').map(|inner| inner.trim_start_matches(|sign| matches!(sign, '0'..='9' | ',')));
    match place.and_then(|rest| rest.strip_prefix(')')) {
        Some(rest) if after.len() - rest.len() > 2 => text.len() - rest.len(),
        _ => path.trim_end_matches(['.', ':', '-']).len(),
    }
}

/// Without the punctuation and brackets of the sentence around it.
fn address_len(text: &str) -> usize {
    let mut depth = 0_u32;
    let is_past = |letter: char| match letter {
        '(' | '[' => {
            depth += 1;
            false
        }
        ')' | ']' => depth.checked_sub(1).map(|outer| depth = outer).is_none(),
        _ => "<>\"`|".contains(letter) || !(letter.is_ascii_graphic() || letter.is_alphanumeric()),
    };
    text[..text.find(is_past).unwrap_or(text.len())].trim_end_matches(['.', ',', ':', ';', '!', '?', '\'', '*']).len()
}

fn after_scheme(text: &str) -> Option<&str> {
    ["https://", "http://"].into_iter().find_map(|scheme| {
        text.split_at_checked(scheme.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(scheme))
            .map(|(_, rest)| rest)
    })
}

fn web(address: &str) -> Option<Link> {
    let has_host = after_scheme(address)?.starts_with(|letter: char| letter.is_alphanumeric() || letter == '[');
    let is_clean = !address.contains(|letter: char| letter.is_control() || letter.is_whitespace() || letter == '"');
    (has_host && is_clean).then(|| Link { kind: LinkKind::Web, target: address.to_owned(), line: 0 })
}

fn asset(path: &str) -> Option<Link> {
    let name = path.strip_prefix("/Game/").filter(|name| !name.is_empty() && !name.contains(".."))?;
    let is_clean = name.chars().all(|letter| letter.is_alphanumeric() || "_-+/.:".contains(letter));
    is_clean.then(|| Link { kind: LinkKind::Asset, target: path.to_owned(), line: 0 })
}

/// A file, perhaps followed by a line as in `:12`, `:12:5`, `:12-20`, `#L12` or `(12)`.
fn source(text: &str) -> Option<Link> {
    let (stem, ending) = text.rsplit_once('.')?;
    let (extension, place) = ending.split_at(ending.find([':', '#', '(']).unwrap_or(ending.len()));
    SOURCE_EXTENSIONS.iter().find(|known| known.eq_ignore_ascii_case(extension))?;
    let is_share = stem.strip_prefix(SLASHES).is_some_and(|rest| rest.starts_with(SLASHES));
    let after_drive = if has_drive(stem) { &stem[2..] } else { stem };
    let is_odd = |letter: char| letter.is_control() || ":*?\"<>|$%".contains(letter);
    if is_share || stem.is_empty() || stem.ends_with(SLASHES) || stem.starts_with('-') || after_drive.contains(is_odd) {
        return None;
    }
    let mut numbers = place.trim_start_matches([':', '#', '(', 'L']).split(|letter: char| !letter.is_ascii_digit());
    let line = numbers.next().and_then(|number| number.parse().ok()).unwrap_or(0);
    Some(Link { kind: LinkKind::Source, target: text[..text.len() - place.len()].to_owned(), line })
}
