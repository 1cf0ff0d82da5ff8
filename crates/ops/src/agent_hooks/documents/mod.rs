//! What an agent is told of a repository's documents, which needs no store: the stale lines of those
//! that it relies on, and at a stop those that its own changes have outdated.

mod instructions;
mod news;
mod reading;
mod working;

use std::path::Path;

use serde::{Deserialize, Serialize};
use strata_code::git::Repo;
use strata_code::workdir::{Workdir, canonical};
use strata_core::agent_hooks::{Event, Moment, ToolUse};
use strata_core::error::Result;
use strata_core::model::AgentHooks;

pub use self::news::News;
use self::reading::Readers;
use self::working::Work;
use super::Caller;
use crate::audit::background;
use crate::store::Project;
use crate::store::sessions::SessionFile;

pub struct Documents<'a> {
    caller: &'a Caller,
    event: &'a Event,
    /// The folder that the agent's relative paths start from.
    folder: &'a Path,
    store: Option<&'a Project>,
    wanted: AgentHooks,
    top: Workdir,
    /// `None` where the session cannot be remembered.
    file: Option<SessionFile>,
    memory: Memory,
    /// It is started last, so that it does not take the cores from this event.
    needs_an_audit: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    readers: Readers,
    work: Work,
}

/// The top of the repository that an agent works in.
pub fn repository_around(folder: &Path) -> Option<Workdir> {
    let top = Workdir::at(folder).ok().filter(|workdir| workdir.repository.is_some())?.at_top();
    // Some keep their settings in Git, and an audit would then walk all that they own.
    let home = std::env::home_dir().and_then(|home| canonical(&home).ok());
    (home.as_ref() != Some(&top.root)).then_some(top)
}

impl<'a> Documents<'a> {
    pub fn open(
        caller: &'a Caller,
        event: &'a Event,
        folder: &'a Path,
        top: Workdir,
        store: Option<&'a Project>,
    ) -> Self {
        // A store may keep its state in the working tree if it must. This never does.
        let open = |name| SessionFile::open(&top.create_state_dir()?, &format!("{name} documents"));
        let file = caller.session_of(event).and_then(|name| open(name).ok());
        let memory = file.as_ref().and_then(|file| postcard::from_bytes(&file.bytes).ok());
        let wanted = store.map(|store| store.config.agents.hooks.clone()).unwrap_or_default();
        Self {
            caller,
            event,
            folder,
            store,
            wanted,
            top,
            file,
            memory: memory.unwrap_or_default(),
            needs_an_audit: false,
        }
    }

    /// Where Git fails there is none: the agent did not ask for it, and `strata audit` says why.
    pub fn news(&mut self) -> News {
        let news = match &self.event.moment {
            Moment::Stop { may_go_on: true } if self.event.subagent.is_none() => self.on_stop(),
            Moment::Stop { .. } | Moment::Other => Ok(News::default()),
            _ => self.stale_lines().map(|lines| News { lines, ..News::default() }),
        };
        news.unwrap_or_default()
    }

    /// The part of the note that tells the news, in at most `room` bytes.
    pub fn tell(mut self, news: &News, room: usize) -> String {
        let (text, told) = news.within(room);
        self.note_told(&news.lines[..told]);
        self.memory.work.has_asked |= news.is_own && !text.is_empty();
        if let (Some(file), Ok(bytes)) = (self.file, postcard::to_stdvec(&self.memory)) {
            // Losing it only makes a note come twice.
            file.save(&bytes).ok();
        }
        if self.needs_an_audit && !self.caller.dry_run {
            background::start(&self.top, self.store.map_or(&self.top.root, |store| &store.root));
        }
        text
    }

    fn repo(&self) -> Result<Repo> {
        Repo::open(&self.top.root)
    }

    /// The paths from the top that a tool call names. The files need not exist.
    fn paths_of(&self, tool: &ToolUse) -> Vec<String> {
        let real = |typed| self.top.real_path(&self.top.path_of(self.folder, Path::new(typed))?);
        tool.paths.iter().filter_map(|typed| real(typed).ok()).collect()
    }
}
