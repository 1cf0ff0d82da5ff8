//! `strata consolidate`

use strata_core::error::Result;
use strata_core::model::prose::{count, excerpt};
use strata_ops::consolidate::{Agenda, Counts, consolidate};

use crate::cli::render::terminal::{BOLD, COMMAND, DIM, DOUBT, GOOD, PLAIN, Printout};
use crate::cli::{Outcome, Session};

const SHOWN_BY_DEFAULT: usize = 5;

/// End a piece of work: sweep, then list in order what wants a decision
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata consolidate --all")]
pub struct Args {
    /// Show every item, where each topic otherwise shows its first five
    #[arg(long)]
    all: bool,
    /// An assumption is old once nobody has judged it for this long
    #[arg(long, value_name = "DAYS", default_value_t = 30)]
    older_than: u32,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let most = if self.all { usize::MAX } else { SHOWN_BY_DEFAULT };
        let written = consolidate(&session.context()?, self.older_than)?;
        session.report_write(&written, |page, agenda| render(page, agenda, most))
    }
}

fn render(page: &mut Printout, Agenda { counts, topics, agenda }: &Agenda, most: usize) {
    let Counts {
        settled,
        assumed,
        dead,
        needs_review,
        conclusions,
        conclusions_without_premise,
        ..
    } = counts;
    page.put(BOLD, count(counts.entries, "entry"))
        .line(format!(
            ": {settled} settled, {assumed} assumed, {dead} dead; {needs_review} to review."
        ))
        .line(format!(
            "Conclusions that name no premise or anchor: {conclusions_without_premise} of {conclusions}."
        ));
    for topic in topics.iter().filter(|topic| topic.count > 0) {
        page.end().put(BOLD, format!("{} ({})", topic.heading, topic.count)).end();
        for item in agenda.iter().filter(|item| item.kind == topic.kind).take(most) {
            page.put(BOLD, format!("  {}", item.id))
                .put(PLAIN, "  ")
                .line(excerpt(&item.title, 160));
            page.put(DOUBT, format!("    {}", item.why)).end();
            page.put(COMMAND, format!("    {}", item.command)).end();
        }
        if topic.count > most {
            page.put(DIM, format!("  and {} more: `--all` shows them", topic.count - most)).end();
        }
    }
    if agenda.is_empty() {
        page.put(GOOD, "Nothing wants a decision.").end();
    }
}
