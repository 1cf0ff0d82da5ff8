//! The tool that lists suggestions.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use strata_core::error::Result;
use strata_core::suggest::{LIKELY, Relation};
use strata_ops::suggesting::{AnchorSuggestion, Request, Suggestion, suggest};

use super::tool::{Call, Reply};

const DEFAULT_LIMIT: usize = 5;
const MAX_LIMIT: usize = 30;

/// Guesses at undeclared premises, replacements and anchors, for one entry or all. Check them, then call
/// `answer_suggestions`.
#[derive(Deserialize, JsonSchema)]
pub struct Suggest {
    id: Option<String>,
    limit: Option<usize>,
}

impl Suggest {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let request = Request {
            ids: self.id.into_iter().collect(),
            limit: Some(self.limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT)),
            min_score: self.limit.is_none().then_some(LIKELY),
            ..Request::default()
        };
        let suggested = suggest(call.context, &request)?;
        let list = |all: &[Suggestion]| all.iter().map(for_an_agent).collect::<Vec<_>>();
        Ok(Reply::of(json!({
            "premises": list(&suggested.premises),
            "replacements": list(&suggested.replacements),
            "anchors": suggested.anchors.iter().map(anchor_for_an_agent).collect::<Vec<_>>(),
        })))
    }
}

/// An agent answers with a tool and not a command, so it is given that tool's arguments.
fn for_an_agent(suggestion: &Suggestion) -> Value {
    let Suggestion { pair, score, evidence, entry, other, .. } = suggestion;
    let mut shown = json!(pair);
    shown["score"] = rounded(*score);
    shown["evidence"] = json!(evidence);
    shown["entry"] = json!(entry);
    shown["other"] = json!(other);
    shown["answer"] = json!({"id": entry.id, "other": other.id, "relation": pair.relation()});
    shown
}

fn anchor_for_an_agent(AnchorSuggestion { id, offer, entry, .. }: &AnchorSuggestion) -> Value {
    let mut shown = json!(offer.to(id));
    shown["score"] = rounded(offer.score);
    shown["evidence"] = json!(offer.evidence);
    shown["entry"] = json!(entry);
    shown["answer"] = json!({"id": id, "other": offer.anchor, "relation": Relation::Anchor});
    if let Some(wide) = &offer.in_place_of {
        shown["answer"]["in_place_of"] = json!(wide);
    }
    shown
}

fn rounded(score: f32) -> Value {
    json!((f64::from(score) * 100.0).round() / 100.0)
}
