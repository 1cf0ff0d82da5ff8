//! Where notes give their status, and which of their words mean which.

use std::collections::BTreeSet;

use super::columns::{Column, tally};
use super::layout::ARCHIVES;
use super::{Inference, Surroundings, Tool, Vault, is_one_of};
use crate::model::prose::{count, some_of};
use crate::model::{Key, Stage, Status};
use crate::record::labels::{STATUS, usual_settings};
use crate::syntax::lists;

pub(super) fn infer(vault: &Vault<'_>, surroundings: &Surroundings, inference: &mut Inference) {
    let columns = status_columns(vault);
    inference.map(Key::Status, &columns, false);
    let words = words_in(vault, &columns, inference);
    let has_dead_word = map_words(vault, &words, inference);
    let has_dead_folder = map_folders(vault, &columns, inference);
    if has_dead_word || has_dead_folder || inference.has(&["notes", "text_fields"]) {
        inference.set(
            &["lint", "undated-burial"],
            "off",
            "these notes need not say when they ended",
        );
    }

    if surroundings.declares_okf() {
        let evidence = "the format defines a concept with no status as stable";
        inference.set(&["defaults", "status"], Status::Settled, evidence);
    } else {
        let evidence = "a note that gives no status is never taken for settled";
        inference.set(&["defaults", "status"], Status::Assumed, evidence);
    }
}

/// `status`, and any key whose values are mostly words for a status.
fn status_columns<'v, 'n>(vault: &'v Vault<'n>) -> Vec<&'v Column<'n>> {
    let given = vault.config.names(Key::Status);
    if !given.is_empty() {
        return given.iter().filter_map(|name| vault.columns.named(name)).collect();
    }
    let is_status = |column: &&Column<'_>| {
        // A sample tells a status from a title, at a cost that does not grow with the notes.
        let step = column.cells.len().div_ceil(200);
        let sample: Vec<_> = column.texts().step_by(step).collect();
        if is_one_of(column.name, STATUS) {
            let has_known =
                || sample.iter().any(|text| phrases(text).iter().any(|word| is_known(word)));
            return is_one_of(column.name, "status") || has_known();
        }
        let known: BTreeSet<_> = sample.iter().filter(|text| is_known(text)).collect();
        let share =
            100 * sample.iter().filter(|text| known.contains(text)).count() / sample.len().max(1);
        // A key such as `review_status` is about one part of a note, unless the notes have no other.
        Key::named(column.name).is_none()
            && vault.columns.named("status").is_none()
            && known.len() > 1
            && share >= 60
    };
    let mut columns: Vec<_> = vault.columns.all().iter().filter(is_status).collect();
    columns.sort_by_key(|column| (column.is_only_in_text(), std::cmp::Reverse(column.cells.len())));
    columns
}

fn usual_meaning(word: &str) -> Option<Status> {
    Stage::meant_by(word).map(Stage::status)
}

fn is_known(word: &str) -> bool {
    usual_meaning(word).is_some()
}

/// The words in a value that say its status: all of it, unless a known word has a remark.
fn phrases(text: &str) -> Vec<&str> {
    let whole = lists::first_page(text);
    if is_known(whole) {
        return vec![whole];
    }
    let found = crate::record::in_status(text, usual_settings());
    let words = found.fields.iter().filter(|field| field.key == Key::Status);
    let known: Vec<_> = words.map(|field| field.value).filter(|word| is_known(word)).collect();
    if known.is_empty() && !found.stands_in_part { vec![whole] } else { known }
}

/// Every status word with its count. Has the text read too, if it gives a status or an edge.
fn words_in<'n>(
    vault: &Vault<'n>,
    columns: &[&Column<'n>],
    inference: &mut Inference,
) -> Vec<(&'n str, usize)> {
    let cells = || columns.iter().flat_map(|column| &column.cells);
    let texts = |in_text: bool| {
        let fields = cells().filter(move |(_, field)| field.is_in_text == in_text);
        tally(fields.filter_map(|(_, field)| field.text.as_deref()))
    };
    let (mut words, mut with_remark) = (Vec::new(), 0);
    for (text, notes) in texts(false) {
        let phrases = phrases(text);
        with_remark += if phrases == [lists::first_page(text)] { 0 } else { notes };
        words.extend(phrases.into_iter().map(|word| (word, notes)));
    }
    let in_text = texts(true);
    let known_lines: usize =
        in_text.iter().filter(|(word, _)| is_known(word)).map(|(_, lines)| lines).sum();
    let all_lines: usize = in_text.iter().map(|(_, lines)| lines).sum();
    let edge_lines = super::edges::given_in_text(vault)
        + vault.notes.iter().filter(|note| note.tells_in_prose).count();
    let evidence =
        match (known_lines > 0 || 2 * all_lines > vault.notes.len(), edge_lines, with_remark) {
            (true, ..) => format!("a status is in the text of {}", count(all_lines, "note")),
            (_, 1.., _) => format!("{} such as \"Superseded by …\"", count(edge_lines, "line")),
            (_, _, 1..) => format!("a status has a remark in {}", count(with_remark, "note")),
            _ => return words,
        };
    inference.set(&["notes", "text_fields"], true, evidence);
    words.extend(in_text);
    words
}

/// Returns whether any word means that a note is dead.
fn map_words(vault: &Vault<'_>, words: &[(&str, usize)], inference: &mut Inference) -> bool {
    let mut distinct: Vec<(&str, usize)> = Vec::new();
    let mut places = foldhash::HashMap::default();
    let of_the_format = [("stable", 0), ("draft", 0), ("deprecated", 0)];
    let of_the_format = of_the_format.iter().filter(|_| vault.tool == Tool::OpenKnowledgeFormat);
    for &(word, notes) in words.iter().chain(of_the_format) {
        let at = *places.entry(word.to_lowercase()).or_insert(distinct.len());
        match distinct.get_mut(at) {
            Some((_, total)) => *total += notes,
            None => distinct.push((word, notes)),
        }
    }
    // A write uses the first word: Strata's own if the notes have it, and never an unknown one, nor one
    // for work that has been put off.
    let is_fit_to_write =
        |word: &str| is_known(word) && !is_one_of(word, "deferred, postponed, on hold");
    distinct.sort_by_key(|(word, notes)| {
        (word.parse::<Status>().is_err(), !is_fit_to_write(word), std::cmp::Reverse(*notes))
    });
    let meaning = |word: &str| vault.config.status(word).ok().or(usual_meaning(word));
    let counted = |(word, notes): &&(&str, usize)| format!("`{word}` ({notes})");

    for status in Status::ALL {
        let is_its =
            |(word, _): &&(&str, usize)| meaning(word).unwrap_or(Status::Assumed) == status;
        let its: Vec<_> = distinct.iter().filter(is_its).collect();
        if its.iter().all(|(word, _)| *word == status.name()) {
            continue;
        }
        let mut listed: Vec<_> = its.iter().map(|(word, _)| *word).collect();
        if !is_fit_to_write(listed[0]) && vault.config.status(listed[0]).is_err() {
            listed.insert(0, status.name());
        }
        let evidence = format!("the notes say {}", some_of(its.iter().map(counted), 12));
        inference.set(&["statuses", status.name()], listed, evidence);
    }
    let unknown: Vec<_> = distinct.iter().filter(|(word, _)| meaning(word).is_none()).collect();
    if !unknown.is_empty() {
        let why = format!(
            "read as assumed for want of a sure meaning: {}. Move any that means settled or dead",
            some_of(unknown.iter().map(counted), 30)
        );
        inference.doubt("statuses.assumed", why);
    }
    distinct
        .iter()
        .any(|(word, notes)| *notes > 0 && meaning(word).is_some_and(|status| !status.is_live()))
}

/// Returns whether any folder means that its notes are dead.
fn map_folders(vault: &Vault<'_>, columns: &[&Column<'_>], inference: &mut Inference) -> bool {
    let says_settled =
        |text: &str| phrases(text).iter().any(|it| usual_meaning(it) == Some(Status::Settled));
    let settled_in = |folder: &str| {
        let cells = columns.iter().flat_map(|column| &column.cells);
        let inside = cells.filter(|(note, _)| note.folders().any(|(path, _)| path == folder));
        inside.filter(|(_, field)| field.text.as_deref().is_some_and(says_settled)).count()
    };
    let folders = tally(vault.notes.iter().flat_map(|note| note.folders().map(|(path, _)| path)));
    let mut named = Vec::new();
    for (path, notes) in folders {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        let name = name.trim_start_matches(|c: char| !c.is_alphabetic());
        let word = if is_one_of(name, ARCHIVES) { "archived" } else { name };
        named.extend(usual_meaning(word).map(|status| (path, parent, name, status, notes)));
    }
    named.sort_unstable();

    let parents = tally(named.iter().map(|(_, parent, ..)| *parent));
    let siblings: foldhash::HashMap<_, _> = parents.into_iter().collect();
    let mut dead: Vec<String> = Vec::new();
    for &(path, parent, name, status, notes) in &named {
        if dead.iter().any(|dead| path.starts_with(dead)) {
            continue;
        }
        // `rejected` speaks for itself. Many people have an `archive` or an `active` for other
        // reasons, so such a name counts only where the folders beside it are statuses too.
        let is_archive = is_one_of(name, "archive, archives");
        let others_needed = match status {
            // An archive of accepted records holds what is old, and not what has ended.
            _ if is_archive && 2 * settled_in(path) >= notes => usize::MAX,
            _ if is_archive => 2,
            _ if is_one_of(
                name,
                "rejected, superseded, deprecated, obsolete, withdrawn, declined, abandoned, retired, \
                 replaced, outdated, defunct",
            ) =>
            {
                0
            }
            _ => 1,
        };
        let setting = format!("folders.{}.status", toml_edit::Key::new(path));
        if siblings[parent] > others_needed {
            if is_archive {
                let why = "the folders beside it are statuses, so its notes count as ended; \
                    remove this if they are only old";
                inference.doubt(setting, why);
            }
            let evidence = format!("the folder's name, for {}", count(notes, "note"));
            inference.set(&["folders", path, "status"], status, evidence);
            dead.extend((!status.is_live()).then(|| format!("{path}/")));
        } else if !status.is_live() {
            let why = format!(
                "{path}/ buries nothing; if its {} no longer true, give it \
                 `status = \"superseded\"`",
                if notes == 1 { "note is".into() } else { format!("{notes} notes are") }
            );
            inference.doubt(setting, why);
        }
    }
    !dead.is_empty()
}
