//! Lets the ledger move an entry up or down in a ranking.

use foldhash::HashMap;

use super::score::Scored;
use crate::corpus::{Corpus, Ix};

/// Full credit raises a score by this share of it, and full discredit lowers it as much.
const CREDIT: f32 = 0.5;

/// Only current entries are moved. Credit changes the order of hits, and never whether something
/// was found.
pub fn add_credit(corpus: &Corpus, scored: &mut [Scored], credits: &HashMap<Ix, f32>) {
    for hit in scored {
        if let Some(credit) = credits.get(&hit.entry).filter(|_| corpus.is_current(hit.entry)) {
            hit.parts.credit = CREDIT * credit;
            hit.score *= 1.0 + hit.parts.credit;
        }
    }
}
