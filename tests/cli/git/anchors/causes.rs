//! A flag on code leads to its cause and to each verdict, and an anchor outlives its entry.

use serde_json::{Value, json};

use crate::mcp_wire::{Mcp, confirmation};
use crate::sandbox::{Sandbox, assert_has, ids};

const TOOLS: &str = "name = \"shop\"\nbun = \"1.3.11\"\nnode = \"22\"\ngo = \"1.24\"\n";

fn pinned_bun() -> Sandbox {
    let store = Sandbox::new("");
    store.write("tools.toml", TOOLS);
    store.ok("add fact 'Bun is 1.3.11' --id bun --source s --anchor tools.toml#bun");
    store.commit("Start");
    store
}

fn first_flagged(store: &Sandbox) -> Value {
    store.json("review")["flagged"][0].clone()
}

#[test]
fn a_flag_names_its_commit_however_many_follow_and_with_or_without_the_cache() {
    let store = pinned_bun();
    store.edit("tools.toml", "11", "14");
    assert_eq!(first_flagged(&store)["raised_by"], Value::Null);
    store.git("commit -qam 'Bump Bun' '--author=Sam <sam@example.com>'");
    for version in 23..26 {
        let item = first_flagged(&store);
        assert_eq!(item["raised_by"]["author"], "Sam");
        assert_eq!(item["diffs"][0]["change"], "edited");
        store.edit("tools.toml", &(version - 1).to_string(), &version.to_string());
        store.commit("Node");
    }
    let cached = first_flagged(&store);
    std::fs::remove_dir_all(store.path(".git/strata")).unwrap();
    assert_eq!(first_flagged(&store), cached);
    assert_has(&store.ok("review"), "by Sam: Bump Bun");
}

#[test]
fn a_burial_is_named_as_the_cause_at_every_depth() {
    let store = Sandbox::new("a\n b depends_on: a\n c depends_on: b");
    store.commit("Start");
    store.ok("disprove a --why Wrong");
    store.commit("Disprove");
    store.git("commit -q --allow-empty -m Later");
    assert_eq!(store.json("review c")["flagged"][0]["raised_by"]["subject"], "Disprove");
}

#[cfg(unix)]
#[test]
fn each_verdict_clears_the_flag_once_its_words_are_filled_in() {
    for (edited, change) in [("bun = \"2\"", "edited"), ("", "deleted")] {
        let store = pinned_bun();
        store.edit("tools.toml", "bun = \"1.3.11\"", edited);
        store.commit("Change");
        let item = first_flagged(&store);
        assert_eq!(item["diffs"][0]["change"], change);
        let verdicts = item["verdicts"].as_array().unwrap();
        assert_eq!(verdicts.len(), 4);
        for verdict in verdicts {
            let command = verdict["command"].as_str().unwrap();
            let run = |line: &str| store.shell(line);
            run(command).expect(2);
            run(&command.replace('…', "Other words")).expect(0);
            assert!(store.flagged().is_empty(), "{command}");
            store.git("stash -qu");
        }
    }
}

#[test]
fn a_file_that_was_renamed_and_edited_is_said_to_have_moved() {
    let store = pinned_bun();
    store.ok("add fact Whole --source s --anchor tools.toml");
    store.commit("Whole");
    store.git("mv tools.toml versions.toml");
    store.edit("versions.toml", "22", "24");
    store.commit("Rename");
    let item = first_flagged(&store);
    assert_eq!(store.flagged(), ["whole"]);
    assert_eq!(item["diffs"][0]["change"], "moved");
    store.ok("review whole --holds --why Renamed");
    assert_eq!(store.json("show whole")["anchors"][0], "versions.toml");
}

#[test]
fn the_diff_of_one_entry_is_never_cut() {
    let store = Sandbox::new("");
    let lines = |word: &str| (0..300).map(|nth| format!("{word} {nth}\n")).collect::<String>();
    store.write("data.txt", lines("old"));
    store.ok("add fact One --source s --anchor data.txt");
    store.ok("add fact Two --source s --anchor data.txt");
    store.commit("Start");
    store.write("data.txt", lines("new"));
    assert_has(&store.ok("review"), "`strata review one` shows the whole change");
    assert_eq!(first_flagged(&store)["diffs"][0]["is_cut"], true);
    assert_has(&store.ok("review one"), "+new 299");
    assert_has(&store.ok("review one --format json"), "+new 299");
}

#[test]
fn a_successor_watches_what_its_predecessor_did() {
    let store = pinned_bun();
    store.edit("tools.toml", "11", "14");
    store.ok("supersede bun --why Upgrade --id second --title 'Bun is 1.3.14' --source s");
    assert!(store.causes().is_empty());
    store.edit("tools.toml", "14", "99");
    assert_eq!(store.causes(), ["second: code"]);

    store.ok("add fact 'Bun is 1.3.99' --id third --source s");
    store.ok("supersede second --with third --why Upgrade");
    store.write("tools.toml", "name = \"shop\"\n");
    assert_eq!(store.causes(), ["third: code"]);
    let said = store.ok("supersede third --why Dropped --title 'No Bun' --source s");
    assert_has(&said, "does not take over the anchors tools.toml#bun");
}

#[test]
fn an_agent_can_amend_reanchor_and_supersede_with_anchors() {
    let store = pinned_bun();
    let mut mcp = Mcp::start(&store);
    let absolute = format!("{}#go", store.path("tools.toml").display());
    let writes = [
        ("amend", json!({"title": "Bun is 1.3", "holds": true}), "11", "bun", "tools.toml#bun"),
        ("still_holds", json!({"anchors": ["tools.toml#node"]}), "bun", "bun", "tools.toml#node"),
        (
            "supersede",
            json!({"title": "Go", "source": "s", "anchors": [absolute]}),
            "22",
            "go",
            "tools.toml#go",
        ),
    ];
    for (tool, mut arguments, edited, id, anchor) in writes {
        store.edit("tools.toml", edited, "99");
        assert_eq!(mcp.call("review_queue", json!({}))["total"], 1);
        (arguments["id"], arguments["why"]) = (json!("bun"), json!("Checked"));
        let proposal = mcp.call(tool, arguments);
        mcp.call("confirm", confirmation(&proposal));
        assert!(store.causes().is_empty(), "{tool}");
        assert_eq!(store.json(&format!("show {id}"))["anchors"], json!([anchor]));
    }
}

#[test]
fn a_pull_request_fails_only_for_the_flags_that_it_raised() {
    let store = pinned_bun();
    store.ok("add fact Node --source s --anchor tools.toml#node");
    store.edit("tools.toml", "11", "14");
    store.commit("An older flag");
    store.git("checkout -qb work");
    store.run("impact --since main --check").expect(0);
    store.edit("tools.toml", "22", "24");
    store.commit("Node");
    assert_has(&store.run("impact --since main --check").expect(1).stdout, "#node changed");
    store.ok("review node --holds --why 'It names no version'");
    store.run("impact --since main --check").expect(0);
}

#[test]
fn consolidating_lists_what_nothing_watches_and_asks_no_premise_of_what_is_anchored() {
    let store = pinned_bun();
    store.ok("add decision Anchored --source s --anchor tools.toml#go");
    store.ok("add decision Unfounded --source s");
    store.ok("add fact Loose --source s");
    let agenda = store.json("consolidate")["agenda"].clone();
    let of_kind = |kind: &str| {
        let items = agenda.as_array().unwrap().iter().filter(|item| item["kind"] == kind);
        ids(&items.cloned().collect())
    };
    assert_eq!(of_kind("no-premise"), ["unfounded"]);
    assert_eq!(of_kind("unwatched"), ["loose"]);
}

#[test]
fn what_rests_on_changed_code_carries_a_caution_wherever_it_is_shown() {
    let store = pinned_bun();
    store.ok("add decision Middle --source s --depends-on bun");
    store.ok("add procedure Deploy --source s --depends-on middle");
    store.ok("skill prove deploy --evidence Monday");
    store.ok("skill prove deploy --evidence Tuesday");
    store.ok("skill build deploy");
    store.edit("tools.toml", "11", "14");
    store.ok("sweep");

    let hit = &store.json("search deploy")["hits"][0];
    assert_eq!(hit["cautions"], json!([{"kind": "premise-flagged", "about": "bun"}]));
    assert_eq!((&hit["needs_review"], store.flagged()), (&json!(false), vec!["bun".to_owned()]));
    let skill = || store.read(".agents/skills/deploy/SKILL.md");
    for text in [
        store.ok("show deploy"),
        store.ok("search deploy"),
        store.ok("brief --task deploy"),
        skill(),
    ] {
        assert_has(&text, "it rests on bun, whose code has changed");
    }
    store.ok("review bun --holds --why 'A patch release'");
    assert_eq!(store.json("show deploy")["cautions"], json!([]));
    assert!(!skill().contains("Caution"));
}
