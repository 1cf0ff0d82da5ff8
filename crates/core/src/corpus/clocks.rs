//! The two clocks: when a claim was true, and when the store knew it.

use serde::Serialize;

use super::{Corpus, Ix};
use crate::model::{Date, Period, Status};

/// A question about time has two days: the one it asks about, and the one whose knowledge is used
/// to answer it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Clock {
    pub as_of: Date,
    pub known_at: Date,
}

impl Clock {
    /// Returns `None` when neither day is given, and nothing is then filtered by time.
    pub fn new(as_of: Option<Date>, known_at: Option<Date>, today: Date) -> Option<Self> {
        as_of.or(known_at).map(|as_of| Self { as_of, known_at: known_at.unwrap_or(today) })
    }
}

/// What the store believed about an entry from `known_from` until its next belief: that it held
/// over `period`, or, with `None`, that it never held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Belief {
    pub known_from: Option<Date>,
    pub period: Option<Period>,
}

impl Corpus {
    pub fn holds(&self, ix: Ix, clock: Clock) -> bool {
        self.believed(ix, clock.known_at).is_some_and(|period| period.contains(clock.as_of))
    }

    /// The period over which the entry was taken to hold, as known on a day.
    pub fn believed(&self, ix: Ix, known_at: Date) -> Option<Period> {
        let is_recorded_later = self[ix].recorded.is_some_and(|recorded| known_at < recorded);
        if is_recorded_later || self[ix].is_validity_unread {
            return None;
        }
        let changed_since = self[ix]
            .log
            .iter()
            .filter_map(|line| line.date.filter(|day| known_at < *day).zip(line.was));
        let dating =
            changed_since.min_by_key(|(day, _)| *day).map_or(self.dating(ix), |(_, was)| was);
        let to = match dating.status? {
            Status::Settled | Status::Assumed => dating.valid_to,
            _ if dating.closed.is_some_and(|closed| known_at < closed) => None,
            Status::Superseded => Some(dating.valid_to.or(dating.closed)?),
            Status::Disproven => return None,
        };
        Some(Period { from: dating.valid_from, to })
    }

    /// Every belief that the store has held about an entry, oldest first.
    pub fn beliefs(&self, ix: Ix) -> Vec<Belief> {
        let logged =
            self[ix].log.iter().flat_map(|line| [line.date, line.was.and_then(|was| was.closed)]);
        let mut days: Vec<_> =
            logged.chain([None, self[ix].recorded, self.dating(ix).closed]).collect();
        days.sort_unstable();
        let belief = |known_from: Option<Date>| Belief {
            known_from,
            period: self.believed(ix, known_from.unwrap_or(self.today.plus_days(i64::MIN))),
        };
        let mut beliefs: Vec<_> = days.into_iter().map(belief).collect();
        beliefs.dedup_by_key(|belief| belief.period);
        beliefs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Fixture, day};

    #[test]
    fn a_late_burial_leaves_the_old_belief_on_record() {
        let store = Fixture::new(
            "a
             b  supersedes: a; valid_from: 2026-02-01; recorded: 2026-03-01
             never  status: disproven
             undated  status: superseded",
        );
        let held = |as_of, known_at| {
            let clock = Clock { as_of: day(as_of), known_at: day(known_at) };
            store.names(store.corpus.all().filter(|ix| store.corpus.holds(*ix, clock)))
        };
        assert_eq!(held("2026-02-15", "2026-02-28"), ["a"]);
        assert_eq!(held("2026-02-15", "2026-03-01"), ["b"]);
        assert_eq!(held("2026-01-31", "2026-03-01"), ["a"]);
        let ends: Vec<_> = store
            .corpus
            .beliefs(store.ix("a"))
            .iter()
            .map(|belief| belief.period.map(|period| period.to))
            .collect();
        assert_eq!(ends, [None, Some(None), Some(Some(day("2026-02-01")))]);
    }
}
