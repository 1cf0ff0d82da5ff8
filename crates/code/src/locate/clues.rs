//! What a claim's text and keys say about where its code is.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use strata_core::model::{Anchor, Part};
use strata_core::search::words::{self, Form};
use strata_core::text::paths::is_markdown;

use super::places::Way;
use crate::detectors::paths::{GonePath, meanings};
use crate::detectors::{Detector, symbols};
use crate::engine::is_in_word;
use crate::mentions::{self, Usage, asserted};

/// A longer text is a document, which names much that it is not about. Its opening says what it is about.
const SHORT_TEXT_BYTES: usize = 1_500;
/// A document is about what it names this often.
const OFTEN: usize = 3;
/// No more names or paths than this are followed, which bounds the work for one claim.
const MAX_CLUES: usize = 40;
const MAX_NAME_BYTES: usize = 100;

/// An entry, or one that is about to be filed.
pub struct Statement<'a> {
    /// Its own file, from which its links lead.
    pub path: &'a str,
    pub title: &'a str,
    pub body: &'a str,
    pub sources: Vec<&'a str>,
    /// The values of its other keys, among which an adopted note may list paths.
    pub listed: Vec<&'a str>,
    pub anchors: Vec<&'a str>,
}

#[derive(Default)]
pub struct Clues {
    pub(super) names: Vec<Name>,
    pub(super) pointers: Vec<Pointer>,
    /// Its anchors that may have a narrower part, each as it is written too.
    pub(super) anchors: Vec<(Anchor, String)>,
    pub(super) is_anchored: bool,
    pub(super) is_document: bool,
    pub(super) words: Vec<Word>,
}

/// What stands between backticks, or an identifier in the prose.
pub(super) struct Name {
    /// Without the arguments of a call.
    pub written: String,
    /// Its identifiers that are unusual enough to be sought in all files.
    pub identifiers: Vec<String>,
    pub is_in_title: bool,
    /// Whether it stands in the title, in a short text, or often.
    pub is_central: bool,
}

/// A path that the claim gives.
pub(super) struct Pointer {
    /// What it may mean, the likeliest first.
    pub paths: Vec<String>,
    pub part: Part,
    pub way: Way,
    pub is_central: bool,
}

pub(super) struct Word {
    pub term: String,
    /// `None` for the whole of an identifier, whose parts are words too.
    pub written: Option<String>,
    pub is_in_title: bool,
    pub is_quoted: bool,
}

impl Clues {
    pub fn of(statement: &Statement<'_>) -> Self {
        let text = format!("{}\n\n{}", statement.title, statement.body);
        let is_document = text.len() > SHORT_TEXT_BYTES;
        let is_central = |word: &str| {
            !is_document
                || statement.title.contains(word)
                || text.matches(word).nth(OFTEN - 1).is_some()
        };
        let is_anchored = !statement.anchors.is_empty();
        let mut clues = Self { is_anchored, is_document, ..Self::default() };
        for written in &statement.anchors {
            let anchor = Anchor::parse(written).ok();
            let anchor = anchor.filter(|anchor| !matches!(anchor.part, Part::Pattern(_)));
            clues.anchors.extend(anchor.map(|anchor| (anchor, (*written).to_owned())));
        }
        clues.read_keys(&statement.sources, &Way::Source);
        clues.read_keys(&statement.listed, &Way::Listed);

        // The detectors leave out what the text gives as removed or as only planned.
        let mut present = Vec::new();
        for mention in asserted(&text).into_iter().filter(|it| it.form == mentions::Form::Plain) {
            if mention.kind() != GonePath.kind() {
                present.push(mention.name);
            } else if !is_markdown(&mention.name) && clues.pointers.len() < MAX_CLUES {
                let mut paths = meanings(&mention.name, mention.usage, statement.path);
                paths.extend((mention.usage != Usage::Linked).then(|| mention.name.to_string()));
                let is_listed = opens_an_item(&text[..mention.span.start]);
                let way = if is_listed { Way::Listed } else { Way::Mentioned };
                let is_central = is_listed || is_central(&mention.text);
                clues.pointers.push(Pointer { paths, part: Part::Whole, way, is_central });
            }
        }

        let (quoted, in_prose) = code_in(&text);
        for code in quoted.iter().chain(&in_prose) {
            // A path may lead to a name, as in `pay.rs#charge`.
            let name = code.split('(').next().unwrap_or(code).rsplit('#').next().unwrap_or(code);
            let written = name.trim_start_matches(['@', '$', '.']).replace("::", ".");
            let is_new = !clues.names.iter().any(|known| known.written == written);
            if is_new && clues.names.len() < MAX_CLUES && !written.contains(char::is_whitespace) {
                let is_sought =
                    |part: &&str| in_prose.contains(code) || present.iter().any(|it| it == part);
                let identifiers = written.split('.').filter(is_sought).map(String::from).collect();
                let (is_in_title, is_central) = (statement.title.contains(name), is_central(name));
                clues.names.push(Name { written, identifiers, is_in_title, is_central });
            }
        }
        if !clues.is_empty() {
            let opening = &text[..text.floor_char_boundary(SHORT_TEXT_BYTES)];
            clues.words = words_of(opening, statement.title, &quoted.join(" "));
        }
        clues
    }

    /// Whether there is nowhere to look.
    pub fn is_empty(&self) -> bool {
        match self.is_anchored {
            true => self.anchors.is_empty(),
            false => self.pointers.is_empty() && self.identifiers().next().is_none(),
        }
    }

    pub(super) fn identifiers(&self) -> impl Iterator<Item = &str> {
        self.names.iter().flat_map(|name| &name.identifiers).map(String::as_str)
    }

    pub(super) fn title_has_a_word_of(&self, path: &str) -> bool {
        let terms = words::terms(path);
        self.words.iter().any(|word| word.is_in_title && terms.contains(&word.term))
    }

    /// A value is free text, as in "Read src/pay.py:10 and the logs".
    fn read_keys(&mut self, values: &[&str], way: &Way) {
        let words = values.iter().flat_map(|value| value.split_whitespace());
        let words = words.map(|word| word.trim_matches(['`', '"', '\'', '(', ')', ',', ';']));
        let is_whole_source = |word: &str| *way == Way::Source && values.contains(&word);
        for word in words.map(|word| word.trim_end_matches('.')) {
            let is_path = word.contains(['/', '.']) || is_whole_source(word);
            let Ok(Anchor { path, part }) = Anchor::parse(word) else { continue };
            let is_other_note = *way == Way::Listed && is_markdown(&path);
            if is_path && !is_other_note && !word.contains("://") && self.pointers.len() < MAX_CLUES
            {
                let way = way.clone();
                self.pointers.push(Pointer { paths: vec![path], part, way, is_central: true });
            }
        }
    }
}

/// Whether what comes after this text is the first thing in an item of a list.
fn opens_an_item(before: &str) -> bool {
    let line = before.trim_end_matches(['`', '[']).rsplit('\n').next().unwrap_or_default();
    matches!(line.trim_start(), "- " | "* " | "+ ")
}

/// What stands between backticks, and the words outside them that can only be identifiers.
fn code_in(text: &str) -> (Vec<String>, Vec<String>) {
    let (mut quoted, mut in_prose, mut is_in_block) = (Vec::new(), Vec::new(), false);
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_block = true,
            Event::End(TagEnd::CodeBlock) => is_in_block = false,
            Event::Code(code) if code.len() <= MAX_NAME_BYTES => quoted.push(code.into_string()),
            Event::Text(prose) if !is_in_block => {
                let words = prose.split(|c| !is_in_word(c)).filter(|word| is_identifier(word));
                in_prose.extend(words.take(MAX_CLUES - in_prose.len()).map(String::from));
            }
            _ => {}
        }
    }
    (quoted, in_prose)
}

/// `retry_count` or `retryCount`. A word with a capital, such as GitHub, is more often a product.
fn is_identifier(word: &str) -> bool {
    (symbols::MIN_LENGTH..=MAX_NAME_BYTES).contains(&word.len())
        && symbols::is_distinctive(word)
        && (word.contains('_') || word.starts_with(char::is_lowercase))
}

fn words_of(text: &str, title: &str, quoted: &str) -> Vec<Word> {
    let (in_title, quoted) = (words::terms(title), words::terms(quoted));
    let mut found = BTreeMap::new();
    words::each_word(text, &mut |word, form| {
        if let Some(term) = words::term(word) {
            found.entry(term).or_insert_with(|| (form == Form::Word).then(|| word.to_owned()));
        }
    });
    let word = |(term, written): (String, Option<String>)| Word {
        is_in_title: in_title.binary_search(&term).is_ok(),
        is_quoted: quoted.binary_search(&term).is_ok(),
        term,
        written,
    };
    found.into_iter().map(word).collect()
}
