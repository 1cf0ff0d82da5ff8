//! Pinning anchors as the code is now.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;
use strata_core::error::{Error, Result};
use strata_core::model::{Anchor, CodePrint, Hashing, Part, Run};

use super::lexer::is_known_text;
use super::readings::Readings;
use super::{Area, prints_in};
use crate::codebase::{Codebase, File};
use crate::git::Unread;
use crate::workdir::{Memo, key_of};

const NO_FILE: &str = "there is no such file in the project";
const TOO_LARGE: &str = "the file is larger than 4 MiB";
const OUT_OF_REACH: &str = "there is no such file in the project that can be read";

/// The print of an area, which is the sum over its files.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    all: Run,
    /// The first release left out the files that an ignore rule matches, even those that Git tracks.
    without_ignored: Run,
    /// Whether one of the files is out of reach.
    pub is_unseen: bool,
    /// Whether a pattern may match in a file that is too large to search.
    pub is_partial: bool,
    /// Whether the anchor names just that file.
    is_too_large: bool,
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
                    vec![Err(Error::new(TOO_LARGE)); anchors.len()]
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
                Some(Sum { is_too_large: true, .. }) => Err(Error::new(TOO_LARGE)),
                Some(sum) => Ok(CodePrint { is_area: true, ..CodePrint::of(sum.all) }),
            }
        };
        let exact: Vec<_> = anchors.iter().map(|anchor| (*anchor, Hashing::Exact)).collect();
        anchors.iter().zip(self.area_sums(&self.memo(), "new areas", &exact)).map(print).collect()
    }

    /// Each file of an area, and its share of the area's print.
    pub fn shares(&self, area: &Area) -> Vec<(File, Run)> {
        let mut files = self.files_under(area.anchor.base());
        files.retain(|file| area.holds(&file.path));
        let memo = self.memo();
        let with_share = |file: File| {
            let share = |bytes: &[u8]| area.print_of(&file.path, bytes);
            let share = self
                .learn(&memo, &file, (&area.anchor, area.hashing), 0, share)
                .unwrap_or_else(|_| share(b""));
            (file, share)
        };
        files.into_par_iter().map(with_share).collect()
    }

    /// The sum over each area's files, or `None` where it has no file.
    pub(super) fn area_sums(
        &self,
        memo: &Memo,
        purpose: &str,
        anchors: &[(&Anchor, Hashing)],
    ) -> Vec<Option<Sum>> {
        let mut areas: HashMap<(&Anchor, Hashing), Option<Area>> = HashMap::default();
        let mut listings: HashMap<&str, Vec<File>> = HashMap::default();
        for &(anchor, hashing) in anchors {
            areas.entry((anchor, hashing)).or_insert_with(|| Area::hashed(anchor, hashing).ok());
            listings.entry(anchor.base()).or_insert_with(|| self.files_under(anchor.base()));
        }

        // Areas may overlap, so gather those of each file, and read the file once for all of them.
        let mut by_file: HashMap<&str, (&File, Vec<&Area>)> = HashMap::default();
        let mut in_order: Vec<&Area> = areas.values().flatten().collect();
        in_order.sort_by_cached_key(|area| (area.anchor.to_string(), area.hashing));
        for area in in_order {
            for file in listings[area.anchor.base()].iter().filter(|file| area.holds(&file.path)) {
                by_file.entry(&file.path).or_insert((file, Vec::new())).1.push(area);
            }
        }
        let by_file: Vec<(&File, Vec<&Area>)> = by_file.into_values().collect();
        let shares_of = |(file, areas): &(&File, Vec<&Area>)| {
            let question =
                key_of(areas.iter().map(|area| (&area.anchor, area.hashing)).collect::<Vec<_>>());
            let shares = |bytes: &[u8]| -> Vec<Run> {
                let readings = Readings::new(&file.path, bytes);
                areas.iter().map(|area| area.share_of(&readings)).collect()
            };
            self.learn(memo, file, purpose, question, shares)
        };
        let shares: Vec<Result<Vec<Run>, Unread>> = by_file.par_iter().map(shares_of).collect();

        let mut sums: HashMap<(&Anchor, Hashing), Sum> = HashMap::default();
        for ((file, areas), shares) in by_file.iter().zip(shares) {
            for (nth, area) in areas.iter().enumerate() {
                let sum = sums.entry((&area.anchor, area.hashing)).or_default();
                let share = match &shares {
                    Ok(shares) => shares[nth],
                    Err(Unread::TooLarge) => {
                        if matches!(area.anchor.part, Part::Pattern(_)) {
                            sum.is_too_large |= area.anchor.path == file.path;
                            sum.is_partial |= sum.is_too_large || is_known_text(&file.path);
                        }
                        // In a folder it still counts by its name.
                        area.print_of(&file.path, b"")
                    }
                    Err(Unread::OutOfReach) => {
                        sum.is_unseen = true;
                        Run::default()
                    }
                };
                sum.all = sum.all.plus(share);
                if !file.is_ignored() || area.hashing == Hashing::Exact {
                    sum.without_ignored = sum.without_ignored.plus(share);
                }
            }
        }
        anchors.iter().map(|anchor| sums.get(anchor).copied()).collect()
    }
}
