//! What has become of each pin. A file is read once for all pins, and not at all if it is unchanged.

use std::collections::BTreeMap;

use rayon::prelude::*;
use strata_core::model::{CodePin, Fate, Part};

use super::prints::Sum;
use super::{Pinned, fates_in_own_file, moves, weigh_changes};
use crate::codebase::{Codebase, File};
use crate::git::Unread;
use crate::workdir::{Memo, key_of};

/// A pin with its place among those that were asked about.
pub(super) type Numbered<'p> = (usize, &'p Pinned);

impl Codebase {
    /// The fate of each pin, in their order.
    pub fn fates(&self, pins: &[&CodePin]) -> Vec<Fate> {
        let parse = || pins.par_iter().with_min_len(512).map(|pin| Pinned::of(pin)).collect();
        let (parsed, memo): (Vec<Option<Pinned>>, _) = rayon::join(parse, || self.memo());
        let numbered =
            parsed.iter().enumerate().filter_map(|(nth, pin)| Some((nth, pin.as_ref()?)));
        let (areas, in_files): (Vec<_>, Vec<_>) = numbered.partition(|(_, pin)| pin.print.is_area);

        let mut fates = vec![Fate::Lost; pins.len()];
        let strays = self.look_in_own_files(&memo, "own pins", &in_files, &mut fates);
        moves::follow(self, &memo, &strays, &mut fates);

        let anchors: Vec<_> =
            areas.iter().map(|(_, pin)| (&pin.anchor, pin.print.hashing)).collect();
        for ((nth, pin), sum) in areas.iter().zip(self.area_sums(&memo, "areas", &anchors)) {
            fates[*nth] = match sum {
                Some(Sum { is_unseen: true, .. }) => Fate::Unseen,
                Some(sum) if !sum.matches(pin.print.code) => Fate::Changed(pin.anchor.clone()),
                Some(Sum { is_partial: true, .. }) => Fate::Unseen,
                Some(_) => Fate::Same(pin.anchor.clone()),
                None if self.is_out_of_sight(pin.anchor.base()) => Fate::Unseen,
                None => Fate::Lost,
            };
        }
        fates
    }

    /// Returns the pins whose code may now be in another file.
    pub(super) fn look_in_own_files<'p>(
        &self,
        memo: &Memo,
        purpose: &str,
        pins: &[Numbered<'p>],
        fates: &mut [Fate],
    ) -> Vec<Numbered<'p>> {
        let mut by_file: BTreeMap<&str, Vec<Numbered<'p>>> = BTreeMap::new();
        for &(nth, pin) in pins {
            by_file.entry(&pin.anchor.path).or_default().push((nth, pin));
        }
        let files = self.files_at(&by_file);
        let look = |file: &File| -> Vec<Fate> {
            let pins: Vec<&Pinned> =
                by_file[file.path.as_str()].iter().map(|(_, pin)| *pin).collect();
            let work = |bytes: &[u8]| {
                let mut fates = fates_in_own_file(&pins, &file.path, bytes);
                weigh_changes(&pins, &mut fates, &file.path, bytes);
                fates
            };
            match self.learn(memo, file, purpose, key_of(&pins), work) {
                Ok(fates) => fates,
                // It was not so large when it was pinned.
                Err(Unread::TooLarge) => {
                    pins.iter().map(|pin| Fate::Changed(pin.anchor.clone())).collect()
                }
                Err(Unread::OutOfReach) => vec![Fate::Unseen; pins.len()],
            }
        };
        let found: Vec<Vec<Fate>> = files.par_iter().map(look).collect();

        let mut strays = Vec::new();
        for (file, found) in files.iter().zip(found) {
            let numbered = by_file.remove(file.path.as_str()).unwrap_or_default();
            for ((nth, pin), fate) in numbered.into_iter().zip(found) {
                if fate == Fate::Lost && matches!(pin.anchor.part, Part::Symbol(_)) {
                    strays.push((nth, pin));
                }
                fates[nth] = fate;
            }
        }
        // What is left are the pins of files that are not listed.
        for (path, numbered) in by_file {
            if self.is_out_of_sight(path) {
                numbered.iter().for_each(|(nth, _)| fates[*nth] = Fate::Unseen);
            } else {
                strays.extend(numbered);
            }
        }
        strays
    }
}
