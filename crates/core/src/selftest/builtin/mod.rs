//! Answers a question with no model, so that a bare `strata selftest` can check the store.
//!
//! It looks the question up with ordinary search, and reads out the best hit with what the graph and
//! the two clocks say about it. It is given the question's text and nothing else, so it cannot see
//! a key or a kind. It knows no synonyms and nothing about any one store.

mod describe;
mod wording;

use self::describe::describe;
use self::wording::Wording;
use super::grade::SPARE_CITATIONS;
use super::question::{Answer, Verdict};
use crate::corpus::{Corpus, Ix};
use crate::model::Standing;
use crate::search::{Query, Scored};
use crate::sweep::{Flags, breadth_first};

/// The best hit is taken as the question's subject when it has at least this share of the question.
const ENOUGH_OF_THE_QUESTION: f32 = 0.5;
/// A walk of the graph stops after this many entries, since a chain or a fan-out may be any size.
const MAX_REACHED: usize = 100;

/// The store's read operations.
pub struct Reads<'a> {
    pub corpus: &'a Corpus,
    pub flags: &'a Flags,
    /// The first hit that `strata search` would give.
    pub best_hit: &'a dyn Fn(&str) -> Option<Scored>,
    pub body: &'a dyn Fn(Ix) -> String,
}

pub fn answer(question: &str, reads: &Reads) -> Answer {
    let wording = Wording::new(question);
    let found = find_subject(&wording, reads).and_then(|subject| respond(&wording, subject, reads));
    let Some((verdict, mut cited)) = found else {
        let answer = "The store does not say.".into();
        return Answer { verdict: Verdict::NotKnown, answer, cites: Vec::new() };
    };
    cited.truncate(SPARE_CITATIONS);
    let descriptions: Vec<_> = cited.iter().map(|entry| describe(reads, *entry)).collect();
    Answer { verdict, answer: descriptions.join("\n"), cites: reads.corpus.names(cited) }
}

/// The entry that the question is about: the one whose title it quotes, or else the best hit.
fn find_subject(wording: &Wording, reads: &Reads) -> Option<Ix> {
    // An entry may share most of a question's words, and still not know the thing that it names.
    if wording.names().any(|name| (reads.best_hit)(name).is_none()) {
        return None;
    }
    if let Some(quoted) = reads.corpus.all().find(|ix| wording.quotes(&reads.corpus[*ix].title)) {
        return Some(quoted);
    }
    let hit = (reads.best_hit)(wording.text)?;
    if hit.coverage < ENOUGH_OF_THE_QUESTION {
        return None;
    }
    // Search puts a successor first even when the question has the words of what it replaced.
    match hit.via {
        Some(replaced) if wording.presumes_its_subject() => Some(replaced),
        _ => Some(hit.entry),
    }
}

/// The verdict, and the entries to cite for it.
fn respond(wording: &Wording, subject: Ix, reads: &Reads) -> Option<(Verdict, Vec<Ix>)> {
    let corpus = reads.corpus;
    if wording.asks_about_dependence() {
        return Some((Verdict::Answered, with_premises_and_dependents(corpus, subject)));
    }
    if let Some(cited) = versions_at_the_time_asked(wording, subject, corpus) {
        return (!cited.is_empty()).then_some((Verdict::Answered, cited));
    }
    let is_dead = corpus.standing(subject) == Standing::Disproven || corpus.has_ended(subject);
    if is_dead {
        let is_presumed = wording.presumes_its_subject();
        let verdict = if is_presumed { Verdict::FalsePremise } else { Verdict::Answered };
        return Some((verdict, [&[subject], corpus.live_ends(subject)].concat()));
    }
    let rivals = corpus.rivals(subject);
    let verdict = if rivals.is_empty() { Verdict::Answered } else { Verdict::Conflict };
    Some((verdict, [&[subject], rivals].concat()))
}

fn with_premises_and_dependents(corpus: &Corpus, subject: Ix) -> Vec<Ix> {
    let premises = breadth_first(subject, |entry| corpus.premises(entry));
    let dependents = breadth_first(subject, |entry| corpus.dependents(entry)).skip(1);
    premises.chain(dependents).take(MAX_REACHED).map(|step| step.entry).collect()
}

/// Which of the subject, its predecessors and its successors held at the time that the question
/// names. It is `None` when the question names no time.
fn versions_at_the_time_asked(wording: &Wording, subject: Ix, corpus: &Corpus) -> Option<Vec<Ix>> {
    let today = corpus.today();
    let period = wording.time_asked(today)?;
    let known_at = Query::of_text(&wording.outside_quotes).day_of_belief(today).unwrap_or(today);
    let versions = breadth_first(subject, |entry| {
        [corpus.predecessors(entry), corpus.successors(entry)].concat()
    });
    let held_then =
        |entry: &Ix| corpus.believed(*entry, known_at).is_some_and(|held| held.overlaps(period));
    Some(versions.take(MAX_REACHED).map(|step| step.entry).filter(held_then).collect())
}
