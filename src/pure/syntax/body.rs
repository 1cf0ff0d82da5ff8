//! What Strata reads in an entry's Markdown: its first heading, its links, and conflicts left in it.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::fences::lines;
use crate::pure::model::Id;

const LONG_BODY_BYTES: usize = 128 << 10;

/// The parser may need a hundred bytes for each that it reads, so threads take long bodies in turn.
fn turn_for(body: &str) -> Option<MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    (body.len() > LONG_BODY_BYTES).then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn first_heading(body: &str) -> Option<String> {
    let _turn = turn_for(body);
    let mut events =
        Parser::new(body).skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })));
    events.next()?;
    let mut heading = String::new();
    for event in events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))) {
        match event {
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::SoftBreak | Event::HardBreak => heading.push(' '),
            _ => {}
        }
    }
    Some(heading).filter(|heading| !heading.trim().is_empty())
}

/// The `[[wiki links]]` outside code.
pub fn links(body: &str) -> Vec<(Id, Range<usize>)> {
    if !body.contains("[[") || !body.contains("]]") {
        return Vec::new();
    }
    let _turn = turn_for(body);
    let events = Parser::new_ext(body, Options::ENABLE_WIKILINKS).into_offset_iter();
    let links = events.filter_map(|(event, span)| match event {
        Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. }) => {
            Some((Id::from_reference(&format!("[[{}]]", dest_url.trim_end_matches('\\'))), span))
        }
        _ => None,
    });
    links.filter(|(id, _)| !id.as_str().is_empty()).collect()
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
