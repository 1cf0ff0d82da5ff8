//! Some entries and the edges among them, as JSON, DOT or Mermaid.

mod caption;
mod dot;
mod edges;
mod mermaid;
mod neighbourhood;
#[cfg(test)]
mod tests;

use serde::{Serialize, Serializer};

pub use self::edges::{Edge, EdgeKind};
pub use self::neighbourhood::neighbourhood;
use crate::corpus::{Corpus, Ix, Validity};
use crate::model::{Id, Standing, Text};
use crate::sweep::{Cause, Flags};

pub struct Graph {
    pub nodes: Vec<Node>,
    /// The ends of each edge are positions in `nodes`, and so is `focus`.
    pub edges: Vec<Edge<usize>>,
    pub focus: Option<usize>,
}

#[derive(Serialize)]
pub struct Node {
    pub id: Id,
    pub title: Text,
    #[serde(rename = "type")]
    pub kind: Text,
    pub scope: Text,
    pub standing: Standing,
    pub validity: Validity,
    pub needs_review: bool,
    pub because: Vec<Cause>,
}

impl Graph {
    /// Makes a graph of these entries, in this order, with every edge among them. No entry may be
    /// given twice.
    pub fn of(corpus: &Corpus, flags: &Flags, members: &[Ix]) -> Self {
        let node = |&ix: &Ix| Node {
            id: unique_name(corpus, ix),
            title: corpus[ix].title.clone(),
            kind: corpus[ix].kind.clone(),
            scope: corpus.scope_name(ix).into(),
            standing: corpus.standing(ix),
            validity: corpus.validity(ix),
            needs_review: flags.needs_review(ix),
            because: flags.causes(ix).to_vec(),
        };
        let nodes = members.iter().map(node).collect();
        Self { nodes, edges: edges::among(corpus, flags, members), focus: None }
    }
}

/// When several entries share an id, the one that it resolves to keeps it, and the others are named
/// by their paths.
fn unique_name(corpus: &Corpus, ix: Ix) -> Id {
    let is_shadowed = corpus.resolve(ix, &corpus[ix].id) != Ok(ix);
    if is_shadowed { Id::new(&corpus[ix].path) } else { corpus.name(ix) }
}

/// In JSON the ends of an edge are ids, which scripts can use, and not positions.
impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Named<'g> {
            focus: Option<&'g Id>,
            nodes: &'g [Node],
            edges: Vec<Edge<&'g Id>>,
        }
        let id = |at: usize| &self.nodes[at].id;
        let edges =
            self.edges.iter().map(|edge| edge.between(id(edge.from), id(edge.to))).collect();
        Named { focus: self.focus.map(id), nodes: &self.nodes, edges }.serialize(serializer)
    }
}
