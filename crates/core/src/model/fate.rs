//! What has become of pinned code.

use serde::{Deserialize, Serialize};

use super::{Anchor, CodePin};

/// Each anchor here names the code as it lies now.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fate {
    Same(Anchor),
    Changed(Anchor),
    /// It was edited, but not in its focus: the part that its claim speaks of.
    ChangedElsewhere(Anchor),
    Lost,
    /// It has left its file. There is a copy, but no history to say whether it was moved there.
    PerhapsMoved(Anchor),
    /// This clone cannot read it, so it is not known to be either changed or unchanged.
    Unseen,
}

/// What was done to code that is no longer as it was pinned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CodeChange {
    Edited,
    /// To another file, and edited too. Code that has only moved raises no flag.
    Moved,
    /// Perhaps moved and edited too.
    Renamed,
    Deleted,
}

impl Fate {
    /// Where the code is known to lie.
    pub fn place(&self) -> Option<&Anchor> {
        match self {
            Self::Same(anchor) | Self::Changed(anchor) | Self::ChangedElsewhere(anchor) => {
                Some(anchor)
            }
            Self::Lost | Self::PerhapsMoved(_) | Self::Unseen => None,
        }
    }

    pub fn is_same(&self) -> bool {
        matches!(self, Self::Same(_))
    }

    /// `None` unless something is known to have been done. `Drift` says whether that raises a flag.
    pub fn change(&self, pin: &CodePin) -> Option<CodeChange> {
        match self {
            Self::Changed(now) | Self::ChangedElsewhere(now) => {
                Some(match Anchor::parse(&pin.anchor) {
                    Ok(was) if was.symbol() != now.symbol() => CodeChange::Renamed,
                    Ok(was) if was.path != now.path => CodeChange::Moved,
                    _ => CodeChange::Edited,
                })
            }
            Self::Lost => Some(CodeChange::Deleted),
            Self::Same(_) | Self::PerhapsMoved(_) | Self::Unseen => None,
        }
    }
}

impl CodeChange {
    /// The words that follow the anchor in a sentence.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Edited => "was edited",
            Self::Moved => "was moved and edited",
            Self::Renamed => "was renamed",
            Self::Deleted => "was deleted",
        }
    }
}
