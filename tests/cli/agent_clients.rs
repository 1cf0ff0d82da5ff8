//! Real coding agents, run against a scripted model on loopback. The model's requests show exactly
//! what it was told. Each client has an empty home, a cleared environment and no other network.

use std::path::Path;

use serde_json::{Value, json};

use crate::agent_documents::{STALE_INSTRUCTION, project};
use crate::agent_hooks::CDN_PROMPT;
use crate::agent_sessions::{attempt, recording_shop};
use crate::mcp_wire::fact;
use crate::sandbox::{Output, STRATA, Sandbox, assert_has};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
const BRIEFING: &str = "# Briefing";
const FOR_THE_PROMPT: &str = "A purge took five minutes.";
const FOR_THE_FILE: &str = "has claims about this code";
const AFTER_THE_EDIT: &str = "Your last change has put 1 entry in doubt";
const AT_THE_END: &str = "Before you finish: this session";

fn call(tool: &str, arguments: Value) -> Value {
    json!({"tool": tool, "arguments": arguments})
}

/// Each request that the client made of the model, as JSON text.
fn run(store: &Sandbox, arguments: &[&str], script: &[Value]) -> Vec<String> {
    let clients = std::env::var("STRATA_TEST_AGENT_CLIENTS").expect("see .ci/setup/agents.sh");
    let programs = Path::new(STRATA).parent().unwrap().display();
    let path = format!("{programs}:{clients}:{}:/usr/sbin", std::env::var("PATH").unwrap());
    // Codex runs commands in a login shell, which would otherwise lose the path to `strata`.
    store.write("../.profile", format!("export PATH='{path}'\n"));
    let mut command = store.command("unshare");
    command.args(["--map-root-user", "--net", "python3", "-B"]).env("PATH", path);
    command.arg(format!("{REPOSITORY}/tests/agent_clients/run_client.py")).args(arguments);
    let output = Output::of(&mut command, &json!(script).to_string()).expect(0);
    let requests: Vec<Value> = serde_json::from_str(&output.stdout).unwrap();
    requests.iter().map(Value::to_string).collect()
}

/// `script` reads `src/pay.rs`, edits it and proposes an entry, and then may do more.
fn a_whole_session(store: &Sandbox, arguments: &[&str], script: &[Value]) -> Vec<String> {
    let requests = run(store, arguments, script);
    let last = requests.len() - 1;
    for (note, first_request) in [
        (BRIEFING, 0),
        (FOR_THE_PROMPT, 0),
        (FOR_THE_FILE, 1),
        (AFTER_THE_EDIT, 2),
        (AT_THE_END, last),
    ] {
        let first_seen = requests.iter().position(|request| request.contains(note));
        assert_eq!(first_seen, Some(first_request), "{note}");
        // Claude Code itself repeats what a hook says at a stop.
        assert!(requests[last].matches(note).count() == 1 || note == AT_THE_END, "{note}");
    }
    assert_has(&store.ok("inbox"), "file the assumed fact `bees-swarm`");
    assert_eq!(store.json("search bees")["verdict"], "not_known");

    let trace = store.read(&format!("knowledge/.ledger/traces/{}.txt", attempt(store)));
    assert!(trace.starts_with(&format!("user: {CDN_PROMPT}\n")), "{trace}");
    assert_has(&trace, "retry(5)");
    for stratas_words in ["Strata", FOR_THE_PROMPT, "Bursts pass", "Lunch"] {
        assert!(!trace.contains(stratas_words), "{trace}");
    }
    requests
}

fn set_up(client: &str) -> Sandbox {
    let store = recording_shop();
    store.ok(&format!("init --agent {client}"));
    store.commit("Start");
    store
}

fn claude_script(store: &Sandbox, server: &str) -> Vec<Value> {
    let file = store.path("src/pay.rs");
    vec![
        call("Read", json!({"file_path": file})),
        call(
            "Edit",
            json!({"file_path": file, "old_string": "retry(3)", "new_string": "retry(5)"}),
        ),
        call(&format!("mcp__{server}__remember"), fact("Bees swarm")),
    ]
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn claude_code_is_told_at_each_event_and_so_is_its_planner() {
    let store = set_up("claude");
    let mut script = claude_script(&store, "strata");
    let plan = json!({"description": "Plan", "prompt": "Plan it", "subagent_type": "Plan", "run_in_background": false});
    script.push(call("Agent", plan));
    let requests = a_whole_session(&store, &["claude", CDN_PROMPT], &script);
    assert_has(&requests[0], r#""name":"mcp__strata__search""#);
    assert!(!requests.last().unwrap().contains("blocking error"));
    assert!(requests[4].contains(BRIEFING) && !requests[4].contains(CDN_PROMPT));

    run(
        &store,
        &["claude", "/compact", "--continue"],
        &[json!({"say": "<summary>Work.</summary>"})],
    );
    let after_compaction = run(&store, &["claude", "Go on", "--continue"], &[]);
    assert!(!after_compaction[0].contains(FOR_THE_FILE));
    assert_has(&after_compaction[0], BRIEFING);
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn the_repository_is_a_plugin_of_claude_code() {
    let store = recording_shop();
    let script = claude_script(&store, "plugin_strata_strata");
    let requests =
        a_whole_session(&store, &["claude", CDN_PROMPT, "--plugin-dir", REPOSITORY], &script);
    for skill in std::fs::read_dir(format!("{REPOSITORY}/kit/skills")).unwrap() {
        assert_has(&requests[0], &format!("strata:{}", skill.unwrap().file_name().display()));
    }
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn claude_code_is_briefed_once_at_the_top_and_by_the_plugin_in_a_subfolder() {
    let mut store = set_up("claude");
    for folder in [store.root.clone(), store.path("src")] {
        store.root = folder;
        let requests = run(&store, &["claude", "Go", "--plugin-dir", REPOSITORY], &[]);
        assert_eq!(requests[0].matches(BRIEFING).count(), 1);
    }
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn claude_codes_tools_follow_it_into_a_worktree() {
    let store = set_up("claude");
    let script = [
        call("EnterWorktree", json!({"name": "task"})),
        call("mcp__strata__remember", fact("Bees swarm")),
    ];
    run(&store, &["claude", "Go"], &script);
    assert_has(&store.ok("-C .claude/worktrees/task inbox"), "bees-swarm");
    assert!(!store.ok("inbox").contains("bees-swarm"));
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn no_client_is_blamed_for_what_a_failed_merge_brought() {
    for (client, tool) in [("claude", "Bash"), ("copilot", "bash"), ("gemini", "run_shell_command")]
    {
        let store = set_up(client);
        store.git("switch -q -c other");
        store.write("src/pay.rs", "fn pay() { retry(5) }\n");
        store.write("notes.txt", "Theirs\n");
        store.commit("Retry more");
        store.git("switch -q -");
        store.write("notes.txt", "Ours\n");
        store.commit("Take notes");
        let script = ["git -C . merge other", "git status"]
            .map(|command| call(tool, json!({"command": command, "description": "Merge"})));
        let last = run(&store, &[client, "Go"], &script).pop().unwrap();
        assert_eq!(store.flagged(), ["thrice"], "{client}");
        assert!(!last.contains(AFTER_THE_EDIT) && !last.contains(AT_THE_END), "{client}");
    }
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn a_skill_reaches_claude_code_as_its_procedure_was_written() {
    let store = set_up("claude");
    let body = "Run kill $0 on $ARGUMENTS alone.";
    store.write("../body", body);
    store.ok("add procedure 'Stop the worker' --id halt --source Test --body-file ../body");
    store.ok("skill prove halt --evidence Monday");
    store.ok("skill prove halt --evidence Tuesday");
    store.ok("skill build");
    for prompt in ["/halt", "/halt now"] {
        assert_has(&run(&store, &["claude", prompt], &[])[0], &format!("\\n{body}\\n\\nBuilt by"));
    }
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn copilot_takes_a_full_briefing_and_a_full_result_whole() {
    let store = set_up("copilot");
    let title = "word ".repeat(200);
    store.file(&(0..90).map(|n| format!("e{n}  title: Cache {n} {title}\n")).collect::<String>());
    let search = call("strata-search", json!({"query": "cache", "limit": 30}));
    let requests = run(&store, &["copilot", "Go"], &[search]);
    assert_eq!(requests[0].matches("[End of Strata]").count(), 1);
    assert_has(&requests[1], r#"\"truncated\":true}"#);
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn copilot_runs_a_subfolders_hooks_once_they_are_copied_as_init_says() {
    let mut store = Sandbox::repository();
    store.write("service/main.rs", "");
    store.ok("-C service init --agent copilot");
    let hooks = store.read("service/.github/hooks/strata.json");
    store.root = store.path("service");
    assert!(!run(&store, &["copilot", "Go"], &[])[0].contains(BRIEFING));
    store.write(
        "../.github/hooks/strata.json",
        hooks.replace(r#""type""#, r#""cwd": "service", "type""#),
    );
    assert_has(&run(&store, &["copilot", "Go"], &[])[0], BRIEFING);
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn the_plugin_alone_tells_claude_code_what_is_stale_where_there_is_no_store() {
    let project = project();
    let script = [
        call("Read", json!({"file_path": project.path("docs/setup.md")})),
        call("Bash", json!({"command": "git mv scripts/lint.sh tools/"})),
    ];
    let requests = run(&project, &["claude", "Tidy up", "--plugin-dir", REPOSITORY], &script);
    for (told, first_request) in [
        (STALE_INSTRUCTION, 0),
        ("docs/setup.md:5", 1),
        ("`scripts/lint.sh` is now `tools/lint.sh`", 3),
    ] {
        let first_seen = requests.iter().position(|request| request.contains(told));
        assert_eq!(first_seen, Some(first_request), "{told}");
    }
    assert_eq!(requests.len(), 4, "it is asked once");
    assert_eq!(project.git("status -s --ignored"), "R  scripts/lint.sh -> tools/lint.sh\n");
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn codex_is_told_at_each_event_and_writes_from_its_sandbox() {
    let store = set_up("codex");
    let patch = "*** Begin Patch\n*** Update File: src/pay.rs\n@@\n\
                 -fn pay() { retry(3) }\n+fn pay() { retry(5) }\n*** End Patch";
    let in_strata =
        |tool, arguments| json!({"tool": tool, "namespace": "mcp__strata", "arguments": arguments});
    let script = [
        call("exec_command", json!({"cmd": "cat src/pay.rs"})),
        call("apply_patch", json!(patch)),
        in_strata("remember", fact("Bees swarm")),
        in_strata("disprove", json!({"id": "counts", "why": "They are exact"})),
        call(
            "exec_command",
            json!({"cmd": "touch .git/probe; strata add fact Lift --source Sign"}),
        ),
    ];
    a_whole_session(&store, &["codex", CDN_PROMPT], &script);
    assert_has(&store.ok("inbox"), "disprove `counts`");
    assert!(!store.path(".git/probe").exists(), "the sandbox did not make .git read-only");
    assert_eq!(store.json("show lift")["status"], "assumed");
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn copilot_is_told_at_each_event_and_once_though_it_runs_claudes_hooks_too() {
    let store = set_up("copilot,claude");
    let file = store.path("src/pay.rs");
    let explore = json!({"name": "e", "description": "Look", "prompt": "Look", "agent_type": "explore", "mode": "sync"});
    let script = [
        call("view", json!({"path": file})),
        call("edit", json!({"path": file, "old_str": "retry(3)", "new_str": "retry(5)"})),
        call("strata-remember", fact("Bees swarm")),
        call("task", explore),
    ];
    std::fs::remove_file(store.path(".mcp.json")).unwrap();
    let requests = a_whole_session(&store, &["copilot", CDN_PROMPT], &script);
    assert!(requests[4].contains(BRIEFING) && !requests[4].contains(CDN_PROMPT));
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn gemini_is_told_at_each_event() {
    let store = set_up("gemini");
    let edit = json!({"file_path": "src/pay.rs", "old_string": "retry(3)", "new_string": "retry(5)", "instruction": "More"});
    let script = [
        call("read_file", json!({"file_path": "src/pay.rs"})),
        call("replace", edit),
        call("mcp_strata_remember", fact("Bees swarm")),
    ];
    a_whole_session(&store, &["gemini", CDN_PROMPT], &script);
}
