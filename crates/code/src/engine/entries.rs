//! The engine's answers for a store's entries, which every read asks for and so must cost little.
//!
//! An answer is kept with what it rests on. If every name in an entry was found, that is just the
//! files in which they were, and to confirm it costs one `stat` of each.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Answer, Document, Engine};
use crate::codebase::{Codebase, File};
use crate::detectors::{Became, DETECTORS, Presence};
use crate::git::Repo;
use crate::history::History;
use crate::workdir::{Memo, key_of};

/// An entry's path from the top of the repository, and a hash of its words.
pub type Checked = (String, u64);

/// A name that the code has outlived, as the entry has it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Outdated {
    pub text: String,
    pub is_superseded: bool,
    pub is_value: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    outdated: Vec<Outdated>,
    /// The files that have what the entry names, and a hash of how they were.
    witnesses: Vec<String>,
    witnesses_were: u64,
    /// A hash of the newest commit, if some name is in no file, so that history has a say.
    tip: Option<u64>,
    /// A hash of all files, where any of them could change the answer, as by bringing back what is gone.
    all_files: Option<u64>,
}

pub struct EntryChecks {
    codebase: Codebase,
    memo: Memo,
    tip: OnceLock<u64>,
}

impl EntryChecks {
    /// `codebase` is that of the whole repository.
    pub fn new(codebase: Codebase) -> Self {
        Self { memo: Self::open_memo(&codebase), codebase, tip: OnceLock::new() }
    }

    /// A memo is written when it is dropped, which a server's own would not be for a long time. So
    /// each check that learns something opens another.
    fn open_memo(codebase: &Codebase) -> Memo {
        let name = if codebase.is_working_tree() { "names" } else { "names-in-git" };
        Memo::open(&codebase.workdir, name)
    }

    fn tip(&self) -> u64 {
        *self.tip.get_or_init(|| {
            key_of((self.codebase.tip(), self.codebase.repo().map(Repo::shallow_ends)))
        })
    }

    fn recall(&self, (path, words): &Checked) -> Option<Record> {
        let record: Record = self.memo.recall(key_of(path), *words)?;
        let witnesses: BTreeMap<&str, ()> =
            record.witnesses.iter().map(|path| (path.as_str(), ())).collect();
        let is_current = record.tip.is_none_or(|tip| tip == self.tip())
            && print_of(&self.codebase.files_at(&witnesses)) == record.witnesses_were;
        is_current.then_some(record)
    }

    /// Whether an entry is known, without listing any folder, to name nothing that is outdated.
    pub fn is_clear(&self, entry: &Checked) -> bool {
        self.recall(entry).is_some_and(|record| record.all_files.is_none())
    }

    /// What is outdated in each entry. Those with no current answer are checked together, since one
    /// pass over the code serves them all. `text_of` is given an entry's place in `entries`.
    pub fn check(
        &self,
        entries: &[Checked],
        text_of: &(dyn Fn(usize) -> String + Sync),
    ) -> Vec<Vec<Outdated>> {
        let _span = tracing::debug_span!("check the names in entries").entered();
        let all_files = print_of(self.codebase.all_files());
        let recall = |entry| {
            self.recall(entry).filter(|it| it.all_files.is_none_or(|then| then == all_files))
        };
        let mut records: Vec<Option<Record>> = entries.par_iter().map(recall).collect();
        let stale: Vec<usize> = (0..entries.len()).filter(|nth| records[*nth].is_none()).collect();
        let read = |nth: &usize| Document::of_entry(&entries[*nth].0, text_of(*nth));
        let documents: Vec<Document> = stale.par_iter().map(read).collect();

        if !stale.is_empty() {
            let (history, memo) = (History::of(&self.codebase), Self::open_memo(&self.codebase));
            let is_trusted = |file: &File| file.content.can_be_trusted(&memo);
            let are_all_trusted = self.codebase.all_files().iter().all(is_trusted);
            let engine = Engine::new(&history, None, "entries");
            let mut answers: HashMap<&str, Vec<Answer<'_>>> = HashMap::default();
            for answer in engine.check(&documents) {
                answers.entry(&answer.claim.document.path).or_default().push(answer);
            }
            for nth in stale {
                let (path, words) = &entries[nth];
                let record =
                    self.record_of(answers.remove(path.as_str()).unwrap_or_default(), all_files);
                let is_settled = are_all_trusted
                    || record.all_files.is_none()
                        && record
                            .witnesses
                            .iter()
                            .flat_map(|it| self.codebase.listed(it))
                            .all(is_trusted);
                if is_settled
                    && !history.lacks_some_versions()
                    && (record.tip.is_none() || history.check().is_ok())
                {
                    memo.remember(key_of(path), *words, &record);
                }
                records[nth] = Some(record);
            }
        }
        records.into_iter().map(|record| record.unwrap_or_default().outdated).collect()
    }

    fn record_of(&self, mut answers: Vec<Answer<'_>>, all_files: u64) -> Record {
        answers.sort_by_key(|answer| answer.claim.mention.span.start);
        let (mut record, mut told) = (Record::default(), HashSet::default());
        for Answer { claim, presence, ending, doubted_since } in answers {
            if ending.is_some() || doubted_since.is_some() {
                record.all_files = Some(all_files);
            }
            match presence {
                Presence::In(path) => record.witnesses.push(path.into()),
                Presence::Absent | Presence::AbsentFrom(_) | Presence::Excused => {
                    record.tip = Some(self.tip())
                }
                Presence::Uncontested => record.all_files = Some(all_files),
            }
            if let Some(ending) = ending.filter(|_| told.insert(&claim.mention.text)) {
                let is_superseded = matches!(ending.outcome, Became::Superseded { .. });
                let is_value = DETECTORS[claim.mention.detector].reads_values();
                let text = claim.mention.text.to_string();
                record.outdated.push(Outdated { text, is_superseded, is_value });
            }
        }
        record.witnesses.sort_unstable();
        record.witnesses.dedup();
        record.witnesses_were =
            print_of(record.witnesses.iter().flat_map(|path| self.codebase.listed(path)));
        record
    }
}

fn print_of<'f>(files: impl IntoIterator<Item = &'f File>) -> u64 {
    files.into_iter().fold(0, |print, file| key_of((print, &file.path, file.content)))
}
