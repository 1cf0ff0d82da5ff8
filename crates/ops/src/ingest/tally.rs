//! What a run of channels did, and how far it has got.

use std::collections::BTreeMap;

use serde::Serialize;
use strata_core::model::{Id, Status};

use crate::readers::{Noise, Remark};
use crate::suggesting::Suggestions;

/// Told, many times a second, what a channel is doing.
pub type Progress<'a> = &'a dyn Fn(&Id, Step);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// This is told only once, before the wait.
    WaitingForOtherRun,
    WaitingForCommand,
    Reading {
        done: usize,
    },
    AskingModel {
        done: usize,
        total: usize,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct Ingested {
    pub channels: Vec<Tally>,
    /// For the claims that were filed or updated, where the ranker is confident.
    pub suggestions: Suggestions,
    /// Whether the channel was added to `strata.toml`.
    pub saved: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Tally {
    pub channel: Id,
    pub read: usize,
    pub filed: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// Entries whose source has changed, left as a person edited them.
    pub kept: Vec<Id>,
    /// Items left out.
    pub dropped: BTreeMap<Noise, usize>,
    /// Items written with a part cut out.
    pub trimmed: BTreeMap<Noise, usize>,
    pub problems: Vec<Remark>,
    pub notices: Vec<Remark>,
    /// The first entries filed or updated.
    pub preview: Vec<Preview>,
    /// Among the entries filed or updated, the links that may be premises.
    pub mentions: Vec<Mention>,
    pub extracted: Option<Extracted>,
}

impl Tally {
    pub(super) fn notice(&mut self, place: &str, message: impl AsRef<str>) {
        self.notices.push(Remark::new(place, message));
    }

    pub(super) fn count_dropped(&mut self, noise: Noise) {
        self.read += 1;
        *self.dropped.entry(noise).or_default() += 1;
    }
}

/// A decision record, and the records that it links to but does not depend on.
#[derive(Clone, Debug, Serialize)]
pub struct Mention {
    pub id: Id,
    pub links_to: Vec<Id>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Preview {
    pub id: Id,
    pub status: Status,
    pub title: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Extracted {
    pub model: String,
    pub episodes: usize,
    /// Episodes that the next run will put to the model.
    pub pending: usize,
    pub entities: usize,
    pub relations: usize,
    pub facts: usize,
}
