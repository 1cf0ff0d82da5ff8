//! What is put to a judge, and how its reply is read. Each command words its own questions.

mod prompt;
mod quoting;

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::prompt::Prompt;
pub use self::quoting::abridge;
use self::quoting::fenced;

/// The usual rule of thumb, since each model counts in its own way.
pub const BYTES_PER_TOKEN: usize = 4;
/// The most characters that are kept of the reason for a verdict.
pub const MAX_REASON: usize = 600;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Question {
    /// Questions with the same instructions can share a prompt.
    instructions: String,
    /// Each text in its fence, after its label.
    data: Vec<(String, String)>,
}

impl Question {
    pub fn new(instructions: &str) -> Self {
        Self { instructions: instructions.trim().into(), data: Vec::new() }
    }

    /// Adds a text as data. The label stands outside the fence, so it must be Strata's own words.
    pub fn show(&mut self, label: impl Display, text: &str) -> &mut Self {
        self.data.push((label.to_string(), fenced(text)));
        self
    }

    pub fn bytes(&self) -> usize {
        self.data.iter().map(|(label, quote)| label.len() + quote.len()).sum()
    }

    pub fn can_share_a_prompt_with(&self, other: &Self) -> bool {
        self.instructions == other.instructions
    }
}

/// What a judge gives for one question of some kind.
pub trait Answer: DeserializeOwned {
    /// The words that end the prompt, and say what to give.
    const REQUEST: &str;
    /// Whether users' commands expect one such question to a prompt, and give a bare answer.
    const IS_ASKED_ALONE: bool = false;

    /// The JSON Schema of each key.
    fn keys() -> Value;

    /// Whether it says enough to act on.
    fn is_complete(&self) -> bool {
        true
    }
}

/// The keys of an answer that is a yes or a no under `key`, with a reason.
pub fn yes_or_no(key: &str) -> Value {
    json!({key: {"type": "boolean"}, "why": {"type": "string", "maxLength": 200}})
}

/// What a judge says of a claim or of a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Holds,
    False,
    Unsure,
}

impl Verdict {
    pub fn schema() -> Value {
        json!({"type": "string", "enum": [Self::Holds, Self::False, Self::Unsure]})
    }
}
