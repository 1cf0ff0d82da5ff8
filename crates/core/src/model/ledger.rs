//! `[ledger]` in `strata.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LedgerSettings {
    /// The cosine of entry and trace from which the cosine says that the entry was followed.
    pub threshold: f64,
    /// How much of an entry and a trace the judge is shown at once.
    pub judge_bytes: usize,
    /// Whether `strata hooks agent` records each of an agent's sessions as an attempt.
    pub sessions: bool,
}

impl Default for LedgerSettings {
    fn default() -> Self {
        // The threshold is the best on half of the pairs in tests/fixtures/ledger, as a test checks.
        Self { threshold: 0.37, judge_bytes: 24_000, sessions: false }
    }
}
