//! The MCP server does what the commands do, and says so in its own words.

use serde_json::json;

use crate::mcp_wire::{Mcp, fact, hello, with};
use crate::sandbox::{Sandbox, assert_has};

#[test]
fn remember_files_the_same_bytes_as_add() {
    let [by_command, by_tool] = [(); 2].map(|()| Sandbox::new("shop  type: entity"));
    by_command.ok("add fact Cards --id c --source A --source B --about shop --owner sam \
                   --aliases plastic --valid-to 2027-01-01 --recorded 2026-06-01");
    let arguments = json!({
        "type": "fact", "title": "Cards", "id": "c", "source": ["A", "B"], "about": ["shop"],
        "owner": "sam", "aliases": ["plastic"], "valid_to": "2027-01-01", "recorded": "2026-06-01",
    });
    Mcp::start(&by_tool).write("remember", arguments);
    assert_eq!(by_tool.read("knowledge/facts/c.md"), by_command.read("knowledge/facts/c.md"));
}

#[test]
fn each_verdict_on_changed_code_can_be_given() {
    let store = Sandbox::new("");
    for id in ["edited", "moved", "replaced"] {
        store.write(&format!("{id}.txt"), format!("All about the {id} thing\n"));
        store.ok(&format!("add fact {id} --source Test --anchor {id}.txt"));
        std::fs::remove_file(store.path(&format!("{id}.txt"))).unwrap();
    }
    store.write("now.txt", "Nothing alike\n");
    let mut mcp = Mcp::start(&store);
    let refusal = mcp.refused("still_holds", json!({"id": "moved", "why": "Checked"}));
    assert!(refusal.contains("anchors") && !refusal.contains("--"), "{refusal}");

    let verdict = |id| json!({"id": id, "why": "Checked", "anchors": ["now.txt"]});
    mcp.write("still_holds", verdict("moved"));
    mcp.write("amend", with(with(verdict("edited"), "title", json!("New")), "holds", json!(true)));
    let successor =
        with(with(verdict("replaced"), "title", json!("Next")), "source", json!("Test"));
    mcp.write("supersede", successor);
    assert!(store.flagged().is_empty());
    store.write("now.txt", "Changed once more\n");
    assert_eq!(store.flagged(), ["edited", "moved", "next"]);
}

#[test]
fn a_cycle_is_judged_together_and_nothing_else_is() {
    let store = Sandbox::new(
        "dead  status: disproven\na  depends_on: dead, b\nb  depends_on: a\nc  depends_on: dead",
    );
    let mut mcp = Mcp::start(&store);
    let together = |other| json!({"id": "a", "why": "Checked", "together_with": [other]});
    assert_has(&mcp.refused("still_holds", together("c")), "rest on each other");
    mcp.write("still_holds", together("b"));
    assert_eq!(store.flagged(), ["c"]);
}

#[test]
fn errors_name_arguments_and_never_flags() {
    let store = Sandbox::new("gateway");
    let mut mcp = Mcp::start(&store);
    for (tool, arguments, expected) in [
        ("disprove", json!({"id": "gateway", "why": " "}), "`why`"),
        ("amend", json!({"id": "gateway", "why": "Read it"}), "`title`"),
        ("amend", json!({"id": "gateway", "why": "Read it", "tags": 7}), "`tags`: invalid type"),
        (
            "supersede",
            json!({"id": "gateway", "why": "Old", "valid_to": "1999-01-01"}),
            "valid_from",
        ),
        ("remember", with(fact("New"), "anchor", json!([])), "did you mean `anchors`"),
        ("remember", json!({"title": "New", "source": "Test"}), "missing field `type`"),
    ] {
        let refusal = mcp.refused(tool, arguments);
        assert!(refusal.contains(expected) && !refusal.contains("--"), "{refusal}");
    }
}

#[test]
fn a_store_that_is_broken_missing_or_not_yet_made_is_named_and_the_server_goes_on() {
    let store = Sandbox::repository();
    assert_has(&store.refused("mcp"), "no strata.toml");
    let mut early = Mcp::spawn(&store, "mcp --anywhere").initialize(json!({}));
    assert_has(&early.refused("briefing", json!({})), "strata init");

    store.write("strata.toml", "format = 1\noops\n");
    let mut mcp = Mcp::start(&store);
    assert_has(&mcp.refused("briefing", json!({})), "strata.toml:2");
    store.write("strata.toml", "format = 1\n");
    assert_has(&mcp.call("briefing", json!({}))["warnings"].to_string(), "does not exist");
    store.file("gateway");
    for server in [&mut early, &mut mcp] {
        assert!(server.call("show", json!({"id": "gateway"}))["warnings"].is_null());
    }
}

#[test]
fn codex_gets_results_that_it_will_not_cut() {
    let entries: String = (0..200)
        .map(|n| format!("e{n}  body: {}\n", "word ".repeat(if n == 1 { 4000 } else { 40 })))
        .collect();
    let store = Sandbox::new(&entries);
    let mut mcp = Mcp::spawn(&store, "mcp");
    mcp.send(hello("codex-mcp-client", json!({})));
    mcp.receive();
    let page = mcp.call("show", json!({"id": "e1"}));
    assert!(page["truncated"].is_null() && page["next_offset"].is_number());
    for result in [
        page,
        mcp.call("briefing", json!({})),
        mcp.call("search", json!({"query": "word", "limit": 30})),
    ] {
        assert!(result.to_string().len() < 12_000);
    }
}
