//! The writes that an agent may propose, as JSON gives them: to an MCP tool, in a batch, or in the
//! inbox. Each wraps the request of the command that does the same, so the two cannot drift apart.
//!
//! The doc comments here are what an agent reads about each tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strata_core::error::{Error, Result};
use strata_core::model::Date;
use strata_core::model::prose::excerpt;

use super::arguments::parse;
use crate::Filing;
use crate::editing::amend::Amendment;
use crate::editing::answer::Answer;

/// Ids are as the project names them, whichever scope is written to.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "verb", rename_all = "snake_case")]
pub enum Write {
    Remember(Remember),
    Amend(Amend),
    Supersede(Supersede),
    Disprove(Disprove),
    StillHolds(StillHolds),
    AnswerSuggestions(AnswerSuggestions),
}

/// Propose an entry: one claim that could later prove false, not a standing rule. Search first. Dates are
/// YYYY-MM-DD.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["type", "title", "source"]))]
pub struct Remember {
    #[serde(flatten)]
    pub filing: Filing,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// `project` (default) or a shared store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
}

/// Propose to edit an entry that is still broadly true. Give only the keys of `remember` that change; a
/// list replaces the old one.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Amend {
    pub id: String,
    pub why: String,
    #[serde(flatten)]
    pub amendment: Amendment,
}

/// Propose to end an entry that is no longer true, at `valid_to`. Name its successor in `with`, or file one
/// with `title`, `source` and other keys of `remember`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Supersede {
    pub id: String,
    pub why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successor_id: Option<String>,
    #[serde(flatten)]
    pub filing: Filing,
}

/// Propose to record that an entry never was true.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Disprove {
    pub id: String,
    pub why: String,
}

/// Propose to clear the flag of an entry that you checked, in the order of `review_queue`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StillHolds {
    pub id: String,
    pub why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub review_by: Option<Date>,
    /// If its code has moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchors: Option<Vec<String>>,
    /// The rest of its `step`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub together_with: Option<Vec<String>>,
}

/// Propose to accept or dismiss what `suggest` gave.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AnswerSuggestions {
    /// Each suggestion's `answer`, plus `accept`.
    pub answers: Vec<Answer>,
    pub why: String,
}

impl Write {
    /// Reads an object with a `verb`, which is `remember` by default, and that verb's arguments.
    pub fn from_json(value: Value) -> Result<Self> {
        let Value::Object(mut arguments) = value else {
            return Err(Error::new("a proposal must be a JSON object")
                .help(r#"write it as {"type": "fact", "title": "…", "source": "…"}"#));
        };
        let verb = arguments.shift_remove("verb").unwrap_or_else(|| "remember".into());
        match verb.as_str().unwrap_or_default() {
            verb @ "remember" => parse(verb, &arguments).map(Self::Remember),
            verb @ "amend" => parse(verb, &arguments).map(Self::Amend),
            verb @ "supersede" => parse(verb, &arguments).map(Self::Supersede),
            verb @ "disprove" => parse(verb, &arguments).map(Self::Disprove),
            verb @ "still_holds" => parse(verb, &arguments).map(Self::StillHolds),
            verb @ "answer_suggestions" => parse(verb, &arguments).map(Self::AnswerSuggestions),
            _ => Err(Error::new(format!("there is no verb {}", excerpt(&verb.to_string(), 60)))
                .help(
                    "use remember, amend, supersede, disprove, still_holds or answer_suggestions",
                )),
        }
    }
}
