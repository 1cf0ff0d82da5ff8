//! Chooses the pairs that are put to a person: the best that are not dismissed and make no cycle.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::affected::{is_accounted_for, is_open_to_premises};
use super::ranker::{Candidate, Ranker, Study};
use super::{Relation, Signal};
use crate::corpus::{Corpus, Ix};
use crate::sweep::breadth_first;

/// The least score of a suggestion that nobody asked for.
const CONFIDENT: f32 = 0.6;
/// When the whole store is ranked, each entry keeps so many pairs, which bounds the memory needed.
const MAX_KEPT_EACH: usize = 10;

#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    /// For each entry where some are named, and else for each list.
    pub limit: usize,
    pub min_score: f32,
}

/// Each candidate with the entry that may rest on it, or replace it. Best first.
#[derive(Default)]
pub struct Offers {
    pub premises: Vec<(Ix, Candidate)>,
    pub replacements: Vec<(Ix, Candidate)>,
}

/// The declared edges and some more, for keeping a set of new edges free of cycles.
pub struct NewEdges<'c> {
    corpus: &'c Corpus,
    added: HashMap<Ix, Vec<Ix>>,
    new_premises: HashSet<Ix>,
}

impl<'c> NewEdges<'c> {
    pub fn new(corpus: &'c Corpus) -> Self {
        Self { corpus, added: HashMap::default(), new_premises: HashSet::default() }
    }

    pub fn add(&mut self, entry: Ix, premise: Ix) {
        self.added.entry(entry).or_default().push(premise);
        self.new_premises.insert(premise);
    }

    pub fn would_cycle(&self, entry: Ix, premise: Ix) -> bool {
        if self.corpus.dependents(entry).next().is_none() && !self.new_premises.contains(&entry) {
            return entry == premise;
        }
        let added = |ix: Ix| self.added.get(&ix).into_iter().flatten().copied();
        let mut above = breadth_first(premise, |ix| self.corpus.premises(ix).chain(added(ix)));
        above.any(|reached| reached.entry == entry)
    }
}

/// A candidate, with its entry and the entry whose limit it counts against.
struct Found {
    counts_for: Option<Ix>,
    entry: Ix,
    candidate: Candidate,
}

impl Ranker<'_> {
    pub fn for_entries(&self, entries: &[Ix], wanted: Wanted) -> Offers {
        let found = entries.par_iter().map(|ix| self.find(*ix, Some(*ix), wanted)).collect();
        self.offer(found, wanted)
    }

    pub fn for_store(&self, wanted: Wanted) -> Offers {
        let entries: Vec<_> =
            self.corpus.own().filter(|ix| is_open_to_premises(self.corpus, *ix)).collect();
        self.offer(entries.par_iter().map(|ix| self.find(*ix, None, wanted)).collect(), wanted)
    }

    /// Whether a suggestion is worth making to somebody who did not ask for it.
    pub fn is_confident(&self, candidate: &Candidate) -> bool {
        let mut needed = (CONFIDENT / (1.0 - CONFIDENT)).ln();
        if candidate.score.has(Signal::Named) {
            needed += self.doubt_about_names;
        }
        self.corpus.standing(candidate.other).is_live() && candidate.score.log_odds() >= needed
    }

    /// The premises and the replacements of one entry that score enough.
    fn find(&self, ix: Ix, counts_for: Option<Ix>, wanted: Wanted) -> [Vec<Found>; 2] {
        let study = self.study(ix);
        let scores_enough =
            |candidate: &Candidate| candidate.score.probability() >= wanted.min_score;
        let found = |entry, candidate| Found { counts_for, entry, candidate };

        let mut premises = Vec::new();
        for candidate in self.open_premises(&study, ix) {
            let is_asked_for = counts_for.is_some();
            let has_room = is_asked_for || premises.len() < MAX_KEPT_EACH;
            // A dead entry that it names gives it a caution, so that pair must be there to be judged.
            let gives_a_caution = !self.corpus.standing(candidate.other).is_live();
            if has_room && scores_enough(&candidate) || is_asked_for && gives_a_caution {
                premises.push(found(ix, candidate));
            }
        }
        let both_ways = self.replacements(&study, counts_for.is_some());
        let older = both_ways.replaces.into_iter().map(|candidate| (ix, candidate));
        let mut replacements = Vec::new();
        for (new, candidate) in older.chain(both_ways.replaced_by) {
            if scores_enough(&candidate) && self.corpus.is_own(ix) {
                replacements.push(found(new, candidate));
            }
        }
        if counts_for.is_none() {
            sort_best_first(&mut replacements);
            replacements.truncate(MAX_KEPT_EACH);
            replacements.shrink_to_fit();
        }
        [premises, replacements]
    }

    /// The live candidates, and the dead ones that the entry names.
    fn open_premises(&self, study: &Study<'_>, ix: Ix) -> Vec<Candidate> {
        let corpus = self.corpus;
        if !is_open_to_premises(corpus, ix) {
            return Vec::new();
        }
        let mut candidates = self.premises(study, &[]);
        candidates.retain(|Candidate { other, score, .. }| {
            let standing = corpus.standing(*other);
            standing.is_live()
                || standing.is_dead()
                    && score.has(Signal::Named)
                    && !is_accounted_for(corpus, ix, *other)
        });
        candidates
    }

    fn offer(&self, found: Vec<[Vec<Found>; 2]>, wanted: Wanted) -> Offers {
        let (mut premises, mut replacements) = (Vec::new(), Vec::new());
        for [its_premises, its_replacements] in found {
            premises.extend(its_premises);
            replacements.extend(its_replacements);
        }
        Offers {
            premises: self.take_best(Relation::Premise, premises, wanted.limit),
            replacements: self.take_best(Relation::Replacement, replacements, wanted.limit),
        }
    }

    /// The premises that are taken make no cycle, even if all of them are accepted.
    fn take_best(
        &self,
        relation: Relation,
        mut found: Vec<Found>,
        limit: usize,
    ) -> Vec<(Ix, Candidate)> {
        sort_best_first(&mut found);
        let mut edges = NewEdges::new(self.corpus);
        let (mut taken, mut pairs) = (Vec::new(), HashSet::default());
        let mut counts: HashMap<Option<Ix>, usize> = HashMap::default();
        for Found { counts_for, entry, candidate } in found {
            let (count, other) = (counts.entry(counts_for).or_default(), candidate.other);
            if *count >= limit
                || pairs.contains(&(entry.min(other), entry.max(other)))
                || self.is_dismissed(relation, entry, other)
            {
                continue;
            }
            if relation == Relation::Premise {
                if edges.would_cycle(entry, other) {
                    continue;
                }
                edges.add(entry, other);
            }
            *count += 1;
            pairs.insert((entry.min(other), entry.max(other)));
            taken.push((entry, candidate));
        }
        taken
    }
}

fn sort_best_first(found: &mut [Found]) {
    found.sort_by(|a, b| b.candidate.score.log_odds().total_cmp(&a.candidate.score.log_odds()));
}

/// How much more evidence a name needs in this store before it is offered unasked, as log odds.
///
/// Some teams name an entry when they build on it, and others name all that is related. A store in
/// which many names were never declared as premises is of the second kind.
pub(super) fn doubt_about_names(names: usize, declared: usize) -> f32 {
    const USUAL_SHARE: f32 = 0.3;
    // A new store is taken to have had this many names, of which the usual share were declared.
    const IMAGINED_NAMES: f32 = 30.0;
    const MAX_DOUBT: f32 = 2.5;
    let share = (declared as f32 + USUAL_SHARE * IMAGINED_NAMES) / (names as f32 + IMAGINED_NAMES);
    (USUAL_SHARE / share).ln().clamp(0.0, MAX_DOUBT)
}
