//! `strata suggest`

use strata_core::error::Result;
use strata_core::suggest::Relation;
use strata_ops::Judgment;
use strata_ops::editing::answer::{Answer, USUAL_REASON, answer};
use strata_ops::suggesting::{Request, suggest};

use crate::cli::options::JudgeOptions;
use crate::cli::render::{suggestions, terminal};
use crate::cli::walk::{Suggestions, Waiting, walk};
use crate::cli::{Outcome, Session};

/// Find the premises, replacements and anchors that nobody declared
///
/// Each suggestion comes with its evidence and a score from 0 to 1. Nothing changes until you accept
/// one. A dismissal is kept in the store, and lasts until either entry's text changes. A judge only
/// sorts the lists.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  strata suggest\n  strata suggest --accept-all --min-score 0.9 --dry-run",
    group = clap::ArgGroup::new("answers").multiple(true).requires("ids")
        .conflicts_with_all(["accept_all", "dismiss_all", "limit", "min_score", "only", "judge"]),
    group = clap::ArgGroup::new("sorted").arg("judge").conflicts_with_all(["accept_all", "dismiss_all"]),
)]
pub struct Args {
    /// The entries to suggest for [default: the whole store]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// The most suggestions in each list, for each ID if any is given [default: 20, or 5 for an ID]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The least score [default: 0.5, or 0 with `--limit`]
    #[arg(long, value_name = "SCORE", value_parser = parse_score)]
    min_score: Option<f32>,
    /// Give only one of the lists
    #[arg(long, value_enum, value_name = "LIST")]
    only: Option<List>,
    #[command(flatten)]
    judge: JudgeOptions,
    /// Show the signals behind each score
    #[arg(long)]
    explain: bool,

    /// In a terminal, accept or dismiss each suggestion in turn, with one key
    #[arg(long, short = 'i', conflicts_with_all = ["answers", "accept_all", "dismiss_all"], help_heading = "Answering")]
    interactive: bool,
    /// Add this premise to each ID, and keep those that it has; repeat for several
    #[arg(long, value_name = "PREMISE", group = "answers", help_heading = "Answering")]
    accept: Vec<String>,
    /// Record that no ID rests on this entry
    #[arg(long, value_name = "PREMISE", group = "answers", help_heading = "Answering")]
    dismiss: Vec<String>,
    /// Supersede this entry with ID
    #[arg(long, value_name = "OLD", group = "answers", help_heading = "Answering")]
    accept_replacement: Vec<String>,
    /// Record that no ID replaces this entry
    #[arg(long, value_name = "OLD", group = "answers", help_heading = "Answering")]
    dismiss_replacement: Vec<String>,
    /// Add this anchor to each ID, and keep those that it has; repeat for several
    #[arg(long, value_name = "ANCHOR", group = "answers", help_heading = "Answering")]
    accept_anchor: Vec<String>,
    /// Give up this wider anchor for the accepted ones
    #[arg(long, value_name = "ANCHOR", requires = "accept_anchor", help_heading = "Answering")]
    in_place_of: Option<String>,
    /// Record that no ID describes this code
    #[arg(long, value_name = "ANCHOR", group = "answers", help_heading = "Answering")]
    dismiss_anchor: Vec<String>,
    /// Accept every premise with `--min-score` or more, or all of the list that `--only` names
    #[arg(
        long,
        requires = "min_score",
        conflicts_with = "dismiss_all",
        help_heading = "Answering"
    )]
    accept_all: bool,
    /// Dismiss all that the command would otherwise list
    #[arg(long, help_heading = "Answering")]
    dismiss_all: bool,
    /// The reason for accepting, for the entry's log
    #[arg(long, allow_hyphen_values = true, default_value = USUAL_REASON, help_heading = "Answering")]
    why: String,
    /// Who accepts [default: Git's user]
    #[arg(long, value_name = "NAME", help_heading = "Answering")]
    by: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum List {
    Premises,
    Replacements,
    Anchors,
}

fn parse_score(text: &str) -> Result<f32, &'static str> {
    let score = text.parse().ok().filter(|score| (0.0..=1.0).contains(score));
    score.ok_or("a score is a number from 0 to 1, such as 0.8")
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        let mut answers = self.named_answers();
        if answers.is_empty() {
            let suggested = suggest(&context, &self.request(session))?;
            terminal::warn_of("warning", &suggested.warnings);
            if self.interactive {
                let waiting = Waiting::all(suggested);
                let judgment = Judgment::new(self.why, self.by);
                let pile = Suggestions { session, context: &context, judgment, waiting };
                return walk(session, pile);
            }
            if !self.accept_all && !self.dismiss_all {
                return session.report(&suggested, suggestions::render);
            }
            let mut replaced = foldhash::HashSet::default();
            for premise in &suggested.premises {
                // A dead premise is listed whatever its score, but is accepted only on its merits.
                if self.dismiss_all || self.min_score.is_some_and(|least| premise.score >= least) {
                    answers.push(Answer::to(&premise.pair, self.accept_all));
                }
            }
            for replacement in &suggested.replacements {
                // An entry can be superseded only once, so the best of its successors is taken.
                if self.dismiss_all || replaced.insert(&replacement.other.id) {
                    answers.push(Answer::to(&replacement.pair, self.accept_all));
                }
            }
            for anchor in &suggested.anchors {
                answers.push(Answer::to(&anchor.offer.to(&anchor.id), self.accept_all));
            }
        }
        let judgment = Judgment::new(self.why, self.by);
        session.report_write(&answer(&context, &answers, &judgment)?, suggestions::render_answered)
    }

    fn request(&self, session: &Session) -> Request {
        let only = match self.only {
            Some(List::Replacements) => Some(Relation::Replacement),
            Some(List::Premises) => Some(Relation::Premise),
            Some(List::Anchors) => Some(Relation::Anchor),
            // Burying or anchoring entries in bulk has to be asked for by name.
            None => self.accept_all.then_some(Relation::Premise),
        };
        Request {
            ids: self.ids.clone(),
            limit: self.limit.or(self.accept_all.then_some(usize::MAX)),
            min_score: self.min_score,
            only,
            judge: self.judge.choice(session),
            explain: self.explain,
        }
    }

    fn named_answers(&self) -> Vec<Answer> {
        let mut answers = Vec::new();
        for (others, relation, accept) in [
            (&self.accept, Relation::Premise, true),
            (&self.dismiss, Relation::Premise, false),
            (&self.accept_replacement, Relation::Replacement, true),
            (&self.dismiss_replacement, Relation::Replacement, false),
            (&self.accept_anchor, Relation::Anchor, true),
            (&self.dismiss_anchor, Relation::Anchor, false),
        ] {
            for id in &self.ids {
                for other in others {
                    let (id, other) = (id.clone(), other.clone());
                    let is_narrowing = accept && relation == Relation::Anchor;
                    let in_place_of = self.in_place_of.clone().filter(|_| is_narrowing);
                    answers.push(Answer { id, other, relation, accept, in_place_of });
                }
            }
        }
        answers
    }
}
