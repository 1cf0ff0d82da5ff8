//! What the fuzz targets share.

pub mod filing;

use strata_core::corpus::{Corpus, Scope};
use strata_core::model::{Date, Entry};

/// Splits one input into several files, at each form feed.
pub fn files(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.split(|byte| *byte == 0x0c).take(6)
}

pub fn today() -> Date {
    Date::from_ymd(2026, 6, 1).unwrap()
}

pub fn corpus_of(entries: Vec<Entry>) -> Corpus {
    Corpus::new(vec![Scope { name: "project".into(), entries }], today())
}
