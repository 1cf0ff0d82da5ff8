//! The records that a line names, by link, number or file.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::lines::link_definition;
use super::phrases::{after_any, first_word, past_marks, words};
use crate::model::{Date, Id, Numbering};
use crate::text::paths::{extension, file_name, note_path};
use crate::text::{is_one_of, place};

#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub text: &'a str,
    /// The address of a link, or else its text.
    pub target: &'a str,
    pub kind: Kind,
}

/// The surest way to name a record comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A link to something that is no note, such as a pull request.
    Outside,
    /// A bare number or a slug. It names a record only where nothing else could stand.
    Bare,
    Note,
    /// `ADR-7`, or a link to a note that has a number.
    Record,
}

/// The addresses of a note's `[label]` links, which are gathered when one is first wanted.
pub struct Definitions<'a> {
    body: &'a str,
    by_label: OnceCell<HashMap<String, &'a str>>,
}

impl<'a> Definitions<'a> {
    pub fn of(body: &'a str) -> Self {
        Self { body, by_label: OnceCell::new() }
    }

    fn address(&self, label: &str) -> Option<&'a str> {
        let definition =
            |line| link_definition(line).map(|(label, address)| (label.to_lowercase(), address));
        let by_label =
            self.by_label.get_or_init(|| self.body.lines().filter_map(definition).collect());
        by_label.get(&label.to_lowercase()).copied()
    }

    /// The references that a text opens with, and the text after the last.
    pub fn list(&self, text: &'a str) -> (Vec<Reference<'a>>, &'a str) {
        let (mut found, mut rest) = (Vec::<Reference<'_>>::new(), text);
        loop {
            let mut next = rest;
            if !found.is_empty() {
                // A record's title may follow it in brackets.
                let title =
                    next.trim_start().strip_prefix('(').and_then(|title| title.split_once(')'));
                next = title.map_or(next, |(_, after)| after);
                if next.trim_start_matches([' ', '\r']).starts_with('\n') {
                    break;
                }
            }
            // In "ADR-35 decision 12" the second number is not another record's.
            let is_parted = past_marks(next).starts_with([',', '&', '[', '/'])
                || after_any(past_marks(next), "and").is_some();
            if !found.is_empty() && !is_parted {
                break;
            }
            next = past_marks(past_marks(next).trim_start_matches([',', '&', '/']));
            for filler in ["and", "the", "ADRs, RFCs"] {
                next = after_any(next, filler).unwrap_or(next);
            }
            let Some(reference) = self.reference(next) else { break };
            // In "ADR-2, 2024" the second number is too far from the first to be a record's.
            let number = |text| Numbering::of(text).map_or(0, |numbering| numbering.number.0);
            let is_year =
                reference.kind == Kind::Bare && (1970..2100).contains(&number(reference.text));
            if is_year && found.last().is_some_and(|last| number(last.text) < 1000) {
                break;
            }
            rest = &next[reference.text.len()..];
            found.push(reference);
        }
        // "3 or 4 older scripts" and "3, 4 and 5 servers" are counts too.
        let is_count = |word: &str| word.parse::<u32>().is_ok() && !word.starts_with('0');
        if found.iter().all(|it| is_count(it.text))
            && words(rest).take(2).any(is_count)
            && Date::first_in(rest).is_none()
        {
            return (Vec::new(), text);
        }
        (found, rest)
    }

    pub fn reference(&self, text: &'a str) -> Option<Reference<'a>> {
        if text.starts_with('[') {
            return self.link(text);
        }
        let word = text.split([' ', ',', ';', ')', ']', '`', '*', '\r', '\n']).next()?;
        let word = word.trim_end_matches(['.', ':']);
        if word.contains("://") || word.ends_with(".md") {
            return Some(to_address(word, "", word.trim_matches(['<', '>'])));
        }
        if Date::parse(word).is_ok() && word.contains(['-', '/']) {
            return None;
        }
        let plain = |text, kind| Some(Reference { text, target: text, kind });
        if let Some((numbering, length)) = Numbering::opening(text) {
            // A name such as `0007-use-b` runs on after its number, and "ADR-7's" does not.
            let after = text[length..]
                .strip_prefix(['-', '_'])
                .filter(|slug| slug.starts_with(char::is_alphabetic));
            let slug =
                after.map_or(0, |slug| 1 + slug.len() - slug.trim_start_matches(is_in_slug).len());
            let name = text[..length + slug].trim_end_matches('.');
            if let Some(kind) = kind_of_number(&numbering, name, &text[name.len()..]) {
                return plain(name, kind);
            }
        }
        let is_all = text[word.len()..].trim_matches(['.', '`', '*', ' ', '\r', '\n']).is_empty();
        let is_slug = word.contains('-')
            && word.contains(char::is_alphabetic)
            && word.chars().all(is_in_slug);
        plain(word, Kind::Bare).filter(|_| is_all && is_slug)
    }

    /// The link that a text opens with, in any of Markdown's ways of writing one.
    pub fn link(&self, text: &'a str) -> Option<Reference<'a>> {
        if let Some(inner) = text.strip_prefix("[[") {
            let (name, after) = inner.split_once("]]")?;
            let link = &text[..text.len() - after.len()];
            let kind = if Numbering::opening(name).is_some() { Kind::Record } else { Kind::Note };
            return (!after.starts_with('(')).then_some(Reference {
                text: link,
                target: link,
                kind,
            });
        }
        let (label, rest) = text.strip_prefix('[')?.split_once(']')?;
        let up_to = |after: &str| &text[..text.len() - after.len()];
        if let Some(inline) = rest.strip_prefix('(') {
            let (address, after) = inline.split_once(')')?;
            return Some(to_address(up_to(after), label, address.split(" \"").next()?.trim()));
        }
        let (name, after) =
            rest.strip_prefix('[').and_then(|it| it.split_once(']')).unwrap_or(("", rest));
        match self.address(if name.is_empty() { label } else { name }) {
            Some(address) => Some(to_address(up_to(after), label, address)),
            None => {
                let kind = kind_of_number(&Numbering::of(label)?, label, "")?;
                Some(Reference { text: up_to(after), target: label, kind })
            }
        }
    }
}

fn is_in_slug(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '.')
}

fn to_address<'a>(text: &'a str, label: &str, address: &'a str) -> Reference<'a> {
    let path = address.trim_matches(['<', '>']).split(['#', '?']).next().unwrap_or(address);
    let name = file_name(note_path(path));
    let is_page = extension(path).is_none_or(|found| {
        !found.starts_with(char::is_alphabetic) || is_one_of(found, "md, mdx, markdown, html, rst")
    });
    let is_numbered =
        |name: &str| Numbering::opening(name).is_some() || Date::in_path(name).is_some();
    // A number on another site need not be that of a record here, but a record's whole name is.
    let is_elsewhere = path.contains(':')
        && !path.ends_with(".md")
        && !(is_numbered(name) && name.contains('-') && name.contains(char::is_alphabetic));
    let kind = if path.is_empty() || !is_page || is_elsewhere {
        Kind::Outside
    } else if is_numbered(name) || is_numbered(label) {
        Kind::Record
    } else {
        Kind::Note
    };
    Reference { text, target: path, kind }
}

/// `None` for a count, as in "3 older scripts", or for a version, as in "Postgres 15".
fn kind_of_number(numbering: &Numbering, name: &str, after: &str) -> Option<Kind> {
    let digits = name.trim_start_matches(|c: char| !c.is_ascii_digit());
    let series = &name[..name.len() - digits.len()];
    let is_padded = digits.len() >= 3 && digits.starts_with('0') && numbering.number.1.is_none();
    if numbering.series.is_empty() {
        let (word, _) = first_word(after.trim_start_matches([' ', '*', '_', '`']));
        let goes_on = after.starts_with(['%', '/', '+', '-'])
            || after.starts_with([',', ':']) && after[1..].starts_with(char::is_numeric);
        let is_count = goes_on
            || !word.is_empty()
                && after_any(word, "and, on, in, see, since, which, because").is_none();
        let has_slug = name.contains(char::is_alphabetic);
        return match (is_padded, is_count) {
            (true, _) if !goes_on => Some(Kind::Record),
            // "3-node" is a count, and "12-use-b" a name.
            (false, false) if !has_slug || name.matches('-').count() > 1 => Some(Kind::Bare),
            _ => None,
        };
    }
    if numbering.names_no_series() || is_padded || words(series).any(Numbering::is_kind_of_record) {
        Some(Kind::Record)
    } else {
        (!series.ends_with([' ', '#'])).then_some(Kind::Bare)
    }
}

impl Reference<'_> {
    /// Takes "RFC 7" for the number 7, where the note calls itself an RFC too.
    pub fn in_own_series(self, noun: &str) -> Self {
        let number =
            self.target.get(noun.len()..).map(|rest| rest.trim_start_matches([' ', '-', '#']));
        match number.filter(|number| {
            number.parse::<u32>().is_ok() && after_any(self.target, noun).is_some()
        }) {
            Some(number) => Self { target: number, ..self },
            None => self,
        }
    }
}

pub fn id_of(text: &str, target: &str) -> Id {
    match file_name(target.trim_end_matches('/')) {
        _ if text == target => Id::from_link(text),
        // A site may serve a record under its number, as at `/adr/23`.
        number if number.parse::<u32>().is_ok() => Id::new(number),
        _ => Id::from_address(target),
    }
}

/// Whether the words after a reference confine what was said to a part of a record.
pub fn is_narrowed(after: &str) -> bool {
    let sentence = after.split(". ").next().unwrap_or(after);
    // The label of a link is another note's title, and a pointer or a reason is a new thought.
    let sentence = sentence.split(['[', ';', '\n']).next().unwrap_or(sentence);
    let is_new_thought = |word: &&str| is_one_of(word, "see, which, because, that, whose");
    let own = words(sentence)
        .find(is_new_thought)
        .map_or(sentence, |word| &sentence[..place(sentence, word).start]);
    let has = |list: &str| words(own).any(|word| is_one_of(word, list));

    let start = own.trim_start_matches([' ', ',', '*', '_', '(']);
    let is_title = start.starts_with([':', '-', '—', '–']);
    let names_a_part =
        has("only, except, section, sections, clause, clauses, portion, portions, phase")
            || own.contains('§')
            || after_any(start, "decision, decisions, item, items, point, points, rule, step")
                .is_some();
    let names_a_case = after_any(
        start,
        "for, regarding, concerning, where, with respect, with regard, as far, as regards",
    )
    .is_some()
        && !has("reason, reasons, details, more, good");
    has("part, parts, partly, partial, partially")
        || words(own).last().is_some_and(|word| is_one_of(word, "only"))
        || start.starts_with(['\'', '’']) && start.len() == own.len()
        || !is_title && (names_a_part || names_a_case)
}
