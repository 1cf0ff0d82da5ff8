//! What every operation is given: the project and the day.

use std::path::Path;

use strata_code::git::{ObjectId, Repo};
use strata_core::error::Result;
use strata_core::model::{Date, Permission};

use crate::View;
use crate::store::{Change, GitSource, Lock, Project};

#[derive(Clone)]
pub struct Context {
    pub project: Project,
    pub today: Date,
    /// In a dry run, a write does all of its work but changes no file.
    pub dry_run: bool,
    /// Where `project` is a mounted store, the project that it was reached from. That one's briefing
    /// shows this store's entries too.
    pub reached_from: Option<Box<Project>>,
    /// Asks whether to allow settings that are not trusted yet, where there is a person to ask.
    pub ask_for_trust: Option<fn(&[Permission]) -> bool>,
}

impl Context {
    pub fn new(project: Project, today: Option<Date>) -> Self {
        Self {
            project,
            today: today.unwrap_or_else(|| chrono::Local::now().date_naive().into()),
            dry_run: false,
            reached_from: None,
            ask_for_trust: None,
        }
    }

    pub fn open(dir: &Path, today: Option<Date>) -> Result<Self> {
        Ok(Self::new(Project::find(dir)?, today))
    }

    /// The project as a commit has it, for reading.
    pub fn at(dir: &Path, rev: &str, today: Option<Date>) -> Result<Self> {
        let source = GitSource::find(dir)?;
        Ok(Self::new(source.at_commit(source.repo.resolve(rev)?)?, today))
    }

    /// The same context, but reading another version of the project.
    pub fn with(&self, project: Project) -> Self {
        Self { project, ..self.clone() }
    }

    /// The commit whose history is this project's: the one that is read, else HEAD.
    pub fn tip(&self, repo: &Repo) -> Result<Option<ObjectId>> {
        self.project
            .git_version
            .as_ref()
            .and_then(|git_version| git_version.commit)
            .map_or_else(|| repo.head(), |commit| Ok(Some(commit)))
    }

    /// The lock that a write needs. A dry run takes only a reader's.
    pub fn lock(&self) -> Result<Lock> {
        if self.dry_run { self.project.lock_for_reading() } else { self.project.lock_for_writing() }
    }

    /// A write that touches no entry, and so needs no view and no sweep. `work` adds its changes to
    /// the list that it is given.
    pub fn write_files<T>(&self, work: impl FnOnce(&mut Vec<Change>) -> Result<T>) -> Result<T> {
        let (lock, mut changes) = (self.lock()?, Vec::new());
        let result = work(&mut changes)?;
        if !self.dry_run {
            self.project.commit(&changes, &lock)?;
        }
        Ok(result)
    }

    /// The store as it is now, for reading.
    pub fn view(&self) -> Result<View> {
        let _lock = self.project.lock_for_reading()?;
        self.view_under_lock()
    }

    /// The view, and the result of other work. That is done once the files are read, while the
    /// graph is derived, which leaves threads idle.
    pub fn view_and<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<(View, T)> {
        let _lock = self.project.lock_for_reading()?;
        let snapshot = self.project.snapshot()?;
        let (view, done) =
            rayon::join(|| self.view_with_mounts(snapshot, &mut Project::snapshot), work);
        Ok((view?, done))
    }

    pub fn view_under_lock(&self) -> Result<View> {
        self.view_with_mounts(self.project.snapshot()?, &mut Project::snapshot)
    }
}
