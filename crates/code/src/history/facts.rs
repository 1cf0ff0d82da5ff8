//! What has been worked out from history, kept so that it is worked out only once.
//!
//! No answer is kept that lacked a version which it needed, since that version may yet be fetched.

use std::hash::Hash;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Edit, History};
use crate::codebase::{Content, File};
use crate::git::Unread;
use crate::workdir::{Memo, key_of};

impl History<'_> {
    fn memo(&self) -> &Memo {
        self.memo.get_or_init(|| Memo::open(&self.codebase.workdir, "facts"))
    }

    fn remember(&self, slot: u64, inputs: u64, answer: &impl Serialize) {
        if !self.lacks_some_versions() {
            self.memo().remember(slot, inputs, answer);
        }
    }

    /// The answer to a question about a commit, which can never change.
    pub fn fact<T: Serialize + DeserializeOwned>(
        &self,
        commit: usize,
        question: impl Hash,
        work: impl FnOnce() -> T,
    ) -> T {
        self.known_fact(commit, &question).unwrap_or_else(|| {
            let answer = work();
            self.keep_fact(commit, &question, &answer);
            answer
        })
    }

    pub fn known_fact<T: DeserializeOwned>(&self, commit: usize, question: impl Hash) -> Option<T> {
        let (slot, inputs) = self.place_of_fact(commit, question)?;
        self.memo().recall(slot, inputs)
    }

    pub fn keep_fact(&self, commit: usize, question: impl Hash, answer: &impl Serialize) {
        if let Some((slot, inputs)) = self.place_of_fact(commit, question) {
            self.remember(slot, inputs, answer);
        }
    }

    fn place_of_fact(&self, commit: usize, question: impl Hash) -> Option<(u64, u64)> {
        Some((key_of((self.id(commit)?, question)), self.committed().ends))
    }

    /// The answer to a question about a file's edits, which come oldest first. `update` is given the
    /// last answer and how many of the edits that covers. It returns true if it has learned
    /// something that is not due to newer edits.
    pub fn fact_of_edits<T: Default + Serialize + DeserializeOwned>(
        &self,
        edits: &[Edit<'_>],
        question: impl Hash,
        update: impl FnOnce(&mut T, usize) -> bool,
    ) -> T {
        let print = |edits: &[Edit<'_>]| {
            key_of(edits.iter().map(|it| (it.old, it.new)).collect::<Vec<_>>())
        };
        let slot = key_of(question);
        let known = self.memo().recall::<(usize, u64, T)>(slot, 0);
        let known = known.filter(|(seen, then, _)| edits.get(..*seen).map(print) == Some(*then));
        let (seen, _, mut answer) = known.unwrap_or_default();
        if update(&mut answer, seen) || seen < edits.len() {
            self.remember(slot, 0, &(edits.len(), print(edits), &answer));
        }
        answer
    }

    /// What `work` makes of one version of a file, or the default where that cannot be read.
    pub fn learn<T: Default + Serialize + DeserializeOwned>(
        &self,
        file: &File,
        question: impl Hash,
        work: impl FnOnce(&[u8]) -> T,
    ) -> T {
        // Each blob has a slot of its own, while the file on disk has one for all of its states.
        let blob = matches!(file.content, Content::InGit(_)).then_some(file.content);
        let learned = self.codebase.learn(self.memo(), file, (question, blob), 0, work);
        if matches!(learned, Err(Unread::OutOfReach)) {
            self.note_unfetched();
        }
        learned.unwrap_or_default()
    }
}
