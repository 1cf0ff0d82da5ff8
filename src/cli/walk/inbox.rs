//! The inbox as a pile, oldest first.

use foldhash::HashSet;
use strata_core::error::Result;
use strata_core::model::prose::some_of;
use strata_ops::Context;
use strata_ops::common::grounds::Grounds;
use strata_ops::proposals::inbox::{self, Chosen, IfStale};

use super::{Decision, Pile, Turn};
use crate::cli::Session;
use crate::cli::commands::inbox::{render_accepted, render_proposal};
use crate::cli::render::terminal::{DOUBT, Printout};

pub struct Proposals<'s> {
    pub session: &'s Session,
    pub context: &'s Context,
}

impl Pile for Proposals<'_> {
    const VERDICTS: &'static [(char, &'static str)] =
        &[('a', "[a]ccept"), ('s', "accept even if [s]tale"), ('d', "[d]ismiss")];
    const WITHOUT_A_TERMINAL: &'static str = "decide with `strata inbox accept` or `dismiss`";
    /// The proposal's id, and the state of all that it concerns as the card was drawn.
    type Card = (String, Grounds);

    fn next(&mut self, passed: &HashSet<String>) -> Result<Option<Turn<Self::Card>>> {
        let mut waiting = inbox::list(self.context)?.proposals;
        waiting.retain(|proposal| !passed.contains(&proposal.id));
        let Some(proposal) = waiting.first() else { return Ok(None) };
        let mut page = Printout::default();
        render_proposal(page.end(), proposal);
        let id = proposal.id.clone();
        let (stale, shown) = self.rehearse(&id);
        if !stale.is_empty() {
            page.put(DOUBT, "  stale       ")
                .line(format!("changed since: {}", some_of(stale, 20)));
        }
        Ok(Some(Turn { name: id.clone(), left: waiting.len(), page, card: (id, shown) }))
    }

    fn is_outdated(&self, (id, shown): &Self::Card) -> bool {
        self.rehearse(id).1 != *shown
    }

    fn decide(&mut self, (id, shown): &Self::Card, verdict: char) -> Result<Decision> {
        let chosen = Chosen::Ids(vec![id.clone()]);
        if verdict == 'd' {
            let dismissed = inbox::dismiss(self.context, &chosen)?;
            self.session.report(&dismissed, |page, dismissed| {
                page.line(format!("Dismissed {id}.")).dry_run(dismissed.dry_run);
            })?;
        } else {
            let if_stale =
                if verdict == 's' { IfStale::AcceptAsShown(shown) } else { IfStale::Refuse };
            let written = inbox::accept(self.context, &chosen, if_stale)?;
            self.session.report_write(&written, render_accepted)?;
        }
        Ok(Decision::Made)
    }
}

impl Proposals<'_> {
    /// What has changed since a proposal was made, and how things are now. One that cannot be
    /// carried out gives nothing, and says why if somebody accepts it.
    fn rehearse(&self, id: &str) -> (Vec<String>, Grounds) {
        let dry = Context { dry_run: true, ..self.context.clone() };
        let tried = inbox::accept(&dry, &Chosen::Ids(vec![id.into()]), IfStale::Accept);
        let done = tried.ok().and_then(|mut written| written.result.accepted.pop());
        done.map(|done| (done.stale, done.weighed)).unwrap_or_default()
    }
}
