//! The developer commands: `cargo xtask COMMAND`.

mod bench;
mod chat;
mod debian;
mod demo;
mod dist;
mod exports;
mod header;
mod lanes;
mod lint;
mod node;
mod plugin;
mod test;

use std::process::ExitCode;

use anyhow::{Result, bail};

struct Task {
    name: &'static str,
    arguments: &'static str,
    about: &'static str,
    run: fn(&[String]) -> Result<()>,
}

const TASKS: &[Task] = &[
    Task {
        name: "demo",
        arguments: "[--debug]",
        about: "one turn with real OpenCode and a scripted model",
        run: demo::run,
    },
    Task {
        name: "chat",
        arguments: "[ARG...]",
        about: "build acp-chat and run it with these arguments",
        run: chat::run,
    },
    Task { name: "dist", arguments: "[--debug]", about: "build the package in target/dist", run: dist::run },
    Task {
        name: "install",
        arguments: "[--debug] PROJECT",
        about: "copy the editor plugin into an Unreal project",
        run: plugin::run_install,
    },
    Task { name: "header", arguments: "", about: "regenerate include/acp.h", run: header::run },
    Task {
        name: "bench",
        arguments: "[--runs N] [NAME...]",
        about: "measure speed and memory; NAME is a table or a row",
        run: bench::run,
    },
    Task {
        name: "test",
        arguments: "[--all] [STEP...]",
        about: "lints and tests; --all adds the slow ones",
        run: test::run,
    },
];

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let name = args.first().map_or("help", String::as_str);
    let Some(task) = TASKS.iter().find(|task| task.name == name) else {
        eprintln!("Usage: cargo xtask COMMAND\n");
        for task in TASKS {
            eprintln!("  {:<26}{}", format!("{} {}", task.name, task.arguments), task.about);
        }
        return ExitCode::from(if matches!(name, "help" | "--help" | "-h") { 0 } else { 2 });
    };
    match (task.run)(&args[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// For a command whose only possible argument is `flag`: whether it was given.
fn only_flag(args: &[String], flag: &str) -> Result<bool> {
    match args.iter().find(|arg| *arg != flag) {
        Some(other) => bail!("unknown argument {other}; this command takes only {flag}"),
        None => Ok(!args.is_empty()),
    }
}
