//! Wherever an agent is given a claim that is in doubt, it is also told what is so now.

use serde_json::{Value, json};

use crate::agent_hooks::{Session, entries, shop};
use crate::mcp_wire::Mcp;
use crate::sandbox::{Sandbox, assert_has};

const OLD_LINE: &str = "-fn pay() { retry(3) }";
const NEW_LINE: &str = "+fn pay() { retry(5) }";

fn changed_shop() -> Sandbox {
    let store = shop();
    store.write(".gitignore", "/BRIEFING.md\n");
    store.commit("Start");
    store.edit("src/pay.rs", "retry(3)", "retry(5)");
    store
}

fn corrections(store: &Sandbox, id: &str) -> Value {
    let hits = store.json(&format!("search {id}"))["hits"].take();
    hits.as_array().unwrap().iter().find(|hit| hit["id"] == id).unwrap()["corrections"].clone()
}

#[test]
fn the_lines_that_changed_come_in_every_place_that_gives_the_claim() {
    let store = changed_shop();
    let expected =
        json!([{"of": "src/pay.rs", "now": "was edited", "lines": [OLD_LINE, NEW_LINE]}]);
    assert_eq!(corrections(&store, "thrice"), expected);
    assert_eq!(corrections(&store, "lunch"), json!([]));
    let mut mcp = Mcp::start(&store);
    assert_eq!(mcp.call("search", json!({"query": "thrice"}))["hits"][0]["corrections"], expected);
    assert_eq!(mcp.call("show", json!({"id": "thrice"}))["corrections"], expected);
    let session = Session::of(&store, "claude");
    assert_eq!(entries(&session.read("src/pay.rs"))[0]["corrections"], expected);
    assert_has(
        &store.ok("search thrice"),
        &format!("was edited\n    {OLD_LINE}\n    {NEW_LINE}\n"),
    );

    store.ok("brief");
    for briefing in [
        store.read("BRIEFING.md"),
        store.ok("brief --for src/pay.rs"),
        store.ok("brief --stdout --budget 500"),
        session.note("SessionStart", json!({})),
        mcp.call("briefing", json!({}))["text"].as_str().unwrap().into(),
    ] {
        assert_has(
            &briefing,
            &format!("  > Now: src/pay.rs was edited `{OLD_LINE}` `{NEW_LINE}`\n"),
        );
    }
    store.commit("Retry more");
    assert_eq!(corrections(&store, "thrice"), expected);
    store.ok("brief --check");
}

#[test]
fn a_caution_for_changed_code_has_its_lines_too() {
    let store = shop();
    let filler: String = (0..40).map(|n| format!("fn step{n}() {{ walk({n}) }}\n")).collect();
    store.write("src/wide.rs", format!("const MAX_BATCH: u32 = 64;\n{filler}"));
    store.ok("add fact '`MAX_BATCH` is 64' --id batch --source Test --anchor src/wide.rs");
    store.commit("Start");
    store.edit("src/wide.rs", "walk(30)", "leap(30)");
    assert_eq!(store.json("show batch")["cautions"][0]["kind"], "code-changed");
    assert_eq!(corrections(&store, "batch")[0]["lines"][1], "+fn step30() { leap(30) }");
    assert_has(&store.ok("brief --stdout"), "leap(30)");
}

#[test]
fn the_premise_that_now_holds_reaches_all_that_rests_on_the_old_one() {
    let store = Sandbox::new(
        "old    title: We pay through Acme
         new    title: We pay through Zenith
         near   depends_on: old
         far    depends_on: near
         guess
         built  depends_on: guess
         limit  title: The limit is 10; body: For each user.",
    );
    store.ok("add fact Paging --id paging --source Test --depends-on limit");
    store.ok("brief");
    store.commit("Start");
    store.ok("supersede old --with new --why Fees");
    store.ok("disprove guess --why 'It was measured'");
    store.ok("amend limit --title 'The limit is 50' --why Raised");
    let replaced = json!([{"of": "old", "now": "was replaced by new: “We pay through Zenith”"}]);
    assert_eq!(
        [corrections(&store, "near"), corrections(&store, "far")],
        [replaced.clone(), replaced]
    );
    assert_eq!(corrections(&store, "built")[0]["now"], "was disproven: It was measured");
    let lines = ["-The limit is 10", "+The limit is 50"];
    let edited = json!([{"of": "limit", "now": "now says “The limit is 50”", "lines": lines}]);
    assert_eq!(corrections(&store, "paging"), edited);
    assert_eq!(store.read("BRIEFING.md").matches("Now: old was replaced by new").count(), 1);
    store.ok("brief --check");
}

#[test]
fn a_briefing_that_git_may_keep_quotes_no_code_and_does_not_follow_it() {
    for settings in ["format = 1\n[briefing]\ncommit = true\n", "format = 1\n"] {
        let store = changed_shop();
        store.write(".gitignore", "");
        store.write("strata.toml", settings);
        store.file("built  depends_on: old-fee");
        store.ok("brief");
        let briefing = store.read("BRIEFING.md");
        assert_has(&briefing, "Now: old-fee was replaced by new-fee");
        assert!(!briefing.contains("retry("), "{briefing}");
        store.edit("src/pay.rs", "retry(5)", "retry(6)");
        store.ok("brief --check");
    }
}

#[test]
fn no_correction_shows_a_secret_or_an_ignored_file() {
    let store = changed_shop();
    let token = format!("ghp_{}", "a1B2".repeat(9));
    store.edit("src/pay.rs", "retry(5)", &format!("retry(\"{token}\")"));
    let lines = corrections(&store, "thrice")[0]["lines"].to_string();
    assert!(lines.contains("+fn pay()") && !lines.contains(&token), "{lines}");
    store.write(".gitignore", "pay.rs\n");
    let lines = corrections(&store, "thrice")[0]["lines"].take();
    assert_eq!(lines, json!(["(not shown, because Git ignores src/pay.rs)"]));
}
