//! The files and folders that a report is limited to.

use std::path::{Path, PathBuf};

use strata_core::error::{Error, Result};

use crate::Context;

/// Project paths of the files and folders to report on; none means all. The whole store is read
/// either way, since a fault may lie between files.
#[derive(Clone, Debug, Default)]
pub struct Focus(Vec<PathBuf>);

impl Focus {
    /// `paths` are relative to `dir`, as the user typed them.
    pub fn new(context: &Context, dir: &Path, paths: &[PathBuf]) -> Result<Self> {
        let project = &context.project;
        let inner = |typed: &PathBuf| {
            // A file of a commit need not be checked out.
            if project.git_version.is_none() {
                dir.join(typed).metadata().map_err(|cause| Error::io("lint", typed, cause))?;
            }
            let path = project
                .path_of(dir, typed)
                .map_err(|_| Error::io("lint", typed, "it is outside the project"))?;
            Ok(project.as_listed(path).into())
        };
        paths.iter().map(inner).collect::<Result<_>>().map(Self)
    }

    pub fn includes(&self, path: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|focus| Path::new(path).starts_with(focus))
    }
}
