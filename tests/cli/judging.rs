use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, ids};

const CHAIN: &str = "a  subject: gateway; depends_on: ground\n ground\n b  depends_on: a\n c  depends_on: b\n d  depends_on: c\n apart";

#[test]
fn a_supersession_flags_the_chain_until_each_link_is_judged() {
    let store = Sandbox::new(CHAIN);
    let buried = store.json(
        "supersede a --title 'Gateway B' --source Contract --valid-to 2026-03-01 --why 'Fees rose'",
    );
    assert_eq!(ids(&buried["newly_flagged"]), ["b", "c", "d"]);
    assert_has(
        &store.read("knowledge/a.md"),
        "valid_to: 2026-03-01\nrecorded: 2026-01-01\nclosed: 2026-07-01\n",
    );
    assert_has(
        &store.read("knowledge/a.md"),
        "- {date: 2026-07-01, act: supersede, by: tester, why: Fees rose, with: gateway-b}",
    );
    let heir = store.json("show gateway-b");
    assert_eq!(
        (&heir["subject"], &heir["depends_on"], &heir["valid_from"]),
        (&json!("gateway"), &json!(["ground"]), &json!("2026-03-01"))
    );
    assert_has(
        &store.ok("review"),
        "was  a [superseded] a\n    now  gateway-b [assumed] Gateway B\n    why  Fees rose\n  strata review b --holds",
    );
    assert_eq!(
        store.json("why d")["roots"],
        json!([{"id": "b", "because": [{"cause": "superseded", "premise": "a"}]}])
    );

    assert_has(
        &store.refused("review d --holds --why W"),
        "take this first: strata review b --holds",
    );
    assert_has(&store.ok("review b --holds --why W"), "moved its edge from a to gateway-b");
    assert_eq!(
        store.json("review")["flagged"][0]["because"],
        json!([{"cause": "stamped", "premise": null}])
    );
    assert_eq!(ids(&store.json("impact a")["affected"]), ["b", "c", "d"]);
    assert_eq!(ids(&store.json("review c --holds --why W --cascade")["cleared"]), ["d"]);
    assert_has(&store.read("knowledge/c.md"), "cleared: [d]");
    store.ok("review --check");
    store.ok("lint --strict");
}

#[test]
fn neither_a_hand_edit_nor_an_amendment_clears_doubt() {
    let store = Sandbox::new(CHAIN);
    store.edit("knowledge/a.md", "settled", "disproven");
    store.run("sweep --check").expect(1);
    store.ok("amend b --depends-on apart --why W");
    assert_eq!(store.flagged(), ["b", "c", "d"]);
    store.edit("knowledge/c.md", "needs_review: true\n", "");
    assert_eq!(store.flagged(), ["b", "c", "d"]);
    store.ok("amend b --title Reworded --holds --why W");
    assert_eq!(store.flagged(), ["c", "d"]);
}

#[test]
fn a_cycle_is_judged_as_one_step() {
    let store = Sandbox::new("dead  status: disproven\n x  depends_on: dead, y\n y  depends_on: x");
    assert_has(&store.refused("review x --holds --why W"), "strata review y x --holds");
    store.ok("review x y --holds --why W");
    assert!(store.flagged().is_empty());
}

#[test]
fn holds_leaves_no_cause_standing() {
    let store =
        Sandbox::new("gone\n reworded\n x  depends_on: [gone, reworded]; review_by: 2026-06-01");
    store.ok("sweep --pin");
    std::fs::remove_file(store.path("knowledge/gone.md")).unwrap();
    store.file("reworded  body: Other words");
    let causes = store.json("show x")["because"].clone();
    assert_eq!(
        causes,
        json!([{"cause": "missing", "premise": "gone"}, {"cause": "edited", "premise": "reworded"}, {"cause": "overdue", "premise": null}])
    );
    assert_has(&store.ok("review x --holds --why W"), "dropped its edge to gone");
    store.ok("review --check");
    store.ok("lint --strict");
}

#[test]
fn because_takes_only_what_has_no_other_cause() {
    let store = Sandbox::new(
        "p  status: disproven\n q  status: disproven\n one  depends_on: p\n two  depends_on: p\n both  depends_on: p, q",
    );
    assert_eq!(ids(&store.json("review --because p --holds --why W")["judged"]), ["one", "two"]);
    store.ok("sweep --pin");
    assert_eq!(store.flagged(), ["both"]);
}

#[test]
fn the_end_of_a_supersession_follows_the_successor_within_the_old_period() {
    for (old, new, end) in [
        ("", "valid_from: 2026-03-01", "2026-03-01"),
        ("", "valid_from: 2025-01-01", "2026-07-01"),
        ("valid_to: 2026-02-01", "valid_from: 2026-03-01", "2026-02-01"),
        ("valid_from: 2027-01-01", "", "2027-01-01"),
    ] {
        let store = Sandbox::new(&format!("old  {old}\n new  {new}"));
        assert_eq!(store.json("supersede old --with new --why W")["valid_to"], end, "{old} {new}");
        store.ok("lint --strict");
        assert_has(&store.refused("supersede new --with old --why W"), "its own successor");
    }
}

#[test]
fn reopening_keeps_the_record_and_clears_nothing() {
    let store = Sandbox::new("old\n user  depends_on: old");
    store.ok("--today 2026-03-01 supersede old --title New --source S --why W");
    store.ok("reopen old --why Mistaken");
    assert_eq!(store.json("show old")["status"], "assumed");
    assert_eq!(store.flagged(), ["user"]);
    assert_eq!(ids(&store.json("list --known-at 2026-04-01")["entries"]), ["new", "user"]);
    store.ok("settle old --why W");
    assert_eq!(
        ids(&store.json("list --status settled --as-of 2026-04-01")["entries"]),
        ["old", "user"]
    );
}

#[test]
fn a_file_that_cannot_be_stamped_is_named_and_stops_nothing() {
    let store = Sandbox::new(
        "dead  status: disproven\n broken  title: Fix: it; depends_on: dead\n fine  depends_on: broken",
    );
    let broken = store.read("knowledge/broken.md");
    let swept = store.run("sweep --format json").expect(0);
    assert_has(&swept.stderr, "knowledge/broken.md:7: left alone");
    assert_eq!(store.read("knowledge/broken.md"), broken);
    assert_has(&store.read("knowledge/fine.md"), "needs_review: true");
    assert_eq!(store.flagged(), ["broken", "fine"]);
    assert_has(&store.refused("review broken --holds --why W"), "title: \"Fix: it\"");
    store.run("lint").expect(1);
}

#[test]
fn an_entry_reopened_on_a_dead_premise_is_flagged_until_it_is_judged() {
    for burial in ["supersede", "disprove"] {
        let store = Sandbox::new("ground\n plan  depends_on: ground\n step  depends_on: plan");
        store.ok(&format!("{burial} ground --why Gone"));
        store.ok(&format!("{burial} plan --why 'Dead too'"));
        assert_eq!(ids(&store.json("reopen plan --why Hasty")["newly_flagged"]), ["plan"]);
        assert_eq!(store.json("show plan")["because"][0]["premise"], "ground");
        store.ok("review plan --holds --why W --cascade");
        store.ok("review --check");
    }
}

#[test]
fn reopening_gives_back_an_end_that_is_still_to_come() {
    let store = Sandbox::new("lease  valid_to: 2026-12-01\n new");
    store.ok("supersede lease --with new --why W");
    store.edit("knowledge/new.md", "[lease]", "[project:lease]");
    store.ok("reopen lease --why Mistaken");
    assert_eq!(store.json("show lease")["standing"], "assumed");
    assert_eq!(store.json("--today 2026-12-01 show lease")["standing"], "expired");
}

#[test]
fn a_cascade_reports_only_what_it_could_clear() {
    let store = Sandbox::new(
        "top  needs_review: true
         broken  title: Fix: it; depends_on: top; needs_review: true
         below  depends_on: broken
         fine  depends_on: top",
    );
    assert_eq!(ids(&store.json("review top --holds --why W --cascade")["cleared"]), ["fine"]);
    assert_eq!(store.flagged(), ["broken", "below"]);
}

#[test]
fn an_amendment_names_each_premise_that_it_drops() {
    let store = Sandbox::new("a\n b  former_ids: once\n c\n x  depends_on: [a, once]");
    assert_has(&store.ok("amend x --depends-on b,c --why W"), "x no longer rests on a\n");
    assert_has(&store.read("knowledge/x.md"), "changed: [depends_on], dropped: [a]}");
}

#[test]
fn a_new_body_keeps_a_title_that_was_a_heading_unless_it_opens_with_one() {
    for (body, title) in [("Words\n\n## Details", "Old claim"), ("# New claim", "New claim")] {
        let store = Sandbox::new("note  body: # Old claim");
        store.ok(&format!("amend note --body '{body}' --why W"));
        assert_eq!(store.json("show note")["title"], title);
    }
}

#[test]
fn a_successor_is_not_taken_for_the_person_who_decides() {
    let store = Sandbox::new("old\nnew\nsam  type: entity");
    assert_has(&store.refused("supersede old --by new --why Moved"), "`--with new`");
    store.ok("supersede old --by sam --why Moved");
}
