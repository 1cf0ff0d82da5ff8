//! The notes' own types, and the type of a note that gives none.

use std::collections::BTreeMap;

use super::columns::tally;
use super::layout::ARCHIVES;
use super::{Inference, Note, Tool, Vault, is_one_of};
use crate::model::prose::count;
use crate::model::{Config, Date, Key, Numbering, TYPES, Text};
use crate::syntax::lists;
use crate::text::paths::{file_name, folders_above};

/// Past this many, types are free text, and none is a slip.
const MAX_TYPES: usize = 40;

pub(super) fn infer(vault: &Vault<'_>, inference: &mut Inference) {
    let mut columns = vault.columns.among("type, metadata.type, note type");
    if columns.is_empty() {
        columns = vault.columns.among("kind");
    }
    columns.retain(|column| column.texts().count() == column.cells.len() || column.name == "type");
    inference.map(Key::Type, &columns, false);

    let mut types: Vec<Text> = Vec::new();
    let cells = columns.iter().flat_map(|column| &column.cells);
    let given = cells.filter_map(|(_, field)| field.text.as_ref().or(field.items.first()));
    let of_the_tool: &[&str] = match vault.tool {
        Tool::ClaudeMemory => &["user", "feedback", "project"],
        _ => &[],
    };
    for (word, _) in tally(given.map(Text::as_str).chain(of_the_tool.iter().copied())) {
        let kind = Config::fold_type(lists::first_page(word));
        if types.len() <= MAX_TYPES
            && vault.config.known_type(&kind).is_err()
            && !types.contains(&kind)
        {
            types.push(kind);
        }
    }
    let mut evidence = format!("{} that the notes give", count(types.len(), "type"));
    if !types.is_empty() {
        let level = if types.len() > MAX_TYPES { "off" } else { "warn" };
        inference.set(
            &["lint", "unknown-type"],
            level,
            "the notes have types of their own, and may get more",
        );
    }

    let records = vault.notes.iter().filter(|note| is_decision_record(note)).count();
    if 2 * records > vault.notes.len() {
        let evidence = format!(
            "{records} of {} are laid out as decision records",
            count(vault.notes.len(), "note")
        );
        inference.set(&["defaults", "type"], "decision", evidence);
    } else if vault.config.default_for(Key::Type).is_none() {
        inference.set(&["defaults", "type"], "note", "for a note that gives no type");
        if vault.config.known_type("note").is_err() && !types.iter().any(|kind| kind == "note") {
            evidence = if types.is_empty() {
                "the default".into()
            } else {
                evidence + ", and the default"
            };
            types.push("note".into());
        }
    }
    if !types.is_empty() {
        inference.set(&["types"], types, evidence);
    }
    folders(vault, inference);
}

fn is_decision_record(note: &Note) -> bool {
    let has_status = || {
        note.fields
            .iter()
            .any(|field| field.is_in_text && is_one_of(&field.name, crate::record::labels::STATUS))
    };
    note.has_decision_section || has_status() && Numbering::opening(note.stem()).is_some()
}

/// Folders that are named for a type, and those of daily notes, which are episodes and no claims.
fn folders(vault: &Vault<'_>, inference: &mut Inference) {
    let mut by_folder: BTreeMap<(&str, &str), Vec<&Note>> = BTreeMap::new();
    for note in &vault.notes {
        note.folders().for_each(|folder| by_folder.entry(folder).or_default().push(note));
    }
    let mut diary: Option<String> = None;
    for ((path, name), notes) in by_folder {
        let is_in_diary = diary.as_ref().is_some_and(|diary| path.starts_with(diary));
        if is_in_diary
            || folders_above(path).chain([path]).any(|it| {
                inference.has(&["folders", it, "type"]) && is_one_of(file_name(it), ARCHIVES)
            })
            || notes.iter().all(|note| note.field("type").is_some())
        {
            continue;
        }
        let days = notes.iter().filter(|note| Date::parse(note.stem()).is_ok()).count();
        let is_called_diary =
            is_one_of(name, "daily, dailies, daily notes, journal, journals, diary");
        let named_type =
            TYPES.iter().find(|(_, folder)| is_one_of(name, folder)).map(|(kind, _)| *kind);
        let named_type = named_type.or(is_one_of(name, "adr, adrs").then_some("decision"));
        if is_called_diary || 5 * days >= 4 * notes.len() && days > 1 {
            let evidence = format!(
                "{}, which a briefing does not give as claims",
                count(notes.len(), "daily note")
            );
            inference.set(&["folders", path, "type"], "episode", evidence);
            diary = Some(format!("{path}/"));
        } else if let Some(kind) = named_type {
            let evidence = format!("the folder's name, for {}", count(notes.len(), "note"));
            inference.set(&["folders", path, "type"], kind, evidence);
        }
    }
}
