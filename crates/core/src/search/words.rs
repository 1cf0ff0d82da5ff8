//! From text to the words that are indexed and asked for.

use unicode_normalization::UnicodeNormalization;

use super::english;
pub use super::english::is_stop_word;
use crate::model::prose::is_unspaced_script;

/// Longer runs are hashes and encoded data; their start is enough to find them by.
const MAX_WORD_BYTES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Word,
    /// A whole name such as `retry_count`, `retryCount`, `2.9` or `Gateway A`, which is given after
    /// its parts.
    Compound,
    /// One character of a script with no spaces; pairs of them are its words.
    Character,
}

/// The term under which a word is indexed. It is `None` for a word that carries no topic.
pub fn term(word: &str) -> Option<String> {
    (!english::is_stop_word(word)).then(|| english::stem(word))
}

/// The distinct terms of a short text such as a title, sorted.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    each_word(text, &mut |word, form| terms.extend(term(word).filter(|_| form != Form::Character)));
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// Gives each word in lower case and without accents.
pub fn each_word(text: &str, found: &mut impl FnMut(&str, Form)) {
    let plain;
    let text = if text.is_ascii() {
        text
    } else {
        plain = text
            .nfkd()
            .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
            .map(|c| if c == '’' { '\'' } else { c })
            .nfc()
            .collect::<String>();
        &plain
    };
    let mut reader = Reader::default();
    let mut chars = text.chars().peekable();
    let mut previous = ' ';
    while let Some(c) = chars.next() {
        let next = chars.peek().copied().unwrap_or(' ');
        if c.is_ascii_lowercase() || c.is_ascii_digit() {
            reader.push(c);
        } else if is_paired(c) {
            reader.end_run(found);
            reader.pair(c, found);
        } else if c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c) {
            if c.is_uppercase()
                && (previous.is_lowercase()
                    || previous.is_uppercase() && next.is_lowercase() && next != 's')
            {
                reader.end_part(found);
            }
            // The letter in "Gateway A" is what tells it from Gateway B, though alone it is no word.
            reader.is_label = previous.is_whitespace() && c.is_ascii_uppercase() && c != 'I';
            c.to_lowercase().for_each(|c| reader.push(c));
        } else if c == '\'' && previous.is_alphabetic() && next.is_alphabetic() {
            reader.apostrophe(&mut chars);
        } else if matches!(c, '#' | '+') && reader.is_at_single_letter() {
            reader.language_suffix(c, &mut chars);
            reader.end_run(found);
        } else if previous.is_alphanumeric()
            && next.is_alphanumeric()
            && (matches!(c, '_' | '-') || c == '.' && next.is_ascii_digit())
        {
            reader.end_part(found);
        } else {
            reader.end_run(found);
            // A line may wrap between any two characters of Chinese or Japanese.
            if !c.is_whitespace() {
                reader.last_character = None;
                reader.last_word.clear();
            }
        }
        previous = c;
    }
    reader.end_run(found);
}

/// Korean has spaces, but attaches its particles to the word before, so it too is better indexed as
/// pairs of characters.
fn is_paired(c: char) -> bool {
    !c.is_ascii()
        && c.is_alphabetic()
        && (is_unspaced_script(c) || ('\u{ac00}'..='\u{d7a3}').contains(&c))
}

#[derive(Default)]
struct Reader {
    /// The parts of the present run of letters and digits, with nothing between them.
    run: String,
    part_start: usize,
    is_label: bool,
    last_word: String,
    last_character: Option<char>,
}

impl Reader {
    fn push(&mut self, c: char) {
        self.run.push(c);
        self.last_character = None;
    }

    fn end_part(&mut self, found: &mut impl FnMut(&str, Form)) {
        let part = &self.run[self.part_start..];
        if !part.is_empty() {
            found(&part[..part.floor_char_boundary(MAX_WORD_BYTES)], Form::Word);
        }
        self.part_start = self.run.len();
    }

    fn end_run(&mut self, found: &mut impl FnMut(&str, Form)) {
        if self.run.is_empty() {
            return;
        }
        let has_parts = self.part_start > 0;
        self.end_part(found);
        if has_parts && self.run.len() <= MAX_WORD_BYTES {
            found(&self.run, Form::Compound);
        } else if self.is_label
            && self.run.len() == 1
            && (1..MAX_WORD_BYTES).contains(&self.last_word.len())
            && !english::is_stop_word(&self.last_word)
        {
            found(&format!("{}{}", self.last_word, self.run), Form::Compound);
        }
        std::mem::swap(&mut self.last_word, &mut self.run);
        self.run.clear();
        (self.part_start, self.is_label) = (0, false);
    }

    fn pair(&mut self, c: char, found: &mut impl FnMut(&str, Form)) {
        found(c.encode_utf8(&mut [0; 4]), Form::Character);
        if let Some(last) = self.last_character.replace(c) {
            found(&String::from_iter([last, c]), Form::Word);
        }
    }

    fn is_at_single_letter(&self) -> bool {
        matches!(self.run.as_bytes()[self.part_start..], [b'a'..=b'z'])
    }

    /// Keeps the signs in `C#` and `C++`, which are other languages than `C`. `a+b` and `a#top` have none.
    fn language_suffix(
        &mut self,
        sign: char,
        chars: &mut std::iter::Peekable<std::str::Chars<'_>>,
    ) {
        if sign == '+' && chars.next_if_eq(&'+').is_some() {
            self.run.push_str("++");
        } else if sign == '#' && !chars.peek().is_some_and(char::is_ascii_alphabetic) {
            self.run.push('#');
        }
    }

    /// `it's` is `it`, `doesn't` is `not`, and `O'Brien` is `obrien`.
    fn apostrophe(&mut self, chars: &mut std::iter::Peekable<std::str::Chars<'_>>) {
        let ending: String = std::iter::from_fn(|| chars.next_if(|c| c.is_ascii_alphabetic()))
            .collect::<String>()
            .to_ascii_lowercase();
        match ending.as_str() {
            "t" => self.run.replace_range(self.part_start.., "not"),
            "s" | "m" | "d" | "ll" | "re" | "ve" => {}
            _ => self.run.push_str(&ending),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_are_found_whole_and_by_their_parts() {
        for spelling in ["retry_count", "retryCount", "RETRY-COUNT", "RetryCount()"] {
            assert_eq!(terms(spelling), ["count", "retri", "retrycount"], "{spelling}");
        }
        assert_eq!(
            terms("HTTPServer URLs"),
            ["http", "httpserver", "server", "url"].map(english::stem)
        );
        assert_eq!(terms("Gateway A"), terms("gateway-a"));
    }

    #[test]
    fn inflections_accents_and_line_breaks_make_no_difference() {
        assert_eq!(terms("We didn't buy the café’s CHARGES"), terms("bought cafe\u{301} charging"));
        assert_eq!(terms("支払\nいＡＰＩ"), ["api", "払い", "支払"]);
    }

    #[test]
    fn languages_that_differ_by_a_sign_are_different_words() {
        assert_eq!(terms("C/C++, (c#) and F#."), ["c", "c#", "c++", "f#"]);
        assert_eq!(terms("C++17"), ["17", "c++"]);
        assert_eq!(terms("x+y, issue#12, b#top"), terms("x y issue 12 b top"));
    }
}
