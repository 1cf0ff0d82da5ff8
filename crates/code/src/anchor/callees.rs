//! Finds the functions that some code calls and that a claim may turn on, for a judge to read.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use strata_core::model::{Anchor, Part};
use strata_core::search::words::terms;
use strata_core::syntax::text_of;

use super::wording::Wording;
use super::{Excerpt, Format, Outline};

const MAX_CALLEES: usize = 2;

/// The functions that an anchor's code calls in its own file, whose names share most words with a title.
pub fn callees(anchor: &Anchor, bytes: &[u8], title: &str) -> Vec<Anchor> {
    let (Some(format @ Format::Code(_)), Some(Some(Excerpt { lines: Some(own), parts }))) =
        (Format::of(&anchor.path), Excerpt::each(&[anchor], &anchor.path, bytes).pop())
    else {
        return Vec::new();
    };
    let (text, outline, topic) = (text_of(bytes), Outline::new(format, bytes), terms(title));
    let called = BTreeSet::from_iter(Wording::of(&anchor.path, &text).on(&parts).calls());

    let mut found = Vec::new();
    for name in called {
        let shared_words = terms(name).iter().filter(|term| topic.contains(term)).count();
        // Where several types have such a method, there is no telling which is called.
        let [symbol] = &outline.find(name)[..] else { continue };
        let is_apart = symbol.lines.last < own.first || own.last < symbol.lines.first;
        if shared_words > 0 && is_apart {
            found.push((Reverse(shared_words), symbol.name.clone()));
        }
    }
    found.sort();
    let as_anchor = |(_, name)| Anchor { path: anchor.path.clone(), part: Part::Symbol(name) };
    found.into_iter().take(MAX_CALLEES).map(as_anchor).collect()
}
