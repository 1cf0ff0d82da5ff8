//! A ledger that fills itself from the sessions of an agent.

use serde_json::{Value, json};

use crate::agent_hooks::{CDN_PROMPT, Session, shop};
use crate::mcp_wire::Mcp;
use crate::sandbox::{Sandbox, assert_has, ids};

pub fn recording_shop() -> Sandbox {
    let store = shop();
    store.write("strata.toml", "format = 1\n[ledger]\nsessions = true\n");
    store
}

/// The id of the latest attempt.
pub fn attempt(store: &Sandbox) -> String {
    let attempts = store.json("attempt list")["attempts"].take();
    attempts.as_array().unwrap().last().unwrap()["attempt"].as_str().unwrap().into()
}

fn row(store: &Sandbox, entry: &str) -> Value {
    store.json(&format!("ledger {entry}"))["rows"][0].take()
}

#[test]
fn nothing_is_recorded_unless_the_project_opts_in_and_something_is_asked() {
    let store = shop();
    let before = store.tree();
    let session = Session::started(&store);
    session.prompt(CDN_PROMPT);
    session.note("Stop", json!({}));
    assert!(store.tree() == before);

    let store = recording_shop();
    Session::started(&store);
    assert!(!store.path("knowledge/.ledger").exists());
}

#[test]
fn a_session_is_an_attempt_whose_trace_has_no_secret_and_none_of_stratas_words() {
    let store = recording_shop();
    let secret = format!("ghp_{}", "aB3dE5fG7h".repeat(4));
    let session = Session::of(&store, "claude");
    let briefing = session.note("SessionStart", json!({}));
    session.prompt(&format!("{CDN_PROMPT} Use {secret}"));
    let claims = session.read("src/pay.rs");
    let command = json!({"type": "tool_use", "name": "Bash", "input": {"command": format!("login\n{secret}")}});
    let lines = [
        json!({"type": "attachment", "attachment": {"content": [briefing]}}),
        json!({"type": "user", "message": {"content": format!("{claims}\nSpeed it up")}}),
        json!({"type": "assistant", "message": {"content": [command]}}),
        json!({"type": "user", "message": {"content": [{"type": "tool_result", "content": "Lunch is at noon"}]}}),
    ];
    store.write("../transcript", lines.map(|line| format!("{line}\r\n")).concat() + "{\"torn");
    for _ in 0..2 {
        session.note("Stop", json!({"transcript_path": store.path("../transcript")}));
    }

    let attempt = attempt(&store);
    assert_has(&briefing, &attempt);
    assert_eq!(
        store.read(&format!("knowledge/.ledger/traces/{attempt}.txt")),
        "user: Speed it up\nagent: calls Bash\n  command: login\n[redacted GitHub token]\n"
    );
    let file = store.read(&format!("knowledge/.ledger/{attempt}.jsonl"));
    assert!(!file.contains(&secret) && file.matches("\"ended\"").count() == 1, "{file}");
    store.commit("Record a session");
    assert!(!store.git("ls-files").contains("traces/"));
    let similarities = ["thrice", "lunch"].map(|entry| row(&store, entry)["similarity"].take());
    assert_eq!(similarities, [1.0, 0.0]);
    assert_has(&store.ok("attempt list"), "outcome unknown");

    store.write("../no.json", r#"{"followed": false, "why": "A stand-in"}"#);
    assert!(store.json("dream --judge 'cat ../no.json'")["judged"].as_u64() > Some(0));
}

#[test]
fn the_agent_judges_in_one_call_and_credit_waits_for_an_outcome() {
    let store = recording_shop();
    let session = Session::started(&store);
    session.prompt(CDN_PROMPT);
    store.file("found  title: Found by a search");
    let (attempt, mut mcp) = (attempt(&store), Mcp::start(&store));
    mcp.call("judge_attempt", json!({"attempt": attempt, "followed": ["cdn", "found"]}));
    session.note("Stop", json!({}));
    let followed = |entry| row(&store, entry)["followed"].take();
    assert_eq!(["cdn", "found", "counts"].map(followed), ["yes", "yes", "no"]);
    let credit = || store.json("ledger cdn")["entries"][0]["credit"].as_f64().unwrap();
    assert_eq!((row(&store, "cdn")["outcome"].take(), credit()), (Value::Null, 0.0));

    store.ok(&format!("attempt finish {attempt} --outcome 1"));
    assert!(credit() > 0.0);
    let judged = store.json(&format!("attempt judge {attempt} --followed counts"));
    assert_eq!(judged, json!({"attempt": attempt, "followed": ["counts"], "dry_run": false}));
    assert_eq!(["cdn", "counts"].map(followed), ["yes", "yes"]);
}

#[test]
fn being_ignored_lowers_a_matchs_rank_and_buries_nothing() {
    let store = recording_shop();
    let score =
        |query: &str| store.json(&format!("search {query}"))["hits"][0]["score"].as_f64().unwrap();
    let before = [score("sampled"), score("lunch")];
    for _ in 0..8 {
        let session = Session::of(&store, "claude");
        let briefing = session.note("SessionStart", json!({}));
        let attempt = briefing.split("attempt judge ").nth(1).unwrap().split(' ').next().unwrap();
        session.prompt("Are the stock counts in the CDN sampled?");
        store.ok(&format!("attempt judge {attempt}"));
        store.ok(&format!("attempt finish {attempt} --outcome 1"));
    }
    assert!(score("sampled") < before[0]);
    assert_eq!(score("lunch"), before[1], "it was only in the general briefing");
    assert_eq!(ids(&store.json("ledger")["evictions"]), [""; 0]);
}
