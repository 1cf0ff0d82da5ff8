//! The root causes of every flag, each with the chain of entries that leads down from it.
//!
//! `why` walks up from one entry. Doing that for every entry would take time as the square of a
//! chain's length, so this walks the same links once, downward from each root cause.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::{Burial, Source};
use crate::corpus::Ix;
use crate::sweep::{Cause, CauseKind};

/// How many root causes an entry takes from its premises. Its own causes are always all listed.
const MAX_INHERITED: usize = 16;
/// A chain longer than this is shown by its two ends.
const MAX_WHOLE_CHAIN: usize = 5;
const KEPT_AT_EACH_END: usize = 2;

#[derive(Default)]
pub struct Causes<'s> {
    pub roots: Vec<Root<'s>>,
    pub of_entry: HashMap<Ix, Because>,
}

#[derive(Serialize)]
pub struct Root<'s> {
    #[serde(flatten)]
    cause: Cause,
    heading: &'static str,
    /// What the log remembers of the cause, where the graph no longer shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    remembered: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    burial: Option<&'s Burial>,
}

/// Why one entry needs review.
#[derive(Default, Serialize)]
pub struct Because {
    chains: Vec<Chain>,
    /// Whether the limit was reached, so that `why` may know of further causes.
    is_cut: bool,
    #[serde(skip)]
    inherited: usize,
}

/// The way from a root cause down to a flagged entry.
#[derive(Clone, Serialize)]
struct Chain {
    /// A position in `Causes::roots`.
    root: usize,
    /// The positions in the page of the entries in between, from the top down.
    through: Vec<usize>,
    /// How many entries were left out of the middle of `through`.
    skipped: usize,
}

impl Chain {
    fn direct(root: usize) -> Self {
        Self { root, through: Vec::new(), skipped: 0 }
    }

    fn continued_through(&self, place: usize) -> Self {
        let mut longer = self.clone();
        longer.through.push(place);
        if longer.through.len() + longer.skipped > MAX_WHOLE_CHAIN {
            while longer.through.len() > 2 * KEPT_AT_EACH_END {
                longer.through.remove(KEPT_AT_EACH_END);
                longer.skipped += 1;
            }
        }
        longer
    }
}

impl<'s> Causes<'s> {
    /// `places` holds the position of each entry that is in the page. No chain leaves those.
    pub fn trace(source: &'s Source<'s>, places: &HashMap<Ix, usize>) -> Self {
        let mut causes = Self::default();
        let mut doubted_through: HashMap<Ix, Vec<Ix>> = HashMap::default();
        let mut root_numbers = HashMap::default();
        let mut flagged_directly: Vec<Vec<Ix>> = Vec::new();

        for &ix in source.members {
            for cause in source.flags.causes(ix) {
                let premise = cause.entry.filter(|premise| places.contains_key(premise));
                let is_inherited = cause.kind == CauseKind::Upstream && cause.set_off_by.is_none();
                if is_inherited && let Some(premise) = premise {
                    doubted_through.entry(premise).or_default().push(ix);
                    continue;
                }
                // Doubt that names no premise starts at the entry, so no two entries share it.
                let start = (cause.premise.is_none() && cause.kind.is_doubt()).then_some(ix);
                let identity = (cause.kind, &cause.premise, &cause.set_off_by, start);
                let root = *root_numbers.entry(identity).or_insert(causes.roots.len());
                if root == causes.roots.len() {
                    let name = premise.map(|premise| source.corpus.name(premise));
                    causes.add_root(cause.clone(), name.and_then(|name| source.burials.get(&name)));
                    flagged_directly.push(Vec::new());
                }
                flagged_directly[root].push(ix);
                causes.of_entry.entry(ix).or_default().chains.push(Chain::direct(root));
            }
        }

        for (root, flagged) in flagged_directly.iter().enumerate() {
            if causes.roots[root].cause.kind.is_doubt() {
                causes.pass_down(root, flagged, &doubted_through, places);
            }
        }
        causes.explain_cycles_of_stamps(source);
        causes
    }

    fn add_root(&mut self, cause: Cause, burial: Option<&'s Burial>) -> usize {
        let remembered = cause.set_off_by.as_ref().map(|root| root.to_string());
        self.roots.push(Root { heading: cause.kind.heading(), remembered, burial, cause });
        self.roots.len() - 1
    }

    /// Gives a root cause to every entry that inherits it, by the shortest chain.
    fn pass_down(
        &mut self,
        root: usize,
        flagged_directly: &[Ix],
        doubted_through: &HashMap<Ix, Vec<Ix>>,
        places: &HashMap<Ix, usize>,
    ) {
        let mut seen: HashSet<Ix> = flagged_directly.iter().copied().collect();
        let mut pending: VecDeque<(Ix, Chain)> =
            flagged_directly.iter().map(|ix| (*ix, Chain::direct(root))).collect();
        while let Some((premise, chain)) = pending.pop_front() {
            for &dependent in doubted_through.get(&premise).into_iter().flatten() {
                let because = self.of_entry.entry(dependent).or_default();
                if because.is_cut || !seen.insert(dependent) {
                    continue;
                }
                let longer = chain.continued_through(places[&premise]);
                because.chains.push(longer.clone());
                because.inherited += 1;
                because.is_cut = because.inherited == MAX_INHERITED;
                pending.push_back((dependent, longer));
            }
        }
    }

    /// In a cycle of stamped entries the only cause of each is the next, so no root reaches them.
    fn explain_cycles_of_stamps(&mut self, source: &Source<'_>) {
        let mut stamp = None;
        for &ix in source.members {
            if source.flags.needs_review(ix) && !self.of_entry.contains_key(&ix) {
                let root = *stamp.get_or_insert_with(|| {
                    self.add_root(Cause::of_itself(CauseKind::Stamped), None)
                });
                self.of_entry.entry(ix).or_default().chains.push(Chain::direct(root));
            }
        }
    }
}
