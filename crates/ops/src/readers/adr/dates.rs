//! Finds the dates in a record's text, and settles whether their day or month comes first.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::error::Result;
use strata_core::model::Date;

use super::record::Record;
use crate::readers::{Remark, pattern};

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let day = r"\d{1,2}(st|nd|rd|th)?";
    let month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
    // A month in another language is found too, so that the date is reported and not passed over.
    let word = r"\p{L}{3,9}";
    let spellings = [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d{4}年\d\d?月\d\d?日?",
        r"\d\d?[-/.]\d\d?[-/.]\d{4}",
        &format!(r"\d{{4}},?[ /.-]{month}[ /.-]+{day}"),
        &format!(r"{day}\.?[ /-](of )?{word}\.?,?[ /-]\d{{4}}"),
        &format!(r"{word}\.? {day},? \d{{4}}"),
    ];
    pattern(&format!("(?i){}", spellings.join("|")))
});

/// The first date outside a link, as it is written.
pub fn first_in(text: &str) -> Option<&str> {
    let mut outside_links = text.split(['⟦', '⟩']).step_by(2);
    outside_links.find_map(|part| DATE.find(part)).map(|date| date.as_str())
}

/// Whether `text` starts with a date, and not with the name of a file such as `2026-03-02-use-b`.
pub fn starts_with_date(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(40)];
    let Some(date) = DATE.find(text).filter(|date| date.start() == 0) else { return false };
    let is_name = text[date.end()..].starts_with(['-', '_']);
    !is_name && (Date::parse(date.as_str()).is_ok() || numbers(date.as_str()).is_some())
}

/// Gives each record's item its dates, and reports those that cannot be read.
pub fn read_all(records: &mut [Record], notices: &mut Vec<Remark>) {
    let order = Order::proved_by(records);
    for record in records {
        let item = &mut record.item;
        for (written, date) in [(&record.start, &mut item.date), (&record.end, &mut item.ended)] {
            let Some(written) = written else { continue };
            match parse(written, order) {
                Ok(day) => *date = Some(day),
                Err(error) => {
                    let message = format!("{error}; write the date as YYYY-MM-DD");
                    notices.push(Remark::new(&item.source, message));
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Order {
    DayFirst,
    MonthFirst,
}

impl Order {
    /// The order that dates such as `21/04/2026` prove, unless they disagree.
    fn proved_by(records: &[Record]) -> Option<Self> {
        let written = records.iter().flat_map(|record| [&record.start, &record.end]).flatten();
        let dates: Vec<_> = written.filter_map(|text| numbers(text)).collect();
        let has_day_first = dates.iter().any(|[first, _, _]| *first > 12);
        let has_month_first = dates.iter().any(|[_, second, _]| *second > 12);
        match (has_day_first, has_month_first) {
            (true, false) => Some(Self::DayFirst),
            (false, true) => Some(Self::MonthFirst),
            _ => None,
        }
    }
}

fn parse(text: &str, order: Option<Order>) -> Result<Date> {
    match (numbers(text), order) {
        (Some([day, month, year]), Some(Order::DayFirst))
        | (Some([month, day, year]), Some(Order::MonthFirst)) => {
            Date::parse(&format!("{year}-{month}-{day}"))
        }
        _ => Date::parse(text),
    }
}

/// The three numbers of a date such as `03/04/2026`, which has its year last.
fn numbers(text: &str) -> Option<[u32; 3]> {
    let parts: Option<Vec<u32>> =
        text.split(['/', '.', '-']).map(|part| part.parse().ok()).collect();
    match parts?[..] {
        [first, second, year] if year > 999 => Some([first, second, year]),
        _ => None,
    }
}
