//! What a death may touch, though no edge says so.

use foldhash::HashSet;
use rayon::prelude::*;

use super::ranker::{Candidate, Ranker, anchored_files};
use super::{Dismissal, LIKELY, NewEdges, Relation, Signal};
use crate::corpus::{Corpus, Ix};
use crate::sweep::breadth_first;

/// So many of the entries that do rest on it are used to find others like them.
const MAX_EXAMPLES: usize = 3;

/// The dead entries that a live one names, where nobody has said whether it rests on them.
pub fn unjudged_dead_names(
    corpus: &Corpus,
    ix: Ix,
    is_dismissed: impl Fn(&Dismissal) -> bool,
) -> Vec<Ix> {
    if !is_open_to_premises(corpus, ix) {
        return Vec::new();
    }
    let mut dead = corpus.dead_cited_by(ix);
    dead.retain(|dead| {
        !is_accounted_for(corpus, ix, *dead)
            && !is_dismissed(&Dismissal::of(corpus, Relation::Premise, ix, *dead))
    });
    dead
}

/// Whether it is a claim of the project's that is served as true. An episode only records what was said.
pub(super) fn is_open_to_premises(corpus: &Corpus, ix: Ix) -> bool {
    corpus.is_own(ix) && corpus.is_live_claim(ix)
}

/// Whether the store already says how an entry stands to another that it names.
pub(super) fn is_accounted_for(corpus: &Corpus, ix: Ix, other: Ix) -> bool {
    let entry = &corpus[ix];
    let moved_from = entry.log.iter().flat_map(|line| &line.moved_from);
    let mut judged = entry.contradicts.iter().chain(moved_from);
    corpus[other].only_names_or_asks()
        || corpus.premises(ix).any(|premise| premise == other)
        || corpus.replaces(ix, other)
        || corpus.live_ends(other).contains(&ix)
        || judged.any(|id| corpus.resolve(ix, id) == Ok(other))
        || NewEdges::new(corpus).would_cycle(ix, other)
}

impl Ranker<'_> {
    /// The live entries that name `premise` or are likely to rest on it, and do not say so. Best first.
    pub fn possibly_affected(&self, premise: Ix) -> Vec<(Ix, Candidate)> {
        let corpus = self.corpus;
        let namers = &self.named_by[premise.index()];
        let declared = breadth_first(premise, |ix| corpus.dependents(ix));
        let declared: HashSet<_> = declared.map(|reached| reached.entry).collect();

        let mut suspects = Vec::new();
        for example in [premise].into_iter().chain(corpus.dependents(premise).take(MAX_EXAMPLES)) {
            suspects.extend(self.study(example).nearest.iter().map(|(other, _)| *other));
        }
        for file in anchored_files(&corpus[premise]) {
            suspects.extend(self.anchored_to(file));
        }
        // What rests on it through other entries is flagged already, and a guess would add nothing.
        suspects.retain(|ix| !declared.contains(ix));
        suspects.extend(namers);
        suspects.sort_unstable();
        suspects.dedup();

        let weigh = |ix: Ix| {
            if !is_open_to_premises(corpus, ix) || is_accounted_for(corpus, ix, premise) {
                return None;
            }
            let candidates = self.premises(&self.study(ix), &[]);
            let candidate = candidates.into_iter().find(|candidate| candidate.other == premise)?;
            let score = &candidate.score;
            let is_listed = score.has(Signal::Named) || score.probability() >= LIKELY;
            (is_listed && !self.is_dismissed(Relation::Premise, ix, premise))
                .then_some((ix, candidate))
        };
        let mut affected: Vec<_> = suspects.into_par_iter().filter_map(weigh).collect();
        affected.sort_by(|(_, a), (_, b)| b.score.log_odds().total_cmp(&a.score.log_odds()));
        affected
    }
}
