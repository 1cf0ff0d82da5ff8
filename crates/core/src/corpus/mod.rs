//! All entries of one snapshot on one day: their names, their graph and where each stands.

mod citations;
mod clocks;
mod conflicts;
mod links;
mod names;
mod paths;
mod succession;
mod twins;
mod validity;

use std::ops::{Index, Range};
use std::sync::OnceLock;

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rayon::prelude::*;

pub use self::clocks::Clock;
use self::links::OtherNames;
use self::names::Names;
pub use self::names::Unresolved;
use self::succession::Succession;
pub use self::validity::Validity;
use crate::model::{Date, Dating, Entry, Id, Pin, Standing};

/// The index of an entry in its corpus. It means nothing in any other corpus.
pub type Ix = NodeIndex;

/// A map from an entry to other entries, for a relation that few entries have.
type Links = foldhash::HashMap<Ix, Vec<Ix>>;

/// An id under `depends_on` that names no entry: the entry that has it, its position in that list,
/// and why it could not be resolved.
type Dangling = (Ix, usize, Unresolved);

/// The entries of one store.
pub struct Scope {
    pub name: String,
    pub entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Corpus {
    today: Date,
    entries: Vec<Entry>,
    scopes: Vec<(String, Range<usize>)>,
    names: Vec<Names>,
    other_names: Vec<OnceLock<OtherNames>>,
    /// An edge leads from each entry to each of its premises. Its weight is the premise's position
    /// in `depends_on`.
    graph: DiGraph<(), u32>,
    dangling: Vec<Dangling>,
    succession: Succession,
    datings: Vec<Dating>,
    /// These are asked for at every edge, and a small table is far quicker to read than the entries.
    states: Vec<(Validity, Standing)>,
    rivals: OnceLock<Links>,
    citations: citations::Citations,
}

impl Corpus {
    /// The first scope is the project's own, and the rest are mounted.
    pub fn new(scopes: Vec<Scope>, today: Date) -> Self {
        let mut corpus = Self { today, ..Self::default() };
        for Scope { name, mut entries } in scopes {
            links::tell_namesakes_apart(&mut entries);
            corpus.other_names.push(OnceLock::new());
            let first = corpus.entries.len();
            corpus.names.push(Names::of(&entries, first));
            corpus.scopes.push((name, first..first + entries.len()));
            if first == 0 { corpus.entries = entries } else { corpus.entries.extend(entries) }
        }
        ((corpus.graph, corpus.dangling), corpus.succession) =
            rayon::join(|| corpus.link_premises(), || Succession::of(&corpus));
        let derive = |ix: Ix| {
            let dating = corpus.derive_dating(ix);
            (dating, validity::state_of(&corpus[ix], dating, today))
        };
        (corpus.datings, corpus.states) = corpus.par_all().map(derive).unzip();
        corpus
    }

    pub fn into_scopes(mut self) -> Vec<Scope> {
        let mut take_from = |first| {
            if first == 0 {
                std::mem::take(&mut self.entries)
            } else {
                self.entries.split_off(first)
            }
        };
        let last_first = self.scopes.into_iter().rev().map(|(name, range)| Scope {
            name,
            entries: if range.is_empty() { Vec::new() } else { take_from(range.start) },
        });
        let mut scopes: Vec<_> = last_first.collect();
        scopes.reverse();
        scopes
    }

    fn link_premises(&self) -> (DiGraph<(), u32>, Vec<Dangling>) {
        let edges_of = |ix: Ix| {
            let ids = (0..).zip(&self[ix].depends_on);
            ids.map(move |(place, id)| (ix, place, self.resolve(ix, id)))
        };
        let edges: Vec<_> = self.par_all().flat_map_iter(edges_of).collect();
        let mut graph = DiGraph::with_capacity(self.entries.len(), edges.len());
        let mut last_dependent: Vec<_> =
            self.all().map(|_| graph.add_node(())).map(|_| Ix::end()).collect();
        let mut dangling = Vec::new();
        // The edges are added backwards, because petgraph lists the newest edge first.
        for (ix, place, premise) in edges.into_iter().rev() {
            match premise {
                Ok(premise)
                    if std::mem::replace(&mut last_dependent[premise.index()], ix) == ix => {}
                Ok(premise) => drop(graph.add_edge(ix, premise, place)),
                Err(why) => dangling.push((ix, place as usize, why)),
            }
        }
        dangling.reverse();
        (graph, dangling)
    }

    pub fn today(&self) -> Date {
        self.today
    }

    #[expect(clippy::len_without_is_empty, reason = "nothing asks that")]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = Ix> + ExactSizeIterator + Clone + use<> {
        (0..self.entries.len()).map(Ix::new)
    }

    /// Iterates over all entries, on several threads if there are enough to make that worthwhile.
    pub fn par_all(&self) -> impl IndexedParallelIterator<Item = Ix> + use<> {
        (0..self.entries.len()).into_par_iter().with_min_len(512).map(Ix::new)
    }

    /// The project's entries, without the mounted ones.
    pub fn own(&self) -> impl DoubleEndedIterator<Item = Ix> + ExactSizeIterator + Clone + use<> {
        self.scopes.first().map_or(0..0, |(_, range)| range.clone()).map(Ix::new)
    }

    pub fn is_own(&self, ix: Ix) -> bool {
        self.scope_of(ix) == 0
    }

    /// The position of the entry's scope in the list that the corpus was made from.
    pub fn scope_of(&self, ix: Ix) -> usize {
        self.scopes.partition_point(|(_, range)| range.end <= ix.index())
    }

    pub fn scope_name(&self, ix: Ix) -> &str {
        &self.scopes[self.scope_of(ix)].0
    }

    pub fn scope_names(&self) -> impl Iterator<Item = &str> {
        self.scopes.iter().map(|(name, _)| name.as_str())
    }

    pub fn premises(&self, ix: Ix) -> impl Iterator<Item = Ix> + Clone {
        self.graph.neighbors(ix)
    }

    pub fn dependents(&self, ix: Ix) -> impl Iterator<Item = Ix> + Clone {
        self.graph.neighbors_directed(ix, Incoming)
    }

    /// Each premise, with the id by which the entry names it.
    pub fn edges(&self, ix: Ix) -> impl Iterator<Item = (Ix, &Id)> {
        self.graph
            .edges(ix)
            .map(move |edge| (edge.target(), &self[ix].depends_on[*edge.weight() as usize]))
    }

    /// The ids in `depends_on` that name no entry.
    pub fn dangling(&self, ix: Ix) -> impl Iterator<Item = (&Id, Unresolved)> {
        let rest = &self.dangling[self.dangling.partition_point(|(from, ..)| *from < ix)..];
        rest.iter()
            .take_while(move |(from, ..)| *from == ix)
            .map(move |(_, place, why)| (&self[ix].depends_on[*place], *why))
    }

    /// The project's entries that rest on a scope which is not mounted. If their premise there
    /// died, nothing here would notice.
    pub fn unchecked(&self) -> impl Iterator<Item = Ix> {
        self.own().filter(|ix| self.dangling(*ix).any(|(_, why)| why == Unresolved::Unmounted))
    }

    /// The pin that an entry holds for a premise. It may be kept under any id that the premise has
    /// had.
    pub fn pin(&self, ix: Ix, premise: Ix, written: &Id) -> Option<&Pin> {
        let names = || [&self[premise].id].into_iter().chain(&self[premise].former_ids);
        let under = |name| self[ix].pin(name).filter(|_| self.resolve(ix, name) == Ok(premise));
        self[ix].pin(written).or_else(|| names().find_map(under))
    }

    /// The entry's status and dates. A successor buries it, and supplies the dates that it lacks.
    pub fn dating(&self, ix: Ix) -> Dating {
        self.datings[ix.index()]
    }

    /// Finds each group of entries that rest on one another.
    pub fn cycles(&self) -> Vec<Vec<Ix>> {
        cycles_of(&self.graph)
    }
}

fn cycles_of<N, E>(graph: &DiGraph<N, E>) -> Vec<Vec<Ix>> {
    // These two searches are iterative, while petgraph's Tarjan recurses and would overflow the
    // stack on a long chain.
    if petgraph::algo::toposort(graph, None).is_ok() {
        return Vec::new();
    }
    let mut sets = petgraph::algo::kosaraju_scc(graph);
    sets.retain(|set| set.len() > 1 || graph.contains_edge(set[0], set[0]));
    sets
}

fn linked(links: &Links, ix: Ix) -> &[Ix] {
    links.get(&ix).map_or(&[], Vec::as_slice)
}

impl Index<Ix> for Corpus {
    type Output = Entry;

    fn index(&self, ix: Ix) -> &Entry {
        &self.entries[ix.index()]
    }
}
