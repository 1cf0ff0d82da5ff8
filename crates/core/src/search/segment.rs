//! An inverted index of some entries' text, which is searched in the form in which it is cached.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::words::{self, Form};
use crate::model::{Entry, Text};

const TITLE_WEIGHT: u8 = 3;
const TAG_WEIGHT: u8 = 2;
/// The high bit of a posting's weight: the term is in the title or an alias.
const IN_NAME: u8 = 0x80;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Document {
    /// Stands for all that was indexed, so that a document is never stale, only unused.
    #[serde(with = "postcard::fixint::le")]
    pub key: u64,
    pub length: u32,
    /// Whether it asks a question, which the next episode may answer.
    pub asks: bool,
}

pub struct Posting {
    pub document: usize,
    pub weight: u8,
    pub in_name: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Segment {
    pub documents: Vec<Document>,
    /// All the terms in sorted order, joined with nothing between them.
    terms: String,
    /// Where each term, and its postings, end.
    ends: Vec<(u32, u32)>,
    /// For each document with the term: its distance from the last as a varint, then a weight.
    #[serde(skip)]
    pub postings: Range<usize>,
}

/// Every indexed part of an entry except its body, each with its weight.
pub fn labels(entry: &Entry) -> impl Iterator<Item = (&str, u8)> {
    let names = [&entry.title]
        .into_iter()
        .chain(&entry.aliases)
        .map(|name| (name.as_str(), TITLE_WEIGHT | IN_NAME));
    let tags =
        entry.tags.iter().map(Text::as_str).chain(entry.subject()).map(|tag| (tag, TAG_WEIGHT));
    // An episode's id and source are serial numbers and addresses; another entry's were chosen.
    let chosen = [entry.id.as_str(), &entry.kind]
        .into_iter()
        .chain(entry.source.iter().chain(&entry.anchors).map(Text::as_str));
    names.chain(tags).chain(chosen.filter(|_| !entry.is_episode()).map(|text| (text, 1)))
}

pub fn key_of(entry: &Entry) -> u64 {
    let seed = xxhash_rust::xxh3::xxh3_64(entry.fingerprint.as_bytes());
    labels(entry).fold(seed, |seed, (text, weight)| {
        xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), seed ^ u64::from(weight))
    })
}

#[derive(Default)]
pub struct Builder {
    documents: Vec<Document>,
    /// Stemming is slow, and most words have been seen before. They are known by their hashes, so
    /// that the table fits in the processor's cache.
    known_words: HashMap<u64, Option<u32>>,
    places: HashMap<String, usize>,
    lists: Vec<List>,
}

#[derive(Default)]
struct List {
    bytes: Vec<u8>,
    last_document: usize,
}

impl Builder {
    pub fn add(&mut self, key: u64, entry: &Entry, body: &str) {
        let (document, mut length) = (self.documents.len(), 0u32);
        for (text, weight) in labels(entry).chain([(body, 1)]) {
            words::each_word(text, &mut |word, form| {
                if let Some(place) = self.place_of(word) {
                    self.lists[place].count(document, weight);
                    length += u32::from(form == Form::Word);
                }
            });
        }
        self.documents.push(Document { key, length, asks: body.contains(['?', '？']) });
    }

    fn place_of(&mut self, word: &str) -> Option<usize> {
        let hash = xxhash_rust::xxh3::xxh3_64(word.as_bytes());
        if let Some(known) = self.known_words.get(&hash) {
            return known.map(|place| place as usize);
        }
        let place =
            words::term(word).map(|term| *self.places.entry(term).or_insert(self.lists.len()));
        self.lists.resize_with(self.places.len(), List::default);
        self.known_words.insert(hash, place.map(|place| place as u32));
        place
    }

    /// The segment, and the postings that it must be given a place for.
    pub fn finish(self) -> (Segment, Vec<u8>) {
        let mut sorted: Vec<_> = self.places.into_iter().collect();
        sorted.sort_unstable();
        let (mut segment, mut postings) =
            (Segment { documents: self.documents, ..Segment::default() }, Vec::new());
        for (term, place) in sorted {
            segment.terms.push_str(&term);
            postings.extend(&self.lists[place].bytes);
            segment.ends.push((segment.terms.len() as u32, postings.len() as u32));
        }
        (segment, postings)
    }
}

impl List {
    fn count(&mut self, document: usize, weight: u8) {
        if let Some(last) = self.bytes.last_mut().filter(|_| self.last_document == document) {
            *last = ((*last & !IN_NAME) + (weight & !IN_NAME)).min(!IN_NAME)
                | (*last | weight) & IN_NAME;
            return;
        }
        let mut distance = document - std::mem::replace(&mut self.last_document, document);
        while distance >= 0x80 {
            self.bytes.push(distance as u8 | 0x80);
            distance >>= 7;
        }
        self.bytes.extend([distance as u8, weight]);
    }
}

impl Segment {
    fn spans(&self, at: usize) -> [Range<usize>; 2] {
        let (start, end) =
            (at.checked_sub(1).map_or((0, 0), |before| self.ends[before]), self.ends[at]);
        [start.0 as usize..end.0 as usize, start.1 as usize..end.1 as usize]
    }

    fn term(&self, at: usize) -> &str {
        let [term, _] = self.spans(at);
        self.terms.get(term).unwrap_or_default()
    }

    fn first_not_before(&self, term: &str) -> usize {
        let (mut low, mut high) = (0, self.ends.len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if self.term(middle) < term { (middle + 1, high) } else { (low, middle) };
        }
        low
    }

    pub fn terms_starting(&self, prefix: &str) -> impl Iterator<Item = &str> {
        (self.first_not_before(prefix)..self.ends.len())
            .map(|at| self.term(at))
            .take_while(move |term| term.starts_with(prefix))
    }

    /// `bytes` are those that `self.postings` is a range of.
    pub fn postings<'b>(
        &self,
        term: &str,
        bytes: &'b [u8],
    ) -> impl Iterator<Item = Posting> + use<'b> {
        let at = Some(self.first_not_before(term))
            .filter(|at| *at < self.ends.len() && self.term(*at) == term);
        let mut rest = at
            .and_then(|at| bytes.get(self.postings.clone())?.get(self.spans(at)[1].clone()))
            .unwrap_or_default();
        let mut document = 0usize;
        std::iter::from_fn(move || {
            let (distance, weight): (usize, u8);
            ((distance, weight), rest) = postcard::take_from_bytes(rest).ok()?;
            document = document.checked_add(distance)?;
            Some(Posting { document, weight: weight & !IN_NAME, in_name: weight & IN_NAME != 0 })
        })
    }
}
