//! Following a reference that is no id, as a notes editor would: by path, file name, alias or number.

use foldhash::{HashMap, HashSet};

use super::{Corpus, Ix};
use crate::model::{Entry, Fingerprint, Id, Numbering};
use crate::text::counts;
use crate::text::paths::{folder_of, has_ending, note_path};

/// The names besides ids that the entries of one scope answer to. It is built on first use.
#[derive(Default)]
pub(super) struct OtherNames {
    /// Only the files whose name is not their id.
    files: HashMap<Id, Vec<Ix>>,
    aliases: HashMap<Id, Vec<Ix>>,
    numbers: HashMap<Numbering, Vec<Ix>>,
    /// The series that most of the numbered entries are in.
    main_series: Option<String>,
}

impl OtherNames {
    fn of(corpus: &Corpus, scope: usize) -> Self {
        let mut names = Self::default();
        for ix in corpus.scopes[scope].1.clone().map(Ix::new) {
            let (entry, stem) = (&corpus[ix], corpus[ix].stem());
            if stem != entry.id.as_str() {
                names.files.entry(Id::new(stem)).or_default().push(ix);
            }
            let mut alias = |name: &str| {
                let named = names.aliases.entry(Id::new(name)).or_default();
                if named.last() != Some(&ix) {
                    named.push(ix);
                }
            };
            entry.aliases.iter().for_each(|name| alias(name));
            if entry.is_linked_as_file {
                // Logseq knows a page by its title, which it escapes to make the file's name.
                alias(&entry.title);
                alias(&Entry::page_name(stem));
                alias(crate::record::without_number(&entry.title));
                if let Some(numbering) = numbering_of(entry) {
                    names.numbers.entry(numbering).or_default().push(ix);
                }
            }
        }
        let sizes = counts(names.numbers.keys().map(|numbering| &numbering.series));
        let largest = sizes.into_iter().max_by_key(|(series, size)| (*size, *series));
        names.main_series = largest.map(|(series, _)| series.to_owned());
        names
    }
}

/// By its id, or else by its file's name, or else by a title such as "ADR 7: Use cron".
fn numbering_of(entry: &Entry) -> Option<Numbering> {
    let in_title = || {
        let has_number = crate::record::without_number(&entry.title) != entry.title.trim();
        Numbering::of_name(entry.title.trim_start_matches('['))
            .filter(|it| has_number && !it.series.is_empty())
    };
    let in_id = entry.has_own_id.then(|| Numbering::of_name(entry.id.as_str())).flatten();
    in_id.or_else(|| Numbering::of_name(entry.stem())).or_else(in_title)
}

/// The folder in which a note lies beside its neighbours, even if it has one to itself.
fn home_of(entry: &Entry) -> &str {
    folder_of(note_path(&entry.path))
}

/// Gives each note that shares its file's name with another as much of its path as tells them apart.
pub(super) fn tell_namesakes_apart(entries: &mut [Entry]) {
    // A file that could not be opened knows nothing of the settings.
    let is_read = |entry: &&Entry| entry.fingerprint != Fingerprint::default();
    if !entries.iter().find(is_read).is_some_and(|entry| entry.is_linked_as_file) {
        return;
    }
    let mut by_name: HashMap<Id, Vec<usize>> = HashMap::default();
    for (at, entry) in entries.iter_mut().enumerate() {
        // An earlier pass may have lengthened it, for a namesake that has since gone.
        if !entry.has_own_id {
            entry.id = Id::new(entry.stem());
        }
        by_name.entry(entry.id.clone()).or_default().push(at);
    }
    for mut namesakes in by_name.into_values().filter(|namesakes| namesakes.len() > 1) {
        // A tracker gives the id of an archived note to a new one. A copy would have the same title.
        let in_use =
            namesakes.iter().map(|at| &entries[*at]).find(|entry| !entry.is_buried_by_folder);
        let title_in_use = in_use.map(|entry| entry.title.clone());
        let has_given_up_its_id = |entry: &Entry| {
            entry.is_buried_by_folder
                && title_in_use.as_ref().is_some_and(|title| *title != entry.title)
        };
        namesakes.retain(|at| !entries[*at].has_own_id || has_given_up_its_id(&entries[*at]));
        let deepest = namesakes.iter().map(|at| entries[*at].path.matches('/').count()).max();
        for folders in 1..=deepest.unwrap_or(0) {
            for &at in &namesakes {
                entries[at].id = path_ending(&entries[at], folders);
            }
            let distinct: HashSet<_> = namesakes.iter().map(|at| &entries[*at].id).collect();
            if distinct.len() == namesakes.len() {
                break;
            }
        }
    }
}

/// An entry's file name after some of its folders, without `.md`.
fn path_ending(entry: &Entry, folders: usize) -> Id {
    let path = note_path(&entry.path);
    Id::new(path.rmatch_indices('/').nth(folders).map_or(path, |(slash, _)| &path[slash + 1..]))
}

/// Where a relative path leads from a folder.
fn joined(folder: &str, relative: &str) -> Id {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    Id::new(&parts.join("/"))
}

/// Whether one path is the other with some folders left off its start.
fn ends_alike(a: &str, b: &str) -> bool {
    has_ending(a, b) || a.contains('/') && has_ending(b, a)
}

impl Corpus {
    /// The entry that a reference means in the file of `from`, where no entry has it as its id.
    pub(super) fn follow(&self, from: Ix, reference: &Id) -> Option<Ix> {
        // Where entries are known by id, a name that is no id is a fault unless it is a path.
        if !self[from].is_linked_as_file && !reference.as_str().contains('/') {
            return None;
        }
        let scope = self.scope_of(from);
        // Of several, an editor opens the one beside the note, or else the nearest to the top.
        let distance = |ix: &Ix| {
            let path = &self[*ix].path;
            (home_of(&self[*ix]) != home_of(&self[from]), path.matches('/').count(), path)
        };
        let found =
            self.answering_to(scope, Some(from), reference).into_iter().min_by_key(distance);
        // Where entries are known by id their folders carry no meaning, and a move breaks no edge.
        let by_id = || {
            let is_by_id = !self[from].is_linked_as_file;
            let name = reference.file_name().filter(|_| is_by_id)?;
            self.resolve_in(scope, &name).ok()
        };
        found.or_else(by_id)
    }

    /// Whether an editor would open an entry for a link in the body of `from`, in any store.
    pub fn has_note_for(&self, from: Ix, link: &Id) -> bool {
        self.resolve(from, link).is_ok() || !self.notes_named(from, link).is_empty()
    }

    /// The entries that a link in the body of `from` names by file or by alias.
    pub fn notes_named(&self, from: Ix, link: &Id) -> Vec<Ix> {
        self.answering_to(self.scope_of(from), Some(from), link)
    }

    /// Why a reference that does lead to an entry may not lead where its author meant.
    pub fn misgiving(&self, from: Ix, reference: &Id) -> Option<String> {
        let taken = &self[self
            .follow(from, reference)
            .filter(|_| self.resolve_in(self.scope_of(from), reference).is_err())?];
        let problem = match &self.equally_meant(from, reference)[..] {
            [] if self.notes_named(from, reference).is_empty() => "no note is at",
            [] => return None,
            _ => "several notes are called",
        };
        Some(format!("{problem} `{reference}`, so it is taken to mean {}", taken.path))
    }

    /// The notes that a reference may mean with equal right. It is empty if there is no such doubt.
    pub fn equally_meant(&self, from: Ix, reference: &Id) -> Vec<Ix> {
        if !self[from].is_linked_as_file && !reference.as_str().contains('/')
            || self.resolve_in(self.scope_of(from), reference).is_ok()
        {
            return Vec::new();
        }
        let mut found = self.notes_named(from, reference);
        let is_neighbour = |ix: &Ix| home_of(&self[*ix]) == home_of(&self[from]);
        if found.iter().any(is_neighbour) {
            found.retain(is_neighbour);
        }
        if found.len() > 1 { found } else { Vec::new() }
    }

    /// Every entry that a reference may mean, by the first way of reading it that finds any.
    pub(super) fn answering_to(&self, scope: usize, from: Option<Ix>, reference: &Id) -> Vec<Ix> {
        let Some(names) = self.other_names.get(scope) else { return Vec::new() };
        let names = names.get_or_init(|| OtherNames::of(self, scope));
        let path = Id::new(note_path(reference.as_str()));
        let name = path.file_name().unwrap_or_else(|| path.clone());
        let mut files = names.files.get(&name).cloned().unwrap_or_default();
        if let Ok(ix) = self.resolve_in(scope, &name)
            && name != *reference
        {
            files.push(ix);
            files.extend(self.namesakes(ix));
        }
        let mut found = if name == path {
            files.clone()
        } else {
            self.at_end_of_path(files.clone(), from, &path)
        };
        if found.is_empty() {
            found = names.aliases.get(reference).cloned().unwrap_or_default();
        }
        // A record keeps its number when it is moved or renamed, though the links to it stay as they were.
        if found.is_empty() && from.is_none_or(|from| self[from].is_linked_as_file) {
            let has_whole_name = Numbering::opening(name.as_str())
                .is_some_and(|(_, length)| length < name.as_str().len());
            found = match name == path {
                false if has_whole_name => files,
                false => Vec::new(),
                true => self.numbered(names, from, &name),
            };
        }
        found
    }

    /// Of some files, the one at a relative path, or else those whose path ends that way.
    fn at_end_of_path(&self, mut files: Vec<Ix>, from: Option<Ix>, reference: &Id) -> Vec<Ix> {
        let path_of = |ix: &Ix| Id::new(note_path(&self[*ix].path));
        if let Some(from) = from {
            let relative = joined(folder_of(&self[from].path), reference.as_str());
            if let Some(exact) = files.iter().find(|ix| path_of(ix) == relative) {
                return vec![*exact];
            }
        }
        let ending = joined("", reference.as_str());
        files.retain(|ix| ends_alike(path_of(ix).key(), ending.key()));
        files.sort_unstable();
        files.dedup();
        files
    }

    fn numbered(&self, names: &OtherNames, from: Option<Ix>, reference: &Id) -> Vec<Ix> {
        let Some(wanted) = Numbering::of_name(reference.as_str()) else { return Vec::new() };
        // "3 ways to cache" is a title, where `0003-old-name` is a file that has been renamed.
        let is_padded =
            reference.as_str().trim_start_matches(|c: char| !c.is_numeric()).starts_with('0');
        if Numbering::of(reference.as_str()).is_none() && (!is_padded || from.is_none()) {
            return Vec::new();
        }
        let own_series = from.and_then(|from| Some(numbering_of(&self[from])?.series));
        // `15` is in the note's own series, and `task-15` in the store's main one, whoever names it.
        let main_series = names.main_series.clone();
        let order = match wanted.series.as_str() {
            "" => [own_series, Some(String::new()), main_series],
            _ if wanted.names_no_series() => [Some(wanted.series.clone()), main_series, None],
            _ => [Some(wanted.series.clone()), Some(String::new()), None],
        };
        let in_series = |series: String| {
            let is_named = wanted.names_no_series() || series == wanted.series;
            let mut found = names.numbers.get(&Numbering { series, ..wanted })?.clone();
            // `KEP-7` is `keps/7-swap`, or the note that has it in its title. `RFC-7` may be another's.
            let shows_series = |text: &str| {
                text.to_lowercase()
                    .split(|c: char| !c.is_alphabetic())
                    .any(|word| word.trim_end_matches('s') == wanted.series)
            };
            found.retain(|ix| {
                Some(*ix) != from
                    && (is_named || shows_series(&self[*ix].path) || shows_series(&self[*ix].title))
            });
            (!found.is_empty()).then_some(found)
        };
        order.into_iter().flatten().find_map(in_series).unwrap_or_default()
    }
}
