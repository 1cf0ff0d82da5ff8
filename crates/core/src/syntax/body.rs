//! What Strata reads in an entry's Markdown: its title, its links, and conflicts left in it.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use super::fences::lines;
use crate::model::{Config, Id, Links};

const LONG_BODY_BYTES: usize = 128 << 10;
/// Headings that name a part of a note, and never the note.
const SECTIONS: &str = "about, abstract, background, context, decision, definition, description, \
    details, example, examples, introduction, links, meta, metadata, notes, overview, problem, references, related, \
    schema, see also, status, summary, todo, usage";

/// The parser may need a hundred bytes for each that it reads, so threads take long bodies in turn.
pub(super) fn turn_for(body: &str) -> Option<MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    (body.len() > LONG_BODY_BYTES).then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

pub struct Heading {
    text: String,
    level: HeadingLevel,
    opens_the_body: bool,
    /// Whether it stands in a list or a quotation.
    is_nested: bool,
}

impl Heading {
    pub fn text(&self) -> &str {
        if self.text.trim().is_empty() { "" } else { &self.text }
    }

    fn is_section(&self) -> bool {
        SECTIONS.split(", ").any(|name| name.eq_ignore_ascii_case(self.text.trim()))
    }
}

/// The headings, or only the first where that is plainly the title.
pub fn headings(body: &str) -> Vec<Heading> {
    if let Some(heading) = plain_title(body) {
        return vec![heading];
    }
    let may_underline = |line: &str| line.trim_end().ends_with(['=', '-']);
    if !body.contains('#') && !body.split(['\n', '\r']).any(may_underline) {
        return Vec::new();
    }
    let _turn = turn_for(body);
    let (mut headings, mut depth) = (Vec::new(), 0);
    let mut events = Parser::new(body).enumerate();
    while let Some((at, event)) = events.next() {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let text = heading_text(events.by_ref().map(|(_, event)| event));
                headings.push(Heading {
                    text,
                    level,
                    opens_the_body: at == 0,
                    is_nested: depth > 0,
                });
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    headings
}

/// Most notes open with `# Plain words`, which needs no parser.
fn plain_title(body: &str) -> Option<Heading> {
    let line = body.trim_start_matches(['\r', '\n']).lines().next()?;
    let text = line.strip_prefix("# ")?.trim_matches(' ');
    let is_plain = !text.contains(|c: char| c.is_control() || "#&*<[\\_`".contains(c));
    let heading = Heading {
        text: text.into(),
        level: HeadingLevel::H1,
        opens_the_body: true,
        is_nested: false,
    };
    (is_plain && !heading.is_section()).then_some(heading)
}

fn heading_text<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut heading = String::new();
    for event in events {
        match event {
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::SoftBreak | Event::HardBreak => heading.push(' '),
            Event::End(TagEnd::Heading(_)) => break,
            _ => {}
        }
    }
    heading
}

/// The first heading, if it stands over the whole note and not over one part of it.
pub fn title(headings: &[Heading]) -> Option<&str> {
    let (first, others) = headings.split_first()?;
    let has_peer = others.iter().any(|other| other.level <= first.level);
    let is_title = match first.level {
        _ if first.is_nested => false,
        HeadingLevel::H1 => !has_peer || first.opens_the_body && !first.is_section(),
        _ => first.opens_the_body && !has_peer && !first.is_section(),
    };
    Some(first.text()).filter(|text| is_title && !text.is_empty())
}

/// The heading that a note is called by.
pub fn top_heading(body: &str) -> Option<String> {
    title(&intended_headings(body)).map(Into::into)
}

/// The first heading, whatever its level and place.
pub fn first_heading(body: &str) -> Option<String> {
    let headings = intended_headings(body);
    headings.first().map(Heading::text).filter(|text| !text.is_empty()).map(Into::into)
}

/// On some keyboards the key that is held for `#` makes the space after it a no-break one.
fn intended_headings(body: &str) -> Vec<Heading> {
    headings(&body.replace("#\u{a0}", "# "))
}

/// The note that a `[[wiki link]]` leads to. `[[#heading]]` leads to no other.
pub fn link(written: &str, config: &Config) -> Option<Id> {
    let id = match written.rsplit_once('|') {
        Some((_, target)) if config.notes.links == Links::Dendron => {
            Id::from_link(&format!("[[{target}"))
        }
        _ => Id::from_link(written),
    };
    let id = match id.file_name() {
        Some(name) if id.as_str().starts_with("dendron://") => name,
        _ => id,
    };
    (!id.as_str().is_empty()).then_some(id)
}

/// The first `<<<<<<<` or `>>>>>>>` line. Code blocks are not spared, as Git does not spare them.
pub fn conflict_marker(text: &str) -> Option<Range<usize>> {
    if !text.contains("<<<<<<<") && !text.contains(">>>>>>>") {
        return None;
    }
    let is_marker = |line: &str| {
        // The attribute `conflict-marker-size` can make a marker longer than seven.
        let is_labelled = |sign: char| {
            let label = line.trim_start_matches(sign);
            line.len() - label.len() >= 7 && label.starts_with(' ')
        };
        line.trim_end() == "<<<<<<<" || is_labelled('<') || is_labelled('>')
    };
    lines(text, 0)
        .find(|(_, line)| is_marker(line))
        .map(|(at, line)| at..at + line.trim_end().len())
}
