//! What the page needs of every entry in order to list, filter and draw. See `scripts/types.d.ts`.

use foldhash::HashMap;
use serde::Serialize;

use super::causes::Root;
use super::{BLOCK, Source, Suggested};
use crate::corpus::{Corpus, Ix, Validity};
use crate::graph::{EdgeKind, Graph};
use crate::model::{Date, Id, Period, Standing, Text};
use crate::sweep::caution::Caution;
use crate::sweep::{Reach, heirs_of_doubt};

/// To keep the page small, entries refer to each other by their positions in `entries`, and records
/// that occur often are tuples.
#[derive(Serialize)]
pub struct Index<'s> {
    name: &'s str,
    today: Date,
    commit: Option<&'s str>,
    entries: Vec<Listed<'s>>,
    edges: Vec<(usize, usize, EdgeKind, Option<Text>, bool)>,
    queue: Vec<usize>,
    roots: &'s [Root<'s>],
    suggested: &'s Suggested,
    notes: &'s [String],
    block: usize,
}

#[derive(Serialize)]
struct Listed<'s> {
    id: Id,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    former_ids: Vec<String>,
    title: Text,
    #[serde(rename = "type")]
    kind: Text,
    standing: Standing,
    validity: Validity,
    scope: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: Option<&'s Text>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    needs_review: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_cautions: bool,
    /// Named by their ids, because they may be mounted entries that are not in the page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    conflicts_with: Vec<Id>,
    beliefs: Vec<(Option<Date>, Option<Period>)>,
    /// The entries that this one's death would flag directly, and those that doubt in it would pass
    /// to. The page walks along these to show an impact. Storing each entry's whole impact instead
    /// would grow with the square of a chain's length.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    strikes: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    passes: Vec<usize>,
}

impl<'s> Index<'s> {
    /// `cautions` has a list for each entry in the page, in their order.
    pub fn of(
        source: &'s Source<'s>,
        places: &HashMap<Ix, usize>,
        cautions: &[Vec<Caution>],
        roots: &'s [Root<'s>],
    ) -> Self {
        let Source { name, corpus, flags, members, .. } = *source;
        let Graph { nodes, edges, .. } = Graph::of(corpus, flags, members);
        let placed = |all: &[Ix]| -> Vec<usize> {
            all.iter().filter_map(|ix| places.get(ix).copied()).collect()
        };
        let id_in_page = |ix: &Ix| match places.get(ix) {
            Some(place) => nodes[*place].id.clone(),
            None => corpus.name(*ix),
        };
        let reach = Reach::new(corpus);

        let mut entries = Vec::with_capacity(members.len());
        for (place, &ix) in members.iter().enumerate() {
            let node = &nodes[place];
            let beliefs = corpus.beliefs(ix).into_iter();
            let since_first_held = beliefs.skip_while(|belief| belief.period.is_none());
            entries.push(Listed {
                id: node.id.clone(),
                former_ids: former_ids(corpus, ix),
                title: node.title.clone(),
                kind: node.kind.clone(),
                standing: node.standing,
                validity: node.validity,
                scope: node.scope.clone(),
                channel: corpus[ix].channel.as_deref(),
                needs_review: node.needs_review,
                has_cautions: !cautions[place].is_empty(),
                conflicts_with: corpus.rivals(ix).iter().map(id_in_page).collect(),
                beliefs: since_first_held.map(|held| (held.known_from, held.period)).collect(),
                strikes: placed(&reach.of_death(ix)),
                passes: placed(&Vec::from_iter(heirs_of_doubt(corpus, ix))),
            });
        }
        Self {
            name,
            today: corpus.today(),
            commit: source.commit.as_deref(),
            entries,
            edges: edges.into_iter().map(|e| (e.from, e.to, e.kind, e.label, e.flagged)).collect(),
            queue: placed(&source.queue),
            roots,
            suggested: &source.suggested,
            notes: &source.notes,
            block: BLOCK,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.id.as_str())
    }
}

/// The ids that an entry had in earlier pages, where they still lead to it.
fn former_ids(corpus: &Corpus, ix: Ix) -> Vec<String> {
    let mut names = Vec::new();
    for id in &corpus[ix].former_ids {
        if corpus.resolve(ix, id) != Ok(ix) {
            continue;
        }
        if corpus.is_own(ix) {
            names.push(id.to_string());
        } else {
            names.push(format!("{}:{id}", corpus.scope_name(ix)));
        }
    }
    names
}
