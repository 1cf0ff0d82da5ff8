//! How much of a question an entry speaks to, and whether that is enough to answer on.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Reads;
use super::lexicon::Cue;
use super::query::Query;
use super::reading::Reading;
use super::term::{Role, Term};
use crate::pure::corpus::{Corpus, Ix};
use crate::pure::model::Standing;

pub struct Evidence<'a> {
    pub query: &'a Query,
    pub corpus: &'a Corpus,
    pub reads: &'a Reads<'a>,
    /// What search found, best first by `score`.
    pub candidates: Vec<Ix>,
    rarity: Vec<f32>,
    readings: RefCell<HashMap<Ix, Rc<Reading>>>,
}

impl<'a> Evidence<'a> {
    pub fn gather(query: &'a Query, reads: &'a Reads<'a>) -> Self {
        let mut evidence = Self {
            query,
            corpus: reads.corpus,
            reads,
            candidates: Vec::new(),
            rarity: Vec::new(),
            readings: RefCell::default(),
        };
        let mut seen = HashSet::default();
        let mut found: Vec<_> =
            query.searches().iter().flat_map(|words| (reads.search)(words)).collect();
        found.retain(|ix| seen.insert(*ix));
        let rarity = |term: usize| {
            let holders =
                found.iter().filter(|ix| evidence.read(**ix).presence[term] > 0.0).count();
            1.0 + 1.0 / (holders.max(1) as f32).sqrt()
        };
        evidence.rarity = (0..query.terms.len()).map(rarity).collect();
        found.sort_by(|a, b| evidence.score(*b).total_cmp(&evidence.score(*a)));
        Self { candidates: found, ..evidence }
    }

    pub fn read(&self, ix: Ix) -> Rc<Reading> {
        self.readings
            .borrow_mut()
            .entry(ix)
            .or_insert_with(|| Rc::new(Reading::of(ix, self.query, self.reads)))
            .clone()
    }

    pub fn score(&self, ix: Ix) -> f32 {
        let reading = self.read(ix);
        let (mut matched, mut found, mut possible) = (0.0, 0.0, f32::EPSILON);
        for ((term, presence), rarity) in
            self.query.terms.iter().zip(&reading.presence).zip(&self.rarity)
        {
            matched += term.role.worth() * presence * rarity;
            found += if *presence > 0.0 { term.role.worth() } else { 0.0 };
            possible += term.role.worth();
        }
        // A short title is easy to repeat, so that counts only as far as the rest is matched too.
        let title = 0.5 * reading.title_share * (found / possible).powi(3);
        (matched + title + 0.2 * reading.phrases as f32) * self.aptness(ix)
    }

    /// How well an entry of this sort suits a question of this sort, whatever its words.
    fn aptness(&self, ix: Ix) -> f32 {
        let (query, corpus, entry) = (self.query, self.corpus, &self.corpus[ix]);
        let asks_history = query.period.is_some()
            || query.has_any(&[
                Cue::Now,
                Cue::Former,
                Cue::Before,
                Cue::Original,
                Cue::Successor,
                Cue::Change,
            ]);
        let has_history = !corpus.successors(ix).is_empty() || !corpus.predecessors(ix).is_empty();
        let bears_doubt =
            || corpus.dependents(ix).chain([ix]).any(|ix| self.reads.flags.needs_review(ix));
        let factors = [
            (self.read(ix).is_quoted, 2.0),
            (asks_history && has_history, 1.3),
            (query.has(Cue::Doubt) && bears_doubt(), 1.3),
            (query.has(Cue::Trial) && corpus.standing(ix) == Standing::Disproven, 1.15),
            (!corpus.standing(ix).is_live(), 0.97),
            // These mention a subject more often than they settle it.
            (entry.is("entity") || entry.is("reference"), 0.92),
            (entry.is("episode") || entry.is("question"), 0.8),
        ];
        factors.iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product()
    }

    /// The terms, by their place, that none of these entries has.
    pub fn missing(&self, entries: &[Ix]) -> Vec<usize> {
        let readings: Vec<_> = entries.iter().map(|ix| self.read(*ix)).collect();
        (0..self.query.terms.len())
            .filter(|term| readings.iter().all(|reading| reading.presence[*term] == 0.0))
            .collect()
    }

    /// Whether the question is matched well enough, given the terms that are missing.
    /// One unknown topic outweighs two known ones: sharing a subject is not answering.
    pub fn suffices(&self, missing: &[usize], cost: impl Fn(&Term) -> f32) -> bool {
        let (mut matched, mut lacking) = (0.0, 0.0);
        for (place, term) in self.query.terms.iter().enumerate() {
            if !missing.contains(&place) {
                matched += term.role.worth();
            } else {
                lacking += cost(term);
            }
        }
        matched >= f32::max(2.0 * Role::Vague.worth(), 1.5 * lacking + 1.2 * f32::min(lacking, 1.0))
    }

    /// What it costs that an entry lacks a term: little, if it has a value to stand in for it.
    pub fn cost(&self, term: &Term, ix: Ix) -> f32 {
        let reading = self.read(ix);
        let has_stand_in = match term.role {
            Role::Category => {
                reading.title_has_value
                    || reading.title_share >= 0.5 && self.offers_value(ix, false)
            }
            Role::Counted => self.offers_value(ix, true),
            _ => false,
        };
        if has_stand_in { Role::Generic.cost() } else { term.role.cost() }
    }

    /// Whether an entry has a name or a number, other than the question's, that could fill a term's place.
    pub fn offers_value(&self, ix: Ix, is_number: bool) -> bool {
        let is_new = |stem: &String| self.query.terms.iter().all(|term| term.word.stem != *stem);
        self.read(ix)
            .values
            .iter()
            .any(|value| value.is_number() == is_number && is_new(&value.stem))
    }

    /// The terms of the question that point to one entry more than to another.
    pub fn telling_apart(&self, ix: Ix, other: Ix) -> impl Iterator<Item = &'a Term> + use<'a> {
        let (this, other) = (self.read(ix), self.read(other));
        let favours = move |(place, term): &(usize, &Term)| {
            term.is_telling() && this.presence[*place] > other.presence[*place]
        };
        self.query.terms.iter().enumerate().filter(favours).map(|(_, term)| term)
    }

    /// Whether the question gives a name or a number that is this entry's and not the other's.
    pub fn singles_out(&self, ix: Ix, other: Ix) -> bool {
        let reading = self.read(ix);
        let is_value = |term: &Term| {
            term.role.is_value() || reading.values.iter().any(|value| value.stem == term.word.stem)
        };
        self.telling_apart(ix, other).any(is_value)
    }
}
