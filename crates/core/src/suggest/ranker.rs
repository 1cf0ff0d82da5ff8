//! What is gathered about a store, and about one entry, before any pair is weighed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

use super::offer::doubt_about_names;
use super::signals::Score;
use super::wording::Sentence;
use super::{Dismissal, Relation};
use crate::corpus::{Corpus, Ix};
use crate::model::{Anchor, Entry};
use crate::search::Index;
use crate::search::neighbours::{Neighbours, Resemblance, TermKey, keep_best, term_keys};
use crate::syntax::citations::citations;

/// The most similar entries are candidates, though nothing else speaks for them.
const MAX_NEAREST: usize = 24;
/// Past this many, one more sentence with the same name tells nothing new.
const MAX_SENTENCES: usize = 24;
/// Names that are closer than this are one mention, as the text and the target of a link are.
const SAME_MENTION_BYTES: usize = 30;
/// Two entries of one store have about this cosine even where they are unrelated.
const CHANCE_COSINE: f32 = 0.4;
const MEANING_WEIGHT: f32 = 0.5;

/// What the ranker needs from outside the corpus.
pub trait Sources: Sync {
    fn body(&self, ix: Ix) -> String;

    fn is_dismissed(&self, dismissal: &Dismissal) -> bool;

    /// The cosine of an entry's vector with each other's. It is empty where there are no vectors.
    fn cosines(&self, ix: Ix) -> Vec<(Ix, f32)>;
}

pub struct Ranker<'a> {
    pub(super) corpus: &'a Corpus,
    pub(super) sources: Box<dyn Sources + 'a>,
    neighbours: Neighbours<'a>,
    /// By entry: those that its text names, and those whose text names it.
    pub(super) names: Vec<Vec<Ix>>,
    pub(super) named_by: Vec<Vec<Ix>>,
    /// By entry: how many of those with premises name it and do not declare it.
    pub(super) passed_over: Vec<u32>,
    /// By entry: how many declare it.
    pub(super) dependents: Vec<u32>,
    pub(super) doubt_about_names: f32,
    by_subject: OnceLock<HashMap<&'a str, Vec<Ix>>>,
    by_anchored_file: OnceLock<HashMap<&'a str, Vec<Ix>>>,
    titles: Vec<OnceLock<Vec<TermKey>>>,
}

/// One entry's text, with all that it names and resembles.
pub struct Study<'e> {
    /// `None` for an entry that is about to be filed.
    pub(super) ix: Option<Ix>,
    pub(super) entry: &'e Entry,
    pub(super) title_terms: Vec<TermKey>,
    pub(super) resemblance: Resemblance,
    /// Most similar first.
    pub(super) nearest: Vec<(Ix, f32)>,
    pub(super) named: BTreeMap<Ix, Vec<Sentence>>,
}

/// Another entry that the studied one may rest on, or replace.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub other: Ix,
    pub score: Score,
    /// The sentence that says most, as a span of the text of the entry or of the other.
    pub(super) quote: Option<(Speaker, Range<usize>)>,
    /// A similar entry that rests on the other.
    pub(super) witness: Option<Ix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Speaker {
    Entry,
    Other,
}

impl<'a> Ranker<'a> {
    pub fn new(corpus: &'a Corpus, index: &'a Index, sources: Box<dyn Sources + 'a>) -> Self {
        let named_in = |ix: Ix| {
            let mut named = Vec::new();
            if corpus.is_own(ix) && !corpus[ix].is_episode() {
                named = corpus.all_cited(&corpus[ix].cites);
            }
            named.retain(|other| *other != ix);
            named
        };
        let names: Vec<_> = corpus.par_all().map(named_in).collect();
        let mut named_by = vec![Vec::new(); corpus.len()];
        let (mut passed_over, mut dependents) = (vec![0; corpus.len()], vec![0; corpus.len()]);
        let (mut all_names, mut declared_names) = (0, 0);
        for ix in corpus.all() {
            let mut premises: Vec<_> = corpus.premises(ix).collect();
            premises.sort_unstable();
            for premise in &premises {
                dependents[premise.index()] += 1;
            }
            for named in &names[ix.index()] {
                named_by[named.index()].push(ix);
                all_names += 1;
                if premises.binary_search(named).is_ok() {
                    declared_names += 1;
                } else if !premises.is_empty() {
                    passed_over[named.index()] += 1;
                }
            }
        }
        Self {
            corpus,
            sources,
            neighbours: Neighbours::new(corpus, index),
            names,
            named_by,
            passed_over,
            dependents,
            doubt_about_names: doubt_about_names(all_names, declared_names),
            by_subject: OnceLock::new(),
            by_anchored_file: OnceLock::new(),
            titles: vec![OnceLock::new(); corpus.len()],
        }
    }

    pub fn study(&self, ix: Ix) -> Study<'a> {
        self.study_text(&self.corpus[ix], &self.sources.body(ix), Some(ix))
    }

    /// For an entry that is not in the corpus yet.
    pub fn study_unfiled<'e>(&self, entry: &'e Entry, body: &str) -> Study<'e> {
        self.study_text(entry, body, None)
    }

    fn study_text<'e>(&self, entry: &'e Entry, body: &str, ix: Option<Ix>) -> Study<'e> {
        let mut resemblance = self.neighbours.of(&entry.title, body, ix);
        for (other, cosine) in ix.map(|ix| self.sources.cosines(ix)).unwrap_or_default() {
            if cosine > CHANCE_COSINE && Some(other) != ix && !self.corpus[other].is_episode() {
                let by_meaning = MEANING_WEIGHT * (cosine - CHANCE_COSINE) / (1.0 - CHANCE_COSINE);
                let similarity = resemblance.similarities.entry(other).or_default();
                *similarity += by_meaning * (1.0 - *similarity);
            }
        }
        let mut nearest =
            resemblance.similarities.iter().map(|(ix, value)| (*ix, *value)).collect();
        keep_best(&mut nearest, MAX_NEAREST);
        let text = text_of(entry, body);
        let named = self.sentences(&text, |other| Some(other) != ix);
        let title_terms = ix.map_or_else(|| term_keys(&entry.title), |ix| self.title(ix).to_vec());
        Study { ix, entry, title_terms, resemblance, nearest, named }
    }

    /// The sentences in which a text names each wanted entry.
    pub(super) fn sentences(
        &self,
        text: &str,
        is_wanted: impl Fn(Ix) -> bool,
    ) -> BTreeMap<Ix, Vec<Sentence>> {
        let mut named: BTreeMap<Ix, Vec<Sentence>> = BTreeMap::new();
        for citation in citations(text) {
            let Some(other) = self.corpus.cited(citation.name).filter(|ix| is_wanted(*ix)) else {
                continue;
            };
            let sentences = named.entry(other).or_default();
            let is_repeat = sentences.last().is_some_and(|last| {
                last.span.contains(&citation.span.start)
                    && citation.span.start < last.name.end + SAME_MENTION_BYTES
            });
            if !is_repeat && sentences.len() < MAX_SENTENCES {
                sentences.push(Sentence::round(text, &citation.span));
            }
        }
        named
    }

    pub(super) fn text(&self, ix: Ix) -> String {
        text_of(&self.corpus[ix], &self.sources.body(ix))
    }

    pub(super) fn title(&self, ix: Ix) -> &[TermKey] {
        self.titles[ix.index()].get_or_init(|| term_keys(&self.corpus[ix].title))
    }

    /// Some of the entries with the same subject as this one.
    pub(super) fn with_subject_of(&self, entry: &Entry) -> &[Ix] {
        let Some(subject) = entry.subject() else { return &[] };
        let groups = self.by_subject.get_or_init(|| self.grouped(|entry| entry.subject()));
        groups.get(subject).map_or(&[], Vec::as_slice)
    }

    /// Some of the entries that are anchored to a file.
    pub(super) fn anchored_to(&self, file: &str) -> &[Ix] {
        let groups = self.by_anchored_file.get_or_init(|| self.grouped(anchored_files));
        groups.get(file).map_or(&[], Vec::as_slice)
    }

    /// The live entries under each key. A large group says little of any pair in it, and is cut short.
    fn grouped<K: IntoIterator<Item = &'a str>>(
        &self,
        keys_of: impl Fn(&'a Entry) -> K,
    ) -> HashMap<&'a str, Vec<Ix>> {
        let corpus = self.corpus;
        let mut groups: HashMap<_, Vec<_>> = HashMap::default();
        for ix in corpus.own().filter(|ix| corpus.standing(*ix).is_live()) {
            for key in keys_of(&corpus[ix]) {
                let group = groups.entry(key).or_default();
                if group.len() < MAX_NEAREST {
                    group.push(ix);
                }
            }
        }
        groups
    }

    pub(super) fn is_dismissed(&self, relation: Relation, entry: Ix, other: Ix) -> bool {
        self.sources.is_dismissed(&Dismissal::of(self.corpus, relation, entry, other))
    }
}

impl Study<'_> {
    pub(super) fn similarity(&self, other: Ix) -> f32 {
        self.resemblance.similarities.get(&other).copied().unwrap_or(0.0)
    }

    /// Similarity as a share of the most similar entry's.
    pub(super) fn relative_similarity(&self, other: Ix) -> f32 {
        self.nearest.first().map_or(0.0, |(_, best)| self.similarity(other) / best)
    }
}

/// The text in which names are sought, and of which a quote is a span.
pub(super) fn text_of(entry: &Entry, body: &str) -> String {
    format!("{}\n\n{body}", entry.title)
}

/// The paths of an entry's anchors, without their lines or symbols.
pub(super) fn anchored_files(entry: &Entry) -> impl Iterator<Item = &str> {
    entry.anchors.iter().map(|anchor| Anchor::split(anchor).0)
}
