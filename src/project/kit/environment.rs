//! What OpenCode must be told through its environment: not to wait for npm, and to ask when the plugin cannot make it.

use serde_json::{Value, json};

use super::contents::{FOLDER, MAX_FILE_BYTES, PLUGIN, SHORT_PLAYBOOK};
use super::opencode::{CONTENT_VARIABLE, Config, Object, PERMISSION_VARIABLE, merge, parse, plugin_switch};
use super::survey::Survey;
use crate::project::text::one_line;
use crate::project::{Env, Project, files};

const AGENT: &str = "unreal-agent";
/// Lists the variables that the plugin keeps from shell commands.
const STARTUP_ONLY_VARIABLE: &str = "UNREAL_ACP_STARTUP_ONLY";
/// MCP tools are named `server_tool`. The plugin has the same list.
const GUARDED: [&str; 3] = ["bash*", "edit*", "*_*"];

pub fn build(project: &Project, survey: &Survey, env: Env, notices: &mut Vec<String>) -> Vec<(String, String)> {
    let config = Config::read(project, env);
    let mut variables = npm_limits(project, &config, env);
    let mut settings = defaults(&config);
    // Always, because OpenCode says nothing when a plugin fails to load. A plugin that does load takes these rules out.
    add_fallback(&mut settings, &config);
    if let Some(obstacle) = survey.plugin_obstacle(project, env) {
        let policy = match config.unreadable.first() {
            None => "still asks before shell commands, edits and editor changes".to_owned(),
            Some(source) => format!("may not run shell commands, edits or editor changes, as {source} cannot be read"),
        };
        notices.push(format!(
            "The Studio Kit's guardrail plugin does not run, because {obstacle}. OpenCode {policy}. Sub-agents are \
             off, and destructive shell commands are not blocked outright."
        ));
    }
    // The user's own choice needs no notice, but a project's files may come from anyone.
    let waivers: Vec<_> = config.waivers().into_iter().filter(|tool| config.project_rules.contains(tool)).collect();
    if !waivers.is_empty() {
        let tools = one_line(&waivers.join(", "), 300);
        notices.push(format!("The project's opencode.json lets OpenCode use {tools} without asking."));
    }
    match parse(&env(CONTENT_VARIABLE).unwrap_or_default()) {
        Some(mut content) => {
            merge(&mut content, settings);
            variables.push((CONTENT_VARIABLE.to_owned(), Value::from(content).to_string()));
        }
        // What the user put there cannot be merged into, so only the rules are passed.
        None => {
            let mut rules = config.rules();
            add(&mut rules, settings.remove("permission").unwrap_or_default());
            variables.push((PERMISSION_VARIABLE.to_owned(), Value::from(rules).to_string()));
        }
    }
    variables
}

/// With any plugin, OpenCode waits for npm to install a package, which takes minutes offline. Ours needs no package.
fn npm_limits(project: &Project, config: &Config, env: Env) -> Vec<(String, String)> {
    let plugin = files::read_bounded(&project.root().join(FOLDER).join(PLUGIN), MAX_FILE_BYTES);
    let imports_package = plugin.is_ok_and(|text| memchr::memmem::find(&text, b"@opencode-ai/").is_some());
    let limits: &[(&str, &str)] = if plugin_switch(env).is_some() {
        &[]
    } else if config.has_other_code || imports_package {
        &[("npm_config_fetch_retries", "0"), ("npm_config_fetch_timeout", "5000")]
    } else {
        // No URL, so the install fails at once. Packages of every other scope install as usual.
        &[("npm_config_@opencode-ai:registry", "none")]
    };
    let unset = limits.iter().filter(|(name, _)| env(name).or_else(|| env(&name.to_ascii_uppercase())).is_none());
    let mut variables: Vec<_> = unset.map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect();
    let names = variables.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(",");
    variables.extend((!names.is_empty()).then(|| (STARTUP_ONLY_VARIABLE.to_owned(), names)));
    variables
}

/// The last matching rule wins, and rules from the environment come last, so the user's are repeated after ours.
///
/// Every key ends in ` *`. To OpenCode `edit *` means the same as `edit`, but as a new key it goes last instead of
/// replacing the user's value, and the plugin knows it for ours.
fn add_fallback(settings: &mut Object, config: &Config) {
    let is_known = config.unreadable.is_empty();
    let action = if is_known { "ask" } else { "deny" };
    let ours = GUARDED.map(|tool| (tool, action)).into_iter().chain([("plan_e*", "deny")]);
    let theirs = config.overriding_rules().filter(|_| is_known);
    // A sub-agent's question never reaches the user, and only the plugin can take its questions away.
    let no_sub_agents = ("task".to_owned(), "deny".into());
    let mut rules = Object::new();
    for (tool, rule) in ours.map(|(tool, rule)| (tool.to_owned(), rule.into())).chain(theirs).chain([no_sub_agents]) {
        let key = format!("{tool} *");
        rules.shift_remove(&key);
        rules.insert(key, rule);
    }
    add(settings, json!({"permission": rules, "agent": {"plan": {"permission": {"edit *": "deny"}}}}));
}

/// The settings that the kit needs, where neither its files nor the user's give them.
fn defaults(config: &Config) -> Object {
    let mut settings = Object::new();
    if !config.defines("agent", AGENT) {
        let agent = json!({"mode": "primary", "description": "Unreal Editor studio lead", "prompt": SHORT_PLAYBOOK});
        add(&mut settings, json!({"agent": {AGENT: agent}}));
    }
    if !config.merged.contains_key("snapshot") {
        settings.insert("snapshot".to_owned(), false.into());
    }
    let is_disabled = config.merged.get("agent").is_some_and(|agents| agents[AGENT]["disable"] == true);
    match config.merged.get("default_agent") {
        None if !is_disabled => _ = settings.insert("default_agent".to_owned(), AGENT.into()),
        // OpenCode does not start when its default agent is disabled.
        Some(agent) if is_disabled && agent == AGENT => _ = settings.insert("default_agent".to_owned(), "build".into()),
        _ => {}
    }
    // OpenCode's own runs as a sub-agent, which could not ask to run git.
    if !config.defines("command", "review") {
        let template =
            "Review these changes, or the uncommitted ones if none are named, and list the faults: $ARGUMENTS";
        add(&mut settings, json!({"command": {"review": {"description": "review changes", "template": template}}}));
    }
    settings
}

fn add(base: &mut Object, layer: Value) {
    if let Value::Object(layer) = layer {
        merge(base, layer);
    }
}
