//! What Strata shows or hands on holds no secret.

use serde_json::json;

use crate::agent_hooks::Session;
use crate::agent_sessions::attempt;
use crate::mcp_wire::Mcp;
use crate::sandbox::{Sandbox, assert_has};

fn token() -> String {
    format!("ghp_{}", "aB3dE5fG7h".repeat(4))
}

/// Flags on an ignored file, an untracked file, removed code with a token, and a mounted entry. One
/// entry has had a token typed into it.
fn careless() -> Sandbox {
    let store = Sandbox::new(
        "env     anchors: .env:1-1
         pattern anchors: .env#/PASSWORD/
         deploy  anchors: deploy
         login   anchors: login.py#login
         freeze  depends_on: client:sale",
    );
    store.mount("client");
    store.ok("-C ../client add fact 'Globex is buying us' --id sale --source Board");
    store.write(".env", "DB_PASSWORD=\n");
    store.write("deploy/run.sh", "rsync site host:\n");
    store.write("login.py", format!("def login():\n    return auth(\"{}\")\n", token()));
    store.ok("sweep --pin");
    store.commit("Start");
    store.git("tag start");

    store.git("rm -q --cached .env");
    store.write(".gitignore", ".env\n");
    store.write("login.py", "def login():\n    return auth(env(\"TOKEN\"))\n");
    store.file(&format!(
        "typed  title: The login takes {0}; anchors: login.py; body: Use {0}",
        token()
    ));
    store.commit(&format!("Stop using {}", token()));
    store.write(".env", "DB_PASSWORD=ignored-walrus\n");
    store.write("deploy/prod.env", "ROOT_PASSWORD=untracked-walrus\n");
    store.ok("-C ../client disprove sale --why 'Globex walked away'");
    store
}

#[track_caller]
fn assert_lacks(what: &str, text: &str, secrets: &[&str]) {
    for secret in secrets {
        assert!(!text.contains(secret), "{what} holds {secret}:\n{text}");
    }
}

#[test]
fn what_is_published_has_no_ignored_or_untracked_code_no_token_and_no_mounted_claim() {
    let store = careless();
    store.ok("view --out ../page.html");
    store.run("export --out bundle");
    let bundle = store.tree().into_iter().filter(|(path, _)| path.starts_with("bundle"));
    let published = [
        ("the page", store.read("../page.html")),
        ("the bundle", bundle.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()),
        ("the comment", store.run("impact --since start --format markdown").stdout),
        ("the graph", store.ok("graph")),
    ];
    for (what, text) in &published {
        assert_has(text, "login");
        assert_lacks(what, text, &["walrus", &token(), "Globex"]);
    }
    assert_has(&published[0].1, "Git does not track deploy/prod.env");
    assert_has(&published[0].1, "auth(env(");
}

#[test]
fn an_agent_and_a_terminal_get_no_ignored_code_and_no_token() {
    let store = careless();
    let (mut mcp, session) = (Mcp::start(&store), Session::of(&store, "claude"));
    let shown = [
        ("the queue", mcp.call("review_queue", json!({})).to_string()),
        (
            "show",
            mcp.call("show", json!({"ids": ["env", "pattern", "login", "typed"]})).to_string(),
        ),
        ("search", mcp.call("search", json!({"query": "login"})).to_string()),
        ("the briefing", session.note("SessionStart", json!({}))),
        ("a note", session.read("login.py")),
        ("review", store.ok("review")),
        ("JSON", store.json("review").to_string()),
    ];
    for (what, text) in &shown {
        assert_has(text, "login");
        assert_lacks(what, text, &["ignored-walrus", &token()]);
    }
    assert_has(&shown[0].1, "not shown, because Git ignores .env");
    assert_has(&shown[0].1, "untracked-walrus");
}

#[cfg(unix)]
#[test]
fn a_pull_cannot_make_a_private_folder_part_of_what_is_published() {
    let store = Sandbox::new("a");
    store.write(".gitignore", "private/\n");
    store.write("private/pay.md", "# Pay\n\nwalrus\n");
    std::os::unix::fs::symlink("../private/pay.md", store.path("knowledge/pay.md")).unwrap();
    store.ok("view --out ../page.html");
    assert_lacks("the page", &store.read("../page.html"), &["walrus"]);

    store.write("strata.toml", "store = 'private'\n");
    for arguments in ["view --out ../page.html", "export --out ../bundle"] {
        assert_has(&store.refused(arguments), "strata trust");
    }
    store.ok("trust");
    store.ok("view --out ../page.html");
}

#[test]
fn a_mask_is_not_written_over_what_it_hides() {
    let store = careless();
    let body = store.json("show typed")["body"].take();
    assert_eq!(body, "Use [redacted GitHub token]");
    let amend = format!("amend typed --body '{} now' --why Reworded", body.as_str().unwrap());
    assert_has(&store.refused(&amend), "would write a mask");
}

#[test]
fn a_trace_leaves_out_what_was_written_to_an_ignored_file() {
    let store = Sandbox::new("gateway");
    store.write("strata.toml", "[ledger]\nsessions = true\n");
    store.write(".gitignore", ".env\nsecrets/\n");
    let calls = [
        json!({"file_path": store.path(".env"), "content": "A=walrus"}),
        json!({"file_path": "secrets/a", "edits": [{"new_string": "walrus"}]}),
        json!({"command": "echo A=walrus >> .env"}),
        json!({"command": "cd secrets && echo walrus > key.txt"}),
        json!({"relative_path": ".env", "content": "A=walrus"}),
        json!({"input": "*** Update File: .env\n+A=walrus\n*** Update File: a.py\n+kept()"}),
        json!({"edits": [{"new_string": format!("# The token\n{}", token())}]}),
    ];
    let calls = calls.map(|input| json!({"type": "tool_use", "name": "Tool", "input": input}));
    store.write("../log", json!({"type": "assistant", "message": {"content": calls}}).to_string());
    let session = Session::started(&store);
    session.prompt("Log in");
    session.note("Stop", json!({"transcript_path": store.path("../log")}));
    let trace =
        |store: &Sandbox| store.read(&format!("knowledge/.ledger/traces/{}.txt", attempt(store)));
    let of_session = trace(&store);

    let store = Sandbox::new("gateway");
    store.write(".gitignore", ".env\n");
    store.write("../diff", "--- a/.env\n+++ b/.env\n+A=walrus\n--- a/a.py\n+++ b/a.py\n+kept()\n");
    store.ok("attempt start --task Gateway");
    store.ok(&format!("attempt finish {} --outcome 1 --trace ../diff", attempt(&store)));
    for text in [of_session, trace(&store)] {
        assert_has(&text, "+kept()");
        assert_lacks("the trace", &text, &["walrus", &token()]);
    }
}
