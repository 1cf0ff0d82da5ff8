//! One entry, as its own file describes it. What follows from other entries or from the date is
//! worked out in `corpus`.

use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

use super::{Act, CodePin, Date, Fault, Fingerprint, Id, Key, LogLine, Pin, Status};
use crate::text::paths::{file_name, note_path};

/// Text that is usually short enough to need no allocation.
pub type Text = compact_str::CompactString;

/// The body is not kept, because few commands need it, and those read it from the file. The lists
/// are `ThinVec`s, which take one pointer each, because most are empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The path from the folder of `strata.toml`, with `/` between its parts. The cache keeps it
    /// apart, as the key of the record.
    #[serde(skip)]
    pub path: Text,
    pub id: Id,
    pub title: Text,
    /// The `type` key in lower case; empty where there is none.
    pub kind: Text,
    pub status: Option<Status>,
    pub source: ThinVec<Text>,
    pub valid_from: Option<Date>,
    pub valid_to: Option<Date>,
    pub recorded: Option<Date>,
    pub closed: Option<Date>,
    pub review_by: Option<Date>,
    pub subject: Option<Box<Text>>,
    pub owner: Option<Box<Text>>,
    pub channel: Option<Box<Text>>,
    /// The `ingested` key: what a channel last wrote here, which tells whether a person has edited it.
    pub seal: Option<Box<super::Seal>>,
    pub tags: ThinVec<Text>,
    pub aliases: ThinVec<Text>,
    pub about: ThinVec<Id>,
    pub relations: ThinVec<Relation>,
    pub anchors: ThinVec<Text>,
    pub depends_on: ThinVec<Id>,
    pub supersedes: ThinVec<Id>,
    pub superseded_by: ThinVec<Id>,
    pub contradicts: ThinVec<Id>,
    pub former_ids: ThinVec<Id>,
    /// The `[[wiki links]]` of the body.
    pub links: ThinVec<Id>,
    /// All in the title and the body that may be the name of another entry. Sorted.
    pub cites: ThinVec<super::NameKey>,
    /// Sorted by premise.
    pub pins: ThinVec<Pin>,
    pub code_pins: ThinVec<CodePin>,
    pub log: ThinVec<LogLine>,
    /// Whether the file says `needs_review: true`. The flag itself is derived.
    pub stamped: bool,
    /// Whether something that says when or whether it holds could not be read, such as its
    /// `valid_to`. It is then never served as true.
    pub is_validity_unread: bool,
    /// Whether the file gives its `id`, which is otherwise its name.
    pub has_own_id: bool,
    /// Whether its store's notes link to each other by file, as in a notes editor.
    pub is_linked_as_file: bool,
    /// Whether it lies in a folder whose notes are dead.
    pub is_buried_by_folder: bool,
    /// Whether its text has a backtick, a slash, a link, "ADR", a setting or a toolchain's version. If
    /// not, no detector need read it.
    pub may_name_code: bool,
    /// The hash of the title and the body as they are typed.
    pub fingerprint: Fingerprint,
    /// The same, but blind to Markdown style and to a status in the text. A pin holds this one.
    pub wording: Fingerprint,
    /// What a pin of these very words holds if it was made by an earlier release, or under settings
    /// that `adopt` has since added to.
    pub former_wordings: ThinVec<Fingerprint>,
    /// Few entries have one, so it is read through `as_record`.
    pub record: Option<Box<super::AsRecord>>,
    pub faults: ThinVec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relation {
    pub name: Text,
    pub target: Id,
}

impl Entry {
    pub fn from_cache(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    pub fn to_cache(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(self).ok()
    }

    pub fn pin(&self, premise: &Id) -> Option<&Pin> {
        let under = |name: &Id| self.pins.binary_search_by(|pin| pin.premise.cmp(name)).ok();
        // Version 0.1.0 pinned `[[folder/name]]` as `name`.
        let without_folders =
            || under(&premise.file_name().filter(|name| !self.depends_on.contains(name))?);
        under(premise).or_else(without_folders).map(|at| &self.pins[at])
    }

    /// Whether it still says what it did when a pin was made, by this version or an earlier one.
    pub fn says(&self, pinned: Fingerprint) -> bool {
        pinned == self.wording
            || pinned == self.fingerprint
            || self.former_wordings.contains(&pinned)
    }

    /// A tag without the `#` that editors put before it. `#1` is a number, and keeps it.
    pub fn tag(typed: &str) -> &str {
        typed.strip_prefix('#').filter(|tag| tag.contains(char::is_alphabetic)).unwrap_or(typed)
    }

    /// Its file's name without `.md`, or the name of the folder whose README it is.
    pub fn stem(&self) -> &str {
        file_name(note_path(&self.path))
    }

    /// The page that a file's stem stands for. Logseq writes `a/b?` as `a___b%3F`.
    pub fn page_name(stem: &str) -> String {
        percent_encoding::percent_decode_str(stem).decode_utf8_lossy().replace("___", "/")
    }

    /// The list behind a key whose values are ids.
    pub fn ids(&self, key: Key) -> &[Id] {
        match key {
            Key::About => &self.about,
            Key::DependsOn => &self.depends_on,
            Key::Supersedes => &self.supersedes,
            Key::SupersededBy => &self.superseded_by,
            Key::Contradicts => &self.contradicts,
            Key::FormerIds => &self.former_ids,
            other => {
                debug_assert_ne!(other.shape(), super::Shape::Ids, "`{other}` needs an arm here");
                &[]
            }
        }
    }

    pub fn subject(&self) -> Option<&str> {
        self.subject.as_deref().map(Text::as_str)
    }

    /// The reason on record for its burial.
    pub fn why_buried(&self) -> Option<&str> {
        let last = self.log.iter().rfind(|line| line.act.is_burial() || line.act == Act::Reopen)?;
        (last.act.is_burial() && !last.why.is_empty()).then_some(&last.why)
    }
}
