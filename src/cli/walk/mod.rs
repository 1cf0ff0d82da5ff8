//! Goes through flags, suggestions or proposals one at a time, and takes a verdict on each.
//!
//! Each verdict is written before the next card is shown, so leaving at any moment loses nothing.

mod flags;
mod inbox;
pub mod prompt;
mod rewording;
mod suggestions;

use std::io::{self, IsTerminal};

use foldhash::HashSet;
use strata_core::error::{Error, Result};

pub use self::flags::Flags;
pub use self::inbox::Proposals;
pub use self::suggestions::{Suggestions, Waiting};
use crate::cli::render::terminal::{self, DIM, GOOD, Printout};
use crate::cli::session::Format;
use crate::cli::{Outcome, Session};

/// Things that wait for a verdict.
pub trait Pile {
    /// Each verdict's key, and how the prompt names it. `n` and `q` are taken.
    const VERDICTS: &'static [(char, &'static str)];
    /// What to do instead where there is no terminal.
    const WITHOUT_A_TERMINAL: &'static str;
    type Card;

    /// The first that still waits and has not been passed over.
    fn next(&mut self, passed: &HashSet<String>) -> Result<Option<Turn<Self::Card>>>;

    /// Whether something on a card has changed since it was drawn, so that it must be drawn again.
    fn is_outdated(&self, card: &Self::Card) -> bool;

    /// Carries out a verdict, after asking for anything else that it needs.
    fn decide(&mut self, card: &Self::Card, verdict: char) -> Result<Decision>;
}

pub struct Turn<C> {
    /// What it is known by, among those that were passed over.
    name: String,
    /// How many are still to be seen, with this one.
    left: usize,
    page: Printout,
    card: C,
}

pub enum Decision {
    Made,
    /// The person thought better of it, and is asked for a verdict again.
    Withdrawn,
    /// The input ended.
    Quit,
}

pub fn walk<P: Pile>(session: &Session, mut pile: P) -> Result<Outcome> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() || session.format == Format::Json {
        return Err(Error::new("walking the queue needs a terminal").help(P::WITHOUT_A_TERMINAL));
    }
    let mut passed = HashSet::default();
    let (mut decided, mut skipped) = (0, 0);
    let left = 'cards: loop {
        let Some(turn) = pile.next(&passed)? else { break 0 };
        let rule = format!("── {} left {}", turn.left, "─".repeat(40));
        Printout::default().end().put(DIM, rule).end().print_aside();
        turn.page.print_aside();
        loop {
            let verdict = match prompt::choose(P::VERDICTS) {
                None | Some('q') => break 'cards turn.left,
                Some('n') => {
                    skipped += 1;
                    passed.insert(turn.name);
                    continue 'cards;
                }
                Some(verdict) => verdict,
            };
            match pile.decide(&turn.card, verdict) {
                Ok(Decision::Made) => break,
                Ok(Decision::Withdrawn) => {}
                Ok(Decision::Quit) => break 'cards turn.left,
                Err(refusal) => {
                    terminal::complain("error", &refusal);
                    if pile.is_outdated(&turn.card) {
                        continue 'cards;
                    }
                }
            }
        }
        decided += 1;
        // A dry run leaves it in the pile.
        if session.dry_run {
            passed.insert(turn.name);
        }
    };
    let tally = format!("{decided} decided, {skipped} skipped, {left} not reached.");
    Printout::default().end().put(GOOD, tally).end().print_aside();
    Ok(Outcome::Fine)
}
