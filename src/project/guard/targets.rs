//! What a path leads to.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Disk look-ups for one request. Past them, paths are judged by their names alone.
const LOOKUPS: usize = 2000;
const MAX_PATH_BYTES: usize = 4096;
/// The engine rebuilds these, with whatever assets they hold.
const GENERATED: [&str; 4] = ["saved", "intermediate", "binaries", "deriveddatacache"];

/// The project, and the folder that relative paths start from.
pub struct Place {
    root: Vec<String>,
    current: Vec<String>,
    lookups: Cell<usize>,
}

impl Place {
    pub fn new(root: &Path) -> Self {
        let root = resolve(&[], &root.to_string_lossy());
        Self { current: root.clone(), root, lookups: Cell::new(LOOKUPS) }
    }

    pub fn enter(&mut self, folder: &str) {
        self.current = resolve(&self.current, folder);
        self.current.truncate(128);
    }

    /// By its name, or by the name of the file that it links to.
    pub fn is_asset(&self, path: &str) -> bool {
        let parts = resolve(&self.current, path);
        let linked = || self.on_disk(&parts).filter(|path| path.is_symlink())?.canonicalize().ok();
        parts.last().is_some_and(|name| is_asset_name(name))
            || linked().is_some_and(|target| is_asset_name(&target.to_string_lossy()))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.on_disk(&resolve(&self.current, path)).is_some_and(|path| path.is_dir())
    }

    pub fn is_in_project(&self, path: &str) -> bool {
        self.within(&resolve(&self.current, path)).is_some()
    }

    /// Whether removing this folder, or what this pattern matches, takes the project's assets with it.
    pub fn holds_assets(&self, path: &str) -> bool {
        if path.trim().is_empty() {
            return false;
        }
        let Some(parts) = self.without_pattern(resolve(&self.current, path)) else { return false };
        if parts.len() <= self.root.len() {
            return same(&parts, &self.root[..parts.len()]);
        }
        let Some(inner) = self.within(&parts) else { return false };
        if is_generated(inner) {
            return false;
        }
        let name = &inner[inner.len() - 1];
        match self.on_disk(&parts).filter(|path| path.exists()) {
            Some(folder) if folder.is_dir() => {
                name.eq_ignore_ascii_case("content") || self.finds_asset(&folder).unwrap_or(self.is_content(&parts))
            }
            Some(_) => false,
            None => self.is_content(&parts) && !name.contains('.'),
        }
    }

    /// For a pattern that can match assets, the folder that it searches. Any other pattern gives `None`.
    fn without_pattern(&self, mut parts: Vec<String>) -> Option<Vec<String>> {
        let Some(first) = parts.iter().position(|name| name.contains(['*', '?'])) else { return Some(parts) };
        let name = parts.pop()?;
        parts.truncate(first);
        let matches_any_extension = name.ends_with(".*") || name.ends_with('*') && !name.contains('.');
        let matches_any_name = name.chars().all(|c| matches!(c, '*' | '.'));
        (matches_any_extension && (matches_any_name || self.is_content(&parts))).then_some(parts)
    }

    fn is_content(&self, parts: &[String]) -> bool {
        self.within(parts).is_some_and(|inner| inner.iter().any(|name| name.eq_ignore_ascii_case("content")))
    }

    /// The names below the project's folder, for a path inside it.
    fn within<'a>(&self, parts: &'a [String]) -> Option<&'a [String]> {
        let (start, inner) = parts.split_at_checked(self.root.len())?;
        same(start, &self.root).then_some(inner)
    }

    /// `None` when the folder is too large to tell.
    fn finds_asset(&self, folder: &Path) -> Option<bool> {
        for entry in WalkDir::new(folder).into_iter().flatten() {
            self.spend_lookup()?;
            if is_asset_name(&entry.file_name().to_string_lossy()) {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Only inside the project: a look at a network path could take seconds.
    fn on_disk(&self, parts: &[String]) -> Option<PathBuf> {
        self.within(parts)?;
        self.spend_lookup()?;
        let has_drive = parts.first().is_some_and(|first| first.ends_with(':'));
        let start = if has_drive {
            ""
        } else if cfg!(windows) {
            "//"
        } else {
            "/"
        };
        Some(format!("{start}{}", parts.join("/")).into())
    }

    /// `None` once the look-ups are used up.
    fn spend_lookup(&self) -> Option<()> {
        self.lookups.get().checked_sub(1).map(|left| self.lookups.set(left))
    }
}

fn is_generated(inner: &[String]) -> bool {
    let mut before_content = inner.iter().take_while(|name| !name.eq_ignore_ascii_case("content"));
    before_content.any(|name| GENERATED.iter().any(|generated| name.eq_ignore_ascii_case(generated)))
}

fn same(a: &[String], b: &[String]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.eq_ignore_ascii_case(b))
}

/// Windows ignores dots and spaces at the end of a name, and a stream's name after it.
pub fn is_asset_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.trim_end_matches("::$data").trim_end_matches(['.', ' ', '*']);
    let extensions = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.trim_matches(['{', '}']).split(',').any(|extension| matches!(extension, "uasset" | "umap"))
}

/// The names from the top of the file system down, with either slash and without `.` or `..`.
fn resolve(current: &[String], path: &str) -> Vec<String> {
    let path = path.trim().trim_matches('"');
    if path.len() > MAX_PATH_BYTES {
        return vec![String::new()];
    }
    let path = path.strip_prefix("file://").or(path.strip_prefix(r"\\?\")).unwrap_or(path);
    let is_absolute = path.starts_with(['/', '\\', '~']) || path.as_bytes().get(1) == Some(&b':');
    let mut parts = if is_absolute { Vec::new() } else { current.to_vec() };
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." | "$PWD" | "${PWD}" | "%CD%" => {}
            ".." => _ = parts.pop(),
            _ => parts.push(name.to_owned()),
        }
    }
    parts
}
