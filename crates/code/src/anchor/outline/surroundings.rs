//! What gives a definition its meaning from outside its own text: the `if` or `cfg` that it is
//! under, and the members that come before it in an enum.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::anchor::tokens::Tokens;
use crate::languages::Site;

/// A place in `Surroundings`, or `None` for a definition that stands on its own.
pub type Surrounding = Option<usize>;

#[derive(Default)]
pub struct Surroundings {
    /// Each is some text and a number, inside an earlier one.
    all: Vec<(Surrounding, Range<usize>, usize)>,
}

/// How far the numbering of an enum's members has come.
#[derive(Default)]
pub struct Numbering {
    members: usize,
    /// The last value that was written out, and how many members came before it.
    written: Option<(Range<usize>, usize)>,
    /// Whether that has Go's `iota`, which is the number of members so far.
    has_iota: bool,
}

impl Surroundings {
    pub fn add(&mut self, outer: Surrounding, text: Range<usize>, number: usize) -> Surrounding {
        self.all.push((outer, text, number));
        Some(self.all.len() - 1)
    }

    /// Adds what decides the value of the next member of an enum.
    pub fn add_member(
        &mut self,
        outer: Surrounding,
        site: &Site<'_>,
        numbering: &mut Numbering,
    ) -> Surrounding {
        let nth = numbering.members;
        numbering.members += 1;
        if let Some(value) = site.field("value") {
            let start = site.field("type").unwrap_or(value).start_byte();
            numbering.written = Some((start..value.end_byte(), nth));
            numbering.has_iota = site.text_of(value).contains("iota");
        }
        match numbering.written.clone() {
            Some((value, _)) if numbering.has_iota => self.add(outer, value, nth),
            Some((_, first)) if first == nth => outer,
            Some((value, first)) => self.add(outer, value, nth - first),
            // Rust's variants are seldom used as numbers unless one is given its own.
            None if site.kind == "enum_variant" => outer,
            None => self.add(outer, 0..0, nth),
        }
    }

    /// The hash of each, with all that it is inside.
    pub fn hashes(&self, tokens: &Tokens) -> Vec<u64> {
        let mut hashes: Vec<u64> = Vec::new();
        for (outer, text, number) in &self.all {
            let parts = [tokens.within(text).hash, *number as u64].map(u64::to_le_bytes);
            hashes.push(xxh3_64_with_seed(parts.as_flattened(), outer.map_or(0, |at| hashes[at])));
        }
        hashes
    }
}
