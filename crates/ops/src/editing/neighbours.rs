//! Where a new note goes among notes that a team keeps in its own way, and what it is called there.

use foldhash::HashSet;
use strata_core::corpus::{Corpus, Ix};
use strata_core::model::{Config, Date, Entry, Id, Key, Numbering};
use strata_core::text::counts;
use strata_core::text::paths::{file_name, folder_of, is_folder_page, note_path};

/// How the notes of one folder are named.
pub struct Custom {
    folder: String,
    /// The number or the day that the next name starts with, such as `0007-`.
    prefix: String,
    /// Whether words follow that.
    has_slug: bool,
    /// What comes after the name: `.md`, or `/README.md` where each note has a folder.
    ending: String,
    /// Whether each note has a folder of its own name, as in `0007-use-b/0007-use-b.md`.
    repeats_name: bool,
}

impl Custom {
    /// Files that are named by their words alone.
    pub fn plain(folder: String) -> Self {
        let ending = ".md".into();
        Self { folder, prefix: String::new(), has_slug: true, ending, repeats_name: false }
    }

    pub fn id_for(&self, title: &str) -> Id {
        match self.has_slug {
            true => Id::new(&format!("{}{}", self.prefix, Id::for_title(title))),
            false => Id::new(self.prefix.trim_end_matches(['-', '_'])),
        }
    }

    pub fn path_of(&self, id: &Id) -> String {
        let Self { folder, ending, .. } = self;
        let name = if self.repeats_name { format!("{id}/{id}") } else { id.to_string() };
        format!("{folder}/{name}{ending}").trim_start_matches('/').to_owned()
    }

    /// That of the folder of the note that a new one `replaces`, or else of the folder with the most
    /// notes of its type. `None` unless the store was adopted, and has such a note.
    pub fn of(corpus: &Corpus, config: &Config, kind: &str, replaces: Option<Ix>) -> Option<Self> {
        let home = |entry: &'_ Entry| {
            let folder = folder_of(note_path(&entry.path));
            if repeats_name(entry) { folder_of(folder) } else { folder }.to_owned()
        };
        // A new note is not filed among the rejected, or in the archive.
        let is_open = |entry: &&Entry| {
            let status =
                config.folder_value(&entry.path, Key::Status).and_then(|word| config.meaning(word));
            entry.is_linked_as_file
                && entry.is(kind)
                && entry.channel.is_none()
                && status.is_none_or(|status| status.is_live())
        };
        let notes = || corpus.own().map(|ix| &corpus[ix]);
        let commonest = || {
            counts(notes().filter(is_open).map(home))
                .into_iter()
                .max_by_key(|(folder, notes)| (*notes, std::cmp::Reverse(folder.clone())))
        };
        let folder = replaces
            .map(|old| &corpus[old])
            .filter(is_open)
            .map(home)
            .or_else(|| Some(commonest()?.0))?;

        let neighbours: Vec<&Entry> = notes().filter(|entry| home(entry) == folder).collect();
        let is_usual = |have: usize| 2 * have > neighbours.len();
        let endings =
            counts(neighbours.iter().map(|entry| &entry.path[note_path(&entry.path).len()..]));
        let ending = endings
            .into_iter()
            .find(|(_, have)| is_usual(*have))
            .map_or(".md", |(ending, _)| ending);
        let dated: Vec<&str> =
            neighbours.iter().filter_map(|entry| day_at_start(entry.stem())).collect();
        let numbered: Vec<&Entry> = neighbours
            .iter()
            .copied()
            .filter(|entry| Numbering::of_name(entry.stem()).is_some())
            .collect();
        let prefix = if is_usual(dated.len()) {
            corpus.today().to_string().replace('-', if dated[0].contains('-') { "-" } else { "" })
                + "-"
        } else if is_usual(numbered.len()) {
            // Where a number is used again in another folder, each folder has its own series.
            let here: HashSet<_> = numbered.iter().filter_map(|it| number_of(it)).collect();
            let elsewhere = notes().filter(|it| home(it) != folder).filter_map(number_of);
            let is_own_series = 2 * elsewhere.filter(|it| here.contains(it)).count() > here.len();
            let series = notes().filter(|it| !is_own_series || home(it) == folder);
            next_number(numbered[numbered.len() - 1].stem(), series.map(Entry::stem))?
        } else {
            String::new()
        };
        let is_page = is_folder_page(file_name(ending));
        let bare = numbered.iter().filter(|entry| Numbering::of(entry.stem()).is_some());
        Some(Self {
            has_slug: prefix.is_empty() || !is_usual(bare.count()),
            repeats_name: is_usual(neighbours.iter().filter(|it| repeats_name(it)).count()),
            folder,
            prefix,
            ending: if is_page && !config.notes.folder_notes { ".md" } else { ending }.into(),
        })
    }
}

fn repeats_name(entry: &Entry) -> bool {
    !is_folder_page(&entry.path) && file_name(folder_of(&entry.path)) == entry.stem()
}

fn number_of(entry: &Entry) -> Option<u32> {
    Some(Numbering::of_name(entry.stem())?.number.0)
}

/// The `2026-03-02` or `20260302` that a name starts with.
fn day_at_start(name: &str) -> Option<&str> {
    [10, 8]
        .into_iter()
        .filter_map(|length| name.get(..length))
        .find(|start| Date::in_path(start).is_some())
}

/// The start of the name after the last of a series, written as that of `example` is. One series may be
/// spread over several folders.
fn next_number<'n>(example: &str, names: impl Iterator<Item = &'n str>) -> Option<String> {
    let (own, length) = Numbering::opening(example)?;
    let in_series = names.filter_map(Numbering::of_name).filter(|other| other.series == own.series);
    let next = in_series.map(|other| other.number.0).max()? + 1;
    let digits = example[..length].trim_start_matches(|c: char| !c.is_ascii_digit());
    let width = if digits.starts_with('0') { digits.split('.').next()?.len() } else { 0 };
    let separator = if example[length..].starts_with('_') { '_' } else { '-' };
    Some(format!("{}{next:0width$}{separator}", example[..length - digits.len()].replace(' ', "-")))
}
