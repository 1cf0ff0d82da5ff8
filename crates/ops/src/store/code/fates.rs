//! What has become of each pin. A file is read once for all pins, and not at all if it is unchanged.

use std::collections::BTreeMap;

use rayon::prelude::*;
use strata_code::anchor::{Fate, Pinned, fates_in_own_file};
use strata_code::workdir::{Memo, key_of};
use strata_core::model::{CodePin, Part};

use super::Codebase;

impl Codebase<'_> {
    /// The fate of each pin, in their order.
    pub fn fates(&self, pins: &[&CodePin]) -> Vec<Fate> {
        let parse = || pins.par_iter().with_min_len(512).map(|pin| Pinned::of(pin)).collect();
        let (parsed, memo): (Vec<Option<Pinned>>, _) = rayon::join(parse, || self.memo());
        let numbered =
            parsed.iter().enumerate().filter_map(|(nth, pin)| Some((nth, pin.as_ref()?)));
        let (areas, in_files): (Vec<_>, Vec<_>) = numbered.partition(|(_, pin)| pin.print.is_area);

        let mut fates = vec![Fate::Lost; pins.len()];
        let strays = self.look_in_own_files(&memo, &in_files, &mut fates);
        self.follow_moves(&memo, strays, &mut fates);

        let anchors: Vec<_> = areas.iter().map(|(_, pin)| &pin.anchor).collect();
        for ((nth, pin), sum) in areas.iter().zip(self.area_sums(&memo, "areas", &anchors)) {
            fates[*nth] = match sum {
                None => Fate::Lost,
                Some(sum) if sum == pin.print.code => Fate::Same(pin.anchor.clone()),
                Some(_) => Fate::Changed(pin.anchor.clone()),
            };
        }
        memo.save();
        fates
    }

    /// Returns the pins whose code may now be in another file.
    fn look_in_own_files<'a>(
        &self,
        memo: &Memo<'_>,
        pins: &[(usize, &'a Pinned)],
        fates: &mut [Fate],
    ) -> Vec<(usize, &'a Pinned)> {
        let mut by_file: BTreeMap<&str, Vec<(usize, &Pinned)>> = BTreeMap::new();
        for &(nth, pin) in pins {
            by_file.entry(&pin.anchor.path).or_default().push((nth, pin));
        }
        let files = self.files_at(&by_file);
        let look = |file: &super::CodeFile| {
            let numbered = by_file.get(file.path.as_str())?;
            let pins: Vec<&Pinned> = numbered.iter().map(|(_, pin)| *pin).collect();
            let work = |bytes: &[u8]| fates_in_own_file(&pins, &file.path, bytes);
            self.learn(memo, file, "own pins", key_of(&pins), work)
        };
        let found: Vec<Option<Vec<Fate>>> = files.par_iter().map(look).collect();

        let mut strays = Vec::new();
        for (file, found) in files.iter().zip(found) {
            let numbered = by_file.remove(file.path.as_str()).unwrap_or_default();
            for ((nth, pin), fate) in numbered.into_iter().zip(found.unwrap_or_default()) {
                if fate == Fate::Lost && matches!(pin.anchor.part, Part::Symbol(_)) {
                    strays.push((nth, pin));
                }
                fates[nth] = fate;
            }
        }
        // What is left are the pins of files that are gone.
        strays.extend(by_file.into_values().flatten());
        strays
    }
}
