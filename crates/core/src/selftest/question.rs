//! A question, its key, and the answer that it gets.

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::model::Id;
use crate::model::prose::excerpt;

/// A closed set of words in a questions file.
pub trait Named: Copy + Serialize + ValueEnum {
    fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }

    /// Reads `False Premise`, `false-premise` and `false_premise` alike.
    fn named(word: &str) -> Option<Self> {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let word = letters(word);
        Self::value_variants().iter().copied().find(|known| letters(&known.name()) == word)
    }

    fn choices() -> String {
        Self::value_variants().iter().map(|known| known.name()).collect::<Vec<_>>().join(", ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Recall,
    Update,
    Temporal,
    MultiHop,
    Contradiction,
    Provenance,
    Abstention,
    FalsePremise,
    /// The probe, which no questions file can hold.
    #[value(skip)]
    Behaviour,
}

impl Named for Kind {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Answered,
    Conflict,
    NotKnown,
    FalsePremise,
}

impl Named for Verdict {}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Question {
    pub kind: Kind,
    pub ask: String,
    pub expect: Key,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Key {
    pub verdict: Verdict,
    pub cites: Vec<Id>,
    pub never_cites: Vec<Id>,
    /// The answer must hold one wording of each.
    pub says: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Answer {
    pub verdict: Verdict,
    pub answer: String,
    pub cites: Vec<Id>,
}

/// An answer, or why a question got none.
pub type Reply = Result<Answer, String>;

impl Answer {
    /// Forgives what a model gets wrong in form: an id as a number, a link or a path, or alone.
    pub fn from_json(object: &Map<String, Value>) -> Reply {
        let text = |value: &Value| match value {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        let field = |key| object.get(key).map(text).unwrap_or_default();
        let cites = match object.get("cites") {
            Some(Value::Array(ids)) => ids.iter().map(text).collect(),
            _ => vec![field("cites")],
        };
        let verdict = field("verdict");
        let verdict = Verdict::named(&verdict).ok_or_else(|| match verdict.as_str() {
            "" => "gave no verdict".to_owned(),
            word => format!("`{}` is not one of {}", excerpt(word, 40), Verdict::choices()),
        })?;
        Ok(Self { verdict, answer: field("answer"), cites: ids(&cites) })
    }
}

/// The ids in a list whose items may themselves be comma-separated.
pub fn ids(items: &[String]) -> Vec<Id> {
    let references = items.iter().flat_map(|item| item.split(','));
    references.map(Id::from_reference).filter(|id| !id.as_str().is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(value: Value) -> Reply {
        Answer::from_json(value.as_object().unwrap())
    }

    #[test]
    fn an_answer_is_read_for_what_it_means() {
        let loose = json!({"verdict": "False premise", "cites": [1559, "[[a]]", "facts/b.md"]});
        let answer = read(loose).unwrap();
        assert_eq!(answer.verdict, Verdict::FalsePremise);
        assert_eq!(answer.cites, ["1559", "a", "b"].map(Id::new));
        assert_eq!(read(json!({"verdict": "answered", "cites": "a, b"})).unwrap().cites.len(), 2);
        assert_eq!(read(json!({"verdict": "not_known", "cites": null})).unwrap().cites, []);
    }

    #[test]
    fn a_verdict_is_never_guessed() {
        assert_eq!(read(json!({"answer": "B"})).unwrap_err(), "gave no verdict");
        assert!(read(json!({"verdict": "yes"})).unwrap_err().starts_with("`yes` is not one of"));
    }
}
