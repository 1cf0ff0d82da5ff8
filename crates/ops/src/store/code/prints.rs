//! Pinning anchors as the code is now.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;
use strata_code::anchor::{Area, Pinned, prints_in};
use strata_code::workdir::{Memo, key_of};
use strata_core::error::{Error, Result};
use strata_core::model::{Anchor, CodePrint, Part, Run};

use super::{Audience, CodeFile, Codebase, Disclosure};

const NO_FILE: &str = "there is no such file in the project";

impl Codebase<'_> {
    /// What to pin for each anchor, or why it names no code.
    pub fn pins(&self, anchors: &[&Anchor]) -> Vec<Result<CodePrint>> {
        let mut prints = self.prints(anchors);
        self.mark_twins(anchors, &mut prints);
        let explained = |(print, anchor): (Result<CodePrint>, &&Anchor)| {
            print.map_err(|why| {
                // The help may list the names that the file has.
                let disclosure = Disclosure::new(self.project, Audience::Local);
                let help = match why.help {
                    Some(help) if disclosure.text(&anchor.path, b"").is_ok() => help,
                    _ => format!("write it as {}", Anchor::FORMS),
                };
                Error::new(format!("cannot pin the anchor {anchor}: {}", why.message)).help(help)
            })
        };
        prints.into_iter().zip(anchors).map(explained).collect()
    }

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
        let in_file = |file: &CodeFile| {
            let numbers = by_file.get(file.path.as_str()).cloned().unwrap_or_default();
            let anchors: Vec<&Anchor> = numbers.iter().map(|nth| anchors[*nth]).collect();
            let prints = match self.read(file) {
                Some(bytes) => prints_in(&anchors, &file.path, &bytes),
                None => vec![Err(self.why_unread(file)); anchors.len()],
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

    fn mark_twins(&self, anchors: &[&Anchor], prints: &mut [Result<CodePrint>]) {
        let (mut symbols, mut their_prints) = (Vec::new(), Vec::new());
        for (&anchor, print) in anchors.iter().zip(prints) {
            if let (Part::Symbol(_), Ok(print)) = (&anchor.part, print) {
                symbols.push(Pinned { anchor: anchor.clone(), print: *print });
                their_prints.push(print);
            }
        }
        for twin in self.twins(&symbols.iter().collect::<Vec<_>>()) {
            their_prints[twin].has_twin = true;
        }
    }

    fn why_unread(&self, file: &CodeFile) -> Error {
        match self.project.read(&file.path, 0) {
            Ok(_) => Error::new("the file is larger than 4 MiB"),
            Err(_) => Error::new("there is no such file in the project that can be read"),
        }
    }

    fn area_prints(&self, anchors: &[&Anchor]) -> Vec<Result<CodePrint>> {
        if anchors.is_empty() {
            return Vec::new();
        }
        let memo = self.memo();
        let sums = self.area_sums(&memo, "new areas", anchors);
        memo.save();
        let print = |(anchor, sum): (&&Anchor, Option<Run>)| {
            Area::new(anchor)?.check_pattern()?;
            let sum = sum.ok_or_else(|| Error::new(NO_FILE))?;
            Ok(CodePrint { is_area: true, ..CodePrint::of(sum) })
        };
        anchors.iter().zip(sums).map(print).collect()
    }

    /// Each file of an area, and its share of the area's print.
    pub fn shares(&self, area: &Area) -> Vec<(CodeFile, Run)> {
        let mut files = self.files_under(area.anchor.base());
        files.retain(|file| area.holds(&file.path));
        let (memo, purpose) = (self.memo(), area.anchor.to_string());
        let with_share = |file: CodeFile| {
            let share = |bytes: &[u8]| area.print_of(&file.path, bytes);
            let share = self.learn(&memo, &file, &purpose, 0, share).unwrap_or_else(|| share(b""));
            (file, share)
        };
        let shares = files.into_par_iter().map(with_share).collect();
        memo.save();
        shares
    }

    /// The sum over each area's files, or `None` where it has no file.
    pub(super) fn area_sums(
        &self,
        memo: &Memo<'_>,
        purpose: &str,
        anchors: &[&Anchor],
    ) -> Vec<Option<Run>> {
        let mut areas: HashMap<&Anchor, Option<Area>> = HashMap::default();
        let mut listings: HashMap<&str, Vec<CodeFile>> = HashMap::default();
        for &anchor in anchors {
            areas.entry(anchor).or_insert_with(|| Area::new(anchor).ok());
            listings.entry(anchor.base()).or_insert_with(|| self.files_under(anchor.base()));
        }

        // Areas may overlap, so gather those of each file, and read the file once for all of them.
        let mut by_file: HashMap<&str, (&CodeFile, Vec<&Area>)> = HashMap::default();
        let mut in_order: Vec<&Area> = areas.values().flatten().collect();
        in_order.sort_by_cached_key(|area| area.anchor.to_string());
        for area in in_order {
            for file in listings[area.anchor.base()].iter().filter(|file| area.holds(&file.path)) {
                by_file.entry(&file.path).or_insert((file, Vec::new())).1.push(area);
            }
        }
        let by_file: Vec<(&CodeFile, Vec<&Area>)> = by_file.into_values().collect();
        let shares_of = |(file, areas): &(&CodeFile, Vec<&Area>)| {
            let question = key_of(areas.iter().map(|area| &area.anchor).collect::<Vec<_>>());
            let shares = |bytes: &[u8]| -> Vec<Run> {
                areas.iter().map(|area| area.print_of(&file.path, bytes)).collect()
            };
            // A file that is too large to read still counts by its name.
            self.learn(memo, file, purpose, question, shares).unwrap_or_else(|| shares(b""))
        };
        let shares: Vec<Vec<Run>> = by_file.par_iter().map(shares_of).collect();

        let mut sums: HashMap<&Anchor, Run> = HashMap::default();
        for ((_, areas), shares) in by_file.iter().zip(shares) {
            for (area, share) in areas.iter().zip(shares) {
                let sum = sums.entry(&area.anchor).or_default();
                *sum = sum.plus(share);
            }
        }
        anchors.iter().map(|anchor| sums.get(anchor).copied()).collect()
    }
}
