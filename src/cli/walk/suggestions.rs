//! Suggestions as a pile.

use std::collections::VecDeque;

use foldhash::HashSet;
use strata_core::error::Result;
use strata_core::suggest::Relation;
use strata_ops::common::grounds::Seen;
use strata_ops::editing::answer::{Answer, answer};
use strata_ops::suggesting::Suggestion;
use strata_ops::{Context, Judgment, View};

use super::{Decision, Pile, Turn};
use crate::cli::Session;
use crate::cli::render::suggestions::render_answered;
use crate::cli::render::terminal::Printout;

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
    type Card = (Suggestion, Seen);

    fn next(&mut self, passed: &HashSet<String>) -> Result<Option<Turn<Self::Card>>> {
        self.waiting.retain(|suggestion| !passed.contains(&suggestion.accept.to_string()));
        let Some(suggestion) = self.waiting.front_mut() else { return Ok(None) };
        // Either entry may have changed since they were ranked.
        let view = self.context.view()?;
        for claim in [&mut suggestion.entry, &mut suggestion.other] {
            if let Ok(ix) = view.corpus.find(&claim.id) {
                *claim = view.claim(ix);
            }
        }
        let mut page = Printout::default();
        page.end().suggestion(suggestion);
        let name = suggestion.accept.to_string();
        let card = (suggestion.clone(), seen_of(&view, suggestion));
        Ok(Some(Turn { name, left: self.waiting.len(), page, card }))
    }

    fn is_outdated(&self, (suggestion, seen): &Self::Card) -> bool {
        self.context.view().is_ok_and(|view| seen_of(&view, suggestion) != *seen)
    }

    fn decide(&mut self, (suggestion, seen): &Self::Card, verdict: char) -> Result<Decision> {
        let is_accepted = verdict == 'a';
        let judgment = Judgment { seen: Some(*seen), ..self.judgment.clone() };
        let written = answer(self.context, &[Answer::to(suggestion, is_accepted)], &judgment)?;
        self.session.report_write(&written, render_answered)?;
        self.waiting.pop_front();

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

fn seen_of(view: &View, suggestion: &Suggestion) -> Seen {
    let both = [&suggestion.entry.id, &suggestion.other.id];
    Seen::now(view, &Vec::from_iter(both.into_iter().flat_map(|id| view.corpus.find(id))))
}
