//! Rules out most of many pinned regions in a few passes over a file. Looking for each in turn
//! would take as many passes as there are regions.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use strata_core::model::{CodePrint, Hashing, Run};

use super::readings::Readings;

#[derive(Default)]
pub struct Sieve {
    whole_files: BTreeMap<Hashing, HashMap<Run, Vec<usize>>>,
    /// By the rule and the length of a landmark, of which there are few, and then by its hash.
    landmarks: BTreeMap<(Hashing, u32), HashMap<u64, Vec<Role>>>,
}

/// What a landmark is to the region with this number.
enum Role {
    /// The start of this code.
    Head(usize, Run),
    Before(usize),
    After(usize),
}

/// The numbers of the regions that are worth a closer look.
#[derive(Default)]
pub struct Sifted {
    /// Their code is in the file.
    pub present: HashSet<usize>,
    /// Both of their neighbours are, so they may stand there with an edit.
    pub surrounded: HashSet<usize>,
}

impl Sieve {
    pub fn add(&mut self, nth: usize, print: &CodePrint) {
        let Some(place) = print.place else {
            self.whole_files
                .entry(print.hashing)
                .or_default()
                .entry(print.code)
                .or_default()
                .push(nth);
            return;
        };
        for (landmark, role) in [
            (place.head, Role::Head(nth, print.code)),
            (place.before, Role::Before(nth)),
            (place.after, Role::After(nth)),
        ] {
            let of_length = self.landmarks.entry((print.hashing, landmark.tokens)).or_default();
            of_length.entry(landmark.hash).or_default().push(role);
        }
    }

    pub fn sift(&self, file: &Readings<'_>) -> Sifted {
        let mut present: HashSet<usize> = HashSet::default();
        for (hashing, by_code) in &self.whole_files {
            present.extend(by_code.get(&file.source(*hashing).whole()).into_iter().flatten());
        }
        let (mut preceded, mut followed) = (HashSet::default(), HashSet::default());

        for ((hashing, length), by_hash) in &self.landmarks {
            let tokens = &file.source(*hashing).0;
            for (start, hash) in tokens.windows(*length, CodePrint::LANDMARK_BITS).enumerate() {
                let Some(roles) = by_hash.get(&hash) else { continue };
                for role in roles {
                    match *role {
                        Role::Head(nth, code) => {
                            let end = tokens.len().min(start + code.tokens as usize);
                            if tokens.run(start..end, CodePrint::CODE_BITS) == code {
                                present.insert(nth);
                            }
                        }
                        Role::Before(nth) => _ = preceded.insert(nth),
                        Role::After(nth) => _ = followed.insert(nth),
                    }
                }
            }
        }
        Sifted { present, surrounded: preceded.intersection(&followed).copied().collect() }
    }
}
