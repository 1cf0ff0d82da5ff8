//! `strata list`

use crate::fronts::cli::options::FilterOptions;
use crate::fronts::cli::render::terminal::{BOLD, DIM};
use crate::fronts::cli::{Outcome, Session};
use crate::pure::error::Result;
use crate::world::ops::querying::list::list;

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
