//! `view`: the file that it writes. How the page behaves is tested in `tests/browser`.

use std::process::Command;

use crate::sandbox::{Output, STRATA, Sandbox, assert_has, ids};

#[test]
fn the_page_is_one_file_and_the_same_every_time() {
    let store = Sandbox::new("retry  body: Three *times*, </script>");
    let before = store.tree();
    assert_has(
        &store.writes_nothing("view --out site/index.html --dry-run"),
        "Would write site/index.html",
    );

    assert_eq!(store.json("view --out site/index.html")["entries"], 1);
    store.ok("-C knowledge view --out ../again.html");
    let page = store.read("site/index.html");
    assert!(page == store.read("again.html"));
    assert_eq!(store.tree().len(), before.len() + 2);
    assert!(page.contains(r"\u003cem>times\u003c/em>, &lt;/script&gt;"));
    let mode = |path| store.path(path).metadata().unwrap().permissions();
    assert_eq!(mode("again.html"), mode("strata.toml"));
}

#[test]
fn the_page_is_never_written_over_something_else() {
    let store = Sandbox::new("retry");
    store.write("folder.html/kept", "");
    assert_has(&store.refused("view --out knowledge/retry.md"), "end it in .html");
    assert_has(&store.refused("view --out folder.html"), "cannot write");
}

#[test]
fn a_file_that_cannot_be_read_is_shown_with_its_fault() {
    let store = Sandbox::new("retry");
    store.write("knowledge/broken.md", "---\ntitle: Fix: the thing\n---\n");
    assert_eq!(store.json("view --out store.html")["entries"], 2);
    assert!(store.read("store.html").contains(r#"["Faults",["#));
}

#[test]
#[ignore = "needs Node, Chromium, Firefox, Graphviz, ../shared, and `npm ci` in tests/browser"]
fn the_browser_tests_pass() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser");
    let mut npm = Command::new("npm");
    Output::of(npm.arg("test").current_dir(folder).env("STRATA_BIN", STRATA), "").expect(0);
}

#[test]
fn a_mounted_scope_is_left_out_unless_asked_for() {
    let store = Sandbox::new("pin  depends_on: fleet:php; about: fleet:php; body: [[fleet:php]]");
    store.mount("fleet");
    store.ok("--scope fleet add fact kumquat --id php --source kumquat --body kumquat");
    store.ok("--scope fleet supersede php --why kumquat --title kumquat --source kumquat");

    store.ok("view --out own.html");
    let page = store.read("own.html");
    assert!(!page.contains("kumquat"));
    assert!(page.contains(r#""cause":"superseded","premise":"fleet:php""#));
    assert!(!(store.ok("graph") + &store.ok("graph pin")).contains("kumquat"));

    assert_eq!(store.json("view --out all.html --with-mounts")["entries"], 3);
    assert!(store.read("all.html").contains("#/entry/fleet:php"));
    assert_eq!(ids(&store.json("graph pin --with-mounts")["nodes"]), ["pin", "fleet:php"]);
}
