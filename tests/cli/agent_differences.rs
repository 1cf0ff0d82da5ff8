//! What each coding agent does in its own way: how it starts a hook, where it looks for one, what it
//! takes for an answer, and how it calls a tool.

use serde_json::{Value, json};

use crate::agent_hooks::{Session, shop};
use crate::mcp_wire::{Mcp, fact, hello, with};
use crate::sandbox::{Output, Sandbox, assert_has};

const NEW_CODE: &str = "fn pay() { retry(5) }\n";

fn settings(store: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&store.read(path)).unwrap()
}

fn command_at(store: &Sandbox, path: &str, hook: &str) -> String {
    settings(store, path)["hooks"].pointer(hook).unwrap()["command"].as_str().unwrap().into()
}

/// What a hook prints for an event.
fn answer(store: &Sandbox, client: &str, event: Value, variables: &[(&str, &str)]) -> String {
    let mut hook = store.strata(&format!("hooks agent {client}"));
    Output::of(hook.envs(variables.iter().copied()), &event.to_string()).expect(0).stdout
}

#[test]
fn cursors_hooks_take_their_event_as_a_here_document() {
    let store = shop();
    store.ok("init --agent cursor");
    let hook = command_at(&store, ".cursor/hooks.json", "/sessionStart/0");
    let line = format!("{hook} <<'END'\n{}\nEND", json!({"hook_event_name": "sessionStart"}));
    assert_has(&store.shell(&line).expect(0).stdout, "Lunch is at noon");
}

#[test]
fn cursors_model_is_asked_to_pass_a_complaint_on() {
    let store = shop();
    store.write("strata.toml", "format = 1\noops\n");
    let reply = Session::of(&store, "cursor").reply("beforeSubmitPrompt", json!({"prompt": "Go"}));
    assert_eq!(reply["continue"], true);
    assert_has(reply["additional_context"].as_str().unwrap(), "strata.toml:2");
}

#[cfg(unix)]
#[test]
fn a_teammate_who_lacks_strata_sees_no_failure() {
    let store = shop();
    store.ok("init --agent copilot,gemini");
    let without_strata = |path, hook| {
        let mut shell = store.command("/bin/sh");
        let command = command_at(&store, path, hook);
        Output::of(shell.args(["-c", &command]).env("PATH", &store.root), "").expect(0)
    };
    assert_eq!(without_strata(".github/hooks/strata.json", "/PostToolUse/0").stdout, "");
    assert_eq!(without_strata(".gemini/settings.json", "/AfterTool/0/hooks/0").stderr, "");
}

#[test]
fn hooks_of_an_earlier_version_are_replaced_or_undone() {
    let store = shop();
    store.ok("init");
    let before = store.tree();
    for (agent, path, now, earlier) in [
        ("cursor", ".cursor/hooks.json", "cursor\"", "cursor; exit 0\""),
        ("copilot", ".github/hooks/strata.json", "; exit 0", ""),
        ("gemini", ".gemini/settings.json", " 2>${NOWHERE-/dev/null}", ""),
        (
            "codex",
            ".codex/hooks.json",
            r#""commandWindows": "strata hooks agent codex; exit 0","#,
            "",
        ),
    ] {
        store.ok(&format!("init --agent {agent}"));
        let (fresh, outdated) = (settings(&store, path), store.read(path).replace(now, earlier));
        store.write(path, &outdated);
        assert_has(&store.run("doctor").stdout, &format!("{path} is out of date"));
        store.ok("init");
        assert_eq!(settings(&store, path), fresh);
        store.write(path, &outdated);
        store.ok(&format!("init --agent {agent} --undo"));
        assert!(store.tree() == before, "{agent}");
    }
}

#[test]
fn copilot_in_vs_code_is_told_in_its_own_form_and_once() {
    let store = shop();
    let session = Session::of(&store, "copilot");
    let nested = |name, event| session.reply(name, event)["hookSpecificOutput"].take();
    assert_has(&nested("SessionStart", json!({}))["additionalContext"].to_string(), "Lunch");
    store.write("src/pay.rs", NEW_CODE);
    let edit = json!({"tool_name": "create_file", "tool_input": {"filePath": "src/pay.rs"}});
    assert_has(&nested("PostToolUse", edit)["additionalContext"].to_string(), "in doubt");
    let stop = nested("Stop", json!({}));
    assert_eq!([&stop["hookEventName"], &stop["decision"]], ["Stop", "block"]);

    // It runs Claude Code's hooks too.
    store.ok("init --agent claude,copilot");
    let start = json!({"hook_event_name": "SessionStart", "timestamp": "2026-06-01T10:00:00Z"});
    assert_eq!(answer(&store, "claude", start, &[]), "");
}

#[test]
fn copilots_hooks_in_a_subfolder_are_not_called_whole() {
    let store = Sandbox::repository();
    store.write("service/main.rs", "");
    let problem = "only at the top of the repository";
    assert_has(&store.ok("-C service init --agent copilot"), problem);
    assert_has(&store.run("-C service doctor").stdout, problem);
    store.write(".github/hooks/strata.json", store.read("service/.github/hooks/strata.json"));
    assert_has(&store.run("-C service doctor").stdout, "copilot has its instructions");
}

#[test]
fn a_tool_acts_on_the_worktree_that_the_hook_names_and_on_no_other_folder() {
    let store = shop();
    store.commit("Start");
    store.git("worktree add -q ../task -b task");
    store.write("../task/src/pay.rs", NEW_CODE);
    let tree = strata_code::workdir::canonical(&store.path("../task")).unwrap();
    let event = |name: &str, tool: &str, input: &Value| json!({"hook_event_name": name, "cwd": tree, "tool_name": tool, "tool_input": input});
    let edit = event("PostToolUse", "Edit", &json!({"file_path": "src/pay.rs"}));
    assert_has(&answer(&store, "codex", edit, &[]), r#"add {\"worktree\":"#);

    let verdict = json!({"id": "thrice", "why": "Raised"});
    let call = event("PreToolUse", "mcp__strata__supersede", &verdict);
    assert_eq!(
        answer(&store, "claude", with(call.clone(), "cwd", json!(store.path("src"))), &[]),
        ""
    );
    let reply: Value = serde_json::from_str(&answer(&store, "claude", call, &[])).unwrap();
    let mut mcp = Mcp::start(&store);
    let proposal = mcp.call("supersede", reply["hookSpecificOutput"]["updatedInput"].clone());
    let token = json!({"token": proposal["token"]});
    mcp.refused("confirm", token.clone());
    mcp.call("confirm", with(token, "worktree", json!(tree)));
    assert_eq!(store.json("-C ../task show thrice")["status"], "superseded");

    let stranger = shop();
    assert_has(&mcp.refused("briefing", json!({"worktree": stranger.root})), "not this project");
    mcp.call("remember", with(fact("Bees swarm"), "worktree", json!(tree)));
    drop(mcp);
    assert_has(&store.ok("-C ../task inbox"), "bees-swarm");
    assert_eq!(store.git("status --porcelain"), "");
}

#[test]
fn a_list_a_number_or_a_boolean_may_come_as_text() {
    let store = Sandbox::new("gateway");
    let mut mcp = Mcp::start(&store);
    let entry = with(fact("[1]"), "depends_on", json!(r#"["gateway"]"#));
    mcp.write(
        "remember_all",
        json!({"entries": json!([with(entry, "id", json!("7"))]).to_string()}),
    );
    let shown = mcp.call("show", json!({"id": "7", "offset": "0"}));
    assert_eq!([&shown["title"], &shown["premises"][0]["id"]], ["[1]", "gateway"]);
    mcp.write("amend", json!({"id": "7", "why": "Read it", "title": "One", "holds": "false"}));
    assert_has(&mcp.refused("review_queue", json!({"limit": "many"})), "`limit`");
}

#[test]
fn copilot_and_gemini_get_results_that_they_take_whole() {
    let entries: String =
        (0..30).map(|n| format!("e{n}  title: Cache {}\n", "word ".repeat(400))).collect();
    let store = Sandbox::new(&entries);
    let bytes_for = |client| {
        let mut mcp = Mcp::spawn(&store, "mcp");
        mcp.send(hello(client, json!({})));
        mcp.receive();
        mcp.call("search", json!({"query": "cache", "limit": 30})).to_string().len()
    };
    assert!(bytes_for("github-copilot-developer") <= 20_480);
    assert!(bytes_for("gemini-cli-mcp-client") <= 40_000);
}

#[test]
fn each_agents_instructions_are_audited_as_such() {
    let project = Sandbox::repository();
    let paths = [".rules", "QWEN.md", ".github/agents/plan.agent.md", ".junie/guidelines.md"];
    project.write("scripts/deploy.sh", "rsync -a site/ host:\n");
    for path in paths {
        project.write(path, "Ship with `scripts/deploy.sh`.\n");
    }
    project.commit("Start");
    project.git("rm -q scripts/deploy.sh");
    project.commit("Drop the script");
    let audit: Value = serde_json::from_str(&project.run("audit --format json").stdout).unwrap();
    let findings = audit["findings"].as_array().unwrap();
    assert_eq!(
        findings.iter().filter(|it| it["for_agents"] == true).count(),
        paths.len(),
        "{audit}"
    );
}
