//! Finds a symbol that has gone by its likeness to one that the same change brought in. That follows
//! a rename, the largest part of a split, and a move that left little but the signature.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use strata_core::model::{Anchor, Part};
use strata_core::syntax::text_of;

use super::moves::relative_of;
use super::outline::last_name;
use super::wording::Wording;
use super::{Format, Outline, Pinned};
use crate::codebase::File;
use crate::history::{Edit, History};
use crate::workdir::key_of;

/// In percent of the phrases of both.
const MIN_LIKENESS: usize = 50;
/// A wrapper that keeps the name is the symbol itself, however like the old code its helper is.
const NAMESAKE_BONUS: usize = 100;
/// Code with fewer phrases is like much other code, so it must be the very same.
const FEW_PHRASES: usize = 12;
/// A phrase that more of the sought symbols have tells nothing, and would take quadratic time.
const MAX_SHARERS: usize = 64;

/// For each pin whose symbol a commit removed, the one new symbol that is most like it.
pub fn successors(history: &History<'_>, commit: usize, pins: &[&Pinned]) -> Vec<Option<Anchor>> {
    let mut best = vec![(0, None); pins.len()];
    if pins.iter().any(|pin| pin.anchor.symbol().is_some()) {
        let edits = history.edits_in(commit);
        let old = HashMap::from_iter(edits.iter().map(|edit| (edit.path, edit.old)));
        let sources = Vec::from_iter(pins.iter().map(|pin| old.get(pin.anchor.path.as_str())));
        let (question, is_related) = (key_of((pins, sources)), relative_of(pins));

        let sought = OnceLock::new();
        let in_file = |edit: &Edit<'_>| -> Vec<(usize, usize, Anchor)> {
            let older = history.counterpart(*edit).unwrap_or(*edit);
            let Some(new) = edit.new else { return Vec::new() };
            history.learn(&File::new(edit.path, new), ("alike", question, older.old), |bytes| {
                let sought = sought.get_or_init(|| Sought::new(history, &edits, pins));
                sought.alike(edit.path, bytes, older.path, || history.bytes(older.path, older.old))
            })
        };
        let is_wanted = |edit: &&Edit<'_>| {
            is_related(edit.path) && history.codebase.counts_as_code("", edit.path)
        };
        let found: Vec<_> = edits.par_iter().filter(is_wanted).flat_map_iter(in_file).collect();
        for (nth, likeness, anchor) in found {
            if likeness > best[nth].0 {
                best[nth] = (likeness, Some(anchor));
            } else if likeness == best[nth].0 {
                best[nth].1 = None;
            }
        }
    }
    best.into_iter().map(|(_, anchor)| anchor).collect()
}

/// The removed symbols as they last were, each known by the place of its pin.
struct Sought<'p> {
    pins: &'p [&'p Pinned],
    /// Each one's whole name, and its number of phrases.
    symbols: HashMap<usize, (String, usize)>,
    by_phrase: HashMap<u64, Vec<usize>>,
}

impl<'p> Sought<'p> {
    fn new(history: &History<'_>, edits: &[Edit<'_>], pins: &'p [&'p Pinned]) -> Self {
        let mut by_file: HashMap<&str, Vec<(usize, &str)>> = HashMap::default();
        for (nth, Pinned { anchor, .. }) in pins.iter().enumerate() {
            by_file
                .entry(&anchor.path)
                .or_default()
                .extend(anchor.symbol().map(|name| (nth, name)));
        }
        let mut sought = Self { pins, symbols: HashMap::default(), by_phrase: HashMap::default() };
        for edit in edits {
            let Some((names, format)) = by_file.get(edit.path).zip(Format::of(edit.path)) else {
                continue;
            };
            let text = history.text(edit.path, edit.old);
            let (outline, file) =
                (Outline::new(format, text.as_bytes()), Wording::of(edit.path, &text));
            if file.is_minified() {
                continue;
            }
            for &(nth, name) in names {
                let Some(symbol) = outline.find(name).pop() else { continue };
                let phrases = file.on(&symbol.parts).phrases(last_name(&symbol.name));
                // Many keys have one short value, so that says nothing of a rename.
                if matches!(format, Format::Code(_)) || phrases.len() >= FEW_PHRASES {
                    sought.symbols.insert(nth, (symbol.name, phrases.len()));
                    phrases
                        .iter()
                        .for_each(|it| sought.by_phrase.entry(*it).or_default().push(nth));
                }
            }
        }
        sought.by_phrase.retain(|_, sharers| sharers.len() <= MAX_SHARERS);
        sought
    }

    /// How many of some phrases each sought symbol has.
    fn shared(&self, phrases: &HashSet<u64>) -> HashMap<usize, usize> {
        let mut shared = HashMap::default();
        for nth in phrases.iter().filter_map(|phrase| self.by_phrase.get(phrase)).flatten() {
            *shared.entry(*nth).or_default() += 1;
        }
        shared
    }

    /// Each sought symbol that is like one which a file has gained: its pin, how alike, and where.
    fn alike(
        &self,
        path: &str,
        bytes: &[u8],
        old_path: &str,
        old_bytes: impl FnOnce() -> Vec<u8>,
    ) -> Vec<(usize, usize, Anchor)> {
        let text = text_of(bytes);
        let file = Wording::of(path, &text);
        let Some(format) = Format::of(path).filter(|_| !file.is_minified()) else {
            return Vec::new();
        };
        let (outline, before) = (Outline::new(format, bytes), Outline::new(format, &old_bytes()));
        let mut known: HashSet<&str> = before.names().collect();

        let mut found = Vec::new();
        for name in outline.names().filter(|name| known.insert(name)) {
            let Some(symbol) = outline.find(name).pop() else { continue };
            let phrases = file.on(&symbol.parts).phrases(last_name(name));
            for (nth, shared) in self.shared(&phrases) {
                let ((old_name, size), was) = (&self.symbols[&nth], &self.pins[nth].anchor);
                let is_in_reach = match Format::of(&was.path) {
                    Some(code @ Format::Code(_)) => code.family() == format.family(),
                    _ => was.path == old_path,
                };
                // A namesake may have handed most of its work to others, so only what is left counts.
                let both = phrases.len() + if name == old_name { phrases.len() } else { *size };
                let likeness = 200 * shared / both;
                if is_in_reach && likeness >= if *size < FEW_PHRASES { 100 } else { MIN_LIKENESS } {
                    let (rank, part) = if name == old_name {
                        (likeness + NAMESAKE_BONUS, was.part.clone())
                    } else {
                        (likeness, Part::Symbol(name.into()))
                    };
                    found.push((nth, rank, Anchor { path: path.into(), part }));
                }
            }
        }
        found
    }
}
