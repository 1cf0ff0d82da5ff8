//! No real edit passes for formatting, and formatting passes for no edit.

mod examples;
mod meaning;
mod samples;

use meaning::meaning_of;
use samples::SAMPLES;
use strata_core::model::{Anchor, CodePrint};

use super::{Pinned, fates_in_own_file, prints_in};

/// How many edits are tried on each sample.
const EDITS: usize = 400;

fn pin(anchor: &str, text: &str) -> Pinned {
    let anchor = Anchor::parse(anchor).unwrap();
    let print = prints_in(&[&anchor], &anchor.path, text.as_bytes()).remove(0);
    let print = print.unwrap_or_else(|why| panic!("{anchor} in {text:?}: {why}"));
    Pinned { anchor, print: CodePrint::parse(&print.to_string()).unwrap() }
}

fn is_same(pin: &Pinned, text: &str) -> bool {
    fates_in_own_file(&[pin], &pin.anchor.path, text.as_bytes())[0].is_same()
}

/// A small edit with the characters that a formatter also moves, since those are the ones at risk.
fn edited(rng: &mut fastrand::Rng, text: &str) -> String {
    const PIECES: [&str; 15] =
        ["", "", "", " ", " ", "\n", "    ", ",", ";", "'", "\"", "\\", "(", ")", "x"];
    let mut text = text.to_owned();
    let is_at_risk = |(_, c): &(usize, char)| !c.is_alphanumeric();
    let places: Vec<usize> = text.char_indices().filter(is_at_risk).map(|(at, _)| at).collect();
    let nth = rng.usize(1..places.len() - 1);
    let (at, later) = (places[nth], places[(nth + rng.usize(1..8)).min(places.len() - 1)]);
    match rng.u8(..10) {
        0 => {
            let [opener, closer] =
                *rng.choice(&[["(", ")"], ["\"", "\""], ["'", "'"], ["", ""], ["{", "}"]]).unwrap();
            let replaced = if opener.is_empty() { 1 } else { rng.usize(..2) };
            text.replace_range(later..later + replaced, closer);
            text.replace_range(at + 1 - replaced..at + 1, opener);
        }
        1 => {
            let next_line = at + text[at..].find('\n').unwrap_or(0) + 1;
            let margin = text[next_line..].len() - text[next_line..].trim_start_matches(' ').len();
            text.replace_range(next_line..next_line + margin, &" ".repeat(2 * rng.usize(..5)));
        }
        _ => text.replace_range(at..at + rng.usize(..2), rng.choice(PIECES).unwrap()),
    }
    text
}

#[test]
fn no_edit_that_changes_what_a_parser_reads_goes_unmarked() {
    let mut missed = Vec::new();
    for (path, name, text) in SAMPLES {
        let mut rng = fastrand::Rng::with_seed(27);
        let (whole, named) = (pin(path, text), pin(&format!("{path}#{name}"), text));
        let meant = meaning_of(path, text).unwrap_or_else(|| panic!("{path} is not valid"));
        let mut real_edits = 0;
        for _ in 0..EDITS {
            let new = edited(&mut rng, text);
            if meaning_of(path, &new).is_none_or(|now| now == meant) {
                continue;
            }
            real_edits += 1;
            let changed = new.lines().zip(text.lines()).find(|(new, old)| new != old);
            // What is added after a symbol's end is no edit to it.
            let is_inside = new.lines().rev().take(1).eq(text.lines().rev().take(1));
            for pin in [&whole, &named].into_iter().take(1 + usize::from(is_inside)) {
                if is_same(pin, &new) {
                    missed.push(format!("{}: {changed:?}", pin.anchor));
                }
            }
        }
        assert!(real_edits > EDITS / 20, "{path} had only {real_edits} real edits");
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for (path, name, text) in SAMPLES {
        let mark = if path.ends_with(".php") { "" } else { "\u{feff}" };
        let windows = format!("{mark}{}", text.replace('\n', "\r\n"));
        for anchor in [path.to_string(), format!("{path}#{name}"), format!("{path}:2-5")] {
            assert!(is_same(&pin(&anchor, text), &windows), "{anchor}");
        }
    }
}

#[test]
fn any_text_is_cut_into_tokens_that_are_in_order() {
    let mut rng = fastrand::Rng::with_seed(5);
    let others = ["a.sh", "a.sql", "a.css", "a.dart", "a.txt"];
    let paths: Vec<&str> = SAMPLES.iter().map(|(path, ..)| *path).chain(others).collect();
    let pieces: Vec<&str> =
        "a|r|f|R|é|1| |\n|\r\n|\\|\"|'|`|\"\"\"|#|$|@|%|%w|{|}|${|(|)|[|]|<|>|<<|<<<|<?|?>|/|/*|:|,|;|- |~|!|=|?"
            .split('|')
            .chain(["|"])
            .collect();
    for _ in 0..2_000 {
        let text: String = (0..rng.usize(..12)).map(|_| *rng.choice(&pieces).unwrap()).collect();
        for path in &paths {
            let tokens = super::tokens_in(path, text.as_bytes());
            assert!(tokens.is_sorted_by_key(|token| token.start), "{path} {text:?}");
        }
    }
}

#[test]
fn the_stored_form_never_changes() {
    let mut all = String::new();
    for (path, name, text) in SAMPLES {
        for anchor in [path.to_string(), format!("{path}#{name}"), format!("{path}:2-5")] {
            all += &pin(&anchor, text).print.to_string();
        }
    }
    assert_eq!(xxhash_rust::xxh3::xxh3_64(all.as_bytes()), 16_817_557_171_212_648_428);
}
