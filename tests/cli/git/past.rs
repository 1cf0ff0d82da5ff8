//! Reading other commits with `--rev`, and one entry's life with `history`.

use serde_json::{Value, json};

use super::{CHAIN, hooked};
use crate::sandbox::{Sandbox, assert_has, column, ids};

#[test]
fn a_commit_is_read_with_its_own_entries_config_and_code() {
    let store = hooked(CHAIN);
    store.write("pay.rs", "one");
    store.ok("amend other --anchor pay.rs --body Before --why Anchor");
    store.commit("Anchor");
    store.git("tag -a v1 -m Tag");
    store.ok("disprove gateway --why No");
    store.ok("amend other --body After --why Edit");
    store.write("pay.rs", "two");
    store.git("mv knowledge kb");
    store.write("strata.toml", "format = 1\nstore = 'kb'\n");
    store.commit("Later");

    let before = store.tree();
    assert_eq!(ids(&store.json("review --rev HEAD")["flagged"]), store.flagged());
    assert_eq!(store.flagged().len(), 3);
    assert_eq!(store.json("review --rev v1")["flagged"], json!([]));
    assert_eq!(store.json("show other --rev HEAD~")["body"], "Before");
    assert_eq!(store.json("list --rev :/Anchor")["entries"][0]["path"], "knowledge/gateway.md");
    assert_has(&store.ok("brief --rev v1"), "Gateway A is idempotent");
    assert_has(&store.ok("lint knowledge/other.md --rev v1"), "Checked 1 entry");
    assert!(store.tree() == before);
    for write in
        ["sweep", "add fact New --source s", "lint --fix", "init", "watch", "hooks install"]
    {
        assert_has(&store.refused(&format!("{write} --rev v1")), "leave out `--rev`");
    }
}

fn told(store: &Sandbox, id: &str) -> Vec<String> {
    let line = |event: &Value| {
        let told = [ids(&event["changes"]), ids(&column(&event["judgments"], "act"))].concat();
        let subject = event["commit"]["subject"].as_str().unwrap_or("uncommitted");
        format!("{subject}: {}", told.join(", "))
    };
    store.json(&format!("history {id}"))["events"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn history_follows_an_entry_across_renames_and_into_the_working_tree() {
    let store = hooked(CHAIN);
    store.write(
        "knowledge/pay/gateway.md",
        store.read("knowledge/gateway.md") + "A long new body.\n",
    );
    store.git("rm -q knowledge/gateway.md");
    store.commit("Move");
    store.file("unrelated");
    store.commit("Unrelated");
    store.ok("rename gateway gateway-a");
    store.commit("Rename");
    store.ok("supersede gateway-a --why 'Fees rose'");
    store.commit("Bury");
    store.ok("rename gateway-a old-gateway");

    let expected = [
        "Start: filed as settled",
        "Move: moved from knowledge/gateway.md, claim edited",
        "Rename: renamed from gateway",
        "Bury: settled became superseded, period changed, supersede",
        "uncommitted: renamed from gateway-a",
    ];
    assert_eq!(told(&store, "gateway"), expected);
    assert_eq!(told(&store, "gateway --rev HEAD~3"), expected[..2]);
    assert_has(&store.ok("history old-gateway"), "supersede by tester: Fees rose");
}

#[test]
fn history_credits_each_branch_with_its_own_judgment() {
    let store = hooked(CHAIN);
    store.diverge_by("review other --holds --why Ours", "disprove other --why Theirs");
    store.git("merge side -m Merge");
    let mut events = told(&store, "other");
    events[1..3].sort();
    assert_eq!(
        events,
        [
            "Start: filed as settled",
            "Ours: holds",
            "Theirs: settled became disproven, disprove",
            "Merge: merged"
        ]
    );
}
