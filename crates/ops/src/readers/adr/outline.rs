//! A record's Markdown as plain lines, and the labelled values among them, however they are laid out.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A link is written `⟦label⟧⟨address⟩`. Code blocks, comments and struck-out words are gone.
#[derive(Debug)]
pub enum Line {
    Heading(String),
    Text(String),
    /// The rest of a sentence that began on the line above.
    Wrapped(String),
    Table(Vec<Vec<String>>),
}

pub fn lines(body: &str) -> Vec<Line> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_WIKILINKS;
    let mut lines = Vec::new();
    let mut text = String::new();
    let mut address = None;
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    // How many code blocks and struck-out spans enclose this point.
    let mut hidden = 0;
    let (mut in_cell, mut is_wrapped) = (false, false);
    let take = |text: &mut String| std::mem::take(text).trim().to_owned();
    for event in Parser::new_ext(body, options) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Strikethrough) => hidden += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Strikethrough) => hidden -= 1,
            _ if hidden > 0 => {}
            Event::Text(words) | Event::Code(words) => text += &words,
            Event::Start(Tag::Link { dest_url, .. }) => {
                address = Some(dest_url);
                text.push('⟦');
            }
            Event::End(TagEnd::Link) => {
                text += &format!("⟧⟨{}⟩", address.take().as_deref().unwrap_or_default())
            }
            Event::End(TagEnd::Heading(_)) => lines.push(Line::Heading(take(&mut text))),
            Event::Start(Tag::TableCell) => in_cell = true,
            Event::End(TagEnd::TableCell) => {
                row.push(take(&mut text));
                in_cell = false;
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => rows.push(std::mem::take(&mut row)),
            Event::End(TagEnd::Table) => lines.push(Line::Table(std::mem::take(&mut rows))),
            Event::InlineHtml(tag) if tag.starts_with("<br") && in_cell => text.push('\n'),
            Event::InlineHtml(tag) if tag.starts_with("<br") => {
                lines.push(Line::Text(take(&mut text)))
            }
            // A sentence that is wrapped before its link is still one line.
            Event::SoftBreak if text.ends_with(" by") || address.is_some() => text.push(' '),
            Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::Item)
            | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                let line = if is_wrapped && text.starts_with(char::is_lowercase) {
                    Line::Wrapped
                } else {
                    Line::Text
                };
                lines.push(line(take(&mut text)));
                is_wrapped = event == Event::SoftBreak;
            }
            _ => {}
        }
    }
    lines.retain(|line| !matches!(line, Line::Text(text) if text.is_empty()));
    lines
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Status,
    Date,
    Updated,
    Authors,
    Supersedes,
    SupersededBy,
    DependsOn,
}

impl Label {
    pub fn named(name: &str) -> Option<Self> {
        let letters: String = name
            .chars()
            .take(60)
            .filter(|c| c.is_alphabetic())
            .flat_map(char::to_lowercase)
            .collect();
        Some(match &*letters {
            "status" | "state" | "adrstatus" | "decisionstatus" | "currentstatus" | "statut"
            | "estado" | "stato" | "статус" | "状态" | "ステータス" => Self::Status,
            "date" | "decisiondate" | "datedecided" | "decided" | "decidedon" | "dateaccepted"
            | "created" | "creationdate" | "datum" | "fecha" | "дата" | "日期" | "日付" => {
                Self::Date
            }
            "updated" | "lastupdated" | "changelog" | "timestamp" => Self::Updated,
            "author" | "authors" | "deciders" | "decisionmakers" => Self::Authors,
            "supersedes" | "supercedes" | "replaces" | "obsoletes" => Self::Supersedes,
            "supersededby" | "supercededby" | "replacedby" | "obsoletedby" => Self::SupersededBy,
            "dependson" | "buildson" | "requires" => Self::DependsOn,
            _ => return None,
        })
    }
}

/// Each value in a labelled section, a `Label: value` line or a table, in order.
pub fn fields(lines: &[Line]) -> Vec<(Label, String)> {
    let mut fields: Vec<(Label, String)> = Vec::new();
    // A label in a heading holds until the next heading. One alone on a line holds for the next line only.
    let mut section_label = None;
    let mut line_label = None;
    for line in lines {
        let (text, is_heading) = match line {
            Line::Heading(text) => (text, true),
            Line::Text(text) | Line::Wrapped(text) => (text, false),
            Line::Table(rows) => {
                fields.extend(table_fields(rows));
                continue;
            }
        };
        if is_heading {
            (section_label, line_label) = (None, None);
        }
        let label_above = line_label.take().or(section_label);
        // A label is recognised by its letters alone, so `Date: 2026-03-02` has to be told from `Date`.
        let has_value = text.contains(char::is_numeric) && (text.contains(':') || !is_heading);
        match Label::named(text) {
            Some(label) if !has_value && is_heading => section_label = Some(label),
            Some(label) if !has_value => (section_label, line_label) = (None, Some(label)),
            _ => {
                let parts = text.split(['·', '•']).flat_map(|part| part.split(" | "));
                let mut found: Vec<_> = parts.filter_map(pair).collect();
                if let Some(label) = label_above.filter(|_| found.is_empty()) {
                    found.push((label, text.clone()));
                }
                fields.extend(found);
            }
        }
    }
    fields
}

fn pair(text: &str) -> Option<(Label, String)> {
    let (name, value) = text.split_once([':', '：'])?;
    Some((Label::named(name)?, value.trim().to_owned()))
}

/// Labels run along the top of a table with one row of values, or down its left side.
fn table_fields(rows: &[Vec<String>]) -> Vec<(Label, String)> {
    let mut pairs = Vec::new();
    match rows {
        [names, values] if names.len() != 2 || Label::named(&names[1]).is_some() => {
            pairs.extend(names.iter().zip(values));
        }
        _ => pairs.extend(rows.iter().filter(|row| row.len() == 2).map(|row| (&row[0], &row[1]))),
    }
    pairs
        .into_iter()
        .filter_map(|(name, value)| Some((Label::named(name)?, value.clone())))
        .collect()
}
