//! `adopt`: make a folder of notes the store, with the settings that read them as they are.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use strata_code::codebase::{Codebase, File};
use strata_core::adopt::{self, Inference, Note, Surroundings};
use strata_core::agent_files::Agent;
use strata_core::error::{Error, Result};
use strata_core::lint;
use strata_core::model::{CONFIG_FILE, Date, Level};
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};
use strata_core::text::counts;
use strata_core::text::paths::{extension, file_name, folder_of, is_folder_page};
use strata_core::unread::{Unread, is_in_another_format};

use super::init::{self, Init};
use super::unread;
use crate::store::Project;
use crate::suggesting::{Suggestions, first_steps};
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
    /// The files that are no entries, and the entries whose status could not be read.
    pub unread: Vec<Unread>,
    /// How many entries `lint` finds an error in.
    pub with_errors: usize,
    pub flagged: usize,
    /// The few likeliest premises and anchors.
    pub suggestions: Suggestions,
}

/// Changes no note, and adds no file among them. Also gives the project with its new settings.
pub fn adopt(request: &Request<'_>) -> Result<(Written<Adopted>, Context)> {
    let before = init::context(request.dir, &Init::default(), request.today)?;
    let settings = before.project.read(CONFIG_FILE, MAX_ENTRY_BYTES)?;
    let project = with_store(&before.project, request, settings.is_some())?;

    let (surveyed, files) = rayon::join(
        || project.survey(Note::read),
        || Codebase::new(&project).files_under(&project.config.store),
    );
    let (mut notes, ignored) = surveyed?;
    if notes.is_empty() {
        return Err(no_notes(request.folder, &files));
    }
    let keys_file = read_keys_files(&project, &files, &mut notes);
    let surroundings = Surroundings { keys_file, ..surroundings(&project, &notes) };
    let mut inference = adopt::infer(&notes, &surroundings, &project.config);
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
        unread::name_doubtful_notes(draft.view(), &mut inference);
        Ok(Adopted {
            store: store.into(),
            entries: corpus.own().len(),
            unread: unread::account(draft.view(), &files, &ignored, &inference),
            inference,
            with_errors: errors.len(),
            flagged: flags.flagged(corpus).count(),
            suggestions: first_steps(draft.context, draft.view()),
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
    Surroundings { names, files: Surroundings::FILES.map(text), keys_file: None }
}

/// Where most notes that have a folder share it with one file of YAML, gives them its keys. Returns its
/// name if it has their statuses.
fn read_keys_files(project: &Project, files: &[File], notes: &mut [Note]) -> Option<String> {
    let is_yaml = |file: &&File| matches!(extension(&file.path), Some("yaml" | "yml"));
    let names = counts(files.iter().filter(is_yaml).map(|file| file_name(&file.path)));
    let (name, found) = names.into_iter().max_by_key(|(name, found)| (*found, *name))?;
    let pages: Vec<&mut Note> =
        notes.iter_mut().filter(|note| is_folder_page(&note.path)).collect();
    if 2 * found <= pages.len() {
        return None;
    }
    let read = |note: &Note| {
        project
            .read(
                &project.config.in_store(&format!("{}/{name}", folder_of(&note.path))),
                MAX_ENTRY_BYTES,
            )
            .ok()?
    };
    let with_status = pages.into_iter().filter_map(|note| Some(note.take_keys_from(&read(note)?)));
    (2 * with_status.filter(|has_status| *has_status).count() > found).then(|| name.to_owned())
}

fn no_notes(folder: &Path, files: &[File]) -> Error {
    let help = match files.iter().find(|file| is_in_another_format(&file.path)) {
        Some(file) if file.path.ends_with(".rst") => "`strata ingest adr FOLDER` copies in records in reStructuredText".into(),
        Some(file) => format!("only Markdown is read, so convert files such as {}", file.path),
        None => "start an empty store with `strata init`; the folder's own README and files that Git ignores are not notes".into(),
    };
    Error::new(format!("there are no Markdown notes in {}", folder.display())).help(help)
}
