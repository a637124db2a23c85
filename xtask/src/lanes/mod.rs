//! The slow steps of `cargo xtask test --all` that build for other platforms or with sanitizers.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub mod sanitizers;
mod toolchain;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub mod wine;

use std::path::PathBuf;

use acp_rig::{command, layout};
use anyhow::Result;

use self::toolchain::Toolchain;

/// Lints every crate of the workspace as it is compiled for another platform.
pub fn clippy(target: &'static str) -> Result<()> {
    let mut cargo = Toolchain::for_target(target)?.cargo("clippy");
    command::run(cargo.args(["--workspace", "--all-targets", "--all-features", "--", "-D", "warnings"]))
}

/// Where the lanes keep their tools.
fn tools_dir() -> PathBuf {
    layout::target_dir().join("lanes")
}
