//! Each event of `strata hooks agent`, on a generated store, and on a copy of each repository that
//! `STRATA_BENCH_REPOSITORIES` lists.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::generate::{Store, real_repositories, size, word};
use crate::timing::{RUNS, compare, median, medians, time};

const CODE: &str = "src/pay.rs";

pub fn run() {
    on_a_store();
    for repository in real_repositories() {
        on_a_repository(&repository, false);
        println!("With a store:");
        repository.add_a_small_store();
        on_a_repository(&repository, true);
    }
}

pub fn named(name: &str, mut event: Value) -> Value {
    event["hook_event_name"] = name.into();
    event
}

pub fn prompt(text: &str) -> Value {
    named("UserPromptSubmit", json!({"prompt": text}))
}

pub fn tool(name: &str, input: Value) -> Value {
    named("PostToolUse", json!({"tool_name": name, "tool_input": input}))
}

fn on_a_store() {
    let store = Store::realistic(size());
    store.write(CODE, "fn pay() { retry(3) }\n");
    store.write("src/other.rs", "fn other() {}\n");
    let add = ["add", "fact", "It retries", "--source", "Test", "--anchor", CODE];
    assert!(store.strata(&add).output().unwrap().status.success());
    store.commit();
    let title = std::fs::read_to_string(store.root().join(Store::path_of(7))).unwrap();
    let title = title.lines().find_map(|line| line.strip_prefix("title: ")).unwrap();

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
            wait_for_the_background(&store);
            if follows_an_edit {
                store.write(CODE, "fn pay() { retry(5) }\n");
            }
            let (time, reply) = hook(&store, sessions, &event);
            assert_eq!(reply.contains("[Strata]"), speaks, "{what}: {reply}");
            times.push(time);
            wait_for_the_background(&store);
        });
        let what = format!("agent hook: {what}");
        let audit: &[&str] = match event["hook_event_name"].as_str() {
            Some("SessionStart") => &["audit"],
            Some("Stop") => &["audit", "--since", "HEAD"],
            _ => {
                compare(&what, median(times), "git status", status, 2.0);
                continue;
            }
        };
        let [again] = medians([store.strata(audit)], || {});
        compare(&what, median(times), &audit.join(" "), again, 1.0);
    }
}

/// Each round is a whole session, in which the agent moves a file that its instructions name.
fn on_a_repository(store: &Store, has_entries: bool) {
    const RULES: &str = ".claude/rules/bench.md";
    const GUIDE: &str = "bench-guide.md";
    for path in ["bench/gone.sh", "bench/kept.sh", "bench/settings.toml"] {
        store.write(path, &format!("# {path}\n"));
    }
    for document in [RULES, GUIDE] {
        store.write(document, "Run `bench/gone.sh`, and then `bench/kept.sh`.\n");
    }
    store.git(&["add", "-f", RULES]);
    store.commit();
    store.git(&["rm", "-q", "bench/gone.sh"]);
    store.commit();

    let (start, stop) = (named("SessionStart", json!({})), named("Stop", json!({})));
    let read = |path| tool("Read", json!({"file_path": path}));
    let shell = |command| tool("Bash", json!({"command": command}));
    let mut status = store.command("git", &["status"]);
    let (mut audit, mut since) =
        (store.strata(&["audit"]), store.strata(&["audit", "--since", "HEAD"]));
    let mut rows: Vec<Row> = Vec::new();
    for session in 0..=RUNS {
        let mut row = 0;
        let mut measure =
            |what, event: &Value, speaks, yardstick, command: &mut Command, target| {
                let (its_time, reply) = hook(store, session, event);
                assert_eq!(reply.contains("[Strata]"), speaks, "{what}: {reply}");
                wait_for_the_background(store);
                if session == 0 {
                    rows.push(Row { what, yardstick, target, times: Default::default() });
                }
                rows[row].times[0].push(its_time);
                rows[row].times[1].push(time(command));
                row += 1;
            };
        store.drop_cache();
        measure("the start, with no cache", &start, has_entries, "git status", &mut status, 2.0);
        measure("the prompt that tells of it", &prompt("Go"), true, "git status", &mut status, 2.0);
        // The first search for suspects fills a cache of its own.
        time(&mut store.strata(&["audit", "--since", "HEAD^"]));
        std::fs::remove_dir_all(store.root().join(".git/strata/sessions")).unwrap();

        measure("the start", &start, true, "a second audit", &mut audit, 1.0);
        measure("a prompt", &prompt("Go"), false, "git status", &mut status, 2.0);
        measure("a read of code", &read("bench/kept.sh"), false, "git status", &mut status, 2.0);
        measure("the stop, with nothing changed", &stop, false, "audit --since", &mut since, 1.0);
        store.write("bench/settings.toml", &format!("bench_limit = {session}\n"));
        let edit = tool("Edit", json!({"file_path": "bench/settings.toml"}));
        measure("an edit", &edit, false, "git status", &mut status, 2.0);
        measure("a read of a stale document", &read(GUIDE), true, "git status", &mut status, 2.0);
        measure(
            "a checkout",
            &shell("git checkout -b work"),
            false,
            "git status",
            &mut status,
            2.0,
        );
        store.git(&["mv", "bench/kept.sh", "bench/moved.sh"]);
        measure("a shell command", &shell("cargo test"), false, "git status", &mut status, 2.0);
        // Whichever of the two came first after the change would fill the caches for the other.
        time(&mut since);
        measure("the stop, with a request", &stop, true, "audit --since", &mut since, 1.0);
        store.git(&["reset", "-q", "--hard"]);
        store.settle();
    }
    for Row { what, yardstick, target, times } in rows {
        let [time, its_time] = times.map(median);
        compare(&format!("agent hook: {what}"), time, yardstick, its_time, target);
    }
}

struct Row {
    what: &'static str,
    yardstick: &'static str,
    target: f64,
    /// Those of the hook, and those of the yardstick.
    times: [Vec<Duration>; 2],
}

/// So that an audit which a hook has started slows neither the next hook nor its yardstick.
pub fn wait_for_the_background(store: &Store) {
    std::thread::sleep(Duration::from_millis(100));
    if let Ok(lock) = std::fs::File::open(store.root().join(".git/strata/audit-lock")) {
        lock.lock().unwrap();
    }
}

pub fn hook(store: &Store, session: usize, event: &Value) -> (Duration, String) {
    let mut event = event.clone();
    event["session_id"] = session.to_string().into();
    let mut command = store.strata(&["hooks", "agent", "claude"]);
    let start = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (start.elapsed(), String::from_utf8(output.stdout).unwrap())
}
