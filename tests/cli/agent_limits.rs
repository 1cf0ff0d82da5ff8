//! MCP messages, ledger files, models' answers and agents' files past their limits, under a memory cap.

use serde_json::json;

use crate::extraction::{NOTHING, completion, serve};
use crate::hardening::{capped, make_huge};
use crate::ingest::with_chat;
use crate::ledger::{finish, start, store};
use crate::mcp_wire::{hello, tool_call};
use crate::sandbox::{Sandbox, assert_has};

const MIB: usize = 1 << 20;

/// The JSON that takes most memory to parse, in a little under `bytes`.
fn dense(bytes: usize) -> String {
    format!(r#"{{"a":[{}0]}}"#, "[0],".repeat(bytes / 4 - 64))
}

#[test]
fn the_server_outlives_a_line_larger_than_its_memory_and_the_densest_within_the_limit() {
    let store = Sandbox::new("gateway");
    let before = hello("pipe", json!({}));
    let densest =
        tool_call(1, "show", json!("DENSE")).to_string().replace("\"DENSE\"", &dense(MIB));
    store.write("../before", format!("{before}\n{densest}\n{{\""));
    store.write("../after", format!("\n{}\n", tool_call(2, "show", json!({"id": "gateway"}))));
    let input = "cat ../before; head -c 600M /dev/zero | tr '\\0' a; cat ../after";
    let replies = capped(&store, &format!("({input}) | strata mcp")).expect(0).stdout;
    for expected in ["unknown field `a`", "longer than the limit of 1 MiB", r#""ref":"gateway""#] {
        assert_has(&replies, expected);
    }
}

#[test]
fn a_ledger_file_that_is_huge_or_all_noise_is_named_and_the_rest_goes_on() {
    let store = store();
    let (sound, huge) = (start(&store, ""), start(&store, ""));
    make_huge(&store, &format!("knowledge/.ledger/{huge}.jsonl"));
    store.write("knowledge/.ledger/noise.jsonl", "x\n".repeat(8 * MIB));
    store.write("knowledge/.ledger/one-line.jsonl", dense(16 * MIB));
    let complaints = capped(&store, "strata ledger").expect(1).stderr;
    for expected in ["larger than 16 MiB", "noise.jsonl:1", "is not read", "one-line.jsonl:1"] {
        assert_has(&complaints, expected);
    }
    for command in ["search ciphers", "impact policy", "consolidate", "skill build"] {
        capped(&store, &format!("strata {command}")).expect(0);
    }
    let finish = |attempt| capped(&store, &format!("strata attempt finish {attempt} --outcome 1"));
    assert_has(&finish(huge).expect(2).stderr, "at most 16 MiB");
    finish(sound).expect(0);
}

#[test]
fn a_judge_that_says_too_much_leaves_the_row_unknown() {
    let store = store();
    let attempt = store.json("attempt start --task lunch")["attempt"].take();
    finish(&store, attempt.as_str().unwrap(), 1.0, "Ate");
    store.write("../dense", dense(12 * MIB));
    store.write("../nested", r#"{"a":"#.repeat(MIB / 2) + "x");
    let before = store.tree();
    for (judge, reason) in [
        ("yes", "more than 16 MiB"),
        ("cat ../dense", "no JSON object of at most 1 MiB"),
        ("cat ../nested", "no JSON object"),
    ] {
        assert_has(
            &capped(&store, &format!("strata dream --judge '{judge}'")).expect(1).stderr,
            reason,
        );
    }
    assert!(store.tree() == before);
}

#[test]
fn an_endpoint_that_says_too_much_costs_only_that_answer() {
    for (bytes, reason) in
        [(4 * MIB, "not a chat completion"), (4 * MIB + 512, "larger than 4 MiB")]
    {
        let store = with_chat("");
        serve(&store, vec![completion(NOTHING), Some(("200 OK", dense(bytes)))]);
        let output = capped(&store, "strata ingest jsonl chat.jsonl").expect(1);
        assert_has(&output.stderr, reason);
        assert_has(&output.stdout, "read 1 episode");
    }
}

#[test]
fn an_agents_file_past_the_limit_stops_the_wiring() {
    let store = Sandbox::new("");
    store.write(".mcp.json", dense(16 * MIB));
    for command in ["strata init --agent claude", "strata init --agent claude --undo"] {
        assert_has(&capped(&store, command).expect(2).stderr, ".mcp.json is larger than 1 MiB");
    }
    make_huge(&store, "AGENTS.md");
    assert_has(&capped(&store, "strata init --agent codex").expect(2).stderr, "larger than");
    assert!(!store.path("CLAUDE.md").exists() && !store.path(".codex").exists());
}
