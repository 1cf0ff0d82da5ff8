//! The name of an entry: kept as typed, compared without letter case and in NFC.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use compact_str::CompactString;
use serde::{Deserialize, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

/// Leaves room for `.md` and a temporary suffix within a file name's 255 bytes.
const MAX_BYTES: usize = 200;
const SLUG_CHARS: usize = 60;
/// Stems of files that a store does not read as entries.
const NOT_ENTRIES: [&str; 4] = ["readme", "index", "log", "briefing"];

#[derive(Clone, Default, Deserialize)]
#[serde(from = "CompactString")]
pub struct Id {
    text: CompactString,
    /// The id in lower case and NFC, for comparing. It is `None` for the usual id, which is in that
    /// form already.
    folded: Option<Box<CompactString>>,
}

impl Id {
    pub fn new(text: &str) -> Self {
        CompactString::new(text.trim()).into()
    }

    /// A reference as people write it: `a`, `[[a]]`, `[[notes/a#heading|label]]` or `a.md`.
    pub fn from_reference(text: &str) -> Self {
        let mut name = text.trim();
        let linked = name.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
        if let Some(inner) = linked {
            name = inner.split(['|', '#']).next().unwrap_or(inner);
        }
        let stem = name.strip_suffix(".md");
        if linked.is_some() || stem.is_some() {
            name = stem.unwrap_or(name).rsplit('/').next().unwrap_or(name);
        }
        Self::new(name)
    }

    /// A reference in a note, with the folders that it names: `[[hiring/Rules|label]]` and
    /// `[label](hiring/Rules.md)` both give `hiring/Rules`.
    pub fn from_link(text: &str) -> Self {
        let text = text.trim();
        let Some(bracketed) = text.strip_prefix('[') else {
            return Self::new(text.strip_suffix(".md").unwrap_or(text));
        };
        if let Some(inner) = bracketed.strip_prefix('[').and_then(|rest| rest.strip_suffix("]]")) {
            // In a table the bar before a label is escaped.
            let target = inner.split(['|', '#']).next().unwrap_or(inner).trim_end_matches('\\');
            return Self::new(target.trim().strip_suffix(".md").unwrap_or(target));
        }
        match bracketed.strip_suffix(')').and_then(|link| link.rsplit_once("](")) {
            Some((_, address)) => Self::from_address(address),
            None => Self::new(bracketed.strip_suffix(']').unwrap_or(text)),
        }
    }

    /// The same for the address of a Markdown link.
    pub fn from_address(address: &str) -> Self {
        let path = address.trim_matches(['<', '>']).split('#').next().unwrap_or(address);
        let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
        Self::new(path.trim_start_matches("./").trim_end_matches(".md"))
    }

    /// The last part of a reference that has folders in it.
    pub fn file_name(&self) -> Option<Self> {
        self.text.rsplit_once('/').map(|(_, name)| Self::new(name))
    }

    /// An id for a new file. It can name nothing outside its folder, on any system.
    pub fn for_new_entry(text: &str) -> Result<Self> {
        let id = Self::new(&text.nfc().collect::<String>());
        let allowed = |c: char| is_word_char(c) || matches!(c, '-' | '_' | '.');
        let problem = if !id.text.starts_with(char::is_alphanumeric) {
            "it must start with a letter or digit"
        } else if !id.text.chars().all(allowed) {
            "it may hold only letters, digits, `-`, `_` and `.`"
        } else if id.text.len() > MAX_BYTES {
            "it is longer than 200 bytes"
        } else if id.key().ends_with(".md") {
            "it must not end in `.md`"
        } else if is_reserved(id.key()) {
            "a file of that name is reserved"
        } else {
            return Ok(id);
        };
        Err(Error::new(format!("`{}` cannot be an id: {problem}", super::prose::excerpt(text, 80)))
            .help(format!("use a slug such as `{}`", Self::slug(text))))
    }

    /// The id of a new entry. Where the slug leaves words out, a hash of the whole title stands for
    /// them, so that two branches do not file different claims under one id.
    pub fn for_title(title: &str) -> Self {
        let letters = |text: &str| -> String {
            text.nfc().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()).collect()
        };
        let (slug, whole) = (Self::slug(title), letters(title));
        if letters(slug.as_str()).len() >= whole.len() {
            return slug;
        }
        Self::new(&format!("{slug}-{}", &blake3::hash(whole.as_bytes()).to_hex()[..6]))
    }

    /// A valid new id made from a title, cut at a word.
    pub fn slug(title: &str) -> Self {
        let lower: String = title.nfc().flat_map(char::to_lowercase).collect();
        let lower = lower.replace(['\'', '’'], "");
        let mut slug = String::new();
        for word in
            lower.split(|c| !is_word_char(c)).filter(|word| word.starts_with(char::is_alphanumeric))
        {
            if slug.is_empty() {
                slug = word[..word.floor_char_boundary(2 * SLUG_CHARS)]
                    .chars()
                    .take(SLUG_CHARS)
                    .collect();
            } else if slug.chars().count() + word.chars().count() < SLUG_CHARS
                && slug.len() + word.len() < 2 * SLUG_CHARS
            {
                slug = format!("{slug}-{word}");
            } else {
                break;
            }
        }
        match slug.as_str() {
            "" => Self::new("entry"),
            taken if is_reserved(taken) => Self::new(&format!("{taken}-entry")),
            slug => Self::new(slug),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The form in which ids are compared.
    pub fn key(&self) -> &str {
        self.folded.as_deref().unwrap_or(&self.text)
    }

    /// Splits `scope:id` into its two halves, in the form in which ids are compared.
    pub fn scoped(&self) -> Option<(&str, &str)> {
        self.key().split_once(':').map(|(scope, id)| (scope.trim(), id.trim()))
    }
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c)
}

/// Whether Windows takes this name for a device, such as `con`, which it does in every folder.
fn is_reserved(key: &str) -> bool {
    let port = key.strip_prefix("com").or_else(|| key.strip_prefix("lpt"));
    NOT_ENTRIES.contains(&key)
        || ["con", "prn", "aux", "nul"].contains(&key)
        || port.is_some_and(|n| matches!(n.as_bytes(), [b'1'..=b'9']))
}

impl From<CompactString> for Id {
    fn from(text: CompactString) -> Self {
        // This check has no early exit, which lets the compiler test many bytes at a time.
        let is_folded =
            text.bytes().fold(true, |all, b| all & b.is_ascii() & !b.is_ascii_uppercase());
        let folded = (!is_folded)
            .then(|| Box::new(text.chars().flat_map(char::to_lowercase).nfc().collect()));
        Self { text, folded }
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Id {}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// Lets a map of ids be asked with a folded key.
impl std::borrow::Borrow<str> for Id {
    fn borrow(&self) -> &str {
        self.key()
    }
}

impl Ord for Id {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(other.key())
    }
}

impl PartialOrd for Id {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_ignore_case_and_unicode_form_but_stay_text() {
        assert_eq!(Id::new("Cafe\u{301}"), Id::new("café"));
        assert_ne!(Id::new("007"), Id::new("7"));
        assert_eq!(Id::new("Gateway-A").as_str(), "Gateway-A");
    }

    #[test]
    fn a_link_or_a_file_name_refers_to_its_id() {
        for typed in ["a", " [[a]] ", "[[notes/a#part|label]]", "../facts/a.md", "[[a.md]]"] {
            assert_eq!(Id::from_reference(typed).as_str(), "a", "{typed}");
        }
    }

    #[test]
    fn a_link_in_a_note_keeps_its_folders() {
        for typed in ["a/b c", "a/b c.md", "[[a/b c#part|label]]", "[label](./a/b%20c.md#part)"] {
            assert_eq!(Id::from_link(typed).as_str(), "a/b c", "{typed}");
        }
    }

    #[test]
    fn a_new_id_cannot_leave_its_folder_or_hide() {
        for bad in ["../x", "a/b", "a\\b", ".hidden", "", "-x", "README", "nul", "fleet:x", "a.md"]
        {
            assert!(Id::for_new_entry(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn every_title_gives_a_valid_slug() {
        assert_eq!(Id::slug("Don't retry: it's *unsafe*!").as_str(), "dont-retry-its-unsafe");
        for title in
            ["", "???", "Index", "支払いは再試行できる", &"語".repeat(500), &"word ".repeat(99)]
        {
            assert!(Id::for_new_entry(Id::slug(title).as_str()).is_ok(), "{title}");
        }
    }
}
