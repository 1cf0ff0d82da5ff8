//! Recognising a mention in an older version of its document, to learn when it was written.
//!
//! A mention is the same if the words beside it are. So wrapping a paragraph anew, changing its
//! markup, editing a neighbouring line or mending a name next to it does not make an old mention
//! count as freshly written.

use std::ops::Range;

use memchr::memmem;

const WORDS_EACH_SIDE: usize = 3;
/// The words are looked for no further away, so that one huge line costs no more than many.
const MAX_DISTANCE: usize = 1_000;

#[derive(Hash)]
pub struct Passage<'a> {
    name: &'a str,
    /// Those of the nearest piece first.
    before: Vec<&'a str>,
    after: Vec<&'a str>,
}

fn is_a_break(c: char) -> bool {
    c.is_whitespace() || "`[]()|,".contains(c)
}

/// The words of the pieces on one side of a name, but for other names. The first piece is joined to
/// the name, and tells `pay.py` from `old/src/pay.py`.
fn words<'a>(pieces: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let kept = pieces.enumerate().filter(|(nth, piece)| *nth == 0 || !is_a_name(piece));
    // Numbers are left out, since they change when a list is renumbered or a line moves.
    let words = kept.flat_map(|(_, piece)| piece.split(|c: char| !c.is_alphabetic()));
    words.filter(|word| !word.is_empty())
}

/// As `src/pay`, `pay.py`, `max_tries` and `maxTries` are.
fn is_a_name(piece: &str) -> bool {
    let piece = piece.trim_matches(|c: char| !c.is_alphanumeric());
    let has_a_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    piece.contains(['/', '.', '_']) || piece.as_bytes().windows(2).any(has_a_hump)
}

impl<'a> Passage<'a> {
    pub fn around(text: &'a str, span: Range<usize>) -> Option<Self> {
        let first = text.floor_char_boundary(span.start.saturating_sub(MAX_DISTANCE));
        let last = text.floor_char_boundary(span.end + MAX_DISTANCE);
        let line_before = text.get(first..span.start)?.rsplit('\n').next()?;
        let line_after = text.get(span.end..last)?.split('\n').next()?;
        Some(Self {
            name: text.get(span)?,
            before: words(line_before.rsplit(is_a_break)).take(WORDS_EACH_SIDE).collect(),
            after: words(line_after.split(is_a_break)).take(WORDS_EACH_SIDE).collect(),
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        memmem::find_iter(text.as_bytes(), self.name).any(|at| {
            let before = words(text[..at].rsplit(is_a_break)).take(self.before.len());
            let after =
                words(text[at + self.name.len()..].split(is_a_break)).take(self.after.len());
            before.eq(self.before.iter().copied()) && after.eq(self.after.iter().copied())
        })
    }
}
