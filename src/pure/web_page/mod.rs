//! The store as one HTML page that works offline.
//!
//! Every rule is applied here, before the page is written. Its scripts in `scripts/` only filter,
//! compare days, follow the links that they are given, and draw.

mod details;
mod html;
mod index;
mod markdown;

use std::collections::BTreeMap;
use std::io;

use foldhash::HashMap;
use rayon::prelude::*;

use self::details::Details;
use self::index::Index;
use crate::pure::corpus::{Corpus, Ix};
use crate::pure::ledger::Tally;
use crate::pure::sweep::Flags;
use crate::pure::sweep::caution::CautionSource;

/// How many entries' details a browser must parse to show one.
const BLOCK: usize = 256;

pub struct Source<'s> {
    pub name: &'s str,
    pub corpus: &'s Corpus,
    pub flags: &'s Flags,
    pub cautions: &'s dyn CautionSource,
    /// The entries to show, in order. Of any other entry, the page holds only the id, and only
    /// where one of these names it.
    pub members: &'s [Ix],
    /// The review queue, with the command that settles each flag.
    pub queue: Vec<(Ix, String)>,
    pub tallies: BTreeMap<Ix, Tally>,
    pub body: &'s (dyn Fn(Ix) -> String + Sync),
}

pub fn render(source: &Source<'_>) -> io::Result<String> {
    let index = Index::of(source);
    let ids: HashMap<_, _> = source.members.iter().copied().zip(index.ids()).collect();
    let block = |members: &[Ix]| {
        let details: Vec<_> = members.iter().map(|ix| Details::of(source, *ix, &ids)).collect();
        serde_json::to_string(&details)
    };
    let details: Vec<_> = source.members.par_chunks(BLOCK).map(block).collect::<Result<_, _>>()?;
    html::assemble(&serde_json::to_string(&index)?, &details)
}
