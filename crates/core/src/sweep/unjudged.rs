//! Flags that have outlived their cause.
//!
//! When a premise is judged or reopened, or an edge is dropped, the graph stops showing why an
//! entry was flagged. The act's log line then lists that entry under `left`, with the root causes.
//! The entry stays flagged until one of its own judgments lists the same causes, whichever branches
//! the two lines were written on and whatever a merge did to the stamp.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::corpus::{Corpus, Ix};
use crate::model::{Act, Date, Id, LogLine, RootCause};

/// A cause that an entry was left with, and has not been judged against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unjudged {
    pub cause: RootCause,
    left_on: Option<Date>,
    /// The place in the entry's own log of the amendment that hid the cause, if one did.
    amendment: Option<usize>,
}

impl Unjudged {
    /// Whether the cause was the entry's own, rather than passed down by a premise that now holds.
    pub fn is_its_own(&self) -> bool {
        self.amendment.is_some()
    }

    fn is_answered_by(&self, judgment: &LogLine, place: usize) -> bool {
        // A question can come up twice in one day, and only the order of the lines tells them apart.
        if !self.cause.kind.is_doubt() && self.amendment.is_some_and(|asked| place < asked) {
            return false;
        }
        let record = judgment.flags.as_deref();
        let is_listed = record.is_some_and(|record| record.causes().contains(&self.cause));
        let lists_nothing = record.is_none_or(|record| record.causes.is_none());
        let is_sweeping =
            record.is_some_and(|record| record.more) || judgment.act == Act::Holds && lists_nothing;
        is_listed || is_sweeping && judgment.date.is_none_or(|day| self.left_on <= Some(day))
    }
}

/// For each entry that has any, its unjudged causes, oldest first.
pub(super) fn find(corpus: &Corpus) -> HashMap<Ix, Vec<Unjudged>> {
    let with_a_log: Vec<Ix> = corpus.par_all().filter(|ix| !corpus[*ix].log.is_empty()).collect();
    let mut unjudged = HashMap::default();
    for &ix in &with_a_log {
        add_those_left_by(corpus, ix, &mut unjudged);
    }
    if unjudged.is_empty() {
        return unjudged;
    }
    for &ix in &with_a_log {
        remove_those_judged_by(corpus, ix, &mut unjudged);
    }
    unjudged.retain(|_, causes| !causes.is_empty());
    for causes in unjudged.values_mut() {
        // Where a cause was left twice, the one that a cascade may not clear is kept.
        causes.sort_by(|a, b| (&a.cause, b.amendment).cmp(&(&b.cause, a.amendment)));
        causes.dedup_by(|a, b| a.cause == b.cause);
    }
    unjudged
}

fn add_those_left_by(corpus: &Corpus, author: Ix, unjudged: &mut HashMap<Ix, Vec<Unjudged>>) {
    for (place, line) in corpus[author].log.iter().enumerate() {
        let Some(record) = &line.flags else { continue };
        for ix in entries_named(corpus, author, &record.left) {
            let amendment = (ix == author && line.act == Act::Amend).then_some(place);
            for cause in record.causes() {
                if cause.kind.is_doubt() || amendment.is_some() {
                    let left = Unjudged { cause: cause.clone(), left_on: line.date, amendment };
                    unjudged.entry(ix).or_default().push(left);
                }
            }
        }
    }
}

fn remove_those_judged_by(corpus: &Corpus, author: Ix, unjudged: &mut HashMap<Ix, Vec<Unjudged>>) {
    for (place, line) in corpus[author].log.iter().enumerate() {
        if line.act != Act::Holds && !line.act.is_burial() {
            continue;
        }
        if let Some(causes) = unjudged.get_mut(&author) {
            causes.retain(|cause| !cause.is_answered_by(line, place));
        }
        let Some(record) = &line.flags else { continue };
        for ix in entries_named(corpus, author, &record.cleared) {
            if let Some(causes) = unjudged.get_mut(&ix) {
                causes.retain(|cause| cause.is_its_own() || !cause.is_answered_by(line, place));
            }
        }
    }
}

/// The entries that some ids in the log of `author` mean. An id that several files share could
/// flag the wrong one, so it counts only where it is the author's own.
fn entries_named(corpus: &Corpus, author: Ix, ids: &[Id]) -> impl Iterator<Item = Ix> {
    ids.iter().filter_map(move |id| match corpus.resolve(author, id) {
        _ if *id == corpus[author].id => Some(author),
        Ok(ix)
            if corpus.scope_of(ix) == corpus.scope_of(author)
                && corpus.namesakes(ix).is_empty() =>
        {
            Some(ix)
        }
        _ => None,
    })
}
