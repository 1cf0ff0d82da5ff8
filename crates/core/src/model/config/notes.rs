//! Settings for notes that were written for another tool, or for none. `strata adopt` infers them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Config;
use crate::model::Key;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Notes {
    /// How notes name each other.
    pub links: Links,
    /// How keys are written in a new entry, or in a note that has none yet.
    pub metadata: Form,
    /// Endings of files that are notes, besides `md`: `mdx` or `markdown`.
    pub extensions: Vec<Extension>,
    /// Whether the README or index of a folder in the store is a note, which goes by the folder's name.
    pub folder_notes: bool,
    /// The name of a YAML file beside such a note that gives its status and dates, as `kep.yaml` does.
    pub keys_file: Option<String>,
    /// Also read what a note's text says of its status and edges, and know the usual words for a status.
    pub text_fields: bool,
    /// Where a note that gives no date gets one.
    pub dates: Vec<DateSource>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Extension {
    Mdx,
    Markdown,
}

impl Extension {
    pub const ALL: [Self; 2] = [Self::Mdx, Self::Markdown];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mdx => "mdx",
            Self::Markdown => "markdown",
        }
    }
}

impl Notes {
    /// The endings of all files that may be notes.
    pub fn all_extensions(&self) -> impl Iterator<Item = &'static str> {
        ["md"].into_iter().chain(self.extensions.iter().map(|extension| extension.name()))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Links {
    /// By id. Two files with one name need an `id` each.
    #[default]
    Ids,
    /// By file, as in a notes editor. Two files with one name are told apart by their folders.
    Files,
    /// As `files`, but a link gives its label first: `[[label|note]]`.
    Dendron,
}

/// The ways in which a file can open with keys and values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// YAML between two lines of `---`.
    #[default]
    Yaml,
    /// TOML between two lines of `+++`.
    Toml,
    /// Logseq's `key:: value` lines.
    Properties,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DateSource {
    /// A date in the file's name, such as `2026-03-02-retry.md`.
    FileName,
    /// The day of the commit that added the file.
    Git,
}

/// What lying in a folder says about a note.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Folder {
    /// The status of a note that gives none. A dead one holds whatever the note says.
    pub status: Option<String>,
    /// The type of a note that gives none.
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

impl Folder {
    pub(super) fn value(&self, key: Key) -> Option<&str> {
        match key {
            Key::Status => self.status.as_deref(),
            Key::Type => self.kind.as_deref(),
            _ => None,
        }
    }
}

impl Config {
    /// The value of a key that the innermost of a file's folders gives.
    pub fn folder_value(&self, path: &str, key: Key) -> Option<&str> {
        if self.folders.is_empty() {
            return None;
        }
        let mut rest = path.strip_prefix(&self.in_store(""))?;
        while let Some((folder, _)) = rest.rsplit_once('/') {
            if let Some(value) = self.folders.get(folder).and_then(|folder| folder.value(key)) {
                return Some(value);
            }
            rest = folder;
        }
        None
    }

    pub fn takes_dates_from(&self, source: DateSource) -> bool {
        self.notes.dates.contains(&source)
    }
}
