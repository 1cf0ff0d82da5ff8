//! Folders that each hold one piece of work, which is finished. Their steps and notes have no status
//! of their own, but a list of tasks beside them has.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::model::Stage;
use strata_core::syntax::text_of;
use strata_core::text::paths::{extension, file_name, folder_of, stem};
use strata_core::text::{is_one_of, pattern};

use crate::codebase::{Codebase, File};
use crate::workdir::Memo;

pub fn finished_folders<'c>(codebase: &'c Codebase, memo: &Memo) -> Vec<&'c str> {
    let is_finished = |file: &&File| {
        let all_done = |bytes: &[u8]| is_all_done(&text_of(bytes));
        codebase.learn(memo, file, "is all done", 0, all_done).unwrap_or(false)
    };
    let lists = codebase.all_files().iter().filter(|file| lists_the_tasks_of_a_folder(&file.path));
    lists.filter(is_finished).map(|file| folder_of(&file.path)).collect()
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
