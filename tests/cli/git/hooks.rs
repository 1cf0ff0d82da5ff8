//! Installing beside other hooks and their managers, and what the hooks then do.

use std::fs;

use super::{BROKEN, CHAIN, hooked};
use crate::sandbox::{Output, Sandbox, assert_has};

impl Sandbox {
    pub fn script(&self, path: &str, text: &str) {
        self.write(path, text);
        Output::of(self.command("chmod").args(["+x", path]), "").expect(0);
    }

    /// Runs `git` with a PATH that has no `strata`.
    pub(super) fn git_alone(&self, arguments: &str) -> Output {
        let inherited = std::env::var_os("PATH").unwrap();
        let folders =
            std::env::split_paths(&inherited).filter(|folder| !folder.join("strata").exists());
        Output::of(
            self.command("git")
                .args(arguments.split(' '))
                .env("PATH", std::env::join_paths(folders).unwrap()),
            "",
        )
    }

    #[track_caller]
    fn assert_checks_commits(&self) {
        self.write("knowledge/broken.md", BROKEN);
        self.git("add -A");
        assert_has(&self.blocked("commit -m Broken"), "unknown-status");
        self.git("rm -qf knowledge/broken.md");
    }
}

#[test]
fn an_existing_hook_keeps_every_line_and_is_restored() {
    let shell = "#!/bin/sh\necho ran >> ../ran\nexit 0\n";
    let awk = "#!/usr/bin/awk -f\nBEGIN { print \"ran\" >> \"../ran\" }\n";
    for theirs in [shell, awk] {
        let store = Sandbox::new(CHAIN);
        store.script(".git/hooks/pre-commit", theirs);
        store.ok("hooks install");
        let installed = store.read(".git/hooks/pre-commit");
        assert_has(&store.ok("hooks install"), "in place");
        assert_eq!(store.read(".git/hooks/pre-commit"), installed);

        store.assert_checks_commits();
        store.commit("Good");
        assert_eq!(store.read("../ran"), "ran\n");

        store.ok("hooks uninstall");
        assert_eq!(store.read(".git/hooks/pre-commit"), theirs);
        assert!(!store.path(".git/hooks/post-commit").exists());
        assert_eq!(store.try_git("config merge.strata.driver").code, 1);
    }
}

#[cfg(unix)]
#[test]
fn a_hook_that_is_a_link_is_not_written_through() {
    let store = Sandbox::new(CHAIN);
    store.script("check.sh", "#!/bin/sh\necho theirs >&2; exit 1\n");
    fs::create_dir_all(store.path(".git/hooks")).unwrap();
    std::os::unix::fs::symlink("../../check.sh", store.path(".git/hooks/pre-commit")).unwrap();
    store.ok("hooks install");
    assert!(!store.read("check.sh").contains("strata"));
    store.git("add -A");
    assert_has(&store.blocked("commit -m Good"), "theirs");
}

#[cfg(unix)]
#[test]
fn a_hook_that_goes_by_its_own_name_is_left_in_place_with_advice() {
    let by_shell = "#!/bin/sh\ncase $(basename \"$0\") in pre-commit) echo theirs; exit 1;; esac\n";
    let store = Sandbox::new(CHAIN);
    store.script("hook", by_shell);
    fs::create_dir_all(store.path(".git/hooks")).unwrap();
    std::os::unix::fs::symlink("../../hook", store.path(".git/hooks/pre-commit")).unwrap();
    let advice = store.json("hooks install")["advice"][".git/hooks/pre-commit"][0].take();
    store.git("add -A");
    assert_has(&store.blocked("commit -m Good"), "theirs");
    assert_has(&store.run("doctor").expect(1).stdout, "pre-commit");

    store.write("hook", format!("#!/bin/sh\n{}\n# $0\n", advice.as_str().unwrap()));
    assert!(store.json("hooks install")["advice"][".git/hooks/pre-commit"].is_null());
    store.assert_checks_commits();
}

#[test]
fn so_is_one_that_loads_other_code_or_is_in_two_languages() {
    for theirs in [
        "#!/usr/bin/env python3\nfrom checks import main\nmain()\n",
        "#!/usr/bin/env node\nconst checks = require('./checks');\n",
        "#!/bin/sh\n\"exec\" \"python3\" \"$0\" \"$@\"\nprint('theirs')\n",
    ] {
        let store = Sandbox::new(CHAIN);
        store.script(".git/hooks/pre-commit", theirs);
        assert_has(&store.ok("hooks install"), "strata lint --staged");
        assert_eq!(store.read(".git/hooks/pre-commit"), theirs);
    }
}

#[test]
fn the_block_is_taken_out_wherever_it_was_moved() {
    let store = hooked(CHAIN);
    let ours = store.read(".git/hooks/pre-commit");
    let block = ours.strip_prefix("#!/bin/sh\n").unwrap();
    let indented: String = block.lines().map(|line| format!("  {line}\n")).collect();
    store.script(".git/hooks/pre-commit.legacy", &ours);
    store.script(".git/hooks/pre-commit.d/strata", &format!("{ours}echo mine\n"));
    store.script("tools/check", &format!("#!/bin/sh\nif true; then\n{indented}fi\n"));
    store.write("notes.txt", block);

    store.ok("hooks uninstall");
    assert_eq!(store.read(".git/hooks/pre-commit.legacy"), "#!/bin/sh\n");
    assert_eq!(store.read(".git/hooks/pre-commit.d/strata"), "#!/bin/sh\necho mine\n");
    assert_eq!(store.read("tools/check"), "#!/bin/sh\nif true; then\n:\nfi\n");
    assert_eq!(store.read("notes.txt"), block);
}

#[test]
fn hooks_go_where_git_looks_and_serve_a_project_in_a_subfolder() {
    let store = Sandbox::repository();
    store.git("config core.hooksPath tools/hooks");
    store.write("my app/README.md", "App");
    store.ok("-C 'my app' init");
    store.commit("Start");
    assert!(
        store.path("tools/hooks/pre-commit").exists() && store.path("my app/BRIEFING.md").exists()
    );
    store.write("my app/knowledge/broken.md", BROKEN);
    store.git("add -A");
    assert_has(&store.blocked("commit -m Broken"), "unknown-status");
}

#[test]
fn a_manager_is_told_what_to_add_and_its_files_are_left_alone() {
    let managers = [
        (".husky/_/pre-commit", "#!/bin/sh\n. h\n", ".husky/pre-commit"),
        (".git/hooks/pre-commit", "#!/bin/sh\ncall_lefthook run pre-commit\n", "lefthook.yml"),
        (
            ".git/hooks/pre-commit",
            "#!/bin/sh\n# File generated by pre-commit\n",
            ".pre-commit-config.yaml",
        ),
    ];
    for (hook, text, file) in managers {
        let store = Sandbox::new(CHAIN);
        store.git(&format!("config core.hooksPath {}", hook.trim_end_matches("/pre-commit")));
        store.script(hook, text);
        let advice = store.json("hooks install")["advice"][file][0].as_str().unwrap().to_owned();
        assert_has(&advice, "strata lint --staged");
        assert_eq!(store.read(hook), text);
        store.write(file, advice);
        assert!(store.json("hooks install")["advice"][file].is_null());
    }
}

#[test]
fn a_dry_run_and_no_hooks_install_none() {
    let store = Sandbox::new(CHAIN);
    assert_has(&store.ok("hooks install --dry-run"), "Would install 8");
    assert_eq!(store.try_git("config merge.strata.driver").code, 1);
    store.ok("init --no-hooks");
    assert!(!store.path(".git/hooks/pre-commit").exists());
}

#[test]
fn with_no_strata_on_the_path_a_commit_gets_a_hint() {
    let store = hooked(CHAIN);
    store.file("other body: More");
    assert_has(
        &store.git_alone("commit -a -m More").expect(0).stderr,
        "hint: strata is not on the PATH",
    );
}

#[test]
fn the_briefing_follows_commit_checkout_merge_and_rebase() {
    let store = hooked(CHAIN);
    let briefed =
        || ["ours", "theirs"].map(|id| store.read("BRIEFING.md").contains(&format!("only-{id}")));
    store.diverge(|| store.file("only-ours"), || store.file("only-theirs"));
    assert_eq!(briefed(), [true, false]);
    store.git("checkout -q side");
    assert_eq!(briefed(), [false, true]);
    store.git("rebase main");
    assert_eq!(briefed(), [true, true]);
    store.git("checkout -q main");
    store.git("merge side");
    assert_eq!(briefed(), [true, true]);

    fs::remove_file(store.path("BRIEFING.md")).unwrap();
    store.git("commit --allow-empty -m Nothing");
    assert_eq!(briefed(), [true, true]);
    store.write("strata.toml", "not TOML");
    store.git("checkout -q -b with-a-broken-config");
}

#[test]
fn no_rebase_leaves_a_buried_claim_live_in_the_briefing() {
    let store = hooked("sky  title: The sky is green");
    let is_live = || store.read("BRIEFING.md").contains("`sky` [settled");
    let commit = |file: &str, text: &str| {
        store.write(file, text);
        store.commit(text);
    };
    store.git("branch upstream");
    commit("first", "First");
    assert!(is_live());

    // Git takes the burial back out of its stash only after the rebase's last hook.
    store.ok("disprove sky --why Looked");
    store.git("rebase -q --autostash --force-rebase upstream");
    assert_has(&store.read("BRIEFING.md"), "`sky` [disproven");

    store.commit("Bury");
    commit("shared", "Ours");
    commit("last", "Last");
    store.git("checkout -q upstream");
    commit("shared", "Theirs");
    store.git("checkout -q main");
    store.try_git("rebase upstream").expect(1);
    assert_has(&store.read("BRIEFING.md"), "A rebase is under way");
    store.git("rebase --abort");
    assert_has(&store.read("BRIEFING.md"), "`sky` [disproven");
    assert!(!store.path(".strata/typed-into-briefing.md").exists());
}

#[test]
fn doctor_gives_a_remedy_that_works() {
    let store = Sandbox::new("pay anchors: [pay.rs]");
    store.write("pay.rs", "fn pay() {}\n");
    let unwell = || {
        let checks = store.json("doctor")["checks"].as_array().unwrap().clone();
        let unwell = checks.into_iter().filter(|check| check["status"] != "ok");
        unwell
            .inspect(|check| assert!(check["help"].is_string()))
            .map(|check| check["check"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(unwell(), ["anchors", "git", "hooks", "merge", "briefing"]);
    store.run("doctor").expect(1);
    store.ok("init");
    store.ok("sweep --pin");
    store.commit("Start");
    assert!(unwell().is_empty());

    store.write(".git/strata/entries", "torn");
    store.ok("doctor");
    let no_path = store.run_with("doctor", "PATH", "");
    assert_has(&no_path.expect(1).stdout, "strata is not on the PATH");
    store.write("strata.toml", "format = 1\nstor = 'x'\n");
    assert_has(&store.run("doctor").expect(1).stdout, "strata.toml:2");
}

#[test]
fn uninstalling_leaves_a_driver_in_the_users_own_config() {
    let store = hooked(CHAIN);
    store.git("config --remove-section merge.strata");
    store.git("config --global merge.strata.driver theirs");
    store.ok("hooks uninstall");
    assert_eq!(store.git("config merge.strata.driver"), "theirs\n");
}
