//! `view`: the store as one HTML file.

mod review;

use std::cmp::Reverse;
use std::path::Path;

use serde::Serialize;
use strata_core::error::{Error, Result};
use strata_core::ledger::tallies;
use strata_core::web_page::{Source, render};

use crate::Context;
use crate::common::trust::publishing_permission;
use crate::reviewing::queue::queue;

#[derive(Clone, Debug, Serialize)]
pub struct Published {
    pub path: String,
    pub entries: usize,
    pub bytes: usize,
    pub dry_run: bool,
    /// Why the ages, owners or diffs in the review queue may be incomplete.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Error>,
}

/// Whether a file starts as the page of every release does.
fn is_our_page(start: &str) -> bool {
    start.contains("Content-Security-Policy") && start.contains("<title>Strata</title>")
}

pub fn publish(context: &Context, out: &Path, with_mounts: bool) -> Result<Published> {
    // A slip of the shell's completion must not put a page over an entry.
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    if extension != "html" && extension != "htm" {
        let error = Error::new(format!("{} is not the name of an HTML file", out.display()));
        return Err(error.help("end it in .html, as in `--out site/index.html`"));
    }
    context.project.check_export(out, is_our_page)?;
    context.require_trust(publishing_permission(&context.project).as_slice())?;
    // Held until the bodies are read too.
    let _lock = context.project.lock_for_reading()?;
    let view = context.view_under_lock()?;
    let (corpus, attempts) = (&view.corpus, context.project.attempts()?);
    let mut members = view.by_id(corpus.all().filter(|ix| with_mounts || corpus.is_own(*ix)));
    members.sort_by_key(|ix| Reverse(corpus[*ix].recorded));

    let mut flagged = queue(&view).flagged;
    let warnings = Vec::from_iter(review::ask_git(context, &view, &mut flagged));
    let commit = context.project.git_version.as_ref().and_then(|version| version.commit);
    let page = render(&Source {
        name: &context.project.root.file_name().unwrap_or_default().to_string_lossy(),
        commit: commit.map(|commit| commit.to_string()),
        corpus,
        flags: &view.flags,
        cautions: &view,
        members: &members,
        queue: flagged.iter().map(|item| item.entry).collect(),
        cards: review::cards(&view, &flagged, with_mounts),
        burials: review::burials(&view, &flagged, &members),
        suggested: review::suggested(context, &view, with_mounts),
        notes: warnings.iter().map(|warning| warning.message.clone()).collect(),
        tallies: tallies(view.retrievals(&attempts).lines()),
        body: &|ix| view.body(ix),
    })
    .map_err(|cause| Error::io("build", out, cause))?;
    if !context.dry_run {
        crate::store::export(out, page.as_bytes())?;
    }
    Ok(Published {
        path: out.strip_prefix(".").unwrap_or(out).display().to_string(),
        entries: members.len(),
        bytes: page.len(),
        dry_run: context.dry_run,
        warnings,
    })
}
