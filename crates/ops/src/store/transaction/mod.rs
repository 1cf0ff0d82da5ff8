//! The only code that writes users' files. It makes all of a change or none of it. The old bytes
//! are saved in a journal, and the new ones are written to hidden files beside their targets and
//! then renamed into place. Removing the journal commits the change. If the next command finds a
//! journal, it undoes the change.

mod flushing;
mod journal;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use strata_core::error::{Error, Result};

use self::flushing::Flushing;
use super::{Lock, Project};

/// A change to one file. In `before` and `after`, `None` means that the file does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The file whose mode and owner a new one takes.
    pub moved_from: Option<String>,
}

impl Change {
    pub fn new(path: &str, before: Option<Vec<u8>>, after: Option<Vec<u8>>) -> Self {
        Self { path: path.into(), before, after, moved_from: None }
    }
}

/// Called before each step that changes the disk, so that tests can fail any one of them.
type Gate<'g> = &'g mut dyn FnMut() -> io::Result<()>;

impl Project {
    pub fn commit(&self, changes: &[Change], _held: &Lock) -> Result<()> {
        let _span = tracing::debug_span!("write files", count = changes.len()).entered();
        if changes.is_empty() {
            return Ok(());
        }
        let Err(error) = self.apply(changes, &mut || Ok(())) else { return Ok(()) };
        for journal in self.state_files(journal::JOURNAL) {
            self.undo(&journal)?;
        }
        Err(error)
    }

    /// Whether a path is that of a file which a write makes, and then renames into place.
    pub fn is_temporary_file(path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let hash = name.strip_prefix(".strata-").and_then(|rest| rest.strip_suffix(".tmp"));
        hash.is_some_and(|hash| hash.len() == 32)
    }

    fn apply(&self, changes: &[Change], gate: Gate<'_>) -> Result<()> {
        let failed = |change: &Change, cause| {
            Error::io("write", Path::new(&change.path), cause).help("nothing was changed")
        };
        let targets =
            changes.iter().map(|change| self.locate(&change.path)).collect::<Result<Vec<_>>>()?;
        let flushing = Flushing::of(changes.len());
        let journal = gate().and_then(|()| self.write_journal(changes)).map_err(|cause| {
            Error::io("write the journal in", &self.state_dir(), cause).help(
                "nothing was changed; check that you may write there, and that the disk has room",
            )
        })?;
        for (change, target) in changes.iter().zip(&targets) {
            if let Some(bytes) = &change.after {
                let like = self.root.join(change.moved_from.as_ref().unwrap_or(&change.path));
                gate()
                    .and_then(|()| flushing.add(&stage(target, bytes, &like)?))
                    .map_err(|cause| failed(change, cause))?;
            }
        }
        let flush = |paths| {
            flushing
                .finish(&self.root, paths)
                .map_err(|cause| Error::io("flush", &self.root, cause))
        };
        flush(&[])?;
        for (change, target) in changes.iter().zip(&targets) {
            // An editor does not take our lock, so the file may have changed since it was read.
            if read_if_there(target).map_err(|cause| failed(change, cause))? != change.before {
                return Err(Error::new(format!(
                    "{} was changed by another program just now",
                    change.path
                ))
                .help("nothing was written; run the command again"));
            }
            let replace = |()| {
                if change.after.is_some() {
                    fs::rename(staged(target), target)
                } else {
                    fs::remove_file(target)
                }
            };
            gate().and_then(replace).map_err(|cause| failed(change, cause))?;
        }
        flush(&targets)?;
        gate()
            .and_then(|()| journal::end(&journal))
            .map_err(|cause| Error::io("remove", &journal, cause))?;
        let removed = changes.iter().zip(&targets).filter(|(change, _)| change.after.is_none());
        removed.for_each(|(_, target)| self.remove_empty_folders(target));
        Ok(())
    }

    fn remove_empty_folders(&self, above: &Path) {
        let store = self.root.join(&self.config.store);
        let mut folders = above.ancestors().skip(1).take_while(|folder| !store.starts_with(folder));
        let _ = folders.try_for_each(fs::remove_dir);
    }
}

fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// The temporary name for a file's new bytes. It is hidden, and is short however long the target's
/// name is.
fn staged(target: &Path) -> PathBuf {
    let name = target.file_name().unwrap_or_default().as_encoded_bytes();
    target.with_file_name(format!(".strata-{:032x}.tmp", xxhash_rust::xxh3::xxh3_128(name)))
}

fn stage(target: &Path, bytes: &[u8], like: &Path) -> io::Result<File> {
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    // Made anew, so that a link left under this name cannot lead the write elsewhere.
    let _ = fs::remove_file(staged(target));
    let mut file = File::create_new(staged(target))?;
    if let Ok(old) = like.metadata() {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
        }
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    Ok(file)
}

#[cfg(test)]
mod tests;
