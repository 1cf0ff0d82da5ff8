//! `audit --since REV --judge`: the suspects that a judge finds false.

use serde_json::{Value, json};

use crate::judge::{JUDGE, give_a_judge};
use crate::sandbox::{Sandbox, assert_has, column};

/// Three suspects, of which the judge finds the first false, the second true and the third unclear.
pub fn changed_dashboard() -> Sandbox {
    let dashboard = crate::suspects::dashboard();
    give_a_judge(&dashboard);
    let settings = "refresh_interval = 5\nupload_limit = 5_00\ncolour_theme = \"gold\"\n";
    dashboard.write("settings.toml", settings);
    dashboard.commit("Tune");
    dashboard
}

fn audit(dashboard: &Sandbox, options: &str) -> String {
    dashboard.run(&format!("audit --since start {JUDGE} {options}")).expect(1).stdout
}

#[test]
fn a_false_suspect_becomes_a_finding_that_no_fix_writes() {
    let dashboard = changed_dashboard();
    let before = dashboard.tree();
    let report: Value = serde_json::from_str(&audit(&dashboard, "--fix --format json")).unwrap();
    assert!(dashboard.tree() == before);
    assert_eq!(column(&report["findings"], "kind"), json!(["contradicted"]));
    let finding = &report["findings"][0];
    assert_eq!((&finding["line"], &finding["end_line"]), (&json!(4), &json!(4)));
    assert_eq!(
        (&finding["text"], &finding["wording"]),
        (&json!("30 seconds."), &json!("5 seconds."))
    );
    assert_eq!((&finding["why"], &finding["fixable"]), (&json!("By the diff."), &json!(false)));
    assert_has(finding["evidence"][0]["diff"].as_str().unwrap(), "+refresh_interval = 5");
    assert_eq!(report["suspects"].as_array().unwrap().len(), 2);
    assert_has(&dashboard.read("../prompts"), "guide.md > Guide");

    let text = audit(&dashboard, "");
    for part in ["contradicted: By the diff.", "suggest > 5 seconds.", "the judge is unsure"] {
        assert_has(&text, part);
    }
    assert_has(&text, "The judge cleared 1 suspect. 1 suspect to read.");
    let github = audit(&dashboard, "--format github");
    assert_has(
        &github,
        "::error file=guide.md,line=4,endLine=4,title=strata (contradicted)::By the",
    );
    assert!(github.ends_with("%0Asuggestion:%0A5 seconds.\n") && github.lines().count() == 1);
    let sarif: Value = serde_json::from_str(&audit(&dashboard, "--format sarif")).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    let replacement = &result["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert_eq!(replacement["insertedContent"]["text"], "5 seconds.");
    assert!(result["ruleIndex"].is_number());
    assert_eq!(dashboard.read("../prompts").matches("# Your answers").count(), 1);
}

#[test]
fn a_judge_that_fails_finds_nothing_and_says_so() {
    let dashboard = changed_dashboard();
    let output = dashboard.run("audit --since start --judge=false").expect(0);
    assert_has(&output.stdout, "3 suspects to read.");
    assert_has(&output.stderr, "`false` failed");
    let in_ci = dashboard.run("audit --since start --judge=false --format github").expect(0);
    assert_has(&in_ci.stdout, "::warning title=strata::the judge left something unanswered");
    assert_has(&dashboard.refused("audit --since start --judge"), "there is no judge");
    assert_has(&dashboard.run("audit --judge=false").expect(2).stderr, "--since");
}

#[test]
fn an_agent_that_is_not_installed_is_an_error() {
    let dashboard = changed_dashboard();
    let empty = dashboard.path("../no-programs").display().to_string();
    let output = dashboard.run_with("audit --since start --judge=claude", "PATH", &empty).expect(2);
    assert_has(&output.stderr, "`claude` is not on the PATH");
}

#[test]
fn a_verdict_is_dropped_if_the_code_changes_while_it_is_judged() {
    let dashboard = changed_dashboard();
    let judge = "'--judge=git checkout -q start settings.toml && sh ../judge.sh'";
    let report = dashboard.json(&format!("audit --since start {judge}"));
    assert_eq!(report["findings"], json!([]));
    assert_has(report["suspects"][0]["judge"]["why"].as_str().unwrap(), "changed while");
}
