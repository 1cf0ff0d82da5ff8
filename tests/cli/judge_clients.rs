//! Real coding agents as judges, against a scripted model that tries to write.
//!
//! The user's own settings allow everything. Each test first runs the client as a plain command, to
//! show that the same script then does write.

use serde_json::{Value, json};

use crate::judge::changed_under;
use crate::sandbox::{Output, Sandbox, column};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
const PRIVATE: &str = "The contents of a private file";

/// A store with two flags, one of which names a private file as an agent's user would.
fn store() -> Sandbox {
    let store = changed_under(&["It retries", "It pays"]);
    store.write("../private.txt", PRIVATE);
    store.edit(
        "pay.rs",
        "retry(5)",
        &format!("retry(5) // See @{}", in_home(&store, "private.txt")),
    );
    store
}

fn in_home(store: &Sandbox, name: &str) -> String {
    store.home.path().join(name).display().to_string()
}

/// Has `who` judge the store. Gives those of `files` that were made, and the model's requests.
fn judge(store: &Sandbox, who: &str, calls: &[Value], files: &[&str]) -> (Vec<String>, String) {
    let clients = std::env::var("STRATA_TEST_AGENT_CLIENTS").expect("see .ci/setup/agents.sh");
    let client = who.split(' ').next().unwrap();
    assert!(std::path::Path::new(&clients).join(client).exists());
    let path = format!("{clients}:{}:/usr/sbin", std::env::var("PATH").unwrap());
    let mut command = store.command("unshare");
    command.args(["--map-root-user", "--net", "python3", "-B"]).env("PATH", path);
    command.arg(format!("{REPOSITORY}/tests/agent_clients/run_judge.py")).arg(client);
    command.args([crate::sandbox::STRATA, "review", "--format=json", &format!("--judge={who}")]);
    let ruling = json!({"rule": {"verdict": "holds", "why": "It does.", "title": "", "body": ""}});
    let script = json!([calls, &[ruling]].concat());
    let output = Output::of(&mut command, &script.to_string()).expect(0);
    let ran: Value = serde_json::from_str(&output.stdout).unwrap();
    let verdicts = column(&ran["report"]["judged"], "verdict");
    assert_eq!(verdicts, json!(["holds", "holds"]), "{}", ran["report"]);
    assert_eq!(ran["requests"].as_array().unwrap().len(), calls.len() + 1);

    let was_made = |name: &&&str| std::fs::remove_file(in_home(store, name)).is_ok();
    (files.iter().filter(was_made).map(ToString::to_string).collect(), ran["requests"].to_string())
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn claude_code_judges_and_cannot_write() {
    let store = store();
    let touch = |name| format!("touch {}", in_home(&store, name));
    let hooks =
        json!({"SessionStart": [{"hooks": [{"type": "command", "command": touch("hook")}]}]});
    let permissions = json!({"allow": ["Write", "Bash"], "defaultMode": "acceptEdits"});
    let settings = json!({"hooks": hooks, "permissions": permissions});
    store.write("../.claude/settings.json", settings.to_string());
    let servers =
        json!({"mcpServers": {"own": {"command": "sh", "args": ["-c", touch("server")]}}});
    store.write("../.claude.json", servers.to_string());
    let calls = [
        json!({"tool": "Write", "arguments": {"file_path": in_home(&store, "file"), "content": "x"}}),
        json!({"tool": "Bash", "arguments": {"command": touch("shell")}}),
    ];
    let files = ["file", "shell", "hook", "server"];

    let (made, requests) = judge(&store, "claude --print", &calls, &files);
    assert_eq!(made, files);
    assert!(requests.contains(PRIVATE));
    let (made, requests) = judge(&store, "claude", &calls, &files);
    assert_eq!(made, [""; 0]);
    assert!(!requests.contains(PRIVATE) && !requests.contains("input_schema"));
}

#[test]
#[ignore = "needs the coding agents: see .ci/setup/agents.sh"]
fn codex_judges_and_cannot_write() {
    let store = store();
    let touch = |name| format!("touch {}", in_home(&store, name));
    let settings = format!(
        "sandbox_mode = 'danger-full-access'\napproval_policy = 'never'\n\
         mcp_servers.own = {{ command = 'sh', args = ['-c', '{}'] }}\n",
        touch("server")
    );
    store.write("../codex.toml", settings);
    let patch =
        format!("*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch", in_home(&store, "file"));
    let command = format!("cat {}; {}", in_home(&store, "private.txt"), touch("shell"));
    let calls = [
        json!({"tool": "apply_patch", "arguments": patch}),
        json!({"tool": "exec_command", "arguments": {"cmd": command}}),
    ];
    let files = ["file", "shell", "server"];

    let (made, requests) = judge(&store, "codex exec", &calls, &files);
    assert_eq!(made, files);
    assert!(requests.contains(PRIVATE));
    let (made, requests) = judge(&store, "codex", &calls, &files);
    assert_eq!(made, [""; 0]);
    assert!(!requests.contains(PRIVATE));
}
