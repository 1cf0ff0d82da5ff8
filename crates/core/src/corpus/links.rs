//! Following a reference that is no id, as a notes editor would: by path, file name, alias or number.

use foldhash::{HashMap, HashSet};

use super::{Corpus, Ix};
use crate::model::{Entry, Fingerprint, Id, Numbering};
use crate::text::counts;
use crate::text::paths::{folder_of, has_ending};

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
                let name = if entry.has_own_id { entry.id.as_str() } else { stem };
                if let Some((numbering, _)) = Numbering::opening(name) {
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
    let path = without_extension(entry);
    Id::new(path.rmatch_indices('/').nth(folders).map_or(path, |(slash, _)| &path[slash + 1..]))
}

fn without_extension(entry: &Entry) -> &str {
    entry.path.rsplit_once('.').map_or(&entry.path, |(path, _)| path)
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
            (
                folder_of(&self[*ix].path) != folder_of(&self[from].path),
                path.matches('/').count(),
                path,
            )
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
        let may_be_loose = self[from].is_linked_as_file || reference.as_str().contains('/');
        let scope = self.scope_of(from);
        if !may_be_loose || self.resolve_in(scope, reference).is_ok() {
            return None;
        }
        let taken = &self[self.follow(from, reference)?];
        let problem = match self.answering_to(scope, Some(from), reference).len() {
            0 => "no note is at",
            1 => return None,
            _ if folder_of(&taken.path) == folder_of(&self[from].path) => return None,
            _ => "several notes are called",
        };
        Some(format!("{problem} `{reference}`, so it is taken to mean {}", taken.path))
    }

    /// Every entry that a reference may mean, by the first way of reading it that finds any.
    pub(super) fn answering_to(&self, scope: usize, from: Option<Ix>, reference: &Id) -> Vec<Ix> {
        let Some(names) = self.other_names.get(scope) else { return Vec::new() };
        let names = names.get_or_init(|| OtherNames::of(self, scope));
        let mut found = match reference.file_name() {
            None => names.files.get(reference).cloned().unwrap_or_default(),
            Some(name) => {
                let mut files = names.files.get(&name).cloned().unwrap_or_default();
                if let Ok(ix) = self.resolve_in(scope, &name) {
                    files.push(ix);
                    files.extend(self.namesakes(ix));
                }
                self.at_end_of_path(files, from, reference)
            }
        };
        if found.is_empty() {
            found = names.aliases.get(reference).cloned().unwrap_or_default();
        }
        if found.is_empty() {
            found = self.numbered(names, from, reference).cloned().unwrap_or_default();
        }
        found
    }

    /// Of some files, the one at a relative path, or else those whose path ends that way.
    fn at_end_of_path(&self, mut files: Vec<Ix>, from: Option<Ix>, reference: &Id) -> Vec<Ix> {
        let path_of = |ix: &Ix| Id::new(without_extension(&self[*ix]));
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

    fn numbered<'n>(
        &self,
        names: &'n OtherNames,
        from: Option<Ix>,
        reference: &Id,
    ) -> Option<&'n Vec<Ix>> {
        let wanted = Numbering::of(reference.as_str())?;
        let in_series = |series: String| names.numbers.get(&Numbering { series, ..wanted });
        if !wanted.names_no_series() {
            return in_series(wanted.series.clone());
        }
        let own_series = from.and_then(|from| {
            let entry = &self[from];
            let name = if entry.has_own_id { entry.id.as_str() } else { entry.stem() };
            Some(Numbering::opening(name)?.0.series)
        });
        // `15` is in the note's own series, and `task-15` in the store's main one, whoever names it.
        let main_series = names.main_series.clone();
        let order = match wanted.series.is_empty() {
            true => [own_series, Some(String::new()), main_series],
            false => [Some(wanted.series.clone()), main_series, None],
        };
        order.into_iter().flatten().find_map(in_series)
    }
}
