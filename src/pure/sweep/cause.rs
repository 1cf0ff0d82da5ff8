//! One reason for a flag.

use std::fmt;

use serde::Serialize;

use crate::pure::corpus::Ix;
use crate::pure::model::Id;
use crate::pure::model::prose::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CauseKind {
    Superseded,
    Disproven,
    Expired,
    Missing,
    Upstream,
    Stamped,
    Edited,
    Code,
    Overdue,
}

impl CauseKind {
    /// Doubt travels to what rests on the entry, and is stamped. The other causes only ask.
    pub fn is_doubt(self) -> bool {
        self <= Self::Stamped
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Superseded => "superseded",
            Self::Disproven => "disproven",
            Self::Expired => "expired",
            Self::Missing => "missing",
            Self::Upstream => "upstream",
            Self::Stamped => "stamped",
            Self::Edited => "edited",
            Self::Code => "code",
            Self::Overdue => "overdue",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cause {
    #[serde(rename = "cause")]
    pub kind: CauseKind,
    pub premise: Option<Id>,
    /// The premise's entry, where it has one.
    #[serde(skip)]
    pub entry: Option<Ix>,
}

impl Cause {
    /// The first few causes as one clause.
    pub fn summary(causes: &[Self]) -> String {
        crate::pure::model::prose::some_of(causes, 3)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let premise = self.premise.as_ref().map(|id| excerpt(id.as_str(), 100)).unwrap_or_default();
        match self.kind {
            CauseKind::Superseded | CauseKind::Disproven | CauseKind::Edited => {
                write!(f, "premise {premise} was {}", self.kind.name())
            }
            CauseKind::Expired => write!(f, "premise {premise} has expired"),
            CauseKind::Missing => write!(f, "premise {premise} is missing"),
            CauseKind::Upstream => write!(f, "upstream premise {premise} is in doubt"),
            CauseKind::Stamped => write!(f, "stamped by a sweep and not yet judged"),
            CauseKind::Code => write!(f, "the code it describes has changed"),
            CauseKind::Overdue => write!(f, "its review is overdue"),
        }
    }
}
