//! Each event of `strata hooks agent`, beside `git status`.

use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::generate::{Store, size, word};
use crate::timing::{compare, median, medians};

const CODE: &str = "src/pay.rs";

pub fn run() {
    let store = Store::realistic(size());
    store.write(CODE, "fn pay() { retry(3) }\n");
    store.write("src/other.rs", "fn other() {}\n");
    let add = ["add", "fact", "It retries", "--source", "Test", "--anchor", CODE];
    assert!(store.strata(&add).output().unwrap().status.success());
    store.commit();
    let title = std::fs::read_to_string(store.root().join(Store::path_of(7))).unwrap();
    let title = title.lines().find_map(|line| line.strip_prefix("title: ")).unwrap();

    let named = |name: &str, mut event: Value| {
        event["hook_event_name"] = name.into();
        event
    };
    let prompt = |text: &str| named("UserPromptSubmit", json!({"prompt": text}));
    let tool = |name: &str, input: Value| {
        named("PostToolUse", json!({"tool_name": name, "tool_input": input}))
    };
    let start = named("SessionStart", json!({}));
    // Each event, whether the code is edited before it, and whether it has something to say.
    let events = [
        ("start", start.clone(), false, true),
        ("a subagent's start", named("SubagentStart", json!({"agent_id": "a"})), false, true),
        ("a prompt, with entries", prompt(&format!("Look at {title}")), false, true),
        ("a prompt, in silence", prompt(&format!("Run the {} tests", word(30))), false, false),
        ("a read, with claims", tool("Read", json!({"file_path": CODE})), false, true),
        ("a read, in silence", tool("Read", json!({"file_path": "src/other.rs"})), false, false),
        ("an edit that raises a flag", tool("Edit", json!({"file_path": CODE})), true, true),
        ("a shell command", tool("Bash", json!({"command": "cargo test"})), false, false),
        ("the end, with a request", named("Stop", json!({})), true, true),
        ("the end, in silence", named("Stop", json!({})), false, false),
    ];
    let mut sessions = 0;
    for (what, event, follows_an_edit, speaks) in events {
        let mut times = Vec::new();
        // A new session each time, so that no run is spared work by the one before.
        let [status] = medians([store.command("git", &["status", "--porcelain"])], || {
            sessions += 1;
            store.write(CODE, "fn pay() { retry(3) }\n");
            hook(&store, sessions, &start);
            if follows_an_edit {
                store.write(CODE, "fn pay() { retry(5) }\n");
            }
            let (time, reply) = hook(&store, sessions, &event);
            assert_eq!(reply.contains("[Strata]"), speaks, "{what}: {reply}");
            times.push(time);
        });
        compare(&format!("agent hook: {what}"), median(times), "git status", status, 1.5);
    }
}

fn hook(store: &Store, session: usize, event: &Value) -> (Duration, String) {
    let mut event = event.clone();
    event["session_id"] = session.to_string().into();
    let mut command = store.strata(&["hooks", "agent", "claude"]);
    let start = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (start.elapsed(), String::from_utf8(output.stdout).unwrap())
}
