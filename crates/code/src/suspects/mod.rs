//! The passages that some changes may have made false, the likeliest first.
//!
//! A passage is suspected for the rare `terms` that it shares with the lines that a change touched.
//! `passages` splits the documents, `change` weighs each term of a commit, and `scoring` brings the
//! two together. Each commit is weighed by itself, against the passages that are older than it.

mod change;
mod passages;
mod scoring;
mod terms;

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use strata_core::syntax::text_of;

use self::change::Change;
use self::passages::{Passage, passages};
use self::scoring::{Index, Match};
use self::terms::{Term, terms};
use crate::codebase::Content;
use crate::engine::{Document, Role};
use crate::history::{Edit, History};
use crate::workdir::Memo;

/// A change has suspects only if one of them scores this much, which for most changes none does.
const MIN_BEST_SCORE: f32 = 1.0;
/// The least score of its other suspects.
const MIN_SCORE: f32 = 0.7;
/// The terms of only this many commits are in memory at once.
const COMMITS_AT_ONCE: usize = 128;
/// However long the range, only this many of the best matches are kept.
const MAX_RANKED: usize = 100_000;

pub struct Suspect<'a> {
    pub document: &'a Document,
    /// Counted from 1.
    pub lines: RangeInclusive<usize>,
    pub score: f32,
    /// The age of the commit that bears on it most.
    pub commit: usize,
    /// That commit's edits which gave it the score, the weightiest first.
    pub edits: Vec<Edit<'a>>,
    shared_terms: Vec<(Term, f32)>,
}

impl Suspect<'_> {
    /// How much of the score is due to terms that some text has.
    pub fn weight_of(&self, text: &str) -> f32 {
        let terms = terms(text);
        let found = self.shared_terms.iter().filter(|(term, _)| terms.contains(term));
        found.map(|(_, weight)| weight).sum()
    }
}

/// The suspects of `commits`, which come newest first. The best suspect is first. Old versions of a
/// document are read only as its suspects are asked for, so take no more than are needed. Each of
/// `doubts` is a commit, and a name that it may have ended.
pub fn suspects<'a>(
    history: &'a History<'a>,
    documents: &[&'a Document],
    commits: &[usize],
    doubts: &[(usize, &str)],
) -> impl Iterator<Item = Suspect<'a>> + use<'a> {
    let _span = tracing::debug_span!("rank suspects").entered();
    let passages = std::cell::LazyCell::new(|| read_passages(history, documents));
    let mut ranked = Vec::new();
    let mut undone = HashMap::default();
    let mut lasting_edits = |commit: &usize| {
        let mut edits = history.edits_in(*commit);
        edits.retain(|edit| {
            let find = || oldest_undone(history, edit.path, commits);
            undone.entry(edit.path).or_insert_with(find).is_none_or(|oldest| *commit > oldest)
        });
        edits
    };
    for commits in commits.chunks(COMMITS_AT_ONCE) {
        let edits: Vec<_> = commits.iter().map(&mut lasting_edits).collect();
        let mut changes: Vec<Change<'a>> =
            edits.into_par_iter().filter_map(|edits| Change::of(history, edits)).collect();
        if changes.is_empty() {
            continue;
        }
        for (commit, name) in doubts {
            if let Ok(place) = changes.binary_search_by_key(commit, |change| change.commit) {
                changes[place].cast_doubt_on(name);
            }
        }
        let passages = &*passages;
        let index = Index::new(passages.iter().map(|(_, passage)| passage), &changes);
        ranked.par_extend(changes.par_iter().flat_map_iter(|change| {
            index.matches(change, MIN_SCORE).into_iter().map(|found| {
                let (document, passage) = &passages[found.passage];
                (suspect(document, passage, change, found), passage.print)
            })
        }));
        // The sort is stable, so ties go to the newer commit and then to the earlier passage.
        ranked.sort_by(|(one, _), (other, _)| other.score.total_cmp(&one.score));
        ranked.truncate(MAX_RANKED);
    }

    let mut past = Past { history, revisions: HashMap::default(), prints: HashMap::default() };
    let (mut suspected_commits, mut given) = (HashSet::default(), HashSet::default());
    ranked.into_iter().filter_map(move |(suspect, print)| {
        let is_enough =
            suspect.score >= MIN_BEST_SCORE || suspected_commits.contains(&suspect.commit);
        if !is_enough || !past.had(suspect.document, print, suspect.commit) {
            return None;
        }
        suspected_commits.insert(suspect.commit);
        given.insert((&suspect.document.path, *suspect.lines.start())).then_some(suspect)
    })
}

/// The oldest of `commits` that found a file as it is today. Its edits from then on came to nothing.
fn oldest_undone(history: &History<'_>, path: &str, commits: &[usize]) -> Option<usize> {
    let today = history.edits_to(path).next()?.new;
    let edits = history.edits_to(path).take_while(|edit| Some(&edit.commit) <= commits.last());
    let undone = edits.filter(|it| it.old == today && commits.binary_search(&it.commit).is_ok());
    undone.last().map(|edit| edit.commit)
}

fn suspect<'a>(
    document: &'a Document,
    passage: &Passage,
    change: &Change<'a>,
    found: Match,
) -> Suspect<'a> {
    let mut edits: Vec<Edit<'a>> = Vec::new();
    for edit in found.terms.iter().filter_map(|(term, _)| change.edit_with(*term)) {
        if !edits.iter().any(|known| known.path == edit.path) {
            edits.push(edit);
        }
    }
    Suspect {
        document,
        lines: passage.line..=passage.end_line,
        score: found.score,
        commit: change.commit,
        edits,
        shared_terms: found.terms,
    }
}

/// A document that has not changed is not opened again.
fn read_passages<'a>(
    history: &History<'_>,
    documents: &[&'a Document],
) -> Vec<(&'a Document, Passage)> {
    let _span = tracing::debug_span!("read passages").entered();
    let codebase = history.codebase;
    let memo = Memo::open(&codebase.workdir, "passages");
    let read = |document: &&'a Document| {
        let (document, is_decision) = (*document, document.role == Role::Decision);
        let split = |bytes: &[u8]| passages(&text_of(bytes), is_decision);
        let file = codebase.listed(&document.path);
        let found =
            file.and_then(|file| codebase.learn(&memo, file, (), is_decision.into(), split).ok());
        found.into_iter().flatten().map(move |passage| (document, passage))
    };
    documents.par_iter().flat_map_iter(read).collect()
}

/// The passages that documents had before each commit.
struct Past<'a> {
    history: &'a History<'a>,
    revisions: HashMap<&'a str, Vec<Edit<'a>>>,
    prints: HashMap<Content, HashSet<u64>>,
}

impl<'a> Past<'a> {
    /// Whoever wrote a passage in a commit or after it could see that commit's code.
    fn had(&mut self, document: &'a Document, print: u64, commit: usize) -> bool {
        let (history, path) = (self.history, document.path.as_str());
        let uncommitted = history.uncommitted_edit_to(path);
        let revisions = self.revisions.entry(path).or_insert_with(|| {
            let renamed_from = uncommitted.and_then(|edit| history.counterpart(edit));
            history.revisions(renamed_from.map_or(path, |deletion| deletion.path), None)
        });
        let later = revisions.partition_point(|edit| edit.commit <= commit);
        let Some(&Edit { path, new: Some(content), .. }) = revisions.get(later) else {
            return false;
        };
        let read = || {
            let passages = passages(&history.text(path, Some(content)), false);
            passages.into_iter().map(|passage| passage.print).collect()
        };
        let is_unchanged = later == 0 && uncommitted.is_none();
        is_unchanged || self.prints.entry(content).or_insert_with(read).contains(&print)
    }
}
