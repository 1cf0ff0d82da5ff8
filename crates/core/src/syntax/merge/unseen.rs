//! What one branch did that a comparison of values cannot see.
//!
//! An entry that is reopened and then disproven again has the status that it started with. Git
//! takes that for no change, and lets the other branch's reopening win. The log tells them apart.

use foldhash::HashMap;

use crate::model::{Act, Date, Entry, Key, LogLine};

/// The keys that `side` set on purpose, by acts that neither the base nor the `other` side has seen.
pub fn keys_set_anew(base: &Entry, side: &Entry, other: &Entry) -> Vec<Key> {
    let is_buried = side.status.is_some_and(|status| !status.is_live());
    let mut keys = Vec::new();
    for line in unseen_lines(side, [base, other]) {
        if line.act.is_burial() && is_buried {
            keys.extend([Key::Status, Key::ValidTo, Key::Closed, Key::SupersededBy]);
        } else if line.was.is_some_and(|was| was.valid_to != side.valid_to) {
            keys.push(Key::ValidTo);
        }
    }
    keys
}

/// Whether the merge joins one side's judgment to a claim that it was not made of: the other side
/// reworded or reopened the entry, and never saw the premises that were judged.
pub fn is_misjudged(base: &Entry, judge: &Entry, writer: &Entry, merged: &Entry) -> bool {
    let has_judged = unseen_lines(judge, [base, writer]).iter().any(|line| line.act == Act::Holds);
    let is_live = |entry: &Entry| entry.status.is_some_and(|status| status.is_live());
    let is_another_claim = judge.wording != merged.wording || !is_live(judge) && is_live(merged);
    has_judged && is_another_claim && writer.pins != merged.pins
}

/// The lines of a log that are in neither of two others. The same line may be there twice.
fn unseen_lines<'a>(entry: &'a Entry, others: [&Entry; 2]) -> Vec<&'a LogLine> {
    fn identity(line: &LogLine) -> (Option<Date>, &str, &str, &str) {
        (line.date, line.act.name(), &line.by, &line.why)
    }
    // How often each line occurs in each of the three logs.
    let mut counts: HashMap<_, [usize; 3]> = HashMap::default();
    for (which, other) in others.into_iter().enumerate() {
        for line in &other.log {
            counts.entry(identity(line)).or_default()[which] += 1;
        }
    }
    let mut unseen = Vec::new();
    for line in &entry.log {
        let [first, second, own] = counts.entry(identity(line)).or_default();
        *own += 1;
        if *own > *first && *own > *second {
            unseen.push(line);
        }
    }
    unseen
}
