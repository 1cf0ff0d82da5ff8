//! Finds which file, if any, has each of many words.
//!
//! The last search is remembered. A word that was found is looked for again only when its file
//! changes, and one that was not is looked for only in the files that have changed since.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strata_core::model::Text;
use strata_core::syntax::text_of;
use strata_core::text::paths::is_within;

use super::{Claim, Engine, Finder};
use crate::codebase::{Codebase, File};
use crate::detectors::{Became, Ending, Presence};
use crate::git::Unread;
use crate::languages::is_source_file;
use crate::workdir::{Memo, key_of};

pub struct WordSearch {
    /// No other search may have it, since the results are kept under it.
    pub name: &'static str,
    /// Whether the file at a path is searched.
    pub reads: fn(&str) -> bool,
    /// Whether a word at some place in a file's text counts.
    pub counts: fn(&str, Range<usize>) -> bool,
    /// A component or a module is often known by the name of its file alone.
    pub counts_file_names: bool,
}

/// A hash of a file's path and content.
type FileKey = u64;

/// Today's files, and since when each has been as it is. All searches share it.
pub(super) struct Searched<'a> {
    memo: Memo,
    /// Time is counted in rounds. A new one starts whenever some file has changed.
    round: u32,
    /// In the order of their paths, each with the round in which it was first seen.
    files: Vec<(FileKey, &'a File, u32)>,
    places: HashMap<FileKey, usize>,
}

#[derive(Default, Serialize, Deserialize)]
struct LastSearch {
    round: u32,
    /// The file that has each word, or `None` if no file of that round did.
    words: HashMap<Text, Option<FileKey>>,
}

impl<'a> Searched<'a> {
    fn open(codebase: &'a Codebase, asker: &str) -> Self {
        let memo = Memo::open(&codebase.workdir, "words");
        let slot = key_of((asker, codebase.is_working_tree()));
        let (last_round, mut first_seen): (u32, HashMap<FileKey, u32>) =
            memo.recall(slot, 0).unwrap_or_default();
        let with_round = |file: &'a File| {
            let key = key_of((&file.path, file.content));
            (key, file, first_seen.get(&key).copied().unwrap_or(last_round + 1))
        };
        let files = Vec::from_iter(codebase.all_files().iter().map(with_round));
        let places: HashMap<_, _> = files.iter().map(|(key, ..)| *key).zip(0..).collect();

        let new = Vec::from_iter(files.iter().filter(|(.., round)| *round > last_round));
        let round = last_round + u32::from(!new.is_empty());
        if round > last_round || first_seen.len() > files.len() {
            first_seen.retain(|key, _| places.contains_key(key));
            // A file that may change unnoticed is left out, so that it counts as new the next time too.
            let trusted = new.iter().filter(|(_, file, _)| file.content.can_be_trusted(&memo));
            first_seen.extend(trusted.map(|(key, ..)| (*key, round)));
            memo.remember(slot, 0, &(round, first_seen));
        }
        Self { memo, round, files, places }
    }

    /// The file with a key, if it has been the same since a round.
    fn unchanged_file(&self, key: FileKey, since: u32) -> Option<&'a File> {
        let (_, file, first_seen) = self.files[*self.places.get(&key)?];
        (first_seen <= since).then_some(file)
    }
}

impl<'a> Engine<'a> {
    pub fn search(&self, search: &WordSearch, words: &[&str]) -> Vec<Presence<'a>> {
        self.search_under("", search, words)
    }

    /// Doubts that a thing is gone if the search finds any of the words that `signs` gives for its name.
    pub fn doubt_where_found(
        &self,
        search: &WordSearch,
        claims: &[Claim<'_>],
        fates: &mut [Option<Ending>],
        signs: impl Fn(&str) -> Vec<String>,
    ) {
        let mut sought = Vec::new();
        for (nth, (claim, fate)) in claims.iter().zip(&*fates).enumerate() {
            if let Some(Ending { outcome: Became::Gone, .. }) = fate {
                sought.extend(signs(claim.name()).into_iter().map(|word| (nth, word)));
            }
        }
        let words = Vec::from_iter(sought.iter().map(|(_, word)| word.as_str()));
        for ((nth, _), presence) in sought.iter().zip(self.search(search, &words)) {
            if let Some(fate) = fates[*nth].as_mut().filter(|_| presence != Presence::Absent) {
                fate.outcome = Became::Doubtful;
            }
        }
    }

    pub(super) fn search_under(
        &self,
        folder: &str,
        search: &WordSearch,
        words: &[&str],
    ) -> Vec<Presence<'a>> {
        if words.is_empty() {
            return Vec::new();
        }
        let codebase = self.history.codebase;
        let searched = self.searched.get_or_init(|| Searched::open(codebase, self.asker));
        let slot = key_of((self.asker, codebase.is_working_tree(), search.name, folder));
        let LastSearch { round, words: mut found } =
            searched.memo.recall(slot, 0).unwrap_or_default();
        found.retain(|_, key| key.is_none_or(|key| searched.unchanged_file(key, round).is_some()));
        let files_to_read = |have_changed: bool| {
            let files = searched.files.iter().filter(|(_, file, first_seen)| {
                (*first_seen > round) == have_changed
                    && is_within(&file.path, folder)
                    && (search.reads)(&file.path)
            });
            Vec::from_iter(files.map(|(key, file, _)| (*key, *file)))
        };

        let new: BTreeSet<&str> =
            words.iter().copied().filter(|word| !found.contains_key(*word)).collect();
        let has_news = !new.is_empty() || round < searched.round;
        let missing = found.iter().filter(|(_, key)| key.is_none()).map(|(word, _)| word.clone());
        let sought: Vec<Text> = missing.chain(new.iter().map(|word| Text::from(*word))).collect();
        let mut is_whole = self.find_in(search, &files_to_read(true), &sought, &mut found);
        let sought: Vec<Text> =
            new.into_iter().filter(|word| found[*word].is_none()).map(Text::from).collect();
        if !sought.is_empty() {
            is_whole &= self.find_in(search, &files_to_read(false), &sought, &mut found);
        }

        let presence = |word: &&str| match found[*word] {
            Some(key) => Presence::In(&searched.files[searched.places[&key]].1.path),
            None if is_whole => Presence::Absent,
            None => Presence::Excused,
        };
        let presences = words.iter().map(presence).collect();
        if has_news && is_whole {
            searched.memo.remember(slot, 0, &LastSearch { round: searched.round, words: found });
        }
        presences
    }

    /// Notes the first of `files` that has each word. Returns false if one of them is out of reach.
    fn find_in(
        &self,
        search: &WordSearch,
        files: &[(FileKey, &File)],
        words: &[Text],
        found: &mut HashMap<Text, Option<FileKey>>,
    ) -> bool {
        let first: Vec<AtomicUsize> = words.iter().map(|_| usize::MAX.into()).collect();
        let mut is_whole = true;
        if !words.is_empty() && !files.is_empty() {
            let finder = Finder::new(words.iter().map(Text::as_str));
            let read = |(place, (_, file)): (usize, &(FileKey, &File))| {
                if search.counts_file_names && is_source_file(&file.path) {
                    for (word, _) in finder.find(&file.path) {
                        first[word].fetch_min(place, Relaxed);
                    }
                }
                let bytes = self.history.codebase.read(file);
                let text = text_of(bytes.as_deref().unwrap_or_default());
                for (word, span) in finder.find(&text) {
                    if first[word].load(Relaxed) > place && (search.counts)(&text, span) {
                        first[word].fetch_min(place, Relaxed);
                    }
                }
                bytes != Err(Unread::OutOfReach) || !is_source_file(&file.path)
            };
            is_whole = files.par_iter().enumerate().map(read).reduce(|| true, |a, b| a && b);
        }
        for (word, place) in words.iter().zip(first) {
            found.insert(word.clone(), files.get(place.into_inner()).map(|(key, _)| *key));
        }
        if !is_whole {
            self.history.note_unfetched();
        }
        is_whole
    }
}
