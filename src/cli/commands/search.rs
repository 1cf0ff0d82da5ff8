//! `strata search`

use strata_core::error::Result;
use strata_core::model::prose::some_of;
use strata_core::search::{Query, Verdict};
use strata_ops::ledger::attempt::note_hits;
use strata_ops::querying::search::{Hit, Request, Results, RuledOutBy, search};

use crate::cli::options::FilterOptions;
use crate::cli::render::terminal::{BAD, BOLD, DIM, DOUBT, PLAIN, Printout, warn_of};
use crate::cli::render::triage::render_lines;
use crate::cli::{Outcome, Session};

/// Find what is known, with its status, source and doubts
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  strata search 'why do we retry charges?'\n  strata search gateway --as-of 2025-06-01"
)]
pub struct Args {
    /// Words, or a whole question
    #[arg(required = true)]
    query: Vec<String>,
    /// At most this many hits
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
    /// Show the parts of each score
    #[arg(long)]
    explain: bool,
    /// Record the hits in this attempt's ledger
    #[arg(long, value_name = "ID")]
    attempt: Option<String>,
    #[command(flatten)]
    filter: FilterOptions,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let request = Request {
            query: Query::parse(&self.query.join(" "))?,
            limit: self.limit,
            filter: self.filter.into(),
            explain: self.explain,
        };
        let context = session.context()?;
        let attempt = self.attempt.as_deref();
        let results =
            search(&context, &request, |view, hits| note_hits(&context, view, attempt, hits))?;
        warn_of("warning", &results.warnings);
        session.report(&results, render)
    }
}

fn render(page: &mut Printout, results: &Results) {
    if let Some(clock) = results.clock {
        page.put(
            DIM,
            format!("As of {}, as known on {}. Statuses are today's.", clock.as_of, clock.known_at),
        )
        .end()
        .end();
    }
    results.hits.iter().for_each(|hit| render_hit(page, hit));
    if !results.outside.is_empty() {
        page.put(BOLD, "Outside the dates or filters asked for:").end().end();
        results.outside.iter().for_each(|hit| render_hit(page, hit));
    }
    match results.verdict {
        Verdict::Found => {
            page.put(DIM, format!("Found {} of {}", results.hits.len(), results.total))
        }
        Verdict::Thin => page.put(DOUBT, format!("Thin: {}", why_thin(results))),
        Verdict::NotKnown => page.put(DOUBT, "Not known"),
    };
    page.put(DIM, format!(". Searched: {}.", results.searched.join(", ")));
    if !results.unknown_words.is_empty() {
        page.put(DIM, format!(" No entry has: {}.", some_of(&results.unknown_words, 8)));
    }
    if !results.tried.is_empty() {
        page.end().put(DIM, format!("Also tried: {}.", results.tried.join("; ")));
    }
    page.end();
}

fn why_thin(results: &Results) -> String {
    match (results.ruled_out_by, results.clock) {
        (None, _) => "related entries, but none that has most of the query in one place".into(),
        (Some(RuledOutBy::AsOf), Some(clock)) => {
            format!("the best match did not hold on {}", clock.as_of)
        }
        (Some(RuledOutBy::KnownAt), Some(clock)) => {
            format!("the best match was recorded after {}", clock.known_at)
        }
        (Some(_), _) => "a filter rules out the best match".into(),
    }
}

fn render_hit(page: &mut Printout, hit: &Hit) {
    let entry = &hit.summary;
    page.put(BOLD, &entry.name)
        .standing(entry.standing)
        .put(BAD, if hit.dead_end { "DEAD END: " } else { "" })
        .line(&entry.title);
    page.warnings("  ", entry);
    for correction in &hit.corrections {
        page.put(DOUBT, "  now:").line(format!(" {correction}"));
        render_lines(page, &correction.lines.join("\n"), true);
    }
    if let Some(why) = &entry.why_buried {
        page.put(BAD, "  why:").line(format!(" {why}"));
    }
    for old in &hit.replaces {
        let why = old.why.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
        page.put(DIM, "  replaces ").line(format!("{}: {}{why}", old.id, old.title));
    }
    if !hit.snippet.is_empty() {
        page.put(PLAIN, "  > ").line(&hit.snippet);
    }
    let until = entry.valid_to.map(|end| format!(" until {end}")).unwrap_or_default();
    let (kind, from, recorded) =
        (some_of(&entry.kind, 1), some_of(entry.valid_from, 1), some_of(entry.recorded, 1));
    page.put(
        DIM,
        format!(
            "  {kind} · from {from}{until} · recorded {recorded} · source: {}",
            some_of(&entry.source, 2)
        ),
    )
    .end();
    if let Some(serde_json::Value::Object(parts)) =
        hit.explain.and_then(|parts| serde_json::to_value(parts).ok())
    {
        let parts: Vec<_> = parts
            .iter()
            .filter_map(|(name, value)| Some(format!("{name} {:.2}", value.as_f64()?)))
            .collect();
        let via =
            hit.matched_via.as_ref().map(|old| format!(", lifted above {old}")).unwrap_or_default();
        page.put(
            DIM,
            format!(
                "  score {:.2}: {}; coverage {:.2}{via}",
                hit.score,
                parts.join(", "),
                hit.coverage
            ),
        )
        .end();
    }
    page.end();
}
