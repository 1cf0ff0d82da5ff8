//! Which of the fates that a long-running process has found are still true.
//!
//! Most pins are found in their own file, and stay as they are until that file changes. The rest,
//! such as a folder or code that has moved, can be changed by any file, and are looked for each time.

use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use rayon::prelude::*;
use strata_core::model::{CodePin, Fate};

use super::Pinned;
use crate::workdir::{Stat, Workdir};

/// A file that was written within one tick of the file system's clock could be written again and keep
/// its `stat`. No clock's tick is longer than this.
const MAX_TICK: Duration = Duration::from_secs(2);

/// The files whose pins were all found in place, each with its `stat` at the time.
#[derive(Default)]
pub struct UnchangedFiles {
    files: HashMap<String, Stat>,
    /// How many pins those files have.
    pins: usize,
}

impl UnchangedFiles {
    /// Notes the files behind `fates`, each of which was found or checked after `started`.
    pub fn note(&mut self, workdir: &Workdir, fates: &HashMap<CodePin, Fate>, started: SystemTime) {
        if fates.len() == self.pins {
            return;
        }
        // For each file, how many pins it has, or nothing if one of them is not in place.
        let mut in_place: HashMap<String, Option<usize>> = HashMap::default();
        for (pin, fate) in fates {
            let Some(Pinned { anchor, print }) = Pinned::of(pin) else { continue };
            let is_in_place =
                !print.is_area && fate.place().is_some_and(|now| now.path == anchor.path);
            let count = in_place.entry(anchor.path).or_insert(Some(0));
            *count = count.filter(|_| is_in_place).map(|count| count + 1);
        }
        *self = Self::default();
        for (path, count) in in_place {
            if let Some(count) = count
                && let Some(stat) = stat_of(workdir, &path)
                && stat.last_changed() + MAX_TICK < started
            {
                self.files.insert(path, stat);
                self.pins += count;
            }
        }
    }

    /// Removes the fates that may no longer be true, and says whether there were any.
    pub fn forget_changed(
        &mut self,
        workdir: &Workdir,
        fates: &mut HashMap<CodePin, Fate>,
    ) -> bool {
        let files: Vec<(&String, &Stat)> = self.files.iter().collect();
        let changed: Vec<String> = files
            .into_par_iter()
            .with_min_len(128)
            .filter(|(path, stat)| stat_of(workdir, path) != Some(**stat))
            .map(|(path, _)| path.clone())
            .collect();
        if changed.is_empty() && fates.len() == self.pins {
            return false;
        }
        for path in changed {
            self.files.remove(&path);
        }
        let is_unchanged = |pin: Pinned| self.files.contains_key(&pin.anchor.path);
        fates.retain(|pin, _| Pinned::of(pin).is_some_and(is_unchanged));
        self.pins = fates.len();
        true
    }
}

fn stat_of(workdir: &Workdir, path: &str) -> Option<Stat> {
    workdir.root.join(path).metadata().ok().as_ref().map(Stat::of)
}
