//! Two branches: what Git merges cleanly and wrongly, and what it would not merge at all.

use super::{BROKEN, CHAIN, hooked};
use crate::sandbox::{Sandbox, assert_has};

fn pinned(story: &str) -> Sandbox {
    let store = hooked(story);
    store.ok("sweep --pin");
    store.commit("Pin");
    store
}

#[test]
fn a_conclusion_filed_on_a_premise_that_the_other_branch_buried_is_flagged() {
    for join in ["merge side", "rebase side"] {
        let store = pinned(CHAIN);
        store.diverge_by(
            "supersede other --why Gone",
            "add decision Conclusion --source s --depends-on other",
        );
        assert_has(&store.try_git(join).expect(0).stderr, "in doubt and not stamped: conclusion");
        assert_eq!(store.causes(), ["conclusion: superseded"]);
        assert_has(&store.read("BRIEFING.md"), "premise other was superseded");
    }
}

#[test]
fn a_flag_cleared_against_a_premise_that_changed_again_is_back() {
    let store = pinned(CHAIN);
    store.ok("amend gateway --body Second --why Edit");
    store.commit("Edit");
    store.diverge_by("amend gateway --body Third --why Again", "review retry --holds --why Fine");
    store.git("merge side");
    assert_eq!(store.causes(), ["retry: edited"]);
}

#[test]
fn an_edge_moved_to_a_successor_that_the_other_branch_buried_is_flagged() {
    let store = pinned(CHAIN);
    store.ok("supersede gateway --why Fees --id b --title B --source s");
    store.commit("B");
    store.diverge_by(
        "supersede b --why Again --id c --title C --source s",
        "review retry --holds --cascade --why Fine",
    );
    store.git("merge side");
    assert_eq!(store.causes(), ["retry: superseded", "runbook: upstream"]);
}

#[test]
fn two_branches_that_each_stamp_an_entry_merge_even_with_no_driver() {
    let store = hooked("a\n b\n both depends_on: [a, b]");
    store.diverge_by("disprove a --why No", "disprove b --why No");
    store.git_alone("merge side").expect(0);
    assert_eq!(store.read("knowledge/both.md").matches("needs_review").count(), 1);
}

#[test]
fn any_two_judgments_of_one_entry_merge_and_both_stay_on_the_record() {
    let verdicts = [
        ("review retry --holds", "settled"),
        ("amend retry --holds --tags kept --review-by 2027-01-01", "settled"),
        ("supersede retry --title New --source s --id new-SIDE", "superseded"),
        ("disprove retry", "disproven"),
    ];
    for (at, (ours, _)) in verdicts.iter().enumerate() {
        for (theirs, status) in &verdicts[at..] {
            let store = pinned(CHAIN);
            store.ok("supersede gateway --why Fees --id b --title B --source s");
            store.commit("B");
            let signed = |verdict: &str, side, day| {
                format!("{} --why because-{side} --today {day}", verdict.replace("SIDE", side))
            };
            store.diverge_by(
                &signed(ours, "ours", "2026-07-01"),
                &signed(theirs, "theirs", "2026-06-30"),
            );
            store.git("merge side");
            let text = store.json("show retry")["log"].to_string();
            assert!(text.contains("because-theirs") && text.contains("because-ours"), "{text}");
            assert_eq!(store.json("show retry")["status"], *status);
            assert!(!store.flagged().contains(&"retry".into()), "{text}");
            store.ok("lint");
        }
    }
}

#[test]
fn two_wordings_of_a_claim_conflict_and_the_resolution_is_checked() {
    let store = pinned(CHAIN);
    store.write("knowledge/old-mess.md", BROKEN);
    store.git("checkout -q -b mess");
    store.commit_unchecked();
    store.git("checkout -q main");
    store.diverge_by("amend other --body Ours --why One", "amend other --body Theirs --why Two");
    store.git("merge mess");

    store.blocked("merge side");
    assert_has(&store.read("knowledge/other.md"), "<<<<<<< ours\n");
    assert_has(&store.refused("lint --staged"), "unmerged files: knowledge/other.md");
    assert_has(&store.blocked("commit -a --no-edit"), "conflict-marker");
    store.git("checkout --theirs knowledge/other.md");
    store.git("commit -a --no-edit");
}

#[test]
fn a_clean_merge_that_makes_an_error_is_refused() {
    let store = pinned(CHAIN);
    store.diverge(|| store.file("one id: same"), || store.file("two id: same"));
    assert_has(&store.blocked("merge side"), "duplicate-id");
}

#[test]
fn new_words_are_not_cleared_by_a_judgment_of_the_old_ones() {
    let store = pinned("gateway\n retry  title: Retry three times; depends_on: gateway");
    store.git("checkout -q -b reworded");
    store.ok("amend retry --title 'Retry twice' --holds --why Cheaper");
    store.commit("Reword");
    store.git("checkout -q main");
    store.ok("supersede gateway --title Next --source S --why Moved");
    store.ok("review retry --holds --why 'Three is fine there too'");
    store.commit("Move");
    store.git("merge -q --no-edit reworded");
    assert_eq!(store.json("show retry")["title"], "Retry twice");
    assert_eq!(store.flagged(), ["retry"]);
}

#[test]
fn a_file_whose_name_looks_like_an_option_is_merged() {
    let store = Sandbox::repository();
    store.ok("init --store .");
    store.write("-odd.md", &crate::story::files("odd id: odd")[0].1);
    store.commit("Start");
    store.diverge_by("amend odd --tags ours --why Tag", "amend odd --tags theirs --why Tag");
    store.git("merge side");
    assert_eq!(store.json("show odd")["tags"], serde_json::json!(["ours", "theirs"]));
}
