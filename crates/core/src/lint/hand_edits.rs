//! Flags that a commit erases with no judgment.
//!
//! An edge, a pin, an anchor or a stamp that was edited by hand leaves nothing in the files for a
//! read to notice. A commit can be compared with its parent, though: its hand edits to those keys
//! are put back, and whatever is flagged then must be flagged now.

use foldhash::HashSet;

use super::commit::{Before, State};
use super::{Finding, Place, Report};
use crate::corpus::{Corpus, Ix};
use crate::model::{Act, CommandLine, Entry, Key, LogLine, Rule};
use crate::sweep::{Cause, CauseKind};

/// An entry whose keys were edited with nothing in the log to account for it.
pub struct HandEdit {
    pub entry: Ix,
    /// The first key that differs.
    key: Key,
    /// The entry as the commit has it, with those keys as the parent had them.
    pub undone: Entry,
}

pub fn find(after: &Corpus, parent: &Before<'_>) -> Vec<HandEdit> {
    let before = parent.state.corpus;
    let mut cascaded = HashSet::default();
    let mut takes_back_an_act = false;
    let mut edits = Vec::new();
    for &(old_ix, ix) in &parent.became {
        let Some(ix) = ix else { continue };
        let (old, new) = (&before[old_ix], &after[ix]);
        takes_back_an_act |= new.log.len() < old.log.len();
        let Some(key) = first_changed_key(old, new) else { continue };
        let is_buried_by_hand = !before.standing(old_ix).is_dead() && after.standing(ix).is_dead();
        let is_on_record = !acts(old).eq(acts(new)) || old.seal != new.seal;
        if !is_on_record && !is_buried_by_hand {
            edits.push(HandEdit { entry: ix, key, undone: undone(after, parent, old_ix, new) });
        }
    }
    if edits.is_empty() {
        return edits;
    }
    for ix in after.own().filter(|ix| !after[*ix].log.is_empty()) {
        let old_log = before.find(&after[ix].id).map_or(&[][..], |old| &before[old].log);
        for line in after[ix].log.iter().filter(|line| !old_log.contains(line)) {
            let cleared = line.flags.iter().flat_map(|record| &record.cleared);
            cascaded.extend(cleared.filter_map(|id| after.find(id).ok()));
        }
    }
    for edit in &mut edits {
        // Reverting a burial takes its stamps with it.
        if takes_back_an_act || cascaded.contains(&edit.entry) {
            edit.undone.stamped = after[edit.entry].stamped;
        }
    }
    edits.retain(|edit| edit.undone != after[edit.entry]);
    edits
}

/// The lines of a log whose acts may change the keys that flags are derived from.
fn acts(entry: &Entry) -> impl Iterator<Item = &LogLine> {
    entry.log.iter().filter(|line| {
        line.act.is_burial()
            || matches!(line.act, Act::Holds | Act::Amend | Act::Reopen | Act::Wipe)
    })
}

fn first_changed_key(old: &Entry, new: &Entry) -> Option<Key> {
    let changes = [
        (Key::DependsOn, old.depends_on != new.depends_on),
        (Key::Anchors, old.anchors != new.anchors),
        (Key::Pins, old.pins != new.pins),
        (Key::CodePins, old.code_pins != new.code_pins),
        (Key::ReviewBy, old.review_by != new.review_by),
        (Key::NeedsReview, old.stamped && !new.stamped),
    ];
    changes.into_iter().find(|(_, is_changed)| *is_changed).map(|(key, _)| key)
}

fn undone(after: &Corpus, parent: &Before<'_>, old_ix: Ix, new: &Entry) -> Entry {
    let before = parent.state.corpus;
    let old = &before[old_ix];
    let mut undone = Entry {
        depends_on: old.depends_on.clone(),
        anchors: old.anchors.clone(),
        pins: old.pins.clone(),
        code_pins: old.code_pins.clone(),
        review_by: old.review_by,
        stamped: old.stamped || new.stamped,
        ..new.clone()
    };
    // A premise that was renamed by hand is the same premise, and has not gone missing.
    let pinned = undone.pins.iter_mut().map(|pin| &mut pin.premise);
    for id in undone.depends_on.iter_mut().chain(pinned) {
        let Ok(premise) = before.resolve(old_ix, id) else { continue };
        if let Some((_, Some(now))) = parent.became.get(premise.index()) {
            *id = after[*now].id.clone();
        }
    }
    undone.pins.sort_by(|a, b| a.premise.cmp(&b.premise));
    undone
}

/// `undone` is the commit with each of `edits` put back.
pub fn erased_flags(after: State<'_>, undone: State<'_>, edits: &[HandEdit]) -> Vec<Finding> {
    let mut report = Report { corpus: after.corpus, findings: Vec::new() };
    for &HandEdit { entry: ix, key, .. } in edits {
        let loses_flag = undone.flags.needs_review(ix) && !after.flags.needs_review(ix);
        // A stamp that stays is not enough, since a merge with another judgment would take it away.
        let is_kept = |cause: &Cause| match cause.kind {
            CauseKind::Stamped => after.flags.in_doubt(ix),
            kind => {
                after.flags.causes(ix).iter().any(|it| it.kind == kind && it.entry == cause.entry)
            }
        };
        let loses_doubt =
            undone.flags.causes(ix).iter().any(|cause| cause.kind.is_doubt() && !is_kept(cause));
        if !loses_flag && !loses_doubt {
            continue;
        }
        let id = &after.corpus[ix].id;
        let message = format!(
            "editing `{}` takes a cause from the flag on `{id}` with no judgment: {}",
            after.config.field(key),
            Cause::summary(undone.flags.causes(ix))
        );
        let help = format!(
            "undo that edit, or if the entry is still true, say why and stage it again: \
             `{}`",
            CommandLine::strata("review").operand(id).flag("--holds").asking_why()
        );
        report.add(ix, Rule::FlagErased, Place::Value(key), message, help);
    }
    report.findings
}
