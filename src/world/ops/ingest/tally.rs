//! What a run of channels did, and how far it has got.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::pure::model::{Id, Status};
use crate::world::readers::{Noise, Remark};

/// Told of each item: its channel, how many are done, and of how many if a model is being asked.
pub type Progress<'a> = &'a dyn Fn(&Id, usize, Option<usize>);

#[derive(Clone, Debug, Serialize)]
pub struct Ingested {
    pub channels: Vec<Tally>,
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
    pub extracted: Option<Extracted>,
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
