//! Every act that a line of an entry's log can record. A new act is one row of the table below.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Text;

macro_rules! acts {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Act {
            $($(#[$doc])* $variant,)*
            /// An act typed by hand, or written by a later version. It is kept and shown.
            Other(Text),
        }

        impl Act {
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Other(name) => name,
                }
            }

            /// The act with this name, which must be in lower case.
            pub fn named(name: &str) -> Self {
                match name {
                    $($name => Self::$variant,)*
                    other => Self::Other(other.into()),
                }
            }
        }
    };
}

acts! {
    /// The entry was judged to be still true.
    Holds "holds",
    Amend "amend",
    Supersede "supersede",
    Disprove "disprove",
    Settle "settle",
    Reopen "reopen",
    /// A procedure was used, and it worked.
    Proved "proved",
    /// A premise was deleted along with its channel.
    Wipe "wipe",
    /// The entry's source changed its dates or its status.
    Ingest "ingest",
    /// It was left flagged, along with more entries than the line of that act could list.
    Flagged "flagged",
}

impl Act {
    pub fn is_burial(&self) -> bool {
        matches!(self, Self::Supersede | Self::Disprove)
    }
}

/// A line of plain text in a log names no act.
impl Default for Act {
    fn default() -> Self {
        Self::Other(Text::default())
    }
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Act {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Act {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Text::deserialize(deserializer).map(|name| Self::named(&name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    #[test]
    fn an_act_that_this_version_does_not_know_is_read_and_kept() {
        let store = Fixture::new("a  log: [{act: Holds}, {act: countersign}]");
        let log = &store.corpus[store.ix("a")].log;
        assert_eq!(log[0].act, Act::Holds);
        assert_eq!(serde_json::to_value(&log[1].act).unwrap(), "countersign");
        let cached = postcard::to_stdvec(&log[1].act).unwrap();
        assert_eq!(postcard::from_bytes::<Act>(&cached).unwrap(), log[1].act);
    }
}
