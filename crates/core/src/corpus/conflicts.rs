//! Entries that cannot both be right. The tool never picks a winner.

use foldhash::HashMap;

use super::{Corpus, Ix, Links, linked};
use crate::model::{Id, Period, Status};

/// Every two entries that share a subject conflict, so a full list would grow with the square of
/// their number. Listing only a few for each entry keeps it linear.
const MAX_RIVALS: usize = 8;

impl Corpus {
    /// The entries that this one contradicts.
    pub fn rivals(&self, ix: Ix) -> &[Ix] {
        linked(self.rivals.get_or_init(|| self.find_rivals()), ix)
    }

    /// Does the work of the first call to `rivals`, for a caller that has a thread to spare.
    pub fn find_conflicts_now(&self) {
        self.rivals.get_or_init(|| self.find_rivals());
    }

    fn find_rivals(&self) -> Links {
        let is_live = |ix: &Ix| self.dating(*ix).status.is_some_and(Status::is_live);
        let period = |ix: Ix| Period { from: self[ix].valid_from, to: self[ix].valid_to };
        let mut rivals = Links::default();
        let mut oppose = |a: Ix, b: Ix, most: usize| {
            for (one, other) in [(a, b), (b, a)] {
                let known = rivals.entry(one).or_default();
                known.extend((known.len() < most).then_some(other));
            }
        };
        // Few entries can have a rival, so one quick pass finds those.
        let may_conflict = |ix: &Ix| {
            let entry = &self[*ix];
            entry.subject.is_some()
                || !entry.contradicts.is_empty()
                || !entry.former_ids.is_empty()
                || !self.namesakes(*ix).is_empty()
        };
        let candidates: Vec<Ix> = self.all().filter(may_conflict).collect();
        let mut subjects: HashMap<(usize, Id), Vec<Ix>> = HashMap::default();
        for ix in candidates.iter().copied().filter(is_live) {
            if let Some(subject) =
                self[ix].subject().filter(|_| period(ix).overlaps(Period::default()))
            {
                subjects.entry((self.scope_of(ix), Id::new(subject))).or_default().push(ix);
            }
        }
        for mut holders in subjects.into_values() {
            holders.sort_by_key(|ix| self[*ix].valid_from);
            let mut open: Vec<Ix> = Vec::new();
            for ix in holders {
                let mut overlapping = Vec::new();
                while let Some(other) =
                    (overlapping.len() < MAX_RIVALS).then(|| open.pop()).flatten()
                {
                    overlapping.extend(period(other).overlaps(period(ix)).then_some(other));
                }
                overlapping.iter().for_each(|other| oppose(ix, *other, MAX_RIVALS));
                open.extend(overlapping.into_iter().rev().chain([ix]));
            }
        }
        for ix in candidates.iter().copied().filter(is_live) {
            let named = self[ix].contradicts.iter().filter_map(|id| self.resolve(ix, id).ok());
            named
                .filter(|other| is_live(other) && *other != ix)
                .for_each(|other| oppose(ix, other, usize::MAX));
        }
        for (one, other) in
            self.twin_pairs(&candidates).into_iter().chain(self.rival_successor_pairs())
        {
            oppose(one, other, MAX_RIVALS);
        }
        for known in rivals.values_mut() {
            known.sort_unstable();
            known.dedup();
        }
        rivals
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn live_entries_conflict_by_subject_over_one_period_or_by_name() {
        let store = Fixture::new(
            "before  subject: fee; valid_to: 2026-03-01
             after   subject: fee; valid_from: 2026-03-01
             rival   subject: Fee; valid_from: 2026-04-01
             buried  subject: fee; status: disproven; contradicts: after
             named   contradicts: rival, buried",
        );
        let rivals = |id| store.names(store.corpus.rivals(store.ix(id)).iter().copied());
        assert_eq!(rivals("rival"), ["after", "named"]);
        assert_eq!(rivals("after"), ["rival"]);
        assert!(rivals("before").is_empty() && rivals("buried").is_empty());
    }
}
