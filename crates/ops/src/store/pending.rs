//! The files of the judgments that were made on branches.

use std::sync::Arc;

use rayon::iter::Either;
use rayon::prelude::*;
use strata_code::git::Repo;
use strata_core::pending::{FOLDER, Pending};
use strata_core::syntax;
use strata_core::text::paths::file_name;

use super::Project;

impl Project {
    pub fn pending_folder(&self) -> String {
        self.config.in_store(FOLDER)
    }

    pub fn pending_path(&self, name: &str) -> String {
        format!("{}/{name}", self.pending_folder())
    }

    /// Whether a project path is the folder of pending judgments, or lies in it.
    pub fn is_pending_path(&self, path: &str) -> bool {
        std::path::Path::new(path).starts_with(self.pending_folder())
    }

    /// With the paths of those that are damaged.
    pub(super) fn pending_judgments(&self) -> (Vec<Arc<Pending>>, Vec<String>) {
        let mut names = self.names_in(&self.pending_folder());
        names.extend(self.pending_names_left_out().unwrap_or_default());
        names.sort();
        names.dedup();
        let read = |name: &String| {
            let path = self.pending_path(name);
            match self.bytes(&path).ok().and_then(|bytes| Pending::read(name, &bytes)) {
                Some(judgment) => Either::Left(Arc::new(judgment)),
                None => Either::Right(path),
            }
        };
        names.par_iter().filter(|name| name.ends_with(".yaml")).partition_map(read)
    }

    fn pending_names_left_out(&self) -> Option<Vec<String>> {
        if self.git_version.is_some() || !self.may_be_sparse() {
            return None;
        }
        let repo = Repo::find(&self.root).ok()??;
        let files = repo.files(&repo.index().ok()?, &self.pending_folder()).ok()?;
        Some(files.iter().map(|(path, _)| file_name(path).into()).collect())
    }
}

/// Which entries the trunk has stamped since the branch left it.
pub struct TrunkStamps<'p> {
    project: &'p Project,
    repo: Repo,
    /// For each tip of the trunk, the commit at which the branch left it and the tip itself.
    spans: Vec<[strata_code::git::Version; 2]>,
}

impl<'p> TrunkStamps<'p> {
    pub fn new(project: &'p Project, repo: Repo) -> Self {
        let span = |tip: strata_code::git::ObjectId| {
            let fork = repo.fork_point(&tip.to_string(), repo.head().ok()?).ok()?;
            Some([repo.at(fork).ok()?, repo.at(tip).ok()?])
        };
        let spans = repo.trunk_tips().into_iter().filter_map(span).collect();
        Self { project, repo, spans }
    }

    pub fn has(&self, path: &str) -> bool {
        let Ok(real) = self.project.real_path(path) else { return false };
        let is_stamped = |version| {
            let blob = self.repo.file(version, &real).ok().flatten();
            let bytes = blob.and_then(|blob| self.repo.blob(blob, syntax::MAX_ENTRY_BYTES).ok()?);
            bytes.is_some_and(|bytes| syntax::read(path, &bytes, &self.project.config).stamped)
        };
        self.spans.iter().any(|[fork, tip]| is_stamped(tip) && !is_stamped(fork))
    }
}
