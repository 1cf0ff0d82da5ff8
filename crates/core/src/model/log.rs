//! The record of judgments that an entry carries.

use serde::{Deserialize, Serialize};

use super::{Act, Date, Fingerprint, FlagRecord, Id, Status, Text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine {
    pub date: Option<Date>,
    pub act: Act,
    pub by: Text,
    pub why: Text,
    /// The premises that the act moved an edge away from.
    pub moved_from: Vec<Id>,
    /// The words that were proved, judged, or written by an amendment that followed a judgment.
    pub text: Option<Fingerprint>,
    /// The status and dates that the act replaced. Keeping them means that what was known on a past
    /// day never changes.
    pub was: Option<Dating>,
    pub flags: Option<Box<FlagRecord>>,
    /// The hash in the name of the file that it was first kept in, if it was made on a branch.
    pub filed_as: Option<Fingerprint>,
}

/// All that the two clocks read of an entry, apart from the day it was recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dating {
    pub status: Option<Status>,
    pub valid_from: Option<Date>,
    pub valid_to: Option<Date>,
    pub closed: Option<Date>,
}
