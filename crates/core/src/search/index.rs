//! The index of a corpus: cached segments, less what has changed, plus a fresh one for that.
//! Its answers are the same however its entries are spread over segments.

use foldhash::HashMap;
use rayon::prelude::*;

use super::segment::{Builder, Document, Segment, key_of};
use crate::corpus::{Corpus, Ix};
use crate::model::Fingerprint;
use crate::syntax::first_heading;

const MAX_SEGMENTS: usize = 24;
const SEGMENT_ENTRIES: usize = 16_384;

/// One entry that has a term.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub entry: Ix,
    pub weight: u8,
    pub in_name: bool,
}

#[derive(Default)]
pub struct Index {
    /// Each segment, followed by its postings: the form that is cached.
    bytes: Vec<u8>,
    /// Each segment, with the entry that each of its documents stands for, if that entry still
    /// exists.
    segments: Vec<(Segment, Vec<Option<Ix>>)>,
    /// The document of each entry, in the order of the corpus.
    documents: Vec<Document>,
    mean_length: f32,
    /// How many entries the cache lacked, and how many of the segments came from it.
    fresh: usize,
    cached_segments: usize,
}

/// What `Index::to_cache` gave, read back but not yet matched with a corpus.
pub struct CachedIndex(Index);

impl CachedIndex {
    pub fn decode(bytes: Vec<u8>) -> Option<Self> {
        let (mut segments, mut rest) = (Vec::new(), &bytes[..]);
        while !rest.is_empty() {
            let (mut segment, postings): (Segment, &[u8]);
            ((segment, postings), rest) = postcard::take_from_bytes(rest).ok()?;
            let end = bytes.len() - rest.len();
            segment.postings = end - postings.len()..end;
            segments.push((segment, Vec::new()));
        }
        Some(Self(Index { bytes, segments, ..Index::default() }))
    }
}

impl Index {
    /// `body` is asked only for entries that `cached` does not have as they now are.
    pub fn new(
        corpus: &Corpus,
        cached: Option<CachedIndex>,
        body: impl Fn(Ix) -> String + Sync,
    ) -> Self {
        let keys: Vec<_> = corpus.par_all().map(|ix| key_of(&corpus[ix])).collect();
        let mut index = cached.map(|CachedIndex(index)| index).unwrap_or_default();
        let mut missing = index.claim(&keys);
        let indexed: usize = index.segments.iter().map(|(_, entries)| entries.len()).sum();
        if indexed + missing.len() > corpus.len() * 3 / 2 || index.segments.len() > MAX_SEGMENTS {
            index = Self::default();
            missing = index.claim(&keys);
        }
        (index.fresh, index.cached_segments) = (missing.len(), index.segments.len());
        let each =
            missing.len().div_ceil(rayon::current_num_threads().min(8)).clamp(512, SEGMENT_ENTRIES);
        let build = |entries: &[Ix]| {
            let mut builder = Builder::default();
            for &ix in entries {
                let (entry, body) = (&corpus[ix], body(ix));
                // The file may have changed since the corpus was read; the cache must not keep that.
                let is_under = |title: &str| Fingerprint::of(title, &body) == entry.fingerprint;
                let is_same =
                    is_under(&entry.title) || is_under(&first_heading(&body).unwrap_or_default());
                builder.add(if is_same { keys[ix.index()] } else { 0 }, entry, &body);
            }
            (builder.finish(), entries.to_vec())
        };
        for ((segment, postings), entries) in
            missing.par_chunks(each).map(build).collect::<Vec<_>>()
        {
            index.append(segment, &postings, entries);
        }
        let words: u64 = index.documents.iter().map(|document| u64::from(document.length)).sum();
        index.mean_length = words.max(1) as f32 / corpus.len().max(1) as f32;
        index
    }

    fn append(&mut self, mut segment: Segment, postings: &[u8], entries: Vec<Ix>) {
        self.bytes.extend(postcard::to_stdvec(&(&segment, postings.len())).unwrap_or_default());
        segment.postings = self.bytes.len()..self.bytes.len() + postings.len();
        self.bytes.extend(postings);
        entries
            .iter()
            .zip(&segment.documents)
            .for_each(|(ix, document)| self.documents[ix.index()] = *document);
        self.segments.push((segment, entries.into_iter().map(Some).collect()));
    }

    /// Gives each document to an entry with its key. Returns the entries that are left.
    fn claim(&mut self, keys: &[u64]) -> Vec<Ix> {
        // Entries with one key, such as two episodes that say "thanks", are chained.
        let mut first_with: HashMap<u64, Option<Ix>> =
            HashMap::with_capacity_and_hasher(keys.len(), Default::default());
        let chain = |(at, key): (usize, &u64)| first_with.insert(*key, Some(Ix::new(at))).flatten();
        let next_with: Vec<_> = keys.iter().enumerate().map(chain).collect();
        let mut claimed = vec![None; keys.len()];
        for (segment, entries) in &mut self.segments {
            let claimant = |document: &Document| {
                let first = first_with.get_mut(&document.key)?;
                let ix = std::mem::replace(first, next_with[(*first)?.index()])?;
                claimed[ix.index()] = Some(*document);
                Some(ix)
            };
            *entries = segment.documents.iter().map(claimant).collect();
        }
        self.documents = claimed
            .iter()
            .map(|document| document.unwrap_or(Document { key: 0, length: 0, asks: false }))
            .collect();
        (0..keys.len()).filter(|at| claimed[*at].is_none()).map(Ix::new).collect()
    }

    /// What to cache, where enough had to be indexed anew to make writing it worth while.
    pub fn to_cache(&self) -> Option<&[u8]> {
        (self.fresh > 32 + self.documents.len() / 1000).then_some(&self.bytes)
    }

    /// What a new process would now read from the cache, without the reading.
    pub fn into_cached(mut self) -> CachedIndex {
        if self.to_cache().is_none() {
            self.segments.truncate(self.cached_segments);
            self.bytes.truncate(self.segments.last().map_or(0, |(last, _)| last.postings.end));
        }
        CachedIndex(self)
    }

    /// The mean length of an entry, in words.
    pub(super) fn mean_length(&self) -> f32 {
        self.mean_length
    }

    /// An entry's length in words.
    pub(super) fn length(&self, ix: Ix) -> f32 {
        self.documents[ix.index()].length as f32
    }

    /// An entry's length in words, divided by the mean length.
    pub(super) fn relative_length(&self, ix: Ix) -> f32 {
        self.documents[ix.index()].length as f32 / self.mean_length
    }

    /// Whether the entry's text asks a question.
    pub(super) fn asks(&self, ix: Ix) -> bool {
        self.documents[ix.index()].asks
    }

    pub fn occurrences(&self, term: &str) -> Vec<Occurrence> {
        let mut found = Vec::new();
        for (segment, entries) in &self.segments {
            found.extend(segment.postings(term, &self.bytes).filter_map(|posting| {
                Some(Occurrence {
                    entry: (*entries.get(posting.document)?)?,
                    weight: posting.weight,
                    in_name: posting.in_name,
                })
            }));
        }
        found
    }

    /// The terms that start with `prefix` and pass `wanted`, sorted. Terms that only deleted
    /// entries had are left out.
    pub(super) fn terms_starting(&self, prefix: &str, wanted: impl Fn(&str) -> bool) -> Vec<&str> {
        let mut terms = Vec::new();
        for (segment, entries) in &self.segments {
            let is_present = |term: &&str| {
                segment
                    .postings(term, &self.bytes)
                    .any(|posting| entries.get(posting.document).is_some_and(Option::is_some))
            };
            terms.extend(
                segment.terms_starting(prefix).filter(|term| wanted(term)).filter(is_present),
            );
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// BM25's measure of how much it tells that an entry is among `count` with something.
    pub(super) fn rarity(&self, count: usize) -> f32 {
        let (all, count) = (self.documents.len() as f32, count as f32);
        (1.0 + ((all - count).max(0.0) + 0.5) / (count + 0.5)).ln()
    }
}
