//! Turns a line into a message, in one pass that borrows from it.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::lenient::{Object, present};
use super::update::{SessionUpdate, UpdateFields, text};
use super::{RequestId, RpcError, Unreadable};
use crate::model::{Json, ToolPatch, Update, tree};
use crate::redact::strip_escapes;

#[derive(Debug)]
pub enum Message<'a> {
    Update {
        session: Cow<'a, str>,
        update: SessionUpdate<'a>,
        source: Source<'a>,
    },
    Permission {
        id: RequestId,
        session: Cow<'a, str>,
        tool: ToolPatch<'a>,
        options: Value,
    },
    /// Any other request, or without an id, notification.
    Call {
        id: Option<RequestId>,
        method: Cow<'a, str>,
        params: Value,
    },
    Reply {
        id: RequestId,
        result: Result<Value, RpcError>,
    },
    Unreadable {
        seen: Unreadable,
        line: &'a str,
    },
    /// A line that is not JSON-RPC.
    Noise(&'a str),
}

/// Where an update came from.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Line(&'a str),
    /// What the lines of a joined chunk had around their texts.
    Around {
        before: &'a str,
        after: &'a str,
    },
}

impl<'a> Source<'a> {
    /// A line that decodes to `update` again.
    pub fn line(self, update: &SessionUpdate) -> Cow<'a, str> {
        match (self, update) {
            (Self::Line(line), _) => line.into(),
            (Self::Around { before, after }, SessionUpdate::Row(Update::Chunk(chunk))) => {
                format!("{before}{}{after}", Value::from(chunk.content.text().unwrap_or_default())).into()
            }
            (Self::Around { .. }, _) => Cow::default(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Envelope<'a> {
    jsonrpc: Option<IgnoredAny>,
    #[serde(deserialize_with = "present")]
    id: Option<Json<'a>>,
    method: Option<Json<'a>>,
    params: Object<Params<'a>>,
    result: Option<Json<'a>>,
    error: Option<Json<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Params<'a> {
    session_id: Option<Json<'a>>,
    #[serde(alias = "toolCall")]
    update: Object<Box<UpdateFields<'a>>>,
    options: Option<Json<'a>>,
}

/// Skips a BOM or terminal codes in front of a message. A window title may itself hold braces.
fn without_leading_codes(line: &str) -> &str {
    if line.starts_with('{') {
        return line;
    }
    let is_codes = |before: &str| strip_escapes(before).trim_matches(['\u{feff}', ' ', '\r', '\t']).is_empty();
    let starts = line.match_indices('{').take(8).map(|(at, _)| line.split_at(at));
    let mut messages = starts.filter(|(before, rest)| is_codes(before) && rest[1..].trim_start().starts_with('"'));
    messages.next().map_or(line, |(_, rest)| rest)
}

pub(super) fn decode(line: &str) -> Message<'_> {
    let line = without_leading_codes(line);
    let envelope = match serde_json::from_str(line) {
        Ok(Object(Some(envelope @ Envelope { jsonrpc: Some(_), .. }))) => envelope,
        Ok(_) => return Message::Noise(line),
        Err(_) => {
            let seen = Unreadable::skim(line.as_bytes());
            return if seen.is_rpc { Message::Unreadable { seen, line } } else { Message::Noise(line) };
        }
    };
    let id = envelope.id.map(|id| RequestId(id.source().to_owned()));
    let whole_params = || tree(line).map(|mut message| message["params"].take()).unwrap_or_default();
    let Some(method) = envelope.method.map(|method| method.text().unwrap_or_default()) else {
        return match (id, envelope.error) {
            (None, _) => Message::Noise(line),
            (Some(id), Some(error)) => Message::Reply { id, result: Err(RpcError::read(error)) },
            (Some(id), None) => match envelope.result.map_or(Some(Value::Null), Json::tree) {
                Some(result) => Message::Reply { id, result: Ok(result) },
                None => {
                    Message::Unreadable { seen: Unreadable { is_rpc: true, id: Some(id), has_method: false }, line }
                }
            },
        };
    };
    let params = envelope.params.0.unwrap_or_default();
    let session = text(params.session_id).unwrap_or_default();
    let fields = params.update.0.unwrap_or_default();
    match (&*method, id) {
        ("session/update", None) => {
            let whole_update = || whole_params().get_mut("update").map(Value::take).unwrap_or_default();
            Message::Update { session, update: fields.into_update(whole_update), source: Source::Line(line) }
        }
        ("session/request_permission", Some(id)) => {
            let options = params.options.and_then(Json::tree).unwrap_or_default();
            Message::Permission { id, session, tool: fields.into_tool_patch(true), options }
        }
        (_, id) => Message::Call { id, params: whole_params(), method },
    }
}
