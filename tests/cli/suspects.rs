//! `strata audit --since`: the passages that a change may have made false.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has, column};

const SETTINGS: &str = "refresh_interval = 30\nupload_limit = 500\ncolour_theme = \"amber\"\n";
const GUIDE: &str = "# Guide\n\nThe refresh interval is\n30 seconds.\n\n\
                     - The upload limit is 500 files.\n- The colour theme is amber.\n";

/// A repository whose guide is right, with the tag `start`.
pub fn dashboard() -> Sandbox {
    let dashboard = Sandbox::repository();
    dashboard.write("settings.toml", SETTINGS);
    dashboard.write("guide.md", GUIDE);
    dashboard.commit("Start");
    dashboard.git("tag start");
    dashboard
}

fn suspects(dashboard: &Sandbox, arguments: &str) -> Value {
    dashboard.json(&format!("audit {arguments}"))["suspects"].take()
}

/// Each suspect since `start`, as "path:line-end_line", in the order of those.
fn places(dashboard: &Sandbox, arguments: &str) -> Vec<String> {
    let place =
        |it: &Value| format!("{}:{}-{}", it["path"].as_str().unwrap(), it["line"], it["end_line"]);
    let suspects = suspects(dashboard, &format!("--since start {arguments}"));
    let mut places: Vec<String> = suspects.as_array().unwrap().iter().map(place).collect();
    places.sort();
    places
}

#[test]
fn a_change_gives_the_passage_that_it_bears_on_and_fails_no_check() {
    let dashboard = dashboard();
    dashboard.edit("settings.toml", "30", "5");
    assert_eq!(places(&dashboard, ""), ["guide.md:3-4"]);
    let suspect = suspects(&dashboard, "--since start")[0].take();
    assert_eq!(suspect["text"], "The refresh interval is\n30 seconds.");
    assert_eq!(suspect["commit"], Value::Null);
    assert_eq!(suspect["evidence"][0]["path"], "settings.toml");
    let diff = suspect["evidence"][0]["diff"].as_str().unwrap();
    assert_has(diff, "-refresh_interval = 30\n+refresh_interval = 5\n");

    dashboard.commit("Be quicker");
    let shown = dashboard.ok("audit --since start");
    assert_has(&shown, "guide.md:3  may no longer hold\n  > The refresh interval is\n");
    assert_has(&shown, "Be quicker\n    -refresh_interval = 30\n");
    assert_has(&shown, "1 suspect to read.");
    for arguments in ["", "--since HEAD", "--since start --limit 0"] {
        assert_eq!(suspects(&dashboard, arguments), serde_json::json!([]), "{arguments}");
    }
}

#[test]
fn tests_moved_lines_and_changes_that_were_undone_give_none() {
    let dashboard = dashboard();
    dashboard.write("tests/settings.toml", SETTINGS);
    dashboard.edit("settings.toml", "30", "5");
    dashboard.commit("Try something");
    dashboard.write("settings.toml", SETTINGS);
    dashboard.git("rm -q tests/settings.toml");
    dashboard.commit("Take it back");
    assert_eq!(places(&dashboard, ""), [""; 0]);

    dashboard.write("settings.toml", Vec::from_iter(SETTINGS.lines().rev()).join("\n"));
    assert_eq!(suspects(&dashboard, "--since HEAD"), serde_json::json!([]));
}

#[test]
fn a_file_that_only_moved_gives_no_passage_that_tells_what_it_does() {
    let dashboard = dashboard();
    dashboard.write("app/refresh_interval.py", "wait()\n");
    dashboard.commit("Wait");
    dashboard.git("mv app lib");
    assert_eq!(suspects(&dashboard, "--since HEAD"), serde_json::json!([]));
    dashboard.git("rm -rqf lib");
    assert_eq!(suspects(&dashboard, "--since HEAD")[0]["line"], 3);
}

#[test]
fn over_a_range_each_change_is_weighed_against_the_passages_that_are_older() {
    let dashboard = dashboard();
    for (old, new) in [("30", "5"), ("500", "900"), ("amber", "teal")] {
        dashboard.edit("settings.toml", old, new);
        dashboard.commit(&format!("Take {new}"));
    }
    assert_eq!(places(&dashboard, ""), ["guide.md:3-4", "guide.md:6-6", "guide.md:7-7"]);
    assert_eq!(places(&dashboard, "--limit 2").len(), 2);

    // One is put right, and one is only wrapped anew.
    dashboard.edit("guide.md", "500", "900");
    dashboard.edit("guide.md", "is\n30", "is 30");
    dashboard.write("new.md", "The colour theme is not amber.\n");
    dashboard.commit("Look over the docs");
    dashboard.git("mv guide.md manual.md");
    assert_eq!(places(&dashboard, ""), ["manual.md:3-3", "manual.md:6-6"]);
    assert_eq!(places(&dashboard, "new.md"), [""; 0]);
    let subjects = column(&suspects(&dashboard, "--since start"), "subject").to_string();
    assert!(subjects.contains("Take 5") && subjects.contains("Take teal"), "{subjects}");
}

#[test]
fn a_finding_is_not_a_suspect_too() {
    let dashboard = dashboard();
    dashboard.write("tools/deploy_site.sh", "rsync -a . host:\n");
    dashboard.write("ship.md", "Run `tools/deploy_site.sh`.\n\nThe deploy site tool uses rsync.\n");
    dashboard.commit("Add a tool");
    dashboard.git("rm -q tools/deploy_site.sh");
    let audited = dashboard.json("audit --since HEAD");
    assert_eq!(column(&audited["findings"], "line"), serde_json::json!([1]));
    assert_eq!(column(&audited["suspects"], "line"), serde_json::json!([3]));
    assert_eq!(audited["suspects"][0]["evidence"][0]["diff"], "(the file was deleted)\n");
}

#[test]
fn a_live_entry_is_watched_without_an_anchor_whatever_its_name() {
    let store = Sandbox::new(
        "upload-plan  title: The upload limit is 500 files\n\
         old-limit  title: The upload limit is 500 parts; status: disproven",
    );
    store.write("settings.toml", SETTINGS);
    store.commit("Start");
    store.edit("settings.toml", "500", "900");
    let paths = column(&suspects(&store, "--since HEAD"), "path");
    assert_eq!(paths, serde_json::json!(["knowledge/upload-plan.md"]));
}

#[test]
fn neither_a_secret_nor_an_ignored_file_is_quoted() {
    let token = ["ghp_", "Zq7Lm2Xv9Rt4Kp8Wn3Bc6Hd1Fg5Js0Ya2Ue4"].concat();
    let dashboard = dashboard();
    dashboard.write("settings.toml", format!("token = \"{token}\"\n{SETTINGS}"));
    dashboard.edit("guide.md", "seconds", &format!("seconds with {token}"));
    dashboard.commit("Add a token");
    dashboard.edit("settings.toml", "30", "5");
    let shown = dashboard.ok("audit --since HEAD");
    assert_eq!(shown.matches("[redacted GitHub token]").count(), 2, "{shown}");

    dashboard.write(".gitignore", "settings.toml\n");
    let shown = dashboard.ok("audit --since HEAD --all");
    assert_has(&shown, "(not shown, because Git ignores settings.toml)");
    assert!(!shown.contains("refresh_interval"), "{shown}");
}

#[test]
fn suspects_have_at_most_120_lines_in_all() {
    let dashboard = dashboard();
    let passage = "The refresh interval is 30 seconds.\n".repeat(11) + "\n";
    dashboard.write("guide.md", passage.repeat(20));
    dashboard.commit("Say it again");
    dashboard.edit("settings.toml", "30", "5");
    assert_eq!(suspects(&dashboard, "--since HEAD --limit 20").as_array().unwrap().len(), 10);
}

#[test]
fn a_value_that_is_gone_gives_the_passage_that_quotes_it_however_common_its_word() {
    let dashboard = Sandbox::repository();
    let pages: String = (0..40).map(|nth| format!("Panel {nth} can show json.\n\n")).collect();
    dashboard.write("guide.md", format!("The default is `json`.\n\n{pages}"));
    dashboard.write("main.js", "const format = chosen || 'json'\n");
    dashboard.commit("Start");
    dashboard.git("tag start");
    dashboard.edit("main.js", "'json'", "'table'");
    assert_eq!(places(&dashboard, ""), ["guide.md:1-1"]);
}
