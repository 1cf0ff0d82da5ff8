//! One writer at a time, and no reader in the middle of a write. The system frees a dead holder's lock.
//!
//! The lock is taken twice. One is on the project's folder, which every process can open, even where
//! a sandbox has made `.git` read-only. The other is on a file in the state folder, because Windows
//! and some network file systems cannot lock a folder.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use strata_code::workdir::{create_private_dir, is_read_only};
use strata_core::error::{Error, Result};

use super::Project;

const LOCK_FILE: &str = "lock";

/// Held until dropped. A process that holds one must not ask for another on the same project.
pub struct Lock {
    _files: Vec<File>,
}

impl Project {
    /// Waits for other processes, then undoes any write that a crash left half done.
    pub fn lock_for_writing(&self) -> Result<Lock> {
        self.refuse_to_change_a_commit()?;
        let mut files = Vec::new();
        files.extend(lock_existing(&self.root).ok());
        let path = self.state_dir().join(LOCK_FILE);
        match create_and_lock(&path) {
            Ok(file) => files.push(file),
            Err(cause) => {
                files.extend(lock_existing(&path).ok());
                if files.is_empty() || !is_read_only(&cause) {
                    return Err(cannot_lock(&path, cause));
                }
            }
        }
        self.recover_from_crash()?;
        Ok(Lock { _files: files })
    }

    /// A long job holds a lock of its own name, which keeps out only another run of it.
    pub fn lock_job(&self, name: &str) -> Result<Lock> {
        self.refuse_to_change_a_commit()?;
        let mut files = Vec::new();
        let mut failure = None;
        // Another run may be able to write in only one of the folders, so both are locked.
        for folder in self.state_dirs() {
            let path = folder.join(name);
            if !files.is_empty() && !path.exists() {
                continue;
            }
            match create_and_lock(&path).or_else(|cause| lock_existing(&path).or(Err(cause))) {
                Ok(file) => files.push(file),
                Err(cause) => failure = Some(cannot_lock(&path, cause)),
            }
        }
        match failure {
            Some(error) if files.is_empty() => Err(error),
            _ => Ok(Lock { _files: files }),
        }
    }

    /// Whether `lock_job` would have to wait just now.
    pub fn is_job_running(&self, name: &str) -> bool {
        let is_held = |file: File| matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        self.state_dirs().into_iter().any(|folder| File::open(folder.join(name)).is_ok_and(is_held))
    }

    /// Creates nothing, so that a read-only checkout can be read.
    pub fn lock_for_reading(&self) -> Result<Lock> {
        let mut files = Vec::new();
        for path in [self.root.clone(), self.state_dir().join(LOCK_FILE)] {
            if let Ok(file) = File::open(path)
                && file.lock_shared().is_ok()
            {
                files.push(file);
            }
        }
        if self.git_version.is_none() && self.has_unfinished_write() {
            drop(files);
            return self.lock_for_writing();
        }
        Ok(Lock { _files: files })
    }

    fn refuse_to_change_a_commit(&self) -> Result<()> {
        if self.git_version.is_none() {
            return Ok(());
        }
        Err(Error::new("a commit can be read, but not changed").help("leave out `--rev`"))
    }
}

fn create_and_lock(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        create_private_dir(folder)?;
    }
    if path.is_symlink() {
        return Err(io::Error::other("it is a symbolic link"));
    }
    // Windows cannot lock a file that is open only for appending.
    let file = File::options().create(true).read(true).append(true).open(path)?;
    file.lock()?;
    Ok(file)
}

/// An exclusive lock needs no right to write.
fn lock_existing(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    file.lock()?;
    Ok(file)
}

fn cannot_lock(path: &Path, cause: io::Error) -> Error {
    Error::io("lock", path, cause).help("check that you may write there")
}
