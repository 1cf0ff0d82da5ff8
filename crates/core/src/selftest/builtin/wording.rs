//! The little that the built-in answerer reads from the way that a question is put.

use crate::model::prose::excerpt;
use crate::model::{Date, Period};
use crate::search::When;
use crate::selftest::generate::TITLE_CHARS;

/// A question is never this long, and the rest of such a text is not read.
const MAX_BYTES: usize = 4096;

pub struct Wording<'a> {
    pub text: &'a str,
    /// What stands between the first and the last quotation mark.
    quoted: Option<&'a str>,
    pub outside_quotes: String,
}

impl<'a> Wording<'a> {
    pub fn new(question: &'a str) -> Self {
        let text = &question[..question.floor_char_boundary(MAX_BYTES)];
        if let Some((before, rest)) = text.split_once(['“', '"'])
            && let Some((quoted, after)) = rest.rsplit_once(['”', '"'])
        {
            return Self { text, quoted: Some(quoted), outside_quotes: format!("{before}{after}") };
        }
        Self { text, quoted: None, outside_quotes: text.into() }
    }

    pub fn quotes(&self, title: &str) -> bool {
        self.quoted.is_some_and(|quoted| quoted == excerpt(title, TITLE_CHARS))
    }

    /// The capitalised words inside a sentence, such as "Quillon" in "What did Quillon say?".
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_name = |word: &&str| {
            let is_capitalised = word.len() > 2 && word.starts_with(char::is_uppercase);
            is_capitalised && Date::month_named(word).is_none()
        };
        let sentences = self.outside_quotes.split(['.', '?', '!', ':']);
        sentences.flat_map(|sentence| words(sentence).skip(1)).filter(is_name)
    }

    /// The time in "What held in March 2025?".
    pub fn time_asked(&self, today: Date) -> Option<Period> {
        let words: Vec<_> = words(&self.outside_quotes).collect();
        When::find(&words).filter(|when| when.is_asked)?.period(today)
    }

    /// Whether it takes its subject to be true, as "Why do we…?" and "Given that…" do.
    pub fn presumes_its_subject(&self) -> bool {
        let text = self.outside_quotes.to_lowercase();
        let openings = ["why do ", "why does ", "why is ", "why are ", "given ", "since "];
        openings.iter().any(|opening| text.trim_start().starts_with(opening))
    }

    /// Whether it asks what its subject rests on, or what rests on that.
    pub fn asks_about_dependence(&self) -> bool {
        let text = self.outside_quotes.to_lowercase();
        let verbs = ["rest", "rests", "depend", "depends", "rely", "relies", "based", "built"];
        verbs.iter().any(|verb| text.contains(&format!(" {verb} on")))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
}
