//! Recognising a mention in an older version of its document, to learn when it was written.
//!
//! A mention is the same if the words beside it are. So wrapping a paragraph anew, changing its
//! markup or editing a neighbouring line does not make an old mention count as freshly written.

use std::ops::Range;

use memchr::memmem;

const WORDS_EACH_SIDE: usize = 3;
/// The words are looked for no further away, so that one huge line costs no more than many.
const MAX_DISTANCE: usize = 1_000;

#[derive(Hash)]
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
    pub fn around(text: &'a str, span: Range<usize>) -> Option<Self> {
        let first = text.floor_char_boundary(span.start.saturating_sub(MAX_DISTANCE));
        let last = text.floor_char_boundary(span.end + MAX_DISTANCE);
        let line_before = text.get(first..span.start)?.rsplit('\n').next()?;
        let line_after = text.get(span.end..last)?.split('\n').next()?;
        Some(Self {
            name: text.get(span)?,
            before: words(line_before).rev().take(WORDS_EACH_SIDE).collect(),
            after: words(line_after).take(WORDS_EACH_SIDE).collect(),
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        memmem::find_iter(text.as_bytes(), self.name).any(|at| {
            let before = words(&text[..at]).rev().take(self.before.len());
            let after = words(&text[at + self.name.len()..]).take(self.after.len());
            before.eq(self.before.iter().copied()) && after.eq(self.after.iter().copied())
        })
    }
}
