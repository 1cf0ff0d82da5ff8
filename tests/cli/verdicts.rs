//! A verdict covers only what its judge was shown, whichever way it is given.

use serde_json::{Value, json};

use crate::inbox::propose;
use crate::mcp_wire::{Mcp, confirmation};
use crate::sandbox::{Sandbox, assert_has, column, ids};

/// `retry` is flagged, since `old` is disproven and its code has been edited.
pub fn flagged() -> Sandbox {
    let store = Sandbox::new(
        "old\nroot\nsafe  depends_on: root\nother\nretry  depends_on: old, safe; anchors: pay.py#retries",
    );
    store.write("pay.py", "def retries():\n    return 3\n");
    store.ok("sweep --pin");
    store.ok("disprove old --why Wrong");
    store.edit("pay.py", "3", "4");
    store
}

/// Each is a cause or an edit that a judge of `retry` has not seen.
const LATER: [fn(&Sandbox); 5] = [
    |store| drop(store.ok("disprove safe --why Wrong")),
    |store| drop(store.ok("amend safe --title Other --why Reworded")),
    |store| drop(store.ok("amend retry --body More --why Reworded")),
    |store| store.edit("pay.py", "4", "9"),
    |store| store.edit("knowledge/retry.md", "type: fact", "type: fact\nreview_by: 2026-02-01"),
];

fn verdicts() -> [(&'static str, Value); 3] {
    [
        ("still_holds", json!({"id": "retry", "why": "Checked"})),
        ("amend", json!({"id": "retry", "title": "New", "holds": true, "why": "Checked"})),
        ("supersede", json!({"id": "retry", "why": "Checked"})),
    ]
}

fn printed_commands(store: &Sandbox) -> Vec<String> {
    let verdicts = store.json("review retry")["flagged"][0]["verdicts"].take();
    let commands = ids(&column(&verdicts, "command"));
    commands.iter().map(|command| command["strata ".len()..].replace('…', "So")).collect()
}

#[test]
fn a_printed_command_is_refused_once_there_is_more_to_see() {
    for change in LATER {
        let store = flagged();
        let commands = printed_commands(&store);
        change(&store);
        for command in commands {
            assert_has(&store.refused(&command), "has changed since it was shown");
        }
        store.ok(&printed_commands(&store)[0]);
    }
}

#[test]
fn printed_commands_can_be_run_in_order_whatever_else_happens() {
    let store = flagged();
    store.ok("disprove root --why Wrong");
    let queue = store.json("review")["flagged"].take();
    store.ok("amend other --title Other --why Reworded");
    for item in queue.as_array().unwrap() {
        store.ok(&item["command"].as_str().unwrap()["strata ".len()..].replace('…', "Checked"));
    }
    assert!(store.flagged().is_empty());
}

#[test]
fn a_waiting_verdict_is_stale_once_there_is_more_to_see() {
    for (change, (verb, mut proposal)) in LATER.into_iter().zip(verdicts().into_iter().cycle()) {
        let store = flagged();
        proposal["verb"] = json!(verb);
        propose(&store, &proposal.to_string()).expect(0);
        change(&store);
        // To propose it again shows nothing new to whoever first proposed it.
        propose(&store, &proposal.to_string()).expect(0);
        assert_has(&store.refused("inbox accept --all"), "is stale");
        assert_ne!(store.json("inbox accept --all --stale")["accepted"][0]["stale"], json!([]));
    }
}

#[test]
fn a_waiting_amendment_overwrites_no_later_value_and_ignores_other_keys() {
    let store = Sandbox::new("fees");
    let amend = json!({"verb": "amend", "id": "fees", "source": ["A blog"], "why": "A source"});
    propose(&store, &amend.to_string()).expect(0);
    store.ok("amend fees --tags legal --why Sorted");
    store.ok("inbox accept --all --dry-run");
    store.ok("amend fees --source Contract --why Found");
    assert_has(&store.refused("inbox accept --all"), "`source` of fees");
}

#[test]
fn a_proposal_that_is_made_again_keeps_its_place() {
    let store = Sandbox::new("");
    let first = json!({"type": "fact", "id": "first", "title": "Bees swarm", "source": "Test"});
    let second =
        json!({"type": "fact", "title": "Buy a hive", "source": "Test", "depends_on": ["first"]});
    for proposal in [&first, &second, &first] {
        propose(&store, &proposal.to_string()).expect(0);
    }
    assert_has(&store.ok("inbox accept --all"), "Accepted 2 proposals");
}

#[test]
fn an_agent_must_read_again_what_changed_before_it_proposed_or_confirmed() {
    for (change, (tool, arguments)) in LATER.into_iter().zip(verdicts().into_iter().cycle()) {
        let store = flagged();
        let mut mcp = Mcp::start(&store);
        mcp.call("review_queue", json!({}));
        let proposal = mcp.call(tool, arguments.clone());
        change(&store);
        let before = store.tree();
        assert_has(&mcp.refused("confirm", confirmation(&proposal)), "stale");
        assert_has(&mcp.refused(tool, arguments.clone()), "since you read it");
        assert!(store.tree() == before);
        mcp.call("show", json!({"id": "retry"}));
        mcp.write(tool, arguments);
    }
}

#[test]
fn a_line_or_a_flag_does_not_count_as_reading_what_it_leaves_out() {
    for (tool, arguments) in [("briefing", json!({})), ("search", json!({"query": "retry"}))] {
        let store = flagged();
        let mut mcp = Mcp::start(&store);
        mcp.call(tool, arguments.clone());
        store.ok("disprove safe --why Wrong");
        mcp.call(tool, arguments);
        let verdict = json!({"id": "retry", "why": "Checked"});
        assert_has(&mcp.refused("still_holds", verdict), "since you read it");

        mcp.call("show", json!({"id": "retry"}));
        store.ok("amend retry --body Mine --why More");
        mcp.call("review_queue", json!({}));
        let amendment = json!({"id": "retry", "body": "Theirs", "why": "Other"});
        assert_has(&mcp.refused("amend", amendment), "since you read it");
    }
}

#[test]
fn an_agent_need_not_read_again_what_its_own_write_changed() {
    let store = flagged();
    let mut mcp = Mcp::start(&store);
    mcp.call("review_queue", json!({}));
    mcp.write("amend", json!({"id": "safe", "title": "Other", "why": "Reworded"}));
    mcp.write("still_holds", json!({"id": "retry", "why": "Checked"}));
    assert!(store.flagged().is_empty());
}
