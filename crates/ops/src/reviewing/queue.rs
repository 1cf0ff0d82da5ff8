//! `review`: what needs review, in the order in which it can be judged.

use rayon::prelude::*;
use serde::Serialize;
use strata_core::corpus::{Corpus, Ix};
use strata_core::model::prose::shell_word;
use strata_core::model::{CommandLine, Id, RootCause, Standing, Text};
use strata_core::sweep::Cause;
use strata_core::sweep::caution::Caution;
use strata_core::sweep::roots::Roots;

use super::triage::Triage;
use crate::Claim;
use crate::View;

/// A longer cycle is spelled out on its first entry alone, or the queue would grow as its square.
const MAX_REPEATED: usize = 12;

#[derive(Clone, Debug, Serialize)]
pub struct Queue {
    pub flagged: Vec<Item>,
    /// How many entries rest on a scope that is not mounted.
    pub unchecked: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Item {
    pub id: Id,
    pub because: Vec<Cause>,
    /// The root causes that the graph no longer shows.
    pub set_off_by: Vec<RootCause>,
    pub cautions: Vec<Caution>,
    pub title: Text,
    /// This and `roots` are empty until `triage` has been asked.
    pub body: String,
    pub standing: Standing,
    pub path: Text,
    /// From 1. Entries that rest on each other share a step, and are judged together.
    pub step: usize,
    /// Each premise among the causes, beside what replaced it.
    pub premises: Vec<Premise>,
    /// Where its doubt began, however far upstream, oldest first.
    pub roots: Vec<Root>,
    /// What settles the flag if the entry still holds.
    pub command: String,
    /// Where Git has been asked.
    #[serde(flatten)]
    pub triage: Option<Triage>,
    #[serde(skip)]
    pub entry: Ix,
    /// The entries that `command` judges: itself, or its whole step.
    #[serde(skip)]
    pub judged_with: Vec<Ix>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Premise {
    #[serde(flatten)]
    pub claim: Claim,
    pub why_buried: Option<String>,
    pub replaced_by: Vec<Claim>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Root {
    #[serde(flatten)]
    pub cause: RootCause,
    /// The entry that it happened to, if that is still there.
    pub entry: Option<Premise>,
}

impl Item {
    /// The roots that `because` and `premises` do not tell of already.
    pub fn distant_roots(&self) -> impl Iterator<Item = &Root> {
        self.roots.iter().filter(|Root { cause: root, .. }| {
            let is_it = |cause: &Cause| cause.kind == root.kind && cause.premise == root.premise;
            root.premise.as_ref() != Some(&self.id) && !self.because.iter().any(is_it)
        })
    }
}

/// This reads each item's file, so it is done only for those that will be shown.
pub(super) fn add_bodies_and_roots(view: &View, items: &mut [Item]) {
    let roots = Roots::trace(&view.corpus, &view.flags);
    items.par_iter_mut().for_each(|item| item.body = view.body(item.entry));
    for item in items {
        let root = |cause: RootCause| {
            let entry =
                cause.premise.as_ref().and_then(|id| view.corpus.resolve(item.entry, id).ok());
            Root { entry: entry.map(|ix| view.premise(ix)), cause }
        };
        item.roots = roots.of(item.entry).into_iter().map(root).collect();
    }
}

pub fn queue(view: &View) -> Queue {
    let View { corpus, flags, .. } = view;
    let mut flagged = Vec::new();
    for (step, entries) in (1..).zip(strata_core::sweep::queue(corpus, flags)) {
        let command = holds_command(corpus, &entries).to_string();
        let first = shell_word(corpus[entries[0]].id.as_str());
        for (at, &ix) in entries.iter().enumerate() {
            let spells_out_the_step = at == 0 || entries.len() <= MAX_REPEATED;
            flagged.push(Item {
                id: corpus.name(ix),
                because: flags.causes(ix).to_vec(),
                set_off_by: flags.set_off_by(ix),
                cautions: view.cautions(ix),
                title: corpus[ix].title.clone(),
                body: String::new(),
                roots: Vec::new(),
                standing: corpus.standing(ix),
                path: corpus[ix].path.clone(),
                step,
                premises: view.premises_at_fault(ix),
                command: if spells_out_the_step {
                    command.clone()
                } else {
                    format!("# judged together with {first}")
                },
                triage: None,
                entry: ix,
                judged_with: if spells_out_the_step { entries.clone() } else { vec![ix] },
            });
        }
    }
    Queue { flagged, unchecked: corpus.unchecked().count() }
}

pub fn holds_command(corpus: &Corpus, entries: &[Ix]) -> CommandLine {
    let ids = entries.iter().map(|ix| &corpus[*ix].id);
    CommandLine::strata("review").operands(ids).flag("--holds").asking_why()
}

impl View {
    pub(super) fn premise(&self, ix: Ix) -> Premise {
        let successors = match self.corpus.live_ends(ix) {
            [] => self.corpus.successors(ix),
            live => live,
        };
        Premise {
            claim: self.claim(ix),
            why_buried: self.why_dead(ix),
            replaced_by: successors.iter().take(4).map(|new| self.claim(*new)).collect(),
        }
    }

    pub fn premises_at_fault(&self, ix: Ix) -> Vec<Premise> {
        let mut seen = foldhash::HashSet::default();
        self.flags
            .causes(ix)
            .iter()
            .filter_map(|cause| cause.entry)
            .filter(|ix| seen.insert(*ix))
            .map(|ix| self.premise(ix))
            .collect()
    }
}
