//! `strata add`

use strata_core::error::Result;
use strata_ops::editing::add::{Added, add};
use strata_ops::editing::advice::Offer;
use strata_ops::suggesting::Pair;

use crate::cli::options::FilingOptions;
use crate::cli::render::terminal::{BOLD, COMMAND, DIM, DOUBT, PLAIN, Printout};
use crate::cli::{Outcome, Session};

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
    for (style, heading, claims) in [
        (DOUBT, "This looks like what is already known to be dead:", &advice.known_dead_ends),
        (DOUBT, "This may contradict:", &advice.possible_conflicts),
        (DOUBT, "This may be a duplicate of:", &advice.near_duplicates),
    ] {
        if !claims.is_empty() {
            page.put(style, heading).end();
        }
        for claim in claims {
            page.put(PLAIN, "  ").flagged_claim(claim);
        }
    }
    for premise in &advice.suggested_premises {
        let pair = Pair::Premise { id: id.clone(), premise: premise.claim.id.clone() };
        render_offer(page, "It may rest on ", premise, &pair);
    }
    for old in &advice.may_replace {
        let pair = Pair::Replacement { old: old.claim.id.clone(), new: id.clone() };
        render_offer(page, "It may replace ", old, &pair);
    }
    for offer in &advice.suggested_anchors {
        page.put(PLAIN, "It may describe ").put(BOLD, &offer.anchor).end();
        page.put(DIM, format!("  {}", offer.evidence)).end();
        page.put(COMMAND, format!("  {}", offer.to(id).accept())).end();
    }
}

fn render_offer(page: &mut Printout, opening: &str, offer: &Offer, pair: &Pair) {
    page.put(PLAIN, opening).flagged_claim(&offer.claim);
    page.put(DIM, format!("  {}", offer.evidence)).end();
    page.put(COMMAND, format!("  {}", pair.accept())).end();
}
