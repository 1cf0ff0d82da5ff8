//! A folder with a `strata.toml`, and safe access to the files below it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use strata_core::error::{Error, Result};
use strata_core::model::prose::excerpt;
use strata_core::model::{CONFIG_FILE, Config};

use super::cache::Stat;
use super::from_git::GitVersion;
use super::git_program::{git, output};
use super::paths::real_folder;

const MAX_SETTINGS_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Project {
    /// Absolute, with no symbolic link in it.
    pub root: PathBuf,
    pub config: Config,
    /// The text of `strata.toml`.
    pub config_text: String,
    /// The top of the Git working tree that holds the project, and that tree's own Git folder.
    pub repository: Option<(PathBuf, PathBuf)>,
    /// Where its entries are read from, if not the working tree.
    pub git_version: Option<GitVersion>,
}

impl Project {
    /// The nearest project at or above `dir`.
    pub fn find(dir: &Path) -> Result<Self> {
        Self::open(&Self::root_above(dir)?)
    }

    pub(super) fn root_above(dir: &Path) -> Result<PathBuf> {
        let dir = real_folder(dir)?;
        let root =
            dir.ancestors().find(|root| root.join(CONFIG_FILE).is_file()).ok_or_else(|| {
                Error::new(format!("there is no {CONFIG_FILE} in {} or above it", dir.display()))
                    .help("start a store with `strata init`")
            })?;
        Ok(root.to_owned())
    }

    pub fn open(root: &Path) -> Result<Self> {
        let path = root.join(CONFIG_FILE);
        let text = read_settings(&path).map_err(|cause| Error::io("read", &path, cause))?;
        Self::with_config(root, text)
    }

    /// A project whose `strata.toml` need not be on disk yet.
    pub fn with_config(root: &Path, config_text: String) -> Result<Self> {
        let root = real_folder(root)?;
        Ok(Self {
            repository: repository_of(&root),
            config: Config::parse(&config_text)?,
            config_text,
            git_version: None,
            root,
        })
    }

    /// A store whose folder is not there must not pass for one that knows nothing.
    pub fn missing_store(&self) -> Option<Error> {
        let is_missing = self.git_version.is_none() && !self.root.join(&self.config.store).is_dir();
        is_missing.then(|| Self::missing_store_error(&self.config))
    }

    pub fn missing_store_error(config: &Config) -> Error {
        Error::new(format!("the store's folder `{}` does not exist", excerpt(&config.store, 200)))
            .help(format!("correct `store` in {CONFIG_FILE}, or run `strata init`"))
    }

    /// What a folder holds in this version of the project; nothing where it cannot be read.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        if let Some(git_version) = &self.git_version {
            return self
                .real_path(folder)
                .and_then(|real| git_version.names_in(&real))
                .unwrap_or_default();
        }
        let listing = self.locate(folder).ok().and_then(|folder| fs::read_dir(folder).ok());
        listing
            .into_iter()
            .flatten()
            .filter_map(|found| found.ok()?.file_name().into_string().ok())
            .collect()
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

    /// Reads a file from where the entries come from: a commit, the index or the working tree.
    pub fn read_in_version(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        self.git_version
            .as_ref()
            .map_or_else(|| self.read(path, limit), |git_version| git_version.read(path, limit))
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

pub(super) fn read_settings(path: &Path) -> io::Result<String> {
    let bytes = read_at_most(path, MAX_SETTINGS_BYTES, 0)?;
    if bytes.len() > MAX_SETTINGS_BYTES {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    Ok(strata_core::syntax::text_of(&bytes).into_owned())
}

pub(super) fn read_at_most(path: &Path, limit: usize, expected: usize) -> io::Result<Vec<u8>> {
    read_start(&File::open(path)?, limit, expected)
}

/// `read_at_most`, with the `stat` that the file had once it was read. An earlier one could be that
/// of other bytes.
pub(super) fn read_with_stat(
    path: &Path,
    limit: usize,
    expected: usize,
) -> io::Result<(Vec<u8>, Stat)> {
    let file = File::open(path)?;
    Ok((read_start(&file, limit, expected)?, Stat::of(&file.metadata()?)))
}

fn read_start(file: &File, limit: usize, expected: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(limit).max(2048) + 1);
    file.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}
