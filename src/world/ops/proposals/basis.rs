//! What a write was weighed against. A proposal is stale once that differs.

use std::path::PathBuf;

use serde_json::Value;

use super::{Write, stale};
use crate::pure::corpus::Ix;
use crate::pure::error::Result;
use crate::pure::model::Id;
use crate::pure::sweep::Cause;
use crate::world::ops::{Draft, View};

#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    store: PathBuf,
    /// Of the entries that the write names, their premises, and what replaced any of those.
    states: Vec<String>,
    /// Of the entry and its successor. An id made from a title depends on which are taken.
    ids: [Value; 2],
    newly_flagged: Vec<Id>,
}

impl Basis {
    /// Drafts `write` and takes its basis from that same draft, so that nothing can change between the two.
    pub fn of(write: &Write, draft: &mut Draft<'_>, agent: &str) -> Result<(Self, Value)> {
        let (states, flagged_before) = (states(write, draft.view()), flagged(draft.view()));
        let result = write.draft(draft, agent)?;
        let mut newly_flagged = flagged(draft.refresh());
        newly_flagged.retain(|id| flagged_before.binary_search(id).is_err());
        let ids = ["id", "successor"].map(|key| result[key].clone());
        Ok((Self { store: draft.context.project.root.clone(), states, ids, newly_flagged }, result))
    }

    pub fn must_be(&self, earlier: &Self) -> Result<()> {
        if self == earlier { Ok(()) } else { Err(stale("an entry that it concerns has changed")) }
    }
}

fn states(write: &Write, View { corpus, flags, .. }: &View) -> Vec<String> {
    let named = write.references().flat_map(|typed| corpus.lookup(typed));
    let around = named.flat_map(|ix| corpus.premises(ix).chain([ix]));
    let weighed = around.flat_map(|ix| corpus.live_ends(ix).iter().copied().chain([ix]));
    let state = |ix: Ix| {
        let flag = Cause::summary(flags.causes(ix));
        format!("{} {}@{} {flag}", corpus.name(ix), corpus.standing(ix), corpus[ix].fingerprint)
    };
    weighed.map(state).collect()
}

/// Sorted.
fn flagged(View { corpus, flags, .. }: &View) -> Vec<Id> {
    let mut ids = corpus.names(flags.flagged(corpus));
    ids.sort_unstable();
    ids
}
