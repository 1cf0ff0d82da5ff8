//! What is so now, where a claim is in doubt. A warning alone leaves an agent to guess at that.

use std::cmp::Reverse;
use std::fmt;

use foldhash::HashMap;
use serde::Serialize;

use crate::corpus::Ix;
use crate::model::prose::excerpt;
use crate::search::words::terms;

const LINE_CHARS: usize = 120;
/// How much of a long line is shown before the place where it differs.
const LEAD_BYTES: usize = 40;
/// Only so many of a diff's lines are weighed.
const MAX_WEIGHED: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Correction {
    /// The premise's id, or the anchor as it is written.
    pub of: String,
    /// What became of it, as the rest of a sentence.
    pub now: String,
    /// A few of the lines that changed, each after its `-` or `+`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.of, self.now)
    }
}

pub type Corrections = HashMap<Ix, Vec<Correction>>;

/// Gives the corrections of entries. That takes code and history, which this layer cannot read.
pub trait CorrectionSource: Sync {
    /// A quick test, which is false of each entry that is in no doubt.
    fn may_have_one(&self, ix: Ix) -> bool;

    /// Ask for all at once, since the history is read for each call.
    fn of(&self, entries: &[Ix]) -> Corrections;
}

/// The changed lines of a unified diff that bear most on a claim, in their order. A line in brackets,
/// which says why something is not shown, counts as one of them.
pub fn telling_lines(diff: &str, claim: &str, most: usize) -> Vec<String> {
    let claimed = terms(claim);
    let shared = |line: &str| {
        terms(start_of(line)).iter().filter(|term| claimed.binary_search(term).is_ok()).count()
    };
    let is_changed = |line: &str| {
        let is_heading = line.starts_with("--- a/") || line.starts_with("+++ b/");
        line.starts_with(['-', '+', '(']) && !is_heading
    };
    let lines: Vec<&str> = diff.lines().take(MAX_WEIGHED).collect();
    // A new value may share no word with the claim, so a line also weighs what its neighbours do.
    let mut weighed = Vec::new();
    for run in lines.chunk_by(|one, other| is_changed(one) && is_changed(other)) {
        let run = run.iter().filter(|line| is_changed(line) && !line[1..].trim().is_empty());
        let run: Vec<(usize, &str)> = run.map(|line| (shared(line), *line)).collect();
        let best = run.iter().map(|(weight, _)| *weight).max();
        weighed.extend(run.into_iter().map(|(weight, line)| (Reverse((best, weight)), line)));
    }

    let mut places: Vec<usize> = (0..weighed.len()).collect();
    places.sort_by_key(|place| weighed[*place].0);
    let (mut old, mut new): (Vec<_>, Vec<_>) =
        places.into_iter().partition(|place| weighed[*place].1.starts_with('-'));
    old.truncate(most / 2);
    new.truncate(most - old.len());
    let mut places = [old, new].concat();
    places.sort_unstable();
    let chosen: Vec<&str> = places.into_iter().map(|place| weighed[place].1).collect();
    chosen.iter().map(|line| shortened(line, &chosen)).collect()
}

fn start_of(line: &str) -> &str {
    &line[..line.floor_char_boundary(4_000)]
}

/// A long line is shown from where it parts from the most similar line of the other side.
fn shortened(line: &str, all: &[&str]) -> String {
    let (sign, text) = (&line[..1], line[1..].trim());
    let in_common = |other: &&str| {
        other[1..].trim().bytes().zip(text.bytes()).take_while(|(one, other)| one == other).count()
    };
    let same = all.iter().filter(|other| !other.starts_with(sign)).map(in_common).max();
    match same {
        Some(same) if same > 2 * LEAD_BYTES && text.len() > LINE_CHARS => {
            let rest = &text[text.floor_char_boundary(same - LEAD_BYTES)..];
            format!("{sign}…{}", excerpt(rest, LINE_CHARS))
        }
        _ => format!("{sign}{}", excerpt(text, LINE_CHARS)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_that_a_claim_speaks_of_are_found_in_a_long_diff() {
        let noise: String = (0..40).map(|n| format!("-old{n}\n+new{n}\n same\n")).collect();
        let diff =
            format!("--- a/x\n+++ b/x\n@@ -1 +1 @@\n{noise}-  retry(3)\n+  again(5)\n{noise}");
        let lines = telling_lines(&diff.replace("(5)\n", "(5)\n same\n"), "We retry thrice", 6);
        assert_eq!(lines, ["-old0", "+new0", "-old1", "+new1", "-retry(3)", "+again(5)"]);
    }

    #[test]
    fn a_long_line_is_shown_where_it_changed() {
        let start = "語 and more ".repeat(50);
        let lines = telling_lines(&format!("-{start}is 3\n+{start}is 5\n"), "", 6);
        assert!(lines[0].starts_with("-…") && lines[0].ends_with("is 3"), "{lines:?}");
        assert!(lines[1].starts_with("+…") && lines[1].ends_with("is 5"), "{lines:?}");
    }
}
