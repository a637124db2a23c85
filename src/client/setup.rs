//! What is read from the project before each start of the agent.

use crate::model::{Config, McpServer, McpTransport};
use crate::project::{Project, mcp, secrets};
use crate::redact::is_secret_name;

#[derive(Default)]
pub struct Setup {
    pub mcp_servers: Vec<McpServer>,
    pub secrets: Vec<String>,
    pub notices: Vec<String>,
}

impl Setup {
    pub fn discover(project: &Project, config: &Config) -> Self {
        let env = |name: &str| agent_variable(config, name);
        let mut setup =
            Self { mcp_servers: config.mcp_servers.clone(), secrets: secrets::known(project, &env), notices: vec![] };
        if setup.mcp_servers.is_empty() {
            let found = mcp::discover(project, &env);
            (setup.mcp_servers, setup.notices) = (Vec::from_iter(found.server), found.notices);
        }
        for server in &setup.mcp_servers {
            let (McpTransport::Http { headers: values, .. } | McpTransport::Stdio { env: values, .. }) =
                &server.transport;
            for (_, value) in values.iter().filter(|(name, _)| is_secret_name(name)) {
                // Of "Bearer abc", the token can turn up by itself.
                setup.secrets.extend(value.split(' ').next_back().map(str::to_owned));
            }
        }
        setup.secrets.extend_from_slice(&config.secrets);
        setup
    }
}

/// A variable as the agent would see it.
pub fn agent_variable(config: &Config, name: &str) -> Option<String> {
    let configured = config.agent.env.iter().rfind(|(known, _)| known == name);
    configured.map(|(_, value)| value.clone()).or_else(|| std::env::var(name).ok())
}
