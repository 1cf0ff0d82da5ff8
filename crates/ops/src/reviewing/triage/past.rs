//! Asking history when things became as they are. Each file's versions are read once for all the
//! questions about it, and an answer is kept until another commit changes the file.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use strata_code::anchor::{Pinned, Search, files_visited};
use strata_code::codebase::{Codebase, Content};
use strata_code::git::Commit;
use strata_code::history::{History, Likeness};
use strata_core::error::Result;
use strata_core::model::{Anchor, Fate};

use super::past_area;
use super::question::Question;
use crate::View;
use crate::querying::history::likeness;

/// What history says to one question. Commits and blobs are named by their hashes.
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

#[derive(Default)]
pub struct Past<'v> {
    answers: HashMap<Question<'v>, Answer>,
    commits: HashMap<String, Commit>,
}

impl<'v> Past<'v> {
    pub fn ask(
        codebase: &Codebase,
        view: &View,
        questions: impl Iterator<Item = Question<'v>>,
    ) -> Result<Self> {
        let mut past = Self::default();
        let questions: HashSet<Question<'v>> = questions.collect();
        let Some(repo) = codebase.repo().filter(|_| !questions.is_empty()) else { return Ok(past) };
        let history = History::of(codebase);
        history.check()?;

        let mut by_file: BTreeMap<(String, bool), Vec<Question<'v>>> = BTreeMap::new();
        for question in questions {
            match question {
                Question::Code(drifted) if drifted.pin.print.is_area => {
                    past.answers.insert(question, past_area::answer(&history, &drifted.pin));
                }
                _ => by_file
                    .entry((question.path(view), question.pinned().is_some()))
                    .or_default()
                    .push(question),
            }
        }
        for ((path, _), questions) in by_file {
            for (question, mut answer) in
                questions.iter().zip(answers_in(&history, view, &path, &questions))
            {
                // Code that has left its file was last as pinned in the last file that had it so.
                if let (Question::Code(drifted), Some(pinned)) = (question, question.pinned())
                    && (drifted.fate == Fate::Lost
                        || pinned.anchor.path != path && answer.before.is_none())
                {
                    let in_file =
                        |path: &String| answers_in(&history, view, path, &[*question]).pop();
                    let earlier = files_visited(&history, pinned);
                    answer = earlier
                        .iter()
                        .rev()
                        .filter_map(in_file)
                        .find(|it| it.before.is_some())
                        .unwrap_or(answer);
                }
                past.answers.insert(*question, answer);
            }
        }

        for hash in past.answers.values().filter_map(|answer| answer.commit.as_ref()) {
            if let (false, Ok(commit)) = (past.commits.contains_key(hash), hash.parse()) {
                past.commits.insert(hash.clone(), repo.describe(commit)?);
            }
        }
        Ok(past)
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

/// The questions are all about one entry, or all about code in one file.
fn answers_in(
    history: &History<'_>,
    view: &View,
    path: &str,
    questions: &[Question<'_>],
) -> Vec<Answer> {
    let Some(newest) = history.committed_edits_to(path).next() else {
        return vec![Answer::default(); questions.len()];
    };
    let key = |question: &Question<'_>| (path, question.key(view), &view.project().config_text);
    let known = questions.iter().map(|question| history.known_fact(newest.commit, key(question)));
    known.collect::<Option<_>>().unwrap_or_else(|| {
        let answers = go_back(history, view, path, questions);
        for (question, answer) in questions.iter().zip(&answers) {
            history.keep_fact(newest.commit, key(question), answer);
        }
        answers
    })
}

/// Goes back through a file's versions, until each question has found one from before the thing was done.
fn go_back(
    history: &History<'_>,
    view: &View,
    path: &str,
    questions: &[Question<'_>],
) -> Vec<Answer> {
    let pinned: Vec<Pinned> = questions.iter().filter_map(Question::pinned).collect();
    let pins: Vec<&Pinned> = pinned.iter().collect();
    let (search, of_entries) = (Search::new(&pins), likeness(&view.config));

    let mut answers = vec![Answer::default(); questions.len()];
    for edit in history.revisions(path, pins.is_empty().then_some(&of_entries as Likeness<'_>)) {
        let bytes = history.bytes(edit.path, edit.new);
        let mut places =
            search.unchanged_in(edit.path, &bytes, |nth| answers[nth].before.is_none());
        for (nth, answer) in answers.iter_mut().enumerate().filter(|(_, it)| it.before.is_none()) {
            let of_entry = || {
                questions[nth].is_before(view, edit.path, &bytes).then(|| Anchor::whole(edit.path))
            };
            match (edit.new, places.remove(&nth).or_else(of_entry)) {
                (Some(Content::InGit(blob)), Some(place)) => {
                    answer.before = Some(Before { place, object: blob.to_string() })
                }
                _ => answer.commit = history.id(edit.commit).map(|id| id.to_string()),
            }
        }
        if answers.iter().all(|answer| answer.before.is_some()) {
            break;
        }
    }
    answers
}
