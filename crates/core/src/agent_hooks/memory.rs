//! What Strata remembers of a session from one event to the next, so that it says nothing twice.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::corpus::{Corpus, Ix};
use crate::ledger::event::Retrieval;
use crate::model::Id;
use crate::sweep::{Cause, Flags};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SessionMemory {
    /// A hash of each cause of each flag, as of the last look, sorted. Absent before the first.
    known_causes: Option<Vec<u64>>,
    /// The entries that came to be flagged while the agent was at work.
    pub raised: BTreeSet<Id>,
    /// Whether the agent was asked to judge those.
    pub has_asked: bool,
    /// The conversation was compacted, and the client could take no briefing at the time.
    pub is_briefing_due: bool,
    /// By subagent, since each has a conversation of its own. The main agent's name is empty.
    listeners: BTreeMap<String, Listener>,
    /// The session's attempt in the ledger.
    pub attempt: Option<String>,
    pub is_attempt_started: bool,
    /// Rows that are not yet in the attempt's file.
    pub unrecorded: Vec<Retrieval>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Listener {
    /// Every entry that it was ever sent in a note.
    ever_sent: BTreeSet<Id>,
    /// Those that are still in its conversation, each with a hash of what it then said.
    in_mind: BTreeMap<Id, u64>,
}

impl SessionMemory {
    /// Gives the entries that have a cause which they lacked at the last look. At the first look
    /// there is nothing to compare with, and that is `None`.
    pub fn look_at_flags(&mut self, corpus: &Corpus, flags: &Flags) -> Option<Vec<Ix>> {
        let (mut causes, mut newly_flagged) = (Vec::new(), Vec::new());
        let known = self.known_causes.as_deref().unwrap_or_default();
        for entry in flags.flagged(corpus) {
            let mut is_new = false;
            for cause in flags.causes(entry) {
                let hash = hash_of(&corpus[entry].id, std::slice::from_ref(cause), &[]);
                is_new |= known.binary_search(&hash).is_err();
                causes.push(hash);
            }
            newly_flagged.extend(is_new.then_some(entry));
        }
        causes.sort_unstable();
        self.known_causes.replace(causes).map(|_| newly_flagged)
    }

    pub fn was_ever_sent(&self, listener: &str, entry: &Id) -> bool {
        self.listeners.get(listener).is_some_and(|listener| listener.ever_sent.contains(entry))
    }

    /// Whether the listener has this entry in its conversation, as it stands now.
    pub fn has_in_mind(&self, listener: &str, corpus: &Corpus, flags: &Flags, entry: Ix) -> bool {
        let in_mind = self.listeners.get(listener).map(|listener| &listener.in_mind);
        let then = in_mind.and_then(|in_mind| in_mind.get(&corpus.name(entry)));
        then == Some(&state_of(corpus, flags, entry))
    }

    pub fn note_sent(&mut self, listener: &str, corpus: &Corpus, flags: &Flags, entry: Ix) {
        let listener = self.listeners.entry(listener.into()).or_default();
        listener.ever_sent.insert(corpus.name(entry));
        listener.in_mind.insert(corpus.name(entry), state_of(corpus, flags, entry));
    }

    /// After compaction, a file's claims are worth sending again.
    pub fn note_compaction(&mut self, listener: &str) {
        if let Some(listener) = self.listeners.get_mut(listener) {
            listener.in_mind.clear();
        }
    }
}

fn state_of(corpus: &Corpus, flags: &Flags, entry: Ix) -> u64 {
    let state = format!("{}@{}", corpus.standing(entry), corpus[entry].fingerprint);
    hash_of(&corpus[entry].id, flags.causes(entry), state.as_bytes())
}

/// The same in every process, unlike the hashers of the standard library.
fn hash_of(entry: &Id, causes: &[Cause], more: &[u8]) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(entry.as_str().as_bytes());
    for cause in causes {
        let premise = cause.premise.as_ref().map_or("", Id::as_str);
        for part in ["\0", cause.kind.name(), "\0", premise] {
            hasher.update(part.as_bytes());
        }
    }
    hasher.update(more);
    hasher.digest()
}
