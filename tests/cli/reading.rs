use crate::sandbox::{Sandbox, assert_has, ids};

#[test]
fn a_diagnostic_shows_the_place_and_the_way_out() {
    let store = Sandbox::new("gateway-a\n retry  depends_on: [gatway-a]");
    assert_eq!(
        store.run("lint").expect(1).stdout,
        "\
error[unknown-dependency]: no entry has the id `gatway-a`
   ╭─[knowledge/retry.md:7:14]
 7 │ depends_on: [gatway-a] 
   ·              ────────
   ╰────
  help: did you mean `gateway-a`?

Checked 2 entries: 1 error, 0 warnings.
"
    );
    store.ok("-C knowledge lint gateway-a.md");
    store.write("strata.toml", "[lint]\nunknown-dependency = 'warn'");
    store.ok("lint");
    store.run("lint --strict").expect(1);
}

#[test]
fn a_flood_of_one_fault_is_summed_up() {
    let store =
        Sandbox::new(&(0..300).map(|n| format!("e{n}  source: null\n")).collect::<String>());
    let text = store.run("lint").expect(1).stdout;
    assert_has(&text, "297 more of missing-key");
    assert!(text.lines().count() < 40);
    assert_eq!(store.json("lint")["diagnostics"].as_array().unwrap().len(), 300);
}

#[test]
fn fixes_change_no_meaning() {
    let store = Sandbox::new(
        "old\n new  supersedes: old\n older  superseded_by: new\n x  depends_on: [new, New]",
    );
    let meaning = || store.ok("brief --stdout");
    let before = meaning();
    store.ok("lint --fix --strict");
    assert_has(&store.read("knowledge/old.md"), "status: superseded\n");
    assert_has(&store.read("knowledge/new.md"), "supersedes: [old, older]\n");
    assert_eq!(meaning(), before);
}

#[test]
fn the_briefing_is_deterministic_and_checkable() {
    let store = Sandbox::new("a\n b  depends_on: a");
    store.write("knowledge/binary.md", [0xff, 0x00, 0x81]);
    store.run("brief --check").expect(1);
    store.ok("brief");
    store.ok("--today 2027-01-01 brief --check");
    assert_has(&store.read("BRIEFING.md"), "1 file could not be read");
    store.edit("knowledge/a.md", "settled", "disproven");
    store.run("brief --check").expect(1);
    assert_has(
        &store.ok("brief --stdout"),
        "`b` [settled fact; NEEDS REVIEW: premise a was disproven]",
    );
}

#[test]
fn only_the_stores_own_files_are_entries() {
    let store =
        Sandbox::new("kept\n index\n .hidden/a\n ignored/b\n drafts/c\n nested/d\n cafe\u{301}");
    store.write("strata.toml", "exclude = ['drafts/**']");
    store.write(".gitignore", "ignored/\n");
    store.write("knowledge/nested/strata.toml", "");
    #[cfg(unix)]
    {
        std::fs::write(store.home.path().join("outside.md"), "secret").unwrap();
        std::os::unix::fs::symlink("../../outside.md", store.path("knowledge/link.md")).unwrap();
        std::os::unix::fs::symlink("..", store.path("knowledge/loop")).unwrap();
        assert_eq!(store.json("lint")["diagnostics"][0]["rule"], "unreachable");
    }
    assert_eq!(ids(&store.json("list")["entries"]), ["cafe\u{301}", "kept"]);
    store.ok("show CAFÉ");
}

#[test]
fn an_entrys_text_cannot_drive_the_terminal() {
    let store = Sandbox::new("a  title: \"x\\e[2Jy\\nz\"; status: \"\\e]0\"; body: \x1b[31m");
    for command in ["list", "show a", "lint", "impact a"] {
        let output = store.run_with(command, "CLICOLOR_FORCE", "1");
        assert!(
            !["\x1b[2J", "\x1b]", "\x1b[31m\n"].iter().any(|code| output.stdout.contains(code)),
            "{command}"
        );
        assert_has(&output.stdout, "\u{fffd}");
    }
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    let store = Sandbox::new("a  status: wrong");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(store.strata("lint").stdout(writer).status().unwrap().code(), Some(1));
}

#[test]
fn sarif_has_what_code_scanning_requires_and_keeps_text_as_text() {
    let store = Sandbox::new("a  status: '{0} [é](x)'");
    let sarif = store.run("lint --format sarif").expect(1).stdout;
    let run = &serde_json::from_str::<serde_json::Value>(&sarif).unwrap()["runs"][0];
    let (rule, result) = (&run["tool"]["driver"]["rules"][0], &run["results"][0]);
    for key in ["shortDescription", "fullDescription", "help"] {
        assert_has(rule[key]["text"].as_str().unwrap(), "A file that cannot be opened");
    }
    assert_has(result["message"]["text"].as_str().unwrap(), r"`{{0}} \[é\](x)` is not a status");
    assert_eq!(
        result["locations"][0]["physicalLocation"]["region"],
        serde_json::json!({"startLine": 6, "startColumn": 9, "endLine": 6, "endColumn": 21})
    );
}

#[test]
fn the_example_store_has_a_queue() {
    let shop = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop");
    let store = Sandbox::empty();
    assert!(store.command("cp").args(["-r", shop, "shop"]).status().unwrap().success());
    assert_has(&store.ok("-C shop review"), "3 entries to review");
}

#[test]
fn an_unswept_entry_is_shown_at_the_premise_that_died() {
    let store = Sandbox::new("live\n dead  status: disproven\n both  depends_on: [live, dead]");
    assert_has(&store.run("lint").stdout, "knowledge/both.md:7:20");
}
