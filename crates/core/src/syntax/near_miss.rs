//! Telling a slip of a known key from a key of the user's own.

use crate::model::{Config, Key};

/// Other words that people use for a key. They are reported, because ignoring one would hide an
/// edge or a burial.
const SYNONYMS: [(&str, Key); 7] = [
    ("depends", Key::DependsOn),
    ("dependencies", Key::DependsOn),
    ("dependsupon", Key::DependsOn),
    ("superseded", Key::SupersededBy),
    ("replacedby", Key::SupersededBy),
    ("validuntil", Key::ValidTo),
    ("validtill", Key::ValidTo),
];

/// The name, as this store writes it, that `typed` was probably meant to be.
pub fn of<'c>(typed: &str, config: &'c Config) -> Option<&'c str> {
    let letters = |name: &str| name.to_ascii_lowercase().replace(['-', '_', ' '], "");
    let typed = (typed.len() <= 32).then(|| letters(typed))?;
    let slips = |key: &Key| {
        let name = config.field(*key);
        if name.len().abs_diff(typed.len()) > 3 {
            return None;
        }
        let name = letters(name);
        let slips = strsim::osa_distance(&typed, &name);
        // `logo` and `time` are words of their own; `tpye` and `tag` are slips.
        let is_slip = match name.len() {
            ..=3 => false,
            4 => {
                slips == 1
                    && (name.starts_with(&typed)
                        || typed.len() == 4 && name.chars().all(|c| typed.contains(c)))
            }
            5..=7 => slips == 1 || name == "aliases" && typed == "alias",
            _ => slips <= 2 && (slips == 1 || key.is_edge()),
        };
        is_slip.then_some((slips, *key))
    };
    let synonym = SYNONYMS.iter().find(|(word, _)| *word == typed).map(|(_, key)| *key);
    // A file that says `depends_on` in a store that says `requires` is losing an edge too.
    let unmapped = Key::named(&typed).filter(|key| key.is_edge() && !config.is_set_aside(*key));
    synonym
        .or(unmapped)
        .or_else(|| Key::ALL.iter().filter_map(slips).min().map(|(_, key)| key))
        .map(|key| config.field(key))
}
