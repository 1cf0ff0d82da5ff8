//! The end-of-work pass.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn it_sweeps_then_gives_one_ordered_agenda_and_rewrites_no_claim() {
    let store = Sandbox::new(
        "gateway   status: disproven
         retry     type: decision; depends_on: gateway
         fee-a     subject: fee
         fee-b     subject: fee
         twin-a    title: Refunds take five working days
         twin-b    title: A refund takes five working days
         hunch     status: assumed
         fresh     status: assumed; recorded: 2026-06-20
         diarised  status: assumed; review_by: 2027-01-01
         chat      type: episode; status: assumed
         bare      type: lesson
         deploy    type: procedure",
    );
    store.ok("skill prove deploy --evidence 'Run 1'");
    store.ok("skill prove deploy --evidence 'Run 2'");
    store.file("runbook  depends_on: retry");
    let (mut expected, report) = (store.tree(), store.json("consolidate"));
    let told = |item: &Value| {
        format!("{} {}", item["kind"].as_str().unwrap(), item["id"].as_str().unwrap())
    };
    assert_eq!(
        report["agenda"].as_array().unwrap().iter().map(told).collect::<Vec<_>>(),
        [
            "flag retry",
            "flag runbook",
            "contradiction fee-a",
            "near-duplicate twin-a",
            "old-assumption hunch",
            "no-premise bare",
            "skill-ready deploy",
            "unwatched deploy",
            "unwatched fee-a",
            "unwatched fee-b",
            "unwatched fresh",
            "unwatched hunch",
            "unwatched twin-a",
            "unwatched twin-b",
        ]
    );
    let counts = json!({
        "entries": 13, "settled": 8, "assumed": 4, "dead": 1, "needs_review": 2,
        "conclusions": 2, "conclusions_without_premise": 1,
    });
    assert_eq!((&report["counts"], &report["stamped"]), (&counts, &json!(["runbook"])));
    expected.insert("knowledge/runbook.md".into(), store.read("knowledge/runbook.md").into());
    assert!(store.tree() == expected);

    assert_has(&store.ok("consolidate --older-than 5"), "Old assumptions never settled (2)");
    store.ok("skill build");
    assert!(!store.ok("consolidate").contains("ready to be skills"));
}
