//! What Git can tell about a flag that the files cannot.

use strata_code::anchor::Pinned;
use strata_code::workdir::key_of;
use strata_core::corpus::Ix;
use strata_core::model::{Anchor, CodePin, Fingerprint};
use strata_core::sweep::{Cause, CauseKind};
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
    /// Changed the code from what was pinned. It now lies at the anchor, if anywhere.
    Code(&'v CodePin, Option<&'v Anchor>),
    /// Changed a folder, a glob or a pattern's lines from what was pinned.
    Area(&'v CodePin),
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
        (CauseKind::Code, _) => view
            .code_of(ix)
            .filter(|(_, fate)| !fate.is_same())
            .map(|(pin, fate)| {
                if pin.print.is_area {
                    Question::Area(pin)
                } else {
                    Question::Code(pin, fate.place())
                }
            })
            .collect(),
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
            Self::Code(_, Some(now)) => now.path.clone(),
            Self::Code(_, None) | Self::Area(_) => {
                self.pinned().map(|pinned| pinned.anchor.path).unwrap_or_default()
            }
        }
    }

    pub fn pinned(&self) -> Option<Pinned> {
        match self {
            Self::Code(pin, _) | Self::Area(pin) => Pinned::of(pin),
            _ => None,
        }
    }

    pub fn is_about_a_pin(&self) -> bool {
        matches!(self, Self::Edit(..) | Self::Code(..) | Self::Area(_))
    }

    /// For a question about an entry, whether this version of its file is from before the thing was done.
    pub fn is_before(&self, view: &View, path: &str, bytes: &[u8]) -> bool {
        let then = syntax::read(path, bytes, &view.config);
        match *self {
            Self::Claim(ix) => then.wording != view.corpus[ix].wording,
            Self::Status(ix) => then.status != view.corpus[ix].status,
            Self::Stamp(_) => !then.stamped,
            Self::Edit(_, pinned) => then.says(pinned),
            Self::Code(..) | Self::Area(_) => false,
        }
    }

    /// Where its answer is cached, and a hash of all else that the answer depends on.
    pub fn cache_keys(&self, view: &View) -> (u64, u64) {
        let (kind, path) = (std::mem::discriminant(self), self.path(view));
        match *self {
            Self::Claim(ix) => (key_of((kind, path)), key_of(view.corpus[ix].fingerprint)),
            Self::Status(ix) => {
                (key_of((kind, path)), key_of(view.corpus[ix].status.map(|status| status.name())))
            }
            Self::Stamp(_) => (key_of((kind, path)), 0),
            Self::Edit(_, pinned) => (key_of((kind, path, pinned)), 0),
            Self::Code(pin, _) | Self::Area(pin) => (key_of((kind, path, pin)), 0),
        }
    }
}
