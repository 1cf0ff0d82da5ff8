//! Getting a write onto the disk, with as few waits for the drive as each system allows.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// Past this many files, one flush of the file system is cheaper than one of each.
#[cfg(target_os = "linux")]
const MANY_FILES: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Flushing {
    EachFile,
    /// Only Linux can do this.
    #[cfg(target_os = "linux")]
    WholeFileSystem,
}

impl Flushing {
    pub(super) fn of(files: usize) -> Self {
        match files {
            #[cfg(target_os = "linux")]
            files if files > MANY_FILES => Self::WholeFileSystem,
            _ => Self::EachFile,
        }
    }

    /// Call this for each new file. Its bytes are durable once `finish` has returned.
    pub(super) fn add(self, file: &File) -> io::Result<()> {
        match self {
            Self::EachFile => send_to_drive(file),
            #[cfg(target_os = "linux")]
            Self::WholeFileSystem => Ok(()),
        }
    }

    /// Makes durable the bytes of each file that was added, and the names of `renamed`.
    pub(super) fn finish(self, root: &Path, renamed: &[PathBuf]) -> io::Result<()> {
        match self {
            Self::EachFile => flush_folders_above(root, renamed),
            #[cfg(target_os = "linux")]
            Self::WholeFileSystem => Ok(rustix::fs::syncfs(File::open(root)?)?),
        }
    }
}

fn flush_folders_above(root: &Path, files: &[PathBuf]) -> io::Result<()> {
    let folders: BTreeSet<_> = files
        .iter()
        .flat_map(|file| file.ancestors().skip(1).take_while(|folder| folder.starts_with(root)))
        .collect();
    for folder in folders {
        where_possible(File::open(folder).and_then(|folder| send_to_drive(&folder)))?;
    }
    if cfg!(target_os = "macos") {
        // This empties the drive's cache, of all that has been sent to it.
        flush_folder(root)?;
    }
    Ok(())
}

/// On macOS `sync_all` also has the drive empty its whole cache, which is too slow to do for each
/// file. On other systems the two calls are the same.
fn send_to_drive(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    return Ok(rustix::io::retry_on_intr(|| rustix::fs::fsync(file))?);
    #[cfg(not(unix))]
    file.sync_all()
}

pub(super) fn flush_folder(folder: &Path) -> io::Result<()> {
    where_possible(File::open(folder).and_then(|folder| folder.sync_all()))
}

/// Windows, and some network file systems, have no way to flush a folder.
fn where_possible(flushed: io::Result<()>) -> io::Result<()> {
    match flushed {
        Err(cause) if cause.kind() == io::ErrorKind::StorageFull => Err(cause),
        _ => Ok(()),
    }
}
