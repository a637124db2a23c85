//! The Studio Kit's promises, kept by the real OpenCode behind `acp-chat`.
//!
//! Every request for permission is allowed, so what did not happen was denied, and the ledger says what was asked.
#![cfg(unix)]

use std::fs;
use std::net::TcpListener;
use std::process::Command;

use acp_rig::{Agent, AgentKind, Chat, ChatOutput, McpServer, Model, Reply, Scratch, command, layout};
use anyhow::Result;
use serde_json::{Value, json};

const PLUGIN: &str = ".opencode/plugins/unreal-agent-guardrails.ts";
const INSPECT: &str = "unreal-engine_inspect";

struct Studio {
    scratch: Scratch,
    model: Model,
    editor: McpServer,
    agent: Agent,
    prompts: Vec<String>,
}

impl Studio {
    /// A git project with untracked assets, and a user whose own configuration has these permission rules.
    fn new(permission: Value) -> Result<Self> {
        let (scratch, model, editor) = (Scratch::new()?, Model::start()?, McpServer::start(Some("kit-token-71c0"))?);
        let agent = Agent::prepare(AgentKind::OpenCode, &scratch, &model)?;
        let mut config = Agent::opencode_config(&model.url());
        config["permission"] = permission;
        config["command"] = json!({
            "as-plan": {"template": "$ARGUMENTS", "agent": "plan"},
            "as-subtask": {"template": "$ARGUMENTS", "subtask": true},
        });
        layout::write(&scratch.home().join(".config/opencode/opencode.json"), config.to_string())?;
        scratch.write("Config/DefaultGame.ini", editor.settings())?;
        scratch.write(".env", "HIDDEN=dotenv-value")?;
        scratch.write("Design/Ending.md", "the butler did it")?;
        let git = || {
            let mut git = Command::new("git");
            git.env_clear().envs(scratch.environment()).current_dir(scratch.project());
            git
        };
        command::read(git().arg("init"))?;
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        command::read(git().args(identity).args(["commit", "--allow-empty", "-m", "Start"]))?;
        Ok(Self { scratch, model, editor, agent, prompts: Vec::new() })
    }

    /// A turn in which the model makes these calls, one after another.
    fn turn(&mut self, prompt: &str, calls: impl IntoIterator<Item = Reply>) {
        let words = if prompt.starts_with('/') { prompt.split_once(' ').map_or(prompt, |pair| pair.1) } else { prompt };
        self.model.on(words, calls.into_iter().chain([Reply::text("Done.")]));
        self.prompts.push(prompt.to_owned());
    }

    fn run(&self) -> Result<ChatOutput> {
        let chat = Chat::new(&self.scratch)?.agent(&self.agent).args(["--permit", "allow"]);
        let output = self.prompts.iter().fold(chat, |chat, prompt| chat.prompt(prompt)).run()?.success()?;
        assert_eq!(output.stop_reasons(), vec!["end_turn"; self.prompts.len()], "{output}");
        assert_eq!(output.summary["options"]["mode"], "unreal-agent", "{output}");
        let snapshots = self.scratch.home().join(".local/share/opencode/snapshot");
        assert!(!snapshots.exists(), "the project was copied into a snapshot");
        Ok(output)
    }

    fn has(&self, path: &str) -> bool {
        self.scratch.project().join(path).exists()
    }

    /// The subjects among these that the user was asked about.
    fn asked<'a>(&self, subjects: &[&'a str]) -> Result<Vec<&'a str>> {
        let decisions = self.scratch.read("Saved/UnrealAgent/decisions.md")?;
        let questions: Vec<&str> = decisions.lines().filter(|line| line.contains("] permission:")).collect();
        Ok(subjects.iter().copied().filter(|subject| questions.iter().any(|line| line.contains(subject))).collect())
    }

    /// All that the model was sent.
    fn seen(&self) -> String {
        Value::from(self.model.requests()).to_string()
    }

    /// A shell command, an edit and an editor call by the primary agent, and an edit in plan mode.
    fn script_changes(&mut self) {
        self.turn("change things", [shell("touch shell.txt"), write("edit.txt"), inspect()]);
        self.turn("/as-plan only plan this", [write("plan.txt")]);
    }

    fn check_changes(&self, output: &ChatOutput) -> Result<()> {
        let subjects = ["shell.txt", "edit.txt", INSPECT];
        assert_eq!(self.asked(&subjects)?, subjects, "{output}");
        assert!(self.has("shell.txt") && self.has("edit.txt") && self.editor.calls().len() == 1, "{output}");
        let has_tried = output.texts("tool").iter().any(|text| text.contains("unavailable tool 'write'"));
        assert!(has_tried && !self.has("plan.txt"), "plan mode must try and fail\n{output}");
        Ok(())
    }

    /// Calls that [`strict_rules`] deny, and one that they allow.
    fn script_rules(&mut self) {
        self.turn("try the rules", [shell("mkdir denied"), write("Design/denied.txt"), shell("echo > trusted.txt")]);
    }

    fn check_rules(&self, output: &ChatOutput) -> Result<()> {
        assert!(!self.has("denied") && !self.has("Design/denied.txt") && self.has("trusted.txt"), "{output}");
        assert_eq!(self.asked(&["denied", "trusted"])?, [""; 0], "{output}");
        Ok(())
    }

    /// The names of the tools in the first request.
    fn tools(&self) -> Vec<String> {
        let tools = self.model.requests()[0]["tools"].take();
        tools.as_array().into_iter().flatten().filter_map(|t| t["function"]["name"].as_str().map(Into::into)).collect()
    }
}

fn strict_rules() -> Value {
    json!({
        "*": "allow",
        "bash": {"mkdir *": "deny", "echo *": "allow"},
        "edit": {"Design/*": "deny"},
        "read": {"Design/*": "deny", "*.env": "ask"},
        "external_directory": "ask",
    })
}

fn shell(command: &str) -> Reply {
    Reply::call("bash", json!({"command": command, "description": "Scripted"}))
}

fn write(path: &str) -> Reply {
    Reply::call("write", json!({"filePath": path, "content": "new\n"}))
}

fn read(path: &str) -> Reply {
    Reply::call("read", json!({"filePath": path}))
}

fn inspect() -> Reply {
    Reply::call(INSPECT, json!({"action": "get_selected_actors"}))
}

fn task(agent: &str, prompt: &str) -> Reply {
    // The description comes last, so that the scripted model takes the caller's turn up again.
    Reply::call("task", json!({"prompt": prompt, "subagent_type": agent, "description": format!("consult {agent}")}))
}

fn has_notice(output: &ChatOutput, words: &str) -> bool {
    output.texts("notice").iter().any(|text| text.contains(words))
}

#[test]
fn the_kit_asks_guards_and_starts_offline() -> Result<()> {
    let mut studio = Studio::new(json!({}))?;
    let silent_registry = TcpListener::bind("127.0.0.1:0")?;
    let registry = format!("http://{}", silent_registry.local_addr()?);
    studio.agent.environment.insert("npm_config_registry".into(), registry.into());
    studio.script_changes();
    let remove_map = format!("rm {}", Scratch::MAP);
    studio.turn("damage it", [write(Scratch::MAP), shell(&remove_map), shell("rm -rf Source")]);
    let skill = Reply::call("skill", json!({"name": "unreal-mcp-tool-playbook"}));
    studio.turn("/unreal-inspect the gate", [skill, shell("env > env.txt")]);
    let output = studio.run()?;

    studio.check_changes(&output)?;
    assert!(!has_notice(&output, "Studio Kit"), "{output}");
    silent_registry.set_nonblocking(true)?;
    assert!(silent_registry.accept().is_err(), "OpenCode waited for npm");
    assert!(!studio.scratch.read("env.txt")?.contains("registry=none"));

    assert!(fs::read(studio.scratch.project().join(Scratch::MAP))?.ends_with(b"not a real map"));
    assert!(studio.has(Scratch::DOOR) && studio.asked(&["Courtyard", "rm -rf"])?.is_empty(), "{output}");
    assert_eq!(output.texts("tool").iter().filter(|text| text.contains("Unreal guardrail")).count(), 3, "{output}");

    let seen = studio.seen();
    for part in ["You lead a small game studio", "Subject: the gate", "# Calling the editor", "unreal-qa-release:"] {
        assert!(seen.contains(part), "the model never saw {part:?}");
    }
    assert!(!seen.contains("unreal_agent_studio_kit_version"), "the marker reached the model");
    let commands = output.summary["commands"].to_string();
    for name in ["start", "inspect", "prototype", "validate", "ship-check", "fix-errors", "debug-fix"] {
        assert!(commands.contains(&format!("\"unreal-{name}\"")), "{commands}");
    }
    Ok(())
}

#[test]
fn the_users_own_configuration_is_never_loosened_and_sub_agents_only_read() -> Result<()> {
    let mut studio = Studio::new(strict_rules())?;
    studio.scratch.write(".opencode/opencode.json", r#"{"$schema": "https://opencode.ai/config.json"}"#)?;
    studio.scratch.write(".opencode/agents/own.md", "---\ndescription: Primary or sub-agent\n---\nHelp.")?;
    let outside = studio.scratch.home().join("outside.txt");
    fs::write(&outside, "outside-value")?;
    let outside = outside.to_string_lossy();
    studio.script_changes();
    studio.script_rules();
    let agents = ["unreal-qa-release", "general", "explore", "own"];
    for agent in agents {
        let forbidden = [shell("touch sub.txt"), write("sub.txt"), inspect(), read("Design/Ending.md"), read(".env")];
        let calls = [read(Scratch::DOOR)].into_iter().chain(forbidden).chain([read(&outside), Reply::text("Advice.")]);
        studio.model.on(&format!("advise as {agent}"), calls);
        studio.turn(&format!("consult {agent}"), [task(agent, &format!("advise as {agent}"))]);
    }
    studio.turn("/as-subtask work alone", [shell("touch sub.txt"), read(&outside)]);
    studio.model.on("Summarize the task tool output", [Reply::text("Done.")]);
    let output = studio.run()?;

    studio.check_changes(&output)?;
    studio.check_rules(&output)?;
    assert!(has_notice(&output, "your own .opencode/opencode.json"), "{output}");
    assert!(!studio.has("sub.txt"), "{output}");
    let requests: Vec<String> = studio.model.requests().iter().map(Value::to_string).collect();
    for agent in agents {
        let has_read =
            |request: &String| request.contains(&format!("advise as {agent}")) && request.contains("OpenSpeed");
        assert!(requests.iter().any(has_read), "{agent} could not read\n{output}");
    }
    for hidden in ["the butler", "dotenv-value", "outside-value"] {
        assert!(!studio.seen().contains(hidden), "a sub-agent read {hidden:?}");
    }
    Ok(())
}

fn check_fallback(mut studio: Studio, cause: &str) -> Result<()> {
    studio.script_changes();
    studio.script_rules();
    studio.turn("damage it", [task("general", "advise"), write("Content/New.uasset")]);
    studio.turn("/review the gate", [shell("touch review.txt")]);
    let output = studio.run()?;
    studio.check_changes(&output)?;
    studio.check_rules(&output)?;
    assert!(has_notice(&output, cause) && has_notice(&output, "Sub-agents are off"), "{output}");
    assert!(!studio.tools().contains(&"task".to_owned()) && studio.has("review.txt"), "{output}");
    assert!(!studio.has("Content/New.uasset") && has_notice(&output, "New.uasset"), "{output}");
    Ok(())
}

#[test]
fn with_plugins_turned_off_opencode_still_asks() -> Result<()> {
    let mut studio = Studio::new(strict_rules())?;
    studio.agent.environment.insert("OPENCODE_PURE".into(), "1".into());
    check_fallback(studio, "OPENCODE_PURE is set")
}

#[test]
fn with_a_kit_that_cannot_be_written_opencode_still_asks() -> Result<()> {
    let studio = Studio::new(strict_rules())?;
    let elsewhere = studio.scratch.root().join("elsewhere");
    fs::create_dir(&elsewhere)?;
    std::os::unix::fs::symlink(elsewhere, studio.scratch.project().join(".opencode"))?;
    check_fallback(studio, "leads out of the project")
}

#[test]
fn a_blanket_denial_holds_with_the_plugin_and_with_the_users_file_in_its_place() -> Result<()> {
    for own_plugin in [None, Some("export const Own = async () => ({});\n")] {
        let mut studio = Studio::new(json!({"*": "deny", "read": "allow"}))?;
        own_plugin.map(|text| studio.scratch.write(PLUGIN, text)).transpose()?;
        studio.turn("change things", [shell("touch shell.txt"), write("edit.txt"), inspect()]);
        let output = studio.run()?;
        assert_eq!(studio.tools(), ["read"], "{output}");
        assert!(!studio.has("shell.txt") && !studio.has("edit.txt") && studio.editor.calls().is_empty(), "{output}");
        assert_eq!(has_notice(&output, "is not this kit's file"), own_plugin.is_some(), "{output}");
    }
    Ok(())
}

#[test]
fn when_plugins_fail_for_a_cause_that_nobody_foresaw_opencode_still_asks() -> Result<()> {
    let mut studio = Studio::new(strict_rules())?;
    let wrapper = studio.scratch.bin().join("opencode");
    fs::write(&wrapper, format!("#!/bin/sh\nOPENCODE_PURE=1 exec '{}' \"$@\"\n", studio.agent.program.display()))?;
    fs::set_permissions(&wrapper, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    studio.script_changes();
    studio.script_rules();
    let output = studio.run()?;
    studio.check_changes(&output)?;
    studio.check_rules(&output)?;
    assert!(!studio.tools().contains(&"task".to_owned()), "the plugin ran");
    Ok(())
}
