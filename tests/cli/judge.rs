//! `review --judge`, and what every judge shares: batches, the budget, its memory and its failures.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, column};

pub const JUDGE: &str = "'--judge=sh ../judge.sh'";
const CODE: &str = "fn pay() {\n    retry(3)\n}\n\nfn refund() {\n    wait(10)\n}\n";

pub fn give_a_judge(store: &Sandbox) {
    store.write("../judge.sh", include_str!("../fixtures/judge.sh"));
    store.write("../prompts", "");
}

/// A store with some claims about `pay`, which has then changed.
pub fn changed_under(titles: &[&str]) -> Sandbox {
    let store = Sandbox::new("lunch");
    give_a_judge(&store);
    store.write("pay.rs", CODE);
    for (nth, title) in titles.iter().enumerate() {
        store.ok(&format!("add fact '{title}' --id c{nth} --source Code --anchor pay.rs#pay"));
    }
    store.commit("Start");
    store.edit("pay.rs", "retry(3)", "retry(5)");
    store
}

fn judged(store: &Sandbox, options: &str) -> Value {
    store.json(&format!("review {JUDGE} {options}"))["judged"].take()
}

fn prompts(store: &Sandbox) -> usize {
    store.read("../prompts").matches("# Your answers").count()
}

fn inbox(store: &Sandbox) -> Vec<Value> {
    store.json("inbox")["proposals"].as_array().unwrap().clone()
}

#[test]
fn verdicts_wait_in_the_inbox_with_their_reasons() {
    let store = changed_under(&["It retries", "It tries three times", "Perhaps it waits"]);
    let stderr = store.run(&format!("review {JUDGE}")).expect(0).stderr;
    assert_has(&stderr, "Asking sh 3 questions in 1 prompt: about ");
    assert_has(&stderr, "Prompt 1 of 1");
    assert_has(&store.read("../prompts"), "-    retry(3)\n+    retry(5)");
    assert_eq!(store.flagged(), ["c0", "c1", "c2"]);

    let before = store.tree();
    assert_eq!(column(&judged(&store, ""), "verdict"), json!(["holds", "false", "unsure"]));
    assert_eq!((prompts(&store), inbox(&store).len()), (1, 2));
    assert!(store.tree() == before);

    store.ok("inbox accept --all");
    assert_eq!(store.flagged(), ["c2"]);
    assert_eq!(store.json("show c1")["why_buried"], "By the diff.");
    assert_eq!(store.json("show it-tries-five-times")["supersedes"], json!(["c1"]));
}

#[test]
fn only_a_verdict_that_a_claim_holds_is_applied() {
    let store = changed_under(&["It retries", "It tries three times"]);
    judged(&store, "");
    assert_eq!(column(&judged(&store, "--apply"), "applied"), json!([true, false]));
    assert_eq!(store.flagged(), ["c1"]);
    assert_has(&store.ok("show c0"), "agent:sh");
    assert_eq!(column(&json!(inbox(&store)), "write")[0]["verb"], "supersede");
    assert_eq!(inbox(&store).len(), 1);
}

#[test]
fn a_verdict_does_not_cover_a_change_made_while_the_judge_thinks() {
    for options in ["", "--apply"] {
        let store = changed_under(&["It retries"]);
        store.write("../slow.sh", "sh ../judge.sh; echo 'fn pay() { once() }' > pay.rs");
        let report = store.json(&format!("review '--judge=sh ../slow.sh' {options}"));
        assert_has(&report["warnings"].to_string(), "has changed since it was shown");
        assert_eq!((store.flagged(), inbox(&store)), (vec!["c0".to_owned()], vec![]));
    }
}

#[test]
fn a_caution_is_judged_too_and_only_as_it_was_shown() {
    let store = Sandbox::new("lunch");
    give_a_judge(&store);
    let steps: String = (0..30).map(|step| format!("    step({step});\n")).collect();
    store.write("pay.rs", format!("fn pay() {{\n    charge_card();\n{steps}}}\n"));
    store.ok("add fact 'It calls `charge_card`' --id card --source Code --anchor pay.rs#pay");
    store.commit("Start");
    store.edit("pay.rs", "step(25)", "step(99)");
    let cautions = || column(&store.json("show card")["cautions"], "kind");
    assert_eq!((store.flagged().len(), cautions()), (0, json!(["code-changed"])));

    store.write("../slow.sh", "sh ../judge.sh; sed s/99/98/ pay.rs > new; mv new pay.rs");
    store.ok("review '--judge=sh ../slow.sh' --apply");
    assert_has(&store.read("../prompts"), "+    step(99);");
    assert_eq!(cautions(), json!(["code-changed"]));
    judged(&store, "--apply");
    assert_eq!(cautions(), json!([]));
}

#[test]
fn premises_come_first_and_nothing_holds_on_one_in_doubt() {
    let store = Sandbox::new(
        "gateway
         z     depends_on: [gateway]
         a     depends_on: [z]
         vague title: Perhaps; depends_on: [gateway]
         above depends_on: [vague]",
    );
    give_a_judge(&store);
    store.ok("supersede gateway --id adyen --title 'We use Adyen' --source Mail --why 'Fees rose'");
    assert_eq!(column(&judged(&store, "a --apply"), "verdict"), json!(["unsure"]));
    assert_has(&store.read("../prompts"), "We use Adyen");
    assert_has(&store.read("../prompts"), "Fees rose");

    let order = crate::sandbox::ids(&judged(&store, ""));
    let place = |id: &str| order.iter().position(|it| it == id).unwrap();
    assert!(place("z") < place("a") && place("vague") < place("above"), "{order:?}");
    assert_eq!(inbox(&store).len(), 2);
    store.ok("inbox accept --all --dry-run");

    judged(&store, "--apply");
    assert_eq!((store.flagged(), inbox(&store).len()), (vec!["vague".into(), "above".into()], 0));
    assert_eq!(store.json("show z")["depends_on"], json!(["adyen"]));
    assert_eq!(store.read("../prompts").matches("# Question").count(), 4);
}

#[test]
fn entries_that_rest_on_each_other_hold_together() {
    let store = Sandbox::new("root\n a depends_on: [root, b]\n b depends_on: [a]");
    give_a_judge(&store);
    store.ok("disprove root --why No");
    assert_eq!(column(&judged(&store, "--apply"), "applied"), json!([true, true]));
    assert!(store.flagged().is_empty());
}

#[test]
fn the_judge_sees_what_replaced_deleted_code_and_a_person_moves_the_anchor() {
    let store = changed_under(&["It retries"]);
    store.write("pay.rs", "fn refund() {\n    wait(10)\n}\n");
    store.write("checkout.rs", "fn settle(order: Order) {\n    log(order);\n    pay.retry(3)\n}\n");
    store.commit("Rewrite");
    assert_eq!(column(&judged(&store, "--apply"), "applied"), json!([false]));
    assert_has(&store.read("../prompts"), "taken its place:\n```\ncheckout.rs:1-4\nfn settle");
    store.ok("inbox accept --all");
    assert!(store.flagged().is_empty());
}

#[test]
fn the_judge_sees_a_helper_that_the_code_has_moved_into() {
    let store = Sandbox::new("lunch");
    give_a_judge(&store);
    let steps = "    check_card(card);\n    retry_charge(card, 3);\n    send_receipt(card);\n";
    store.write("pay.rs", format!("fn pay(card: Card) {{\n{steps}}}\n"));
    store.ok("add fact 'It calls `retry_charge`' --source Code --anchor pay.rs#pay");
    store.commit("Start");
    store.write(
        "pay.rs",
        format!(
            "fn pay(card: Card) {{\n    settle(card);\n}}\n\nfn settle(card: Card) {{\n{steps}}}\n"
        ),
    );
    judged(&store, "");
    assert_has(&store.read("../prompts"), "some of that code:\n```\npay.rs#settle\nfn settle(");
}

#[test]
fn the_judge_sees_the_called_functions_that_are_named_like_the_claim() {
    let store = Sandbox::new("lunch");
    give_a_judge(&store);
    let others = "fn lock_folder() { git_dir() }\nfn send_receipt() { mail() }\nfn lock_all() {}\n";
    let code = |place| format!("fn pay() {{ take_lock({place}); send_receipt(); }}\n{others}");
    store.write("pay.rs", code("here"));
    store.ok("add fact 'The lock is `here`' --source Code --anchor pay.rs#pay");
    store.commit("Start");
    store.write("pay.rs", code("lock_folder()"));
    judged(&store, "");
    let prompts = store.read("../prompts");
    assert_has(&prompts, "seems to call:\n```\npay.rs#lock_folder\nfn lock_folder() { git_dir() }");
    assert_eq!(prompts.matches("seems to call:").count(), 1);
}

#[test]
fn the_judge_sees_the_code_of_a_premise_that_has_ended() {
    let store = changed_under(&["It tries thrice"]);
    store.ok("add fact 'It waits half a minute' --id wait --source Sums --depends-on c0");
    store.ok("supersede c0 --why Outdated");
    assert_eq!(column(&judged(&store, ""), "id"), json!(["wait"]));
    assert_has(&store.read("../prompts"), "pay.rs#pay\nfn pay() {\n    retry(5)\n");
}

#[test]
fn a_change_within_a_private_key_is_left_to_a_person() {
    let store = changed_under(&[]);
    let lines = ["MIIEowIBAAKCAQEA7xQ2mZp9Lk3Jv8Rt5Yw1Bn6Hc4Df0Gs2Ua9Ne7Xi3Oq5Tr8"; 6].join("\n");
    let edge = |which: &str| format!("-----{which} RSA PRIVATE KEY-----\n");
    store.write("key.pem", format!("{}{lines}\nQ{lines}\n{}", edge("BEGIN"), edge("END")));
    store.ok("add fact 'The key is the old one' --id key --source Ops --anchor key.pem:7-9");
    store.commit("Add the key");
    store.edit("key.pem", "\nQM", "\nZM");
    assert_eq!(column(&judged(&store, "--apply"), "applied"), json!([false]));
}

#[test]
fn what_the_judge_cannot_be_shown_is_left_to_a_person() {
    let store = changed_under(&["It retries"]);
    store.write(".gitignore", "pay.rs\n");
    assert_eq!(column(&judged(&store, "--apply"), "applied"), json!([false]));
    assert!(!store.read("../prompts").contains("retry(5)"));

    store.write(".gitignore", "");
    store.edit("pay.rs", "retry(5)", &"retry(5);\n".repeat(3_000));
    assert_eq!(column(&judged(&store, "--apply"), "applied"), json!([false]));
    assert_eq!((store.flagged().len(), inbox(&store).len()), (1, 1));
    store.ok("inbox accept --all");
}

#[test]
fn a_store_that_reserves_flags_for_people_gets_only_opinions() {
    let store = changed_under(&["It retries"]);
    store.configure("[agents]\nclear_flags = false");
    assert_has(&store.writes_nothing(&format!("review {JUDGE} --apply")), "reserves flags");
}

#[test]
fn a_failure_or_nonsense_is_unsure_and_is_asked_again() {
    let store = changed_under(&["It retries", "It pays"]);
    let before = store.tree();
    for script in [
        "exit 1",
        "echo It holds",
        "cat",
        r#"echo '{"verdict": "holds", "why": "For both"}'"#,
        r#"echo '{"answers": [{"id": "1", "verdict": "holds", "why": "So"}]}'"#,
        "sh ../honest.sh | sed s/holds/yes/g",
        "sh ../honest.sh | sed 's/By the diff.//g'",
    ] {
        store.write("../honest.sh", include_str!("../fixtures/judge.sh"));
        store.write("../judge.sh", script);
        assert_eq!(column(&judged(&store, "--apply"), "verdict"), json!(["unsure", "unsure"]));
        assert!(store.tree() == before, "{script}");
    }
    give_a_judge(&store);
    assert_eq!(column(&judged(&store, ""), "verdict"), json!(["holds", "holds"]));
}

#[test]
fn it_stops_at_the_budget_and_goes_on_from_there() {
    let titles: Vec<String> = (0..12).map(|nth| format!("It retries, part {nth}")).collect();
    let store = changed_under(&Vec::from_iter(titles.iter().map(String::as_str)));
    let dry = store.run(&format!("review {JUDGE} --dry-run")).expect(0).stderr;
    assert_has(&dry, "Would ask sh 12 questions in 2 prompts");
    assert_eq!(prompts(&store), 0);

    let stderr = store.run(&format!("review {JUDGE} --budget 900")).expect(0).stderr;
    assert_has(&stderr, "the budget of 900 tokens leaves out");
    assert!((2_000..=900 * 4).contains(&store.read("../prompts").len()));
    assert!((1..12).contains(&inbox(&store).len()));
    judged(&store, "");
    assert_eq!(
        (store.read("../prompts").matches("# Question").count(), inbox(&store).len()),
        (12, 12)
    );
}

#[test]
fn another_judge_or_another_change_is_a_new_question() {
    let store = changed_under(&["It retries"]);
    judged(&store, "");
    store.write("pay.rs", format!("// Only the lines move.\n{}", store.read("pay.rs")));
    judged(&store, "");
    store.run_with("review --judge", "STRATA_JUDGE", "sh ../judge.sh again").expect(0);
    store.edit("pay.rs", "retry(5)", "retry(6)");
    judged(&store, "");
    assert_eq!((prompts(&store), inbox(&store).len()), (3, 1));
    store.ok("inbox accept --all");
}

#[test]
fn only_a_judge_from_the_settings_needs_trust() {
    let store = changed_under(&["It retries"]);
    assert_has(&store.refused("review --judge"), "there is no judge");
    store.write("strata.toml", store.read("strata.toml") + "\n[judge]\ncommand = 'touch ran'\n");
    assert_has(&store.refused("review --judge"), "`strata trust`");
    assert_has(&store.refused("audit --since HEAD --judge"), "`strata trust`");
    assert_has(&store.refused("review --judge="), "there is no judge");
    assert_has(&store.refused("review --judge=gemini"), "without its tools");
    store.run_with("review --judge", "STRATA_JUDGE", "sh ../judge.sh").expect(0);
    assert!(prompts(&store) == 1 && !store.path("ran").exists());
}

#[test]
fn stratas_hooks_and_server_do_nothing_inside_a_judge() {
    let store = changed_under(&["It retries"]);
    let event = json!({"hook_event_name": "SessionStart", "session_id": "1", "cwd": store.root});
    let ping = json!({"jsonrpc": "2.0", "id": 1, "method": "ping"});
    let script = format!("echo '{event}' | strata hooks agent claude; echo '{ping}' | strata mcp");
    store.write("../agent.sh", script);
    store.ok("review '--judge=sh ../agent.sh > ../said'");
    assert_eq!(store.read("../said"), "");
    let outside = store.shell("sh ../agent.sh").stdout;
    assert_has(&outside, "Briefing");
    assert_has(&outside, "jsonrpc");
}
