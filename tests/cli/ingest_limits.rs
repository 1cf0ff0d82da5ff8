//! Ingest under a memory cap: an item past a limit is named and the rest goes in, and an endless source ends.

use crate::sandbox::{Output, Sandbox, assert_has};

/// Defines `mib N TEXT`, which prints N MiB of lines of TEXT, and `flat N TEXT`, which is one line.
const TOOLS: &str = r#"mib() { yes "$2" | head -c $(($1 << 20)); }
flat() { yes "$2" | tr -d '\n' | head -c $(($1 << 20)); }"#;

/// Runs a script with 512 MiB of data and a minute of processor time for each process.
fn capped(store: &Sandbox, script: &str) -> Output {
    let caps = "ulimit -d 524288; ulimit -t 60; export RAYON_NUM_THREADS=2";
    store.shell(&format!("{caps}\n{TOOLS}\n{script}"))
}

#[track_caller]
fn assert_only_the_rest_is_filed(output: Output, reason: &str) {
    let output = output.expect(1);
    assert_has(&output.stdout, ": 1 filed");
    assert_has(&output.stderr, reason);
}

fn mailbox_with(huge: &str) -> Output {
    let mail = r"printf '\nFrom - Mon Mar  2 10:00:00 2026\nSubject: %s\n'";
    let script = format!("({mail} A; {huge}; {mail} B; echo; echo Small) | strata ingest mbox -");
    capped(&Sandbox::new(""), &script)
}

#[test]
fn a_huge_mail_is_named_and_the_next_is_read() {
    for huge in [
        "echo; flat 40 words",
        "echo; mib 40 'A line of the length that lines of mail have, more or less, as a rule.'",
        "printf 'Content-Transfer-Encoding: base64\\n\\nYWJj'; mib 20 '' | base64",
    ] {
        assert_only_the_rest_is_filed(mailbox_with(huge), "larger than 1 MiB");
    }
    assert_only_the_rest_is_filed(mailbox_with("mib 16 a:b"), "stdin:2: not a whole mail message");
    let nested = "mib 2 'Content-Type: message/rfc822\n'";
    assert_only_the_rest_is_filed(
        mailbox_with(nested),
        "stdin:2: it holds more than 1,000 messages",
    );
}

#[test]
fn the_text_of_a_mail_with_a_huge_attachment_is_filed() {
    let parts = r"printf 'Content-Type: multipart/mixed; boundary=x\n\n--x\n\nSee it.\n--x\nContent-Type: application/zip\n\n'";
    let output = mailbox_with(&format!("{parts}; flat 100 QUJD; echo; echo --x--")).expect(0);
    assert_has(&output.stdout, "2 filed");
    assert_has(&output.stderr, "stdin:2: only its first 32 MiB");
}

#[test]
fn a_huge_json_object_is_named_and_the_next_is_read() {
    for kind in ["jsonl", "github"] {
        for (value, reason) in [
            (r#"printf '"'; flat 40 a; printf '"'"#, "than 32 MiB"),
            (r#"printf '"'; flat 2 a; printf '"'"#, "larger than 1 MiB"),
            ("printf [; flat 16 0,; printf 0]", "500,000 values"),
            ("flat 1 [ | head -c 9999; flat 1 ] | head -c 9999", "not a JSON object"),
        ] {
            let text = if kind == "jsonl" { "text" } else { "body" };
            let start =
                |number| format!(r#"printf '{{"number": {number}, "title": "A", "{text}": '"#);
            let objects =
                format!(r#"{}; {value}; echo }}; {}; echo '"Small"}}'"#, start(1), start(2));
            let output =
                capped(&Sandbox::new(""), &format!("({objects}) | strata ingest {kind} -"));
            assert_only_the_rest_is_filed(output, reason);
        }
    }
}

#[test]
fn a_huge_page_is_named_and_the_next_is_read() {
    for kind in ["adr", "markdown"] {
        let store = Sandbox::new("");
        store.write("docs/2-small.md", "Status: Accepted");
        // It takes no room on the disk.
        std::fs::File::create(store.path("docs/1-huge.md")).unwrap().set_len(8 << 30).unwrap();
        let output = capped(&store, &format!("strata ingest {kind} docs"));
        assert_only_the_rest_is_filed(output, "docs/1-huge.md: is larger than 1 MiB");
    }
}

#[test]
fn a_huge_commit_message_is_named_and_the_next_is_read() {
    let store = Sandbox::new("");
    store.commit("Start, because all must");
    let commit = "(echo Because; echo; flat 40 a) | git commit -q --allow-empty -F -";
    let output = capped(&store, &format!("{commit}; strata ingest git ."));
    assert_only_the_rest_is_filed(output, "larger than 1 MiB");
}

#[test]
fn a_command_that_never_stops_is_stopped_and_the_next_channel_runs() {
    for (kind, command, reason) in [
        ("jsonl", "cat /dev/zero", "has not ended after 256 MiB"),
        ("mbox", "cat /dev/zero", "has not ended after 256 MiB"),
        ("jsonl", r"printf '\377\376'; cat /dev/zero", "has not ended after 256 MiB"),
        ("github", "printf '[{'; cat /dev/zero", "has not ended after 256 MiB"),
        ("jsonl", "yes", "10000 items in a row were unreadable"),
        ("jsonl", r#"yes '{"text": "Again"}'"#, "check that the source has an end"),
        ("github", "trap '' PIPE; while :; do echo y; done 2>&-", "not a JSON object"),
    ] {
        let store = Sandbox::new("");
        store.write("docs/a.md", "Words");
        let endless = format!("[channels.a]\nkind = '{kind}'\ncommand = {command:?}\n");
        store.configure(endless + "[channels.b]\nkind = 'markdown'\nsource = 'docs'\n");
        let output = capped(&store, "strata ingest").expect(1);
        assert_has(&output.stdout, "b: 1 filed");
        assert_has(&output.stderr, reason);
    }
}
