//! One file as a decision record, if it is one.

use pulldown_cmark::{Event, Options, Parser, Tag};
use strata_core::model::{Date, Entry, Id, Key, Numbering, Status};
use strata_core::record::labels::{self, AUTHORS, UPDATED, usual_settings};
use strata_core::record::{is_template, without_number};
use strata_core::syntax::{self, Document, first_heading, lists};
use strata_core::text::blocks::blocks;
use strata_core::text::is_one_of;
use strata_core::text::paths::{file_name, is_folder_page, note_path};

use crate::readers::markdown_file::MarkdownFile;
use crate::readers::{Item, Noise};

const MAX_AUTHORS: usize = 8;

pub struct Record {
    pub item: Item,
    pub path_in_folder: String,
    /// Its dates as written, since it may take the other records to tell whether day or month comes first.
    pub start: Option<String>,
    pub end: Option<String>,
    /// Everything that it links to.
    pub links: Vec<Id>,
}

impl Record {
    pub fn read(page: &MarkdownFile) -> Result<(Self, Entry), Noise> {
        let name = record_name(page)?;
        let stem = file_name(name);
        if page.text.trim().is_empty() {
            return Err(Noise::Empty);
        }
        let document = Document::read(&page.text, usual_settings());
        let body = page.body(&document);
        let entry = syntax::read(&page.source, page.text.as_bytes(), usual_settings());
        let heading = heading(&document, body).unwrap_or_else(|| stem.replace(['-', '_'], " "));
        let title = without_number(&heading);
        if is_template(stem, title, &document) {
            return Err(Noise::Template);
        }
        let has_number = Numbering::opening(stem).is_some() || title != heading.trim();
        let has_status =
            !entry.as_record().status_word.is_empty() || !entry.superseded_by.is_empty();
        let is_decision = |line: &str| {
            line.starts_with('#')
                && is_one_of(line.trim_matches(['#', ' ']), "decision, decisions, decision outcome")
        };
        if !has_number && !has_status && !body.lines().any(is_decision) {
            return Err(Noise::NotARecord);
        }

        let authors: Vec<_> = values(&document, AUTHORS)
            .take(MAX_AUTHORS)
            .flat_map(blocks)
            .map(|block| block.text)
            .collect();
        let item = Item {
            kind: "decision",
            title: title.into(),
            body: body.into(),
            author: Some(authors.join(", ")),
            date: page.day_in_name(),
            first_seen: page.added,
            ..Item::episode(page.source.clone(), name.into(), page.source.clone())
        };
        let (start, end) = dates(&document);
        let path_in_folder = page.path_in_folder.clone();
        Ok((
            Self {
                item,
                path_in_folder,
                start: start.map(Into::into),
                end: end.map(Into::into),
                links: links(body),
            },
            entry,
        ))
    }
}

/// The values of some labels, in the frontmatter and in the text.
fn values<'d>(document: &'d Document<'_>, wanted: &'static str) -> impl Iterator<Item = &'d str> {
    let keys = document.fields.iter().filter(move |field| labels::is_among(&field.key, wanted));
    let in_text =
        document.in_text.others.iter().filter(move |(label, _)| labels::is_among(label, wanted));
    keys.flat_map(|field| field.value.items())
        .filter_map(lists::only_text)
        .chain(in_text.map(|(_, value)| value.as_str()))
}

/// It starts on the day under its date's label, or else on one in its status or its changelog. It ends
/// on the day beside the word that ends it.
fn dates<'d>(document: &'d Document<'_>) -> (Option<&'d str>, Option<&'d str>) {
    let in_text = |key: Key| document.in_text.fields.iter().filter(move |field| field.key == key);
    let has_ended = |line: &str| {
        syntax::read_keys(&format!("Status: {line}"), usual_settings()).status
            == Some(Status::Superseded)
    };
    let (mut live, mut ended): (Vec<_>, Vec<_>) =
        values(document, labels::STATUS).partition(|value| !has_ended(value));
    // In a row of a table the date beside the status is the record's own.
    for field in in_text(Key::Status)
        .filter(|field| in_text(Key::Recorded).all(|date| date.line != field.line))
    {
        if has_ended(field.value) { ended.push(field.line) } else { live.push(field.line) }
    }
    // A value with no date in it is passed on whole, so that it is reported.
    let in_keys =
        values(document, labels::RECORDED).map(|value| Date::first_in(value).unwrap_or(value));
    let labelled = in_keys.chain(in_text(Key::Recorded).map(|field| field.value)).next();
    let start = labelled.or_else(|| {
        let days = live.into_iter().chain(values(document, UPDATED)).filter_map(Date::first_in);
        days.min_by_key(|day| (Date::parse(day).is_err(), Date::parse(day).ok()))
    });
    (start, ended.into_iter().find_map(Date::first_in))
}

fn links(body: &str) -> Vec<Id> {
    let address = |event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(Id::from_address(&dest_url)),
        _ => None,
    };
    Parser::new_ext(body, Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS)
        .filter_map(address)
        .collect()
}

/// A record may have no title, and open with a section.
fn heading(document: &Document<'_>, body: &str) -> Option<String> {
    let in_key =
        document.fields_for(Key::Title, usual_settings()).find_map(|field| field.value.text());
    in_key
        .map(String::from)
        .or_else(|| first_heading(body).filter(|heading| !is_name_of_section(heading)))
}

fn is_name_of_section(heading: &str) -> bool {
    let words: Vec<_> = heading.split([' ', ':']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["Title" | "Decision" | "Summary"] => true,
        // "Context and Problem Statement" is a section, and "Context travels in a header" is a title.
        [first] | [first, "and" | "And" | "&" | "/" | "et", ..] if first.starts_with("Context") => {
            true
        }
        _ => labels::is_usual(heading.split(':').next().unwrap_or(heading)),
    }
}

/// A `README` is an index, unless it is the text of a record that has a folder to itself.
fn record_name(page: &MarkdownFile) -> Result<&str, Noise> {
    let words = without_number(page.stem()).trim_matches('_');
    if !is_folder_page(words) && !is_one_of(words, "toc, summary, sidebar, contents") {
        return Ok(&page.name);
    }
    let folder = note_path(&page.name);
    let is_of_record = Numbering::opening(file_name(folder)).is_some()
        && file_name(folder).contains(char::is_alphabetic);
    if is_of_record && folder != page.name { Ok(folder) } else { Err(Noise::Index) }
}
