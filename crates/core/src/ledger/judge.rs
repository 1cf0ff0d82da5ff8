//! The question put to a judge: did this trace follow this advice?

use serde::Deserialize;
use serde_json::Value;

use crate::judge::{Answer, Question, abridge, yes_or_no};

const MIN_ROOM: usize = 1_500;

#[derive(Debug, Deserialize)]
pub struct Finding {
    pub followed: bool,
    #[serde(default)]
    pub why: Option<String>,
}

impl Answer for Finding {
    const REQUEST: &str = "Did the trace follow the advice? Give `followed` as true or false, and \
                           `why` in one sentence.";
    const IS_ASKED_ALONE: bool = true;

    fn keys() -> Value {
        yes_or_no("followed")
    }
}

/// The kit's instructions for a skill.
pub fn instructions(skill: &str) -> Option<&'static str> {
    strata_kit::JUDGES.get_file(format!("{skill}.md"))?.contents_utf8()
}

/// Shows at most about `room` bytes of advice and trace. It tells nothing of the outcome, which would sway a judge.
pub fn question(instructions: &str, advice: &str, trace: &str, room: usize) -> Question {
    let room = room.max(MIN_ROOM);
    let advice = &advice[..advice.floor_char_boundary(room / 3)];
    let mut question = Question::new(instructions);
    question.show("The advice", advice);
    question.show("The trace", &abridge(trace, advice, room - advice.len()));
    question
}
