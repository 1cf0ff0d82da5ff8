//! `[agents]` in `strata.toml`: what a store lets agents do.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Agents {
    /// Whether an agent may judge an entry that needs review.
    pub clear_flags: bool,
    /// Whether an agent may file new entries with no confirmation: in the project's own scope, as assumed.
    pub direct_writes: bool,
    /// What `strata hooks agent` tells an agent.
    pub hooks: AgentHooks,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AgentHooks {
    /// The briefing, at the start of a session or a subagent and after compaction.
    pub briefing: bool,
    /// The entries that clearly bear on a prompt.
    pub prompts: bool,
    /// The claims that are anchored in a file, when it is read or edited.
    pub files: bool,
    /// The claims that an edit has just put in doubt.
    pub edits: bool,
    /// At the end of a session that raised flags, a request to judge them.
    pub stop: bool,
}

impl Default for Agents {
    fn default() -> Self {
        Self { clear_flags: true, direct_writes: false, hooks: AgentHooks::default() }
    }
}

impl Default for AgentHooks {
    fn default() -> Self {
        Self { briefing: true, prompts: true, files: true, edits: true, stop: true }
    }
}
