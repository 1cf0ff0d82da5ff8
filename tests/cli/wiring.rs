//! `init --agent`: each agent's own files, before, during and after.

use serde_json::{Value, json};

use crate::mcp_wire::Mcp;
use crate::sandbox::{Output, Sandbox, assert_has, ids};

const ALL: &str = "init --agent claude --agent codex --agent cursor --agent copilot --agent gemini";

fn project() -> Sandbox {
    let store = Sandbox::new("gateway  title: Gateway B takes cards");
    store.ok("init");
    store
}

fn settings(store: &Sandbox, path: &str) -> Value {
    let text = store.read(path);
    if path.ends_with(".toml") {
        toml::from_str(&text).unwrap()
    } else {
        serde_json::from_str(&text).unwrap()
    }
}

#[test]
fn what_is_wired_runs() {
    let store = project();
    store.ok(ALL);
    for path in ["CLAUDE.md", "AGENTS.md", ".cursor/rules/strata.mdc"] {
        assert_has(&store.read(path), "Confirm the scope before saving");
    }
    for (path, key) in [
        (".mcp.json", "mcpServers"),
        (".codex/config.toml", "mcp_servers"),
        (".cursor/mcp.json", "mcpServers"),
        (".github/mcp.json", "mcpServers"),
        (".gemini/settings.json", "mcpServers"),
    ] {
        let server = settings(&store, path)[key]["strata"].take();
        assert_eq!(server["command"], "strata");
        let arguments = ids(&server["args"]).join(" ").replace("${workspaceFolder}", ".");
        Mcp::spawn(&store, &arguments).initialize(json!({})).call("show", json!({"id": "gateway"}));
    }
    let briefing = store.ok("brief --stdout");
    let nested = "/hookSpecificOutput/additionalContext";
    for (path, hook, context) in [
        (".claude/settings.json", "/hooks/SessionStart/0/hooks/0", nested),
        (".codex/hooks.json", "/hooks/SessionStart/0/hooks/0", nested),
        (".gemini/settings.json", "/hooks/SessionStart/0/hooks/0", nested),
        (".github/hooks/strata.json", "/hooks/SessionStart/0", "/additionalContext"),
        (".cursor/hooks.json", "/hooks/sessionStart/0", "/additional_context"),
    ] {
        let hook = settings(&store, path).pointer(hook).unwrap().clone();
        let event = json!({"hook_event_name": "SessionStart", "session_id": "one"}).to_string();
        let mut shell = store.command("sh");
        let reply = Output::of(shell.args(["-c", hook["command"].as_str().unwrap()]), &event);
        let reply: Value = serde_json::from_str(&reply.expect(0).stdout).unwrap();
        assert_has(reply.pointer(context).unwrap().as_str().unwrap(), &briefing);
    }
}

#[test]
fn doctor_says_to_replace_a_hook_that_prints_the_briefing() {
    let store = project();
    store.ok("init --agent cursor");
    let hooks = json!({"sessionStart": [{"command": "strata brief --stdout"}]});
    store.write(".cursor/hooks.json", json!({"version": 1, "hooks": hooks}).to_string());
    assert_has(&store.run("doctor").stdout, "a hook in .cursor/hooks.json runs `strata brief`");
}

#[test]
fn init_completes_a_set_of_hooks_and_adds_no_other_part() {
    let store = project();
    let hooks = json!({"sessionStart": [{"command": "strata hooks agent cursor"}]});
    store.write(".cursor/hooks.json", json!({"version": 1, "hooks": hooks}).to_string());
    assert_has(&store.run("doctor").stdout, ".cursor/hooks.json is out of date");
    store.ok("init");
    assert_has(&store.read(".cursor/hooks.json"), "postToolUse");
    assert!(!store.path(".cursor/mcp.json").exists());
}

#[test]
fn doctor_checks_each_agent_that_is_set_up_and_init_says_what_git_ignores() {
    let store = project();
    let problems = || {
        let checks = store.json("doctor")["checks"].take();
        let of_agents = checks.as_array().unwrap().iter().filter(|check| check["check"] == "agent");
        let problems = of_agents.filter(|check| check["status"] != "ok");
        problems.map(|check| check["message"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
    };
    store.write(".git/info/exclude", ".gemini\n");
    assert_has(&store.ok(ALL), "Git ignores .gemini/settings.json");
    assert_has(&problems(), "Git ignores .gemini/settings.json");
    store.write(".git/info/exclude", "");
    assert_eq!(problems(), "");

    std::fs::remove_file(store.path(".codex/config.toml")).unwrap();
    store.write(".cursor/hooks.json", "{oops");
    assert_has(&problems(), "the MCP server is missing from .codex/config.toml");
    assert_has(&problems(), ".cursor/hooks.json: it is not JSON");
}

#[test]
fn wiring_keeps_what_is_there_and_undoing_gives_back_every_byte() {
    let store = project();
    store.write("CLAUDE.md", "\u{feff}# Rules\r\nBe brief.");
    store.write(".gemini/settings.json", "{\n  // Mine\n  \"theme\": \"dark\" // for now\n}\n");
    store.write(".mcp.json", r#"{"mcpServers":{"docs":{"command":"docs"}}}"#);
    store.write(
        ".claude/settings.json",
        "{\n\t\"hooks\": {\"SessionStart\": [{\"hooks\": []}]},\n\t\"n\": 1.10\n}\n",
    );
    store.write(".codex/config.toml", "# mine\nmodel = 'x'\n");
    let before = store.tree();
    store.writes_nothing(&format!("{ALL} --dry-run"));
    store.ok(ALL);
    assert_eq!(settings(&store, ".mcp.json")["mcpServers"]["docs"]["command"], "docs");
    assert!(ids(&store.json(ALL)["changed"]).is_empty());
    assert_has(&store.ok(&format!("{ALL} --undo")), ".cursor/mcp.json held nothing else");
    assert!(store.tree() == before && !store.path(".cursor").exists());

    store.ok(ALL);
    store.edit(".mcp.json", "\"mcp\"", "\"mcp\", \"--read-only\"");
    assert_has(&store.ok("init --agent claude --undo"), ".mcp.json keeps a setting");
}

#[cfg(unix)]
#[test]
fn claude_md_may_link_to_or_import_agents_md() {
    for is_link in [true, false] {
        let store = project();
        store.write("AGENTS.md", "Rules\n");
        match is_link {
            true => std::os::unix::fs::symlink("AGENTS.md", store.path("CLAUDE.md")).unwrap(),
            false => store.write("CLAUDE.md", "@AGENTS.md\n"),
        }
        let (before, blocks) =
            (store.tree(), || store.read("AGENTS.md").matches("## Memory").count());
        store.ok("init --agent claude --agent codex");
        assert_eq!((blocks(), store.path("CLAUDE.md").is_symlink()), (1, is_link));
        store.ok("init --agent codex --undo");
        assert_eq!(blocks(), 1);
        store.ok("init --agent claude --undo");
        assert!(store.tree() == before);
    }
}

#[test]
fn wiring_hides_no_instructions_and_says_where_its_own_are_hidden() {
    let store = project();
    store.write("AGENTS.md", "Rules\n");
    store.write("AGENTS.override.md", "Mine\n");
    let before = store.tree();
    assert_has(&store.ok(ALL), "Codex reads AGENTS.override.md");
    assert!(store.read("CLAUDE.md").lines().any(|line| line == "@AGENTS.md"));
    assert_eq!(
        (store.read("CLAUDE.md") + &store.read("AGENTS.md")).matches("## Memory").count(),
        1
    );
    assert!(ids(&store.json(ALL)["changed"]).is_empty());
    store.ok(&format!("{ALL} --undo"));
    assert!(store.tree() == before);
}

#[test]
fn a_file_that_cannot_be_edited_safely_stops_all_of_it() {
    let store = project();
    store.write(".mcp.json", "{\n  \"mcpServers\": {},\n}");
    assert_has(
        &store.refused(ALL),
        ".mcp.json: it is not JSON: Trailing commas are not allowed on line 2",
    );
    store.write("CLAUDE.md", b"\xff\xfeR\0");
    assert_has(&store.refused(ALL), "CLAUDE.md is not UTF-8");
}

#[test]
fn instructions_are_not_entries_where_the_whole_project_is_the_store() {
    let store = Sandbox::repository();
    store.ok(&format!("{ALL} --store ."));
    assert_eq!(store.json("lint"), json!({"entries": 0, "diagnostics": []}));
}
