//! `cargo xtask chat`: the C harness with the user's own agent, model and environment.

use std::process::Command;

use anyhow::Result;

use crate::dist::{self, Profile};

pub fn run(args: &[String]) -> Result<()> {
    let mut chat = Command::new(dist::build(Profile::Release)?.chat);
    chat.args(args);
    // The harness takes Ctrl-C to cancel a turn. A parent that stayed would die of it and hand back the terminal.
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut chat).into());
    #[cfg(not(unix))]
    std::process::exit(chat.status()?.code().unwrap_or(1));
}
