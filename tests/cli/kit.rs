//! What `init` installs does what it says.

use crate::sandbox::{Sandbox, assert_has};

#[cfg(unix)]
#[test]
fn the_commands_of_the_kits_page_run_in_order() {
    let store = Sandbox::repository();
    store.ok("init");
    let page = store.read("knowledge/README.md");
    let commands: Vec<_> = page.lines().filter(|line| line.starts_with("strata ")).collect();
    let output = store.shell(&format!("set -e\n{}", commands.join("\n"))).expect(0);
    assert_has(&output.stdout, "Flagged 1 entry for review: retry");
    assert!(store.flagged().is_empty());
}

#[test]
fn every_template_is_a_clean_entry_once_it_is_dated() {
    let store = Sandbox::repository();
    store.ok("init");
    for template in std::fs::read_dir(store.path("knowledge/.templates")).unwrap().flatten() {
        let entry =
            std::fs::read_to_string(template.path()).unwrap().replace("YYYY-MM-DD", "2026-01-01");
        store.write(&format!("knowledge/{}", template.file_name().display()), entry);
    }
    let report = store.json("lint");
    assert_eq!(report["entries"], 14);
    assert_eq!(report["diagnostics"], serde_json::json!([]));
}

#[test]
fn init_says_what_a_repository_has_and_three_things_to_do_next() {
    let project = Sandbox::repository();
    project.write("AGENTS.md", "Ship with `scripts/up.sh`.\n");
    project.write("README.md", "# Shop\n");
    project.write("docs/adr/0001-queue.md", "# Queue\n\nStatus: Accepted\n");
    project.write("scripts/up.sh", "true\n");
    project.commit("Start");
    project.git("rm -q scripts/up.sh");
    project.commit("Remove");

    let said = project.ok("init");
    assert_has(&said, "Found instructions for agents (AGENTS.md), 1 decision record, 1 document.");
    let steps: Vec<_> = said.split("Next:\n").nth(1).unwrap().lines().take(3).collect();
    assert_has(steps[0], "strata audit shows 1 place");
    assert_has(steps[1], "strata ingest adr docs/adr --save");
    assert_has(steps[2], "knowledge/.skills/strata-seed/SKILL.md");
    assert!(!project.ok("init").contains("Next:"));
}

#[test]
fn the_seeding_skills_example_is_accepted_as_one_batch() {
    let project = Sandbox::repository();
    project.ok("init");
    project.write("src/money.rs", "struct Cents(u64);\n");
    project.write("src/tax.rs", "fn total() {}\n");
    let skill = project.read("knowledge/.skills/strata-seed/SKILL.md");
    let claims: Vec<_> = skill.lines().filter(|line| line.starts_with("{\"id\"")).collect();
    project.write("../claims.jsonl", claims.join("\n"));
    project.ok("inbox propose ../claims.jsonl --by agent");
    project.ok("inbox accept --all");
    assert_eq!(project.json("show round-once")["depends_on"][0], "whole-cents");
}
