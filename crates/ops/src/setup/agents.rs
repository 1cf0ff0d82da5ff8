//! `init --agent` and its undo: Strata's part in each coding agent's own files.

use serde::Serialize;
use strata_core::agent_files::{self, AGENTS_MD, Agent, CLAUDE_MD};
use strata_core::error::{Error, Result};

use super::agent_checks::{Found, files_of, hooks_out_of_reach, ignored_by_git};
use crate::{Context, Draft, Stamping, Written};

/// Codex stops reading its instructions here.
const AGENTS_MD_BYTES: usize = 32 << 10;
pub(super) const MAX_FILE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Serialize)]
pub struct Unwired {
    pub agents: Vec<&'static str>,
}

pub fn unwire(context: &Context, agents: &[Agent]) -> Result<Written<Unwired>> {
    context.write(Stamping::Own, |draft| {
        for part in agents.iter().flat_map(|agent| agent.parts()) {
            for path in part.other_places().iter().filter(|path| **path != part.path) {
                let text = draft.text(path).ok().flatten();
                if text.is_some_and(|text| part.is_in(&text) == Ok(true)) {
                    draft.rewrite(path, |text| part.remove_from(text))?;
                }
            }
            let was_there = draft.text(part.path)?.is_some();
            draft.rewrite(part.path, |text| part.remove_from(text))?;
            let left = draft.text(part.path)?;
            if was_there && left.is_none() {
                draft.note(format!("{} held nothing else, and is deleted", part.path));
            }
            if left.is_some_and(|text| part.is_in(&text) == Ok(true)) {
                draft.note(format!(
                    "{} keeps a setting for Strata that was changed by hand",
                    part.path
                ));
            }
        }
        Ok(Unwired { agents: agents.iter().map(|agent| agent.name()).collect() })
    })
}

impl Draft<'_> {
    pub fn wire(&mut self, agent: Agent) -> Result<()> {
        if agent == Agent::Claude && self.claude_reads_agents_md_instead()? {
            self.rewrite(CLAUDE_MD, |_| agent_files::importing_agents_md().map(Some))?;
            self.note("the new CLAUDE.md imports AGENTS.md, which it would otherwise hide");
        }
        let mut paths = Vec::new();
        for part in agent.parts() {
            // Otherwise Claude would read the instructions twice once Codex is wired too.
            let path = if part.path == CLAUDE_MD && self.claude_imports_agents_md()? {
                AGENTS_MD
            } else {
                part.path
            };
            self.rewrite(path, |text| part.add_to(text).map(Some))?;
            paths.push(path);
        }
        paths.dedup();
        // Where a file is a link, the one that it leads to is what must be committed.
        let real = |path: &&str| self.context.project.real_path(path).unwrap_or(path.to_string());
        let changed: Vec<String> = paths.iter().map(real).collect();
        self.note(format!("{} is wired in {}", agent.name(), changed.join(", ")));
        let project = &self.context.project;
        let problems = [ignored_by_git(project, &paths), hooks_out_of_reach(project, agent)];
        for problem in problems.into_iter().flatten() {
            self.note(format!("{problem}; {}", problem.help.as_deref().unwrap_or_default()));
        }
        if matches!(agent, Agent::Copilot | Agent::Gemini) {
            self.note(format!(
                "{} runs the hooks and the server once you trust the folder",
                agent.name()
            ));
        }
        if agent == Agent::Codex {
            self.note("Codex reads .codex/ once you trust the project, and runs the hooks once you accept them in /hooks");
            if self.text(AGENTS_MD)?.is_some_and(|text| text.len() > AGENTS_MD_BYTES) {
                self.note("Codex reads only the first 32 KiB of AGENTS.md: move Strata's block up");
            }
            if self.is_on_disk("AGENTS.override.md") {
                self.note("Codex reads AGENTS.override.md in place of AGENTS.md: copy Strata's block there");
            }
        }
        Ok(())
    }

    /// Brings up to date each part of any agent's set-up that is here, and adds no other.
    pub fn upgrade_agents(&mut self) {
        let project = &self.context.project;
        let files = Agent::ALL.into_iter().flat_map(|agent| files_of(project, agent));
        for file in files.filter(Found::has_the_part) {
            // One that cannot be edited stops only a command that names its agent.
            let before = self.text(file.path).ok();
            if let Err(error) = self.rewrite(file.path, |text| file.part.add_to(text).map(Some)) {
                self.skip(error);
            } else if self.text(file.path).ok() != before {
                self.note(format!("{} is brought up to date", file.path));
            }
        }
    }

    /// Claude Code falls back on `AGENTS.md` only in a project that has no `CLAUDE.md`.
    fn claude_reads_agents_md_instead(&self) -> Result<bool> {
        Ok(self.is_on_disk(AGENTS_MD)
            && self.text(AGENTS_MD).is_ok()
            && !self.is_on_disk(".claude/CLAUDE.md")
            && self.text(CLAUDE_MD)?.is_none())
    }

    fn claude_imports_agents_md(&self) -> Result<bool> {
        Ok(self.text(CLAUDE_MD)?.is_some_and(|text| agent_files::imports_agents_md(&text)))
    }

    fn is_on_disk(&self, path: &str) -> bool {
        self.context.project.root.join(path).is_file()
    }

    /// By its real path, so that edits through two names for one file add up.
    fn text(&self, path: &str) -> Result<Option<String>> {
        let bytes = self.read(&self.context.project.real_path(path)?)?;
        if bytes.as_ref().is_some_and(|bytes| bytes.len() > MAX_FILE_BYTES) {
            return Err(Error::new(format!("{path} is larger than 1 MiB"))
                .help("no agent expects that much in it; shorten it, then try again"));
        }
        let not_text =
            |_| Error::new(format!("{path} is not UTF-8")).help("save it as UTF-8, then try again");
        bytes.map(String::from_utf8).transpose().map_err(not_text)
    }

    fn rewrite(
        &mut self,
        path: &str,
        change: impl FnOnce(&str) -> Result<Option<String>>,
    ) -> Result<()> {
        let (real, before) =
            (self.context.project.real_path(path)?, self.text(path)?.unwrap_or_default());
        match change(&before)
            .map_err(|error| Error { message: format!("{path}: {error}"), ..error })?
        {
            Some(after) if after == before => Ok(()),
            // A link must still lead somewhere.
            None if self.context.project.root.join(path).is_symlink() => {
                self.put(&real, Some(Vec::new()))
            }
            after => self.put(&real, after.map(String::into_bytes)),
        }
    }
}
