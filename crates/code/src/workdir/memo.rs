//! A cache of small answers, such as what one version of a source file says about some pins.
//!
//! Each answer has a slot, and a newer answer replaces the older one there. So the cache grows
//! with the number of things asked about, and not with how often they change. It is written when
//! it is dropped.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Workdir;
use crate::workdir::{Cache, CacheWriter, Stat};

struct Record {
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
        let (mut known, mut rest) = (HashMap::default(), &bytes[..]);
        while let Ok(((slot, inputs, answer), after)) =
            postcard::take_from_bytes::<(_, _, &[u8])>(rest)
        {
            known.insert(slot, Record { inputs, answer: answer.into() });
            rest = after;
        }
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
            learned.insert(slot, Record { inputs, answer });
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
        // This is how postcard lays out a slice of bytes, but serde would write them one by one.
        let mut bytes = Vec::new();
        for (slot, Record { inputs, answer }) in &self.known {
            bytes = postcard::to_extend(&(slot, inputs, answer.len()), bytes).unwrap_or_default();
            bytes.extend(answer);
        }
        if let Some(Some(writer)) = self.writer.take() {
            writer.finish(&[&bytes]);
        }
    }
}
