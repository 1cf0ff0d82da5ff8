//! What Git can tell about a flag that the files cannot.

use strata_code::anchor::Pinned;
use strata_code::workdir::key_of;
use strata_core::corpus::Ix;
use strata_core::model::Fingerprint;
use strata_core::sweep::{Cause, CauseKind, Drifted};
use strata_core::syntax;

use crate::View;

/// Each asks which commit did a thing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question<'v> {
    /// Gave the claim its present words.
    Claim(Ix),
    Status(Ix),
    Stamp(Ix),
    /// Changed the claim from what was pinned.
    Edit(Ix, Fingerprint),
    /// Changed the code from what was pinned.
    Code(&'v Drifted),
}

/// What Git must be asked, where the files do not say when a cause arose.
pub fn questions<'v>(view: &'v View, ix: Ix, cause: &Cause) -> Vec<Question<'v>> {
    let corpus = &view.corpus;
    let pinned = |premise: Ix| -> Option<Fingerprint> {
        let (_, written) = corpus.edges(ix).find(|(edge, _)| *edge == premise)?;
        Some(corpus.pin(ix, premise, written)?.fingerprint)
            .filter(|pinned| !corpus[premise].says(*pinned))
    };
    match (cause.kind, cause.entry.filter(|premise| corpus.is_own(*premise))) {
        (CauseKind::Code, _) => view.drift.changed(ix).map(Question::Code).collect(),
        (CauseKind::Edited, Some(premise)) => {
            vec![
                pinned(premise)
                    .map_or(Question::Status(premise), |pinned| Question::Edit(premise, pinned)),
            ]
        }
        (CauseKind::Superseded | CauseKind::Disproven, Some(premise))
            if corpus.dating(premise).closed.is_none() =>
        {
            vec![Question::Status(premise)]
        }
        (CauseKind::Stamped | CauseKind::Missing, _) => vec![Question::Stamp(ix)],
        (CauseKind::Superseded | CauseKind::Disproven | CauseKind::Edited, _) => Vec::new(),
        (CauseKind::Reworded, _) => {
            let judged = corpus[ix].log.iter().rev().find_map(|line| line.text);
            Vec::from_iter(judged.map(|judged| Question::Edit(ix, judged)))
        }
        (CauseKind::Revived | CauseKind::Expired | CauseKind::Upstream | CauseKind::Overdue, _) => {
            Vec::new()
        }
    }
}

impl Question<'_> {
    /// The file whose history has the answer.
    pub fn path(&self, view: &View) -> String {
        match *self {
            Self::Claim(ix) | Self::Status(ix) | Self::Stamp(ix) | Self::Edit(ix, _) => {
                view.corpus[ix].path.to_string()
            }
            Self::Code(drifted) => {
                let now =
                    drifted.fate.place().cloned().or(self.pinned().map(|pinned| pinned.anchor));
                now.map(|anchor| anchor.path).unwrap_or_default()
            }
        }
    }

    pub fn pinned(&self) -> Option<Pinned> {
        match self {
            Self::Code(drifted) => Pinned::of(&drifted.pin),
            _ => None,
        }
    }

    pub fn is_about_a_pin(&self) -> bool {
        matches!(self, Self::Edit(..) | Self::Code(..))
    }

    /// For a question about an entry, whether this version of its file is from before the thing was done.
    pub fn is_before(&self, view: &View, path: &str, bytes: &[u8]) -> bool {
        let then = syntax::read(path, bytes, &view.config);
        match *self {
            Self::Claim(ix) => then.wording != view.corpus[ix].wording,
            Self::Status(ix) => then.status != view.corpus[ix].status,
            Self::Stamp(_) => !then.stamped,
            Self::Edit(_, pinned) => then.says(pinned),
            Self::Code(..) => false,
        }
    }

    /// A hash of all that its answer depends on, apart from the file's history.
    pub fn key(&self, view: &View) -> u64 {
        let kind = std::mem::discriminant(self);
        match *self {
            Self::Claim(ix) => key_of((kind, view.corpus[ix].wording)),
            Self::Status(ix) => key_of((kind, view.corpus[ix].status.map(|status| status.name()))),
            Self::Stamp(_) => key_of(kind),
            Self::Edit(_, pinned) => key_of((kind, pinned)),
            Self::Code(drifted) => key_of(&drifted.pin),
        }
    }
}
