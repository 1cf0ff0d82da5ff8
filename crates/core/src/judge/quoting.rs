//! Putting users' text into a prompt: as data, and within a size.

use std::cmp::Reverse;

use foldhash::HashSet;

use crate::model::prose::fence_for;

const PASSAGE_BYTES: usize = 800;
const GAP: &str = "\n[…]\n";

/// Puts the text in a code fence that is longer than any inside it, so the text cannot close the
/// fence.
pub fn fenced(text: &str) -> String {
    let fence = fence_for(text, 3);
    format!("{fence}\n{}\n{fence}", text.trim_matches(['\r', '\n']))
}

/// A text that does not fit is cut down to the passages that share most words with `subject`, in their order.
pub fn abridge(text: &str, subject: &str, room: usize) -> String {
    if text.len() <= room {
        return text.to_owned();
    }
    let (wanted, passages) = (words(subject), passages(text));
    let mut best: Vec<_> = (0..passages.len()).collect();
    best.sort_by_cached_key(|at| {
        Reverse(words(passages[*at]).intersection(&wanted).map(String::len).sum::<usize>())
    });
    best.truncate((room / (PASSAGE_BYTES + GAP.len())).max(1));
    best.sort_unstable();
    let (mut kept, mut next) = (String::new(), 0);
    for at in best {
        kept.extend([if at == next { "" } else { GAP }, passages[at]]);
        next = at + 1;
    }
    kept + if next == passages.len() { "" } else { GAP }
}

fn passages(mut text: &str) -> Vec<&str> {
    let mut passages = Vec::new();
    while !text.is_empty() {
        let most = text.floor_char_boundary(PASSAGE_BYTES);
        let line_end = text[..most].rfind('\n').filter(|end| *end > most / 2);
        let (passage, rest) = text.split_at(line_end.map_or(most, |end| end + 1));
        passages.push(passage);
        text = rest;
    }
    passages
}

fn words(text: &str) -> HashSet<String> {
    text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_trace_keeps_the_part_that_matters() {
        let noise = "Unpacking the café package…\n".repeat(5000);
        let trace = format!("{noise}update-crypto-policies --set FUTURE\n{noise}");
        let shown = abridge(&trace, "Use the update-crypto-policies tool", 4000);
        assert!(shown.len() <= 4000 && shown.ends_with(GAP));
        assert!(shown.contains("\nupdate-crypto-policies --set FUTURE\n"));
    }
}
