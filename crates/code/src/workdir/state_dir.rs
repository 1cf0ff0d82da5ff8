//! The folder that holds the lock, the journal and the caches, none of which Git should track.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Workdir;

/// Used where there is no Git folder, or where that cannot be written.
const IN_WORKING_TREE: &str = ".strata";

impl Workdir {
    /// Inside the Git folder if there is one, so that it stays out of the working tree.
    pub fn state_dir(&self) -> PathBuf {
        let Some((top, git_dir)) = &self.repository else {
            return self.root.join(IN_WORKING_TREE);
        };
        match self.root.strip_prefix(top).map(Path::to_string_lossy) {
            Ok(below) if !below.is_empty() => {
                let hash = xxhash_rust::xxh3::xxh3_64(below.as_bytes());
                git_dir.join(format!("strata-{hash:016x}"))
            }
            _ => git_dir.join("strata"),
        }
    }

    /// The state folder, then the one that stands in for it where `.git` is read-only. State that
    /// must not be missed has to be looked for in each.
    pub fn state_dirs(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.state_dir()];
        let stand_in = self.root.join(IN_WORKING_TREE);
        if self.repository.is_some() && !stand_in.is_symlink() {
            folders.push(stand_in);
        }
        folders
    }

    pub fn create_state_dir(&self) -> io::Result<PathBuf> {
        let dir = self.state_dir();
        create_private_dir(&dir)?;
        Ok(dir)
    }

    /// The first of `state_dirs` in which a file can be made.
    pub fn create_writable_state_dir(&self) -> io::Result<PathBuf> {
        let mut result = Err(io::ErrorKind::NotFound.into());
        for folder in self.state_dirs() {
            // Only an attempt tells: a sandbox may refuse what the folder's mode allows.
            let attempt = create_private_dir(&folder).and_then(|()| tempfile::tempfile_in(&folder));
            result = attempt.map(|_| folder);
            if !result.as_ref().is_err_and(is_read_only) {
                break;
            }
        }
        result
    }

    /// Each regular file of this name in one of `state_dirs`.
    pub fn state_files(&self, name: &str) -> Vec<PathBuf> {
        let mut files: Vec<_> = self.state_dirs().iter().map(|folder| folder.join(name)).collect();
        files.retain(|file| file.symlink_metadata().is_ok_and(|found| found.is_file()));
        files
    }

    /// Replaces a small file of state in one step.
    pub fn write_state_file(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let folder = self.create_writable_state_dir()?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(bytes)?;
        file.persist(folder.join(name))?;
        Ok(())
    }
}

/// Makes a folder that Git ignores with all that is in it.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    if dir.is_symlink() {
        return Err(io::Error::other("it is a symbolic link"));
    }
    if !dir.is_dir() {
        fs::create_dir_all(dir)?;
        fs::write(dir.join(".gitignore"), "*\n")?;
    }
    Ok(())
}

pub fn is_read_only(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
}
