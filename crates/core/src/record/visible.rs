//! A note's text without what a reader of the page would not see. Every byte keeps its place.

use std::borrow::Cow;

use crate::text::is_one_of;

/// Stands for each byte that is struck out.
pub const STRUCK: char = '^';
/// Parts two values on one line, and stands for `<br>`.
pub const BREAK: char = '·';

const LAYOUT_TAGS: &str = "b, strong, i, em, u, span, p, div, table, thead, tbody, tr, td, th, \
    small, sub, sup, code, pre, font, mark, center, blockquote, h1, h2, h3";
/// No tag or stretch of struck text is followed further than this.
const MAX_SPAN: usize = 500;

pub fn visible(text: &str) -> Cow<'_, str> {
    let (mut shown, mut copied) = (String::new(), 0);
    let mut may_have_comments = true;
    for at in memchr::memchr3_iter(b'<', b'~', 0xc2, text.as_bytes()) {
        let rest = &text[at..];
        let hidden = if at < copied || text[..at].ends_with('~') {
            None
        } else if rest.starts_with("<!--") && may_have_comments {
            let length = rest.find("-->").map(|end| end + "-->".len());
            may_have_comments = length.is_some();
            length.map(|length| " ".repeat(length))
        } else {
            stand_in(&rest[..rest.floor_char_boundary(MAX_SPAN)])
        };
        if let Some(stand_in) = hidden {
            shown.extend([&text[copied..at], &stand_in]);
            copied = at + stand_in.len();
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(shown + &text[copied..]) }
}

/// What takes the place of the start of a text, if that is hidden.
fn stand_in(text: &str) -> Option<String> {
    let struck = |length: usize| Some(STRUCK.to_string().repeat(length));
    if text.starts_with('\u{a0}') {
        return Some("  ".into());
    }
    if let Some(rest) = text.strip_prefix("~~") {
        let words = rest.split("\n\n").next()?.split_once("~~")?.0;
        let is_fence = words.is_empty() || words.starts_with(char::is_whitespace);
        return if is_fence || rest.starts_with('~') {
            None
        } else {
            struck(words.len() + 2 * "~~".len())
        };
    }
    let tag = text.strip_prefix('<')?.split_once('>')?.0;
    let name = tag.trim_start_matches('/').split([' ', '/']).next()?;
    let padded = |mark: char| format!("{mark}{}", " ".repeat(tag.len() + 2 - mark.len_utf8()));
    if is_one_of(tag, "del, s, strike") {
        let closing = format!("</{tag}>");
        struck(text.find(&closing)? + closing.len())
    } else if is_one_of(name, "br") {
        Some(padded(BREAK))
    } else if is_one_of(tag, "/td, /th") {
        Some(padded(':'))
    } else {
        is_one_of(name, LAYOUT_TAGS).then(|| padded(' '))
    }
}
