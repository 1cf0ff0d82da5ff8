//! `strata add`

use crate::fronts::cli::options::FilingOptions;
use crate::fronts::cli::render::terminal::{BOLD, DIM, DOUBT, PLAIN, Printout};
use crate::fronts::cli::{Outcome, Session};
use crate::pure::error::Result;
use crate::world::ops::editing::add::{Added, add};

/// File an entry, with the premises that it rests on
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  strata add decision 'Reconcile card payments daily' --source Finance --depends-on gateway-b"
)]
pub struct Args {
    /// fact, definition, assumption, constraint, decision, finding, procedure, lesson, dead-end,
    /// incident, question, entity, reference, episode, or one of the store's own
    #[arg(value_name = "TYPE")]
    kind: String,
    /// The claim, in one line
    title: String,
    #[command(flatten)]
    options: FilingOptions,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        let filing = self.options.filing(Some(self.kind), Some(self.title), session)?;
        session.report_write(&add(&context, &filing)?, render)
    }
}

fn render(page: &mut Printout, Added { id, path, status, advice }: &Added) {
    page.put(PLAIN, "Filed ").put(BOLD, id).line(format!(" as {status} in {path}"));
    let may_rest_on = "If it rests on any of these, say so with `strata amend --depends-on`:";
    for (style, heading, claims) in [
        (DOUBT, "This looks like what is already known to be dead:", &advice.known_dead_ends),
        (DOUBT, "This may contradict:", &advice.possible_conflicts),
        (DOUBT, "This may be a duplicate of:", &advice.near_duplicates),
        (DIM, may_rest_on, &advice.suggested_premises),
    ] {
        if !claims.is_empty() {
            page.put(style, heading).end();
        }
        for claim in claims {
            page.put(PLAIN, "  ").flagged_claim(claim);
        }
    }
}
