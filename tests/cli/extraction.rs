//! Extraction by a model: a real one, a command, and an endpoint that fails in each way.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::ingest::{CHAT, FIRST, FIRST_FILE, tally, with_chat};
use crate::llama::Llama;
use crate::sandbox::{Sandbox, assert_has, ids};

pub const NOTHING: &str = r#"{"entities": [], "relations": [], "facts": []}"#;

/// A status line with any headers, and a body. `None` never answers.
type Reply = Option<(&'static str, String)>;

pub fn completion(content: &str) -> Reply {
    Some(("200 OK", json!({"choices": [{"message": {"content": content}}]}).to_string()))
}

/// Points the store at an endpoint that gives these replies in turn, and returns the requests that it gets.
pub fn serve(store: &Sandbox, replies: Vec<Reply>) -> mpsc::Receiver<Value> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let timeout = if replies.contains(&None) { 1 } else { 60 };
    let address = listener.local_addr().unwrap();
    store.configure(format!(
        "[extract]\nurl = 'http://{address}/v1'\nmodel = 'mock'\ntimeout = {timeout}"
    ));
    let (requests, received) = mpsc::channel();
    std::thread::spawn(move || {
        for reply in replies {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let head: Vec<_> = stream
                .by_ref()
                .lines()
                .map(|line| line.unwrap().to_lowercase())
                .take_while(|line| !line.is_empty())
                .collect();
            let length =
                head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            requests
                .send(
                    serde_json::from_reader(stream.by_ref().take(length.parse().unwrap())).unwrap(),
                )
                .ok();
            match reply {
                Some((status, body)) => write!(
                    stream.get_mut(),
                    "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
                    body.len()
                )
                .unwrap(),
                None => drop(stream.read(&mut [0])),
            }
        }
    });
    received
}

#[test]
#[ignore = "needs llama.cpp and a model"]
fn a_real_model_proposes_only_assumptions_that_rest_on_their_episode() {
    let llama = Llama::start();
    let store = Sandbox::new("");
    store.write("chat.jsonl", CHAT.lines().next().unwrap());
    store
        .configure(format!("[extract]\nurl = '{}'\nmodel = 'smollm2'\ntimeout = 600", llama.url()));
    let start = store.tree();
    let report = tally(&store, "jsonl chat.jsonl");
    assert_eq!(
        [&report["extracted"]["episodes"], &report["problems"]],
        [&json!(1), &json!([])],
        "{report}"
    );
    let proposed = store.json("list --status assumed")["entries"].take();
    assert!(!ids(&proposed).is_empty(), "{report}");
    for entry in proposed.as_array().unwrap() {
        assert_eq!(
            [&entry["depends_on"], &entry["tags"]],
            [&json!([FIRST]), &json!(["model-extracted"])]
        );
    }
    store.ok("lint");
    assert_eq!(store.json("ingest jsonl chat.jsonl")["changed"], json!([]));
    store.ok("channel wipe chat --yes");
    assert_eq!(store.tree(), start);
}

/// A command that gives one answer about the first message, and finds nothing in the second.
fn with_answers(story: &str) -> Sandbox {
    let store = with_chat(story);
    let answer = json!({
        "entities": ["Gateway B", "Made Up Ltd"],
        "relations": [{"from": "Gateway B", "relation": "charges from", "to": "May"}],
        "facts": [{"claim": "Gateway B charges 3%", "date": "2026-05-01", "contradicts": ["fee", "no-such-id"]},
                  {"claim": "Pigs can fly"}],
    });
    store.write("answer.json", answer.to_string());
    store.configure(format!(
        "[extract]\ncommand = '''grep -q 'from May' && cat answer.json || echo '{NOTHING}' '''"
    ));
    store
}

#[test]
fn a_conflicting_fact_is_a_contradiction_and_buries_nothing() {
    let store = with_answers("fee  title: Gateway B charges 2%");
    let start = store.tree();
    let report = tally(&store, "jsonl chat.jsonl");
    assert_eq!(
        report["extracted"],
        json!({"model": "grep", "episodes": 2, "pending": 0, "entities": 2, "relations": 1, "facts": 1})
    );
    let fact = store.json("show gateway-b-charges-3");
    assert_eq!(
        json!([fact["status"], fact["valid_from"], fact["depends_on"]]),
        json!(["assumed", "2026-05-01", [FIRST]])
    );
    let rival = store.json("show fee");
    assert_eq!(
        json!([rival["status"], rival["conflicts_with"]]),
        json!(["settled", ["gateway-b-charges-3"]])
    );
    assert_has(&store.read(FIRST_FILE), "about: [gateway-b, may]");
    assert_eq!(store.json("ingest jsonl chat.jsonl")["changed"], json!([]));
    store.ok("channel wipe chat --yes");
    assert_eq!(store.tree(), start);
}

#[test]
fn a_changed_episode_is_read_again_and_what_was_disproven_stays_so() {
    let store = with_answers("");
    store.ok("ingest jsonl chat.jsonl");
    store.ok("disprove gateway-b-charges-3 --why Misread");
    store.edit("chat.jsonl", "3%", "three percent");
    let extracted = &tally(&store, "jsonl chat.jsonl")["extracted"];
    assert_eq!([&extracted["episodes"], &extracted["facts"]], [1, 0]);
}

#[test]
fn a_wipe_prunes_an_entity_only_with_its_last_mention() {
    let store = with_answers("");
    store.ok("ingest jsonl chat.jsonl");
    store.write("notes/fees.md", "Ask Gateway B.");
    store.ok("ingest markdown notes");
    assert_eq!(ids(&store.json("channel wipe chat --yes")["kept"]), ["gateway-b"]);
    store.ok("lint");
    assert_eq!(
        ids(&store.json("channel wipe notes --yes")["removed"]),
        ["gateway-b", "notes-fees"]
    );
}

#[test]
fn a_model_that_fails_loses_no_episode_and_is_asked_again() {
    let limited = Some(("429 Too Many Requests\r\nRetry-After: 0", "{}".to_owned()));
    for (failures, message) in [
        (vec![None], "timed out"),
        (vec![limited; 3], "rate-limited"),
        (vec![Some(("500 Error\r\nRetry-After: 0", "oops".into())); 3], "HTTP 500"),
        (vec![Some(("200 OK", "<html>".into()))], "not a chat completion"),
        (vec![completion("I would rather not.")], "no JSON object"),
        (vec![completion(r#"{"facts": "many"}"#)], "does not fit the schema"),
    ] {
        let store = with_chat("");
        serve(&store, [vec![completion(NOTHING)], failures].concat());
        let output = store.run("ingest jsonl chat.jsonl").expect(1);
        assert_has(&output.stdout, "2 filed");
        assert_has(&output.stderr, message);

        let requests = serve(&store, vec![completion(NOTHING)]);
        assert_has(&store.ok("ingest jsonl chat.jsonl"), "read 1 episode");
        assert_has(
            requests.recv().unwrap()["messages"][0]["content"].as_str().unwrap(),
            "Gateway C",
        );
    }
}

#[test]
fn no_text_goes_to_a_model_that_was_not_asked_for() {
    let store = with_chat("");
    let model = "[extract]\ncommand = 'touch asked'\n";
    store.write("strata.toml", model);
    store.ok("ingest jsonl chat.jsonl --no-model");
    store.ok("ingest jsonl chat.jsonl --dry-run");
    store.write(
        "strata.toml",
        format!("{model}[channels.chat]\nkind = 'jsonl'\nsource = 'other'\nextract = false"),
    );
    store.ok("ingest jsonl chat.jsonl");
    assert!(!store.path("asked").exists());
}
