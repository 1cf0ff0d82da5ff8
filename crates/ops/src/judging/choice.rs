//! Which judge a command asks: the one that the user names, or else the one in the settings.

use std::path::PathBuf;

use strata_code::workdir::Workdir;
use strata_core::error::{Error, Result};
use strata_core::model::ChatSettings;
use strata_models::chat::Chat;

use super::{Judge, Memory};
use crate::Context;

const JUDGE_VARIABLE: &str = "STRATA_JUDGE";
/// In tokens: a few hundred flags.
pub const DEFAULT_BUDGET: usize = 200_000;
/// In seconds. A model that thinks takes minutes over ten questions.
const DEFAULT_TIMEOUT: u64 = 300;
/// Taken for a shell command, each of these would start an agent with all of its tools.
const OTHER_AGENTS: [&str; 4] = ["copilot", "cursor", "cursor-agent", "gemini"];

#[derive(Clone, Debug)]
pub struct Choice {
    /// A client's name or a shell command, as it was typed.
    pub who: Option<String>,
    /// The folder in which a command that the user names is run.
    pub dir: PathBuf,
    /// The most tokens to send.
    pub budget: usize,
    pub dry_run: bool,
    /// Is told how much will be sent, and then of each prompt.
    pub progress: fn(&str),
}

impl Choice {
    /// The judge for a store, if there is one. Only one from its settings needs trust.
    pub fn of_store(&self, context: &Context) -> Result<Option<Judge>> {
        let project = &context.project;
        let configured = &project.config.judge;
        if let Some(named) = self.named(&project.workdir, configured.timeout)? {
            return Ok(Some(named));
        }
        context.require_trust(&configured.permissions("judge"))?;
        self.open(configured, &project.root, &project.workdir)
    }

    /// The judge that the user names, in an option or in their environment.
    pub fn named(&self, workdir: &Workdir, timeout: Option<u64>) -> Result<Option<Judge>> {
        let variable = std::env::var(JUDGE_VARIABLE).ok().filter(|who| !who.trim().is_empty());
        let Some(who) = self.who.clone().or(variable) else { return Ok(None) };
        if who.trim().is_empty() {
            return Err(no_judge());
        }
        if OTHER_AGENTS.contains(&who.trim()) {
            return Err(Error::new(format!("Strata cannot run {} without its tools", who.trim()))
                .help(
                    "use `claude` or `codex`, or give a whole command that you know to be safe",
                ));
        }
        let settings = ChatSettings { command: Some(who), timeout, ..ChatSettings::default() };
        self.open(&settings, &self.dir, workdir)
    }

    fn open(
        &self,
        settings: &ChatSettings,
        dir: &std::path::Path,
        workdir: &Workdir,
    ) -> Result<Option<Judge>> {
        let timeout = settings.timeout.or(Some(DEFAULT_TIMEOUT));
        let chat = Chat::new(&ChatSettings { timeout, ..settings.clone() }, dir)?;
        Ok(chat.map(|chat| Judge {
            chat,
            memory: Memory::new(workdir, settings),
            budget: self.budget,
            dry_run: self.dry_run,
            progress: self.progress,
        }))
    }
}

pub fn no_judge() -> Error {
    Error::new("there is no judge").help(format!(
        "name one as in `--judge=claude`, set {JUDGE_VARIABLE}, or give [judge] a `url` or a \
         `command` in strata.toml"
    ))
}
