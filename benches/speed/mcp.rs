//! Calls to a running MCP server, from request to reply, beside a whole `git status`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};

use crate::generate::{Store, id, word};
use crate::timing::{compare, median, medians};

pub fn measure(store: &Store) {
    let mut server =
        store.strata(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut requests = server.stdin.take().unwrap();
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut ask = move |method: &str, params: &Value| {
        let request =
            format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        requests.write_all(request.as_bytes()).unwrap();
        replies.next().unwrap().unwrap()
    };
    let client = json!({"name": "bench", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    ask("initialize", &hello);

    let query = [30, 400, 900].map(word).join(" ");
    let calls = [
        ("search", json!({"query": query})),
        ("show", json!({"id": id(99)})),
        ("briefing", json!({})),
    ];
    // Each round makes every call with nothing changed, and then every call after an edit of its own.
    let mut times = [[(); 3]; 2].map(|calls| calls.map(|()| Vec::new()));
    let [status] = medians([store.command("git", &["status"])], || {
        for (edits, times) in [false, true].into_iter().zip(&mut times) {
            let (tool, arguments) = &calls[0];
            ask("tools/call", &json!({"name": tool, "arguments": arguments}));
            for ((tool, arguments), times) in calls.iter().zip(times) {
                if edits {
                    store.touch(99);
                }
                let start = Instant::now();
                let reply = ask("tools/call", &json!({"name": tool, "arguments": arguments}));
                times.push(start.elapsed());
                assert!(reply.contains("\"isError\":false"), "{reply}");
            }
        }
    });
    for (state, times) in ["unchanged", "after an edit"].into_iter().zip(times) {
        for ((tool, _), times) in calls.iter().zip(times) {
            compare(&format!("MCP {tool}, {state}"), median(times), "git status", status, 0.25);
        }
    }
    drop(ask);
    assert!(server.wait().unwrap().success());
}
