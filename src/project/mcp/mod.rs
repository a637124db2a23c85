//! The editor's MCP server: where the project's settings say it is, and whether it answers.

mod probe;
mod settings;
#[cfg(test)]
mod tests;

pub use probe::{Reach, probe};
pub(super) use settings::TOKEN_FILE;
pub use settings::{Discovery, discover};
