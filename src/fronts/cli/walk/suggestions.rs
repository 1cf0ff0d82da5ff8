//! Suggestions as a pile.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::{Decision, Pile, Turn};
use crate::fronts::cli::Session;
use crate::fronts::cli::render::suggestions::render_answered;
use crate::fronts::cli::render::terminal::Printout;
use crate::pure::error::Result;
use crate::pure::suggest::Relation;
use crate::world::ops::editing::answer::{Answer, answer};
use crate::world::ops::suggesting::Suggestion;
use crate::world::ops::{Context, Judgment};

pub struct Suggestions<'s> {
    pub session: &'s Session,
    pub context: &'s Context,
    pub judgment: Judgment,
    /// They are ranked only once, since that can take seconds.
    pub waiting: VecDeque<Suggestion>,
}

impl Pile for Suggestions<'_> {
    const VERDICTS: &'static [(char, &'static str)] = &[('a', "[a]ccept"), ('d', "[d]ismiss")];
    const WITHOUT_A_TERMINAL: &'static str = "answer with `strata suggest ID --accept PREMISE`";
    type Card = Suggestion;

    fn next(&mut self, _passed: &HashSet<String>) -> Result<Option<Turn<Suggestion>>> {
        let left = self.waiting.len();
        let Some(suggestion) = self.waiting.pop_front() else { return Ok(None) };
        let mut page = Printout::default();
        page.end().suggestion(&suggestion);
        Ok(Some(Turn { name: suggestion.accept.to_string(), left, page, card: suggestion }))
    }

    fn decide(&mut self, suggestion: &Suggestion, verdict: char) -> Result<Decision> {
        let is_accepted = verdict == 'a';
        let written = answer(self.context, &[Answer::to(suggestion, is_accepted)], &self.judgment)?;
        self.session.report_write(&written, render_answered)?;

        // An entry is superseded only once, so its other likely successors are moot.
        let replaced = |it: &Suggestion| {
            (it.pair.relation() == Relation::Replacement).then(|| it.other.id.clone())
        };
        if is_accepted && let Some(old) = replaced(suggestion) {
            self.waiting.retain(|other| replaced(other).as_ref() != Some(&old));
        }
        Ok(Decision::Made)
    }
}
