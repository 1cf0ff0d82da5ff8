//! Reads with many anchors beside reads with none, and how they grow with lost code and with history.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Stdio;

use crate::generate::{Store, fact, size};
use crate::timing::{compare, medians};

const FUNCTIONS_IN_A_FILE: usize = 10;
const IMPORTED_AT: usize = 1_800_000_000;

pub fn run() {
    symbols();
    let (small, large) = (size() / 8, size() / 2);
    growth("list, a tenth of anchored files deleted", "list", [small, large].map(with_lost_files));
    growth("list, every anchored file moved", "list", [small, large].map(with_moved_files));
    growth("review, one anchored file edited often", "review", [250, 1_000].map(with_hot_file));
    growth("review, a commit for ten entries", "review", [small, large].map(with_history));
    long_history();
}

fn symbols() {
    let (plain, anchored) = (Store::realistic(size()), Store::realistic(size()));
    write_code(&plain, "src", size());
    anchor_to_symbols(&anchored, size(), 1);
    plain.commit();
    for read in [&["lint"][..], &["brief"], &["search", "bacor"]] {
        let [with, without] = medians([anchored.strata(read), plain.strata(read)], || {});
        compare(
            &format!("{}, a symbol anchor on each entry", read[0]),
            with,
            "no anchors",
            without,
            2.0,
        );
    }
}

/// Writes some code, and anchors every `nth` of the entries to a function of its own.
pub fn anchor_to_symbols(store: &Store, entries: usize, nth: usize) {
    write_code(store, "src", entries / nth);
    for (function, number) in (0..entries).step_by(nth).enumerate() {
        let path = Store::path_of(number);
        let text = std::fs::read_to_string(store.root().join(&path)).unwrap();
        let anchor = format!("anchors: [\"{}#step_{function}\"]\ntags:", file_of("src", function));
        store.write(&path, &text.replacen("tags:", &anchor, 1));
    }
    store.pin_and_commit();
}

/// The second store is four times the first. Nothing is cached, since a cache would hide the growth.
fn growth(what: &str, command: &str, stores: [Store; 2]) {
    let commands = stores.each_ref().map(|store| store.strata(&[command]));
    let [small, large] = medians(commands, || stores.iter().for_each(Store::drop_cache));
    compare(what, large, "a quarter the size", small, 6.0);
}

fn long_history() {
    let store = with_history(size());
    import(
        &store,
        IMPORTED_AT,
        (0..9_000).map(|nth| vec![(format!("src/f{}.c", nth % 100), format!("{nth}\n"))]),
    );
    std::thread::sleep(std::time::Duration::from_millis(1100));
    store.git(&["update-index", "-q", "--refresh"]);
    let [review, status] =
        medians([store.strata(&["review"]), store.command("git", &["status"])], || {});
    compare("review, 10,000 commits", review, "git status", status, 3.0);
}

fn file_of(folder: &str, function: usize) -> String {
    format!("{folder}/part_{}.rs", function / FUNCTIONS_IN_A_FILE)
}

/// Each function takes five lines.
fn write_code(store: &Store, folder: &str, functions: usize) {
    for first in (0..functions).step_by(FUNCTIONS_IN_A_FILE) {
        let mut text = String::new();
        for n in first..first + FUNCTIONS_IN_A_FILE {
            let _ = writeln!(
                text,
                "fn step_{n}(a: u32) -> u32 {{\n    let b = a * {n};\n    log(\"{n}\", b)\n}}\n"
            );
        }
        store.write(&file_of(folder, first), &text);
    }
}

/// Half of the entries are anchored by symbol, and half by lines.
fn anchored(entries: usize) -> Store {
    let store = Store::empty();
    write_code(&store, "src", entries);
    for number in 0..entries {
        let line = number % FUNCTIONS_IN_A_FILE * 5 + 1;
        let part = if number % 2 == 0 {
            format!("#step_{number}")
        } else {
            format!(":{line}-{}", line + 3)
        };
        let anchors = format!("anchors: [\"{}{part}\"]", file_of("src", number));
        store.write(&format!("knowledge/e{number}.md"), &fact("settled", &anchors));
    }
    store.pin_and_commit();
    store
}

fn with_lost_files(entries: usize) -> Store {
    let store = anchored(entries);
    for number in (0..entries).step_by(10 * FUNCTIONS_IN_A_FILE) {
        std::fs::remove_file(store.root().join(file_of("src", number))).unwrap();
    }
    store
}

fn with_moved_files(entries: usize) -> Store {
    let store = anchored(entries);
    std::fs::rename(store.root().join("src"), store.root().join("lib")).unwrap();
    store
}

/// There are as many anchors as commits, and the first commit flags them all.
fn with_hot_file(commits: usize) -> Store {
    let store = Store::empty();
    let settings =
        |value: &str| -> String { (0..1_000).map(|n| format!("key_{n} = {value}\n")).collect() };
    store.write("settings.toml", &settings("1"));
    for line in 1..=commits {
        store.write(
            &format!("knowledge/e{line}.md"),
            &fact("settled", &format!("anchors: [\"settings.toml:{line}\"]")),
        );
    }
    store.pin_and_commit();
    import(
        &store,
        IMPORTED_AT,
        (0..commits).map(|nth| {
            vec![("settings.toml".into(), format!("{}version = {nth}\n", settings("2")))]
        }),
    );
    store
}

/// The three oldest entries are flagged, so their history is as long as the repository's.
fn with_history(entries: usize) -> Store {
    let store = Store::empty();
    store.write("knowledge/premise.md", &fact("disproven", ""));
    store.commit();
    let file = |number: usize| {
        let keys = if number < 3 { "depends_on: [premise]" } else { "" };
        (format!("knowledge/d{}/e{number}.md", number % 5), fact("settled", keys))
    };
    import(
        &store,
        IMPORTED_AT,
        (0..entries / 10).map(|commit| (commit * 10..commit * 10 + 10).map(file).collect()),
    );
    store
}

/// Adds a commit for each list of paths and texts, a second apart, and checks out the last.
pub fn import(
    store: &Store,
    first_at: usize,
    commits: impl Iterator<Item = Vec<(String, String)>>,
) {
    let branch = store.command("git", &["symbolic-ref", "HEAD"]).output().unwrap().stdout;
    let branch = String::from_utf8(branch).unwrap().trim().to_owned();
    let mut stream = String::new();
    for (nth, files) in commits.enumerate() {
        let committer = format!("bench <bench@example.com> {} +0000", first_at + nth);
        let _ = writeln!(stream, "commit {branch}\ncommitter {committer}\ndata 4\nEdit");
        if nth == 0 {
            let _ = writeln!(stream, "from {branch}^0");
        }
        for (path, text) in files {
            let _ = writeln!(stream, "M 644 inline {path}\ndata {}\n{text}", text.len());
        }
    }
    let mut git =
        store.command("git", &["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn().unwrap();
    git.stdin.take().unwrap().write_all(stream.as_bytes()).unwrap();
    assert!(git.wait().unwrap().success());
    store.git(&["reset", "-q", "--hard"]);
}
