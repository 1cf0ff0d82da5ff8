//! Weighs whether one entry has taken another's place.

use std::collections::BTreeSet;

use super::ranker::{Candidate, Ranker, Speaker, Study};
use super::signals::{Score, Signal, diminishing};
use super::wording::Sentence;
use crate::corpus::Ix;
use crate::model::{Entry, Standing};
use crate::search::neighbours::{TermKey, keep_best};
use crate::search::{Likeness, likeness};

/// Of the entries that name the studied one, so many are read for what they say of it.
const MAX_READ: usize = 12;
/// A notice such as "superseded by X" stands at the top.
const OPENING_BYTES: usize = 1_000;
/// Titles that share this much of their terms belong to one series.
const ALIKE_TITLES: f32 = 0.6;

/// Two entries, and what each says of the other.
struct Pair<'p> {
    new: &'p Entry,
    old: &'p Entry,
    new_on_old: &'p [Sentence],
    old_on_new: &'p [Sentence],
    /// Whether `new` is the later of the two.
    is_in_order: bool,
    old_named_by: usize,
}

/// The replacements that one entry may take part in.
#[derive(Default)]
pub struct Replacements {
    pub replaces: Vec<Candidate>,
    /// Each with the newer entry. The candidate's `other` is the studied one.
    pub replaced_by: Vec<(Ix, Candidate)>,
}

impl Ranker<'_> {
    /// Finding what replaced an entry costs more, and is needless where every entry is studied.
    pub fn replacements(&self, study: &Study<'_>, with_newer: bool) -> Replacements {
        let corpus = self.corpus;
        let read = self.namers_to_read(study, with_newer);
        let mut others: BTreeSet<Ix> = study.nearest.iter().map(|(other, _)| *other).collect();
        others.extend(study.named.keys().chain(&read).chain(self.with_subject_of(study.entry)));
        others
            .retain(|ix| Some(*ix) != study.ix && corpus.is_own(*ix) && !corpus[*ix].is_episode());
        let is_alike = |(other, _): &&(Ix, f32)| {
            shared_terms(&study.title_terms, self.title(*other)) >= ALIKE_TITLES
        };
        let series = study.nearest.iter().filter(is_alike).count();

        let mut found = Replacements::default();
        for other in others {
            let on_other = study.named.get(&other).map_or(&[][..], Vec::as_slice);
            let mut on_entry = Vec::new();
            if read.contains(&other) {
                let named = self.sentences(&self.text(other), |ix| Some(ix) == study.ix);
                on_entry = named.into_values().next().unwrap_or_default();
            }
            let is_live = |ix: Ix| corpus.standing(ix).is_live();
            if study.ix.is_none_or(is_live) && self.can_be_replaced(other) {
                let pair = Pair {
                    new: study.entry,
                    old: &corpus[other],
                    new_on_old: on_other,
                    old_on_new: &on_entry,
                    is_in_order: match study.ix {
                        Some(_) => is_later(study.entry, &corpus[other]),
                        None => !is_later(&corpus[other], study.entry),
                    },
                    old_named_by: self.named_by[other.index()].len(),
                };
                found.replaces.extend(self.weigh_pair(study, other, &pair, series));
            }
            if let Some(ix) = study.ix.filter(|ix| with_newer && self.can_be_replaced(*ix))
                && is_live(other)
            {
                let pair = Pair {
                    new: &corpus[other],
                    old: study.entry,
                    new_on_old: &on_entry,
                    old_on_new: on_other,
                    is_in_order: is_later(&corpus[other], study.entry),
                    old_named_by: self.named_by[ix.index()].len(),
                };
                if let Some(candidate) = self.weigh_pair(study, other, &pair, series) {
                    found.replaced_by.push((other, Candidate { other: ix, ..candidate }));
                }
            }
        }
        found
    }

    /// The most similar of the entries that name the studied one.
    fn namers_to_read(&self, study: &Study<'_>, with_newer: bool) -> Vec<Ix> {
        let Some(ix) = study.ix else { return Vec::new() };
        let mut namers = Vec::new();
        for &namer in &self.named_by[ix.index()] {
            if with_newer || !is_later(&self.corpus[namer], study.entry) {
                namers.push((namer, study.similarity(namer)));
            }
        }
        keep_best(&mut namers, MAX_READ);
        namers.into_iter().map(|(namer, _)| namer).collect()
    }

    /// It is live, or it is known to have ended and nobody has said what came after.
    fn can_be_replaced(&self, ix: Ix) -> bool {
        let standing = self.corpus.standing(ix);
        let lacks_a_successor = standing == Standing::Superseded
            && self.corpus.successors(ix).is_empty()
            && self.corpus[ix].superseded_by.is_empty();
        standing.is_live() || lacks_a_successor
    }

    fn weigh_pair(
        &self,
        study: &Study<'_>,
        other: Ix,
        pair: &Pair<'_>,
        series: usize,
    ) -> Option<Candidate> {
        let statement = pair.sentence(Sentence::says_replaces, Sentence::says_replaced_by);
        let hint = pair.sentence(Sentence::hints_at_replacing, Sentence::hints_at_being_replaced);
        if !pair.is_in_order && statement.is_none() && hint.is_none() {
            return None;
        }
        let mut score = Score::default();
        score.add(Signal::Replacement, true);
        score.add(Signal::SaysReplaces, statement.is_some());
        score.add(Signal::HintsAtReplacing, statement.is_none() && hint.is_some());
        score.add(Signal::NamesOld, !pair.new_on_old.is_empty() || statement.is_some());
        let opens_with_new = pair.old_on_new.iter().any(|one| one.name.start < OPENING_BYTES);
        score.add(Signal::OldOpensWithNew, opens_with_new);
        let past = pair.sentence(Sentence::speaks_of_the_past, Sentence::speaks_of_the_past);
        score.add(Signal::SpokenOfAsPast, past.is_some());

        let shared_title = shared_terms(&study.title_terms, self.title(other));
        score.add(Signal::MostSimilar, study.relative_similarity(other));
        score.add(Signal::SimilarText, study.similarity(other));
        score.add(Signal::SimilarTitle, shared_title);
        // In a series, such as the notes of each release, a changed number replaces nothing.
        let is_opposed = series == 1
            && shared_title >= ALIKE_TITLES
            && likeness(&pair.new.title, &pair.old.title) == Likeness::Opposed;
        score.add(Signal::OpposedTitle, is_opposed);

        score.add(Signal::OldIsMuchNamed, diminishing(pair.old_named_by));
        if let Some((new, old)) = pair.new.valid_from.zip(pair.old.valid_from) {
            score.add(Signal::YearsApart, (new.days_since(old).max(0) as f32 / 365.0).ln_1p());
        }
        let has_subject = pair.new.subject().is_some();
        score.add(Signal::SameSubject, has_subject && pair.new.subject() == pair.old.subject());

        let telling = statement.or(hint).or(past).or_else(|| pair.sentence(|_| true, |_| true));
        let quote = telling.map(|(speaker, sentence)| (speaker, sentence.span.clone()));
        Some(Candidate { other, score, quote, witness: None })
    }
}

impl<'p> Pair<'p> {
    /// The first sentence of the new entry that passes one test, or else of the old that passes the other.
    fn sentence(
        &self,
        in_new: fn(&Sentence) -> bool,
        in_old: fn(&Sentence) -> bool,
    ) -> Option<(Speaker, &'p Sentence)> {
        if let Some(sentence) = self.new_on_old.iter().find(|sentence| in_new(sentence)) {
            return Some((Speaker::Entry, sentence));
        }
        let sentence = self.old_on_new.iter().find(|sentence| in_old(sentence))?;
        Some((Speaker::Other, sentence))
    }
}

fn is_later(entry: &Entry, other: &Entry) -> bool {
    (entry.valid_from, entry.recorded) > (other.valid_from, other.recorded)
}

/// The share of their terms that two titles have in common.
fn shared_terms(title: &[TermKey], other: &[TermKey]) -> f32 {
    let shared = title.iter().filter(|term| other.contains(term)).count();
    2.0 * shared as f32 / (title.len() + other.len()).max(1) as f32
}
