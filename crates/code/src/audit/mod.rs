//! The rules by which `strata audit` tells that a document names something which the code has outlived.

pub mod declarations;
pub mod documents;
pub mod likeness;
pub mod passage;
pub mod paths;
pub mod renames;
pub mod scripts;
pub mod spelling;
pub mod status;
#[cfg(test)]
mod tests;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    GonePath,
    GoneSymbol,
    GoneCommand,
    CitesDead,
}

impl Kind {
    pub const ALL: [Self; 4] =
        [Self::GonePath, Self::GoneSymbol, Self::GoneCommand, Self::CitesDead];

    pub fn name(self) -> &'static str {
        match self {
            Self::GonePath => "gone-path",
            Self::GoneSymbol => "gone-symbol",
            Self::GoneCommand => "gone-command",
            Self::CitesDead => "cites-dead",
        }
    }

    pub fn doc(self) -> &'static str {
        match self {
            Self::GonePath => "A document names a file or folder that has since been removed.",
            Self::GoneSymbol => "A document names a symbol that the code no longer has.",
            Self::GoneCommand => "A document runs a script or target that has since been removed.",
            Self::CitesDead => "A live document relies on one that has been superseded.",
        }
    }
}
