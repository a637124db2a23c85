//! Turns the host's choice of agent into the exact program, arguments and environment.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::environment::Environment;
use super::presets::{self, CLAUDE, OPENCODE, Preset};
use super::search::{Search, is_plain};
use super::{random_hex, shim};
use crate::model::{AgentPreset, AgentSpec};
use crate::redact::is_secret_name;

const COMMAND_VAR: &str = "OPENCODE_ACP_COMMAND";
const PASSWORD_VAR: &str = "OPENCODE_SERVER_PASSWORD";

/// All that is needed to start an agent.
#[derive(Clone)]
pub struct Launch {
    /// The preset's name, or a key that is the same whenever the same custom agent is asked for.
    pub name: String,
    pub is_opencode: bool,
    pub program: PathBuf,
    pub args: Vec<String>,
    pub cwd: PathBuf,
    /// Values in the agent's environment that must never be shown.
    pub secrets: Vec<String>,
    pub(super) env: Environment,
    generated_password: Option<String>,
}

impl Launch {
    /// A variable of the agent's environment.
    pub fn var(&self, name: impl AsRef<str>) -> Option<String> {
        self.env.get(name.as_ref()).map(lossy)
    }

    pub fn set_var(&mut self, name: impl AsRef<str>, value: impl AsRef<str>) {
        let (name, value) = (name.as_ref(), value.as_ref());
        self.env.set(name, value);
        if is_secret(name, value) {
            self.secrets.push(value.to_owned());
        }
    }

    /// What a terminal must set to run the same command: all that differs from the host's environment, except the
    /// password that was made for this launch.
    pub fn overrides(&self) -> Vec<(String, String)> {
        let host = Environment::of_host();
        let changed = self.env.iter().filter(|(name, value)| host.get(name) != Some(value));
        let changed = changed.map(|(name, value)| (lossy(name), lossy(value)));
        changed.filter(|(_, value)| self.generated_password.as_ref() != Some(value)).collect()
    }
}

/// Leaves out the environment and the secrets.
impl fmt::Debug for Launch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Launch")
            .field("name", &self.name)
            .field("program", &self.program)
            .finish_non_exhaustive()
    }
}

/// A program that passed the checks.
struct Found {
    /// As the user knows it, which may be a shim.
    path: PathBuf,
    program: PathBuf,
    leading_args: Vec<String>,
}

/// Every preset, with its program where one is installed.
pub fn presets(project_root: &Path) -> Vec<AgentPreset> {
    let env = Environment::of_host();
    let search = Search::new(&env, project_root);
    let describe = |preset: &Preset| AgentPreset {
        name: preset.name,
        title: preset.title,
        program: find(preset, &env, &search).ok().map(|found| found.path),
        install_hint: preset.install_hint,
    };
    presets::ALL.iter().map(describe).collect()
}

/// Reads the disk but starts nothing.
pub fn resolve(spec: &AgentSpec, project_root: &Path) -> Result<Launch, String> {
    check_text(spec)?;
    let mut env = Environment::of_host();
    for (name, value) in &spec.env {
        env.set(name, value);
    }
    let search = Search::new(&env, project_root);
    let chosen = || presets::by_name(spec.preset.as_deref().unwrap_or(OPENCODE));
    let (preset, found) = match &spec.program {
        Some(path) => (
            spec.preset.is_some().then(chosen).transpose()?,
            accept(path, &search).map_err(|problem| format!("The agent {problem}."))?,
        ),
        None => (Some(chosen()?), find(chosen()?, &env, &search)?),
    };

    let name = preset.map_or_else(|| custom_name(&found.path, &spec.args), |preset| preset.name.to_owned());
    let is_opencode =
        name == OPENCODE || found.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(OPENCODE));
    let mut args = found.leading_args;
    args.extend(preset.iter().flat_map(|preset| preset.args).map(|&arg| arg.to_owned()));
    args.extend_from_slice(&spec.args);

    let cwd = dunce::simplified(project_root).to_owned();
    env.set("PATH", search.child_path(&found.path));
    if cfg!(windows) {
        // Otherwise the working directory, which is the project, counts as the first entry of PATH.
        env.set("NoDefaultCurrentDirectoryInExePath", "1");
    } else {
        env.set("PWD", &cwd);
    }
    if name == CLAUDE {
        // Set when Claude started the editor, and then it refuses to start again.
        env.remove("CLAUDECODE");
    }
    // OpenCode also listens on a TCP port, where without a password any local program could drive it.
    let generated_password = (is_opencode && env.get(PASSWORD_VAR).is_none_or(OsStr::is_empty))
        .then(random_hex::<32>)
        .transpose()
        .map_err(|error| format!("No password could be made for OpenCode's port: {error}."))?;
    if let Some(password) = &generated_password {
        env.set(PASSWORD_VAR, password);
    }

    let variables = env.iter().map(|(name, value)| (lossy(name), lossy(value)));
    let secrets = variables.filter(|(name, value)| is_secret(name, value)).map(|(_, value)| value).collect();
    Ok(Launch { name, is_opencode, program: found.program, args, cwd, secrets, env, generated_password })
}

/// Errors give positions and names, never the text, which may be a secret.
fn check_text(spec: &AgentSpec) -> Result<(), String> {
    if let Some(index) = spec.args.iter().position(|arg| !is_plain(arg)) {
        return Err(format!("The agent's argument {} has a double quote or a control character in it.", index + 1));
    }
    for (index, (name, value)) in spec.env.iter().enumerate() {
        if name.is_empty() || name.contains(['=', '\0']) {
            return Err(format!("The name of the agent's variable {} is empty or has = or NUL in it.", index + 1));
        }
        if value.contains('\0') {
            return Err(format!("The agent's variable {name} has a NUL character in its value."));
        }
    }
    Ok(())
}

fn find(preset: &Preset, env: &Environment, search: &Search) -> Result<Found, String> {
    let is_opencode = preset.name == OPENCODE;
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
    let Preset { title, command, install_hint, .. } = preset;
    let or_variable = if is_opencode { format!(" or in {COMMAND_VAR}") } else { String::new() };
    let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    Err(format!(
        "{title} was not found.{passed_over} Install it with `{install_hint}`, or give its absolute path in the \
         settings{or_variable}. Looked for `{command}` in: {}. Relative folders and the project are never searched.",
        folders.join(", ")
    ))
}

fn accept(path: &Path, search: &Search) -> Result<Found, String> {
    let (program, leading_args) = search.check(path).and_then(|()| shim::unwrap(path, search)).map_err(|reason| {
        let shown = path.to_string_lossy().replace(char::is_control, "\u{fffd}");
        format!("`{shown}` {reason}")
    })?;
    Ok(Found { path: path.to_owned(), program, leading_args })
}

fn custom_name(program: &Path, args: &[String]) -> String {
    let identity = format!("{}\0{}", program.display(), args.join("\0"));
    format!("custom-{:016x}", xxh3_64(identity.as_bytes()))
}

fn is_secret(name: &str, value: &str) -> bool {
    !value.is_empty() && is_secret_name(name)
}

fn lossy(text: &OsStr) -> String {
    text.to_string_lossy().into_owned()
}
