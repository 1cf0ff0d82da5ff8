//! Follows code that has left its file. It has moved only if the change that removed it also added
//! it, so a copy or a namesake that was already there is no move.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;
use strata_core::model::{Anchor, Fate, Part};
use strata_core::text::paths::extension;

use super::fates::Numbered;
use super::{Format, Pinned, Search, fates_in_own_file, renames};
use crate::codebase::{Codebase, Content, File};
use crate::history::{Edit, History};
use crate::workdir::{Memo, key_of};

/// Code may be moved back and forth, so following it needs an end.
const MAX_MOVES: usize = 20;

/// Fills in the fate of each of `strays` that can be found. The others stay lost.
pub fn follow(codebase: &Codebase, memo: &Memo, strays: &[Numbered<'_>], fates: &mut [Fate]) {
    let _span = tracing::debug_span!("follow moves").entered();
    let (history, pinned) = (History::of(codebase), strays);
    let mut strays: Vec<(usize, Pinned)> =
        strays.iter().map(|(nth, pin)| (*nth, (*pin).clone())).collect();
    let mut untold = Vec::new();
    for _ in 0..MAX_MOVES {
        let mut moved = Vec::new();
        for (commit, removed) in by_removal(&history, &strays) {
            let places =
                commit.map_or(vec![None; removed.len()], |it| places_after(&history, it, &removed));
            for ((nth, pin), place) in removed.into_iter().zip(places) {
                let is_untold = commit.is_none() || history.lacks_some_versions();
                match place {
                    Some(anchor) => {
                        moved.push((nth, Pinned { print: pin.print_in(&anchor.path), anchor }))
                    }
                    None if is_untold && !pin.print.has_twin => untold.push((nth, pin.clone())),
                    None => {}
                }
            }
        }
        let moved: Vec<Numbered<'_>> = moved.iter().map(|(nth, pin)| (*nth, pin)).collect();
        let moved_on = codebase.look_in_own_files(memo, "moved pins", &moved, fates);
        strays = moved_on.into_iter().map(|(nth, pin)| (nth, pin.clone())).collect();
        if strays.is_empty() {
            break;
        }
    }
    look_for_copies(codebase, memo, &untold, fates);

    // A clone with no history flags these, and the choice of a caution may not depend on history.
    for &(nth, pin) in pinned {
        match &fates[nth] {
            Fate::Same(now) if now.symbol() == pin.anchor.symbol() => {}
            Fate::Same(now) | Fate::ChangedElsewhere(now) => {
                fates[nth] = Fate::Changed(now.clone())
            }
            _ => {}
        }
    }
}

/// The files that some code has been in since it was pinned, in order.
pub fn files_visited(history: &History<'_>, mut pin: Pinned) -> Vec<String> {
    let mut paths = Vec::new();
    while paths.len() < MAX_MOVES && !paths.contains(&pin.anchor.path) {
        paths.push(pin.anchor.path.clone());
        let strays = [(0, pin.clone())];
        let Some((Some(commit), removed)) = by_removal(history, &strays).pop_first() else { break };
        let Some(Some(anchor)) = places_after(history, commit, &removed).pop() else { break };
        pin.anchor = anchor;
    }
    paths
}

/// The pins by the commit that took each out of its file, or under `None` where no commit shows that.
fn by_removal<'p>(
    history: &History<'_>,
    strays: &'p [(usize, Pinned)],
) -> BTreeMap<Option<usize>, Vec<Numbered<'p>>> {
    let mut by_file: BTreeMap<&str, Vec<Numbered<'p>>> = BTreeMap::new();
    for (nth, pin) in strays {
        by_file.entry(&pin.anchor.path).or_default().push((*nth, pin));
    }
    let mut by_commit: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (path, in_file) in by_file {
        let pins: Vec<&Pinned> = in_file.iter().map(|(_, pin)| *pin).collect();
        let question = ("has pins", key_of(&pins));
        let which_are_in = |bytes: &[u8]| -> Vec<bool> {
            fates_in_own_file(&pins, path, bytes).iter().map(|fate| *fate != Fate::Lost).collect()
        };
        for (place, &(nth, pin)) in in_file.iter().enumerate() {
            // Lines and whole files leave only when their file does.
            let has_it = |file: &File| {
                !matches!(pin.anchor.part, Part::Symbol(_))
                    || history.learn(file, question, which_are_in).get(place) == Some(&true)
            };
            let commit = history.last_removal(path, pin, has_it).map(|edit| edit.commit);
            by_commit.entry(commit).or_default().push((nth, pin));
        }
    }
    by_commit
}

/// Where one change put the code that it removed.
fn places_after(
    history: &History<'_>,
    commit: usize,
    removed: &[Numbered<'_>],
) -> Vec<Option<Anchor>> {
    let in_renamed_file = |(_, pin): &Numbered<'_>| {
        let deletion = history.edits_to(&pin.anchor.path).find(|edit| edit.commit == commit)?;
        // Where two files were alike, the new one may be the other's.
        let is_its_own =
            |it: &Edit<'_>| history.counterpart(*it).is_some_and(|old| old.path == deletion.path);
        let addition = history.counterpart(deletion).filter(is_its_own)?;
        let file = File::new(addition.path, addition.new?);
        let look =
            |bytes: &[u8]| fates_in_own_file(&[pin], addition.path, bytes).pop()?.place().cloned();
        history.learn(&file, ("renamed", pin), look)
    };
    let mut places: Vec<Option<Anchor>> = removed.par_iter().map(in_renamed_file).collect();

    let unplaced: Vec<usize> = (0..places.len()).filter(|nth| places[*nth].is_none()).collect();
    let pins: Vec<&Pinned> = unplaced.iter().map(|nth| removed[*nth].1).collect();
    let mut added = history.fact(commit, ("added", &pins), || added_by(history, commit, &pins));
    // An exact copy wins over a symbol that only has the same name.
    added.sort_by_key(|(_, fate)| !fate.is_same());
    for (at, fate) in added {
        places[unplaced[at]] = places[unplaced[at]].take().or(fate.place().cloned());
    }

    let unplaced: Vec<usize> = (0..places.len()).filter(|nth| places[*nth].is_none()).collect();
    let pins: Vec<&Pinned> = unplaced.iter().map(|nth| removed[*nth].1).collect();
    let alike = || renames::successors(history, commit, &pins);
    let alike = history.fact(commit, ("alike", &pins), alike);
    for (nth, place) in unplaced.into_iter().zip(alike) {
        places[nth] = place;
    }
    places
}

/// The pins, by their places in `pins`, that a commit brought into a file.
fn added_by(history: &History<'_>, commit: usize, pins: &[&Pinned]) -> Vec<(usize, Fate)> {
    let (search, is_related, question) = (Search::new(pins), relative_of(pins), key_of(pins));
    let added_by = |edit: &Edit<'_>| {
        let found_in = |path: &str, content: Option<Content>| -> Vec<(usize, Fate)> {
            let Some(content) = content else { return Vec::new() };
            history.learn(&File::new(path, content), question, |bytes| search.moved_to(path, bytes))
        };
        let mut found = found_in(edit.path, edit.new);
        if !found.is_empty() {
            // What a renamed file had before was already there too.
            let older = history.counterpart(*edit).unwrap_or(*edit);
            let before = found_in(older.path, older.old);
            let was_there = |at: usize, fate: &Fate| {
                let had_it = |(other, then): &(usize, Fate)| {
                    *other == at && (then.is_same() || !fate.is_same())
                };
                older.path != pins[at].anchor.path && before.iter().any(had_it)
            };
            found.retain(|(at, fate)| !was_there(*at, fate));
        }
        found
    };
    let is_wanted =
        |edit: &&Edit<'_>| is_related(edit.path) && history.codebase.counts_as_code("", edit.path);
    history.edits_in(commit).par_iter().filter(is_wanted).flat_map_iter(added_by).collect()
}

/// Where history cannot tell, a copy anywhere may be the code itself. One that differs raises a flag
/// either way, and is shown as where the code went.
fn look_for_copies(
    codebase: &Codebase,
    memo: &Memo,
    untold: &[(usize, Pinned)],
    fates: &mut [Fate],
) {
    if untold.is_empty() {
        return;
    }
    let pins: Vec<&Pinned> = untold.iter().map(|(_, pin)| pin).collect();
    let (search, is_related, question) = (Search::new(&pins), relative_of(&pins), key_of(&pins));
    let found_in = |file: &File| {
        let look = |bytes: &[u8]| search.moved_to(&file.path, bytes);
        codebase.learn(memo, file, "copies", question, look).unwrap_or_default()
    };
    let files = codebase.all_files().par_iter().filter(|file| is_related(&file.path));
    let mut found: Vec<(usize, Fate)> = files.flat_map_iter(found_in).collect();
    found.sort_by_key(|(_, fate)| !fate.is_same());
    for (at, fate) in found.into_iter().rev() {
        fates[untold[at].0] = match fate {
            Fate::Same(copy) => Fate::PerhapsMoved(copy),
            edited => edited,
        };
    }
}

/// Gives a test of whether a file is of the same type as one that some of the pins were in.
pub(super) fn relative_of(pins: &[&Pinned]) -> impl Fn(&str) -> bool + use<> {
    let type_of = |path: &str| match Format::of(path) {
        Some(format) => key_of(format.family()),
        None => key_of(extension(path)),
    };
    let types: HashSet<u64> = pins.iter().map(|pin| type_of(&pin.anchor.path)).collect();
    move |path| types.contains(&type_of(path))
}
