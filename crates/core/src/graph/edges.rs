//! The five kinds of edge, read from a corpus.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::corpus::{Corpus, Ix};
use crate::model::Text;
use crate::sweep::Flags;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EdgeKind {
    DependsOn,
    SupersededBy,
    Contradicts,
    About,
    Relation,
}

/// An edge reads as a sentence, such as "`from` depends on `to`".
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Edge<End> {
    pub from: End,
    pub to: End,
    pub kind: EdgeKind,
    /// The name of a relation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Text>,
    /// `from` needs review because of this premise.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub flagged: bool,
}

impl<End> Edge<End> {
    pub(super) fn between<Other>(&self, from: Other, to: Other) -> Edge<Other> {
        Edge { from, to, kind: self.kind, label: self.label.clone(), flagged: self.flagged }
    }
}

/// Every edge that starts at an entry, apart from its dependencies.
pub(super) fn sideways(corpus: &Corpus, from: Ix) -> impl Iterator<Item = Edge<Ix>> {
    let edge = move |kind, to, label| Edge { from, to, kind, label, flagged: false };
    let resolved = move |id| corpus.resolve(from, id).ok();
    let successors = corpus.successors(from).iter();
    let successors = successors.map(move |to| edge(EdgeKind::SupersededBy, *to, None));
    let rivals = corpus.rivals(from).iter().map(move |to| edge(EdgeKind::Contradicts, *to, None));
    let about = corpus[from].about.iter().filter_map(resolved);
    let about = about.map(move |to| edge(EdgeKind::About, to, None));
    let relations = corpus[from].relations.iter().filter_map(move |relation| {
        Some(edge(EdgeKind::Relation, resolved(&relation.target)?, Some(relation.name.clone())))
    });
    successors.chain(rivals).chain(about).chain(relations)
}

pub(super) fn among(corpus: &Corpus, flags: &Flags, members: &[Ix]) -> Vec<Edge<usize>> {
    let places: HashMap<Ix, usize> = members.iter().copied().zip(0..).collect();
    let mut edges = Vec::new();
    for (at, &from) in members.iter().enumerate() {
        let causes: HashSet<_> = flags.causes(from).iter().filter_map(|c| c.entry).collect();
        let kind = EdgeKind::DependsOn;
        let dependency = |to| Edge { from, to, kind, label: None, flagged: causes.contains(&to) };
        for edge in corpus.premises(from).map(dependency).chain(sideways(corpus, from)) {
            let Some(&to) = places.get(&edge.to) else { continue };
            // Both entries report their contradiction, but it is drawn only once.
            let is_mirrored = edge.kind == EdgeKind::Contradicts && to < at;
            edges.push(if is_mirrored { edge.between(to, at) } else { edge.between(at, to) });
        }
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}
