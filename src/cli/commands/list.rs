//! `strata list`

use strata_core::error::Result;
use strata_ops::querying::list::list;

use crate::cli::options::FilterOptions;
use crate::cli::render::terminal::{BOLD, DIM};
use crate::cli::{Outcome, Session};

/// List entries, buried ones included
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  strata list --type decision --needs-review\n  strata list --known-at 2026-02-01"
)]
pub struct Args {
    #[command(flatten)]
    filter: FilterOptions,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.report(&list(&session.view()?, &self.filter.into())?, |page, listing| {
            for entry in &listing.entries {
                let kind = entry.kind.as_ref().map(|kind| format!("{kind}: ")).unwrap_or_default();
                page.put(BOLD, &entry.name)
                    .standing(entry.standing)
                    .put(DIM, kind)
                    .line(&entry.title)
                    .warnings("  ", entry);
            }
        })
    }
}
