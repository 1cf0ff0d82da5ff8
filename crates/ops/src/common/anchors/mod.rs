//! What has become of the code that entries are anchored to.

mod following;
mod pinning;
mod today;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;
use strata_code::anchor::{Area, Pinned};
use strata_code::codebase::Codebase;
use strata_core::corpus::{Corpus, Ix};
use strata_core::model::{Anchor, CodePin, Entry, Fate};
use strata_core::sweep::{Drift, Drifted};

pub use self::pinning::with_anchors;
pub use self::today::{CodeState, CodeToday};
use crate::View;
use crate::store::Project;

/// What has become of each pin in one scope. No write changes code, so a draft asks only once.
pub type Fates = HashMap<CodePin, Fate>;

/// The pins that count: one whose anchor was deleted by hand does not.
pub fn pins(entry: &Entry) -> impl Iterator<Item = &CodePin> {
    entry.code_pins.iter().filter(|pin| entry.anchors.contains(&pin.anchor))
}

/// The entries whose code is not as it was pinned. It adds to `fates` the pins that it has not
/// seen before. Both slices have an item for each scope.
pub fn drift(corpus: &Corpus, projects: &[Arc<Project>], fates: &mut [Fates]) -> Drift {
    let is_watched = |ix: &Ix| !corpus[*ix].code_pins.is_empty() && !corpus.has_ended(*ix);
    let anchored: Vec<Ix> = corpus.par_all().filter(is_watched).collect();
    let mut drift = Drift::default();
    for entries in anchored.chunk_by(|a, b| corpus.scope_of(*a) == corpus.scope_of(*b)) {
        let scope = corpus.scope_of(entries[0]);
        let fates = &mut fates[scope];
        let all_pins = || {
            let of_entry = |&ix: &Ix| pins(&corpus[ix]).map(move |pin| (ix, pin));
            entries.par_iter().with_min_len(512).flat_map_iter(of_entry)
        };

        let unseen: Vec<&CodePin> =
            all_pins().map(|(_, pin)| pin).filter(|pin| !fates.contains_key(pin)).collect();
        if !unseen.is_empty() {
            let found = projects[scope].codebase().fates(&unseen);
            fates.extend(unseen.into_iter().cloned().zip(found));
        }
        let config = &projects[scope].config;
        let drifted = |(ix, pin)| Some((ix, Drifted::of(&corpus[ix], pin, &fates[pin], config)?));
        for (ix, drifted) in all_pins().filter_map(drifted).collect::<Vec<_>>() {
            drift.add(ix, drifted);
        }
    }
    drift
}

impl View {
    /// The project's own code, in the same version as its entries.
    pub fn codebase(&self) -> Codebase {
        self.project().codebase()
    }

    /// Each pin of an entry that has not ended, and what has become of its code.
    pub fn code_of(&self, ix: Ix) -> impl Iterator<Item = (&CodePin, &Fate)> {
        let fates = &self.fates[self.corpus.scope_of(ix)];
        pins(&self.corpus[ix]).filter_map(|pin| Some((pin, fates.get(pin)?)))
    }

    /// Where the code of one of the project's entries lies today, also if it has ended and is not watched.
    pub fn places_today(&self, ix: Ix) -> Vec<String> {
        let fates = self.codebase().fates(&Vec::from_iter(pins(&self.corpus[ix])));
        fates.iter().filter_map(Fate::place).map(Anchor::to_string).collect()
    }

    /// An entry's anchors whose code is nowhere to be found.
    pub fn lost_anchors(&self, ix: Ix) -> impl Iterator<Item = &str> {
        let lost = self.code_of(ix).filter(|(_, fate)| **fate == Fate::Lost);
        lost.map(|(pin, _)| pin.anchor.as_str())
    }

    /// The paths that the project's pinned anchors name, or that their code has moved to.
    pub fn anchored_paths(&self) -> impl Iterator<Item = String> {
        let mut paths = std::collections::BTreeSet::new();
        for (pin, fate) in self.corpus.own().flat_map(|ix| self.code_of(ix)) {
            paths.extend(Pinned::of(pin).map(|pinned| pinned.anchor.path));
            paths.extend(fate.place().map(|now| now.path.clone()));
        }
        paths.into_iter()
    }

    /// The files that the project's folders, globs and patterns hold at present.
    pub fn area_files(&self) -> Vec<String> {
        let pins = self.corpus.own().flat_map(|ix| self.code_of(ix)).map(|(pin, _)| pin);
        let areas: foldhash::HashSet<&CodePin> = pins.filter(|pin| pin.print.is_area).collect();
        let mut paths = Vec::new();
        for area in areas.into_iter().filter_map(|pin| Area::new(&Pinned::of(pin)?.anchor).ok()) {
            let files = self.codebase().files_under(area.anchor.base());
            paths.extend(files.into_iter().map(|file| file.path).filter(|path| area.holds(path)));
        }
        paths
    }

    /// The project's entries that are anchored at, in or above one of some project paths, wherever
    /// their code has moved. Those that name a file come before those that name a whole area.
    pub fn anchored_at(&self, paths: &[String]) -> Vec<Ix> {
        let (mut in_a_file, mut in_an_area) = (Vec::new(), Vec::new());
        for ix in self.corpus.own().filter(|ix| !self.corpus[*ix].anchors.is_empty()) {
            let written =
                self.corpus[ix].anchors.iter().filter_map(|text| Anchor::parse(text).ok());
            let moved = self.code_of(ix).filter_map(|(_, fate)| fate.place().cloned());
            let anchors: Vec<Anchor> = written.chain(moved).collect();

            let is_inside = |anchor: &Anchor| {
                paths.iter().any(|path| Path::new(&anchor.path).starts_with(path))
            };
            if anchors.iter().any(is_inside) {
                in_a_file.push(ix);
            } else if anchors.iter().any(|anchor| covers_any(anchor, paths)) {
                in_an_area.push(ix);
            }
        }
        [self.by_id(in_a_file), self.by_id(in_an_area)].concat()
    }
}

fn covers_any(anchor: &Anchor, paths: &[String]) -> bool {
    // Compiling a glob is slow, so first see whether its folder is even on the way.
    paths.iter().any(|path| Path::new(path).starts_with(anchor.base()))
        && Area::new(anchor).is_ok_and(|area| paths.iter().any(|path| area.holds(path)))
}
