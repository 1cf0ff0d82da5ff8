//! `attempt`: begin a task with a briefing, note what else is retrieved, and record how it ended.

use std::hash::{BuildHasher, RandomState};

use foldhash::HashMap;
use serde::Serialize;
use strata_core::agent_hooks::patches;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::ledger::Attempt;
use strata_core::ledger::event::{Event, Finish, Retrieval, Share, Start, Verdict};
use strata_core::model::prose::excerpt;
use strata_core::model::{Config, Date, Id};
use strata_core::search::Scored;
use strata_core::syntax::secret;

use crate::querying::brief::{Request, brief_for_work};
use crate::querying::search::Searcher;
use crate::store::Disclosure;
use crate::store::{AttemptFile, MAX_TRACE_BYTES};
use crate::{Context, Judgment, Summary, View};

/// The ledger keeps this much of a task's text.
const TASK_CHARS: usize = 2_000;

#[derive(Clone, Debug, Default)]
pub struct Task {
    pub text: String,
    /// The kind of work, which chooses the judge's prompt.
    pub skill: Option<String>,
    pub budget: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Started {
    pub attempt: String,
    pub retrieved: Vec<Retrieved>,
    pub briefing: String,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Retrieved {
    #[serde(flatten)]
    pub summary: Summary,
    pub rank: u32,
    pub similarity: f64,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub outcome: Share,
    pub confidence: Option<Share>,
    pub trace: Option<String>,
}

/// An attempt as every front reports it.
#[derive(Clone, Debug, Serialize)]
pub struct Overview {
    pub attempt: String,
    pub task: Option<String>,
    pub skill: Option<String>,
    pub started: Option<Date>,
    /// When its session last came to rest, if a session made it.
    pub ended: Option<Date>,
    /// When it was given an outcome.
    pub finished: Option<Date>,
    pub outcome: Option<Share>,
    pub confidence: Option<Share>,
    pub has_trace: bool,
    pub rows: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Recorded {
    #[serde(flatten)]
    pub overview: Overview,
    pub problems: Vec<Error>,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    pub attempts: Vec<Overview>,
    pub problems: Vec<Error>,
}

pub fn start(context: &Context, view: &View, task: &Task) -> Result<Started> {
    if task.text.trim().is_empty() {
        return Err(Error::new("an attempt needs a task").help("say what is to be done"));
    }
    let skill = task.skill.as_deref().map(skill_name).transpose()?;
    let request =
        Request { task: Some(task.text.clone()), budget: task.budget, ..Request::default() };
    let (briefing, hits) = brief_for_work(&Searcher::new(context, view), &request)?;
    // Premises and dead ends that came along with a hit have no score of their own.
    let scored = |ix| (ix, hits.iter().find(|hit| hit.entry == ix).map_or(0.0, |hit| hit.score));
    let mut shown: Vec<_> =
        briefing.entries.iter().flat_map(|id| view.corpus.find(id)).map(scored).collect();
    shown.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rows = retrievals(view, &shown);
    let retrieved = shown.iter().zip(&rows).map(|((ix, _), row)| Retrieved {
        summary: view.summary(*ix),
        rank: row.rank,
        similarity: row.similarity,
    });
    let started = Started {
        attempt: new_id(context.today),
        retrieved: retrieved.collect(),
        briefing: briefing.text,
        dry_run: context.dry_run,
    };
    let start =
        Start { date: context.today, task: excerpt(&secret::mask(&task.text), TASK_CHARS), skill };
    let events: Vec<_> =
        [Event::Start(start)].into_iter().chain(rows.into_iter().map(Event::Retrieved)).collect();
    context.write_files(|changes| {
        *changes = context.project.new_attempt(&started.attempt, &events)?;
        Ok(started)
    })
}

/// Adds a row for each hit of a later search that the attempt has not yet been shown as it is now.
pub fn note_hits(
    context: &Context,
    view: &View,
    attempt: Option<&str>,
    hits: &[Scored],
) -> Result<()> {
    let Some(attempt) = attempt else { return Ok(()) };
    let hits: Vec<_> = hits.iter().map(|hit| (hit.entry, hit.score)).collect();
    context.write_files(|changes| {
        let file = unfinished(context, attempt)?;
        let rows = file.attempt.rows.iter().map(|row| &row.retrieval);
        let seen: HashMap<_, _> = rows.map(|row| (&row.entry, row.fingerprint)).collect();
        let is_new = |hit: &Retrieval| seen.get(&hit.entry) != Some(&hit.fingerprint);
        let events: Vec<_> =
            retrievals(view, &hits).into_iter().filter(is_new).map(Event::Retrieved).collect();
        changes.extend(file.with(&events)?);
        Ok(())
    })
}

/// A trace goes to a judge, so it loses its secrets and its diffs of the files that Git ignores.
pub fn fit_to_hand_on(context: &Context, trace: &str) -> String {
    let project = &context.project;
    let disclosure = Disclosure::local(project);
    // Git writes a diff's paths from the top, and an agent from where it works.
    let top = project.top();
    let is_ignored = |path: &str| {
        [top, &project.root].iter().any(|from| disclosure.is_ignored(&from.join(path)))
    };
    secret::mask(&patches::without_files(trace, &is_ignored)).into_owned()
}

pub fn finish(context: &Context, attempt: &str, ending: &Ending) -> Result<Recorded> {
    let given = ending.trace.as_deref().filter(|trace| !trace.trim().is_empty());
    let masked = given.map(|trace| fit_to_hand_on(context, trace));
    let trace = masked.as_deref();
    if trace.is_some_and(|trace| trace.len() > MAX_TRACE_BYTES) {
        return Err(Error::new("the trace is larger than 1 MiB")
            .help("give the part that shows what was done"));
    }
    if trace.is_some_and(|trace| trace.contains('\0')) {
        return Err(Error::new("the trace is binary, not text")
            .help("give a script, a diff or a transcript"));
    }
    context.write_files(|changes| {
        let mut file = unfinished(context, attempt)?;
        let kept = trace.map(|trace| context.project.keep_trace(&file.attempt.id, trace, changes));
        let trace = kept.transpose()?;
        let confidence = ending.confidence.unwrap_or(Share::ALL);
        let finish = Finish { date: context.today, outcome: ending.outcome, confidence, trace };
        file.attempt.finish = Some(finish.clone());
        changes.extend(file.with(&[Event::Finish(finish)])?);
        Ok(recorded(context, &file.attempt))
    })
}

/// Records a person's word on whether an attempt followed an entry, which overrides both signals.
pub fn verdict(
    context: &Context,
    attempt: &str,
    entry: &str,
    followed: bool,
    judgment: &Judgment,
) -> Result<Recorded> {
    let (signed, view) = (judgment.sign(context)?, context.view()?);
    let (typed, meant) = (Id::from_reference(entry), view.corpus.lookup(entry).ok());
    judgment.check_seen(&view, meant.as_slice())?;
    context.write_files(|changes| {
        let file = context.project.attempt(attempt)?;
        let id = &file.attempt.id;
        if !file.attempt.is_over() {
            return Err(Error::new(format!("attempt {id} is not finished"))
                .help("record its outcome first, with `strata attempt finish`"));
        }
        let is_meant =
            |name: &&Id| **name == typed || meant.is_some() && view.corpus.find(name).ok() == meant;
        let mut names = file.attempt.rows.iter().map(|row| &row.retrieval.entry);
        let entry = names.find(is_meant).cloned().ok_or_else(|| {
            Error::new(format!("attempt {id} did not retrieve `{}`", excerpt(entry, 80)))
                .help(format!("`strata ledger {id}` shows its rows"))
        })?;
        let verdict =
            Verdict { entry, followed, date: context.today, by: signed.by, why: signed.why };
        changes.extend(file.with(&[Event::Verdict(verdict)])?);
        Ok(recorded(context, &file.attempt))
    })
}

pub fn is_open(context: &Context, attempt: &str) -> bool {
    unfinished(context, attempt).is_ok()
}

pub fn list(context: &Context) -> Result<Listing> {
    let attempts = context.attempts()?;
    Ok(Listing {
        attempts: attempts.iter().map(Overview::of).collect(),
        problems: context.damage(&attempts),
    })
}

impl Overview {
    pub(super) fn of(attempt: &Attempt) -> Self {
        let (start, finish) = (attempt.start.as_ref(), attempt.finish.as_ref());
        Self {
            attempt: attempt.id.clone(),
            task: start.map(|start| start.task.clone()),
            skill: start.and_then(|start| start.skill.clone()),
            started: start.map(|start| start.date),
            ended: attempt.ended.as_ref().map(|ended| ended.date),
            finished: finish.map(|finish| finish.date),
            outcome: finish.map(|finish| finish.outcome),
            confidence: finish.map(|finish| finish.confidence),
            has_trace: attempt.trace().is_some(),
            rows: attempt.rows.len(),
        }
    }
}

fn recorded(context: &Context, attempt: &Attempt) -> Recorded {
    let problems = context.damage([attempt]);
    Recorded { overview: Overview::of(attempt), problems, dry_run: context.dry_run }
}

fn unfinished(context: &Context, attempt: &str) -> Result<AttemptFile> {
    let file = context.project.attempt(attempt)?;
    match &file.attempt.finish {
        Some(Finish { date, outcome, .. }) => Err(Error::new(format!(
            "attempt {} was already finished on {date}, with outcome {outcome}",
            file.attempt.id
        ))
        .help("for another try, run `strata attempt start` again")),
        None => Ok(file),
    }
}

pub fn retrievals(view: &View, hits: &[(Ix, f32)]) -> Vec<Retrieval> {
    let best = hits.iter().map(|(_, score)| *score).fold(f32::MIN_POSITIVE, f32::max);
    let row = |(rank, &(ix, score)): (u32, &(Ix, f32))| Retrieval {
        entry: view.corpus.name(ix),
        fingerprint: view.corpus[ix].fingerprint,
        rank,
        similarity: (f64::from(score / best) * 1e4).round() / 1e4,
    };
    (1..).zip(hits).map(row).collect()
}

/// It names a file of the judge's prompts, so it is held to the rules of an id.
pub(super) fn skill_name(typed: &str) -> Result<String> {
    let name = Id::for_new_entry(&Config::fold_type(typed)).map_err(|_| {
        Error::new(format!("`{}` cannot name a skill", excerpt(typed, 80)))
            .help("use a slug such as `scripts`, `code-review` or `support`")
    })?;
    Ok(name.to_string())
}

/// Sorts by time, and is random enough that two clones never make the same one.
pub fn new_id(today: Date) -> String {
    let now = chrono::Local::now();
    let random = RandomState::new().hash_one(now) & 0xff_ffff;
    format!("{today}-{}-{random:06x}", now.format("%H%M%S"))
}
