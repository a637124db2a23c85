//! The linters for Rust and shell.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use acp_rig::{command, layout};
use anyhow::Result;

pub fn rustfmt() -> Result<()> {
    for manifest in workspaces()? {
        command::run(command::cargo().args(["fmt", "--all", "--check", "--manifest-path"]).arg(manifest))?;
    }
    Ok(())
}

pub fn clippy() -> Result<()> {
    for manifest in workspaces()? {
        let mut cargo = command::cargo();
        cargo.args(["clippy", "--workspace", "--all-targets", "--all-features", "--manifest-path"]).arg(manifest);
        command::run(cargo.arg("--target-dir").arg(layout::target_dir()).args(["--", "-D", "warnings"]))?;
    }
    Ok(())
}

pub fn shellcheck() -> Result<()> {
    let mut scripts = source_files(layout::root())?;
    scripts.retain(|file| file.extension().is_some_and(|extension| extension == "sh") || file.ends_with(".ci/run"));
    command::run(Command::new("shellcheck").args(scripts))
}

/// The manifest of each cargo workspace: the main one, and crates whose dependencies are kept out of it.
fn workspaces() -> Result<Vec<PathBuf>> {
    let mut manifests = source_files(layout::root())?;
    manifests.retain(|file| {
        file.ends_with("Cargo.toml")
            && fs::read_to_string(file).is_ok_and(|manifest| manifest.lines().any(|line| line == "[workspace]"))
    });
    Ok(manifests)
}

/// Every file under `dir` that is neither built nor installed.
fn source_files(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        if !entry.file_type()?.is_dir() {
            files.push(entry.path());
        } else if !["target", "node_modules", ".git"].iter().any(|skipped| entry.file_name() == *skipped) {
            files.extend(source_files(&entry.path())?);
        }
    }
    files.sort();
    Ok(files)
}
