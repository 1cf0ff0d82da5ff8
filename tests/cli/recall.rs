use serde_json::json;

use crate::sandbox::{Output, Sandbox, assert_has, ids};

#[test]
fn each_clock_gives_its_own_answer() {
    let store = Sandbox::example();
    let first =
        |arguments: &str| store.json(&format!("search {arguments} --type fact"))["hits"][0].clone();
    assert_eq!(first("'checkout gateway'")["id"], "gateway-b");
    for then in [
        first("'checkout gateway' --as-of 2025-06-01"),
        first("'what did checkout run on in 2025'"),
    ] {
        assert_eq!((&then["id"], &then["status"]), (&json!("gateway-a"), &json!("superseded")));
        assert_has(then["why_buried"].as_str().unwrap(), "fee");
    }
    let believed = store.json("search 'what did we believe on 1 February?' --limit 99");
    assert_eq!(believed["clock"]["known_at"], "2026-02-01");
    assert_eq!(
        ids(&believed["hits"]).len(),
        ids(&store.json("list --known-at 2026-02-01")["entries"]).len()
    );
}

#[test]
fn what_a_clock_rules_out_is_reported_apart() {
    let store = Sandbox::new("late  title: Parcels go by rail; recorded: 2026-05-01");
    let results = store.json("search parcels --known-at 2026-02-01");
    assert_eq!(
        (&results["verdict"], ids(&results["hits"]), ids(&results["outside"])),
        (&json!("thin"), vec![], vec!["late".into()])
    );
    for (option, cause, words) in [
        ("--known-at 2026-02-01", "known_at", "was recorded after 2026-02-01"),
        ("--as-of 2001-02-01", "as_of", "did not hold on 2001-02-01"),
        ("--type decision", "filter", "a filter rules out"),
    ] {
        assert_eq!(store.json(&format!("search parcels {option}"))["ruled_out_by"], cause);
        assert_has(&store.ok(&format!("search parcels {option}")), words);
    }
    assert_has(
        &store.ok("brief --task parcels --as-of 2001-02-01"),
        "Nothing that held on that day",
    );
    let unknown = store.json("search 'kubernetes autoscaling'");
    assert_eq!(
        (&unknown["verdict"], &unknown["searched"]),
        (&json!("not_known"), &json!(["project"]))
    );
    assert!(ids(&unknown["tried"]).contains(&"near spellings".into()));
}

#[test]
fn only_an_entry_that_has_the_words_together_is_an_answer() {
    let store = Sandbox::example();
    let searched = |query: &str| store.json(&format!("search '{query}'"));
    assert_eq!(ids(&searched("payment provider")["hits"])[0], "gateway-b");
    for near_miss in ["retry failed email", "gateway b chargeback fee", "warehouse coffee humidity"]
    {
        assert_eq!(searched(near_miss)["verdict"], "thin", "{near_miss}");
    }
    for answered in ["retry failed charge", "stuck order email", "webhook signature header"] {
        assert_eq!(searched(answered)["verdict"], "found", "{answered}");
    }

    let keys = "type: fact\nstatus: settled\nsource: S";
    let body = "## Kilns\n\nFire the clay.\n\nGlaze the jug.\n\n## Looms\n\n- Card the wool.\n- Dye the yarn.";
    store.write("knowledge/crafts.md", format!("---\ntitle: Crafts\n{keys}\n---\n{body}\n"));
    assert_eq!(searched("crafts kiln glaze")["verdict"], "found");
    assert_eq!(searched("glaze yarn")["verdict"], "thin");
    assert_eq!(store.json("search 'kiln glaze' --limit 0")["verdict"], "found");
}

#[test]
fn a_hit_carries_its_flag_and_a_dead_end_is_marked() {
    let store = Sandbox::new(
        "tried  title: Cache stock in the CDN; status: disproven\n plan  title: Cache prices; depends_on: tried",
    );
    let text = store.ok("search cache");
    assert_has(&text, "tried [disproven] DEAD END: Cache stock");
    assert_has(&text, "Cache prices\n  needs review: premise tried was disproven\n");
}

#[test]
fn an_odd_query_gets_a_result_or_a_clear_error() {
    let store = Sandbox::new("a");
    assert_has(&store.refused("search ' '"), "empty");
    assert_has(&store.refused("search a --as-of 2026-02-30"), "calendar");
    let words = "word ".repeat(2_000);
    let long = Output::of(store.strata("search").args([&words; 100]), "");
    assert_has(&long.expect(2).stderr, "64 KiB");
    assert_eq!(store.json("search '\"AND (*\\ [' --limit 0")["verdict"], "not_known");
}

#[test]
fn a_task_briefing_has_the_matches_their_premises_and_what_went_wrong() {
    let store = Sandbox::new(
        "ground  title: The ledger is append only
         dead    status: disproven
         refund  title: Refunds are queued; depends_on: ground; body: One worker drains the queue.
         shaky   title: Refunds take a day; depends_on: dead
         outage  type: incident; title: The disk filled; depends_on: ground
         coded   title: Amounts are in pence; anchors: src/money/sum.rs
         linked  title: Totals are rounded down; anchors: src/tax.rs#L3-L9
         apart   title: Lunch is at noon",
    );
    let briefed =
        |arguments: &str| ids(&store.json(&format!("brief --stdout {arguments}"))["entries"]);
    assert_eq!(
        briefed("--task 'Speed up our slow refunds for the spring sale'"),
        ["shaky", "refund", "ground", "dead", "outage"]
    );
    assert_eq!(briefed("-C knowledge --for ../src/money"), ["coded"]);
    assert_eq!(briefed("--for src"), ["coded", "linked"]);
    assert_eq!(briefed("--for src/tax.rs --budget 400"), ["linked"]);
    let small = store.ok("brief --task refunds --budget 400");
    assert!(small.chars().count() <= 400);
    assert_has(&small, "`shaky` [settled fact; NEEDS REVIEW");
    assert_has(&store.ok("brief --task zeppelins"), "Nothing in the store matches");
    assert!(!store.path("BRIEFING.md").exists());
}

#[test]
fn filing_suggests_and_warns_but_adds_no_edge() {
    let store = Sandbox::new(
        "safe   title: Card charges are idempotent
         three  title: Retry a failed charge three times
         cdn    type: dead-end; title: Caching stock levels in the CDN oversold",
    );
    let advice = |title: &str, key: &str| {
        ids(&store.json(&format!("add decision '{title}' --source S --dry-run"))[key])
    };
    assert_eq!(advice("Failed charges are retried 3 times", "near_duplicates"), ["three"]);
    assert_eq!(advice("Retry a failed charge five times", "possible_conflicts"), ["three"]);
    assert_eq!(advice("Cache stock in the CDN", "known_dead_ends"), ["cdn"]);
    let added =
        store.json("add decision 'Send no idempotency key with a card charge' --id x --source S");
    assert_eq!(ids(&added["suggested_premises"])[0], "safe");
    assert_eq!(store.json("show x")["depends_on"], json!([]));
}

#[test]
fn impact_marks_what_was_filed_on_a_premise_already_untrue() {
    let store =
        Sandbox::new("p\n before  depends_on: p\n after  depends_on: p; recorded: 2026-04-01");
    store.ok("supersede p --valid-to 2026-03-01 --why Late");
    let affected = &store.json("impact p")["affected"];
    assert_eq!(ids(affected), ["after", "before"]);
    assert_eq!(
        [&affected[0]["filed_while_untrue"], &affected[1]["filed_while_untrue"]],
        [true, false]
    );
}
