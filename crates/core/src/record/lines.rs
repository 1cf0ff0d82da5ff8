//! A body as headings, tables and lines of text, without its code.
//!
//! Markdown's own blocks will not do. People put a key on each line of one paragraph, and a write
//! needs the very bytes of a value.

use std::iter::Peekable;

use super::labels::{AUTHORS, RECORDED, is_among};
use super::visible::BREAK;
use crate::text::blocks::CodeFences;
use crate::text::{is_one_of, place};

const MAX_LABEL: usize = 28;

pub enum Line<'a> {
    Heading {
        level: usize,
        text: &'a str,
    },
    /// The cells of each row, without the rule under the first.
    Table(Vec<Vec<&'a str>>),
    Text(TextLine<'a>),
}

#[derive(Clone, Copy)]
pub struct TextLine<'a> {
    /// With the lines onto which its sentence is wrapped, and without its bullet.
    pub text: &'a str,
    pub is_item: bool,
    /// Whether it is indented under something else, and so is about that.
    pub is_nested: bool,
    pub opens_paragraph: bool,
}

pub fn lines(body: &str) -> impl Iterator<Item = Line<'_>> {
    let mut fences_to_read = if opens_with_keys_as_code(body) { 2 } else { 0 };
    let mut fences = CodeFences::default();
    let outside_code = move |line| {
        if fences_to_read > 0 {
            let is_fence = str::trim_start(line).starts_with("```");
            fences_to_read -= usize::from(is_fence);
            return if is_fence { &line[..0] } else { line };
        }
        if fences.is_code(line) { &line[..0] } else { line }
    };
    let mut remaining = body.lines().map(outside_code).peekable();
    let (mut follows_gap, mut has_margin) = (true, false);
    std::iter::from_fn(move || {
        loop {
            let line = remaining.next()?;
            let is_blank = !line.contains(|c: char| c.is_alphanumeric() || matches!(c, '|' | '^'));
            if is_blank || link_definition(line).is_some() {
                follows_gap = true;
                continue;
            }
            if let Some(block) =
                heading(line, &mut remaining).or_else(|| table(line, &mut remaining))
            {
                (follows_gap, has_margin) = (true, matches!(block, Line::Table(_)));
                return Some(block);
            }
            let is_indented = line.starts_with('\t') || line.starts_with("  ");
            let (is_item, is_nested) = (is_item(line), is_indented && has_margin);
            has_margin |= !is_indented;
            let mut last = line;
            while let Some(next) = remaining.next_if(|next| is_wrapped(last, next)) {
                last = next;
            }
            let text = unmarked(&body[place(body, line).start..place(body, last).end]);
            let opens_paragraph = std::mem::take(&mut follows_gap) || is_item;
            return Some(Line::Text(TextLine { text, is_item, is_nested, opens_paragraph }));
        }
    })
}

/// Some proposals have their keys in a block of code. Under a heading, it takes an author or a date to tell
/// that from an example.
fn opens_with_keys_as_code(body: &str) -> bool {
    let mut lines =
        body.lines().map(str::trim).skip_while(|it| it.is_empty() || it.starts_with('#'));
    let is_of_a_record = |line: &str| {
        labelled(line)
            .is_some_and(|(label, _)| is_among(label, AUTHORS) || is_among(label, RECORDED))
    };
    lines.next().is_some_and(|line| matches!(line, "```" | "```text" | "```yaml"))
        && lines.take_while(|line| !line.starts_with("```")).any(is_of_a_record)
        || body.trim_start().starts_with("```")
}

/// The label and the address of a line such as `[label]: address`.
pub fn link_definition(line: &str) -> Option<(&str, &str)> {
    let (label, rest) = line.trim_start().strip_prefix('[')?.split_once(']')?;
    let mut words = rest.strip_prefix(':')?.split_whitespace();
    let address = words.next()?;
    words.next().is_none_or(|title| title.starts_with(['"', '\'', '('])).then_some((label, address))
}

fn heading<'a>(
    line: &'a str,
    below: &mut Peekable<impl Iterator<Item = &'a str>>,
) -> Option<Line<'a>> {
    let quoted = line.trim_start_matches(['>', ' ']);
    let text = quoted.trim_start_matches('#');
    if text.len() < quoted.len() && text.starts_with([' ', '\t']) {
        return Some(Line::Heading { level: quoted.len() - text.len(), text: unmarked(text) });
    }
    let is_rule_of =
        |mark: char, rule: &str| rule.len() >= 2 && rule.trim_end().trim_matches(mark).is_empty();
    let is_underline =
        |next: &&str| !next.trim().is_empty() && (is_rule_of('=', next) || is_rule_of('-', next));
    let rule =
        below.next_if(|next| is_underline(next) && !is_item(line) && labelled(line).is_none())?;
    Some(Line::Heading { level: if rule.starts_with('=') { 1 } else { 2 }, text: unmarked(line) })
}

fn table<'a>(
    line: &'a str,
    below: &mut Peekable<impl Iterator<Item = &'a str>>,
) -> Option<Line<'a>> {
    let is_rule =
        |row: &&str| row.contains('-') && row.contains('|') && !row.contains(char::is_alphanumeric);
    if !line.trim_start().starts_with('|') && !below.peek().is_some_and(is_rule) {
        return None;
    }
    let rows =
        [line].into_iter().chain(std::iter::from_fn(|| below.next_if(|row| row.contains('|'))));
    let cells = |row: &'a str| {
        let row = row.trim();
        let row = row.strip_prefix('|').unwrap_or(row);
        row.strip_suffix('|').unwrap_or(row).split('|').map(str::trim).collect()
    };
    Some(Line::Table(rows.filter(|row| !is_rule(row)).map(cells).collect()))
}

fn is_item(line: &str) -> bool {
    line.trim_start_matches([' ', '\t', '>']).split_once([' ', '\t']).is_some_and(|(bullet, _)| {
        matches!(bullet, "-" | "*" | "+")
            || bullet.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok())
    })
}

/// Whether a sentence goes on from one line to the next.
fn is_wrapped(line: &str, next: &str) -> bool {
    let start = next.trim_start_matches([' ', '\t', '>']);
    let last_word = line.trim_end().rsplit(' ').next().unwrap_or_default();
    let is_unfinished = || {
        last_word.ends_with(',')
            || is_one_of(last_word, "by, on, of, and, the, this, with, supersedes, replaces")
    };
    !start.is_empty()
        && !start.starts_with(['#', '|'])
        && (start.starts_with(char::is_lowercase) || is_unfinished() && !is_item(next))
        && labelled(start).is_none()
}

/// A text without the bullets, bars and emphasis around it.
pub fn unmarked(text: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || matches!(c, '*' | '_' | '|');
    text.trim_start_matches(|c| is_mark(c) || matches!(c, '>' | '-' | '+' | '#'))
        .trim_end_matches(is_mark)
}

/// A heading, a cell or the first half of a line as a label: without a number, an emoji or a colon.
pub fn as_label(text: &str) -> Option<&str> {
    let label = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let label = label.trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')');
    let is_in_label = |c: char| c.is_alphabetic() || matches!(c, ' ' | '-' | '_' | '(' | ')');
    ((1..=MAX_LABEL).contains(&label.len()) && label.chars().all(is_in_label)).then_some(label)
}

/// The two halves of `Label: value`, however it is emphasised.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    let start = &line[..line.floor_char_boundary(3 * MAX_LABEL)];
    let colon = start.find([':', '：'])?;
    let value = line[colon..].trim_start_matches([':', '：', '*', '_', ' ', '\t']);
    let is_in_link = start[..colon].contains('[') || value.starts_with("//");
    Some((as_label(&line[..colon]).filter(|_| !is_in_link)?, value))
}

/// Each `Label: value` of a line that may have several, as `Date: … · Status: …` does.
pub fn all_labelled(line: &str) -> Vec<(&str, &str)> {
    let Some(first) = labelled(line) else { return Vec::new() };
    let mut found = vec![first];
    for (at, separator) in line.match_indices([BREAK, '•', '|']) {
        if let Some((label, value)) = labelled(&line[at + separator.len()..])
            && let Some((_, previous)) = found.last_mut()
            && let Some(own) = line.get(place(line, previous).start..at)
            && !line[at + separator.len()..place(line, label).start].contains(char::is_alphanumeric)
        {
            *previous = own.trim_end();
            found.push((label, value));
        }
    }
    found
}
