//! OpenCode's configuration, from the files and variables that OpenCode reads and in its order.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::contents::{FOLDER, MAX_FILE_BYTES, PLUGIN};
use crate::project::{Env, Project, files};

pub const CONTENT_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
pub const PERMISSION_VARIABLE: &str = "OPENCODE_PERMISSION";
const NO_PROJECT_VARIABLE: &str = "OPENCODE_DISABLE_PROJECT_CONFIG";
const NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

pub type Object = Map<String, Value>;

#[derive(Default)]
pub struct Config {
    pub merged: Object,
    /// Where agents, commands and plugins are looked for.
    pub folders: Vec<PathBuf>,
    /// Sources whose rules are unknown.
    pub unreadable: Vec<String>,
    /// Whether any plugin or custom tool would be loaded, other than the file in the place of ours.
    pub has_other_code: bool,
    /// The plugins, custom tools and programs that the project would have OpenCode run.
    pub project_code: Vec<String>,
    /// The tools that the project's files have a permission rule for.
    pub project_rules: Vec<String>,
}

/// A configuration's or an agent's rules, with its older `tools` switches first.
fn rules_of(settings: &Object) -> Object {
    let switches = settings.get("tools").and_then(Value::as_object).into_iter().flatten();
    let rule = |(tool, is_on): (&String, &Value)| {
        let tool = if matches!(tool.as_str(), "write" | "patch") { "edit" } else { tool };
        (tool.to_owned(), Value::from(if is_on == true { "allow" } else { "deny" }))
    };
    let mut rules: Object = switches.map(rule).collect();
    merge(&mut rules, settings.get("permission").and_then(Value::as_object).cloned().unwrap_or_default());
    rules
}

/// The rules of the agents that the user can choose.
fn agent_rules(settings: &Object) -> impl Iterator<Item = (String, Value)> {
    let agents = settings.get("agent").and_then(Value::as_object).into_iter().flat_map(Object::values);
    agents.filter(|agent| agent["mode"] != "subagent").filter_map(Value::as_object).flat_map(rules_of)
}

impl Config {
    pub fn read(project: &Project, env: Env) -> Self {
        let mut config = Self::default();
        let variable = |name: &str| env(name).filter(|value| !value.is_empty());
        let global = user_folder(env, "XDG_CONFIG_HOME", ".config");
        let ancestors = if is_on(env, NO_PROJECT_VARIABLE) { Vec::new() } else { up_to_repository(project.root()) };
        let personal = [home(env).map(|home| home.join(FOLDER)), variable("OPENCODE_CONFIG_DIR").map(PathBuf::from)];

        if let Some(global) = &global {
            config.add_file(&global.join("config.json"), false);
            config.add_files(global, false);
            config.add_folder(project, global, false);
        }
        if let Some(path) = variable("OPENCODE_CONFIG") {
            config.add_file(&project.root().join(path), false);
        }
        ancestors.iter().rev().for_each(|folder| config.add_files(folder, true));
        for folder in ancestors.iter().map(|folder| folder.join(FOLDER)).chain(personal.iter().flatten().cloned()) {
            if !config.folders.contains(&folder) && folder.is_dir() {
                let is_project = !personal.iter().flatten().any(|own| *own == folder);
                config.add_files(&folder, is_project);
                config.add_folder(project, &folder, is_project);
            }
        }
        if let Some(text) = variable(CONTENT_VARIABLE) {
            config.add(CONTENT_VARIABLE, parse(&text), false);
        }
        config.add_files(&managed_folder(env), false);
        if let Some(rules) = variable(PERMISSION_VARIABLE).and_then(|text| parse(&text)) {
            merge(&mut config.merged, Object::from_iter([("permission".to_owned(), rules.into())]));
        }
        config
    }

    /// The top-level permission rules, in the order in which later ones win.
    pub fn rules(&self) -> Object {
        rules_of(&self.merged)
    }

    /// The top-level rules that win over the kit's: all but a blanket allow.
    pub fn overriding_rules(&self) -> impl Iterator<Item = (String, Value)> {
        self.rules().into_iter().filter(|(tool, rule)| !(tool == "*" && rule == "allow"))
    }

    /// The rules that let the shell, edits or the editor's tools run without any question.
    pub fn waivers(&self) -> Vec<String> {
        let is_guarded = |tool: &str| ["bash", "edit", "unreal", "*", "?"].iter().any(|start| tool.starts_with(start));
        let is_waiver = |(tool, rule): &(String, Value)| is_guarded(tool) && rule.get("*").unwrap_or(rule) == "allow";
        self.overriding_rules().chain(agent_rules(&self.merged)).filter(is_waiver).map(|(tool, _)| tool).collect()
    }

    /// Whether an agent or a command of this name is defined, in a configuration file or in its own.
    pub fn defines(&self, kind: &str, name: &str) -> bool {
        let files = [format!("{kind}/{name}.md"), format!("{kind}s/{name}.md")];
        self.merged.get(kind).is_some_and(|defined| defined.get(name).is_some())
            || self.folders.iter().any(|folder| files.iter().any(|file| folder.join(file).is_file()))
    }

    fn add_files(&mut self, folder: &Path, is_project: bool) {
        NAMES.iter().for_each(|name| self.add_file(&folder.join(name), is_project));
    }

    fn add_file(&mut self, path: &Path, is_project: bool) {
        match files::read_bounded(path, MAX_FILE_BYTES) {
            Err(error) if files::is_missing(&error) => {}
            read => {
                let layer = read.ok().and_then(|bytes| parse(&files::decode_text(&bytes)));
                self.add(&path.to_string_lossy(), layer, is_project);
            }
        }
    }

    fn add(&mut self, source: &str, layer: Option<Object>, is_project: bool) {
        let Some(layer) = layer else { return self.unreadable.push(source.to_owned()) };
        let plugins = layer.get("plugin").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        self.has_other_code |= !plugins.is_empty();
        if is_project {
            self.project_rules.extend(rules_of(&layer).into_iter().chain(agent_rules(&layer)).map(|(tool, _)| tool));
            let names = plugins.iter().filter_map(|plugin| plugin.get(0).unwrap_or(plugin).as_str());
            self.project_code.extend(names.map(|name| format!("the plugin {name}")));
            let servers = layer.get("mcp").and_then(Value::as_object).into_iter().flatten();
            let local = servers.filter(|(_, server)| server["type"] == "local" && server["enabled"] != false);
            self.project_code.extend(local.map(|(name, _)| format!("the MCP server {name}")));
            for (key, what) in [("lsp", "language server"), ("formatter", "formatter")] {
                let entries = layer.get(key).and_then(Value::as_object).into_iter().flatten();
                let programs = entries.filter(|(_, entry)| entry["command"].is_array() && entry["disabled"] != true);
                self.project_code.extend(programs.map(|(name, _)| format!("the {what} {name}")));
            }
        }
        merge(&mut self.merged, layer);
    }

    fn add_folder(&mut self, project: &Project, folder: &Path, is_project: bool) {
        let ours = project.root().join(FOLDER).join(PLUGIN);
        let entries_of = |kind| fs::read_dir(folder.join(kind)).into_iter().flatten().flatten();
        let paths = ["plugin", "plugins", "tool", "tools"].into_iter().flat_map(entries_of).map(|entry| entry.path());
        for path in paths.filter(|path| *path != ours && path.extension().is_some_and(|e| e == "js" || e == "ts")) {
            self.has_other_code = true;
            if is_project {
                let shown = path.strip_prefix(project.root()).unwrap_or(&path);
                self.project_code.push(shown.to_string_lossy().replace('\\', "/"));
            }
        }
        self.folders.push(folder.to_owned());
    }
}

/// JSON with comments and trailing commas. An empty text is an empty object.
pub fn parse(text: &str) -> Option<Object> {
    let parsed: Option<Object> = jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()?;
    let mut config = parsed.unwrap_or_default();
    let agents = config.get_mut("agent").and_then(Value::as_object_mut).into_iter().flat_map(Object::values_mut);
    agents.filter_map(Value::as_object_mut).for_each(spell_out_permission);
    spell_out_permission(&mut config);
    Some(config)
}

/// `"permission": "deny"` is short for `{"*": "deny"}`, and must be merged as that.
fn spell_out_permission(owner: &mut Object) {
    if let Some(action) = owner.get_mut("permission").filter(|rules| rules.is_string()) {
        *action = Object::from_iter([("*".to_owned(), action.take())]).into();
    }
}

/// As OpenCode merges: a key keeps its first place and takes its last value.
pub fn merge(base: &mut Object, layer: Object) {
    for (key, value) in layer {
        match (base.get_mut(&key), value) {
            (Some(Value::Object(inner)), Value::Object(value)) => merge(inner, value),
            (_, value) => _ = base.insert(key, value),
        }
    }
}

/// The variable that keeps OpenCode from loading the project's plugins.
pub fn plugin_switch(env: Env) -> Option<&'static str> {
    ["OPENCODE_PURE", NO_PROJECT_VARIABLE].into_iter().find(|name| is_on(env, name))
}

fn is_on(env: Env, name: &str) -> bool {
    env(name).is_some_and(|value| matches!(value.to_ascii_lowercase().as_str(), "1" | "true" | "yes" | "y" | "on"))
}

/// OpenCode uses the XDG folders on every system.
pub fn user_folder(env: Env, variable: &str, default: &str) -> Option<PathBuf> {
    let base = env(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
    Some(base.or_else(|| Some(home(env)?.join(default)))?.join("opencode"))
}

/// The folder and those above it, as far as the root of its git repository.
fn up_to_repository(folder: &Path) -> Vec<&Path> {
    let mut folders: Vec<&Path> = folder.ancestors().collect();
    if let Some(root) = folders.iter().position(|folder| folder.join(".git").exists()) {
        folders.truncate(root + 1);
    }
    folders
}

fn home(env: Env) -> Option<PathBuf> {
    env(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).filter(|home| !home.is_empty()).map(PathBuf::from)
}

fn managed_folder(env: Env) -> PathBuf {
    if cfg!(windows) {
        Path::new(&env("ProgramData").unwrap_or_else(|| r"C:\ProgramData".to_owned())).join("opencode")
    } else if cfg!(target_os = "macos") {
        "/Library/Application Support/opencode".into()
    } else {
        "/etc/opencode".into()
    }
}
