//! Architecture decision records, as teams write them. They become decisions, and need no model.

mod directory;
mod links;
mod outline;
mod record;
mod status;
mod succession;
#[cfg(test)]
mod tests;

use self::record::Record;
use self::status::Stage;
use super::folder::Folder;
use super::{Found, Remark, Sink};
use crate::pure::error::Result;
use crate::pure::model::{Date, Status};

pub fn read(folder: &Folder, sink: Sink<'_>) -> Result<()> {
    let mut records = Vec::new();
    folder.each_page(sink, |page, sink| match Record::read(&page) {
        Ok(record) => {
            records.push(record);
            Ok(())
        }
        Err(noise) => sink(Found::Dropped(noise)),
    })?;
    let mut notices = Vec::new();
    read_dates(&mut records, &mut notices);
    succession::connect(&mut records, &mut notices);
    for Record { item, stage, status, .. } in &mut records {
        item.status = match stage {
            Some(Stage::Accepted | Stage::PartlySuperseded) => Status::Settled,
            Some(Stage::Proposed) | None => Status::Assumed,
            Some(Stage::Rejected) => Status::Disproven,
            Some(Stage::Superseded) => Status::Superseded,
        };
        if stage.is_none() {
            let lack = status.as_ref().map_or("it gives no status".into(), |words| {
                format!("the status `{words}` is not understood")
            });
            notices.push(Remark::new(&item.source, format!("{lack}, so it is filed as assumed")));
        }
    }
    notices.into_iter().try_for_each(|notice| sink(Found::Notice(notice)))?;
    sink(Found::Group(records.into_iter().map(|record| record.item).collect()))
}

/// `03/04/2026` is read in the order that the folder's other dates prove, if they agree on one.
fn read_dates(records: &mut [Record], notices: &mut Vec<Remark>) {
    let numbers = |text: &str| -> Option<[u32; 3]> {
        let parts: Option<Vec<_>> =
            text.split(['/', '.', '-']).map(|part| part.parse().ok()).collect();
        parts?.try_into().ok().filter(|[_, _, year]: &[u32; 3]| *year > 999)
    };
    let all: Vec<_> = records.iter().filter_map(|record| numbers(record.date.as_ref()?)).collect();
    let [day_first, month_first] = [0, 1].map(|at| all.iter().any(|date| date[at] > 12));
    for Record { item, date, .. } in records {
        let Some(text) = date else { continue };
        let inferred =
            numbers(text).filter(|_| day_first != month_first).and_then(|[a, b, year]| {
                let (month, day) = if day_first { (b, a) } else { (a, b) };
                Date::from_ymd(year.try_into().ok()?, month, day)
            });
        match inferred.map_or_else(|| Date::parse(text), Ok) {
            Ok(day) => item.date = Some(day),
            Err(error) => {
                notices.push(Remark::new(&item.source, format!("{error}; write it as YYYY-MM-DD")))
            }
        }
    }
}
