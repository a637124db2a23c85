//! Refuses requests that would change Unreal's binary assets as plain files. A guard rail, not a sandbox.
//!
//! The kit's plugin has the same rules, for the calls that OpenCode makes without asking.

mod commands;
mod shell;
mod targets;
#[cfg(test)]
mod tests;

use serde_json::{Map, Value};

use self::targets::Place;
use super::Project;
use super::text::one_line;

#[rustfmt::skip]
const PATH_KEYS: [&str; 16] = [
    "path", "paths", "file", "files", "filepath", "filename", "absolutepath", "relativepath", "targetfile",
    "source", "sourcepath", "destination", "destinationpath", "oldpath", "newpath", "movepath",
];
/// With one of these beside a path, a tool writes a file whatever kind it claims.
const WRITING_KEYS: [&str; 5] = ["content", "oldstring", "newstring", "edits", "filetext"];
const PATCH_HEADERS: [&str; 6] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ", "rename from ", "rename to "];

#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// The tool's kind is edit, move or delete.
    pub changes_files: bool,
    /// The tool's kind is read or search.
    pub is_read_only: bool,
    /// Its locations and the paths of its diffs.
    pub paths: &'a [String],
    pub raw_input: Option<&'a Value>,
    /// Its title, when its kind is execute. Gemini gives the command nowhere else.
    pub shell_title: Option<&'a str>,
}

/// The notice that says why the request must be rejected. Looks at the disk only for links and for what a folder holds.
pub fn objection(project: &Project, request: Request) -> Option<String> {
    if request.is_read_only {
        return None;
    }
    let empty = Map::new();
    let input = request.raw_input.and_then(Value::as_object).unwrap_or(&empty);
    let mut place = Place::new(project.root());
    if let Some(folder) = values(input, &["cwd", "workdir", "dirpath"]).find_map(Value::as_str) {
        place.enter(folder);
    }
    let target = file_target(&request, input, &place).or_else(|| shell_target(&request, input, place))?;
    Some(format!(
        "Rejected a request to change {} as a plain file. Unreal's .uasset and .umap files are binary and refer to \
         each other, so they must be changed, moved and deleted through the editor or its MCP tools.",
        one_line(&target, 300)
    ))
}

fn file_target(request: &Request, input: &Map<String, Value>, place: &Place) -> Option<String> {
    // The editor's MCP tools name an action, and change assets the right way.
    let is_editor_tool = values(input, &["action", "operation", "toolsetname"]).next().is_some();
    let writes = request.changes_files || !is_editor_tool && values(input, &WRITING_KEYS).next().is_some();
    let mut paths: Vec<&str> = request.paths.iter().filter(|_| writes).map(String::as_str).collect();
    if writes && !is_editor_tool {
        collect_paths(input, &mut paths);
    }
    let patches = values(input, &["patch", "patchtext", "diff", "unifieddiff", "input"]).chain(request.raw_input);
    paths.extend(patches.filter_map(Value::as_str).flat_map(patch_paths));
    paths
        .into_iter()
        .find(|path| place.is_asset(path) || place.is_folder(path) && place.holds_assets(path))
        .map(str::to_owned)
}

fn shell_target(request: &Request, input: &Map<String, Value>, mut place: Place) -> Option<String> {
    match values(input, &["command", "cmd"]).next() {
        Some(Value::String(script)) => commands::in_script(script, &mut place, 0),
        Some(Value::Array(words)) => {
            let words = words.iter().filter_map(Value::as_str).map(str::to_owned).collect::<Vec<_>>();
            commands::in_words(&words, &[], &mut place, 0)
        }
        _ => commands::in_script(request.shell_title.or(request.raw_input.and_then(Value::as_str))?, &mut place, 0),
    }
}

/// Agents spell one key as `filePath`, `file_path` and `filepath`.
fn values<'a>(input: &'a Map<String, Value>, keys: &'a [&str]) -> impl Iterator<Item = &'a Value> {
    let plain = |key: &str| key.replace('_', "").to_ascii_lowercase();
    input.iter().filter(move |(key, _)| keys.contains(&plain(key).as_str())).map(|(_, value)| value)
}

fn collect_paths<'a>(input: &'a Map<String, Value>, paths: &mut Vec<&'a str>) {
    let mut pending: Vec<&Value> = values(input, &PATH_KEYS).chain(values(input, &["edits"])).collect();
    // Codex lists its changes by path.
    for changes in values(input, &["changes", "filechanges"]) {
        paths.extend(changes.as_object().into_iter().flat_map(Map::keys).map(String::as_str));
        pending.extend(changes.as_object().into_iter().flat_map(Map::values).chain([changes]));
    }
    while let Some(value) = pending.pop() {
        match value {
            Value::String(path) => paths.push(path),
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(values(fields, &PATH_KEYS)),
            _ => {}
        }
    }
}

/// The files that a unified diff or an `apply_patch` text names in its headers.
fn patch_paths(patch: &str) -> Vec<&str> {
    let mut paths = Vec::new();
    let mut before = ["", ""];
    for line in patch.lines() {
        paths.extend(PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)));
        paths.extend(line.strip_prefix("diff --git ").and_then(|pair| Some(pair.rsplit_once("b/")?.1)));
        if let (Some(old), Some(new)) = (before[0].strip_prefix("--- "), before[1].strip_prefix("+++ "))
            && line.starts_with("@@")
        {
            paths.extend([old, new].map(|path| path.split('\t').next().unwrap_or(path)));
        }
        before = [before[1], line];
    }
    paths
}
