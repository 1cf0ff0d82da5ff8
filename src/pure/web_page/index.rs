//! What the page needs of every entry in order to list, filter and draw. See `scripts/types.d.ts`.

use foldhash::HashMap;
use serde::Serialize;

use super::{BLOCK, Source};
use crate::pure::corpus::{Ix, Validity};
use crate::pure::graph::{EdgeKind, Graph, Node};
use crate::pure::model::{Date, Id, Period, Standing, Text};
use crate::pure::sweep::{Cause, Reach};

/// To keep the page small, entries refer to each other by their positions in `entries`, and records
/// that occur often are tuples.
#[derive(Serialize)]
pub struct Index<'s> {
    name: &'s str,
    today: Date,
    entries: Vec<Listed<'s>>,
    edges: Vec<(usize, usize, EdgeKind, Option<Text>, bool)>,
    queue: Vec<(usize, String)>,
    block: usize,
}

#[derive(Serialize)]
struct Listed<'s> {
    id: Id,
    title: Text,
    #[serde(rename = "type")]
    kind: Text,
    standing: Standing,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    upcoming: bool,
    scope: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: Option<&'s Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    because: Vec<Reason>,
    beliefs: Vec<(Option<Date>, Option<Period>)>,
    /// The entries that this one's death would flag directly, and those that doubt in it would pass
    /// to. The page walks along these to show an impact. Storing each entry's whole impact instead
    /// would grow with the square of a chain's length.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    strikes: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    passes: Vec<usize>,
}

#[derive(Serialize)]
struct Reason {
    #[serde(flatten)]
    cause: Cause,
    travels: bool,
    heading: &'static str,
}

impl<'s> Index<'s> {
    pub fn of(source: &Source<'s>) -> Self {
        let Source { name, corpus, flags, members, .. } = *source;
        let Graph { nodes, edges, .. } = Graph::of(corpus, flags, members);
        let places: HashMap<Ix, usize> = members.iter().copied().zip(0..).collect();
        let placed = |all: Vec<Ix>| all.iter().filter_map(|ix| places.get(ix).copied()).collect();
        let reach = Reach::new(corpus);
        let reason = |cause: Cause| Reason {
            travels: cause.kind.is_doubt(),
            heading: cause.kind.heading(),
            cause,
        };
        let beliefs = |ix| {
            let held = corpus.beliefs(ix).into_iter().skip_while(|belief| belief.period.is_none());
            held.map(|belief| (belief.known_from, belief.period))
        };
        let listed = |(node, &ix): (Node, &Ix)| Listed {
            id: node.id,
            title: node.title,
            kind: node.kind,
            standing: node.standing,
            upcoming: node.validity == Validity::Upcoming,
            scope: node.scope,
            channel: corpus[ix].channel.as_deref(),
            because: node.because.into_iter().map(reason).collect(),
            beliefs: beliefs(ix).collect(),
            strikes: placed(reach.of_death(ix)),
            passes: placed(reach.of_doubt(ix)),
        };
        let entries = nodes.into_iter().zip(members).map(listed).collect();
        let edges = edges.into_iter().map(|e| (e.from, e.to, e.kind, e.label, e.flagged)).collect();
        let queued = |(ix, command): &(Ix, String)| Some((*places.get(ix)?, command.clone()));
        let queue = source.queue.iter().filter_map(queued).collect();
        Self { name, today: corpus.today(), entries, edges, queue, block: BLOCK }
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.id.as_str())
    }
}
