//! `[agents]` in `strata.toml`: what a store lets agents do.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Agents {
    /// Whether an agent may judge an entry that needs review.
    pub clear_flags: bool,
}

impl Default for Agents {
    fn default() -> Self {
        Self { clear_flags: true }
    }
}
