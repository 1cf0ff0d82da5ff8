//! The parts of `strata review` that are for a team: ages, owners and diffs

use super::terminal::{self, BAD, DIM, GOOD, PLAIN, Printout};
use crate::pure::error::{Error, Result};
use crate::pure::model::prose::count;
use crate::world::ops::reviewing::queue::{Item, Queue};
use crate::world::ops::reviewing::triage::{Diff, Triage, triage};
use crate::world::ops::{Context, View};

const MOST_DIFFS: usize = 3;
const MOST_LINES: usize = 20;

#[derive(clap::Args)]
pub struct Filter {
    /// Only yours: by the `owner` key, else by who last wrote the claim
    #[arg(long, conflicts_with_all = ["holds", "walk"])]
    mine: bool,
    /// Only flags that have stood for more than this many days
    #[arg(long, value_name = "DAYS", conflicts_with_all = ["holds", "walk"])]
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
    match triage(context, view, items) {
        Ok(warning) => {
            warning.into_iter().for_each(|why| terminal::complain("warning", &Error::new(why)))
        }
        Err(error) if is_needed => return Err(error),
        // The queue comes from the files alone, so it is still right when Git cannot be asked.
        Err(error) => terminal::complain("warning", &error),
    }
    Ok(())
}

pub fn render_diffs(page: &mut Printout, triage: &Triage) {
    triage.diffs.iter().take(MOST_DIFFS).for_each(|diff| render_diff(page, diff));
}

pub fn render_age(page: &mut Printout, triage: &Triage) {
    let age = match triage.days {
        0 => "today".into(),
        days => format!("for {}, since {}", count(days as usize, "day"), triage.since),
    };
    page.put(DIM, format!("  flagged {age}; owner: {}", triage.owner)).end();
}

fn render_diff(page: &mut Printout, Diff { of, now_at, diff }: &Diff) {
    let moved = now_at.as_ref().filter(|now| *now != of).map(|now| format!(", now at {now}"));
    let unknown = if diff.is_none() { ": what was pinned is in no commit" } else { "" };
    page.put(DIM, format!("    {of}{}{unknown}", moved.unwrap_or_default())).end();
    let mut lines = diff.iter().flat_map(|diff| diff.lines().skip(1));
    for line in lines.by_ref().take(MOST_LINES) {
        let style = match line.as_bytes().first() {
            Some(b'+') => GOOD,
            Some(b'-') => BAD,
            _ => DIM,
        };
        page.put(PLAIN, "    ").put(style, &line[..line.floor_char_boundary(200)]).end();
    }
    if lines.next().is_some() {
        page.put(DIM, "    … `--format json` gives more").end();
    }
}
