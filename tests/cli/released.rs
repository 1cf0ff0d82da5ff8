//! What a release has stored opens in every later one.
//!
//! Strata 0.1.0 wrote `tests/fixtures/format-1`. Never write it again: if a test here fails, so
//! would every user's store.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

/// The key to the fixture's backup and to nothing else, less the start by which scanners know one.
const KEY: &str = "1W62A7NS4CA0MJ8CF86VRA8R9XEJPAKZA0CQ4NMVKRGP9L8K8FYFQL4YVGE";
const BACKED_UP_HEAD: &str = "673f417334e017275a616df99c7feca0b03e1dc9";

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(path)
}

fn copy(folder: &str, store: &Sandbox, to: &str) {
    let from = fixture(folder);
    for found in ignore::WalkBuilder::new(&from).standard_filters(false).build().flatten() {
        if let Ok(bytes) = fs::read(found.path()) {
            let inner = found.path().strip_prefix(&from).unwrap();
            store.write(&format!("{to}/{}", inner.display()), bytes);
        }
    }
}

fn released() -> Sandbox {
    let store = Sandbox::repository();
    copy("project", &store, ".");
    store
}

/// `now` without the keys that were added since `then`.
fn as_then(now: &Value, then: &Value) -> Value {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().map(|(key, then)| (key.clone(), as_then(&now[key], then))).collect()
        }
        (Value::Array(now), _) => {
            now.iter().enumerate().map(|(at, now)| as_then(now, &then[at])).collect()
        }
        _ => now.clone(),
    }
}

#[test]
fn it_lints_clean_and_flags_what_it_flagged() {
    let store = released();
    assert_has(&store.ok("lint --strict"), "Checked 13 entries");
    let flag = |id, cause, premise: Option<&str>| {
        let because = json!({"cause": cause, "premise": premise});
        json!({"id": id, "because": [because]})
    };
    let then = json!([
        flag("limit", "code", None),
        flag("logs", "upstream", Some("no-key")),
        flag("no-key", "superseded", Some("gateway-a")),
        flag("promise", "edited", Some("refunds")),
    ]);
    assert_eq!(as_then(&store.json("sweep --check")["flagged"], &then), then);
}

#[test]
fn a_judgment_on_a_branch_comes_to_the_same_as_one_on_the_trunk() {
    let judged_on = |branch: &str| {
        let store = released();
        store.commit("Start");
        store.git(&format!("checkout -q -B {branch}"));
        store.ok("review limit no-key promise --holds --cascade --why Checked");
        assert!(store.flagged().is_empty());
        store
    };
    let (on_trunk, on_branch) = (judged_on("main"), judged_on("work"));
    assert_eq!(fs::read_dir(on_branch.path("knowledge/.judgments")).unwrap().count(), 3);
    on_branch.git("checkout -q -B main");
    on_branch.ok("sweep --pin");
    for id in ["limit", "no-key", "promise"] {
        let path = on_trunk.json(&format!("show {id}"))["path"].as_str().unwrap().to_owned();
        let mut text = on_branch.read(&path);
        let mark = text.find(", filed_as: ").unwrap();
        text.replace_range(mark..mark + text[mark..].find('}').unwrap(), "");
        assert_eq!(text, on_trunk.read(&path));
    }
}

#[test]
fn its_pins_ingested_entry_and_skill_need_no_rewriting() {
    let store = released();
    for command in ["sweep --pin", "ingest", "skill build"] {
        store.writes_nothing(command);
    }
    store.edit("docs/outage.md", "an hour", "a day");
    store.ok("ingest");
    assert_has(&store.read("knowledge/episodes/docs/docs-outage.md"), "a day");
    store.ok("disprove replay --why Gone");
    assert!(!store.path(".agents/skills/replay/SKILL.md").exists());
}

#[test]
fn its_code_pins_still_find_a_region_that_has_moved_and_changed() {
    let store = released();
    let edited = store.read("src/pay.py").replace("range(3)", "range(5)");
    store.write("src/pay.py", format!("# Payments\n{edited}"));
    store.ok("review retry --holds --why Five");
    assert_eq!(store.json("show retry")["anchors"], json!(["src/pay.py:5-7"]));
}

#[test]
fn its_ledger_gives_the_same_figures() {
    let then = serde_json::from_slice(&fs::read(fixture("ledger.json")).unwrap()).unwrap();
    assert_eq!(as_then(&released().json("ledger"), &then), then);
}

#[test]
fn its_backup_restores_byte_for_byte() {
    let copy = Sandbox::empty();
    copy.write("../key", format!("AGE-SECRET-KEY-{KEY}"));
    copy.ok(&format!("restore '{}' --identity ../key", fixture("backup.bundle.age").display()));
    assert_eq!(copy.tree(), released().tree());
    assert_eq!(copy.git("rev-parse HEAD v1"), format!("{BACKED_UP_HEAD}\n").repeat(2));
    assert_eq!(copy.git("status -sb"), "## main\n?? knowledge/facts/uncommitted.md\n");
}

#[test]
fn its_interrupted_write_is_undone() {
    let store = released();
    let before = store.tree();
    copy("interrupted", &store, ".");
    assert_ne!(store.tree(), before);
    store.write(".git/strata/journal", fs::read(fixture("journal")).unwrap());
    store.ok("list");
    assert_eq!(store.tree(), before);
}

#[test]
fn its_hooks_are_known_as_stratas_own() {
    let store = released();
    copy("hooks", &store, ".git/hooks");
    assert_has(&store.ok("hooks uninstall"), "2 hooks");
    assert!(!store.path(".git/hooks/pre-commit").exists());
}
