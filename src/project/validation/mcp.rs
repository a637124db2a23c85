//! The check of the MCP servers.

use std::time::Duration;

use super::{Inputs, failure, pass, warning};
use crate::model::{Check, McpServer, McpTransport};
use crate::project::mcp::{self, Reach};

const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

/// The findings for all servers, with the verdict and the advice of the worst.
pub fn check(inputs: &Inputs) -> Check {
    let checks: Vec<Check> = inputs.servers.iter().map(|server| check_server(server, inputs.takes_http_mcp)).collect();
    let finding = checks.iter().map(|check| check.finding.as_str()).collect::<Vec<_>>().join(" ");
    match checks.into_iter().max_by_key(|check| check.verdict) {
        Some(worst) => Check { finding, ..worst },
        None => no_server(inputs),
    }
}

fn no_server(inputs: &Inputs) -> Check {
    let mut findings = mcp::discover(inputs.project, inputs.env).notices;
    findings.insert(0, "No MCP server is set up, so the agent cannot see or change the editor.".to_owned());
    let advice = "Set bEnableNativeMCP=True for the MCP bridge, or let Unreal's own MCP server start with the editor.";
    warning("mcp", findings.join(" "), advice)
}

fn check_server(server: &McpServer, takes_http: bool) -> Check {
    let name = &server.name;
    if !takes_http && matches!(server.transport, McpTransport::Http { .. }) {
        let finding = format!("This agent cannot use the MCP server {name}, which is served over HTTP.");
        return warning("mcp", finding, "Use another agent to see or change the editor.");
    }
    match mcp::probe(server, PROBE_TIMEOUT) {
        Ok(Reach::Answered) => pass("mcp", format!("The MCP server {name} answers and accepts us.")),
        Ok(Reach::NotChecked) => {
            let finding = format!("The MCP server {name} was not checked, as it does not use plain HTTP.");
            warning("mcp", finding, "Ask the agent to list its tools.")
        }
        Err(cause) => {
            failure("mcp", cause, "Start the server in the editor, check its port and token, then start a new session.")
        }
    }
}
