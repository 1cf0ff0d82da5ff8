//! Attempts, the dream pass and credit, with a shell script as the judge.

#[cfg(unix)]
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::mcp_wire::Mcp;
use crate::sandbox::{Sandbox, assert_has, ids};

const TIPS: &str = "
    overwrite  type: procedure; title: Disable weak SSH ciphers by hand; body: Use tool-editor.
    policy     type: procedure; title: Disable weak SSH ciphers by policy; body: Use tool-policy.
    lunch      title: Lunch is at noon";

/// Says yes where the advice and the trace name the same tool.
const JUDGE: &str = r#"
    if tee -a ../prompts | grep -o 'tool-[a-z]*' | sort | uniq -d | grep -q .; then f=true; else f=false; fi
    echo "Let me see. {\"followed\": $f, \"why\": \"by the tool\"}""#;
const DREAM: &str = "dream --judge 'sh ../judge.sh'";

pub fn store() -> Sandbox {
    let store = Sandbox::new(TIPS);
    store.write("../judge.sh", JUDGE);
    store
}

pub fn start(store: &Sandbox, options: &str) -> String {
    let started = store.json(&format!("attempt start --task 'Disable weak SSH ciphers' {options}"));
    started["attempt"].as_str().unwrap().to_owned()
}

pub fn finish(store: &Sandbox, attempt: &str, outcome: f64, trace: &str) {
    store.pipe(&format!("attempt finish {attempt} --outcome {outcome} --trace -"), trace).expect(0);
}

/// Makes so many attempts alike, has them judged, and returns the last.
pub fn attempts(store: &Sandbox, times: usize, outcome: f64, trace: &str) -> String {
    let made: Vec<_> = (0..times).map(|_| start(store, "")).collect();
    made.iter().for_each(|attempt| finish(store, attempt, outcome, trace));
    store.ok(DREAM);
    made[times - 1].clone()
}

fn file(attempt: &str) -> String {
    format!("knowledge/.ledger/{attempt}.jsonl")
}

fn column(store: &Sandbox, id: &str, key: &str) -> Value {
    crate::sandbox::column(&store.json(&format!("ledger {id}"))["rows"], key)
}

pub fn agenda(store: &Sandbox, kind: &str) -> Vec<String> {
    let agenda = store.json("consolidate")["agenda"].clone();
    ids(&agenda.as_array().unwrap().iter().filter(|item| item["kind"] == kind).cloned().collect())
}

fn ranking(store: &Sandbox) -> Vec<String> {
    ids(&store.json("search 'weak ciphers'")["hits"])
}

#[test]
fn an_attempt_has_a_row_for_each_entry_that_it_was_shown() {
    let store = store();
    let started = store.json("attempt start --task 'Disable weak SSH ciphers'");
    let attempt = started["attempt"].as_str().unwrap();
    assert_eq!(ids(&started["retrieved"]), ["overwrite", "policy"]);
    assert_eq!(started["retrieved"][1]["rank"], 2);
    assert_has(started["briefing"].as_str().unwrap(), "tool-policy");

    store.ok(&format!("search lunch --attempt {attempt}"));
    store.ok(&format!("search ciphers --attempt {attempt}"));
    store.write("../fix.sh", "tool-policy --set FUTURE");
    store.ok(&format!("attempt finish {attempt} --outcome 0.9 --confidence .5 --trace ../fix.sh"));
    assert_eq!(column(&store, "", "entry"), json!(["overwrite", "policy", "lunch"]));
    assert_eq!(column(&store, "policy", "outcome"), json!([0.9]));
    assert_eq!(column(&store, "policy", "confidence"), json!([0.5]));
    assert_eq!(column(&store, "policy", "computed_at"), json!([null]));

    assert_eq!(store.json(DREAM)["judged"], 3);
    assert_eq!(column(&store, attempt, "followed_llm"), json!([false, true, false]));
    assert_eq!(column(&store, attempt, "followed_emb"), json!([null, null, null]));
    assert!(column(&store, attempt, "computed_at")[0].is_string());

    let (files, prompts) = (store.tree(), store.read("../prompts"));
    assert_eq!(store.json(DREAM)["judged"], 0);
    assert!((store.tree(), store.read("../prompts")) == (files, prompts));

    store.commit("Record an attempt");
    let tracked = store.git("ls-files knowledge/.ledger");
    assert_eq!(tracked, format!("knowledge/.ledger/.gitattributes\n{}\n", file(attempt)));
    store.ok("lint");
}

#[test]
fn a_tip_that_was_ignored_on_the_way_to_success_earns_nothing() {
    let store = store();
    assert_eq!(ranking(&store), ["overwrite", "policy"]);
    attempts(&store, 3, 1.0, "tool-policy");
    assert_eq!(ranking(&store), ["policy", "overwrite"]);

    let report = store.json("ledger");
    assert_eq!(report["lucky_neighbours"], json!(["overwrite"]));
    let figures = |at: usize| {
        ["id", "retrieved", "follow_rate", "helpful_when_followed", "credit"]
            .map(|key| report["entries"][at][key].clone())
    };
    assert_eq!(json!(figures(0)), json!(["policy", 3, 1.0, 1.0, 1.0 / 3.0]));
    assert_eq!(json!(figures(1)), json!(["overwrite", 3, 0.0, null, 0.0]));
    assert_has(&store.ok("search ciphers --explain"), "credit");

    let similarities = store.json("attempt start --task ciphers --dry-run")["retrieved"].clone();
    assert_eq!([0, 1].map(|at| similarities[at]["similarity"].clone()), [1.0, 0.8571]);

    store.ok("rename policy crypto-policy");
    assert_eq!(column(&store, "crypto-policy", "followed"), json!(["yes", "yes", "yes"]));
    store.file("newcomer  title: Weak ciphers");
    assert_eq!(ranking(&store)[0], "newcomer");
}

#[test]
fn credit_lifts_no_buried_entry_and_hides_no_flag() {
    let store = store();
    attempts(&store, 4, 1.0, "tool-policy");
    store.ok("amend policy --depends-on lunch --why 'It is run at lunch'");
    store.ok("disprove lunch --why 'It is at one'");
    let hit = &store.json("search 'weak ciphers'")["hits"][0];
    assert_eq!((&hit["id"], &hit["needs_review"]), (&json!("policy"), &json!(true)));

    store.ok("disprove policy --why 'It locks out old clients'");
    let with_ledger = store.json("search 'weak ciphers'");
    let followers = store.json("impact policy")["followed_by"].clone();
    assert_eq!(followers.as_array().unwrap().len(), 4);
    assert_eq!(store.json("impact overwrite")["followed_by"], json!([]));
    std::fs::remove_dir_all(store.path("knowledge/.ledger")).unwrap();
    assert_eq!(store.json("search 'weak ciphers'"), with_ledger);
}

#[test]
fn a_harmful_entry_sinks_and_is_proposed_for_eviction_until_it_is_judged() {
    let store = store();
    let last = attempts(&store, 3, 0.0, "tool-editor");
    assert_eq!(ranking(&store), ["policy", "overwrite"]);
    let evictions = store.json("ledger")["evictions"].clone();
    assert_eq!(
        (ids(&evictions), &evictions[0]["reason"]),
        (vec!["overwrite".into()], &json!("harmful"))
    );

    assert_eq!(agenda(&store, "eviction"), ["overwrite"]);

    store.commit("Before the judgment");
    store.ok("review overwrite --holds --why 'The hosts were at fault'");
    assert_eq!(store.json("ledger")["evictions"], json!([]));
    store.git("checkout -q .");

    store.ok(evictions[0]["command"].as_str().unwrap().strip_prefix("strata ").unwrap());
    assert_eq!(store.json("show overwrite")["status"], "disproven");
    assert_eq!(store.json("ledger")["evictions"], json!([]));
    assert_has(&store.ok("impact overwrite"), &last);
}

#[test]
fn a_followed_success_is_a_proof_for_as_long_as_it_stands() {
    let store = store();
    attempts(&store, 1, 0.0, "tool-policy");
    attempts(&store, 1, 1.0, "tool-policy");
    assert_has(&store.refused("skill build policy"), "has 1 proof ");
    let second = attempts(&store, 1, 1.0, "tool-policy");
    assert_eq!(agenda(&store, "skill-ready"), ["policy"]);
    assert_has(&store.refused("skill build overwrite"), "has 0 proofs");

    store.ok(&format!("attempt verdict {second} policy --followed no --why 'Only in a comment'"));
    assert_has(&store.refused("skill build policy"), "has 1 proof ");
    assert_eq!(store.json("skill prove policy --evidence 'Ran on the bastion'")["ready"], true);
    store.edit("knowledge/policy.md", "tool-policy", "tool-policy twice");
    assert_has(&store.refused("skill build policy"), "has 0 proofs");
}

#[test]
fn over_mcp_searches_belong_to_the_open_attempt() {
    let store = store();
    let mut mcp = Mcp::start(&store);
    let started = mcp.call("start_attempt", json!({"task": "Disable weak ciphers"}));
    assert_eq!(started["retrieved"][0]["status"], "settled");
    mcp.call("search", json!({"query": "lunch"}));
    let ending = |outcome| json!({"attempt": started["attempt"], "outcome": outcome, "trace": "tool-policy"});
    assert_has(&mcp.refused("finish_attempt", ending(2)), "from 0 to 1");
    assert_eq!(mcp.call("finish_attempt", ending(1))["rows"], 3);

    store.file("dinner  title: Dinner is at eight");
    assert_eq!(ids(&mcp.call("search", json!({"query": "dinner"}))["hits"]), ["dinner"]);
    store.ok(DREAM);
    assert_eq!(column(&store, "", "followed"), json!(["no", "yes", "no"]));
    assert_eq!(ids(&mcp.call("search", json!({"query": "ciphers"}))["hits"])[0], "policy");
}

#[test]
fn a_verdict_on_one_branch_merges_with_a_dream_on_another_and_overrides_it() {
    let store = store();
    let attempt = start(&store, "");
    finish(&store, &attempt, 1.0, "tool-policy");
    store.commit("Record an attempt");
    store.git("checkout -q -b other");
    store.ok(&format!("attempt verdict {attempt} Policy --followed no --why 'Only in a comment'"));
    start(&store, "");
    store.commit("Give a verdict");
    store.git("checkout -q main");
    store.ok(DREAM);
    store.commit("Dream");
    store.git("merge -q --no-edit other");

    let row = &store.json(&format!("ledger {attempt}"))["rows"][1];
    assert_eq!((&row["followed_llm"], &row["followed"]), (&json!(true), &json!("no")));
    assert_eq!(row["verdict"]["by"], "tester");
    assert_eq!(store.json("attempt list")["attempts"].as_array().unwrap().len(), 2);
}

#[cfg(unix)]
#[test]
fn a_judge_that_fails_leaves_the_row_unknown_for_the_next_pass() {
    let store = store();
    (0..2).for_each(|nth| finish(&store, &start(&store, ""), 1.0, &format!("tool-policy {nth}")));
    assert_has(&store.ok("dream"), "no judge and no embedding model");

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    store.configure(format!("[judge]\nurl = 'http://{}/v1'", listener.local_addr().unwrap()));
    std::thread::spawn(move || listener.incoming().take(3).for_each(drop));
    let before = store.tree();
    for (judge, complaint, asked) in [
        ("", "cannot be reached", 3),
        ("--judge false", "failed", 3),
        ("--judge 'echo no'", "no JSON object", 4),
        (r#"--judge 'echo {\"followed\":null}'"#, "does not fit", 4),
    ] {
        let stderr = store.run(&format!("dream {judge}")).expect(1).stderr;
        assert_eq!(stderr.matches(complaint).count(), asked, "{stderr}");
    }
    assert_eq!(store.json(&format!("{DREAM} --dry-run"))["pending"], 4);
    assert!(store.tree() == before);

    let dies_at_the_third = "if [ $(cat ../prompts | grep -c ^Did) = 2 ]; then kill -9 $PPID; fi";
    store.write("../dying.sh", format!("{dies_at_the_third}{JUDGE}"));
    store.run("dream --judge '. ../dying.sh'").expect(-1);
    assert_eq!(store.json(DREAM)["judged"], 2);
    assert_eq!(column(&store, "policy", "followed_llm"), json!([true, true]));
}

#[test]
fn the_judge_sees_the_prompt_of_the_skill_and_only_the_text_that_was_retrieved() {
    let store = store();
    store.write("knowledge/.judges/night-shift.md", "\u{feff}Judge as an owl would.\r\n");
    for (skill, expected) in [
        ("--skill 'Night Shift'", "Judge as an owl would.\n"),
        ("--skill scripts", "wrote a script"),
        ("--skill gardening", "and then did a task"),
    ] {
        store.write("../prompts", "");
        finish(&store, &start(&store, skill), 1.0, "tool-policy");
        store.ok(DREAM);
        assert_has(&store.read("../prompts"), expected);
    }
    let attempt = start(&store, "");
    finish(&store, &attempt, 1.0, "tool-policy");
    store.edit("knowledge/overwrite.md", "tool-editor", "tool-policy");
    assert_eq!(store.json(DREAM)["entry_changed"], 1);
    assert_eq!(column(&store, &attempt, "entry"), json!(["policy", "overwrite"]));
    assert_eq!(column(&store, &attempt, "followed_llm"), json!([true, null]));
}

#[test]
fn bad_input_is_refused_and_the_attempt_can_still_be_finished() {
    let store = store();
    let attempt = start(&store, "");
    store.write("../huge", "x".repeat((1 << 20) + 1));
    store.write("../binary", b"\x7fELF\x02\x01\x00\x00");
    for (options, complaint) in [
        ("--outcome 1.5", "from 0 to 1"),
        ("--outcome -1", "from 0 to 1"),
        ("--outcome 1 --confidence NaN", "from 0 to 1"),
        ("--outcome 1 --trace ../huge", "larger than 1 MiB"),
        ("--outcome 1 --trace ../binary", "binary"),
        ("--outcome 1 --trace ../nothing", "cannot read"),
    ] {
        assert_has(&store.refused(&format!("attempt finish {attempt} {options}")), complaint);
    }
    assert_has(&store.refused("attempt finish nope --outcome 1"), "no attempt `nope`");
    assert_has(&store.refused("search ciphers --attempt ../x"), "no attempt");
    assert_has(&store.refused("attempt start --task x --skill ../x"), "cannot name a skill");
    assert_has(&store.refused("ledger polcy"), "did you mean `policy`");
    store.writes_nothing("attempt start --task ciphers --dry-run");
    store.writes_nothing(&format!("attempt finish {attempt} --outcome 1 --dry-run"));

    store.ok(&format!("attempt finish {attempt} --outcome 1"));
    assert_has(
        &store.refused(&format!("attempt finish {attempt} --outcome 0")),
        "already finished",
    );
    assert_has(&store.refused(&format!("search lunch --attempt {attempt}")), "already finished");
    assert_eq!(store.json(DREAM)["without_trace"], 2);
}

#[test]
fn a_torn_file_is_named_and_loses_no_row() {
    let store = store();
    let (torn, whole) = (attempts(&store, 1, 1.0, "tool-policy"), start(&store, ""));
    let text = store.read(&file(&torn));
    store.write(&file(&torn), &text[..text.len() - 20]);

    let complaint = store.run("ledger").expect(1).stderr;
    assert_has(&complaint, &format!("{}:6: the line is cut short", file(&torn)));
    assert_eq!(column(&store, &torn, "followed_llm"), json!([false, null]));
    assert_eq!(column(&store, &whole, "rank"), json!([1, 2]));
    assert_eq!(store.json(DREAM)["judged"], 1);
    assert_eq!(ranking(&store), ["policy", "overwrite"]);
}

#[test]
fn cached_credit_follows_every_change_to_the_ledger() {
    let store = store();
    let text = store.read(&file(&attempts(&store, 1, 1.0, "tool-policy")));
    let copies = |outcome: &str| {
        let text = text.replace(r#""outcome":1.0"#, &format!(r#""outcome":{outcome}"#));
        (0..40).for_each(|copy| store.write(&file(&format!("copy-{copy}")), &text));
    };
    let search = "search ciphers --explain --format json";
    let checked = || {
        let uncached = store.run_with(search, "STRATA_NO_CACHE", "1");
        for _ in 0..2 {
            assert_eq!(store.ok(search), uncached.stdout);
        }
        ranking(&store)
    };
    copies("1.0");
    assert_eq!(checked(), ["policy", "overwrite"]);
    assert!(store.path(".git/strata/ledger").exists());
    assert_eq!(store.json("impact policy")["followed_by"][40]["attempt"], "copy-9");
    assert_eq!(store.json("skill prove policy --evidence Run")["proofs"], 42);
    std::fs::remove_file(store.path(&file("copy-7"))).unwrap();
    checked();
    copies("0.0");
    assert_eq!(checked(), ["overwrite", "policy"]);
}

#[test]
fn searches_at_the_same_moment_each_add_their_row() {
    let store = store();
    let words = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"];
    words.iter().for_each(|word| store.file(&format!("{word}  title: {word}")));
    let (attempt, store) = (&start(&store, ""), &store);
    std::thread::scope(|scope| {
        for word in words {
            scope.spawn(move || store.ok(&format!("search {word} --attempt {attempt}")));
        }
    });
    assert_eq!(column(store, "", "entry").as_array().unwrap().len(), 2 + words.len());
}
