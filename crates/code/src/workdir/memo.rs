//! A cache of small answers, such as what one version of a source file says about some pins.
//!
//! Each answer has a slot, and a newer answer replaces the older one there. So the cache grows
//! with the number of things asked about, and not with how often they change. It is written when
//! it is dropped.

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

pub struct Memo {
    project: Workdir,
    name: &'static str,
    known: HashMap<u64, Record>,
    writer: OnceLock<Option<CacheWriter>>,
    learned: Mutex<HashMap<u64, Record>>,
}

/// A hash that is the same in every run of one build, which is as long as a cache lasts.
pub fn key_of(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

impl Memo {
    pub fn open(project: &Workdir, name: &'static str) -> Self {
        let bytes =
            Cache::open(project, name, "").and_then(|cache| cache.read()).unwrap_or_default();
        let records: Vec<Record> = postcard::from_bytes(&bytes).unwrap_or_default();
        let known = records.into_iter().map(|record| (record.slot, record)).collect();
        Self {
            project: project.clone(),
            name,
            known,
            writer: OnceLock::new(),
            learned: Mutex::default(),
        }
    }

    pub fn recall<T: DeserializeOwned>(&self, slot: u64, inputs: u64) -> Option<T> {
        let answer = |records: &HashMap<u64, Record>| {
            let record = records.get(&slot).filter(|record| record.inputs == inputs)?;
            postcard::from_bytes(&record.answer).ok()
        };
        answer(&self.known)
            .or_else(|| answer(&self.learned.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Whether an answer read from a file with this `stat` may be kept. Ask before reading the file.
    pub fn can_trust(&self, stat: Stat) -> bool {
        self.writer().is_some_and(|writer| writer.can_trust(stat))
    }

    pub fn remember(&self, slot: u64, inputs: u64, answer: &impl Serialize) {
        if let Ok(answer) = postcard::to_stdvec(answer) {
            let mut learned = self.learned.lock().unwrap_or_else(PoisonError::into_inner);
            learned.insert(slot, Record { slot, inputs, answer });
        }
    }

    fn writer(&self) -> Option<&CacheWriter> {
        self.writer
            .get_or_init(|| Cache::open(&self.project, self.name, "")?.start_writing())
            .as_ref()
    }
}

impl Drop for Memo {
    fn drop(&mut self) {
        let learned =
            std::mem::take(self.learned.get_mut().unwrap_or_else(PoisonError::into_inner));
        if learned.is_empty() || self.writer().is_none() {
            return;
        }
        self.known.extend(learned);
        let records: Vec<&Record> = self.known.values().collect();
        if let (Some(Some(writer)), Ok(bytes)) = (self.writer.take(), postcard::to_stdvec(&records))
        {
            writer.finish(&[&bytes]);
        }
    }
}
