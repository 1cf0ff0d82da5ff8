//! The day on which Git first saw each note, for those that give no date of their own.
//!
//! These dates only order and describe entries. None is later than today, so none ends or starts
//! anything, and a shallow clone, which knows other days, has the same flags.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use strata_code::git::Repo;
use strata_code::git::program::{git, output};
use strata_core::model::{Date, DateSource, Entry, Text};

use super::Project;

const CACHE: &str = "first-commits";

#[derive(Default, Serialize, Deserialize)]
struct FirstCommits {
    /// The commit up to which history has been read.
    tip: String,
    /// A clone that is deepened has an older history under the same tip.
    is_shallow: bool,
    days: Vec<(Text, Date)>,
}

impl Project {
    /// Gives each undated entry the day of the commit that added it, where the settings ask for that.
    /// One that is not committed yet stays undated.
    pub fn date_by_history(&self, entries: &mut [Entry], today: Date) {
        let is_undated = |entry: &Entry| entry.recorded.is_none() || entry.valid_from.is_none();
        if !self.config.takes_dates_from(DateSource::Git) || !entries.iter().any(is_undated) {
            return;
        }
        let Some(FirstCommits { days, .. }) = self.first_commits() else { return };
        for entry in entries.iter_mut().filter(|entry| is_undated(entry)) {
            if let Ok(at) = days.binary_search_by(|(path, _)| path.cmp(&entry.path)) {
                let day = entry.recorded.unwrap_or(days[at].1).min(today);
                entry.recorded.get_or_insert(day);
                entry.valid_from.get_or_insert(day);
            }
        }
    }

    /// `None` where there is no history to read. Only the commits since the last call are read.
    fn first_commits(&self) -> Option<FirstCommits> {
        let repo = Repo::find(&self.root).ok()??;
        let (tip, is_shallow) = (repo.head().ok()??.to_string(), repo.is_shallow());
        let cached = self.cache(CACHE).and_then(|cache| cache.read());
        let cached = cached.and_then(|bytes| postcard::from_bytes::<FirstCommits>(&bytes).ok());
        let known = cached.filter(|known| known.is_shallow == is_shallow);
        if known.as_ref().is_some_and(|known| known.tip == tip) {
            return known;
        }
        let is_behind = |known: &FirstCommits| {
            output(git(&self.root), &["merge-base", "--is-ancestor", &known.tip, &tip], b"").is_ok()
        };
        let (range, mut days) = match known.filter(is_behind) {
            Some(known) => (format!("{}..{tip}", known.tip), known.days.into_iter().collect()),
            None => (tip.clone(), HashMap::default()),
        };
        add_days(&mut days, &self.log_of_additions(&range)?);

        let mut days: Vec<_> = days.into_iter().collect();
        days.sort_unstable();
        let first_commits = FirstCommits { tip, is_shallow, days };
        if let Some(writer) = self.cache(CACHE).and_then(|cache| cache.start_writing()) {
            writer.finish(&[&postcard::to_stdvec(&first_commits).ok()?]);
        }
        Some(first_commits)
    }

    /// Only a move with no edit is followed. Finding the others would read every version of every file.
    fn log_of_additions(&self, range: &str) -> Option<String> {
        let store = format!(":(literal)./{}", self.config.store);
        let options = "log -z --reverse --relative --name-status --diff-filter=AR -M100% \
            --no-show-signature --no-follow --no-color --root --format=%as";
        let arguments: Vec<_> = options.split(' ').chain([range, "--", &store]).collect();
        output(git(&self.root), &arguments, b"").ok()
    }
}

/// Reads a log that is oldest first, so that a moved file can take the day of its old path.
fn add_days(days: &mut HashMap<Text, Date>, log: &str) {
    let (mut parts, mut day) = (log.split('\0'), None);
    while let Some(part) = parts.next() {
        let (first_day, path) = match part.trim_start_matches('\n') {
            "A" => (day, parts.next()),
            "R100" => (parts.next().and_then(|old| days.get(old)).copied().or(day), parts.next()),
            date => {
                day = Date::parse(date).ok();
                continue;
            }
        };
        if let (Some(first_day), Some(path)) = (first_day, path) {
            days.entry(path.into()).or_insert(first_day);
        }
    }
}
