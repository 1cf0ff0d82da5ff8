//! What a claim speaks of: the names and numbers that it gives, and the plain words of its title.

use foldhash::HashSet;
use strata_core::model::{Entry, Fingerprint};
use strata_core::search::words::term;

use super::wording::is_in_word;

const NUMBERS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// Prose quotes these along with real names, and all code has them.
const KEYWORDS: [&str; 7] = ["self", "none", "true", "false", "return", "def", "const"];

pub struct Subject {
    pub(super) wording: Fingerprint,
    /// Folded, each once, those of the title first.
    pub(super) names: Vec<String>,
    /// The same, to look one up.
    known_names: HashSet<String>,
    /// As search stems them.
    words: HashSet<String>,
}

/// One thing that both a claim and some code have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Term {
    Name(String),
    Word(String),
}

impl Subject {
    pub fn of(entry: &Entry, body: &str) -> Self {
        Self::new(&entry.title, body, entry.wording)
    }

    pub(super) fn new(title: &str, body: &str, wording: Fingerprint) -> Self {
        let (mut names, mut known_names) = (Vec::new(), HashSet::default());
        for name in names_in(title).into_iter().chain(names_in(body)).map(folded) {
            let says_something = term(&name).is_some() && !KEYWORDS.contains(&name.as_str());
            if !name.is_empty() && says_something && known_names.insert(name.clone()) {
                names.push(name);
            }
        }
        let mut words = HashSet::default();
        for word in words_in(title).map(folded).filter(|word| word.len() > 2) {
            let number = NUMBERS.iter().position(|number| *number == word);
            words.extend(number.map(|nth| (nth + 2).to_string()));
            words.extend(term(&word).filter(|_| !KEYWORDS.contains(&word.as_str())));
        }
        Self { wording, names, known_names, words }
    }

    /// What a word of code is to the claim, if anything.
    pub(super) fn term_for(&self, word: &str) -> Option<Term> {
        let word = folded(word);
        if self.known_names.contains(&word) {
            return Some(Term::Name(word));
        }
        term(&word).filter(|stem| self.words.contains(stem)).map(Term::Word)
    }
}

/// One spelling for `max_tries`, `maxTries` and `MAX_TRIES`. A focus holds hashes of it.
pub(super) fn folded(word: &str) -> String {
    word.chars().filter(|c| *c != '_').flat_map(char::to_lowercase).collect()
}

pub(super) fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

/// The words that stand in backticks, or that are not written the way that prose is.
fn names_in(text: &str) -> Vec<&str> {
    let is_name = |word: &&str| {
        let mut pairs = word.chars().zip(word.chars().skip(1));
        word.contains(|c: char| c == '_' || c.is_ascii_digit())
            || pairs.any(|(a, b)| a.is_lowercase() && b.is_uppercase())
    };
    let mut names = Vec::new();
    for (nth, part) in text.split('`').enumerate() {
        for chunk in part.split_whitespace() {
            let is_dotted = chunk.trim_matches(|c| !is_in_word(c)).contains('.');
            let is_code = nth % 2 == 1 || is_dotted || chunk.starts_with("--");
            names.extend(words_in(chunk).filter(|word| is_code || is_name(word)));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_told_from_plain_words() {
        let title = "`send` is retried three times, for 30 s";
        let subject =
            Subject::new(title, "See maxTries, --force and pay.toml.", Default::default());
        assert_eq!(subject.names, ["send", "30", "maxtries", "force", "pay", "toml"]);
        assert_eq!(subject.term_for("MAX_TRIES"), Some(Term::Name("maxtries".into())));
        assert_eq!(subject.term_for("3"), Some(Term::Word("3".into())));
        assert!(subject.term_for("retries").is_some());
        assert_eq!((subject.term_for("for"), subject.term_for("see")), (None, None));
    }
}
