use std::path::PathBuf;

/// Which agent the host asked for.
#[derive(Clone, Debug, Default)]
pub struct AgentSpec {
    /// A preset's name. With no program either, OpenCode.
    pub preset: Option<String>,
    /// An absolute path that replaces the preset's lookup; without a preset, a custom agent.
    pub program: Option<PathBuf>,
    /// After the preset's own arguments.
    pub args: Vec<String>,
    /// Set on top of the host's environment.
    pub env: Vec<(String, String)>,
}

/// A preset, and whether it is installed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentPreset {
    pub name: &'static str,
    pub title: &'static str,
    pub program: Option<PathBuf>,
    pub install_hint: &'static str,
}
