//! What has become of pinned code, as far as one file can tell. The file is parsed once for all pins.

use foldhash::HashMap;
use strata_core::model::{Anchor, CodePin, CodePrint, Fate, Hashing, Lines, Part};

use super::lexer::words_and_marks;
use super::outline::last_name;
use super::readings::Readings;
use super::region::DISTINCTIVE;
use super::sieve::Sieve;
use super::{Format, Outline, Sighting};

/// A pin with its anchor parsed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pinned {
    pub anchor: Anchor,
    pub print: CodePrint,
}

impl Pinned {
    pub fn of(pin: &CodePin) -> Option<Self> {
        Some(Self { anchor: Anchor::parse(&pin.anchor).ok()?, print: pin.print })
    }

    /// What to look for in a file. Code that has moved to another may have had to be exported.
    pub fn print_in(&self, path: &str) -> CodePrint {
        let visibility = self.print.visibility.filter(|_| path == self.anchor.path);
        CodePrint { visibility, ..self.print }
    }
}

fn fate_of_region(sighting: Sighting, path: &str) -> Fate {
    let at = |lines: Option<Lines>| Anchor {
        path: path.into(),
        part: lines.map_or(Part::Whole, Part::Lines),
    };
    match sighting {
        Sighting::Same(lines) => Fate::Same(at(lines)),
        Sighting::Changed(lines) => Fate::Changed(at(lines)),
        Sighting::Lost => Fate::Lost,
    }
}

fn fate_of_symbol(outline: &Outline, name: &str, print: &CodePrint, path: &str) -> Fate {
    let symbols = outline.find(name);
    let place = Anchor { path: path.into(), part: Part::Symbol(name.into()) };
    if symbols.is_empty() {
        Fate::Lost
    } else if symbols.iter().any(|symbol| symbol.matches(print)) {
        Fate::Same(place)
    } else {
        Fate::Changed(place)
    }
}

/// The fate of each pin, given the file that their anchors name.
pub fn fates_in_own_file(pins: &[&Pinned], path: &str, bytes: &[u8]) -> Vec<Fate> {
    let file = Readings::new(path, bytes);
    let fate = |pin: &&Pinned| match &pin.anchor.part {
        Part::Symbol(name) => match file.outline(pin.print.hashing) {
            Some(outline) => fate_of_symbol(outline, name, &pin.print, path),
            None => Fate::Lost,
        },
        _ => fate_of_region(
            file.source(pin.print.hashing).find(&pin.print, pin.anchor.lines()),
            path,
        ),
    };
    pins.iter().map(fate).collect()
}

/// Many pins, indexed so that a search of a file takes no longer for all of them than for a few.
/// Results name each pin by its place in the list.
pub struct Search<'p> {
    pins: &'p [&'p Pinned],
    regions: Sieve,
    /// By the family of their format, and the last part of their name.
    symbols: HashMap<Format, HashMap<String, Vec<usize>>>,
    /// Whether some name in code is more than one word, as `$el` is.
    has_odd_name: bool,
    /// The rule whose outlines have all the names, since the exact one knows more of them.
    hashing: Hashing,
}

impl<'p> Search<'p> {
    pub fn new(pins: &'p [&'p Pinned]) -> Self {
        let mut search = Self {
            pins,
            regions: Sieve::default(),
            symbols: HashMap::default(),
            has_odd_name: false,
            hashing: pins.iter().map(|pin| pin.print.hashing).max().unwrap_or(Hashing::Exact),
        };
        for (nth, pin) in pins.iter().enumerate() {
            match (&pin.anchor.part, Format::of(&pin.anchor.path)) {
                (Part::Symbol(name), Some(format)) => {
                    let name = last_name(&format.spelling(name)).to_owned();
                    search.has_odd_name |= matches!(format, Format::Code(_))
                        && words_and_marks(name.as_bytes()).nth(1).is_some();
                    search
                        .symbols
                        .entry(format.family())
                        .or_default()
                        .entry(name)
                        .or_default()
                        .push(nth);
                }
                (Part::Whole | Part::Lines(_), _) => search.regions.add(nth, &pin.print),
                _ => {}
            }
        }
        search
    }

    /// Of the wanted pins, those whose code is unchanged in this version of their own file, and
    /// where it lies.
    pub fn unchanged_in(
        &self,
        path: &str,
        bytes: &[u8],
        is_wanted: impl Fn(usize) -> bool,
    ) -> HashMap<usize, Anchor> {
        let file = Readings::new(path, bytes);
        let mut fates = self.symbols_in(&file, |_, _, _| true);
        for nth in self.regions.sift(&file).present.into_iter().filter(|nth| is_wanted(*nth)) {
            let Pinned { anchor, print } = self.pins[nth];
            let sighting = file.source(print.hashing).find(print, anchor.lines());
            fates.push((nth, fate_of_region(sighting, path)));
        }
        let unchanged = |(nth, fate)| match fate {
            Fate::Same(place) => Some((nth, place)),
            _ => None,
        };
        fates.into_iter().filter_map(unchanged).collect()
    }

    /// The pins whose code has left its own file and can be recognised in this one.
    pub fn moved_to(&self, path: &str, bytes: &[u8]) -> Vec<(usize, Fate)> {
        let file = Readings::new(path, bytes);
        let mut fates = self.symbols_in(&file, is_proof_of_a_move);
        let sifted = self.regions.sift(&file);
        for &nth in sifted.present.union(&sifted.surrounded) {
            let Pinned { anchor, print } = self.pins[nth];
            let sighting = file.source(print.hashing).recognise(print, anchor.lines());
            fates.push((nth, fate_of_region(sighting, path)));
        }
        fates.retain(|(_, fate)| *fate != Fate::Lost);
        fates
    }

    fn symbols_in(
        &self,
        file: &Readings<'_>,
        is_accepted: impl Fn(&Pinned, &Fate, &Outline) -> bool,
    ) -> Vec<(usize, Fate)> {
        let Readings { path, bytes, .. } = *file;
        let Some(format) = Format::of(path) else { return Vec::new() };
        let Some(sought) = self.symbols.get(&format.family()) else { return Vec::new() };
        if matches!(format, Format::Code(_)) && !self.has_odd_name && !has_any_word(bytes, sought) {
            return Vec::new();
        }
        let Some(names) = file.outline(self.hashing) else { return Vec::new() };
        let mut fates = Vec::new();
        for &nth in names.last_names().filter_map(|name| sought.get(name)).flatten() {
            let pin = self.pins[nth];
            let Part::Symbol(name) = &pin.anchor.part else { continue };
            let Some(outline) = file.outline(pin.print.hashing) else { continue };
            let fate = fate_of_symbol(outline, name, &pin.print_in(path), path);
            if is_accepted(pin, &fate, outline) {
                fates.push((nth, fate));
            }
        }
        fates
    }
}

/// Parsing is slow, and most files do not have any of the names as a word.
fn has_any_word(code: &[u8], sought: &HashMap<String, Vec<usize>>) -> bool {
    let is_sought = |word: &[u8]| str::from_utf8(word).is_ok_and(|word| sought.contains_key(word));
    words_and_marks(code).any(is_sought)
}

/// A name in code says much, but many files have a key `version` or a heading "Usage".
fn is_proof_of_a_move(pin: &Pinned, fate: &Fate, outline: &Outline) -> bool {
    match Format::of(&pin.anchor.path) {
        Some(Format::Code(_)) => fate.is_same() || has_a_like_size(pin, outline),
        Some(Format::Markdown) => fate.is_same(),
        _ if outline.opening() == pin.print.opening => true,
        _ => fate.is_same() && pin.print.code.tokens >= DISTINCTIVE,
    }
}

/// A symbol that was edited as it moved can only be told from a mere namesake by its size.
fn has_a_like_size(pin: &Pinned, outline: &Outline) -> bool {
    let Part::Symbol(name) = &pin.anchor.part else { return false };
    let pinned = u64::from(pin.print.code.tokens);
    match &outline.find(name)[..] {
        [only] => (pinned / 2..=pinned * 2).contains(&u64::from(only.code.tokens)),
        _ => false,
    }
}
