//! Where paths lead: those of the project, which may not leave it, and those that users type.

use std::path::{Component, Path, PathBuf};

use strata_core::error::{Error, Result};
use strata_core::model::Config;

use super::Workdir;
use super::canonical::canonical;

pub fn real_folder(folder: &Path) -> Result<PathBuf> {
    canonical(folder).map_err(|cause| Error::io("open", folder, cause))
}

/// A path as a file of settings in `folder` means it. `~` is the home folder.
pub fn from_settings(folder: &Path, path: &Path) -> PathBuf {
    let home = std::env::home_dir().zip(path.strip_prefix("~").ok());
    home.map_or_else(|| folder.join(path), |(home, rest)| home.join(rest))
}

impl Workdir {
    /// Follows any links in a project path, and refuses one that ends outside the project. The file
    /// need not exist.
    pub fn locate(&self, path: &str) -> Result<PathBuf> {
        let joined = self.root.join(Config::inner_path(path)?);
        let existing =
            joined.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&self.root);
        let resolved =
            canonical(existing).ok().filter(|real| self.holds(real)).ok_or_else(|| {
                Error::new(format!(
                    "{path} is behind a symbolic link that leaves the project or leads nowhere"
                ))
                .help("replace the link with what it points to")
            })?;
        Ok(joined
            .components()
            .skip(existing.components().count())
            .fold(resolved, |path, part| path.join(part)))
    }

    /// The project path of what a user typed in `dir`. It need not exist.
    pub fn path_of(&self, dir: &Path, typed: &Path) -> Result<String> {
        let mut full = real_folder(dir)?;
        for part in typed.components() {
            if part == Component::ParentDir {
                full.pop();
            } else {
                full.push(part);
            }
        }
        let full =
            if full.starts_with(&self.root) { full } else { canonical(&full).unwrap_or(full) };
        Config::inner_path(&full.strip_prefix(&self.root).unwrap_or(&full).to_string_lossy())
    }

    /// Follows any links, and returns the result as a project path. Two names for one file give the
    /// same result.
    pub fn real_path(&self, path: &str) -> Result<String> {
        let real = self.locate(path)?;
        Config::inner_path(&real.strip_prefix(&self.root).unwrap_or(&real).to_string_lossy())
    }

    /// Whether a real path is in the project, and not in a Git folder.
    pub fn holds(&self, real: &Path) -> bool {
        real.strip_prefix(&self.root).is_ok_and(|inner| inner.iter().all(|part| part != ".git"))
    }

    /// Where a path in `strata.toml` that may leave the project leads.
    pub fn outside(&self, path: &Path) -> PathBuf {
        from_settings(&self.root, path)
    }
}
