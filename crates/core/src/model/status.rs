//! What an entry says of itself, and where that leaves it today.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Settled,
    Assumed,
    /// Was true, and ended.
    Superseded,
    /// Never was true.
    Disproven,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Settled, Self::Assumed, Self::Superseded, Self::Disproven];

    pub fn name(self) -> &'static str {
        Standing::from(self).name()
    }

    pub fn is_live(self) -> bool {
        matches!(self, Self::Settled | Self::Assumed)
    }
}

impl FromStr for Status {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|status| status.name().eq_ignore_ascii_case(word.trim()))
            .ok_or_else(|| {
                Error::new(format!("`{word}` is not a status"))
                    .help("use settled, assumed, superseded or disproven")
            })
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A status with the calendar and the rest of the store taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Settled,
    Assumed,
    /// The status or the period could not be read. Neither served as live, nor a cause of doubt.
    Unknown,
    Expired,
    Superseded,
    Disproven,
}

impl Standing {
    pub const ALL: [Self; 6] = [
        Self::Settled,
        Self::Assumed,
        Self::Unknown,
        Self::Expired,
        Self::Superseded,
        Self::Disproven,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Settled => "settled",
            Self::Assumed => "assumed",
            Self::Unknown => "unknown",
            Self::Expired => "expired",
            Self::Superseded => "superseded",
            Self::Disproven => "disproven",
        }
    }

    pub fn is_live(self) -> bool {
        matches!(self, Self::Settled | Self::Assumed)
    }

    pub fn is_dead(self) -> bool {
        matches!(self, Self::Expired | Self::Superseded | Self::Disproven)
    }
}

impl From<Status> for Standing {
    fn from(status: Status) -> Self {
        match status {
            Status::Settled => Self::Settled,
            Status::Assumed => Self::Assumed,
            Status::Superseded => Self::Superseded,
            Status::Disproven => Self::Disproven,
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
