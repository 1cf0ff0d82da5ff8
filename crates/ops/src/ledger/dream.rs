//! `dream`: ask the models, off the hot path, which retrieved entries each attempt followed.
//!
//! No lock is held while a model works, and each row is saved as it is done, so a pass can be stopped at any time.

use chrono::SecondsFormat;
use serde::Serialize;
use strata_core::error::{Error, Result};
use strata_core::judge::Question;
use strata_core::ledger::event::{Event, Signals};
use strata_core::ledger::{Attempt, Followed, Line, judge};
use strata_core::model::prose::excerpt;
use strata_core::syntax::text_of;
use strata_models::encoder::{self, Encoder, Vector};

use super::attempt::skill_name;
use crate::judging::{Choice, Judge};
use crate::{Context, View};

const MAX_PROMPT_BYTES: usize = 64 << 10;

#[derive(Clone, Debug)]
pub struct Dream {
    /// By default, all of them.
    pub attempts: Vec<String>,
    pub judge: Choice,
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
    let judge = request.judge.of_store(context)?;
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

    let retrievals = view.retrievals(&attempts);
    let (rows, questions) = (Vec::new(), Vec::new());
    let judge = judge.as_ref();
    let mut pass =
        DreamPass { context, view: &view, judge, encoder, rows, questions, bytes: 0, dreamt };
    // Newest first, so that an old row which always fails holds up no new one.
    for lines in retrievals.lines().chunk_by(|a, b| a.attempt.id == b.attempt.id).rev() {
        if let Err(error) = pass.attempt(lines, &mut progress) {
            pass.dreamt.problems.push(error);
        }
    }
    pass.ask();
    let attempts = chosen()?;
    let retrievals = view.retrievals(&attempts);
    let disputed =
        retrievals.lines().iter().filter(|line| line.followed == Followed::Disputed).count();
    Ok(Dreamt { disputed, ..pass.dreamt })
}

struct DreamPass<'a> {
    context: &'a Context,
    view: &'a View,
    judge: Option<&'a Judge>,
    encoder: Option<&'a Encoder>,
    /// The rows that wait for the judge, the question about each, and the size of all those.
    rows: Vec<&'a Line<'a>>,
    questions: Vec<Question>,
    bytes: usize,
    dreamt: Dreamt,
}

impl<'a> DreamPass<'a> {
    fn attempt(&mut self, lines: &'a [Line<'a>], progress: &mut impl FnMut(&str)) -> Result<()> {
        let attempt = lines[0].attempt;
        if !attempt.is_over() {
            self.dreamt.unfinished += lines.len();
            return Ok(());
        }
        let is_open = |line: &&Line<'_>| {
            self.lacks(line) != (false, false) || line.followed == Followed::Unknown
        };
        let (open, changed): (Vec<&'a Line<'a>>, Vec<_>) =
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
        if self.judge.is_none() && self.encoder.is_none() {
            return Ok(());
        }
        progress(&attempt.id);
        let instructions = self.instructions(attempt)?;
        let wants_cosines = !self.context.dry_run && open.iter().any(|line| self.lacks(line).1);
        let chunks = match self.encoder.filter(|_| wants_cosines) {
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

    /// Saves a row's cosine, and words the question about it.
    fn row(
        &mut self,
        line: &'a Line<'a>,
        instructions: &str,
        trace: &str,
        chunks: &[Vector],
    ) -> Result<()> {
        let (wants_judge, wants_cosine) = self.lacks(line);
        let advice = line.entry.map(|ix| self.view.wording(ix)).unwrap_or_default();
        if let Some(encoder) = self.encoder.filter(|_| wants_cosine && !self.context.dry_run) {
            let cosine = encoder::best_cosine(&encoder.embed(&[&advice])[0], chunks);
            let followed_emb = Some((f64::from(cosine) * 1e6).round() / 1e6);
            save(self.context, line, Signals { followed_emb, ..Signals::default() })?;
            self.dreamt.embedded += 1;
            self.dreamt.pending -= usize::from(!wants_judge);
        }
        // The questions about a whole ledger might not fit in memory, and would not be sent anyway.
        if wants_judge && self.judge.is_some_and(|judge| judge.can_afford(self.bytes)) {
            let room = self.context.project.config.ledger.judge_bytes;
            let question = judge::question(instructions, &advice, trace, room);
            self.bytes += question.bytes();
            self.questions.push(question);
            self.rows.push(line);
        }
        Ok(())
    }

    fn ask(&mut self) {
        let Self { context, judge: Some(judge), rows, questions, dreamt, .. } = self else {
            return;
        };
        let problems = judge.ask_each(questions, |nth, reply| {
            let (Ok(judge::Finding { followed, why }), false) = (reply, context.dry_run) else {
                return;
            };
            let signals = Signals {
                followed_llm: Some(followed),
                judge: Some(judge.name().into()),
                why: why.map(|why| excerpt(&why, 300)),
                ..Signals::default()
            };
            match save(context, rows[nth], signals) {
                Ok(()) => {
                    dreamt.judged += 1;
                    dreamt.pending -= 1;
                }
                Err(error) => dreamt.problems.push(error),
            }
        });
        dreamt.problems.extend(problems);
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

fn save(context: &Context, line: &Line<'_>, signals: Signals) -> Result<()> {
    let entry = line.row.retrieval.entry.clone();
    let computed_at = chrono::Utc::now().to_rfc3339_opts(SecondsFormat::Secs, true);
    let event = Event::Signals(Signals { entry, computed_at, ..signals });
    context.write_files(|changes| {
        changes.extend(context.project.attempt(&line.attempt.id)?.with(&[event])?);
        Ok(())
    })
}
