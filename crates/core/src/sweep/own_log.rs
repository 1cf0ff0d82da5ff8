//! Holding an entry to its own log. A merge joins two branches line by line, so it can leave a
//! status or words in the file that no judgment in the log has seen.

use foldhash::HashMap;

use crate::model::{Act, Date, Entry, LogLine};
use crate::text::counts;

/// The day of each burial in the log. Whatever takes them back lists these under `undoes`.
pub fn burial_days(entry: &Entry) -> Vec<Date> {
    entry.log.iter().filter(|line| line.act.is_burial()).filter_map(|line| line.date).collect()
}

/// The day of a burial that nothing has taken back, in an entry that was reopened from another.
///
/// An entry that was never reopened can only be live again because a person typed its status,
/// which is theirs to do.
pub fn overlooked_burial(entry: &Entry) -> Option<Date> {
    if !entry.log.iter().any(|line| line.act == Act::Reopen) {
        return None;
    }
    let mut buried: HashMap<Date, usize> = HashMap::default();
    let mut undone: HashMap<Date, usize> = HashMap::default();
    for line in &entry.log {
        if let Some(day) = line.date.filter(|_| line.act.is_burial()) {
            *buried.entry(day).or_default() += 1;
        }
        let taken_back = match line.flags.as_ref().and_then(|record| record.undoes.as_ref()) {
            Some(days) => counts(days.iter().copied()),
            None if line.act == Act::Reopen => buried.clone(),
            None => continue,
        };
        // Two branches may each take back the same burial, so their counts are not added up.
        for (day, count) in taken_back {
            let known = undone.entry(day).or_default();
            *known = count.max(*known);
        }
    }
    buried.retain(|day, count| undone.get(day).is_none_or(|undone| undone < count));
    buried.into_keys().min()
}

/// Where an entry's words stand against those that its last judgment recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Words {
    NotRecorded,
    /// They are the judged ones, or were amended by somebody who had seen the judgment.
    Judged,
    Changed,
}

pub fn words(entry: &Entry) -> Words {
    // A supersession does not count, since one that is dated in the future leaves the entry current.
    let is_judgment = |line: &LogLine| matches!(line.act, Act::Holds | Act::Disprove);
    let Some(place) = entry.log.iter().rposition(is_judgment) else { return Words::NotRecorded };
    let last = &entry.log[place];
    if last.text.is_none() {
        return Words::NotRecorded;
    }
    for (other_place, line) in entry.log.iter().enumerate() {
        let vouches = match line.act {
            Act::Amend => other_place > place,
            // Another branch may have judged the present words against the same causes.
            Act::Holds => other_place == place || judges_all_that(line, last),
            _ => false,
        };
        if vouches && line.text.is_some_and(|text| entry.says(text)) {
            return Words::Judged;
        }
    }
    Words::Changed
}

fn judges_all_that(line: &LogLine, other: &LogLine) -> bool {
    let (Some(record), Some(other)) = (&line.flags, &other.flags) else { return false };
    other.causes().iter().all(|cause| record.causes().contains(cause))
}
