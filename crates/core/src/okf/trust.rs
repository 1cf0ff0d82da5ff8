//! Who wrote an entry's present words and who has confirmed it, in the terms of the format.

use super::instant;
use crate::model::{Act, Date, Entry};
use crate::syntax::Data;

/// The last change to an entry's words that Git knows of.
pub struct Authorship {
    pub author: String,
    /// Absent where the words are as they were first recorded.
    pub changed: Option<Date>,
}

/// The log is preferred where it is as recent, since it tells an agent from the person who committed.
pub(super) fn generated(entry: &Entry, in_git: &Authorship) -> Data {
    let amendment = entry.log.iter().rfind(|line| line.act == Act::Amend);
    let amendment = amendment.filter(|line| line.date >= in_git.changed && !line.by.is_empty());
    let (by, at) = match (amendment, &entry.channel) {
        (Some(line), _) => (actor(&line.by), line.date),
        (None, Some(channel)) => (format!("process:{channel}"), in_git.changed),
        (None, None) => (actor(&in_git.author), in_git.changed),
    };
    Data::map([("by", Some(by.into())), ("at", at.max(entry.recorded).map(instant))])
}

pub(super) fn verified(entry: &Entry) -> Data {
    let confirmations = entry.log.iter().filter(|line| {
        matches!(line.act, Act::Holds | Act::Settle | Act::Proved) && !line.by.is_empty()
    });
    Data::list(confirmations.map(|line| {
        Data::map([("by", Some(actor(&line.by).into())), ("at", line.date.map(instant))])
    }))
}

/// The format wants an agent's version, which the log does not have.
fn actor(name: &str) -> String {
    match name.strip_prefix("agent:") {
        Some(agent) => format!("{agent}/unknown"),
        None => format!("human:{name}"),
    }
}
