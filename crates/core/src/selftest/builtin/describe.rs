//! An entry in words, with all that a reader needs before relying on it.

use super::Reads;
use crate::corpus::Ix;
use crate::model::prose::{excerpt, one_line, some_of};
use crate::sweep::Cause;

const BODY_CHARS: usize = 2000;

pub fn describe(reads: &Reads, ix: Ix) -> String {
    let (corpus, entry) = (reads.corpus, &reads.corpus[ix]);
    let title = entry.title.trim_end_matches('.');
    let mut sentences = vec![
        format!("[{}, {}] {title}.", corpus.name(ix), corpus.standing(ix)),
        excerpt(&(reads.body)(ix), BODY_CHARS),
        format!("Source: {}.", some_of(&entry.source, 5)),
    ];
    let dating = corpus.dating(ix);
    let dates = [
        ("Valid from", dating.valid_from),
        ("Valid until", dating.valid_to),
        ("Recorded", entry.recorded),
    ];
    for (label, date) in dates {
        if let Some(date) = date {
            sentences.push(format!("{label} {date}."));
        }
    }
    if let Some(reason) = entry.why_buried() {
        sentences.push(format!("Buried because: {reason}."));
    }
    if reads.flags.needs_review(ix) {
        let causes = Cause::summary(reads.flags.causes(ix));
        sentences.push(format!("It is flagged and needs review: {causes}."));
    }
    one_line(&sentences.join(" "))
}
