//! What people have done to an ingested entry, which neither a later run nor a wipe may undo.

use strata_core::corpus::{Corpus, Ix};
use strata_core::model::{Act, Entry, Id, LogLine, Seal, Status};

const WIPE_REASON: (&str, &str) = ("The channel ", " was wiped");

/// The reason in each line that a wipe adds to a log.
pub fn wipe_reason(channel: &Id) -> String {
    format!("{}{channel}{}", WIPE_REASON.0, WIPE_REASON.1)
}

fn is_by_a_person(line: &LogLine) -> bool {
    let is_by_wipe = line.why.starts_with(WIPE_REASON.0) && line.why.ends_with(WIPE_REASON.1);
    line.act != Act::Ingest && !is_by_wipe
}

/// Whether the entry holds anything that ingesting its source again would not bring back.
pub fn has_a_persons_work(corpus: &Corpus, ix: Ix) -> bool {
    let entry = &corpus[ix];
    let Some(seal) = entry.seal.as_deref() else { return true };
    let is_replaced_by_hand = corpus.successors(ix).iter().any(|new| corpus[*new].seal.is_none());
    seal.text != entry.fingerprint
        || entry.log.iter().any(is_by_a_person)
        || is_replaced_by_hand
        || has_typed_status(entry, seal)
}

/// Whether somebody typed another status or an end into the file. The seal is only a hash, and other
/// commands change its links too, so a difference from it is not enough.
fn has_typed_status(entry: &Entry, seal: &Seal) -> bool {
    if Seal::over(seal.item, entry).state == seal.state {
        return false;
    }
    let is_over = entry.valid_to.is_some() || !entry.status.is_some_and(Status::is_live);
    let was_ingested_as = |status| {
        Seal::over(seal.item, &Entry { status: Some(status), ..entry.clone() }).state == seal.state
    };
    is_over || Status::ALL.into_iter().any(was_ingested_as)
}

/// Whether a person took back its burial, so that its source must not bury it again.
pub fn was_reopened(entry: &Entry) -> bool {
    entry.status.is_some_and(Status::is_live)
        && entry.log.iter().any(|line| line.act == Act::Reopen && is_by_a_person(line))
}
