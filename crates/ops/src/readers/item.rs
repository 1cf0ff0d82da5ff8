//! What a reader finds: items to file, noise to count, and things to tell the user.

use serde::Serialize;
use strata_core::error::{Error, Result};
use strata_core::model::prose::excerpt;
use strata_core::model::{Date, Id, Status};
use strata_core::syntax::secret;

pub type Sink<'a> = &'a mut dyn FnMut(Found) -> Result<()>;

#[derive(Debug)]
pub enum Found {
    Item(Box<Item>),
    /// Items that name each other, and so are filed together.
    Group(Vec<Item>),
    Dropped(Noise),
    /// Something could not be read, and is left out.
    Problem(Remark),
    /// Something was read, and deserves a look.
    Notice(Remark),
}

/// What will become one entry.
#[derive(Clone, Debug)]
pub struct Item {
    /// What identifies it in its channel from one run to the next.
    pub key: String,
    /// Another spelling of the key, under which it may have been filed.
    pub other_key: Option<String>,
    /// What its id is made from. The names of one conversation sort in the order spoken.
    pub name: String,
    pub kind: &'static str,
    pub status: Status,
    pub title: String,
    pub body: String,
    /// Empty where the channel's name is all that is known.
    pub source: String,
    pub author: Option<String>,
    pub date: Option<Date>,
    /// When Git or the mailbox first saw it. For an item with no date, that is a better guess than today.
    pub first_seen: Option<Date>,
    /// The day on which the source says that it was superseded.
    pub ended: Option<Date>,
    /// When Git first saw that it was superseded, for a source that gives no day.
    pub seen_ended: Option<Date>,
    pub tags: Vec<String>,
    /// The keys of items in its group.
    pub superseded_by: Vec<String>,
    /// The keys of items in its group, or the ids of entries in the store.
    pub supersedes: Vec<String>,
    /// The keys of the items in its group that it says it builds on.
    pub premises: Vec<String>,
    /// The keys of other items in its group that it links to.
    pub mentions: Vec<String>,
    /// What the reader cut out of the body.
    pub trimmed: Vec<Noise>,
}

impl Item {
    /// An episode is settled: that it was said is certain, whatever the truth of it.
    pub fn episode(key: String, name: String, source: String) -> Self {
        Self {
            key,
            other_key: None,
            name,
            kind: "episode",
            status: Status::Settled,
            title: String::new(),
            body: String::new(),
            source,
            author: None,
            date: None,
            first_seen: None,
            ended: None,
            seen_ended: None,
            tags: Vec::new(),
            superseded_by: Vec::new(),
            supersedes: Vec::new(),
            premises: Vec::new(),
            mentions: Vec::new(),
            trimmed: Vec::new(),
        }
    }
}

impl From<Item> for Found {
    fn from(item: Item) -> Self {
        Self::Item(Box::new(item))
    }
}

/// The start of a text as part of an item's name.
pub fn short_slug(text: &str) -> String {
    Id::slug(&excerpt(&secret::mask(text), 40)).to_string()
}

/// A day as part of an item's name.
pub fn day_digits(day: Date) -> String {
    day.to_string().replace('-', "")
}

/// Why an item, or a part of one, is not worth keeping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Noise {
    AutoReply,
    Bounce,
    Bot,
    Bulk,
    /// Deleted, marked as spam, or never sent.
    Discarded,
    Empty,
    Duplicate,
    Excluded,
    NoReason,
    Template,
    Index,
    NotARecord,
    QuotedReply,
    Signature,
    Secret,
}

impl From<Noise> for &str {
    fn from(noise: Noise) -> Self {
        match noise {
            Noise::AutoReply => "auto-reply",
            Noise::Bounce => "bounce",
            Noise::Bot => "bot",
            Noise::Bulk => "bulk-mail",
            Noise::Discarded => "discarded",
            Noise::Empty => "no-content",
            Noise::Duplicate => "duplicate",
            Noise::Excluded => "excluded",
            Noise::NoReason => "no-reason",
            Noise::Template => "template",
            Noise::Index => "index",
            Noise::NotARecord => "not-a-record",
            Noise::QuotedReply => "quoted-reply",
            Noise::Signature => "signature",
            Noise::Secret => "secret",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Remark {
    /// A file and line, or an entry.
    pub place: String,
    pub message: String,
}

impl Remark {
    pub fn of(place: &str, error: &Error) -> Self {
        let help = error.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        Self::new(place, format!("{error}{help}"))
    }

    pub fn new(place: &str, message: impl AsRef<str>) -> Self {
        let safe = |text| excerpt(&secret::mask(text), 400);
        Self { place: safe(place), message: safe(message.as_ref()) }
    }
}

/// All that a reader found, for its tests.
#[cfg(test)]
#[derive(Default)]
pub struct Haul {
    pub items: Vec<Item>,
    pub dropped: Vec<Noise>,
    pub problems: Vec<String>,
    pub notices: Vec<String>,
}

#[cfg(test)]
impl Haul {
    pub fn of(read: impl FnOnce(Sink<'_>) -> Result<()>) -> Self {
        let mut haul = Self::default();
        let line = |remark: Remark| format!("{}: {}", remark.place, remark.message);
        read(&mut |found| {
            match found {
                Found::Item(item) => haul.items.push(*item),
                Found::Group(items) => haul.items.extend(items),
                Found::Dropped(noise) => haul.dropped.push(noise),
                Found::Problem(remark) => haul.problems.push(line(remark)),
                Found::Notice(remark) => haul.notices.push(line(remark)),
            }
            Ok(())
        })
        .unwrap();
        haul
    }
}
