//! A channel is a source that is ingested again and again. Its seal on an entry says what it last wrote there.

use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Date, Entry, Fingerprint, Id, Status};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Reader {
    /// A folder of decision records
    Adr,
    /// A folder of docs or notes
    #[default]
    Markdown,
    /// A repository's commit messages
    Git,
    /// A mailbox
    Mbox,
    /// One JSON object a line: id, text, date, author, source
    Jsonl,
    /// The JSON of `gh issue list` or `gh pr list`
    Github,
}

impl Reader {
    /// What `strata.toml` and the command line call it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether its source is a folder of pages, which each run reads whole.
    pub fn reads_folder(self) -> bool {
        matches!(self, Self::Adr | Self::Markdown)
    }
}

/// `[channels.NAME]` in `strata.toml`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Channel {
    /// What the source is.
    pub kind: Reader,
    /// The file, folder or repository to read.
    pub source: Option<PathBuf>,
    /// A shell command whose output is the source.
    pub command: Option<String>,
    /// The most seconds to wait for that command. The default is 600.
    pub timeout: Option<u64>,
    /// Globs of files to pass over.
    #[serde(default)]
    pub exclude: Vec<String>,
    /// Authors whose items are passed over.
    #[serde(default)]
    pub ignore_authors: Vec<String>,
    /// Whether its episodes go to the model under `[extract]`, if there is one. They do by default.
    pub extract: Option<bool>,
}

/// The `ingested` key. It lives in the entry so that no file is shared, and every clone can resume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal {
    /// Which item of which channel this is.
    pub item: u64,
    /// The title and body that were written.
    pub text: Fingerprint,
    /// The status, dates and links that were written.
    pub state: Fingerprint,
    /// Whether a model has read that text.
    pub is_read: bool,
}

impl Seal {
    pub fn item_of(channel: &str, key: &str) -> u64 {
        let hash = blake3::Hasher::new()
            .update(channel.as_bytes())
            .update(b"\0")
            .update(key.as_bytes())
            .finalize();
        hash.as_bytes()[..8].iter().fold(0, |number, byte| number << 8 | u64::from(*byte))
    }

    /// Covers all that a channel may rewrite. Other keys are people's, and stay through an update.
    pub fn over(item: u64, entry: &Entry) -> Self {
        let day = |date: Option<Date>| date.map(|date| date.to_string()).unwrap_or_default();
        let ids = |ids: &[Id]| ids.iter().map(Id::key).collect::<Vec<_>>().join(",");
        let state = [
            entry.kind.to_string(),
            entry.status.map(Status::name).unwrap_or_default().to_owned(),
            entry.source.join(","),
            day(entry.valid_from),
            day(entry.valid_to),
            ids(&entry.supersedes),
            ids(&entry.superseded_by),
            ids(&entry.about),
        ];
        Self {
            item,
            text: entry.fingerprint,
            state: Fingerprint::of("", &state.join("|")),
            is_read: false,
        }
    }

    pub fn covers_same(self, other: Self) -> bool {
        (self.text, self.state) == (other.text, other.state)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split('/');
        Some(Self {
            item: u64::from_str_radix(parts.next()?, 16).ok()?,
            text: parts.next()?.parse().ok()?,
            state: parts.next()?.parse().ok()?,
            is_read: parts.next() == Some("read"),
        })
    }
}

impl fmt::Display for Seal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let read = if self.is_read { "/read" } else { "" };
        write!(f, "{:016x}/{}/{}{read}", self.item, self.text, self.state)
    }
}

impl Entry {
    pub const MODEL_TAG: &str = "model-extracted";

    pub fn is_model_extracted(&self) -> bool {
        self.tags.iter().any(|tag| tag == Self::MODEL_TAG)
    }

    /// The channel's name in the form in which names are compared.
    pub fn channel(&self) -> Option<Id> {
        self.channel.as_ref().map(|name| Id::slug(name))
    }
}
