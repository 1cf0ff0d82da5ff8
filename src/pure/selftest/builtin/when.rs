//! The days that a question asks about.

use std::ops::Range;

use super::lexicon::lists;
use super::words::Word;
use crate::pure::model::{Date, Period};
use crate::pure::search::When;

/// What makes a bare year a date and not a quantity, beyond the words that search knows.
const INTRODUCERS: &str = "after autumn before early fall for from late mid since spring summer the throughout until winter";

/// The first period that is named, and the words that name it.
pub fn named(words: &[Word], today: Date) -> Option<(Period, Range<usize>)> {
    let texts: Vec<_> =
        words.iter().map(|word| if word.is_quoted { "" } else { word.text.as_str() }).collect();
    let (period, span) = relative(&texts, today).or_else(|| {
        let when = When::find(&texts)?;
        let is_introduced =
            texts[..when.words.start].last().is_some_and(|word| lists(INTRODUCERS, word));
        let is_date = when.is_asked
            || is_introduced
            || when.words.len() > 1
            || when.single_day(today).is_some();
        when.period(today).filter(|_| is_date).zip(Some(when.words))
    })?;
    let (from, to) = period.from.zip(period.to)?;
    let (from, to, lead_in) = match texts[..span.start] {
        [.., "start" | "beginning", "of"] => (from, from.plus_days(1), 2),
        [.., "end", "of"] => (to.plus_days(-1), to, 2),
        [.., "before" | "until"] => (from.plus_days(-1), from, 1),
        [.., "after"] => (to, to.plus_days(1), 1),
        [.., "since"] => (from, today.plus_days(1), 1),
        _ => (from, to, 0),
    };
    Some((Period { from: Some(from), to: Some(to) }, span.start - lead_in..span.end))
}

fn relative(texts: &[&str], today: Date) -> Option<(Period, Range<usize>)> {
    (0..texts.len()).find_map(|at| {
        let new_year = |year| Date::from_ymd(year, 1, 1);
        let month_start = |day: Date| Date::from_ymd(day.year(), day.month(), 1);
        let (from, to, len) = match texts[at..] {
            ["yesterday", ..] => (Some(today.plus_days(-1)), Some(today), 1),
            ["last", "month", ..] => {
                (month_start(month_start(today)?.plus_days(-1)), month_start(today), 2)
            }
            ["last", "year", ..] => (new_year(today.year() - 1), new_year(today.year()), 2),
            _ => return None,
        };
        Some((Period { from, to }, at..at + len))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::day;
    use crate::pure::selftest::builtin::words::words;

    fn period(text: &str) -> Option<String> {
        let (period, _) = named(&words(text), day("2026-06-01"))?;
        Some(format!("{}..{}", period.from?, period.to?))
    }

    #[test]
    fn a_period_is_read_as_people_name_it() {
        for (text, days) in [
            ("in 2025?", "2025-01-01..2026-01-01"),
            ("on 2025-12-24", "2025-12-24..2025-12-25"),
            ("as of March 3rd, 2023", "2023-03-03..2023-03-04"),
            ("on 1 February", "2026-02-01..2026-02-02"),
            ("in December", "2025-12-01..2026-01-01"),
            ("before May 2024", "2024-04-30..2024-05-01"),
            ("at the end of 2024", "2024-12-31..2025-01-01"),
            ("last month", "2026-05-01..2026-06-01"),
        ] {
            assert_eq!(period(text).as_deref(), Some(days), "{text}");
        }
        for text in ["May we send 2000 requests?", "in 30 days", "between 2 and 10"] {
            assert_eq!(period(text), None, "{text}");
        }
    }
}
