//! Finds many whole words in one pass over a text.
//!
//! A first audit spends most of its time here. A general matcher such as Aho-Corasick takes about three
//! times as long, because it also follows matches that start inside a word.

use std::ops::Range;

use foldhash::HashMap;

/// The filter has this many places for each word, so that few other words get through it.
const PLACES_FOR_A_WORD: usize = 512;
const MAX_PLACES: usize = 1 << 20;

/// All bits for a byte that can be in a word, and none for any other.
const IN_WORD: [usize; 256] = {
    let (mut masks, mut byte) = ([0; 256], 0);
    while byte < masks.len() {
        masks[byte] = if is_in_word(byte as u8 as char) { usize::MAX } else { 0 };
        byte += 1;
    }
    masks
};

pub struct Finder<'w> {
    words: Vec<&'w str>,
    /// A word such as `test:unit` is known by its longest run of letters. For each such run, the
    /// place of each word that has it, and where in the word it starts.
    by_run: HashMap<&'w str, Vec<(usize, usize)>>,
    /// Whether some word's run has a hash.
    filter: Vec<bool>,
    /// The places of the words that have no run, such as those in Chinese.
    without_run: Vec<usize>,
}

impl<'w> Finder<'w> {
    pub fn new(words: impl IntoIterator<Item = &'w str>) -> Self {
        let words = Vec::from_iter(words);
        let places = (PLACES_FOR_A_WORD * words.len()).next_power_of_two().min(MAX_PLACES);
        let (mut by_run, mut filter) = (HashMap::<_, Vec<_>>::default(), vec![false; places]);
        let mut without_run = Vec::new();
        for (nth, word) in words.iter().enumerate() {
            let run = word.split(|c| !is_in_word(c)).max_by_key(|run| run.len()).unwrap_or("");
            if let Some(offset) = word.find(run).filter(|_| !run.is_empty()) {
                filter[run.bytes().fold(0, hash_of_run) % places] = true;
                by_run.entry(run).or_default().push((nth, offset));
            } else if !word.is_empty() {
                without_run.push(nth);
            }
        }
        Self { words, by_run, filter, without_run }
    }

    /// Each word that stands whole: its position among the words, and its place in `text`.
    pub fn find(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        let mut found = Vec::new();
        let mut check = |nth: usize, start: usize| {
            let span = start..start + self.words[nth].len();
            if text.get(span.clone()) == Some(self.words[nth]) && is_whole_word(text, span.clone())
            {
                found.push((nth, span));
            }
        };
        let (mut hash, last_place) = (0, self.filter.len() - 1);
        for (at, byte) in text.bytes().enumerate() {
            hash = hash_of_run(hash, byte);
            if self.filter[hash & last_place]
                && hash != 0
                && !text[at + 1..].starts_with(is_in_word)
            {
                let start = text[..=at].trim_end_matches(is_in_word).len();
                for (nth, offset) in self.by_run.get(&text[start..=at]).into_iter().flatten() {
                    check(*nth, start.saturating_sub(*offset));
                }
            }
        }
        for nth in &self.without_run {
            text.match_indices(self.words[*nth]).for_each(|(start, _)| check(*nth, start));
        }
        found
    }

    /// The text with `new` in place of each word.
    pub fn replace(&self, text: &str, new: &str) -> String {
        let (mut replaced, mut copied) = (String::new(), 0);
        for (_, span) in self.find(text) {
            if let Some(before) = text.get(copied..span.start) {
                replaced.extend([before, new]);
                copied = span.end;
            }
        }
        replaced + &text[copied..]
    }
}

/// Takes in the next byte. It has no branch to mispredict, and is 0 just between words.
fn hash_of_run(hash: usize, byte: u8) -> usize {
    (hash.wrapping_mul(33).wrapping_add(byte.into()) | !(usize::MAX >> 1))
        & IN_WORD[usize::from(byte)]
}

pub const fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn is_whole_word(text: &str, span: Range<usize>) -> bool {
    !text[..span.start].ends_with(is_in_word) && !text[span.end..].starts_with(is_in_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_found_whatever_they_are_made_of() {
        let words = ["pay", "test:unit", "unit", "构建", "@a/b"];
        let text = "repay pay_ (pay) é test:unit test:units 构建 @a/b pay";
        let found = Finder::new(words).find(text);
        let found: Vec<_> = found.into_iter().map(|(nth, span)| (words[nth], span.start)).collect();
        assert_eq!(
            found,
            [("pay", 12), ("test:unit", 20), ("unit", 25), ("@a/b", 48), ("pay", 53), ("构建", 41)]
        );
    }
}
