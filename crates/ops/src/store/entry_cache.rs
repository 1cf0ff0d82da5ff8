//! The cache of parsed entries: a record for each file, in the order of their paths.

use rayon::prelude::*;
use strata_code::workdir::{CacheWriter, Stat};
use strata_core::model::Entry;

use super::walk::{Found, Listed};

pub const NAME: &str = "entries";
/// Entries that one thread encodes at a time.
const PART: usize = 1024;

/// A path, the file's `stat` when it was read, and its entry. All stay bytes while records are
/// matched with files, so that each entry can then be decoded straight into its place, in parallel.
type Record<'c> = (&'c [u8], &'c [u8], &'c [u8]);

#[derive(Clone, Copy)]
pub struct Encoded<'c>(&'c [u8]);

pub struct Recalled<'c> {
    /// For each listed file, its entry if the file is unchanged.
    pub entries: Vec<Option<Encoded<'c>>>,
    pub is_worth_rewriting: bool,
}

impl Encoded<'_> {
    /// Decodes the entry. Its path is left empty, for the caller to fill in.
    pub fn decode(self) -> Option<Entry> {
        Entry::from_cache(self.0)
    }
}

pub fn recall<'c>(mut cache: &'c [u8], listed: &[Listed]) -> Recalled<'c> {
    let next = || {
        let record: Record<'c>;
        (record, cache) = postcard::take_from_bytes(cache).ok()?;
        Some(record)
    };
    let (mut records, mut unused) = (std::iter::from_fn(next).peekable(), 0);
    let of_file = |file: &Listed| {
        let Found::File(now) = file.found else { return None };
        loop {
            let (path, stat, entry) = *records.peek()?;
            let order = path.cmp(file.path.as_bytes());
            records.next_if(|_| order.is_le())?;
            if order.is_eq() && stat == now.to_bytes().as_flattened() {
                return Some(Encoded(entry));
            }
            unused += 1;
        }
    };
    let entries: Vec<_> = listed.iter().map(of_file).collect();
    let missing = entries.iter().filter(|entry| entry.is_none()).count();
    // Reading a few changed files again is cheaper than writing the whole cache again.
    let is_worth_rewriting = missing.max(unused + records.count()) > 32 + listed.len() / 200;
    Recalled { entries, is_worth_rewriting }
}

/// An entry with no `stat` is left out.
pub fn write(writer: CacheWriter, stats: &[Option<Stat>], entries: &[Entry]) {
    let part = |(stats, entries): (&[Option<Stat>], &[Entry])| {
        let mut records = Vec::new();
        for (stat, entry) in stats.iter().zip(entries) {
            if let Some(stat) = stat.filter(|stat| writer.can_trust(*stat)) {
                let (stat, encoded) = (stat.to_bytes(), entry.to_cache()?);
                let record: Record<'_> = (entry.path.as_bytes(), stat.as_flattened(), &encoded);
                postcard::to_io(&record, &mut records).ok()?;
            }
        }
        Some(records)
    };
    let parts: Vec<_> =
        stats.par_chunks(PART).zip(entries.par_chunks(PART)).filter_map(part).collect();
    writer.finish(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>());
}
