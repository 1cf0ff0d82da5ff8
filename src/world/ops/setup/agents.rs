//! `init --agent` and its undo: Strata's part in each coding agent's own files.

use serde::Serialize;

use crate::pure::agent_files::{self, AGENTS_MD, Agent, CLAUDE_MD};
use crate::pure::error::{Error, Result};
use crate::world::ops::{Context, Draft, Stamping, Written};

/// Codex stops reading its instructions here.
const AGENTS_MD_BYTES: usize = 32 << 10;
const MAX_FILE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Serialize)]
pub struct Unwired {
    pub agents: Vec<&'static str>,
}

pub fn unwire(context: &Context, agents: &[Agent]) -> Result<Written<Unwired>> {
    context.write(Stamping::Own, |draft| {
        for wire in agents.iter().flat_map(|agent| agent.wires()) {
            if wire.path == CLAUDE_MD && draft.claude_imports_agents_md()? {
                draft.rewrite(AGENTS_MD, |text| wire.disconnect(text))?;
            }
            let was_there = draft.text(wire.path)?.is_some();
            draft.rewrite(wire.path, |text| wire.disconnect(text))?;
            let left = draft.text(wire.path)?;
            if was_there && left.is_none() {
                draft.note(format!("{} held nothing else, and is deleted", wire.path));
            }
            if left.is_some_and(|text| wire.lingers_in(&text)) {
                draft.note(format!(
                    "{} keeps a setting for Strata that was changed by hand",
                    wire.path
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
        for wire in agent.wires() {
            // Otherwise Claude would read the instructions twice once Codex is wired too.
            let path = if wire.path == CLAUDE_MD && self.claude_imports_agents_md()? {
                AGENTS_MD
            } else {
                wire.path
            };
            self.rewrite(path, |text| wire.connect(text).map(Some))?;
            paths.push(path);
        }
        self.note(format!("{} is wired in {}", agent.name(), paths.join(", ")));
        if agent == Agent::Codex {
            self.note("Codex reads .codex/ once you trust the project, and runs the hook once you accept it in /hooks");
            if self.text(AGENTS_MD)?.is_some_and(|text| text.len() > AGENTS_MD_BYTES) {
                self.note("Codex reads only the first 32 KiB of AGENTS.md: move Strata's block up");
            }
            if self.is_on_disk("AGENTS.override.md") {
                self.note("Codex reads AGENTS.override.md in place of AGENTS.md: copy Strata's block there");
            }
        }
        Ok(())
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
