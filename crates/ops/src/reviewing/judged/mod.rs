//! `review --judge`: a model's verdict on each flag and each `code-changed` caution.

mod question;
mod rulings;

use foldhash::HashSet;
use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::judge::{MAX_REASON, Verdict};
use strata_core::model::prose::{excerpt, printable};
use strata_core::model::{Fate, Id, Text};
use strata_core::sweep::in_steps;
use strata_core::sweep::roots::Roots;

use self::question::{Case, Ruling};
use self::rulings::Rulings;
use super::triage::changes;
use crate::common::grounds::Readings;
use crate::judging::{Choice, Reply, no_judge};
use crate::proposals::inbox::Verdicts;
use crate::{Context, View};

const MAX_TITLE: usize = 300;

pub struct Request {
    /// With none, every entry that has a flag or the caution `code-changed`.
    pub ids: Vec<String>,
    pub judge: Choice,
    /// Log each verdict that an entry holds, where otherwise it would wait in the inbox.
    pub apply: bool,
}

#[derive(Serialize)]
pub struct Judgments {
    pub judge: String,
    /// Premises first.
    pub judged: Vec<Judged>,
    pub notes: Vec<String>,
    pub warnings: Vec<Error>,
    pub dry_run: bool,
}

#[derive(Serialize)]
pub struct Judged {
    pub id: Id,
    pub title: Text,
    pub verdict: Verdict,
    pub why: String,
    /// For a false claim, the words that would take its place.
    pub successor: Option<Successor>,
    /// The id under which the verdict waits in the inbox.
    pub proposal: Option<String>,
    /// Whether the verdict is in the entry's log.
    pub applied: bool,
}

#[derive(Clone, Serialize)]
pub struct Successor {
    pub title: String,
    pub body: Option<String>,
}

pub fn judge(context: &Context, request: &Request) -> Result<Judgments> {
    let judge = request.judge.of_store(context)?.ok_or_else(no_judge)?;
    let view = context.view()?;
    let steps = steps(&view, &request.ids)?;
    let entries = steps.concat();
    // Taken before the diffs are, so that a verdict cannot cover a change that they do not show.
    let readings = Readings::of(&view, &entries);
    let roots = Roots::trace(&view.corpus, &view.flags);
    let with_diffs = entries.iter().zip(changes(&view, &entries)?);
    let cases: Vec<Case> = with_diffs.map(|(ix, it)| Case::new(&view, &roots, *ix, &it)).collect();

    let questions: Vec<_> = cases.iter().map(|case| case.question.clone()).collect();
    let (replies, warnings) = judge.ask(&questions);
    let judged = entries.iter().zip(replies).map(|(ix, reply)| Judged::new(&view, *ix, reply));
    let mut rulings = Rulings {
        view: &view,
        judged: entries.iter().copied().zip(judged).collect(),
        cases: cases.into_iter().map(|case| (case.entry, case)).collect(),
    };
    steps.iter().for_each(|step| rulings.wait_for_premises(step));

    let mut judgments = Judgments {
        judge: judge.name().into(),
        judged: Vec::new(),
        notes: Vec::new(),
        warnings,
        dry_run: context.dry_run,
    };
    if context.project.config.agents.clear_flags {
        let verdicts = Verdicts { context, agent: judge.name(), readings: &readings };
        rulings.record(&steps, &verdicts, request.apply, &mut judgments)?;
    } else {
        judgments
            .notes
            .push("nothing was written, since this store reserves flags for people".into());
    }
    judgments.judged = entries.iter().filter_map(|ix| rulings.judged.remove(ix)).collect();
    Ok(judgments)
}

/// The entries to judge, premises first. Those of one step rest on each other.
fn steps(view: &View, ids: &[String]) -> Result<Vec<Vec<Ix>>> {
    let View { corpus, flags, drift, .. } = view;
    let is_open = |ix: &Ix| {
        let has_changed =
            drift.of(*ix).iter().any(|it| matches!(it.fate, Fate::ChangedElsewhere(_)));
        flags.needs_review(*ix) || has_changed && !corpus.has_ended(*ix)
    };
    let mut steps = in_steps(corpus, corpus.own().filter(is_open));
    if !ids.is_empty() {
        let chosen: HashSet<Ix> = ids.iter().map(|id| corpus.lookup(id)).collect::<Result<_>>()?;
        steps.retain(|step| step.iter().any(|ix| chosen.contains(ix)));
    }
    Ok(steps)
}

impl Judged {
    fn new(view: &View, ix: Ix, reply: Reply<Ruling>) -> Self {
        let unsure = |why| Ruling { verdict: Verdict::Unsure, why, title: None, body: None };
        let Ruling { verdict, why, title, body } = reply.unwrap_or_else(unsure);
        let is_said = |text: &String| verdict == Verdict::False && !text.trim().is_empty();
        let successor = title.filter(is_said).map(|title| Successor {
            title: excerpt(&title, MAX_TITLE),
            body: body.filter(is_said).map(|body| printable(body.trim())),
        });
        let (id, title) = (view.corpus.name(ix), view.corpus[ix].title.clone());
        let why = excerpt(&why, MAX_REASON);
        Self { id, title, verdict, why, successor, proposal: None, applied: false }
    }
}
