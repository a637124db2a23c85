//! Finds a preset's program, or says where it was sought.

use std::path::{Path, PathBuf};

use super::environment::Environment;
use super::presets::{self, OPENCODE, Preset};
use super::search::Search;
use super::shim;
use crate::model::AgentPreset;

const COMMAND_VAR: &str = "OPENCODE_ACP_COMMAND";

/// A program that passed the checks.
pub struct Found {
    /// As the user knows it, which may be a shim.
    pub path: PathBuf,
    pub program: PathBuf,
    pub leading_args: Vec<String>,
}

/// Every preset, with its program where one is installed.
pub fn presets(env: &Environment, project_root: &Path) -> Vec<AgentPreset> {
    let search = Search::new(env, project_root);
    let describe = |preset: &Preset| AgentPreset {
        key: preset.key,
        name: preset.name,
        program: find(preset, env, &search).ok().map(|found| found.path),
        install_hint: preset.install_hint,
    };
    presets::ALL.iter().map(describe).collect()
}

pub fn find(preset: &Preset, env: &Environment, search: &Search) -> Result<Found, String> {
    let is_opencode = preset.key == OPENCODE;
    if let Some(path) = env.path(COMMAND_VAR).filter(|_| is_opencode) {
        return accept(&path, search).map_err(|problem| {
            format!("{COMMAND_VAR} must be the absolute path of OpenCode, with no arguments, but {problem}.")
        });
    }
    let own_folder = search.in_home(".opencode/bin").filter(|_| is_opencode);
    let others = search.folders().filter(|folder| Some(*folder) != own_folder.as_deref());
    let folders: Vec<&Path> = own_folder.as_deref().into_iter().chain(others).collect();
    let mut passed_over = String::new();
    for path in folders.iter().flat_map(|folder| search.candidates(folder, preset.command)) {
        match accept(&path, search) {
            Ok(found) => return Ok(found),
            Err(problem) => passed_over += &format!(" {problem}."),
        }
    }
    let Preset { name: title, command, install_hint, .. } = preset;
    let or_variable = if is_opencode { format!(" or in {COMMAND_VAR}") } else { String::new() };
    let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    Err(format!(
        "{title} was not found.{passed_over} Install it with `{install_hint}`, or give its absolute path in the \
         settings{or_variable}. Looked for `{command}` in: {}. Relative folders and the project are never searched.",
        folders.join(", ")
    ))
}

/// The error continues a sentence, and starts with the path.
pub fn accept(path: &Path, search: &Search) -> Result<Found, String> {
    let (program, leading_args) = search.check(path).and_then(|()| shim::unwrap(path, search)).map_err(|reason| {
        let shown = path.to_string_lossy().replace(char::is_control, "\u{fffd}");
        format!("`{shown}` {reason}")
    })?;
    Ok(Found { path: path.to_owned(), program, leading_args })
}
