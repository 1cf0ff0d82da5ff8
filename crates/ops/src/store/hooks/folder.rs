//! Where Git looks for a repository's hooks, and whether other repositories look there too.

use std::path::{Component, Path, PathBuf};

use strata_code::git::Repo;
use strata_code::workdir::canonical;
use strata_core::error::{Error, Result};

pub struct HooksFolder {
    pub path: PathBuf,
    /// Whether it lies outside the repository, as it does under a global `core.hooksPath`.
    pub is_shared: bool,
}

impl HooksFolder {
    pub fn of(repo: &Repo) -> Result<Self> {
        let path = repo.top().join(repo.run(&["rev-parse", "--git-path", "hooks"])?);
        if path.exists() && !path.is_dir() {
            let message = format!("hooks are turned off: core.hooksPath is {}", path.display());
            return Err(Error::new(message).help(
                "`git config --show-origin core.hooksPath` says where that is set; remove it there",
            ));
        }
        let is_shared = !is_in_repository(repo, &path);
        // A link in the working tree comes with a clone, so the user never chose where it leads.
        let is_named_in_working_tree = path.starts_with(repo.top())
            && !path.starts_with(repo.common_dir())
            && !path.components().any(|part| part == Component::ParentDir);
        if is_shared && is_named_in_working_tree {
            let message = format!("{} is behind a link that leaves the repository", path.display());
            return Err(Error::new(message).help("replace the link with a folder"));
        }
        Ok(Self { path, is_shared })
    }
}

/// The folder need not exist yet. A linked worktree may use a folder of the main one.
fn is_in_repository(repo: &Repo, folder: &Path) -> bool {
    let existing = folder.ancestors().find(|part| part.symlink_metadata().is_ok());
    let Some(real) = existing.and_then(|part| canonical(part).ok()) else { return false };
    let common_dir = repo.common_dir();
    let main_worktree = common_dir.parent().filter(|_| common_dir.ends_with(".git"));
    real.starts_with(repo.top()) || real.starts_with(main_worktree.unwrap_or(&common_dir))
}
