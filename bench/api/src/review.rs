//! What tracking changes adds to a turn in a large project, beside `git status`.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use flood_agent::Writer;
use unreal_acp::ffi::EventKind;

use crate::Bench;
use crate::host::{Host, Project};
use crate::measure::{growth, median, row, time};

const FILES_IN_A_FOLDER: usize = 40;
const ASSETS_FOR_A_SOURCE: usize = 5;

struct Times {
    first_pass: Duration,
    before_turn: Duration,
    after_turn: Duration,
    git_sources: Duration,
    git_all: Duration,
}

fn source_path(index: usize) -> String {
    let folder = index / FILES_IN_A_FOLDER;
    format!("Source/Module{}/Part{folder}/File{index}.{}", folder / 20, ["cpp", "h"][index % 2])
}

fn lay_out(sources: usize) -> Result<Project> {
    let (project, mut writer) = (Project::new()?, Writer::new(6));
    for index in 0..sources {
        let bytes = writer.number(500..12_000);
        project.write(&source_path(index), writer.source(bytes))?;
    }
    for index in 0..sources * ASSETS_FOR_A_SOURCE {
        let folder = index / FILES_IN_A_FOLDER;
        // Neither side reads an unchanged asset, so their size does not matter.
        project.write(&format!("Content/Area{}/Set{folder}/SM_{index}.uasset", folder / 50), b"\xc1\x83\x2a\x9e\0")?;
    }
    project.write(".gitignore", "/Saved\n/.opencode\n")?;
    // Both sides distrust the dates of files that were written a moment ago.
    thread::sleep(Duration::from_secs(3));
    git(&project, &["init", "-q"])?;
    git(&project, &["-c", "core.looseCompression=0", "add", "."])?;
    git(&project, &["-c", "user.name=bench", "-c", "user.email=", "commit", "-q", "-m", "Start"])?;
    Ok(project)
}

/// Runs git at its defaults, whatever the user's own settings are.
fn git(project: &Project, args: &[&str]) -> Result<Duration> {
    let mut git = Command::new("git");
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", project.folder().join("no-settings"));
    git.args(["-c", "gc.auto=0", "-c", "maintenance.auto=false"]).args(args).current_dir(project.folder());
    let start = Instant::now();
    let output = git.output().context("cannot start git")?;
    ensure!(output.status.success(), "git failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(start.elapsed())
}

/// From the prompt to the agent's first text, and from the turn's end to its changes. One file changes in between.
fn turn(host: &mut Host, project: &Project, edited: usize) -> Result<(Duration, Duration)> {
    let (mut first_text, mut ended, mut listed, mut written) = (None, None, None, Ok(()));
    let start = Instant::now();
    host.prompt(0, "go")?;
    host.finish(|event| {
        if !event.agent_text().is_empty() {
            first_text.get_or_insert(start.elapsed());
        } else if event.is(EventKind::Permission) {
            written = project.write(&source_path(edited), format!("// {start:?}\n"));
        } else if event.is(EventKind::TurnEnded) {
            ended = Some(Instant::now());
        } else if let (Some(files), Some(ended)) = (event.changed_files(), ended) {
            listed.get_or_insert((files, ended.elapsed()));
        }
    })?;
    written?;
    let (files, after) = listed.context("no changes were listed")?;
    ensure!(files == 1, "{files} changed files were listed instead of 1");
    Ok((first_text.context("the agent said nothing")?, after))
}

fn measure(bench: &Bench, sources: usize) -> Result<Times> {
    let project = lay_out(sources)?;
    let first_pass = bench.median(|| {
        if project.user_data().exists() {
            fs::remove_dir_all(project.user_data())?;
        }
        let start = Instant::now();
        let mut host = Host::ready(&bench.agent, &project, "quiet", 1)?;
        Ok(start.elapsed() + turn(&mut host, &project, 0)?.0)
    })?;
    let mut host = Host::ready(&bench.agent, &project, "quiet", 1)?;
    turn(&mut host, &project, 0)?;
    let mut samples: [Vec<Duration>; 4] = Default::default();
    for edited in 0..bench.runs {
        // A person reads the answer first, and meanwhile the search for changed assets ends.
        thread::sleep(Duration::from_secs(1));
        let (sources, all) = (git(&project, &["status", "--", "Source"])?, git(&project, &["status"])?);
        let (before, after) = turn(&mut host, &project, edited % 100)?;
        samples.iter_mut().zip([before, after, sources, all]).for_each(|(samples, time)| samples.push(time));
    }
    let [before_turn, after_turn, git_sources, git_all] = samples.map(|samples| median(&samples));
    Ok(Times { first_pass, before_turn, after_turn, git_sources, git_all })
}

pub fn run(bench: &Bench) -> Result<()> {
    let (usual, large) = (measure(bench, 2000)?, measure(bench, 20_000)?);
    let print = |path, pick: fn(&Times) -> Duration, target| {
        row(path, &time(pick(&usual)), &growth(pick(&usual), pick(&large)), target);
    };
    print(
        "Review of 2,000 source files and 10,000 assets: the first pass",
        |times| times.first_pass,
        "in the background",
    );
    print("Review: the delay of a later prompt", |times| times.before_turn, "one pass of `stat`");
    print("Review: from a turn's end to its changes", |times| times.after_turn, "");
    print("`git status -- Source` on the same tree", |times| times.git_sources, "");
    print("`git status` on the same tree", |times| times.git_all, "");
    Ok(())
}
