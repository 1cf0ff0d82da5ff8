//! Channels: saving one, a command that hangs, and what decision records say of time and premises.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::ingest::{tally, with_chat};
use crate::sandbox::{Sandbox, assert_has, ids};

#[test]
fn a_saved_channel_runs_again_and_the_settings_keep_their_bytes() {
    let store = with_chat("");
    store.write("strata.toml", "format = 1\r\n# The end");
    store.write("my \"docs\"/1.md", "Status: Accepted");
    assert_has(&store.ok("ingest jsonl chat.jsonl --save --dry-run"), "Would save");
    store.ok("-C knowledge ingest jsonl ../chat.jsonl --save");
    let saved = "format = 1\r\n# The end\r\n\r\n[channels.chat]\r\nkind = \"jsonl\"\r\nsource = \"chat.jsonl\"\r\n";
    assert_eq!(store.read("strata.toml"), saved);
    assert_eq!(store.json("ingest jsonl chat.jsonl --save")["saved"], false);
    assert_has(&store.refused("ingest git . --channel chat --save"), "another name");
    assert_has(&store.refused("ingest jsonl - --save"), "only a file or a folder");

    store.ok("ingest adr 'my \"docs\"' --save");
    assert_eq!(
        store.ok("ingest"),
        "chat: 0 filed, 0 updated, 2 unchanged\nmy-docs: 0 filed, 0 updated, 1 unchanged\n"
    );
}

fn with_command(command: &str, timeout: u32) -> Sandbox {
    let store = with_chat("");
    let slow =
        format!("[channels.a]\nkind = 'jsonl'\ncommand = {command:?}\ntimeout = {timeout}\n");
    store.configure(slow + "[channels.chat]\nkind = 'jsonl'\nsource = 'chat.jsonl'\n");
    store
}

#[test]
fn a_command_that_hangs_is_given_up_and_what_it_printed_is_kept() {
    for hang in ["sleep 600", "exec >&-; sleep 600"] {
        let store = with_command(&format!(r#"echo '{{"text": "Fees rose"}}'; {hang}"#), 1);
        let output = store.run("ingest").expect(1);
        assert_has(&output.stdout, "a: 1 filed");
        assert_has(&output.stdout, "chat: 2 filed");
        assert_has(&output.stderr, "timed out after 1s");
    }
}

#[test]
fn a_slow_command_holds_up_only_its_own_channel_and_dies_with_strata() {
    let store = with_command("sleep 600 & echo started >&2; wait", 600);
    let start = || {
        let mut run = store.strata("ingest --channel a").stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(run.stderr.take().unwrap()).lines();
        (run, stderr.next().unwrap().unwrap(), stderr)
    };
    let (mut first, _, first_stderr) = start();
    assert_has(&store.ok("ingest --channel chat"), "2 filed");
    let (mut second, message, _) = start();
    assert_has(&message, "waiting for another ingest");

    for run in [&mut second, &mut first] {
        run.kill().and_then(|()| run.wait()).unwrap();
    }
    // The command's `sleep` shares this pipe, which therefore ends only once that is dead.
    assert!(first_stderr.map(Result::unwrap).all(|line| line.contains("waiting")));
}

#[test]
fn a_record_with_no_end_date_ends_when_git_saw_it_end_or_says_that_it_cannot_tell() {
    let store = Sandbox::new("");
    for (day, text) in [
        ("2021-01-04", "Status: Accepted"),
        ("2022-02-07", "Status: Obsolete"),
        ("2023-03-06", "Status: Obsolete\n\nA later note."),
    ] {
        store.write("adr/1-a.md", text);
        store.git("add -A");
        store.git(&format!("commit -q --date {day}T12:00:00Z -m Edit"));
    }
    store.write("adr/2-b.md", "Date: 2021-01-04\nStatus: Deprecated");
    let notices = tally(&store, "adr adr")["notices"].take();
    assert_eq!(store.json("show adr-1-a")["valid_to"], "2022-02-07");
    assert_eq!(json!([notices[0]["place"], notices[1]]), json!(["adr/2-b.md", null]));
    assert_eq!(tally(&store, "adr adr")["notices"], json!([]));
}

#[test]
fn a_record_that_builds_on_another_is_flagged_when_that_falls() {
    let store = Sandbox::new("");
    store.write("adr/1-a.md", "Status: Accepted");
    store.write("adr/2-b.md", "Status: Accepted\n\nThis depends on [A](1-a.md).");
    store.write("adr/3-c.md", "Status: Accepted\n\nCompare [A](1-a.md).");
    let report = tally(&store, "adr adr");
    assert_eq!(report["mentions"], json!([{"id": "adr-3-c", "links_to": ["adr-1-a"]}]));
    assert_eq!(store.json("lint")["diagnostics"], json!([]));
    store.write("adr/1-a.md", "Status: Deprecated on 2026-03-02");
    assert_eq!(ids(&store.json("ingest adr adr")["newly_flagged"]), ["adr-2-b"]);
}
