//! Ages, owners and diffs in the queue.

use serde_json::Value;

use super::{CHAIN, hooked};
use crate::sandbox::{Sandbox, assert_has, ids};

impl Sandbox {
    fn commit_as(&self, author: &str, day: &str) {
        self.git("add -A");
        self.git(&format!(
            "commit -m Change --author '{author} <{author}@example.com>' --date {day}T12:00:00Z"
        ));
    }

    /// One key of each item in the queue, as `id value`.
    fn column(&self, key: &str) -> Vec<String> {
        let cell = |item: &Value| format!("{} {}", item["id"], item[key]).replace('"', "");
        let mut cells: Vec<_> =
            self.json("review")["flagged"].as_array().unwrap().iter().map(cell).collect();
        cells.sort();
        cells
    }
}

#[test]
fn each_flag_is_as_old_as_its_cause_and_the_gate_goes_by_that() {
    let store =
        hooked(&format!("{CHAIN}\n due review_by: 2026-06-21\n fees\n price depends_on: [fees]"));
    store.ok("sweep --pin");
    store.commit_as("ci", "2026-02-01");
    store.ok("disprove gateway --why No --today 2026-06-01");
    store.commit_as("ci", "2026-06-02");
    store.ok("add fact Late --source s --depends-on runbook --today 2026-06-29");
    store.file("fees body: Raised");
    store.commit_as("ci", "2026-06-11");
    store.file("fees body: Raised again");
    store.commit_as("ci", "2026-06-30");
    assert_eq!(store.column("days"), ["due 10", "late 2", "price 20", "retry 30", "runbook 30"]);

    assert_eq!(ids(&store.json("review --older-than 20")["flagged"]), ["retry", "runbook"]);
    assert_has(
        &store.run("review --check --older-than 29").expect(1).stdout,
        "flagged for 30 days, since 2026-06-01",
    );
    store.ok("review --check --older-than 30");
    store.ok("review retry --holds --why Fine");
    assert!(store.column("days").contains(&"runbook 30".into()), "a flag keeps its age");
}

#[test]
fn a_flag_is_its_owners_else_whoever_last_wrote_the_claim() {
    let store =
        hooked("premise\n mine depends_on: [premise]\n theirs depends_on: [premise]; title: First");
    store.edit("knowledge/theirs.md", "First", "Second");
    store.file("owned depends_on: [premise]; owner: payments-team\n handed depends_on: [premise]; owner: '@Tester'");
    store.commit_as("search-team", "2026-03-01");
    store.ok("rename theirs renamed");
    store.ok("disprove premise --why No");
    store.commit_as("ci", "2026-04-01");
    assert_eq!(
        store.column("owner"),
        ["handed @Tester", "mine tester", "owned payments-team", "renamed search-team"]
    );
    assert_eq!(ids(&store.json("review --mine")["flagged"]), ["handed", "mine"]);
}

#[test]
fn an_edit_and_a_change_of_code_show_their_diffs() {
    let store = hooked("fees body: The fee is 2%.");
    store.write("pay.rs", "use a;\nconst RETRIES: u32 = 3;\nfn pay() {}\nfn refund() {}\n");
    store.ok("add decision Price --source s --depends-on fees --anchor pay.rs:2");
    store.commit("Price");
    store.file("fees body: The fee is 3%.");
    store.git("mv pay.rs billing.rs");
    store.commit("Raise");
    store.edit("billing.rs", "= 3", "= 5");

    let diffs = &store.json("review")["flagged"][0]["diffs"];
    assert_has(diffs[0]["diff"].as_str().unwrap(), "-The fee is 2%.\n+The fee is 3%.\n");
    assert_eq!(diffs[1]["now_at"], "billing.rs:2");
    assert_has(&store.ok("review"), "    -const RETRIES: u32 = 3;\n    +const RETRIES: u32 = 5;\n");
    store.git("rm -qf billing.rs");
    store.commit("Remove");
    assert_has(&store.ok("review"), "    -const RETRIES: u32 = 3;\n  strata amend price --holds");
}
