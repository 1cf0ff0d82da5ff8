//! What `strata review` gives a judge: the claim, its age and owner, its root causes and its diffs

use strata_code::git::Commit;
use strata_core::error::{Error, Result};
use strata_core::model::prose::{count, excerpt};
use strata_core::model::{CommandLine, Id};
use strata_core::sweep::Cause;
use strata_ops::reviewing::queue::{Item, Queue};
use strata_ops::reviewing::triage::{Diff, Triage, triage};
use strata_ops::store::Audience;
use strata_ops::{Context, View};

use super::terminal::{self, BAD, DIM, DOUBT, GOOD, PLAIN, Printout};

/// How much is shown for each entry of a longer queue.
const MAX_DIFFS: usize = 3;
const MAX_ROOTS: usize = 3;
const MAX_LINES: usize = 20;
const MAX_LINE: usize = 200;

#[derive(clap::Args)]
pub struct Filter {
    /// Only yours: by the `owner` key, else by who last wrote the claim
    #[arg(long, conflicts_with_all = ["holds", "interactive"])]
    mine: bool,
    /// Only flags that have stood for more than this many days
    #[arg(long, value_name = "DAYS", conflicts_with_all = ["holds", "interactive"])]
    older_than: Option<u32>,
}

impl Filter {
    /// Asks Git about the items that will be `shown`, or about all if some are to be left out.
    pub fn apply(
        &self,
        context: &Context,
        view: &View,
        queue: &mut Queue,
        shown: usize,
    ) -> Result<()> {
        let is_filtered = self.mine || self.older_than.is_some();
        let asked = queue.flagged.len().min(if is_filtered { usize::MAX } else { shown });
        ask_git(context, view, &mut queue.flagged[..asked], is_filtered)?;
        let is_kept = |triage: &Triage| {
            (triage.is_mine || !self.mine)
                && self.older_than.is_none_or(|days| triage.days > days.into())
        };
        queue.flagged.retain(|item| item.triage.as_ref().is_none_or(is_kept));
        Ok(())
    }
}

pub fn ask_git(context: &Context, view: &View, items: &mut [Item], is_needed: bool) -> Result<()> {
    match triage(context, view, items, Audience::Local) {
        Ok(warning) => {
            warning.into_iter().for_each(|why| terminal::complain("warning", &Error::new(why)))
        }
        Err(error) if is_needed => return Err(error),
        // The queue comes from the files alone, so it is still right when Git cannot be asked.
        Err(error) => terminal::complain("warning", &error),
    }
    Ok(())
}

/// With `is_whole`, nothing is left out.
pub fn render_body(page: &mut Printout, id: &Id, body: &str, is_whole: bool) {
    // A paragraph is often one line, so lines alone are no measure of a body's length.
    let first_lines: usize = body.split_inclusive('\n').take(MAX_LINES).map(str::len).sum();
    let end = if is_whole { body.len() } else { first_lines.min(MAX_LINES * MAX_LINE) };
    let (shown, rest) = body.split_at(body.floor_char_boundary(end));
    page.block("  | ", shown);
    if !rest.is_empty() {
        let command = CommandLine::strata("show").operand(id);
        let more = count(rest.lines().count(), "more line");
        page.put(DIM, format!("  … `{command}` shows {more}")).end();
    }
}

pub fn render_roots(page: &mut Printout, item: &Item, is_whole: bool) {
    let mut roots = item.distant_roots();
    for root in roots.by_ref().take(if is_whole { usize::MAX } else { MAX_ROOTS }) {
        let is_said_above = |cause: &Cause| cause.set_off_by.as_deref() == Some(&root.cause);
        if !matches!(&item.because[..], [only] if is_said_above(only)) {
            page.put(DOUBT, format!("  at the root, {}", root.cause)).end();
        }
        if let Some(premise) = &root.entry {
            page.premise("  ", premise);
        }
    }
    if let more @ 1.. = roots.count() {
        page.line(format!("  and {}", count(more, "more root cause")));
    }
}

pub fn render_age(page: &mut Printout, triage: &Triage) {
    let age = match triage.days {
        0 => "today".into(),
        days => format!("for {}, since {}", count(days as usize, "day"), triage.since),
    };
    page.put(DIM, format!("  flagged {age}; owner: {}", triage.owner)).end();
    if let Some(commit) = &triage.raised_by {
        let subject = excerpt(&commit.subject, 100);
        page.put(DIM, format!("  raised {}: {subject}", in_commit(commit))).end();
    }
}

fn in_commit(commit: &Commit) -> String {
    format!("in {} by {}", commit.short_hash(), commit.author)
}

/// With `is_whole`, nothing is left out.
pub fn render_diffs(page: &mut Printout, item: &Item, is_whole: bool) {
    let Some(triage) = &item.triage else { return };
    let most = if is_whole { usize::MAX } else { MAX_DIFFS };
    let mut is_cut = triage.diffs.len() > most;
    for diff in triage.diffs.iter().take(most) {
        page.put(DIM, format!("    {}", heading(diff, triage))).end();
        is_cut |= render_lines(page, diff.diff.as_deref().unwrap_or_default(), is_whole);
        if let Some((heading, added)) = replacement(diff) {
            page.put(DIM, format!("    {heading}")).end();
            is_cut |= render_lines(page, &added, is_whole);
        }
    }
    if is_cut {
        let command = CommandLine::strata("review").operand(&item.id);
        page.put(DIM, format!("    … `{command}` shows the whole change")).end();
    }
}

/// A heading for the code that stands in place of what was pinned, and that code as added lines.
pub fn replacement(diff: &Diff) -> Option<(String, String)> {
    let code = diff.replaced_by.as_ref()?;
    let heading = match diff.diff {
        Some(_) => format!("{} seems to have replaced it", code.at),
        None => "it now reads".into(),
    };
    Some((heading, code.text.lines().flat_map(|line| ["+", line, "\n"]).collect()))
}

pub fn heading(diff: &Diff, triage: &Triage) -> String {
    let mut heading = format!("{} {}", diff.of, diff.change.phrase());
    let is_named_above =
        |commit: &Commit| triage.raised_by.as_ref().is_some_and(|it| it.hash == commit.hash);
    if let Some(commit) = diff.commit.as_ref().filter(|commit| !is_named_above(commit)) {
        heading += &format!(" {}", in_commit(commit));
    }
    if let Some(now) = diff.now_at.as_ref().filter(|now| **now != diff.of) {
        heading += &format!(", now at {now}");
    }
    if diff.diff.is_none() {
        heading += ": what was pinned is in no commit";
    }
    heading
}

/// Returns whether something was left out.
pub fn render_lines(page: &mut Printout, diff: &str, is_whole: bool) -> bool {
    let (most, longest) = if is_whole { (usize::MAX, usize::MAX) } else { (MAX_LINES, MAX_LINE) };
    let mut lines = diff.lines().peekable();
    // The first hunk's line numbers would only repeat the heading.
    lines.next_if(|line| line.starts_with("@@"));
    let mut is_cut = false;
    for line in lines.by_ref().take(most) {
        let style = match line.as_bytes().first() {
            Some(b'+') => GOOD,
            Some(b'-') => BAD,
            _ => DIM,
        };
        is_cut |= line.len() > longest;
        page.put(PLAIN, "    ").put(style, &line[..line.floor_char_boundary(longest)]).end();
    }
    is_cut || lines.next().is_some()
}
