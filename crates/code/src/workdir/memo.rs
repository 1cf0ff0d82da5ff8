//! A cache of small answers, such as what one version of a source file says about some pins.
//!
//! Each answer has a slot, and a newer answer replaces the older one there. So the cache grows
//! with the number of things asked about, and not with how often they change.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Workdir;
use crate::workdir::{Cache, CacheWriter, Stat};

#[derive(Serialize, Deserialize)]
struct Record {
    slot: u64,
    /// A hash of all that the answer depends on.
    inputs: u64,
    answer: Vec<u8>,
}

pub struct Memo<'p> {
    project: &'p Workdir,
    name: &'static str,
    known: HashMap<u64, Record>,
    writer: OnceLock<Option<CacheWriter<'p>>>,
    learned: Mutex<Vec<Record>>,
}

/// A hash that is the same in every run of one build, which is as long as a cache lasts.
pub fn key_of(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

impl<'p> Memo<'p> {
    pub fn open(project: &'p Workdir, name: &'static str) -> Self {
        let bytes =
            Cache::open(project, name, "").and_then(|cache| cache.read()).unwrap_or_default();
        let records: Vec<Record> = postcard::from_bytes(&bytes).unwrap_or_default();
        let known = records.into_iter().map(|record| (record.slot, record)).collect();
        Self { project, name, known, writer: OnceLock::new(), learned: Mutex::default() }
    }

    pub fn recall<T: DeserializeOwned>(&self, slot: u64, inputs: u64) -> Option<T> {
        let record = self.known.get(&slot).filter(|record| record.inputs == inputs)?;
        postcard::from_bytes(&record.answer).ok()
    }

    /// Whether an answer read from a file with this `stat` may be kept. Ask before reading the file.
    pub fn can_trust(&self, stat: Stat) -> bool {
        self.writer().is_some_and(|writer| writer.can_trust(stat))
    }

    pub fn remember(&self, slot: u64, inputs: u64, answer: &impl Serialize) {
        if self.writer().is_some()
            && let Ok(answer) = postcard::to_stdvec(answer)
        {
            let mut learned = self.learned.lock().unwrap_or_else(PoisonError::into_inner);
            learned.push(Record { slot, inputs, answer });
        }
    }

    /// Writes the cache again, if anything new was remembered.
    pub fn save(mut self) {
        let learned = self.learned.into_inner().unwrap_or_else(PoisonError::into_inner);
        let Some(writer) = self.writer.into_inner().flatten() else { return };
        if learned.is_empty() {
            return;
        }
        self.known.extend(learned.into_iter().map(|record| (record.slot, record)));
        let records: Vec<Record> = self.known.into_values().collect();
        if let Ok(bytes) = postcard::to_stdvec(&records) {
            writer.finish(&[&bytes]);
        }
    }

    fn writer(&self) -> Option<&CacheWriter<'p>> {
        self.writer
            .get_or_init(|| Cache::open(self.project, self.name, "")?.start_writing())
            .as_ref()
    }
}
