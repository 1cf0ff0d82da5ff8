//! Anchors on a symbol, a key, a folder and a pattern, and how their paths may be typed.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

const CHARGE: &str = "impl Gateway {\n    fn charge(&self) {\n        retry(3);\n    }\n}\n";

fn with_charge() -> Sandbox {
    let store = Sandbox::new("");
    store.write("src/pay.rs", format!("struct Gateway;\n\n{CHARGE}"));
    store.ok("add fact Retries --source s --anchor src/pay.rs#Gateway.charge");
    store.commit("Start");
    store
}

#[test]
fn a_symbol_is_followed_to_another_file_and_flagged_when_it_is_edited_there() {
    let store = with_charge();
    store.write("src/pay.rs", "struct Gateway;\n");
    store.write("lib/card.rs", format!("// Cards\n\n{CHARGE}"));
    assert!(store.causes().is_empty());
    let code = &store.json("show retries")["code"][0];
    assert_eq!((&code["state"], &code["now_at"]), (&json!("unchanged"), &json!("lib/card.rs:4-6")));
    assert_has(&store.ok("show retries"), "retry(3);");
    assert_has(&store.ok("brief --for lib/card.rs"), "## About this code (1)\n\n- `retries`");

    store.edit("lib/card.rs", "retry(3)", "retry(5)");
    store.commit("Move and edit");
    let diff = &store.json("review")["flagged"][0]["diffs"][0];
    assert_eq!(diff["change"], "moved");
    assert_eq!(diff["commit"]["subject"], "Move and edit");
    assert_has(diff["diff"].as_str().unwrap(), "-        retry(3);\n+        retry(5);");
    store.ok("review retries --holds --why 'It still retries'");
    assert_eq!(store.json("show retries")["anchors"], json!(["lib/card.rs#Gateway.charge"]));
    assert!(store.causes().is_empty());
}

#[test]
fn neither_a_twin_nor_a_namesake_stands_in_for_a_deleted_symbol() {
    let store = Sandbox::new("");
    store.write("shop/limits.py", "TIMEOUT = 30\ndef run():\n    pass\n");
    store.write(
        "admin/settings.py",
        "TIMEOUT = 30\ndef run():\n    a(b, c)\n    d(e, f)\n    g(h)\n",
    );
    store.ok("add fact Timeout --source s --anchor shop/limits.py#TIMEOUT");
    store.ok("add fact Run --source s --anchor shop/limits.py#run");
    store.commit("Start");
    store.write("shop/limits.py", "");
    for id in ["timeout", "run"] {
        assert_eq!(store.json(&format!("show {id}"))["code"][0]["state"], "deleted", "{id}");
    }
}

#[test]
fn a_pattern_is_stored_as_it_was_typed() {
    let store = with_charge();
    let anchor = r#"src/*.{rs,go}#/ {2}  retry\([0-9]\)|"a": [[b]], #c/"#;
    store.ok(&format!("add fact Odd --source s --anchor '{anchor}'"));
    assert_eq!(store.json("show odd")["anchors"], json!([anchor]));
    store.edit("src/pay.rs", "retry(3)", "retry(4)");
    assert_eq!(store.causes(), ["odd: code", "retries: code"]);
}

#[test]
fn a_key_follows_its_own_file_and_no_other_with_the_same_value() {
    let store = Sandbox::new("");
    for name in ["shop", "admin"] {
        store.write(
            &format!("{name}/package.json"),
            format!(r#"{{"name": "{name}", "vite": "7"}}"#),
        );
    }
    store.ok("add fact Vite --source s --anchor shop/package.json#vite");
    std::fs::rename(store.path("shop"), store.path("web")).unwrap();
    assert!(store.causes().is_empty());
    std::fs::remove_dir_all(store.path("web")).unwrap();
    assert_eq!(store.causes(), ["vite: code"]);
}

#[test]
fn a_pattern_watches_that_something_is_absent() {
    let store = with_charge();
    store.ok("add fact 'The CLI has no --json' --id plain --source s --anchor .#/--json/");
    store.commit("File it");
    store.write("src/cli.rs", "flag(\"--plain\");\n");
    store.commit("Plain");
    assert!(store.causes().is_empty(), "the entry's own words are no match");

    store.write("src/out/json.rs", "// Output\nflag(\"--json\");\n");
    store.commit("Add JSON");
    store.write("src/cli.rs", "flag(\"--quiet\");\n");
    store.commit("Quiet");
    let item = &store.json("review")["flagged"][0];
    assert_eq!(item["raised_by"]["subject"], "Add JSON");
    assert_has(item["diffs"][0]["diff"].as_str().unwrap(), "+flag(\"--json\");");
    assert_has(&store.ok("show plain"), "src/out/json.rs:2: flag");
    assert_eq!(store.json("review --rev HEAD~2")["flagged"], json!([]));
}

#[test]
fn a_folder_or_a_glob_is_flagged_by_any_of_its_files_and_by_no_other() {
    let store = with_charge();
    store.ok("add fact Folder --source s --anchor src");
    store.ok("add fact Glob --source s --anchor src/**/*.rs");
    store.write("other.rs", "fn other() {}");
    store.edit("src/pay.rs", "retry(3)", "retry( 3 )");
    assert!(store.causes().is_empty());
    store.write("src/db/schema.sql", "create table t;");
    assert_eq!(store.causes(), ["folder: code"]);
    store.write("src/db/mod.rs", "");
    assert_eq!(store.causes(), ["folder: code", "glob: code"]);
    assert_has(&store.ok("brief --for src/db/new.rs"), "## About this code (2)");
}

#[test]
fn a_path_may_be_absolute_or_start_from_the_working_directory() {
    let store = with_charge();
    let absolute = format!("{}#charge", store.path("src/pay.rs").display());
    for typed in
        ["pay.rs#charge", "./pay.rs#charge", "../src/pay.rs#charge", "src/pay.rs#charge", &absolute]
    {
        let added = store.json(&format!("-C src add fact Typed --source s --anchor {typed}"));
        let shown = store.json(&format!("show {}", added["id"].as_str().unwrap()));
        assert_eq!(shown["anchors"], json!(["src/pay.rs#charge"]), "{typed}");
    }
}

#[test]
fn an_anchor_that_names_nothing_is_refused_with_a_way_out() {
    let store = with_charge();
    store.write("build.sh", "make\n");
    for (anchor, help) in [
        ("src/pay.rs#Gateway.charg", "did you mean `Gateway.charge`?"),
        ("build.sh#make", "build.sh#/REGEX/"),
        ("src#/(/", "not a regular expression"),
        ("src/*.go", "no such file"),
    ] {
        assert_has(&store.refused(&format!("add fact Bad --source s --anchor {anchor}")), help);
    }
}

#[cfg(unix)]
#[test]
fn code_in_a_commit_is_read_as_a_checkout_would_have_it() {
    let store = Sandbox::new("");
    store.git("config filter.rot.clean 'tr a-z n-za-m'");
    store.git("config filter.rot.smudge 'tr a-z n-za-m'");
    store.write(".gitattributes", "*.txt filter=rot\n");
    store.write("secret.txt", "limit = 30\n");
    store.write("large.csv", "a,b\n");
    store.ok("add fact Filtered --source s --anchor secret.txt:1");
    store.ok("add fact Large --source s --anchor large.csv");

    // Git LFS commits a pointer, and keeps the content in the Git folder.
    let hash = "ab".repeat(32);
    store.write(&format!(".git/lfs/objects/ab/ab/{hash}"), "a,b\n");
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize 4\n");
    store.write("large.csv", pointer);
    store.commit("Start");
    store.write("secret.txt", "limit = 40\n");
    assert_eq!(store.json("review --rev HEAD")["flagged"], json!([]));
    assert_has(&store.ok("review filtered"), "-limit = 30\n    +limit = 40");
}
