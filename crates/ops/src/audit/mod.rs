//! `strata audit`: what a repository's Markdown still asserts, and its code has outlived.
//!
//! The steps narrow down. `today` reads the documents and keeps the names that the checkout lacks.
//! `writing` finds the commit in which each of those was written. `gone_paths` and `gone_names` keep
//! the ones that existed in that commit, and find what became of them. `dead_documents` stands apart,
//! and checks what documents say of one another.

mod checkout;
mod dead_documents;
mod fix;
mod gone_names;
mod gone_paths;
mod past;
mod survey;
mod today;
mod writing;

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::Serialize;
use strata_code::audit::Kind;
use strata_code::audit::documents::{Role, is_for_agents, reading_order};
use strata_code::audit::paths::Listing;
use strata_code::git::{ObjectId, Repo};
use strata_code::mentions::Mention;
use strata_core::error::{Error, Result};
use strata_core::model::Date;

use self::checkout::{Checkout, Document};
use self::past::Past;
pub use self::survey::{Survey, survey};

#[derive(Default)]
pub struct Audit {
    /// Only the documents in these files and folders, as typed. With none, every document.
    pub paths: Vec<PathBuf>,
    /// Only the findings that the changes since this revision brought.
    pub since: Option<String>,
    pub fix: bool,
    pub dry_run: bool,
    /// For the log of each entry that is fixed.
    pub today: Option<Date>,
}

#[derive(Default, Serialize)]
pub struct Audited {
    /// How many documents were checked.
    pub documents: usize,
    pub findings: Vec<Finding>,
    /// How many were passed over as changelogs, plans and other records of the past.
    pub records: usize,
    /// The findings that `fix` mended. They are not among `findings`.
    pub fixed: Vec<Finding>,
    /// What else the fixes did to a store, such as the flags that they raised.
    pub notes: Vec<String>,
    /// How many findings `since` left out.
    pub older: usize,
    pub shallow: bool,
    /// What could not be checked or mended.
    pub warnings: Vec<Error>,
    /// Each document that was asked about.
    #[serde(skip)]
    roles: Vec<(String, Role)>,
}

#[derive(Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub path: String,
    pub line: usize,
    pub column: usize,
    /// The name as the document has it.
    pub text: String,
    /// What removed it, or `None` if that is not committed yet.
    pub commit: Option<String>,
    /// Its new name, or its successor.
    pub now: Option<String>,
    /// What it may now be called, where that is not certain.
    pub guess: Option<String>,
    pub date: Option<Date>,
    pub subject: Option<String>,
    pub for_agents: bool,
    pub fixable: bool,
    /// The text to put in place of some bytes of the document.
    #[serde(skip)]
    replacements: Vec<(Range<usize>, String)>,
}

impl Finding {
    /// The new name as the document should spell it, or else the successor, or else the guess.
    pub fn new_text(&self) -> Option<&str> {
        let respelled = self.replacements.first().map(|(_, text)| text);
        respelled.or(self.now.as_ref()).or(self.guess.as_ref()).map(String::as_str)
    }
}

/// A name in a document that the checkout lacks, or that leads to a superseded document.
#[derive(Clone, Copy)]
struct Suspect<'a> {
    document: &'a Document,
    mention: &'a Mention,
}

impl<'a> Suspect<'a> {
    fn text(&self) -> &'a str {
        &self.document.text[self.mention.span.clone()]
    }
}

/// What became of the thing that a suspect names.
struct Fate {
    kind: Kind,
    /// The thing itself, so that a link and its text count as one finding.
    target: String,
    /// The position in the log of the commit that ended it.
    commit: usize,
    now: Option<String>,
    /// Whether `now` is certain.
    is_sure: bool,
    /// What the document should say instead, if that is certain too.
    replacement: Option<String>,
}

pub fn audit(dir: &Path, request: &Audit) -> Result<Audited> {
    let repo = checkout::open(dir)?;
    let focus = checkout::focus(&repo, dir, &request.paths)?;
    let new_commits = request.since.as_ref().map(|rev| commits_since(&repo, rev)).transpose()?;

    // Git writes out the history while the documents are read.
    let for_log = repo.clone();
    let (log, checkout) = std::thread::scope(|scope| {
        let log = scope.spawn(move || for_log.head()?.map(|_| for_log.log()).transpose());
        let checkout = Checkout::read(&repo, &focus);
        (log.join().expect("reading the log does not panic"), checkout)
    });
    let (past, checkout) = (Past::new(repo, log?.unwrap_or_default()), checkout?);
    let listing = Listing::new(checkout.files.iter().map(String::as_str));

    let mut suspects = today::absent(&checkout, &listing, &past);
    let dead = dead_documents::Dead::among(&checkout.documents);
    suspects.extend(dead.citations());
    let writings = writing::trace(&past, &suspects)?;
    let mut names = gone_names::Names::new(&past, &suspects, &writings)?;

    let mut audited = checkout.tally();
    let mut outlived = Vec::new();
    let mut before_history = 0;
    for (suspect, writing) in suspects.iter().zip(&writings) {
        let fate = match (dead.fate(&past, *suspect)?, writing) {
            (Some(fate), _) => Some(fate),
            (None, Some(writing)) => match gone_paths::fate(&past, &listing, *suspect, writing)? {
                Some(fate) => Some(fate),
                None => names.fate(*suspect, writing)?,
            },
            (None, None) => None,
        };
        let Some(fate) = fate else {
            before_history += usize::from(writing.is_some_and(|at| past.is_first(at.commit)));
            continue;
        };
        let is_new = |commit: usize| match (&new_commits, past.id(commit)) {
            (Some(new_commits), Some(id)) => new_commits.contains(&id),
            _ => true,
        };
        if is_new(fate.commit) || writing.is_none_or(|writing| is_new(writing.commit)) {
            outlived.push((*suspect, fate));
        } else {
            audited.older += 1;
        }
    }

    audited.findings = findings(&past, outlived)?;
    audited.shallow = past.repo.is_shallow();
    audited.warnings.extend(past.blind_spots(before_history));
    if request.fix {
        fix::apply(&checkout, &mut audited, request);
    }
    Ok(audited)
}

/// The commits of HEAD that `rev` lacks.
fn commits_since(repo: &Repo, rev: &str) -> Result<HashSet<ObjectId>> {
    // This refuses a shallow clone that ends before the two meet.
    repo.fork_point(rev, repo.head()?)?;
    let listed = repo.run(&["rev-list", "HEAD", &format!("^{}", repo.resolve(rev)?), "--"])?;
    Ok(listed.lines().filter_map(|hash| hash.parse().ok()).collect())
}

/// In the order in which to read them, and one for each thing on each line.
fn findings(past: &Past, mut outlived: Vec<(Suspect<'_>, Fate)>) -> Result<Vec<Finding>> {
    outlived.sort_by_cached_key(|(suspect, _)| {
        (reading_order(&suspect.document.path), suspect.mention.span.start)
    });
    let mut findings: Vec<Finding> = Vec::new();
    let mut previous: Option<(Suspect<'_>, String)> = None;
    for (suspect, fate) in outlived {
        let Suspect { document, mention } = suspect;
        let same_document =
            previous.take().filter(|(other, _)| other.document.path == document.path);
        // Lines are counted on from the previous finding, so that a long document is read once.
        let (from, first_line) = match (&same_document, findings.last()) {
            (Some((other, _)), Some(last)) => (other.mention.span.start, last.line),
            _ => (0, 1),
        };
        let line = first_line + document.text[from..mention.span.start].matches('\n').count();
        let is_same_place = same_document.is_some() && from == mention.span.start;
        let is_same_thing =
            line == first_line && same_document.is_some_and(|(_, target)| target == fate.target);
        let replacement = fate
            .replacement
            .filter(|_| !fix::is_generated(&document.text))
            .map(|text| (mention.span.clone(), text));
        previous = Some((suspect, fate.target));
        // A finding is fixed whole or not at all. Two names in one place would need two fixes there.
        if let Some(last) = findings.last_mut().filter(|_| is_same_place || is_same_thing) {
            last.fixable &= replacement
                .as_ref()
                .is_some_and(|it| !is_same_place || last.replacements.contains(it));
            last.replacements.extend(replacement);
            continue;
        }

        let commit = past.id(fate.commit).map(|id| past.repo.describe(id)).transpose()?;
        let start_of_line = document.text[..mention.span.start].rsplit('\n').next();
        findings.push(Finding {
            kind: fate.kind,
            path: document.path.clone(),
            line,
            column: 1 + start_of_line.unwrap_or_default().chars().count(),
            text: suspect.text().to_owned(),
            now: fate.now.clone().filter(|_| fate.is_sure),
            guess: fate.now.filter(|_| !fate.is_sure),
            date: commit.as_ref().and_then(|commit| commit.date),
            subject: commit.as_ref().map(|commit| commit.subject.clone()),
            commit: commit.map(|commit| commit.hash),
            for_agents: is_for_agents(&document.path),
            fixable: replacement.is_some(),
            replacements: replacement.into_iter().collect(),
        });
    }
    Ok(findings)
}
