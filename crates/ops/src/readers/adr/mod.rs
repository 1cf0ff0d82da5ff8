//! Architecture decision records, as teams write them. They become decisions, and need no model.

mod dates;
mod directory;
mod links;
mod outline;
mod premises;
mod record;
mod status;
mod succession;
#[cfg(test)]
mod tests;

use strata_code::history::History;
use strata_core::error::Result;
use strata_core::model::Status;
use strata_core::model::prose::count;

use self::directory::Directory;
use self::record::Record;
use self::status::Stage;
use super::folder::{Folder, Formats, day_word_was_added};
use super::{Found, Remark, Sink};

pub fn read(folder: &Folder, sink: Sink<'_>) -> Result<()> {
    let mut records = Vec::new();
    folder.each_page(Formats::MarkdownAndRst, sink, |page, sink| match Record::read(&page) {
        Ok(record) => {
            records.push(record);
            Ok(())
        }
        Err(noise) => sink(Found::Dropped(noise)),
    })?;
    let mut notices = Vec::new();
    let directory = Directory::of(&records);
    dates::read_all(&mut records, &mut notices);
    let successions = succession::connect(&mut records, &directory, &mut notices);
    premises::connect(&mut records, &directory, &successions);
    report_unknown_statuses(&records, &mut notices);
    let history = History::of(&folder.files);
    for record in &mut records {
        record.item.status = status_of(record.stage);
        if record.item.status == Status::Superseded && record.item.ended.is_none() {
            look_up_end(record, &history);
        }
    }
    for notice in notices {
        sink(Found::Notice(notice))?;
    }
    sink(Found::Group(records.into_iter().map(|record| record.item).collect()))
}

fn status_of(stage: Option<Stage>) -> Status {
    match stage {
        Some(Stage::Accepted | Stage::PartlySuperseded) => Status::Settled,
        Some(Stage::Proposed) | None => Status::Assumed,
        Some(Stage::Rejected) => Status::Disproven,
        Some(Stage::Superseded) => Status::Superseded,
    }
}

fn report_unknown_statuses(records: &[Record], notices: &mut Vec<Remark>) {
    let mut without_status = Vec::new();
    for record in records.iter().filter(|record| record.stage.is_none()) {
        let source = &record.item.source;
        match &record.status {
            Some(words) => {
                let message =
                    format!("the status `{words}` is not understood, so it is filed as assumed");
                notices.push(Remark::new(source, message));
            }
            None => without_status.push(source),
        }
    }
    // Some teams never write a status, and one line tells them as much as one for each record.
    match without_status[..] {
        [] => {}
        [only] => notices.push(Remark::new(only, "it gives no status, so it is filed as assumed")),
        [first, ref rest @ ..] => {
            let others = count(rest.len(), "other record");
            let message = format!("it and {others} give no status, so they are filed as assumed");
            notices.push(Remark::new(first, message));
        }
    }
}

/// A record that is over, and does not say since when, ended on the day that Git saw it marked so.
fn look_up_end(record: &mut Record, history: &History<'_>) {
    let is_committed = record.item.first_seen.is_some();
    if let Some(word) = record.ending_word.as_ref().filter(|_| is_committed) {
        let marked = day_word_was_added(history, &record.path_in_folder, word);
        record.item.seen_ended = marked.or(record.item.seen_ended);
    }
}
