//! `cargo xtask demo`: the C harness holds one turn with real OpenCode. Only the model and the editor are stand-ins.

use acp_rig::{Agent, AgentKind, Chat, McpCall, McpServer, Model, Reply, Scratch, command};
use anyhow::{Result, ensure};
use serde_json::json;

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
    println!("The host allows each permission request once. Scratch project: {}\n", scratch.project().display());
    let chat = Chat::with_program(&dist.chat, &scratch).agent(&agent);
    let chat = chat.args(["--map", "Courtyard", "--actor", "BP_Door_C_1", "--permit", "allow"]).prompt(PROMPT);
    command::run(&mut chat.into_command())?;

    println!();
    let inspected = McpCall { tool: "inspect".to_owned(), arguments: json!({"action": "get_selected_actors"}) };
    confirm(model.unused_replies() == 0, "OpenCode took the turn to its end")?;
    confirm(editor.calls() == [inspected] && editor.refusals() == 0, "the MCP tool was called with the right token")?;
    let edited = scratch.read(Scratch::DOOR)? == original.replace(BEFORE, AFTER);
    confirm(edited, &format!("{} now says `{AFTER}`", Scratch::DOOR))?;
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
