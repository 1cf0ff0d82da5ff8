//! The hook beside `git status`, and how long the watcher takes to brief a change.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::generate::{Store, size};
use crate::timing::{compare, medians, time};

pub fn run() {
    let store = Store::realistic(size());
    time(&mut store.strata(&["hooks", "install"]));
    store.commit();
    hook_beside_status(&store, "hook, one entry staged, no cache", 15.0, &|| {
        store.stage(99);
        store.drop_cache();
    });
    store.commit();
    store.write("main.c", "int main;\n");
    store.git(&["add", "main.c"]);
    hook_beside_status(&store, "hook, only code staged", 1.0, &|| {});
    watch(&store);
    rebase();
}

fn rebase() {
    let stores = [(); 2].map(|()| Store::realistic(size()));
    for store in &stores {
        for name in (0..202).map(|nth| format!("file-{nth}")) {
            store.write(&name, &name);
            store.git(&["add", &name]);
            store.git(&["commit", "-qm", &name]);
        }
    }
    time(&mut stores[0].strata(&["hooks", "install"]));
    let rebase =
        |store: &Store| store.command("git", &["rebase", "-q", "--force-rebase", "HEAD~200"]);
    let [with, without] = medians(stores.each_ref().map(rebase), || {});
    compare("a rebase of 200 commits", with, "no hooks", without, 1.5);
}

/// The hooks must be installed.
pub fn hook_beside_status(store: &Store, what: &str, target: f64, prepare: &dyn Fn()) {
    let mut hook = store.command("sh", &[".git/hooks/pre-commit"]);
    let checked = hook.output().unwrap();
    assert!(checked.status.success() && checked.stderr.is_empty(), "{checked:?}");
    let [hook, status] = medians([hook, store.command("git", &["status"])], prepare);
    compare(what, hook, "git status", status, target);
}

fn watch(store: &Store) {
    let mut watcher =
        store.strata(&["watch"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let briefed_after = |round: usize| {
        // So large a store's briefing has no room to name each entry, but it counts them all.
        let counted = format!("\n{} entries.", size() + round + 1);
        let dates = "valid_from: 2020-01-01\nrecorded: 2020-01-01";
        store.write(
            &format!("knowledge/saved-{round}.md"),
            &format!("---\ntype: fact\nstatus: settled\nsource: s\n{dates}\n---\n"),
        );
        let (saved, briefing) = (Instant::now(), store.root().join("BRIEFING.md"));
        while !fs::read_to_string(&briefing).is_ok_and(|text| text.contains(&counted))
            && saved.elapsed().as_secs() < 10
        {
            std::thread::sleep(Duration::from_millis(2));
        }
        let elapsed = saved.elapsed();
        std::thread::sleep(Duration::from_millis(300));
        elapsed
    };
    let slowest = (0..8).map(briefed_after).skip(1).max().unwrap();
    compare("watch, slowest of 7 saves", slowest, "one second", Duration::from_secs(1), 1.0);
    (0..size().min(5_000)).for_each(|number| store.touch(number));
    compare(
        "watch, after a burst of 5,000",
        briefed_after(8),
        "one second",
        Duration::from_secs(1),
        1.0,
    );
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
}
