//! The passages that the changes since a revision may have made false, as they are shown.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use strata_code::engine::{Document, Engine, Role};
use strata_code::history::UNCOMMITTED;
use strata_core::error::Result;
use strata_core::model::{CONFIG_FILE, Date};
use strata_core::text::paths::{folders_above, join};

use super::contradicted::Opinion;
use super::evidence::{Evidence, Hunks};
use super::{Finding, fix};
use crate::Context;
use crate::store::{Disclosure, Project};

/// More lines than this are too many for a person to check, or for a model to be sent.
const MAX_LINES: usize = 120;

#[derive(Serialize)]
pub struct Suspect {
    pub path: String,
    pub line: usize,
    pub end_line: usize,
    pub text: String,
    /// Higher is likelier. It is not a probability.
    pub score: f64,
    /// The hunks that bear on it, the weightiest first.
    pub evidence: Vec<Evidence>,
    /// What they are from, or `None` if that is not committed yet.
    pub commit: Option<String>,
    pub date: Option<Date>,
    pub subject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<Opinion>,
}

impl Suspect {
    /// The commit that bears on it, in one line.
    pub fn cause(&self) -> String {
        super::commit_line(self.commit.as_deref(), self.date, self.subject.as_deref())
    }
}

pub struct Search<'a> {
    pub is_new: &'a dyn Fn(usize) -> bool,
    pub is_in_focus: &'a dyn Fn(&str) -> bool,
    /// A passage that has one of these is left out, since it will be read anyway.
    pub findings: &'a [Finding],
    /// Each is a commit, and a name that it may have ended.
    pub doubts: &'a [(usize, &'a str)],
    pub limit: usize,
}

impl Search<'_> {
    pub fn run<'e>(&self, engine: &'e Engine<'e>) -> Result<Vec<Suspect>> {
        let history = engine.history;
        // A merge repeats what its branch did, and no passage is older than a first commit.
        let is_a_change = |commit: &usize| !history.is_merge(*commit) && !history.is_first(*commit);
        let commits = (UNCOMMITTED..=history.commits()).filter(|commit| (self.is_new)(*commit));
        let commits: Vec<usize> = commits.filter(is_a_change).collect();

        let disclosure = Disclosure::local(&history.codebase.workdir);
        let mut hunks = Hunks::new(history, &disclosure);
        let (mut shown, mut lines_left) = (Vec::new(), MAX_LINES);
        // Documents out of focus are ranked too, so that a score does not depend on the focus.
        for suspect in
            strata_code::suspects::suspects(history, &in_force(engine), &commits, self.doubts)
        {
            let (path, line, end_line) =
                (&suspect.document.path, *suspect.lines.start(), *suspect.lines.end());
            let length = end_line + 1 - line;
            let is_in_it =
                |found: &Finding| found.path == *path && suspect.lines.contains(&found.line);
            if !(self.is_in_focus)(path) || self.findings.iter().any(is_in_it) {
                continue;
            }
            let text = engine.text_of(suspect.document);
            if fix::is_generated(text) {
                continue;
            }
            let (Ok(text), evidence) = (disclosure.text(path, text.as_bytes()), hunks.on(&suspect))
            else {
                continue;
            };
            if evidence.is_empty() {
                continue;
            }
            if length > lines_left {
                break;
            }
            let commit = history.id(suspect.commit).zip(history.codebase.repo());
            let commit = commit.map(|(id, repo)| repo.describe(id)).transpose()?;
            lines_left -= length;
            shown.push(Suspect {
                path: path.clone(),
                line,
                end_line,
                text: Vec::from_iter(text.lines().skip(line - 1).take(length)).join("\n"),
                score: (f64::from(suspect.score) * 100.0).round() / 100.0,
                evidence,
                date: commit.as_ref().and_then(|commit| commit.date),
                subject: commit.as_ref().map(|commit| commit.subject.clone()),
                commit: commit.map(|commit| commit.hash),
                judge: None,
            });
            if shown.len() == self.limit {
                break;
            }
        }
        Ok(shown)
    }
}

/// The documents that speak of the present. A store's claims do, whatever their names suggest.
fn in_force<'e>(engine: &'e Engine<'e>) -> Vec<&'e Document> {
    let codebase = engine.history.codebase;
    let has_a_store =
        |folder: &&str| join(folder, CONFIG_FILE).is_some_and(|it| codebase.listed(&it).is_some());
    let mut claims_by_store = HashMap::default();
    let mut is_claim = |path: &'e str| {
        folders_above(path).find(has_a_store).is_some_and(|folder| {
            let read = || claims_in(&codebase.workdir.root.join(folder)).unwrap_or_default();
            claims_by_store.entry(folder).or_insert_with(read).contains(path)
        })
    };
    let is_in_force = |document: &&'e Document| match document.role {
        _ if document.is_waived => false,
        Role::Guide | Role::Decision => true,
        Role::Record => is_claim(&document.path),
        Role::Superseded => false,
    };
    engine.documents().iter().filter(is_in_force).collect()
}

/// The paths, from the top of the repository, of a store's live claims about the present.
fn claims_in(folder: &Path) -> Result<HashSet<String>> {
    let context = Context::new(Project::open(folder)?, None);
    let (view, prefix) = (context.view()?, context.project.prefix());
    let mut entries = fix::entries_by_file(&context.project, &view.corpus);
    entries.retain(|_, ix| view.corpus.is_live_claim(*ix) && !view.corpus[*ix].tells_of_the_past());
    Ok(entries.into_keys().map(|path| format!("{prefix}{path}")).collect())
}
