//! Groups of options that several commands take.

use std::io::Read;
use std::path::{Path, PathBuf};

use strata_core::error::{Error, Result};
use strata_core::model::Anchor;
use strata_core::model::Date;
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};
use strata_ops::common::grounds::Seen;
use strata_ops::judging::{Choice, DEFAULT_BUDGET};
use strata_ops::querying::list::Filter;
use strata_ops::store::Project;
use strata_ops::{Filing, Judgment};

use super::Session;
use super::render::terminal;

pub fn parse_date(text: &str) -> Result<Date, String> {
    Date::parse(text)
        .map_err(|error| format!("{error}; {}", error.help.as_deref().unwrap_or_default()))
}

#[derive(clap::Args)]
pub struct JudgmentOptions {
    /// The reason, for the entry's log
    #[arg(long, allow_hyphen_values = true)]
    why: String,
    /// Who judges [default: Git's user]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Refuse if the entry or its flag has changed since `strata review` printed this hash
    #[arg(long, value_name = "HASH")]
    seen: Option<Seen>,
}

impl From<JudgmentOptions> for Judgment {
    fn from(JudgmentOptions { why, by, seen }: JudgmentOptions) -> Self {
        Self { why, by, seen }
    }
}

#[derive(clap::Args)]
pub struct JudgeOptions {
    /// Ask a judge: `claude`, `codex`, or a command that reads a prompt [default: STRATA_JUDGE, else
    /// the [judge] of strata.toml]
    #[arg(long, value_name = "WHO", require_equals = true)]
    #[allow(
        clippy::option_option,
        reason = "it is how clap takes an option whose value may be left out"
    )]
    judge: Option<Option<String>>,
    /// The most tokens to send to the judge
    #[arg(long, value_name = "TOKENS", requires = "judge", default_value_t = DEFAULT_BUDGET)]
    budget: usize,
}

impl JudgeOptions {
    /// `None` unless a judge was asked for.
    pub fn choice(&self, session: &Session) -> Option<Choice> {
        self.judge.clone().map(|who| choice_of_judge(who, self.budget, session))
    }
}

pub fn choice_of_judge(who: Option<String>, budget: usize, session: &Session) -> Choice {
    let progress = |text: &str| terminal::progress(text);
    Choice { who, dir: session.dir.clone(), budget, dry_run: session.dry_run, progress }
}

#[derive(clap::Args)]
pub struct FilingOptions {
    /// Where it came from; repeat for several
    #[arg(long)]
    source: Option<Vec<String>>,
    /// Its id [default: made from the title]
    #[arg(long)]
    id: Option<String>,
    /// settled, assumed or disproven [default: assumed]
    #[arg(long)]
    status: Option<String>,
    /// The entries that it is built on
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    depends_on: Option<Vec<String>>,
    /// When it became true [default: today]
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    valid_from: Option<Date>,
    /// The first day on which it is no longer true
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    valid_to: Option<Date>,
    /// When the team learned it [default: today]
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    recorded: Option<Date>,
    /// The day from which it needs review
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    review_by: Option<Date>,
    /// A slot that holds one value at a time, such as payments/gateway
    #[arg(long)]
    subject: Option<String>,
    /// Entries that it is known to conflict with
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    contradicts: Option<Vec<String>>,
    /// Entities that it is about
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    about: Option<Vec<String>>,
    /// Code that it describes, as PATH, PATH#SYMBOL, PATH:FIRST-LAST or PATH#/REGEX/; repeat for several
    #[arg(long = "anchor", value_name = "ANCHOR")]
    anchors: Option<Vec<String>>,
    /// Words to find it by
    #[arg(long, value_delimiter = ',')]
    tags: Option<Vec<String>>,
    /// Other names for it
    #[arg(long, value_delimiter = ',')]
    aliases: Option<Vec<String>>,
    /// Whose review it is when flagged
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// The Markdown below the title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// Read the body from a file, or from standard input given `-`
    #[arg(long, value_name = "FILE", conflicts_with = "body")]
    body_file: Option<PathBuf>,
}

impl FilingOptions {
    pub fn filing(
        self,
        kind: Option<String>,
        title: Option<String>,
        session: &Session,
    ) -> Result<Filing> {
        let from_file =
            self.body_file.map(|file| read_text(session, &file, MAX_ENTRY_BYTES)).transpose()?;
        Ok(Filing {
            kind,
            title,
            id: self.id,
            status: self.status,
            source: self.source,
            depends_on: self.depends_on,
            contradicts: self.contradicts,
            about: self.about,
            valid_from: self.valid_from,
            valid_to: self.valid_to,
            recorded: self.recorded,
            review_by: self.review_by,
            subject: self.subject,
            owner: self.owner,
            anchors: self.anchors.map(|typed| anchors_from_here(session, typed)),
            tags: self.tags,
            aliases: self.aliases,
            body: self.body.or(from_file),
        })
    }
}

/// Anchors that were typed in the working directory, with their paths from the project's folder.
pub fn anchors_from_here(session: &Session, typed: Vec<String>) -> Vec<String> {
    let Some(project) = Project::find(&session.dir).ok().filter(|_| session.scope.is_none()) else {
        return typed;
    };
    let mut anchors = Vec::new();
    for text in typed {
        let anchor = project.anchor_typed_in(&session.dir, &text);
        let nearby = project.anchor_typed_in(&session.dir, &format!("./{text}"));
        if Anchor::parse(&nearby).is_ok_and(|nearby| Anchor::parse(&anchor) != Ok(nearby))
            && Path::new(&text).is_relative()
        {
            let warning =
                Error::new(format!("the anchor {text} is taken from the project's folder"));
            terminal::complain(
                "warning",
                &warning.help(format!("for the one here, write ./{text}")),
            );
        }
        anchors.push(anchor);
    }
    anchors
}

/// A text file named on the command line, or standard input for `-`.
pub fn read_text(session: &Session, file: &Path, limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| source.take(limit as u64 + 1).read_to_end(&mut bytes);
    let outcome = if file == "-" {
        read(&mut std::io::stdin())
    } else {
        std::fs::File::open(session.dir.join(file)).and_then(|mut file| read(&mut file))
    };
    if outcome.map_err(|cause| Error::io("read", file, cause))? > limit {
        return Err(Error::io("read", file, format!("it is larger than {} MiB", limit >> 20))
            .help("give a shorter text"));
    }
    if !strata_core::syntax::is_text(&bytes) {
        return Err(Error::io("read", file, "it is not UTF-8 text").help("save it as UTF-8"));
    }
    Ok(text_of(&bytes).into_owned())
}

#[derive(clap::Args)]
pub struct ClockOptions {
    /// Only what was true on this day
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    pub as_of: Option<Date>,
    /// Only what the store believed on this day, mistakes included
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    pub known_at: Option<Date>,
}

#[derive(clap::Args)]
pub struct FilterOptions {
    /// Only these types
    #[arg(long = "type", value_name = "TYPES", value_delimiter = ',')]
    kinds: Vec<String>,
    /// Only these: settled, assumed, superseded, disproven, expired
    #[arg(long = "status", value_name = "STATUSES", value_delimiter = ',')]
    statuses: Vec<String>,
    /// Only entries with one of these tags
    #[arg(long = "tag", value_name = "TAGS", value_delimiter = ',')]
    tags: Vec<String>,
    /// Only flagged entries
    #[arg(long)]
    needs_review: bool,
    /// Only entries that contradict another
    #[arg(long)]
    conflicts: bool,
    /// Only what is buried, expired or a dead end
    #[arg(long)]
    dead: bool,
    #[command(flatten)]
    clock: ClockOptions,
}

impl From<FilterOptions> for Filter {
    fn from(
        FilterOptions { kinds, statuses, tags, needs_review, conflicts, dead, clock }: FilterOptions,
    ) -> Self {
        Self {
            kinds,
            statuses,
            tags,
            needs_review,
            conflicts,
            dead,
            as_of: clock.as_of,
            known_at: clock.known_at,
        }
    }
}
