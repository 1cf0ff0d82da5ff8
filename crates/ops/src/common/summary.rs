//! An entry as every front reports it, so that none can leave out its status or its flag.

use serde::Serialize;
use strata_core::corpus::{Ix, Validity};
use strata_core::model::{Date, Id, RootCause, Standing, Status, Text};
use strata_core::sweep::Cause;
use strata_core::sweep::caution::Caution;

use crate::View;

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub id: Id,
    pub scope: String,
    /// What to cite, or to put in `depends_on`: the id, after its scope where that is mounted.
    #[serde(rename = "ref")]
    pub name: Id,
    pub path: Text,
    #[serde(rename = "type")]
    pub kind: Option<Text>,
    pub title: Text,
    pub status: Option<Status>,
    pub standing: Standing,
    pub validity: Validity,
    /// Whether it is served as true today.
    pub current: bool,
    #[serde(serialize_with = "one_or_list")]
    pub source: Vec<Text>,
    pub valid_from: Option<Date>,
    pub valid_to: Option<Date>,
    pub recorded: Option<Date>,
    pub closed: Option<Date>,
    pub review_by: Option<Date>,
    pub subject: Option<String>,
    pub tags: Vec<Text>,
    pub depends_on: Vec<Id>,
    pub supersedes: Vec<Id>,
    pub superseded_by: Vec<Id>,
    pub why_buried: Option<String>,
    pub conflicts_with: Vec<Id>,
    pub needs_review: bool,
    pub because: Vec<Cause>,
    /// The root causes of its flag that the graph no longer shows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_off_by: Vec<RootCause>,
    pub cautions: Vec<Caution>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Flag {
    pub id: Id,
    pub because: Vec<Cause>,
}

/// The least that a front may say of an entry: its claim, and whether that can be relied on.
#[derive(Clone, Debug, Serialize)]
pub struct Claim {
    pub id: Id,
    pub title: Text,
    pub standing: Standing,
    pub validity: Validity,
    pub needs_review: bool,
    pub cautions: Vec<Caution>,
}

impl View {
    pub fn claim(&self, ix: Ix) -> Claim {
        let corpus = &self.corpus;
        Claim {
            id: corpus.name(ix),
            title: corpus[ix].title.clone(),
            standing: corpus.standing(ix),
            validity: corpus.validity(ix),
            needs_review: self.flags.needs_review(ix),
            cautions: self.cautions(ix),
        }
    }

    pub fn summary(&self, ix: Ix) -> Summary {
        let (corpus, entry, dating) = (&self.corpus, &self.corpus[ix], self.corpus.dating(ix));
        let named = |id: &Id| {
            corpus.resolve(ix, id).map_or_else(|_| id.clone(), |other| corpus.name(other))
        };
        let mut superseded_by = corpus.names(corpus.successors(ix).iter().copied());
        superseded_by.extend(
            entry.superseded_by.iter().filter(|id| corpus.resolve(ix, id).is_err()).cloned(),
        );
        Summary {
            id: entry.id.clone(),
            scope: corpus.scope_name(ix).into(),
            name: corpus.name(ix),
            path: entry.path.clone(),
            kind: Some(entry.kind.clone()).filter(|kind| !kind.is_empty()),
            title: entry.title.clone(),
            status: dating.status,
            standing: corpus.standing(ix),
            validity: corpus.validity(ix),
            current: corpus.is_current(ix),
            source: entry.source.to_vec(),
            valid_from: dating.valid_from,
            valid_to: dating.valid_to,
            recorded: entry.recorded,
            closed: dating.closed,
            review_by: entry.review_by,
            subject: entry.subject().map(Into::into),
            tags: entry.tags.to_vec(),
            depends_on: entry.depends_on.iter().map(named).collect(),
            supersedes: corpus.names(corpus.predecessors(ix).iter().copied()),
            superseded_by,
            why_buried: self.why_dead(ix),
            conflicts_with: corpus.rival_names(ix),
            needs_review: self.flags.needs_review(ix),
            because: self.flags.causes(ix).to_vec(),
            set_off_by: self.flags.set_off_by(ix),
            cautions: self.cautions(ix),
        }
    }

    /// The reason on record, unless a hand edit has since brought the entry back.
    pub fn why_dead(&self, ix: Ix) -> Option<String> {
        self.corpus[ix].why_buried().filter(|_| self.corpus.standing(ix).is_dead()).map(Into::into)
    }

    /// The project's entries first, and each scope's by id.
    pub fn by_id(&self, entries: impl IntoIterator<Item = Ix>) -> Vec<Ix> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_cached_key(|ix| {
            (self.corpus.scope_of(*ix), &self.corpus[*ix].id, &self.corpus[*ix].path)
        });
        entries
    }
}

fn one_or_list<S: serde::Serializer>(items: &[Text], serializer: S) -> Result<S::Ok, S::Error> {
    if items.len() <= 1 { items.first().serialize(serializer) } else { items.serialize(serializer) }
}
