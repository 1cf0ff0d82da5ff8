//! What one file says of itself as a decision record.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::model::Key;
use strata_core::syntax::{Document, first_heading};

use super::links::{self, Link, Target, leading_number};
use super::outline::{self, Label, Line};
use super::status::{self, Stage};
use super::{dates, premises};
use crate::readers::markdown_file::MarkdownFile;
use crate::readers::{Item, Noise, pattern};

/// The number before a title, as in `ADR-7: Use B`, `0007 Use B` or `7. Use B`.
static NUMBERING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(\[?([a-z]+-)?([a-z]*dr|rf[cd]|dec|decision)[-_ #]*\d+\]?[\s.:—–-]*|0\d+[\s.:—–_-]+|\d+\s*[.:—–-]\s+|adr:\s*)",
    )
});

pub struct Record {
    pub item: Item,
    pub path_in_folder: String,
    pub number: Option<u64>,
    pub stage: Option<Stage>,
    /// The first line of its status, as written.
    pub status: Option<String>,
    /// The word, such as "Deprecated", with which it says that it is over.
    pub ending_word: Option<String>,
    /// Its dates as written, since it may take the other records to tell whether day or month comes first.
    pub start: Option<String>,
    pub end: Option<String>,
    /// The records that it replaces, or that replace it.
    pub links: Vec<Link>,
    pub premises: Vec<Target>,
    /// Everything that it links to.
    pub mentions: Vec<Target>,
}

impl Record {
    pub fn read(page: &MarkdownFile) -> Result<Self, Noise> {
        let name = record_name(page)?;
        let stem = name.rsplit('/').next().unwrap_or(name);
        if page.text.trim().is_empty() {
            return Err(Noise::Empty);
        }
        let document = Document::parse(&page.text);
        let body = page.body(&document);
        let lines = outline::lines(body);
        let fields = Fields([front_fields(&document), outline::fields(&lines)].concat());
        let statuses = status_lines(&document, &lines);
        let status_as_written = statuses.first().cloned();
        let statuses = status::about_itself(statuses);

        let heading = heading(&document, body).unwrap_or_else(|| stem.replace(['-', '_'], " "));
        let title = NUMBERING.replace(heading.trim(), "");
        let title = if title.is_empty() { &heading } else { &*title };
        let number =
            leading_number(stem).or_else(|| leading_number(&heading).filter(|_| title != heading));
        if is_placeholder(title) || is_template(stem, number, statuses.first()) {
            return Err(Noise::Template);
        }
        if number.is_none() && statuses.is_empty() && !lines.iter().any(is_decision_heading) {
            return Err(Noise::NotARecord);
        }

        let (endings, other_statuses): (Vec<_>, Vec<_>) = statuses
            .iter()
            .map(String::as_str)
            .partition(|line| status::stage(line) == Some(Stage::Superseded));
        let (announced_stage, announced_word) = announced(title, &lines).unzip();
        let stages = statuses.iter().filter_map(|line| status::stage(line));
        let ending_word = endings.iter().find_map(|line| status::ending_word(line));
        let (mut premises, mentions) = premises::find(&lines);
        premises.extend(declared_premises(&document));
        let authors: Vec<_> =
            fields.values(Label::Authors).take(8).map(without_addresses).collect();
        let item = Item {
            kind: "decision",
            title: title.into(),
            body: body.into(),
            author: Some(authors.join(", ")),
            date: page.day_in_name(),
            first_seen: page.added,
            ..Item::episode(page.source.clone(), name.into(), page.source.clone())
        };
        Ok(Self {
            item,
            path_in_folder: page.path_in_folder.clone(),
            // log4brains starts a name with the day, which many records may share.
            number: number.filter(|_| page.day_in_name().is_none()),
            stage: stages.chain(announced_stage).max(),
            status: status_as_written,
            ending_word: ending_word.or(announced_word).map(Into::into),
            start: start_date(&fields, &other_statuses).map(Into::into),
            end: endings.into_iter().find_map(dates::first_in).map(Into::into),
            links: all_links(&statuses, &fields, &lines),
            premises,
            mentions,
        })
    }
}

fn is_decision_heading(line: &Line) -> bool {
    let Line::Heading(text) = line else { return false };
    ["Decision", "Decisions", "Decision Outcome"].iter().any(|name| name.eq_ignore_ascii_case(text))
}

/// The value of its date field, or else a date in its status or its changelog.
fn start_date<'a>(fields: &'a Fields, statuses: &[&'a str]) -> Option<&'a str> {
    if let Some(value) = fields.values(Label::Date).next() {
        // A value with no date in it is passed on whole, so that it is reported.
        return Some(dates::first_in(value).unwrap_or(value));
    }
    statuses.iter().copied().chain(fields.values(Label::Updated)).find_map(dates::first_in)
}

/// The premises in its frontmatter, where even a bare number names a record.
fn declared_premises(document: &Document<'_>) -> Vec<Target> {
    let fields = Fields(front_fields(document));
    let links = fields.values(Label::DependsOn).flat_map(|value| links::after_verb(value, false));
    links.map(|link| link.target).collect()
}

struct Fields(Vec<(Label, String)>);

impl Fields {
    fn values(&self, label: Label) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(other, _)| *other == label).map(|(_, value)| value.as_str())
    }
}

/// A record may have no title, and open with a section.
fn heading(document: &Document<'_>, body: &str) -> Option<String> {
    let field = document.fields.iter().find(|field| Key::same_name(&field.key, "title"));
    match field.and_then(|field| field.value.text()) {
        Some(title) => Some(title.to_owned()),
        None => first_heading(body).filter(|heading| !is_name_of_section(heading)),
    }
}

fn is_name_of_section(heading: &str) -> bool {
    let words: Vec<_> = heading.split([' ', ':']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["Title" | "Decision"] => true,
        // "Context and Problem Statement" is a section, and "Context travels in a header" is a title.
        [first] | [first, "and" | "And" | "&" | "/" | "et", ..] if first.starts_with("Context") => {
            true
        }
        _ => Label::named(heading).is_some(),
    }
}

fn all_links(statuses: &[String], fields: &Fields, lines: &[Line]) -> Vec<Link> {
    let chosen = statuses.iter().filter(|line| !status::is_list_of_choices(line));
    let mut all: Vec<_> = chosen.flat_map(|line| links::in_status(line)).collect();
    for (label, is_successor) in [(Label::Supersedes, false), (Label::SupersededBy, true)] {
        all.extend(fields.values(label).flat_map(|value| links::after_verb(value, is_successor)));
    }
    for line in lines {
        if let Line::Text(text) = line {
            all.extend(links::in_prose(text));
        }
    }
    all
}

/// `[short title]` is one, and `[API] Use [REST]` is not.
fn is_placeholder(title: &str) -> bool {
    title.starts_with(['{', '<', '['])
        && title.ends_with(['}', '>', ']'])
        && !title.trim_end_matches(']').contains(']')
}

/// A `README` is an index, unless it is the text of a record that has a folder to itself.
fn record_name(page: &MarkdownFile) -> Result<&str, Noise> {
    let words = words_of(page.stem());
    if !["readme", "index", "toc", "summary", "sidebar", "contents"].contains(&&*words) {
        return Ok(&page.name);
    }
    let (folder, _) = page.name.rsplit_once('/').ok_or(Noise::Index)?;
    let folder_name = folder.rsplit('/').next().unwrap_or(folder);
    let is_of_record = leading_number(folder_name).is_some() && !words_of(folder_name).is_empty();
    if is_of_record { Ok(folder) } else { Err(Noise::Index) }
}

/// The words of a file's name, without its number.
fn words_of(stem: &str) -> String {
    let lower = stem.to_lowercase();
    let words =
        lower.split(|c: char| !c.is_alphabetic()).filter(|word| !matches!(*word, "" | "adr"));
    words.collect::<Vec<_>>().join(" ")
}

fn is_template(stem: &str, number: Option<u64>, status: Option<&String>) -> bool {
    let words = words_of(stem);
    if words == "template" || number == Some(0) && words.ends_with(" template") {
        return true;
    }
    // With a number of its own, `0012-use-a-template-engine` is a record.
    if number.is_some_and(|number| number > 0) {
        return false;
    }
    let is_undecided = status.and_then(|line| status::stage(line)) <= Some(Stage::Proposed);
    words.contains("template") && is_undecided
        || status.is_some_and(|line| status::is_list_of_choices(line))
}

fn front_fields(document: &Document<'_>) -> Vec<(Label, String)> {
    let mut fields = Vec::new();
    for field in &document.fields {
        let Some(label) = Label::named(&field.key) else { continue };
        for value in field.value.items().iter().filter_map(|value| value.text()) {
            // A value is read as Markdown only if it holds a link.
            match outline::lines(value).pop() {
                Some(Line::Text(text)) if text.contains('⟦') => fields.push((label, text)),
                _ => fields.push((label, value.to_owned())),
            }
        }
    }
    fields
}

/// The lines of the record's status. One further down, such as `Status: rejected` under an option, is not its own.
fn status_lines(document: &Document<'_>, lines: &[Line]) -> Vec<String> {
    let statuses_in = |fields| -> Vec<String> {
        Fields(fields).values(Label::Status).flat_map(str::lines).map(str::to_owned).collect()
    };
    let mut statuses = statuses_in(front_fields(document));
    // Where the frontmatter has a status, only the title's section and the next may add to it.
    let sections_to_search = if statuses.is_empty() { usize::MAX } else { 2 };
    for section in
        lines.chunk_by(|_, next| !matches!(next, Line::Heading(_))).take(sections_to_search)
    {
        let found = statuses_in(outline::fields(section));
        if !found.is_empty() {
            statuses.extend(found);
            break;
        }
    }
    statuses
}

/// An ending in brackets in the title, or in a banner above the first section, with its word.
fn announced<'a>(title: &'a str, lines: &'a [Line]) -> Option<(Stage, &'a str)> {
    let mut places: Vec<_> = title.split(['[', ']', '(', ')']).skip(1).step_by(2).collect();
    for line in lines.iter().skip_while(|line| matches!(line, Line::Heading(_))) {
        match line {
            Line::Heading(_) => break,
            Line::Text(text) => places.push(text),
            Line::Wrapped(_) | Line::Table(_) => {}
        }
    }
    places.into_iter().filter_map(status::announced).max()
}

fn without_addresses(text: &str) -> String {
    text.split(['⟨', '⟩']).step_by(2).collect::<String>().replace(['⟦', '⟧'], "")
}
