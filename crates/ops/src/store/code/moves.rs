//! Looks for code that has left its file. It goes by content alone, so it needs no history.

use std::ffi::OsStr;
use std::path::Path;

use foldhash::HashSet;
use rayon::prelude::*;
use strata_code::anchor::{Fate, Format, Pinned, Search};
use strata_code::workdir::{Memo, key_of};
use strata_core::model::Part;

use super::{CodeFile, Codebase};

/// In a larger project a twin is looked for only nearby, so that filing an entry stays quick.
const MAX_FILES_FOR_TWINS: usize = 1_000;

/// What a file shares with the one that is gone, likeliest first. Most moves are found before many files have been read.
#[derive(Clone, Copy)]
enum Round {
    Name,
    Folder,
    Type,
}

/// What two paths must share for one round to look in one for the code of the other.
#[derive(PartialEq, Eq, Hash)]
enum Trait<'a> {
    NameAndType(Option<&'a OsStr>, Option<&'a OsStr>),
    NameAndFolder(Option<&'a OsStr>, Option<&'a Path>),
    Folder(Option<&'a Path>),
    Extension(Option<&'a OsStr>),
    Family(Format),
}

impl Round {
    fn traits(self, path: &str) -> [Option<Trait<'_>>; 2] {
        let family = Format::of(path).map(Format::family);
        let path = Path::new(path);
        let (name, extension, folder) = (path.file_stem(), path.extension(), path.parent());
        match self {
            Self::Name => [
                Some(Trait::NameAndType(name, extension)),
                Some(Trait::NameAndFolder(name, folder)),
            ],
            Self::Folder => [Some(Trait::Folder(folder)), None],
            Self::Type => [Some(Trait::Extension(extension)), family.map(Trait::Family)],
        }
    }

    fn links(self, old: &str, new: &str) -> bool {
        let new = self.traits(new);
        self.traits(old).iter().any(|shared| shared.is_some() && new.contains(shared))
    }

    fn purpose(self) -> &'static str {
        match self {
            Self::Name => "moves by name",
            Self::Folder => "moves by folder",
            Self::Type => "moves by type",
        }
    }
}

impl Codebase<'_> {
    pub(super) fn follow_moves(
        &self,
        memo: &Memo<'_>,
        mut strays: Vec<(usize, &Pinned)>,
        fates: &mut [Fate],
    ) {
        strays.retain(|(_, pin)| !pin.print.has_twin);
        if strays.is_empty() {
            return;
        }
        let files = self.files_under("");
        for round in [Round::Name, Round::Folder, Round::Type] {
            let pins: Vec<&Pinned> = strays.iter().map(|(_, pin)| *pin).collect();
            for (at, fate) in self.search_round(memo, round, &files, &pins) {
                let known = &mut fates[strays[at].0];
                if *known == Fate::Lost || fate.is_same() && !known.is_same() {
                    *known = fate;
                }
            }
            // A nearby symbol that only has the same name gives way to an exact copy further off.
            strays.retain(|(nth, pin)| match fates[*nth] {
                Fate::Same(_) => false,
                Fate::Changed(_) => matches!(pin.anchor.part, Part::Symbol(_)),
                Fate::Lost => true,
            });
        }
    }

    /// The places in `pins` of the symbols that another file has too, with the very same code.
    pub(super) fn twins(&self, pins: &[&Pinned]) -> HashSet<usize> {
        let mut twins = HashSet::default();
        if pins.is_empty() {
            return twins;
        }
        // The memo is not saved, or these answers would push out those that every read needs.
        let (files, memo) = (self.files_under(""), self.memo());
        let rounds: &[Round] = match files.len() {
            ..=MAX_FILES_FOR_TWINS => &[Round::Type],
            _ => &[Round::Name, Round::Folder],
        };
        for round in rounds {
            for (at, fate) in self.search_round(&memo, *round, &files, pins) {
                if matches!(fate, Fate::Same(place) if place.path != pins[at].anchor.path) {
                    twins.insert(at);
                }
            }
        }
        twins
    }

    /// Each sighting, by the pin's place in `pins`, in the order of the files.
    fn search_round(
        &self,
        memo: &Memo<'_>,
        round: Round,
        files: &[CodeFile],
        pins: &[&Pinned],
    ) -> Vec<(usize, Fate)> {
        let wanted: HashSet<Trait<'_>> =
            pins.iter().flat_map(|pin| round.traits(&pin.anchor.path)).flatten().collect();
        let (search, question) = (Search::new(pins), key_of(pins));

        let search_file = |file: &CodeFile| {
            if !round.traits(&file.path).iter().flatten().any(|shared| wanted.contains(shared)) {
                return None;
            }
            self.learn(memo, file, round.purpose(), question, |bytes| {
                let mut found = search.moved_to(&file.path, bytes);
                found.retain(|(at, _)| round.links(&pins[*at].anchor.path, &file.path));
                found
            })
        };
        files.par_iter().filter_map(search_file).flatten_iter().collect()
    }
}
