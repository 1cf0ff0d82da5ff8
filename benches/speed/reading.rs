//! Reading a whole store, at two sizes. A plain store is read with no cache, beside `rg` and IWE, and
//! after one edit, beside `git status`. It is then given anchors, hooks and a long history.

use std::process::Command;
use std::time::Duration;

use crate::generate::{Store, size, word};
use crate::timing::{compare, medians, megabytes, time};
use crate::{anchors, git, mcp};

const COMMITS: usize = 10_000;
const NAMES: [&str; 6] =
    ["lint, no cache", "search, no cache", "lint", "sweep --check", "brief", "search"];

pub fn run() {
    let [small, large] = [size(), 10 * size()].map(|entries| {
        println!("\n{entries} entries");
        let store = Store::realistic(entries);
        let times = measure(&store);
        in_full_use(&store, entries);
        times
    });
    println!("\nten times the entries");
    for (at, name) in NAMES.into_iter().enumerate() {
        compare(name, large[at], "a tenth", small[at], 12.0);
    }
}

fn query() -> String {
    [12, 300, 4_000].map(word).join(" ")
}

/// In the order of `NAMES`.
fn measure(store: &Store) -> Vec<Duration> {
    let uncached = || [store.strata(&["lint"]), store.strata(&["search", &query()])];
    let [lint, search] = uncached();
    let cold = medians([store.command("rg", &["-c", "status", "knowledge"]), lint, search], || {
        store.drop_cache()
    });
    compare(NAMES[0], cold[1], "rg -c status", cold[0], 2.0);
    compare(NAMES[1], cold[2], "rg -c status", cold[0], 3.0);
    for (name, command) in NAMES.into_iter().zip(uncached()) {
        store.drop_cache();
        println!("{name}: {:.0} MB", megabytes(&command));
    }
    let warm = after_an_edit(store, "one entry changed");

    if Command::new("iwe").arg("--version").output().is_err() {
        println!("iwe is not on the PATH, so it was not compared");
    } else {
        // It takes a minute at the larger size, so it gets two runs and keeps the better.
        let iwe = |arguments: &[&str]| {
            let mut command = store.command("iwe", arguments);
            command.current_dir(store.root().join("knowledge"));
            time(&mut command).min(time(&mut command))
        };
        let (schema, find) = (iwe(&["schema"]), iwe(&["find", "--lexical", &query()]));
        compare(NAMES[0], cold[1], "iwe schema", schema, 0.5);
        compare(NAMES[1], cold[2], "iwe find --lexical", find, 0.5);
        compare(NAMES[2], warm[0], "iwe schema", schema, 0.1);
        compare(NAMES[5], warm[3], "iwe find --lexical", find, 0.1);
    }
    [&cold[1..], &warm].concat()
}

/// With a symbol anchor on every tenth entry, and a long history.
fn in_full_use(store: &Store, entries: usize) {
    anchors::anchor_to_symbols(store, entries, 10);
    add_history(store);
    after_an_edit(store, "in full use");
    let [review, status] =
        medians([store.strata(&["review"]), store.command("git", &["status"])], || store.touch(99));
    compare("review, in full use", review, "git status", status, 3.0);
    mcp::measure(store);

    store.commit();
    time(&mut store.strata(&["hooks", "install"]));
    git::hook_beside_status(store, "hook, one entry staged, in full use", 3.0, &|| store.stage(99));
}

fn after_an_edit(store: &Store, case: &str) -> [Duration; 4] {
    let commands = [
        store.command("git", &["status"]),
        store.strata(&["lint"]),
        store.strata(&["sweep", "--check"]),
        store.strata(&["brief"]),
        store.strata(&["search", &query()]),
    ];
    let [git, times @ ..] = medians(commands, || store.touch(99));
    for (name, time) in NAMES[2..].iter().zip(times) {
        compare(&format!("{name}, {case}"), time, "git status", git, 1.25);
    }
    times
}

/// Each commit changes one file beside the store.
fn add_history(store: &Store) {
    let change = |number| vec![("log.txt".into(), format!("{number:05}"))];
    anchors::import(store, 1_750_000_000, (0..COMMITS).map(change));
    store.touch(99);
    store.commit();
}
