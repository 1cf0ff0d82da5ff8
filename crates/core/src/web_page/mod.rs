//! The store as one HTML page that works offline.
//!
//! Every rule is applied here, before the page is written. Its scripts in `scripts/` only filter,
//! compare days, follow the links that they are given, and draw.

mod causes;
mod details;
mod html;
mod index;
mod markdown;
mod review;

use std::collections::BTreeMap;
use std::io;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use self::causes::Causes;
use self::details::Details;
use self::index::Index;
pub use self::review::{Burial, Card, Change, CommitNote, FlagHistory, Suggested, SuggestedPair};
use crate::corpus::{Corpus, Ix};
use crate::ledger::Tally;
use crate::model::Id;
use crate::sweep::Flags;
use crate::sweep::caution::CautionSource;
use crate::syntax::secret;

/// How many entries' details a browser must parse to show one.
const BLOCK: usize = 256;

pub struct Source<'s> {
    pub name: &'s str,
    /// The commit that the store was read from, unless it was read from the working tree.
    pub commit: Option<String>,
    pub corpus: &'s Corpus,
    pub flags: &'s Flags,
    pub cautions: &'s dyn CautionSource,
    /// The entries to show, in order. Of any other entry, the page holds only the id, and only
    /// where one of these names it.
    pub members: &'s [Ix],
    /// The entries that need review, in the order in which they can be judged.
    pub queue: Vec<Ix>,
    pub cards: HashMap<Ix, Card>,
    /// By the id of each premise that caused a flag.
    pub burials: HashMap<Id, Burial>,
    pub suggested: Suggested,
    /// What the reader of the review queue should know about its limits.
    pub notes: Vec<String>,
    pub tallies: BTreeMap<Ix, Tally>,
    pub body: &'s (dyn Fn(Ix) -> String + Sync),
}

pub fn render(source: &Source<'_>) -> io::Result<String> {
    let places: HashMap<Ix, usize> = source.members.iter().copied().zip(0..).collect();
    let cautions: Vec<_> = source.members.par_iter().map(|ix| source.cautions.of(*ix)).collect();
    let causes = Causes::trace(source, &places);
    let index = Index::of(source, &places, &cautions, &causes.roots);

    let ids: HashMap<_, _> = source.members.iter().copied().zip(index.ids()).collect();
    let block = |members: &[Ix]| {
        let mut details = Vec::new();
        for ix in members {
            let because = causes.of_entry.get(ix);
            details.push(Details::of(source, *ix, &ids, &cautions[places[ix]], because));
        }
        masked_json(&details)
    };
    let details: Vec<_> = source.members.par_chunks(BLOCK).map(block).collect::<Result<_, _>>()?;
    html::assemble(&masked_json(&index)?, &details)
}

fn masked_json(data: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string(data)?;
    if secret::find(&json).is_empty() {
        return Ok(json);
    }
    let mut value = serde_json::from_str(&json)?;
    secret::mask_json(&mut value);
    Ok(value.to_string())
}
