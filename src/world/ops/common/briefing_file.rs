//! The briefing as a file: kept up to date by every write, and never written over anything else.

use std::path::Path;

use crate::pure::briefing::{self, Activity, Bodies, Brief, Briefing, MIN_BUDGET};
use crate::pure::corpus::Ix;
use crate::pure::error::{Error, Result};
use crate::pure::model::CONFIG_FILE;
use crate::pure::syntax::text_of;
use crate::world::ops::{Context, View};
use crate::world::store::git::Repo;
use crate::world::store::{Change, Lock, Project};

/// A file in the state folder. It says where the briefing is once `strata.toml` is gone.
const LAST_PATH: &str = "briefing-path";
const MAX_BYTES: usize = 64 << 20;

/// The place where the briefing goes, known to hold a briefing or nothing.
pub struct BriefingFile {
    path: String,
    bytes: Option<Vec<u8>>,
}

impl BriefingFile {
    /// Fails where something else is there. The path comes from `strata.toml`, and may lead through
    /// a link, so a pull can point it at any file of the project.
    pub fn read(project: &Project) -> Result<Self> {
        Self::read_at(project, &project.config.briefing.path)
    }

    fn read_at(project: &Project, path: &str) -> Result<Self> {
        let bytes = project.read(path, MAX_BYTES)?;
        if let Some(bytes) = &bytes {
            // A shell's redirection leaves an empty file where a briefing was meant to go.
            let is_blank_page = bytes.is_empty() && project.real_path(path)?.ends_with(".md");
            if !is_blank_page && !briefing::is_briefing(&text_of(bytes)) {
                let message = format!("{path} is not a briefing of Strata's, so it is left alone");
                let remedy =
                    format!("move it, or set another `path` under [briefing] in {CONFIG_FILE}");
                return Err(Error::new(message).help(remedy));
            }
        }
        Ok(Self { path: path.to_owned(), bytes })
    }

    /// `None` where the file already says this.
    pub fn change_to(self, briefing: &Briefing) -> Option<Change> {
        // Git may have checked a committed briefing out with CRLF.
        let old_text = self.bytes.as_deref().map(|bytes| text_of(bytes).replace("\r\n", "\n"));
        if old_text.as_ref() == Some(&briefing.text) {
            return None;
        }
        Some(Change::new(&self.path, self.bytes, Some(briefing.text.clone().into_bytes())))
    }
}

impl View {
    /// The settings of a briefing for today, within `budget` or else the store's own.
    pub fn brief_within(&self, budget: Option<usize>) -> Result<Brief<'_>> {
        let budget = budget.unwrap_or(self.config.briefing.budget);
        if budget < MIN_BUDGET {
            return Err(Error::new(format!("a briefing does not fit in {budget} characters"))
                .help(format!("allow at least {MIN_BUDGET}")));
        }
        Ok(Brief {
            corpus: &self.corpus,
            flags: &self.flags,
            cautions: self,
            bodies: self,
            clock: None,
            budget,
            is_committed: false,
        })
    }

    /// What the file should say. One that is committed depends on the store alone, so that a commit
    /// to the code does not put it out of date.
    pub fn briefing_for_file(&self, project: &Project, budget: Option<usize>) -> Result<Briefing> {
        let is_committed = self.config.briefing.commit;
        let activity = match is_committed {
            true => Activity::default(),
            false => super::activity::of(project, &self.corpus),
        };
        Ok(briefing::overview(Brief { is_committed, ..self.brief_within(budget)? }, &activity))
    }
}

impl Bodies for View {
    fn body_of(&self, ix: Ix) -> String {
        self.body(ix)
    }

    fn file_of(&self, ix: Ix) -> String {
        text_of(&self.bytes(ix).unwrap_or_default()).into_owned()
    }
}

/// What keeps an existing briefing true to `view`. A project that has none is not given one.
pub fn update(project: &Project, view: &View) -> Option<Change> {
    let file = BriefingFile::read(project).ok()?;
    file.bytes.as_ref()?;
    file.change_to(&view.briefing_for_file(project, None).ok()?)
}

pub fn write(project: &Project, change: Option<Change>, lock: &Lock) -> Result<()> {
    let Some(change) = change else { return Ok(()) };
    // Without this note, a leftover briefing is looked for only at the usual path.
    let _ = project.write_state_file(LAST_PATH, change.path.as_bytes());
    project.commit(&[change], lock)
}

impl Context {
    /// Updates an existing briefing after a change that did not go through this project's `write`.
    /// The change itself is done, so a briefing that cannot be written is left to the next hook.
    pub fn refresh_briefing(&self) {
        let has_briefing = BriefingFile::read(&self.project).is_ok_and(|file| file.bytes.is_some());
        if has_briefing
            && !self.dry_run
            && let Ok(lock) = self.lock()
            && let Ok(view) = self.view_under_lock()
        {
            let _ = write(&self.project, update(&self.project, &view), &lock);
        }
    }
}

/// Removes the briefing of a project that a checkout has taken away from `dir`. On such a branch
/// nothing would keep it true, and Git would no longer ignore it.
pub fn remove_leftover(dir: &Path, repo: &Repo) -> Result<()> {
    let project = Project::with_config(dir, String::new())?;
    let noted =
        project.state_files(LAST_PATH).pop().and_then(|note| std::fs::read_to_string(note).ok());
    let path = noted.as_ref().unwrap_or(&project.config.briefing.path);
    let Ok(BriefingFile { bytes: Some(bytes), .. }) = BriefingFile::read_at(&project, path) else {
        return Ok(());
    };
    let is_tracked = repo.file(&repo.index()?, &project.real_path(path)?)?.is_some();
    if is_tracked || bytes.is_empty() {
        return Ok(());
    }
    project.commit(&[Change::new(path, Some(bytes), None)], &project.lock_for_writing()?)
}
