//! The lines that the commit which is being made outdates.
//!
//! A hook must be quick, so a name is checked only if the commit takes one of its words away, and in
//! source code its declaration. Most commits do neither, and then neither code nor history is read.

use foldhash::{HashMap, HashSet};
use strata_code::codebase::Content;
use strata_code::detectors::{DETECTORS, folded};
use strata_code::engine::{Engine, Library, is_document};
use strata_code::git::Version;
use strata_code::history::{History, UNCOMMITTED};
use strata_code::languages::is_source_file;
use strata_code::mentions::Mention;
use strata_core::error::Result;

use super::{Finding, outlived};
use crate::store::Project;

/// `project` reads the index. Its entries are left out, since they have cautions of their own.
pub fn outdated_by_commit(project: &Project) -> Result<Vec<Finding>> {
    let code = project.repository_code();
    let Some((repo, tip)) = code.repo().zip(code.tip()) else { return Ok(Vec::new()) };
    let whole = code.whole();
    let history = History::of(&whole);
    let losses = Losses::of(&history, &|path| code.counts_as_code("", path), &repo.at(tip)?)?;
    if losses.words.is_empty() && losses.in_source.is_empty() {
        return Ok(Vec::new());
    }

    let mut documents = Library::read(&code, &|_| true)?.documents;
    let is_touched = |mention: &Mention| losses.may_outdate(mention);
    documents.iter_mut().for_each(|document| document.mentions.retain(is_touched));
    if documents.iter().all(|document| document.mentions.is_empty()) {
        return Ok(Vec::new());
    }
    let engine = Engine::new(&history, Some(Library { documents, ..Library::default() }), "commit");
    outlived(&engine, engine.check(engine.documents()), &|commit| commit == UNCOMMITTED)
}

/// What `HEAD` has and the index lacks.
#[derive(Default)]
struct Losses {
    /// Those of paths, of headings, and of the lines of files such as manifests.
    words: HashSet<String>,
    /// The words that source files have lost, each with its places in `sources`.
    in_source: HashMap<String, Vec<usize>>,
    /// The text of each such file, before and after.
    sources: Vec<[String; 2]>,
}

impl Losses {
    fn of(
        history: &History<'_>,
        is_watched: &dyn Fn(&str) -> bool,
        head: &Version,
    ) -> Result<Self> {
        let mut losses = Self::default();
        let Some(repo) = history.codebase.repo() else { return Ok(losses) };
        for change in repo.changes(head, &repo.staged()?, "")? {
            let path = &change.path;
            if change.new.is_none() {
                losses.words.extend(words(path));
            }
            if change.old.is_some() && is_watched(path) {
                let texts =
                    [change.old, change.new].map(|it| history.text(path, it.map(Content::InGit)));
                losses.add_edit(path, texts);
            }
        }
        Ok(losses)
    }

    fn add_edit(&mut self, path: &str, [old, new]: [String; 2]) {
        let kept_lines: HashSet<&str> = new.lines().collect();
        let removed = old.lines().filter(|line| !kept_lines.contains(line));
        if is_document(path) {
            // All that a document offers to others is its headings.
            self.words.extend(removed.filter(|line| line.starts_with('#')).map(folded));
        } else if is_source_file(path) {
            let kept: HashSet<String> = words(&new).collect();
            let is_lost =
                |word: &String| word.starts_with(char::is_numeric) || !kept.contains(word);
            for word in HashSet::from_iter(removed.flat_map(words).filter(is_lost)) {
                self.in_source.entry(word).or_default().push(self.sources.len());
            }
            self.sources.push([old, new]);
        } else {
            self.words.extend(removed.flat_map(words));
        }
    }

    fn may_outdate(&self, mention: &Mention) -> bool {
        let has_lost_it = |source: &usize| {
            let [old, new] = &self.sources[*source];
            let rules = DETECTORS[mention.detector].declarations();
            rules.is_some_and(|it| {
                it.declares(&mention.name, old) && !it.declares(&mention.name, new)
            })
        };
        words(last_part(&mention.name)).any(|word| {
            self.words.contains(&word)
                || self.in_source.get(&word).is_some_and(|sources| sources.iter().any(has_lost_it))
        })
    }
}

/// Folders and programs, which come first in a name, are shared by too many others.
pub(super) fn last_part(name: &str) -> &str {
    name.trim_end_matches('/').rsplit(['/', ' ']).next().unwrap_or_default()
}

pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
    text.split(move |c| !is_in_name(c)).map(folded).filter(|word| !word.is_empty())
}
