//! Architecture decision records, as teams write them. They become decisions, and need no model.
//!
//! They are read as `adopt` would read them, and a corpus of their own says which replaced which.

mod dates;
mod edges;
mod record;
#[cfg(test)]
mod tests;

use strata_code::history::History;
use strata_core::corpus::{Corpus, Ix, Scope};
use strata_core::error::Result;
use strata_core::model::prose::count;
use strata_core::model::{Date, Status};
use strata_core::sweep::caution::{Caution, CautionKind};
use strata_core::text::paths::file_name;

use self::record::Record;
use super::folder::{Folder, Formats, day_word_was_added};
use super::{Found, Remark, Sink};

pub fn read(folder: &Folder, sink: Sink<'_>) -> Result<()> {
    let (mut records, mut entries) = (Vec::new(), Vec::new());
    folder.each_page(Formats::MarkdownAndRst, sink, |page, sink| match Record::read(&page) {
        Ok((record, entry)) => {
            records.push(record);
            entries.push(entry);
            Ok(())
        }
        Err(noise) => sink(Found::Dropped(noise)),
    })?;
    // No day bears on which record replaced which.
    let corpus = Corpus::new(vec![Scope { name: String::new(), entries }], Date::default());
    let mut notices = Vec::new();
    dates::read_all(&mut records, &mut notices);
    edges::connect(&corpus, &mut records, &mut notices);
    report_unknown_statuses(&corpus, &records, &mut notices);
    let history = History::of(&folder.files);
    for ix in corpus.all() {
        mark_doubts(&corpus, ix, &mut records, &mut notices);
        let record = &mut records[ix.index()];
        if record.item.status == Status::Superseded && record.item.ended.is_none() {
            look_up_end(record, &corpus[ix].as_record().status_word, &history);
        }
    }
    for notice in notices {
        sink(Found::Notice(notice))?;
    }
    sink(Found::Group(records.into_iter().map(|record| record.item).collect()))
}

/// The words go in the title, so that every reader sees them and what rests on the record is flagged.
fn mark_doubts(corpus: &Corpus, ix: Ix, records: &mut [Record], notices: &mut Vec<Remark>) {
    let cautions = Caution::of_ending(corpus, ix);
    if cautions.is_empty() || !records[ix.index()].item.status.is_live() {
        return;
    }
    let is_partial = cautions.iter().any(|caution| caution.kind == CautionKind::PartlyEnded);
    let says_so_itself = !corpus[ix].as_record().doubts.is_empty();
    let is_believed = |(_, new): &&(_, Ix)| says_so_itself || corpus[*new].has_been_in_force();
    let mut by_others = corpus.doubted_by(ix).iter().filter(is_believed).peekable();
    let is_only_proposed = by_others.peek().is_none() && !says_so_itself;
    let mut successors: Vec<_> =
        by_others.map(|(_, new)| file_name(&records[new.index()].item.name).to_owned()).collect();
    successors.dedup();

    let item = &mut records[ix.index()].item;
    notices.push(Remark::new(
        &item.source,
        format!("it stays live, but {}", Caution::summary(&cautions)),
    ));
    if is_only_proposed {
        return;
    }
    let words = if is_partial { "partly superseded" } else { "perhaps superseded" };
    let by = if successors.is_empty() {
        String::new()
    } else {
        format!(" by {}", successors.join(", "))
    };
    item.title += &format!(" ({words}{by})");
    item.tags.push(words.replace(' ', "-"));
}

fn report_unknown_statuses(corpus: &Corpus, records: &[Record], notices: &mut Vec<Remark>) {
    let mut without_status = Vec::new();
    for ix in corpus.all().filter(|ix| corpus.dating(*ix).status.is_none()) {
        let source = &records[ix.index()].item.source;
        match corpus[ix].as_record().status_word.as_str() {
            "" => without_status.push(source),
            words => {
                let message =
                    format!("the status `{words}` is not understood, so it is filed as assumed");
                notices.push(Remark::new(source, message));
            }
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
fn look_up_end(record: &mut Record, word: &str, history: &History<'_>) {
    let is_marked =
        strata_core::record::labels::usual_settings().meaning(word) == Some(Status::Superseded);
    if is_marked && record.item.first_seen.is_some() {
        let marked = day_word_was_added(history, &record.path_in_folder, word);
        record.item.seen_ended = marked.or(record.item.seen_ended);
    }
}
