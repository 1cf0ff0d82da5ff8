//! One writer at a time, and no reader in the middle of a write. The system frees a dead holder's lock.

use std::fs::File;

use super::Project;
use crate::pure::error::{Error, Result};

const LOCK_FILE: &str = "lock";

/// Held until dropped. A process that holds one must not ask for another on the same project.
pub struct Lock {
    _file: Option<File>,
}

impl Project {
    /// Waits for other processes, then undoes any write that a crash left half done.
    pub fn lock_for_writing(&self) -> Result<Lock> {
        let lock = self.lock_job(LOCK_FILE)?;
        self.recover().map(|()| lock)
    }

    /// A long job holds a lock of its own name, which keeps out only another run of it.
    pub fn lock_job(&self, name: &str) -> Result<Lock> {
        if self.git_version.is_some() {
            return Err(
                Error::new("a commit can be read, but not changed").help("leave out `--rev`")
            );
        }
        let path = self.state_dir().join(name);
        let locked = self
            .create_state_dir()
            // Windows cannot lock a file that is open only for appending.
            .and_then(|_| File::options().create(true).read(true).append(true).open(&path))
            .and_then(|file| file.lock().map(|()| file));
        let file = locked.map_err(|cause| {
            Error::io("lock", &path, cause).help("check that you may write there")
        })?;
        Ok(Lock { _file: Some(file) })
    }

    /// Creates nothing, so that a read-only checkout can be read.
    pub fn lock_for_reading(&self) -> Result<Lock> {
        let file = File::open(self.state_dir().join(LOCK_FILE))
            .ok()
            .filter(|file| file.lock_shared().is_ok());
        if self.git_version.is_none() && self.has_unfinished_write() {
            drop(file);
            return self.lock_for_writing();
        }
        Ok(Lock { _file: file })
    }
}
