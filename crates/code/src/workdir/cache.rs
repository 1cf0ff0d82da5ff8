//! Files that only save time. A cache counts as absent if it is damaged, or was made by another
//! build or with other settings. If one cannot be written, the command carries on without it.

use std::fs::{self, Metadata};
use std::io::Write;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use strata_core::text::paths::folders_above;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::Workdir;

const CHECKSUM_BYTES: usize = 16;

/// The facts about a file that Git also uses to tell that it has not changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stat {
    pub size: u64,
    inode: u64,
    #[serde(with = "postcard::fixint::le")]
    modified: i64,
    /// The time of the last change to the inode. Unlike `modified`, no program can set it back.
    #[serde(with = "postcard::fixint::le")]
    changed: i64,
}

impl Stat {
    pub fn to_bytes(self) -> [[u8; 8]; 4] {
        [
            self.size.to_le_bytes(),
            self.inode.to_le_bytes(),
            self.modified.to_le_bytes(),
            self.changed.to_le_bytes(),
        ]
    }

    /// Whether Git's index has this very `stat`, of which it keeps the low 32 bits of each number.
    pub fn is_recorded_as(self, recorded: &gix::index::entry::Stat) -> bool {
        let nanoseconds = |time: gix::index::entry::stat::Time| {
            i64::from(time.secs) * 1_000_000_000 + i64::from(time.nsecs)
        };
        let is_same_inode =
            self.inode as u32 == recorded.ino && self.changed == nanoseconds(recorded.ctime);
        self.size as u32 == recorded.size
            && self.modified == nanoseconds(recorded.mtime)
            && (is_same_inode || !cfg!(unix))
    }

    pub fn last_changed(self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_nanos(self.changed.unsigned_abs())
    }

    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let nanoseconds = |seconds: i64, nanoseconds| {
            seconds.wrapping_mul(1_000_000_000).wrapping_add(nanoseconds)
        };
        Self {
            size: metadata.len(),
            inode: metadata.ino(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Self {
        let since_epoch = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        let modified = since_epoch.map_or(i64::MAX, |since| since.as_nanos() as i64);
        Self { size: metadata.len(), inode: 0, modified, changed: modified }
    }
}

impl Workdir {
    /// Of a link, and not of what it leads to. `None` where nothing is there.
    pub fn stat(&self, path: &str) -> Option<Stat> {
        self.root.join(path).symlink_metadata().ok().map(|metadata| Stat::of(&metadata))
    }

    /// For a file that was deleted, this is the time that its folder keeps.
    pub fn last_change(&self, path: &str) -> Option<SystemTime> {
        let mut nearest = [path].into_iter().chain(folders_above(path));
        nearest.find_map(|path| self.stat(path)).map(Stat::last_changed)
    }
}

pub struct Cache {
    project: Workdir,
    name: String,
    /// All else that decides what goes into it, such as the text of the settings.
    settings: String,
}

/// A cache file being written. Start it before reading what goes into it.
pub struct CacheWriter {
    cache: Cache,
    file: NamedTempFile,
    started: Stat,
}

impl Cache {
    /// `None` where the folder keeps none.
    pub fn open(project: &Workdir, name: &str, settings: &str) -> Option<Self> {
        project.keeps_caches.then(|| Self {
            project: project.clone(),
            name: name.into(),
            settings: settings.into(),
        })
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        let path = self.project.state_dir().join(&self.name);
        let mut bytes = path
            .symlink_metadata()
            .is_ok_and(|file| file.is_file())
            .then(|| fs::read(path).ok())??;
        let content = bytes.len().checked_sub(CHECKSUM_BYTES)?;
        let is_whole = self.checksum(&[&bytes[..content]]) == bytes[content..];
        bytes.truncate(content);
        is_whole.then_some(bytes)
    }

    pub fn start_writing(self) -> Option<CacheWriter> {
        let file = NamedTempFile::new_in(self.project.create_state_dir().ok()?).ok()?;
        Some(CacheWriter { started: Stat::of(&file.as_file().metadata().ok()?), file, cache: self })
    }

    /// The checksum also covers the program and the settings, since both decide how a file is read.
    fn checksum(&self, parts: &[&[u8]]) -> [u8; CHECKSUM_BYTES] {
        let program =
            std::env::current_exe().and_then(fs::metadata).map(|metadata| Stat::of(&metadata)).ok();
        let mut hasher = Xxh3::new();
        let version = env!("CARGO_PKG_VERSION");
        hasher.update(format!("{version} {program:?} {} {}", self.name, self.settings).as_bytes());
        parts.iter().for_each(|part| hasher.update(part));
        hasher.digest128().to_le_bytes()
    }
}

impl CacheWriter {
    /// Whether a file is old enough to be cached. One that changed in the same clock tick in which
    /// it was read could change again and keep the same `stat`. The comparison uses the file
    /// system's own clock.
    pub fn can_trust(&self, stat: Stat) -> bool {
        stat.changed < self.started.changed
    }

    pub fn finish(mut self, parts: &[&[u8]]) {
        let checksum = self.cache.checksum(parts);
        if parts.iter().chain([&&checksum[..]]).all(|part| self.file.write_all(part).is_ok()) {
            let _ = self.file.persist(self.cache.project.state_dir().join(&self.cache.name));
        }
    }
}
