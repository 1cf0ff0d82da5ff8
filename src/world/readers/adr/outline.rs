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
    let (mut lines, mut text, mut address) = (Vec::new(), String::new(), None);
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let (mut hidden, mut in_cell, mut is_wrapped) = (0, false, false);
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
            _ => return None,
        })
    }
}

/// Each value in a labelled section, a `Label: value` line or a table, in order.
pub fn fields(lines: &[Line]) -> Vec<(Label, String)> {
    let mut fields: Vec<(Label, String)> = Vec::new();
    // The section that we are in, and whether it lasts to the next heading or for one line.
    let mut section: Option<(Label, bool)> = None;
    for line in lines {
        let (text, is_heading) = match line {
            Line::Heading(text) => (text, true),
            Line::Text(text) | Line::Wrapped(text) => (text, false),
            Line::Table(rows) => {
                fields.extend(table_fields(rows));
                continue;
            }
        };
        let open = section.take().filter(|_| !is_heading);
        section = open.filter(|(_, lasts)| *lasts);
        if let Some(label) = Label::named(text)
            .filter(|_| is_heading && !text.contains(':') || !text.contains(char::is_numeric))
        {
            section = Some((label, is_heading));
            continue;
        }
        let pairs: Vec<_> =
            text.split(['·', '•']).flat_map(|part| part.split(" | ")).filter_map(pair).collect();
        if pairs.is_empty() {
            fields.extend(open.map(|(label, _)| (label, text.clone())));
        }
        fields.extend(pairs);
    }
    fields
}

fn pair(text: &str) -> Option<(Label, String)> {
    let (name, value) = text.split_once([':', '：'])?;
    Some((Label::named(name)?, value.trim().to_owned()))
}

/// Labels run along the top of a table with one row of values, or down its left side.
fn table_fields(rows: &[Vec<String>]) -> Vec<(Label, String)> {
    let field = |name: &String, value: &String| Some((Label::named(name)?, value.clone()));
    match rows {
        [names, values] if names.len() != 2 || Label::named(&names[1]).is_some() => {
            names.iter().zip(values).filter_map(|(name, value)| field(name, value)).collect()
        }
        _ => rows
            .iter()
            .filter_map(|row| if let [name, value] = &row[..] { field(name, value) } else { None })
            .collect(),
    }
}
