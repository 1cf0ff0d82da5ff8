//! Tells a change that bears on a claim from one that is beside the point.
//!
//! When a wide anchor is pinned, the lines that have most of the claim's rarest terms become its
//! focus. A later change is beside the point if those lines still stand, in their order, and none
//! of the claim's names has come, gone or been given another value. Code that is short, or in which
//! the claim points at nothing, has no focus, so every change to it bears on the claim.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use strata_core::model::{Anchor, CodePrint, Fate, Focus};
use strata_core::search::words::term;
use strata_core::syntax::text_of;
use xxhash_rust::xxh3::xxh3_64;

use super::subject::{Term, folded, words_in};
use super::wording::{Piece, Wording};
use super::{Excerpt, Pinned, Subject};
use crate::codebase::{Codebase, File};

/// Code of at most this many tokens, which is some six lines, is watched whole.
const SHORT: usize = 64;
/// A name weighs 1 and a plain word half of that, shared among all the lines that have it.
const WORD_WEIGHT: f32 = 0.5;
const TELLING: f32 = 0.5;
/// One name is evidence, while one plain word may be chance. A sum of fractions can fall just short of 1.
const ENOUGH: f32 = 0.99;
/// A line that opens something, as `if x:` or `limit = [` does, takes up to this many with it.
const MAX_LINES_AFTER: usize = 4;

/// A quick test, which spares reading the code of most short anchors.
pub fn may_have_focus(print: &CodePrint) -> bool {
    // The print of a key counts values, so it understates how much is written there.
    !print.is_area && (print.code.tokens as usize > SHORT || print.opening.is_some())
}

impl Codebase {
    /// The focus that each claim has in the code at an anchor. Each file is parsed once.
    pub fn focuses(&self, claims: &[(&Anchor, &Subject)]) -> Vec<Option<Focus>> {
        let mut by_file: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (nth, (anchor, _)) in claims.iter().enumerate() {
            by_file.entry(&anchor.path).or_default().push(nth);
        }
        let in_file = |file: &File| {
            let numbers = &by_file[file.path.as_str()];
            let anchors: Vec<&Anchor> = numbers.iter().map(|nth| claims[*nth].0).collect();
            let mut found = Vec::new();
            with_code(&anchors, &file.path, &self.read(file).unwrap_or_default(), |at, code| {
                let (anchor, subject) = claims[numbers[at]];
                found.push((numbers[at], choose(code, anchor.symbol(), subject)));
            });
            found
        };
        let mut focuses = vec![None; claims.len()];
        let files = self.files_at(&by_file);
        for (nth, focus) in files.par_iter().flat_map_iter(in_file).collect::<Vec<_>>() {
            focuses[nth] = focus;
        }
        focuses
    }
}

/// Marks those of one file's changes that leave their pin's focus alone.
pub fn weigh_changes(pins: &[&Pinned], fates: &mut [Fate], path: &str, bytes: &[u8]) {
    let mut changed = Vec::new();
    for (nth, (pin, fate)) in pins.iter().zip(&*fates).enumerate() {
        if let (Some(focus), Fate::Changed(now)) = (&pin.print.focus, fate) {
            changed.push((nth, focus, now.clone()));
        }
    }
    if changed.is_empty() {
        return;
    }
    let anchors: Vec<&Anchor> = changed.iter().map(|(_, _, now)| now).collect();
    with_code(&anchors, path, bytes, |at, code| {
        let (nth, focus, now) = &changed[at];
        if is_intact(focus, code) {
            fates[*nth] = Fate::ChangedElsewhere(now.clone());
        }
    });
}

/// Gives the lines of code of each anchor that is found, with its place among `anchors`.
fn with_code(
    anchors: &[&Anchor],
    path: &str,
    bytes: &[u8],
    mut give: impl FnMut(usize, &Wording<'_>),
) {
    let text = text_of(bytes);
    let file = Wording::of(path, &text);
    for (at, excerpt) in Excerpt::each(anchors, path, bytes).into_iter().enumerate() {
        if let Some(excerpt) = excerpt {
            let mut code = file.on(&excerpt.parts);
            code.0.retain(|line| !line.is_empty());
            give(at, &code);
        }
    }
}

fn choose(code: &Wording<'_>, symbol: Option<&str>, subject: &Subject) -> Option<Focus> {
    // That a claim names the symbol itself does not say which part of it is meant.
    let own_names: HashSet<String> = words_in(symbol.unwrap_or_default()).map(folded).collect();
    let mut lines = weigh_lines(code, subject, &own_names);
    lines.retain(|(_, weight)| *weight > 0.0);
    lines.sort_by(|a, b| b.1.total_cmp(&a.1));
    lines.truncate(Focus::MAX_PASSAGES);
    let is_enough = |lines: &[(usize, f32)]| lines.iter().map(|it| it.1).sum::<f32>() >= ENOUGH;
    // Lighter lines are needed only where the claim's terms are spread over many.
    let telling = lines.partition_point(|(_, weight)| *weight >= TELLING);
    if is_enough(&lines[..telling]) {
        lines.truncate(telling);
    }
    if code.tokens().count() <= SHORT || !is_enough(&lines) {
        return None;
    }
    lines.sort_by_key(|(line, _)| *line);

    let mut passages = [0; Focus::MAX_PASSAGES];
    for (passage, (first, _)) in passages.iter_mut().zip(lines) {
        let rest = &code.0[first..];
        let opens = |line: &&Vec<Piece<'_>>| {
            line.last().is_some_and(|last| matches!(last.text, ":" | "{" | "(" | "[" | "="))
        };
        let after = rest.iter().take(MAX_LINES_AFTER).take_while(opens).count();
        *passage = print_of(&rest[..rest.len().min(after + 1)])?;
    }
    let mut names = [0; Focus::MAX_NAMES];
    let given = subject.names.iter().filter(|name| !own_names.contains(*name));
    for (hash, name) in names.iter_mut().zip(given) {
        *hash = hash_of_name(name);
    }
    let wording = Focus::wording_of(subject.wording);
    let variables = names_set(&names, code).fold(0, |bits, nth| bits | 1 << nth);
    Some(Focus { wording, names, variables, mentions: mentions(&names, variables, code), passages })
}

/// Each line's number, and how surely the claim speaks of it.
fn weigh_lines(
    code: &Wording<'_>,
    subject: &Subject,
    left_out: &HashSet<String>,
) -> Vec<(usize, f32)> {
    let stems: HashSet<Term> =
        left_out.iter().filter_map(|name| term(name)).map(Term::Word).collect();
    let words: HashSet<&str> = code.words().filter(|it| !left_out.contains(&folded(it))).collect();
    let mut terms: HashMap<&str, Term> =
        words.into_iter().filter_map(|word| Some((word, subject.term_for(word)?))).collect();
    terms.retain(|_, term| !stems.contains(term));

    let mut lines_with: BTreeMap<&Term, Vec<usize>> = BTreeMap::new();
    for (number, line) in code.0.iter().enumerate() {
        for term in line.iter().filter_map(|piece| terms.get(piece.text)) {
            lines_with.entry(term).or_default().push(number);
        }
    }
    let mut weights = vec![0.0; code.0.len()];
    for (term, mut lines) in lines_with {
        lines.dedup();
        let weight = if matches!(term, Term::Name(_)) { 1.0 } else { WORD_WEIGHT };
        lines.iter().for_each(|line| weights[*line] += weight / lines.len() as f32);
    }
    weights.into_iter().enumerate().collect()
}

fn is_intact(focus: &Focus, code: &Wording<'_>) -> bool {
    let mut starts = 0..code.0.len();
    let mut passages = focus.passages.iter().take_while(|passage| **passage != 0);
    passages.all(|passage| starts.any(|start| starts_with(&code.0[start..], *passage)))
        && mentions(&focus.names, focus.variables, code) == focus.mentions
}

/// A passage may have been wrapped anew, but must still fill whole lines: `limit = 30` is not found
/// in `limit = 30 * 2`.
fn starts_with(lines: &[Vec<Piece<'_>>], passage: u32) -> bool {
    let (wanted, mut tokens) = ((passage >> 24) as usize, 0);
    let last = lines.iter().position(|line| {
        tokens += line.len();
        tokens >= wanted
    });
    last.is_some_and(|last| tokens == wanted && print_of(&lines[..=last]) == Some(passage))
}

/// `None` for a passage that is too long to store.
fn print_of(lines: &[Vec<Piece<'_>>]) -> Option<u32> {
    let pieces = lines.concat();
    let length = u8::try_from(pieces.len()).ok()?;
    let hashes: Vec<u8> = pieces.iter().flat_map(|piece| piece.hash.to_le_bytes()).collect();
    Some(u32::from(length) << 24 | xxh3_64(&hashes) as u32 >> 8)
}

fn hash_of_name(folded: &str) -> u16 {
    (xxh3_64(folded.as_bytes()) as u16).max(1)
}

fn place_among(names: &[u16], word: &str) -> Option<usize> {
    let hash = hash_of_name(&folded(word));
    names.iter().position(|name| *name == hash)
}

/// For each line that sets one of the names, as `limit *= 2` does, the place of that name.
fn names_set(names: &[u16], code: &Wording<'_>) -> impl Iterator<Item = usize> {
    let sets = |line: &&Vec<Piece<'_>>| line.iter().skip(1).take(2).any(|piece| piece.text == "=");
    code.0.iter().filter(sets).filter_map(|line| place_among(names, line[0].text))
}

fn mentions(names: &[u16], variables: u16, code: &Wording<'_>) -> u16 {
    let mut counts = [0_u8; Focus::MAX_NAMES];
    code.words().filter_map(|word| place_among(names, word)).for_each(|nth| counts[nth] = 1);
    for nth in names_set(names, code).filter(|nth| variables & 1 << nth != 0) {
        counts[nth] = counts[nth].saturating_add(1);
    }
    xxh3_64(&counts) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    const SEND: &str = r#"def send(mail, server):
    """Gives up after a while, which the timeout decides."""
    log.info("message to %s", mail.recipient)
    connection = server.connect(mail.sender, secure=True)
    headers = build_headers(mail.subject, mail.recipient)
    max_tries = 5
    if mail.is_urgent:
        connection.jump_queue(headers)
    result = post(connection, headers, max_tries)
    metrics.count("posted", result.status)
    return result
"#;

    fn focus(claim: &str, code: &str) -> Option<Focus> {
        let (mut found, anchor) = (None, Anchor::whole("a.py"));
        let subject = Subject::new(claim, "", Default::default());
        with_code(&[&anchor], "a.py", code.as_bytes(), |_, code| {
            found = choose(code, Some("send"), &subject);
        });
        found
    }

    fn bears(claim: &str, old: &str, new: &str) -> bool {
        assert!(SEND.contains(old), "{old}");
        let (focus, mut bears) = (focus(claim, SEND).unwrap(), true);
        let edited = SEND.replace(old, new);
        with_code(&[&Anchor::whole("a.py")], "a.py", edited.as_bytes(), |_, code| {
            bears = !is_intact(&focus, code);
        });
        bears
    }

    #[test]
    fn an_edit_on_a_line_that_the_claim_speaks_of_bears_on_it() {
        let claim = "Mail is sent with `max_tries` of 5";
        for new in ["= 50", "= 5 * 2", "= 5\n    max_tries *= 2"] {
            assert!(bears(claim, "= 5", new), "{new}");
        }
        assert!(bears(claim, "headers, max_tries)", "headers, max_tries - 1)"));
        assert!(!bears(claim, "message to", "letter to"));
        assert!(!bears(claim, "= 5\n", "= 5  # Enough\n    log.debug(headers)\n"));
        assert!(!bears(
            claim,
            "(connection, headers, max_tries)",
            "(\nconnection, headers, max_tries,\n)"
        ));
    }

    #[test]
    fn so_does_one_to_what_that_line_opens_or_to_the_order() {
        assert!(bears("Mail that `is_urgent` goes first", "jump_queue", "join_queue"));
        let lines: Vec<&str> = SEND.lines().collect();
        let [old, new] = [[3, 4], [4, 3]].map(|order| order.map(|nth| lines[nth]).join("\n"));
        assert!(bears("`connect` comes before `build_headers`", &old, &new));
    }

    #[test]
    fn so_does_a_name_that_the_claim_says_is_absent() {
        let claim = "`max_tries` is fixed, and there is no `backoff`";
        assert!(bears(claim, "    return", "    backoff(result)\n    return"));
    }

    #[test]
    fn without_good_evidence_there_is_no_focus() {
        for claim in ["Nothing is lost", "`send` is safe", "There is a `timeout`", "It is secure"] {
            assert_eq!(focus(claim, SEND), None, "{claim}");
        }
        assert_eq!(focus("`max_tries` is 5", "def send():\n    max_tries = 5\n"), None);
    }

    #[test]
    fn the_stored_form_does_not_change() {
        assert_eq!(
            focus("`max_tries` is 5", SEND).unwrap().to_string(),
            "0000.83657e72.1.8fcc.038ac10908549e86"
        );
    }
}
