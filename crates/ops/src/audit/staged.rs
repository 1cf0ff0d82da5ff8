//! The lines that the commit which is being made outdates.
//!
//! A hook must be quick, so a name is checked only if the commit takes one of its words away. Most
//! commits take away no word that a document uses, and then neither code nor history is read.

use foldhash::HashSet;
use strata_code::codebase::Content;
use strata_code::engine::{Engine, Library, is_document};
use strata_code::git::Version;
use strata_code::history::{History, UNCOMMITTED};
use strata_code::languages::is_source_file;
use strata_code::mentions::Mention;
use strata_core::error::Result;

use super::{Finding, findings};
use crate::store::Project;

/// `project` reads the index. Its entries are left out, since they have cautions of their own.
pub fn outdated_by_commit(project: &Project) -> Result<Vec<Finding>> {
    let code = project.repository_code();
    let Some((repo, tip)) = code.repo().zip(code.tip()) else { return Ok(Vec::new()) };
    let whole = code.whole();
    let history = History::of(&whole);
    let lost = lost_words(&history, &|path| code.counts_as_code("", path), &repo.at(tip)?)?;
    if lost.is_empty() {
        return Ok(Vec::new());
    }

    let mut documents = Library::read(&code, &|_| true)?.documents;
    let is_touched = |mention: &Mention| {
        // Folders and programs, which come first in a name, are shared by too many others.
        let last = mention.name.rsplit(['/', ' ']).next().unwrap_or_default();
        words(last).any(|word| lost.contains(&word))
    };
    documents.iter_mut().for_each(|document| document.mentions.retain(is_touched));
    if documents.iter().all(|document| document.mentions.is_empty()) {
        return Ok(Vec::new());
    }
    let engine = Engine::new(&history, Some(Library { documents, ..Library::default() }), "commit");
    let answers = engine.check(engine.documents()).into_iter();
    let outlived = answers.filter_map(|answer| Some((answer.claim, answer.ending?)));
    findings(&engine, repo, outlived.filter(|(_, ending)| ending.commit == UNCOMMITTED).collect())
}

/// The words of the paths and the lines that the index lacks, and `head` has.
fn lost_words(
    history: &History<'_>,
    is_watched: &dyn Fn(&str) -> bool,
    head: &Version,
) -> Result<HashSet<String>> {
    let mut lost = HashSet::default();
    let Some(repo) = history.codebase.repo() else { return Ok(lost) };
    for change in repo.changes(head, &repo.staged()?, "")? {
        let path = &change.path;
        if change.new.is_none() {
            lost.extend(words(path));
        }
        if change.old.is_none() || !is_watched(path) {
            continue;
        }
        let [old, new] =
            [change.old, change.new].map(|it| history.text(path, it.map(Content::InGit)));
        let kept_lines: HashSet<&str> = new.lines().collect();
        let removed = old.lines().filter(|line| !kept_lines.contains(line));
        if is_document(path) {
            // All that a document offers to others is its headings.
            lost.extend(removed.filter(|line| line.starts_with('#')).map(folded));
        } else if is_source_file(path) {
            let kept: HashSet<String> = words(&new).collect();
            let is_lost =
                |word: &String| word.starts_with(char::is_numeric) || !kept.contains(word);
            lost.extend(removed.flat_map(words).filter(is_lost));
        } else {
            lost.extend(removed.flat_map(words));
        }
    }
    Ok(lost)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
    text.split(move |c| !is_in_name(c)).map(folded).filter(|word| !word.is_empty())
}

/// The same for `--dry-run` as for `dryRun`, and for a heading as for a link to it.
fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
