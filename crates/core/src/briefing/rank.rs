//! Which entries matter most, for when not all of them fit.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::corpus::{Corpus, Ix};
use crate::model::{Date, Id};

/// Types that constrain the next piece of work come before those that only describe something.
const TYPES_FIRST: [&str; 6] =
    ["constraint", "decision", "lesson", "procedure", "assumption", "fact"];

/// Points for each doubling of a count. A declared premise says more than a mention in passing.
const FOR_DEPENDENTS: u32 = 3;
const FOR_USE: u32 = 2;
const FOR_MENTIONS: u32 = 1;
const FOR_CHANGED_FILE: u32 = 6;
const FOR_CHANGED_FOLDER: u32 = 2;

/// With this many premises, a store has said for itself what is central.
const ENOUGH_PREMISES: usize = 200;

/// What the project's recent work says about its entries.
#[derive(Default)]
pub struct Activity {
    pub nearness: HashMap<Ix, Nearness>,
    /// How many attempts in the ledger followed each entry.
    pub uses: HashMap<Ix, usize>,
}

/// How close an entry's anchors are to code that has changed lately.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    SameFolder,
    SameFile,
}

pub(super) struct Ranking<'a> {
    corpus: &'a Corpus,
    activity: &'a Activity,
    /// How many other entries name each one in their text.
    mentions: HashMap<Ix, usize>,
}

/// Sorts the most important first.
pub(super) type Rank<'a> = (Reverse<u32>, usize, Reverse<Option<Date>>, &'a Id);

impl<'a> Ranking<'a> {
    pub fn new(corpus: &'a Corpus, activity: &'a Activity) -> Self {
        let mut premises = corpus.own().filter(|ix| corpus.dependents(*ix).next().is_some());
        let mut mentions = HashMap::default();
        // Notes that declare few premises show what is central by linking to it.
        if premises.nth(ENOUGH_PREMISES).is_none() {
            for ix in corpus.own().filter(|ix| !corpus[*ix].cites.is_empty()) {
                for cited in corpus.all_cited(&corpus[ix].cites) {
                    *mentions.entry(cited).or_default() += usize::from(cited != ix);
                }
            }
        }
        Self { corpus, activity, mentions }
    }

    pub fn rank(&self, ix: Ix) -> Rank<'a> {
        let entry = &self.corpus[ix];
        let kind = TYPES_FIRST.iter().position(|kind| entry.is(kind)).unwrap_or(TYPES_FIRST.len());
        (Reverse(self.points(ix)), kind, Reverse(entry.recorded), &entry.id)
    }

    fn points(&self, ix: Ix) -> u32 {
        // Two levels tell a foundation from a leaf. Counting every level would be quadratic.
        let mut resting = 0;
        for dependent in self.corpus.dependents(ix) {
            resting += 1 + self.corpus.dependents(dependent).take(ENOUGH_PREMISES).count();
        }
        let doublings = |count: usize| usize::BITS - count.leading_zeros();
        let count_in = |counts: &HashMap<Ix, usize>| counts.get(&ix).copied().unwrap_or(0);
        let for_nearness = match self.activity.nearness.get(&ix) {
            Some(Nearness::SameFile) => FOR_CHANGED_FILE,
            Some(Nearness::SameFolder) => FOR_CHANGED_FOLDER,
            None => 0,
        };
        for_nearness
            + FOR_DEPENDENTS * doublings(resting)
            + FOR_USE * doublings(count_in(&self.activity.uses))
            + FOR_MENTIONS * doublings(count_in(&self.mentions))
    }
}
