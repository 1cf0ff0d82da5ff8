//! In a wide anchor, a change that bears on the claim raises a flag, and any other gives a caution.

use serde_json::{Value, json};

use super::hooked;
use crate::sandbox::{Sandbox, assert_has, column};

pub const SEND: &str = r#"def send(mail, server):
    log.info("message to %s", mail.recipient)
    connection = server.connect(mail.sender, secure=True)
    headers = build_headers(mail.subject, mail.recipient)
    body = render(mail.template, mail.values, escape=True)
    max_tries = 5
    result = post(connection, headers, body, max_tries)
    metrics.count("posted", result.status)
    archive.keep(mail.subject, result.identifier)
    return result
"#;
const ENTRY: &str = "knowledge/facts/tries.md";

pub fn claiming(title: &str, anchor: &str, code: &str) -> Sandbox {
    let store = hooked("");
    store.write(anchor.split(['#', ':']).next().unwrap(), code);
    store.ok(&format!("add fact '{title}' --id tries --source s --anchor {anchor}"));
    store.commit("Claim");
    store
}

fn wide() -> Sandbox {
    claiming("Mail is sent with `max_tries` of 5", "app.py#send", SEND)
}

fn cautions(store: &Sandbox) -> Value {
    column(&store.json("show tries")["cautions"], "kind")
}

#[test]
fn each_kind_of_wide_anchor_has_a_caution_until_its_own_lines_change() {
    for anchor in ["app.py#send", "app.py:1-10", "app.py"] {
        let store = claiming("Mail is sent with `max_tries` of 5", anchor, SEND);
        store.edit("app.py", "posted", "done");
        assert_eq!((store.flagged(), cautions(&store)), (vec![], json!(["code-changed"])));
        assert_eq!(store.json("show tries")["code"][0]["state"], "edited");
        store.edit("app.py", "= 5", "= 50");
        assert_eq!((store.causes(), cautions(&store)), (vec!["tries: code".into()], json!([])));
        store.write("app.py", SEND);
        assert_eq!((store.flagged(), cautions(&store)), (vec![], json!([])));
    }
}

#[test]
fn the_hook_and_the_gate_follow_the_choice() {
    let store = wide();
    store.git("checkout -q -b work");
    store.edit("app.py", "message to", "letter to");
    assert!(!store.try_git("commit -a -m Log").expect(0).stderr.contains("`tries`"));
    store.run("impact --since main --check").expect(0);

    // The base has a caution already, which does not excuse the next branch.
    store.git("checkout -q -b more");
    store.edit("app.py", "= 5", "= 50");
    assert_has(&store.try_git("commit -a -m More").expect(0).stderr, "code that `tries` describes");
    store.run("impact --since work --check").expect(1);
}

#[test]
fn the_choice_needs_no_history_and_only_a_judgment_ends_the_caution() {
    let store = wide();
    store.edit("app.py", "message to", "letter to");
    std::fs::remove_dir_all(store.path(".git")).unwrap();
    store.ok("sweep --pin");
    assert_eq!((store.flagged(), cautions(&store)), (vec![], json!(["code-changed"])));
    store.ok("review tries --holds --why Checked");
    assert_eq!(cautions(&store), json!([]));
    store.edit("app.py", "posted", "done");
    assert_eq!((store.flagged(), cautions(&store)), (vec![], json!(["code-changed"])));
}

#[test]
fn a_strict_store_flags_every_change_and_its_gate_blames_only_the_branch_that_made_it() {
    let store = wide();
    store.write("strata.toml", format!("strict_anchors = true\n{}", store.read("strata.toml")));
    store.commit("Be strict");
    store.git("checkout -q -b work");
    store.edit("app.py", "message to", "letter to");
    store.commit("Log");
    assert_eq!(store.causes(), ["tries: code"]);
    store.run("impact --since main --check").expect(1);
    store.run("impact --since work --check").expect(0);
}

#[test]
fn a_claim_that_points_at_no_line_is_flagged_by_any_change() {
    let store = claiming("Nothing is ever lost", "app.py#send", SEND);
    store.edit("app.py", "message to", "letter to");
    assert_eq!(store.causes(), ["tries: code"]);
}

#[test]
fn a_claim_in_other_words_is_not_weighed_by_the_old_ones() {
    let store = wide();
    store.edit(ENTRY, "`max_tries` of 5", "`escape` on");
    store.edit("app.py", "escape=True", "escape=False");
    assert_eq!(store.causes(), ["tries: code"]);

    let store = wide();
    store.ok("amend tries --title 'Templates have `escape` on' --why Clearer");
    store.edit("app.py", "= 5", "= 50");
    assert_eq!((store.flagged(), cautions(&store)), (vec![], json!(["code-changed"])));
    store.edit("app.py", "escape=True", "escape=False");
    assert_eq!(store.causes(), ["tries: code"]);
}
