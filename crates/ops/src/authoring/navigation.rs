//! What is under the cursor, where that is defined, and what refers to it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use rayon::prelude::*;
use strata_code::anchor::Excerpt;
use strata_core::corpus::Ix;
use strata_core::model::{Anchor, Config, Id, Key};
use strata_core::syntax::{Document, body_of, text_of};

use super::code::span_of_lines;
use super::nearby::references;
use super::{AnchoredCode, Found, Workspace};
use crate::{Claim, Summary};

/// How many of the entries that rest on some code are told in full.
const MAX_CLAIMS: usize = 8;

/// Some places in one file, with the text that they are places in.
pub struct Places {
    pub file: PathBuf,
    pub text: String,
    pub spans: Vec<Range<usize>>,
}

pub struct Described {
    pub summary: Summary,
    pub body: String,
    pub file: PathBuf,
}

pub enum Explanation {
    Key(Key),
    Entry(Box<Described>),
    /// Each entry that describes the code, and the nearest claims that rest on it.
    Code(Vec<(AnchoredCode, Described, Vec<Claim>)>),
}

impl Workspace {
    /// What to say about a place in an open file, and the span that it is said of.
    pub fn explain(&self, path: &str, offset: usize) -> Option<(Explanation, Range<usize>)> {
        let Some((_, text)) = self.open_entry(path) else { return self.explain_code(path, offset) };
        let config = &self.saved.config;
        let document = Document::read(text, config);
        if let Some(field) = document.fields.iter().find(|field| touches(&field.key_span, offset)) {
            let key = config.keys_named(&field.key).next()?;
            return Some((Explanation::Key(key), field.key_span.clone()));
        }
        let (found, span) = self.entry_under_cursor(path, offset)?;
        // An entry is explained on its id, title or status, and not all over its own prose.
        let own_keys = [Key::Id, Key::Title, Key::Status].map(|key| document.span_of(key, config));
        let span = span.or_else(|| own_keys.into_iter().find(|span| touches(span, offset)))?;
        Some((Explanation::Entry(Box::new(self.describe(found))), span))
    }

    fn explain_code(&self, path: &str, offset: usize) -> Option<(Explanation, Range<usize>)> {
        let mut all = Vec::new();
        for code in self.anchored_code(path) {
            if !touches(&code.span, offset) {
                continue;
            }
            let described = self.describe(Found { view: &self.saved, ix: code.entry });
            let mut claims = Vec::new();
            for id in code.resting.iter().take(MAX_CLAIMS) {
                claims.extend(self.saved.corpus.find(id).map(|ix| self.saved.claim(ix)));
            }
            all.push((code, described, claims));
        }
        let innermost = all.last()?.0.span.clone();
        Some((Explanation::Code(all), innermost))
    }

    fn describe(&self, found: Found<'_>) -> Described {
        let mut summary = found.view.summary(found.ix);
        if found.view.corpus.is_own(found.ix) {
            summary.cautions = self.saved_cautions(&found.entry().path);
        }
        let body = body_of(self.text_of_entry(found).as_bytes());
        Described { summary, body, file: found.file() }
    }

    /// The entry that the reference under the cursor names, with the span of that reference.
    /// Anywhere else it is the open entry itself.
    pub(super) fn entry_under_cursor(
        &self,
        path: &str,
        offset: usize,
    ) -> Option<(Found<'_>, Option<Range<usize>>)> {
        let (ix, text) = self.open_entry(path)?;
        let itself = Found { view: &self.near, ix };
        let mut written = written_references(text, &self.saved.config).into_iter();
        match written.find(|(_, span)| touches(span, offset)) {
            Some((id, span)) => Some((self.follow(itself, &id)?, Some(span))),
            None => Some((itself, None)),
        }
    }

    /// Where the entry or the code that is named under the cursor lies.
    pub fn definition(&self, path: &str, offset: usize) -> Option<Places> {
        let (ix, text) = self.open_entry(path)?;
        let config = &self.saved.config;
        let anchors = Document::read(text, config).references(Key::Anchors, config);
        if let Some((_, span)) = anchors.into_iter().find(|(_, span)| touches(span, offset)) {
            return self.place_of_code(ix, text.get(span)?);
        }
        let (found, reference) = self.entry_under_cursor(path, offset)?;
        reference.map(|_| self.place_of_entry(found))
    }

    fn place_of_entry(&self, found: Found<'_>) -> Places {
        let text = self.text_of_entry(found);
        let config = &found.view.project_of(found.ix).config;
        let title = Document::read(&text, config).span_of(Key::Title, config);
        Places { file: found.file(), text, spans: vec![title] }
    }

    fn place_of_code(&self, entry: Ix, written: &str) -> Option<Places> {
        let pin = self.near.code_of(entry).find(|(pin, _)| pin.anchor == written);
        let anchor = match pin.and_then(|(_, fate)| fate.place()) {
            Some(now) => now.clone(),
            None => Anchor::parse(written).ok()?,
        };
        let text = match self.open.get(&anchor.path) {
            Some(file) => file.text.clone(),
            None => text_of(&self.saved.codebase().read_path(&anchor.path)?).into_owned(),
        };
        let excerpt = Excerpt::each(&[&anchor], &anchor.path, text.as_bytes()).pop().flatten();
        let lines = excerpt.and_then(|excerpt| excerpt.lines);
        let span = lines.map_or(0..0, |lines| span_of_lines(&text, lines));
        Some(Places { file: self.context.project.root.join(&anchor.path), text, spans: vec![span] })
    }

    /// Each place where one of the project's entries refers to the entry under the cursor.
    pub fn references(&self, path: &str, offset: usize, with_itself: bool) -> Vec<Places> {
        let Some((target, _)) = self.entry_under_cursor(path, offset) else { return Vec::new() };
        let corpus = &self.saved.corpus;
        let saved_target = match target.view.corpus.is_own(target.ix) {
            true => self.backlinks.at_path(&target.entry().path),
            false => Some(target.ix),
        };
        let refers_to_it = |ix: &Ix| {
            let is_target = |id| corpus.resolve(*ix, id).is_ok_and(|it| Some(it) == saved_target);
            corpus.is_own(*ix) && references(&corpus[*ix]).any(is_target)
        };
        let referrers: Vec<Ix> = corpus.par_all().filter(refers_to_it).collect();
        let mut paths: BTreeSet<&str> = self.open.keys().map(String::as_str).collect();
        paths.extend(referrers.into_iter().map(|ix| corpus[ix].path.as_str()));

        let mut all = Vec::new();
        all.extend(with_itself.then(|| self.place_of_entry(target)));
        let target_file = target.file();
        for referrer in paths.into_iter().filter_map(|path| self.entry_in(path)) {
            let text = self.text_of_entry(referrer);
            let mut spans = Vec::new();
            for (id, span) in written_references(&text, &self.saved.config) {
                if self.follow(referrer, &id).is_some_and(|named| named.file() == target_file) {
                    spans.push(span);
                }
            }
            all.push(Places { file: referrer.file(), text, spans });
        }
        all
    }
}

/// Each reference to another entry in a file's text, and where it is written.
pub(super) fn written_references(text: &str, config: &Config) -> Vec<(Id, Range<usize>)> {
    let document = Document::read(text, config);
    let mut found = Vec::new();
    for key in Key::EDGES.into_iter().chain([Key::Relations]) {
        found.extend(document.references(key, config));
    }
    found.extend(document.links(config));
    found
}

/// A cursor at either end of a span counts as being on it.
pub(super) fn touches(span: &Range<usize>, offset: usize) -> bool {
    span.start <= offset && offset <= span.end
}
