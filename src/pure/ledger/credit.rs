//! Works out each entry's credit from short digests of the attempts, since a search cannot afford
//! to read the whole ledger.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Attempt, Evidence, Tally};
use crate::pure::corpus::{Corpus, Ix};
use crate::pure::model::{Fingerprint, Id};

/// The rows of one attempt that bear on credit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Digest(Vec<(Id, Fingerprint, Evidence)>);

impl Digest {
    pub fn of(attempt: &Attempt, threshold: f64) -> Self {
        let rows = attempt.rows.iter().map(|row| {
            let evidence = Evidence::new(row.followed(threshold), attempt.finish.as_ref());
            (row.retrieval.entry.clone(), row.retrieval.fingerprint, evidence)
        });
        Self(rows.filter(|(.., evidence)| evidence.is_judged()).collect())
    }

    pub fn followed(&self) -> impl Iterator<Item = &Id> {
        self.0.iter().filter(|(.., evidence)| evidence.is_followed()).map(|(entry, ..)| entry)
    }
}

/// Only entries whose credit is not zero.
pub fn credits(corpus: &Corpus, digests: &[Digest]) -> HashMap<Ix, f32> {
    let mut tallies = HashMap::<Ix, Tally>::default();
    for (entry, fingerprint, evidence) in digests.iter().flat_map(|digest| &digest.0) {
        if let Ok(ix) = corpus.find(entry) {
            tallies.entry(ix).or_default().add(*evidence, *fingerprint == corpus[ix].fingerprint);
        }
    }
    let credits = tallies.into_iter().map(|(ix, tally)| (ix, tally.credit() as f32));
    credits.filter(|(_, credit)| *credit != 0.0).collect()
}
