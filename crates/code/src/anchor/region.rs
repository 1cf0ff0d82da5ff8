//! A whole file or a range of its lines, in any language, known by its tokens and its neighbours.

use std::ops::Range;

use strata_core::model::{CodePrint, Hashing, Lines, Place, Run};

use super::tokens::Tokens;

const CODE: u32 = CodePrint::CODE_BITS;
const LANDMARK: u32 = CodePrint::LANDMARK_BITS;
const LANDMARK_LENGTHS: [usize; 11] = [1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128];
/// A region with fewer tokens may well stand in another file by chance.
pub(super) const DISTINCTIVE: u32 = 32;

/// What has become of pinned code. The lines are where it now lies; a whole file has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sighting {
    Same(Option<Lines>),
    Changed(Option<Lines>),
    Lost,
}

pub struct Source(pub(super) Tokens, Hashing);

impl Source {
    pub fn new(path: &str, bytes: &[u8]) -> Self {
        Self::hashed(path, bytes, Hashing::Exact)
    }

    /// The file as it is compared with pins that were made by this rule.
    pub fn hashed(path: &str, bytes: &[u8], hashing: Hashing) -> Self {
        Self(Tokens::of(path, bytes, hashing), hashing)
    }

    /// `None` where the lines hold no code.
    pub fn print(&self, lines: Option<Lines>) -> Option<CodePrint> {
        let print_of = |code| CodePrint { hashing: self.1, ..CodePrint::of(code) };
        let Some(lines) = lines else { return Some(print_of(self.whole())) };
        let Range { start, end } = self.0.on(lines)?;
        let code = self.0.run(start..end, CODE);
        let place = Place {
            copies: self.copies(code).len() as u32,
            before: self.landmark(4, |len| start.saturating_sub(len)..start),
            head: self.landmark(1, |len| start..end.min(start + len)),
            tail: self.landmark(2, |len| start.max(end.saturating_sub(len))..end),
            after: self.landmark(4, |len| self.following(end, len)),
        };
        Some(CodePrint { place: Some(place), ..print_of(code) })
    }

    /// Looks in the file that the anchor names. `was` is where the code lay when it was pinned.
    pub fn find(&self, print: &CodePrint, was: Option<Lines>) -> Sighting {
        let (Some(place), Some(was)) = (&print.place, was) else {
            return if self.whole() == print.code {
                Sighting::Same(None)
            } else {
                Sighting::Changed(None)
            };
        };
        match self.intact(print.code, place, was) {
            Some(range) => Sighting::Same(Some(self.0.lines(&range))),
            None => self
                .edited(place, was)
                .map_or(Sighting::Lost, |lines| Sighting::Changed(Some(lines))),
        }
    }

    /// Looks in a file that the anchor's own may have been renamed to, and so asks for more proof.
    pub fn recognise(&self, print: &CodePrint, was: Option<Lines>) -> Sighting {
        let sighting = self.find(print, was);
        let is_proven = match (sighting, &print.place) {
            (Sighting::Same(_), None) => true,
            (Sighting::Same(_), Some(place)) => {
                // A very short neighbour is just the start or end of the file, which every file has.
                let needed = if place.before.tokens.min(place.after.tokens) < 4 { 2 } else { 1 };
                print.code.tokens >= DISTINCTIVE
                    || self
                        .copies(print.code)
                        .iter()
                        .any(|copy| self.neighbours(copy, place) >= needed)
            }
            (Sighting::Changed(_), Some(place)) => {
                place.before.tokens.max(place.after.tokens) >= 4
                    && self.between(place).is_some()
                    && self.only(place.head).or(self.only(place.tail)).is_some()
            }
            _ => false,
        };
        if is_proven { sighting } else { Sighting::Lost }
    }

    pub(super) fn whole(&self) -> Run {
        self.0.run(0..self.0.len(), CODE)
    }

    fn following(&self, end: usize, len: usize) -> Range<usize> {
        let start = self.0.after(end);
        start..self.0.len().min(start + len)
    }

    fn copies(&self, code: Run) -> Vec<Range<usize>> {
        let stands_alone = |range: &Range<usize>| {
            self.0.may_break_at(range.start) && self.0.may_break_at(range.end)
        };
        self.0.occurrences(code, CODE).filter(stands_alone).collect()
    }

    /// A run of tokens that occurs just once in the file, if there is one. `grown` gives the
    /// candidate of each length, and the shortest is taken, since it is least likely to be edited.
    fn landmark(&self, shortest: usize, grown: impl Fn(usize) -> Range<usize>) -> Run {
        let lengths = LANDMARK_LENGTHS.into_iter().filter(|len| *len >= shortest);
        let mut runs = lengths.map(|len| self.0.run(grown(len), LANDMARK));
        runs.find(|run| self.only(*run).is_some())
            .unwrap_or_else(|| self.0.run(grown(128), LANDMARK))
    }

    fn only(&self, landmark: Run) -> Option<Range<usize>> {
        let mut found = self.0.occurrences(landmark, LANDMARK);
        found.next().filter(|_| found.next().is_none())
    }

    /// How many of its two pinned neighbours a copy has.
    fn neighbours(&self, copy: &Range<usize>, place: &Place) -> usize {
        let before = copy.start.saturating_sub(place.before.tokens as usize)..copy.start;
        let after = self.following(copy.end, place.after.tokens as usize);
        usize::from(self.0.run(before, LANDMARK) == place.before)
            + usize::from(self.0.run(after, LANDMARK) == place.after)
    }

    /// What now stands between the region's pinned neighbours.
    fn between(&self, place: &Place) -> Option<Range<usize>> {
        self.0.trimmed(self.only(place.before)?.end..self.only(place.after)?.start)
    }

    /// Where the pinned code stands unchanged, if it does.
    fn intact(&self, code: Run, place: &Place, was: Lines) -> Option<Range<usize>> {
        let (copies, gap) = (self.copies(code), self.between(place));
        let is_in_gap =
            |copy: &Range<usize>| gap.as_ref().is_some_and(|gap| gap.contains(&copy.start));
        let evidence =
            |copy: &Range<usize>| self.neighbours(copy, place) + usize::from(is_in_gap(copy));
        let nearness =
            |copy: &Range<usize>| u32::MAX - self.0.lines(copy).first.abs_diff(was.first);
        let best = copies.iter().max_by_key(|copy| (evidence(copy), nearness(copy)))?;
        // A copy with none of the pinned neighbours may be the region after a move, or only a twin.
        // It is a twin if there are now fewer copies, or if other code has taken the region's place.
        let is_replaced = gap.as_ref().is_some_and(|gap| height(self.0.lines(gap)) == height(was));
        let has_moved = copies.len() >= place.copies as usize && !is_replaced;
        (evidence(best) > 0 || has_moved).then(|| best.clone())
    }

    /// Where a region lies after an edit. Each end is found by the region's own first or last
    /// tokens, or failing that by its neighbour's.
    fn edited(&self, place: &Place, was: Lines) -> Option<Lines> {
        let gap = self.between(place).map(|gap| self.0.lines(&gap));
        if gap.is_some_and(|gap| height(gap) == height(was)) {
            return gap;
        }
        let lines_of = |range: Range<usize>| Some(self.0.lines(&self.0.trimmed(range)?));
        let head =
            self.only(place.head).filter(|head| self.0.may_break_at(head.start)).and_then(lines_of);
        let tail =
            self.only(place.tail).filter(|tail| self.0.may_break_at(tail.end)).and_then(lines_of);
        if height(was) == 0 {
            return head.or(tail).or(gap);
        }
        let below = || lines_of(self.only(place.before)?.end..self.0.len());
        let above = || lines_of(0..self.only(place.after)?.start);
        let lines = Lines { first: head.or_else(below)?.first, last: tail.or_else(above)?.last };
        (lines.first <= lines.last).then_some(lines)
    }
}

fn height(lines: Lines) -> u32 {
    lines.last - lines.first
}
