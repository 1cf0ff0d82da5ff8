//! Marks one answer against its key. No model is involved, so a mark never changes.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::question::{Answer, Key, Named};
use crate::corpus::Corpus;
use crate::model::Id;
use crate::model::prose::{count, excerpt, one_line, some_of};

/// How many entries an answer may cite beyond the key. It is enough for a chain of premises, but
/// not for citing at random.
pub const SPARE_CITATIONS: usize = 8;

/// Passes, or gives every way in which the answer falls short.
pub fn grade(key: &Key, answer: &Answer, corpus: &Corpus) -> Result<(), String> {
    let names = |ids: &[Id]| -> BTreeSet<Id> {
        ids.iter().map(|id| corpus.find(id).map_or(id.clone(), |ix| corpus.name(ix))).collect()
    };
    let (cited, wanted, barred) =
        (names(&answer.cites), names(&key.cites), names(&key.never_cites));
    let mut faults = Vec::new();
    if answer.verdict != key.verdict {
        faults.push(format!(
            "the verdict is {}, not {}",
            answer.verdict.name(),
            key.verdict.name()
        ));
    }
    let extra: Vec<_> = cited.difference(&wanted).collect();
    let invented =
        extra.iter().copied().filter(|id| corpus.find(id).is_err() && !barred.contains(*id));
    let wrong_ids: [(_, Vec<_>); 3] = [
        ("does not cite", wanted.difference(&cited).collect()),
        ("must not cite", cited.intersection(&barred).collect()),
        ("cites what is not in the store:", invented.collect()),
    ];
    for (fault, ids) in wrong_ids.into_iter().filter(|(_, ids)| !ids.is_empty()) {
        faults.push(format!("{fault} {}", some_of(ids, 5)));
    }
    // In a small store, an answer could cite every entry and still stay within that allowance.
    if extra.len() > SPARE_CITATIONS || extra.len() > 3 && cited.len() >= corpus.len() {
        faults.push(format!("cites {} beyond the key", count(extra.len(), "entry")));
    }
    let said = folded(&answer.answer);
    for wordings in &key.says {
        if !wordings.iter().any(|wording| said.contains(&folded(wording))) {
            faults.push(format!("does not say \"{}\"", excerpt(&wordings.join("\" or \""), 100)));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}

fn folded(text: &str) -> String {
    one_line(text).to_lowercase().nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;
    use crate::selftest::question::{Verdict, ids};

    fn mark(verdict: Verdict, answer: &str, cites: &str) -> Result<(), String> {
        let store = Fixture::new("old\nnew  former_ids: draft\nc\nd\ne\nf");
        let key = Key {
            verdict: Verdict::Answered,
            cites: vec![Id::new("new")],
            never_cites: vec![Id::new("old")],
            says: vec![vec!["Gateway B".into(), "the second".into()]],
        };
        let answer = Answer { verdict, answer: answer.into(), cites: ids(&[cites.into()]) };
        grade(&key, &answer, &store.corpus)
    }

    #[test]
    fn any_name_of_an_entry_and_any_wording_will_do() {
        for cites in ["NEW", "project:new", "draft", "new, c"] {
            assert_eq!(mark(Verdict::Answered, "It is gateway\n b.", cites), Ok(()), "{cites}");
        }
        assert_eq!(mark(Verdict::Answered, "The second one", "new"), Ok(()));
    }

    #[test]
    fn each_shortfall_fails_by_itself() {
        let fault = |verdict, answer, cites| mark(verdict, answer, cites).unwrap_err();
        assert_eq!(
            fault(Verdict::Conflict, "Gateway B", "new"),
            "the verdict is conflict, not answered"
        );
        assert_eq!(fault(Verdict::Answered, "Gateway B", "c"), "does not cite new");
        assert_eq!(fault(Verdict::Answered, "Gateway B", "new, old"), "must not cite old");
        assert_eq!(
            fault(Verdict::Answered, "Gateway B", "new, x"),
            "cites what is not in the store: x"
        );
        assert_eq!(
            fault(Verdict::Answered, "A", "new"),
            r#"does not say "Gateway B" or "the second""#
        );
        assert!(
            fault(Verdict::Answered, "Gateway B", "old,new,c,d,e,f")
                .ends_with("5 entries beyond the key")
        );
    }
}
