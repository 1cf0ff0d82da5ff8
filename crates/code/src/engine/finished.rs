//! Folders whose documents tell of the past, though none of them says so: a piece of work whose list of
//! tasks is all done, or the manual of a version that a newer one stands beside.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;
use strata_core::model::Stage;
use strata_core::syntax::text_of;
use strata_core::text::paths::{extension, file_name, folder_of, folders_above, stem};
use strata_core::text::{is_one_of, pattern};

use super::is_document;
use crate::codebase::{Codebase, File};
use crate::workdir::Memo;

pub fn finished_folders<'c>(codebase: &'c Codebase, memo: &Memo) -> HashSet<&'c str> {
    let is_finished = |file: &&File| {
        let all_done = |bytes: &[u8]| is_all_done(&text_of(bytes));
        codebase.learn(memo, file, "is all done", 0, all_done).unwrap_or(false)
    };
    let lists = codebase.all_files().iter().filter(|file| lists_the_tasks_of_a_folder(&file.path));
    let of_work = lists.filter(is_finished).map(|file| folder_of(&file.path));
    of_work.chain(of_older_versions(codebase)).collect()
}

/// Such as `docs/v1`, if there is a `docs/v2`.
fn of_older_versions(codebase: &Codebase) -> impl Iterator<Item = &str> {
    let mut by_parent: BTreeMap<&str, BTreeMap<u32, &str>> = BTreeMap::new();
    for file in codebase.all_files().iter().filter(|file| is_document(&file.path)) {
        for folder in folders_above(&file.path) {
            let name = file_name(folder);
            let number = name.strip_prefix('v').or(name.strip_suffix(".x"));
            if let Some(Ok(number)) = number.map(|it| it.trim_end_matches(".x").parse()) {
                by_parent.entry(folder_of(folder)).or_default().insert(number, folder);
            }
        }
    }
    by_parent.into_values().flat_map(|versions| versions.into_values().rev().skip(1))
}

fn lists_the_tasks_of_a_folder(path: &str) -> bool {
    let names = match extension(path) {
        Some("md") => "tasks, todo, checklist, steps",
        Some("json" | "yaml" | "yml") => "tasks, steps, phases, index, status, state, progress",
        _ => return false,
    };
    let of_work =
        "tasks, work, work-items, work_items, specs, stories, epics, issues, tickets, phases";
    let folder = folder_of(path);
    is_one_of(stem(path), names)
        && (file_name(folder).starts_with(|c: char| c.is_ascii_digit())
            || folder_of(folder).split('/').any(|above| is_one_of(above, of_work)))
}

/// Whether a text has boxes or statuses, and each says that its task is done.
fn is_all_done(list: &str) -> bool {
    static TASK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)^\s*[-*] \[(.)\]|\bstatus"?: *"?(\w+)"#));
    let mut states = TASK.captures_iter(list).map(|found| found.extract::<1>().1[0]).peekable();
    let is_done = |it: &str| is_one_of(it, "x") || Stage::meant_by(it) == Some(Stage::Finished);
    states.peek().is_some() && states.all(is_done)
}
