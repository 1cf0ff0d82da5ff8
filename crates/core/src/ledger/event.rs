//! The lines of an attempt's file. They are only ever added, so that two branches' lines merge by union.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::prose::excerpt;
use crate::model::{Date, Fingerprint, Id};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Start(Start),
    Retrieved(Retrieval),
    Ended(Ended),
    Finish(Finish),
    Signals(Signals),
    Verdict(Verdict),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub date: Date,
    pub task: String,
    pub skill: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Retrieval {
    pub entry: Id,
    pub fingerprint: Fingerprint,
    pub rank: u32,
    /// Its score as a share of the best in the same search.
    pub similarity: f64,
}

/// An agent's session came to rest, and nobody has said how it went. A session that goes on ends again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ended {
    pub date: Date,
    /// The hash of the trace so far.
    pub trace: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    pub date: Date,
    pub outcome: Share,
    pub confidence: Share,
    /// The hash of the trace, which itself stays out of Git.
    pub trace: Option<String>,
}

/// What one pass of `dream`, or the agent that made the attempt, said of a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signals {
    pub entry: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub followed_llm: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub followed_emb: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    pub computed_at: String,
}

/// A person's decision on whether an entry was followed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub entry: Id,
    pub followed: bool,
    pub date: Date,
    pub by: String,
    pub why: String,
}

impl Finish {
    pub fn succeeded(&self) -> bool {
        self.outcome.get() >= 0.7 && self.confidence.get() >= 0.5
    }
}

/// Returns the file with the events appended. If its last line was cut short, that line is kept,
/// and the events start on a new one.
pub fn append(mut file: Vec<u8>, events: &[Event]) -> Result<Vec<u8>> {
    let newline: &[u8] = if file.ends_with(b"\r\n") { b"\r\n" } else { b"\n" };
    if file.last().is_some_and(|last| *last != b'\n') {
        file.extend(newline);
    }
    for event in events {
        serde_json::to_writer(&mut file, event).map_err(|error| Error::new(error.to_string()))?;
        file.extend(newline);
    }
    Ok(file)
}

/// Each line that is not blank, with its number.
pub fn read(file: &[u8]) -> impl Iterator<Item = (usize, Result<Event, String>)> {
    let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    let lines = (1..).zip(file.split(|byte| *byte == b'\n'));
    lines.filter(|(_, line)| !line.trim_ascii().is_empty()).map(|(number, line)| {
        let event = serde_json::from_slice(line).map_err(|error| match error.to_string() {
            _ if error.is_eof() => "the line is cut short".to_owned(),
            text => excerpt(text.rsplit_once(" at line ").map_or(&text, |(what, _)| what), 160),
        });
        (number, event)
    })
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Share(f64);

impl Share {
    pub const ALL: Self = Self(1.0);

    pub fn get(self) -> f64 {
        self.0
    }

    fn refusal(typed: &str) -> Error {
        Error::new(format!("`{}` is not a number from 0 to 1", excerpt(typed, 40)))
            .help("write it like 0, 0.75 or 1")
    }
}

impl TryFrom<f64> for Share {
    type Error = Error;

    fn try_from(number: f64) -> Result<Self> {
        let share = (0.0..=1.0).contains(&number).then_some(Self(number.abs()));
        share.ok_or_else(|| Self::refusal(&number.to_string()))
    }
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.trim().parse::<f64>().map_err(|_| Self::refusal(text))?.try_into()
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_from_zero_to_one() {
        assert_eq!(" .25".parse::<Share>().unwrap().get(), 0.25);
        for bad in ["1.01", "-0.1", "NaN", "inf", "0,5", "50%", ""] {
            assert!(bad.parse::<Share>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_task_cannot_forge_a_line() {
        let task = "x\"}}\n{\"finish\":{}}".to_owned();
        let start = Event::Start(Start { date: "2026-03-02".parse().unwrap(), task, skill: None });
        let file = append(Vec::new(), std::slice::from_ref(&start)).unwrap();
        assert_eq!(read(&file).collect::<Vec<_>>(), [(1, Ok(start))]);
    }
}
