//! Adopting a vault, beside the least that it must do: read every note once, and Git's history.

use std::fs;

use crate::generate::{Store, size, words};
use crate::timing::{compare, medians};

const COMMITS: usize = 20;

pub fn run() {
    let vault = vault(size());
    let adopt = || vault.strata(&["adopt", "notes"]);
    let [adopting] = medians([adopt()], || {
        let _ = fs::remove_file(vault.root().join("strata.toml"));
        vault.drop_cache();
    });
    let log = vault.command("git", &["log", "--name-only"]);
    let [lint, log] = medians([vault.strata(&["lint"]), log], || vault.drop_cache());
    compare(
        &format!("adopt, {} notes", size()),
        adopting,
        "cold lint",
        lint,
        3.0 + log.div_duration_f64(lint),
    );
    println!("The target is 3 times a cold lint, plus the {log:.1?} of `git log --name-only`.");
}

/// Notes of 1.2 KB with Markdown in them, in words of their own. One in three has no date.
fn vault(notes: usize) -> Store {
    let (store, mut random) = (Store::empty(), fastrand::Rng::with_seed(9));
    for number in 0..notes {
        let state = if number % 50 == 7 { "Retired" } else { ["Accepted", "Draft"][number % 2] };
        let created = if number % 3 == 0 { "" } else { "created: 2025-03-04\n" };
        let requires =
            if number % 10 == 0 { String::new() } else { format!("\"[[n{}]]\"", number - 1) };
        let text = format!(
            "---\nstate: {state}\n{created}requires: {requires}\n---\n# {}\n\n{}\n\n## Why\n\n* **{}**\n* See [[n{}]].\n",
            words(&mut random, 7),
            words(&mut random, 120),
            words(&mut random, 8),
            random.usize(0..notes),
        );
        store.write(&format!("notes/area-{}/n{number}.md", number % 40), &text);
        if (number + 1) % notes.div_ceil(COMMITS) == 0 {
            store.git(&["add", "-A"]);
            store.git(&["commit", "-q", "-m", "Notes"]);
        }
    }
    store
}
