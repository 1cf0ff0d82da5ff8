//! What a premise said when an entry was last filed or judged on it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use unicode_normalization::UnicodeNormalization;

use super::prose::is_unspaced_script;
use super::{Id, Standing};

/// 48 bits of the BLAKE3 hash of a claim's words. It is stored in users' files, so the way that it
/// is computed must never change.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 6]);

impl Fingerprint {
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn of(title: &str, body: &str) -> Self {
        let mut words = Vec::with_capacity(title.len() + body.len() + 2);
        push_words(&mut words, title);
        words.push(b'\n');
        push_words(&mut words, body);
        let mut start = [0; 6];
        start.copy_from_slice(&blake3::hash(&words).as_bytes()[..6]);
        Self(start)
    }

    /// Whether the entry had a title or a body. All empty entries have the same fingerprint, so a
    /// match between two of them means nothing.
    pub fn has_words(self) -> bool {
        self != Self::of("", "")
    }
}

/// Appends `text` in NFC, with each run of white space as one space.
fn push_words(out: &mut Vec<u8>, text: &str) {
    let text = text.trim();
    if text.is_ascii() {
        // This loop has no branches, for speed, because every byte of every entry passes through
        // it.
        let start = out.len();
        out.resize(start + text.len(), 0);
        let (words, mut len, mut after_space) = (&mut out[start..], 0, false);
        for byte in text.bytes() {
            let space = byte == b' ' || (b'\t'..=b'\r').contains(&byte);
            words[len] = if space { b' ' } else { byte };
            len += usize::from(!(space && after_space));
            after_space = space;
        }
        out.truncate(start + len);
        return;
    }
    let normalised;
    let text = if unicode_normalization::is_nfc(text) {
        text
    } else {
        normalised = text.nfc().collect::<String>();
        &normalised
    };
    let mut previous: Option<&str> = None;
    for word in text.split_whitespace() {
        // Chinese and Japanese wrap anywhere, so a break between their characters is no space.
        let wrapped =
            |last: &str| last.ends_with(is_unspaced_script) && word.starts_with(is_unspaced_script);
        if previous.is_some_and(|last| !wrapped(last)) {
            out.push(b' ');
        }
        out.extend_from_slice(word.as_bytes());
        previous = Some(word);
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Fingerprint {
    type Err = &'static str;

    fn from_str(hex: &str) -> Result<Self, Self::Err> {
        let digits = hex.len() == 12 && hex.bytes().all(|b| b.is_ascii_hexdigit());
        let number = u64::from_str_radix(hex, 16).ok().filter(|_| digits);
        let [_, _, bytes @ ..] = number.ok_or("a fingerprint is 12 hex digits")?.to_be_bytes();
        Ok(Self(bytes))
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Fingerprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
        } else {
            Deserialize::deserialize(deserializer).map(Self)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    pub premise: Id,
    pub standing: Standing,
    pub fingerprint: Fingerprint,
}

impl Pin {
    /// Reads the value in `gateway-a: settled@3fa9c1d2e4b0`.
    pub fn parse(premise: Id, value: &str) -> Option<Self> {
        let (word, hex) = value.split_once('@')?;
        let standing =
            Standing::ALL.into_iter().find(|s| s.name().eq_ignore_ascii_case(word.trim()))?;
        Some(Self { premise, standing, fingerprint: hex.trim().parse().ok()? })
    }

    pub fn value(&self) -> String {
        format!("{}@{}", self.standing, self.fingerprint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_is_not_part_of_a_claim() {
        assert_eq!(
            Fingerprint::of("A b", "c d e"),
            Fingerprint::of(" A  b", "\r\nc\td\r\n\r\ne\n")
        );
        assert_eq!(Fingerprint::of("", "c d"), Fingerprint::of("", "c\u{a0}d"));
        assert_eq!(Fingerprint::of("café", ""), Fingerprint::of("cafe\u{301}", ""));
        assert_eq!(Fingerprint::of("", "支払いは安全"), Fingerprint::of("", "支払い\nは安全"));
    }

    #[test]
    fn words_are() {
        assert_ne!(Fingerprint::of("a", "b"), Fingerprint::of("a b", ""));
        assert_ne!(Fingerprint::of("", "a part"), Fingerprint::of("", "apart"));
    }

    #[test]
    fn the_stored_form_is_the_start_of_the_blake3_hash() {
        let hash = blake3::hash(b"Title\nTwo words").to_hex();
        let pin = Pin::parse(Id::new("a"), &format!("Settled@{}", &hash[..12])).unwrap();
        assert_eq!(pin.fingerprint, Fingerprint::of("Title", "Two\nwords\n"));
        assert_eq!(pin.value(), format!("settled@{}", &hash[..12]));
    }
}
