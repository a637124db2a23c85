use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use serde_json::json;

use crate::Environment;
use crate::http::Server;

/// A proxy and npm registry that refuses everything, so that an agent under test stays on this machine.
pub struct Offline {
    server: Server,
    refused: Arc<Mutex<Vec<String>>>,
}

impl Offline {
    pub fn start() -> Result<Self> {
        let refused = Arc::<Mutex<Vec<String>>>::default();
        let log = refused.clone();
        let server = Server::start(move |exchange| {
            log.lock().push(format!("{} {}", exchange.method, exchange.path));
            // npm takes a 404 as final, and retries most other failures for minutes.
            exchange.respond(404, &json!({"error": "the test rig is offline"}))
        })?;
        Ok(Self { server, refused })
    }

    /// The variables that send a program's traffic here, except what goes to loopback.
    pub fn environment(&self) -> Environment {
        let mut environment = Environment::from([("npm_config_registry".to_owned(), self.server.url().into())]);
        let proxies = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].map(|name| (name, self.server.url()));
        for (name, value) in proxies.into_iter().chain([("NO_PROXY", "127.0.0.1,localhost".to_owned())]) {
            environment.insert(name.to_lowercase(), value.clone().into());
            environment.insert(name.to_owned(), value.into());
        }
        environment
    }

    /// Each request so far, as `METHOD target`.
    pub fn refused(&self) -> Vec<String> {
        self.refused.lock().clone()
    }
}
