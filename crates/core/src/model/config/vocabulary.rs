//! A store's own words for keys, statuses and types, read as Strata's and written back.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{CONFIG_FILE, Config};
use crate::error::{Error, Result};
use crate::model::prose::nearest;
use crate::model::{Key, Stage, Status, TYPES, Text};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a word or a list of words")]
pub(super) enum Words {
    One(String),
    Many(Vec<String>),
}

impl Words {
    fn as_slice(&self) -> &[String] {
        match self {
            Self::One(word) => std::slice::from_ref(word),
            Self::Many(words) => words,
        }
    }
}

impl Config {
    /// The names that the settings give a key; none where it has its usual one.
    pub fn names(&self, key: Key) -> &[String] {
        self.fields.get(&key).map_or(&[], Words::as_slice)
    }

    /// The name under which this store writes a key.
    pub fn field(&self, key: Key) -> &str {
        self.names(key).first().map_or(key.name(), String::as_str)
    }

    /// Whether a key may be in more than one place. `a.b` is a key of that name, or `b` inside `a`.
    pub fn has_several_names(&self, key: Key) -> bool {
        let names = self.names(key);
        names.len() > 1 || names.iter().any(|name| name.contains('.'))
    }

    pub fn keys_with_several_names(&self) -> impl Iterator<Item = Key> {
        self.fields.keys().copied().filter(|key| self.has_several_names(*key))
    }

    /// Whether a key goes by a name such as `strata_id`, because the notes have another use for `id`.
    pub fn is_set_aside(&self, key: Key) -> bool {
        self.field(key).strip_prefix("strata_") == Some(key.name())
    }

    /// The keys that a name in a file stands for. A name that is mapped loses its usual meaning.
    pub fn keys_named(&self, name: &str) -> impl Iterator<Item = Key> {
        let has_name =
            move |names: &Words| names.as_slice().iter().any(|theirs| Key::same_name(theirs, name));
        let mapped =
            self.fields.iter().filter(move |(_, names)| has_name(names)).map(|(key, _)| *key);
        let usual = Key::named(name)
            .filter(|key| !self.fields.contains_key(key) && mapped.clone().next().is_none());
        mapped.chain(usual)
    }

    pub fn words(&self, status: Status) -> &[String] {
        self.statuses.get(&status).map_or(&[], Words::as_slice)
    }

    pub fn status(&self, word: &str) -> Result<Status> {
        match self.meaning(word) {
            Some(status) => Ok(status),
            None => word.parse().map_err(|error: Error| error.help(self.status_help(word))),
        }
    }

    /// The status for a word. A store of adopted notes also knows the usual words.
    pub fn meaning(&self, word: &str) -> Option<Status> {
        let usual = || Some(Stage::meant_by(word)?.status());
        let own =
            || Status::ALL.into_iter().find(|status| status.name().eq_ignore_ascii_case(word));
        let is_adopted = self.notes.text_fields || self.notes.links != super::Links::Ids;
        self.listed_as(word).or_else(|| if is_adopted { usual() } else { own() })
    }

    /// The status under which `[statuses]` lists a word.
    pub fn listed_as(&self, word: &str) -> Option<Status> {
        use Status::{Assumed, Disproven, Settled, Superseded};
        let is_theirs = |status: &Status| {
            self.words(*status).iter().any(|theirs| {
                Key::same_name(theirs, word)
                    || !word.is_ascii() && theirs.to_lowercase() == word.to_lowercase()
            })
        };
        // A word that is listed twice must not make a buried entry live.
        [Superseded, Disproven, Settled, Assumed].into_iter().find(is_theirs)
    }

    fn status_help(&self, word: &str) -> String {
        match nearest(word, self.status_words()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "use settled, assumed, superseded or disproven, \
                 or map the word under [statuses] in {CONFIG_FILE}"
            ),
        }
    }

    /// Every word that is read as a status, the store's own first.
    pub fn status_words(&self) -> impl Iterator<Item = &str> {
        let theirs = Status::ALL.into_iter().flat_map(|status| self.words(status));
        theirs.map(String::as_str).chain(Status::ALL.map(Status::name))
    }

    /// The word with which this store writes a status: its first that is read back as that.
    pub fn word(&self, status: Status) -> &str {
        let theirs = self.words(status).iter().find(|word| self.status(word) == Ok(status));
        theirs.map_or(status.name(), String::as_str)
    }

    /// The built-in types, then the store's own.
    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        TYPES.iter().map(|(name, _)| *name).chain(self.types.iter().map(String::as_str))
    }

    /// `Dead End` and `dead_end` are both `dead-end`.
    pub fn fold_type(word: &str) -> Text {
        word.trim()
            .chars()
            .flat_map(char::to_lowercase)
            .map(|c| if matches!(c, ' ' | '_') { '-' } else { c })
            .collect()
    }

    pub fn known_type(&self, word: &str) -> Result<Text> {
        let kind = Self::fold_type(word);
        if self.type_names().any(|name| name == kind) {
            return Ok(kind);
        }
        Err(Error::new(format!("`{word}` is not a type of this store")).help(
            match nearest(&kind, self.type_names()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!(
                    "add it to `types` in {CONFIG_FILE}, or use one of {}",
                    self.type_names().collect::<Vec<_>>().join(", ")
                ),
            },
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_of_their_keys_may_fill_two_of_ours() {
        let config =
            Config::parse("[fields]\nvalid_from = 'created'\nrecorded = 'created'").unwrap();
        assert_eq!(
            config.keys_named("Created").collect::<Vec<_>>(),
            [Key::ValidFrom, Key::Recorded]
        );
        assert_eq!(config.keys_named("recorded").count(), 0);
    }

    #[test]
    fn a_word_given_to_two_statuses_hides_no_burial() {
        let table =
            "[statuses]\nsettled = ['Done', 'Final']\nsuperseded = 'done'\ndisproven = 'Done'";
        let config = Config::parse(table).unwrap();
        assert_eq!(config.status("Done"), Ok(Status::Superseded));
        assert_eq!(
            Status::ALL.map(|status| config.word(status)),
            ["Final", "assumed", "done", "disproven"]
        );
    }
}
