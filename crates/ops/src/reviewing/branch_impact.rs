//! `impact --since`: what a branch's burials, edits and changes of code put up for review.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::graph::Graph;
use strata_core::model::{Act, CodePin, Entry, Id, Pin, Text};
use strata_core::sweep::judgment::pin_now;
use strata_core::sweep::{Cause, CauseKind, queue};

use crate::Claim;
use crate::common::anchors::CodeChange;
use crate::store::GitSource;
use crate::{Context, View};

/// More would not be read in a pull request.
const MAX_DRAWN: usize = 40;

#[derive(Serialize)]
pub struct Since {
    pub since: String,
    /// The commit at which this branch left `since`.
    pub base: String,
    /// What the branch did to premises and code that the affected entries rest on.
    pub changes: Vec<Change>,
    /// Premises first.
    pub affected: Vec<Affected>,
    /// Entries that the branch has already judged to hold.
    pub judged: Vec<Id>,
    #[serde(skip)]
    pub graph: Graph,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// A premise's id, or an anchor.
    pub of: String,
    pub change: CauseKind,
    /// For an anchor, what was done to its code.
    pub code: Option<CodeChange>,
    pub replaced_by: Vec<Id>,
    pub why: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Affected {
    #[serde(flatten)]
    pub claim: Claim,
    pub path: Text,
    pub owner: Option<Text>,
    /// Only the causes that are new.
    pub because: Vec<Cause>,
}

pub fn since(context: &Context, rev: &str) -> Result<Since> {
    let source = GitSource::find(&context.project.root)?;
    let repo = source.repo();
    let base = repo.fork_point(rev, context.tip(&repo)?)?;
    let before = context.with(source.baseline(base, &context.project)?).view()?;
    let mut view = context.view()?;
    let flagged: HashSet<_> = view.flags.flagged(&view.corpus).collect();
    view.revise(|entries| entries.iter_mut().for_each(|entry| pin_as_before(entry, &before)));
    let View { corpus, flags, .. } = &view;

    let (mut affected, mut changes, mut drawn) = (Vec::new(), BTreeMap::new(), Vec::new());
    for ix in queue(corpus, flags).into_iter().flatten() {
        let had = earlier(&corpus[ix], &before).map_or(&[][..], |old| before.flags.causes(old));
        let is_same = |old: &Cause, new: &Cause| {
            let is_renamed = || {
                new.entry
                    .and_then(|premise| earlier(&corpus[premise], &before))
                    .is_some_and(|was| old.entry == Some(was))
            };
            // A stamp is what is left of older doubt, once its cause has been judged.
            new.kind == CauseKind::Stamped && old.kind.is_doubt()
                || old.kind == new.kind && (old.premise == new.premise || is_renamed())
        };
        let because: Vec<_> = flags
            .causes(ix)
            .iter()
            .filter(|new| !had.iter().any(|old| is_same(old, new)))
            .cloned()
            .collect();
        if because.is_empty() {
            continue;
        }
        for change in because.iter().flat_map(|cause| changes_behind(&view, ix, cause)) {
            changes.insert((change.change, change.of.clone()), change);
        }
        drawn.extend(because.iter().filter_map(|cause| cause.entry).chain([ix]));
        let claim = Claim { needs_review: flagged.contains(&ix), ..view.claim(ix) };
        affected.push(Affected {
            claim,
            path: corpus[ix].path.clone(),
            owner: corpus[ix].owner.as_deref().cloned(),
            because,
        });
    }

    let holds = |entry: &Entry| entry.log.iter().filter(|line| line.act == Act::Holds).count();
    let is_judged = |ix: &Ix| {
        holds(&corpus[*ix])
            > earlier(&corpus[*ix], &before).map_or(0, |old| holds(&before.corpus[old]))
            && !flags.needs_review(*ix)
    };
    let mut seen = HashSet::default();
    let with_successors = drawn
        .into_iter()
        .flat_map(|ix| [ix].into_iter().chain(corpus.successors(ix).iter().copied()));
    // The report is published, so it gives a mounted entry's id and nothing that the entry says.
    let is_drawn = |ix: &Ix| corpus.is_own(*ix) && seen.insert(*ix);
    let drawn: Vec<_> = with_successors.filter(is_drawn).take(MAX_DRAWN).collect();
    Ok(Since {
        since: rev.into(),
        base: base.to_string(),
        changes: changes.into_values().collect(),
        affected,
        judged: corpus.names(view.by_id(corpus.own().filter(is_judged))),
        graph: Graph::of(corpus, flags, &drawn),
    })
}

fn earlier(entry: &Entry, before: &View) -> Option<Ix> {
    [&entry.id].into_iter().chain(&entry.former_ids).find_map(|id| before.corpus.find(id).ok())
}

/// Gives edges and anchors that were typed by hand the pins that they would have had at the base.
fn pin_as_before(entry: &mut Entry, before: &View) {
    let Some(old) = earlier(entry, before) else { return };
    let unpinned = before.corpus.edges(old).filter(|(_, id)| entry.pin(id).is_none());
    let pins: Vec<Pin> =
        unpinned.map(|(premise, id)| pin_now(&before.corpus, premise, id)).collect();
    entry.pins.extend(pins);
    entry.pins.sort_by(|a, b| a.premise.cmp(&b.premise));

    let unpinned = before.corpus[old]
        .anchors
        .iter()
        .filter(|anchor| entry.code_pins.iter().all(|pin| pin.anchor != **anchor));
    let unpinned: Vec<&str> = unpinned.map(|anchor| anchor.as_str()).collect();
    let pins: Vec<CodePin> = before.pin_code(&unpinned).into_iter().flatten().collect();
    entry.code_pins.extend(pins);
}

fn changes_behind(view: &View, ix: Ix, cause: &Cause) -> Vec<Change> {
    let change = |of: String| Change {
        of,
        change: cause.kind,
        code: None,
        replaced_by: Vec::new(),
        why: None,
    };
    match (cause.kind, &cause.premise, cause.entry) {
        (CauseKind::Code, ..) => view
            .code_of(ix)
            .filter(|(_, fate)| !fate.is_same())
            .map(|(pin, fate)| Change {
                code: Some(CodeChange::of(pin, fate.place())),
                ..change(pin.anchor.to_string())
            })
            .collect(),
        (CauseKind::Upstream, ..) | (_, None, _) => Vec::new(),
        (CauseKind::Superseded | CauseKind::Disproven, Some(id), Some(premise)) => vec![Change {
            replaced_by: view.corpus.names(view.corpus.successors(premise).iter().copied()),
            why: view.why_dead(premise).filter(|_| view.corpus.is_own(premise)),
            ..change(id.to_string())
        }],
        (_, Some(id), _) => vec![change(id.to_string())],
    }
}
