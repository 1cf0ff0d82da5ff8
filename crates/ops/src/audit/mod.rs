//! `strata audit`: what a repository's Markdown still asserts, and its code has outlived.

pub mod background;
mod contradicted;
mod evidence;
mod fix;
pub mod for_agents;
mod labels;
pub mod own_changes;
mod saved_file;
mod staged;
mod survey;
mod suspects;

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::Serialize;
use strata_code::codebase::Codebase;
use strata_code::detectors::{Became, Ending, Presence};
use strata_code::engine::{
    Answer, Claim, Document, Engine, Library, Role, is_for_agents, reading_order,
};
use strata_code::git::{ObjectId, Repo};
use strata_code::history::{History, UNCOMMITTED};
use strata_code::mentions::Mention;
use strata_code::workdir::{Workdir, canonical};
use strata_core::error::{Error, Result};
use strata_core::model::Date;
use strata_core::model::prose::{count, excerpt};
use strata_core::unread::{self, Unread};

pub use self::contradicted::{CONTRADICTED, Contradiction};
pub use self::evidence::Evidence;
pub use self::saved_file::SavedFile;
pub use self::staged::outdated_by_commit;
pub use self::survey::{Survey, survey};
pub use self::suspects::Suspect;
use crate::judging::Choice;

#[derive(Default)]
pub struct Audit {
    /// Only the documents in these files and folders, as typed. With none, every document.
    pub paths: Vec<PathBuf>,
    /// Only the findings that the changes since this revision brought.
    pub since: Option<String>,
    /// The most suspects of those changes to give. With 0, none is looked for.
    pub limit: usize,
    /// Who reads the suspects.
    pub judge: Option<Choice>,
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
    /// The passages that the changes may have made false, the likeliest first.
    pub suspects: Vec<Suspect>,
    /// How many documents were passed over as changelogs, plans and other records of the past.
    pub records: usize,
    /// The documents that were not checked, and those whose status could not be read.
    pub unread: Vec<Unread>,
    /// The findings that `fix` mended. They are not among `findings`.
    pub fixed: Vec<Finding>,
    /// What else the fixes did to a store, such as the flags that they raised.
    pub notes: Vec<String>,
    /// How many findings `since` left out.
    pub older: usize,
    pub shallow: bool,
    /// What could not be checked or mended.
    pub warnings: Vec<Error>,
}

#[derive(Serialize)]
pub struct Finding {
    pub kind: &'static str,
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
    #[serde(flatten)]
    pub contradiction: Option<Contradiction>,
    #[serde(skip)]
    pub outcome: Became,
    /// The text to put in place of each mention.
    #[serde(skip)]
    replacements: Vec<(Mention, String)>,
}

fn commit_line(hash: Option<&str>, date: Option<Date>, subject: Option<&str>) -> String {
    let Some(hash) = hash else { return "not committed yet".to_owned() };
    let date = date.map(|date| format!(" {date}")).unwrap_or_default();
    format!("{}{date} {}", &hash[..8], excerpt(subject.unwrap_or_default(), 70))
}

impl Finding {
    /// What happened to the thing, as in "was removed" or "is now".
    pub fn verb(&self) -> &'static str {
        match self.outcome {
            _ if self.contradiction.is_some() => "is contradicted by the code",
            Became::Superseded { by: Some(_) } => "was superseded by",
            Became::Superseded { by: None } => "no longer holds",
            Became::Renamed { .. } => "is now",
            Became::PerhapsRenamed(_) => "is gone; at a guess it is now",
            Became::Gone => "was removed",
            Became::Doubtful => "may be gone",
        }
    }

    /// The commit that did it, in one line.
    pub fn cause(&self) -> String {
        commit_line(self.commit.as_deref(), self.date, self.subject.as_deref())
    }

    /// As in "`a.py` is now `b.py`".
    pub fn sentence(&self) -> String {
        let now = self.new_text().map(|now| format!(" `{now}`")).unwrap_or_default();
        format!("`{}` {}{now}", self.text, self.verb())
    }

    /// The new name as the document should spell it, or else the successor, or else the guess.
    pub fn new_text(&self) -> Option<&str> {
        let own = self.replacements.iter().find(|(mention, _)| mention.text == self.text);
        let respelled = own.map(|(_, text)| text);
        respelled.or(self.now.as_ref()).or(self.guess.as_ref()).map(String::as_str)
    }
}

pub fn audit(dir: &Path, request: &Audit) -> Result<Audited> {
    let codebase = open(dir)?;
    let open_judge = |choice| contradicted::open_judge(choice, dir, &codebase.workdir);
    let judge = request.judge.as_ref().map(open_judge).transpose()?;
    let mut audited = with_history(&codebase, |history| audit_with(history, dir, request))?;
    if let Some(judge) = judge {
        contradicted::judge_suspects(&judge, &codebase.workdir, &mut audited);
    }
    Ok(audited)
}

/// Gives `work` the history of a codebase, which is read while `work` reads the documents and the code.
pub(crate) fn with_history<T>(
    codebase: &Codebase,
    work: impl for<'h> FnOnce(&'h History<'h>) -> Result<T>,
) -> Result<T> {
    let history = History::of(codebase);
    std::thread::scope(|scope| {
        scope.spawn(|| (history.check(), history.edits_in(UNCOMMITTED)));
        work(&history)
    })
}

fn audit_with<'h>(history: &'h History<'h>, dir: &Path, request: &Audit) -> Result<Audited> {
    let repo = history.codebase.repo().expect("it has just been opened");
    let focus = focus(repo, dir, &request.paths)?;
    let is_in_focus =
        |path: &str| focus.is_empty() || focus.iter().any(|it| Path::new(path).starts_with(it));
    let new_commits = request.since.as_ref().map(|rev| commits_since(repo, rev)).transpose()?;

    let library = Library::read(history.codebase, &is_in_focus)?;
    let mut audited = Audited {
        warnings: library.unreadable.clone(),
        shallow: repo.is_shallow(),
        ..Audited::default()
    };
    let in_focus = library.documents.iter().filter(|document| is_in_focus(&document.path));
    let left_out = library.left_out.iter().filter(|(_, path)| is_in_focus(path));
    let mut unread: Vec<_> = left_out.map(|(reason, path)| (*reason, path.as_str())).collect();
    for document in in_focus {
        match document.role {
            Role::Record | Role::Superseded => audited.records += 1,
            Role::Guide | Role::Decision => audited.documents += usize::from(!document.is_waived),
        }
        unread.extend(why_unread(document).map(|reason| (reason, document.path.as_str())));
    }
    audited.unread = Unread::by_reason(unread);

    let engine = Engine::new(history, Some(library), "audit");
    let is_new = |commit: usize| match (&new_commits, history.id(commit)) {
        (Some(new_commits), Some(id)) => new_commits.contains(&id),
        _ => true,
    };
    let answers = engine.check(engine.documents());
    let doubts = Vec::from_iter(answers.iter().filter_map(Answer::doubt));
    let (mut outlived, mut unjudged) = (Vec::new(), 0);
    for Answer { claim, presence, ending, .. } in answers {
        match ending {
            Some(ending) if is_new(ending.commit) || is_new(claim.written) => {
                outlived.push((claim, ending))
            }
            Some(_) => audited.older += 1,
            None => {
                unjudged +=
                    usize::from(presence == Presence::Absent && history.is_first(claim.written))
            }
        }
    }
    history.check()?;
    audited.findings = findings(&engine, repo, outlived)?;
    if request.since.is_some() && request.limit > 0 {
        let (findings, doubts, limit) = (&audited.findings, &doubts, request.limit);
        let search = suspects::Search {
            is_new: &is_new,
            is_in_focus: &is_in_focus,
            findings,
            doubts,
            limit,
        };
        audited.suspects = search.run(&engine)?;
    }
    audited.warnings.extend(blind_spots(history, audited.shallow, unjudged));
    if request.fix {
        fix::apply(repo.top(), &mut audited, request);
    }
    Ok(audited)
}

/// Why a document was not checked, or was checked without knowing whether it still holds.
fn why_unread(document: &Document) -> Option<&'static str> {
    let status = &document.status;
    match document.role {
        Role::Superseded => Some("no longer in force"),
        _ if status.word.is_empty()
            && survey::is_decision_record(&document.path, document.role) =>
        {
            Some(unread::NO_STATUS)
        }
        _ if !status.word.is_empty() && status.stage().is_none() => Some(unread::UNKNOWN_STATUS),
        Role::Record => Some("a record of the past, such as a changelog or a plan"),
        _ if document.is_waived => Some("waived by `strata-ignore-file`"),
        _ => None,
    }
}

/// The whole repository around `dir`.
fn open(dir: &Path) -> Result<Codebase> {
    let repo = Repo::find(dir)?.ok_or_else(|| {
        Error::new(format!("{} is not in a Git repository", dir.display()))
            .help("an audit compares documents with Git's history, so run it in a clone")
    })?;
    if repo.is_bare() {
        return Err(
            Error::new("a bare repository has no documents to audit").help("run it in a clone")
        );
    }
    Ok(Codebase::new(&Workdir::at(repo.top())?))
}

/// What the user typed in `dir`, as paths from the top.
fn focus(repo: &Repo, dir: &Path, typed: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut focus = Vec::new();
    for path in typed {
        let real = canonical(&dir.join(path)).map_err(|cause| Error::io("open", path, cause))?;
        let Ok(inside) = real.strip_prefix(repo.top()) else {
            return Err(Error::new(format!("{} is outside this repository", path.display()))
                .help("name the other repository with `-C`"));
        };
        focus.push(inside.to_owned());
    }
    Ok(focus)
}

/// What this clone hides. `unjudged` counts the absent names that its first commit had written.
fn blind_spots(history: &History<'_>, is_shallow: bool, unjudged: usize) -> Vec<Error> {
    let mut warnings = Vec::new();
    let commits = count(history.commits(), "commit");
    let mut unseen = "so whatever was removed before them cannot be seen".to_owned();
    if unjudged > 0 {
        unseen +=
            &format!("; {} that the checkout lacks could not be judged", count(unjudged, "name"));
    }
    if is_shallow {
        let remedy =
            "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`";
        warnings.push(
            Error::new(format!("this is a shallow clone of {commits}, {unseen}")).help(remedy),
        );
    } else if history.is_too_long() {
        warnings.push(Error::new(format!("only the newest {commits} were read, {unseen}")));
    }
    if history.lacks_some_versions() {
        let message = "this clone lacks old versions of some files, so findings may be missing";
        warnings.push(Error::new(message).help("run `git fetch --refetch --no-filter`"));
    }
    warnings
}

/// The commits of HEAD that `rev` lacks.
fn commits_since(repo: &Repo, rev: &str) -> Result<HashSet<ObjectId>> {
    // This refuses a shallow clone that ends before the two meet.
    repo.fork_point(rev, repo.head()?)?;
    let listed = repo.run(&["rev-list", "HEAD", &format!("^{}", repo.resolve(rev)?), "--"])?;
    Ok(listed.lines().filter_map(|hash| hash.parse().ok()).collect())
}

/// The findings among some answers that the commits for which `is_new` holds have brought.
fn outlived(
    engine: &Engine<'_>,
    answers: Vec<Answer<'_>>,
    is_new: &dyn Fn(usize) -> bool,
) -> Result<Vec<Finding>> {
    let Some(repo) = engine.history.codebase.repo() else { return Ok(Vec::new()) };
    let outlived = answers.into_iter().filter_map(|answer| Some((answer.claim, answer.ending?)));
    findings(engine, repo, outlived.filter(|(_, ending)| is_new(ending.commit)).collect())
}

/// In the order in which to read them, and one for each thing on each line.
fn findings(
    engine: &Engine<'_>,
    repo: &Repo,
    mut outlived: Vec<(Claim<'_>, Ending)>,
) -> Result<Vec<Finding>> {
    outlived.sort_by_cached_key(|(claim, _)| {
        (reading_order(&claim.document.path), claim.mention.span.start)
    });
    let mut findings: Vec<Finding> = Vec::new();
    for in_document in
        outlived.chunk_by(|(one, _), (other, _)| one.document.path == other.document.path)
    {
        let document = in_document[0].0.document;
        let text = engine.text_of(document);
        let (is_generated, first) = (fix::is_generated(text), findings.len());
        // Lines are counted on from the previous finding, so that a long document is read once.
        let (mut line, mut previous): (usize, Option<(usize, &str)>) = (1, None);
        for (Claim { mention, .. }, ending) in in_document {
            let (from, start) = (previous.map_or(0, |(start, _)| start), mention.span.start);
            let lines_between = text.get(from..start).unwrap_or_default().matches('\n').count();
            line += lines_between;
            let is_same_place = previous.is_some() && from == start;
            let is_same_thing =
                lines_between == 0 && previous.is_some_and(|(_, target)| target == ending.target);
            previous = Some((start, &ending.target));

            let (now, guess, spelling) = match ending.outcome.clone() {
                Became::Gone | Became::Doubtful => (None, None, None),
                Became::PerhapsRenamed(guess) => (None, Some(guess), None),
                Became::Renamed { now, spelling } => {
                    (Some(now), None, spelling.filter(|_| !is_generated))
                }
                Became::Superseded { by } => (by, None, None),
            };
            let replacement = spelling.map(|spelling| ((*mention).clone(), spelling));
            // A finding is fixed whole or not at all. Two names in one place would need two fixes there.
            if let Some(last) = findings.last_mut().filter(|_| is_same_place || is_same_thing) {
                last.fixable &= replacement.is_some() && !is_same_place;
                last.replacements.extend(replacement);
                continue;
            }

            let commit =
                engine.history.id(ending.commit).map(|id| repo.describe(id)).transpose()?;
            let start_of_line = text.get(..start).and_then(|before| before.rsplit('\n').next());
            findings.push(Finding {
                kind: mention.kind(),
                path: document.path.clone(),
                line,
                column: 1 + start_of_line.unwrap_or_default().chars().count(),
                text: mention.text.to_string(),
                now,
                guess,
                date: commit.as_ref().and_then(|commit| commit.date),
                subject: commit.as_ref().map(|commit| commit.subject.clone()),
                commit: commit.map(|commit| commit.hash),
                for_agents: is_for_agents(&document.path),
                fixable: replacement.is_some(),
                contradiction: None,
                outcome: ending.outcome.clone(),
                replacements: replacement.into_iter().collect(),
            });
        }
        labels::keep_in_step(text, &mut findings[first..]);
    }
    Ok(findings)
}
