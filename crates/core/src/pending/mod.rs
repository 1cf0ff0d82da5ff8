//! Judgments that are kept in files of their own.
//!
//! Two branches that each add a line to one log conflict, and a forge runs no merge driver. So on a
//! branch, `--holds` puts its log line and its pins in a new file, which no other branch can touch.
//! Every read applies those files to their entries. The next edit to an entry takes them in.

mod file;
#[cfg(test)]
mod tests;
mod writing;

use std::sync::Arc;

use foldhash::HashMap;
use thin_vec::ThinVec;

pub use self::writing::{Parted, part, take_in};
use crate::model::{Act, CodePin, Entry, Fingerprint, Id, LogLine, Pin, Text};
use crate::sweep::own_log::{self, Words};
use crate::syntax::Data;

/// In the folder of the store.
pub const FOLDER: &str = ".judgments";

/// One judgment, as the difference that it makes to its entry.
#[derive(Clone, Debug, Default)]
pub struct Pending {
    /// The name of its file in `FOLDER`.
    pub name: String,
    entry: Id,
    entry_path: Text,
    /// Higher than that of each judgment that its judge had.
    number: usize,
    /// The `log_hash` of the entry that its judge had.
    after: u64,
    was_buried: bool,
    /// Whether it answers a stamp that was left in the entry's file.
    spends_stamp: bool,
    premises: Swap<Id>,
    anchors: Swap<Text>,
    pins: Vec<Pin>,
    code_pins: Vec<CodePin>,
    /// The values that those pins had before, which tell whether another judge has renewed one too.
    old_pins: Vec<Text>,
    lines: Vec<LogLine>,
    /// The same lines with every key that they have, for writing them into the entry's file.
    written_lines: Vec<Data>,
}

/// The pending judgments of each entry that has any, oldest first, by the entry's path.
pub type ByEntry = HashMap<Text, Vec<Arc<Pending>>>;

/// Applies each judgment to its entry, unless that has it already.
pub fn apply(judgments: &[Arc<Pending>], entries: &mut [Entry]) -> ByEntry {
    let mut by_entry = ByEntry::default();
    for (judgment, owner) in judgments.iter().zip(owners(judgments, entries)) {
        let Some(owner) = owner else { continue };
        by_entry.entry(entries[owner].path.clone()).or_default().push(judgment.clone());
    }
    if by_entry.is_empty() {
        return by_entry;
    }
    for entry in entries {
        if let Some(own) = by_entry.get_mut(&entry.path) {
            let date = |judgment: &Pending| judgment.lines[0].date;
            own.sort_by(|a, b| (a.number, date(a), &a.name).cmp(&(b.number, date(b), &b.name)));
            apply_in_order(own, entry);
        }
    }
    by_entry
}

/// For each judgment, the place of the one entry that has or had its id, or else of the one at its path.
fn owners(judgments: &[Arc<Pending>], entries: &[Entry]) -> Vec<Option<usize>> {
    if judgments.is_empty() {
        return Vec::new();
    }
    let mut with_id: HashMap<&Id, Vec<usize>> =
        judgments.iter().map(|judgment| (&judgment.entry, Vec::new())).collect();
    let mut at_path: HashMap<&Text, Option<usize>> =
        judgments.iter().map(|judgment| (&judgment.entry_path, None)).collect();
    for (place, entry) in entries.iter().enumerate() {
        for id in entry.former_ids.iter().chain([&entry.id]) {
            with_id.entry(id).and_modify(|places| places.push(place));
        }
        at_path.entry(&entry.path).and_modify(|found| *found = Some(place));
    }
    let owner = |judgment: &Arc<Pending>| match with_id[&judgment.entry][..] {
        [only] => Some(only),
        _ => at_path[&judgment.entry_path],
    };
    judgments.iter().map(owner).collect()
}

fn apply_in_order(judgments: &[Arc<Pending>], entry: &mut Entry) {
    let mut is_misjudged = false;
    let mut hash = log_hash(&entry.log);
    let taken_in: foldhash::HashSet<_> = entry.log.iter().map(|line| line.filed_as).collect();
    for judgment in judgments.iter().filter(|it| !taken_in.contains(&Some(it.mark()))) {
        let has_seen_all = judgment.after == hash;
        if has_seen_all {
            is_misjudged = false;
            entry.stamped &= !judgment.spends_stamp;
        } else {
            // Another branch acted on the entry meanwhile. The judgment must not hide that the
            // words have changed under that act, nor vouch for a claim that has been reopened.
            is_misjudged |=
                own_log::words(entry) == Words::Changed || judgment.was_buried && !is_buried(entry);
        }
        judgment.change(entry, has_seen_all);
        hash = hash.wrapping_add(log_hash(&judgment.lines));
    }
    entry.stamped |= is_misjudged;
}

impl Pending {
    /// What each of its log lines has under `filed_as`, here and once the entry has taken it in.
    fn mark(&self) -> Fingerprint {
        self.lines[0].filed_as.unwrap_or_default()
    }

    pub fn is_in(&self, entry: &Entry) -> bool {
        entry.log.iter().any(|line| line.filed_as == Some(self.mark()))
    }

    pub fn lines(&self) -> &[LogLine] {
        &self.lines
    }

    fn change(&self, entry: &mut Entry, has_seen_all: bool) {
        self.premises.apply(&mut entry.depends_on);
        self.anchors.apply(&mut entry.anchors);

        // Of two judges' pins, one that has seen its premise die is kept, or else the later one.
        let is_contested = |value: String| !has_seen_all && !self.old_pins.contains(&value.into());
        let is_later = |line: &LogLine| line.act == Act::Holds && line.date > self.lines[0].date;
        let is_other_later = !has_seen_all && entry.log.iter().any(is_later);

        entry.pins.retain(|pin| !self.premises.dropped.contains(&pin.premise));
        for new in &self.pins {
            match entry.pins.iter_mut().find(|pin| pin.premise == new.premise) {
                None => entry.pins.push(new.clone()),
                Some(pin) => {
                    let outranks =
                        (pin.standing.is_dead(), is_other_later) > (new.standing.is_dead(), false);
                    if !(outranks && is_contested(pin.value())) {
                        *pin = new.clone();
                    }
                }
            }
        }
        entry.pins.sort_by(|a, b| a.premise.cmp(&b.premise));

        for new in &self.code_pins {
            match entry.code_pins.iter_mut().find(|pin| pin.anchor == new.anchor) {
                None => entry.code_pins.push(new.clone()),
                Some(pin) if is_other_later && is_contested(pin.print.to_string()) => {}
                Some(pin) => *pin = new.clone(),
            }
        }
        entry.code_pins.retain(|pin| entry.anchors.contains(&pin.anchor));
        entry.code_pins.sort_by_key(|pin| entry.anchors.iter().position(|it| *it == pin.anchor));

        entry.log.extend(self.lines.iter().cloned());
    }
}

/// The items that a judgment took out of a list, and those that it put in their place.
#[derive(Clone, Debug, Default)]
struct Swap<T> {
    dropped: Vec<T>,
    added: Vec<T>,
}

impl<T: Clone + PartialEq> Swap<T> {
    fn between(old: &[T], new: &[T]) -> Self {
        let only_in = |one: &[T], other: &[T]| {
            one.iter().filter(|item| !other.contains(item)).cloned().collect()
        };
        Self { dropped: only_in(old, new), added: only_in(new, old) }
    }

    /// Where all that it drops is gone already, somebody else has decided what the list should be.
    fn apply(&self, list: &mut ThinVec<T>) {
        let first_dropped = list.iter().position(|item| self.dropped.contains(item));
        let Some(at) = first_dropped.or(self.dropped.is_empty().then_some(list.len())) else {
            return;
        };
        list.retain(|item| !self.dropped.contains(item));
        let new: Vec<T> = self.added.iter().filter(|item| !list.contains(item)).cloned().collect();
        list.splice(at..at, new);
    }
}

fn is_buried(entry: &Entry) -> bool {
    entry.status.is_some_and(|status| !status.is_live())
}

/// The same for the same lines in any order. It is stored, so the way it is computed must not change.
fn log_hash(lines: &[LogLine]) -> u64 {
    let of_line = |line: &LogLine| {
        let date = line.date.map(|date| date.to_string()).unwrap_or_default();
        let said = format!("{date}\n{}\n{}\n{}", line.act, line.by, line.why);
        xxhash_rust::xxh3::xxh3_64(said.as_bytes())
    };
    lines.iter().map(of_line).fold(0, u64::wrapping_add)
}
