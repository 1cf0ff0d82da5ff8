//! `export`: the store as an Open Knowledge Format bundle.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use strata_code::codebase::Codebase;
use strata_code::history::{Edit, History};
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::{Fault, Rule};
use strata_core::okf::{Authorship, Bundle};
use strata_core::syntax::{self, MAX_ENTRY_BYTES, text_of};

use crate::common::trust::publishing_permission;
use crate::store::export_folder;
use crate::{Context, View};

#[derive(Clone, Debug, Serialize)]
pub struct Exported {
    pub path: String,
    pub entries: usize,
    /// The entries that could not be copied whole.
    pub problems: Vec<Error>,
    /// The files that entries link to, and that are not in the bundle.
    pub not_copied: BTreeSet<String>,
    pub dry_run: bool,
}

/// `typed` is relative to `dir`.
pub fn export_bundle(context: &Context, dir: &Path, typed: &Path) -> Result<Exported> {
    let (project, out) = (&context.project, dir.join(typed));
    // A file left from an earlier export could give a dead claim as live, and others are not ours.
    if out.exists() && out.read_dir().map_or(true, |mut files| files.next().is_some()) {
        let refusal = format!("{} is there already, and is not an empty folder", typed.display());
        return Err(Error::new(refusal).help("remove it, or choose another --out"));
    }
    if let Ok(folder) = project.path_of(dir, typed)
        && project.would_read(format!("{folder}/note/concept.md").trim_start_matches('/'))?
    {
        let refusal =
            format!("{} is inside the store, which would read every entry twice", typed.display());
        return Err(Error::new(refusal).help("choose another --out, or name it under `exclude`"));
    }

    context.require_trust(publishing_permission(project).as_slice())?;
    // Held until the bodies are read too.
    let _lock = project.lock_for_reading()?;
    let view = context.view_under_lock()?;
    let bundle = Bundle::new(&view.corpus, &view.flags, &view.config);
    let entries: Vec<_> = view.corpus.own().collect();
    let (codebase, user) = (Codebase::new(project), project.user());
    let history = History::of(&codebase);
    let authorship = |path: &str| {
        let words = |edit: &Edit<'_>, content| {
            syntax::read(path, &history.bytes(edit.path, content), &view.config).fingerprint
        };
        // A commit that only stamps a flag or logs a judgment is no change to the words.
        let rewords = |edit: &Edit<'_>| {
            edit.old.is_some()
                && !history.is_merge(edit.commit)
                && words(edit, edit.old) != words(edit, edit.new)
        };
        let revisions = history.revisions(path, None);
        let rewording = revisions.iter().find(|edit| rewords(edit));
        let commit = rewording.or(revisions.last()).and_then(|edit| history.id(edit.commit));
        let commit = commit.and_then(|id| codebase.repo()?.describe(id).ok());
        Authorship {
            author: commit.map_or_else(|| user.clone(), |commit| commit.author),
            changed: rewording.and_then(|edit| history.day(edit.commit)),
        }
    };
    let convert = |ix: &Ix| {
        let (text, problem) = whole_text(&view, *ix);
        (bundle.concept(*ix, &text, &authorship(&view.corpus[*ix].path)), problem)
    };
    let concepts: Vec<_> = entries.par_iter().map(convert).collect();
    let (mut files, mut problems, mut not_copied) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (ix, (concept, problem)) in entries.iter().zip(concepts) {
        files.push((bundle.path(*ix).to_owned(), concept.text));
        problems.extend(problem);
        not_copied.extend(concept.not_in_bundle);
    }
    files.push(("index.md".to_owned(), bundle.index()));
    if !context.dry_run {
        export_folder(&out, &files)?;
    }
    let path = typed.display().to_string();
    Ok(Exported { path, entries: entries.len(), problems, not_copied, dry_run: context.dry_run })
}

/// An entry's file, and why that is not all of it. One that cannot be read is still a concept, as it
/// is still an entry.
fn whole_text(view: &View, ix: Ix) -> (String, Option<Error>) {
    let entry = &view.corpus[ix];
    let is_a_loss = |fault: &&Fault| {
        // A note with no frontmatter has that fault at its very start, and loses nothing.
        fault.rule == Rule::Unreadable
            || fault.rule == Rule::InvalidFrontmatter && fault.span != (0..0)
    };
    let not_whole = |why: &str| Error::new(format!("{} was not copied whole: {why}", entry.path));
    let problem = entry.faults.iter().find(is_a_loss);
    let problem = problem.map(|fault| not_whole(&fault.message).help(&fault.help));
    match view.bytes(ix) {
        Ok(bytes) if bytes.len() <= MAX_ENTRY_BYTES => (text_of(&bytes).into_owned(), problem),
        Ok(_) => (String::new(), problem),
        Err(error) => (String::new(), problem.or(Some(not_whole(&error.message)))),
    }
}
