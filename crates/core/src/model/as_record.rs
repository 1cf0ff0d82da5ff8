//! What a note says of its own life as a record, besides its status and its edges.

use serde::{Deserialize, Serialize};

use super::{Act, Entry, Id, Status, Text};

/// How much of a record some words put an end to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ending {
    /// All of it, unless the words were meant otherwise.
    Perhaps,
    InPart,
    Whole,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AsRecord {
    /// The word by which the note or its folder gives its status. It is empty if neither does.
    pub status_word: Text,
    /// Words that fall short of burying it. Each gives a caution.
    pub doubts: Vec<(Ending, Text)>,
    /// The notes that it falls short of burying.
    pub doubted: Vec<(Ending, Id)>,
    /// The edges that were read from a sentence, a title or a web address. It is no fault if one of
    /// them leads to no note, and no command moves one.
    pub loose_edges: Vec<Id>,
}

impl AsRecord {
    /// Whether its own words say so.
    pub fn has_ended_in_part(&self) -> bool {
        self.doubts.iter().any(|(ending, _)| *ending == Ending::InPart)
    }
}

impl Entry {
    pub fn as_record(&self) -> &AsRecord {
        static NOTHING: AsRecord = AsRecord {
            status_word: Text::const_new(""),
            doubts: Vec::new(),
            doubted: Vec::new(),
            loose_edges: Vec::new(),
        };
        self.record.as_deref().unwrap_or(&NOTHING)
    }

    pub fn as_record_mut(&mut self) -> &mut AsRecord {
        self.record.get_or_insert_default()
    }

    /// Whether it is enough for this note to say that it supersedes another. It is not where the note
    /// calls itself a proposal, or was rejected.
    pub fn has_been_in_force(&self) -> bool {
        let word = &self.as_record().status_word;
        match self.status {
            _ if !self.is_linked_as_file || word.is_empty() => true,
            Some(Status::Settled) => true,
            Some(Status::Assumed) => word.parse() == Ok(Status::Assumed),
            Some(Status::Superseded) => self.status_before_burial() != Some(Status::Assumed),
            Some(Status::Disproven) | None => false,
        }
    }

    /// `None` where its log does not tell.
    pub fn status_before_burial(&self) -> Option<Status> {
        self.log.iter().rfind(|line| line.act.is_burial())?.was?.status
    }

    /// Takes the status that its folder, or a file beside it, gives a note by a `word`. People move a
    /// note to `rejected/` and leave its own status as it was, so a dead one outranks that.
    pub fn take_status_from(&mut self, place: &str, word: &str, status: Status, has_own: bool) {
        let last = self.log.iter().rfind(|line| line.act.is_burial() || line.act == Act::Reopen);
        let reopened_from = last.filter(|line| line.act == Act::Reopen).map(|line| line.was);
        // It may have been reopened where it lies, or have been sent back there since.
        let may_be_outranked =
            reopened_from.is_some_and(|was| was.is_none_or(|was| was.status == Some(status)));
        if !status.is_live() && may_be_outranked {
            let doubt = (Ending::Perhaps, format!("{place} says {word}").into());
            if !self.as_record().doubts.contains(&doubt) {
                self.as_record_mut().doubts.push(doubt);
            }
        } else if !has_own || !status.is_live() && self.status < Some(status) {
            self.status = Some(status);
            self.as_record_mut().status_word = word.into();
        }
    }
}
