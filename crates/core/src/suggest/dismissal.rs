//! A suggestion that somebody has turned down.
//!
//! Each is a small file of its own, named after the two texts. So two branches never conflict, a
//! rename keeps it, and it stops applying when either text changes.

use super::Relation;
use crate::corpus::{Corpus, Ix};
use crate::model::Fingerprint;
use crate::model::prose::one_line;

const FOLDER: &str = ".dismissed";

pub struct Dismissal {
    /// From the folder of the store.
    pub path: String,
}

impl Dismissal {
    pub fn of(corpus: &Corpus, relation: Relation, entry: Ix, other: Ix) -> Self {
        Self::between(relation, text_of(corpus, entry), text_of(corpus, other))
    }

    /// It outlasts edits to the code, which are what the anchor was turned down for flagging.
    pub fn of_anchor(corpus: &Corpus, entry: Ix, anchor: &str) -> Self {
        Self::between(Relation::Anchor, text_of(corpus, entry), Fingerprint::of(anchor, ""))
    }

    fn between(relation: Relation, entry: Fingerprint, other: Fingerprint) -> Self {
        let kind = match relation {
            Relation::Premise => "premise",
            Relation::Replacement => "replacement",
            Relation::Anchor => "anchor",
        };
        Self { path: format!("{FOLDER}/{kind}-{entry}-{other}.txt") }
    }

    /// What the file says, for whoever reads the diff. It has no date and no author, so that two
    /// people who dismiss the same pair write the same bytes.
    pub fn contents(entry: &str, relation: Relation, other: &str) -> String {
        one_line(&format!("Dismissed: {entry} {} {other}", relation.verb())) + "\n"
    }
}

/// An entry with no title and no body has only its id to tell it from others.
fn text_of(corpus: &Corpus, ix: Ix) -> Fingerprint {
    let fingerprint = corpus[ix].fingerprint;
    if fingerprint.has_words() { fingerprint } else { Fingerprint::of(corpus.name(ix).key(), "") }
}
