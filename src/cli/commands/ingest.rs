//! `strata ingest`

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use strata_core::error::Result;
use strata_core::model::prose::{count, some_of};
use strata_core::model::{Id, Reader};
use strata_ops::ingest::{Extracted, Noise, Request, Step, Tally, ingest};

use crate::cli::render::terminal::{BAD, BOLD, DIM, DOUBT, PLAIN, Printout, progress};
use crate::cli::{Outcome, Session};

const MAX_LINES: usize = 20;

/// Bring in decision records, docs, commits, mail, tickets or chat
///
/// With no source, this runs every channel of strata.toml. Episodes go to the model under [extract],
/// if there is one. That model, and a channel's command, need `strata trust` first.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  strata ingest adr docs/adr --channel decisions --dry-run\n  strata ingest"
)]
pub struct Args {
    #[arg(requires = "source")]
    kind: Option<Reader>,
    /// A folder or a file; `-` is stdin
    source: Option<PathBuf>,
    /// The channel to file under [default: the source's name], or the one declared channel to run
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,
    /// Add the channel to strata.toml, so that a bare `strata ingest` runs it again
    #[arg(long, requires = "source")]
    save: bool,
    /// Ask no model, whatever strata.toml says
    #[arg(long)]
    no_model: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let source = self
            .source
            .map(|path| if path == Path::new("-") { path } else { session.absolute(&path) });
        let request = Request {
            source: self.kind.zip(source),
            channel: self.channel,
            without_model: self.no_model,
            save: self.save,
        };
        let written = ingest(&session.context()?, &request, &progress_printer())?;
        session.report_write(&written, |page, ingested| {
            for tally in &ingested.channels {
                tell(page, tally, written.dry_run);
            }
            page.volunteered(&ingested.suggestions);
            if ingested.saved {
                let verb = if written.dry_run { "Would save" } else { "Saved" };
                page.line(format!(
                    "{verb} the channel to strata.toml, for `strata ingest` to run again."
                ));
            }
        })?;
        let mut aside = Printout::default();
        for tally in &written.result.channels {
            for (style, label, remarks) in
                [(DOUBT, "notice", &tally.notices), (BAD, "problem", &tally.problems)]
            {
                for remark in remarks.iter().take(MAX_LINES) {
                    aside
                        .put(style, format!("{label}: "))
                        .line(format!("{}: {}", remark.place, remark.message));
                }
                if remarks.len() > MAX_LINES {
                    aside.line(format!(
                        "and {}; `--format json` lists all",
                        count(remarks.len() - MAX_LINES, &format!("more {label}"))
                    ));
                }
            }
        }
        aside.print_aside();
        let has_problems = written.result.channels.iter().any(|tally| !tally.problems.is_empty());
        Ok(Outcome::found_if(has_problems || !written.skipped.is_empty()))
    }
}

/// Tells on stderr what a long run is doing.
pub fn progress_printer() -> impl Fn(&Id, Step) {
    // A log gets a line now and then, and a terminal one that it can follow.
    let interval = Duration::from_secs(if std::io::stderr().is_terminal() { 2 } else { 10 });
    let last_printed = Cell::new(Instant::now());
    move |channel, step| {
        if step != Step::WaitingForOtherRun && last_printed.get().elapsed() < interval {
            return;
        }
        last_printed.set(Instant::now());
        let doing = match step {
            Step::WaitingForOtherRun => "waiting for another ingest or wipe to finish".into(),
            Step::WaitingForCommand => "waiting for its command".into(),
            Step::Reading { done } => format!("read {done}"),
            Step::AskingModel { done, total } => format!("asked the model about {done} of {total}"),
        };
        progress(format!("{channel}: {doing}…"));
    }
}

fn tell(page: &mut Printout, tally: &Tally, dry_run: bool) {
    let Tally { filed, updated, unchanged, .. } = tally;
    let verb = if dry_run { "to file" } else { "filed" };
    page.put(BOLD, &tally.channel)
        .line(format!(": {filed} {verb}, {updated} updated, {unchanged} unchanged"));
    if dry_run {
        for entry in &tally.preview {
            page.put(PLAIN, format!("  {}", entry.id))
                .standing(entry.status.into())
                .line(&entry.title);
        }
        if filed + updated > tally.preview.len() {
            page.line(format!("  and {} more", filed + updated - tally.preview.len()));
        }
    }
    let mentions = tally.mentions.iter().flat_map(|mention| {
        mention.links_to.iter().map(|other| format!("{} to {other}", mention.id))
    });
    let extracted = tally.extracted.as_ref().map(|extracted| extraction(extracted, dry_run));
    let lines = [
        ("dropped", reasons(&tally.dropped)),
        ("cut out", reasons(&tally.trimmed)),
        ("kept as edited by hand, though the source changed", some_of(&tally.kept, 10)),
        ("links that may be premises, to add to `depends_on`", some_of(mentions, 3)),
        ("extraction", extracted.unwrap_or_default()),
    ];
    for (label, text) in lines.into_iter().filter(|(_, text)| !text.is_empty()) {
        page.put(DIM, format!("  {label}: ")).line(text);
    }
}

fn reasons(counts: &BTreeMap<Noise, usize>) -> String {
    let each = counts.iter().map(|(noise, number)| format!("{number} {}", <&str>::from(*noise)));
    some_of(each, usize::MAX)
}

fn extraction(
    &Extracted { ref model, episodes, pending, entities, relations, facts }: &Extracted,
    dry_run: bool,
) -> String {
    let found = [(entities, "entity"), (relations, "relation"), (facts, "fact")]
        .map(|(number, noun)| count(number, noun));
    match (episodes, pending) {
        _ if dry_run => format!("new episodes would go to {model}"),
        (0, 0) => String::new(),
        _ => format!(
            "{model} read {} and proposed {}; {pending} left to read",
            count(episodes, "episode"),
            found.join(", ")
        ),
    }
}
