//! Two files with one id.

use super::{Place, Report};
use crate::model::{Key, Rule};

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
        // Git takes a file that was renamed and edited for a new one, and so keeps both.
        let buried = corpus.former_selves(ix).find(|old| corpus.standing(*old).is_dead());
        if let Some(old) = buried.filter(|_| corpus.standing(ix).is_live()) {
            let message = format!(
                "`{}` was renamed from `{}`, which {} says is {}",
                corpus[ix].id,
                corpus[old].id,
                corpus[old].path,
                corpus.standing(old)
            );
            let help = "bury this entry too, unless that was wrong, and then delete the old file";
            report.add(ix, Rule::DuplicateId, Place::Value(Key::FormerIds), message, help);
        }
    }
}
