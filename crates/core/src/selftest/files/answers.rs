//! The answers file.

use serde_json::Value as Json;

use super::{Source, unfenced};
use crate::error::Result;
use crate::model::prose::{count, one_line};
use crate::selftest::question::{Answer, Question, Reply};
use crate::syntax::yaml::{Node, Value};

const ANSWER_FORM: &str = r#"give a list of {"verdict", "answer", "cites"}, in the order of the questions or each with its "ask""#;

/// One reply for each question, from JSON, JSON Lines or YAML.
pub fn read_answers(name: &str, text: &str, questions: &[Question]) -> Result<Vec<Reply>> {
    let source = Source { name, text: &unfenced(text) };
    let documents = match serde_json::Deserializer::from_str(source.text).into_iter().collect() {
        Ok(documents) => documents,
        Err(_) => vec![json_of(&source.parse(ANSWER_FORM)?)],
    };
    let given: Vec<&Json> = documents.iter().flat_map(listed).collect();
    if !given.iter().any(|answer| answer.get("verdict").is_some()) {
        return Err(source.error(0, "there are no answers").help(ANSWER_FORM));
    }
    let wording = |ask: &str| one_line(ask).to_lowercase();
    let ask_of = |answer: &Json| answer.get("ask").and_then(Json::as_str).map(wording);
    let by_ask: foldhash::HashMap<_, _> =
        given.iter().filter_map(|answer| Some((ask_of(answer)?, *answer))).collect();
    if by_ask.is_empty() && given.len() > questions.len() {
        let problem =
            format!("{} for {}", count(given.len(), "answer"), count(questions.len(), "question"));
        return Err(source
            .error(0, &problem)
            .help("name the exam that they answer with --questions or --set"));
    }
    let reply = |(place, question): (usize, &Question)| {
        let in_place = given.get(place).filter(|answer| ask_of(answer).is_none());
        let answer =
            in_place.or(by_ask.get(&wording(&question.ask))).and_then(|answer| answer.as_object());
        Answer::from_json(answer.ok_or("no answer was given")?)
    };
    Ok(questions.iter().enumerate().map(reply).collect())
}

fn listed(document: &Json) -> &[Json] {
    match document.get("answers").unwrap_or(document) {
        Json::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

fn json_of(node: &Node) -> Json {
    match &node.value {
        Value::Null => Json::Null,
        Value::Text(text) => text.as_ref().into(),
        Value::List(items) => items.iter().map(json_of).collect(),
        Value::Map(pairs) => {
            pairs.iter().map(|pair| (pair.key.to_lowercase(), json_of(&pair.value))).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::selftest::files::read_questions;
    use crate::selftest::question::Verdict::{Answered, Conflict};

    const TWO: &str = "
- {kind: recall, ask: Why?, expect: {verdict: answered}}
- {kind: abstention, ask: Who?, expect: {verdict: not_known}}";

    #[test]
    fn answers_are_matched_by_their_question_or_their_place() {
        let questions = read_questions("q", TWO).unwrap();
        let verdicts = |text| -> Vec<_> {
            let replies = read_answers("a", text, &questions).unwrap();
            replies.into_iter().map(|reply| reply.ok().map(|answer| answer.verdict)).collect()
        };
        for both in [
            "```json\n[{\"verdict\": \"conflict\"}, {\"verdict\": \"answered\"}]\n```",
            "{\"verdict\": \"conflict\"}\n{\"verdict\": \"answered\"}",
            "answers:\n- verdict: conflict\n- verdict: answered",
        ] {
            assert_eq!(verdicts(both), [Some(Conflict), Some(Answered)], "{both}");
        }
        assert_eq!(verdicts("- {ask: WHO?, verdict: conflict}"), [None, Some(Conflict)]);
        assert_eq!(verdicts("[7, {\"verdict\": \"conflict\"}]"), [None, Some(Conflict)]);
        let problem = |text| read_answers("a", text, &questions).unwrap_err().message;
        assert_eq!(problem("Sorry."), "a:1: there are no answers");
        assert_eq!(problem("[{verdict: a}, {}, {}]"), "a:1: 3 answers for 2 questions");
    }
}
