//! `init`: from any project to a working store. It adds what is missing, and replaces nothing.

use std::path::{Path, PathBuf};

use serde::Serialize;
use strata_code::git::Repo;
use strata_code::workdir::Workdir;
use strata_core::error::{Error, Result};
use strata_core::model::{CONFIG_FILE, Config, Date, Id};

use crate::common::briefing_file::BriefingFile;
use crate::store::Project;
use crate::{Context, Draft, Stamping, Written};

/// Where `init` puts the skill, within the store.
pub const SEEDING_SKILL: &str = ".skills/strata-seed/SKILL.md";

#[derive(Clone, Debug, Default)]
pub struct Init {
    pub agents: Vec<strata_core::agent_files::Agent>,
    pub store: Option<String>,
    /// The entries to start with.
    pub example: strata_kit::Files,
    pub commit_briefing: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Initialised {
    pub root: PathBuf,
    pub store: String,
    pub entries: usize,
}

/// The project that `dir` is in, or else a new one there. One outside `dir`'s repository is not its.
pub fn context(dir: &Path, request: &Init, today: Option<Date>) -> Result<Context> {
    let store = request.store.as_deref().map(Config::inner_path).transpose()?;
    let new = Project::with_config(dir, config_text(store.as_deref(), request.commit_briefing))?;
    let top = new.repository.as_ref().map_or(&new.root, |(top, _)| top);
    let mut folders = new.root.ancestors().take_while(|folder| folder.starts_with(top));
    let Some(root) = folders.find(|folder| folder.join(CONFIG_FILE).exists()) else {
        return Ok(Context::new(new, today));
    };
    let project = Project::open(root)?;
    if store.is_some_and(|store| store != project.config.store)
        || request.commit_briefing && !project.config.briefing.commit
    {
        return Err(Error::new(format!(
            "{} already says otherwise",
            root.join(CONFIG_FILE).display()
        ))
        .help("change the setting there"));
    }
    Ok(Context::new(project, today))
}

pub fn init(context: &Context, request: &Init) -> Result<Written<Initialised>> {
    let Project { workdir: Workdir { root, .. }, config, config_text, .. } = &context.project;
    context.write(Stamping::Own, |draft| {
        draft.put_if_missing(CONFIG_FILE, config_text)?;
        draft.set_up_repository(&request.agents)?;
        draft.put_if_missing(&config.in_store("README.md"), strata_kit::README)?;
        draft.put_if_missing(&config.in_store(SEEDING_SKILL), strata_kit::SEEDING_SKILL)?;
        for (name, folder) in
            [("judges", &strata_kit::JUDGES), ("templates", &strata_kit::TEMPLATES)]
        {
            for (path, text) in strata_kit::files_in(folder) {
                draft.put_if_missing(&config.in_store(&format!(".{name}/{path}")), text)?;
            }
        }
        for &(path, text) in &request.example {
            let (id, path) = (Id::from_reference(path), config.in_store(path));
            if draft.view().corpus.find(&id).is_err()
                && draft.read(&path)?.is_none()
                && context.project.would_read(&path)?
            {
                draft.put_entry(&path, Some(text.into()))?;
            }
        }
        Ok(Initialised {
            root: root.clone(),
            store: config.store.clone(),
            entries: draft.refresh().corpus.own().len(),
        })
    })
}

fn config_text(store: Option<&str>, commit_briefing: bool) -> String {
    let store = toml::Value::from(
        store.map_or("knowledge", |store| if store.is_empty() { "." } else { store }),
    );
    let briefing = if commit_briefing { "\n[briefing]\ncommit = true\n" } else { "" };
    format!("format = 1\nstore = {store}\n{briefing}")
}

impl Draft<'_> {
    /// What a store needs outside its own folder: the agents' files, and Git's attributes.
    pub(super) fn set_up_repository(
        &mut self,
        agents: &[strata_core::agent_files::Agent],
    ) -> Result<()> {
        let project @ Project { workdir: Workdir { root, .. }, config, .. } = &self.context.project;
        agents.iter().try_for_each(|agent| self.wire(*agent))?;
        self.upgrade_agents();
        match BriefingFile::read(project) {
            Ok(_) if config.briefing.commit => {}
            Ok(_) => self.ensure_line(".gitignore", &format!("/{}", config.briefing.path))?,
            // Somebody's own file must not be hidden from Git.
            Err(Error { message, help }) => {
                self.note(format!("{message}: {}", help.unwrap_or_default()));
            }
        }
        let merging = Repo::find(root)
            .and_then(|repo| repo.map_or(Ok(()), |repo| self.use_merge_driver(&repo)));
        if let Err(error) = merging {
            self.note(format!("the merge driver is not set up: {error}"));
        }
        Ok(())
    }

    /// A name that differs only in letter case counts as present: macOS and Windows cannot hold both.
    fn put_if_missing(&mut self, path: &str, text: &str) -> Result<()> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let siblings = self.context.project.names_in(folder);
        if siblings.iter().any(|sibling| sibling.eq_ignore_ascii_case(name)) {
            return Ok(());
        }
        if self.read(path)?.is_none() { self.put(path, Some(text.into())) } else { Ok(()) }
    }

    /// Adds a line to a file such as `.gitignore`, with the file's own line ending.
    pub fn ensure_line(&mut self, path: &str, line: &str) -> Result<()> {
        // Git does not follow such a link, and what it leads to is some other file.
        if self.context.project.root.join(path).is_symlink() {
            self.note(format!(
                "{path} is a link, so it was left alone; it needs the line `{line}`"
            ));
            return Ok(());
        }
        let mut bytes = self.read(path)?.unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        if text
            .lines()
            .any(|present| present.trim().trim_start_matches('/') == line.trim_start_matches('/'))
        {
            return Ok(());
        }
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let before = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
        bytes.extend(format!("{before}{line}{newline}").bytes());
        self.put(path, Some(bytes))
    }
}
