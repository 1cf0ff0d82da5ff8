//! The notes' keys, each with all of its values, like the columns of a table.

use foldhash::HashMap;

use super::note::{Field, Note};
use crate::model::Key;
use crate::model::prose::count;

pub struct Columns<'n>(Vec<Column<'n>>);

pub struct Column<'n> {
    /// As the first note to have it spells it.
    pub name: &'n str,
    pub cells: Vec<(&'n Note, &'n Field)>,
}

impl<'n> Columns<'n> {
    pub fn of(notes: &[&'n Note]) -> Self {
        let mut columns: Vec<Column<'n>> = Vec::new();
        // Most notes spell a key alike, so only a new spelling is folded.
        let mut by_spelling: HashMap<&str, usize> = HashMap::default();
        let mut by_letters: HashMap<String, usize> = HashMap::default();
        for &note in notes {
            for field in &note.fields {
                let at = *by_spelling.entry(&field.name).or_insert_with(|| {
                    let letters = field.name.to_ascii_lowercase().replace(['-', '_', ' '], "");
                    *by_letters.entry(letters).or_insert_with(|| {
                        columns.push(Column { name: &field.name, cells: Vec::new() });
                        columns.len() - 1
                    })
                });
                columns[at].cells.push((note, field));
            }
        }
        Self(columns)
    }

    pub fn all(&self) -> &[Column<'n>] {
        &self.0
    }

    pub fn named(&self, name: &str) -> Option<&Column<'n>> {
        self.0.iter().find(|column| Key::same_name(column.name, name))
    }

    /// Those with one of the names in a list such as `"created, date"`, in the list's order.
    pub fn among(&self, names: &str) -> Vec<&Column<'n>> {
        names.split(", ").filter_map(|name| self.named(name)).collect()
    }
}

impl<'n> Column<'n> {
    /// The values that are one piece of text.
    pub fn texts(&self) -> impl Iterator<Item = &'n str> {
        self.cells.iter().filter_map(|(_, field)| field.text.as_deref())
    }

    pub fn notes(&self) -> usize {
        self.cells.chunk_by(|(a, _), (b, _)| std::ptr::eq(*a, *b)).count()
    }

    pub fn is_only_in_text(&self) -> bool {
        self.cells.iter().all(|(_, field)| field.is_in_text)
    }
}

/// "`created` in 12 notes, `date` in 3 notes".
pub fn usage(columns: &[&Column<'_>]) -> String {
    let used =
        |column: &&Column<'_>| format!("`{}` in {}", column.name, count(column.notes(), "note"));
    columns.iter().map(used).collect::<Vec<_>>().join(", ")
}

/// Each distinct word with how often it occurs, the commonest first.
pub fn tally<'w>(words: impl Iterator<Item = &'w str>) -> Vec<(&'w str, usize)> {
    let mut counts = Vec::from_iter(crate::text::counts(words));
    counts.sort_unstable_by_key(|(word, count)| (std::cmp::Reverse(*count), *word));
    counts
}
