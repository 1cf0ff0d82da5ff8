//! What a write was weighed against. A proposal is stale once that differs.

use std::path::PathBuf;

use serde_json::Value;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::Id;

use super::requests::Write;
use super::write::{destination, stamping};
use crate::common::grounds::{self, Grounds};
use crate::{Context, Draft, View, Written};

/// One write, as it was drafted.
#[derive(Clone, Debug)]
pub struct Step {
    /// What the same command would give.
    pub result: Value,
    /// The claims that it names, the flags that it clears, the values that it replaces, and the
    /// code that it pins.
    pub weighed: Grounds,
}

/// All that must be the same when a person confirms a proposal as when it was put to them.
#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    store: PathBuf,
    weighed: Vec<Grounds>,
    /// Of each entry and its successor. An id made from a title depends on which are taken.
    ids: Vec<[Value; 2]>,
    newly_flagged: Vec<Id>,
}

type Rehearsed = Written<(Vec<Step>, Basis)>;

/// A dry run of some writes, after the scope that they go to.
pub fn rehearse(
    context: &Context,
    view: &View,
    writes: &[Write],
    agent: &str,
) -> Result<(String, Rehearsed)> {
    let (scope, there) = destination(writes, context, view)?;
    let dry = Context { dry_run: true, ..there };
    Ok((scope, dry.write(stamping(writes), |draft| draft_all(writes, draft, agent))?))
}

/// Drafts the writes in order. Their basis comes from that same draft, so nothing can change between the two.
pub fn draft_all(
    writes: &[Write],
    draft: &mut Draft<'_>,
    agent: &str,
) -> Result<(Vec<Step>, Basis)> {
    let flagged_before = sorted_flagged(draft.refresh());
    let mut steps = Vec::new();
    for (number, write) in (1..).zip(writes) {
        let numbered = |error: Error| match writes.len() {
            1 => error,
            all => Error { message: format!("proposal {number} of {all}: {error}"), ..error },
        };
        steps.push(draft_one(write, draft, agent).map_err(numbered)?);
    }
    let mut newly_flagged = sorted_flagged(draft.view());
    newly_flagged.retain(|id| flagged_before.binary_search(id).is_err());
    let ids = |step: &Step| ["id", "successor"].map(|key| step.result[key].clone());
    let basis = Basis {
        store: draft.context.project.root.clone(),
        weighed: steps.iter().map(|step| step.weighed.clone()).collect(),
        ids: steps.iter().map(ids).collect(),
        newly_flagged,
    };
    Ok((steps, basis))
}

pub fn draft_one(write: &Write, draft: &mut Draft<'_>, agent: &str) -> Result<Step> {
    let mut weighed = weigh(write, draft.refresh());
    let result = write.draft(draft, agent)?;
    // The write pins the code as it is now, which must be the code that the agent looked at.
    let corpus = &draft.refresh().corpus;
    let written_ids = ["id", "successor"].into_iter().filter_map(|key| result[key].as_str());
    for entry in written_ids.flat_map(|id| corpus.lookup(id)) {
        for pin in corpus[entry].code_pins.iter().filter(|_| !corpus.standing(entry).is_dead()) {
            weighed.insert(format!("the code at {}", pin.anchor), pin.print.to_string());
        }
    }
    Ok(Step { result, weighed })
}

fn weigh(write: &Write, view: &View) -> Grounds {
    let corpus = &view.corpus;
    let found = |typed: Vec<&String>| -> Vec<Ix> {
        typed.into_iter().flat_map(|typed| corpus.lookup(typed)).collect()
    };
    let mut weighed = Grounds::new();
    for named in found(write.references()) {
        weighed.extend(grounds::claims(corpus, named));
    }
    for subject in found(write.subjects()) {
        weighed.extend(grounds::values(corpus, subject, &write.keys_set()));
    }
    weighed.extend(view.causes_to_judge(&found(write.cleared())).into_iter().flatten());
    weighed
}

impl Basis {
    pub fn must_be(&self, earlier: &Self) -> Result<()> {
        if self == earlier { Ok(()) } else { Err(stale("an entry that it concerns has changed")) }
    }
}

pub fn stale(why: &str) -> Error {
    Error::new(format!("the proposal is stale, and nothing was written: {why}"))
        .help("read the entries again, and propose the write anew if it is still right")
}

fn sorted_flagged(View { corpus, flags, .. }: &View) -> Vec<Id> {
    let mut ids = corpus.names(flags.flagged(corpus));
    ids.sort_unstable();
    ids
}
