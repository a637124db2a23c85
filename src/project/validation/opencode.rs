//! The checks that look at OpenCode's files.

use serde_json::Value;

use super::{pass, warning};
use crate::model::Check;
use crate::project::kit::Survey;
use crate::project::kit::opencode::{Config, parse, user_folder};
use crate::project::text::one_line;
use crate::project::{Env, Project, files};

/// OpenCode's own hosted service, which it uses without an account when nothing else is set up.
const HOSTED: &str = "opencode";
const KEY_VARIABLES: [(&str, &str); 6] = [
    ("ANTHROPIC_API_KEY", "anthropic"),
    ("OPENAI_API_KEY", "openai"),
    ("OPENROUTER_API_KEY", "openrouter"),
    ("GEMINI_API_KEY", "google"),
    ("GOOGLE_GENERATIVE_AI_API_KEY", "google"),
    ("OPENCODE_API_KEY", HOSTED),
];

pub fn kit(survey: &Survey) -> Check {
    let (kept, pending) = (survey.kept(), survey.pending());
    if !kept.is_empty() {
        warning("kit", kept.join(" "), "To get the kit's version of a file, make it writable or delete it.")
    } else if pending > 0 {
        let finding = format!("Studio Kit files that are missing or out of date: {pending}.");
        warning("kit", finding, "Start the chat, which writes them to .opencode.")
    } else {
        pass("kit", "The Studio Kit in .opencode is current.")
    }
}

pub fn guard(project: &Project, survey: &Survey, config: &Config, env: Env) -> Check {
    if let Some(source) = config.unreadable.first() {
        let finding = format!("{source} cannot be read as JSON, so OpenCode's permission rules are unknown.");
        return warning("guard", finding, "Repair or remove it.");
    }
    if let Some(obstacle) = survey.plugin_obstacle(project, env) {
        let finding = format!(
            "The guardrail plugin does not run, because {obstacle}. OpenCode still asks first and asset edits are \
             still rejected, but sub-agents are off and destructive shell commands are not blocked outright."
        );
        return warning("guard", finding, "Remove that cause, and start the chat again.");
    }
    match list(config.waivers().iter().map(String::as_str)) {
        None => pass("guard", "OpenCode asks before shell commands, edits and editor changes, and assets are guarded."),
        Some(tools) => {
            let finding =
                format!("Your OpenCode configuration allows {tools} without asking. Assets are still guarded.");
            warning("guard", finding, "Remove those rules from opencode.json if you want to be asked.")
        }
    }
}

pub fn plugins(project: &Project, survey: &Survey, config: &Config, env: Env) -> Check {
    let in_place = survey.foreign_plugin(project, env);
    match list(config.project_code.iter().chain(&in_place).map(String::as_str)) {
        None => pass("plugins", "The project brings no code for OpenCode to run but the kit's plugin."),
        Some(names) => {
            let finding = format!("OpenCode runs this code from the project without asking: {names}.");
            warning("plugins", finding, "Read it before you start the chat, and remove what you do not trust.")
        }
    }
}

pub fn provider(model: Option<&str>, config: &Config, env: Env) -> Check {
    let configured = config.merged.get("model").and_then(Value::as_str);
    let providers = set_up_providers(config, env);
    let advice = "Run `opencode auth login`, or set \"model\" in opencode.json, to choose who gets your code.";
    let Some(model) = model.or(configured) else {
        return match list(providers.iter().map(String::as_str)) {
            Some(names) => pass("provider", format!("The project's code goes to a provider that is set up: {names}.")),
            None => {
                let finding = "No model provider is set up. OpenCode then picks a model on its own hosted service, \
                               which gets your prompts and the project's code.";
                warning("provider", finding, advice)
            }
        };
    };
    let name = model.split('/').next().unwrap_or(model);
    let finding = one_line(&format!("The project's code goes to the provider {name}, for the model {model}."), 300);
    if name == HOSTED && configured != Some(model) && !providers.iter().any(|provider| provider == HOSTED) {
        warning("provider", format!("{finding} That is OpenCode's hosted service, which it picks by itself."), advice)
    } else {
        pass("provider", finding)
    }
}

/// Names only: the keys beside them are never kept.
fn set_up_providers(config: &Config, env: Env) -> Vec<String> {
    let logins = user_folder(env, "XDG_DATA_HOME", ".local/share")
        .and_then(|folder| files::read_bounded(&folder.join("auth.json"), 1 << 20).ok())
        .and_then(|bytes| parse(&files::decode_text(&bytes)));
    let defined = config.merged.get("provider").and_then(Value::as_object);
    let mut names: Vec<String> = logins.iter().chain(defined).flat_map(|object| object.keys().cloned()).collect();
    let has_key = |variable: &str| env(variable).is_some_and(|key| !key.is_empty());
    names.extend(KEY_VARIABLES.iter().filter(|(variable, _)| has_key(variable)).map(|(_, name)| (*name).to_owned()));
    names.sort_unstable();
    names.dedup();
    names
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(one_line(&names.collect::<Vec<_>>().join(", "), 2000)).filter(|list| !list.is_empty())
}
