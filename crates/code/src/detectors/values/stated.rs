//! The value that a line of prose gives as that of a name in backticks.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::text::pattern;

use super::assigned::{MAX_VALUE, plain};
use crate::mentions::{Mention, Word};

/// A longer line says too many things to tell which name a value belongs to.
const MAX_LINE: usize = 600;
const VALUE: &str =
    r#"(?:`["']?([^`\s"']+)["']?`|"([^"\s]+)"|(-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?|true|false)\b)"#;

/// A name or an option in backticks, perhaps with its owner or its argument.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"`(?:(?:-[a-z], )?--([a-z][a-z0-9-]+)(?:[ =][^`]*)?|(?:[a-z0-9_]+(?:\.|::))*([a-z][a-z0-9_]{3,}))`",
    )
});

// Each of these is matched against what follows the name.
static DEFAULT: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"\bdefaults?(?: value)?(?: to| is| of)?[*:= ]+{VALUE}")));
static BESIDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^\** *(?:=|is|\(|\(currently|, currently) *\**{VALUE}")));
static ALONE_IN_A_CELL: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\| *{VALUE} *\|")));

pub fn value_in((line, at): Word<'_>) -> Vec<Mention> {
    if line.len() > MAX_LINE || !line.contains('`') {
        return Vec::new();
    }
    let mut mentions = Vec::new();
    for (nth, found) in NAME.captures_iter(line).enumerate() {
        let Some(name) = found.get(1).or(found.get(2)) else { continue };
        let (end, name) = (found.get_match().end(), name.as_str());
        let rest = &line[end..];
        // "When `debug` is true" states nothing, so only a constant may simply be said to be something.
        let is_constant = !name.contains(char::is_lowercase);
        // A line is about its first name.
        let statements = [
            (&BESIDE, is_constant),
            (&DEFAULT, nth == 0 && rest.to_ascii_lowercase().contains("default")),
            (&ALONE_IN_A_CELL, nth == 0 && rest.contains('|')),
        ];
        let mut possible = statements.into_iter().filter(|(_, is_possible)| *is_possible);
        let stated = possible.find_map(|(statement, _)| statement.captures(rest));
        let value = stated.and_then(|it| it.iter().skip(1).flatten().next());
        if let Some(value) = value.filter(|value| value.len() <= MAX_VALUE) {
            let span = at + end + value.start()..at + end + value.end();
            mentions.push(Mention::new(&format!("{name}={}", plain(value.as_str())), span));
        }
    }
    mentions
}
