//! Works out each entry's credit from short digests of the attempts, since a search cannot afford
//! to read the whole ledger.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Attempt, Evidence, Tally};
use crate::corpus::{Corpus, Ix};
use crate::model::{Fingerprint, Id};

/// An entry that matched this many tasks, and was ignored in all of them, ranks lower.
const IGNORED_TIMES: usize = 8;
/// The credit of such an entry, which takes a quarter off its score.
const IGNORED_CREDIT: f32 = -0.5;

/// The rows of one attempt that bear on credit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Digest(Vec<JudgedRow>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct JudgedRow {
    entry: Id,
    fingerprint: Fingerprint,
    evidence: Evidence,
    /// It was shown for matching the task, and not as part of a general briefing or beside a match.
    was_a_match: bool,
}

impl Digest {
    pub fn of(attempt: &Attempt, threshold: f64) -> Self {
        let rows = attempt.rows.iter().map(|row| JudgedRow {
            entry: row.retrieval.entry.clone(),
            fingerprint: row.retrieval.fingerprint,
            evidence: Evidence::new(row.followed(threshold), attempt.finish.as_ref()),
            was_a_match: row.retrieval.similarity > 0.0,
        });
        Self(rows.filter(|row| row.evidence.is_judged()).collect())
    }

    pub fn followed(&self) -> impl Iterator<Item = &Id> {
        self.0.iter().filter(|row| row.evidence.is_followed()).map(|row| &row.entry)
    }
}

/// The credit that the ranker gives each entry. Those whose credit is zero are left out.
pub fn credits(corpus: &Corpus, digests: &[Digest]) -> HashMap<Ix, f32> {
    let mut records = HashMap::<Ix, (Tally, usize)>::default();
    for row in digests.iter().flat_map(|digest| &digest.0) {
        let Ok(entry) = corpus.find(&row.entry) else { continue };
        let is_present_text = row.fingerprint == corpus[entry].fingerprint;
        let (tally, matches) = records.entry(entry).or_default();
        tally.add(row.evidence, is_present_text);
        *matches += usize::from(row.was_a_match && is_present_text);
    }
    let mut credits = HashMap::default();
    for (entry, (tally, matches)) in records {
        let is_always_ignored = tally.followed == 0 && matches >= IGNORED_TIMES;
        let credit = if is_always_ignored { IGNORED_CREDIT } else { tally.credit() as f32 };
        if credit != 0.0 {
            credits.insert(entry, credit);
        }
    }
    credits
}
