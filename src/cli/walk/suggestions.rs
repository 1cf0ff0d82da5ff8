//! Suggestions as a pile.

use std::collections::VecDeque;

use foldhash::HashSet;
use strata_core::error::Result;
use strata_ops::common::grounds::Seen;
use strata_ops::editing::answer::{Answer, answer};
use strata_ops::suggesting::{self, AnchorSuggestion, Pair, Suggestion};
use strata_ops::{Claim, Context, Judgment, View};

use super::{Decision, Pile, Turn};
use crate::cli::Session;
use crate::cli::render::suggestions::render_answered;
use crate::cli::render::terminal::Printout;

pub struct Suggestions<'s> {
    pub session: &'s Session,
    pub context: &'s Context,
    pub judgment: Judgment,
    /// They are ranked only once, since that can take seconds.
    pub waiting: VecDeque<Waiting>,
}

pub enum Waiting {
    Entries(Box<Suggestion>),
    Anchor(Box<AnchorSuggestion>),
}

impl Waiting {
    pub fn all(suggested: suggesting::Suggestions) -> VecDeque<Self> {
        let pairs = suggested.premises.into_iter().chain(suggested.replacements);
        let anchors = suggested.anchors.into_iter().map(Box::new).map(Self::Anchor);
        pairs.map(Box::new).map(Self::Entries).chain(anchors).collect()
    }

    fn pair(&self) -> Pair {
        match self {
            Self::Entries(suggestion) => suggestion.pair.clone(),
            Self::Anchor(suggestion) => suggestion.offer.to(&suggestion.id),
        }
    }

    fn claims(&mut self) -> Vec<&mut Claim> {
        match self {
            Self::Entries(suggestion) => vec![&mut suggestion.entry, &mut suggestion.other],
            Self::Anchor(suggestion) => vec![&mut suggestion.entry],
        }
    }
}

impl Pile for Suggestions<'_> {
    const VERDICTS: &'static [(char, &'static str)] = &[('a', "[a]ccept"), ('d', "[d]ismiss")];
    const WITHOUT_A_TERMINAL: &'static str = "answer with `strata suggest ID --accept PREMISE`";
    type Card = (Pair, Seen);

    fn next(&mut self, passed: &HashSet<String>) -> Result<Option<Turn<Self::Card>>> {
        self.waiting.retain(|waiting| !passed.contains(&waiting.pair().accept().to_string()));
        let Some(first) = self.waiting.front_mut() else { return Ok(None) };
        // Either entry may have changed since they were ranked.
        let view = self.context.view()?;
        for claim in first.claims() {
            if let Ok(ix) = view.corpus.find(&claim.id) {
                *claim = view.claim(ix);
            }
        }
        let mut page = Printout::default();
        match first {
            Waiting::Entries(suggestion) => page.end().suggestion(suggestion),
            Waiting::Anchor(suggestion) => page.end().suggested_anchor(suggestion),
        };
        let pair = first.pair();
        let (name, seen) = (pair.accept().to_string(), seen_of(&view, &pair));
        Ok(Some(Turn { name, left: self.waiting.len(), page, card: (pair, seen) }))
    }

    fn is_outdated(&self, (pair, seen): &Self::Card) -> bool {
        self.context.view().is_ok_and(|view| seen_of(&view, pair) != *seen)
    }

    fn decide(&mut self, (pair, seen): &Self::Card, verdict: char) -> Result<Decision> {
        let is_accepted = verdict == 'a';
        let judgment = Judgment { seen: Some(*seen), ..self.judgment.clone() };
        let written = answer(self.context, &[Answer::to(pair, is_accepted)], &judgment)?;
        self.session.report_write(&written, render_answered)?;
        self.waiting.pop_front();

        // An entry is superseded only once, so its other likely successors are moot.
        if is_accepted && let Pair::Replacement { old: buried, .. } = pair {
            self.waiting
                .retain(|it| !matches!(it.pair(), Pair::Replacement { old, .. } if old == *buried));
        }
        Ok(Decision::Made)
    }
}

fn seen_of(view: &View, pair: &Pair) -> Seen {
    let answer = Answer::to(pair, true);
    Seen::now(view, &Vec::from_iter(answer.entries().flat_map(|id| view.corpus.lookup(id))))
}
