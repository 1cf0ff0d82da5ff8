//! The inbox as a pile, oldest first.

use foldhash::HashSet;

use super::{Decision, Pile, Turn};
use crate::fronts::cli::Session;
use crate::fronts::cli::commands::inbox::{render_accepted, render_proposal};
use crate::fronts::cli::render::terminal::Printout;
use crate::pure::error::Result;
use crate::world::ops::Context;
use crate::world::ops::proposals::inbox::{self, Chosen};

pub struct Proposals<'s> {
    pub session: &'s Session,
    pub context: &'s Context,
}

impl Pile for Proposals<'_> {
    const VERDICTS: &'static [(char, &'static str)] =
        &[('a', "[a]ccept"), ('s', "accept even if [s]tale"), ('d', "[d]ismiss")];
    const WITHOUT_A_TERMINAL: &'static str = "decide with `strata inbox accept` or `dismiss`";
    /// The proposal's id.
    type Card = String;

    fn next(&mut self, passed: &HashSet<String>) -> Result<Option<Turn<String>>> {
        let mut waiting = inbox::list(self.context)?.proposals;
        waiting.retain(|proposal| !passed.contains(&proposal.id));
        let Some(proposal) = waiting.first() else { return Ok(None) };
        let mut page = Printout::default();
        render_proposal(page.end(), proposal);
        let id = proposal.id.clone();
        Ok(Some(Turn { name: id.clone(), left: waiting.len(), page, card: id }))
    }

    fn decide(&mut self, id: &String, verdict: char) -> Result<Decision> {
        let chosen = Chosen::Ids(vec![id.clone()]);
        if verdict == 'd' {
            let dismissed = inbox::dismiss(self.context, &chosen)?;
            self.session.report(&dismissed, |page, dismissed| {
                page.line(format!("Dismissed {id}.")).dry_run(dismissed.dry_run);
            })?;
        } else {
            let written = inbox::accept(self.context, &chosen, verdict == 's')?;
            self.session.report_write(&written, render_accepted)?;
        }
        Ok(Decision::Made)
    }
}
