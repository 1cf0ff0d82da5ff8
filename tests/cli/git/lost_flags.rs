//! Merges that once lost a flag or a burial with no conflict.

use serde_json::json;

use super::hooked;
use crate::sandbox::{Sandbox, assert_has, ids};

const BAKERY: &str = "flour\n school\n spare
    terms   depends_on: [school]
    loaves  depends_on: [flour]
    oven    depends_on: [loaves, school]
    van     depends_on: [loaves, terms]";

/// The ways to bring the last commit of `side` into `main`.
const JOINS: [&str; 4] = ["merge side", "merge --squash side", "rebase side", "cherry-pick side"];

fn pinned(story: &str) -> Sandbox {
    let store = Sandbox::new(story);
    store.ok("sweep --pin");
    store.write(".gitignore", "/BRIEFING.md\n");
    store.commit("Start");
    store
}

#[test]
fn a_judgment_of_one_cause_does_not_clear_another_that_the_graph_no_longer_shows() {
    let ways_to_hide = [
        ("amend oven --depends-on loaves", "oven"),
        ("reopen school", "oven"),
        ("review terms --holds", "van"),
    ];
    for (hide, owed) in ways_to_hide {
        for join in JOINS {
            let store = pinned(BAKERY);
            store.ok("disprove flour --why Dear");
            store.commit("Flour");
            let ours = || {
                store.ok("--today 2026-06-01 disprove school --why Unsigned");
                store.ok(&format!("{hide} --why Later"));
            };
            store.diverge(ours, || drop(store.ok("review loaves --holds --cascade --why Pays")));
            store.git(join);
            assert!(!store.read(&format!("knowledge/{owed}.md")).contains("needs_review"));
            let flag = &store.json(&format!("review {owed}"))["flagged"][0];
            let root = json!([{"since": "2026-06-01", "cause": "disproven", "premise": "school"}]);
            assert_eq!((&flag["set_off_by"], &flag["days"]), (&root, &json!(30)), "{hide}, {join}");
        }
    }
}

#[test]
fn two_branches_that_judge_the_same_cause_raise_no_flag_between_them() {
    let store = hooked(BAKERY);
    store.ok("disprove flour --why Dear");
    store.commit("Flour");
    store.diverge_by(
        "review loaves --holds --why Pays",
        "review loaves --holds --cascade --why 'All of it pays'",
    );
    store.git("merge side");
    assert!(store.flagged().is_empty());
}

#[test]
fn a_flag_keeps_its_root_cause_and_its_age_as_each_link_is_judged() {
    let store = Sandbox::new("a\n b  depends_on: a\n c  depends_on: b\n d  depends_on: c");
    let before = store.read("knowledge/d.md");
    store.ok("--today 2026-06-01 disprove a --why No");
    store.ok("review b --holds --why Fine");
    store.ok("review c --holds --why Fine");
    assert_eq!(store.read("knowledge/d.md").replace("needs_review: true\n", ""), before);
    assert_has(&store.ok("why d"), "not judged since premise a was disproven (2026-06-01)");
    assert_eq!(store.json("review")["flagged"][0]["since"], "2026-06-01");

    store.write("knowledge/d.md", before);
    assert_eq!(store.flagged(), ["d"], "deleting the stamp hides nothing");
    store.ok("review d --holds --why Fine");
    store.ok("review --check");
}

#[test]
fn lists_that_are_too_long_for_one_line_lose_no_flag_and_can_be_judged() {
    let dead: Vec<_> = (0..40).map(|number| format!("dead{number}")).collect();
    let mut story = format!("hub  depends_on: [{}]\n", dead.join(", "));
    story.extend(dead.iter().map(|id| format!("{id}  status: disproven\n")));
    story.extend((0..201).map(|number| format!("leaf{number}  depends_on: hub\n")));
    let store = Sandbox::new(&story);
    store.ok("review hub --holds --why Fine");
    store.edit("knowledge/leaf7.md", "needs_review: true\n", "");
    assert_eq!(store.flagged().len(), 201);
    store.ok("review leaf7 --holds --why Fine");
    assert_eq!(ids(&store.json("review hub --holds --cascade --why All")["cleared"]).len(), 200);
    store.ok("review --check");
}

#[test]
fn without_the_driver_words_that_nobody_judged_are_flagged() {
    for change in ["disprove a", "supersede a --with next", "amend a --body Other"] {
        let store = pinned("a\n next\n b  depends_on: [a]");
        store.write("knowledge/b.md", store.read("knowledge/b.md") + "\n\nOnce.\n");
        store.commit("Words");
        let ours = || {
            store.ok(&format!("{change} --why Changed"));
            store.ok("review b --holds --why Fine");
        };
        store.diverge(ours, || store.edit("knowledge/b.md", "Once", "Blindly"));
        store.git("merge side");
        assert_eq!(store.causes(), ["b: reworded"], "{change}");
        store.ok("amend b --body Twice --why Edit");
        assert_eq!(store.causes(), ["b: reworded"], "an amendment is not a judgment");
        store.ok("supersede b --valid-to 2027-01-01 --why Planned");
        assert_eq!(store.causes(), ["b: reworded"], "nor is an end that is still to come");
        store.ok("review b --holds --why Fine");
        store.ok("amend b --body Thrice --why Edit");
        store.ok("review --check");
    }
}

#[test]
fn a_second_burial_outlasts_the_squash_of_the_reopening_before_it() {
    for (burial, status) in [("disprove", "disproven"), ("supersede", "superseded")] {
        let store = hooked("cache");
        store.ok(&format!("{burial} cache --why Stale"));
        store.commit("Bury");
        let reopen = || drop(store.ok("reopen cache --why Fixed"));
        store.diverge(reopen, || {
            reopen();
            store.ok(&format!("{burial} cache --why Stale"));
        });
        store.git("merge side");
        assert_eq!(store.json("show cache")["status"], status);

        // With no driver only the log conflicts, and whoever keeps its lines gets a live status.
        store.edit("knowledge/cache.md", &format!("status: {status}"), "status: assumed");
        store.ok("amend cache --unset valid_to --tags merged --why Resolve");
        assert_eq!(store.causes(), ["cache: revived"]);
        store.ok("review cache --holds --why 'It is fixed after all'");
        store.ok("review --check");
    }
}

#[test]
fn a_conflict_is_written_as_git_would_write_it() {
    let store = hooked("pool  body: Seven");
    store.git("config merge.conflictStyle diff3");
    store.write(".git/info/attributes", "*.md conflict-marker-size=10\n");
    let open_at = |hour| store.edit("knowledge/pool.md", "Seven", hour);
    store.diverge(|| open_at("Six"), || open_at("Eight"));
    store.blocked("merge side");
    let conflict =
        "<<<<<<<<<< ours\nSix\n|||||||||| base\nSeven\n==========\nEight\n>>>>>>>>>> theirs\n";
    assert_has(&store.read("knowledge/pool.md"), conflict);
    assert_has(&store.blocked("commit -a --no-edit"), "conflict-marker");
}

#[test]
fn rival_successors_and_twins_are_marked_in_the_briefing() {
    let store = hooked("limit");
    let replace =
        |id| drop(store.ok(&format!("supersede limit --title {id} --source S --why New")));
    store.diverge(|| replace("low"), || replace("high"));
    store.git("merge side");
    store.file("one  id: twin\n two  id: twin; status: disproven");
    let briefing = store.ok("brief --stdout");
    assert_has(&briefing, "CONFLICTS with `high`");
    assert_has(&briefing, "CONFLICTS with `knowledge/two.md`");
}

#[test]
fn a_buried_file_that_keeps_the_former_id_of_a_live_entry_is_an_error() {
    let store = Sandbox::new("new  former_ids: old\n old  status: disproven");
    assert_eq!(store.findings("lint"), ["error duplicate-id new.md"]);
    assert_eq!(store.json("show new")["conflicts_with"], json!(["old"]));
}

#[test]
fn long_titles_that_start_alike_get_different_ids() {
    let id_of = |end| {
        let title = format!("{} {end}", "timetable ".repeat(8));
        Sandbox::new("").json(&format!("add fact '{title}' --source S"))["id"].clone()
    };
    assert_ne!(id_of("early"), id_of("late"));
    assert_eq!(id_of("early"), id_of("Early!"));
}

const SKILL: &str = ".agents/skills/deploy/SKILL.md";

fn with_a_proved_procedure() -> Sandbox {
    let store = hooked("host\n deploy  type: procedure; depends_on: host; body: Run make ship.");
    store.ok("skill prove deploy --evidence One");
    store.ok("skill prove deploy --evidence Two");
    store.commit("Prove");
    store
}

#[test]
fn a_skill_that_one_branch_withdraws_and_another_marks_merges_as_withdrawn() {
    for [ours, theirs] in [["host", "deploy"], ["deploy", "host"]] {
        let store = with_a_proved_procedure();
        store.ok("skill build");
        store.commit("Build");
        let disprove = |id| drop(store.ok(&format!("disprove {id} --why No")));
        store.diverge(|| disprove(ours), || disprove(theirs));
        store.git("merge side");
        let skill = store.read(SKILL);
        assert!(skill.contains("WITHDRAWN") && !skill.contains("make ship"), "{skill}");
    }
}

#[test]
fn a_skill_built_beside_the_burial_of_its_procedure_is_withdrawn_or_fails_lint() {
    for join in ["merge side", "rebase side", "cherry-pick side"] {
        let store = with_a_proved_procedure();
        store.diverge_by("disprove deploy --why No", "skill build");
        assert_has(&store.try_git(join).expect(0).stderr, "withdrew the skill");
        assert_has(&store.read(SKILL), "WITHDRAWN");
        assert_eq!(store.findings("lint --rev HEAD"), ["error stale-skill SKILL.md"]);
    }
}

#[test]
fn burying_an_expired_premise_does_not_make_its_flags_younger() {
    let store = Sandbox::new("lease  valid_to: 2026-06-01\n plan  depends_on: lease");
    store.ok("supersede lease --why Over");
    assert_eq!(store.json("review")["flagged"][0]["since"], "2026-06-01");
}
