//! The keys that name other notes: premises, replacements, and the id that they go by.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::columns::Column;
use super::{Inference, Tool, Vault, is_one_of};
use crate::model::prose::{count, some_of};
use crate::model::{Entry, Id, Key, Numbering};
use crate::record::is_placeholder;
use crate::record::labels::{PREDECESSORS, PREMISES, SUCCESSORS};
use crate::text::paths::note_path;

/// Keys that name notes, and may or may not mean that one rests on another.
const UNCLEAR: &str =
    "related, see also, links, parent, up, references, blocked by, extends, needs";

pub(super) fn infer(vault: &Vault<'_>, inference: &mut Inference) {
    let names = LazyCell::new(|| Names::of(vault));
    let mut references = Vec::new();
    for (key, candidates) in [
        (Key::DependsOn, PREMISES),
        (Key::Supersedes, PREDECESSORS),
        (Key::SupersededBy, SUCCESSORS),
    ] {
        let mut columns = Vec::new();
        for column in vault.columns.among(candidates) {
            let (found, all) = names.found_in(column);
            // Strata's own name for an edge is always read, so that no death goes unseen.
            if 2 * found >= all || Key::named(column.name) == Some(key) {
                references.extend(references_in(column));
                columns.push(column);
            } else {
                let why = format!(
                    "`{}` is not read, since only {found} of its {} name a note",
                    column.name,
                    count(all, "value")
                );
                inference.doubt(format!("fields.{key}"), why);
            }
        }
        columns.sort_by_key(|column| {
            (column.is_only_in_text(), std::cmp::Reverse(column.cells.len()))
        });
        inference.map(key, &columns, false);
    }
    if vault.tool != Tool::Logseq && !references.is_empty() {
        id_key(vault, &references, &names, inference);
    }

    let names_notes = |column: &&Column<'_>| {
        let (found, all) = names.found_in(column);
        2 * found > all
    };
    let unclear: Vec<_> = vault.columns.among(UNCLEAR).into_iter().filter(names_notes).collect();
    if !unclear.is_empty() {
        let keys = some_of(unclear.iter().map(|column| format!("`{}`", column.name)), 8);
        let why =
            format!("other notes are named under {keys}; add any key that means \"rests on\"");
        inference.doubt("fields.depends_on", why);
    }
    if vault.columns.named("about").is_some_and(|column| !names_notes(&column)) {
        inference.set_aside(Key::About, "it does not name notes");
    }
}

/// How many lines of the notes' text give an edge.
pub(super) fn given_in_text(vault: &Vault<'_>) -> usize {
    let columns = [PREMISES, PREDECESSORS, SUCCESSORS].map(|names| vault.columns.among(names));
    let cells = columns.iter().flatten().flat_map(|column| &column.cells);
    cells.filter(|(_, field)| field.is_in_text).count()
}

fn references_in(column: &Column<'_>) -> Vec<Id> {
    let items = column.cells.iter().flat_map(|(_, field)| field.list());
    items.filter(|item| !is_placeholder(item)).map(Id::from_link).collect()
}

fn is_an_edge(column: &Column<'_>) -> bool {
    [PREMISES, PREDECESSORS, SUCCESSORS, UNCLEAR].iter().any(|names| is_one_of(column.name, names))
}

/// Takes a key such as `eip: 1559` for the id, if that is what the references give.
fn id_key(vault: &Vault<'_>, references: &[Id], names: &Names, inference: &mut Inference) {
    let mut best = (references.iter().filter(|id| names.is_name(id)).count(), None);
    if best.0 == references.len() || vault.columns.named("id").is_some() {
        return;
    }
    let is_candidate = |column: &&Column<'_>| {
        5 * column.cells.len() >= 4 * vault.notes.len()
            && !is_one_of(column.name, "title")
            && !is_an_edge(column)
    };
    for column in vault.columns.all().iter().filter(is_candidate) {
        let values: HashSet<_> = column.texts().map(Id::new).collect();
        let found = references.iter().filter(|id| values.contains(*id)).count();
        if values.len() == column.cells.len() && found > best.0 && !column.name.contains('.') {
            best = (found, Some(column.name));
        }
    }
    if let (found, Some(name)) = best {
        let evidence = format!(
            "`{name}` differs in every note, and {found} of {} give it",
            count(references.len(), "reference")
        );
        inference.set(&["fields", "id"], [name, "id"], evidence);
    }
}

/// Roughly what a reference can find. The corpus decides exactly, once there are settings.
struct Names {
    names: HashSet<Id>,
    /// Values that only one note has, any of which may turn out to be its id.
    values: HashSet<Id>,
    numbers: HashSet<(u32, Option<u32>)>,
}

impl Names {
    fn of(vault: &Vault<'_>) -> Self {
        let stems = vault.notes.iter().map(|note| Id::new(&Entry::page_name(note.stem())));
        let mut names: HashSet<_> = stems.collect();
        for column in vault.columns.among("id, title, aliases, alias") {
            names.extend(column.texts().map(Id::new));
        }
        for column in vault.columns.among("aliases, alias") {
            names.extend(references_in(column));
        }
        let numbered = names.iter().filter_map(|name| Numbering::opening(name.as_str()));
        let numbers = numbered.map(|(numbering, _)| numbering.number).collect();
        let mut values = HashSet::default();
        for column in vault.columns.all() {
            if 5 * column.cells.len() >= 4 * vault.notes.len()
                && !is_an_edge(column)
                && Key::named(column.name).is_none()
            {
                let distinct: HashSet<_> = column.texts().map(Id::new).collect();
                if distinct.len() == column.cells.len() {
                    values.extend(distinct);
                }
            }
        }
        Self { names, values, numbers }
    }

    fn is_name(&self, id: &Id) -> bool {
        let path = Id::new(note_path(id.as_str()));
        self.names.contains(id) || self.names.contains(&path.file_name().unwrap_or(path))
    }

    /// How many of a column's references name a note, and how many it has.
    fn found_in(&self, column: &Column<'_>) -> (usize, usize) {
        let references = references_in(column);
        let is_found = |id: &&Id| {
            let numbering = Numbering::of(id.as_str()).filter(|it| {
                it.names_no_series() || Numbering::is_kind_of_record(&it.series.to_uppercase())
            });
            self.is_name(id)
                || self.values.contains(*id)
                || numbering.is_some_and(|numbering| self.numbers.contains(&numbering.number))
        };
        (references.iter().filter(is_found).count(), references.len())
    }
}
