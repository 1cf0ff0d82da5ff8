//! A time that a query names: "in 2025", "on 1 February", "March 2026", "2026-03-02".

use std::ops::Range;

use crate::model::{Date, Period};

const PREPOSITIONS: [&str; 7] = ["in", "on", "during", "of", "at", "around", "by"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct When {
    year: Option<i32>,
    month: Option<u32>,
    day: Option<u32>,
    /// It follows a word such as "in", so it is what the query asks about and not part of a name.
    pub is_asked: bool,
    /// The words that name it.
    pub words: Range<usize>,
}

impl When {
    pub fn find(words: &[&str]) -> Option<Self> {
        (0..words.len()).find_map(|at| {
            let is_asked =
                at > 0 && PREPOSITIONS.iter().any(|word| word.eq_ignore_ascii_case(words[at - 1]));
            let part = |offset: usize| words.get(at + offset).copied().unwrap_or_default();
            let of = usize::from(part(1).eq_ignore_ascii_case("of"));
            let (year, month, day, len) =
                match (Date::parse(part(0)), day_in(part(0)), Date::month_named(part(0))) {
                    (Ok(date), ..) => (Some(date.year()), Some(date.month()), Some(date.day()), 1),
                    (_, Some(day), _) => (
                        year_in(part(of + 2)),
                        Some(Date::month_named(part(of + 1))?),
                        Some(day),
                        of + 2,
                    ),
                    (_, _, Some(month)) => match day_in(part(1)) {
                        Some(day) => (year_in(part(2)), Some(month), Some(day), 2),
                        // Alone, "may" and "march" are more often verbs.
                        None if is_asked || year_in(part(1)).is_some() => {
                            (year_in(part(1)), Some(month), None, 1)
                        }
                        None => return None,
                    },
                    _ => (Some(year_in(part(0))?), None, None, 1),
                };
            let len = len + usize::from(year.is_some() && year_in(part(len)) == year);
            Some(Self { year, month, day, is_asked, words: at..at + len })
        })
    }

    /// If no year was named, this is the most recent such period that starts on or before `latest`.
    pub fn period(&self, latest: Date) -> Option<Period> {
        let start_in = |year| Date::from_ymd(year, self.month.unwrap_or(1), self.day.unwrap_or(1));
        let last_round = || {
            [latest.year(), latest.year() - 1]
                .into_iter()
                .filter_map(start_in)
                .find(|start| *start <= latest)
        };
        let from = self.year.map_or_else(last_round, start_in)?;
        let to = match (self.month, self.day) {
            (_, Some(_)) => Some(from.plus_days(1)),
            (Some(month @ ..12), None) => Date::from_ymd(from.year(), month + 1, 1),
            _ => Date::from_ymd(from.year() + 1, 1, 1),
        };
        Some(Period { from: Some(from), to })
    }

    pub fn is_within_a_year(&self) -> bool {
        self.month.is_some()
    }

    pub fn single_day(&self, today: Date) -> Option<Date> {
        self.day.and(self.period(today)?.from)
    }
}

fn year_in(word: &str) -> Option<i32> {
    word.parse().ok().filter(|year| (1970..2100).contains(year) && word.len() == 4)
}

fn day_in(word: &str) -> Option<u32> {
    let digits = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|suffix| word.strip_suffix(suffix))
        .unwrap_or(word);
    digits.parse().ok().filter(|day| (1..=31).contains(day))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::day;

    #[test]
    fn a_named_time_is_a_period() {
        for (query, from, to, words) in [
            ("checkout in 2025", "2025-01-01", "2026-01-01", 2..3),
            ("on 1st of February", "2026-02-01", "2026-02-02", 1..4),
            ("in December", "2025-12-01", "2026-01-01", 1..2),
            ("sale May 3 2023 report", "2023-05-03", "2023-05-04", 1..4),
            ("March 2026", "2026-03-01", "2026-04-01", 0..2),
            ("since 2026-03-02", "2026-03-02", "2026-03-03", 1..2),
        ] {
            let when = When::find(&query.split(' ').collect::<Vec<_>>()).unwrap();
            let period = Period { from: Some(day(from)), to: Some(day(to)) };
            assert_eq!(
                (when.period(day("2026-06-01")), when.words),
                (Some(period), words),
                "{query}"
            );
        }
        assert_eq!(When::find(&["may", "we", "retry", "3", "times", "8080"]), None);
    }
}
