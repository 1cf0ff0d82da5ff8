//! The journal of a write in progress, and undoing a write that did not finish.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use strata_code::workdir::is_read_only;
use strata_core::error::{Error, Result};

use super::flushing::{Flushing, flush_folder};
use super::{Change, read_if_there, stage, staged};
use crate::store::Project;

pub(super) const JOURNAL: &str = "journal";
/// Left by a process that has undone a journal and may not remove it. It holds that journal's hash.
const ALREADY_UNDONE: &str = "journal-undone";
/// The paths of the last crashed write, of which Git's index may still hold a part.
const CRASHED_PATHS: &str = "crashed-paths";

/// A journal may be read by a later release, so this layout must not change.
#[derive(Serialize, Deserialize)]
struct Undo<'a> {
    path: &'a str,
    before: Option<&'a [u8]>,
    after: Option<[u8; 32]>,
}

impl Project {
    /// Returns where the journal now is.
    pub(super) fn write_journal(&self, changes: &[Change]) -> io::Result<PathBuf> {
        let mut undos = Vec::with_capacity(changes.len());
        for change in changes {
            let (before, after) = (change.before.as_deref(), hash(&change.after));
            undos.push(Undo { path: &change.path, before, after });
        }
        let folder = self.create_writable_state_dir()?;
        let file = tempfile::NamedTempFile::new_in(&folder)?;
        let mut writer = postcard::to_io(&undos, BufWriter::new(&file))
            .map_err(|_| io::Error::other("the disk may be full"))?;
        writer.flush()?;
        drop(writer);
        file.as_file().sync_all()?;
        let journal = folder.join(JOURNAL);
        file.persist(&journal)?;
        flush_folder(&folder)?;
        Ok(journal)
    }

    pub(in crate::store) fn has_unfinished_write(&self) -> bool {
        !self.state_files(JOURNAL).is_empty()
    }

    /// The files that the last crashed write was changing. Such a write is undone first, if it has
    /// not been already.
    pub fn paths_of_crashed_write(&self) -> Result<Vec<String>> {
        if self.has_unfinished_write() {
            self.lock_for_writing()?;
        }
        let mut paths = Vec::new();
        for list in self.state_files(CRASHED_PATHS) {
            let text = fs::read_to_string(list).unwrap_or_default();
            paths.extend(text.split_terminator('\0').map(String::from));
        }
        Ok(paths)
    }

    /// Call this once the index is known to hold no part of that write.
    pub fn forget_crashed_write(&self) {
        for list in self.state_files(CRASHED_PATHS) {
            let _ = fs::remove_file(list);
        }
    }

    /// Undoes a write whose process died, and notes its paths for the pre-commit hook.
    pub(in crate::store) fn recover_from_crash(&self) -> Result<()> {
        for journal in self.state_files(JOURNAL) {
            let paths = self.undo(&journal)?;
            if !paths.is_empty() {
                let list: String = paths.iter().map(|path| format!("{path}\0")).collect();
                // A disk that is too full for this note must not keep the store from being read.
                let _ = self.write_state_file(CRASHED_PATHS, list.as_bytes());
            }
        }
        Ok(())
    }

    /// Puts back the old bytes, ends the journal, and returns the paths that it named.
    pub(super) fn undo(&self, journal: &Path) -> Result<Vec<String>> {
        let stuck = |cause: &dyn Display| {
            Error::new(format!("an interrupted write cannot be undone: {cause}")).help(format!(
                "free some space or check permissions; to keep the files as they are, delete {}",
                journal.display()
            ))
        };
        let bytes = fs::read(journal).map_err(|cause| stuck(&cause))?;
        let identity = blake3::hash(&bytes);
        let mut notes = self.state_files(ALREADY_UNDONE);
        notes.retain(|note| fs::read(note).is_ok_and(|noted| noted == identity.as_bytes()));

        let mut paths = Vec::new();
        // Undoing it a second time could take back a write that has been made since.
        if notes.is_empty() {
            let undos: Vec<Undo<'_>> =
                postcard::from_bytes(&bytes).map_err(|cause| stuck(&cause))?;
            self.restore_files(&undos).map_err(|cause| stuck(&cause))?;
            paths.extend(undos.iter().map(|undo| undo.path.to_owned()));
        }
        let ended = match end(journal) {
            Ok(()) => notes.iter().try_for_each(fs::remove_file),
            Err(cause) if !is_read_only(&cause) => Err(cause),
            Err(_) if notes.is_empty() => {
                self.write_state_file(ALREADY_UNDONE, identity.as_bytes())
            }
            Err(_) => Ok(()),
        };
        ended.map_err(|cause| stuck(&cause))?;
        Ok(paths)
    }

    /// A file that somebody has edited since the write is theirs, and stays as it is.
    fn restore_files(&self, undos: &[Undo<'_>]) -> io::Result<()> {
        let mut targets = Vec::with_capacity(undos.len());
        for undo in undos {
            targets.push(self.locate(undo.path).map_err(io::Error::other)?);
        }
        // The temporary files go first, since that frees the space that undoing needs.
        for target in &targets {
            let _ = fs::remove_file(staged(target));
        }
        for (undo, target) in undos.iter().zip(&targets) {
            let is_applied = read_if_there(target).is_ok_and(|now| hash(&now) == undo.after);
            match undo.before {
                Some(before) if is_applied => {
                    stage(target, before, target)?.sync_all()?;
                    fs::rename(staged(target), target)?;
                }
                Some(_) => {}
                None => {
                    if is_applied {
                        fs::remove_file(target)?;
                    }
                    self.remove_empty_folders(target);
                }
            }
        }
        Flushing::EachFile.finish(&self.root, &targets)
    }
}

/// Removing the journal is what commits a write.
pub(super) fn end(journal: &Path) -> io::Result<()> {
    fs::remove_file(journal)?;
    journal.parent().map_or(Ok(()), flush_folder)
}

fn hash(bytes: &Option<Vec<u8>>) -> Option<[u8; 32]> {
    bytes.as_deref().map(|bytes| blake3::hash(bytes).into())
}
