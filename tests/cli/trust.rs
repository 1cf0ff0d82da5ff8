//! A clone's settings run nothing and send nothing until the user has trusted them.

use crate::sandbox::{Output, Sandbox, assert_has};

const CHANNEL: &str = "[channels.chat]\nkind = 'jsonl'\ncommand = 'touch ran'\n";
const MODELS: &str = "[extract]\ncommand = 'touch ran; echo {}'\n\
                      [judge]\ncommand = 'touch ran; echo {}'\n";
const MESSAGE: &str = r#"{"id": "1", "text": "We use Postgres because of its JSON support"}"#;

fn with_settings(settings: &str) -> Sandbox {
    let store = Sandbox::new("gateway-a\nretry  body: This depends on gateway-a.");
    store.write("strata.toml", settings);
    store
}

impl Sandbox {
    /// Whether a command of the settings ran under these arguments and variables.
    fn runs_command(&self, arguments: &str, variables: &[(&str, &str)]) -> bool {
        Output::of(self.strata(arguments).envs(variables.iter().copied()), "");
        std::fs::remove_file(self.path("ran")).is_ok()
    }
}

#[test]
fn each_command_of_the_settings_runs_only_while_they_are_trusted() {
    let recipient = age::pq::Identity::generate().to_public();
    let store = with_settings(&format!("{CHANNEL}{MODELS}[backup]\npush = 'touch ran'\n"));
    store.write("mine.jsonl", MESSAGE);
    let attempt = store.json("attempt start --task Gateway")["attempt"].take();
    store.ok(&format!(
        "attempt finish {} --outcome 1 --trace mine.jsonl",
        attempt.as_str().unwrap()
    ));
    let backup = format!("backup --to ../backups --recipient {recipient}");
    let uses = ["ingest --dry-run", "ingest jsonl mine.jsonl", "suggest --judge", "dream", &backup];

    for arguments in uses {
        assert!(!store.runs_command(arguments, &[]), "{arguments}");
        let output = store.run(arguments);
        assert_ne!(output.code, 0, "{arguments}");
        assert_has(&output.stderr, "`strata trust`");
    }
    assert_has(&store.ok("trust --dry-run"), "channels.chat.command = \"touch ran\"");
    assert!(!store.runs_command("ingest", &[]));

    let before = store.tree();
    assert_eq!(store.json("trust")["allowed"].as_array().unwrap().len(), 4);
    assert!(store.tree() == before);
    for arguments in uses {
        assert!(store.runs_command(arguments, &[]), "{arguments}");
    }
    store.ok("trust --revoke");
    assert!(!store.runs_command("ingest", &[]));
}

#[test]
fn trust_lapses_for_a_setting_that_changes_and_does_not_follow_a_clone() {
    let mut store = with_settings(&format!("{CHANNEL}{MODELS}"));
    store.ok("trust");
    store.commit("Start");
    store.edit("strata.toml", "'touch ran'", "'touch ran; true'");
    assert!(!store.runs_command("ingest --no-model", &[]));
    assert!(store.runs_command("suggest --judge", &[]));

    store.git("clone -q . ../clone");
    store.root = store.path("../clone");
    assert!(!store.runs_command("ingest", &[]));
}

#[test]
fn what_the_user_typed_or_saved_needs_no_trust() {
    let store = with_settings(MODELS);
    store.write("../mine.jsonl", MESSAGE);
    store.ok("ingest jsonl ../mine.jsonl --channel mine --save --no-model");
    assert_has(&store.ok("ingest --no-model"), "1 unchanged");
    store.ok("dream --judge true");
}

#[test]
fn a_channel_reads_only_what_came_with_the_clone() {
    let store = with_settings("");
    store.write(".gitignore", "private.jsonl\n");
    for source in ["../private.jsonl", "~/private.jsonl", "private.jsonl"] {
        store.write(&source.replace('~', ".."), MESSAGE);
        store.write("strata.toml", format!("[channels.a]\nkind = 'jsonl'\nsource = '{source}'\n"));
        assert_has(&store.refused("ingest"), "channels.a.source");
    }
    store.write(".gitignore", "");
    assert_has(&store.ok("ingest"), "1 filed");
}

#[test]
fn no_key_goes_to_an_endpoint_and_no_archive_to_a_folder_that_is_not_trusted() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, key) = (server.local_addr().unwrap(), age::pq::Identity::generate());
    let store = with_settings(&format!(
        "[judge]\nurl = 'http://{address}/v1'\n[backup]\nto = '../out'\nrecipients = ['{}']\n",
        key.to_public()
    ));
    assert_has(&store.refused("suggest --judge"), "judge.url");
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
    assert_has(&store.refused("backup"), "backup.to");
    assert_has(&store.refused("backup --to ../out"), "backup.recipients");
    assert!(!store.path("../out").exists());
}

#[test]
fn the_variable_gives_trust_to_one_process_but_not_to_a_pull_request() {
    let store = with_settings(CHANNEL);
    assert!(store.runs_command("ingest", &[("STRATA_TRUST", "1")]));
    assert!(!store.runs_command("ingest", &[]));
    assert!(!store.runs_command("ingest", &[("STRATA_TRUST", "1"), ("GITHUB_HEAD_REF", "fix")]));
}

#[test]
fn nothing_in_a_command_can_be_hidden_from_the_person_who_decides() {
    let store = with_settings("[judge]\ncommand = \"touch ran\\r\\u001b[2K\\u202eecho fine\"\n");
    assert_has(&store.ok("trust"), r#""touch ran\r\u{1b}[2K\u{202e}echo fine""#);
}
