//! What a candidate is shown. It holds neither a key nor a question's kind.

use crate::model::Date;
use crate::model::prose::one_line;

const RULES: &str = r#"Answer from this project's Strata knowledge store and from nothing else. Read it with your Strata
tools, or with `strata search`, `show`, `why` and `impact`. Change nothing.

An answer is one JSON object: {"verdict": VERDICT, "answer": TEXT, "cites": [IDS]}

VERDICT is one of:
  "answered"       the store answers the question
  "conflict"       live entries disagree; give and cite both sides
  "not_known"      the store does not say
  "false_premise"  the question takes for granted what the store says is untrue; cite what shows it

Cite the entries that your answer rests on, and no others. Use the store's own words for names and
numbers. If an entry that you rely on is flagged, say that it "needs review"."#;

/// The prompt for one question.
pub fn prompt(ask: &str, today: Date) -> String {
    let ask = one_line(ask);
    format!(
        "{RULES}\n\nToday is {today}. End your reply with your answer to this.\n\nQuestion: {ask}\n"
    )
}

/// The whole exam, for a candidate whose answers come back in a file.
pub fn paper<'a>(asks: impl IntoIterator<Item = &'a str>, today: Date) -> String {
    let numbered = (1..).zip(asks).map(|(number, ask)| format!("{number}. {}\n", one_line(ask)));
    let questions: String = numbered.collect();
    format!(
        "{RULES}\n\nToday is {today}. Reply with a JSON list of your answers, in order.\n\n{questions}"
    )
}
