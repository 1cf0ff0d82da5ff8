//! `adopt`: make a folder of notes the store, with the settings that read them as they are.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use strata_core::adopt::{self, Inference, Note, Surroundings};
use strata_core::agent_files::Agent;
use strata_core::error::{Error, Result};
use strata_core::lint;
use strata_core::model::{CONFIG_FILE, Date, Level};
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};

use super::init::{self, Init};
use crate::store::Project;
use crate::{Context, Stamping, View, Written};

pub struct Request<'a> {
    /// Where the command was run.
    pub dir: &'a Path,
    /// The folder of notes, as typed there.
    pub folder: &'a Path,
    pub agents: &'a [Agent],
    pub today: Option<Date>,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Adopted {
    pub store: String,
    pub entries: usize,
    #[serde(flatten)]
    pub inference: Inference,
    /// How many entries `lint` finds an error in.
    pub with_errors: usize,
    pub flagged: usize,
}

/// Changes no note, and adds no file among them. Also gives the project with its new settings.
pub fn adopt(request: &Request<'_>) -> Result<(Written<Adopted>, Context)> {
    let before = init::context(request.dir, &Init::default(), request.today)?;
    let settings = before.project.read(CONFIG_FILE, MAX_ENTRY_BYTES)?;
    let project = with_store(&before.project, request, settings.is_some())?;

    let probe = adopt::probe();
    let notes = project.survey(|path, bytes| Note::read(path, bytes, &probe))?;
    let mut inference = adopt::infer(&notes, &surroundings(&project, &notes), &project.config);
    if notes.is_empty() {
        return Err(no_notes(request.folder, &inference));
    }
    rayon::spawn(|| drop(notes));
    let store = if project.config.store.is_empty() { "." } else { &project.config.store };
    let text = inference.write_into(&project.config_text, store)?;

    let project = Project::with_config(&project.root, text.clone())?;
    let context = Context { dry_run: request.dry_run, ..before.with(project) };
    let written = context.write(Stamping::Own, |draft| {
        if draft.read(CONFIG_FILE)? != settings {
            return Err(Error::new(format!("{CONFIG_FILE} has just changed")).help("try again"));
        }
        if settings.is_none() || text != before.project.config_text {
            draft.put(CONFIG_FILE, Some(text.into_bytes()))?;
        }
        draft.set_up_repository(request.agents)?;
        let View { corpus, flags, config, .. } = draft.view();
        let mut errors = lint::check(corpus, flags, config);
        errors.retain(|finding| config.level(finding.rule) == Level::Error);
        errors.dedup_by_key(|finding| finding.entry);
        Ok(Adopted {
            store: store.into(),
            entries: corpus.own().len(),
            inference,
            with_errors: errors.len(),
            flagged: flags.flagged(corpus).count(),
        })
    })?;
    Ok((written, context))
}

/// The project with the folder as its store. A store that has entries is never given up for another.
fn with_store(project: &Project, request: &Request<'_>, is_set_up: bool) -> Result<Project> {
    let typed = request.folder.display();
    if !request.dir.join(request.folder).is_dir() {
        return Err(Error::new(format!("{typed} is not a folder")).help("name the folder of notes"));
    }
    let store = project.path_of(request.dir, request.folder).map_err(|_| {
        Error::new(format!("{typed} is outside this project"))
            .help("make it a project of its own: run `strata adopt .` in that folder")
    })?;
    if is_set_up && store != project.config.store && !project.snapshot()?.entries.is_empty() {
        let refusal = format!("this project's store is {}, and has entries", project.config.store);
        return Err(Error::new(refusal).help(format!(
            "to read both, set `store` in {CONFIG_FILE} to a folder that holds them and adopt \
             that; to copy these notes in, use `strata ingest`"
        )));
    }
    let mut project = project.clone();
    project.config.store = store;
    Ok(project)
}

fn surroundings(project: &Project, notes: &[Note]) -> Surroundings {
    let config = &project.config;
    let outermost = notes.iter().filter_map(|note| Some(note.folders().next()?.0));
    let mut folders: BTreeSet<_> =
        outermost.collect::<BTreeSet<_>>().into_iter().map(|path| config.in_store(path)).collect();
    folders.extend([config.store.clone(), String::new()]);
    let text = |path: &str| {
        let read = |path: &str| project.read(path, MAX_ENTRY_BYTES).ok().flatten();
        let bytes = read(&config.in_store(path)).or_else(|| read(path));
        text_of(&bytes.unwrap_or_default()).into_owned()
    };
    let mut names = Vec::new();
    for folder in folders {
        // Of the project's own folder only the signs of an editor matter, not its other documents.
        let is_in_store = folder.starts_with(&config.store);
        let is_sign = |name: &String| name.starts_with('.') || name.ends_with(".yml");
        names.extend(
            project.names_in(&folder).into_iter().filter(|name| is_in_store || is_sign(name)),
        );
    }
    Surroundings { names, files: Surroundings::FILES.map(text) }
}

fn no_notes(folder: &Path, inference: &Inference) -> Error {
    let other_formats = inference.unsure.iter().find(|unsure| unsure.setting == "store");
    let help = other_formats.map_or(
        "start an empty store with `strata init`; a README, an index and files that Git ignores are not notes",
        |unsure| &unsure.why,
    );
    Error::new(format!("there are no Markdown notes in {}", folder.display())).help(help)
}
