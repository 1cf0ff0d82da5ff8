//! What prose and code are compared by: their words, each pair of neighbouring words, and the values
//! that they quote.
//!
//! A pair is its two words run together, so "retry count" meets `retryCount` and `--retry-count`.

use strata_core::search::words::{Form, each_word, is_stop_word};

/// A hash, whose two lowest bits say what it stands for.
pub type Term = u32;

const WORD: u32 = 0;
const SEVERAL_WORDS: u32 = 1;
const LITERAL: u32 = 2;

fn term(kind: u32, hash: u32) -> Term {
    hash << 2 | kind
}

pub fn is_several_words(term: Term) -> bool {
    term & 3 == SEVERAL_WORDS
}

pub fn is_literal(term: Term) -> bool {
    term & 3 == LITERAL
}

/// Each value that stands whole between quotes or backticks. A word such as "json" may be on every
/// page, and yet be given as a value on only one.
fn literals(line: &str) -> impl Iterator<Item = Term> {
    let quoted = line.split(['"', '\'', '`']).skip(1).step_by(2);
    let values = quoted.filter(|value| value.len() > 1 && !value.contains(char::is_whitespace));
    values.map(|value| term(LITERAL, hash(EMPTY_HASH, value)))
}

/// Sorted, and each only once.
pub fn terms(text: &str) -> Vec<Term> {
    let mut terms = Vec::from_iter(text.lines().flat_map(literals));
    let mut previous = None;
    each_word(text, &mut |word, form| match form {
        Form::Word if !is_stop_word(word) => {
            let word = base(word);
            let alone = hash(EMPTY_HASH, word);
            terms.push(term(WORD, alone));
            terms.extend(previous.replace(alone).map(|it| term(SEVERAL_WORDS, hash(it, word))));
        }
        Form::Compound => terms.push(term(SEVERAL_WORDS, hash(EMPTY_HASH, base(word)))),
        Form::Word | Form::Character => {}
    });
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// A number without its unit, or a word without its plural. A stemmer would take longer than all
/// the rest.
fn base(word: &str) -> &str {
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return word.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    }
    word.strip_suffix('s').filter(|singular| singular.len() > 2).unwrap_or(word)
}

const EMPTY_HASH: u32 = 0x811c_9dc5;

/// FNV-1a, which can go on from the hash of an earlier word.
fn hash(so_far: u32, word: &str) -> u32 {
    word.bytes().fold(so_far, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_and_code_give_the_same_terms() {
        assert_eq!(terms("the retry counts").len(), 3);
        for code in ["retryCount", "--retry-count", "RETRY_COUNT"] {
            assert_eq!(terms(code), terms("the retry counts"), "{code}");
        }
        assert_eq!(terms("timeout: 30s"), terms("TIMEOUT = 30"));
        assert_ne!(terms("count retry"), terms("retry count"));
    }
}
