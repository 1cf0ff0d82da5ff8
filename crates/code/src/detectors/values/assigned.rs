//! The plain value that code gives to a name: a number, a truth value or a short string.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use strata_core::text::pattern;

use crate::detectors::symbols::shapes::{is_comment, line_around, places_of};

/// In bytes. A longer string is a text, and no value that a document would repeat.
pub const MAX_VALUE: usize = 40;

/// A value with more to it, such as `60 * 1000`, is not read.
const LITERAL: &str =
    r#"(-?[0-9][0-9_]*(?:\.[0-9]+)?|true|false|"[^"\s]+"|'[^'\s]+') *(?:$|[,;)}]|//|#)"#;

/// Each is matched against what follows the name on its line.
static AFTER_A_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let assigned = r"(?: *:[^=,(){}]+)? *:?= *(?:Field\( *)?";
    let default = r#"[ :="'].*\bdefault(?:_value(?:_t)?)? *[=(:] *"#;
    let fallback = r#"["']?[)\]]? *(?:\|\||\?\?) *"#;
    pattern(&format!("^(?:{assigned}|{default}|{fallback}){LITERAL}"))
});

/// As in `getenv("PORT", 80)` and `flag.Int("port", 80, …)`, where the name is a string.
static NEXT_ARGUMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r#"^["'], *(?:"[a-z]?", *)?{LITERAL}"#)));

pub fn values_of(name: &str, text: &str) -> BTreeSet<String> {
    places_of(name, text).filter_map(|span| value_at(text, span)).collect()
}

/// The value that is given to the word at `span`.
pub fn value_at(text: &str, span: Range<usize>) -> Option<String> {
    let (before, after) = line_around(text, span).filter(|(before, _)| !is_comment(before))?;
    if !after.contains(['=', '|', '?', ',', '(', ':']) {
        return None;
    }
    let takes_a_default = || ["env", "flag"].iter().any(|it| before.to_lowercase().contains(it));
    // What is passed in a call, or set on some object, is one use and not the default.
    let is_one_use = after.starts_with('=') && before.trim_end().ends_with(['(', ','])
        || after.trim_start().starts_with('=') && before.ends_with('.');
    let found = match AFTER_A_NAME.captures(after) {
        Some(found) if !is_one_use => found,
        _ if takes_a_default() => NEXT_ARGUMENT.captures(after).filter(|it| !is_letter(&it[1]))?,
        _ => return None,
    };
    // A string such as "${PORT:-80}" is worked out at run time.
    Some(plain(&found[1])).filter(|value| value.len() <= MAX_VALUE && !value.contains(['$', '{']))
}

/// A string of one letter after an option's name is its short form.
fn is_letter(literal: &str) -> bool {
    matches!(literal.as_bytes(), [b'"', letter, b'"'] if letter.is_ascii_alphabetic())
}

/// One spelling for a value, however a language or a writer would have it.
pub fn plain(value: &str) -> String {
    let value = value.trim_matches(['"', '\'']);
    match value.replace(['_', ','], "").parse::<f64>() {
        Ok(number) if number.is_finite() => number.to_string(),
        _ if matches!(value, "True" | "False") => value.to_lowercase(),
        _ => value.into(),
    }
}

/// A finding gives the new value, which must not be a secret.
pub fn may_be_shown(name: &str, value: &str) -> bool {
    static SECRET: LazyLock<Regex> =
        LazyLock::new(|| pattern("secret|passw|pwd|token($|[^s])|key|credential|auth|salt|dsn"));
    !SECRET.is_match(name) && strata_core::syntax::secret::mask(value) == value
}
