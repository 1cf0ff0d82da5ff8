//! The scripts of the GitHub Action, run as a runner would run them, and the archive that they install.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::{Output, STRATA, Sandbox, assert_has};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const VERSION: &str = env!("CARGO_PKG_VERSION");
const PULL_REQUEST: (&str, &str) = ("GITHUB_BASE_REF", "main");

fn script(name: &str) -> PathBuf {
    Path::new(CHECKOUT).join(".github").join(name)
}

/// Commits the project as `origin/main`, with a document that names a script, and starts a branch.
fn start_branch(project: &Sandbox) {
    project.write("scripts/deploy.sh", "rsync -a site/ host:\n");
    project.write("AGENTS.md", "Ship with `scripts/deploy.sh`.\n");
    project.commit("Start");
    project.git("update-ref refs/remotes/origin/main HEAD");
    project.git("switch -q -c change");
}

fn branch_of_a_store() -> Sandbox {
    let project = Sandbox::new("gateway\n retry depends_on: [gateway]");
    start_branch(&project);
    project
}

fn outdate_the_document(project: &Sandbox) {
    project.git("mv scripts/deploy.sh scripts/ship.sh");
    project.commit("Rename the script");
}

/// Runs the checks, and gives their output and the job's summary.
fn check(project: &Sandbox, variables: &[(&str, &str)]) -> (Output, String) {
    let summary = project.home.path().join("summary.md");
    fs::write(&summary, "").unwrap();
    let mut shell = project.command("sh");
    shell.arg(script("action/check.sh"));
    shell.env("GITHUB_STEP_SUMMARY", &summary).envs(variables.iter().copied());
    let output = Output::of(&mut shell, "");
    (output, fs::read_to_string(&summary).unwrap())
}

#[test]
fn each_check_reports_though_an_earlier_one_failed() {
    let project = branch_of_a_store();
    project.ok("disprove gateway --why 'Fees rose'");
    project.write("knowledge/broken.md", "---\ntype: [\n---\n");
    outdate_the_document(&project);

    let (output, summary) = check(&project, &[PULL_REQUEST]);
    let log = output.expect(1).stdout;
    assert_has(&log, "::error file=AGENTS.md,line=1,");
    assert_has(&log, "::error file=knowledge/broken.md,");
    // GitHub would not show it after ten others.
    assert_has(log.lines().find(|line| line.starts_with("::error")).unwrap(), "strata (gate)::");
    assert_has(&summary, "| retry |");
    assert_has(&summary, "Fees rose");
    assert!(!log.contains("Fees rose"), "{log}");

    for (only, annotation) in [("audit", "AGENTS.md"), ("lint", "broken.md"), ("gate", "(gate)")] {
        let log = check(&project, &[PULL_REQUEST, ("INPUT_CHECKS", only)]).0.expect(1).stdout;
        let mut errors = log.lines().filter(|line| line.starts_with("::error"));
        assert_has(&log, annotation);
        assert!(errors.all(|line| line.contains(annotation)), "{log}");
    }
}

#[test]
fn the_judge_is_the_workflows_and_never_the_branchs() {
    let project = crate::judge_of_docs::changed_dashboard();
    project.write("strata.toml", "[judge]\ncommand = 'touch ran'\n");
    let job = [("INPUT_SINCE", "start"), ("INPUT_CHECKS", "audit"), ("STRATA_TRUST", "1")];
    check(&project, &job).0.expect(0);
    let with_judge = [&job[..], &[("INPUT_JUDGE", "sh ../judge.sh")]].concat();
    assert_has(&check(&project, &with_judge).0.expect(1).stdout, "suggestion:%0A5 seconds.");
    assert!(!project.path("ran").exists());
    assert_has(&check(&project, &with_judge[1..]).0.expect(0).stdout, "The judge is not asked");
}

#[test]
fn a_judgment_opens_the_gate() {
    let project = branch_of_a_store();
    project.ok("supersede gateway --id new-gateway --title New --source Email --why Moved");
    project.commit("Change the gateway");
    check(&project, &[PULL_REQUEST]).0.expect(1);

    project.ok("review retry --holds --why 'The new one allows it too'");
    project.commit("Judge the retries");
    check(&project, &[PULL_REQUEST, ("INPUT_CHECKS", "audit, lint\ngate\n")]).0.expect(0);
}

#[test]
fn what_the_base_already_had_fails_no_pull_request() {
    let project = branch_of_a_store();
    project.ok("disprove gateway --why No");
    outdate_the_document(&project);
    project.git("update-ref refs/remotes/origin/main HEAD");
    project.write("notes.txt", "Something unrelated\n");
    project.commit("Add a note");

    let (output, summary) = check(&project, &[PULL_REQUEST]);
    output.expect(0);
    assert_has(&summary, "nothing up for review");

    // The input is preferred to the base of the pull request.
    check(&project, &[PULL_REQUEST, ("INPUT_SINCE", "main")]).0.expect(1);

    let (output, summary) = check(&project, &[]);
    let log = output.expect(1).stdout;
    assert_has(&log, "::error file=AGENTS.md,");
    assert_has(&log, "The gate is skipped");
    assert_eq!(summary, "");
}

#[test]
fn a_repository_with_no_store_is_only_audited() {
    let project = Sandbox::repository();
    start_branch(&project);
    assert_has(&check(&project, &[PULL_REQUEST]).0.expect(0).stdout, "only the audit runs");

    outdate_the_document(&project);
    check(&project, &[PULL_REQUEST]).0.expect(1);
    let output = check(&project, &[PULL_REQUEST, ("INPUT_CHECKS", "lint audit")]).0.expect(2);
    assert_has(&output.stderr, "there is no strata.toml");
}

#[test]
fn a_shallow_clone_is_refused_where_history_is_read() {
    let mut project = branch_of_a_store();
    outdate_the_document(&project);
    project.git("clone -q --no-local --depth 1 . ../shallow");
    project.root = project.root.with_file_name("shallow");

    assert_has(&check(&project, &[PULL_REQUEST]).0.expect(2).stdout, "fetch-depth: 0");
    check(&project, &[PULL_REQUEST, ("INPUT_CHECKS", "lint")]).0.expect(0);
}

#[test]
fn inputs_and_branch_names_stay_text() {
    let project = branch_of_a_store();
    let before = project.tree();

    let branch = "a$(touch${IFS}made);`touch${IFS}made`\"";
    project.git(&format!("update-ref refs/remotes/origin/{branch} HEAD"));
    check(&project, &[("GITHUB_BASE_REF", branch)]).0.expect(0);

    for since in ["main --fix", "--fix", "*", "$(touch made)"] {
        let output = check(&project, &[("INPUT_SINCE", since)]).0.expect(2);
        assert_has(&output.stderr, &format!("`{since}`"));
    }
    for checks in ["*", "audits", "$(pwd)"] {
        let output = check(&project, &[("INPUT_CHECKS", checks)]).0.expect(2);
        assert_has(&output.stdout, &format!("no check called '{checks}'"));
    }
    assert!(project.tree() == before);
}

#[test]
fn no_expression_is_written_into_a_command() {
    let text = fs::read_to_string(Path::new(CHECKOUT).join("action.yml")).unwrap();
    let action: serde_yaml::Value = serde_yaml::from_str(&text).unwrap();
    for step in action["runs"]["steps"].as_sequence().unwrap() {
        let command = step["run"].as_str().unwrap();
        assert!(!command.contains("${{"), "{command}");
    }
}

#[test]
fn a_strata_on_the_path_is_used_as_it_is() {
    let project = Sandbox::empty();
    let output = Output::of(project.command("sh").arg(script("action/install.sh")), "");
    assert_has(&output.expect(0).stdout, &format!("Using the strata {VERSION} on the PATH"));
}

/// A template of Cargo.toml, filled in as cargo-binstall documents.
fn binstall_template(key: &str, repository: &Path, target: &str) -> String {
    let text = fs::read_to_string(Path::new(CHECKOUT).join("Cargo.toml")).unwrap();
    let manifest: toml::Table = toml::from_str(&text).unwrap();
    let template = manifest["package"]["metadata"]["binstall"][key].as_str().unwrap();
    template
        .replace("{ repo }", repository.to_str().unwrap())
        .replace("{ version }", VERSION)
        .replace("{ target }", target)
        .replace("{ bin }", "strata")
        .replace("{ binary-ext }", "")
}

#[test]
#[ignore = "needs curl, tar and gzip"]
fn the_action_and_binstall_find_the_program_in_a_packed_release() {
    let runner = Sandbox::empty();
    let target = "x86_64-unknown-linux-gnu";
    let repository = runner.path("team/strata");
    let release = repository.join(format!("releases/download/v{VERSION}"));
    let added_paths = runner.path("added-paths");

    // The PATH has the system's tools, and no `strata`.
    let install = || {
        let mut shell = runner.command("sh");
        shell.arg(script("action/install.sh")).env("PATH", "/usr/bin:/bin");
        shell.env("RUNNER_OS", "Linux").env("RUNNER_ARCH", "X64").env("RUNNER_TEMP", &runner.root);
        shell.env("GITHUB_ACTION_PATH", CHECKOUT).env("GITHUB_PATH", &added_paths);
        shell.env("GITHUB_SERVER_URL", format!("file://{}", runner.root.display()));
        Output::of(shell.env("ACTION_REPOSITORY", "team/strata"), "")
    };
    assert_has(&install().expect(2).stdout, "could not be downloaded");

    Output::of(runner.command("sh").arg(script("pack.sh")).arg(target).arg(&release), "").expect(0);
    fs::write(release.join("SHA256SUMS"), "").unwrap();
    assert_has(&install().expect(2).stdout, "does not match");
    assert!(!added_paths.exists());

    let mut shell = runner.command("sh");
    shell.current_dir(&release).args(["-c", "sha256sum strata-* > SHA256SUMS"]);
    Output::of(&mut shell, "").expect(0);
    install().expect(0);
    let installed = Path::new(runner.read("added-paths").trim_end()).join("strata");
    let version = |program: &str| Output::of(runner.command(program).arg("--version"), "").stdout;
    assert_eq!(version(installed.to_str().unwrap()), version(STRATA));

    assert!(Path::new(&binstall_template("pkg-url", &repository, target)).is_file());
    let unpacked = runner.path("strata");
    assert_eq!(unpacked.join(binstall_template("bin-dir", &repository, target)), installed);
}
