//! A query as people and agents type it. There is no syntax, so no punctuation can be wrong.

use super::english;
use super::when::When;
use super::words::{self, Form};
use crate::error::{Error, Result};
use crate::model::Date;

const MAX_BYTES: usize = 64 << 10;
/// Of a long text such as a ticket, the first this many distinct words are asked for.
const MAX_TERMS: usize = 96;
const LIGHT_NEED: f32 = 0.2;

#[derive(Clone, Debug)]
pub struct Query {
    /// As it was typed.
    pub text: String,
    pub(super) terms: Vec<Term>,
    pub(super) when: Option<When>,
    asks_belief: bool,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub word: String,
    pub stem: String,
    /// How much an entry needs this word to count as an answer, from 0 to 1. At 0 the word only
    /// affects the order.
    pub need: f32,
    /// Whether the term was made by joining two neighbouring words, as `checkout` is from "check
    /// out".
    pub is_joined: bool,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(Error::new("the query is empty")
                .help("give some words to look for, or use `strata list`"));
        }
        if text.len() > MAX_BYTES {
            return Err(
                Error::new("the query is longer than 64 KiB").help("give the words that matter")
            );
        }
        Ok(Self::of_text(text))
    }

    /// For text that is not typed as a query, such as an entry's own.
    pub fn of_text(text: &str) -> Self {
        let text = &text[..text.floor_char_boundary(MAX_BYTES)];
        let typed: Vec<_> = text.split_whitespace().collect();
        let bare: Vec<_> =
            typed.iter().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).collect();
        let when = When::find(&bare);
        let time =
            when.as_ref().filter(|when| when.is_asked).map_or(0..0, |when| when.words.clone());
        let asks_belief = asks_about_past_belief(&bare);
        let mut query = Self { text: text.into(), terms: Vec::new(), when, asks_belief };
        query.add_words(&typed[..time.start].join(" "), 1.0);
        query.add_words(&typed[time.end..].join(" "), 1.0);
        query.add_words(&typed[time].join(" "), 0.0);
        query
    }

    fn add_words(&mut self, text: &str, need: f32) {
        let mut found = Vec::new();
        words::each_word(text, &mut |word, form| found.push((word.to_owned(), form)));
        let mut previous: Option<&str> = None;
        for (at, (word, form)) in found.iter().enumerate() {
            let is_in_pair = || {
                found[at..]
                    .iter()
                    .take(3)
                    .any(|(other, form)| *form == Form::Word && other.contains(word.as_str()))
            };
            let is_grammar = || word.chars().all(|c| ('\u{3041}'..='\u{309f}').contains(&c));
            let needed = match form {
                Form::Compound => 0.0,
                Form::Character if is_in_pair() => continue,
                _ if is_grammar() => 0.0,
                _ if english::is_light(&english::stem(word)) => need * LIGHT_NEED,
                _ => need,
            };
            let is_term = self.add(word, needed, false);
            // "retry count" should find `retry_count` first, and "check out" should find "checkout".
            if let Some(last) = previous.filter(|_| *form == Form::Word && word.is_ascii()) {
                self.add(&format!("{last}{word}"), 0.0, true);
            }
            previous = (is_term && *form == Form::Word).then_some(word);
        }
    }

    /// Returns whether the word carries a topic.
    fn add(&mut self, word: &str, need: f32, is_joined: bool) -> bool {
        let Some(stem) = words::term(word) else { return false };
        let has_room =
            self.terms.iter().filter(|term| term.is_joined == is_joined).count() < MAX_TERMS;
        match self.terms.iter_mut().find(|term| term.stem == stem) {
            Some(known) => known.need = known.need.max(need),
            None if has_room => self.terms.push(Term { word: word.into(), stem, need, is_joined }),
            None => {}
        }
        true
    }

    /// The day in "what did we believe on 1 February".
    pub fn day_of_belief(&self, today: Date) -> Option<Date> {
        self.when.as_ref().filter(|when| when.is_asked && self.asks_belief)?.single_day(today)
    }

    /// Whether it names anything besides a time.
    pub(super) fn has_topic(&self) -> bool {
        self.terms.iter().any(|term| term.need > LIGHT_NEED)
    }
}

/// "What did we know on 3 May" asks what the store held then. "What do we know about 3 May" asks
/// what it holds now, so the tense decides.
fn asks_about_past_belief(words: &[&str]) -> bool {
    let is_one_of = |word: &str, list: &[&str]| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    for (at, word) in words.iter().enumerate() {
        let just_before = &words[at.saturating_sub(4)..at];
        let follows = |list: &[&str]| just_before.iter().any(|word| is_one_of(word, list));
        let is_past = if is_one_of(word, &["knew", "thought", "believed"]) {
            !follows(&["is", "are"])
        } else {
            is_one_of(word, &["know", "known", "think", "thinking", "believe"])
                && follows(&["did", "didn't", "was", "were"])
                && !follows(&["do", "does"])
        };
        if is_past {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::day;

    #[test]
    fn only_a_question_in_the_past_tense_is_about_what_was_known_then() {
        for (question, is_about_then) in [
            ("what did we know on 3 May", true),
            ("What did the ops team believe on 3 May?", true),
            ("what was known about the roof on 3 May", true),
            ("what we thought on 3 May", true),
            ("what do we know about the roof on 3 May", false),
            ("what is known about the roof on 3 May", false),
            ("what is believed to have failed on 3 May", false),
            ("what do you think happened on 3 May", false),
            ("do we know what did fail on 3 May", false),
        ] {
            let found = Query::of_text(question).day_of_belief(day("2026-06-01"));
            assert_eq!(found, is_about_then.then(|| day("2026-05-03")), "{question}");
        }
    }
}
