//! Keeps built skills true to their procedures: every write marks or withdraws them, and `lint` reports the rest.

use strata_code::git::Repo;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::lint::Diagnostic;
use strata_core::model::{Level, Rule};
use strata_core::skill::{self, Built, SkillChange};
use strata_core::syntax::{MAX_ENTRY_BYTES, body_of, text_of};

use crate::common::focus::Focus;
use crate::store::Project;
use crate::{Draft, View};

pub const CLAUDE_SKILLS: &str = ".claude/skills";
/// The folder of skills that Codex and Cursor read.
pub const OPEN_SKILLS: &str = ".agents/skills";

/// A `SKILL.md` that Strata built.
pub struct SkillFile {
    pub path: String,
    /// The name of the skill's folder.
    pub name: String,
    pub built: Built,
    text: String,
}

impl SkillFile {
    pub fn all(project: &Project) -> Vec<Self> {
        let read = |folder: &str, name: String| {
            let path = project.real_path(&format!("{folder}/{name}/SKILL.md")).ok()?;
            let text =
                text_of(&project.read_in_version(&path, 2 * MAX_ENTRY_BYTES).ok()??).into_owned();
            Some(Self { built: Built::read(&text)?, path, name, text })
        };
        let in_folder = |folder| {
            project.names_in(folder).into_iter().filter_map(move |name| read(folder, name))
        };
        let mut files: Vec<_> =
            [CLAUDE_SKILLS, OPEN_SKILLS].into_iter().flat_map(in_folder).collect();
        // One folder is often a link to the other.
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        files
    }

    pub fn says(&self, text: &str) -> bool {
        self.text.lines().eq(text.lines())
    }

    /// What has become of the procedure that the file does not show.
    fn lag(&self, due: &SkillChange) -> Option<String> {
        let state = match due {
            SkillChange::Withdrawal(state) => state,
            SkillChange::Skill { is_flagged, .. } if *is_flagged == self.built.is_marked => {
                return None;
            }
            SkillChange::Skill { is_flagged: true, .. } => "flagged",
            SkillChange::Skill { is_flagged: false, .. } => "no longer flagged",
        };
        Some(format!("its procedure `{}` is {state}", self.built.source))
    }
}

const BY_HAND: &str =
    "it was edited by hand, so Strata leaves it alone: correct it, or delete it and build it again";

/// A diagnostic for each skill of the project that is out of date. It is an error where agents are
/// still being told to follow a dead procedure.
pub fn diagnostics(project: &Project, view: &View, focus: &Focus) -> Vec<Diagnostic> {
    let diagnose = |file: SkillFile| {
        let lag = file.lag(&file.built.due(&view.corpus, &view.flags)?)?;
        let help = if file.built.is_hand_edited { BY_HAND } else { "run `strata sweep`" };
        let message = format!("this skill is out of date: {lag}");
        let mut found =
            Diagnostic::of_path(Rule::StaleSkill, &view.config, &file.path, message, help.into());
        let procedure = view.corpus.find(&file.built.source);
        let is_dead = procedure.is_ok_and(|ix| view.corpus.standing(ix).is_dead());
        if is_dead && found.severity == Level::Warn {
            found.severity = Level::Error;
        }
        Some(found)
    };
    let found = SkillFile::all(project)
        .into_iter()
        .filter(|file| focus.includes(&file.path))
        .filter_map(diagnose);
    found.filter(|diagnostic| diagnostic.severity != Level::Off).collect()
}

impl Draft<'_> {
    /// The last step of every write. A skill that cannot be brought up to date stops nothing.
    pub fn tend_skills(&mut self) {
        for file in SkillFile::all(&self.context.project) {
            if let Err(error) = self.tend(&file) {
                self.skip(error);
            }
        }
    }

    fn tend(&mut self, file: &SkillFile) -> Result<()> {
        let view = self.refresh();
        let Some(due) = file.built.due(&view.corpus, &view.flags) else { return Ok(()) };
        let (path, lag) = (&file.path, file.lag(&due));
        if file.built.is_hand_edited {
            return lag.map_or(Ok(()), |lag| {
                Err(Error::new(format!("{path} is out of date: {lag}")).help(BY_HAND))
            });
        }
        // The write that is in progress may already have rebuilt this skill.
        if self.read(path)?.is_none_or(|bytes| text_of(&bytes) != file.text) {
            return Ok(());
        }
        let (text, done) = match due {
            // Git cannot merge the deletion of a file with another branch's change to it.
            SkillChange::Withdrawal(_) if self.is_tracked(path) => {
                (Some(skill::render_withdrawn(&file.name, &file.built.source)), "withdrew")
            }
            SkillChange::Withdrawal(_) => (None, "withdrew"),
            SkillChange::Skill { source, is_flagged } => (
                Some(self.skill_text(path, &file.name, source, is_flagged)?),
                if is_flagged { "marked" } else { "unmarked" },
            ),
        };
        if text.as_ref().is_none_or(|text| !file.says(text)) {
            if text.is_some() && self.is_tracked(path) {
                self.send_to_merge_driver(path)?;
            }
            self.put(path, text.map(String::into_bytes))?;
        }
        if let Some(lag) = lag {
            self.note(format!("{done} the skill {path}: {lag}"));
        }
        Ok(())
    }

    fn is_tracked(&self, path: &str) -> bool {
        let Ok(Some(repo)) = Repo::find(&self.context.project.root) else { return false };
        matches!(repo.index().and_then(|index| repo.file(&index, path)), Ok(Some(_)))
    }

    /// The attribute goes in the skill's own folder, so that it reaches no skill that is not ours.
    fn send_to_merge_driver(&mut self, path: &str) -> Result<()> {
        let attributes = format!("{}.gitattributes", path.trim_end_matches("SKILL.md"));
        if self.read(&attributes)?.is_none() {
            self.put(&attributes, Some(b"SKILL.md merge=strata\n".to_vec()))?;
        }
        Ok(())
    }

    pub fn skill_text(&self, path: &str, name: &str, ix: Ix, is_flagged: bool) -> Result<String> {
        let (view, procedure) = (self.view(), &self.view().corpus[ix]);
        let drafted = if view.corpus.is_own(ix) { self.read(&procedure.path)? } else { None };
        let body = body_of(&drafted.map_or_else(|| view.bytes(ix), Ok)?);
        Ok(skill::render(
            path,
            name,
            &view.corpus.name(ix),
            procedure,
            &body,
            is_flagged,
            &view.cautions(ix),
        ))
    }
}
