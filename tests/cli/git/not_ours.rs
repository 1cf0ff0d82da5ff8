//! Files that Strata did not write stay as they are, and no link leads it out of the project.

use std::fs;
use std::os::unix::fs::symlink;

use super::{CHAIN, hooked};
use crate::sandbox::{Sandbox, assert_has, ids};

#[test]
fn init_leaves_a_shared_folder_of_hooks_alone() {
    let store = Sandbox::repository();
    store.git("config --global core.hooksPath ~/all-hooks");
    assert_has(&store.run("init").expect(0).stderr, "shared with other repositories");
    assert!(!store.path("../all-hooks").exists());
    assert_has(&store.ok("hooks install"), "shared with other repositories");
}

#[test]
fn hooks_are_not_written_through_a_link_that_leaves_the_repository() {
    let store = Sandbox::new(CHAIN);
    fs::create_dir(store.path("../bin")).unwrap();
    symlink("../bin", store.path("githooks")).unwrap();
    store.git("config core.hooksPath githooks");
    assert_has(&store.refused("hooks install"), "leaves the repository");
    assert_eq!(fs::read_dir(store.path("../bin")).unwrap().count(), 0);
}

#[test]
fn a_hook_with_crlf_is_mended_and_keeps_one_block() {
    let store = hooked(CHAIN);
    let (path, clean) = (".git/hooks/post-merge", store.read(".git/hooks/post-merge"));
    store.write(path, clean.replace('\n', "\r\n"));
    store.ok("hooks install");
    assert_eq!(store.read(path), clean);
}

#[test]
fn init_adds_no_second_readme_and_writes_through_no_link() {
    let store = Sandbox::repository();
    store.write("knowledge/ReadMe.md", "Ours");
    store.write("token", "secret");
    symlink("token", store.path(".gitignore")).unwrap();
    assert_has(&store.ok("init"), ".gitignore is a link");
    assert_eq!(store.read("token"), "secret");
    let is_readme =
        |path: &&std::path::PathBuf| path.as_os_str().eq_ignore_ascii_case("knowledge/readme.md");
    assert_eq!(store.tree().keys().filter(is_readme).count(), 1);
}

#[test]
fn a_linked_ignore_file_hides_nothing() {
    let store = Sandbox::new("kept");
    store.write("../rules", "*.md\n");
    symlink("../rules", store.path(".gitignore")).unwrap();
    symlink("../../rules", store.path("knowledge/.gitignore")).unwrap();
    assert_eq!(ids(&store.json("list")["entries"]), ["kept"]);
}

#[test]
fn an_entry_that_git_tracks_is_read_whatever_it_ignores() {
    let store = hooked("old\nbuild/new  supersedes: old");
    store.write(".gitignore", "build/\n");
    store.file("build/untracked");
    assert_eq!(store.json("show old")["standing"], "superseded");
    assert_eq!(store.json("lint")["entries"], 2);
}

#[test]
fn text_typed_into_the_briefing_is_kept_and_named() {
    let store = hooked(CHAIN);
    let rebuilds = [
        ("Ask Ann.", "git commit --allow-empty -m Nothing"),
        ("- `gateway` [is it?]", "strata disprove gateway --why Wrong"),
        ("## Mine (1)", "strata brief"),
    ];
    for (typed, command) in rebuilds {
        store.write("BRIEFING.md", store.read("BRIEFING.md") + typed);
        let output = store.shell(command).expect(0);
        assert_has(&(output.stdout + &output.stderr), ".strata/typed-into-briefing.md");
        assert!(!store.read("BRIEFING.md").contains(typed));
    }
    store.commit("Disprove");
    let kept = store.read(".strata/typed-into-briefing.md");
    assert_eq!(kept, "Ask Ann.\n\n- `gateway` [is it?]\n\n## Mine (1)\n");
    assert_eq!(store.git("ls-files .strata"), "");
    assert_has(&store.run("doctor").stdout, "typed into the briefing");
}

#[test]
fn the_page_replaces_only_a_page() {
    let store = Sandbox::new(CHAIN);
    store.write("index.html", "<h1>Our shop</h1>");
    assert_has(&store.refused("view --out index.html"), "not written by Strata");
    fs::create_dir(store.path("../www")).unwrap();
    symlink("../www", store.path("site")).unwrap();
    assert_has(&store.refused("view --out site/store.html"), "leaves the project");
    store.ok("view --out ../www/store.html");
    store.ok("view --out ../www/store.html");
}

#[test]
fn git_is_not_run_in_a_repository_of_another_owner() {
    let store = Sandbox::new(CHAIN);
    let install = || store.run_with("hooks install", "GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    assert_has(&install().expect(2).stderr, "safe.directory");
    store.git("config --global safe.directory *");
    install().expect(0);
}

#[test]
fn a_weak_key_is_refused_as_a_recipient() {
    let store = hooked(CHAIN);
    let mut one = [0; 32];
    one[0] = 1;
    for point in [[0; 32], one] {
        let key =
            bech32::encode::<bech32::Bech32>(bech32::Hrp::parse("age").unwrap(), &point).unwrap();
        assert_has(
            &store.refused(&format!("backup --to ../backups --recipient {key}")),
            "weak key",
        );
    }
}
