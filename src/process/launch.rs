//! Turns the host's choice of agent into the exact program, arguments and environment.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::environment::{Environment, lossy};
use super::lookup::{accept, find};
use super::presets::{self, CLAUDE, OPENCODE};
use super::random_hex;
use super::search::{Search, is_plain};
use crate::model::AgentSpec;

const PASSWORD_VAR: &str = "OPENCODE_SERVER_PASSWORD";

/// All that is needed to start an agent.
#[derive(Clone)]
pub struct Launch {
    /// The preset's name, or a key that is the same whenever the same custom agent is asked for.
    pub name: String,
    pub program: PathBuf,
    pub args: Vec<String>,
    pub cwd: PathBuf,
    pub env: Environment,
    generated_password: Option<String>,
}

impl Launch {
    /// What a terminal must set to run the same command: all that differs from the host's environment, except the
    /// password that was made for this launch.
    pub fn overrides(&self) -> Vec<(String, String)> {
        let host = Environment::of_host();
        let changed = self.env.iter().filter(|(name, value)| host.get(name) != Some(value));
        let changed = changed.map(|(name, value)| (lossy(name), lossy(value)));
        changed.filter(|(_, value)| self.generated_password.as_ref() != Some(value)).collect()
    }
}

/// Leaves out the arguments and the environment, which may hold secrets.
impl fmt::Debug for Launch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Launch")
            .field("name", &self.name)
            .field("program", &self.program)
            .finish_non_exhaustive()
    }
}

/// Asked for by its preset, by default, or by a program of its name. It need not be installed.
pub fn is_opencode(spec: &AgentSpec) -> bool {
    let is_preset = spec.preset.as_ref().map_or(spec.program.is_none(), |name| name.eq_ignore_ascii_case(OPENCODE));
    let program_name = spec.program.as_deref().and_then(Path::file_stem);
    is_preset || program_name.is_some_and(|name| name.eq_ignore_ascii_case(OPENCODE))
}

/// Reads the disk but starts nothing.
pub fn resolve(spec: &AgentSpec, project_root: &Path) -> Result<Launch, String> {
    check_text(spec)?;
    let mut env = Environment::of_agent(spec);
    let search = Search::new(&env, project_root);
    let (preset, found) = match &spec.program {
        Some(path) => {
            let preset = spec.preset.as_deref().map(presets::by_name).transpose()?;
            (preset, accept(path, &search).map_err(|problem| format!("The agent {problem}."))?)
        }
        None => {
            let preset = presets::by_name(spec.preset.as_deref().unwrap_or(OPENCODE))?;
            (Some(preset), find(preset, &env, &search)?)
        }
    };

    let name = preset.map_or_else(|| custom_name(&found.path, &spec.args), |preset| preset.key.to_owned());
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
    let mut generated_password = None;
    if is_opencode(spec) && env.get(PASSWORD_VAR).is_none_or(OsStr::is_empty) {
        let password =
            random_hex::<32>().map_err(|error| format!("No password could be made for OpenCode's port: {error}."))?;
        env.set(PASSWORD_VAR, &password);
        generated_password = Some(password);
    }
    Ok(Launch { name, program: found.program, args, cwd, env, generated_password })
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

fn custom_name(program: &Path, args: &[String]) -> String {
    let identity = format!("{}\0{}", program.display(), args.join("\0"));
    format!("custom-{:016x}", xxh3_64(identity.as_bytes()))
}
