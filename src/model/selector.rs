/// What a selector chooses.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SelectorKind {
    #[default]
    Other,
    Model,
    /// The agent or mode.
    Mode,
    Thinking,
    /// Another setting of the model; show it near the model.
    ModelSetting,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub value: String,
    pub name: String,
    pub description: String,
    /// The agent's group, or a model's provider.
    pub group: String,
    pub context_tokens: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector {
    pub key: String,
    pub name: String,
    pub description: String,
    pub kind: SelectorKind,
    /// Its choices are `true` and `false`.
    pub is_switch: bool,
    pub value: String,
    pub choices: Vec<Choice>,
}
