//! A folder on disk, safe access to the files below it, and the caches that are kept for it.

mod cache;
mod canonical;
pub mod ignore_rules;
mod memo;
mod paths;
mod state_dir;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use strata_core::error::{Error, Result};

pub use self::cache::{Cache, CacheWriter, Stat};
pub use self::canonical::canonical;
pub use self::memo::{Memo, key_of};
pub use self::paths::{from_settings, real_folder};
pub use self::state_dir::{create_private_dir, is_read_only};
use crate::git::program::{git, output};

/// The folder of a project, or the top of a repository.
#[derive(Clone, Debug)]
pub struct Workdir {
    /// Absolute, with no symbolic link in it.
    pub root: PathBuf,
    /// The top of the Git working tree that holds it, and that tree's own Git folder.
    pub repository: Option<(PathBuf, PathBuf)>,
    pub keeps_caches: bool,
}

impl Workdir {
    pub fn at(root: &Path) -> Result<Self> {
        let root = real_folder(root)?;
        let keeps_caches = std::env::var_os("STRATA_NO_CACHE").is_none_or(|value| value.is_empty());
        Ok(Self { repository: repository_of(&root), root, keeps_caches })
    }

    pub fn at_top(&self) -> Self {
        Self { root: self.top().into(), ..self.clone() }
    }

    /// The top of its Git working tree, or itself where there is none.
    pub fn top(&self) -> &Path {
        self.repository.as_ref().map_or(&self.root, |(top, _)| top)
    }

    /// A quick test that is true of every sparse checkout, and of some that no longer are.
    pub fn may_be_sparse(&self) -> bool {
        self.repository
            .as_ref()
            .is_some_and(|(_, git_dir)| git_dir.join("info/sparse-checkout").exists())
    }

    /// From the top to this folder: empty, or ending in `/`.
    pub fn prefix(&self) -> String {
        crate::git::prefix(self.top(), &self.root).unwrap_or_default()
    }

    /// Reads a file, or returns `None` if it does not exist. At most `limit` + 1 bytes are read, so
    /// that the caller can tell that a file is too large.
    pub fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let real = self.locate(path)?;
        // Opening a named pipe would wait for ever.
        if real.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::io("read", Path::new(path), "it is not a regular file"));
        }
        match read_at_most(&real, limit, 0) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", Path::new(path), cause)),
        }
    }

    /// Who Git would say is making a change.
    pub fn user(&self) -> String {
        let from_env = |name| std::env::var(name).ok();
        // One process reads both keys. Where a key is set twice, Git uses the last value.
        let from_git = || {
            let asked = ["config", "--get-regexp", r"^(author|user)\.name$"];
            let lines = output(git(&self.root), &asked, b"").ok()?;
            let last = |key| lines.lines().rev().find_map(|line| line.strip_prefix(key));
            named(last("author.name ")).or_else(|| named(last("user.name ")))
        };
        named(from_env("GIT_AUTHOR_NAME").as_deref())
            .or_else(from_git)
            .or_else(|| named(from_env("USER").or_else(|| from_env("USERNAME")).as_deref()))
            .unwrap_or_else(|| "unknown".into())
    }
}

fn named(name: Option<&str>) -> Option<String> {
    name.map(str::trim).filter(|name| !name.is_empty()).map(Into::into)
}

/// Looks for the repository with two `stat` calls in each folder, because opening it properly would
/// cost more than most commands do.
fn repository_of(root: &Path) -> Option<(PathBuf, PathBuf)> {
    root.ancestors().find_map(|top| {
        let mut git_dir = top.join(".git");
        if git_dir.is_file() {
            git_dir = top.join(fs::read_to_string(&git_dir).ok()?.strip_prefix("gitdir:")?.trim());
        }
        git_dir.join("HEAD").exists().then(|| (top.to_owned(), git_dir))
    })
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

pub fn read_at_most(path: &Path, limit: usize, expected: usize) -> io::Result<Vec<u8>> {
    read_start(&File::open(path)?, limit, expected)
}

/// `read_at_most`, with the `stat` that the file had once it was read. An earlier one could be that
/// of other bytes.
pub fn read_with_stat(path: &Path, limit: usize, expected: usize) -> io::Result<(Vec<u8>, Stat)> {
    let file = File::open(path)?;
    Ok((read_start(&file, limit, expected)?, Stat::of(&file.metadata()?)))
}

fn read_start(file: &File, limit: usize, expected: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(limit).max(2048) + 1);
    file.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}
