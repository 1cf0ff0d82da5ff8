//! The questions file.

use serde_json::Value as Json;

use super::{Source, unfenced};
use crate::error::Result;
use crate::model::Id;
use crate::model::prose::{excerpt, nearest, one_line};
use crate::selftest::question::{Key, Kind, Named, Question, Verdict, ids};
use crate::syntax::yaml::Node;

const QUESTION_KEYS: &[&str] = &["kind", "ask", "expect"];
const EXPECT_KEYS: &[&str] = &["verdict", "cites", "never_cites", "says"];
const QUESTION_FORM: &str =
    "a question is `- {kind: recall, ask: TEXT, expect: {verdict: answered, cites: [ID]}}`";

pub fn read_questions(name: &str, text: &str) -> Result<Vec<Question>> {
    let source = Source { name, text: &unfenced(text) };
    let root = source.parse("quote any text that holds `: `, ` #` or a bracket")?;
    let items = root.get("questions").unwrap_or(&root).items();
    if items.is_empty() {
        return Err(source.error(0, "there are no questions").help(QUESTION_FORM));
    }
    items.iter().map(|item| source.question(item)).collect()
}

/// Values are written as JSON, which is YAML in which any text stays text.
pub fn write_questions(questions: &[Question]) -> String {
    let write = |Question { kind, ask, expect }: &Question| {
        let (kind, ask, verdict) = (kind.name(), Json::from(ask.as_str()), expect.verdict.name());
        let mut yaml = format!("- kind: {kind}\n  ask: {ask}\n  expect:\n    verdict: {verdict}\n");
        let named = |ids: &[Id]| ids.iter().map(|id| id.as_str().into()).collect();
        let wordings = |any: &Vec<String>| match &any[..] {
            [only] => only.as_str().into(),
            _ => any.clone().into(),
        };
        let lists: [(_, Vec<Json>); 3] = [
            ("cites", named(&expect.cites)),
            ("never_cites", named(&expect.never_cites)),
            ("says", expect.says.iter().map(wordings).collect()),
        ];
        for (key, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
            yaml += &format!("    {key}: {}\n", Json::Array(items));
        }
        yaml
    };
    questions.iter().map(write).collect::<Vec<_>>().join("\n")
}

impl Source<'_> {
    fn question(&self, node: &Node) -> Result<Question> {
        let (kind, ask) =
            (self.word::<Kind>(node, "kind")?, self.text_of(self.field(node, "ask")?)?);
        let expect = self.field(node, "expect")?;
        let verdict = self.word::<Verdict>(expect, "verdict")?;
        self.refuse_strays(node)?;
        let texts = |list: &Node| {
            list.items().iter().map(|item| self.text_of(item)).collect::<Result<Vec<_>>>()
        };
        let cited = |key| expect.get(key).map_or(Ok(Vec::new()), texts).map(|texts| ids(&texts));
        let phrases = expect
            .get("says")
            .map_or(&[][..], Node::items)
            .iter()
            .filter(|any| !any.items().is_empty());
        let says = phrases.map(texts).collect::<Result<_>>()?;
        Ok(Question {
            kind,
            ask,
            expect: Key {
                verdict,
                cites: cited("cites")?,
                never_cites: cited("never_cites")?,
                says,
            },
        })
    }

    /// A misspelt, misplaced or repeated key would be a check that silently never runs.
    fn refuse_strays(&self, question: &Node) -> Result<()> {
        let same = crate::model::Key::same_name;
        let expected = question.get("expect").map_or(&[][..], Node::pairs);
        for (pairs, known, is_open) in
            [(question.pairs(), QUESTION_KEYS, true), (expected, EXPECT_KEYS, false)]
        {
            let mut unused = known.to_vec();
            for pair in pairs {
                let is_among = |keys: &[&str]| keys.iter().any(|key| same(key, &pair.key));
                if is_among(&unused) {
                    unused.retain(|key| !same(key, &pair.key));
                } else if !is_open || is_among(QUESTION_KEYS) || is_among(EXPECT_KEYS) {
                    let meant =
                        nearest(&pair.key, unused).map(|key| format!("did you mean `{key}`?"));
                    let usual = || format!("`expect` holds {}, each once", EXPECT_KEYS.join(", "));
                    let problem = format!("`{}` does not belong here", excerpt(&pair.key, 40));
                    return Err(self
                        .error(pair.key_span.start, &problem)
                        .help(meant.unwrap_or_else(usual)));
                }
            }
        }
        Ok(())
    }

    fn field<'n, 't>(&self, map: &'n Node<'t>, key: &str) -> Result<&'n Node<'t>> {
        let missing = || {
            self.error(map.span.start, &format!("this question has no `{key}`")).help(QUESTION_FORM)
        };
        map.get(key).filter(|value| !value.is_blank()).ok_or_else(missing)
    }

    fn text_of(&self, node: &Node) -> Result<String> {
        let not_text =
            || self.error(node.span.start, "text is expected here").help("put it in quotes");
        node.text().map(one_line).filter(|text| !text.is_empty()).ok_or_else(not_text)
    }

    fn word<T: Named>(&self, map: &Node, key: &str) -> Result<T> {
        let node = self.field(map, key)?;
        let word = self.text_of(node)?;
        let problem = format!("`{}` is not a {key}", excerpt(&word, 40));
        T::named(&word).ok_or_else(|| {
            self.error(node.span.start, &problem).help(format!("use one of {}", T::choices()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWO: &str = "
- kind: Multi_Hop
  ask: 'Why: \"007\"?'
  note: Other keys are the author's.
  expect: {verdict: answered, cites: [007, 1.10], never-cites: no, says: [a, [b, c]]}
- {kind: abstention, ask: Who?, expect: {verdict: not known}}";

    #[test]
    fn questions_are_read_as_typed_and_survive_being_written() {
        let questions = read_questions("q", TWO).unwrap();
        let Key { cites, never_cites, says, .. } = &questions[0].expect;
        assert_eq!(
            format!("{cites:?} {never_cites:?} {says:?}"),
            r#"["007", "1.10"] ["no"] [["a"], ["b", "c"]]"#
        );
        assert_eq!(read_questions("q", &write_questions(&questions)).unwrap(), questions);
    }

    #[test]
    fn a_malformed_question_is_refused_with_its_line() {
        let problem = |text: &str| read_questions("q", text).unwrap_err().message;
        let with = |rest: &str| problem(&format!("- kind: recall\n  ask: Why?\n  expect:\n{rest}"));
        assert_eq!(problem("# nothing"), "q:1: there are no questions");
        assert_eq!(problem("- kind: quiz"), "q:1: `quiz` is not a kind");
        assert_eq!(problem("- kind: recall\n  ask: [a]"), "q:2: text is expected here");
        assert!(problem("- kind: recall\n  ask: a: b").starts_with("q:2: "));
        assert_eq!(with("    cites: a"), "q:4: this question has no `verdict`");
        assert_eq!(with("    verdict: conflict\n    cite: a"), "q:5: `cite` does not belong here");
        assert_eq!(with("    verdict: conflict\n  cites: a"), "q:5: `cites` does not belong here");
        assert_eq!(
            with("    verdict: conflict\n    verdict: a"),
            "q:5: `verdict` does not belong here"
        );
    }
}
