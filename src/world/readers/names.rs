//! Finds the known entities that a text names. This is extraction with no model.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::pure::model::prose::is_unspaced_script;
use crate::pure::model::{Entry, Id};

const MOST_LINKS: usize = 50;

#[derive(Default)]
pub struct Names {
    /// Each name as its folded words, and each start of one, which names nothing.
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

    fn is_empty(&self) -> bool {
        self.phrases.is_empty()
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

    /// Whole words only, and the longest name where one starts another.
    pub fn in_text(&self, title: &str, body: &str) -> Vec<Id> {
        let words = if self.is_empty() { Vec::new() } else { [words(title), words(body)].concat() };
        let (mut found, mut at, mut phrase) = (Vec::new(), 0, String::new());
        while at < words.len() && found.len() < MOST_LINKS {
            let mut longest = None;
            phrase.clear();
            for (length, word) in (1..).zip(&words[at..]) {
                phrase.extend([word, " "]);
                let Some(named) = self.phrases.get(&phrase) else { break };
                longest = named.as_ref().map(|id| (length, id)).or(longest);
            }
            at += longest.map_or(1, |(length, _)| length);
            found.extend(longest.map(|(_, id)| id.clone()).filter(|id| !found.contains(id)));
        }
        found.sort();
        found
    }
}

/// In lower case. A character of a script that has no spaces is a word, and `C++` is not `C`.
pub fn words(text: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    for c in text.nfc().flat_map(char::to_lowercase).chain([' ']) {
        let continues = !is_unspaced_script(c)
            && (c.is_alphanumeric() || matches!(c, '+' | '#') && !word.is_empty());
        if continues {
            word.push(c);
        } else {
            words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
            words.extend(c.is_alphanumeric().then(|| c.to_string()));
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
