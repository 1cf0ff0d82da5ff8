//! Finding the code that took the place of deleted code. It is a guess, shown to a judge and never
//! pinned: of all that was written where the code stood or in the same commit, what is most like it.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use similar::DiffTag;
use strata_code::codebase::{Codebase, Content};
use strata_code::history::History;
use strata_core::model::{Anchor, Lines, Part};
use strata_core::search::words::terms;

use crate::common::line_diff::line_changes;
use crate::store::Disclosure;

/// A commit that changes more files than this is searched only in part.
const MAX_FILES: usize = 200;
const MAX_FILE_BYTES: usize = 1 << 20;
/// The share of the deleted code's words that code in another place must have, and the share of its
/// own words that they must make up.
const MIN_SHARED: f64 = 0.5;
const MIN_OWN: f64 = 0.15;

#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    /// As an anchor.
    pub at: String,
    pub text: String,
}

/// Code that was deleted, in the last version of its file that had it.
pub struct Deleted<'a> {
    pub path: &'a str,
    pub file: &'a str,
    /// `None` for the whole file.
    pub lines: Option<Lines>,
    /// The hash of the commit that deleted it. `None` while that is not committed.
    pub commit: Option<&'a str>,
}

struct Written {
    passage: Passage,
    words: HashSet<String>,
}

pub struct Replacements<'a> {
    history: History<'a>,
    disclosure: &'a Disclosure<'a>,
    /// What each commit wrote, since one commit often deletes the code of many entries.
    written_in: RefCell<HashMap<Option<String>, Rc<[Written]>>>,
}

impl<'a> Replacements<'a> {
    pub fn new(codebase: &'a Codebase, disclosure: &'a Disclosure<'a>) -> Self {
        Self { history: History::of(codebase), disclosure, written_in: RefCell::default() }
    }

    pub fn find(&self, deleted: &Deleted<'_>) -> Option<Passage> {
        let old_lines =
            deleted.lines.map_or(0..usize::MAX, |it| it.first as usize - 1..it.last as usize);
        let old_words = words(&text_at(&Vec::from_iter(deleted.file.lines()), old_lines.clone()));
        let shares = |new: &Written| {
            let shared = new.words.intersection(&old_words).count() as f64;
            (shared / old_words.len().max(1) as f64, shared / new.words.len().max(1) as f64)
        };

        let in_place = self.in_place(deleted, old_lines);
        if let Some(found) = in_place.as_ref().filter(|found| shares(found).0 >= MIN_SHARED) {
            return Some(found.passage.clone());
        }
        let elsewhere = self.written_in(deleted.commit);
        let alike = elsewhere.iter().map(|new| (shares(new), new));
        let best = alike
            .filter(|((shared, own), _)| *shared >= MIN_SHARED && *own >= MIN_OWN)
            .max_by(|(a, _), (b, _)| (a.0 * a.1).total_cmp(&(b.0 * b.1)));
        best.map(|(_, new)| new).or(in_place.as_ref()).map(|found| found.passage.clone())
    }

    /// What today's file has where the deleted lines were, if any of that is new.
    fn in_place(&self, deleted: &Deleted<'_>, old_lines: Range<usize>) -> Option<Written> {
        let now = self.text_today(deleted.path)?;
        let (mut span, mut is_any_new) = (None::<Range<usize>>, false);
        for op in line_changes(deleted.file, &now) {
            let (tag, old, mut new) = op.as_tag_tuple();
            if old.end <= old_lines.start || old.start >= old_lines.end {
                continue;
            }
            if tag == DiffTag::Equal {
                new.start += old_lines.start.saturating_sub(old.start);
                new.end -= old.end.saturating_sub(old_lines.end);
            }
            is_any_new |= matches!(tag, DiffTag::Insert | DiffTag::Replace);
            span = Some(span.map_or(new.start, |span| span.start)..new.end);
        }
        written(deleted.path, &Vec::from_iter(now.lines()), span.filter(|_| is_any_new)?)
    }

    /// Each run of lines that is new in a file that a commit changed, as that file is today.
    fn written_in(&self, commit: Option<&str>) -> Rc<[Written]> {
        let search = || {
            let history = &self.history;
            let id = commit.and_then(|hash| hash.parse().ok());
            let age = (0..=history.commits()).find(|age| history.id(*age) == id);
            let edits = age.map(|age| history.edits_in(age)).unwrap_or_default();
            let is_code = |path: &str| history.codebase.counts_as_code("", path);
            let edits = edits.iter().filter(|edit| edit.new.is_some() && is_code(edit.path));
            edits.take(MAX_FILES).flat_map(|edit| self.new_runs(edit.path, edit.old)).collect()
        };
        self.written_in.borrow_mut().entry(commit.map(Into::into)).or_insert_with(search).clone()
    }

    fn new_runs(&self, path: &str, old: Option<Content>) -> Vec<Written> {
        let Some(now) = self.text_today(path) else { return Vec::new() };
        let before = self.disclosure.text(path, &self.history.bytes(path, old)).unwrap_or_default();
        let lines: Vec<&str> = now.lines().collect();
        let changes = line_changes(&before, &now).into_iter();
        let runs = changes.filter(|op| op.tag() != DiffTag::Equal).map(|op| op.new_range());
        // A long run, such as a new file, is also tried one definition at a time.
        let candidates = runs.flat_map(|run| [blocks(&lines, run.clone()), vec![run]].concat());
        candidates.filter_map(|run| written(path, &lines, run)).collect()
    }

    fn text_today(&self, path: &str) -> Option<String> {
        let bytes = self.history.codebase.read_path(path)?;
        if bytes.len() > MAX_FILE_BYTES || !strata_core::syntax::is_text(&bytes) {
            return None;
        }
        self.disclosure.text(path, &bytes).ok()
    }
}

/// Splits a run of lines wherever an empty line is followed by one that is indented no deeper than
/// the run's first.
fn blocks(lines: &[&str], run: Range<usize>) -> Vec<Range<usize>> {
    let is_empty = |at: usize| lines.get(at).is_none_or(|line| line.trim().is_empty());
    let indent = |at: usize| lines[at].len() - lines[at].trim_start().len();
    let Some(first) = run.clone().find(|at| !is_empty(*at)) else { return Vec::new() };
    let is_start = |at: &usize| is_empty(at - 1) && !is_empty(*at) && indent(*at) <= indent(first);
    let starts = (first + 1..run.end).filter(is_start);
    let edges: Vec<usize> = [first].into_iter().chain(starts).chain([run.end]).collect();
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// `None` where the lines hold no word.
fn written(path: &str, lines: &[&str], mut run: Range<usize>) -> Option<Written> {
    let has_text = |at: &usize| lines.get(*at).is_some_and(|line| !line.trim().is_empty());
    run = run.clone().find(has_text)?..run.rfind(has_text)? + 1;
    let part = Part::Lines(Lines { first: run.start as u32 + 1, last: run.end as u32 });
    let (at, text) = (Anchor { path: path.into(), part }.to_string(), text_at(lines, run));
    let words = words(&text);
    (!words.is_empty()).then_some(Written { passage: Passage { at, text }, words })
}

fn text_at(lines: &[&str], run: Range<usize>) -> String {
    lines.iter().take(run.end).skip(run.start).flat_map(|line| [*line, "\n"]).collect()
}

fn words(code: &str) -> HashSet<String> {
    terms(code).into_iter().collect()
}
