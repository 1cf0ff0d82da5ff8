//! The words that people use for a status, where their meaning is beyond doubt.

use super::{Key, Status};

const SETTLED: &str = "accepted, approved, adopted, agreed, decided, active, implemented, final, \
    done, complete, completed, ratified, current, stable, published, shipped, verified, confirmed, \
    living";
const ASSUMED: &str = "draft, drafts, proposed, proposal, proposals, pending, open, to do, \
    in progress, wip, review, in review, under review, last call, preliminary, provisional, \
    tentative, experimental, planned";
const SUPERSEDED: &str = "superceded, deprecated, obsolete, obsoleted, replaced, retired, \
    archived, outdated, withdrawn, abandoned, reverted, revoked";
const DISPROVEN: &str =
    "disproved, refuted, rejected, declined, cancelled, canceled, wont do, wont fix";

impl Status {
    /// What a word means in most people's notes. A store reads only the words in its settings.
    pub fn usually_meant_by(word: &str) -> Option<Self> {
        let word = word.replace(['\'', '’'], "");
        let usual = |status| match status {
            Self::Settled => SETTLED,
            Self::Assumed => ASSUMED,
            Self::Superseded => SUPERSEDED,
            Self::Disproven => DISPROVEN,
        };
        Self::ALL.into_iter().find(|status| {
            let mut words = usual(*status).split(", ").chain([status.name()]);
            words.any(|usual| Key::same_name(usual, &word))
        })
    }
}
