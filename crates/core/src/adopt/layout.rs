//! Which files hold the notes, where that is more than each `*.md`, and what their folders are for.

use foldhash::HashMap;

use super::note::Field;
use super::{Inference, Note, Vault, is_one_of};
use crate::model::prose::count;
use crate::model::{Date, Extension, Numbering, Status};
use crate::record::labels::{STATUS, is_among};
use crate::text::counts;
use crate::text::paths::{extension, folder_of, folders_above, is_folder_page};

/// So many folders that each hold just a README show that to be the custom.
const ENOUGH_FOLDER_NOTES: usize = 3;

pub const ARCHIVES: &str = "archive, archives, archived";

/// Tells a README that is a folder's one note from one that lists the notes there.
pub struct FolderPages<'n> {
    notes_below: HashMap<&'n str, usize>,
    pub are_notes: bool,
}

impl<'n> FolderPages<'n> {
    pub fn among(notes: &'n [Note]) -> Self {
        let notes_below = counts(notes.iter().flat_map(|note| folders_above(&note.path)));
        let mut pages = Self { notes_below, are_notes: false };
        let own: Vec<_> = notes
            .iter()
            .filter(|note| is_folder_page(&note.path) && !pages.is_index(note))
            .collect();
        pages.are_notes = own.len() >= ENOUGH_FOLDER_NOTES
            || 2 * own.len() > notes.len()
            || own.into_iter().any(is_numbered);
        pages
    }

    /// Whether a note is a README or an index that only introduces others.
    pub fn is_index(&self, note: &Note) -> bool {
        let is_status = |field: &Field| is_among(&field.name, STATUS);
        let is_a_record = note.stem().parse::<u32>().is_ok() && note.fields.iter().any(is_status);
        is_folder_page(&note.path)
            && !is_numbered(note)
            && !is_a_record
            && self.notes_below[folder_of(&note.path)] > 1
    }
}

fn is_numbered(note: &Note) -> bool {
    let name = note.stem();
    let is_dated = Date::in_path(name).is_some();
    name.contains(char::is_alphabetic)
        && (is_dated
            || Numbering::opening(name).is_some_and(|(numbering, _)| numbering.series != "v"))
}

pub(super) fn infer(vault: &Vault<'_>, keys_file: Option<&str>, inference: &mut Inference) {
    let with = |wanted: &str| {
        let has_it = |note: &&&Note| {
            extension(&note.path).is_some_and(|found| found.eq_ignore_ascii_case(wanted))
        };
        vault.notes.iter().filter(has_it).count()
    };
    let others: Vec<_> =
        Extension::ALL.map(Extension::name).into_iter().filter(|name| with(name) > 0).collect();
    if !others.is_empty() {
        let evidence: Vec<_> =
            others.iter().map(|name| count(with(name), &format!(".{name} file"))).collect();
        inference.set(&["notes", "extensions"], &others, evidence.join(", "));
    }
    let folder_notes = vault.notes.iter().filter(|note| is_folder_page(&note.path)).count();
    if folder_notes > 0 {
        let evidence = format!(
            "the note is the README or the index of its folder in {}",
            count(folder_notes, "case")
        );
        inference.set(&["notes", "folder_notes"], true, evidence);
        if let Some(name) = keys_file {
            inference.set(
                &["notes", "keys_file"],
                name,
                "it gives the status of the note beside it",
            );
        }
    }
    archives(vault, inference);
}

/// An archive that is not one of several statuses holds finished work, which is history and no claim.
/// Specs that are kept beside one are what holds today.
fn archives(vault: &Vault<'_>, inference: &mut Inference) {
    let mut folders = Vec::from_iter(counts(vault.notes.iter().flat_map(|note| note.folders())));
    folders.sort_unstable();
    let mut archives: Vec<&str> = Vec::new();
    for &((path, name), notes) in &folders {
        let is_archive = is_one_of(name.trim_start_matches(|c: char| !c.is_alphabetic()), ARCHIVES);
        let is_in =
            |outer: &str| path.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        let is_dead = folders_above(path).chain([path]).any(|folder| inference.is_dead(folder));
        if is_archive && !is_dead && !archives.iter().copied().any(is_in) {
            let evidence = format!(
                "an archive of {}, which ranks lower in search and is left out of a briefing",
                count(notes, "note")
            );
            inference.set(&["folders", path, "type"], "episode", evidence);
            archives.push(path);
        }
    }
    for ((path, name), notes) in folders {
        let is_beside = |archive: &&str| {
            let above = folder_of(archive);
            [above, folder_of(above)].contains(&folder_of(path)) && !path.starts_with(*archive)
        };
        if is_one_of(name, "specs, specifications")
            && archives.iter().any(is_beside)
            && !inference.has(&["folders", path, "status"])
        {
            let evidence =
                format!("{}, kept up beside an archive of finished work", count(notes, "spec"));
            inference.set(&["folders", path, "status"], Status::Settled, evidence);
        }
    }
}
