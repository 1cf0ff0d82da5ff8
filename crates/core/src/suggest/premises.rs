//! Weighs what an entry may rest on.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::ranker::{Candidate, Ranker, Speaker, Study, anchored_files};
use super::signals::{Score, Signal, diminishing};
use super::wording::Sentence;
use crate::corpus::Ix;
use crate::model::Entry;

/// So many of the most similar entries vote for their own premises.
const VOTERS: usize = 8;
/// An entry that lists a great many others says little about each, and must not slow all its neighbours.
const MAX_VOTES_EACH: usize = 64;
/// Added to the voters' total, so that a few faint likenesses do not count as a unanimous vote.
const ABSTENTIONS: f32 = 0.02;
/// A shorter title is a topic, and repeating it is not repeating a claim.
const MIN_CLAIM_TERMS: usize = 3;

/// What the entries most like the studied one rest on, and name. Each share is between 0 and 1.
#[derive(Default)]
struct Votes {
    /// With the most similar voter.
    premises: HashMap<Ix, (f32, Ix)>,
    names: HashMap<Ix, f32>,
    total: f32,
}

/// What all candidates of one entry are weighed against.
struct Baselines<'s> {
    study: &'s Study<'s>,
    votes: Votes,
    first_named: Option<Ix>,
    highest_count: f32,
    just_read: &'s [Ix],
}

impl Ranker<'_> {
    /// The entries that the studied one may rest on and does not declare, best first. They may be dead.
    /// `just_read` is what its author read before writing it, latest first, which is how ties are broken.
    pub fn premises(&self, study: &Study<'_>, just_read: &[Ix]) -> Vec<Candidate> {
        let votes = self.votes(study);
        let mut others: BTreeSet<Ix> = study.nearest.iter().map(|(other, _)| *other).collect();
        others.extend(votes.premises.keys());
        for file in anchored_files(study.entry) {
            others.extend(self.anchored_to(file));
        }
        others.extend(just_read);
        // An episode is raw record, and a premise only where the entry points to it.
        others.retain(|other| !self.corpus[*other].is_episode() || just_read.contains(other));
        if study.entry.is_entity() {
            // It describes a thing, and so is like every claim about that thing.
            others.clear();
        }
        others.extend(study.named.keys());

        let first_named = study.named.iter().min_by_key(|(_, sentences)| sentences[0].name.start);
        let highest_count =
            study.resemblance.counts.values().max().map_or(1.0, |most| *most as f32);
        let first_named = first_named.map(|(other, _)| *other);
        let scales = Baselines { study, votes, first_named, highest_count, just_read };
        if let Some(ix) = study.ix {
            for declared in self.corpus.premises(ix) {
                others.remove(&declared);
            }
        }
        let mut candidates = Vec::new();
        for other in others {
            if self.can_be_premise(study.ix, other) {
                candidates.push(self.weigh_premise(&scales, other));
            }
        }
        candidates.sort_by_key(|candidate| just_read.iter().position(|ix| *ix == candidate.other));
        candidates.sort_by(|a, b| b.score.log_odds().total_cmp(&a.score.log_odds()));
        candidates
    }

    fn can_be_premise(&self, entry: Option<Ix>, other: Ix) -> bool {
        let corpus = self.corpus;
        let claims_nothing = corpus[other].only_names_or_asks();
        let is_otherwise_related = |ix: Ix| {
            ix == other
                || corpus.replaces(ix, other)
                || corpus.replaces(other, ix)
                || corpus.rivals(ix).contains(&other)
        };
        !claims_nothing && !entry.is_some_and(is_otherwise_related)
    }

    fn votes(&self, study: &Study<'_>) -> Votes {
        let voters = &study.nearest[..study.nearest.len().min(VOTERS)];
        let squares: f32 = voters.iter().map(|(_, similarity)| similarity.powi(2)).sum();
        let mut votes = Votes { total: squares + ABSTENTIONS, ..Votes::default() };
        for &(voter, similarity) in voters {
            let share = similarity.powi(2) / votes.total;
            for premise in self.corpus.premises(voter).take(MAX_VOTES_EACH) {
                votes.premises.entry(premise).or_insert((0.0, voter)).0 += share;
            }
            for named in self.names[voter.index()].iter().take(MAX_VOTES_EACH) {
                *votes.names.entry(*named).or_default() += share;
            }
        }
        votes
    }

    fn weigh_premise(&self, scales: &Baselines<'_>, other: Ix) -> Candidate {
        let (study, premise) = (scales.study, &self.corpus[other]);
        let sentences = study.named.get(&other);
        let mut score = match sentences {
            Some(sentences) => self.weigh_named(scales, other, sentences),
            None => self.weigh_unnamed(scales, other),
        };
        let is_later = premise.valid_from > study.entry.valid_from;
        let is_later = is_later && study.entry.valid_from.is_some();
        score.add(Signal::Later, is_later);
        let is_only_named = score.has(Signal::Named) && !score.has(Signal::NamedAsNeeded);
        score.add(Signal::NamedAfterwards, is_later && is_only_named);
        if sentences.is_none() && self.repeats_claim(study, other) {
            // The longer the claim, the less likely it is repeated by chance.
            score.add(Signal::ClaimRepeated, (self.title(other).len() as f32).ln());
        }
        score.add(Signal::SharedAnchor, shared_anchor(study.entry, premise).is_some());
        score.add(Signal::SharedTopic, shared_topic(study.entry, premise).is_some());
        score.add(Signal::JustRead, scales.just_read.contains(&other));
        Candidate {
            other,
            score,
            quote: sentences.map(|all| (Speaker::Entry, most_telling(all).span.clone())),
            witness: scales.votes.premises.get(&other).map(|(_, voter)| *voter),
        }
    }

    fn weigh_named(&self, scales: &Baselines<'_>, other: Ix, sentences: &[Sentence]) -> Score {
        const PARAGRAPH_BYTES: usize = 500;
        let study = scales.study;
        let paragraphs_before = sentences[0].name.start as f32 / PARAGRAPH_BYTES as f32;
        let declared = self.dependents[other.index()] as usize;
        let passed_over = self.passed_over[other.index()] as usize;

        let mut score = Score::default();
        score.add(Signal::Named, true);
        score.add(Signal::NamedOften, diminishing(sentences.len() - 1));
        score.add(Signal::NamedFirst, scales.first_named == Some(other));
        score.add(Signal::NamedLate, paragraphs_before.ln_1p());
        score.add(Signal::NamedAsGround, sentences.iter().any(Sentence::gives_as_ground));
        score.add(Signal::NamedAsNeeded, sentences.iter().any(Sentence::says_needed));
        score.add(Signal::NamedInPassing, sentences.iter().all(Sentence::is_in_passing));
        let is_about_replacing = |one: &Sentence| one.says_replaces() || one.says_replaced_by();
        score.add(Signal::NamedAsReplaced, sentences.iter().any(is_about_replacing));
        score.add(Signal::NamedAmongMany, diminishing(study.named.len() - 1));
        score.add(Signal::NamedAndTitleUsed, self.use_of_title(scales, other));
        score.add(Signal::NamedByOthers, diminishing(self.named_by[other.index()].len()));
        score.add(Signal::DeclaredByOthers, diminishing(declared) - diminishing(passed_over));
        score
    }

    fn weigh_unnamed(&self, scales: &Baselines<'_>, other: Ix) -> Score {
        let Baselines { study, votes, .. } = scales;
        let use_of_title = self.use_of_title(scales, other);
        let vote = votes.premises.get(&other).map_or(0.0, |(share, _)| *share);

        let mut score = Score::default();
        score.add(Signal::Unnamed, true);
        score.add(Signal::OthersNamed, !study.named.is_empty());
        score.add(Signal::Similar, study.relative_similarity(other));
        score.add(Signal::StandsOut, study.similarity(other).powi(2) / votes.total);
        score.add(Signal::TitleUsed, use_of_title);
        if use_of_title > 0.0 && study.named.is_empty() {
            score.add(Signal::GeneralTitle, 1.0 / self.title(other).len() as f32);
        }
        score.add(Signal::PremiseOfSimilar, vote.sqrt());
        score
            .add(Signal::NamedBySimilar, votes.names.get(&other).map_or(0.0, |share| share.sqrt()));
        score.add(Signal::MuchRestsOnIt, diminishing(self.dependents[other.index()] as usize));
        score.add(Signal::HasPremises, self.corpus.premises(other).next().is_some());
        score
    }

    /// How far the terms of the other's title are among the entry's commonest, from 0 to 1.
    fn use_of_title(&self, scales: &Baselines<'_>, other: Ix) -> f32 {
        let title = self.title(other);
        let mut used = 0.0;
        for term in title {
            let count = scales.study.resemblance.counts.get(term).copied().unwrap_or(0);
            used += (2.0 * count as f32 / scales.highest_count).min(1.0);
        }
        used / title.len().max(1) as f32
    }

    /// Whether all terms of the other's title stand close together in the entry.
    fn repeats_claim(&self, study: &Study<'_>, other: Ix) -> bool {
        let (claim, text) = (self.title(other), &study.resemblance);
        if claim.len() < MIN_CLAIM_TERMS || !claim.iter().all(|term| text.counts.contains_key(term))
        {
            return false;
        }
        // An entry whose title is no more than the other's is a duplicate, and does not build on it.
        if study.title_terms.iter().all(|term| claim.contains(term)) {
            return false;
        }
        let mut stretches = text.terms.windows((claim.len() + 2).min(text.terms.len()));
        stretches.any(|stretch| claim.iter().all(|term| stretch.contains(term)))
    }
}

fn most_telling(sentences: &[Sentence]) -> &Sentence {
    let needed = sentences.iter().find(|sentence| sentence.says_needed());
    let ground = || sentences.iter().find(|sentence| sentence.gives_as_ground());
    needed.or_else(ground).unwrap_or(&sentences[0])
}

pub(super) fn shared_anchor<'e>(entry: &'e Entry, other: &Entry) -> Option<&'e str> {
    anchored_files(entry).find(|file| anchored_files(other).any(|theirs| theirs == *file))
}

/// An entity that both are about, or the area of both subjects, as `payments` is of `payments/gateway`.
pub(super) fn shared_topic<'e>(entry: &'e Entry, other: &Entry) -> Option<&'e str> {
    fn area(entry: &Entry) -> Option<&str> {
        entry.subject()?.split('/').next()
    }
    let entity = entry.about.iter().find(|entity| other.about.contains(entity));
    entity.map(|id| id.as_str()).or(area(entry).filter(|own| area(other) == Some(own)))
}
