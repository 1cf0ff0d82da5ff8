//! Where a new note goes among notes that a team keeps in its own way, and what it is called there.

use strata_core::corpus::{Corpus, Ix};
use strata_core::model::{Config, Date, Entry, Key, Numbering};
use strata_core::text::counts;
use strata_core::text::paths::{file_name, folder_of, is_folder_page, note_path};

/// How the notes of one folder are named.
pub struct Custom {
    pub folder: String,
    /// What comes before the slug in the next name, such as `0007-`.
    pub prefix: String,
    /// What comes after it: `.md`, or `/README.md` where each note has a folder.
    pub ending: String,
}

impl Custom {
    /// That of the folder of the note that a new one `replaces`, or else of the folder with the most
    /// notes of its type. `None` unless the store was adopted, and has such a note.
    pub fn of(corpus: &Corpus, config: &Config, kind: &str, replaces: Option<Ix>) -> Option<Self> {
        let home = |entry: &'_ Entry| folder_of(note_path(&entry.path)).to_owned();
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
            next_number(numbered[numbered.len() - 1].stem(), notes().map(Entry::stem))?
        } else {
            String::new()
        };
        let is_page = is_folder_page(file_name(ending));
        Some(Self {
            folder,
            prefix,
            ending: if is_page && !config.notes.folder_notes { ".md" } else { ending }.into(),
        })
    }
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
