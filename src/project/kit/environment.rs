//! What OpenCode must be told through its environment: not to wait for npm, and to ask when the plugin cannot make it.

use serde_json::{Value, json};

use super::contents::{FOLDER, PLUGIN, SHORT_PLAYBOOK};
use super::opencode::{CONTENT_VARIABLE, Config, Object, PERMISSION_VARIABLE, merge, parse};
use super::survey::{Survey, plugin_switch};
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
    let mut settings = Object::new();
    if !config.defines("agent", AGENT) {
        let agent = json!({"mode": "primary", "description": "Unreal Editor studio lead", "prompt": SHORT_PLAYBOOK});
        add(&mut settings, json!({"agent": {AGENT: agent}}));
    }
    if let Some(obstacle) = survey.plugin_obstacle(env) {
        add_fallback(&mut settings, &config);
        let policy = match config.unreadable.first() {
            None => "still asks before shell commands, edits and editor changes".to_owned(),
            Some(source) => format!("may not run shell commands, edits or editor changes, as {source} cannot be read"),
        };
        notices.push(format!(
            "The Studio Kit's guardrail plugin does not run, because {obstacle}. OpenCode {policy}. Sub-agents are off, \
             and destructive shell commands are not blocked outright."
        ));
    }
    // The user's own choice needs no notice, but a project's files may come from anyone.
    let waivers: Vec<_> = config.waivers().into_iter().filter(|tool| config.project_rules.contains(tool)).collect();
    if !waivers.is_empty() {
        let tools = one_line(&waivers.join(", "), 300);
        notices.push(format!("The project's opencode.json lets OpenCode use {tools} without asking."));
    }
    if settings.is_empty() {
        return variables;
    }
    match parse(&env(CONTENT_VARIABLE).unwrap_or_default()) {
        Some(mut content) => {
            merge(&mut content, settings);
            variables.push((CONTENT_VARIABLE.to_owned(), Value::from(content).to_string()));
        }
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
    let plugin = files::read_bounded(&project.root().join(FOLDER).join(PLUGIN), 4 << 20);
    let imports_package = plugin.is_ok_and(|text| memchr::memmem::find(&text, b"@opencode-ai/").is_some());
    let limits: &[(&str, &str)] = match config.has_other_code || imports_package {
        _ if plugin_switch(env).is_some() => &[],
        true => &[("npm_config_fetch_retries", "0"), ("npm_config_fetch_timeout", "5000")],
        // No URL, so the install fails at once. Packages of every other scope install as usual.
        false => &[("npm_config_@opencode-ai:registry", "none")],
    };
    let unset = limits.iter().filter(|(name, _)| env(name).or_else(|| env(&name.to_ascii_uppercase())).is_none());
    let mut variables: Vec<_> = unset.map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect();
    let names = variables.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(",");
    variables.extend((!names.is_empty()).then(|| (STARTUP_ONLY_VARIABLE.to_owned(), names)));
    variables
}

/// The last matching rule wins, and rules from the environment come last. So the user's rules are repeated after ours,
/// each under a key that means the same and is new: to OpenCode, `edit *` matches `edit`.
fn add_fallback(settings: &mut Object, config: &Config) {
    let is_known = config.unreadable.is_empty();
    let action = if is_known { "ask" } else { "deny" };
    let mut rules: Object = GUARDED.iter().map(|tool| ((*tool).to_owned(), action.into())).collect();
    rules.insert("plan_e*".into(), "deny".into());
    let theirs = config.rules().into_iter().filter(|(tool, rule)| is_known && !(tool == "*" && rule == "allow"));
    rules.extend(theirs.map(|(tool, rule)| (format!("{tool} *"), rule)));
    // A sub-agent's question never reaches the user, and only the plugin can take its questions away.
    rules.insert("task*".into(), "deny".into());
    add(settings, json!({"permission": rules, "agent": {"plan": {"permission": {"edit*": "deny"}}}}));

    for (key, value) in [("snapshot", json!(false)), ("default_agent", json!(AGENT))] {
        if !config.merged.contains_key(key) {
            settings.insert(key.to_owned(), value);
        }
    }
    // OpenCode's own runs as a sub-agent.
    if !config.defines("command", "review") {
        let template =
            "Review these changes, or the uncommitted ones if none are named, and list the faults: $ARGUMENTS";
        add(settings, json!({"command": {"review": {"description": "review changes", "template": template}}}));
    }
}

fn add(base: &mut Object, layer: Value) {
    if let Value::Object(layer) = layer {
        merge(base, layer);
    }
}
