//! Asking Git when things became as they are, with one walk for all entries and one for all code.
//!
//! Answers are cached with the commit at which they were given. The next walk stops there, so a
//! long history is walked only once.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use strata_code::anchor::{Pinned, Search};
use strata_code::git::{Checkout, Commit, Content, ObjectId, Repo, Revision, Trail};
use strata_code::workdir::Memo;
use strata_core::error::Result;
use strata_core::model::Anchor;
use strata_core::syntax::MAX_ENTRY_BYTES;

use super::past_area;
use super::question::Question;
use crate::querying::history::is_renamed;
use crate::{Context, View};

/// What a walk through history found for one question. Commits and blobs are named by their hashes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Answer {
    /// The commit that did it. `None` while it is not committed.
    pub commit: Option<String>,
    /// The last version from before it was done.
    pub before: Option<Before>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Before {
    /// The file, and for code the part of it that was pinned.
    pub place: Anchor,
    /// The file's blob, or for an area the commit.
    pub object: String,
}

/// An answer from an earlier run, and the tip that it was given for.
#[derive(Serialize, Deserialize)]
pub struct Remembered {
    tip: String,
    answer: Answer,
}

impl Remembered {
    pub fn tip(&self) -> Option<ObjectId> {
        self.tip.parse().ok()
    }

    /// Completes an answer whose walk has come down to this one's tip.
    pub fn complete(&self, answer: &mut Answer) {
        answer.commit = self.answer.commit.clone().or(answer.commit.take());
        answer.before = self.answer.before.clone();
    }
}

#[derive(Default)]
pub struct Past<'v> {
    answers: HashMap<Question<'v>, Answer>,
    commits: HashMap<String, Commit>,
}

/// What the walks share.
pub struct History<'a> {
    pub context: &'a Context,
    pub repo: &'a Repo,
    pub checkout: Checkout,
    pub tip: ObjectId,
    view: &'a View,
    /// `None` in a shallow clone, whose history may yet grow at its far end.
    memo: Option<Memo<'a>>,
}

impl<'v> Past<'v> {
    pub fn ask(
        context: &Context,
        repo: Option<&Repo>,
        view: &View,
        questions: impl Iterator<Item = Question<'v>>,
    ) -> Result<Self> {
        let mut past = Self::default();
        let Some(repo) = repo else { return Ok(past) };
        let Some(tip) = context.tip(repo)? else { return Ok(past) };
        let memo = (!repo.is_shallow()).then(|| Memo::open(&context.project, "past"));
        let checkout = Checkout::new(repo.clone(), &context.project);
        let history = History { context, repo, checkout, tip, view, memo };

        let (mut of_entries, mut of_code) = (Vec::new(), Vec::new());
        for question in questions.collect::<HashSet<_>>() {
            match question {
                Question::Code(..) => of_code.extend(question.pinned().map(|_| question)),
                Question::Area(pin) => {
                    let answer = past_area::answer(&history, pin, history.recall(question))?;
                    history.remember(question, &answer);
                    past.answers.insert(question, answer);
                }
                _ => of_entries.push(question),
            }
        }
        past.answers.extend(of_entries.iter().copied().zip(history.of_entries(&of_entries)?));
        past.answers.extend(of_code.iter().copied().zip(history.of_code(&of_code)?));
        past.ask_old_files(&history, &of_code)?;

        for hash in past.answers.values().filter_map(|answer| answer.commit.as_ref()) {
            if let (false, Ok(commit)) = (past.commits.contains_key(hash), hash.parse()) {
                past.commits.insert(hash.clone(), repo.describe(commit)?);
            }
        }
        if let Some(memo) = history.memo {
            memo.save();
        }
        Ok(past)
    }

    /// Code that has moved to another file was last as pinned in the file that it left.
    fn ask_old_files(&mut self, history: &History<'_>, of_code: &[Question<'v>]) -> Result<()> {
        let (mut unanswered, mut in_old_file) = (Vec::new(), Vec::new());
        for &question in of_code {
            let Question::Code(pin, _) = question else { continue };
            let other = Question::Code(pin, None);
            if self.before(&question).is_none()
                && other.path(history.view) != question.path(history.view)
            {
                unanswered.push(question);
                in_old_file.push(other);
            }
        }
        let answers = unanswered.into_iter().zip(history.of_code(&in_old_file)?);
        self.answers.extend(answers.filter(|(_, answer)| answer.before.is_some()));
        Ok(())
    }

    pub fn commit(&self, question: &Question<'v>) -> Option<&Commit> {
        self.commits.get(self.answers.get(question)?.commit.as_ref()?)
    }

    pub fn before(&self, question: &Question<'v>) -> Option<&Before> {
        self.answers.get(question)?.before.as_ref()
    }

    /// `commit`, unless that is only where the history ends because what was pinned is in no commit.
    pub fn culprit(&self, question: &Question<'v>) -> Option<&Commit> {
        let is_sure = !question.is_about_a_pin() || self.before(question).is_some();
        self.commit(question).filter(|_| is_sure)
    }
}

impl History<'_> {
    fn of_entries(&self, questions: &[Question<'_>]) -> Result<Vec<Answer>> {
        let is_before = |nth: usize, revision: &Revision<'_>| {
            // If the file was deleted here, the entry that had its path before was another one.
            let bytes = match revision.blob {
                Some(blob) => self.repo.blob(blob, MAX_ENTRY_BYTES)?,
                None => None,
            };
            let is_before = bytes
                .is_none_or(|bytes| questions[nth].is_before(self.view, revision.path, &bytes));
            Ok(is_before.then(|| Anchor::whole(revision.path)))
        };
        self.follow(questions, is_renamed(&self.view.config), is_before)
    }

    /// Each question must be about a pin whose anchor can be read.
    fn of_code(&self, questions: &[Question<'_>]) -> Result<Vec<Answer>> {
        let pinned: Vec<Pinned> = questions.iter().filter_map(Question::pinned).collect();
        let pins: Vec<&Pinned> = pinned.iter().collect();
        let search = Search::new(&pins);

        // Each revision is shown to all of its pins in a row, and is searched once for them.
        let mut searched: Option<(ObjectId, String)> = None;
        let mut unchanged = HashMap::default();
        let mut is_answered = vec![false; pins.len()];
        let is_before = |nth: usize, revision: &Revision<'_>| {
            let Some(blob) = revision.blob else { return Ok(None) };
            if searched.as_ref().is_none_or(|(id, path)| *id != blob || path != revision.path) {
                let bytes = self.checkout.bytes(revision.path, blob).unwrap_or_default();
                unchanged = search.unchanged_in(revision.path, &bytes, |nth| !is_answered[nth]);
                searched = Some((blob, revision.path.to_owned()));
            }
            let place: Option<Anchor> = unchanged.get(&nth).cloned();
            is_answered[nth] = place.is_some();
            Ok(place)
        };
        self.follow(questions, shares_most_lines, is_before)
    }

    /// Goes back through the file of each question, until `is_before` finds it as it was before.
    fn follow(
        &self,
        questions: &[Question<'_>],
        is_renamed: impl Fn(Content<'_>, Content<'_>) -> bool,
        mut is_before: impl FnMut(usize, &Revision<'_>) -> Result<Option<Anchor>>,
    ) -> Result<Vec<Answer>> {
        let paths: Vec<String> =
            questions.iter().map(|question| question.path(self.view)).collect();
        let remembered: Vec<_> = questions.iter().map(|question| self.recall(*question)).collect();
        let mut trails = Vec::new();
        for (path, remembered) in paths.iter().zip(&remembered) {
            trails.push(Trail { path, known_from: remembered.as_ref().and_then(Remembered::tip) });
        }

        let mut answers = vec![Answer::default(); questions.len()];
        let visit = |nth: usize, revision: &Revision<'_>| {
            let Some(place) = is_before(nth, revision)? else {
                answers[nth].commit = Some(revision.commit.to_string());
                return Ok(ControlFlow::Continue(()));
            };
            answers[nth].before =
                revision.blob.map(|blob| Before { place, object: blob.to_string() });
            Ok(ControlFlow::Break(()))
        };
        for nth in self.repo.follow(self.tip, &trails, is_renamed, visit)? {
            if let Some(remembered) = &remembered[nth] {
                remembered.complete(&mut answers[nth]);
            }
        }
        for (nth, question) in questions.iter().enumerate() {
            if trails[nth].known_from != Some(self.tip) {
                self.remember(*question, &answers[nth]);
            }
        }
        Ok(answers)
    }

    fn recall(&self, question: Question<'_>) -> Option<Remembered> {
        let (slot, inputs) = question.cache_keys(self.view);
        self.memo.as_ref()?.recall(slot, inputs)
    }

    fn remember(&self, question: Question<'_>, answer: &Answer) {
        let (slot, inputs) = question.cache_keys(self.view);
        if let Some(memo) = &self.memo {
            memo.remember(
                slot,
                inputs,
                &Remembered { tip: self.tip.to_string(), answer: answer.clone() },
            );
        }
    }
}

/// Whether one file of code is another, renamed and perhaps edited.
pub fn shares_most_lines((_, old): Content<'_>, (_, new): Content<'_>) -> bool {
    let [old, new] = [old, new].map(|bytes| {
        bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).collect::<HashSet<_>>()
    });
    old.intersection(&new).count() * 2 > old.len().max(new.len())
}
