//! A host that was built against the header in `1.0/` keeps working.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use acp_rig::command::{self, Running};
use acp_rig::{CProgram, Language, Scratch, layout};
use anyhow::Result;
use regex_lite::Regex;
use serde_json::json;
use support::{PATIENCE, SESSION, Stage, chunk, permission};

const FROZEN: &str = include_str!("1.0/acp.h");
const CURRENT: &str = include_str!("../../include/acp.h");
/// Arrays of these are indexed by their size, or they are passed by value.
const FIXED_SIZE: [&str; 6] = ["acp_str", "acp_pair", "acp_events", "acp_event_data", "acp_span", "acp_diff_line"];

fn without_comments(header: &str) -> String {
    header.lines().filter(|line| !line.trim_start().starts_with("//")).map(|line| format!("{line}\n")).collect()
}

#[test]
fn an_old_host_holds_a_turn() -> Result<()> {
    let (scratch, stage) = (Scratch::new()?, Stage::new());
    let host = scratch.bin().join("host");
    CProgram::new(Language::C99, ["tests/abi/1.0/host.c"]).link(&layout::test_library_dir()?).build(&host)?;
    let (agent, args) = stage.command();
    let running = Running::start(Command::new(host).args([scratch.project(), scratch.home()]).arg(agent).args(args))?;

    let mut agent = stage.accept();
    agent.answer("initialize", json!({"protocolVersion": 1}));
    agent.answer("session/new", json!({"sessionId": SESSION}));
    let prompt = agent.request("session/prompt");
    assert_eq!(prompt["params"]["prompt"][2]["name"], "B.h");
    agent.send_all(&[chunk("**Open.**\n"), permission(1, json!({"toolCallId": "t", "title": "make"}))]);
    assert_eq!(agent.answer_to(1)["result"]["outcome"]["optionId"], "once");
    agent.reply(&prompt, json!({"stopReason": "end_turn"}));

    let output = running.finish(PATIENCE)?;
    assert_eq!(String::from_utf8(output.stdout)?, "block Open.\nasked make\nended end_turn\n");
    assert!(output.status.success());
    Ok(())
}

#[test]
fn every_old_constant_and_field_is_where_it_was() -> Result<()> {
    let frozen = without_comments(FROZEN);
    let mut facts: Vec<String> = FIXED_SIZE.iter().map(|name| format!("sizeof({name})")).collect();
    let constants = Regex::new(r"(?m)^(?:    |#define )(ACP_\w+)")?;
    facts.extend(
        constants.captures_iter(&frozen).map(|found| found[1].to_owned()).filter(|name| name != "ACP_ABI_MINOR"),
    );
    let fields = Regex::new(r"(\w+);")?;
    for found in Regex::new(r"typedef (?:struct|union) \{([^}]*)\} (\w+);")?.captures_iter(&frozen) {
        for field in fields.captures_iter(&found[1]) {
            let (owner, field) = (&found[2], &field[1]);
            facts.extend([format!("offsetof({owner}, {field})"), format!("sizeof((({owner} *)0)->{field})")]);
        }
    }
    assert!(facts.len() > 600, "the header was not understood: {} facts", facts.len());

    let mut printer = String::from("#include <stdio.h>\n#include \"acp.h\"\nint main(void) {\n");
    for fact in &facts {
        writeln!(printer, "printf(\"{fact} %lld\\n\", (long long)({fact}));")?;
    }
    printer.push_str("return 0;\n}\n");
    let printed = |header: &str| -> Result<String> {
        let folder = tempfile::tempdir()?;
        let [source, program] = ["facts.c", "facts"].map(|name| folder.path().join(name));
        layout::write(&folder.path().join("acp.h"), header)?;
        layout::write(&source, &printer)?;
        CProgram::new(Language::C99, [source]).build(&program)?;
        command::read(&mut Command::new(program))
    };
    for (old, new) in printed(FROZEN)?.lines().zip(printed(CURRENT)?.lines()) {
        assert_eq!(new, old);
    }
    Ok(())
}

#[test]
fn every_old_function_has_its_signature() -> Result<()> {
    let declaration = Regex::new(r"(?m)^\w[\w *]*acp_\w+\([^)]*\);")?;
    let functions = |header: &str| -> BTreeSet<String> {
        let header = without_comments(header);
        declaration.find_iter(&header).map(|found| found.as_str().split_whitespace().collect()).collect()
    };
    let (old, new) = (functions(FROZEN), functions(CURRENT));
    assert!(old.len() > 30);
    assert_eq!(old.difference(&new).collect::<Vec<_>>(), [""; 0]);
    Ok(())
}
