//! Which records a record says that it builds on, and which it only links to.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::directory::Directory;
use super::links::{self, Target};
use super::outline::Line;
use super::record::Record;
use super::succession::{Cycles, Successions};
use crate::readers::pattern;

/// The start of a sentence in which the record says of itself that it rests on what follows.
static BUILDS_ON: LazyLock<Regex> = LazyLock::new(|| {
    let subject = r"((this(\s+\w+)?|it|we)\s+((also|directly|is)\s+)?)?";
    let verb = r"((builds?|building|built|depends?|dependent|relies|rely|rests|based)\s+(up)?on|extends?|amends?|requires?|assumes?)";
    let lead_in = r"(the\s+\w+\s+(\w+\s+)?(in|of|from)\s+)?";
    pattern(&format!(r"(?im)(^|[.!?]\s+){subject}{verb}:?\s+{lead_in}"))
});
/// How far after the verb its list of records may run.
const LIST_BYTES: usize = 1_000;

/// What the text says that it builds on, and all else that it links to.
pub fn find(lines: &[Line]) -> (Vec<Target>, Vec<Target>) {
    let mut text = String::new();
    for line in lines {
        match line {
            Line::Heading(line) | Line::Text(line) => text += &format!("\n{line}"),
            Line::Wrapped(line) => text += &format!(" {line}"),
            Line::Table(rows) => text.extend(rows.iter().map(|row| format!("\n{}", row.join(" ")))),
        }
    }
    let mut premises = Vec::new();
    for verb in BUILDS_ON.find_iter(&text) {
        let rest = &text[verb.end()..];
        premises.extend(links::records_at_start(&rest[..rest.floor_char_boundary(LIST_BYTES)]));
    }
    (premises, links::all_linked(&text))
}

/// Gives each record's item its premises and its other links.
pub fn connect(records: &mut [Record], directory: &Directory, successions: &Successions) {
    let resolve = |from: usize, targets: &[Target]| -> Vec<(usize, usize)> {
        let found = targets.iter().filter_map(|target| directory.find(target, from, records));
        // A record does not rest on one that it replaces, or that replaces it.
        let is_succession = |other: usize| {
            [(from, other), (other, from)].iter().any(|pair| successions.contains_key(pair))
        };
        found.filter(|other| !is_succession(*other)).map(|other| (from, other)).collect()
    };
    let mut premises = BTreeSet::new();
    let mut mentions = BTreeSet::new();
    for (at, record) in records.iter().enumerate() {
        premises.extend(resolve(at, &record.premises));
        mentions.extend(resolve(at, &record.mentions));
    }
    // Of records that claim to rest on each other, the later is taken to rest on the earlier.
    let cycles = Cycles::of(premises.iter().copied());
    premises.retain(|&(record, premise)| premise < record || !cycles.join(record, premise));
    // A link to a later record is most often a note of what came of this one.
    mentions.retain(|edge @ (record, other)| other < record && !premises.contains(edge));

    for (record, premise) in premises {
        let key = records[premise].item.key.clone();
        records[record].item.premises.push(key);
    }
    for (record, other) in mentions {
        let key = records[other].item.key.clone();
        records[record].item.mentions.push(key);
    }
}
