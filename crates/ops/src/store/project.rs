//! A folder with a `strata.toml`, and safe access to the files below it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use strata_code::workdir::{Cache, Workdir, read_at_most, real_folder};
use strata_core::error::{Error, Result};
use strata_core::model::prose::excerpt;
use strata_core::model::{CONFIG_FILE, Config};

use super::from_git::GitVersion;

const MAX_SETTINGS_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Project {
    pub workdir: Workdir,
    pub config: Config,
    /// The text of `strata.toml`.
    pub config_text: String,
    /// Where its entries are read from, if not the working tree.
    pub git_version: Option<GitVersion>,
}

/// A project is a folder with settings, and is used wherever that folder is wanted.
impl std::ops::Deref for Project {
    type Target = Workdir;

    fn deref(&self) -> &Workdir {
        &self.workdir
    }
}

impl Project {
    /// The nearest project at or above `dir`.
    pub fn find(dir: &Path) -> Result<Self> {
        Self::open(&Self::root_above(dir)?)
    }

    pub(crate) fn root_above(dir: &Path) -> Result<PathBuf> {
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
        Ok(Self {
            workdir: Workdir::at(root)?,
            config: Config::parse(&config_text)?,
            config_text,
            git_version: None,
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

    /// Reads a file from where the entries come from: a commit, the index or the working tree.
    pub fn read_in_version(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        self.git_version
            .as_ref()
            .map_or_else(|| self.read(path, limit), |git_version| git_version.read(path, limit))
    }

    /// Spells a path as entries do. When the store's folder is a link, a user may have typed either
    /// of its two names.
    pub fn as_listed(&self, path: String) -> String {
        let in_store = || {
            let (real, store) = (self.locate(&path).ok()?, self.locate(&self.config.store).ok()?);
            Config::inner_path(&self.config.in_store(real.strip_prefix(store).ok()?.to_str()?)).ok()
        };
        in_store().unwrap_or(path)
    }

    /// A cache of what depends on the settings. `None` where `STRATA_NO_CACHE` is set.
    pub fn cache<'p>(&'p self, name: &'p str) -> Option<Cache> {
        Cache::open(self, name, &self.config_text)
    }
}

pub(super) fn read_settings(path: &Path) -> io::Result<String> {
    let bytes = read_at_most(path, MAX_SETTINGS_BYTES, 0)?;
    if bytes.len() > MAX_SETTINGS_BYTES {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    Ok(strata_core::syntax::text_of(&bytes).into_owned())
}
