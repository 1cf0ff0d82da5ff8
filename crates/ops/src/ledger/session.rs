//! The attempt that an agent's session makes by itself, and that agent's word on what it followed.

use chrono::SecondsFormat;
use serde::Serialize;
use strata_core::error::Result;
use strata_core::ledger::event::{Ended, Event, Retrieval, Signals, Start};
use strata_core::model::Id;
use strata_core::model::prose::excerpt;
use strata_core::syntax::secret;

use super::attempt::{fit_to_hand_on, retrievals};
use crate::Context;
use crate::store::MAX_TRACE_BYTES;

/// The task is kept in Git, so it is only the start of the session's first prompt.
const TASK_CHARS: usize = 200;
const AGENT_PREFIX: &str = "agent:";

/// It has no outcome in it, which would sway the judge.
#[derive(Clone, Debug, Serialize)]
pub struct Judged {
    pub attempt: String,
    pub followed: Vec<Id>,
    pub dry_run: bool,
}

/// Adds the rows that the attempt lacks, and starts it with this `task` if it is not there yet.
pub fn record_rows(context: &Context, attempt: &str, task: &str, rows: &[Retrieval]) -> Result<()> {
    let project = &context.project;
    context.write_files(|changes| {
        let is_started = project.read(&project.attempt_path(attempt), 0)?.is_some();
        let file = is_started.then(|| project.attempt(attempt)).transpose()?;
        // A row of the briefing gives way to one for a prompt or a file, which says how well it matched.
        let is_new = |new: &&Retrieval| {
            let mut old_rows = file.iter().flat_map(|file| &file.attempt.rows);
            old_rows.all(|old| {
                old.retrieval.entry != new.entry || old.retrieval.similarity < new.similarity
            })
        };
        let mut events: Vec<_> =
            rows.iter().filter(is_new).cloned().map(Event::Retrieved).collect();
        match file {
            Some(file) => changes.extend(file.with(&events)?),
            None => {
                let task = excerpt(&secret::mask(task), TASK_CHARS);
                events.insert(0, Event::Start(Start { date: context.today, task, skill: None }));
                *changes = project.new_attempt(attempt, &events)?;
            }
        }
        Ok(())
    })
}

/// Records that the session has come to rest, with the end of its trace so far. It gives no outcome.
pub fn record_end(context: &Context, attempt: &str, trace: &str) -> Result<()> {
    let trace = fit_to_hand_on(context, trace);
    let trace = &trace[trace.ceil_char_boundary(trace.len().saturating_sub(MAX_TRACE_BYTES))..];
    context.write_files(|changes| {
        let file = context.project.attempt(attempt)?;
        let was_given_a_trace = file.attempt.finish.as_ref().is_some_and(|end| end.trace.is_some());
        let hash = if was_given_a_trace || trace.trim().is_empty() {
            file.attempt.trace().cloned()
        } else {
            Some(context.project.keep_trace(attempt, trace, changes)?)
        };
        let ended = Ended { date: context.today, trace: hash };
        if file.attempt.ended.as_ref() != Some(&ended) {
            changes.extend(file.with(&[Event::Ended(ended)])?);
        }
        changes.retain(|change| change.before != change.after);
        Ok(())
    })
}

/// The agent that made an attempt says which entries it followed, and so that it ignored the rest.
/// A later call can add to those that were followed. What another judge has said stays.
pub fn judge(context: &Context, attempt: &str, followed: &[String], agent: &str) -> Result<Judged> {
    let view = context.view()?;
    let mut entries =
        followed.iter().map(|id| view.corpus.lookup(id)).collect::<Result<Vec<_>>>()?;
    entries.sort_unstable();
    entries.dedup();
    let signal = |entry: &Id, was_followed: bool| {
        Event::Signals(Signals {
            entry: entry.clone(),
            followed_llm: Some(was_followed),
            judge: Some(format!("{AGENT_PREFIX}{}", excerpt(agent, 60))),
            computed_at: chrono::Utc::now().to_rfc3339_opts(SecondsFormat::Secs, true),
            ..Signals::default()
        })
    };
    context.write_files(|changes| {
        let file = context.project.attempt(attempt)?;
        let (mut events, mut without_a_row) = (Vec::new(), entries.clone());
        for row in &file.attempt.rows {
            let entry = view.corpus.find(&row.retrieval.entry).ok();
            let was_followed = entry.is_some_and(|entry| entries.contains(&entry));
            without_a_row.retain(|other| Some(*other) != entry);
            let earlier_judge = row.signals.as_ref().and_then(|signals| signals.judge.as_ref());
            let is_own_no = row.followed_llm() == Some(false)
                && earlier_judge.is_some_and(|judge| judge.starts_with(AGENT_PREFIX));
            if row.followed_llm().is_none() || is_own_no && was_followed {
                events.push(signal(&row.retrieval.entry, was_followed));
            }
        }
        // The agent found these by its own search.
        let found: Vec<_> = without_a_row.into_iter().map(|entry| (entry, 0.0)).collect();
        for row in retrievals(&view, &found) {
            let followed = signal(&row.entry, true);
            events.extend([Event::Retrieved(row), followed]);
        }
        changes.extend(file.with(&events)?);
        let followed = view.corpus.names(entries.iter().copied());
        Ok(Judged { attempt: file.attempt.id, followed, dry_run: context.dry_run })
    })
}
