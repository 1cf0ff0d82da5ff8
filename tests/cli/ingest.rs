//! Ingest: each source, a second run, a source that changes, and bad input.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, column, ids, shared_data};

pub const CHAT: &str = r#"{"id": "m1", "text": "Gateway B charges 3% from May.", "date": "2026-03-02", "author": "ops", "source": "slack #pay"}
{"id": "m2", "text": "Then the shop moves to Gateway C.", "date": "2026-03-02", "author": "cto", "source": "slack #pay"}
"#;
pub const FIRST: &str = "chat-20260302-000001";
pub const FIRST_FILE: &str = "knowledge/episodes/chat/chat-20260302-000001.md";

pub fn with_chat(story: &str) -> Sandbox {
    let store = Sandbox::new(story);
    store.write("chat.jsonl", CHAT);
    store
}

#[track_caller]
pub fn tally(store: &Sandbox, arguments: &str) -> Value {
    store.json(&format!("ingest {arguments}"))["channels"][0].take()
}

fn counts(tally: &Value) -> [u64; 3] {
    ["filed", "updated", "unchanged"].map(|key| tally[key].as_u64().unwrap())
}

#[test]
#[ignore = "needs ../shared"]
fn the_govuk_records_become_decisions_that_lint_clean() {
    let store = Sandbox::new("");
    let report =
        tally(&store, &format!("adr '{}' --channel adr", shared_data("govuk-adrs").display()));
    assert_eq!((counts(&report), &report["problems"]), ([38, 0, 0], &json!([])));
    assert_eq!(store.json("lint")["diagnostics"], json!([]));

    let old = store.json("show adr-0004-dns-definitions-for-hosts-and-services");
    assert_eq!(ids(&old["superseded_by"]), ["adr-0015-dns-infrastructure"]);
    assert_eq!([&old["valid_from"], &old["valid_to"]], ["2017-07-14", "2018-03-06"]);
    let numbers = |status: &str| {
        let listed = ids(&store.json(&format!("list --status {status}"))["entries"]);
        listed.iter().map(|id| id[4..8].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(numbers("superseded"), ["0004"]);
    assert_eq!(numbers("assumed"), ["0006", "0009", "0013", "0031", "0033", "0035", "0036"]);

    let partly = store.json("show adr-0003-aws-networking-outline");
    assert_eq!(
        [&partly["status"], &partly["title"]],
        ["settled", "Networking Outline (partly superseded by 0033-ip-ranges)"]
    );
    assert_eq!(report["notices"].as_array().unwrap().len(), 1);
    assert_has(report["notices"][0]["place"].as_str().unwrap(), "0003-aws-networking-outline.md");
}

#[test]
fn every_kind_of_channel_runs_once_and_wipes_without_a_trace() {
    let store = with_chat("gateway-b  type: entity");
    store.write("docs/adr/0001-use-a.md", "# 1. Use A\n\nStatus: Superseded by ADR-2\n");
    store.write("docs/adr/0002-use-b.md", "# 2. Use B\n\nStatus: Accepted\n");
    store.write("vault/Pay day.md", "---\ntags: [pay]\n---\nSee [[Another note]].\n\n## Fees\n");
    store.write("list.mbox", "From a@example.com Mon Mar  2 10:00:00 2026\nSubject: Fees: \"up\" #1\n\n---\nThey rose.\n");
    store.write(
        "issues.json",
        r#"[{"number": 1, "title": "Slow", "body": "<<<<<<< HEAD\nIt is."}]"#,
    );
    let channels = [
        ("adr", "source = 'docs/adr'"),
        ("git", "source = '.'"),
        ("github", "command = 'cat issues.json'"),
        ("jsonl", "source = 'chat.jsonl'"),
        ("markdown", "source = 'vault'"),
        ("mbox", "source = 'list.mbox'"),
    ];
    store.configure(
        channels
            .map(|(kind, from)| format!("[channels.{kind}]\nkind = '{kind}'\n{from}\n"))
            .concat(),
    );
    store.commit("Start, because all must");
    let start = store.tree();

    assert_has(&store.writes_nothing("ingest --dry-run"), "adr-0001-use-a [superseded] Use A");
    assert_eq!(column(&store.json("ingest")["channels"], "filed"), json!([2, 1, 1, 2, 1, 1]));
    assert_eq!(store.json("lint")["diagnostics"], json!([]));
    assert_eq!(store.json("show markdown-pay-day")["title"], "Pay day");
    assert_eq!(store.json("channel list")["channels"][3]["types"], json!({"episode": 2}));
    assert!(!store.ok("brief --stdout").contains("charges"));

    assert_eq!(store.json("ingest --today 2026-08-01")["changed"], json!([]));
    channels.iter().for_each(|(name, _)| drop(store.ok(&format!("channel wipe {name} --yes"))));
    assert_eq!(store.tree(), start);
    assert_eq!(std::fs::read_dir(store.path("knowledge")).unwrap().count(), 1);
}

#[test]
fn a_changed_source_updates_its_entry_and_flags_what_rests_on_it() {
    let store = with_chat("");
    store.ok("ingest jsonl chat.jsonl");
    store.ok(&format!("add fact 'B is dear' --source chat --depends-on {FIRST}"));
    store.edit(FIRST_FILE, "author:", "tags: [fees] # mine\nauthor:");
    store.edit("chat.jsonl", "3%", "4%");

    let written = store.json("ingest jsonl chat.jsonl");
    assert_eq!(
        (counts(&written["channels"][0]), ids(&written["newly_flagged"])),
        ([0, 1, 1], vec!["b-is-dear".into()])
    );
    assert_has(&store.read(FIRST_FILE), "tags: [fees] # mine\n");
    assert_has(&store.read(FIRST_FILE), "\n\nGateway B charges 4% from May.\n");
    assert_eq!(counts(&tally(&store, "jsonl chat.jsonl")), [0, 0, 2]);
}

#[test]
fn what_a_person_edited_or_buried_is_never_overwritten() {
    let store = with_chat("");
    store.ok("ingest jsonl chat.jsonl");
    store.edit(FIRST_FILE, "\n\nGateway", "\n\nMisheard: Gateway");
    store.ok("disprove chat-20260302-000002 --why 'A joke'");
    store.ok("rename chat-20260302-000002 joke");
    assert_eq!(counts(&tally(&store, "jsonl chat.jsonl")), [0, 0, 2]);
    store.write("chat.jsonl", CHAT.replace("Gateway", "Provider"));
    let before = store.tree();
    assert_eq!(ids(&tally(&store, "jsonl chat.jsonl")["kept"]), [FIRST, "joke"]);
    assert_eq!(store.tree(), before);
}

#[test]
fn a_record_superseded_later_is_buried_on_the_record_clock() {
    let store = Sandbox::new("");
    store.write("adr/0001-use-a.md", "# Use A\nDate: 2026-01-05\nStatus: Accepted\n");
    store.ok("ingest adr adr");
    store.ok("add procedure 'Call A' --source ops --depends-on adr-0001-use-a");
    store.write(
        "adr/0002-use-b.md",
        "# Use B\nDate: 2026-07-20\nStatus: Accepted\nSupersedes: ADR-1\n",
    );
    assert_eq!(ids(&store.json("ingest adr adr --today 2026-08-01")["stamped"]), ["call-a"]);
    let held = |clock: &str| {
        ids(&store.json(&format!("list --type decision --today 2026-08-02 {clock}"))["entries"])
    };
    assert_eq!(held("--as-of 2026-07-25"), ["adr-0002-use-b"]);
    assert_eq!(held("--known-at 2026-07-25"), ["adr-0001-use-a"]);

    std::fs::remove_file(store.path("adr/0002-use-b.md")).unwrap();
    assert_has(&store.run("ingest adr adr").stderr, "0002-use-b.md: was not in the source");
}

#[test]
fn episodes_are_linked_to_entities_by_name_and_alias_even_to_later_ones() {
    let store = with_chat("b  type: entity; title: Acme Pay; aliases: [Gateway B]");
    store.ok("ingest jsonl chat.jsonl");
    assert_has(&store.read(FIRST_FILE), "about: [b]\n");
    store.ok("add entity 'Gateway C' --source ops");
    assert_eq!(counts(&tally(&store, "jsonl chat.jsonl")), [0, 1, 1]);
    assert_has(
        &store.read("knowledge/episodes/chat/chat-20260302-000002.md"),
        "about: [gateway-c]\n",
    );
}

#[test]
fn noise_is_counted_bad_items_are_named_and_the_rest_goes_in() {
    let store = Sandbox::new("");
    let token = format!("ghp_{}", "Zq8xK2mW7vB4".repeat(3));
    let lines = [
        json!({"id": 1, "text": format!("Use {token}"), "thread": token}).to_string(),
        json!({"id": 2, "text": "Deployed", "author": "deploy-bot"}).to_string(),
        json!({"id": 1, "text": "Again"}).to_string(),
        "{oops".into(),
        json!({"id": "../../x", "text": "a: b\n---\nstatus: disproven", "author": "x\nstatus: disproven"}).to_string(),
    ];
    let output = store.pipe("ingest jsonl - --channel ../Chat", &lines.join("\n")).expect(1);
    assert_eq!(
        output.stdout,
        "chat: 2 filed, 0 updated, 0 unchanged\n  dropped: 1 bot, 1 duplicate\n  cut out: 1 secret\n"
    );
    assert_has(&output.stderr, "problem: stdin:4: not a JSON object");
    for (path, bytes) in store.tree() {
        let file = format!("{}\n{}", path.display(), String::from_utf8_lossy(&bytes));
        assert!(!file.to_lowercase().contains("zq8x"), "{file}");
    }
    assert_eq!(ids(&store.json("list --status settled")["entries"]).len(), 2);

    store.write("docs/good.md", "# Good\n\nWords");
    store.write("docs/image.md", b"\x89PNG\0\0");
    let report = tally(&store, "markdown docs");
    assert_eq!((counts(&report)[0], &report["problems"][0]["place"]), (1, &json!("docs/image.md")));
}

#[test]
fn one_dead_channel_does_not_stop_the_others() {
    let store = with_chat("");
    assert_has(&store.refused("ingest"), "declares no channels");
    assert_has(&store.refused("ingest mbox nowhere.mbox"), "nowhere.mbox");
    assert_has(&store.refused("ingest markdown knowledge"), "is in the store");
    store.configure("[channels.a]\nkind = 'github'\ncommand = 'exit 4'\n[channels.chat]\nkind = 'jsonl'\nsource = 'chat.jsonl'\nignore_authors = ['CTO']");
    let output = store.run("-C knowledge ingest").expect(1);
    assert_has(&output.stdout, "chat: 1 filed");
    assert_has(&output.stderr, ": 4; run it by hand");
}

#[test]
fn a_revert_is_a_dead_end_and_a_rebase_files_nothing_twice() {
    let store = Sandbox::new("");
    store.commit("Start");
    store.write("cache.rs", "");
    store.commit("Cache prices, since the database is slow");
    store.git("revert --no-edit HEAD");
    assert_eq!(tally(&store, "git .")["dropped"], json!({"no-reason": 1}));
    let dead_end = &store.json("list --type dead-end")["entries"][0];
    assert_eq!(
        [&dead_end["status"], &dead_end["title"]],
        ["disproven", "Cache prices, since the database is slow"]
    );
    store.git("-c user.name=other commit --amend --no-edit");
    assert_eq!(counts(&tally(&store, "git .")), [0, 1, 1]);
}

#[test]
fn a_killed_run_resumes() {
    use std::io::Write;
    let store = Sandbox::new("");
    let lines: String =
        (0..5_100).map(|id| format!("{{\"id\": {id}, \"text\": \"Turn {id}\"}}\n")).collect();
    let mut ingest = store.strata("ingest jsonl - --channel chat");
    let mut run = ingest.stdin(std::process::Stdio::piped()).spawn().unwrap();
    run.stdin.as_ref().unwrap().write_all(lines.as_bytes()).unwrap();
    while !store.path("knowledge/episodes/chat/chat-005000.md").exists() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    // A reader waits for the batch to be committed.
    store.ok("channel list");
    run.kill().and_then(|()| run.wait()).unwrap();
    store.write("chat.jsonl", lines);
    assert_eq!(counts(&tally(&store, "jsonl chat.jsonl")), [100, 0, 5_000]);
}

#[test]
fn a_commit_is_filed_once_whichever_way_git_spells_utc() {
    let store = Sandbox::new("");
    store.git("commit -q --allow-empty --date 2026-03-02T10:00:00Z -m 'Pin it because it broke'");
    store.ok("ingest git .");
    let respell = r"s/:00Z$/:00+00:00/; t; s/+00:00$/Z/";
    let other_git = format!(r#"PATH=${{PATH#*:}}; git "$@" | sed '{respell}'"#);
    store.write("../bin/git", format!("#!/bin/sh\n{other_git}\n"));
    let line = "chmod +x ../bin/git; PATH=$HOME/bin:$PATH strata ingest git .";
    let output = store.shell(line).expect(0);
    assert_has(&output.stdout, "0 filed, 0 updated, 1 unchanged");
}

#[test]
fn gits_settings_change_nothing_that_is_read() {
    let store = Sandbox::new("");
    store.write("docs/Café.MD", "Words");
    store.git("add -A");
    store.git("commit -q --date 2026-03-02T10:00:00Z -m 'Add café, because we must'");
    store.git("notes add -m Aside");
    store.write(".mailmap", "Other <other@example.com> <tester@example.com>\n");
    for setting in [
        "log.showRoot false",
        "log.follow true",
        "log.showSignature true",
        "i18n.logOutputEncoding UTF-16",
    ] {
        store.git(&format!("config {setting}"));
    }
    store.ok("ingest markdown docs");
    assert_eq!(store.json("show docs-café")["valid_from"], "2026-03-02");
    let id = tally(&store, "git .")["preview"][0]["id"].take();
    let file = store.read(&format!("knowledge/episodes/git/{}.md", id.as_str().unwrap()));
    assert_has(&file, "tester <tester@example.com>");
    assert!(file.ends_with("\n\nAdd café, because we must\n"), "{file}");
}

#[test]
fn a_record_that_supersedes_an_unknown_id_is_told_so() {
    let store = Sandbox::new("use-a");
    store.write("adr/0002-b.md", "Status: Accepted\nSupersedes: use-a");
    store.write("adr/0003-c.md", "Status: Accepted\nSupersedes: use-z");
    let notices = tally(&store, "adr adr")["notices"].take();
    let message = "its link to `use-z` names no record or entry, and is left out";
    assert_eq!(notices, json!([{"place": "adr/0003-c.md", "message": message}]));
}
