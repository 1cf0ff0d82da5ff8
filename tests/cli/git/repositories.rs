//! Odd repositories either work, or get a message that names the cause.

use super::{BROKEN, CHAIN, hooked};
use crate::sandbox::{Sandbox, assert_has, ids};

#[test]
fn with_no_repository_the_files_are_read_and_the_rest_says_why_not() {
    let store = Sandbox::empty();
    assert_has(&store.run("init").expect(0).stderr, "no hooks were installed");
    store.file(CHAIN);
    store.ok("disprove gateway --why Wrong");
    for command in ["lint --staged", "list --rev HEAD", "impact --since main", "hooks install"] {
        assert_has(&store.refused(command), "is not in a Git repository");
    }
    assert_has(&store.ok("history gateway"), "disprove by tester: Wrong");
    assert_has(&store.ok("review --mine"), "2 entries to review");
}

#[test]
fn the_first_commit_is_checked_and_an_unknown_revision_is_named() {
    let store = Sandbox::new(CHAIN);
    store.ok("init");
    assert_has(&store.refused("list --rev HEAD"), "no commits yet");
    assert_has(&store.ok("history other"), "not committed");
    store.write("knowledge/other.md", BROKEN);
    store.git("add -A");
    store.blocked("commit -m First");
    store.file("other");
    store.commit("First");
    for command in [
        "list --rev=nope",
        "list --rev=--help",
        "impact --since HEAD~5",
        "list --rev HEAD:knowledge",
    ] {
        assert_has(&store.refused(command), "names no commit");
    }
}

#[test]
fn every_format_of_repository_and_index_is_checked_and_read() {
    let formats = [
        "init -q --object-format=sha256",
        "init -q --ref-format=reftable",
        "init -q --separate-git-dir ../elsewhere.git",
        "init -q; config core.splitIndex true",
        "init -q; config feature.manyFiles true",
        "init -q; config core.autocrlf true",
    ];
    for commands in formats {
        let store = Sandbox::empty();
        let made = commands.split(';').all(|command| store.try_git(command).code == 0);
        // Git has had reftable only since 2.45.
        if !made && commands.contains("reftable") {
            continue;
        }
        store.ok("init");
        store.file(&format!("{CHAIN}\n mess status: unheard-of"));
        store.commit_unchecked();
        store.ok("disprove gateway --why No");
        store.commit("Bury");
        store.git("gc -q");
        store.write("knowledge/other.md", BROKEN);
        assert_has(&store.blocked("commit -a -m Broken"), "status: maybe");
        assert_eq!(
            ids(&store.json("impact --since main~")["affected"]),
            ["retry", "runbook"],
            "{commands}"
        );
        assert_eq!(
            store.json("history gateway")["events"].as_array().unwrap().len(),
            2,
            "{commands}"
        );
    }
}

#[test]
fn a_sparse_index_still_has_the_whole_store() {
    let store = hooked("far/premise");
    store.git("sparse-checkout set --sparse-index knowledge/near");
    store.file("near/good depends_on: [premise]");
    store.commit("Good");
    store.file("near/twin id: premise");
    store.git("add -A");
    assert_has(&store.blocked("commit -m Twin"), "duplicate-id");
}

#[test]
fn a_sparse_checkout_of_part_of_the_store_reads_all_of_it() {
    let store =
        hooked("here/old\nhere/use  depends_on: base\naway/base\naway/new  supersedes: old");
    for index in ["--no-sparse-index", "--sparse-index"] {
        store.git(&format!("sparse-checkout set {index} knowledge/here"));
        assert!(!store.path("knowledge/away").exists() && store.flagged().is_empty());
        assert_eq!(store.json("show old")["standing"], "superseded");
        store.ok("lint");
        assert_has(&store.refused("disprove base --why Wrong"), "base.md");
    }
}

#[cfg(unix)]
#[test]
fn an_entry_behind_a_link_is_read_in_the_index_and_in_a_commit() {
    let store = hooked(CHAIN);
    store.write("docs/linked.md", store.read("knowledge/other.md"));
    std::os::unix::fs::symlink("../docs/linked.md", store.path("knowledge/linked.md")).unwrap();
    store.commit("Link");
    assert_eq!(store.json("lint --rev HEAD")["entries"], store.json("lint")["entries"]);
    store.write("docs/linked.md", BROKEN);
    assert_has(&store.blocked("commit -am Broken"), "unknown-status");
}

#[test]
fn a_shallow_clone_is_checked_and_says_what_it_lacks() {
    let mut store = hooked(CHAIN);
    store.diverge(|| drop(store.ok("disprove gateway --why No")), || store.file("more"));
    store.git(&format!(
        "clone -q --depth 1 --no-single-branch 'file://{}' ../shallow",
        store.root.display()
    ));
    store.enter("shallow");
    store.ok("hooks install");
    for command in ["impact --since origin/side", "list --rev HEAD~"] {
        assert_has(&store.refused(command), "git fetch --unshallow");
    }
    assert_has(&store.ok("history gateway"), "shallow");
    assert_has(&store.run("review").expect(0).stderr, "shallow");
    store.write("knowledge/other.md", BROKEN);
    store.blocked("commit -a -m Broken");
}

#[test]
fn a_bare_repository_is_read_by_revision() {
    let mut store = hooked(CHAIN);
    store.git("clone -q --bare . ../bare.git");
    store.enter("bare.git");
    assert_eq!(store.json("lint --rev main")["entries"], 4);
    assert_has(&store.refused("lint --staged"), "bare repository");
}

#[test]
fn a_damaged_index_passes_nothing() {
    let store = hooked(CHAIN);
    store.write(".git/index", "DIRC, and then nothing that an index has in it");
    assert_has(&store.refused("lint --staged"), "cannot read the index");
}

#[cfg(unix)]
#[test]
fn a_store_behind_a_link_is_checked() {
    let store = hooked(CHAIN);
    store.git("mv knowledge notes");
    std::os::unix::fs::symlink("notes", store.path("knowledge")).unwrap();
    store.commit_unchecked();
    store.write("notes/other.md", BROKEN);
    assert_has(&store.blocked("commit -a -m Broken"), "unknown-status");
    for path in ["knowledge", "knowledge/other.md", "notes", "notes/other.md"] {
        assert_has(&store.run(&format!("lint {path}")).expect(1).stdout, "unknown-status");
    }
    store.ok("hooks install");
    assert_has(&store.git("check-attr merge notes/other.md"), "merge: strata");
}

#[cfg(unix)]
#[test]
fn a_server_checks_a_push_in_its_update_hook() {
    let store = hooked(CHAIN);
    store.git("clone -q --bare . ../server.git");
    store.script("../server.git/hooks/update", "#!/bin/sh\nstrata lint --rev $3\n");
    store.file("more");
    store.commit("Good");
    store.git("push ../server.git main");
    store.write("knowledge/more.md", BROKEN);
    store.commit_unchecked();
    assert_has(&store.blocked("push ../server.git main"), "unknown-status");

    let too_early = "#!/bin/sh\nread old new name; strata lint --rev $new\n";
    store.script("../server.git/hooks/pre-receive", too_early);
    store.git("commit --allow-empty -m Unseen");
    assert_has(&store.blocked("push ../server.git main"), "the `update` hook");
}

#[test]
fn a_submodule_is_checked_by_its_own_index() {
    let (origin, mut store) = (hooked(CHAIN), Sandbox::repository());
    let add = format!("submodule add '{}' inner", origin.root.display());
    store.git(&format!("-c protocol.file.allow=always {add}"));
    store.enter("project/inner");
    store.ok("hooks install");
    store.write("knowledge/other.md", BROKEN);
    assert_has(&store.blocked("commit -a -m Broken"), "unknown-status");
    store.file("other body: Mended");
    store.commit("Good");
}

#[test]
fn a_judgment_is_signed_by_whom_git_would_name_as_author() {
    let store = hooked(CHAIN);
    store.git("config --global author.name 'The Author'");
    store.git("config user.name Committer");
    store.ok("disprove other --why Wrong");
    assert_has(&store.ok("history other"), "disprove by The Author");
}
