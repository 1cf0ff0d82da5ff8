//! The links that a Markdown parser does not see as such.

use std::sync::LazyLock;

use regex::Regex;

use super::wording::pattern;
use super::{Mention, Piece, Word};

/// What the attributes of some HTML or JSX link to.
pub fn in_html((html, at): Word<'_>) -> Vec<Mention> {
    static ATTRIBUTE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"\s(?:href|src|srcset|to)=["']([^"'{}<>]+)["']"#));
    let targets = ATTRIBUTE.captures_iter(html).filter_map(|found| found.get(1));
    targets.flat_map(|it| Piece::Link((it.as_str(), at + it.start())).mentions()).collect()
}

/// What the bare addresses in some prose or a command lead to.
pub fn in_text((text, at): Word<'_>) -> Vec<Mention> {
    let ends_it = |c: char| c.is_whitespace() || "\"'`<>()|".contains(c);
    let words = text.contains("://").then(|| text.split(ends_it)).into_iter().flatten();
    let read = |word: &str| {
        let start = strata_core::text::place(text, word).start;
        Piece::Link((word.trim_end_matches(['.', ',', ';', ':']), at + start)).mentions()
    };
    words.filter(|word| word.starts_with("http")).flat_map(read).collect()
}
