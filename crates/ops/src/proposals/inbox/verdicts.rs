//! A judge's verdicts, which go to the log or to the inbox. One that is refused stops no other.

use foldhash::{HashMap, HashSet};
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::Id;

use super::file::{MAX_FILE_BYTES, Waiting};
use super::{MAX_WAITING, full};
use crate::common::grounds::{Grounds, Readings, Seen};
use crate::proposals::Write;
use crate::proposals::basis::draft_one;
use crate::store::Change;
use crate::{Context, Draft, Stamping, View};

pub struct Verdicts<'a> {
    pub context: &'a Context,
    pub agent: &'a str,
    /// How the entries were when the judge was shown them.
    pub readings: &'a Readings,
}

pub enum Outcome {
    Logged,
    /// In the inbox, under this id.
    Waits(String),
    Refused(Error),
}

impl Verdicts<'_> {
    /// Carries out `logged`, and leaves `proposed` in the inbox. Gives the outcome of each, in that order.
    pub fn record(&self, logged: &[Write], proposed: &[Write]) -> Result<Vec<Outcome>> {
        let all: Vec<&Write> = logged.iter().chain(proposed).collect();
        if all.is_empty() {
            return Ok(Vec::new());
        }
        let rehearsal = Context { dry_run: true, ..self.context.clone() };
        let mut tried = self.draft_those_that_work(&rehearsal, &all)?;
        let sound: Vec<usize> = (0..logged.len()).filter(|nth| tried[*nth].is_ok()).collect();
        if !sound.is_empty() {
            let writes: Vec<&Write> = sound.iter().map(|nth| all[*nth]).collect();
            for (nth, done) in sound.iter().zip(self.draft_those_that_work(self.context, &writes)?)
            {
                tried[*nth] = done;
            }
        }

        let (mut outcomes, mut waiting, mut settled) = (Vec::new(), Vec::new(), HashSet::default());
        for (nth, (write, tried)) in all.into_iter().zip(tried).enumerate() {
            settled.extend(write.subjects().into_iter().filter(|_| tried.is_ok()));
            outcomes.push(match tried {
                Err(refusal) => Outcome::Refused(refusal),
                Ok(_) if nth < logged.len() => Outcome::Logged,
                Ok(weighed) => {
                    waiting.push(Waiting::new(write, weighed, self.agent, self.context.today));
                    Outcome::Waits(Waiting::id_of(write))
                }
            });
        }
        self.renew_inbox(&waiting, &settled)?;
        Ok(outcomes)
    }

    /// Makes the writes in one transaction, and gives what each was weighed against. A write that is
    /// refused may have edited the draft, which is therefore begun again without it.
    fn draft_those_that_work(
        &self,
        context: &Context,
        writes: &[&Write],
    ) -> Result<Vec<Result<Grounds>>> {
        let mut refused: HashMap<usize, Error> = HashMap::default();
        loop {
            let mut at_fault = None;
            let written = context.write(Stamping::All, |draft: &mut Draft<'_>| {
                let unseen = self.unseen(draft.view(), writes);
                let mut results = Vec::new();
                for (nth, (write, unseen)) in writes.iter().zip(unseen).enumerate() {
                    results.push(match unseen.or_else(|| refused.get(&nth).cloned()) {
                        Some(refusal) => Err(refusal),
                        None => {
                            let step = draft_one(write, draft, self.agent);
                            Ok(step.inspect_err(|_| at_fault = Some(nth))?.weighed)
                        }
                    });
                }
                Ok(results)
            });
            match (written, at_fault) {
                (Err(refusal), Some(nth)) => drop(refused.insert(nth, refusal)),
                (written, _) => return Ok(written?.result),
            }
        }
    }

    /// For each write, its refusal if an entry that it judges is no longer as the judge was shown it.
    fn unseen(&self, view: &View, writes: &[&Write]) -> Vec<Option<Error>> {
        let current: HashSet<Id> = self.readings.current(view).into_iter().collect();
        let refusal = |write: &&Write| {
            let subjects = write.subjects();
            let found = subjects.iter().flat_map(|id| view.corpus.lookup(id));
            let is_current = subjects.iter().all(|id| current.contains(&Id::new(id)));
            (!is_current).then(|| Seen::outdated(view, &found.collect::<Vec<Ix>>()))
        };
        writes.iter().map(refusal).collect()
    }

    /// A judge's new verdict on an entry takes the place of its earlier one.
    fn renew_inbox(&self, waiting: &[Waiting], settled: &HashSet<&String>) -> Result<()> {
        let context = self.context;
        context.write_files(|changes| {
            let (earlier, _) = context.read_inbox();
            let mut files: HashMap<&str, Option<Vec<u8>>> = HashMap::default();
            for old in earlier.iter().filter(|old| old.by == self.agent) {
                let is_a_verdict = matches!(old.write, Write::StillHolds(_) | Write::Supersede(_));
                if is_a_verdict && old.write.subjects().iter().all(|id| settled.contains(id)) {
                    files.insert(&old.id, None);
                }
            }
            let mut total = earlier.len() - files.len();
            for new in waiting {
                total += 1;
                // One that has not changed keeps its file, and so its place in the order.
                if earlier.iter().any(|old| old.id == new.id && old.weighed == new.weighed) {
                    files.remove(new.id.as_str());
                } else {
                    files.insert(&new.id, Some(new.to_bytes()));
                }
            }
            if total > MAX_WAITING && !waiting.is_empty() {
                return Err(full());
            }
            for (id, after) in files {
                let path = context.inbox_path(id);
                changes.push(Change::new(
                    &path,
                    context.project.read(&path, MAX_FILE_BYTES)?,
                    after,
                ));
            }
            Ok(())
        })
    }
}
