//! Each page is followed from top to bottom, in one shell that starts in an empty repository.
//!
//! Every command must succeed, and those of a `console` block must print what it shows.
//! `STRATA_REGENERATE=1 cargo test manual` writes in what they do print.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::page::{self, Step};
use super::{needs_tools, pages, repository_for};
use crate::sandbox::{Output, TODAY};

/// Printed after each step that succeeds.
const DONE: char = '\x1e';

#[test]
fn each_page_can_be_followed_until_it_needs_a_tool() {
    follow_pages(|steps| steps.into_iter().take_while(|step| !needs_tools(&step.script)).collect());
}

#[test]
#[ignore = "needs age, Graphviz and the embedding model"]
fn each_page_can_be_followed_to_its_end() {
    follow_pages(|steps| steps);
}

fn follow_pages(choose: fn(Vec<Step>) -> Vec<Step>) {
    // The reference is made of the help's examples, which each start afresh.
    let pages = pages().into_par_iter().filter(|path| !path.ends_with("cli.md"));
    let problems = pages.filter_map(|path| {
        follow(&path, choose).err().map(|problem| format!("{}: {problem}", path.display()))
    });
    let problems: Vec<_> = problems.collect();
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
}

fn follow(path: &Path, choose: fn(Vec<Step>) -> Vec<Step>) -> Result<(), String> {
    let page = fs::read_to_string(path).unwrap();
    let steps = page::steps(&page).map_err(|block| {
        format!("fence this as `sh`, as `console`, or as data with no command:\n{block}")
    });
    let steps = choose(steps?);

    let mut real = page.clone();
    for (step, printed) in steps.iter().zip(run(&steps)?).rev() {
        if let Some(shown) = step.shown.clone() {
            let lines = printed.lines().flat_map(|line| [line.trim_end(), "\n"]);
            real.replace_range(shown, &String::from_iter(lines));
        }
    }
    if real == page {
        Ok(())
    } else if std::env::var_os("STRATA_REGENERATE").is_some() {
        fs::write(path, real).map_err(|cause| cause.to_string())
    } else {
        Err(format!("\n{}", similar::TextDiff::from_lines(&page, &real).unified_diff()))
    }
}

/// What each step prints.
fn run(steps: &[Step]) -> Result<Vec<String>, String> {
    // `sh -e` alone would go on after a failed `a && b`.
    let end = format!("[ $? = 0 ]\nprintf '{DONE}'\n");
    let script = steps.iter().fold("exec 2>&1\n".to_owned(), |all, it| all + &it.script + &end);

    let (project, noon) = (repository_for(&script), format!("{TODAY}T12:00:00Z"));
    let mut shell = project.command("sh");
    shell.env("TZ", "UTC").env("GIT_AUTHOR_DATE", &noon).env("GIT_COMMITTER_DATE", &noon);
    let printed = Output::of(shell.args(["-ec", &script]), "").stdout;

    let home = project.root.parent().unwrap().to_str().unwrap();
    let mut printed: Vec<_> = printed.split(DONE).map(|it| it.replace(home, "/home/you")).collect();
    let unfinished = printed.pop().unwrap();
    match steps.get(printed.len()) {
        Some(failed) => Err(format!("this failed:\n{}\n{unfinished}", failed.script)),
        None => Ok(printed),
    }
}
