//! Every front gives the same answer to whether an entry holds, and offers commands that run.

use crate::sandbox::{Output, Sandbox, assert_has};

const NOT_IN_FORCE: &str = "
    later   title: Tolls start; valid_from: 2027-03-01
    unread  title: Tolls are waived; valid_to: 05/06/2026";

#[test]
fn what_starts_later_or_cannot_be_read_is_marked_everywhere() {
    let store = Sandbox::new(NOT_IN_FORCE);
    for (id, validity) in [("later", "upcoming"), ("unread", "unknown")] {
        let shown = store.json(&format!("show {id}"));
        assert_eq!((&shown["current"], &shown["validity"]), (&false.into(), &validity.into()));
    }
    for command in ["list", "search tolls", "brief --stdout", "brief --task tolls"] {
        let text = store.ok(command);
        assert_has(&text, "not true until 2027-03-01");
        assert_has(&text, "whether it holds cannot be read");
        assert!(!text.contains("## Settled") && !text.contains("## Known"), "{text}");
    }
    let graph = store.ok("graph --format dot");
    assert_has(&graph, "not true yet");
    assert_has(&graph, "unknown");
    assert_eq!(store.json("show later --today 2027-03-01")["current"], true);
}

#[test]
fn an_entry_that_ends_later_keeps_its_flag_until_then() {
    let store = Sandbox::new("fee\n plan  depends_on: fee");
    store.ok("disprove fee --why Wrong");
    store.ok("supersede plan --valid-to 2026-09-01 --why Ending");
    assert_eq!(store.flagged(), ["plan"]);
    assert_eq!(store.json("show plan --today 2026-09-01")["needs_review"], false);
}

#[cfg(unix)]
#[test]
fn an_offered_judgment_runs_once_its_placeholder_is_replaced() {
    let store = Sandbox::new("fee\n --all  depends_on: fee");
    store.ok("disprove fee --why Wrong");
    let offered = store.json("review")["flagged"][0]["command"].as_str().unwrap().to_owned();
    assert_has(&store.shell(&offered).expect(2).stderr, "placeholder");
    store.shell(&offered.replace('…', "Checked")).expect(0);
    assert!(store.flagged().is_empty());
}

#[test]
fn a_secret_is_refused_as_a_reason() {
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");
    let message = Sandbox::new("fee").refused(&format!("disprove fee --why 'Tried {token}'"));
    assert_has(&message, "GitHub token");
    assert!(!message.contains(&token));
}

#[test]
fn json_escapes_what_a_terminal_would_obey() {
    let store = Sandbox::new("odd  body: é\u{9b}2J\u{202e}");
    assert_has(&store.ok("show odd --format json"), r"é\u009b2J\u202e");
}

#[test]
fn a_missing_store_is_said_once_and_does_not_pass_for_an_empty_one() {
    let store = Sandbox::new("");
    store.write("strata.toml", "store = 'elsewhere'");
    for command in ["list", "lint", "doctor", "brief --stdout"] {
        let Output { stdout, stderr, .. } = store.run(command);
        assert_eq!((stdout + &stderr).matches("does not exist").count(), 1, "{command}");
    }
    for command in ["list", "search a", "review --check"] {
        assert_has(&store.run(command).expect(0).stderr, "folder `elsewhere` does not exist");
    }
}

#[test]
fn sarif_keeps_to_the_limit_of_github_and_keeps_the_errors() {
    let links: String = (0..250).map(|n| format!("[[gone-{n}]] ")).collect();
    let story: String = (0..101).map(|n| format!("note-{n}  body: {links}\n")).collect();
    let store = Sandbox::new(&format!("{story}z-last  status: maybe"));
    let sarif = store.run("lint --format sarif").expect(1).stdout;
    let run = &serde_json::from_str::<serde_json::Value>(&sarif).unwrap()["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert_eq!(run["results"][0]["ruleId"], "unknown-status");
    assert_has(&run["invocations"].to_string(), "251 more results");
}
