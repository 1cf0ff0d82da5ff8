//! Recognising a mention in an older version of its document, to learn when it was written.
//!
//! A mention is the same if the words beside it are. So wrapping a paragraph anew, changing its
//! markup or editing a neighbouring line does not make an old mention count as freshly written.

use std::ops::Range;

use memchr::memmem;

const WORDS_EACH_SIDE: usize = 3;

pub struct Passage<'a> {
    name: &'a str,
    /// The nearest word first.
    before: Vec<&'a str>,
    after: Vec<&'a str>,
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    // Numbers are left out, since they change when a list is renumbered or a line moves.
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

impl<'a> Passage<'a> {
    pub fn around(text: &'a str, span: Range<usize>) -> Self {
        let line_before = text[..span.start].rsplit('\n').next().unwrap_or_default();
        let line_after = text[span.end..].split('\n').next().unwrap_or_default();
        Self {
            name: &text[span],
            before: words(line_before).rev().take(WORDS_EACH_SIDE).collect(),
            after: words(line_after).take(WORDS_EACH_SIDE).collect(),
        }
    }

    pub fn is_in(&self, text: &str) -> bool {
        memmem::find_iter(text.as_bytes(), self.name).any(|at| {
            let before = words(&text[..at]).rev().take(self.before.len());
            let after = words(&text[at + self.name.len()..]).take(self.after.len());
            before.eq(self.before.iter().copied()) && after.eq(self.after.iter().copied())
        })
    }
}
