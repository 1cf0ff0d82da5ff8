//! The name of a scope. All spellings of a name count as the same, so that a typo cannot start a
//! second scope.

use std::fmt;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::prose::excerpt;
use crate::error::{Error, Result};

const MAX_CHARS: usize = 40;

#[derive(Clone, Debug, Serialize)]
pub struct ScopeName(String);

impl ScopeName {
    pub const PROJECT: &str = "project";
    pub const HOST: &str = "host";
    pub const FLEET: &str = "fleet";

    /// `Acme_Corp` and `ACME corp` are both `acme-corp`.
    pub fn parse(typed: &str) -> Result<Self> {
        let lower: String = typed.nfkc().flat_map(char::to_lowercase).collect();
        let name =
            lower.split(is_separator).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let is_valid = name.chars().all(|c| c.is_alphanumeric() || c == '-');
        if name.is_empty() || name.chars().count() > MAX_CHARS || !is_valid {
            return Err(Error::new(format!("`{}` cannot name a scope", excerpt(typed, 80))).help(
                format!(
                    "use up to {MAX_CHARS} letters, digits and hyphens, such as `host` or `fleet`"
                ),
            ));
        }
        let built_in = [Self::PROJECT, Self::HOST, Self::FLEET]
            .into_iter()
            .find(|known| Self::same(known, &name));
        Ok(Self(built_in.map_or(name, str::to_owned)))
    }

    /// Whether two spellings name the same scope. Hyphens and spaces are ignored, so `acmecorp` is
    /// the same as `acme-corp`.
    pub fn same(a: &str, b: &str) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.nfkc().flat_map(char::to_lowercase).filter(|c| !is_separator(*c))
        }
        a == b || letters(a).eq(letters(b))
    }

    pub fn is(&self, spelling: &str) -> bool {
        Self::same(&self.0, spelling)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '-' | '_' | '\u{2010}'..='\u{2015}')
}

impl fmt::Display for ScopeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_one_name() {
        for typed in ["acme-corp", "Acme_Corp", " ACME  corp ", "ａｃｍｅ–corp"] {
            assert_eq!(ScopeName::parse(typed).unwrap().as_str(), "acme-corp");
        }
        assert!(ScopeName::same("AcmeCorp", "acme-corp") && ScopeName::same("cafe\u{301}", "CAFÉ"));
        assert!(!ScopeName::same("client-a", "client-b"));
        assert_eq!(ScopeName::parse("Fle-et").unwrap().as_str(), "fleet");
    }

    #[test]
    fn a_name_is_never_a_path_or_a_reference() {
        for typed in ["", "--", "..", "../x", "a/b", "a:b", &"x".repeat(41)] {
            assert!(ScopeName::parse(typed).is_err(), "{typed}");
        }
    }
}
