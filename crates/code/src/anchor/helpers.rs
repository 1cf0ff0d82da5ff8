//! Finds the helpers that have taken over some of an anchor's code, so that a judgment can watch
//! them too. Otherwise it would pin a wrapper, and the claim could then turn false unseen.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;
use strata_core::model::{Anchor, Fate, Lines, Part};
use strata_core::syntax::text_of;

use super::moves::relative_of;
use super::subject::{Term, words_in};
use super::wording::Wording;
use super::{Excerpt, Format, Outline, Pinned, Subject, fates_in_own_file, prints_in};
use crate::codebase::{Content, File};
use crate::history::{History, UNCOMMITTED};

const MAX_HELPERS: usize = 4;
/// Fewer phrases in common may be chance.
const MIN_PHRASES: usize = 3;
/// How many files are parsed in a search of the whole project.
const MAX_FILES: usize = 50;

#[derive(Default)]
pub struct Helpers {
    pub anchors: Vec<Anchor>,
    /// Whether the anchor itself has lost half of its code or more.
    pub is_hollow: bool,
}

/// The helpers of some pinned code that has changed, and now lies at `now`.
pub fn helpers(history: &History<'_>, pin: &Pinned, now: &Anchor, subject: &Subject) -> Helpers {
    let codebase = history.codebase;
    if pin.print.is_area || !matches!(Format::of(&now.path), Some(Format::Code(_))) {
        return Helpers::default();
    }
    let bytes = codebase.read_path(&now.path).unwrap_or_default();
    let (Some(Some(excerpt)), Some(Ok(print))) = (
        Excerpt::each(&[now], &now.path, &bytes).pop(),
        prints_in(&[now], &now.path, &bytes).pop(),
    ) else {
        return Helpers::default();
    };
    let past = Past::of(history, pin, now).unwrap_or_default();
    let text = text_of(&bytes);
    let old = Wording::of(&pin.anchor.path, &past.text).on(&past.parts);
    let new = Wording::of(&now.path, &text).on(&excerpt.parts);
    let share_left = print.code.tokens as f32 / pin.print.code.tokens as f32;
    let loss = Loss::between(&old, &new, subject, pin.print.focus.is_some(), share_left);
    let is_hollow = share_left <= 0.5;

    let is_apart = |found: &Candidate| {
        let overlaps =
            |own: &Lines| found.parts.iter().any(|it| own.first <= it.last && it.first <= own.last);
        found.anchor.path != now.path
            || !excerpt.parts.is_empty() && !excerpt.parts.iter().any(overlaps)
    };
    let is_related = relative_of(&[pin]);
    let mut found = Vec::new();
    if past.edited.is_empty() {
        found = loss.candidates(&now.path, &text, &text);
    }
    for (path, before) in past.edited.iter().filter(|(path, _)| is_related(path)) {
        if let Some(bytes) = codebase.read_path(path).filter(|_| codebase.counts_as_code("", path))
        {
            found.extend(loss.candidates(path, &text_of(&bytes), &history.text(path, *before)));
        }
    }
    found.retain(is_apart);
    if is_hollow && found.is_empty() {
        let files = codebase.all_files().iter().filter(|file| is_related(&file.path));
        found = loss.called_in(history, &files.collect::<Vec<_>>());
        found.retain(is_apart);
    }
    // What a wrapper calls does its work, even if that was written anew.
    if !is_hollow || found.iter().any(|it| it.has_taken_over) {
        found.retain(|it| it.has_taken_over);
    }
    Helpers { anchors: best_of(found), is_hollow }
}

/// Those with most of the old code. A method is narrower than its type, so it is preferred.
fn best_of(mut found: Vec<Candidate>) -> Vec<Anchor> {
    found.sort_by_cached_key(|it| (std::cmp::Reverse(it.phrases_taken), it.anchor.to_string()));
    let is_innermost = |outer: &&Candidate| {
        let inside = format!("{}.", outer.anchor);
        !found.iter().any(|inner| inner.anchor.to_string().starts_with(&inside))
    };
    found.iter().filter(is_innermost).take(MAX_HELPERS).map(|it| it.anchor.clone()).collect()
}

/// What history has of the pinned code. It is empty where that was never committed.
#[derive(Default)]
struct Past {
    /// The last version of its file in which it was as pinned, and its lines there.
    text: String,
    parts: Vec<Lines>,
    /// The files that have been edited together with its own since, and what each held before.
    edited: BTreeMap<String, Option<Content>>,
}

impl Past {
    fn of(history: &History<'_>, pin: &Pinned, now: &Anchor) -> Option<Self> {
        let mut commits = vec![UNCOMMITTED];
        let paths =
            [&now.path].into_iter().chain(Some(&pin.anchor.path).filter(|it| **it != now.path));
        for revision in paths.flat_map(|path| history.revisions(path, None)) {
            let (path, bytes) = (revision.path, history.bytes(revision.path, revision.new));
            let Some(Fate::Same(place)) = fates_in_own_file(&[pin], path, &bytes).pop() else {
                commits.push(revision.commit);
                continue;
            };
            let edits = commits.iter().flat_map(|commit| history.edits_in(*commit));
            return Some(Self {
                parts: Excerpt::each(&[&place], path, &bytes).pop()??.parts,
                text: text_of(&bytes).into_owned(),
                edited: edits.map(|edit| (edit.path.to_owned(), edit.old)).collect(),
            });
        }
        None
    }
}

/// What has left an anchor, and what has come in its place.
struct Loss<'a> {
    subject: &'a Subject,
    phrases: HashSet<u64>,
    /// The claim's names that are no longer in it.
    names: HashSet<Term>,
    /// The claim's names on the lines that have gone, and its words that only they had. `None` where
    /// any of its code may matter.
    terms: Option<HashSet<Term>>,
    /// The words that it has gained, among which is the name of any helper that it calls.
    new_words: HashSet<&'a str>,
    new_calls: HashSet<&'a str>,
}

struct Candidate {
    anchor: Anchor,
    parts: Vec<Lines>,
    phrases_taken: usize,
    /// Otherwise it is merely called.
    has_taken_over: bool,
}

impl<'a> Loss<'a> {
    fn between(
        old: &Wording<'_>,
        new: &Wording<'a>,
        subject: &'a Subject,
        has_focus: bool,
        share_left: f32,
    ) -> Self {
        let kept_lines: HashSet<_> = new.0.iter().collect();
        let gone =
            Wording(old.0.iter().filter(|line| !kept_lines.contains(line)).cloned().collect());
        let (mut gone_terms, kept_terms) = (terms_in(&gone, subject), terms_in(new, subject));
        gone_terms.retain(|term| matches!(term, Term::Name(_)) || !kept_terms.contains(term));
        let mut names = if old.0.is_empty() {
            subject.names.iter().cloned().map(Term::Name).collect()
        } else {
            gone_terms.clone()
        };
        names.retain(|term| matches!(term, Term::Name(_)) && !kept_terms.contains(term));

        let old_words: HashSet<&str> = old.words().collect();
        let new_words: HashSet<&str> =
            new.words().filter(|word| !old_words.contains(word)).collect();
        Self {
            subject,
            phrases: &old.phrases("") - &new.phrases(""),
            names,
            terms: (has_focus && share_left > 0.75).then_some(gone_terms),
            new_calls: new.calls().filter(|name| new_words.contains(name)).collect(),
            new_words,
        }
    }

    /// The symbols of one file that the anchor now calls, or that have taken over from it. Those
    /// that it does not name count only if they are new since the text `before`.
    fn candidates(&self, path: &str, text: &str, before: &str) -> Vec<Candidate> {
        let Some(format) = Format::of(path) else { return Vec::new() };
        let (outline, file) = (Outline::new(format, text.as_bytes()), Wording::of(path, text));
        let known: HashSet<&str> = words_in(before).collect();
        let is_new = |name: &&str| self.new_words.contains(name) || !known.contains(name);

        let mut found = Vec::new();
        for name in outline.last_names().filter(is_new).filter(|_| !file.is_minified()) {
            for symbol in outline.find(name) {
                let code = file.on(&symbol.parts);
                let (phrases, terms) = (code.phrases(""), terms_in(&code, self.subject));
                let phrases_taken = phrases.intersection(&self.phrases).count();
                let has_its_code = phrases_taken >= MIN_PHRASES
                    && phrases_taken * 3 >= phrases.len().min(self.phrases.len())
                    && self.terms.as_ref().is_none_or(|gone| !gone.is_disjoint(&terms));
                let has_its_names =
                    self.new_words.contains(name) && !self.names.is_disjoint(&terms);
                let has_taken_over = has_its_code || has_its_names;
                if has_taken_over || self.new_calls.contains(name) {
                    let anchor = Anchor { path: path.into(), part: Part::Symbol(symbol.name) };
                    found.push(Candidate {
                        anchor,
                        parts: symbol.parts,
                        phrases_taken,
                        has_taken_over,
                    });
                }
            }
        }
        found
    }

    /// The same, for helpers that were already there, in files that nobody has touched.
    fn called_in(&self, history: &History<'_>, files: &[&File]) -> Vec<Candidate> {
        if self.new_calls.is_empty() {
            return Vec::new();
        }
        let text = |file: &File| history.text(&file.path, Some(file.content));
        let has_a_name = |file: &&File| words_in(&text(file)).any(|it| self.new_calls.contains(it));
        let files: Vec<&File> = files.par_iter().copied().filter(has_a_name).collect();
        let in_file = |file: &&File| {
            let text = text(file);
            self.candidates(&file.path, &text, &text)
        };
        files.iter().take(MAX_FILES).flat_map(in_file).collect()
    }
}

fn terms_in(code: &Wording<'_>, subject: &Subject) -> HashSet<Term> {
    let words: HashSet<&str> = code.words().collect();
    words.into_iter().filter_map(|word| subject.term_for(word)).collect()
}
