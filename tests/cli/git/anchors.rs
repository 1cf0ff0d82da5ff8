//! Entries that describe code come up for review when that code changes, and only then.

mod bearing;
mod causes;
mod gone;
mod kinds;
mod refactoring;
mod unseen;

use super::hooked;
use crate::sandbox::{Sandbox, assert_has};

const PAY: &str =
    "use gateway;\n\nfn charge(card: Card) {\n    retry(3, card);\n}\n\nfn refund() {}\n";
const ENTRY: &str = "knowledge/facts/retries.md";

fn anchored() -> Sandbox {
    let store = hooked("");
    store.write("src/pay.rs", PAY);
    store.ok("add fact Retries --source s --anchor src/pay.rs:3-5");
    store
}

#[test]
fn a_bumped_version_flags_its_fact_and_superseding_that_flags_the_procedures() {
    let store = hooked("");
    store.write(
        "package.json",
        "{\n  \"name\": \"shop\",\n  \"vite\": \"7.1.0\",\n  \"zod\": \"4.0.0\"\n}\n",
    );
    store.ok("add fact 'Vite is 7' --id vite-7 --source s --anchor package.json:3");
    store.ok("add procedure Build --source s --depends-on vite-7");
    store.commit("Vite 7");
    store.edit("package.json", "4.0.0", "4.1.0");
    assert!(store.causes().is_empty());

    store.edit("package.json", "7.1.0", "8.0.0");
    assert_has(
        &store.try_git("commit -a -m Bump").expect(0).stderr,
        "changes the code that `vite-7` describes",
    );
    assert_eq!(store.causes(), ["vite-7: code"]);
    assert_has(&store.read("BRIEFING.md"), "the code it describes has changed");
    assert_eq!(store.json("sweep")["stamped"], serde_json::json!([]));
    store
        .ok("supersede vite-7 --why Bumped --title 'Vite is 8' --source s --anchor package.json:3");
    assert_eq!(store.causes(), ["build: superseded"]);
}

#[test]
fn insertion_reformat_rename_rebase_and_squash_flag_nothing() {
    let store = anchored();
    store.commit("Start");
    store.git("checkout -q -b work");
    store.ok("add fact Whole --source s --anchor src/pay.rs");
    store.commit("Anchor");
    store.edit("src/pay.rs", "retry(3, card)", "retry(\n\t\t3,\n\t\tcard,\n\t)");
    store.commit("Reformat");
    store.write("lib/billing/charge.rs", store.read("src/pay.rs"));
    store.git("rm -q src/pay.rs");
    assert!(store.causes().is_empty());
    store.commit("Rename");

    store.git("checkout -q main");
    store.git("commit --allow-empty -m Meanwhile");
    store.git("rebase main work");
    store.git("checkout -q main");
    store.git("merge --squash work");
    store.commit("Squashed");
    assert!(store.causes().is_empty());

    store.edit("lib/billing/charge.rs", "use gateway;", "use gateway;\nuse log;");
    assert_eq!(store.causes(), ["whole: code"]);
    assert_eq!(store.json("sweep --pin")["pinned"], serde_json::json!(["retries"]));
    assert_eq!(store.json("show retries")["anchors"][0], "lib/billing/charge.rs:4-9");
}

#[test]
fn a_judgment_pins_the_region_where_it_now_lies_and_an_undo_needs_none() {
    let store = anchored();
    let changed = format!("// Payments\n{}", PAY.replace("retry(3", "log();\n    retry(5"));
    store.write("src/pay.rs", &changed);
    assert_eq!(store.causes(), ["retries: code"]);
    store.write("src/pay.rs", PAY);
    assert!(store.causes().is_empty());

    store.write("src/pay.rs", &changed);
    store.ok("sweep --pin");
    store.ok("amend retries --anchor src/pay.rs:3-5 --tags pay --why Tag");
    assert_eq!(store.causes(), ["retries: code"], "only a judgment clears it");
    store.ok("review retries --holds --why 'Still retries'");
    assert_eq!(store.json("show retries")["anchors"][0], "src/pay.rs:4-7");
    assert!(store.causes().is_empty());
    store.edit("src/pay.rs", "retry(5", "retry(6");
    assert_eq!(store.causes(), ["retries: code"]);
}

#[test]
fn code_that_is_gone_needs_a_new_anchor_but_never_stops_a_burial() {
    let store = anchored();
    store.write("src/pay.rs", "struct Wallet;\n");
    assert_has(&store.refused("review retries --holds --why Fine"), "--anchor");
    store.ok("review retries --holds --why Moved --anchor src/pay.rs:1");
    assert!(store.causes().is_empty());

    std::fs::remove_file(store.path("src/pay.rs")).unwrap();
    assert_eq!(store.causes(), ["retries: code"]);
    store.ok("disprove retries --why Gone");
    assert!(store.causes().is_empty() && !store.read(ENTRY).contains("code_pins"));
}

#[test]
fn an_anchor_typed_by_hand_is_watched_once_it_is_pinned() {
    let store = Sandbox::new(
        "typed anchors: src/pay.rs:3-5\n typo anchors: [src/pai.rs]\n area anchors: [src]",
    );
    store.write("src/pay.rs", PAY);
    assert_has(&store.ok("sweep --pin"), "typo: cannot pin the anchor src/pai.rs");
    assert_eq!(store.json("sweep --pin")["changed"], serde_json::json!([]));
    store.edit("src/pay.rs", "3", "4");
    assert_eq!(store.causes(), ["area: code", "typed: code"]);
}

#[test]
fn an_anchor_that_names_no_code_of_the_project_is_refused() {
    let store = anchored();
    store.write("../outside.rs", PAY);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.rs", store.path("link.rs")).unwrap();
    for (anchor, problem) in [
        ("../outside.rs", "not inside the project"),
        (".git/config", "not inside the project"),
        ("link.rs", "no such file"),
        ("src/pay.rs:7-9", "ends at line 7"),
        ("src/pay.rs:2", "no code"),
        ("src/pay.rs:5-3", "names no lines"),
    ] {
        assert_has(&store.refused(&format!("add fact Bad --source s --anchor {anchor}")), problem);
    }
}

#[test]
fn a_symbol_in_a_file_with_no_ending_is_refused_with_a_pattern_that_works() {
    let store = Sandbox::new("lunch");
    store.write("bin/run", "main() { make; }\n");
    assert_has(&store.refused("add fact It --source s --anchor bin/run#main"), "bin/run#/main/");
    store.ok("add fact It --source s --anchor bin/run#/main/");
}

#[test]
fn an_anchor_in_the_wrong_letter_case_is_refused_with_the_right_one() {
    let store = Sandbox::new("lunch  title: Lunch is at noon");
    store.write("src/pay.rs", PAY);
    for (anchor, real) in [
        ("src/Pay.rs", "src/pay.rs"),
        ("SRC/pay.rs:3-5", "src/pay.rs"),
        ("src/PAY.rs#/fn/", "src/pay.rs"),
        ("Src", "src"),
        ("Src/*.rs", "src"),
    ] {
        let refusal = store.refused(&format!("add fact Bad --source s --anchor {anchor}"));
        assert_has(&refusal, &format!("write the path as {real}\n"));
    }
}

#[cfg(target_os = "linux")]
mod limits {
    use super::*;
    use crate::sandbox::Output;

    const LIMIT: usize = 4 << 20;

    /// Runs `strata` with 512 MiB of data.
    fn capped(store: &Sandbox, arguments: &str) -> Output {
        let line = format!("ulimit -d 524288; RAYON_NUM_THREADS=2 strata {arguments}");
        Output::of(store.command("sh").args(["-c", &line]), "")
    }

    #[test]
    fn a_file_of_4_mib_is_watched_though_each_byte_is_a_token() {
        let store = Sandbox::new("");
        store.write("dense.txt", format!("start\n{}", ";".repeat(LIMIT - 6)));
        capped(&store, "add fact Dense --source s --anchor dense.txt:1").expect(0);
        std::fs::rename(store.path("dense.txt"), store.path("moved.txt")).unwrap();
        store.edit("moved.txt", "start", "begin");
        assert_has(&capped(&store, "review --check").expect(1).stdout, "dense");
    }

    #[test]
    fn a_larger_file_is_never_read_whole_and_its_entry_is_flagged() {
        for size in [LIMIT as u64 + 1, 8 << 30] {
            let store = anchored();
            let file = std::fs::File::options().append(true).open(store.path("src/pay.rs"));
            file.unwrap().set_len(size).unwrap();
            let refusal = capped(&store, "add fact Big --source s --anchor src/pay.rs").expect(2);
            assert_has(&refusal.stderr, "larger than 4 MiB");
            assert_has(&capped(&store, "review --check").expect(1).stdout, "retries");
        }
    }
}
