//! Two files with one id.

use super::{Place, Report};
use crate::pure::model::{Key, Rule};

pub(super) fn check(report: &mut Report<'_>) {
    let corpus = report.corpus;
    for ix in corpus.own() {
        if let Some(twin) = corpus.namesakes(ix).iter().find(|other| **other != ix) {
            let message = format!(
                "{} and {} both have the id `{}`",
                corpus[ix].path, corpus[*twin].path, corpus[ix].id
            );
            report.add(
                ix,
                Rule::DuplicateId,
                Place::Value(Key::Id),
                message,
                "give one its own id: `strata rename PATH NEW-ID`",
            );
        }
    }
}
