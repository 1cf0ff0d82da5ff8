//! Finds the known entities that a text names. This is extraction with no model.

use std::collections::BTreeSet;

use foldhash::HashMap;
use strata_core::model::prose::is_unspaced_script;
use strata_core::model::{Entry, Id};
use unicode_normalization::UnicodeNormalization;

const MAX_LINKS: usize = 50;

#[derive(Default)]
pub struct Names {
    /// Each name, as its words in lower case, with its entity. The first words of a name are here too,
    /// with no entity, so that a search knows when to read on.
    phrases: HashMap<String, Option<Id>>,
}

impl Names {
    pub fn of<'a>(entities: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut names = Self::default();
        for entity in entities {
            let aliases = entity.aliases.iter().map(|alias| alias.as_str());
            for name in aliases.chain([entity.title.as_str(), entity.id.as_str()]) {
                names.add(name, &entity.id);
            }
        }
        names
    }

    pub fn add(&mut self, name: &str, id: &Id) {
        let mut phrase = String::new();
        for word in words(name).into_iter().take(16) {
            phrase += &word;
            phrase.push(' ');
            self.phrases.entry(phrase.clone()).or_default();
        }
        // One letter would be found everywhere.
        if let Some(slot) = self.phrases.get_mut(&phrase).filter(|_| phrase.len() > 2) {
            slot.get_or_insert_with(|| id.clone());
        }
    }

    pub fn named(&self, name: &str) -> Option<&Id> {
        self.phrases.get(&(words(name).join(" ") + " "))?.as_ref()
    }

    /// The entities that a text names, in whole words.
    pub fn in_text(&self, title: &str, body: &str) -> Vec<Id> {
        if self.phrases.is_empty() {
            return Vec::new();
        }
        let words = [words(title), words(body)].concat();
        let mut found = BTreeSet::new();
        let mut at = 0;
        while at < words.len() && found.len() < MAX_LINKS {
            match self.longest_name(&words[at..]) {
                Some((length, id)) => {
                    found.insert(id);
                    at += length;
                }
                None => at += 1,
            }
        }
        found.into_iter().cloned().collect()
    }

    /// The longest name that `words` start with: its length in words, and its entity.
    fn longest_name(&self, words: &[String]) -> Option<(usize, &Id)> {
        let mut phrase = String::new();
        let mut longest = None;
        for (length, word) in (1..).zip(words) {
            phrase.extend([word, " "]);
            match self.phrases.get(&phrase) {
                Some(Some(id)) => longest = Some((length, id)),
                Some(None) => {}
                None => break,
            }
        }
        longest
    }
}

/// The words of a text, in lower case. A character of a script that has no spaces is a word, and `C++` is not `C`.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    for c in text.nfc().flat_map(char::to_lowercase).chain([' ']) {
        let is_suffix = matches!(c, '+' | '#') && !word.is_empty();
        if is_suffix || c.is_alphanumeric() && !is_unspaced_script(c) {
            word.push(c);
            continue;
        }
        if !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if c.is_alphanumeric() {
            words.push(c.to_string());
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_as_whole_words_in_any_case_and_script() {
        let mut names = Names::default();
        for (name, id) in [
            ("Gateway", "any"),
            ("Gateway B", "b"),
            ("Café", "cafe"),
            ("決済", "pay"),
            ("Go", "go"),
            ("C++", "cpp"),
        ] {
            names.add(name, &Id::new(id));
        }
        let found = |text| names.in_text("", text).iter().map(Id::to_string).collect::<Vec<_>>();
        assert_eq!(found("GATEWAY-b's fee, gateway\nB again"), ["b"]);
        assert_eq!(
            found("The gateway bills the cafe\u{301}. Good. 新しい決済です"),
            ["any", "cafe", "pay"]
        );
        assert_eq!((found("C").len(), found("in c++.").len()), (0, 1));
    }
}
