//! Gets Rust's standard library for a target: from rustup, or else as source from conda-forge.

use std::path::PathBuf;
use std::process::Command;

use acp_rig::{command, layout};
use anyhow::{Context, Result};

const SOURCE: &str = "lib/rustlib/src/rust/library";

pub struct Toolchain {
    target: &'static str,
    /// Set when the standard library is compiled along with the project.
    source: Option<PathBuf>,
}

impl Toolchain {
    pub fn for_target(target: &'static str) -> Result<Self> {
        let ready = sysroot()?.join("lib/rustlib").join(target).is_dir() || rustup(["target", "add", target]);
        if ready { Ok(Self { target, source: None }) } else { Self::from_source(target) }
    }

    pub fn from_source(target: &'static str) -> Result<Self> {
        let installed = sysroot()?.join(SOURCE);
        let ready = installed.is_dir() || rustup(["component", "add", "rust-src"]);
        Ok(Self { target, source: Some(if ready { installed } else { source_from_conda_forge()? }) })
    }

    /// All lanes use the usual target folder, so build scripts and macros are compiled once.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = command::cargo();
        cargo.args([subcommand, "--target", self.target, "--target-dir"]).arg(layout::target_dir());
        if let Some(source) = &self.source {
            // All three are unstable: check them when Rust is upgraded.
            cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
        }
        cargo
    }
}

pub fn sysroot() -> Result<PathBuf> {
    Ok(rustc(&["--print", "sysroot"])?.trim().into())
}

fn rustc(args: &[&str]) -> Result<String> {
    command::read(Command::new("rustc").args(args).current_dir(layout::root()))
}

fn rustup(args: [&str; 3]) -> bool {
    let added = command::read(Command::new("rustup").args(args).current_dir(layout::root()));
    added.inspect_err(|error| eprintln!("note: {error:#}")).is_ok()
}

fn source_from_conda_forge() -> Result<PathBuf> {
    let version = rustc(&["--version"])?;
    let version = version.split(' ').nth(1).context("rustc names no version")?;
    let prefix = super::tools_dir().join(format!("rust-src-{version}"));
    if !prefix.join(SOURCE).is_dir() {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--quiet", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix"]);
        micromamba.arg(&prefix).arg(format!("rust-src={version}"));
        command::run(micromamba.env("MAMBA_ROOT_PREFIX", super::tools_dir().join("mamba")))
            .context("this step needs the source of Rust's standard library, from rustup or micromamba")?;
    }
    Ok(prefix.join(SOURCE))
}
