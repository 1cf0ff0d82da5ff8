//! `model fetch` and `embed`: the two explicit steps that turn semantic recall on.

use std::path::PathBuf;

use foldhash::HashSet;
use serde::Serialize;

use crate::pure::error::{Error, Result};
use crate::world::inference::encoder::{self, files};
use crate::world::ops::Context;

/// Entries embedded between two saves.
const STEP: usize = 64;

#[derive(Clone, Debug, Serialize)]
pub struct Fetched {
    pub model: &'static str,
    pub revision: &'static str,
    pub folder: PathBuf,
    /// The files that were missing or damaged.
    pub fetched: Vec<&'static str>,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Embedded {
    pub entries: usize,
    /// The texts that had no vector.
    pub embedded: usize,
    pub dry_run: bool,
}

/// `progress` is told the name and size of each file as its download begins.
pub fn fetch(dry_run: bool, mut progress: impl FnMut(&str, u64)) -> Result<Fetched> {
    let (folder, mut fetched) = (files::folder()?, Vec::new());
    for file in files::ALL.iter().filter(|file| file.read().is_err()) {
        if !dry_run {
            progress(file.name, file.bytes);
            file.fetch()?;
        }
        fetched.push(file.name);
    }
    Ok(Fetched { model: files::REPOSITORY, revision: files::REVISION, folder, fetched, dry_run })
}

/// Gives a vector to each entry that lacks one. `progress` is told how many are done, of how many.
pub fn embed(context: &Context, mut progress: impl FnMut(usize, usize)) -> Result<Embedded> {
    let (project, view) = (&context.project, context.view()?);
    let encoder = encoder::installed()?
        .ok_or_else(|| Error::new("there is no embedding model").help(encoder::remedy()))?;
    let text = |ix| view.corpus[ix].fingerprint;
    let (known, mut seen) = (project.vectors().unwrap_or_default(), HashSet::default());
    let missing: Vec<_> =
        view.corpus.all().filter(|ix| seen.insert(text(*ix)) && !known.has(text(*ix))).collect();
    if !context.dry_run {
        project.tidy_vectors(&Vec::from_iter(seen))?;
        for (number, step) in missing.chunks(STEP).enumerate() {
            let wordings: Vec<_> = step.iter().map(|ix| view.wording(*ix)).collect();
            let vectors =
                encoder.embed(&wordings.iter().map(String::as_str).collect::<Vec<_>>())?;
            project.add_vectors(&step.iter().map(|ix| text(*ix)).collect::<Vec<_>>(), &vectors)?;
            progress(number * STEP + step.len(), missing.len());
        }
    }
    Ok(Embedded { entries: view.corpus.len(), embedded: missing.len(), dry_run: context.dry_run })
}

/// Turns semantic recall off again for this store.
pub fn forget(context: &Context) -> Result<Embedded> {
    if !context.dry_run {
        context.project.forget_vectors()?;
    }
    Ok(Embedded { entries: 0, embedded: 0, dry_run: context.dry_run })
}
