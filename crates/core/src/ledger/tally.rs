//! What an entry's rows add up to: its statistics, its credit in the ranker, and whether it should go.

use serde::{Deserialize, Serialize};

use super::attempt::Followed;
use super::event::Finish;

/// Credit starts as if this many retrievals had shown nothing, so that small samples move little.
const PRIOR: f64 = 6.0;
/// How much an outcome counts if the entry has been edited since. It is reduced and not dropped,
/// because the edit may have changed the advice or only fixed a typo.
const EARLIER_TEXT: f64 = 0.25;

/// All that a tally needs of one row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    followed: Followed,
    outcome: f32,
    /// Zero until the attempt is finished.
    confidence: f32,
    succeeded: bool,
}

impl Evidence {
    pub fn new(followed: Followed, finish: Option<&Finish>) -> Self {
        Self {
            followed,
            outcome: finish.map_or(0.0, |finish| finish.outcome.get() as f32),
            confidence: finish.map_or(0.0, |finish| finish.confidence.get() as f32),
            succeeded: finish.is_some_and(Finish::succeeded),
        }
    }

    pub fn is_followed(self) -> bool {
        self.followed == Followed::Yes
    }

    pub fn is_judged(self) -> bool {
        matches!(self.followed, Followed::Yes | Followed::No)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub retrieved: u32,
    pub followed: u32,
    pub ignored: u32,
    pub disputed: u32,
    /// Successes at which it was present and ignored.
    pub lucky: u32,
    /// The outcomes of following it, weighed by their confidence.
    helped: f64,
    harmed: f64,
    /// The rows that are known to be followed or ignored, weighed likewise.
    judged: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Eviction {
    Harmful,
}

impl Tally {
    pub fn add(&mut self, row: Evidence, of_present_text: bool) {
        let weight = f64::from(row.confidence) * if of_present_text { 1.0 } else { EARLIER_TEXT };
        self.retrieved += 1;
        match row.followed {
            Followed::Yes => {
                self.followed += 1;
                self.helped += weight * f64::from(row.outcome);
                self.harmed += weight * f64::from(1.0 - row.outcome);
                self.judged += weight;
            }
            Followed::No => {
                self.ignored += 1;
                self.lucky += u32::from(row.succeeded);
                self.judged += weight;
            }
            Followed::Disputed => self.disputed += 1,
            Followed::Unknown => {}
        }
    }

    pub fn follow_rate(&self) -> Option<f64> {
        ratio(self.followed.into(), (self.followed + self.ignored).into())
    }

    pub fn helpful_when_followed(&self) -> Option<f64> {
        ratio(self.helped, self.helped + self.harmed)
    }

    /// The good that one retrieval does, between -1 and 1.
    ///
    /// It is over all judged rows, not only the followed ones. Otherwise a judge's few false yeses
    /// would in time give a bystander the full success rate of the attempts that it stood by.
    pub fn credit(&self) -> f64 {
        (self.helped - self.harmed) / (self.judged + PRIOR)
    }

    /// Credit by outcome alone would have given it a reputation that it did nothing to earn.
    pub fn is_lucky_neighbour(&self) -> bool {
        self.lucky >= 2 && self.lucky >= 4 * self.followed
    }

    /// Only harm counts. An entry that is ignored may be true, and merely beside the point.
    pub fn eviction(&self) -> Option<Eviction> {
        (self.harmed >= 3.0 && self.harmed >= 2.0 * self.helped).then_some(Eviction::Harmful)
    }
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

#[cfg(test)]
mod tests {
    use super::Followed::{Disputed, No, Unknown, Yes};
    use super::*;

    fn row(followed: Followed, outcome: f32, confidence: f32) -> Evidence {
        Evidence { followed, outcome, confidence, succeeded: outcome == 1.0 }
    }

    /// So many rows, followed or not, with that outcome.
    fn tally(groups: &[(usize, Followed, f32)]) -> Tally {
        let mut tally = Tally::default();
        for &(times, followed, outcome) in groups {
            (0..times).for_each(|_| tally.add(row(followed, outcome, 1.0), true));
        }
        tally
    }

    #[test]
    fn only_what_was_followed_moves() {
        assert_eq!(tally(&[(6, Yes, 1.0)]).credit(), 0.5);
        assert_eq!(tally(&[(6, Yes, 0.0)]).credit(), -0.5);
        assert_eq!(tally(&[(50, No, 1.0), (50, Unknown, 1.0), (50, Disputed, 1.0)]).credit(), 0.0);
        assert!(tally(&[(1, Yes, 1.0)]).credit() < 0.15);
    }

    #[test]
    fn a_judges_mistakes_do_not_add_up_to_a_reputation() {
        let bystander = tally(&[(100, Yes, 1.0), (900, No, 1.0)]);
        assert!(bystander.credit() < 0.1 && bystander.is_lucky_neighbour());
        assert_eq!(bystander.follow_rate(), Some(0.1));
        assert!(!tally(&[(9, Yes, 1.0), (2, No, 1.0)]).is_lucky_neighbour());
    }

    #[test]
    fn a_doubtful_outcome_and_an_earlier_text_count_for_less() {
        let credit = |confidence, of_present_text| {
            let mut tally = Tally::default();
            tally.add(row(Yes, 1.0, confidence), of_present_text);
            tally.credit()
        };
        assert_eq!(credit(0.0, true), 0.0);
        assert_eq!(credit(1.0, false), credit(0.25, true));
        assert!(credit(0.25, true) < credit(1.0, true));
    }

    #[test]
    fn eviction_takes_a_record() {
        assert_eq!(tally(&[(2, Yes, 0.0)]).eviction(), None);
        assert_eq!(tally(&[(3, Yes, 0.0), (1, Yes, 1.0)]).eviction(), Some(Eviction::Harmful));
        assert_eq!(tally(&[(3, Yes, 0.0), (3, Yes, 1.0)]).eviction(), None);
        assert_eq!(tally(&[(80, No, 1.0)]).eviction(), None);
        assert_eq!(tally(&[(7, No, 1.0), (50, Unknown, 0.0)]).eviction(), None);
    }
}
