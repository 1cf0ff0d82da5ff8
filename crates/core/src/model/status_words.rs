//! The words that people use for a status, where their meaning is beyond doubt.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::Status;

/// What a word says of a record. It tells more than the four statuses do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It describes something that may never be.
    Proposed,
    /// It describes what is, but with no promise.
    Tentative,
    Accepted,
    /// It is kept up, as a manual is.
    InForce,
    /// It tells of work that has been done.
    Finished,
    Superseded,
    Rejected,
}

const WORDS: [(Stage, &str); 7] = [
    (
        Stage::Proposed,
        "draft, drafts, proposed, proposal, proposals, pending, open, to do, planned, planning, \
         in progress, review, in review, under review, active review, awaiting review, last call, \
         final comment period, returned for revision, in discussion, under discussion, \
         in consideration, under consideration, deferred, postponed, on hold, not yet accepted, not yet decided, \
         proposé, proposée, propuesto, propuesta, proposto, proposta, vorgeschlagen, entwurf, \
         предложено, черновик, 提议, 草案, 提案中",
    ),
    (Stage::Tentative, "assumed, wip, preliminary, provisional, tentative, experimental, trial"),
    (
        Stage::Accepted,
        "accepted, approved, adopted, agreed, decided, ratified, amended, implementable, implementing, partially accepted, accepté, \
         acceptée, aceptado, aceptada, aceito, aceita, accettato, akzeptiert, angenommen, принято, \
         已接受, 已采纳, 承認済み, 承認",
    ),
    (
        Stage::InForce,
        "settled, active, final, current, stable, published, verified, confirmed, living, \
         recommended, in force, in effect",
    ),
    (
        Stage::Finished,
        "implemented, partially implemented, done, complete, completed, finished, shipped, \
         released, merged, resolved, fixed",
    ),
    (
        Stage::Superseded,
        "superseded, superceded, superseeded, deprecated, depricated, defunct, obsolete, obsoleted, replaced, retired, \
         archived, outdated, inactive, discontinued, expired, deleted, removed, reverted, reversed, revoked, \
         repealed, unrecommended, rescinded, no longer used, no longer in use, no longer valid, no longer applicable, \
         no longer applies, no longer relevant, no longer current, no longer active, \
         no longer in effect, no longer in force, remplacé, remplacée, obsolète, reemplazado, \
         reemplazada, obsoleto, obsoleta, substituído, substituída, sostituito, ersetzt, veraltet, \
         заменено, устарело, 已废弃, 已取代, 廃止, 非推奨",
    ),
    (
        Stage::Rejected,
        "disproven, disproved, refuted, rejected, declined, withdrawn, retracted, abandoned, \
         dropped, dead, cancelled, canceled, wont do, wont fix, rejeté, rejetée, rechazado, \
         rechazada, rejeitado, rejeitada, rifiutato, abgelehnt, отклонено, 已拒绝, 却下",
    ),
];

impl Stage {
    /// What a word or a short phrase means in most people's notes, however it is cased or joined.
    pub fn meant_by(words: &str) -> Option<Self> {
        static STAGES: LazyLock<HashMap<String, Stage>> = LazyLock::new(|| {
            let each = |(stage, list): (Stage, &'static str)| {
                list.split(", ").map(move |words| (letters(words), stage))
            };
            WORDS.into_iter().flat_map(each).collect()
        });
        STAGES.get(&letters(words)).copied()
    }

    pub fn status(self) -> Status {
        match self {
            Self::Proposed | Self::Tentative => Status::Assumed,
            Self::Accepted | Self::InForce | Self::Finished => Status::Settled,
            Self::Superseded => Status::Superseded,
            Self::Rejected => Status::Disproven,
        }
    }
}

fn letters(words: &str) -> String {
    let is_joint = |c: &char| c.is_whitespace() || matches!(c, '-' | '_' | '\'' | '’');
    words.chars().filter(|c| !is_joint(c)).flat_map(char::to_lowercase).collect()
}
