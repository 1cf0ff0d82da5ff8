//! One reason for a flag.

use std::fmt;

use serde::Serialize;

use crate::corpus::Ix;
use crate::model::prose::excerpt;
use crate::model::{CauseKind, Id, RootCause};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cause {
    #[serde(rename = "cause")]
    pub kind: CauseKind,
    pub premise: Option<Id>,
    /// The premise's entry, where it has one.
    #[serde(skip)]
    pub entry: Option<Ix>,
    /// What the log remembers of it, where the graph no longer shows it.
    #[serde(skip)]
    pub set_off_by: Option<Box<RootCause>>,
}

impl Cause {
    /// A cause that names no premise.
    pub fn of_itself(kind: CauseKind) -> Self {
        Self { kind, premise: None, entry: None, set_off_by: None }
    }

    /// The first few causes as one clause.
    pub fn summary(causes: &[Self]) -> String {
        crate::model::prose::some_of(causes, 3)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(root) = &self.set_off_by {
            return write!(f, "not judged since {root}");
        }
        let premise = self.premise.as_ref().map(|id| excerpt(id.as_str(), 100)).unwrap_or_default();
        f.write_str(&self.kind.clause(&premise))
    }
}
