//! The tool that lists suggestions.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use strata_core::error::Result;
use strata_ops::suggesting::{Request, Suggestion, WORTH_A_LOOK, suggest};

use super::tool::{Call, Reply};

const DEFAULT_LIMIT: usize = 5;
const MAX_LIMIT: usize = 30;

/// Premises and replacements that nobody declared, each with its evidence. These are guesses: read both
/// entries, then give your verdicts to `answer_suggestions`.
#[derive(Deserialize, JsonSchema)]
pub struct Suggest {
    /// The `ref` of the entry to suggest for. Leave it out for the best in the whole project.
    id: Option<String>,
    /// How many of each kind to give: 5 by default, and at most 30.
    limit: Option<usize>,
}

impl Suggest {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let request = Request {
            ids: self.id.into_iter().collect(),
            limit: Some(self.limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT)),
            min_score: Some(WORTH_A_LOOK),
            ..Request::default()
        };
        let suggested = suggest(call.context, &request)?;
        let list = |all: &[Suggestion]| all.iter().map(for_an_agent).collect::<Vec<_>>();
        Ok(Reply::of(json!({
            "premises": list(&suggested.premises),
            "replacements": list(&suggested.replacements),
        })))
    }
}

/// An agent answers with a tool and not a command, so it is given that tool's arguments.
fn for_an_agent(suggestion: &Suggestion) -> Value {
    let Suggestion { pair, score, evidence, entry, other, .. } = suggestion;
    let mut shown = json!(pair);
    shown["score"] = json!((f64::from(*score) * 100.0).round() / 100.0);
    shown["evidence"] = json!(evidence);
    shown["entry"] = json!(entry);
    shown["other"] = json!(other);
    shown["answer"] = json!({"id": entry.id, "other": other.id, "relation": pair.relation()});
    shown
}
