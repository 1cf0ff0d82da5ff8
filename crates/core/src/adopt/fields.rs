//! The keys for dates, titles, tags and sources, and keys of Strata's that the notes use otherwise.

use super::columns::{Column, tally};
use super::{Inference, Tool, Vault};
use crate::model::prose::{excerpt, some_of};
use crate::model::{Date, Key, Shape};
use crate::record::labels::RECORDED;

const VALID_FROM: &str = "valid from, effective, effective date, effective from";
const VALID_TO: &str =
    "valid to, valid until, valid till, expires, expires at, expires on, expiry, expiry date";
const REVIEW_BY: &str = "review by, stale after, next review";

pub(super) fn infer(vault: &Vault<'_>, inference: &mut Inference) {
    dates(vault, inference);
    title(vault, inference);
    inference.map(Key::Tags, &vault.columns.among("tags, tag, labels, keywords"), false);
    let mut aliases = vault.columns.among("aliases, alias");
    if vault.tool == Tool::ClaudeMemory {
        aliases.extend(vault.columns.named("name"));
    }
    inference.map(Key::Aliases, &aliases, vault.tool == Tool::ClaudeMemory);
    // A source that Strata writes is plain text, which a list of sources may not allow.
    inference.map(Key::Source, &vault.columns.among("source, sources"), true);
    for &key in Key::ALL {
        if let Some(why) = other_use(vault, key).filter(|_| !inference.has(&["fields", key.name()]))
        {
            inference.set_aside(key, why);
        }
    }
}

fn dates(vault: &Vault<'_>, inference: &mut Inference) {
    let ambiguous: Vec<_> =
        vault.notes.iter().filter(|note| note.has_ambiguous_date).map(|note| &note.path).collect();
    if !ambiguous.is_empty() {
        let why = format!(
            "the day or the month may come first, so the date is not read in {}",
            some_of(ambiguous, 5)
        );
        inference.doubt("fields.recorded", why);
    }
    let recorded = date_columns(vault, Key::Recorded, RECORDED, inference);
    // A program that keeps its dates as numbers could not read one that Strata wrote.
    let has_numbers = recorded
        .first()
        .is_some_and(|column| column.texts().all(|text| text.parse::<u64>().is_ok()));
    inference.map(Key::Recorded, &recorded, has_numbers);

    let mut starts = date_columns(vault, Key::ValidFrom, VALID_FROM, inference);
    let has_own_name = starts.iter().any(|column| !column.is_only_in_text());
    if starts.iter().all(|column| column.notes() < vault.notes.len()) {
        starts.extend(recorded);
    }
    inference.map(Key::ValidFrom, &starts, !has_own_name);

    for (key, names) in [(Key::ValidTo, VALID_TO), (Key::ReviewBy, REVIEW_BY)] {
        let columns = date_columns(vault, key, names, inference);
        inference.map(key, &columns, false);
    }
}

/// The columns with one of some names that hold dates. A few slips among them are for `lint`.
fn date_columns<'v, 'n>(
    vault: &'v Vault<'n>,
    key: Key,
    names: &str,
    inference: &mut Inference,
) -> Vec<&'v Column<'n>> {
    let mut columns = vault.columns.among(names);
    columns.retain(|column| {
        if Key::named(column.name) == Some(key) {
            return true;
        }
        let dates = column.texts().filter(|text| Date::parse(text).is_ok()).count();
        if dates > 0 && is_few(column.cells.len() - dates, vault) {
            return true;
        }
        let problem = column.texts().find_map(|text| Date::parse(text).err());
        let problem =
            problem.map_or("it is not one value".into(), |error| excerpt(&error.message, 120));
        inference
            .doubt(format!("fields.{key}"), format!("`{}` is not read: {problem}", column.name));
        false
    });
    columns
}

/// Whether so few notes are at fault that they are slips, and not the way that the notes are kept.
fn is_few(faulty: usize, vault: &Vault<'_>) -> bool {
    faulty <= (vault.notes.len() / 50).max(1)
}

/// A key that names notes which have neither a title nor a heading.
fn title(vault: &Vault<'_>, inference: &mut Inference) {
    let candidates = match vault.tool {
        // Its `name` is a label, and its `description` says what is remembered.
        Tool::ClaudeMemory => "description",
        // A page's name is its title.
        Tool::Logseq => return,
        _ => "name, summary",
    };
    let is_needed = |column: &&Column<'_>| {
        let untitled = column.cells.iter().filter(|(note, _)| !note.has_heading).count();
        let is_text = column.texts().count() == column.cells.len();
        is_text && (vault.tool == Tool::ClaudeMemory || 2 * untitled > column.cells.len())
    };
    let columns: Vec<_> = vault.columns.among(candidates).into_iter().filter(is_needed).collect();
    let has_titles = vault.columns.named("title").is_some();
    inference.map(Key::Title, &columns, has_titles);
}

/// Why a key of Strata's means something else in these notes, if it does.
fn other_use(vault: &Vault<'_>, key: Key) -> Option<&'static str> {
    let column = vault.columns.named(key.name())?;
    let was_written_for_strata =
        column.cells.iter().all(|(note, _)| note.field("valid_from").is_some());
    if was_written_for_strata || !vault.config.names(key).is_empty() {
        return None;
    }
    let is_common = |faulty: usize| faulty == column.cells.len() || !is_few(faulty, vault);
    let lists = column.cells.len() - column.texts().count();
    let repeats = || column.texts().count() - tally(column.texts()).len();
    match (key, key.shape()) {
        // What says that a note has ended is always read, and reported if it cannot be.
        (Key::ValidTo | Key::Title, _) => None,
        (Key::Subject, _) if repeats() > 0 => Some("notes that share one are not in conflict"),
        (Key::Channel, _) if vault.columns.named("ingested").is_none() => {
            Some("it names no channel of Strata's")
        }
        (Key::Id, _) if 10 * repeats() > vault.notes.len().max(10) => Some("many notes share one"),
        (_, Shape::Text) if is_common(lists) => Some("it holds lists"),
        (_, Shape::Date)
            if is_common(
                column.cells.len()
                    - column.texts().filter(|text| Date::parse(text).is_ok()).count(),
            ) =>
        {
            Some("it does not hold dates")
        }
        (_, Shape::NamedIds | Shape::Pins)
            if column.cells.iter().all(|(_, field)| !field.list().is_empty()) =>
        {
            Some("it is not a map")
        }
        _ => None,
    }
}
