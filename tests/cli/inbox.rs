//! Writes that nobody is there to confirm: the inbox, batches and direct writes.

use serde_json::{Value, json};

use crate::mcp_wire::{Mcp, confirmation, fact, with};
use crate::sandbox::{Output, Sandbox, assert_has, ids};

/// Calls a tool on a client that answers each form at once with `action`.
fn unattended(mcp: &mut Mcp, action: &str, tool: &str, arguments: Value) -> Value {
    let mut reply = mcp.try_call(tool, arguments);
    if reply["method"] == "elicitation/create" {
        mcp.send(json!({"jsonrpc": "2.0", "id": reply["id"], "result": {"action": action}}));
        reply = mcp.receive();
    }
    assert_eq!(reply["result"]["isError"], false, "{reply:#}");
    reply["result"]["structuredContent"].take()
}

pub fn propose(store: &Sandbox, batch: &str) -> Output {
    store.pipe("inbox propose - --by seeder", batch)
}

fn waiting(store: &Sandbox) -> Vec<String> {
    ids(&store.json("inbox")["proposals"])
}

#[test]
fn a_write_that_nobody_confirms_waits_and_is_not_served() {
    let store = Sandbox::new("gateway");
    let mut mcp = Mcp::with_forms(&store);
    let first = unattended(&mut mcp, "cancel", "remember", fact("Bees swarm in May"));
    let again = unattended(&mut mcp, "decline", "remember", fact("Bees swarm in May"));
    unattended(&mut mcp, "decline", "disprove", json!({"id": "gateway", "why": "A rumour"}));
    assert_eq!(first["inbox"], again["inbox"]);
    assert_eq!(store.json("search bees")["verdict"], "not_known");
    assert!(!store.ok("brief --stdout").contains("Bees"));
    assert_eq!(store.json("lint"), json!({"entries": 1, "diagnostics": []}));

    let proposals = store.json("inbox")["proposals"].take();
    assert_has(
        proposals[0]["summary"].as_str().unwrap(),
        "file the assumed fact `bees-swarm-in-may`",
    );
    let run = |command: &Value| store.ok(&ids(command)[1..].join(" "));
    run(&proposals[1]["dismiss"]);
    run(&proposals[0]["accept"]);
    assert_eq!(store.json("show gateway")["status"], "settled");
    assert_eq!(store.json("show bees-swarm-in-may")["status"], "assumed");
    assert!(!store.path("knowledge/.inbox").exists());
    assert_has(&store.refused(&ids(&proposals[0]["accept"])[1..].join(" ")), "no proposal");
}

#[test]
fn a_person_who_says_no_leaves_nothing_waiting() {
    let store = Sandbox::new("");
    let mut mcp = Mcp::with_forms(&store);
    let question = mcp.try_call("remember", fact("New"));
    assert!(question["params"]["requestedSchema"]["properties"]["scope"].is_null());
    std::thread::sleep(std::time::Duration::from_millis(2100));
    mcp.send(json!({"jsonrpc": "2.0", "id": question["id"], "result": {"action": "decline"}}));
    assert_eq!(mcp.receive()["result"]["structuredContent"]["outcome"], "declined");

    let mut relaying = Mcp::start(&store);
    let token = relaying.call("remember", fact("Other"))["token"].take();
    relaying.call("confirm", json!({"token": token, "answer": "no"}));
    drop((mcp, relaying));
    assert!(waiting(&store).is_empty());
}

#[cfg(unix)]
#[test]
fn a_proposal_that_is_still_open_outlives_the_server() {
    let store = Sandbox::new("");
    Mcp::start(&store).call("remember", fact("Input closed"));
    for mut mcp in [Mcp::start(&store), Mcp::with_forms(&store)] {
        mcp.try_call("remember", fact(&format!("Signalled {}", waiting(&store).len())));
        mcp.terminate();
    }
    let mut mcp = Mcp::start(&store);
    let token = mcp.call("remember", fact("Relayed"))["token"].take();
    mcp.call("confirm", json!({"token": token, "answer": "nobody_to_ask"}));
    store.ok("inbox accept --all");
    let filed = ids(&store.json("list")["entries"]);
    assert_eq!(filed, ["input-closed", "relayed", "signalled-1", "signalled-2"]);
}

#[test]
fn proposals_build_on_those_that_wait_and_are_accepted_all_or_none() {
    let store = Sandbox::new(
        "gateway  status: disproven\nretry  depends_on: gateway\nrunbook  depends_on: retry",
    );
    let mut mcp = Mcp::with_forms(&store);
    for id in ["retry", "runbook"] {
        unattended(&mut mcp, "cancel", "still_holds", json!({"id": id, "why": "Checked"}));
    }
    let unknown = with(fact("New"), "depends_on", json!(["nothing"]));
    assert_has(&mcp.refused("remember", unknown), "no entry has the id");
    assert_has(&store.refused(&format!("inbox accept {}", waiting(&store)[1])), "builds on first");
    assert_eq!(store.json("inbox accept --all")["remaining"], 0);
    assert!(store.flagged().is_empty());
    assert_eq!(store.json("show runbook")["log"][0]["by"], "agent:test-client");
}

#[test]
fn a_proposal_about_what_has_since_changed_is_accepted_only_knowingly() {
    let store = Sandbox::new("gateway  body: Old words");
    store.write("pay.rs", "fn pay() { retry(3) }\n");
    let batch = json!([
        with(fact("On the code"), "anchors", json!(["pay.rs"])),
        {"verb": "disprove", "id": "gateway", "why": "Read it"},
    ]);
    propose(&store, &batch.to_string()).expect(0);
    store.write("pay.rs", "fn pay() { retry(5) }\n");
    store.edit("knowledge/gateway.md", "Old words", "New words");
    for (id, changed) in waiting(&store).iter().zip(["the code at pay.rs has", "gateway has"]) {
        assert_has(&store.refused(&format!("inbox accept {id}")), changed);
    }
    store.ok("inbox accept --all --stale");
    assert_eq!(store.json("show gateway")["status"], "disproven");
}

#[test]
fn a_batch_is_checked_whole_and_a_bad_file_stops_no_other() {
    let store = Sandbox::new("");
    let (first, second) = (fact("First"), with(fact("Second"), "depends_on", json!(["first"])));
    let token = format!("ghp_{}", "aB3dE5fG7h".repeat(4));
    for (bad, complaint) in [
        (with(fact("Bad"), "titel", json!("x")), "proposal 2: wrong arguments"),
        (with(fact("Bad"), "type", json!("rumour")), "proposal 2 of 2"),
        (json!({"verb": "disprove", "id": "first", "why": token}), "secret"),
        (json!({"verb": "forget"}), "no verb"),
    ] {
        assert_has(&propose(&store, &format!("{first}\n{bad}")).expect(2).stderr, complaint);
    }
    assert_has(&propose(&store, &format!("{first}\n{{oops")).expect(2).stderr, "line 2");
    assert!(waiting(&store).is_empty());

    propose(&store, &format!("\u{feff}{first}\r\n\r\n{second}\r\n")).expect(0);
    store.write("knowledge/.inbox/torn.json", "{\"by\":");
    assert_has(&store.run("inbox").expect(1).stderr, "knowledge/.inbox/torn.json");
    store.ok("inbox accept --all");
    assert_eq!(store.json("show second")["depends_on"], json!(["first"]));
}

#[test]
fn several_entries_are_confirmed_at_once_and_a_scope_is_named_only_where_there_are_several() {
    let store = Sandbox::new("");
    let mut mcp = Mcp::start(&store);
    let entries = [fact("First"), with(fact("Second"), "depends_on", json!(["first"]))];
    let proposal = mcp.call("remember_all", json!({"entries": entries}));
    assert_eq!(proposal["proposal"].as_str().unwrap().lines().count(), 2);
    let written = mcp.call("confirm", json!({"token": proposal["token"]}));
    assert_eq!(ids(&written["entries"]), ["first", "second"]);
    let shown = mcp.call("show", json!({"ids": ["second", "first"]}));
    assert_eq!(ids(&shown["entries"]), ["second", "first"]);
    assert_eq!(ids(&store.json("show second first")["entries"]), ["second", "first"]);

    store.mount("fleet");
    let proposal = mcp.call("remember", fact("Third"));
    assert_has(
        &mcp.refused("confirm", json!({"token": proposal["token"]})),
        "missing field `scope`",
    );
    mcp.call("confirm", confirmation(&proposal));
}

#[test]
fn direct_writes_are_new_entries_of_the_own_scope_filed_as_assumed() {
    let store = Sandbox::new("gateway");
    store.write("strata.toml", "format = 1\n[agents]\ndirect_writes = true\n");
    store.mount("fleet");
    let mut mcp = Mcp::with_forms(&store);
    let written = mcp.call("remember", with(fact("Direct"), "status", json!("settled")));
    assert_eq!((&written["outcome"], &written["status"]), (&json!("written"), &json!("assumed")));
    for (tool, arguments) in [
        ("remember", with(fact("Shared"), "scope", json!("fleet"))),
        ("remember", with(fact("Dead"), "status", json!("disproven"))),
        ("disprove", json!({"id": "gateway", "why": "A rumour"})),
    ] {
        assert!(unattended(&mut mcp, "cancel", tool, arguments)["inbox"].is_array());
    }
    assert_eq!(store.json("inbox accept --all")["remaining"], 1);
    assert_eq!(store.json("inbox accept --all")["remaining"], 0);
    assert_eq!(store.json("show fleet:shared")["scope"], "fleet");
    assert!(waiting(&store).is_empty());
}
