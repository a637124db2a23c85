//! Reads the parts of a tool call whose shape the protocol leaves to each agent.

use serde::Deserialize;
use serde_json::Value;

use crate::model::Json;

/// Arguments that say again what the row's diffs show.
const EDIT_ARGUMENTS: [&str; 8] =
    ["diff", "content", "edits", "oldString", "newString", "old_string", "new_string", "patchText"];

/// One argument a line, with the command first.
pub fn describe(input: &Value, has_diffs: bool) -> String {
    let Value::Object(arguments) = input else { return plain(input) };
    let command = arguments.get("command").map(|command| format!("$ {}", plain(command)));
    let is_shown = |name: &str| name != "command" && !(has_diffs && EDIT_ARGUMENTS.contains(&name));
    let others =
        arguments.iter().filter(|(name, _)| is_shown(name)).map(|(name, value)| format!("{name}: {}", plain(value)));
    command.into_iter().chain(others).collect::<Vec<_>>().join("\n")
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A permission request may carry fewer arguments than its call, or spell them in another case.
pub fn merge(input: &mut Value, newer: Value) {
    match (input, newer) {
        (Value::Object(arguments), Value::Object(newer)) => {
            let names: std::collections::HashSet<_> = newer.keys().map(|name| name.to_lowercase()).collect();
            arguments.retain(|name, _| !names.contains(&name.to_lowercase()));
            arguments.extend(newer);
        }
        (input, newer) => *input = newer,
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct ToolResult<'a> {
    output: Option<Json<'a>>,
    formatted_output: Option<Json<'a>>,
    error: Option<Json<'a>>,
    exit_code: Option<Json<'a>>,
    metadata: Option<Metadata<'a>>,
}

/// OpenCode's.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Metadata<'a> {
    exit: Option<Json<'a>>,
    diff: Option<Json<'a>>,
}

impl<'a> ToolResult<'a> {
    pub fn read(result: Json<'a>) -> Self {
        Some(result).filter(|result| result.source().starts_with('{')).and_then(Json::view).unwrap_or_default()
    }

    pub fn text(&self) -> Option<Json<'a>> {
        self.error.or(self.output).or(self.formatted_output)
    }

    pub fn exit_code(&self) -> Option<i32> {
        self.exit_code.or(self.metadata.and_then(|metadata| metadata.exit))?.number()
    }

    pub fn patch(&self) -> Option<Json<'a>> {
        self.metadata?.diff
    }
}
