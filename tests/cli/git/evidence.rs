//! The queue and the pull request's comment give all that a judge needs.

use super::hooked;
use crate::sandbox::{Sandbox, assert_has};

const FEE: &str =
    "def fee(order):\n    rate = lookup_rate(order.country)\n    return order.total * rate\n";
const OTHER: &str = "\n\ndef greet():\n    print('hello')\n";

fn anchored() -> Sandbox {
    let store = hooked("fee anchors: [app.py#fee]; body: It depends on the country.");
    store.write("app.py", format!("{FEE}{OTHER}"));
    store.ok("sweep --pin");
    store.commit("Code");
    store.git("checkout -q -b side");
    store
}

#[test]
fn a_distant_root_comes_with_its_reason_and_successor() {
    let store =
        hooked("ferry\n meet depends_on: [ferry]\n hall depends_on: [meet]; body: By the pier.");
    store.ok("supersede ferry --id late --title 'It leaves at ten' --source s --why Winter");
    for is_premise_judged in [false, true] {
        if is_premise_judged {
            store.ok("review meet --holds --why Early");
        }
        let root = &store.json("review hall")["flagged"][0]["roots"][0];
        assert_eq!(root["entry"]["why_buried"], "Winter");
        assert_eq!(root["entry"]["replaced_by"][0]["id"], "late");
        for shown in [store.ok("review hall"), store.ok("impact --since HEAD --format markdown")] {
            let of_hall = &shown[shown.find("By the pier.").unwrap()..];
            assert_has(of_hall, "Winter");
            assert_has(of_hall, "It leaves at ten");
        }
    }
}

#[test]
fn deleted_code_comes_with_what_replaced_it_in_its_file_or_another() {
    // It has the old words, but is too unlike the old code to be followed as a rename.
    let new = "def charge(order, tax):\n    rate = tax + lookup_rate[order.country]\n    return rate * round(number=order.total)\n";
    for (path, is_committed) in [("app.py", true), ("tax.py", true), ("tax.py", false)] {
        let store = anchored();
        store.write("app.py", OTHER);
        store.write(path, format!("{new}{OTHER}"));
        if is_committed {
            store.commit("Tax");
        }
        let found = &store.json("review")["flagged"][0]["diffs"][0]["replaced_by"];
        assert_eq!(*found, serde_json::json!({"at": format!("{path}:1-3"), "text": new}));
        assert_has(&store.ok("review"), "+def charge(order, tax):");
        // The comment is published, so it quotes no file that Git does not track.
        let comment = store.ok("impact --since main --format markdown");
        assert_has(&comment, "-def fee(order):");
        assert_eq!(comment.contains("+def charge"), is_committed, "{comment}");
    }
}

#[test]
fn code_that_nothing_replaced_is_given_no_replacement() {
    let store = anchored();
    store.write("app.py", OTHER);
    store.write("log.py", "def write(line):\n    return sink.push(line)\n");
    store.commit("No fee");
    assert!(store.json("review")["flagged"][0]["diffs"][0]["replaced_by"].is_null());
}

#[test]
fn the_comment_names_the_author_and_fits_however_long_the_claims_are() {
    let story: String = (0..45).map(|n| format!("e{n} depends_on: [root]\n")).collect();
    let store = hooked(&format!("root\n{story}"));
    for n in 0..45 {
        let path = format!("knowledge/e{n}.md");
        store.write(&path, store.read(&path) + &"````\n<img src=x> @all\n".repeat(2_000));
    }
    store.commit("Long");
    store.ok("disprove root --why No");
    let comment = store.ok("impact --since HEAD --format markdown");
    assert!(comment.len() <= 65_536, "{}", comment.len());
    assert_eq!(comment.matches("\n#### ").count(), 40);
    let owner = store.json("review e0")["flagged"][0]["owner"].clone();
    assert_has(&comment, &format!("| {} |", owner.as_str().unwrap()));
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&comment));
    assert!(!html.contains("<img"));
}

#[test]
fn a_cascade_is_refused_until_its_judge_has_seen_what_it_clears() {
    let store = hooked("a\n b depends_on: [a]\n c depends_on: [b]; title: Far down");
    store.ok("disprove a --why No");
    let hash = |text: &str| text.rsplit("--seen ").next().unwrap()[..8].to_owned();
    let shown = hash(store.json("review b")["flagged"][0]["command"].as_str().unwrap());
    let cascade = |seen: &str| format!("review b --holds --cascade --why Fine --seen {seen}");
    let refusal = store.refused(&cascade(&shown));
    assert_has(&refusal, "c: Far down");

    store.edit("knowledge/c.md", "Far down", "Other words");
    assert_has(&store.refused(&cascade(&hash(&refusal))), "has changed since it was shown");
    store.ok(&cascade(&hash(&store.refused(&cascade(&shown)))));
    assert!(store.flagged().is_empty());
}

#[test]
fn the_diff_of_two_methods_with_one_name_leaves_out_what_lies_between_them() {
    let store = hooked("total anchors: [lib.rs#Till.total]");
    let own = "const BETWEEN: u8 = 1;\nimpl Till {\n    fn total() -> u8 { 7 }\n}\n";
    store.write("lib.rs", own);
    store.ok("sweep --pin");
    store.commit("Code");
    store.write(
        "lib.rs",
        format!("impl Sum for Till {{\n    fn total(&self) -> u8 {{ 8 }}\n}}\n{own}"),
    );
    let shown = store.ok("review");
    assert!(shown.contains("+    fn total(&self)") && !shown.contains("BETWEEN"), "{shown}");
}

#[test]
fn the_diff_of_a_folder_checked_out_with_windows_line_endings_has_only_what_changed() {
    let store = hooked("rate anchors: [src]");
    store.git("config core.autocrlf true");
    let code = format!("{FEE}{OTHER}").replace('\n', "\r\n");
    store.write("src/app.py", &code);
    store.ok("sweep --pin");
    store.commit("Code");
    store.write("src/app.py", code.replace("* rate", "/ rate"));
    let review = store.json("review rate");
    let diff = review["flagged"][0]["diffs"][0]["diff"].as_str().unwrap();
    let changed = diff.lines().skip(2).filter(|line| line.starts_with(['-', '+']));
    assert_eq!(
        Vec::from_iter(changed),
        ["-    return order.total * rate", "+    return order.total / rate"]
    );
}
