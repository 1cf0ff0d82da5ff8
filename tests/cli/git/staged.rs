//! The hook checks exactly what is being committed, and refuses only what the commit brings in.

use super::{BROKEN, CHAIN, hooked};
use crate::sandbox::assert_has;

const OTHER: &str = "knowledge/other.md";

#[test]
fn a_plain_commit_is_judged_by_the_index_and_not_the_working_tree() {
    let store = hooked(CHAIN);
    let good = store.read(OTHER) + "More.\n";
    store.write(OTHER, BROKEN);
    store.git("add -A");
    store.write(OTHER, &good);
    assert_has(&store.blocked("commit -m Broken"), "status: maybe");

    store.git("add -A");
    store.write(OTHER, BROKEN);
    store.write("strata.toml", "not TOML");
    store.git("commit -m Good");
    assert_eq!(store.git("show HEAD:knowledge/other.md"), good);
}

#[test]
fn commit_all_and_commit_path_are_judged_by_their_own_index() {
    let store = hooked(CHAIN);
    store.write(OTHER, BROKEN);
    assert_has(&store.blocked("commit -a -m All"), "unknown-status");
    assert_has(&store.blocked("commit -m Path knowledge/other.md"), "unknown-status");
    assert_eq!(store.git("diff --cached"), "", "a hook never stages");

    store.git("add -A");
    store.edit("knowledge/gateway.md", "idempotent", "safe");
    store.git("commit -m Path knowledge/gateway.md");
}

#[test]
fn a_premise_that_is_only_in_the_working_tree_does_not_count() {
    let store = hooked(CHAIN);
    store.file("premise\n conclusion depends_on: [premise]");
    store.git("add knowledge/conclusion.md");
    store.git("add --intent-to-add knowledge/premise.md");
    assert_eq!(store.findings("lint --staged"), ["error unknown-dependency conclusion.md"]);
}

#[test]
fn an_amendment_is_checked_and_may_take_back_what_it_added() {
    let store = hooked(CHAIN);
    store.file("draft\n kept");
    store.commit("Two");
    store.write("knowledge/kept.md", BROKEN);
    assert_has(&store.blocked("commit -a --amend --no-edit"), "unknown-status");
    store.git("checkout .");
    store.git("rm -q knowledge/draft.md");
    if cfg!(target_os = "linux") {
        store.git("commit --amend --no-edit");
    }
    store.git("rm -q knowledge/other.md");
    assert_has(&store.blocked("commit --amend --no-edit"), "entry-deleted");
}

#[test]
fn a_linked_worktree_is_checked_by_its_own_index() {
    let mut store = hooked(CHAIN);
    store.git("worktree add -q ../linked");
    store.enter("linked");
    assert_has(&store.read("BRIEFING.md"), "gateway");
    store.write(OTHER, BROKEN);
    assert_has(&store.blocked("commit -a -m Broken"), "unknown-status");
    store.file("other body: Mended");
    store.commit("Good");
}

#[test]
fn an_old_mess_blocks_no_work_but_a_second_fault_is_refused() {
    let store = hooked(CHAIN);
    store.file("mess depends_on: [nothing]\n twin id: other");
    store.commit_unchecked();
    store.file("unrelated");
    store.git("mv knowledge/twin.md knowledge/moved.md");
    store.commit("Unrelated");

    store.ok("rename mess muddle");
    store.git("add -A");
    assert_eq!(store.findings("lint --staged"), ["warning unknown-dependency muddle.md"]);
    store.edit("knowledge/muddle.md", "[nothing]", "[nothing, nowhere]");
    assert_has(
        &store.blocked("commit -a -m Worse"),
        "error[unknown-dependency]: no entry has the id `nowhere`",
    );
}

#[test]
fn a_commit_that_breaks_a_file_which_it_does_not_touch_is_refused() {
    let store = hooked(CHAIN);
    store.edit("knowledge/gateway.md", "type:", "id: renamed\ntype:");
    store.git("add -A");
    assert_eq!(store.findings("lint --staged"), ["error unknown-dependency retry.md"]);
    store.git("reset -q --hard");
    store.write("strata.toml", "format = 1\n[fields]\nsource = 'origin'\n");
    assert_has(&store.blocked("commit -a -m Config"), "`origin` is missing");
}

#[test]
fn a_burial_must_be_committed_with_its_stamps() {
    let store = hooked(CHAIN);
    store.ok("disprove gateway --why Wrong");
    store.git("add knowledge/gateway.md knowledge/retry.md");
    assert_eq!(store.findings("lint --staged"), ["error unswept runbook.md"]);
    store.blocked("commit -m Half");
    store.commit("Whole");

    store.git("revert --no-commit HEAD");
    store.commit("Undo");
    store.file("successor supersedes: [gateway]");
    assert!(store.findings("lint").contains(&"warning unswept retry.md".into()));
    store.git("add -A");
    assert!(store.findings("lint --staged").contains(&"error unswept retry.md".into()));
}

#[test]
fn where_only_time_has_passed_unswept_is_a_warning() {
    let store = hooked("offer valid_to: 2026-08-01\n price depends_on: [offer]");
    store.file("unrelated");
    store.git("add -A");
    assert_eq!(store.findings("lint --staged --today 2026-09-01"), ["warning unswept price.md"]);
    store.shell("STRATA_TODAY=2026-09-01 git commit -m Later").expect(0);
}

#[test]
fn an_entry_may_be_moved_or_renamed_but_not_deleted() {
    let store = hooked(CHAIN);
    store.git("rm -q knowledge/other.md");
    assert_has(&store.blocked("commit -m Delete"), "bury it instead");
    store.git("reset -q --hard");
    store.ok("rename gateway gateway-a");
    store.write("knowledge/old/other.md", store.read(OTHER) + "Edited too.\n");
    store.git("rm -q knowledge/other.md");
    store.commit("Move");
}

#[test]
fn a_secret_is_refused_and_never_printed() {
    let store = hooked(CHAIN);
    let token = format!("ghp_{}", "a1B2c3D4e".repeat(4));
    store.file(&format!("deploy body: Log in with {token} first."));
    store.git("add -A");
    let said = store.blocked("commit -m Leak");
    assert_has(&said, "error[secret]");
    assert!(!said.contains(&token[4..]), "{said}");
    assert_has(
        &store.refused(&format!("add fact Login --source s --body {token}")),
        "GitHub token",
    );
}

#[test]
fn the_cache_changes_no_answer() {
    let store = hooked(CHAIN);
    store.write("pay.rs", "const RETRIES: u32 = 3;\n");
    store.ok("amend other --anchor pay.rs --why Anchor");
    store.commit("Anchor");
    let steps: [(&str, &str, &[&str]); 2] = [
        ("notes.txt", "Notes", &[]),
        ("pay.rs", "const RETRIES: u32 = 4;\n", &["warning code-changed other.md"]),
    ];
    for (path, text, expected) in steps {
        store.write(path, text);
        store.git("add -A");
        assert_eq!(store.findings("lint --staged"), expected);
        let cold = store.run_with("lint --staged", "STRATA_NO_CACHE", "1");
        assert_eq!(cold.expect(0).stdout, store.ok("lint --staged"));
    }
}

#[test]
fn ci_formats_give_paths_from_the_top_of_the_repository() {
    let store = hooked("");
    store.write("app/strata.toml", "format = 1\n");
    store.write(
        "app/knowledge/a, 100%.md",
        &crate::story::files("entry depends_on: [\"x%0A\"]")[0].1,
    );
    let github = store.run("-C app lint --format github").expect(1).stdout;
    assert!(
        github.lines().all(|line| line.contains(" file=app/knowledge/a%2C 100%25.md,line=7,")),
        "{github}"
    );
    assert_has(&github, "x%250A");

    let sarif = store.run("-C app lint --format sarif").expect(1).stdout;
    let sarif: serde_json::Value = serde_json::from_str(&sarif).unwrap();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        result["ruleId"]
    );
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "app/knowledge/a%2C%20100%25.md");
    assert_eq!((&result["level"], &place["region"]["startLine"]), (&"error".into(), &7.into()));
}

#[test]
fn a_built_skill_is_checked_as_it_is_staged() {
    let store = hooked("host\n deploy type: procedure; depends_on: host; body: Run make.");
    (1..=2).for_each(|run| drop(store.ok(&format!("skill prove deploy --evidence run-{run}"))));
    store.ok("skill build");
    store.commit("Skill");
    store.ok("disprove host --why Gone");
    store.git("add knowledge");
    assert_eq!(store.findings("lint --staged"), ["warning stale-skill SKILL.md"]);
    store.git("commit -m 'Without the skill'");
    assert_eq!(store.findings("lint --rev HEAD"), ["warning stale-skill SKILL.md"]);
    assert!(store.findings("lint --rev HEAD~").is_empty());

    store.file("unrelated");
    store.git("add knowledge");
    assert!(store.findings("lint --staged").is_empty(), "an old fault is left unsaid");
    store.commit("With the skill");
    store.git("checkout HEAD~2 -- .agents");
    assert_eq!(store.findings("lint --staged"), ["warning stale-skill SKILL.md"]);
}

/// As on a system that hides Git's command line: the check runs apart from Git, with its variables.
#[test]
fn an_amendment_is_known_by_what_git_exports() {
    let store = hooked(CHAIN);
    store.file("draft");
    store.git("add -A");
    store.git("commit -m Draft --date 2020-01-02T03:04:05+05:30");
    store.git("rm -q knowledge/draft.md");
    store.script(".git/hooks/pre-commit", "#!/bin/sh\nexport -p > ../exported\nexit 1\n");
    for (commit, code) in [("commit -m Further", 1), ("commit --amend --no-edit", 0)] {
        store.blocked(commit);
        store.shell(". ../exported; strata lint --staged").expect(code);
    }
}
