//! `strata show`

use strata_core::error::Result;
use strata_core::model::prose::some_of;
use strata_ops::common::anchors::{CodeState, CodeToday};
use strata_ops::querying::show::{Shown, show};

use crate::cli::render::terminal::{BOLD, DIM, DOUBT, PLAIN, Printout};
use crate::cli::{Outcome, Session};

const MAX_NEIGHBOURS: usize = 30;

/// Show entries in full, each with its premises, its dependents and its log
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata show gateway-a")]
pub struct Args {
    /// An id, a former id or a path; with several, the JSON has a list under `entries`
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
}

#[derive(serde::Serialize)]
struct Several {
    entries: Vec<Shown>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let view = session.view()?;
        let entries = self.ids.iter().map(|id| show(&view, id)).collect::<Result<Vec<_>>>()?;
        if let [only] = &entries[..] {
            return session.report(only, render);
        }
        session.report(&Several { entries }, |page, several| {
            for (position, shown) in several.entries.iter().enumerate() {
                if position > 0 {
                    page.end();
                }
                render(page, shown);
            }
        })
    }
}

fn render(page: &mut Printout, shown: &Shown) {
    let entry = &shown.summary;
    page.put(BOLD, &entry.name)
        .standing(entry.standing)
        .line(&entry.title)
        .warnings("", entry)
        .end();
    let period = |from: Option<_>, word: &str, to: Option<_>| {
        let [from, to] =
            [from, to].map(|day: Option<strata_core::model::Date>| day.map(|day| day.to_string()));
        from.unwrap_or("?".into()) + &to.map(|to| format!("{word}{to}")).unwrap_or_default()
    };
    let facts = [
        ("type", some_of(&entry.kind, 1)),
        ("source", entry.source.join("; ")),
        ("true from", period(entry.valid_from, " until ", entry.valid_to)),
        ("recorded", period(entry.recorded, ", closed ", entry.closed)),
        ("review by", some_of(entry.review_by, 1)),
        ("replaces", some_of(&entry.supersedes, 20)),
        ("subject", some_of(&entry.subject, 1)),
        ("owner", some_of(&shown.owner, 1)),
        ("tags", some_of(&entry.tags, 20)),
        ("aliases", some_of(&shown.aliases, 20)),
        ("about", some_of(&shown.about, 20)),
        (
            "relations",
            some_of(
                shown
                    .relations
                    .iter()
                    .map(|relation| format!("{} {}", relation.name, relation.target)),
                20,
            ),
        ),
        ("anchors", some_of(&shown.anchors, 20)),
        ("file", entry.path.to_string()),
    ];
    for (label, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
        page.put(DIM, format!("{label:<10} ")).line(value);
    }
    if !shown.body.is_empty() {
        page.end().block("    ", &shown.body);
    }
    for code in shown.code.iter().take(MAX_NEIGHBOURS) {
        render_code(page.end(), code);
    }
    for (heading, claims) in [("Rests on", &shown.premises), ("Built on it", &shown.dependents)] {
        if !claims.is_empty() {
            page.end().put(BOLD, heading).end();
        }
        for claim in claims.iter().take(MAX_NEIGHBOURS) {
            page.put(PLAIN, "  ").flagged_claim(claim);
        }
        if claims.len() > MAX_NEIGHBOURS {
            page.line(format!("  and {} more", claims.len() - MAX_NEIGHBOURS));
        }
    }
    if !shown.log.is_empty() {
        page.end().put(BOLD, "Log").end();
    }
    for line in &shown.log {
        page.put(DIM, format!("  {} ", some_of(line.date, 1)))
            .line(format!("{} by {}: {}", line.act, line.by, line.why));
    }
}

fn render_code(page: &mut Printout, code: &CodeToday) {
    page.put(BOLD, &code.anchor).put(PLAIN, " ");
    match code.state {
        CodeState::Unchanged => page.put(PLAIN, "is unchanged"),
        CodeState::Unpinned => page.put(DOUBT, "is not watched until `strata sweep --pin`"),
        CodeState::Unchecked => page.put(DOUBT, "cannot be checked here"),
        CodeState::Changed(change) => page.put(DOUBT, change.phrase()),
    };
    if let Some(now) = code.now_at.as_ref().filter(|now| **now != code.anchor) {
        page.put(PLAIN, format!(", now at {now}"));
    }
    page.end().block("    ", code.text.as_deref().unwrap_or_default());
}
