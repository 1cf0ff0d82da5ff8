//! Suggestions: what is offered, what accepting and dismissing write, and what a death tells.

use serde_json::{Value, json};

use crate::mcp_wire::{Mcp, confirmation};
use crate::sandbox::{Output, STRATA, Sandbox, assert_has, column, ids};

const BAKERY: &str = "ovens    title: Ovens take an hour to heat
                      opening  title: Doors open at six
                      lights   title: Light up at five; depends_on: ovens; body: This follows from [[opening]].
                      rota     title: Two bakers start early; depends_on: lights";

/// Each suggested premise of one entry.
fn premises(store: &Sandbox, id: &str) -> Vec<String> {
    ids(&column(&store.json(&format!("suggest {id}"))["premises"], "premise"))
}

/// Runs a command that JSON gave as a list of arguments.
pub fn run(store: &Sandbox, command: &Value) {
    let words: Vec<String> = serde_json::from_value(command.clone()).unwrap();
    assert_eq!(words[0], "strata");
    Output::of(store.command(STRATA).args(&words[1..]), "").expect(0);
}

fn cautions(store: &Sandbox, id: &str) -> Value {
    store.json(&format!("show {id}"))["cautions"].take()
}

#[test]
fn suggesting_writes_nothing_and_accepting_adds_one_edge() {
    let store = Sandbox::new(BAKERY);
    let before = store.tree();
    let best = store.json("suggest")["premises"][0].take();
    assert!(store.tree() == before);
    assert_eq!([&best["id"], &best["premise"]], ["lights", "opening"]);
    assert_has(best["evidence"].as_str().unwrap(), "This follows from [[opening]].");

    run(&store, &best["accept"]);
    assert_eq!(store.json("show lights")["depends_on"], json!(["ovens", "opening"]));
    assert!(premises(&store, "lights").is_empty() && store.flagged().is_empty());
    assert_eq!(store.json("suggest lights --accept opening")["changed"], json!([]));
    store.edit("knowledge/opening.md", "at six", "at seven");
    assert_eq!(store.flagged(), ["lights"]);
}

#[test]
fn what_is_unlikely_is_shown_only_with_a_limit() {
    let store = Sandbox::new("a\n b\n user  body: It requires [[a]]. It is related to [[b]].");
    assert_eq!(premises(&store, "user"), ["a"]);
    assert_eq!(premises(&store, "user --limit 5"), ["a", "b"]);
    assert_eq!(Sandbox::example().json("impact peak-orders")["possibly_affected"], json!([]));
}

#[test]
fn the_command_that_add_offers_keeps_the_premises_that_were_given() {
    let store = Sandbox::new(BAKERY);
    let printed = store
        .ok("add decision Prove --source S --depends-on ovens --body 'It relies on `opening`.'");
    let offered = printed.lines().find_map(|line| line.trim().strip_prefix("strata ")).unwrap();
    store.ok(offered);
    assert_eq!(store.json("show prove")["depends_on"], json!(["ovens", "opening"]));
}

#[test]
fn a_dismissal_outlasts_a_rename_and_ends_when_either_text_changes() {
    let store = Sandbox::new(BAKERY);
    run(&store, &store.json("suggest lights")["premises"][0]["dismiss"]);
    store.ok("rename lights lamps");
    store.ok("amend lamps --tags morning --why Tidy");
    assert!(premises(&store, "lamps").is_empty());
    store.ok("lint");

    store.edit("knowledge/opening.md", "at six", "at seven");
    assert_eq!(premises(&store, "lamps"), ["opening"]);
    store.ok("suggest --dismiss-all");
    assert!(premises(&store, "lamps").is_empty());
    store.edit("knowledge/lamps.md", "at five", "at four");
    assert_eq!(premises(&store, "lamps"), ["opening"]);
}

#[test]
fn dismissals_on_two_branches_merge_with_plain_git() {
    let store = Sandbox::new("a\n b\n c\n user  body: It requires [[a]], [[b]] and [[c]].");
    store.commit("Start");
    store.git("checkout -q -b side");
    store.ok("suggest user --dismiss a --dismiss b --by sam");
    store.commit("On the side");
    store.git("checkout -q main");
    store.ok("suggest user --dismiss a --dismiss c --today 2026-08-01");
    store.commit("On main");
    assert_eq!(premises(&store, "user"), ["b"]);
    store.git("merge -q --no-edit side");
    assert!(premises(&store, "user").is_empty());
    assert_eq!(store.json("suggest user --rev HEAD")["premises"], json!([]));
}

#[test]
fn a_batch_is_written_whole_or_refused_whole() {
    let store = Sandbox::new(BAKERY);
    assert_has(&store.refused("suggest opening ovens --accept rota"), "cycle");
    assert_has(&store.refused("suggest rota --accept opening --dismiss opening"), "both");
    assert_has(&store.refused("suggest rota --accept rota"), "both sides");
    assert_has(&store.refused("suggest lights --dismiss ovens"), "drops no edge");
    assert_has(&store.refused("suggest --accept ovens"), "<ID>");
    assert_has(&store.refused("suggest --accept-all"), "--min-score");
}

#[test]
fn accepting_in_bulk_buries_nothing_unless_asked_to() {
    let store =
        Sandbox::new(&format!("{BAKERY}\n gas  title: Use gas; body: This replaces [[ovens]]."));
    let answered = store.json("suggest --accept-all --min-score 0.6");
    assert_eq!(answered["accepted"], json!([{"id": "lights", "premise": "opening"}]));
    assert_eq!(store.json("show ovens")["standing"], "settled");

    store.ok("suggest --accept-all --min-score 0.05 --only replacements");
    assert_eq!(store.json("show ovens")["superseded_by"], json!(["gas"]));
    assert_eq!(store.flagged(), ["lights", "rota"]);
}

#[test]
fn a_replacement_is_found_from_either_side() {
    let store = Sandbox::new("old\n new  body: This supersedes [[old]].");
    for id in ["old", "new"] {
        let found = store.json(&format!("suggest {id}"))["replacements"][0].take();
        assert_eq!([&found["old"], &found["new"]], ["old", "new"]);
    }
    run(&store, &store.json("suggest")["replacements"][0]["dismiss"]);
    assert_eq!(store.json("suggest")["replacements"], json!([]));
    let added = store.json("add fact Newer --source S --body 'It replaces [[new]].'");
    assert_eq!(
        (ids(&added["may_replace"]), ids(&added["suggested_premises"])),
        (vec!["new".into()], vec![])
    );
}

#[test]
fn naming_a_dead_entry_is_a_caution_that_does_not_travel_and_ends_with_an_answer() {
    let store = Sandbox::new(&format!(
        "{BAKERY}
         sign    title: Paint the sign; body: See `opening`.
         staff   title: Porters arrive before doors open at six
         chat    type: episode; body: About [[opening]].
         alarm   depends_on: opening; body: Set by [[opening]]."
    ));
    let mut expected = ids(&store.json("impact opening")["possibly_affected"]);
    assert_eq!(cautions(&store, "lights"), json!([]));
    let buried = store
        .json("supersede opening --title Later --source S --body 'Not [[opening]]' --why Rota");
    assert_eq!(ids(&buried["possibly_affected"]), expected);
    expected.sort();
    assert_eq!(expected, ["lights", "sign", "staff"]);

    assert_eq!(cautions(&store, "lights"), json!([{"kind": "names-dead", "about": "opening"}]));
    for id in ["rota", "staff", "chat", "alarm", "later"] {
        assert_eq!(cautions(&store, id), json!([]), "{id}");
    }
    assert_eq!(store.flagged(), ["alarm"]);
    store.ok("brief");
    assert_has(&store.read("BRIEFING.md"), "names opening");
    let offer = store.json("suggest sign")["premises"][0].take();
    assert_eq!(offer["other"]["standing"], "superseded");

    run(&store, &offer["dismiss"]);
    store.ok("suggest lights --accept opening");
    let mut flagged = store.flagged();
    flagged.sort();
    assert_eq!(flagged, ["alarm", "lights", "rota"]);
    store.ok("review lights --holds --why Checked");
    assert_eq!([cautions(&store, "sign"), cautions(&store, "lights")], [json!([]), json!([])]);
}

#[test]
fn accepting_a_disproven_premise_raises_the_flag() {
    let store = Sandbox::new("myth  status: disproven\n user  body: It relies on [[myth]].");
    assert_eq!(store.json("suggest user --accept myth")["newly_flagged"], json!(["user"]));
}

#[test]
fn consolidate_and_ingest_use_the_same_ranker() {
    let store = Sandbox::new("fees\n plan  type: decision; body: It depends on [[fees]].");
    let item = store.json("consolidate")["agenda"][0].take();
    assert_eq!(
        [&item["kind"], &item["command"]],
        ["no-premise", "strata suggest plan --accept fees"]
    );

    let record = "# 1. Charge monthly\n\nDate: 2026-02-01\n\n## Status\n\nAccepted\n\n## Decision\n\nThis depends on `fees`.\n";
    store.write("adr/0001-charge-monthly.md", record);
    assert_eq!(store.json("ingest adr adr")["suggestions"]["premises"][0]["premise"], "fees");
    assert_eq!(store.json("ingest adr adr")["suggestions"]["premises"], json!([]));
}

#[cfg(unix)]
#[test]
fn a_judge_sorts_the_list_only_when_asked_and_hides_nothing() {
    let store = Sandbox::new(
        "a  title: Apples\n b  title: Berries\n user  body: It requires [[a]]. See [[b]].",
    );
    assert_has(&store.refused("suggest --judge"), "[judge]");
    store.write(
        "judge.sh",
        "grep -q Berries && echo '{\"agrees\": true}' || echo '{\"agrees\": false}'",
    );
    store.configure("format = 1\n[judge]\ncommand = 'sh judge.sh'\n");
    assert_eq!(premises(&store, "user --limit 2"), ["a", "b"]);
    assert_eq!(premises(&store, "user --limit 2 --judge"), ["b", "a"]);

    assert_eq!(premises(&store, "user --limit 2 --judge=false"), ["a", "b"]);
    assert_has(&store.json("suggest user --judge=false")["warnings"].to_string(), "`false` failed");
}

#[test]
fn an_agent_proposes_verdicts_and_nothing_is_written_until_they_are_confirmed() {
    let store = Sandbox::new("a\n b\n user  body: It requires [[a]]. See [[b]].");
    let (mut mcp, before) = (Mcp::start(&store), store.tree());
    let suggested = mcp.call("suggest", json!({"id": "user", "limit": 2}));
    assert_has(suggested["premises"][0]["evidence"].as_str().unwrap(), "It requires [[a]].");
    let mut answers = [0, 1].map(|at| suggested["premises"][at]["answer"].clone());
    (answers[0]["accept"], answers[1]["accept"]) = (json!(true), json!(false));
    let proposal = mcp.call("answer_suggestions", json!({"answers": answers, "why": "Read both"}));
    assert_has(
        proposal["proposal"].as_str().unwrap(),
        "accept that `user` rests on `a`; dismiss that",
    );
    assert!(store.tree() == before);

    mcp.call("confirm", confirmation(&proposal));
    assert_eq!(store.json("show user")["depends_on"], json!(["a"]));
    assert!(premises(&store, "user").is_empty());
    assert_has(&store.read("knowledge/user.md"), "agent:");
}

#[test]
fn an_agent_cannot_end_a_flag_that_is_reserved_for_people_by_replacing_its_entry() {
    let store = Sandbox::new("dead  status: disproven\n old  depends_on: dead\n new");
    store.write("strata.toml", "format = 1\n[agents]\nclear_flags = false\n");
    let answers = json!([{"id": "new", "other": "old", "relation": "replacement", "accept": true}]);
    let refusal = Mcp::start(&store)
        .refused("answer_suggestions", json!({"answers": answers, "why": "Newer"}));
    assert_has(&refusal, "reserves that for people");
}
