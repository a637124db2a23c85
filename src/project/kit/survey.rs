//! What is on disk in the place of each kit file.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};

use super::contents::{FILES, FOLDER, KitFile, MAX_FILE_BYTES, PLUGIN};
use super::marker;
use super::opencode::plugin_switch;
use crate::project::{Env, Project, files};

pub enum State {
    Current,
    Missing,
    /// Managed, with these other bytes.
    Outdated(Vec<u8>),
    Kept(Reason),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Unmarked,
    Newer,
    ReadOnly,
    Failed(String),
}

pub struct Survey {
    pub(super) files: Vec<(&'static KitFile, State)>,
}

impl Survey {
    /// Only reads.
    pub fn take(project: &Project) -> Self {
        let state =
            |file| examine(project, file).unwrap_or_else(|error| State::Kept(Reason::Failed(error.to_string())));
        Self { files: FILES.iter().map(|file| (file, state(file))).collect() }
    }

    /// How many files the next install will write.
    pub fn pending(&self) -> usize {
        self.files.iter().filter(|(_, state)| matches!(state, State::Missing | State::Outdated(_))).count()
    }

    /// One sentence for each reason that files stay as they are.
    pub fn kept(&self) -> Vec<String> {
        let mut groups = BTreeMap::<&Reason, Vec<&str>>::new();
        for (file, state) in &self.files {
            if let State::Kept(reason) = state {
                groups.entry(reason).or_default().push(file.path);
            }
        }
        let sentence = |(reason, paths): (&Reason, Vec<&str>)| {
            let names = names(&paths);
            match reason {
                Reason::Unmarked => format!("The Studio Kit left your own {names} in place of its version."),
                Reason::Newer => format!("The Studio Kit left {names} unchanged: written by a newer kit."),
                Reason::ReadOnly => format!("The Studio Kit cannot update {names}: read-only until checked out."),
                Reason::Failed(cause) => format!("The Studio Kit cannot install {names}: {cause}."),
            }
        };
        groups.into_iter().map(sentence).collect()
    }

    /// Why OpenCode will not run this kit's plugin, once the pending files are written.
    pub fn plugin_obstacle(&self, project: &Project, env: Env) -> Option<String> {
        if let Some(name) = plugin_switch(env) {
            return Some(format!("{name} is set"));
        }
        let breaks_import = |character: char| character == '?' || character == '\\' && cfg!(unix);
        if project.root().to_string_lossy().contains(breaks_import) {
            return Some("OpenCode cannot load it from a path with a question mark or a backslash".to_owned());
        }
        self.is_plugin_kept().then(|| format!("{FOLDER}/{PLUGIN} is not this kit's file"))
    }

    /// The file in our plugin's place, when it is someone else's and would run.
    pub fn foreign_plugin(&self, project: &Project, env: Env) -> Option<String> {
        let path = format!("{FOLDER}/{PLUGIN}");
        (self.is_plugin_kept() && plugin_switch(env).is_none() && project.root().join(&path).is_file()).then_some(path)
    }

    fn is_plugin_kept(&self) -> bool {
        self.files.iter().any(|(file, state)| file.path == PLUGIN && matches!(state, State::Kept(_)))
    }
}

/// Kit files as a notice names them.
pub fn names(paths: &[&str]) -> String {
    if paths.len() == FILES.len() {
        return format!("its files in {FOLDER}");
    }
    paths.iter().map(|path| format!("{FOLDER}/{path}")).collect::<Vec<_>>().join(", ")
}

fn examine(project: &Project, file: &KitFile) -> io::Result<State> {
    let path = files::inside(project, format!("{FOLDER}/{}", file.path))?;
    let bytes = match files::read_bounded(&path, MAX_FILE_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(State::Missing),
        read => read?,
    };
    // Source control changes line endings, which OpenCode does not mind.
    if bytes == file.text.as_bytes() || str::from_utf8(&bytes).is_ok_and(|text| text.lines().eq(file.text.lines())) {
        return Ok(State::Current);
    }
    Ok(match marker::version(file.path, &files::decode_text(&bytes)) {
        None => State::Kept(Reason::Unmarked),
        Some(version) if version > marker::VERSION => State::Kept(Reason::Newer),
        Some(_) if fs::metadata(&path)?.permissions().readonly() => State::Kept(Reason::ReadOnly),
        Some(_) => State::Outdated(bytes),
    })
}
