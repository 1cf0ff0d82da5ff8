//! A committed file's bytes as a checkout would have them.
//!
//! Code is pinned in the working tree, but Git may store it in another form: as an LFS pointer, in
//! another encoding, or through a filter. A repository's own files can only name a filter. What
//! that name runs is set in the user's Git config, which no clone brings along.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use strata_core::syntax::MAX_ENTRY_BYTES;

use super::program;
use super::{ObjectId, Repo, Version};
use crate::workdir::Workdir;
use crate::workdir::canonical;
use crate::workdir::{read_at_most, read_with_stat};

/// Why a file that exists was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    TooLarge,
    /// This clone has not fetched it, or it may not be opened.
    OutOfReach,
}

pub struct Checkout {
    pub repo: Repo,
    workdir: Workdir,
    /// For each folder, the files to which its `.gitattributes` may give another form.
    converted: Mutex<HashMap<PathBuf, Gitignore>>,
    index: OnceLock<Version>,
    /// A Git folder that is not the working tree's own `.git` may have been committed by someone
    /// else, and its config with it.
    is_own_config: bool,
}

impl Checkout {
    pub fn new(repo: Repo, workdir: &Workdir) -> Self {
        let own_git_dir = workdir.repository.as_ref().and_then(|(_, dir)| canonical(dir).ok());
        let is_own_config = own_git_dir.is_some() && own_git_dir == canonical(&repo.git_dir()).ok();
        let (workdir, converted) = (workdir.clone(), Mutex::default());
        Self { repo, workdir, converted, index: OnceLock::new(), is_own_config }
    }

    /// Empty where it cannot be read.
    pub fn index(&self) -> &Version {
        self.index.get_or_init(|| self.repo.index().unwrap_or(Version::Empty))
    }

    pub fn bytes(&self, path: &str, blob: ObjectId) -> Result<Vec<u8>, Unread> {
        let stored = self.repo.blob(blob, MAX_ENTRY_BYTES).or(Err(Unread::OutOfReach))?;
        let stored = stored.ok_or(Unread::TooLarge)?;
        let bytes = if is_lfs_pointer(&stored) {
            let checked_out = || self.working_copy(path, blob).filter(|it| !is_lfs_pointer(it));
            self.lfs_object(&stored).or_else(checked_out)
        } else if self.is_own_config && self.may_be_converted(path) {
            self.working_copy(path, blob).or_else(|| self.converted_by_git(path, blob))
        } else {
            Some(stored)
        };
        bytes.ok_or(Unread::OutOfReach)
    }

    /// Read from the clone's own store of them, so nothing is run and nothing is downloaded.
    pub fn lfs_object(&self, pointer: &[u8]) -> Option<Vec<u8>> {
        let mut lines = str::from_utf8(pointer).ok()?.lines();
        let hash = lines.find_map(|line| line.strip_prefix("oid sha256:"))?;
        if hash.len() != 64 || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let storage = self.repo.setting("lfs.storage").unwrap_or_else(|| "lfs".into());
        let objects = self.repo.common_dir().join(storage).join("objects");
        read_at_most(&objects.join(&hash[..2]).join(&hash[2..4]).join(hash), MAX_ENTRY_BYTES, 0)
            .ok()
    }

    /// The file on disk, where the index vouches that it is a checkout of this very blob.
    fn working_copy(&self, path: &str, blob: ObjectId) -> Option<Vec<u8>> {
        let file = self.workdir.locate(path).ok().filter(|file| file.is_file())?;
        let (bytes, on_disk) = read_with_stat(&file, MAX_ENTRY_BYTES, 0).ok()?;
        (self.repo.checked_out(self.index())(path, on_disk) == Some(blob)).then_some(bytes)
    }

    /// A quick guess that spares a process for nearly every file. Git itself has the last word.
    fn may_be_converted(&self, path: &str) -> bool {
        let (file, top) = (self.workdir.root.join(path), self.repo.top());
        let mut by_folder = self.converted.lock().unwrap_or_else(PoisonError::into_inner);
        for folder in file.ancestors().skip(1).take_while(|folder| folder.starts_with(top)) {
            let converted = by_folder.entry(folder.into()).or_insert_with(|| {
                let mut lists = vec![folder.join(".gitattributes")];
                if folder == top {
                    lists.push(self.repo.common_dir().join("info/attributes"));
                }
                converted_files(folder, &lists)
            });
            if converted.matched(&file, false).is_ignore() {
                return true;
            }
        }
        false
    }

    fn converted_by_git(&self, path: &str, blob: ObjectId) -> Option<Vec<u8>> {
        let path = format!("--path={}{path}", self.repo.prefix());
        let mut git = program::git(self.repo.top());
        git.args(["cat-file", "--filters", &path, &blob.to_string()]);
        let output = git.env("GIT_LFS_SKIP_SMUDGE", "1").stdin(Stdio::null()).output().ok()?;
        output.status.success().then_some(output.stdout)
    }
}

pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.github.com/spec/v1")
}

/// Matches the files to which some lists of attributes give a filter, an encoding or an `$Id$`.
fn converted_files(folder: &Path, lists: &[PathBuf]) -> Gitignore {
    let converts = |attribute: &str| {
        attribute == "ident"
            || attribute.starts_with("working-tree-encoding=")
            || attribute.starts_with("filter=") && attribute != "filter=lfs"
    };
    let mut patterns = GitignoreBuilder::new(folder);
    for list in lists.iter().filter(|list| list.symlink_metadata().is_ok_and(|it| it.is_file())) {
        let bytes = read_at_most(list, MAX_ENTRY_BYTES, 0).unwrap_or_default();
        for line in String::from_utf8_lossy(&bytes).lines() {
            let mut words = line.split_whitespace();
            if let Some(pattern) = words.next()
                && words.any(converts)
            {
                // Git, too, passes over a pattern that it cannot read.
                let _ = patterns.add_line(None, pattern);
            }
        }
    }
    patterns.build().unwrap_or_else(|_| Gitignore::empty())
}
