//! The part of a wide anchor that its claim speaks of. This form is stored in users' files.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Entry, Fingerprint};

/// Enough to tell, from the code as it is now, whether an edit has left that part alone.
/// Each list ends at its first zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Focus {
    /// The start of the fingerprint of the words that it was chosen for.
    pub wording: u16,
    /// A hash of each name or number that the claim gives, whether or not the code has it.
    pub names: [u16; Self::MAX_NAMES],
    /// A bit for each of those that a line of the code sets.
    pub variables: u16,
    /// A hash of which names the code has, and of how often it sets each variable.
    pub mentions: u16,
    /// The closely watched passages, in order: a byte for the number of tokens, and three of hash.
    pub passages: [u32; Self::MAX_PASSAGES],
}

impl Focus {
    pub const MAX_NAMES: usize = 16;
    pub const MAX_PASSAGES: usize = 8;

    pub fn wording_of(words: Fingerprint) -> u16 {
        u16::from_be_bytes([words.as_bytes()[0], words.as_bytes()[1]])
    }

    /// A claim in other words may speak of other code.
    pub fn is_for(&self, entry: &Entry) -> bool {
        let mut wordings = [&entry.wording].into_iter().chain(&entry.former_wordings);
        wordings.any(|words| Self::wording_of(*words) == self.wording)
    }

    /// Reads `WORDING.NAMES.VARIABLES.MENTIONS.PASSAGES`, each in hex.
    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<&str> = text.split('.').collect();
        let [wording, names, variables, mentions, passages] = parts[..] else { return None };
        let focus = Self {
            wording: u16::from_str_radix(wording, 16).ok()?,
            names: numbers(names, 4)?.map(|name| name as u16),
            variables: u16::from_str_radix(variables, 16).ok()?,
            mentions: u16::from_str_radix(mentions, 16).ok()?,
            passages: numbers(passages, 8)?,
        };
        (focus.passages[0] != 0).then_some(focus)
    }
}

/// At most `N` numbers of so many hex digits each, followed by zeros.
fn numbers<const N: usize>(text: &str, digits: usize) -> Option<[u32; N]> {
    let mut all = [0; N];
    for (nth, start) in (0..text.len()).step_by(digits).enumerate() {
        *all.get_mut(nth)? = u32::from_str_radix(text.get(start..start + digits)?, 16).ok()?;
    }
    Some(all)
}

impl fmt::Display for Focus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}.", self.wording)?;
        for name in self.names.iter().take_while(|name| **name != 0) {
            write!(f, "{name:04x}")?;
        }
        write!(f, ".{:x}.{:04x}.", self.variables, self.mentions)?;
        for passage in self.passages.iter().take_while(|passage| **passage != 0) {
            write!(f, "{passage:08x}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_read_as_it_was_written_or_not_at_all() {
        for text in ["00a1.12ab0001.2.ffff.0c123456", "00a1..0.0000.0c12345603abcdef"] {
            assert_eq!(Focus::parse(text).unwrap().to_string(), text);
        }
        let too_many = format!("00a1..0.0000.{}", "0c123456".repeat(9));
        for text in
            ["", "00a1..0.0000.", "00a1.12a.0.0000.0c123456", "00a1.12aé.0.0.0c123456", &too_many]
        {
            assert_eq!(Focus::parse(text), None, "{text}");
        }
    }
}
