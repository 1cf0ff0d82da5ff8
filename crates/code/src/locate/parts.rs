//! Chooses the parts of one file that a claim speaks of: those that it names, and the one that has
//! most of its words.

use foldhash::HashMap;
use strata_core::model::prose::some_of;
use strata_core::model::{Anchor, Lines, Part};
use strata_core::search::words;
use strata_core::syntax::text_of;

use super::clues::{Name, Word};
use super::places::{IN_PASSING, Place, Way};
use super::{Clues, Lead};
use crate::anchor::{Format, Outline, Symbol, prints_in};

/// So few lines are watched whole.
const SHORT: u32 = 40;
/// A file of more lines changes too often to be watched whole without a look.
const LONG: u32 = 300;
/// Words that only happen to stand together seldom weigh this much.
const TELLING_WEIGHT: f32 = 12.0;
/// A part that the claim does not name must outweigh those that it does by so much.
const CLEARLY_MORE: f32 = 1.3;

pub(super) struct FileParts<'f> {
    path: &'f str,
    bytes: &'f [u8],
    outline: Option<Outline>,
    /// The symbols that are short, or have no symbols inside them.
    pieces: Vec<Symbol>,
    /// The lines that have each term, in order.
    lines_with: HashMap<String, Vec<u32>>,
    whole: Lines,
}

/// How much of a claim some lines have.
struct Overlap<'c> {
    weight: f32,
    /// The weightiest first.
    words: Vec<&'c Word>,
}

impl<'f> FileParts<'f> {
    /// `None` for a file that is not text.
    pub fn new(path: &'f str, bytes: &'f [u8]) -> Option<Self> {
        let text = Some(text_of(bytes)).filter(|text| !text.contains('\0'))?;
        let outline = Format::of(path).map(|format| Outline::new(format, bytes));
        let pieces = outline.as_ref().map(pieces_of).unwrap_or_default();
        let lines_with = if pieces.is_empty() { HashMap::default() } else { lines_by_term(&text) };
        let whole = Lines { first: 1, last: text.lines().count().max(1) as u32 };
        Some(Self { path, bytes, outline, pieces, lines_with, whole })
    }

    pub fn leads(&self, claim: &Clues, place: &Place) -> Vec<Lead> {
        let is_narrowing = matches!(place.way, Way::Anchored(_));
        let within = match &place.anchor.part {
            Part::Symbol(name) => self.only(name).map(|symbol| symbol.lines),
            _ => Some(place.anchor.lines().unwrap_or(self.whole)),
        };
        let Some(within) = within else { return Vec::new() };
        if place.anchor.part != Part::Whole && length(within) <= SHORT {
            // The author has said just where it is.
            let exact = (!is_narrowing).then(|| self.at(place, within));
            return Vec::from_iter(exact.flatten());
        }

        let mut leads = self.named(claim, place, within);
        let is_short = length(within) <= SHORT;
        let came_by_name = matches!(place.way, Way::Declares(_)) && !leads.is_empty();
        if !is_short && !came_by_name {
            let named = leads.iter().map(|(symbol, ..)| self.overlap(claim, symbol).weight);
            let to_beat = CLEARLY_MORE * named.fold(0.0, f32::max);
            let best = self.best_piece(claim, within).filter(|(_, it)| it.weight > to_beat);
            leads
                .extend(best.map(|(piece, overlap)| (piece.clone(), overlap.fit(), overlap.why())));
        }

        // Of two that lie one inside the other, the better is enough.
        leads.sort_by(|(_, a, _), (_, b, _)| b.total_cmp(a));
        let (mut taken, mut chosen) = (Vec::new(), Vec::new());
        for (Symbol { name, lines, .. }, fit, why) in leads {
            let anchor = Anchor { path: self.path.into(), part: Part::Symbol(name) };
            let overlaps = |other: &Lines| holds(*other, lines) || holds(lines, *other);
            let is_known = claim.anchors.iter().any(|(known, _)| *known == anchor);
            if !taken.iter().any(overlaps) && !is_known && self.can_be_typed(&anchor) {
                taken.push(lines);
                chosen.push(place.lead(anchor, fit, &why));
            }
        }
        let fit_of_whole = match length(within) {
            ..=SHORT => 0.85,
            lines if lines <= LONG && matches!(place.way, Way::Source | Way::Listed) => 0.65,
            _ => 0.4,
        };
        if !is_narrowing && chosen.iter().all(|lead| lead.score < place.trust * fit_of_whole) {
            return Vec::from_iter(self.as_it_is(place, fit_of_whole));
        }
        chosen
    }

    /// Lines are offered as the symbol that holds them, which can be followed further.
    fn at(&self, place: &Place, lines: Lines) -> Option<Lead> {
        let holders = self.pieces.iter().filter(|piece| holds(piece.lines, lines));
        let holder = holders.min_by_key(|piece| length(piece.lines));
        let anchor = holder
            .map(|piece| Anchor { path: self.path.into(), part: Part::Symbol(piece.name.clone()) });
        match anchor.filter(|it| place.anchor.lines().is_some() && self.can_be_typed(it)) {
            Some(anchor) => Some(place.lead(anchor, 1.0, "")),
            None => self.as_it_is(place, 1.0),
        }
    }

    fn as_it_is(&self, place: &Place, fit: f32) -> Option<Lead> {
        let can_be_pinned = prints_in(&[&place.anchor], self.path, self.bytes)[0].is_ok();
        (can_be_pinned && self.can_be_typed(&place.anchor))
            .then(|| place.lead(place.anchor.clone(), fit, ""))
    }

    /// The symbols that the claim names, each with its fit and the reason.
    fn named(&self, claim: &Clues, place: &Place, within: Lines) -> Vec<(Symbol, f32, String)> {
        let mut found = Vec::new();
        for name in &claim.names {
            let Some(mut symbol) = self.meant_by(name) else { continue };
            let is_all = symbol.lines == within && place.anchor.part != Part::Whole;
            if is_all || !holds(within, symbol.lines) {
                continue;
            }
            let led_here = matches!(&place.way, Way::Declares(it) if name.identifiers.contains(it));
            let mut why =
                if led_here { String::new() } else { format!("It names `{}`.", name.written) };
            // A word such as `name` may be meant as anything, unless the rest of the claim is there too.
            let came_by_name = matches!(place.way, Way::Declares(_) | Way::Uses(_));
            let is_sure = !name.identifiers.is_empty()
                || !came_by_name && (name.is_in_title || self.overlap(claim, &symbol).is_telling());
            let mut fit = if is_sure { 1.0 } else { 0.5 };
            if length(symbol.lines) > SHORT && !self.pieces.contains(&symbol) {
                match self.best_piece(claim, symbol.lines).filter(|(_, it)| it.is_telling()) {
                    Some((piece, overlap)) => {
                        (symbol, why) =
                            (piece.clone(), format!("{why} {}", overlap.why()).trim().into());
                    }
                    None if length(symbol.lines) > LONG => fit *= 0.5,
                    None => fit *= 0.8,
                }
            }
            found.push((symbol, if name.is_central { fit } else { fit * IN_PASSING }, why));
        }
        found
    }

    /// `pay.Gateway.charge` may start with a module, and may end in a field that has no definition.
    fn meant_by(&self, name: &Name) -> Option<Symbol> {
        let written = name.written.as_str();
        let endings = written.match_indices('.').map(|(at, _)| &written[at + 1..]);
        let identifiers = name.identifiers.iter().rev().map(String::as_str);
        let qualified = endings.filter(|ending| ending.contains('.'));
        [written].into_iter().chain(qualified).chain(identifiers).find_map(|it| self.only(it))
    }

    fn only(&self, name: &str) -> Option<Symbol> {
        let mut symbols = self.outline.as_ref()?.find(name);
        symbols.pop().filter(|_| symbols.is_empty())
    }

    /// A key or a heading may have a name that would be read back as something else.
    fn can_be_typed(&self, anchor: &Anchor) -> bool {
        let is_found = match &anchor.part {
            Part::Symbol(name) => self.only(name).is_some(),
            _ => true,
        };
        is_found && Anchor::parse(&anchor.to_string()).is_ok_and(|read| read == *anchor)
    }

    fn best_piece<'c>(&self, claim: &'c Clues, within: Lines) -> Option<(&Symbol, Overlap<'c>)> {
        let inside = self.pieces.iter().filter(|it| holds(within, it.lines) && it.lines != within);
        let weighed = inside.map(|piece| (piece, self.overlap(claim, piece)));
        let best = weighed.max_by(|(_, a), (_, b)| a.weight.total_cmp(&b.weight))?;
        (best.1.weight > 0.0).then_some(best)
    }

    /// A word weighs by how few of the file's lines have it, and more where the claim stresses it.
    fn overlap<'c>(&self, claim: &'c Clues, symbol: &Symbol) -> Overlap<'c> {
        let mut found = Vec::new();
        for word in &claim.words {
            let Some(lines) = self.lines_with.get(&word.term) else { continue };
            let first = lines.get(lines.partition_point(|line| *line < symbol.lines.first));
            let Some(first) = first.filter(|line| **line <= symbol.lines.last) else { continue };
            let rarity = (self.whole.last as f32 / lines.len() as f32).ln_1p();
            let stress = [word.is_in_title, word.is_quoted, *first == symbol.lines.first];
            let stress = 0.5 * (1 + stress.into_iter().filter(|it| *it).count()) as f32;
            found.push((word, rarity * stress));
        }
        found.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        // A long symbol has many words by chance.
        let dilution = (1.0 + length(symbol.lines) as f32 / SHORT as f32).powf(0.3);
        let weight = found.iter().map(|(_, weight)| weight).sum::<f32>() / dilution;
        Overlap { weight, words: found.into_iter().map(|(word, _)| word).collect() }
    }
}

impl Overlap<'_> {
    fn is_telling(&self) -> bool {
        self.weight >= TELLING_WEIGHT && self.words.iter().any(|word| word.is_in_title)
    }

    fn fit(&self) -> f32 {
        if self.is_telling() { 0.8 } else { 0.5 }
    }

    fn why(&self) -> String {
        let words = self.words.iter().flat_map(|word| &word.written).take(4);
        let words = words.map(|word| format!("\"{word}\""));
        format!("This part has its words {}.", some_of(words, 4))
    }
}

fn pieces_of(outline: &Outline) -> Vec<Symbol> {
    let mut symbols = outline.landmarks();
    symbols.sort_by_key(|symbol| (symbol.lines.first, std::cmp::Reverse(symbol.lines.last)));
    let is_piece = |nth: &usize| {
        let lines = symbols[*nth].lines;
        length(lines) <= SHORT || symbols.get(nth + 1).is_none_or(|next| !holds(lines, next.lines))
    };
    (0..symbols.len()).filter(is_piece).map(|nth| symbols[nth].clone()).collect()
}

fn lines_by_term(text: &str) -> HashMap<String, Vec<u32>> {
    // Stemming is slow, so each distinct word is stemmed once.
    let mut by_word: HashMap<String, Vec<u32>> = HashMap::default();
    for (number, line) in (1..).zip(text.lines()) {
        words::each_word(line, &mut |word, _| match by_word.get_mut(word) {
            Some(lines) => lines.push(number),
            None => drop(by_word.insert(word.into(), vec![number])),
        });
    }
    let mut by_term: HashMap<String, Vec<u32>> = HashMap::default();
    for (word, lines) in by_word {
        if let Some(term) = words::term(&word) {
            by_term.entry(term).or_default().extend(lines);
        }
    }
    for lines in by_term.values_mut() {
        lines.sort_unstable();
        lines.dedup();
    }
    by_term
}

fn length(lines: Lines) -> u32 {
    lines.last - lines.first + 1
}

fn holds(outer: Lines, inner: Lines) -> bool {
    outer.first <= inner.first && inner.last <= outer.last
}
