//! The real embedding model and a real judge, through the binary.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::ledger::{agenda, finish, start};
use crate::llama::Llama;
use crate::locomo::{self, mean};
use crate::sandbox::{Output, STRATA, Sandbox, assert_has, column, ids, is_full_run, words};

const IN_HOME: &str = "../.cache/strata/all-MiniLM-L6-v2";
const FILES: [&str; 2] = ["tokenizer.json", "model.safetensors"];
const RERANKER: &str = "reranker.safetensors";

/// Fetched as a user would, with the user's network settings.
static MODEL: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut fetch = std::process::Command::new(STRATA);
    let fetched =
        Output::of(fetch.args(words("model fetch --reranker --format json")), "").expect(0);
    serde_json::from_str::<Value>(&fetched.stdout).unwrap()["folder"].as_str().unwrap().into()
});

pub fn install_model(store: &Sandbox) {
    std::fs::create_dir_all(store.path(IN_HOME)).unwrap();
    for name in FILES {
        std::fs::copy(MODEL.join(name), store.path(IN_HOME).join(name)).unwrap();
    }
}

pub fn install_reranker(store: &Sandbox) {
    std::fs::copy(MODEL.join(RERANKER), store.path(IN_HOME).join(RERANKER)).unwrap();
}

fn pairs() -> Vec<Value> {
    let pairs: Value = toml::from_str(include_str!("../fixtures/ledger/pairs.toml")).unwrap();
    pairs["advice"].as_array().unwrap().clone()
}

/// A store of one piece of advice, and the rows of an attempt that followed it and of one that did not.
fn dream_of(advice: &Value, judge: &Llama, with_encoder: bool) -> [Value; 2] {
    let text = |key: &str| advice[key].as_str().unwrap();
    let store = Sandbox::new(&format!("tip  title: {}", json!(text("text").replace(';', ","))));
    store.configure(format!("[judge]\nurl = '{}'\ntimeout = 600", judge.url()));
    if with_encoder {
        install_model(&store);
    }
    let attempts = ["followed", "ignored"].map(|trace| {
        let start =
            ["attempt", "start", "--format=json", "--skill", text("skill"), "--task", text("text")];
        let started = Output::of(store.command(STRATA).args(start), "").expect(0).stdout;
        let attempt = serde_json::from_str::<Value>(&started).unwrap()["attempt"].clone();
        finish(&store, attempt.as_str().unwrap(), 1.0, text(trace));
        attempt
    });
    store.ok("dream");
    attempts.map(|attempt| {
        store.json(&format!("ledger {}", attempt.as_str().unwrap()))["rows"][0].clone()
    })
}

#[test]
#[ignore = "needs the embedding model and llama.cpp"]
fn the_worked_case_gets_both_signals() {
    let rows = dream_of(&pairs()[0], &Llama::start(), true);
    let reference: Value =
        serde_json::from_str(include_str!("../fixtures/ledger/cosines.json")).unwrap();
    for (at, row) in rows.iter().enumerate() {
        println!("{row}");
        let expected = reference["followed_and_ignored"][0][at].as_f64().unwrap();
        assert!((row["followed_emb"].as_f64().unwrap() - expected).abs() < 0.001);
        let agreed = if row["followed_llm"].as_bool().unwrap() { "yes" } else { "disputed" };
        assert_eq!(row["followed"], agreed);
    }
}

#[test]
#[ignore = "needs llama.cpp"]
fn a_real_judge_answers_every_pair() {
    let (judge, pairs) = (Llama::start(), pairs());
    let sample = pairs.iter().skip(if is_full_run() { 0 } else { 12 });
    let sample = sample.step_by(if is_full_run() { 1 } else { 12 });
    let answers: Vec<_> = sample
        .map(|advice| {
            dream_of(advice, &judge, false).map(|row| row["followed_llm"].as_bool().unwrap())
        })
        .collect();
    let yeses = |trace: usize| answers.iter().filter(|answer| answer[trace]).count();
    println!(
        "of {} each, yes to {} that followed and {} that did not",
        answers.len(),
        yeses(0),
        yeses(1)
    );
}

#[test]
#[ignore = "needs the embedding model"]
fn the_cosine_alone_decides_nothing_but_can_dispute_a_judge_until_a_person_decides() {
    let store = crate::ledger::store();
    install_model(&store);
    let attempt = start(&store, "");
    store.ok(&format!("search lunch --attempt {attempt}"));
    let noise = "Unpacking fonts and rebuilding the icon cache.\n".repeat(45);
    finish(&store, &attempt, 1.0, &format!("{noise}tool-policy: weak SSH ciphers are disabled"));
    let followed = || column(&store.json("ledger")["rows"], "followed");
    assert_eq!(store.json("dream")["embedded"], 3);
    assert_eq!(followed(), json!(["unknown", "unknown", "unknown"]));

    assert_eq!(store.json("dream --judge 'sh ../judge.sh'")["disputed"], 1);
    assert_eq!(followed(), json!(["disputed", "yes", "no"]));
    assert_eq!(agenda(&store, "disputed"), ["overwrite"]);
    store.ok(&format!(
        "attempt verdict {attempt} overwrite --followed no --why 'It used the policy'"
    ));
    assert_eq!(followed(), json!(["no", "yes", "no"]));
}

#[test]
#[ignore = "needs the embedding model"]
fn search_finds_a_paraphrase_once_the_store_is_embedded() {
    let store = Sandbox::new(
        "old     title: Shoppers are reimbursed within a month; status: superseded; superseded_by: refund
         refund  title: Shoppers are reimbursed within a fortnight
         deploy  title: Releases go out on Tuesdays
         cache   title: Product pages are cached for an hour",
    );
    install_model(&store);
    let query = "search 'how long until a customer gets their money back'";
    assert_eq!(store.json(query)["verdict"], "not_known");
    assert_eq!(store.json("embed")["embedded"], 4);
    assert_eq!(ids(&store.json(query)["hits"])[0], "refund");
    assert_eq!(store.json("search 'who trains the office parrot'")["verdict"], "not_known");

    store.ok("rename deploy release-day");
    store.file("fresh  title: Releases need a changelog");
    assert_eq!(ids(&store.json("search 'releases changelog'")["hits"])[0], "fresh");
    store.ok("embed --forget");
    assert_eq!(store.json(query)["verdict"], "not_known");
}

#[test]
#[ignore = "needs the embedding model"]
fn vectors_keep_up_with_commands_and_hand_edits() {
    let store = Sandbox::example();
    install_model(&store);
    store.ok("embed");
    let best = |query: &str| ids(&store.json(&format!("search '{query}'"))["hits"])[0].clone();
    assert_eq!(best("Can somebody in France buy from us"), "uk-only");

    store.ok("add fact 'Staff may bring a dog to work' --id dog --source Handbook");
    store.file("bike  title: Bicycles are parked in the cellar");
    assert_eq!(best("are pets allowed"), "dog");
    assert_eq!(store.json("embed")["embedded"], 0);
}

#[test]
#[ignore = "needs the embedding model and the reranker"]
fn the_reranker_lifts_the_answer_but_never_the_dead_above_their_heirs() {
    let store = Sandbox::new(
        "old     title: Refunds take a month to arrive; status: superseded; superseded_by: new
         new     title: Money is sent back within a week
         lunch   title: Refunds are discussed at lunch",
    );
    install_model(&store);
    store.ok("embed");
    let search = "search 'how long do refunds take to arrive' --explain";
    let relevance_of_old =
        || store.json(search)["hits"][1]["explain"]["relevance"].as_f64().unwrap();
    assert_eq!(relevance_of_old(), 0.0);
    install_reranker(&store);
    assert_eq!(ids(&store.json(search)["hits"])[..2], ["new", "old"]);
    assert!(relevance_of_old() > 0.1);

    store.write(&format!("{IN_HOME}/{RERANKER}"), "damaged");
    assert_has(&store.run(search).expect(0).stderr, "reranker.safetensors is damaged");
}

#[test]
#[ignore = "needs the embedding model and ../shared"]
fn the_model_adds_to_what_full_text_recalls() {
    let mut conversations = locomo::conversations();
    // The fusion was tuned on the first three.
    if !is_full_run() {
        conversations.drain(..4);
    }
    let (mut by_words, mut fused, mut reranked) = (Vec::new(), Vec::new(), Vec::new());
    for conversation in conversations {
        let before = conversation.recalls();
        install_model(&conversation.store);
        conversation.store.ok("embed");
        let after = conversation.recalls();
        println!("{} questions: {:.4} to {:.4}", before.len(), mean(&before), mean(&after));
        by_words.extend(before);
        fused.extend(after);
        if is_full_run() {
            install_reranker(&conversation.store);
            let last = conversation.recalls();
            println!("and {:.4} with the reranker", mean(&last));
            reranked.extend(last);
        }
    }
    println!("recall at 10: {:.4} by full text, {:.4} fused", mean(&by_words), mean(&fused));
    assert!(mean(&fused) - mean(&by_words) >= if is_full_run() { 0.03 } else { 0.01 });
    if is_full_run() {
        println!("recall at 10: {:.4} with the reranker", mean(&reranked));
        assert!(mean(&reranked) > mean(&fused));
    }
}

#[test]
#[ignore = "needs the embedding model"]
fn a_damaged_model_is_named_and_stops_nothing_else() {
    let store = crate::ledger::store();
    install_model(&store);
    store.ok("embed");
    finish(&store, &start(&store, ""), 1.0, "tool-policy");
    let weights = store.path(IN_HOME).join(FILES[1]);
    let mut bytes = std::fs::read(&weights).unwrap();
    bytes[50_000_000] ^= 1;
    std::fs::write(weights, bytes).unwrap();

    assert_has(&store.refused("dream"), "model.safetensors is damaged");
    assert_has(&store.refused("embed"), "strata model fetch");
    assert_eq!(store.json("dream --judge 'sh ../judge.sh'")["judged"], 2);
    let searched = store.run("search ciphers").expect(0);
    assert_has(&searched.stdout, "policy");
    assert_has(&searched.stderr, "is damaged");
}

#[test]
fn a_download_with_the_wrong_checksum_is_not_kept() {
    let (store, hub) = (Sandbox::new(""), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("http://{}", hub.local_addr().unwrap());
    let serving = std::thread::spawn(move || {
        let (mut stream, mut request) = (hub.accept().unwrap().0, [0; 2048]);
        let read = stream.read(&mut request).unwrap();
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}").unwrap();
        String::from_utf8_lossy(&request[..read]).into_owned()
    });
    let fetch = store.run_with("model fetch", "HF_ENDPOINT", &address);
    assert_has(&fetch.expect(2).stderr, "checksum");
    assert_has(&serving.join().unwrap(), "/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/");
    assert!(!store.path(IN_HOME).exists());
    assert_has(&store.refused("embed"), "strata model fetch");
}
