//! The same project in another worktree of its repository.

use std::path::{Path, PathBuf};

use strata_code::git::Repo;
use strata_code::workdir::canonical;

use super::Project;

impl Project {
    /// The project that holds `folder`, if that is this one in any worktree, this one's included.
    pub fn in_worktree_of(&self, folder: &Path) -> Option<PathBuf> {
        let repository =
            |project: &Self| canonical(&Repo::find(&project.root).ok()??.common_dir()).ok();
        let other = Self::find(&self.root.join(folder)).ok()?;
        let is_the_same = other.root == self.root
            || other.prefix() == self.prefix() && repository(&other)? == repository(self)?;
        is_the_same.then(|| other.root.clone())
    }
}
