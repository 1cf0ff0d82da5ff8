//! Finds which file, if any, has each of many words.
//!
//! The last search is remembered. A word that was found is looked for again only when its file
//! changes, and one that was not is looked for only in the files that have changed since.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strata_core::model::Text;
use strata_core::syntax::text_of;

use super::packages::is_within;
use super::{Engine, Finder};
use crate::codebase::File;
use crate::detectors::Presence;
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

/// Files go by a hash of their path and content.
#[derive(Default, Serialize, Deserialize)]
struct LastSearch {
    files: HashSet<u64>,
    /// The file that has each word, or `None` if none of `files` does.
    words: HashMap<Text, Option<u64>>,
}

impl<'a> Engine<'a> {
    pub fn search(&self, search: &WordSearch, words: &[&str]) -> Vec<Presence<'a>> {
        if words.is_empty() {
            return Vec::new();
        }
        self.search_under("", search, words, &Memo::open(&self.history.codebase.workdir, "words"))
    }

    pub(super) fn search_under(
        &self,
        folder: &str,
        search: &WordSearch,
        words: &[&str],
        memo: &Memo,
    ) -> Vec<Presence<'a>> {
        let codebase = self.history.codebase;
        let slot = key_of((self.asker, codebase.is_working_tree(), search.name, folder));
        let last: LastSearch = memo.recall(slot, 0).unwrap_or_default();

        let is_read = |file: &&File| is_within(&file.path, folder) && (search.reads)(&file.path);
        let files = codebase.all_files().iter().filter(is_read);
        let files: Vec<(u64, &File)> =
            files.map(|file| (key_of((&file.path, file.content)), file)).collect();
        let by_key: HashMap<u64, &File> = files.iter().copied().collect();
        let (unchanged, changed): (Vec<_>, Vec<_>) =
            files.iter().partition(|(key, _)| last.files.contains(key));
        let is_trusted = |(_, file): &&(u64, &File)| file.content.can_be_trusted(memo);
        let trusted = unchanged.iter().chain(changed.iter().filter(is_trusted));
        let mut next =
            LastSearch { files: trusted.map(|(key, _)| *key).collect(), words: last.words };
        next.words.retain(|_, file| {
            file.is_none_or(|key| by_key.contains_key(&key) && last.files.contains(&key))
        });

        let new: BTreeSet<&str> =
            words.iter().copied().filter(|word| !next.words.contains_key(*word)).collect();
        let has_news = !new.is_empty() || !changed.is_empty();
        let missing =
            next.words.iter().filter(|(_, file)| file.is_none()).map(|(word, _)| word.clone());
        let sought: Vec<Text> = missing.chain(new.iter().map(|word| Text::from(*word))).collect();
        let mut is_whole = self.find_in(search, &changed, &sought, &mut next.words);
        let sought: Vec<Text> =
            new.into_iter().filter(|word| next.words[*word].is_none()).map(Text::from).collect();
        is_whole &= self.find_in(search, &unchanged, &sought, &mut next.words);
        if has_news && is_whole {
            memo.remember(slot, 0, &next);
        }

        let presence = |word: &&str| match next.words[*word] {
            Some(key) => Presence::In(&by_key[&key].path),
            None if is_whole => Presence::Absent,
            None => Presence::Excused,
        };
        words.iter().map(presence).collect()
    }

    /// Notes the first of `files` that has each word. Returns false if one of them is out of reach.
    fn find_in(
        &self,
        search: &WordSearch,
        files: &[(u64, &File)],
        words: &[Text],
        found: &mut HashMap<Text, Option<u64>>,
    ) -> bool {
        let first: Vec<AtomicUsize> = words.iter().map(|_| usize::MAX.into()).collect();
        let mut is_whole = true;
        if !words.is_empty() && !files.is_empty() {
            let finder = Finder::new(words.iter().map(Text::as_str));
            let read = |(place, (_, file)): (usize, &(u64, &File))| {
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
