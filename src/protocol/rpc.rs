//! JSON-RPC: ids, errors, and the requests that wait for the agent's answer.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::label::{Fields, MAX_LABEL_BYTES};
use crate::model::{Id, Json};

/// Since the client started, not counting the time that the host kept the agent waiting.
pub type Time = Duration;

/// A method and its parameters.
pub struct Call {
    pub method: &'static str,
    pub params: Value,
}

fn line(message: Value) -> String {
    format!("{message}\n")
}

pub fn notification(call: Call) -> String {
    line(json!({"jsonrpc": "2.0", "method": call.method, "params": call.params}))
}

#[derive(Clone, Copy)]
pub enum ErrorCode {
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    Cancelled = -32800,
}

/// The id of a request from the agent, kept as its JSON so that the answer repeats it exactly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestId(pub(super) String);

impl RequestId {
    pub fn of(id: &Value) -> Self {
        Self(id.to_string())
    }

    pub fn is_small_enough_to_keep(&self) -> bool {
        self.0.len() <= MAX_LABEL_BYTES
    }

    pub fn answer(&self, result: &Value) -> String {
        format!("{{\"jsonrpc\":\"2.0\",\"id\":{},\"result\":{result}}}\n", self.0)
    }

    pub fn refuse(&self, code: ErrorCode, message: &str) -> String {
        format!(
            "{{\"jsonrpc\":\"2.0\",\"id\":{},\"error\":{}}}\n",
            self.0,
            json!({"code": code as i32, "message": message})
        )
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct RpcError {
    pub code: i64,
    /// Not redacted yet.
    pub text: String,
}

impl RpcError {
    pub(super) fn read(error: Json) -> Self {
        let error = error.tree().unwrap_or_default();
        let code = error["code"].as_i64().unwrap_or(0);
        let message = error.as_str().unwrap_or_else(|| error.text(&["message"]));
        let data = &error["data"];
        let text = match data.as_str().unwrap_or_else(|| data.text(&["details", "message", "error"])) {
            // pi repeats its login methods here, which the host has already.
            "" if data.as_object().is_some_and(|data| data.keys().any(|name| name != "authMethods")) => {
                format!("{message} (error {code}, {data})")
            }
            detail if message.contains(detail) => format!("{message} (error {code})"),
            detail => format!("{message}: {detail} (error {code})"),
        };
        Self { code, text }
    }

    /// Gemini passes the provider's HTTP status on as the code.
    pub fn wants_login(&self) -> bool {
        matches!(self.code, -32000 | 401)
    }
}

pub struct Pending<P> {
    pub method: &'static str,
    /// The host's call that waits for it, or 0.
    pub call: Id,
    pub purpose: P,
    deadline: Option<Time>,
}

/// Our requests that have no answer yet, each with what it is for.
pub struct Requests<P> {
    last_id: i64,
    pending: BTreeMap<i64, Pending<P>>,
}

impl<P> Default for Requests<P> {
    fn default() -> Self {
        Self { last_id: 0, pending: BTreeMap::new() }
    }
}

impl<P> Requests<P> {
    /// Returns the line to send.
    pub fn start(&mut self, message: Call, call: Id, purpose: P, deadline: Option<Time>) -> String {
        self.last_id += 1;
        self.pending.insert(self.last_id, Pending { method: message.method, call, purpose, deadline });
        line(json!({"jsonrpc": "2.0", "id": self.last_id, "method": message.method, "params": message.params}))
    }

    /// `None` for an id that is unknown or was answered before.
    pub fn settle(&mut self, id: &RequestId) -> Option<Pending<P>> {
        self.pending.remove(&id.0.trim_matches('"').parse().ok()?)
    }

    pub fn purposes(&self) -> impl ExactSizeIterator<Item = &P> {
        self.pending.values().map(|pending| &pending.purpose)
    }

    pub fn next_deadline(&self) -> Option<Time> {
        self.pending.values().filter_map(|pending| pending.deadline).min()
    }

    /// Gives up the oldest request that is past its deadline, with its id.
    pub fn expire(&mut self, now: Time) -> Option<(i64, Pending<P>)> {
        self.pending.extract_if(.., |_, pending| pending.deadline.is_some_and(|deadline| deadline <= now)).next()
    }

    /// Gives up the oldest such request, with its id.
    pub fn abandon(&mut self, mut wanted: impl FnMut(&Pending<P>) -> bool) -> Option<(i64, Pending<P>)> {
        self.pending.extract_if(.., |_, pending| wanted(pending)).next()
    }
}
