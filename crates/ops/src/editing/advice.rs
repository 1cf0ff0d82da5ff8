//! What the store already knows that bears on an entry about to be filed. It only ever suggests.

use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::model::{Entry, Id};
use strata_core::search::{Likeness, Query, likeness};
use strata_core::suggest::Candidate;

use crate::Claim;
use crate::Filing;
use crate::querying::search::Searcher;
use crate::suggesting::AnchorOffer;

const MAX_PER_LIST: usize = 3;
const CANDIDATES: usize = 24;
/// A dead end's title tells how it failed, so a second try shares less of it than a duplicate would.
const LIKE_A_DEAD_END: u8 = 50;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Advice {
    /// Live entries that it is likely to rest on, and does not yet declare.
    pub suggested_premises: Vec<Offer>,
    pub may_replace: Vec<Offer>,
    /// The code that it is likely to describe. If it has anchors, narrower ones.
    pub suggested_anchors: Vec<AnchorOffer>,
    pub near_duplicates: Vec<Claim>,
    /// Entries that say the same but for a number, a letter or a "not".
    pub possible_conflicts: Vec<Claim>,
    /// What was disproven, or tried and given up, and looks like this.
    pub known_dead_ends: Vec<Claim>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    #[serde(flatten)]
    pub claim: Claim,
    pub score: f32,
    pub evidence: String,
}

impl Searcher<'_> {
    /// `just_read` is what the author read before filing, latest first. Those entries are always
    /// offered as premises, and any other only where the ranker is confident.
    pub fn advise(&self, filing: &Filing, just_read: &[Ix]) -> Advice {
        let corpus = &self.view.corpus;
        let mut mentioned = Vec::new();
        for typed in [&filing.depends_on, &filing.contradicts].into_iter().flatten().flatten() {
            mentioned.extend(corpus.lookup(typed));
        }
        let declared = mentioned.clone();
        let (entry, body) = (self.sketch(filing), filing.body.as_deref().unwrap_or_default());
        let mut advice = self.warnings(&entry.title, &mut mentioned);
        advice.suggested_anchors = self.view.anchors_for(filing);

        let ranker = self.ranker();
        let study = ranker.study_unfiled(&entry, body);
        let offer = |candidate: &Candidate| Offer {
            claim: self.view.claim(candidate.other),
            score: candidate.score.probability(),
            evidence: ranker.evidence_for_text(&entry, body, candidate),
        };
        let mut replaced = ranker.replacements(&study, false).replaces;
        replaced.retain(|old| ranker.is_confident(old) && !declared.contains(&old.other));
        replaced.sort_by(|a, b| b.score.probability().total_cmp(&a.score.probability()));
        advice.may_replace = replaced.iter().take(MAX_PER_LIST).map(offer).collect();
        mentioned.extend(replaced.iter().map(|old| old.other));

        for candidate in ranker.premises(&study, just_read) {
            let premise = candidate.other;
            let was_read = just_read.contains(&premise) && corpus.standing(premise).is_live();
            let has_room = advice.suggested_premises.len() < MAX_PER_LIST + just_read.len();
            if (was_read || ranker.is_confident(&candidate))
                && has_room
                && !mentioned.contains(&premise)
            {
                advice.suggested_premises.push(offer(&candidate));
            }
        }
        advice
    }

    /// As much of the entry to be filed as the ranker looks at.
    fn sketch(&self, filing: &Filing) -> Entry {
        let title = filing.title.as_deref().unwrap_or_default();
        Entry {
            id: filing.id.as_deref().map_or_else(|| Id::slug(title), Id::new),
            title: title.into(),
            valid_from: filing.valid_from.or(Some(self.context.today)),
            recorded: filing.recorded.or(Some(self.context.today)),
            subject: filing.subject.as_deref().map(|subject| Box::new(subject.into())),
            about: filing.about.iter().flatten().map(|typed| Id::from_reference(typed)).collect(),
            anchors: filing.anchors.iter().flatten().map(Into::into).collect(),
            ..Entry::default()
        }
    }

    /// The entries that a title repeats, opposes or tries again. Adds them to those `told` of.
    fn warnings(&self, title: &str, told: &mut Vec<Ix>) -> Advice {
        let (corpus, mut advice) = (&self.view.corpus, Advice::default());
        let is_claim = |ix: Ix| !corpus[ix].is_episode();
        for hit in self.rank(&self.score(&Query::of_text(title)), &is_claim, CANDIDATES).hits {
            let (entry, standing) = (&corpus[hit.entry], corpus.standing(hit.entry));
            let is_dead_end = corpus.is_known_dead_end(hit.entry);
            let has_most_of_it = hit.coverage >= 0.75 && hit.matched > 1;
            let list = match likeness(title, &entry.title) {
                _ if told.contains(&hit.entry) => continue,
                Likeness::Apart(share)
                    if is_dead_end && (share >= LIKE_A_DEAD_END || has_most_of_it) =>
                {
                    &mut advice.known_dead_ends
                }
                Likeness::Apart(_) => continue,
                Likeness::Opposed if standing.is_dead() && !entry.is_dead_end() => continue,
                _ if is_dead_end || standing.is_dead() => &mut advice.known_dead_ends,
                Likeness::Same => &mut advice.near_duplicates,
                Likeness::Opposed => &mut advice.possible_conflicts,
            };
            list.extend((list.len() < MAX_PER_LIST).then(|| self.view.claim(hit.entry)));
            told.push(hit.entry);
        }
        advice
    }
}
