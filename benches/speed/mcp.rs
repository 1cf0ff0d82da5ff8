//! Calls to a running MCP server, from request to reply, beside a whole `git status`.

use std::time::Instant;

use serde_json::json;

use crate::generate::{Store, id, word};
use crate::servers::Mcp;
use crate::timing::{compare, median, medians};

pub fn measure(store: &Store) {
    let mut server = Mcp::start(store);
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
            server.call(tool, arguments);
            for ((tool, arguments), times) in calls.iter().zip(times) {
                if edits {
                    store.touch(99);
                }
                let start = Instant::now();
                server.call(tool, arguments);
                times.push(start.elapsed());
            }
        }
    });
    for (state, times) in ["unchanged", "after an edit"].into_iter().zip(times) {
        for ((tool, _), times) in calls.iter().zip(times) {
            compare(&format!("MCP {tool}, {state}"), median(times), "git status", status, 0.25);
        }
    }
}
