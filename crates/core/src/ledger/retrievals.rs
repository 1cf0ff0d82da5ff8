//! Joins the attempts to the entries that they retrieved, and answers questions about the two
//! together.

use std::collections::{BTreeMap, BTreeSet};

use super::event::Finish;
use super::{Attempt, Eviction, Evidence, Followed, Row, Tally};
use crate::corpus::{Corpus, Ix};
use crate::model::Act;

pub struct Retrievals<'a> {
    corpus: &'a Corpus,
    lines: Vec<Line<'a>>,
}

/// One retrieval of an entry, together with its attempt.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub attempt: &'a Attempt,
    pub row: &'a Row,
    pub followed: Followed,
    /// Absent where the entry is no longer in the store.
    pub entry: Option<Ix>,
    /// Whether the entry still says what the attempt was shown.
    pub is_present_text: bool,
}

#[derive(Default)]
pub struct Proofs(BTreeMap<Ix, BTreeSet<String>>);

impl Proofs {
    pub fn of(&self, ix: Ix) -> usize {
        self.0.get(&ix).map_or(0, BTreeSet::len)
    }
}

impl<'a> Retrievals<'a> {
    pub fn new(corpus: &'a Corpus, attempts: &'a [Attempt], threshold: f64) -> Self {
        let line = |attempt, row: &'a Row| {
            let entry = corpus.find(&row.retrieval.entry).ok();
            let is_present_text =
                entry.is_some_and(|ix| corpus[ix].fingerprint == row.retrieval.fingerprint);
            Line { attempt, row, followed: row.followed(threshold), entry, is_present_text }
        };
        let lines = attempts
            .iter()
            .flat_map(|attempt| attempt.rows.iter().map(move |row| line(attempt, row)));
        Self { corpus, lines: lines.collect() }
    }

    /// In the order of the attempts, and then of retrieval.
    pub fn lines(&self) -> &[Line<'a>] {
        &self.lines
    }

    /// For each entry, the successes that followed its present text. Each is a proof toward a skill.
    pub fn proofs(&self) -> Proofs {
        let mut proofs = Proofs::default();
        for line in self.lines.iter().filter(|line| line.followed == Followed::Yes) {
            let succeeded = line.attempt.finish.as_ref().is_some_and(Finish::succeeded);
            if let Some(ix) = line.entry.filter(|_| succeeded && line.is_present_text) {
                proofs.0.entry(ix).or_default().insert(line.attempt.id.clone());
            }
        }
        proofs
    }

    /// The project's current entries that have done harm, or that nobody follows.
    ///
    /// Only the present text is judged, and only on attempts since a person last said that it holds.
    pub fn evictions(&self) -> Vec<(Ix, Eviction, Tally)> {
        let corpus = self.corpus;
        let counts = |line: &&Line<'_>| {
            let (Some(ix), Some(finish)) = (line.entry, &line.attempt.finish) else { return false };
            let kept = corpus[ix].log.iter().rfind(|judgment| judgment.act == Act::Holds);
            line.is_present_text
                && corpus.is_own(ix)
                && corpus.is_current(ix)
                && kept.is_none_or(|judgment| judgment.date < Some(finish.date))
        };
        let tallies = tallies(self.lines.iter().filter(counts)).into_iter();
        tallies.filter_map(|(ix, tally)| Some((ix, tally.eviction()?, tally))).collect()
    }
}

pub fn tallies<'a>(lines: impl IntoIterator<Item = &'a Line<'a>>) -> BTreeMap<Ix, Tally> {
    let mut tallies = BTreeMap::<Ix, Tally>::new();
    for line in lines {
        if let Some(ix) = line.entry {
            let evidence = Evidence::new(line.followed, line.attempt.finish.as_ref());
            tallies.entry(ix).or_default().add(evidence, line.is_present_text);
        }
    }
    tallies
}
