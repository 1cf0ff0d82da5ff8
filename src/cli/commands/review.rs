//! `strata review`

use strata_core::error::{Error, Result};
use strata_core::model::prose::{count, some_of};
use strata_core::model::{Date, Level, Rule};
use strata_core::sweep::caution::Caution;
use strata_ops::common::grounds::Seen;
use strata_ops::editing::amend::{Amendment, amend};
use strata_ops::reviewing::holds::{Chosen, Held, Holds, holds};
use strata_ops::reviewing::judged;
use strata_ops::reviewing::queue::{Item, Queue, queue};
use strata_ops::{Context, Filing, Judgment};

use crate::cli::options::{JudgeOptions, anchors_from_here, parse_date};
use crate::cli::render::terminal::{self, BOLD, COMMAND, DIM, DOUBT, GOOD, PLAIN, Printout};
use crate::cli::render::{judgments, triage};
use crate::cli::session::Format;
use crate::cli::walk::{Flags, walk};
use crate::cli::{Outcome, Session};

const SHOWN_BY_DEFAULT: usize = 25;

/// Show what needs review, premises first, or judge that entries still hold
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("chosen").args(["ids", "because"]),
    group = clap::ArgGroup::new("by_a_model").arg("judge")
        .conflicts_with_all(["holds", "because", "by", "check", "interactive", "mine", "older_than"]),
    after_help = "Examples:\n  strata review\n  strata review charges-are-idempotent --holds --why 'B is idempotent too' --cascade"
)]
pub struct Args {
    /// Only these entries; with `--holds` they are judged together
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Each entry whose only cause is this premise
    #[arg(long, value_name = "PREMISE")]
    because: Option<String>,
    /// Judge them still true: move edges to successors, pin premises and clear the flag
    #[arg(long, requires_all = ["why", "chosen"], conflicts_with_all = ["check", "interactive"])]
    holds: bool,
    /// The reason, for the log
    #[arg(long, requires = "holds", allow_hyphen_values = true)]
    why: Option<String>,
    /// Who judges [default: Git's user]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Refuse if they or their flags have changed since `strata review` printed this hash
    #[arg(long, requires = "holds", value_name = "HASH")]
    seen: Option<Seen>,
    /// Also clear what was in doubt only through them
    #[arg(long, requires = "holds")]
    cascade: bool,
    /// When they next need review
    #[arg(long, requires = "holds", value_name = "DATE", value_parser = parse_date)]
    review_by: Option<Date>,
    /// Where the code that the entry describes now is, if it cannot be found
    #[arg(long = "anchor", value_name = "ANCHOR", requires = "holds", conflicts_with = "because")]
    anchors: Vec<String>,
    #[command(flatten)]
    judge: JudgeOptions,
    /// Log the judge's verdicts that entries hold; all others still wait in the inbox
    #[arg(long, requires = "judge")]
    apply: bool,
    #[command(flatten)]
    filter: triage::Filter,
    /// Exit 1 unless the queue is empty, and every shared premise could be checked
    #[arg(long)]
    check: bool,
    /// In a terminal, take a verdict on each entry in turn, with one key
    #[arg(long, short = 'i', conflicts_with_all = ["check", "chosen"])]
    interactive: bool,
    /// Show the whole queue, however long
    #[arg(long)]
    all: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        if self.interactive {
            walk(session, Flags { session, context: &context, by: self.by })
        } else if self.holds {
            self.hold(session, &context)
        } else if let Some(judge) = self.judge.choice(session) {
            session.refuse_rev()?;
            let request = judged::Request { ids: self.ids, judge, apply: self.apply };
            let judged = judged::judge(&context, &request)?;
            terminal::warn_of("warning", &judged.warnings);
            session.report(&judged, judgments::render)
        } else {
            self.show(session, &context)
        }
    }

    fn chosen(&self) -> Chosen {
        self.because.clone().map_or_else(|| Chosen::Ids(self.ids.clone()), Chosen::Because)
    }

    fn hold(self, session: &Session, context: &Context) -> Result<Outcome> {
        let request =
            Holds { chosen: self.chosen(), cascade: self.cascade, review_by: self.review_by };
        let judgment = Judgment { why: self.why.unwrap_or_default(), by: self.by, seen: self.seen };
        if self.anchors.is_empty() {
            return session.report_write(&holds(context, &request, &judgment)?, render_held);
        }
        let [id] = &self.ids[..] else {
            return Err(Error::new("`--anchor` is for one entry").help("judge each by itself"));
        };
        let anchors = Some(anchors_from_here(session, self.anchors));
        let filing = Filing { anchors, review_by: self.review_by, ..Filing::default() };
        let amendment =
            Amendment { filing, holds: true, cascade: self.cascade, ..Amendment::default() };
        let written = amend(context, id, &amendment, &judgment)?;
        session.report_write(&written, |page, amended| render_held(page, &amended.held))
    }

    fn show(self, session: &Session, context: &Context) -> Result<Outcome> {
        let view = context.view()?;
        let mut queue = queue(&view);
        self.chosen().narrow(&view, &mut queue)?;
        let is_whole = self.all || session.format == Format::Json;
        let most = if is_whole { usize::MAX } else { SHOWN_BY_DEFAULT };
        self.filter.apply(context, &view, &mut queue, most)?;
        if queue.unchecked > 0 {
            let entries = count(queue.unchecked, "entry");
            let blind =
                Error::new(format!("the shared premises of {entries} could not be checked"));
            terminal::complain("warning", &blind.help("mount their scope with `strata scope add`"));
        }
        session.report(&queue, |page, queue| render_queue(page, queue, most))?;
        let is_blind = queue.unchecked > 0 && view.config.level(Rule::UnmountedScope) != Level::Off;
        Ok(Outcome::found_if(self.check && (is_blind || !queue.flagged.is_empty())))
    }
}

fn render_queue(page: &mut Printout, queue: &Queue, most: usize) {
    if queue.flagged.is_empty() {
        page.put(GOOD, "Nothing needs review.").end();
        return;
    }
    page.put(BOLD, format!("{} to review", count(queue.flagged.len(), "entry"))).end();
    for item in queue.flagged.iter().take(most) {
        render_item(page.end(), item, queue.flagged.len() == 1);
        render_verdicts(page, item);
    }
    if queue.flagged.len() > most {
        page.end().line(format!(
            "{} more: `strata review --all` shows them.",
            queue.flagged.len() - most
        ));
    }
    let choice = "Still true: `--holds`. Needs other words: `amend`. \
                  Was true and has ended: `supersede`. Never was: `disprove`.";
    page.end().put(DIM, choice).end();
}

pub fn render_item(page: &mut Printout, item: &Item, is_whole: bool) {
    page.put(BOLD, &item.id).standing(item.standing).line(&item.title);
    triage::render_body(page, &item.id, &item.body, is_whole);
    if let Some(triage) = &item.triage {
        triage::render_age(page, triage);
    }
    page.causes("  ", &item.because, &item.premises);
    triage::render_roots(page, item, is_whole);
    if !item.cautions.is_empty() {
        page.put(DOUBT, format!("  caution: {}", Caution::summary(&item.cautions))).end();
    }
    triage::render_diffs(page, item, is_whole);
}

fn render_verdicts(page: &mut Printout, item: &Item) {
    let commands = match &item.triage {
        Some(triage) => triage.verdicts.iter().map(|offer| &offer.command).collect(),
        None => vec![&item.command],
    };
    for command in commands {
        page.put(PLAIN, "  ").put(COMMAND, command).end();
    }
}

pub fn render_held(page: &mut Printout, held: &Held) {
    page.put(BOLD, some_of(&held.judged, 10)).line(if held.judged.len() == 1 {
        " holds"
    } else {
        " hold"
    });
    let edges = held.moved.iter().chain(&held.dropped);
    for edge in edges.clone().take(SHOWN_BY_DEFAULT) {
        page.line(match &edge.to {
            Some(to) => format!("  {}: moved its edge from {} to {to}", edge.id, edge.from),
            None => format!("  {}: dropped its edge to {}, which is missing", edge.id, edge.from),
        });
    }
    if let Some(more) = edges.count().checked_sub(SHOWN_BY_DEFAULT).filter(|more| *more > 0) {
        page.line(format!("  and {}", count(more, "more edge")));
    }
    if !held.cleared.is_empty() {
        page.line(format!("Also cleared {}", some_of(&held.cleared, 10)));
    }
    match held.remaining {
        0 => page.put(GOOD, "Nothing else needs review.").end(),
        left => page.line(format!("{} left to review.", count(left, "entry"))),
    };
}
