//! `model fetch` and `embed`, the two explicit steps that turn semantic recall on, and the vectors
//! that are then made for new entries as they are needed.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;
use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::Fingerprint;
use strata_models::encoder::{self, Encoder, files};

use super::search::Searcher;
use crate::store::Vectors;
use crate::{Context, View};

/// Entries embedded between two saves.
const STEP: usize = 64;
/// The most that one search embeds, so that the first after a large pull is not kept waiting.
const CATCH_UP: usize = 32;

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
pub fn fetch(
    with_reranker: bool,
    dry_run: bool,
    mut progress: impl FnMut(&str, u64),
) -> Result<Fetched> {
    let (folder, mut fetched) = (files::folder()?, Vec::new());
    let wants_reranker = with_reranker || files::RERANKER.exists();
    let wanted = files::ENCODER.iter().chain(wants_reranker.then_some(&files::RERANKER));
    for file in wanted.filter(|file| file.read().is_err()) {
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
        .ok_or_else(|| Error::new("there is no embedding model").help(encoder::REMEDY))?;
    let missing = view.without_vectors(&project.vectors().unwrap_or_default());
    if !context.dry_run {
        project.tidy_vectors(&view.fingerprints())?;
        for (number, step) in missing.chunks(STEP).enumerate() {
            project.add_vectors(&view.embed(encoder, step))?;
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

impl Searcher<'_> {
    /// The store's vectors, once some that it lacks have been made. Making them when they are needed
    /// keeps up with a hand edit or a pull as well as with a command, and slows no write.
    pub fn vectors(&self) -> Result<Option<Arc<Vectors>>> {
        let (project, view) = (&self.context.project, self.view);
        let Some(mut vectors) = project.vectors() else { return Ok(None) };
        let mut missing = view.without_vectors(&vectors);
        if !missing.is_empty()
            && let Some(encoder) = encoder::installed()?
        {
            missing.sort_by_key(|ix| Reverse(view.corpus[*ix].recorded));
            missing.truncate(CATCH_UP);
            let made = view.embed(encoder, &missing);
            if !self.context.dry_run && project.git_version.is_none() {
                // Where they cannot be kept, as in a read-only checkout, they still serve this search.
                let _ = project
                    .tidy_vectors(&view.fingerprints())
                    .and_then(|()| project.add_vectors(&made));
            }
            Arc::make_mut(&mut vectors).extend(made);
        }
        Ok(Some(vectors))
    }
}

impl View {
    /// An entry's title and body, as a model reads them.
    pub fn wording(&self, ix: Ix) -> String {
        format!("{}\n\n{}", self.corpus[ix].title, self.body(ix).trim())
    }

    fn fingerprints(&self) -> Vec<Fingerprint> {
        self.corpus.all().map(|ix| self.corpus[ix].fingerprint).collect()
    }

    /// One entry for each text that has no vector.
    fn without_vectors(&self, vectors: &Vectors) -> Vec<Ix> {
        let mut seen = HashSet::default();
        let mut is_new = |text: Fingerprint| !vectors.has(text) && seen.insert(text);
        self.corpus.all().filter(|ix| is_new(self.corpus[*ix].fingerprint)).collect()
    }

    fn embed(&self, encoder: &Encoder, entries: &[Ix]) -> Vectors {
        let wordings: Vec<_> = entries.iter().map(|ix| self.wording(*ix)).collect();
        let vectors = encoder.embed(&wordings.iter().map(String::as_str).collect::<Vec<_>>());
        let texts: Vec<_> = entries.iter().map(|ix| self.corpus[*ix].fingerprint).collect();
        Vectors::new(&texts, &vectors)
    }
}
