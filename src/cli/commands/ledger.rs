//! `strata ledger`

use strata_core::error::Result;
use strata_core::model::prose::{count, some_of};
use strata_ops::ledger::report::{Report, Row, ledger};

use crate::cli::render::terminal::{BAD, BOLD, COMMAND, DIM, DOUBT, PLAIN, Printout, warn_of};
use crate::cli::{Outcome, Session};

/// JSON always has everything.
const MAX_SHOWN: usize = 50;

/// Show how often entries were retrieved and followed, and what came of it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  strata ledger\n  strata ledger retry-three-times")]
pub struct Args {
    /// An entry or an attempt, to see its rows
    id: Option<String>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let report = ledger(&session.context()?, self.id.as_deref())?;
        session.report(&report, |page, report| {
            if report.rows.is_empty() {
                page.line("No rows yet. `strata attempt start` adds one for each entry retrieved.");
                return;
            }
            records(page, report);
            if self.id.is_some() {
                rows(page.end(), &report.rows);
            }
            decisions(page, report);
        })?;
        Ok(warn_of("error", &report.problems))
    }
}

fn records(page: &mut Printout, report: &Report) {
    let percent = |share: Option<f64>| or_dash(share.map(|share| format!("{:.0}%", 100.0 * share)));
    page.put(DIM, "retrieved  followed  helpful  lucky  credit  entry").end();
    // The best and the worst are the two ends.
    let skipped = MAX_SHOWN / 2..report.entries.len().saturating_sub(MAX_SHOWN / 2);
    for (at, record) in report.entries.iter().enumerate() {
        if !skipped.contains(&at) {
            let (followed, helpful) =
                (percent(record.follow_rate), percent(record.helpful_when_followed));
            let figures = format!(
                "{:>9}  {followed:>8}  {helpful:>7}  {:>5}  {:>+6.2}  ",
                record.retrieved, record.lucky, record.credit
            );
            page.put(PLAIN, figures).flagged_claim(&record.claim);
        } else if at == skipped.start {
            page.put(DIM, format!("… {} between", count(skipped.len(), "entry"))).end();
        }
    }
}

fn rows(page: &mut Printout, rows: &[Row]) {
    let earlier = rows.len().saturating_sub(MAX_SHOWN);
    page.put(DIM, "attempt                   rank  outcome  judge  cosine  followed  entry").end();
    if earlier > 0 {
        page.put(DIM, format!("… {}", count(earlier, "earlier row"))).end();
    }
    for row in &rows[earlier..] {
        let outcome = or_dash(row.outcome.map(|outcome| format!("{:.2}", outcome.get())));
        let judge = or_dash(row.followed_llm.map(|yes| if yes { "yes" } else { "no" }.into()));
        let cosine = or_dash(row.followed_emb.map(|cosine| format!("{cosine:.2}")));
        let followed = format!("{:?}", row.followed).to_lowercase();
        page.line(format!(
            "{:<24}  {:>4}  {outcome:>7}  {judge:>5}  {cosine:>6}  {followed:<8}  {}",
            row.attempt, row.rank, row.entry
        ));
        if let Some(verdict) = &row.verdict {
            page.put(DIM, format!("  by the verdict of {}: {}", verdict.by, verdict.why)).end();
        }
    }
}

fn decisions(page: &mut Printout, report: &Report) {
    if !report.lucky_neighbours.is_empty() {
        page.end().put(BOLD, "Lucky neighbours,").put(PLAIN, " ignored on the way to successes: ");
        page.line(some_of(&report.lucky_neighbours, 10));
    }
    for proposal in report.evictions.iter().take(MAX_SHOWN) {
        page.end().put(BAD, "Evict? ").put(BOLD, &proposal.claim.id);
        page.line(format!(" was {}", proposal.evidence));
        page.put(COMMAND, format!("  {}", proposal.command)).end();
    }
    let disputes = report.rows.iter().rev().filter_map(|row| Some((row, row.dispute()?)));
    for (row, dispute) in disputes.take(MAX_SHOWN / 5) {
        page.end().put(DOUBT, "Followed? ").put(BOLD, &row.entry).line(format!(": {dispute}"));
        page.put(COMMAND, format!("  {}", row.verdict_command())).end();
    }
}

fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".into())
}
