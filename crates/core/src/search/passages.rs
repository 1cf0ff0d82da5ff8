//! Whether an entry has a query's words in one place.
//!
//! A procedure may mention a retry in its first step and an email in its last, and say nothing about
//! retrying an email. Such an entry is worth showing, but is no answer.

use pulldown_cmark::{Event, Parser, TagEnd};

use super::rank::FOUND;
use super::score::{Scored, Scoring};
use super::segment::labels;
use super::words;
use crate::model::Entry;

/// In bytes. A heading is repeated for each passage, so a huge one would take quadratic time.
const MAX_HEADING: usize = 200;

/// Whether a hit still has most of the query when only its title, its labels and its best passage count.
pub fn answers_in_one_place(hit: &Scored, entry: &Entry, body: &str, scoring: &Scoring) -> bool {
    let labelled: Vec<String> = labels(entry).flat_map(|(text, _)| words::terms(text)).collect();
    let passages: Vec<Vec<String>> = passages(body).iter().map(|text| words::terms(text)).collect();
    let share_in = |passages: &[Vec<String>]| -> f32 {
        let is_only_in_body = |stem: &String| {
            !labelled.contains(stem) && passages.iter().any(|terms| terms.contains(stem))
        };
        scoring
            .shares
            .iter()
            .filter(|(stem, _)| is_only_in_body(stem))
            .map(|(_, share)| share)
            .sum()
    };
    let in_best_passage = passages.chunks(1).map(share_in).fold(0.0, f32::max);
    let scattered = share_in(&passages) - in_best_passage;
    hit.coverage - scattered >= FOUND
}

/// Each paragraph, list item or block of code, after the heading that it stands under.
fn passages(body: &str) -> Vec<String> {
    let (mut passages, mut heading, mut text) = (Vec::new(), String::new(), String::new());
    for event in Parser::new(body) {
        match event {
            Event::Text(part) | Event::Code(part) | Event::Html(part) => text.push_str(&part),
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::End(TagEnd::Heading(_)) => {
                heading = std::mem::take(&mut text);
                heading.truncate(heading.floor_char_boundary(MAX_HEADING));
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock | TagEnd::HtmlBlock,
            ) => {
                passages.push(format!("{heading}\n{}", std::mem::take(&mut text)));
            }
            _ => {}
        }
    }
    passages
}
