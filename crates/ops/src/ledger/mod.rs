//! The verbs of the retrieval ledger.

pub mod attempt;
pub mod dream;
pub mod report;
pub mod session;

use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::ledger::{Attempt, Digest, Retrievals};

use super::{Context, View};

impl Context {
    /// Every attempt, oldest first.
    pub fn attempts(&self) -> Result<Vec<Attempt>> {
        let _lock = self.project.lock_for_reading()?;
        self.project.attempts()
    }

    /// The attempts that followed any of the entries wanted, oldest first. The rest of the ledger is not parsed.
    pub(super) fn followers(
        &self,
        view: &View,
        is_wanted: impl Fn(Ix) -> bool,
    ) -> Result<Vec<Attempt>> {
        let is_follower = |digest: &Digest| {
            digest.followed().flat_map(|entry| view.corpus.find(entry)).any(&is_wanted)
        };
        self.project.attempts_where(is_follower)
    }

    /// One error for each damaged file.
    fn damage<'a>(&self, attempts: impl IntoIterator<Item = &'a Attempt>) -> Vec<Error> {
        let damage = |attempt: &Attempt| {
            let (line, problem) = attempt.faults.first()?;
            let more = match attempt.faults.len() {
                1 => String::new(),
                faults if attempt.is_abandoned() => {
                    format!(" (the first of {faults} lines, after which the file is not read)")
                }
                faults => format!(" (the first of {faults} lines)"),
            };
            let path = self.project.attempt_path(&attempt.id);
            Some(Error::new(format!("{path}:{line}: {problem}{more}")).help(
                "the lines that were read still count; restore the file from Git, or mend or delete that line",
            ))
        };
        attempts.into_iter().filter_map(damage).collect()
    }
}

impl View {
    pub fn retrievals<'a>(&'a self, attempts: &'a [Attempt]) -> Retrievals<'a> {
        Retrievals::new(&self.corpus, attempts, self.config.ledger.threshold)
    }
}
