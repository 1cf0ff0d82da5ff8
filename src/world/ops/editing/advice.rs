//! What the store already knows that bears on an entry about to be filed. It only ever suggests.

use serde::Serialize;

use crate::pure::corpus::Ix;
use crate::pure::model::Standing;
use crate::pure::search::{Likeness, Query, Scored, likeness};
use crate::world::ops::Claim;
use crate::world::ops::Filing;
use crate::world::ops::querying::search::Searcher;

const MOST: usize = 3;
const CANDIDATES: usize = 24;
/// The types that claim nothing.
const NEVER_PREMISES: [&str; 3] = ["episode", "question", "entity"];
/// A dead end's title tells how it failed, so a second try shares less of it than a duplicate would.
const LIKE_A_DEAD_END: u8 = 50;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Advice {
    /// Related entries that it may rest on, and does not yet name.
    pub suggested_premises: Vec<Claim>,
    pub near_duplicates: Vec<Claim>,
    /// Entries that say the same but for a number, a letter or a "not".
    pub possible_conflicts: Vec<Claim>,
    /// What was disproven, or tried and given up, and looks like this.
    pub known_dead_ends: Vec<Claim>,
}

impl Searcher<'_> {
    pub fn advise(&self, filing: &Filing) -> Advice {
        let corpus = &self.view.corpus;
        let title = filing.title.as_deref().unwrap_or_default();
        let named = [&filing.depends_on, &filing.contradicts].into_iter().flatten().flatten();
        let mut told: Vec<_> = named.filter_map(|typed| corpus.lookup(typed).ok()).collect();
        let mut advice = self.warnings(title, &mut told);
        let related = self.related(title, filing.body.as_deref().unwrap_or_default());
        let fresh = related.into_iter().filter(|ix| !told.contains(ix));
        advice.suggested_premises = fresh.take(MOST).map(|ix| self.view.claim(ix)).collect();
        advice
    }

    /// The entries that a title repeats, opposes or tries again. Adds them to those `told` of.
    fn warnings(&self, title: &str, told: &mut Vec<Ix>) -> Advice {
        let (corpus, mut advice) = (&self.view.corpus, Advice::default());
        let is_claim = |ix: Ix| !corpus[ix].is("episode");
        for hit in self.rank(&self.score(&Query::of_text(title)), &is_claim, CANDIDATES).hits {
            let (entry, standing) = (&corpus[hit.entry], corpus.standing(hit.entry));
            let is_dead_end = standing == Standing::Disproven || entry.is("dead-end");
            let has_most_of_it = hit.coverage >= 0.75 && hit.matched > 1;
            let list = match likeness(title, &entry.title) {
                _ if told.contains(&hit.entry) => continue,
                Likeness::Apart(share)
                    if is_dead_end && (share >= LIKE_A_DEAD_END || has_most_of_it) =>
                {
                    &mut advice.known_dead_ends
                }
                Likeness::Apart(_) => continue,
                Likeness::Opposed if standing.is_dead() && !entry.is("dead-end") => continue,
                _ if is_dead_end || standing.is_dead() => &mut advice.known_dead_ends,
                Likeness::Same => &mut advice.near_duplicates,
                Likeness::Opposed => &mut advice.possible_conflicts,
            };
            list.extend((list.len() < MOST).then(|| self.view.claim(hit.entry)));
            told.push(hit.entry);
        }
        advice
    }

    /// The live claims that a new one may rest on, likeliest first.
    fn related(&self, title: &str, body: &str) -> Vec<Ix> {
        let corpus = &self.view.corpus;
        let can_bear = |ix: Ix| {
            corpus.standing(ix).is_live() && !NEVER_PREMISES.contains(&corpus[ix].kind.as_str())
        };
        let scoring = self.score(&Query::of_text(&format!("{title}\n{body}")));
        // One word in common is chance, unless it is in both claims themselves.
        let is_more_than_chance = |hit: &Scored| {
            hit.matched > 1 || likeness(title, &corpus[hit.entry].title) != Likeness::Apart(0)
        };
        let hits = self.best_for_task(&scoring, &can_bear).into_iter();
        hits.filter(is_more_than_chance).map(|hit| hit.entry).collect()
    }
}
