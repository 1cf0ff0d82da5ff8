//! `impact --since`: what a branch's burials, edits and changes of code put up for review.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::graph::Graph;
use strata_core::model::CodeChange;
use strata_core::model::{Act, Anchor, CodePin, Entry, Fate, Id, Pin, Text};
use strata_core::sweep::judgment::pin_now;
use strata_core::sweep::{Cause, CauseKind, Drifted, queue};

use super::queue::Item;
use super::triage::triage;
use crate::Claim;
use crate::store::{Audience, GitSource};
use crate::{Context, View};

/// More would not be read in a pull request.
pub const MAX_SHOWN: usize = 40;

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
    /// Anchors under which the branch has changed something that this clone cannot read or follow.
    pub unchecked: Vec<Text>,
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
    /// The entry as the queue has it. Only the first `MAX_SHOWN` have this.
    pub review: Option<Item>,
}

pub fn since(context: &Context, rev: &str) -> Result<Since> {
    let source = GitSource::find(&context.project.root)?;
    let base = source.repo.fork_point(rev, context.tip(&source.repo)?)?;
    let before = context.with(source.baseline(base, &context.project)?).view()?;
    let mut view = context.view()?;
    let flagged: HashSet<_> = view.flags.flagged(&view.corpus).collect();
    view.revise(|entries| pin_as_before(entries, &before));
    let View { corpus, flags, .. } = &view;

    // Git can tell that something differs even where it cannot be read.
    let codebase = view.codebase();
    let is_touched = |ix: Ix, pin: &CodePin| {
        corpus.is_own(ix)
            && Anchor::parse(&pin.anchor).is_ok_and(|it| codebase.differs_from(base, it.base()))
    };
    let fate_before = |ix: Ix, pin: &CodePin| before.fates.get(corpus.scope_of(ix))?.get(pin);
    let had_flagged = |ix: Ix, pin: &CodePin| {
        earlier(&corpus[ix], &before)
            .is_some_and(|old| before.drift.changed(old).any(|it| it.pin == *pin))
    };
    let newly_changed = |ix: Ix| {
        let is_new = move |Drifted { pin, .. }: &&Drifted| match fate_before(ix, pin) {
            Some(Fate::Unseen) => is_touched(ix, pin),
            Some(Fate::ChangedElsewhere(_)) => !had_flagged(ix, pin),
            then => then.is_none_or(|fate| fate.change(pin).is_none()),
        };
        view.drift.changed(ix).filter(is_new)
    };
    let mut unchecked = BTreeSet::new();
    for ix in corpus.own() {
        // A pin that the base lacks was made on this branch, by someone who could see the code.
        let unseen =
            view.drift.of(ix).iter().filter(|it| {
                it.fate.change(&it.pin).is_none() && fate_before(ix, &it.pin).is_some()
            });
        unchecked
            .extend(unseen.filter(|it| is_touched(ix, &it.pin)).map(|it| it.pin.anchor.clone()));
    }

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
        let is_new = |cause: &&Cause| match cause.kind {
            CauseKind::Code => newly_changed(ix).next().is_some(),
            _ => !had.iter().any(|old| is_same(old, cause)),
        };
        let because: Vec<_> = flags.causes(ix).iter().filter(is_new).cloned().collect();
        if because.is_empty() {
            continue;
        }
        for change in because
            .iter()
            .filter_map(|cause| change_behind(&view, cause))
            .chain(newly_changed(ix).map(change_of_code))
        {
            changes.insert((change.change, change.of.clone()), change);
        }
        drawn.extend(because.iter().filter_map(|cause| cause.entry).chain([ix]));
        let claim = Claim { needs_review: flagged.contains(&ix), ..view.claim(ix) };
        affected.push(Affected {
            claim,
            path: corpus[ix].path.clone(),
            owner: corpus[ix].owner.as_deref().cloned(),
            because,
            review: None,
        });
    }
    add_reviews(context, &view, &mut affected);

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
    let drawn: Vec<_> = with_successors.filter(is_drawn).take(MAX_SHOWN).collect();
    Ok(Since {
        since: rev.into(),
        base: base.to_string(),
        changes: changes.into_values().collect(),
        affected,
        judged: corpus.names(view.by_id(corpus.own().filter(is_judged))),
        unchecked: unchecked.into_iter().collect(),
        graph: Graph::of(corpus, flags, &drawn),
    })
}

fn add_reviews(context: &Context, view: &View, affected: &mut [Affected]) {
    if affected.is_empty() {
        return;
    }
    let shown: HashSet<&Text> = affected.iter().take(MAX_SHOWN).map(|it| &it.path).collect();
    let mut items = super::queue::queue(view).flagged;
    items.retain(|item| shown.contains(&item.path));
    // What Git cannot tell is left out. The gate's answer does not depend on it.
    let _ = triage(context, view, &mut items, Audience::Public);

    // The report is published, so it gives a mounted entry's id and nothing that the entry says.
    let is_own = |claim: &Claim| view.corpus.find(&claim.id).is_ok_and(|ix| view.corpus.is_own(ix));
    for (entry, mut item) in affected.iter_mut().zip(items) {
        item.premises.retain(|premise| is_own(&premise.claim));
        for root in &mut item.roots {
            root.entry.take_if(|premise| !is_own(&premise.claim));
        }
        let roots = item.roots.iter_mut().filter_map(|root| root.entry.as_mut());
        item.premises.iter_mut().chain(roots).for_each(|it| it.replaced_by.retain(is_own));
        if let Some(triage) = &item.triage {
            entry.owner = Some(triage.owner.as_str().into());
        }
        entry.review = Some(item);
    }
}

fn earlier(entry: &Entry, before: &View) -> Option<Ix> {
    [&entry.id].into_iter().chain(&entry.former_ids).find_map(|id| before.corpus.find(id).ok())
}

/// Gives edges and anchors that were typed by hand the pins that they would have had at the base.
fn pin_as_before(entries: &mut [Entry], before: &View) {
    let (mut anchors, mut owners) = (Vec::new(), Vec::new());
    for (place, entry) in entries.iter_mut().enumerate() {
        let Some(old) = earlier(entry, before) else { continue };
        let unpinned = before.corpus.edges(old).filter(|(_, id)| entry.pin(id).is_none());
        let pins: Vec<Pin> =
            unpinned.map(|(premise, id)| pin_now(&before.corpus, premise, id)).collect();
        entry.pins.extend(pins);
        entry.pins.sort_by(|a, b| a.premise.cmp(&b.premise));

        for anchor in &before.corpus[old].anchors {
            if entry.code_pins.iter().all(|pin| pin.anchor != *anchor) {
                anchors.push(anchor.as_str());
                owners.push(place);
            }
        }
    }
    // They are pinned together, so that each file is parsed once.
    for (place, pin) in owners.into_iter().zip(before.pin_code(&anchors)) {
        entries[place].code_pins.extend(pin);
    }
}

fn change_of_code(drifted: &Drifted) -> Change {
    let of = drifted.pin.anchor.to_string();
    Change { of, change: CauseKind::Code, code: drifted.change, replaced_by: Vec::new(), why: None }
}

fn change_behind(view: &View, cause: &Cause) -> Option<Change> {
    let of = cause.premise.as_ref().filter(|_| cause.kind != CauseKind::Upstream)?.to_string();
    let mut change =
        Change { of, change: cause.kind, code: None, replaced_by: Vec::new(), why: None };
    if let (CauseKind::Superseded | CauseKind::Disproven, Some(premise)) = (cause.kind, cause.entry)
    {
        change.replaced_by = view.corpus.names(view.corpus.successors(premise).iter().copied());
        change.why = view.why_dead(premise).filter(|_| view.corpus.is_own(premise));
    }
    Some(change)
}
