//! Text as words that remember what search forgets: their order, and which ones are names.

use unicode_normalization::UnicodeNormalization;

use super::lexicon::{FILLERS, NUMBERS, lists};
use crate::pure::model::Date;
use crate::pure::model::prose::is_unspaced_script;
use crate::pure::search;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// In lower case.
    pub text: String,
    pub stem: String,
    /// The stem of the hyphenated word that it is part of, written solid.
    pub compound: Option<String>,
    /// Capitalised where grammar does not call for it.
    pub is_name: bool,
    pub opens_sentence: bool,
    pub follows_comma: bool,
    /// Quoted words are all subject matter: a "not" or a date among them asks nothing.
    pub is_quoted: bool,
}

impl Word {
    pub fn has_content(&self) -> bool {
        !lists(FILLERS, &self.text) && search::words::term(&self.text).is_some()
    }

    pub fn is_value(&self) -> bool {
        self.is_name || self.is_number()
    }

    pub fn is_number(&self) -> bool {
        self.stem.starts_with(|c: char| c.is_ascii_digit())
    }
}

pub fn stem(word: &str) -> String {
    match NUMBERS.iter().position(|name| *name == word) {
        Some(number) => number.to_string(),
        None => search::words::term(word).unwrap_or_else(|| word.to_owned()),
    }
}

pub fn words(text: &str) -> Vec<Word> {
    let text: String = text.nfkc().collect();
    let text = text
        .replace('’', "'")
        .replace("can't", "cannot")
        .replace("Can't", "cannot")
        .replace("n't", " not");
    let mut words: Vec<Word> = Vec::new();
    for line in text.lines() {
        let (mut opens_sentence, mut follows_comma, mut is_quoted) = (true, false, false);
        for chunk in line.split_whitespace() {
            let mut opens_quote = !is_quoted && chunk.starts_with(['"', '“']);
            is_quoted |= opens_quote;
            let parts = parts(chunk);
            let compound = (parts.len() > 1 && chunk.contains('-'))
                .then(|| stem(&parts.concat().to_lowercase()));
            for (place, part) in parts.iter().enumerate() {
                let is_first = opens_sentence || std::mem::take(&mut opens_quote);
                let text = part.to_lowercase().replace(',', "");
                let is_name =
                    text != "i" && part.chars().skip(usize::from(is_first)).any(char::is_uppercase);
                let is_letter =
                    text.len() == 1 && text.starts_with(char::is_alphabetic) && text != "i";
                let is_label = is_letter && !is_first && (is_name || text != "a" || place > 0);
                let mut word = Word {
                    stem: stem(&text),
                    text,
                    compound: compound.clone(),
                    is_name,
                    opens_sentence,
                    follows_comma,
                    is_quoted,
                };
                if let Some(labelled) = words.last().filter(|_| is_label) {
                    // The "A" of "Plan A" means nothing apart from "Plan".
                    word.stem = format!("{} {}", labelled.stem, word.text);
                    (word.text, word.is_name) = (word.text.to_uppercase(), true);
                }
                words.push(word);
                opens_sentence = false;
            }
            is_quoted &=
                !chunk.trim_end_matches(['.', '?', '!', ',', ':', ';']).ends_with(['"', '”']);
            follows_comma = chunk.ends_with(',');
            opens_sentence |= chunk.ends_with(['.', '?', '!', ':', ';']);
        }
    }
    words
}

/// Keeps `1.4`, `5,000`, `14:00` and a date whole, drops a possessive, and cuts Chinese and Japanese
/// into characters.
fn parts(chunk: &str) -> Vec<&str> {
    let bare = chunk.trim_matches(|c: char| !c.is_alphanumeric());
    if bare.starts_with(|c: char| c.is_ascii_digit()) && Date::parse(bare).is_ok() {
        return vec![bare];
    }
    let is_digit = |at: usize| chunk.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, c) in chunk.char_indices().chain([(chunk.len(), ' ')]) {
        let is_within_number =
            matches!(c, '.' | ',' | ':') && at > 0 && is_digit(at - 1) && is_digit(at + 1);
        if is_unspaced_script(c) || !(c.is_alphanumeric() || is_within_number) {
            let is_possessive = &chunk[start..at] == "s" && chunk[..start].ends_with('\'');
            parts.extend((start < at && !is_possessive).then(|| &chunk[start..at]));
            start = at + c.len_utf8();
            parts.extend(c.is_alphanumeric().then(|| &chunk[at..start]));
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_numbers_and_names_survive() {
        let words = words("Isn't Plan A's cut-off 14:00? A van takes three, or 5,000 to Leeds.");
        let stems: Vec<_> = words.iter().map(|word| word.stem.as_str()).collect();
        assert_eq!(
            stems.join("|"),
            "is|not|plan|plan a|cut|off|14:00|a|van|take|3|or|5000|to|leed"
        );
        let names: Vec<_> =
            words.iter().filter(|word| word.is_name).map(|word| word.text.as_str()).collect();
        assert_eq!(names, ["plan", "A", "leeds"]);
        assert_eq!(words[4].compound.as_deref(), Some("cutoff"));
    }
}
