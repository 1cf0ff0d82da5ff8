use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, ids};

#[test]
fn init_twice_harms_nothing() {
    let project = Sandbox::repository();
    project.write(".gitignore", "target");
    project.ok("init --example");
    project.edit("knowledge/README.md", "# ", "# Ours: ");
    project.writes_nothing("-C knowledge/facts init --example");
    assert_eq!(project.read(".gitignore"), "target\n/BRIEFING.md\n");
    assert!(project.path("knowledge/.templates/dead-end.md").exists());
    assert!(project.json("lint")["entries"].as_u64().unwrap() > 35);
    assert_has(&project.refused("init --store elsewhere"), "already says otherwise");
}

#[test]
fn add_writes_a_plain_file_with_pins() {
    let store = Sandbox::new("gateway  title: Gateway A");
    let added = store.json("add decision 'Retry: three times' --source 'Load test' --depends-on Gateway --tags a,b --body Safe.");
    assert_eq!((&added["id"], &added["newly_flagged"]), (&json!("retry-three-times"), &json!([])));
    assert_eq!(
        store.read("knowledge/decisions/retry-three-times.md"),
        format!(
            "---\nid: retry-three-times\ntype: decision\ntitle: \"Retry: three times\"\nstatus: assumed\nsource: Load test\n\
             valid_from: 2026-07-01\nrecorded: 2026-07-01\ntags: [a, b]\ndepends_on: [gateway]\npins:\n  gateway: settled@{}\n---\n\nSafe.\n",
            &blake3::hash(b"Gateway A\n").to_hex()[..12]
        )
    );
    assert_eq!(store.json("add fact 'Retry three times' --source S")["id"], "retry-three-times-2");
    store.pipe("add fact Piped --source S --body-file -", "\u{feff}One\r\nTwo").expect(0);
    assert_eq!(store.json("show piped")["body"], "One\nTwo");
}

#[test]
fn add_weighs_the_premises() {
    let store = Sandbox::new(
        "old\n new  supersedes: old\n wrong  status: disproven\n over  valid_to: 2026-02-01\n shaky  depends_on: old",
    );
    assert_has(&store.refused("add fact X --source S --depends-on old"), "replaced by `new`");
    assert_has(&store.refused("add fact X --source S --depends-on over"), "is expired");
    assert_has(&store.refused("add fact X --source S --depends-on wronk"), "did you mean `wrong`?");
    assert_eq!(
        store.json("add decision Avoid --source S --depends-on wrong")["newly_flagged"],
        json!([])
    );
    assert_has(&store.ok("add fact Above --source S --depends-on shaky"), "above is flagged too");
    assert!(store.read("knowledge/facts/above.md").starts_with("---\nneeds_review: true\n"));
    assert!(
        !store.read("knowledge/shaky.md").contains("needs_review"),
        "adding edits no other entry"
    );
}

#[test]
fn a_bad_request_changes_nothing() {
    let store = Sandbox::new("taken");
    store.write(".gitignore", "hidden*\n");
    for (request, message) in [
        ("add fact X", "needs a source"),
        ("add fcat X --source S", "did you mean `fact`?"),
        ("add fact ' ' --source S", "cannot be empty"),
        ("add fact X --source S --id ../x", "cannot be an id"),
        ("add fact X --source S --id TAKEN", "is taken"),
        ("add fact Hidden --source S", "would not be read"),
        ("add fact X --source S --valid-to 2020-01-01", "is before"),
        ("add fact X --source S --valid-from 03/04/2026", "ambiguous"),
        ("add fact X --source S --anchor ../x", "inside the project"),
        ("add fact X --source S --format dot", "no dot format"),
        ("disprove taken --why ' '", "needs a reason"),
        ("amend taken --why W", "change nothing"),
        ("amend taken --why W --status disproven", "neither buries"),
        ("amend taken --why W --depends-on taken", "cycle"),
    ] {
        assert_has(&store.refused(request), message);
    }
}

#[test]
fn a_dry_run_tells_all_and_writes_nothing() {
    let store = Sandbox::new("a\n b  depends_on: a");
    let before = store.tree();
    let planned = store.json("supersede a --title New --source S --why W --dry-run");
    assert_eq!(ids(&planned["newly_flagged"]), ["b"]);
    assert_eq!(
        ids(&planned["changed"]),
        ["knowledge/a.md", "knowledge/b.md", "knowledge/facts/new.md"]
    );
    assert!(store.tree() == before);
}

#[test]
fn a_rename_flags_nothing_and_the_old_id_still_resolves() {
    let store = Sandbox::new("old\n user  depends_on: old; contradicts: old");
    store.ok("sweep --pin");
    store.ok("rename old new");
    store.file("from-a-branch  depends_on: old");
    assert!(!store.path("knowledge/old.md").exists());
    assert_has(
        &store.read("knowledge/user.md"),
        "depends_on: new\ncontradicts: new\npins:\n  new: settled@",
    );
    assert!(store.flagged().is_empty());
    assert_has(&store.refused("add fact Old --id old --source S"), "is taken");
    assert_eq!(
        ids(&store.json("disprove new --why W")["newly_flagged"]),
        ["from-a-branch", "user"]
    );
}

#[test]
fn a_store_is_written_in_its_own_words() {
    let store = Sandbox::new("");
    store.write("strata.toml", "[fields]\ndepends_on = 'requires'\n[statuses]\nassumed = 'Draft'\nsuperseded = ['Withdrawn', 'Stale']\n");
    store.file("007  status: draft\n 7\n user  requires: 007, 7");
    store.ok("supersede 007 --title Next --source S --why W");
    store.ok("review user --holds --why W");
    assert_has(&store.read("knowledge/007.md"), "status: Withdrawn\n");
    assert_has(&store.read("knowledge/facts/next.md"), "status: Draft\n");
    assert_has(&store.read("knowledge/user.md"), "requires: next, 7\n");
}

#[test]
fn a_path_that_shares_its_id_makes_no_edge_until_it_is_renamed_in_place() {
    let store = Sandbox::new("one/ideas\n two/ideas");
    for request in [
        "add fact X --source S --depends-on knowledge/two/ideas.md",
        "supersede knowledge/two/ideas.md --with knowledge/one/ideas.md --why W",
    ] {
        assert_has(&store.refused(request), "shares the id `ideas`");
    }
    store.ok("rename knowledge/two/ideas.md billing");
    assert_eq!(store.json("show billing")["path"], "knowledge/two/ideas.md");
    store.ok("lint --strict");
    store.ok("add fact X --source S --depends-on knowledge/two/ideas.md");
    assert_eq!(store.json("show x")["depends_on"], json!(["billing"]));
}

#[test]
fn an_id_with_a_comma_stays_one_id_in_every_list() {
    let store = Sandbox::new(
        "a  id: Fees, 2025\n b  id: Fees, 2026\n user  depends_on: ['[[Fees, 2025]]']",
    );
    store.ok("supersede 'Fees, 2025' --with 'Fees, 2026' --why W");
    store.ok("review user --holds --why W");
    store.ok("add fact Filed --source S --depends-on b.md");
    let buried = store.json("supersede 'Fees, 2026' --title Next --source S --why W");
    assert_eq!(ids(&buried["newly_flagged"]), ["filed", "user"]);
    assert_eq!(store.json("lint")["diagnostics"], json!([]));
}

#[test]
fn one_stray_word_suggests_no_premise() {
    let store = Sandbox::new(
        "returns  title: Returns take 30 days; source: Terms of sale
         load  title: Rehearse under load; body: Before a spring sale.
         staff  title: Every sale needs two on call",
    );
    let added = store.json("add decision 'Hold a spring sale' --source S");
    assert_eq!(added["suggested_premises"], serde_json::json!([]));
}

#[test]
fn a_refusal_names_each_successor_once() {
    let store = Sandbox::new("split  superseded_by: left, right\n left\n right");
    assert_has(&store.refused("add fact X --source S --depends-on split"), "by `left`, `right`\n");
}

#[test]
fn an_id_with_a_comma_can_be_named_in_a_list() {
    let store = Sandbox::new("a\n fees  id: Fees, 2026");
    for (id, typed) in [("bare", "Fees, 2026,a"), ("linked", "[[Fees, 2026]],a")] {
        store.ok(&format!("add fact {id} --source Test --depends-on '{typed}'"));
    }
    store.ok("disprove knowledge/fees.md --why Wrong");
    assert_eq!(ids(&store.json("review")["flagged"]), ["bare", "linked"]);
    let refused = store.run("add fact Slip --source Test --depends-on nope,knowledge/a.md");
    assert_has(&refused.expect(2).stderr, "`nope`");
}
