//! `cargo xtask demo`: the C harness holds one turn with real OpenCode. Only the model and the editor are stand-ins.

use std::fs::File;

use acp_rig::{Agent, AgentKind, Chat, McpCall, McpServer, Model, Reply, Scratch, command, layout};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::dist::{self, Profile};

const PROMPT: &str = "The selected door opens too slowly. Make it twice as fast.";
const TOKEN: &str = "5f0c2a9be1d34c7788a6f3019d4e2b6ac07d91e35b8f4a26b1c9e0d7f3a85c42";
const BEFORE: &str = "OpenSpeed = 90.0f;";
const AFTER: &str = "OpenSpeed = 180.0f;";

pub fn run(args: &[String]) -> Result<()> {
    let dist = dist::build(Profile::from_args(args)?)?;
    let (scratch, model, editor) = (Scratch::new()?, Model::start()?, McpServer::start(Some(TOKEN))?);
    scratch.write("Config/DefaultGame.ini", scratch.read("Config/DefaultGame.ini")? + &editor.settings())?;
    script(&model, &scratch);
    let agent = Agent::prepare(AgentKind::OpenCode, &scratch, &model)?;
    let original = scratch.read(Scratch::DOOR)?;

    println!("\nThe agent is real OpenCode. The model is SCRIPTED: its replies are fixed text, served on loopback.");
    println!("No Unreal Editor runs: a small MCP server that checks the project's token stands in for it.");
    println!("The user is scripted too, and picks \"Allow once\". Scratch project: {}\n", scratch.project().display());
    // The MCP call and the edit each ask. The harness reads a line only when it has a use for one.
    let typed = scratch.root().join("typed.txt");
    layout::write(&typed, format!("{PROMPT}\n1\n1\n"))?;
    let chat = Chat::with_program(&dist.chat, &scratch).agent(&agent);
    let mut chat = chat.args(["--map", "Courtyard", "--actor", "BP_Door_C_1"]).into_command();
    command::run(chat.stdin(File::open(typed)?))?;

    println!();
    let kit_prompt = scratch.read(".opencode/agents/unreal-agent.md")?;
    let last_line = kit_prompt.trim_end().lines().last().unwrap_or_default();
    let is_briefed =
        |request: &Value| request["messages"][0]["content"].as_str().is_some_and(|system| system.contains(last_line));
    confirm(model.requests().first().is_some_and(is_briefed), "the Studio Kit's agent led the turn")?;
    let decisions = scratch.read("Saved/UnrealAgent/decisions.md")?;
    confirm(decisions.matches("] permission:").count() == 2, "it asked before the MCP call and before the edit")?;
    let inspected = McpCall { tool: "inspect".to_owned(), arguments: json!({"action": "get_selected_actors"}) };
    confirm(editor.calls() == [inspected] && editor.refusals() == 0, "the MCP tool was called with the right token")?;
    let edited = scratch.read(Scratch::DOOR)? == original.replace(BEFORE, AFTER);
    confirm(edited, &format!("{} now says `{AFTER}`", Scratch::DOOR))?;
    confirm(model.unused_replies() == 0, "the turn ran to its end")?;
    scratch.ensure_no_process_left()?;
    confirm(true, "no process is left")
}

fn script(model: &Model, scratch: &Scratch) {
    let door = scratch.project().join(Scratch::DOOR);
    model.on(
        PROMPT,
        [
            Reply::text("I'll check what is selected in the editor.")
                .thinking("I should see which door this is before I change any code.")
                .and_call("unreal-engine_inspect", json!({"action": "get_selected_actors"})),
            Reply::call("read", json!({"filePath": door})).thinking("BP_Door gets its defaults from ADoor."),
            Reply::text("The speed is set in the constructor.")
                .and_call("edit", json!({"filePath": door, "oldString": BEFORE, "newString": AFTER})),
            Reply::text(
                "The door now opens at **180** degrees a second, up from 90. Recompile to see it in the editor.",
            ),
        ],
    );
}

fn confirm(holds: bool, claim: &str) -> Result<()> {
    ensure!(holds, "the demo expected that {claim}");
    println!("ok: {claim}");
    Ok(())
}
