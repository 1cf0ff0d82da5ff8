//! The day on which Git first saw each note, for those that give no date of their own.
//!
//! These dates only order and describe entries. None is later than today, so none ends or starts
//! anything, and a shallow clone, which knows other days, has the same flags.

use rayon::prelude::*;
use strata_code::codebase::Codebase;
use strata_code::history::History;
use strata_code::workdir::{Memo, key_of};
use strata_core::model::{Date, DateSource, Entry, Text};

use super::Project;
use super::selection::Selection;

impl Project {
    /// Gives each undated entry the day of the commit that added it, where the settings ask for that.
    /// One that is not committed yet stays undated.
    pub(super) fn date_by_history(&self, entries: &mut [Entry], today: Date) {
        let is_undated = |entry: &Entry| entry.recorded.is_none() || entry.valid_from.is_none();
        if !self.config.takes_dates_from(DateSource::Git) || !entries.iter().any(is_undated) {
            return;
        }
        let days = self.first_days().unwrap_or_default();
        for entry in entries.iter_mut().filter(|entry| is_undated(entry)) {
            if let Ok(at) = days.binary_search_by(|(path, _)| path.cmp(&entry.path)) {
                let day = entry.recorded.unwrap_or(days[at].1).min(today);
                entry.recorded.get_or_insert(day);
                entry.valid_from.get_or_insert(day);
            }
        }
    }

    /// In the order of the paths. `None` where there is no history to read.
    fn first_days(&self) -> Option<Vec<(Text, Date)>> {
        let (codebase, memo) = (Codebase::new(self), Memo::open(self, "first-commits"));
        let inputs = key_of((codebase.tip()?, codebase.repo()?.shallow_ends(), &self.config_text));
        if let Some(days) = memo.recall(0, inputs) {
            return Some(days);
        }
        let (history, selection) = (History::of(&codebase), Selection::new(&self.config).ok()?);
        history.check().ok()?;
        let paths: Vec<&str> =
            history.paths_under("").filter(|path| selection.is_entry(path)).collect();
        let first_day = |path: &&str| {
            Some(((*path).into(), history.day(history.revisions(path, None).last()?.commit)?))
        };
        let days = paths.par_iter().filter_map(first_day).collect();
        memo.remember(0, inputs, &days);
        Some(days)
    }
}
