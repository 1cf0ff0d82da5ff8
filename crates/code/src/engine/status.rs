//! What a document says of its own status, and of the documents that replace it or that it replaces.

use serde::{Deserialize, Serialize};
use strata_core::model::{Id, Stage, Text};
use strata_core::record::labels::usual_settings;
use strata_core::syntax::read_keys;

#[derive(Default, Serialize, Deserialize)]
pub struct Status {
    pub id: Option<Id>,
    /// Empty where it gives none.
    pub word: Text,
    pub has_ended: bool,
    pub has_ended_in_part: bool,
    pub successors: Vec<Id>,
    /// Empty for a proposal, which has not replaced anything yet.
    pub predecessors: Vec<Id>,
}

impl Status {
    pub fn of(text: &str) -> Self {
        let entry = read_keys(text, usual_settings());
        let record = entry.as_record();
        Self {
            id: Some(entry.id.clone()).filter(|id| !id.as_str().is_empty()),
            word: record.status_word.clone(),
            has_ended: entry.status.is_some_and(|status| !status.is_live())
                || !entry.superseded_by.is_empty(),
            has_ended_in_part: record.has_ended_in_part(),
            successors: entry.superseded_by.to_vec(),
            predecessors: if entry.has_been_in_force() {
                entry.supersedes.to_vec()
            } else {
                Vec::new()
            },
        }
    }

    pub fn stage(&self) -> Option<Stage> {
        Stage::meant_by(&self.word)
    }
}
