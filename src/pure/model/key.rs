//! The frontmatter keys that Strata reads.

use std::fmt;

use serde::{Deserialize, Deserializer, de};

macro_rules! keys {
    ($($variant:ident $name:literal,)*) => {
        /// In the order in which a new entry lists them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key { $($variant,)* }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn exactly(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

keys! {
    NeedsReview "needs_review",
    Id "id",
    Type "type",
    Title "title",
    Status "status",
    Source "source",
    ValidFrom "valid_from",
    ValidTo "valid_to",
    Recorded "recorded",
    Closed "closed",
    ReviewBy "review_by",
    Subject "subject",
    Owner "owner",
    Channel "channel",
    Ingested "ingested",
    Tags "tags",
    Aliases "aliases",
    About "about",
    Relations "relations",
    Anchors "anchors",
    DependsOn "depends_on",
    Supersedes "supersedes",
    SupersededBy "superseded_by",
    Contradicts "contradicts",
    FormerIds "former_ids",
    Pins "pins",
    CodePins "code_pins",
    Log "log",
}

impl Key {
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
