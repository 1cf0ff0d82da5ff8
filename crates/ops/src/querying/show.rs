//! `show`: one entry in full, with its neighbours.

use serde::Serialize;
use strata_core::error::Result;
use strata_core::model::{Id, LogLine, Relation, Text};
use strata_core::sweep::correction::{Correction, CorrectionSource};

use crate::Claim;
use crate::common::anchors::CodeToday;
use crate::reviewing::triage::{Corrector, Sources};
use crate::{Summary, View};

#[derive(Clone, Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub summary: Summary,
    pub body: String,
    pub owner: Option<Text>,
    pub aliases: Vec<Text>,
    pub about: Vec<Id>,
    pub relations: Vec<Relation>,
    pub anchors: Vec<Text>,
    /// What has become of each anchor's code.
    pub code: Vec<CodeToday>,
    /// What is so now, where it needs review or its code has changed.
    pub corrections: Vec<Correction>,
    pub former_ids: Vec<Id>,
    pub premises: Vec<Claim>,
    pub dependents: Vec<Claim>,
    pub log: Vec<LogLine>,
}

pub fn show(view: &View, id: &str) -> Result<Shown> {
    let ix = view.corpus.lookup(id)?;
    let (entry, corrector) = (&view.corpus[ix], Corrector { view, sources: Sources::All });
    Ok(Shown {
        summary: view.summary(ix),
        body: view.body(ix),
        owner: entry.owner.as_deref().cloned(),
        aliases: entry.aliases.to_vec(),
        about: entry.about.to_vec(),
        relations: entry.relations.to_vec(),
        anchors: entry.anchors.to_vec(),
        code: view.code_today(ix),
        corrections: corrector.of(&[ix]).remove(&ix).unwrap_or_default(),
        former_ids: entry.former_ids.to_vec(),
        premises: view.corpus.premises(ix).map(|ix| view.claim(ix)).collect(),
        dependents: view
            .by_id(view.corpus.dependents(ix))
            .into_iter()
            .map(|ix| view.claim(ix))
            .collect(),
        log: entry.log.to_vec(),
    })
}
