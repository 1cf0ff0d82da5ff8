//! A running server follows changes in place of checking every file. Whatever happens to the store,
//! it must answer as a server does that has only just started.

use std::fs;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::mcp_wire::Mcp;
use crate::sandbox::{Sandbox, is_full_run};

const WORDS: [&str; 6] = ["alpha", "bravo", "cedar", "delta", "ember", "fjord"];
const FOLDERS: [&str; 3] = ["knowledge", "knowledge/deep", "knowledge/deep/deeper"];
const ENTRIES: usize = 8;

fn answers(server: &mut Mcp) -> Vec<Value> {
    let calls = [
        ("search", json!({"query": WORDS.join(" "), "limit": 30})),
        ("briefing", json!({})),
        ("review_queue", json!({"limit": 30})),
        ("show", json!({"id": "coded"})),
    ];
    calls.map(|(tool, arguments)| server.try_call(tool, arguments)["result"].take()).into()
}

#[track_caller]
fn assert_is_fresh(running: &mut Mcp, store: &Sandbox, after: &str) {
    assert_eq!(answers(running), answers(&mut Mcp::start(store)), "after {after}");
}

/// Two branches, with claims about a function, some lines and a folder, and one on a shared store.
fn project(settings: &str) -> Sandbox {
    let store = Sandbox::new(
        "coded   title: Alpha pays; anchors: src/pay.rs#pay; body: See `src/old.rs`.
         lined   title: Bravo ships; anchors: src/ship.rs:1-1; depends_on: coded
         broad   title: Cedar lives here; anchors: lib
         shared  title: Delta follows the fleet; depends_on: fleet:rule",
    );
    // A small store is simply read again at each call.
    (0..200).for_each(|nth| store.file(&format!("more/m{nth}  type: episode")));
    store.write("strata.toml", settings);
    store.write("src/pay.rs", "fn pay() { charge(1); }\n");
    store.write("src/ship.rs", "fn ship() { post(1); }\n");
    store.write("src/old.rs", "fn old() {}\n");
    store.write("lib/a.rs", "fn a() {}\n");
    store.mount("fleet");
    store.ok("-C ../fleet add fact 'Ember rules' --id rule --source Audit");
    store.ok("sweep --pin");
    store.commit("Start");
    store.git("branch other");
    store
}

/// Makes one change, and says what it was. A change that cannot be made, such as moving a file that
/// is not there, is simply a step at which nothing happens.
fn change(store: &Sandbox, random: &mut Rng) -> String {
    let number = random.usize(..ENTRIES);
    let (word, folder) =
        (WORDS[random.usize(..WORDS.len())], FOLDERS[random.usize(..FOLDERS.len())]);
    let path = format!("{folder}/e{number}.md");
    let toggle = |path: &str, text: &str| {
        if fs::remove_file(store.path(path)).is_err() {
            store.write(path, text);
        }
    };
    let kind = random.usize(..20);
    match kind {
        0..=5 => {
            let status = ["settled", "assumed", "disproven"][random.usize(..3)];
            let premise = random.usize(..ENTRIES);
            let keys = format!("status: {status}\ndepends_on: [e{premise}]\nrecorded: 2026-01-01");
            store.write(&path, format!("---\ntype: fact\ntitle: {word}\nsource: S\n{keys}\n---\n"));
        }
        6 => drop(fs::remove_file(store.path(&path))),
        7 => drop(fs::rename(store.path(&path), store.path(&format!("knowledge/{word}.md")))),
        8 => {
            drop(fs::rename(store.path("knowledge/deep"), store.path(&format!("knowledge/{word}"))))
        }
        9 => drop(store.run(&format!("disprove e{number} --why Wrong"))),
        10 => {
            let rules = [".gitignore", "knowledge/.gitignore", ".git/info/exclude"];
            toggle(rules[random.usize(..rules.len())], &format!("e{number}.md\n"));
        }
        11 => toggle("knowledge/deep/strata.toml", "format = 1\n"),
        12 => store.write("src/pay.rs", format!("fn pay() {{ charge({}); }}\n", number % 2)),
        13 => store.write("src/ship.rs", format!("fn ship() {{ post({}); }}\n", number % 2)),
        14 => drop(fs::rename(store.path("src/pay.rs"), store.path("src/paying.rs"))),
        15 => toggle(["lib/b.rs", "src/old.rs"][number % 2], "fn old() {}\n"),
        16 => drop(store.run(&format!("-C ../fleet amend rule --title {word} --why Reworded"))),
        _ => {
            store.git("add -A");
            store.git("commit -q --allow-empty --no-verify -m Work");
            if store.git("branch --show-current").trim() == "other" {
                store.git("checkout -q -f -");
            } else {
                store.git("checkout -q -f other");
            }
        }
    }
    format!("change {kind}, with {path} and {word}")
}

#[test]
fn a_running_server_sees_each_judgment_that_is_made_on_a_branch() {
    let store = project("format = 1\n");
    store.git("checkout -q other");
    let mut running = Mcp::start(&store);
    for number in 2..5 {
        store.write("src/pay.rs", format!("fn pay() {{ charge({number}); }}\n"));
        assert_is_fresh(&mut running, &store, "an edit");
        store.ok("review coded --holds --why Fine");
        assert_is_fresh(&mut running, &store, "a judgment");
    }
    store.edit("knowledge/coded.md", "Alpha pays", "Alpha charges");
    assert_is_fresh(&mut running, &store, "an edit to the judged entry");
}

#[test]
fn a_running_server_answers_as_a_fresh_one_after_random_edits_and_branch_switches() {
    let adopted = "format = 1\nnotes = { links = 'files', dates = ['git'] }\n";
    let steps = if is_full_run() { 500 } else { 40 };
    for (seed, settings) in [(1, "format = 1\n"), (2, "format = 1\n"), (3, adopted)] {
        let (store, mut random) = (project(settings), Rng::with_seed(seed));
        let mut running = Mcp::start(&store);
        for step in 0..steps {
            let changes: Vec<_> =
                (0..random.usize(1..3)).map(|_| change(&store, &mut random)).collect();
            assert_is_fresh(
                &mut running,
                &store,
                &format!("step {step} of seed {seed}: {changes:?}"),
            );
        }
    }
}

#[test]
fn code_that_has_long_been_at_rest_is_still_seen_to_change() {
    let store = project("format = 1\n");
    // The server checks a file afresh for as long as it is younger than this.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    let mut running = Mcp::start(&store);
    assert_eq!(running.call("review_queue", json!({}))["total"], 0);

    store.edit("src/pay.rs", "charge(1)", "charge(2)");
    assert_eq!(running.call("review_queue", json!({}))["flagged"][0]["id"], "coded");
    fs::remove_file(store.path("src/ship.rs")).unwrap();
    assert_is_fresh(&mut running, &store, "a deletion");
}

#[test]
fn a_burst_of_changes_and_a_replaced_store_are_noticed() {
    let store = project("format = 1\n");
    let mut running = Mcp::start(&store);
    answers(&mut running);

    // This is more than Linux queues by default, so the edit's own event is lost.
    for nth in 0..10_000 {
        store.write(&format!("knowledge/scratch-{}.txt", nth % 2), "x");
    }
    store.edit("knowledge/coded.md", "Alpha pays", "Fjord pays");
    assert_is_fresh(&mut running, &store, "a burst");

    fs::rename(store.path("knowledge"), store.path("old")).unwrap();
    store.file("coded  title: Ember is all that is left");
    assert_is_fresh(&mut running, &store, "a new folder");
}

#[cfg(unix)]
#[test]
fn an_entry_that_is_written_through_a_link_is_seen_to_change() {
    let symbolic = |from, to| std::os::unix::fs::symlink(from, to);
    for link in [symbolic, |from, to| fs::hard_link(from, to)] {
        let store = project("format = 1\n");
        let mut running = Mcp::start(&store);
        answers(&mut running);
        store.write("notes/far.md", store.read("knowledge/shared.md"));
        link(store.path("notes/far.md"), store.path("knowledge/far.md")).unwrap();
        assert_is_fresh(&mut running, &store, "a new link");
        store.edit("notes/far.md", "Delta", "Fjord");
        assert_is_fresh(&mut running, &store, "an edit behind it");
    }
}
