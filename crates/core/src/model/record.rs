//! What a line of the log records about flags.
//!
//! A stamp and a status are single values, and Git can merge a change to either away. Lines of a
//! log are only ever added, so whatever must outlast a merge is written there as well.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::prose::excerpt;
use super::{CauseKind, Date, Id};

/// The event that set a flag off, however far upstream it happened.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RootCause {
    /// The day it happened, where that is on record. It comes first so that the oldest sorts first.
    pub since: Option<Date>,
    #[serde(rename = "cause")]
    pub kind: CauseKind,
    /// The entry that it happened to.
    pub premise: Option<Id>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlagRecord {
    /// The root causes that the act dealt with. Version 0.1.0 did not list them.
    pub causes: Option<Vec<RootCause>>,
    /// There were too many causes to list them all.
    pub more: bool,
    /// The entries that stay flagged for those causes, though the graph no longer shows why.
    pub left: Vec<Id>,
    /// The entries that a cascade judged along with this one.
    pub cleared: Vec<Id>,
    /// The day of each burial that the act took back. Version 0.1.0 did not list them.
    pub undoes: Option<Vec<Date>>,
}

impl FlagRecord {
    pub fn causes(&self) -> &[RootCause] {
        self.causes.as_deref().unwrap_or_default()
    }
}

impl fmt::Display for RootCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let premise = self.premise.as_ref().map(|id| excerpt(id.as_str(), 100)).unwrap_or_default();
        match self.kind {
            // These two are worded for the entry that has them, which here is the premise.
            CauseKind::Stamped => write!(f, "{premise} was stamped for review")?,
            CauseKind::Revived => write!(f, "{premise} was buried")?,
            kind => f.write_str(&kind.clause(&premise))?,
        }
        match self.since {
            Some(day) => write!(f, " ({day})"),
            None => Ok(()),
        }
    }
}
