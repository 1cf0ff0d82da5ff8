//! The question put to a judge about one suggestion. Its answer only changes the order.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Relation;
use crate::judge::{Answer, Question, yes_or_no};

const MAX_TEXT_BYTES: usize = 4_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opinion {
    pub agrees: bool,
    #[serde(default)]
    pub why: Option<String>,
}

impl Answer for Opinion {
    const REQUEST: &str =
        "Do you agree? Give `agrees` as true or false, and `why` in one sentence.";
    const IS_ASKED_ALONE: bool = true;

    fn keys() -> Value {
        yes_or_no("agrees")
    }
}

pub fn question(relation: Relation, entry: &str, other: &str, evidence: &str) -> Question {
    let claim = match relation {
        Relation::Premise => {
            "The first note rests on the second: if the second proved false, the first would have \
             to be checked again. Being about the same thing is not enough."
        }
        Relation::Anchor => {
            "The second text is code that the first describes: if it changed, the first would have \
             to be checked again."
        }
        Relation::Replacement => {
            "The first note replaces the second: whoever follows the first should stop following \
             the second. Adding to it is not enough."
        }
    };
    let mut question = Question::new(&format!(
        "Here are two notes of a team, and why they seem related. Somebody says this of them: {claim}"
    ));
    for (label, text) in
        [("The first note", entry), ("The second note", other), ("The evidence", evidence)]
    {
        question.show(label, &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]);
    }
    question
}
