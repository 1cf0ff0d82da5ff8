//! One file, read in each way that some pin needs and in no other.

use std::cell::OnceCell;

use strata_core::model::Hashing;

use super::{Format, Outline, Source};

pub struct Readings<'f> {
    pub path: &'f str,
    pub bytes: &'f [u8],
    sources: [OnceCell<Source>; 2],
    outlines: [OnceCell<Option<Outline>>; 2],
}

impl<'f> Readings<'f> {
    pub fn new(path: &'f str, bytes: &'f [u8]) -> Self {
        Self { path, bytes, sources: Default::default(), outlines: Default::default() }
    }

    pub fn source(&self, hashing: Hashing) -> &Source {
        self.sources[hashing as usize]
            .get_or_init(|| Source::hashed(self.path, self.bytes, hashing))
    }

    /// `None` for a kind of file whose parts have no names.
    pub fn outline(&self, hashing: Hashing) -> Option<&Outline> {
        let read = || Some(Outline::hashed(Format::of(self.path)?, self.bytes, hashing));
        self.outlines[hashing as usize].get_or_init(read).as_ref()
    }
}
