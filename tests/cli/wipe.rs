//! Undoing a channel that people have built on.

use serde_json::json;

use crate::ingest::{FIRST, FIRST_FILE, with_chat};
use crate::sandbox::{Sandbox, assert_has, ids};

#[test]
fn the_plan_comes_first() {
    let store = with_chat("");
    store.ok("ingest jsonl chat.jsonl");
    assert_has(&store.refused("channel wipe chat"), "--yes");
    assert_has(&store.run("channel wipe Chat").stdout, "Would remove 2 entries");
    assert_has(&store.refused("channel wipe chit --yes"), "there is chat");
}

#[test]
fn what_people_built_on_it_is_flagged_and_the_hook_lets_it_through() {
    let store = with_chat("");
    store.ok("init");
    store.ok("ingest jsonl chat.jsonl");
    store.ok(&format!("add fact Pinned --source ops --depends-on {FIRST}"));
    store.file(&format!(
        "typed  depends_on: {FIRST}\nabove  depends_on: typed\nrival  contradicts: {FIRST}"
    ));
    store.commit("Ingest");

    assert_eq!(
        ids(&store.json("channel wipe chat --yes")["newly_flagged"]),
        ["above", "pinned", "typed"]
    );
    assert_eq!(
        store.json("show typed")["because"],
        json!([{"cause": "missing", "premise": FIRST}])
    );
    store.commit("Wipe");
    store.ok("review typed pinned --holds --cascade --why 'It stands alone'");
    assert!(store.flagged().is_empty());
}

#[test]
fn what_it_superseded_is_restored_unless_something_newer_remains() {
    let store =
        Sandbox::new("firm\nguess  status: assumed; valid_to: 2027-01-01\nnamed\nfirst\nnewest");
    for (number, more) in [(1, ""), (2, "Supersedes: named"), (3, "")] {
        store.write(
            &format!("adr/{number}.md"),
            format!("# Use {number}\nStatus: Accepted\n{more}"),
        );
    }
    store.ok("ingest adr adr");
    assert_eq!(store.json("show named")["status"], "superseded");
    for (old, new) in
        [("firm", "adr-1"), ("guess", "adr-1"), ("first", "adr-3"), ("adr-3", "newest")]
    {
        store.ok(&format!("supersede {old} --with {new} --why Newer"));
    }
    assert_eq!(ids(&store.json("channel wipe adr --yes")["restored"]), ["firm", "guess", "named"]);
    let state = |id: &str| {
        let entry = store.json(&format!("show {id}"));
        json!([entry["status"], entry["valid_to"], entry["superseded_by"]])
    };
    assert_eq!(state("firm"), json!(["settled", null, []]));
    assert_eq!(state("guess"), json!(["assumed", "2027-01-01", []]));
    assert_eq!(state("named"), json!(["settled", null, []]));
    assert_eq!(state("first"), json!(["superseded", "2026-07-01", ["adr-3"]]));
    assert_eq!(state("adr-3"), json!(["superseded", "2026-07-01", ["newest"]]));
    store.ok("lint");
}

#[test]
fn an_entry_that_a_person_rewrote_is_theirs() {
    let store = with_chat("");
    store.ok("ingest jsonl chat.jsonl");
    store.edit(FIRST_FILE, "\n\nGateway", "\n\nConfirmed by phone. Gateway");
    assert_eq!(ids(&store.json("channel wipe chat --yes")["kept"]), [FIRST]);
    assert_eq!(store.json("channel list")["channels"], json!([]));
    assert_has(&store.ok("ingest jsonl chat.jsonl"), "1 filed");
    assert_has(&store.read(FIRST_FILE), "Confirmed by phone");
}

fn with_records() -> Sandbox {
    let store = Sandbox::new("");
    store.write("adr/1.md", "# Use A\nDate: 2025-01-06\nStatus: Accepted");
    store.write("adr/2.md", "# Use B\nDate: 2025-02-03\nStatus: Proposed");
    store.write("adr/3.md", "# Use C\nDate: 2025-03-03\nStatus: Superseded by ADR-4");
    store.write("adr/4.md", "# Use D\nDate: 2025-04-07\nStatus: Accepted");
    store.ok("ingest adr adr");
    store
}

#[test]
fn each_kind_of_judgment_outlives_a_wipe_and_the_next_ingest() {
    type Judge = fn(&Sandbox);
    let judgments: [(&str, Judge, &str); 7] = [
        ("adr-1", |store| drop(store.ok("disprove adr-1 --why 'It failed'")), "disproven"),
        ("adr-1", |store| drop(store.ok("supersede adr-1 --why 'It is over'")), "superseded"),
        ("adr-1", |store| store.file("mine  supersedes: adr-1"), "superseded"),
        (
            "adr-1",
            |store| store.edit("knowledge/decisions/adr/adr-1.md", "settled", "disproven"),
            "disproven",
        ),
        (
            "adr-1",
            |store| store.edit("knowledge/decisions/adr/adr-1.md", "settled", "assumed"),
            "assumed",
        ),
        ("adr-2", |store| drop(store.ok("settle adr-2 --why 'It was agreed'")), "settled"),
        ("adr-3", |store| drop(store.ok("reopen adr-3 --why 'It is still in use'")), "assumed"),
    ];
    for (id, judge, standing) in judgments {
        let store = with_records();
        judge(&store);
        assert_eq!(ids(&store.json("channel wipe adr --yes")["kept"]), [id], "{standing}");
        assert_has(&store.ok("ingest adr adr"), "3 filed");
        assert_eq!(store.json(&format!("show {id}"))["standing"], standing, "{id}");
    }
}

#[test]
fn a_judgment_follows_a_record_that_is_moved() {
    let store = with_records();
    store.ok("disprove adr-1 --why 'It failed'");
    std::fs::rename(store.path("adr"), store.path("decisions")).unwrap();
    let output = store.run("ingest adr decisions --channel adr").expect(0);
    assert_has(&output.stdout, "0 filed, 3 updated");
    assert_eq!(output.stderr, "");
    assert_eq!(store.json("show adr-1")["standing"], "disproven");
    assert_has(&store.ok("ingest adr decisions --channel adr"), "0 filed, 0 updated");
}
