//! The mentions in reStructuredText, which is read as Markdown.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::text::rst::Converted;

use super::wording::pattern;
use super::{Mention, Piece};

/// Takes the mentions in the Markdown back to their places in `source`, and adds the files that its
/// directives bring in, for which Markdown has no form.
pub fn in_source(source: &str, converted: &Converted<'_>, mentions: Vec<Mention>) -> Vec<Mention> {
    static INCLUDED: LazyLock<Regex> = LazyLock::new(|| {
        let waiver = r"(\.\. strata-ignore.*\s+)?";
        pattern(&format!(r"(?m)^ *{waiver}\.\. +(?:image|figure|include|literalinclude):: +(\S+)"))
    });
    let mut placed = Vec::new();
    for mention in mentions {
        placed
            .extend(converted.in_source(mention.span.clone()).map(|it| mention.placed(source, it)));
    }
    placed.retain(|mention| !is_a_label(source, mention));
    let not_waived = INCLUDED.captures_iter(source).filter(|found| found.get(1).is_none());
    for file in not_waived.filter_map(|found| found.get(2)) {
        for mention in Piece::Link((file.as_str(), file.start())).mentions() {
            let span = mention.span.clone();
            placed.push(mention.placed(source, span));
        }
    }
    super::markdown::in_order(placed)
}

/// The name of a reference is tied to a target that may be on any page, and need not be a path.
fn is_a_label(source: &str, mention: &Mention) -> bool {
    let role = source[..mention.span.start].rsplit('`').nth(1);
    source[mention.span.end..].starts_with("`_") || role.is_some_and(|it| it.ends_with(":ref:"))
}
