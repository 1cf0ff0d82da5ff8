//! Only a judgment clears a flag: not a hand edit, not `sweep --pin`, and not an amendment.

use super::hooked;
use crate::sandbox::{Sandbox, assert_has};

const PLAN: &str = "knowledge/plan.md";

fn pinned() -> Sandbox {
    let store = hooked("ground  body: Firm\n other");
    store.write("tools.toml", "name = 1\nbun = 11\n");
    store.file("plan  depends_on: [ground]; anchors: [tools.toml:2]; review_by: 2027-01-01");
    store.ok("sweep --pin");
    store.commit("Plan");
    store
}

fn without_lines(store: &Sandbox, starts: &[&str]) {
    let text = store.read(PLAN);
    let is_kept = |line: &&str| !starts.iter().any(|start| line.starts_with(start));
    store.write(PLAN, text.split_inclusive('\n').filter(is_kept).collect::<String>());
}

#[test]
fn the_hook_refuses_a_hand_edit_that_erases_a_flag_until_the_entry_is_judged() {
    type Step = fn(&Sandbox);
    let reword: Step = |store| store.edit("knowledge/ground.md", "Firm", "Soft");
    let upgrade: Step = |store| store.edit("tools.toml", "11", "14");
    let bury: Step = |store| store.edit("knowledge/ground.md", "settled", "disproven");
    let bury_and_stamp: Step = |store| drop(store.ok("disprove ground --why Wrong"));
    let cases: [(Step, Step); 8] = [
        (bury_and_stamp, |store| without_lines(store, &["depends_on:"])),
        (reword, |store| without_lines(store, &["pins:", "  ground:"])),
        (reword, |store| {
            without_lines(store, &["pins:", "  ground:"]);
            store.ok("sweep --pin");
        }),
        (reword, |store| store.edit(PLAN, "[ground]", "[other]")),
        (bury, |store| store.edit(PLAN, "ground: settled@", "ground: disproven@")),
        (bury, |store| without_lines(store, &["depends_on:"])),
        (upgrade, |store| without_lines(store, &["anchors:"])),
        (upgrade, |store| {
            store.edit(PLAN, "[tools.toml:2]", "[tools.toml:1-2]");
            store.ok("sweep --pin");
        }),
    ];
    for (flag, erase) in cases {
        let store = pinned();
        flag(&store);
        assert_eq!(store.flagged(), ["plan"]);
        erase(&store);
        store.git("add -A");
        assert_has(&store.blocked("commit -m Edit"), "flag-erased");
        store.ok("review plan --holds --why Checked");
        store.commit("Judged");
    }
}

#[test]
fn the_hook_refuses_the_removal_of_a_stamp_but_not_the_revert_of_a_burial() {
    let store = pinned();
    store.ok("disprove ground --why Wrong");
    store.commit("Bury");
    store.git("revert --no-commit HEAD");
    store.git("commit -m Revert");

    store.edit(PLAN, "---\n", "---\nneeds_review: true\n");
    store.commit("Stamp");
    without_lines(&store, &["needs_review:"]);
    assert_has(&store.blocked("commit -am Unstamp"), "flag-erased");
}

#[test]
fn hand_edits_that_erase_no_flag_go_through() {
    let store = pinned();
    store.git("mv knowledge/ground.md knowledge/soil.md");
    store.edit(PLAN, "[ground]", "[soil, other]");
    store.write("tools.toml", "# Tools\nname = 1\nbun = 11\n");
    store.edit(PLAN, "[tools.toml:2]", "[tools.toml:3]");
    store.edit(PLAN, "2027-01-01", "2028-01-01");
    store.commit("Tidy");
    without_lines(&store, &["depends_on:", "anchors:"]);
    store.commit("Simplify");
}

#[test]
fn an_amendment_keeps_a_question_whose_cause_it_removes() {
    let store = pinned();
    store.edit("knowledge/ground.md", "Firm", "Soft");
    store.edit("tools.toml", "11", "14");
    store.ok("amend plan --depends-on other --anchor tools.toml:1 --why Tidy");
    assert_eq!(store.causes(), ["plan: edited, code"]);
    store.ok("review plan --holds --why Checked");
    store.ok("review --check");
}

#[test]
fn a_cascade_spares_an_entry_whose_own_dead_premise_was_dropped() {
    let store = Sandbox::new("a\n b\n c  depends_on: a\n d  depends_on: b, c");
    store.ok("disprove a --why No");
    store.ok("disprove b --why No");
    store.ok("amend d --depends-on c --why Later");
    store.ok("review c --holds --cascade --why Fine");
    assert_eq!(store.flagged(), ["d"]);
}
