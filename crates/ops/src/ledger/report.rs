//! `ledger`: the rows, what they add up to for each entry, and what a person should decide.

use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::ledger::event::{Share, Verdict};
use strata_core::ledger::{Eviction, Followed, Line, Retrievals, Tally, tallies};
use strata_core::model::prose::count;
use strata_core::model::{CommandLine, Fingerprint, Id};

use super::attempt::Overview;
use crate::Claim;
use crate::reviewing::explain::{Impact, impact};
use crate::suggesting::{PossiblyAffected, possibly_affected};
use crate::{Context, View};

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub rows: Vec<Row>,
    /// Sorted by credit, highest first.
    pub entries: Vec<Record>,
    pub lucky_neighbours: Vec<Id>,
    pub evictions: Vec<Proposal>,
    pub problems: Vec<Error>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub entry: Id,
    pub fingerprint: Fingerprint,
    pub attempt: String,
    pub rank: u32,
    pub similarity: f64,
    pub outcome: Option<Share>,
    pub confidence: Option<Share>,
    pub followed_llm: Option<bool>,
    pub followed_emb: Option<f64>,
    pub computed_at: Option<String>,
    /// The judge's reason.
    pub why: Option<String>,
    pub verdict: Option<Verdict>,
    pub followed: Followed,
}

#[derive(Clone, Debug, Serialize)]
pub struct Record {
    #[serde(flatten)]
    pub claim: Claim,
    pub retrieved: u32,
    pub followed: u32,
    pub ignored: u32,
    pub disputed: u32,
    pub follow_rate: Option<f64>,
    pub helpful_when_followed: Option<f64>,
    /// Successes at which it was present and ignored.
    pub lucky: u32,
    pub lucky_neighbour: bool,
    pub credit: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Proposal {
    #[serde(flatten)]
    pub claim: Claim,
    pub reason: Eviction,
    pub evidence: String,
    /// The judgment that buries it.
    pub command: String,
    #[serde(skip)]
    pub entry: Ix,
}

#[derive(Clone, Debug, Serialize)]
pub struct Followers {
    #[serde(flatten)]
    pub impact: Impact,
    pub followed_by: Vec<Overview>,
    pub possibly_affected: Vec<PossiblyAffected>,
}

/// All of the ledger, or that of one entry or one attempt.
pub fn ledger(context: &Context, id: Option<&str>) -> Result<Report> {
    let (view, attempts) = (context.view()?, context.attempts()?);
    let retrievals = view.retrievals(&attempts);
    let mut lines: Vec<_> = retrievals.lines().iter().collect();
    let mut evictions = proposals(&view, &retrievals);
    if let Some(typed) = id {
        // An entry that was deleted is still known to the ledger by its name.
        let (found, name) = (view.corpus.lookup(typed), Id::from_reference(typed));
        let is_attempt = attempts.iter().any(|attempt| attempt.id == typed);
        lines.retain(|line| match &found {
            Ok(ix) => line.entry == Some(*ix),
            Err(_) => line.attempt.id == typed || line.row.retrieval.entry == name,
        });
        let meant = if lines.is_empty() && !is_attempt { Some(found?) } else { found.ok() };
        evictions.retain(|proposal| meant == Some(proposal.entry));
    }
    let mut records = tallies(retrievals.lines());
    let shown = lines.iter().filter_map(|line| records.remove_entry(&line.entry?));
    let mut entries: Vec<_> = shown.map(|(ix, tally)| Record::of(view.claim(ix), &tally)).collect();
    entries.sort_by(|a, b| b.credit.total_cmp(&a.credit).then_with(|| a.claim.id.cmp(&b.claim.id)));
    let lucky = entries.iter().filter(|record| record.lucky_neighbour);
    Ok(Report {
        rows: lines.into_iter().map(|line| Row::of(&view, line)).collect(),
        lucky_neighbours: lucky.map(|record| record.claim.id.clone()).collect(),
        entries,
        evictions,
        problems: context.damage(&attempts),
    })
}

/// `impact`, and the attempts that followed the entry: work to look at again if it was wrong.
pub fn impact_on_work(context: &Context, id: &str) -> Result<Followers> {
    let view = context.view()?;
    let ix = view.corpus.lookup(id)?;
    let attempts = {
        let _lock = context.project.lock_for_reading()?;
        context.followers(&view, |entry| entry == ix)?
    };
    let retrievals = view.retrievals(&attempts);
    let followed = |line: &&Line<'_>| line.entry == Some(ix) && line.followed == Followed::Yes;
    let followers =
        retrievals.lines().iter().filter(followed).map(|line| Overview::of(line.attempt));
    Ok(Followers {
        impact: impact(&view, id)?,
        followed_by: followers.collect(),
        possibly_affected: possibly_affected(context, &view, ix),
    })
}

pub fn proposals(view: &View, retrievals: &Retrievals<'_>) -> Vec<Proposal> {
    let proposal = |(ix, reason, tally): (Ix, Eviction, Tally)| {
        let helpful = 100.0 * tally.helpful_when_followed().unwrap_or(0.0);
        let times = count(tally.followed as usize, "time");
        let evidence = format!("followed {times}, with {helpful:.0}% success");
        let claim = view.claim(ix);
        let disprove = CommandLine::strata("disprove").operand(&claim.id);
        let command = disprove.option("--why", format!("Evicted: {evidence}")).to_string();
        Proposal { claim, reason, evidence, command, entry: ix }
    };
    retrievals.evictions().into_iter().map(proposal).collect()
}

impl Row {
    pub fn of(view: &View, Line { attempt, row, followed, entry, .. }: &Line<'_>) -> Self {
        let (retrieval, finish) = (&row.retrieval, attempt.finish.as_ref());
        Self {
            entry: entry.map_or_else(|| retrieval.entry.clone(), |ix| view.corpus.name(ix)),
            fingerprint: retrieval.fingerprint,
            attempt: attempt.id.clone(),
            rank: retrieval.rank,
            similarity: retrieval.similarity,
            outcome: finish.map(|finish| finish.outcome),
            confidence: finish.map(|finish| finish.confidence),
            followed_llm: row.followed_llm(),
            followed_emb: row.followed_emb(),
            computed_at: row.signals.as_ref().map(|signals| signals.computed_at.clone()),
            why: row.signals.as_ref().and_then(|signals| signals.why.clone()),
            verdict: row.verdict.clone(),
            followed: *followed,
        }
    }

    /// What the two signals say, where they disagree.
    pub fn dispute(&self) -> Option<String> {
        let did = if self.followed_llm? { "followed" } else { "ignored" };
        let (attempt, cosine) = (&self.attempt, self.followed_emb?);
        (self.followed == Followed::Disputed).then(|| {
            format!("the judge says that {attempt} {did} it, but the cosine is {cosine:.2}")
        })
    }

    /// The command with which a person sides with the judge. With the other answer, it overrules it.
    pub fn verdict_command(&self) -> String {
        let followed = if self.followed_llm == Some(true) { "yes" } else { "no" };
        let verdict = CommandLine::strata("attempt verdict").operand(&self.attempt);
        verdict.operand(&self.entry).option("--followed", followed).asking_why().to_string()
    }
}

impl Record {
    fn of(claim: Claim, tally: &Tally) -> Self {
        Self {
            claim,
            retrieved: tally.retrieved,
            followed: tally.followed,
            ignored: tally.ignored,
            disputed: tally.disputed,
            follow_rate: tally.follow_rate(),
            helpful_when_followed: tally.helpful_when_followed(),
            lucky: tally.lucky,
            lucky_neighbour: tally.is_lucky_neighbour(),
            credit: tally.credit(),
        }
    }
}
