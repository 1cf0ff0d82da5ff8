//! `strata impact --since`, for a terminal and for a pull request

use strata_core::error::Result;
use strata_core::model::CodeChange;
use strata_core::model::prose::{count, excerpt, some_of};
use strata_core::sweep::{Cause, CauseKind};
use strata_ops::reviewing::branch_impact::{Change, MAX_SHOWN, Since, since};

use super::comment::{escaped, sections};
use super::terminal::{BOLD, DIM, GOOD, PLAIN, Printout};
use crate::cli::session::Format;
use crate::cli::{Outcome, Session};

/// GitHub takes 65,536 characters.
const MAX_COMMENT: usize = 65_000;
const MAX_CELL: usize = 100;

pub fn run(session: &Session, rev: &str, check: bool) -> Result<Outcome> {
    let found = since(&session.context_with(&[Format::Markdown])?, rev)?;
    if session.format == Format::Markdown {
        session.print(&markdown(&found))?;
    } else {
        session.report(&found, render)?;
    }
    // An entry whose edge or anchor has no pin is listed, but has no flag that a judgment could clear.
    let stands = found.affected.iter().any(|entry| entry.claim.needs_review);
    Ok(Outcome::found_if(check && (stands || !found.unchecked.is_empty())))
}

fn headline(found: &Since) -> String {
    match found.affected.len() {
        0 if !found.unchecked.is_empty() => {
            format!("The changes since {} cannot all be checked here", found.since)
        }
        0 => format!("The changes since {} put nothing up for review", found.since),
        entries => format!(
            "The changes since {} put {} up for review",
            found.since,
            count(entries, "entry")
        ),
    }
}

fn sentence(change: &Change) -> String {
    let what = match change.change {
        CauseKind::Code => match change.code {
            Some(CodeChange::Edited) | None => "changed".into(),
            Some(code) => code.phrase().into(),
        },
        CauseKind::Missing => "was deleted".into(),
        CauseKind::Expired => "has ended".into(),
        _ if !change.replaced_by.is_empty() => {
            format!("was superseded by {}", some_of(&change.replaced_by, 3))
        }
        kind => format!("was {}", kind.name()),
    };
    change.why.as_ref().map_or(what.clone(), |why| format!("{what}: {why}"))
}

/// What follows the first `MAX_SHOWN` of each list.
fn remarks(found: &Since) -> Vec<String> {
    let more = |total: usize, what| {
        (total > MAX_SHOWN).then(|| format!("And {}.", count(total - MAX_SHOWN, what)))
    };
    let judged = (!found.judged.is_empty())
        .then(|| format!("Already judged to hold: {}.", some_of(&found.judged, 10)));
    let unchecked = (!found.unchecked.is_empty()).then(|| {
        format!(
            "This clone cannot read what has changed under {}. Check out its submodules, and fetch what it lacks.",
            some_of(&found.unchecked, 10)
        )
    });
    [
        more(found.changes.len(), "more change"),
        more(found.affected.len(), "more entry"),
        judged,
        unchecked,
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn render(page: &mut Printout, found: &Since) {
    page.put(
        if found.affected.is_empty() && found.unchecked.is_empty() { GOOD } else { BOLD },
        headline(found),
    )
    .line(".");
    for change in found.changes.iter().take(MAX_SHOWN) {
        page.put(PLAIN, "  ").put(BOLD, &change.of).line(format!(" {}", sentence(change)));
    }
    for entry in found.affected.iter().take(MAX_SHOWN) {
        page.end().claim(&entry.claim).end().causes("  ", &entry.because, &[]);
    }
    for remark in remarks(found) {
        page.end().put(DIM, remark).end();
    }
}

fn markdown(found: &Since) -> String {
    let cell = |text: &str| escaped(&excerpt(text, MAX_CELL));
    let mut blocks = vec![format!("### {}", escaped(&excerpt(&headline(found), 300)))];
    let changes = found.changes.iter().take(MAX_SHOWN);
    blocks.push(
        changes
            .map(|change| format!("- **{}** {}\n", cell(&change.of), cell(&sentence(change))))
            .collect(),
    );
    if !found.affected.is_empty() {
        let rows = found.affected.iter().take(MAX_SHOWN).map(|entry| {
            let cells = [
                entry.claim.id.as_str(),
                &entry.claim.title,
                &Cause::summary(&entry.because),
                entry.owner.as_deref().unwrap_or_default(),
            ];
            format!("| {} |\n", cells.map(cell).join(" | "))
        });
        blocks.push(format!(
            "| Entry | Claim | Because | Owner |\n| --- | --- | --- | --- |\n{}",
            rows.collect::<String>()
        ));
    }
    blocks.extend(remarks(found).iter().map(|remark| escaped(remark)));
    if !found.affected.is_empty() {
        blocks.extend(
            found
                .graph
                .fits_mermaid()
                .then(|| format!("```mermaid\n{}```", found.graph.to_mermaid())),
        );
        let items: Vec<_> = found.affected.iter().filter_map(|it| it.review.as_ref()).collect();
        let used: usize = blocks.iter().map(|block| block.len() + 2).sum();
        blocks.push(sections(&items, MAX_COMMENT.saturating_sub(used)));
        blocks.push("Judge each with `strata review ID --holds --why '…'`, or amend, supersede or disprove it.".into());
    }
    let blocks: Vec<_> =
        blocks.iter().map(|block| block.trim_end()).filter(|block| !block.is_empty()).collect();
    blocks.join("\n\n") + "\n"
}
