//! Settles whether the day or the month comes first in the records' dates.

use strata_core::error::Result;
use strata_core::model::Date;

use super::record::Record;
use crate::readers::Remark;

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
        let dates: Vec<_> = written.filter_map(|text| Date::unordered(text)).collect();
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
    match (Date::unordered(text), order) {
        (Some([day, month, year]), Some(Order::DayFirst))
        | (Some([month, day, year]), Some(Order::MonthFirst)) => {
            Date::parse(&format!("{year}-{month}-{day}"))
        }
        _ => Date::parse(text),
    }
}
