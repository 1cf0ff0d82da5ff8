//! The value that a line of prose gives as that of a name in backticks.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::text::pattern;

use super::assigned::plain;
use crate::mentions::{Mention, Word};

/// A longer line says too many things to tell which name a value belongs to.
const MAX_LINE: usize = 600;
const VALUE: &str = r#"(?:`["']?([^`\s"']{1,40})["']?`|"([^"\s]{1,40})"|(-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?|true|false)\b)"#;

/// A name or an option in backticks, perhaps with its owner or its argument.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"`(?:(?:-[a-z], )?--([a-z][a-z0-9-]+)(?:[ =][^`]*)?|(?:[a-z0-9_]+(?:\.|::))*([a-z][a-z0-9_]{3,}))`",
    )
});

/// Each is matched against what follows the name. The last is a cell of a table that has only a value.
static STATEMENTS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        format!(r"\bdefaults?(?: value)?(?: to| is| of)?[*:= ]+{VALUE}"),
        format!(r"^\** *(?:=|is|\(|\(currently|, currently) *\**{VALUE}"),
        format!(r"\| *{VALUE} *\|"),
    ]
    .map(|statement| pattern(&statement))
});

pub fn value_in((line, at): Word<'_>) -> Vec<Mention> {
    if line.len() > MAX_LINE || !line.contains('`') {
        return Vec::new();
    }
    let [default, beside, in_cell] = &*STATEMENTS;
    let mut mentions = Vec::new();
    for (nth, found) in NAME.captures_iter(line).enumerate() {
        let Some(name) = found.get(1).or(found.get(2)) else { continue };
        let (end, name) = (found.get_match().end(), name.as_str());
        let rest = &line[end..];
        // "When `debug` is true" states nothing, so only a constant may simply be said to be something.
        let is_constant = !name.contains(char::is_lowercase);
        let stated = beside.captures(rest).filter(|_| is_constant);
        // A line is about its first name.
        let of_the_line = || default.captures(rest).or_else(|| in_cell.captures(rest));
        let stated = stated.or_else(|| if nth == 0 { of_the_line() } else { None });
        if let Some(value) = stated.and_then(|it| it.iter().skip(1).flatten().next()) {
            let span = at + end + value.start()..at + end + value.end();
            mentions.push(Mention::new(&format!("{name}={}", plain(value.as_str())), span));
        }
    }
    mentions
}
