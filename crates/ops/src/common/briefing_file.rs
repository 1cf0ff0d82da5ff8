//! The briefing as a file: kept up to date by every write, and never written over anything else.

use std::path::Path;

use foldhash::HashSet;
use strata_code::git::Repo;
use strata_core::briefing::typed::{lines_of, looks_generated};
use strata_core::briefing::{self, Activity, Bodies, Brief, Briefing, MIN_BUDGET};
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::CONFIG_FILE;
use strata_core::syntax::{is_text, secret, text_of};

use crate::reviewing::triage::{Corrector, Sources};
use crate::store::{Change, Disclosure, Lock, Project};
use crate::{Context, View};

/// A file in the state folder. It says where the briefing is once `strata.toml` is gone.
const LAST_PATH: &str = "briefing-path";
/// A copy of the last briefing that was written, in the state folder.
const LAST_TEXT: &str = "briefing-text";
/// Where typed text is kept. Git ignores it, since the text was typed into a file that Git may ignore.
pub const TYPED_TEXT: &str = ".strata/typed-into-briefing.md";
const IGNORE_RULE: &str = ".strata/.gitignore";
const MAX_BYTES: usize = 64 << 20;

/// The place where the briefing goes, known to hold a briefing or nothing.
pub struct BriefingFile<'p> {
    project: &'p Project,
    path: String,
    bytes: Option<Vec<u8>>,
}

/// The changes that bring the file up to date, or remove it.
pub struct Rebuild {
    pub briefing: Change,
    /// Those that keep what was typed into it.
    keeping: Vec<Change>,
}

impl Rebuild {
    /// What the user must be told, if anything was typed into the file.
    pub fn note(&self) -> Option<String> {
        let path = &self.briefing.path;
        (!self.keeping.is_empty()).then(|| {
            format!(
                "{path} is generated, so the text that was typed into it is now in {TYPED_TEXT}"
            )
        })
    }

    /// Commits it in one transaction with some other changes.
    pub fn commit(self, project: &Project, mut changes: Vec<Change>, lock: &Lock) -> Result<()> {
        let (path, text) = (self.briefing.path.clone(), self.briefing.after.clone());
        changes.extend(self.keeping);
        changes.push(self.briefing);
        project.commit(&changes, lock)?;
        // Without these, Strata goes by the usual path, and by the shape of each line.
        if let Some(text) = text {
            let _ = project.write_state_file(LAST_PATH, path.as_bytes());
            let _ = project.write_state_file(LAST_TEXT, &text);
        }
        Ok(())
    }
}

fn last_state(project: &Project, name: &str) -> Option<String> {
    std::fs::read_to_string(project.state_files(name).pop()?).ok()
}

impl<'p> BriefingFile<'p> {
    /// Fails where something else is there. The path comes from `strata.toml`, and may lead through
    /// a link, so a pull can point it at any file of the project.
    pub fn read(project: &'p Project) -> Result<Self> {
        Self::read_at(project, &project.config.briefing.path)
    }

    fn read_at(project: &'p Project, path: &str) -> Result<Self> {
        let bytes = project.read(path, MAX_BYTES)?;
        if let Some(bytes) = &bytes {
            // A shell's redirection leaves an empty file where a briefing was meant to go.
            let is_blank_page = bytes.is_empty() && project.real_path(path)?.ends_with(".md");
            let text = text_of(bytes);
            let has_text_above = || {
                let below = text.find("# Briefing").map_or("", |heading| &text[heading..]);
                briefing::is_briefing(below)
                    && last_state(project, LAST_PATH).as_deref() == Some(path)
            };
            if !is_blank_page && !briefing::is_briefing(&text) && !has_text_above() {
                let message = format!("{path} is not a briefing of Strata's, so it is left alone");
                let remedy =
                    format!("move it, or set another `path` under [briefing] in {CONFIG_FILE}");
                return Err(Error::new(message).help(remedy));
            }
        }
        Ok(Self { project, path: path.to_owned(), bytes })
    }

    /// `None` where the file already says this.
    pub fn change_to(self, text: &str) -> Result<Option<Rebuild>> {
        // Git may have checked a committed briefing out with CRLF.
        let old_text = self.bytes.as_deref().map(|bytes| text_of(bytes).replace("\r\n", "\n"));
        if old_text.as_deref() == Some(text) {
            return Ok(None);
        }
        self.replace(Some(text)).map(Some)
    }

    fn replace(self, new: Option<&str>) -> Result<Rebuild> {
        let typed = self.typed_text(new.unwrap_or_default());
        let keeping = if typed.is_empty() { Vec::new() } else { self.keep(&typed)? };
        Ok(Rebuild { briefing: Change::new(&self.path, self.bytes, new.map(Into::into)), keeping })
    }

    /// The lines of the file that Strata did not write.
    fn typed_text(&self, new: &str) -> Vec<u8> {
        let Some(bytes) = &self.bytes else { return Vec::new() };
        let text = text_of(bytes);
        let mut typed: Vec<&[u8]> =
            lines_of(if is_text(bytes) { text.as_bytes() } else { bytes }).collect();
        let last = last_state(self.project, LAST_TEXT);
        let written = [new, last.as_deref().unwrap_or_default()];
        let written: HashSet<&[u8]> =
            written.iter().flat_map(|it| lines_of(it.as_bytes())).collect();
        typed.retain(|line| !written.contains(line));
        if typed.is_empty() {
            return Vec::new();
        }
        // Git may have brought a briefing that was written in another clone, or two in conflict.
        let in_git = self.in_git().unwrap_or_default();
        let in_git: HashSet<&[u8]> = lines_of(&in_git).collect();
        let is_origin_unknown = last.is_none() || text.contains("\n<<<<<<<");
        typed.retain(|line| {
            !(looks_generated(line) && (is_origin_unknown || in_git.contains(line)))
        });
        typed.iter().flat_map(|line| line.iter().chain(b"\n")).copied().collect()
    }

    fn in_git(&self) -> Option<Vec<u8>> {
        let repo = Repo::find(&self.project.root).ok()??;
        let path = self.project.real_path(&self.path).ok()?;
        repo.blob(repo.file(&repo.index().ok()?, &path).ok()??, MAX_BYTES).ok()?
    }

    /// The changes that add some typed text to what was kept before.
    fn keep(&self, typed: &[u8]) -> Result<Vec<Change>> {
        let project = self.project;
        if project.real_path(TYPED_TEXT)? != TYPED_TEXT {
            let message = format!("{} has text typed into it, which cannot be kept", self.path);
            return Err(Error::new(message).help(format!("remove the link at {TYPED_TEXT}")));
        }
        let before = project.read(TYPED_TEXT, MAX_BYTES)?;
        let after = match &before {
            Some(kept) => [kept, &b"\n"[..], typed].concat(),
            None => typed.to_vec(),
        };
        let mut changes = vec![Change::new(TYPED_TEXT, before, Some(after))];
        if project.read(IGNORE_RULE, 0)?.is_none() {
            changes.insert(0, Change::new(IGNORE_RULE, None, Some(b"*\n".into())));
        }
        Ok(changes)
    }
}

impl View {
    /// The settings of a briefing for today, within `budget` or else the store's own.
    pub fn brief_within<'v>(
        &'v self,
        budget: Option<usize>,
        corrections: &'v Corrector<'v>,
    ) -> Result<Brief<'v>> {
        let budget = budget.unwrap_or(self.config.briefing.budget);
        if budget < MIN_BUDGET {
            return Err(Error::new(format!("a briefing does not fit in {budget} characters"))
                .help(format!("allow at least {MIN_BUDGET}")));
        }
        Ok(Brief {
            corpus: &self.corpus,
            flags: &self.flags,
            cautions: self,
            corrections,
            bodies: self,
            clock: None,
            budget,
            is_committed: false,
        })
    }

    /// What the file should say. One that is committed depends on the store alone, so that a commit
    /// to the code does not put it out of date. Only one that Git ignores may quote code.
    pub fn briefing_for_file(&self, project: &Project, budget: Option<usize>) -> Result<Briefing> {
        let is_committed = self.config.briefing.commit;
        let activity = match is_committed {
            true => Activity::default(),
            false => super::activity::of(project, &self.corpus),
        };
        let file = project.root.join(&self.config.briefing.path);
        let has_doubt = !self.drift.is_empty() || self.flags.flagged(&self.corpus).next().is_some();
        let is_private = !is_committed && has_doubt && Disclosure::local(project).is_ignored(&file);
        let sources = if is_private { Sources::All } else { Sources::OwnEntries };
        let corrector = Corrector { view: self, sources };
        let brief = Brief { is_committed, ..self.brief_within(budget, &corrector)? };
        Ok(briefing::overview(brief, &activity))
    }
}

impl Bodies for View {
    fn body_of(&self, ix: Ix) -> String {
        self.body(ix)
    }

    fn file_of(&self, ix: Ix) -> String {
        secret::mask(&text_of(&self.bytes(ix).unwrap_or_default())).into_owned()
    }
}

/// What keeps an existing briefing true to `view`. A project that has none is not given one.
pub fn update(project: &Project, view: &View) -> Option<Rebuild> {
    let file = BriefingFile::read(project).ok()?;
    file.bytes.as_ref()?;
    file.change_to(&view.briefing_for_file(project, None).ok()?.text).ok()?
}

impl Context {
    /// Carries out a rebuild, unless this is a dry run. Returns what the user must be told.
    pub fn write_briefing(&self, rebuild: Option<Rebuild>, lock: &Lock) -> Result<Option<String>> {
        let Some(rebuild) = rebuild.filter(|_| !self.dry_run) else { return Ok(None) };
        let note = rebuild.note();
        rebuild.commit(&self.project, Vec::new(), lock)?;
        Ok(note)
    }

    /// Updates an existing briefing after a change that did not go through this project's `write`.
    /// The change itself is done, so a briefing that cannot be written is left to the next hook.
    pub fn refresh_briefing(&self) -> Option<String> {
        BriefingFile::read(&self.project).ok()?.bytes?;
        let lock = self.lock().ok()?;
        self.write_briefing(update(&self.project, &self.view_under_lock().ok()?), &lock).ok()?
    }
}

/// Removes the briefing of a project that a checkout has taken away from `dir`. On such a branch
/// nothing would keep it true, and Git would no longer ignore it.
pub fn remove_leftover(dir: &Path) -> Result<Option<String>> {
    let context = Context::new(Project::with_config(dir, String::new())?, None);
    let project = &context.project;
    let path = last_state(project, LAST_PATH).unwrap_or(project.config.briefing.path.clone());
    let Ok(file) = BriefingFile::read_at(project, &path) else { return Ok(None) };
    if file.bytes.as_ref().is_none_or(Vec::is_empty) || file.in_git().is_some() {
        return Ok(None);
    }
    context.write_briefing(Some(file.replace(None)?), &context.lock()?)
}
