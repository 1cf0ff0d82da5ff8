//! Anchored code in a snapshot: pinning it, and finding what has become of it.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::Files;
use crate::pure::anchor::{Sighting, Source};
use crate::pure::error::{Error, Result};
use crate::pure::model::{Anchor, CodePin, CodePrint};
use crate::pure::syntax::MAX_ENTRY_BYTES;

/// Pinned code, and where it now lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Same(Anchor),
    Changed(Anchor),
    Lost,
}

impl Fate {
    pub fn place(&self) -> Option<&Anchor> {
        match self {
            Self::Same(anchor) | Self::Changed(anchor) => Some(anchor),
            Self::Lost => None,
        }
    }

    pub fn is_same(&self) -> bool {
        matches!(self, Self::Same(_))
    }

    fn of(sighting: Sighting, path: &str) -> Self {
        match sighting {
            Sighting::Same(lines) => Self::Same(Anchor { path: path.into(), lines }),
            Sighting::Changed(lines) => Self::Changed(Anchor { path: path.into(), lines }),
            Sighting::Lost => Self::Lost,
        }
    }
}

pub fn print(files: &dyn Files, anchor: &Anchor) -> Result<CodePrint> {
    let refusal = |why: &str| {
        Error::new(format!("cannot pin the anchor {anchor}: {why}"))
            .help("name a file or lines of one, from the folder of strata.toml")
    };
    let bytes =
        files.bytes(&anchor.path).map_err(|_| refusal("there is no such file in the project"))?;
    if bytes.len() > MAX_ENTRY_BYTES {
        return Err(refusal("the file is larger than 4 MiB"));
    }
    let length = bytes.split_inclusive(|byte| *byte == b'\n').count();
    if anchor.lines.is_some_and(|lines| lines.last as usize > length) {
        return Err(refusal(&format!("the file ends at line {length}")));
    }
    Source::new(&anchor.path, &bytes)
        .print(anchor.lines)
        .ok_or_else(|| refusal("there is no code on those lines"))
}

/// A pin that is being looked for, and its place among those asked about.
type Sought = (usize, Anchor, CodePrint);

/// The fate of each pin, in their order. Each file is read once.
pub fn fates(files: &dyn Files, pins: &[&CodePin]) -> Vec<Fate> {
    let mut by_file: BTreeMap<String, Vec<Sought>> = BTreeMap::new();
    for (nth, pin) in pins.iter().enumerate() {
        if let Ok(anchor) = Anchor::parse(&pin.anchor) {
            by_file.entry(anchor.path.clone()).or_default().push((nth, anchor, pin.print));
        }
    }
    let look = |(path, sought): (String, Vec<Sought>)| match source(files, &path) {
        Some(source) => {
            let fate = |(nth, anchor, print): Sought| {
                (nth, Fate::of(source.find(&print, anchor.lines), &path))
            };
            (sought.into_iter().map(fate).collect(), Vec::new())
        }
        None => (Vec::new(), sought),
    };
    let (found, homeless): (Vec<Vec<_>>, Vec<Vec<_>>) = by_file.into_par_iter().map(look).unzip();
    let mut fates = vec![Fate::Lost; pins.len()];
    found.into_iter().flatten().for_each(|(nth, fate)| fates[nth] = fate);
    follow_renames(files, homeless.concat(), &mut fates);
    fates
}

fn source(files: &dyn Files, path: &str) -> Option<Source> {
    let bytes = files.bytes(path).ok().filter(|bytes| bytes.len() <= MAX_ENTRY_BYTES)?;
    Some(Source::new(path, &bytes))
}

/// Looks for the code of files that are gone by content alone, so that it needs no history: in
/// files of the same name, then in the same folder, then in all of the same type.
fn follow_renames(files: &dyn Files, mut sought: Vec<Sought>, fates: &mut [Fate]) {
    if sought.is_empty() {
        return;
    }
    let mut paths = files.paths();
    paths.sort_unstable();
    for round in 0..3 {
        let search = |path: &String| {
            let wanted = sought
                .iter()
                .filter(|(_, old, _)| likeness(old.path.as_ref(), path.as_ref()) == Some(round));
            let mut wanted = wanted.peekable();
            let source = wanted.peek().and_then(|_| source(files, path))?;
            let fate = |(nth, old, print): &Sought| {
                (*nth, Fate::of(source.recognise(print, old.lines), path))
            };
            Some(wanted.map(fate).filter(|(_, fate)| *fate != Fate::Lost).collect::<Vec<_>>())
        };
        for (nth, fate) in paths.par_iter().filter_map(search).flatten_iter().collect::<Vec<_>>() {
            if fates[nth] == Fate::Lost || fate.is_same() && !fates[nth].is_same() {
                fates[nth] = fate;
            }
        }
        sought.retain(|(nth, ..)| fates[*nth] == Fate::Lost);
    }
}

fn likeness(old: &Path, new: &Path) -> Option<u8> {
    let (same_type, same_folder) =
        (old.extension() == new.extension(), old.parent() == new.parent());
    match old.file_stem() == new.file_stem() {
        true if same_type || same_folder => Some(0),
        _ if same_folder => Some(1),
        _ => same_type.then_some(2),
    }
}
