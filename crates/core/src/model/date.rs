//! Days as people spell them, and half-open periods of days.

use std::fmt;
use std::str::FromStr;

use chrono::{Datelike, Month, NaiveDate};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::prose::excerpt;
use crate::error::{Error, Result};

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(NaiveDate);

impl Date {
    pub fn from_ymd(year: i32, month: u32, day: u32) -> Option<Self> {
        NaiveDate::from_ymd_opt(year, month, day).filter(|_| (0..=9999).contains(&year)).map(Self)
    }

    /// Reads any unambiguous spelling. A timestamp is the day that it shows, whatever its zone.
    pub fn parse(text: &str) -> Result<Self> {
        let unreadable = |problem: &str| {
            Error::new(format!("`{}` {problem}", excerpt(text, 60)))
                .help("write the date as YYYY-MM-DD")
        };
        if let Some(day) = from_epoch(text.trim()) {
            return Ok(day);
        }
        // Obsidian and Logseq write a date as a link to that day's page.
        let (year, month, day) = match parts(text.trim_matches(['[', ']', ' '])) {
            Some([Part::Year(y), Part::Small(m) | Part::Month(m), Part::Small(d)])
            | Some([Part::Small(d), Part::Month(m), Part::Year(y)])
            | Some([Part::Month(m), Part::Small(d), Part::Year(y)]) => (y, m, d),
            Some([Part::Small(a), Part::Small(b), Part::Year(y)]) if a > 12 || a == b => (y, b, a),
            Some([Part::Small(a), Part::Small(b), Part::Year(y)]) if b > 12 => (y, a, b),
            Some([Part::Small(a), Part::Small(b), Part::Year(y)]) => {
                return Err(unreadable("is ambiguous: the day or the month may come first")
                    .help(format!("write {y}-{b:02}-{a:02} or {y}-{a:02}-{b:02}")));
            }
            Some(
                [Part::Small(_) | Part::Month(_), Part::Small(_) | Part::Month(_), Part::Small(_)],
            ) => {
                return Err(unreadable("is ambiguous: it has no four-digit year"));
            }
            _ => return Err(unreadable("is not a date with a year, a month and a day")),
        };
        Self::from_ymd(year, month, day).ok_or_else(|| unreadable("is not a day of the calendar"))
    }

    /// The date that a text opens with, as in "2 March 2026 (revised)", and how it is written.
    pub fn opening(text: &str) -> Option<(Self, &str)> {
        const MAX_BYTES: usize = 40;
        let breaks = text.match_indices([' ', ',', ';', '.', '*', ')']).map(|(at, _)| at);
        let mut ends = breaks.chain([text.len()]).take_while(|end| *end <= MAX_BYTES);
        ends.find_map(|end| Some((Self::parse(&text[..end]).ok()?, &text[..end])))
    }

    /// The first date in a line, as it is written. It may be one that `unordered` reads.
    pub fn first_in(line: &str) -> Option<&str> {
        const MAX_BYTES: usize = 300;
        let line = &line[..line.floor_char_boundary(MAX_BYTES)];
        if !line.as_bytes().windows(4).any(|year| year.iter().all(u8::is_ascii_digit)) {
            return None;
        }
        let gaps = line.match_indices([' ', '(', '*', '_', '{', '|', ':', '`', '"', '\'']);
        [0].into_iter().chain(gaps.map(|(at, _)| at + 1)).find_map(|start| {
            let rest = line[start..].split(['}', '|', '_', '`', '"', '\'', ']']).next()?;
            let rest = Some(rest.split(": ").next()?.trim_end_matches(':'))
                .filter(|rest| rest.starts_with(char::is_alphanumeric))?;
            let word = rest.split([' ', ',', ')', '*']).next()?.trim_end().trim_end_matches('.');
            Self::opening(rest)
                .map(|(_, date)| date.trim_end())
                .or(Self::unordered(word).and(Some(word)))
        })
    }

    /// The numbers of a date such as `03/04/2026`, in which the day or the month may come first.
    pub fn unordered(text: &str) -> Option<[u32; 3]> {
        let parts: Option<Vec<u32>> =
            text.split(['/', '.', '-']).map(|part| part.parse().ok()).collect();
        match parts?[..] {
            [first, second, year] if year > 999 => Some([first, second, year]),
            _ => None,
        }
    }

    /// The date in a file's name, or in its name and folders as in `2026/03/02.md`. The year comes
    /// first, since any other order could be misread.
    pub fn in_path(path: &str) -> Option<Self> {
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let is_digit = |at: usize| path.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let in_folders = name_start.checked_sub("2026/03/".len());
        let starts = (name_start..path.len()).chain(in_folders);
        let mut numbers = starts.filter(|at| is_digit(*at) && (*at == 0 || !is_digit(at - 1)));
        numbers.find_map(|start| {
            let digits = (start..).take_while(|at| is_digit(*at)).count();
            let length = match digits {
                4 if !is_digit(start + 10) && is_digit(start + 6) && is_digit(start + 9) => 10,
                8 | 12 | 14 => 8,
                _ => return None,
            };
            let day = Self::parse(path.get(start..start + length)?).ok()?;
            (1970..2100).contains(&day.year()).then_some(day)
        })
    }

    /// The number of an English month name, or of three or more of its first letters.
    pub fn month_named(word: &str) -> Option<u32> {
        let mut months = (1..=12).filter_map(|number| Month::try_from(number).ok());
        months.find(|month| abbreviates(word, month.name())).map(|month| month.number_from_month())
    }

    pub fn year(self) -> i32 {
        self.0.year()
    }

    pub fn month(self) -> u32 {
        self.0.month()
    }

    pub fn day(self) -> u32 {
        self.0.day()
    }

    pub fn plus_days(self, days: i64) -> Self {
        let moved =
            chrono::TimeDelta::try_days(days).and_then(|delta| self.0.checked_add_signed(delta));
        Self(moved.unwrap_or(if days < 0 { NaiveDate::MIN } else { NaiveDate::MAX }))
    }

    pub fn days_since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0).num_days()
    }
}

/// Seconds or, as Dendron has it, milliseconds since 1970, as a day in UTC. Only the years 2001 to
/// 2033 are read: later ones start with a 2, and could be a year, month, day and hour.
fn from_epoch(text: &str) -> Option<Date> {
    let is_epoch = matches!(text.len(), 10 | 13)
        && text.starts_with('1')
        && text.bytes().all(|byte| byte.is_ascii_digit());
    let seconds = text.get(..10).filter(|_| is_epoch)?.parse().ok()?;
    Some(Date(chrono::DateTime::from_timestamp(seconds, 0)?.date_naive()))
}

#[derive(Clone, Copy)]
enum Part {
    Year(i32),
    Month(u32),
    Small(u32),
}

/// The three parts of a date, where nothing but a time of day follows them.
fn parts(text: &str) -> Option<[Part; 3]> {
    let mut rest = text.trim();
    let mut found = [Part::Small(0); 3];
    let mut count = 0;
    while count < 3 {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || "-/._,‐‑–年月".contains(c));
        let numeric = rest.starts_with(|c: char| c.is_ascii_digit());
        let is_outside =
            |c: char| if numeric { !c.is_ascii_digit() } else { !c.is_ascii_alphabetic() };
        let (word, after) = rest.split_at(rest.find(is_outside).unwrap_or(rest.len()));
        rest = after;
        found[count] = match (numeric, word.len()) {
            (true, 8 | 12 | 14) if count == 0 => {
                found[0] = Part::Year(word[..4].parse().ok()?);
                found[1] = Part::Small(word[4..6].parse().ok()?);
                count = 2;
                Part::Small(word[6..8].parse().ok()?)
            }
            (true, 4) => Part::Year(word.parse().ok()?),
            (true, 1 | 2) => Part::Small(word.parse().ok()?),
            (false, _) if is_filler(word) => continue,
            _ => Part::Month(Date::month_named(word)?),
        };
        count += 1;
    }
    let time = rest.trim_start_matches([' ', ',', 'T', 't', '日']).trim_start_matches("at ");
    let is_time = time.starts_with(|c: char| c.is_ascii_digit())
        && (time.contains(':') || rest.starts_with('T'));
    (time.is_empty() || time == "Z" || is_time).then_some(found)
}

fn is_filler(word: &str) -> bool {
    ["st", "nd", "rd", "th", "of"].iter().any(|filler| word.eq_ignore_ascii_case(filler))
        || WEEKDAYS.iter().any(|name| abbreviates(word, name))
}

fn abbreviates(word: &str, name: &str) -> bool {
    word.len() >= 3 && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

impl From<NaiveDate> for Date {
    fn from(day: NaiveDate) -> Self {
        Self(day)
    }
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// ISO text for people and scripts; two small numbers for the cache.
impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            (self.0.year(), self.0.ordinal()).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Self::parse(&String::deserialize(deserializer)?).map_err(de::Error::custom);
        }
        let (year, ordinal) = Deserialize::deserialize(deserializer)?;
        NaiveDate::from_yo_opt(year, ordinal)
            .map(Self)
            .ok_or_else(|| de::Error::custom("no such day"))
    }
}

/// The days from `from` up to, but not including, `to`. A missing end is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Period {
    pub from: Option<Date>,
    pub to: Option<Date>,
}

impl Period {
    pub fn contains(self, day: Date) -> bool {
        self.from.is_none_or(|from| from <= day) && self.to.is_none_or(|to| day < to)
    }

    pub fn overlaps(self, other: Self) -> bool {
        let start = self.from.max(other.from);
        [self.to, other.to].into_iter().flatten().all(|end| start.is_none_or(|start| start < end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_plain_spelling_is_the_same_day() {
        for spelling in [
            "2026-03-02",
            "2026/3/2",
            "2026.03.02",
            "20260302",
            "2 March 2026",
            "March 2, 2026",
            "2nd of Mar 2026",
            "02-MAR-2026",
            "Monday, 2 March 2026",
            "2026-03-02T23:59:00-08:00",
            "2026-03-02 09:15",
            "2026年3月2日",
            "2026_03_02",
            "202603020915",
            "1772452800",
            "1772452800000",
            "[[Mar 2nd, 2026]]",
        ] {
            assert_eq!(Date::parse(spelling).unwrap().to_string(), "2026-03-02", "{spelling}");
        }
        assert_eq!(Date::parse("25/12/2026"), Date::parse("12/25/2026"));
    }

    #[test]
    fn a_path_gives_a_date_only_where_the_year_comes_first() {
        for path in
            ["a/2026-03-02-retry.md", "daily.2026.03.02.md", "202603020915 A.md", "2026/03/02.md"]
        {
            assert_eq!(Date::in_path(path), Date::from_ymd(2026, 3, 2), "{path}");
        }
        for path in ["0012-10-10-rules.md", "02-03-2026.md", "2026-03-02/a.md", "eip-2026.md"] {
            assert_eq!(Date::in_path(path), None, "{path}");
        }
    }

    #[test]
    fn a_doubtful_date_says_why() {
        let problem = |text| Date::parse(text).unwrap_err().message;
        assert!(problem("03/04/2026").contains("ambiguous"));
        assert!(problem("3/4/26").contains("ambiguous"));
        assert!(problem("2026-02-30").contains("calendar"));
        for text in ["", "2026", "2026-03", "soon", "2026-03-02 or so", "2026-03-02-04", "é"] {
            assert!(problem(text).contains("not a date"), "{text}");
        }
    }

    #[test]
    fn periods_are_half_open() {
        let day = |n| Date::from_ymd(2026, 1, n);
        let period = |from, to| Period { from: day(from), to: day(to) };
        assert!(!period(1, 5).overlaps(period(5, 9)));
        assert!(period(1, 6).overlaps(period(5, 9)));
        assert!(!period(3, 3).overlaps(Period::default()));
    }
}
