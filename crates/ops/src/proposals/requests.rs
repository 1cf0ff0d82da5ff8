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

/// Propose a new entry: one claim that could later prove false. Search first. It is written once the
/// user confirms it. Rules that always apply belong in the agent's instructions, not here.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["type", "title", "source"]))]
pub struct Remember {
    #[serde(flatten)]
    pub filing: Filing,
    /// A slug; by default made from the title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// `project` (the default), or a mounted store such as `host` or `fleet`, which other projects read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
}

/// Propose to edit an entry that is still broadly true. Give only what changes; a list replaces the
/// entry's own. With `holds`, this also clears its flag. It is written once the user confirms it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Amend {
    /// The `ref` of the entry to edit.
    pub id: String,
    /// What you found, for the entry's log.
    pub why: String,
    #[serde(flatten)]
    pub amendment: Amendment,
}

/// Propose to end an entry that was true and no longer is, which flags all that rests on it. Name its
/// successor under `with`, or give a `title` and `source` to file one. `valid_to` is the old entry's
/// end, and the other fields describe the new one, which takes over what they leave unsaid. It is
/// written once the user confirms it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Supersede {
    /// The `ref` of the entry that has ended.
    pub id: String,
    /// What changed, for the entry's log.
    pub why: String,
    /// The `ref` of an entry, already filed, that replaces it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    /// A slug for a new successor; by default made from its title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successor_id: Option<String>,
    #[serde(flatten)]
    pub filing: Filing,
}

/// Propose to record that an entry never was true, which flags all that rests on it. It stays as a known
/// dead end. It is written once the user confirms it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Disprove {
    /// The `ref` of the entry that was wrong.
    pub id: String,
    /// The evidence against it, for the entry's log.
    pub why: String,
}

/// Propose to clear one entry's flag, because you checked it and it is still true. Take entries in the order of
/// `review_queue`. The log will say that an agent judged it. It is written once the user confirms it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StillHolds {
    /// The `ref` of one flagged entry.
    pub id: String,
    /// What you checked, and why it holds without the premise that fell.
    pub why: String,
    /// When it next needs review, as YYYY-MM-DD.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub review_by: Option<Date>,
    /// Where the code that it describes now is, if that has moved or cannot be found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchors: Option<Vec<String>>,
    /// The other entries of its `step` in the queue. Entries that rest on each other are judged together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub together_with: Option<Vec<String>>,
}

/// Propose to accept or dismiss what `suggest` gave. Accepting a premise or an anchor adds it, and
/// accepting a replacement supersedes the old entry. They are written once the user confirms them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AnswerSuggestions {
    /// At most 30: the `answer` of each suggestion, with `accept` added.
    pub answers: Vec<Answer>,
    /// What you checked, for the entries' logs.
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
