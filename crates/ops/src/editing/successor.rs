//! What a request to supersede an entry says of its successor.

use strata_core::error::{Error, Result};
use strata_core::model::Date;

use super::bury::Successor;
use super::filing::Filing;

impl Successor {
    /// The old entry's end, and its successor: the entry named by `with`, a new one, or none.
    /// In the filing, `valid_to` is the old entry's, and all else describes a new one.
    pub fn described_by(with: Option<String>, mut filing: Filing) -> Result<(Option<Date>, Self)> {
        let valid_to = filing.valid_to.take();
        match with {
            _ if filing == Filing::default() => {
                Ok((valid_to, with.map_or(Self::None, Self::Existing)))
            }
            _ if filing.title.is_none() => {
                Err(Error::new("these options describe a new successor, but it has no title")
                    .help("add `--title`, or leave them out"))
            }
            Some(_) => Err(Error::new("a successor is either one that exists or a new one")
                .help("give `--with` alone, or `--title` and `--source` without it")),
            None => Ok((valid_to, Self::New(Box::new(filing)))),
        }
    }
}
