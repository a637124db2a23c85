//! A private copy of the environment, so that the host's own is never changed.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

/// Keyed and ordered as the system compares names: Windows ignores letter case and wants a child's variables sorted.
#[derive(Clone)]
pub struct Environment(BTreeMap<OsString, (OsString, OsString)>);

fn key(name: &OsStr) -> OsString {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name.to_owned() }
}

impl Environment {
    pub fn of_host() -> Self {
        Self(std::env::vars_os().map(|(name, value)| (key(&name), (name, value))).collect())
    }

    pub fn get(&self, name: impl AsRef<OsStr>) -> Option<&OsStr> {
        self.0.get(&key(name.as_ref())).map(|(_, value)| value.as_os_str())
    }

    /// The variable as a path, unless it is missing or empty.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.get(name).filter(|value| !value.is_empty()).map(PathBuf::from)
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.entry(key(name.as_ref())).or_insert_with(|| (name.into(), OsString::new())).1 = value.into();
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(&key(name.as_ref()));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.0.values().map(|(name, value)| (name.as_os_str(), value.as_os_str()))
    }

    /// Each variable as `NAME=value`.
    pub fn assignments(&self) -> impl Iterator<Item = OsString> {
        self.iter().map(|(name, value)| [name, value].join(OsStr::new("=")))
    }
}
