//! Splits a document into paragraphs, items of lists, rows of tables, headings and pieces of code.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde::{Deserialize, Serialize};
use strata_core::text::{is_one_of, place};

use super::terms::{Term, is_literal, terms};
use crate::engine::decision_section;
use crate::mentions::{WAIVER, comment_in, wording};
use crate::workdir::key_of;

/// A longer block is cut up, so that each suspect can be read at a glance.
const MAX_LINES: usize = 12;
/// The keys of frontmatter that make a claim.
const CLAIMS: &str = "title, description, summary";

#[derive(Serialize, Deserialize)]
pub struct Passage {
    pub line: usize,
    pub end_line: usize,
    pub terms: Vec<Term>,
    /// The same for its copies, however they are wrapped or marked up.
    pub print: u64,
}

/// Those that speak of the present and are not waived. Of a decision record, that is the decision.
pub fn passages(text: &str, is_decision: bool) -> Vec<Passage> {
    let outline = Outline::of(text);
    let in_force = is_decision.then(|| decision_section(text)).flatten().unwrap_or(0..text.len());
    let mut starts = outline.starts.into_iter().peekable();
    let mut silent = outline.silent.into_iter().peekable();

    // The first line, the last line and the bytes of each passage.
    let mut places: Vec<(usize, usize, Range<usize>)> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let span = place(text, line);
        let mut starts_block = span.start < outline.frontmatter_end;
        while starts.next_if(|start| *start <= span.end).is_some() {
            starts_block = true;
        }
        while silent.next_if(|range| range.end < span.end).is_some() {}
        let is_claim = match span.start < outline.frontmatter_end {
            true => line.split_once(':').is_some_and(|(key, _)| is_one_of(key, CLAIMS)),
            false => in_force.contains(&span.start),
        };
        let is_silent = silent.peek().is_some_and(|range| range.start < span.end);
        let is_bare = line.trim().is_empty() || line.trim_start().starts_with("```");
        if !is_claim || is_silent || is_bare || line.contains(WAIVER) {
            continue;
        }
        match places.last_mut() {
            Some((first, last, bytes))
                if !starts_block && *last + 1 == number && number - *first < MAX_LINES =>
            {
                (*last, bytes.end) = (number, span.end)
            }
            _ => places.push((number, number, span)),
        }
    }

    let passage = |(line, end_line, bytes): (usize, usize, Range<usize>)| {
        let terms = terms(&text[bytes]);
        let print = key_of(Vec::from_iter(terms.iter().filter(|term| !is_literal(**term))));
        (!terms.is_empty()).then_some(Passage { line, end_line, print, terms })
    };
    places.into_iter().filter_map(passage).collect()
}

/// Places in a text, by their bytes and in order.
#[derive(Default)]
struct Outline {
    frontmatter_end: usize,
    /// Where each block starts.
    starts: Vec<usize>,
    /// Waived blocks, and the blocks of sections about the past.
    silent: Vec<Range<usize>>,
}

impl Outline {
    fn of(text: &str) -> Self {
        let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        let (mut outline, mut past_section, mut follows_waiver) = (Self::default(), None, false);
        for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
            let Event::Start(tag) = event else { continue };
            let block = &text[span.clone()];
            match tag {
                Tag::Emphasis | Tag::Strong | Tag::TableCell => continue,
                Tag::Link { .. } | Tag::Image { .. } => continue,
                Tag::MetadataBlock(_) if span.start == 0 => outline.frontmatter_end = span.end,
                Tag::Heading { level, .. } => {
                    past_section.take_if(|opened_at| level <= *opened_at);
                    if wording::is_heading_of_the_past(block.trim_matches(['#', ' ', '\r', '\n'])) {
                        past_section.get_or_insert(level);
                    }
                }
                _ => {}
            }
            outline.starts.push(span.start);
            if follows_waiver || past_section.is_some() {
                outline.silent.push(span);
            }
            follows_waiver = comment_in(block).starts_with(WAIVER);
        }
        outline
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str, is_decision: bool) -> Vec<(usize, usize)> {
        passages(text, is_decision).iter().map(|it| (it.line, it.end_line)).collect()
    }

    #[test]
    fn each_paragraph_item_row_and_piece_of_code_is_a_passage() {
        let text = "---\nid: x\ntitle: Fees\n---\n# Fees\nred\nblue\n\n- red\n  blue\n- green\n\n\
                    | red |\n| --- |\n| blue |\n\n```sh\nred\nblue\n```\n";
        let expected = [(3, 3), (5, 5), (6, 7), (9, 10), (11, 11), (13, 14), (15, 15), (18, 19)];
        assert_eq!(lines(text, false), expected);
        assert_eq!(lines(&text.replace('\n', "\r\n"), false), expected);
        assert_eq!(lines(&"word\n".repeat(14), false), [(1, 12), (13, 14)]);
    }

    #[test]
    fn what_is_waived_or_past_is_no_passage() {
        let text = "red <!-- strata-ignore -->\n\n<!-- strata-ignore -->\n- red\n\n- blue\n\n\
                    green\n\n## History\n\n### Colours\nred\n\n## Decision\nblue\n";
        assert_eq!(lines(text, false), [(8, 8), (15, 15), (16, 16)]);
        assert_eq!(lines(text, true), [(16, 16)]);
    }
}
