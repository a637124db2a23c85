//! Reads the parts of a tool call whose shape the protocol leaves to each agent.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;

use crate::model::Json;

/// Arguments that say again what the row's diffs show.
const EDIT_ARGUMENTS: [&str; 8] =
    ["diff", "content", "edits", "oldString", "newString", "old_string", "new_string", "patchText"];

/// One argument a line, with the command first.
pub fn describe(input: &Value, has_diffs: bool) -> String {
    let Value::Object(arguments) = input else { return plain(input).into() };
    let mut text = arguments.get("command").map(|command| ["$ ", &plain(command)].concat()).unwrap_or_default();
    let is_shown = |name: &str| name != "command" && !(has_diffs && EDIT_ARGUMENTS.contains(&name));
    for (name, value) in arguments.iter().filter(|(name, _)| is_shown(name)) {
        let gap = if text.is_empty() { "" } else { "\n" };
        text += &[gap, name, ": ", &plain(value)].concat();
    }
    text
}

/// Claude wraps a tool's output in a Markdown fence, but output is shown as plain text.
pub fn unfenced(output: &str) -> &str {
    let inside = || {
        let (opening, rest) = output.strip_prefix("```")?.split_once('\n')?;
        let fence = &output[..3 + opening.len() - opening.trim_start_matches('`').len()];
        rest.strip_suffix(fence)?.strip_suffix('\n').filter(|inside| !inside.contains(fence))
    };
    inside().unwrap_or(output)
}

fn plain(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::from)
}

/// A permission request may carry fewer arguments than its call, or spell them in another case.
pub fn merge(input: &mut Value, newer: Value) {
    match (input, newer) {
        (Value::Object(arguments), Value::Object(newer)) => {
            let names: HashSet<_> = newer.keys().map(|name| name.to_lowercase()).collect();
            arguments.retain(|name, _| !names.contains(&name.to_lowercase()));
            arguments.extend(newer);
        }
        (input, newer) => *input = newer,
    }
}

/// Whether an argument has another value now, or is a new edit that the diffs at hand would hide.
pub fn contradicts(input: &Value, newer: &Value, has_diffs: bool) -> bool {
    let (Value::Object(arguments), Value::Object(newer)) = (input, newer) else { return input != newer };
    let known: HashMap<_, _> = arguments.iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
    newer.iter().any(|(name, value)| match known.get(&name.to_lowercase()) {
        Some(known) => *known != value,
        None => has_diffs && EDIT_ARGUMENTS.contains(&name.as_str()),
    })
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
