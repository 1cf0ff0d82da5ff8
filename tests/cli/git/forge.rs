//! Pull requests that judge one entry, merged as a forge does: with no driver and no hooks.

use serde_json::json;

use super::{CHAIN, hooked};
use crate::sandbox::{Sandbox, assert_has, column};

fn pinned(story: &str) -> Sandbox {
    let store = hooked(story);
    store.ok("sweep --pin");
    store.commit("Pin");
    store
}

impl Sandbox {
    /// Commits some work on a new branch from main, and leaves main checked out.
    fn propose(&self, branch: &str, commands: &[&str]) {
        self.git(&format!("checkout -q -b {branch} main"));
        commands.iter().for_each(|command| drop(self.ok(command)));
        self.commit(branch);
        self.git("checkout -q main");
    }

    #[track_caller]
    fn press_merge(&self, branches: &[&str]) {
        for branch in branches {
            self.git_alone(&format!("merge --no-edit {branch}")).expect(0);
        }
    }

    fn reasons(&self, id: &str) -> serde_json::Value {
        column(&self.json(&format!("show {id}"))["log"], "why")
    }
}

#[test]
fn a_judgment_that_it_holds_merges_with_every_verdict() {
    for (verdict, status, flagged) in [
        ("review retry --holds", "settled", vec!["runbook"]),
        ("amend retry --holds --title Twice", "settled", vec!["runbook"]),
        ("amend retry --title Twice", "settled", vec!["retry", "runbook"]),
        ("supersede retry --title New --source s", "superseded", vec!["runbook"]),
        ("disprove retry", "disproven", vec!["runbook"]),
    ] {
        let store = pinned(CHAIN);
        store.ok("supersede gateway --why Fees --id b --title B --source s");
        store.commit("B");
        store.propose("one", &["review retry --holds --why One"]);
        store.propose("two", &[&format!("{verdict} --why Two")]);
        store.press_merge(&["one", "two"]);
        assert_eq!(store.json("show retry")["status"], status);
        assert_eq!(store.flagged(), flagged, "{verdict}");
        let reasons = store.reasons("retry").to_string();
        assert!(reasons.contains("One") && reasons.contains("Two"), "{reasons}");
    }
}

#[test]
fn two_branches_each_replace_a_premise_and_the_trunk_takes_their_judgments_in() {
    let store = pinned("a\n b\n both depends_on: [a, b]");
    for old in ["a", "b"] {
        let supersede = format!("supersede {old} --id {old}2 --title New{old} --source s --why No");
        store.propose(old, &[&supersede, &format!("review both --holds --why {old}-is-fine")]);
    }
    store.press_merge(&["a", "b"]);
    let shown = store.json("show both");
    assert_eq!(
        (&shown["depends_on"], &shown["needs_review"]),
        (&json!(["a2", "b2"]), &json!(false))
    );
    assert_eq!(store.json("show both --rev HEAD")["log"], shown["log"]);
    let events = store.json("history both")["events"].clone();
    let judged = events.as_array().unwrap().iter().filter(|it| it["judgments"] != json!([]));
    assert_eq!(judged.filter(|event| event["commit"].is_object()).count(), 2, "{events:#}");

    store.ok("sweep --pin");
    assert_eq!(store.json("show both"), shown);
    assert_has(&store.read("knowledge/both.md"), "depends_on: [a2, b2]");
    store.commit("Take in");
    assert_eq!(store.git("ls-files knowledge/.judgments"), "");
}

#[test]
fn code_that_neither_judge_saw_whole_is_flagged_after_the_merge() {
    let store = hooked("fact anchors: [list.txt]");
    store.write("list.txt", "a\nb\nc\nd\ne\n");
    store.ok("sweep --pin");
    store.commit("Pin");
    for letter in ["a", "e"] {
        store.git(&format!("checkout -q -b {letter} main"));
        store.edit("list.txt", letter, "changed");
        store.ok("review fact --holds --why Fine");
        store.commit(letter);
        store.ok("impact --since main --check");
    }
    store.git("checkout -q main");
    store.press_merge(&["a"]);
    assert!(store.flagged().is_empty());
    store.press_merge(&["e"]);
    assert_eq!(store.causes(), ["fact: code"]);
}

#[test]
fn a_judgment_of_new_words_does_not_hide_that_the_trunk_judged_the_old_ones() {
    let store = pinned("gateway\n retry depends_on: [gateway]");
    store.git("checkout -q -b side");
    store.write("knowledge/retry.md", store.read("knowledge/retry.md") + "\nOne\n\nmore thing.\n");
    store.ok("review retry --holds --why Reads-well");
    store.commit("Reword");
    store.git("checkout -q main");
    store.ok("disprove gateway --why No");
    store.ok("review retry --holds --why Regardless");
    store.commit("Judge");
    store.press_merge(&["side"]);
    assert_eq!(store.flagged(), ["retry"]);
    store.git("checkout -q -b again");
    store.ok("review retry --holds --why Both");
    assert!(store.flagged().is_empty());
}

#[test]
fn an_old_pull_request_does_not_undo_a_later_judgment() {
    for change in ["amend flour --body Dearest", "disprove flour"] {
        let store = pinned("flour\n loaves depends_on: [flour]");
        store.ok("amend flour --body Dearer --why Edit");
        store.commit("Edit");
        store.propose("old", &["review loaves --holds --why Old --today 2026-06-30"]);
        store.ok(&format!("{change} --why Again"));
        store.ok("review loaves --holds --why New");
        store.commit("Judge");
        store.press_merge(&["old"]);
        assert!(store.flagged().is_empty(), "{change}");
    }
}

#[test]
fn a_judgment_outlasts_a_stamp_that_was_squashed_into_the_trunk() {
    let store = pinned("flour\n loaves depends_on: [flour]");
    store.propose("work", &["disprove flour --why Dear"]);
    store.git("merge --squash work");
    store.commit("Squash");
    store.git("checkout -q work");
    store.ok("review loaves --holds --why Pays");
    store.commit("Judge");
    store.git("checkout -q main");
    store.press_merge(&["work"]);
    assert!(store.flagged().is_empty());
    store.ok("sweep --pin");
    assert!(!store.read("knowledge/loaves.md").contains("needs_review"));
}

#[test]
fn a_commit_that_forgets_the_judgments_file_still_fails_the_gate() {
    let store = pinned("flour\n loaves depends_on: [flour]");
    store.propose("work", &["disprove flour --why Dear"]);
    store.git("checkout -q work");
    store.ok("review loaves --holds --why Pays");
    store.git("reset -q");
    assert_has(&store.try_git("commit -a -m Judge").stderr, "`loaves` is in doubt");
    store.run("impact --since main --rev HEAD --check").expect(1);
}

#[test]
fn a_rename_takes_judgments_along_and_one_from_another_branch_still_finds_it() {
    let store = pinned("flour\n loaves depends_on: [flour]");
    store.ok("amend flour --body Dearer --why Edit");
    store.commit("Edit");
    store.propose("one", &["review loaves --holds --why One"]);
    store.propose("two", &["review loaves --holds --why Two", "rename loaves bread"]);
    assert_eq!(store.git("ls-tree two knowledge/.judgments"), "");
    store.press_merge(&["one", "two"]);
    assert_eq!(store.reasons("bread"), json!(["Two", "One"]));
    assert!(store.flagged().is_empty());
}

#[test]
fn a_commit_of_all_changes_has_the_judgment_and_a_damaged_one_is_named() {
    let store = pinned("a\n b depends_on: a");
    store.ok("disprove a --why Wrong");
    store.commit("Disprove");
    store.git("checkout -q -b work");
    let changed = store.json("review b --holds --why Fine")["changed"].clone();
    store.git("commit -qam Judge");
    assert_eq!(store.git("status --porcelain").trim(), "");

    let mut paths = changed.as_array().unwrap().iter().filter_map(|path| path.as_str());
    let file = paths.find(|path| path.contains(".judgments")).unwrap();
    store.write(file, &store.read(file)[..40]);
    assert_eq!(store.flagged(), ["b"]);
    assert_has(&store.run("lint").stdout, "this judgment is damaged");
}

#[test]
fn an_entry_that_was_never_committed_keeps_its_judgment_in_its_own_file() {
    let store = hooked("a");
    store.git("checkout -q --detach");
    store.file("b depends_on: a");
    store.ok("disprove a --why Wrong");
    store.ok("review b --holds --why Fine");
    assert_has(&store.read("knowledge/b.md"), "why: Fine");
    assert!(!store.path("knowledge/.judgments").exists());
}
