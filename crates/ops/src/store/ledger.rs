//! The ledger on disk: a file for each attempt, which Git shares, and its trace, which Git ignores.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use foldhash::HashMap;
use rayon::iter::Either;
use rayon::prelude::*;
use strata_code::workdir::Stat;
use strata_code::workdir::read_at_most;
use strata_core::error::{Error, Result};
use strata_core::ledger::event::{self, Event};
use strata_core::ledger::{Attempt, Digest};
use strata_core::model::Text;
use strata_core::model::prose::excerpt;

use super::{Change, Project};

pub const MAX_TRACE_BYTES: usize = 1 << 20;
const MAX_ATTEMPT_BYTES: usize = 16 << 20;
const FOLDER: &str = ".ledger";
const EXTENSION: &str = ".jsonl";
const CACHE: &str = "ledger";

/// What the cache keeps for an attempt: its id, its file's `stat` and its digest.
type Digested = (Text, Stat, Digest);

/// An attempt as it was read, to which events can be added.
pub struct AttemptFile {
    pub attempt: Attempt,
    path: String,
    bytes: Option<Vec<u8>>,
}

impl AttemptFile {
    /// `None` where there is nothing to add.
    pub fn with(&self, events: &[Event]) -> Result<Option<Change>> {
        if events.is_empty() {
            return Ok(None);
        }
        let after = event::append(self.bytes.clone().unwrap_or_default(), events)?;
        if after.len() > MAX_ATTEMPT_BYTES {
            return Err(too_large(&self.path));
        }
        Ok(Some(Change::new(&self.path, self.bytes.clone(), Some(after))))
    }
}

impl Project {
    /// Whether an attempt was ever recorded, or the settings ask for that.
    pub fn has_ledger(&self) -> bool {
        self.config.ledger.sessions || self.root.join(self.in_ledger("")).is_dir()
    }

    pub fn attempt_path(&self, id: &str) -> String {
        self.in_ledger(&format!("{id}{EXTENSION}"))
    }

    /// The attempt that a user means.
    pub fn attempt(&self, typed: &str) -> Result<AttemptFile> {
        let id = typed.trim();
        let is_a_name = id.len() <= 200 && !id.contains(['/', '\\', ':', '\0']);
        let path = self.attempt_path(id);
        match if is_a_name { self.read(&path, MAX_ATTEMPT_BYTES)? } else { None } {
            Some(bytes) if bytes.len() > MAX_ATTEMPT_BYTES => Err(too_large(&path)),
            Some(bytes) => {
                Ok(AttemptFile { attempt: Attempt::parse(id, &bytes), path, bytes: Some(bytes) })
            }
            None => Err(Error::new(format!("there is no attempt `{}`", excerpt(typed, 80)))
                .help("`strata attempt list` shows them, and `strata attempt start` makes one")),
        }
    }

    pub fn new_attempt(&self, id: &str, events: &[Event]) -> Result<Vec<Change>> {
        let file =
            AttemptFile { attempt: Attempt::default(), path: self.attempt_path(id), bytes: None };
        let attributes = self.if_missing(".gitattributes", "*.jsonl merge=union\n")?;
        Ok(attributes.into_iter().chain(file.with(events)?).collect())
    }

    /// Adds the changes that save a trace, and returns the hash by which the ledger refers to it.
    pub fn keep_trace(&self, id: &str, trace: &str, changes: &mut Vec<Change>) -> Result<String> {
        let path = self.trace_path(id);
        changes.extend(self.if_missing("traces/.gitignore", "*\n")?);
        changes.push(Change::new(&path, self.read(&path, MAX_TRACE_BYTES)?, Some(trace.into())));
        Ok(hash(trace.as_bytes()))
    }

    /// `None` where there was no trace, or it is on another machine.
    pub fn trace(&self, attempt: &Attempt) -> Result<Option<String>> {
        let path = self.trace_path(&attempt.id);
        let Some(recorded) = attempt.trace() else { return Ok(None) };
        match self.read(&path, MAX_TRACE_BYTES)? {
            Some(bytes) if hash(&bytes) != *recorded => {
                Err(Error::new(format!("{path} is not the trace that was recorded"))
                    .help("restore it, or delete it and leave its rows unknown"))
            }
            bytes => Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned())),
        }
    }

    /// Every attempt, oldest first.
    pub fn attempts(&self) -> Result<Vec<Attempt>> {
        let folder = self.locate(&self.in_ledger(""))?;
        let mut listed = list(&folder)?;
        listed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(listed.par_iter().map(|(id, stat)| read(&folder, id, *stat)).collect())
    }

    /// The attempts whose digests pass `is_wanted`, oldest first. No other attempt is parsed.
    pub fn attempts_where(&self, is_wanted: impl Fn(&Digest) -> bool) -> Result<Vec<Attempt>> {
        let folder = self.locate(&self.in_ledger(""))?;
        let mut wanted = self.digested()?;
        wanted.retain(|(.., digest)| is_wanted(digest));
        Ok(wanted.par_iter().map(|(id, stat, _)| read(&folder, id, *stat)).collect())
    }

    /// What credit needs of every attempt.
    pub fn digests(&self) -> Result<Vec<Digest>> {
        Ok(self.digested()?.into_iter().map(|(.., digest)| digest).collect())
    }

    /// Oldest first. Only files that have changed are read.
    fn digested(&self) -> Result<Vec<Digested>> {
        let folder = self.locate(&self.in_ledger(""))?;
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        let cache = self.cache(CACHE);
        let recall = || postcard::from_bytes(&cache.as_ref()?.read()?).ok();
        let (listed, cached) = rayon::join(|| list(&folder), recall);
        let cached: Vec<Digested> = cached.unwrap_or_default();
        let mut listed: HashMap<_, _> = listed?.into_iter().collect();
        let is_unchanged =
            |(id, stat, _): &Digested| listed.get(id) == Some(stat) && listed.remove(id).is_some();
        let mut all: Vec<_> = cached.into_iter().filter(is_unchanged).collect();

        let writer = cache.filter(|_| listed.len() > 32).and_then(|cache| cache.start_writing());
        let changed: Vec<_> = listed.into_iter().collect();
        let digest = |(id, stat): (Text, Stat)| {
            let attempt = read(&folder, &id, stat);
            // An attempt with a fault is not cached, because the fault may be a passing failure to
            // read the file.
            let is_lasting = attempt.faults.is_empty();
            let digested = (id, stat, Digest::of(&attempt, self.config.ledger.threshold));
            if is_lasting { Either::Left(digested) } else { Either::Right(digested) }
        };
        let (sound, faulty): (Vec<_>, Vec<_>) = changed.into_par_iter().partition_map(digest);
        all.extend(sound);
        all.sort_by(|a, b| a.0.cmp(&b.0));
        if let Some(writer) = writer {
            let trusted: Vec<_> =
                all.iter().filter(|(_, stat, _)| writer.can_trust(*stat)).collect();
            writer.finish(&[&postcard::to_stdvec(&trusted).unwrap_or_default()]);
        }
        all.extend(faulty);
        all.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(all)
    }

    fn in_ledger(&self, path: &str) -> String {
        self.config.in_store(&format!("{FOLDER}/{path}"))
    }

    fn trace_path(&self, id: &str) -> String {
        self.in_ledger(&format!("traces/{id}.txt"))
    }

    fn if_missing(&self, path: &str, text: &str) -> Result<Option<Change>> {
        let path = self.in_ledger(path);
        Ok(self.read(&path, 0)?.is_none().then(|| Change::new(&path, None, Some(text.into()))))
    }
}

/// Each attempt's id and `stat`. Links are not followed.
fn list(folder: &Path) -> Result<Vec<(Text, Stat)>> {
    let children = match fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        children => children.map_err(|cause| Error::io("read", folder, cause))?,
    };
    let attempts = children.par_iter().filter_map(|child| {
        let id = Text::from(child.file_name().to_str()?.strip_suffix(EXTENSION)?);
        Some((id, Stat::of(&child.metadata().ok().filter(fs::Metadata::is_file)?)))
    });
    Ok(attempts.collect())
}

fn read(folder: &Path, id: &str, stat: Stat) -> Attempt {
    let path = folder.join(format!("{id}{EXTENSION}"));
    let problem = match read_at_most(&path, MAX_ATTEMPT_BYTES, stat.size as usize) {
        Ok(bytes) if bytes.len() <= MAX_ATTEMPT_BYTES => return Attempt::parse(id, &bytes),
        Ok(_) => "the file is larger than 16 MiB".to_owned(),
        Err(cause) => format!("the file cannot be read: {cause}"),
    };
    Attempt { id: id.into(), faults: vec![(1, problem)], ..Attempt::default() }
}

fn too_large(path: &str) -> Error {
    Error::new(format!("{path}: an attempt's file holds at most 16 MiB"))
        .help("start another attempt")
}

fn hash(trace: &[u8]) -> String {
    blake3::hash(trace).to_hex()[..16].to_owned()
}
