//! The shape of a question, guessed from its small words.

use std::ops::Range;

use super::lexicon::{IRREGULAR_PAST, PAST, PRESENT, QUESTION_WORDS, lists};
use super::words::Word;

/// The clause that does the asking. Its ranges are places among all the words.
pub struct Clause<'a> {
    words: &'a [Word],
    /// What comes before this only sets the scene.
    pub start: usize,
}

impl<'a> Clause<'a> {
    /// The last sentence, from its question word if it opens with something else.
    pub fn main(words: &'a [Word]) -> Self {
        let start =
            words.iter().rposition(|word| word.opens_sentence && !word.is_quoted).unwrap_or(0);
        let sentence = Self { words, start };
        let asks = |start: &usize| {
            let may_open = *start == sentence.start || words[*start].follows_comma;
            sentence.has_at(*start, QUESTION_WORDS)
                || may_open && Self { words, start: *start }.is_yes_or_no()
        };
        Self { words, start: (start..words.len()).find(asks).unwrap_or(start) }
    }

    fn has_at(&self, place: usize, list: &str) -> bool {
        self.words.get(place).is_some_and(|word| !word.is_quoted && lists(list, &word.text))
    }

    pub fn is_yes_or_no(&self) -> bool {
        self.has_at(self.start, PRESENT) || self.has_at(self.start, PAST)
    }

    pub fn is_past(&self) -> bool {
        let tense = |word: &Word| {
            let is_regular = word.text.ends_with("ed") && !word.text.ends_with("eed");
            let is_past =
                is_regular || lists(PAST, &word.text) || lists(IRREGULAR_PAST, &word.text);
            (is_past || lists(PRESENT, &word.text)).then_some(is_past)
        };
        self.words[self.start..]
            .iter()
            .filter(|word| !word.is_quoted)
            .find_map(tense)
            .unwrap_or(false)
    }

    pub fn has_second_clause(&self) -> bool {
        (self.start + 1..self.words.len())
            .any(|at| self.has_at(at, "that") || self.has_at(at, QUESTION_WORDS))
    }

    /// The "card gateway" of "which card gateway".
    pub fn asked_for(&self) -> Range<usize> {
        let question_word =
            (self.start..self.words.len()).find(|at| self.has_at(*at, "what which"));
        let phrase = question_word
            .map_or(0..0, |at| self.phrase_after(at, "is are was were the our on other of"));
        phrase.start..phrase.end.min(phrase.start + 3)
    }

    /// The word after "how many".
    pub fn counted(&self) -> Option<usize> {
        (self.has_at(self.start, "how") && self.has_at(self.start + 1, "many"))
            .then_some(self.start + 2)
    }

    /// The property that is wanted: "what is the mirror's *diameter*", "which *version* of".
    pub fn focus(&self) -> Range<usize> {
        let phrase = self.phrase_after(self.start, "is are was were the our");
        let names_property =
            phrase.start > self.start + 1 || self.has_at(phrase.end, "of") && phrase.len() == 1;
        if self.has_at(self.start, "what which who") && names_property { phrase } else { 0..0 }
    }

    /// A closing phrase that narrows the question: "what is the fee *for a refund*".
    pub fn qualifier(&self) -> Range<usize> {
        let preposition =
            (self.start..self.words.len()).rfind(|at| self.has_at(*at, "for against in on of"));
        preposition.map_or(0..0, |at| self.phrase_after(at, "a an the our"))
    }

    /// The words with content that follow a place, once any of `skipped` are passed over.
    fn phrase_after(&self, place: usize, skipped: &str) -> Range<usize> {
        let end = self.words.len();
        let start = (place + 1..end).find(|at| !self.has_at(*at, skipped)).unwrap_or(end);
        start
            ..(start..end)
                .find(|at| !self.words[*at].has_content() || self.words[*at].is_quoted)
                .unwrap_or(end)
    }
}
