//! The table of the frontmatter keys that Strata reads.
//!
//! To add a key, add its row here. The compiler then asks how it is read, in
//! `syntax/decode/values.rs`, which needs a field of `Entry` to keep it in. The schema, the merge
//! driver, the order of a new entry and the warning for a misspelt key all follow from the row.

use std::fmt;

use serde::{Deserialize, Deserializer, de};

/// What a key's value looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Boolean,
    /// One of the store's types.
    Type,
    /// One of the store's words for a status.
    Status,
    Text,
    Date,
    /// Text or a list of it, which a comma does not split.
    Prose,
    /// A list of words or paths.
    Words,
    /// A list of entries' ids.
    Ids,
    /// A map from a name to a list of ids.
    NamedIds,
    /// A map from a name to text, which Strata keeps.
    Pins,
    /// A list of maps, one on each line.
    Records,
}

/// What the merge driver does when both sides changed a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merging {
    /// As Git would, so the two changes usually conflict.
    ByLines,
    /// The status that is further from settled stands.
    GraverStatus,
    EarlierDate,
    /// Keeps what either side added, and drops what either side removed.
    ByItems,
}

macro_rules! keys {
    ($($variant:ident $name:literal $shape:ident $merging:ident $meaning:literal,)*) => {
        /// In the order in which a new entry lists them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key { $($variant,)* }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn shape(self) -> Shape {
                match self { $(Self::$variant => Shape::$shape,)* }
            }

            pub fn merging(self) -> Merging {
                match self { $(Self::$variant => Merging::$merging,)* }
            }

            /// What an editor shows for the key.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            fn exactly(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

keys! {
    NeedsReview "needs_review" Boolean ByLines
        "The stamp that a sweep writes. Only a judgment should remove it.",
    Id "id" Text ByLines
        "The name by which other entries refer to it. Default: the file's stem.",
    Type "type" Type ByLines
        "The kind of knowledge that it is.",
    Title "title" Text ByLines
        "The claim in one line. Default: the top heading, else the id.",
    Status "status" Status GraverStatus
        "Live: settled or assumed. Buried: superseded (was true, and ended) or disproven (never was).",
    Source "source" Prose ByLines
        "Where it came from: text, or a list.",
    ValidFrom "valid_from" Date ByLines
        "The first day on which it was true.",
    ValidTo "valid_to" Date EarlierDate
        "The first day on which it is no longer true.",
    Recorded "recorded" Date ByLines
        "The day on which the store learned it.",
    Closed "closed" Date EarlierDate
        "The day on which the store learned that it was over.",
    ReviewBy "review_by" Date EarlierDate
        "The day from which it needs review.",
    Subject "subject" Text ByLines
        "A slot that holds one value at a time, such as `payments/gateway`.",
    Owner "owner" Text ByLines
        "Whose review it is when flagged.",
    Channel "channel" Text ByLines
        "The channel that filed it.",
    Ingested "ingested" Text ByLines
        "Kept by Strata: what its channel last wrote here.",
    Tags "tags" Words ByItems
        "Words to find it by.",
    Aliases "aliases" Words ByLines
        "Other names for it.",
    About "about" Ids ByItems
        "The ids of the entities that it is about.",
    Relations "relations" NamedIds ByLines
        "Named links to other entries, as `relation: [ids]`.",
    Anchors "anchors" Words ByItems
        "Code that it describes, as `src/pay.rs` or `src/pay.rs:10-24`.",
    DependsOn "depends_on" Ids ByItems
        "The ids that it was built on; `scope:id` for a mounted store's.",
    Supersedes "supersedes" Ids ByItems
        "The ids of the entries that it replaces, which buries them.",
    SupersededBy "superseded_by" Ids ByItems
        "The ids of the entries that replace it, which buries it.",
    Contradicts "contradicts" Ids ByItems
        "The ids that it is known to conflict with.",
    FormerIds "former_ids" Ids ByItems
        "Kept by Strata: ids from before a rename, which still resolve.",
    Pins "pins" Pins ByItems
        "Kept by Strata: what each premise said when this was filed or reviewed.",
    CodePins "code_pins" Pins ByItems
        "Kept by Strata: each anchor's code when this was filed or reviewed.",
    Log "log" Records ByItems
        "Kept by Strata: the judgments made of it, one on each line.",
}

impl Key {
    /// The keys that every entry needs, each with an example of its value.
    pub const REQUIRED: [(Self, &str); 5] = [
        (Self::Type, "fact"),
        (Self::Status, "assumed"),
        (Self::Source, "where this came from"),
        (Self::ValidFrom, "YYYY-MM-DD"),
        (Self::Recorded, "YYYY-MM-DD"),
    ];

    /// The keys whose values are the ids of other entries.
    pub const EDGES: [Self; 5] =
        [Self::DependsOn, Self::Supersedes, Self::SupersededBy, Self::Contradicts, Self::About];

    /// `Depends-On`, `depends on` and `dependsOn` all name `depends_on`.
    pub fn named(name: &str) -> Option<Self> {
        Self::exactly(name)
            .or_else(|| Self::ALL.iter().copied().find(|key| Self::same_name(key.name(), name)))
    }

    pub fn same_name(a: &str, b: &str) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes()
                .filter(|b| !matches!(b, b'-' | b'_' | b' '))
                .map(|b| b.to_ascii_lowercase())
        }
        letters(a).eq(letters(b))
    }

    pub fn is_required(self) -> bool {
        Self::REQUIRED.iter().any(|(key, _)| *key == self)
    }

    pub fn is_edge(self) -> bool {
        Self::EDGES.contains(&self)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// As a key of `[fields]` or `[defaults]` in `strata.toml`.
impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::named(&name).ok_or_else(|| {
            de::Error::custom(format!(
                "`{name}` is not a key of an entry; a setting such as `exclude` goes above the \
                 first [table], and in [fields] Strata's key goes on the left"
            ))
        })
    }
}
