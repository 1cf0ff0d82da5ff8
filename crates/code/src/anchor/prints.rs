//! Pinning anchors as the code is now.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;
use strata_core::error::{Error, Result};
use strata_core::model::{Anchor, CodePrint, Part, Run};

use super::{Area, prints_in};
use crate::codebase::{Codebase, File};
use crate::git::Unread;
use crate::workdir::{Memo, key_of};

const NO_FILE: &str = "there is no such file in the project";
const OUT_OF_REACH: &str = "there is no such file in the project that can be read";

/// The print of an area, which is the sum over its files.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    all: Run,
    /// The first release left out the files that an ignore rule matches, even those that Git tracks.
    without_ignored: Run,
    /// Whether one of the files is out of reach.
    pub is_unseen: bool,
}

impl Sum {
    pub fn matches(&self, pinned: Run) -> bool {
        pinned == self.all || pinned == self.without_ignored
    }
}

impl Codebase {
    /// The print of each anchor's code as it is now. Each file is parsed once.
    pub fn prints(&self, anchors: &[&Anchor]) -> Vec<Result<CodePrint>> {
        let mut prints = vec![Err(Error::new(NO_FILE)); anchors.len()];
        let mut by_file: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        let mut areas = Vec::new();
        for (nth, anchor) in anchors.iter().enumerate() {
            match anchor.part {
                Part::Pattern(_) => areas.push(nth),
                _ => by_file.entry(&anchor.path).or_default().push(nth),
            }
        }

        let files = self.files_at(&by_file);
        let in_file = |file: &File| {
            let numbers = by_file.get(file.path.as_str()).cloned().unwrap_or_default();
            let anchors: Vec<&Anchor> = numbers.iter().map(|nth| anchors[*nth]).collect();
            let prints = match self.read(file) {
                Ok(bytes) => prints_in(&anchors, &file.path, &bytes),
                Err(Unread::TooLarge) => {
                    vec![Err(Error::new("the file is larger than 4 MiB")); anchors.len()]
                }
                Err(Unread::OutOfReach) => vec![Err(Error::new(OUT_OF_REACH)); anchors.len()],
            };
            numbers.into_iter().zip(prints)
        };
        for (nth, print) in files.par_iter().flat_map_iter(in_file).collect::<Vec<_>>() {
            prints[nth] = print;
        }

        // A path that is no file may be a folder or a glob.
        for file in &files {
            by_file.remove(file.path.as_str());
        }
        areas.extend(
            by_file.into_values().flatten().filter(|nth| anchors[*nth].part == Part::Whole),
        );
        let area_anchors: Vec<&Anchor> = areas.iter().map(|nth| anchors[*nth]).collect();
        for (nth, print) in areas.iter().zip(self.area_prints(&area_anchors)) {
            prints[*nth] = print;
        }
        prints
    }

    fn area_prints(&self, anchors: &[&Anchor]) -> Vec<Result<CodePrint>> {
        if anchors.is_empty() {
            return Vec::new();
        }
        let print = |(anchor, sum): (&&Anchor, Option<Sum>)| {
            Area::new(anchor)?.check_pattern()?;
            match sum {
                None => Err(Error::new(NO_FILE)),
                Some(Sum { is_unseen: true, .. }) => {
                    Err(Error::new("some of its files cannot be read"))
                }
                Some(sum) => Ok(CodePrint { is_area: true, ..CodePrint::of(sum.all) }),
            }
        };
        anchors.iter().zip(self.area_sums(&self.memo(), "new areas", anchors)).map(print).collect()
    }

    /// Each file of an area, and its share of the area's print.
    pub fn shares(&self, area: &Area) -> Vec<(File, Run)> {
        let mut files = self.files_under(area.anchor.base());
        files.retain(|file| area.holds(&file.path));
        let memo = self.memo();
        let with_share = |file: File| {
            let share = |bytes: &[u8]| area.print_of(&file.path, bytes);
            let share =
                self.learn(&memo, &file, &area.anchor, 0, share).unwrap_or_else(|_| share(b""));
            (file, share)
        };
        files.into_par_iter().map(with_share).collect()
    }

    /// The sum over each area's files, or `None` where it has no file.
    pub(super) fn area_sums(
        &self,
        memo: &Memo,
        purpose: &str,
        anchors: &[&Anchor],
    ) -> Vec<Option<Sum>> {
        let mut areas: HashMap<&Anchor, Option<Area>> = HashMap::default();
        let mut listings: HashMap<&str, Vec<File>> = HashMap::default();
        for &anchor in anchors {
            areas.entry(anchor).or_insert_with(|| Area::new(anchor).ok());
            listings.entry(anchor.base()).or_insert_with(|| self.files_under(anchor.base()));
        }

        // Areas may overlap, so gather those of each file, and read the file once for all of them.
        let mut by_file: HashMap<&str, (&File, Vec<&Area>)> = HashMap::default();
        let mut in_order: Vec<&Area> = areas.values().flatten().collect();
        in_order.sort_by_cached_key(|area| area.anchor.to_string());
        for area in in_order {
            for file in listings[area.anchor.base()].iter().filter(|file| area.holds(&file.path)) {
                by_file.entry(&file.path).or_insert((file, Vec::new())).1.push(area);
            }
        }
        let by_file: Vec<(&File, Vec<&Area>)> = by_file.into_values().collect();
        let shares_of = |(file, areas): &(&File, Vec<&Area>)| {
            let question = key_of(areas.iter().map(|area| &area.anchor).collect::<Vec<_>>());
            let shares = |bytes: &[u8]| -> Vec<Run> {
                areas.iter().map(|area| area.print_of(&file.path, bytes)).collect()
            };
            match self.learn(memo, file, purpose, question, shares) {
                // A file that is too large to read still counts by its name.
                Err(Unread::TooLarge) => Some(shares(b"")),
                learned => learned.ok(),
            }
        };
        let shares: Vec<Option<Vec<Run>>> = by_file.par_iter().map(shares_of).collect();

        let mut sums: HashMap<&Anchor, Sum> = HashMap::default();
        for ((file, areas), shares) in by_file.iter().zip(shares) {
            for (nth, area) in areas.iter().enumerate() {
                let sum = sums.entry(&area.anchor).or_default();
                let share = shares.as_ref().map_or(Run::default(), |shares| shares[nth]);
                sum.is_unseen |= shares.is_none();
                sum.all = sum.all.plus(share);
                if !file.is_ignored() {
                    sum.without_ignored = sum.without_ignored.plus(share);
                }
            }
        }
        anchors.iter().map(|anchor| sums.get(anchor).copied()).collect()
    }
}
