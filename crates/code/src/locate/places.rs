//! The files that a claim's clues lead to, and how far each way there can be trusted.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use rayon::prelude::*;
use strata_core::model::{Anchor, Part};
use strata_core::syntax::text_of;

use super::clues::Pointer;
use super::{Clues, Reach};
use crate::anchor::Area;
use crate::codebase::{Codebase, File, Paths};
use crate::detectors::symbols::shapes::{is_declaration, is_in_comment, is_own_code};
use crate::engine::Finder;

/// A name that more files than this define says nothing of which one is meant.
const MAX_NAMESAKES: usize = 3;
/// So many places are looked into for one claim. One that has more is about none of them in particular.
const MAX_PLACES: usize = 8;
/// What is left of the trust in a clue that the claim gives only in passing.
pub(super) const IN_PASSING: f32 = 0.6;

/// How a claim leads to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// It is in this anchor of the claim's.
    Anchored(String),
    Source,
    Listed,
    Mentioned,
    Declares(String),
    /// No file declares this name, and only this one has it.
    Uses(String),
}

impl Way {
    fn trust(&self) -> f32 {
        match self {
            Self::Anchored(_) | Self::Source => 0.9,
            Self::Listed | Self::Declares(_) => 0.8,
            Self::Uses(_) => 0.65,
            Self::Mentioned => 0.6,
        }
    }
}

pub(super) struct Place {
    pub anchor: Anchor,
    pub way: Way,
    pub trust: f32,
    /// `None` unless it is a folder or a glob.
    pub files_in_area: Option<usize>,
}

impl Place {
    fn new(anchor: Anchor, way: Way, is_central: bool) -> Self {
        let trust = way.trust() * if is_central { 1.0 } else { IN_PASSING };
        Self { anchor, way, trust, files_in_area: None }
    }
}

/// The files of the project's own code that have a name.
#[derive(Default)]
struct Holders<'c> {
    declaring: Vec<&'c str>,
    using: Vec<&'c str>,
}

/// The places of each claim. A claim that has anchors is led only into those.
pub(super) fn find(codebase: &Codebase, claims: &[Clues], reach: Reach) -> Vec<Vec<Place>> {
    let searches = reach == Reach::Everywhere;
    let pointers = claims.iter().flat_map(|claim| &claim.pointers);
    let anchors = claims.iter().flat_map(|claim| &claim.anchors).map(|(anchor, _)| &anchor.path);
    let paths = pointers.flat_map(|pointer| &pointer.paths).chain(anchors);
    let files = codebase.files_at(&BTreeMap::from_iter(paths.map(|path| (path.as_str(), ()))));
    let is_file = |path: &str| files.binary_search_by(|it| it.path.as_str().cmp(path)).is_ok();
    let all = LazyCell::new(|| Paths::new(codebase.all_files().iter().map(|it| it.path.as_str())));

    let needs_search = |claim: &&Clues| {
        !claim.is_anchored || claim.anchors.iter().any(|(anchor, _)| !is_file(&anchor.path))
    };
    let sought = claims.iter().filter(|claim| searches && needs_search(claim));
    let holders = holders(codebase, sought.flat_map(Clues::identifiers).collect());

    let follow = |pointer: &Pointer| {
        let place = |path: &str| {
            let anchor = Anchor { path: path.into(), part: pointer.part.clone() };
            Place::new(anchor, pointer.way.clone(), pointer.is_central)
        };
        if let Some(path) = pointer.paths.iter().find(|path| is_file(path)) {
            return codebase.counts_as_code("", path).then(|| place(path));
        }
        // A single word, such as the source "Support", means a file only if the project has just that.
        let written = pointer.paths.last().filter(|it| searches && it.contains(['/', '.']))?;
        match all.files_ending_in(written).take(2).collect::<Vec<_>>()[..] {
            [only] => Some(place(only)),
            _ if pointer.way == Way::Mentioned => None,
            _ => as_area(place(written), codebase, &all),
        }
    };
    let places_of = |claim: &Clues| {
        let by_names = by_names(claim, &holders);
        if claim.is_anchored {
            return inside_anchors(claim, &is_file, &by_names);
        }
        most_trusted(claim.pointers.iter().filter_map(follow).chain(by_names).collect())
    };
    claims.iter().map(places_of).collect()
}

fn as_area(place: Place, codebase: &Codebase, all: &Paths<'_>) -> Option<Place> {
    let may_be_one = place.anchor.part == Part::Whole && all.contains(place.anchor.base());
    let area = may_be_one.then(|| Area::new(&place.anchor).ok())??;
    let files = codebase.all_files().iter().filter(|file| area.holds(&file.path)).count();
    (files > 0).then_some(Place { files_in_area: Some(files), ..place })
}

fn by_names(claim: &Clues, holders: &HashMap<&str, Holders<'_>>) -> Vec<Place> {
    let mut places = Vec::new();
    for name in &claim.names {
        for identifier in &name.identifiers {
            let Some(Holders { declaring, using }) = holders.get(identifier.as_str()) else {
                continue;
            };
            let (paths, way) = match (declaring.len(), using.len()) {
                (1..=MAX_NAMESAKES, _) => (declaring, Way::Declares(identifier.clone())),
                (0, 1) => (using, Way::Uses(identifier.clone())),
                _ => continue,
            };
            for path in paths {
                // A document names much of other projects' code, which may have a namesake here.
                let is_borne_out =
                    name.is_central && !declaring.is_empty() && claim.title_has_a_word_of(path);
                let is_central = !claim.is_document || name.is_in_title || is_borne_out;
                let place = Place::new(Anchor::whole(path), way.clone(), is_central);
                places.push(Place { trust: place.trust / paths.len() as f32, ..place });
            }
        }
    }
    places
}

/// Each anchored file, and the files of an anchored folder that define what the claim names.
fn inside_anchors(claim: &Clues, is_file: &dyn Fn(&str) -> bool, by_names: &[Place]) -> Vec<Place> {
    let mut places = Vec::new();
    for (anchor, written) in &claim.anchors {
        let way = Way::Anchored(written.clone());
        if is_file(&anchor.path) {
            places.push(Place::new(anchor.clone(), way, true));
        } else if let Ok(area) = Area::new(anchor) {
            for place in by_names.iter().filter(|place| area.holds(&place.anchor.path)) {
                let (anchor, way) = (place.anchor.clone(), way.clone());
                places.push(Place { anchor, way, trust: place.trust, files_in_area: None });
            }
        }
    }
    most_trusted(places)
}

/// The best way to each of the best places.
fn most_trusted(mut places: Vec<Place>) -> Vec<Place> {
    places.sort_by(|a, b| b.trust.total_cmp(&a.trust));
    let mut seen = BTreeSet::new();
    places.retain(|place| seen.insert(place.anchor.to_string()));
    if places.get(MAX_PLACES).is_some_and(|first_left_out| first_left_out.trust >= 0.5) {
        let is_one_of_many = |place: &&mut Place| place.way != Way::Source;
        places.iter_mut().filter(is_one_of_many).for_each(|place| place.trust *= IN_PASSING);
    }
    places.truncate(MAX_PLACES);
    places
}

/// One pass over the code serves all the names.
fn holders<'c>(codebase: &'c Codebase, names: BTreeSet<&'c str>) -> HashMap<&'c str, Holders<'c>> {
    let mut holders: HashMap<&str, Holders<'_>> = HashMap::default();
    if names.is_empty() {
        return holders;
    }
    let names = Vec::from_iter(names);
    let finder = Finder::new(names.iter().copied());
    let read = |file: &'c File| {
        let bytes = codebase.read(file).unwrap_or_default();
        let text = text_of(&bytes);
        let mut is_declared: BTreeMap<usize, bool> = BTreeMap::new();
        for (nth, span) in finder.find(&text) {
            if !is_in_comment(&text, span.clone()) {
                *is_declared.entry(nth).or_default() |= is_declaration(&text, span);
            }
        }
        (file.path.as_str(), is_declared)
    };
    let own_code = codebase.all_files().par_iter().filter(|file| is_own_code(&file.path));
    for (path, found) in own_code.map(read).collect::<Vec<_>>() {
        for (nth, is_declared) in found {
            let Holders { declaring, using } = holders.entry(names[nth]).or_default();
            if is_declared { declaring.push(path) } else { using.push(path) }
        }
    }
    holders
}
