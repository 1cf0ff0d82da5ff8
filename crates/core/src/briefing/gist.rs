//! What an entry says, in a sentence, for entries whose titles only name a topic.

use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::Document;
use crate::text::blocks::{Block, blocks};
use crate::text::pattern;
use crate::text::sentences::sentences;

/// A title of fewer words names a topic, and makes no claim.
const MIN_WORDS_IN_A_CLAIM: usize = 4;
/// A shorter sentence is given together with the next one.
const MIN_GIST: usize = 49;
/// A shorter block with no full stop is given together with the next one.
const MIN_UNFINISHED_GIST: usize = 100;
/// Only the start of a long note is read.
const MAX_BYTES: usize = 32 << 10;

const DECISION_HEADINGS: [&str; 5] =
    ["decision", "decisions", "decision outcome", "the decision", "resolution"];
const SUMMARY_HEADINGS: [&str; 6] =
    ["abstract", "simple summary", "summary", "overview", "description", "tl;dr"];

/// Whether a title is too short to make a claim, or is a name such as "Session Memory Operating Model".
pub fn is_topic(title: &str) -> bool {
    let words: Vec<_> =
        title.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).collect();
    let is_name = words.iter().all(|word| word.starts_with(char::is_uppercase));
    title.chars().count() < 40 && (words.len() < MIN_WORDS_IN_A_CLAIM || is_name)
}

/// What a note's own `description` or `summary` key says of it.
pub fn description(file: &str) -> Option<String> {
    let document = Document::parse(file);
    let is_description =
        |key: &str| key.eq_ignore_ascii_case("description") || key.eq_ignore_ascii_case("summary");
    let field = document.fields.iter().find(|field| is_description(&field.key))?;
    opening(&prose_blocks(field.value.text()?))
}

/// The opening of a decision record's "Decision" section.
pub fn decision(body: &str) -> Option<String> {
    decision_in(&prose_blocks(body))
}

/// Some records go through the options first. Giving those would pass off a rejected one as the choice.
fn decision_in(blocks: &[Block]) -> Option<String> {
    static PREAMBLE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(options|alternatives|possibilities|approaches|rfc ?2119)\b"));
    static CHOICE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(we (will|are going to|chose|choose|have chosen)|decided (to|on)|chosen|selected)\b",
        )
    });
    let section = section(blocks, &DECISION_HEADINGS);
    let mut sentences =
        section.iter().flat_map(|block| sentences(&block.text).map(|place| &block.text[place]));
    let first_sentence = sentences.next()?;
    if !PREAMBLE.is_match(first_sentence) || CHOICE.is_match(first_sentence) {
        return opening(section);
    }
    sentences.find(|sentence| CHOICE.is_match(sentence)).map(|sentence| sentence.trim().to_owned())
}

/// A note's decision, or else the opening of its summary, or else its first sentence of prose.
pub fn summary(body: &str) -> Option<String> {
    let blocks = prose_blocks(body);
    let first_prose = || opening(&blocks[blocks.iter().position(|block| is_prose(&block.text))?..]);
    decision_in(&blocks)
        .or_else(|| opening(section(&blocks, &SUMMARY_HEADINGS)))
        .or_else(first_prose)
}

/// Tells a sentence from a line such as `Status: accepted` or `tags:: a, b`.
fn is_prose(text: &str) -> bool {
    text.split_whitespace().count() > MIN_WORDS_IN_A_CLAIM + 1 && !text.contains("::")
}

/// The blocks of the first section that has one of these headings.
fn section<'a>(blocks: &'a [Block], headings: &[&str]) -> &'a [Block] {
    let is_inside = |block: &Block| block.headings.iter().any(|above| headings.contains(&&**above));
    let rest = &blocks[blocks.iter().position(is_inside).unwrap_or(blocks.len())..];
    &rest[..rest.iter().take_while(|block| is_inside(block)).count()]
}

/// The first sentence. Where that leads into a list, or says very little, what follows is added.
fn opening(blocks: &[Block]) -> Option<String> {
    let mut gist = String::new();
    let mut is_in_list = false;
    for block in blocks.iter().take(4) {
        if !gist.is_empty() {
            gist.push_str(if gist.ends_with(['.', '。', ':', ';', ',']) { " " } else { "; " });
        }
        for sentence in sentences(&block.text) {
            gist.push_str(&block.text[sentence]);
            // A question is given together with its answer.
            if gist.len() >= MIN_GIST && gist.ends_with(['.', '。']) {
                break;
            }
        }
        is_in_list |= gist.ends_with(':');
        if !is_in_list && (gist.ends_with(['.', '。']) || gist.len() >= MIN_UNFINISHED_GIST) {
            break;
        }
    }
    (!gist.is_empty()).then_some(gist)
}

/// A block's words, without a label such as "Summary:" or Org's `#+BEGIN_NOTE`. A line that only
/// gives a date or a status comes out empty.
fn without_labels(text: &str) -> String {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^([a-z-]+ )?summary: |^(date|status|deciders?): .{0,40}$"));
    let words: Vec<_> = text.split_whitespace().filter(|word| !word.starts_with("#+")).collect();
    LABEL.replace(&words.join(" "), "").into_owned()
}

/// The paragraphs and items of a body, with their headings in lower case and without numbers.
fn prose_blocks(body: &str) -> Vec<Block> {
    let mut blocks = blocks(&body[..body.floor_char_boundary(MAX_BYTES)]);
    for block in &mut blocks {
        block.text = without_labels(&block.text);
        for heading in &mut block.headings {
            *heading = heading.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        }
    }
    // MDX has lines of JavaScript among its paragraphs.
    let is_import = |text: &str| text.starts_with("import ") && text.contains(" from ");
    blocks.retain(|block| block.is_prose && !block.text.is_empty() && !is_import(&block.text));
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_gives_the_first_sentence_of_its_decision() {
        let record = |section: &str| decision(&format!("## Context\n\nIt is slow.\n\n{section}"));
        let wrapped = "## Decision\n\n![x](x.png)\n\nWe keep sessions in [Redis](r.md), for a day \
                       at the\nvery most. That is enough.\n\n## Consequences\n\nNone.";
        assert_eq!(
            record(wrapped).unwrap(),
            "We keep sessions in Redis, for a day at the very most."
        );
        assert_eq!(
            record("## 3. Decision:\n\nWe run:\n\n- one VPC\n- two zones").unwrap(),
            "We run: one VPC; two zones"
        );
        let weighed = "## Decision\n\nWe had two options:\n\n1. A\n2. B\n\nA is slow. We chose B.";
        assert_eq!(record(weighed).unwrap(), "We chose B.");
        assert_eq!(record("## Decision drivers\n\nCost."), None);
    }

    #[test]
    fn a_note_gives_its_first_prose() {
        let note = "tags:: a, b, c, d, e, f\n\nStatus: draft\n\n- A query finds **blocks** by their [[properties]].";
        assert_eq!(summary(note).unwrap(), "A query finds blocks by their properties.");
        let labelled = "Date: 2026-04-13.\n\nShort summary: #+BEGIN_NOTE Sessions are compiled into notes each night.";
        assert_eq!(summary(labelled).unwrap(), "Sessions are compiled into notes each night.");
    }
}
