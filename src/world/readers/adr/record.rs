//! What one file says of itself as a decision record.

use std::sync::LazyLock;

use regex::Regex;

use super::links::{self, Link, leading_number};
use super::outline::{self, Label, Line};
use super::status::{self, Stage};
use crate::pure::model::{Date, Key};
use crate::pure::syntax::{Document, first_heading};
use crate::world::readers::markdown_file::MarkdownFile;
use crate::world::readers::{Item, Noise};

static NUMBERING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)^(\[?([a-z]+-)?([a-z]*dr|rf[cd]|dec|decision)[-_ #]*\d+\]?[\s.:—–-]*|0\d+[\s.:—–_-]+|\d+\s*[.:—–-]\s+|adr:\s*)",
    )
    .expect("a valid pattern")
});
static DAY: LazyLock<Regex> = LazyLock::new(|| {
    let (day, month) = (r"\d{1,2}(st|nd|rd|th)?", "[a-z]{3,9}");
    let spellings = format!(
        r"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|{day}[ -](of )?{month},?[ -]\d{{4}}|{month}\.? {day},? \d{{4}}"
    );
    Regex::new(&format!("(?i){spellings}")).expect("a valid pattern")
});

pub struct Record {
    pub item: Item,
    pub number: Option<u64>,
    pub stage: Option<Stage>,
    /// The first line of its status, as written.
    pub status: Option<String>,
    /// As written: whether day or month comes first may take the other records to tell.
    pub date: Option<String>,
    pub links: Vec<Link>,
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
        let statuses = own_statuses(&document, &lines);

        let heading = heading(&document, body).unwrap_or_else(|| stem.replace(['-', '_'], " "));
        let title = NUMBERING.replace(heading.trim(), "");
        let title = if title.is_empty() { &heading } else { &*title };
        let number =
            leading_number(stem).or_else(|| leading_number(&heading).filter(|_| title != heading));
        if is_placeholder(title) || is_template(stem, number, statuses.first()) {
            return Err(Noise::Template);
        }
        let decides = |line: &Line| matches!(line, Line::Heading(text) if text == "Decision" || text == "Decision Outcome");
        if number.is_none() && statuses.is_empty() && !lines.iter().any(decides) {
            return Err(Noise::NotARecord);
        }

        let (endings, starts): (Vec<_>, Vec<_>) = statuses
            .iter()
            .map(String::as_str)
            .partition(|line| status::stage(line) == Some(Stage::Superseded));
        let date = fields.values(Label::Date).next().map(|value| day_in(value).unwrap_or(value));
        let date = date
            .or_else(|| starts.into_iter().chain(fields.values(Label::Updated)).find_map(day_in));
        let authors: Vec<_> =
            fields.values(Label::Authors).take(8).map(without_addresses).collect();
        let item = Item {
            kind: "decision",
            title: title.into(),
            body: body.into(),
            author: Some(authors.join(", ")),
            date: page.day_in_name(),
            first_seen: page.added,
            ended: endings.into_iter().find_map(|line| Date::parse(day_in(line)?).ok()),
            ..Item::episode(page.source.clone(), name.into(), page.source.clone())
        };
        let stages = statuses.iter().filter_map(|line| status::stage(line));
        Ok(Self {
            item,
            // log4brains starts a name with the day, which many records may share.
            number: number.filter(|_| page.day_in_name().is_none()),
            stage: stages.chain(announced(title, &lines)).max(),
            status: statuses.first().cloned(),
            date: date.map(Into::into),
            links: all_links(&statuses, &fields, &lines),
        })
    }
}

struct Fields(Vec<(Label, String)>);

impl Fields {
    fn values(&self, label: Label) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(other, _)| *other == label).map(|(_, value)| value.as_str())
    }
}

/// A record may have no title, and open with a section.
fn heading(document: &Document<'_>, body: &str) -> Option<String> {
    let is_section = |heading: &str| {
        let words: Vec<_> = heading.split([' ', ':']).filter(|word| !word.is_empty()).collect();
        let joins = ["and", "And", "&", "/", "et"];
        Label::named(heading).is_some()
            || matches!(words[..], ["Title" | "Decision"])
            || heading.starts_with("Context")
                && words.get(1).is_none_or(|next| joins.contains(next))
    };
    let field = document.fields.iter().find(|field| Key::same_name(&field.key, "title"));
    let title = field.and_then(|field| field.value.text()).map(str::to_owned);
    title.or_else(|| first_heading(body).filter(|heading| !is_section(heading)))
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
    let folder = page.name.rsplit_once('/').map(|(folder, _)| folder);
    let is_numbered = |name: &str| leading_number(name).is_some() && !words_of(name).is_empty();
    folder.filter(|folder| folder.rsplit('/').next().is_some_and(is_numbered)).ok_or(Noise::Index)
}

/// The words of a file's name, without its number.
fn words_of(stem: &str) -> String {
    let lower = stem.to_lowercase();
    let words =
        lower.split(|c: char| !c.is_alphabetic()).filter(|word| !matches!(*word, "" | "adr"));
    words.collect::<Vec<_>>().join(" ")
}

/// `0012-use-a-template-engine` is a record.
fn is_template(stem: &str, number: Option<u64>, status: Option<&String>) -> bool {
    let words = words_of(stem);
    let is_undecided =
        status.is_none_or(|line| status::stage(line).is_none_or(|stage| stage == Stage::Proposed));
    words == "template"
        || number.unwrap_or(0) == 0
            && (words.contains("template") && is_undecided
                || status.is_some_and(|line| status::is_list_of_choices(line)))
}

fn front_fields(document: &Document<'_>) -> Vec<(Label, String)> {
    let labelled = document
        .fields
        .iter()
        .filter_map(|field| Some((Label::named(&field.key)?, field.value.items())));
    let values = labelled.flat_map(|(label, values)| {
        values.iter().filter_map(move |value| Some((label, value.text()?)))
    });
    // A value may hold a Markdown link.
    let plain = |value| match outline::lines(value).pop() {
        Some(Line::Text(text)) if text.contains('⟦') => text,
        _ => str::to_owned(value),
    };
    values.map(|(label, value)| (label, plain(value))).collect()
}

/// The lines of the record's status. One further down, such as `Status: rejected` under an option, is not its own.
fn own_statuses(document: &Document<'_>, lines: &[Line]) -> Vec<String> {
    let sections = lines.chunk_by(|_, next| !matches!(next, Line::Heading(_)));
    let statuses = |fields: Vec<(Label, String)>| -> Vec<String> {
        let values = fields.iter().filter(|(label, _)| *label == Label::Status);
        values.flat_map(|(_, value)| value.lines()).map(str::to_owned).collect()
    };
    let mut own = statuses(front_fields(document));
    let mut found =
        sections.enumerate().map(|(at, section)| (at, statuses(outline::fields(section))));
    if let Some((_, first)) =
        found.find(|(at, lines)| !lines.is_empty() && (own.is_empty() || *at < 2))
    {
        own.extend(first);
    }
    own
}

/// An ending in brackets in the title, or above the first section.
fn announced(title: &str, lines: &[Line]) -> Option<Stage> {
    let bracketed = title.split(['[', ']', '(', ')']).skip(1).step_by(2);
    let top = lines.iter().skip_while(|line| matches!(line, Line::Heading(_)));
    let banners = top.map_while(|line| match line {
        Line::Heading(_) => None,
        Line::Text(text) => Some(text.as_str()),
        _ => Some(""),
    });
    bracketed.chain(banners).filter_map(status::announced).max()
}

fn day_in(text: &str) -> Option<&str> {
    let outside_links = text.split(['⟦', '⟩']).step_by(2);
    outside_links.filter_map(|part| DAY.find(part)).map(|day| day.as_str()).next()
}

fn without_addresses(text: &str) -> String {
    text.split(['⟨', '⟩']).step_by(2).collect::<String>().replace(['⟦', '⟧'], "")
}
