//! Anchors follow a rename, a split and code that moves into a helper.

use serde_json::{Value, json};

use super::bearing::{SEND, claiming};
use crate::sandbox::{Sandbox, assert_has, column};

const SHORT: &str = "def send(mail):\n    max_tries = 5\n    return post(mail, max_tries)\n";
const WRAPPER: &str = "def send(mail):\n    return deliver(mail)\n\n\n";
const CLAIM: &str = "Mail is sent with `max_tries` of 5";

/// What was done to the code, and where it now is.
fn diagnosis(store: &Sandbox) -> Value {
    let diff = &store.json("review")["flagged"][0]["diffs"][0];
    json!([diff["change"], diff["now_at"]])
}

/// Runs the command that the queue offers, and gives the anchors that the entry is left with.
fn hold(store: &Sandbox) -> Value {
    let command = store.json("review")["flagged"][0]["verdicts"][0]["command"].clone();
    store.shell(&command.as_str().unwrap().replace('…', "Checked")).expect(0);
    assert!(store.flagged().is_empty());
    column(&store.json("show tries")["code"], "anchor")
}

#[test]
fn a_renamed_symbol_is_followed_through_edits_and_moves() {
    let store = claiming(CLAIM, "app.py#send", SHORT);
    store.edit("app.py", "send", "dispatch");
    assert_eq!(diagnosis(&store), json!(["renamed", "app.py#dispatch"]));
    store.commit("Rename");
    store.write("app.py", "pass\n");
    store.write("mail.py", SHORT.replace("send", "submit").replace('5', "6"));
    store.commit("Move");
    assert_eq!(diagnosis(&store), json!(["renamed", "mail.py#submit"]));
    assert_has(&store.ok("review"), "+    max_tries = 6");
    assert_eq!(hold(&store), json!(["mail.py#submit"]));
}

#[test]
fn neither_an_older_twin_nor_an_unlike_newcomer_is_a_rename() {
    let twin = SHORT.replace("send", "resend");
    let store = claiming(CLAIM, "app.py#send", &format!("{SHORT}{twin}"));
    store.write("app.py", format!("{twin}def close(server):\n    return server.quit()\n"));
    assert_eq!(diagnosis(&store), json!(["deleted", null]));
}

#[test]
fn code_that_moves_into_a_helper_is_still_watched() {
    let helper = SHORT.replace("send", "deliver");
    for (path, text) in [("app.py", format!("{WRAPPER}{helper}")), ("post.py", helper)] {
        let store = claiming(CLAIM, "app.py#send", SHORT);
        store.write("app.py", WRAPPER);
        store.write(path, text);
        store.commit("Extract");
        assert_eq!(hold(&store), json!(["app.py#send", format!("{path}#deliver")]));
        store.edit(path, "= 5", "= 50");
        assert_eq!(store.causes(), ["tries: code"]);
    }
}

#[test]
fn so_is_a_value_that_becomes_a_constant() {
    let store = claiming(CLAIM, "app.py#send", SEND);
    store.write("app.py", format!("TRIES = 5\n{}", SEND.replace("= 5", "= TRIES")));
    assert_eq!(hold(&store), json!(["app.py#send", "app.py#TRIES"]));
}

#[test]
fn a_wrapper_is_watched_with_what_it_calls_even_if_that_was_there_before() {
    let store = claiming("Nothing is ever lost", "app.py#send", SEND);
    store.write("queue.py", "def deliver(item):\n    Outbox.current().push(item)\n");
    store.commit("Add a queue");
    store.write("app.py", WRAPPER);
    assert_eq!(hold(&store), json!(["app.py#send", "queue.py#deliver"]));
}

#[test]
fn a_helper_that_the_claim_does_not_speak_of_is_left_out() {
    let store = claiming(CLAIM, "app.py#send", SEND);
    let line = "    archive.keep(mail.subject, result.identifier)\n";
    let caller = SEND.replace(line, "    file(mail, result)\n").replace("= 5", "= (5 + 0)");
    store.write("app.py", format!("{caller}\ndef file(mail, result):\n{line}"));
    assert_eq!(hold(&store), json!(["app.py#send"]));
}

#[test]
fn both_halves_of_a_split_are_watched() {
    let store = claiming(CLAIM, "app.py#send", SEND);
    let halves =
        SEND.replace("    max_tries = 5", "\ndef transmit(connection):\n    max_tries = 5");
    store.write("app.py", halves.replace("def send", "def prepare"));
    store.commit("Split");
    assert_eq!(hold(&store), json!(["app.py#prepare", "app.py#transmit"]));
}

#[test]
fn a_function_that_is_moved_and_split_at_once_has_moved() {
    let store = claiming(CLAIM, "app.py#send", SEND);
    store.write("app.py", "pass\n");
    let wrapper = "def send(mail, server):\n    return deliver(mail, server)\n";
    store.write("mail.py", format!("{wrapper}{}", SEND.replace("def send", "def deliver")));
    store.commit("Move");
    assert_eq!(diagnosis(&store), json!(["moved", "mail.py#send"]));
    assert_eq!(hold(&store), json!(["mail.py#send", "mail.py#deliver"]));
}

#[test]
fn a_claim_that_outlives_its_code_is_not_left_watching_nothing() {
    let store = claiming(CLAIM, "app.py#send", SHORT);
    store.write("app.py", "from mailer import *\n");
    assert_eq!(hold(&store), json!(["app.py"]));
    store.commit("Use a library");
    store.git("rm -q app.py");
    assert_eq!(hold(&store), json!([r".#/\bapp\b/"]));
}

#[test]
fn a_helper_is_found_though_its_prototype_stands_before_the_wrapper() {
    let body = "{\n  int n = open_it(a, 1);\n  check(n, a);\n  send_it(n, a, 3);\n  return n;\n}\n";
    let store = claiming("`f` sends 3", "a.c#f", &format!("int f(int a) {body}"));
    let wrapper = "int run(int a);\nint f(int a) { return run(a); }\n";
    store.write("a.c", format!("{wrapper}int run(int a) {body}"));
    assert_eq!(hold(&store), json!(["a.c#f", "a.c#run"]));
}
