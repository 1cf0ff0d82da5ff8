//! `strata model` and `strata embed`

use std::time::{Duration, Instant};

use strata_core::error::Result;
use strata_core::model::prose::count;
use strata_ops::querying::embed::{embed, fetch, forget};

use crate::cli::render::terminal::progress;
use crate::cli::{Outcome, Session};

/// Get the embedding model, for `dream` and for semantic search
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata model fetch")]
pub struct Model {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Download all-MiniLM-L6-v2 (91 MB), pinned and checksummed, unless a sound copy is there
    #[command(after_help = "Example:\n  strata model fetch")]
    Fetch {
        /// Also download ms-marco-MiniLM-L6-v2 (91 MB), which reorders the best hits of a search
        #[arg(long)]
        reranker: bool,
    },
}

impl Model {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let Verb::Fetch { reranker } = self.verb;
        session.allow(&[])?;
        let fetched = fetch(reranker, session.dry_run, |name, bytes| {
            progress(format!("fetching {name} ({:.1} MB)", bytes as f64 / 1e6));
        })?;
        session.report(&fetched, |page, fetched| {
            let state = match (fetched.fetched.is_empty(), fetched.dry_run) {
                (true, _) => "is sound, in",
                (false, true) => "would be fetched to",
                (false, false) => "was fetched to",
            };
            page.line(format!("{} {state} {}", fetched.model, fetched.folder.display()));
        })
    }
}

/// Give each entry a vector, so that search finds paraphrases too
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata model fetch && strata embed")]
pub struct Embed {
    /// Delete the vectors, so that search goes by full text alone
    #[arg(long)]
    forget: bool,
}

impl Embed {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        if self.forget {
            return session.report(&forget(&context)?, |page, forgotten| {
                page.line("Search goes by full text alone.").dry_run(forgotten.dry_run);
            });
        }
        let mut last_told = Instant::now();
        let embedded = embed(&context, |done, total| {
            if last_told.elapsed() > Duration::from_secs(3) {
                progress(format!("{done} of {total}"));
                last_told = Instant::now();
            }
        })?;
        session.report(&embedded, |page, embedded| {
            let (new, all) =
                (count(embedded.embedded, "new text"), count(embedded.entries, "entry"));
            page.line(format!("Embedded {new}; the store has {all}.")).dry_run(embedded.dry_run);
        })
    }
}
