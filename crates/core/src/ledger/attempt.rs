//! One attempt at a task, as its events add up: what was retrieved, how it ended, and what was followed.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::event::{self, Ended, Event, Finish, Retrieval, Signals, Start, Verdict};
use crate::model::Id;

/// A file with this many unreadable lines is not an attempt at all, and the rest of it is not read.
const MAX_FAULTS: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attempt {
    pub id: String,
    /// Absent only from a damaged file.
    pub start: Option<Start>,
    /// The latest time that its session came to rest, if a session made it.
    pub ended: Option<Ended>,
    /// Absent until somebody gives an outcome.
    pub finish: Option<Finish>,
    /// One for each entry, in the order of retrieval.
    pub rows: Vec<Row>,
    /// The lines that could not be read, and why.
    pub faults: Vec<(usize, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub retrieval: Retrieval,
    pub signals: Option<Signals>,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Followed {
    Yes,
    No,
    /// The two signals disagree. It counts for nothing until a person settles it.
    Disputed,
    Unknown,
}

impl Attempt {
    /// Never fails: a line that cannot be read is a fault, and the others still count.
    pub fn parse(id: &str, file: &[u8]) -> Self {
        let mut attempt = Self { id: id.to_owned(), ..Self::default() };
        let mut places = HashMap::default();
        for (line, event) in event::read(file) {
            if let Err(problem) = event.and_then(|event| attempt.apply(event, &mut places)) {
                attempt.faults.push((line, problem));
            }
            if attempt.is_abandoned() {
                break;
            }
        }
        if attempt.start.is_none() && attempt.faults.is_empty() {
            attempt.faults.push((1, "the attempt has no `start` line".into()));
        }
        attempt
    }

    pub fn is_abandoned(&self) -> bool {
        self.faults.len() == MAX_FAULTS
    }

    /// Whether the work is done, with or without an outcome.
    pub fn is_over(&self) -> bool {
        self.finish.is_some() || self.ended.is_some()
    }

    /// The hash of its trace: the one that was given with the outcome, or else the session's.
    pub fn trace(&self) -> Option<&String> {
        let given = self.finish.as_ref().and_then(|finish| finish.trace.as_ref());
        given.or_else(|| self.ended.as_ref()?.trace.as_ref())
    }

    fn apply(&mut self, event: Event, places: &mut HashMap<Id, usize>) -> Result<(), String> {
        let place = |entry: &Id| {
            places.get(entry).copied().ok_or("it is about an entry that was not retrieved")
        };
        match event {
            // Where two branches both finished an attempt, the first outcome stands.
            Event::Start(start) => _ = self.start.get_or_insert(start),
            Event::Finish(finish) => _ = self.finish.get_or_insert(finish),
            Event::Ended(ended) => self.ended = Some(ended),
            Event::Signals(signals) => self.rows[place(&signals.entry)?].learn(signals),
            Event::Verdict(verdict) => {
                let standing = &mut self.rows[place(&verdict.entry)?].verdict;
                if standing.as_ref().is_none_or(|earlier| earlier.date <= verdict.date) {
                    *standing = Some(verdict);
                }
            }
            Event::Retrieved(retrieval) => match place(&retrieval.entry) {
                Ok(at) => self.rows[at].retrieval = retrieval,
                Err(_) => {
                    places.insert(retrieval.entry.clone(), self.rows.len());
                    self.rows.push(Row { retrieval, signals: None, verdict: None });
                }
            },
        }
        Ok(())
    }
}

impl Row {
    pub fn followed_llm(&self) -> Option<bool> {
        self.signals.as_ref()?.followed_llm
    }

    pub fn followed_emb(&self) -> Option<f64> {
        self.signals.as_ref()?.followed_emb
    }

    /// Whether the attempt followed this entry. The embedding signal says yes when its cosine is at
    /// least `threshold`.
    /// A person's verdict decides, and else the judge's. The cosine, which says yes from `threshold`
    /// on, sees the subject of a trace and not its compliance, so it can only dispute the judge.
    pub fn followed(&self, threshold: f64) -> Followed {
        let by_person = self.verdict.as_ref().map(|verdict| verdict.followed);
        let by_cosine = self.followed_emb().map(|cosine| cosine >= threshold);
        match (by_person, self.followed_llm(), by_cosine) {
            (None, Some(judge), Some(cosine)) if judge != cosine => Followed::Disputed,
            (Some(true), ..) | (None, Some(true), _) => Followed::Yes,
            (Some(false), ..) | (None, Some(false), _) => Followed::No,
            (None, None, _) => Followed::Unknown,
        }
    }

    fn learn(&mut self, new: Signals) {
        let old = self.signals.take().unwrap_or_default();
        self.signals = Some(Signals {
            followed_llm: new.followed_llm.or(old.followed_llm),
            followed_emb: new.followed_emb.or(old.followed_emb),
            judge: new.judge.or(old.judge),
            why: new.why.or(old.why),
            ..new
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = r#"{"start":{"date":"2026-03-02","task":"Harden SSH","skill":null}}
{"retrieved":{"entry":"tip","fingerprint":"3fa9c1d2e4b0","rank":1,"similarity":0.9}}
{"retrieved":{"entry":"café","fingerprint":"000000000001","rank":2,"similarity":0.4}}
{"finish":{"date":"2026-03-02","outcome":1.0,"confidence":0.8,"trace":null}}
"#;

    fn followed(lines: &[&str]) -> Followed {
        let attempt = Attempt::parse("a", format!("{FILE}{}", lines.join("\n")).as_bytes());
        assert_eq!(attempt.faults, []);
        attempt.rows[0].followed(0.5)
    }

    #[test]
    fn the_judge_decides_the_cosine_only_disputes_and_a_person_overrides_both() {
        let judge = r#"{"signals":{"entry":"Tip","followed_llm":true,"computed_at":""}}"#;
        let near = r#"{"signals":{"entry":"tip","followed_emb":0.5,"computed_at":""}}"#;
        let far = r#"{"signals":{"entry":"tip","followed_emb":0.1,"computed_at":""}}"#;
        let person =
            r#"{"verdict":{"entry":"tip","followed":false,"date":"2026-03-03","by":"","why":""}}"#;
        assert_eq!(followed(&[]), Followed::Unknown);
        assert_eq!(followed(&[judge]), Followed::Yes);
        assert_eq!([followed(&[near]), followed(&[far])], [Followed::Unknown; 2]);
        assert_eq!(followed(&[near, judge]), Followed::Yes);
        assert_eq!(followed(&[judge, far]), Followed::Disputed);
        assert_eq!(followed(&[person, judge, near]), Followed::No);
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let saved = format!("\u{feff}{}", FILE.replace('\n', " \r\n\r\n"));
        assert_eq!(Attempt::parse("a", saved.as_bytes()), Attempt::parse("a", FILE.as_bytes()));
    }

    #[test]
    fn a_file_torn_at_any_byte_keeps_its_whole_lines_and_takes_more() {
        let whole = Attempt::parse("a", FILE.as_bytes());
        let finish = Event::Finish(whole.finish.clone().unwrap());
        for cut in 0..FILE.len() {
            let torn = &FILE.as_bytes()[..cut];
            let lines = torn.windows(2).filter(|pair| pair == b"}}").count();
            let is_mid_line = !torn.trim_ascii().ends_with(b"}}");
            assert_eq!(Attempt::parse("a", torn).faults.len(), usize::from(is_mid_line), "{cut}");

            let file = event::append(torn.to_vec(), std::slice::from_ref(&finish)).unwrap();
            let attempt = Attempt::parse("a", &file);
            assert_eq!(attempt.rows, whole.rows[..lines.saturating_sub(1).min(2)], "{cut}");
            assert_eq!(attempt.finish, whole.finish, "{cut}");
        }
    }

    #[test]
    fn an_outcome_out_of_range_is_a_fault_of_its_line() {
        let attempt = Attempt::parse("a", FILE.replace("1.0", "7").as_bytes());
        assert_eq!(attempt.faults, [(4, "`7` is not a number from 0 to 1".into())]);
        assert_eq!((attempt.rows.len(), attempt.finish), (2, None));
    }
}
