//! `dream`: ask the models, off the hot path, which retrieved entries each attempt followed.
//!
//! No lock is held while a model works, and each row is saved as it is done, so a pass can be stopped at any time.

use std::path::PathBuf;

use chrono::SecondsFormat;
use serde::Serialize;
use strata_core::error::{Error, Result};
use strata_core::ledger::event::{Event, Signals};
use strata_core::ledger::{Attempt, Followed, Line, judge};
use strata_core::model::ChatSettings;
use strata_core::model::prose::excerpt;
use strata_core::syntax::text_of;
use strata_models::chat::{Chat, Failure};
use strata_models::encoder::{self, Encoder, Vector};

use super::attempt::skill_name;
use crate::{Context, View};

/// After so many outages in a row, the judge is left alone until the next pass.
const PATIENCE: usize = 3;
const MAX_PROMPT_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default)]
pub struct Dream {
    /// By default, all of them.
    pub attempts: Vec<String>,
    /// A command to use in place of the store's judge, and the folder to run it in.
    pub judge: Option<(String, PathBuf)>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Dreamt {
    /// The names of the models that could be used. With neither, nothing can be computed.
    pub judge: Option<String>,
    pub encoder: Option<&'static str>,
    /// The rows that gained each signal.
    pub judged: usize,
    pub embedded: usize,
    /// Rows with a trace that still lack a signal which a model at hand could give, or any signal at all.
    pub pending: usize,
    /// Rows that nothing can be computed for.
    pub unfinished: usize,
    pub without_trace: usize,
    pub entry_changed: usize,
    pub disputed: usize,
    pub notes: Vec<String>,
    pub problems: Vec<Error>,
    pub dry_run: bool,
}

/// `progress` is told of each attempt as work on it begins.
pub fn dream(context: &Context, request: &Dream, mut progress: impl FnMut(&str)) -> Result<Dreamt> {
    let view = context.view()?;
    let chosen = || match request.attempts.as_slice() {
        [] => context.attempts(),
        ids => ids.iter().map(|id| Ok(context.project.attempt(id)?.attempt)).collect(),
    };
    let attempts = chosen()?;
    let judge = request.judge(context)?;
    let mut dreamt = Dreamt {
        judge: judge.as_ref().map(|judge| judge.name().to_owned()),
        problems: context.damage(&attempts),
        dry_run: context.dry_run,
        ..Dreamt::default()
    };
    let encoder = match encoder::installed() {
        Ok(None) => {
            dreamt.notes.push(format!("there is no embedding model: {}", encoder::REMEDY));
            None
        }
        Err(error) if judge.is_some() => {
            dreamt.problems.push(error);
            None
        }
        encoder => encoder?,
    };
    dreamt.encoder = encoder.map(|_| encoder::files::REPOSITORY);
    if judge.is_none() {
        dreamt.notes.push("there is no judge: give `--judge` or set [judge] in strata.toml".into());
    }

    let mut pass = DreamPass { context, view: &view, judge, encoder, outages: 0, dreamt };
    // Newest first, so that an old row which always fails holds up no new one.
    for lines in
        view.retrievals(&attempts).lines().chunk_by(|a, b| a.attempt.id == b.attempt.id).rev()
    {
        if let Err(error) = pass.attempt(lines, &mut progress) {
            pass.dreamt.problems.push(error);
        }
    }
    let attempts = chosen()?;
    let retrievals = view.retrievals(&attempts);
    let disputed =
        retrievals.lines().iter().filter(|line| line.followed == Followed::Disputed).count();
    Ok(Dreamt { disputed, ..pass.dreamt })
}

impl Dream {
    fn judge(&self, context: &Context) -> Result<Option<Chat>> {
        let configured = &context.project.config.judge;
        match &self.judge {
            Some((line, dir)) => {
                let command = Some(line.clone());
                Chat::new(&ChatSettings { command, url: None, ..configured.clone() }, dir)
            }
            None => {
                context.require_trust(&configured.permissions("judge"))?;
                Chat::new(configured, &context.project.root)
            }
        }
    }
}

struct DreamPass<'a> {
    context: &'a Context,
    view: &'a View,
    judge: Option<Chat>,
    encoder: Option<&'a Encoder>,
    outages: usize,
    dreamt: Dreamt,
}

impl DreamPass<'_> {
    fn attempt(&mut self, lines: &[Line<'_>], progress: &mut impl FnMut(&str)) -> Result<()> {
        let attempt = lines[0].attempt;
        if !attempt.is_over() {
            self.dreamt.unfinished += lines.len();
            return Ok(());
        }
        let is_open = |line: &&Line<'_>| {
            self.lacks(line) != (false, false) || line.followed == Followed::Unknown
        };
        let (open, changed): (Vec<&Line<'_>>, Vec<_>) =
            lines.iter().filter(is_open).partition(|line| line.is_present_text);
        self.dreamt.entry_changed += changed.len();
        if open.is_empty() {
            return Ok(());
        }
        let Some(trace) = self.context.project.trace(attempt)? else {
            self.dreamt.without_trace += open.len();
            return Ok(());
        };
        self.dreamt.pending += open.len();
        if self.context.dry_run || self.judge.is_none() && self.encoder.is_none() {
            return Ok(());
        }
        progress(&attempt.id);
        let instructions = self.instructions(attempt)?;
        let chunks = match self.encoder.filter(|_| open.iter().any(|line| self.lacks(line).1)) {
            Some(encoder) => encoder.embed_chunks(&trace),
            None => Vec::new(),
        };
        open.into_iter().try_for_each(|line| self.row(line, &instructions, &trace, &chunks))
    }

    /// Whether the judge, and the encoder, have something to add to a row.
    fn lacks(&self, Line { row, .. }: &Line<'_>) -> (bool, bool) {
        (
            self.judge.is_some() && row.followed_llm().is_none(),
            self.encoder.is_some() && row.followed_emb().is_none(),
        )
    }

    fn row(
        &mut self,
        line: &Line<'_>,
        instructions: &str,
        trace: &str,
        chunks: &[Vector],
    ) -> Result<()> {
        let (wants_judge, wants_cosine) = self.lacks(line);
        let advice = line.entry.map(|ix| self.view.wording(ix)).unwrap_or_default();
        let mut signals = Signals { entry: line.row.retrieval.entry.clone(), ..Signals::default() };
        if let Some(encoder) = self.encoder.filter(|_| wants_cosine) {
            let cosine = encoder::best_cosine(&encoder.embed(&[&advice])[0], chunks);
            signals.followed_emb = Some((f64::from(cosine) * 1e6).round() / 1e6);
        }
        let room = self.context.project.config.ledger.judge_bytes;
        if wants_judge
            && let Some(answer) = self.ask(line, &judge::prompt(instructions, &advice, trace, room))
        {
            signals.followed_llm = Some(answer.followed);
            signals.judge.clone_from(&self.dreamt.judge);
            signals.why = answer.why.map(|why| excerpt(&why, 300));
        }
        let was_judged = signals.followed_llm.is_some();
        if was_judged || wants_cosine {
            signals.computed_at = chrono::Utc::now().to_rfc3339_opts(SecondsFormat::Secs, true);
            self.context.write_files(|changes| {
                let file = self.context.project.attempt(&line.attempt.id)?;
                changes.extend(file.with(&[Event::Signals(signals)])?);
                Ok(())
            })?;
        }
        self.dreamt.judged += usize::from(was_judged);
        self.dreamt.embedded += usize::from(wants_cosine);
        self.dreamt.pending -= usize::from(was_judged == wants_judge);
        Ok(())
    }

    fn ask(&mut self, line: &Line<'_>, prompt: &str) -> Option<judge::Answer> {
        let judge = self.judge.as_ref().filter(|_| self.outages < PATIENCE)?;
        let answer = judge.ask(prompt, &judge::schema("followed"));
        let is_outage = matches!(answer, Err(Failure::Unavailable(_)));
        self.outages = if is_outage { self.outages + 1 } else { 0 };
        let report = |failure| {
            let (entry, attempt) = (&line.row.retrieval.entry, &line.attempt.id);
            let remedy = match self.outages {
                PATIENCE => "it was asked no more; mend it, and run `strata dream` again",
                _ => "the row stays unknown, and the next `strata dream` asks again",
            };
            let message = format!("no judgment of {entry} in {attempt}: {failure}");
            self.dreamt.problems.push(Error::new(message).help(remedy));
        };
        answer.map_err(report).ok()
    }

    /// The prompt for the attempt's skill, else the general one; the store's own before the kit's.
    fn instructions(&self, attempt: &Attempt) -> Result<String> {
        let project = &self.context.project;
        let skill = attempt.start.as_ref().and_then(|start| skill_name(start.skill.as_ref()?).ok());
        for name in skill.iter().map(String::as_str).chain(["general"]) {
            let path = project.config.in_store(&format!(".judges/{name}.md"));
            if let Some(bytes) = project.read(&path, MAX_PROMPT_BYTES)? {
                return Ok(text_of(&bytes).replace("\r\n", "\n"));
            }
            if let Some(built_in) = judge::instructions(name) {
                return Ok(built_in.to_owned());
            }
        }
        Err(Error::new("the kit has no general prompt for the judge"))
    }
}
