//! The one answer to "does this entry hold today?". `clocks` answers for other days.

use serde::Serialize;

use super::{Corpus, Ix};
use crate::model::{Date, Dating, Entry, Standing, Status};

/// Whether an entry may be served as true today, and if not, why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Validity {
    /// It is true today. That includes an entry that is superseded from a later day.
    Current,
    /// Its `valid_from` is still to come.
    Upcoming,
    /// It was true, and has expired or been superseded.
    Ended,
    /// It never was true.
    Disproven,
    /// Its status or its period could not be read, so nobody can tell.
    Unknown,
}

impl Validity {
    /// What a reader must be told beside the entry's standing, which would mislead if shown alone.
    pub fn caveat(self) -> Option<&'static str> {
        match self {
            Self::Upcoming => Some("not true yet"),
            Self::Current | Self::Ended | Self::Disproven | Self::Unknown => None,
        }
    }
}

pub(super) fn state_of(entry: &Entry, dating: Dating, today: Date) -> (Validity, Standing) {
    let Some(status) = dating.status else { return (Validity::Unknown, Standing::Unknown) };
    let has_ended = match status {
        Status::Disproven => return (Validity::Disproven, Standing::Disproven),
        Status::Superseded => dating.valid_to.is_none_or(|end| end <= today),
        Status::Settled | Status::Assumed => dating.valid_to.is_some_and(|end| end <= today),
    };
    // An end that could be read and has come settles the matter, whatever else is unreadable.
    let validity = if has_ended {
        Validity::Ended
    } else if entry.is_validity_unread {
        Validity::Unknown
    } else if dating.valid_from.is_some_and(|start| today < start) {
        Validity::Upcoming
    } else {
        Validity::Current
    };
    let standing = match validity {
        Validity::Ended if status.is_live() => Standing::Expired,
        Validity::Unknown if status.is_live() => Standing::Unknown,
        _ => status.into(),
    };
    (validity, standing)
}

impl Corpus {
    pub fn validity(&self, ix: Ix) -> Validity {
        self.states[ix.index()].0
    }

    /// The entry's status, unless it says that it is live and its validity says otherwise.
    pub fn standing(&self, ix: Ix) -> Standing {
        self.states[ix.index()].1
    }

    /// Whether it is live, and more than a record of what was said.
    pub fn is_live_claim(&self, ix: Ix) -> bool {
        self.standing(ix).is_live() && !self[ix].is_episode()
    }

    /// Whether it warns against something: by its type, or because it was disproven.
    pub fn is_known_dead_end(&self, ix: Ix) -> bool {
        self[ix].is_dead_end() || self.standing(ix) == Standing::Disproven
    }

    pub fn is_current(&self, ix: Ix) -> bool {
        self.validity(ix) == Validity::Current
    }

    pub fn has_ended(&self, ix: Ix) -> bool {
        self.validity(ix) == Validity::Ended
    }

    /// The words that complete "it is …" for an entry that is not current.
    pub fn why_not_current(&self, ix: Ix) -> &'static str {
        match self.validity(ix) {
            Validity::Unknown => "unreadable",
            validity => validity.caveat().unwrap_or(self.standing(ix).name()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Clock;
    use crate::fixture::{Fixture, TODAY, day};

    #[test]
    fn validity_and_standing_follow_the_status_and_both_ends_of_the_period() {
        use {Standing as S, Validity as V};
        for (keys, validity, standing) in [
            ("valid_from: 2026-06-01", V::Current, S::Settled),
            ("valid_from: 2026-06-02", V::Upcoming, S::Settled),
            ("valid_to: 2026-06-02", V::Current, S::Settled),
            ("valid_to: 2026-06-01", V::Ended, S::Expired),
            ("status: superseded; valid_to: 2026-06-02", V::Current, S::Superseded),
            ("status: superseded; valid_to: 2026-06-01", V::Ended, S::Superseded),
            ("status: superseded; valid_to: soon", V::Ended, S::Superseded),
            ("status: disproven; valid_from: 2027-01-01", V::Disproven, S::Disproven),
            ("status: maybe", V::Unknown, S::Unknown),
            ("valid_to: 03/04/2026", V::Unknown, S::Unknown),
            ("valid_to: [2026-03-01, 2026-04-01]", V::Unknown, S::Unknown),
            ("valid_from: next spring", V::Unknown, S::Unknown),
            ("valid_from: next spring; valid_to: 2026-02-01", V::Ended, S::Expired),
            ("superseded_by: {id: b}", V::Unknown, S::Unknown),
            ("review_by: some day", V::Current, S::Settled),
        ] {
            let store = Fixture::new(&format!("a  {keys}"));
            let (corpus, ix) = (&store.corpus, store.ix("a"));
            assert_eq!((corpus.validity(ix), corpus.standing(ix)), (validity, standing), "{keys}");

            let today = Clock { as_of: day(TODAY), known_at: day(TODAY) };
            assert_eq!(corpus.holds(ix, today), validity == V::Current, "the clocks, on {keys}");
        }
    }
}
