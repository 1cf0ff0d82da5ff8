//! Answers a question with no model, from search, the graph and the two clocks.
//! It is given the question's text and nothing else, so it cannot see a key or a kind.

mod clause;
mod evidence;
mod history;
mod lexicon;
mod links;
mod query;
mod reading;
mod telling;
mod term;
mod when;
mod words;

use self::evidence::Evidence;
use self::lexicon::Cue;
use self::query::Query;
use self::term::Term;
use super::grade::SPARE_CITATIONS;
use super::question::{Answer, Verdict};
use crate::pure::corpus::{Corpus, Ix};
use crate::pure::sweep::Flags;

/// A runner-up is tried when the best match leads nowhere, if it scores this share of the best.
const CLOSE_SECOND: f32 = 0.75;

/// The store's read operations.
pub struct Reads<'a> {
    pub corpus: &'a Corpus,
    pub flags: &'a Flags,
    pub search: &'a dyn Fn(&str) -> Vec<Ix>,
    pub body: &'a dyn Fn(Ix) -> String,
}

/// A verdict and its grounds, the chief one first. There is always one.
struct Finding {
    verdict: Verdict,
    entries: Vec<Ix>,
}

impl Finding {
    fn answered(entries: Vec<Ix>) -> Self {
        Self { verdict: Verdict::Answered, entries }
    }

    fn false_premise(entries: Vec<Ix>) -> Self {
        Self { verdict: Verdict::FalsePremise, entries }
    }
}

pub fn answer(ask: &str, reads: &Reads) -> Answer {
    let query = Query::read(ask, reads.corpus.today());
    let evidence = Evidence::gather(&query, reads);
    let bar = evidence.candidates.first().map_or(0.0, |best| CLOSE_SECOND * evidence.score(*best));
    let mut contenders =
        evidence.candidates.iter().take(5).filter(|ix| evidence.score(**ix) >= bar);
    let Some(Finding { verdict, mut entries }) =
        survey(&evidence).or_else(|| contenders.find_map(|ix| follow(&evidence, *ix)))
    else {
        return Answer {
            verdict: Verdict::NotKnown,
            answer: "The store does not say.".into(),
            cites: Vec::new(),
        };
    };
    let mut seen = foldhash::HashSet::default();
    entries.retain(|ix| seen.insert(*ix));
    entries.truncate(SPARE_CITATIONS);
    let told: Vec<_> = entries.iter().map(|ix| telling::tell(reads, *ix)).collect();
    Answer { verdict, answer: told.join("\n"), cites: reads.corpus.names(entries) }
}

/// Answers a question with no subject, such as "what needs review?".
fn survey(evidence: &Evidence) -> Option<Finding> {
    let (query, corpus) = (evidence.query, evidence.corpus);
    let finding = if query.terms.iter().any(Term::is_telling) {
        return None;
    } else if query.has(Cue::Conflict) {
        Finding {
            verdict: Verdict::Conflict,
            entries: corpus.all().filter(|ix| !corpus.rivals(*ix).is_empty()).collect(),
        }
    } else {
        Finding::answered(
            evidence.reads.flags.flagged(corpus).filter(|_| query.has(Cue::Doubt)).collect(),
        )
    };
    (!finding.entries.is_empty()).then_some(finding)
}

/// The answer, supposing that the question is about this entry.
fn follow(evidence: &Evidence, best: Ix) -> Option<Finding> {
    let (query, corpus) = (evidence.query, evidence.corpus);
    let versions = history::versions(corpus, best);
    let chain = links::dependence(evidence, best, &versions);
    let is_chain = chain.is_some();
    let mut finding =
        chain.map(Finding::answered).or_else(|| history::resolve(evidence, best, &versions))?;
    let chief = finding.entries[0];
    if query.is_compound {
        links::bridge(evidence, &mut finding.entries);
    }
    for ix in finding.entries.clone() {
        finding.entries.extend(links::related(evidence, ix));
    }
    let missing = evidence.missing(&[&finding.entries, &versions, corpus.rivals(chief)].concat());
    if !is_chain && is_mistaken(evidence, chief, &missing) {
        return Some(Finding::false_premise(vec![chief]));
    }
    // Once a premise is shown to be false, what was asked on the strength of it needs no answer.
    let is_moot = |term: &Term| {
        finding.verdict == Verdict::FalsePremise
            && (query.asking_from > 0 && term.place >= query.asking_from
                || evidence.read(best).title_share >= 0.5)
    };
    let cost = |term: &Term| if is_moot(term) { 0.0 } else { evidence.cost(term, chief) };
    if !evidence.suffices(&missing, cost) {
        return None;
    }
    if finding.verdict == Verdict::Answered && !is_chain {
        let rivals = open_rivals(evidence, &finding);
        if !rivals.is_empty() {
            return Some(Finding {
                verdict: Verdict::Conflict,
                entries: [finding.entries, rivals].concat(),
            });
        }
        if query.has(Cue::Why) && corpus.is_current(chief) {
            finding.entries.extend(corpus.premises(chief));
        }
    }
    Some(finding)
}

/// The entries that dispute the answer. Asking where one side came from does not reopen the dispute.
fn open_rivals(evidence: &Evidence, finding: &Finding) -> Vec<Ix> {
    let (query, chief) = (evidence.query, finding.entries[0]);
    let is_in_period = |rival: &Ix| {
        query.period.is_none()
            || finding.entries.contains(rival)
            || evidence.corpus[*rival].valid_from < query.period.and_then(|period| period.to)
                && !query.has(Cue::Belief)
    };
    let is_beside_the_point = |rival: &Ix| {
        query.has(Cue::Source) && !query.has(Cue::Conflict) && evidence.singles_out(chief, *rival)
    };
    evidence
        .corpus
        .rivals(chief)
        .iter()
        .copied()
        .filter(|rival| is_in_period(rival) && !is_beside_the_point(rival))
        .collect()
}

/// Whether the question takes for granted what a live entry denies, or a value other than the entry's.
fn is_mistaken(evidence: &Evidence, ix: Ix, missing: &[usize]) -> bool {
    let query = evidence.query;
    let mut absent = missing.iter().map(|term| &query.terms[*term]);
    let has_other_value =
        absent.any(|term| term.role.is_value() && evidence.offers_value(ix, term.word.is_number()));
    let is_denied = evidence.read(ix).is_denied
        && evidence.corpus.is_current(ix)
        && !query.has_any(&[Cue::Negation, Cue::Trial, Cue::Change]);
    query.has(Cue::Presumption)
        && !query.is_yes_or_no
        && (has_other_value || is_denied)
        && evidence.suffices(missing, |term| {
            if has_other_value && term.role.is_value() { 0.0 } else { term.role.cost() }
        })
}
