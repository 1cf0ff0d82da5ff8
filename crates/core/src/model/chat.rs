//! How `strata.toml` names a language model.

use schemars::JsonSchema;
use serde::Deserialize;

/// Either `url` or `command`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChatSettings {
    /// The base of an OpenAI-compatible API, such as `http://127.0.0.1:8080/v1`.
    pub url: Option<String>,
    /// The name by which that API knows the model.
    pub model: Option<String>,
    /// A shell command that reads a prompt and prints the answer, or `claude` or `codex` for that agent.
    pub command: Option<String>,
    /// Seconds for one answer.
    pub timeout: Option<u64>,
    /// The most tokens in one answer.
    pub max_tokens: Option<u32>,
}
