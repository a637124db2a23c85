//! Asks an MCP server to initialize, because agents do not report a server that is down or refuses them.

use std::io::{ErrorKind, Read};
use std::time::Duration;

use ureq::http::{HeaderMap, HeaderName, HeaderValue, Uri};
use ureq::{Agent, Body, RequestBuilder};

use crate::model::{McpServer, McpTransport};
use crate::project::text::one_line;

const SESSION_HEADER: &str = "mcp-session-id";
const MAX_REPLY_BYTES: u64 = 256 << 10;

/// What a probe that found no fault knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The server accepted our headers and answered as an MCP server.
    Answered,
    /// Only plain HTTP is probed: the library has no TLS, and a stdio server is the agent's to start.
    NotChecked,
}

/// Blocks for up to `timeout`, and as long again to close the session that it opened.
pub fn probe(server: &McpServer, timeout: Duration) -> Result<Reach, String> {
    let McpTransport::Http { url, headers } = &server.transport else { return Ok(Reach::NotChecked) };
    let name = one_line(&server.name, 80);
    let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    let uri = uri.ok_or_else(|| format!("The MCP server {name} does not have a valid http or https URL."))?;
    let headers = header_map(headers).ok_or_else(|| {
        format!("The MCP server {name} has a header with a line break or another character that HTTP does not allow.")
    })?;
    if uri.scheme_str() == Some("https") {
        return Ok(Reach::NotChecked);
    }
    // Only the host and the port are named: the rest of a URL can hold credentials.
    let place = format!("{}:{}", uri.host().unwrap_or_default(), uri.port_u16().unwrap_or(80));
    let outcome = initialize(&uri, &headers, timeout);
    outcome.map(|()| Reach::Answered).map_err(|fault| format!("The MCP server {name} at {place} {fault}."))
}

fn header_map(headers: &[(String, String)]) -> Option<HeaderMap> {
    let parse =
        |(name, value): &(String, String)| Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?));
    // A `HeaderMap` panics when it grows too large.
    headers.iter().take(256).map(parse).collect()
}

fn with_headers<T>(request: RequestBuilder<T>, headers: &HeaderMap) -> RequestBuilder<T> {
    headers.iter().fold(request, |request, (name, value)| request.header(name, value))
}

fn initialize(uri: &Uri, headers: &HeaderMap, timeout: Duration) -> Result<(), String> {
    // A proxy or a redirect would take the token somewhere else.
    let config = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    let agent = Agent::from(config.max_idle_connections(0).timeout_global(Some(timeout)).build());
    let request = serde_json::json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "unreal-acp", "version": env!("CARGO_PKG_VERSION")},
    }});
    let response = with_headers(agent.post(uri), headers)
        .header("content-type", "application/json")
        .header("accept", "application/json, text/event-stream")
        .send(request.to_string())
        .map_err(|error| match error {
            ureq::Error::Timeout(_) => silent(timeout),
            ureq::Error::Io(error) if error.kind() == ErrorKind::ConnectionRefused => {
                "is down: nothing listens on that port".to_owned()
            }
            error => format!("cannot be reached: {error}"),
        })?;
    let (head, body) = response.into_parts();
    let outcome = match head.status.as_u16() {
        200..=299 => read_result(body, timeout),
        status @ (401 | 403) if headers.is_empty() => Err(format!("wants a token, and none was found (HTTP {status})")),
        status @ (401 | 403) => Err(format!("refused the token (HTTP {status})")),
        status @ 300..=399 => Err(format!("answered with a redirect (HTTP {status}), which is not followed")),
        status => Err(format!("answered with HTTP {status}")),
    };
    if let Some(session) = head.headers.get(SESSION_HEADER) {
        // A server may refuse to end sessions, which is no fault.
        _ = with_headers(agent.delete(uri), headers).header(SESSION_HEADER, session).call();
    }
    outcome
}

/// The reply is JSON or an event stream, and a stream may stay open after it.
fn read_result(body: Body, timeout: Duration) -> Result<(), String> {
    let mut reader = body.into_reader().take(MAX_REPLY_BYTES);
    let (mut reply, mut buffer) = (Vec::new(), [0; 16 << 10]);
    let wanted = b"\"protocolVersion\"";
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return Err("answered, but did not initialize as an MCP server does".to_owned()),
            Ok(count) => {
                reply.drain(..reply.len().saturating_sub(wanted.len()));
                reply.extend_from_slice(&buffer[..count]);
            }
            Err(error) => {
                return Err(match ureq::Error::from(error) {
                    ureq::Error::Timeout(_) => silent(timeout),
                    error => format!("broke off its answer: {error}"),
                });
            }
        }
        if memchr::memmem::find(&reply, wanted).is_some() {
            return Ok(());
        }
    }
}

fn silent(timeout: Duration) -> String {
    format!("did not answer within {} s", timeout.as_secs_f32())
}
