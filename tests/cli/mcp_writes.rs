//! No silent writes: proposals, confirmations, and what a store reserves for people.

use serde_json::{Value, json};

use crate::mcp_wire::{Mcp, confirmation, fact, tool_call, with};
use crate::sandbox::{Sandbox, assert_has, ids};

const FLAGGED: &str = "gateway  status: disproven
                       retry    depends_on: gateway
                       runbook  depends_on: retry";

fn judgment(id: &str) -> Value {
    json!({"id": id, "why": "Checked"})
}

#[test]
fn nothing_is_written_until_a_second_call_confirms_it() {
    let store = Sandbox::new("gateway\nunread\nold  status: disproven");
    let (mut mcp, before) = (Mcp::start(&store), store.tree());
    mcp.call("show", json!({"id": "gateway"}));
    mcp.call("show", json!({"id": "old"}));
    let proposal = mcp.call("remember", fact("Retry thrice"));
    assert_eq!(
        proposal["proposal"],
        "In the scope project, file the assumed fact `retry-thrice`: \"Retry thrice\""
    );
    assert_eq!(ids(&proposal["suggested_premises"]), ["gateway"]);
    assert_has(
        &mcp.refused("confirm", with(confirmation(&proposal), "scope", json!("fleet"))),
        "not `fleet`",
    );
    assert_has(
        &mcp.refused("confirm", json!({"token": "guess", "scope": "project"})),
        "no proposal",
    );
    assert_has(&Mcp::start(&store).refused("confirm", confirmation(&proposal)), "no proposal");
    assert!(store.tree() == before);

    let written =
        mcp.call("confirm", with(confirmation(&proposal), "depends_on", json!(["gateway"])));
    assert_eq!(written["outcome"], "written");
    assert_eq!(store.json("show retry-thrice")["depends_on"], json!(["gateway"]));
    assert_has(&mcp.refused("confirm", confirmation(&proposal)), "already used");
}

#[test]
fn a_proposal_names_duplicates_and_suggests_what_was_just_read() {
    let store = Sandbox::new(
        "refunds  title: Refunds take five working days
         bank     title: The bank settles weekly
         ledger   title: The ledger closes monthly",
    );
    let mut mcp = Mcp::start(&store);
    mcp.call("briefing", json!({"task": "close the ledger"}));
    for query in ["bank", "refunds"] {
        mcp.call("search", json!({"query": query}));
    }
    let proposal = mcp.call("remember", fact("A refund takes five working days"));
    assert_eq!(ids(&proposal["near_duplicates"]), ["refunds"]);
    assert_eq!(ids(&proposal["suggested_premises"]), ["bank", "ledger"]);
}

#[test]
fn a_proposal_goes_stale_when_what_it_concerns_changes_and_only_then() {
    let store = Sandbox::new("gateway  body: Old words\nretry  depends_on: gateway\nother");
    let mut mcp = Mcp::start(&store);
    let proposals = [
        mcp.call("remember", with(fact("On the gateway"), "depends_on", json!(["gateway"]))),
        mcp.call("disprove", judgment("gateway")),
        mcp.call("still_holds", judgment("retry")),
    ];
    let unrelated = mcp.call("disprove", judgment("other"));
    store.edit("knowledge/gateway.md", "Old words", "New words");
    let before = store.tree();
    for proposal in &proposals {
        assert_has(&mcp.refused("confirm", confirmation(proposal)), "stale");
    }
    assert!(store.tree() == before);
    assert_eq!(mcp.call("confirm", confirmation(&unrelated))["status"], "disproven");

    let twins = [mcp.call("remember", fact("Twin")), mcp.call("remember", fact("Twin"))];
    mcp.call("confirm", confirmation(&twins[0]));
    assert_has(&mcp.refused("confirm", confirmation(&twins[1])), "stale");
}

#[cfg(target_os = "linux")]
#[test]
fn a_change_while_a_confirmation_waits_for_the_lock_makes_it_stale() {
    let store = Sandbox::new("gateway  body: Old words");
    store.ok("sweep");
    let mut mcp = Mcp::start(&store);
    let proposal = mcp.call("disprove", judgment("gateway"));
    // As a reader holds it, so that the server gets as far as its write.
    let lock = std::fs::File::open(store.path(".git/strata/lock")).unwrap();
    lock.lock_shared().unwrap();
    mcp.send(tool_call(1, "confirm", confirmation(&proposal)));
    mcp.until_blocked();
    store.edit("knowledge/gateway.md", "Old words", "New words");
    let before = store.tree();
    lock.unlock().unwrap();
    assert_has(&mcp.receive().to_string(), "stale");
    assert!(store.tree() == before);
}

#[test]
fn cancelling_a_call_withdraws_its_question() {
    let store = Sandbox::new("gateway");
    let before = store.tree();
    let mut mcp = Mcp::with_forms(&store);
    mcp.send(tool_call(1, "disprove", judgment("gateway")));
    let question = mcp.receive()["id"].take();
    mcp.send(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}),
    );
    let withdrawal = mcp.receive();
    assert_eq!(withdrawal["method"], "notifications/cancelled");
    assert_eq!(withdrawal["params"]["requestId"], question);
    mcp.send(json!({"jsonrpc": "2.0", "id": question, "result": {"action": "accept"}}));
    assert_eq!(mcp.call("show", json!({"id": "gateway"}))["status"], "settled");
    assert!(store.tree() == before);
}

#[test]
fn a_judgment_is_of_one_entry_and_names_the_agent() {
    let store = Sandbox::new(FLAGGED);
    let mut mcp = Mcp::start(&store);
    assert_has(&mcp.refused("still_holds", judgment("runbook")), "rests on what is in doubt");
    mcp.write("still_holds", judgment("retry"));
    assert_eq!(store.json("show retry")["log"][0]["by"], "agent:test-client");
    assert_eq!(store.flagged(), ["runbook"]);
}

#[test]
fn a_store_can_reserve_the_clearing_of_flags_for_people() {
    let store = Sandbox::new(&format!("{FLAGGED}\nsound"));
    let mut mcp = Mcp::start(&store);
    let earlier = mcp.call("still_holds", judgment("retry"));
    store.write("strata.toml", "format = 1\n[agents]\nclear_flags = false\n");
    assert_has(&mcp.refused("confirm", confirmation(&earlier)), "reserves that for people");
    for tool in ["still_holds", "supersede", "disprove"] {
        assert_has(&mcp.refused(tool, judgment("retry")), "reserves that for people");
    }
    assert_eq!(mcp.write("disprove", judgment("sound"))["outcome"], "written");
    store.ok("review retry --holds --why Checked --cascade");
    assert!(store.flagged().is_empty());
}

#[test]
fn a_client_that_can_ask_a_person_gives_the_agent_no_way_round_them() {
    let (store, can_ask) = (Sandbox::new("gateway"), json!({"elicitation": {}}));
    let before = store.tree();
    let mut mcp = Mcp::spawn(&store, "mcp").initialize(can_ask.clone());
    for answer in [
        json!({"result": {"action": "decline"}}),
        json!({"error": {"code": -1, "message": "No screen"}}),
    ] {
        let question = mcp.try_call("remember", fact("New"));
        assert_eq!(question["method"], "elicitation/create");
        assert_eq!(
            mcp.call("show", json!({"id": "gateway"}))["id"],
            "gateway",
            "reads go on while it waits"
        );
        mcp.send(with(with(answer, "id", question["id"].clone()), "jsonrpc", json!("2.0")));
        let result = mcp.receive()["result"]["structuredContent"].take();
        assert_has(&result.to_string(), "nothing was written");
        assert!(result["token"].is_null());
    }
    assert_eq!(ids(&store.json("inbox dismiss --all")["proposals"]).len(), 1);

    let mut mcp = Mcp::spawn(&store, "mcp").discover(can_ask);
    let state = mcp.try_call("remember", fact("New"))["result"]["requestState"].take();
    assert_has(&mcp.refused("confirm", json!({"token": state, "scope": "project"})), "no proposal");
    let unanswered = json!({"name": "remember", "arguments": fact("New"), "requestState": state});
    let state = mcp.request("tools/call", unanswered)["result"]["requestState"].take();
    assert!(state.is_string(), "a retry with no answer is asked again");
    assert!(store.tree() == before);
    let accept = json!({"confirm": {"action": "accept", "content": {"scope": "project"}}});
    let retry = json!({"name": "remember", "arguments": fact("New"), "requestState": state, "inputResponses": accept});
    for (key, other) in [("arguments", fact("Swapped")), ("name", json!("disprove"))] {
        let reply = mcp.request("tools/call", with(retry.clone(), key, other));
        assert_has(&reply.to_string(), "belongs to another request");
    }
    assert!(store.tree() == before);
    assert_eq!(
        mcp.request("tools/call", retry.clone())["result"]["structuredContent"]["id"],
        "new"
    );
    assert_has(&mcp.request("tools/call", retry).to_string(), "already used");
}
