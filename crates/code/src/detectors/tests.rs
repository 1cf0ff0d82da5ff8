use super::commands::GoneCommand;
use super::commands::scripts::{self, Runner};
use super::paths::spelling::{Move, respell};
use super::symbols::shapes::{declaration_of, new_name};
use crate::codebase::Paths;
use crate::engine::{Declares, Role, Status, role};
use crate::history::certainty;
use crate::mentions::{Passage, asserted};

#[test]
fn a_declaration_is_told_from_a_use_in_many_languages() {
    for line in [
        "pub async fn loadAll(a: u8) {",
        "func (s *Store) loadAll(ctx Context) error {",
        "    def loadAll(self):",
        "export const loadAll = () => {",
        "  async loadAll(id: string): Promise<void> {",
        "    public static List<Row> loadAll(int n) throws IOException {",
        "loadAll() {",
        "class loadAll:",
    ] {
        assert!(declaration_of("loadAll", line).is_some(), "{line}");
    }
    for line in [
        "import { type loadAll } from 'x'",
        "  type loadAll,",
        "    rows = loadAll()",
        "  const loadAll = 3",
        "  if loadAll() {",
        "  loadAll('x', () => {",
        "// fn loadAll() {",
        "fn loadAllRows() {",
    ] {
        assert_eq!(declaration_of("loadAll", line), None, "{line}");
    }
    assert!(declaration_of("NO_COLOR", "if os.Getenv(\"NO_COLOR\") != \"\" {").is_some());
}

#[test]
fn a_symbol_is_renamed_only_if_its_body_came_along() {
    let old = "def pay(card):\n    return charge(card)\n\ndef other(card):\n    pass\n";
    assert_eq!(new_name("pay", old, &old.replace("pay", "settle")), Some("settle".into()));
    assert_eq!(new_name("pay", old, "def refund(card):\n    return undo(card)\n"), None);
}

#[test]
fn targets_are_read_from_makefiles_and_justfiles() {
    let names = |runner, text| scripts::runnable(runner, text);
    let makefile = "CC := gcc\nURL = http://x\n# no: rule\nall test: build\n\techo a:b\nrun-%:\n";
    assert_eq!(names(Runner::Make, makefile), ["all", "run-%", "test"]);
    assert_eq!(names(Runner::Just, "alias b := build\n@build mode='x':\n  cc\n"), ["b", "build"]);
    assert!(scripts::fits("run-%", "run-api") && !scripts::fits("run-%", "api"));
}

#[test]
fn a_documents_role_comes_from_its_name_or_its_status() {
    for (path, text, expected) in [
        ("docs/plan-mode.md", "# Plan mode\n", Role::Guide),
        ("docs/jobs.md", "# Jobs\n\n```yaml\nstatus: done\n```\n", Role::Guide),
        ("CHANGELOG.md", "", Role::Record),
        ("API_changes.rst", "", Role::Record),
        ("making-changes.md", "", Role::Guide),
        (
            "a.md",
            "# A\n\n> **Deprecated:** This document describes the old engine.\n",
            Role::Record,
        ),
        ("specs/012-login/quickstart.md", "", Role::Record),
        ("specs/login/spec.md", "", Role::Guide),
        (".planner/specs/login.md", "", Role::Record),
        ("docs/router-todo.md", "", Role::Record),
        ("docs/parser-refactoring.md", "", Role::Record),
        ("notes/2025-03-01-sync.md", "", Role::Record),
        ("docs/cache.md", "# Cache\n\n**Date:** 3 March 2025\n", Role::Record),
        ("work/7.md", "---\r\nstatus: Done\r\n---\r\n", Role::Record),
        ("adr/1.md", "# 1\n\nDate: 2025-01-01\n\n## Status\n\nAccepted\n", Role::Decision),
        ("adr/2.md", "## Status\n\nPartly superseded by 4\n\n## Decision\n", Role::Decision),
        ("adr/3.md", "## Status\n\nAccepted\n\nSuperseded by [4](4.md)\n", Role::Superseded),
        ("a.md", "---\nsuperseded_by: b\n---\n", Role::Superseded),
        ("a.md", "---\nsuperseded_by: []\nstatus: settled\n---\n", Role::Guide),
        ("a.md", "# A\n\n> **Note:** This guide is obsolete.\n", Role::Superseded),
    ] {
        assert_eq!(role(path, text, &Status::of(text)), expected, "{path}: {text}");
    }
}

#[test]
fn a_passage_survives_reflow_but_not_rewording() {
    let today = "1. To ship, run `up.sh` from the top.";
    let passage = Passage::around(today, 17..22).unwrap();
    assert!(passage.is_in("Intro\n\n4. To ship,\r\n   run **up.sh**\n   from the top."));
    assert!(!passage.is_in("Never run `up.sh` from the top."));
}

/// What `--fix` would write for the first name in `app/docs/a.md`, once `old` has become `new`.
fn respelled(markdown: &str, old: &str, new: &str) -> Option<String> {
    let today = Paths::new([new, "app/taken.js"]);
    respell(&asserted(markdown)[0], "app/docs/a.md", Move { old, new }, &today)
}

#[test]
fn a_new_path_is_spelled_as_the_old_one_was_and_leads_to_the_same_file() {
    for (markdown, new, expected) in [
        ("`./app/src/x.js`", "app/lib/y.js", Some("./app/lib/y.js")),
        ("`src/x.js`", "app/lib/y.ts", Some("lib/y.ts")),
        ("`src/x.js`", "tools/y.js", Some("tools/y.js")),
        ("[x](../src/x.js)", "app/c# (é).js", Some("../c%23%20%28é%29.js")),
        ("`src/x.js --all`", "app/y.js", Some("./y.js")),
        ("`src/x.js`", "app/y z.js", None),
        ("`src/x.js`", "taken.js", None),
        ("`node src/x.js`", "app/src/x.ts", None),
        ("`node src/x.js`", "tools/x.js", None),
        ("```\n  └── src/x.js\n```", "app/lib/x.js", None),
        ("```sh\ncd lib\nnode src/x.js\n```", "app/src/y.js", None),
    ] {
        assert_eq!(
            respelled(markdown, "app/src/x.js", new).as_deref(),
            expected,
            "{markdown} {new}"
        );
    }
}

#[test]
fn a_new_command_runs_the_same_script() {
    for (text, new, expected) in [
        ("npm test", "test:unit", Some("npm run test:unit")),
        ("pnpm test", "publish", Some("pnpm run publish")),
        ("yarn test", "test:unit", Some("yarn test:unit")),
        ("npm run test", "check", Some("npm run check")),
        ("npm run test", "a && b", None),
    ] {
        let mention = &asserted(&format!("`{text}`"))[0];
        assert_eq!(GoneCommand.respell(mention, &format!("npm {new}")).as_deref(), expected);
    }
    let is_same = |runner, old, new| scripts::runs_the_same(runner, "a", old, "b", new);
    assert!(is_same(Runner::Make, "a: x # Old\n\tgo\n", "b: x # New\n\tgo\n"));
    assert!(!is_same(Runner::Make, "a: backup\n\tgo\n", "b: wipe\n\tgo\n"));
    assert!(!is_same(Runner::Make, "a:\n\t./$@.sh\n", "b:\n\t./$@.sh\n"));
    assert!(!is_same(Runner::Make, "DB=test\na:\n\tgo $(DB)\n", "DB=live\nb:\n\tgo $(DB)\n"));
    let with_a_guard = r#"{"scripts": {"prea": "check", "a": "go"}}"#;
    assert!(!is_same(
        Runner::Package,
        with_a_guard,
        r#"{"scripts": {"prea": "check", "b": "go"}}"#
    ));
}

#[test]
fn a_file_is_surely_renamed_only_if_what_is_its_own_came_along() {
    let setup = "# Licensed to all\nset -eu\ncd /srv/shop\nload_settings --all\n";
    let (backup, wipe) = (format!("{setup}pg_dump shop\n"), format!("{setup}dropdb shop\n"));
    let is_same = |old, new, text: &str| {
        certainty::is_same_file((old, &backup), (new, text), false, || false)
    };
    let edited = backup.replace("pg_dump shop", "pg_dump mall");
    assert!(is_same("backup.sh", "save.sh", &backup.replace("to all", "to some")));
    assert!(is_same("backup.py", "tools/backup.py", &edited));
    assert!(!is_same("staging/backup.sh", "prod/backup.sh", &edited));
    assert!(!is_same("backup.py", "wipe.py", &wipe));
    assert!(!is_same("backup/run.py", "wipe/run.py", &wipe));
    let with = |import| format!("import {{ db }} from '{import}';\n{backup}");
    let is_same = |new| {
        certainty::is_same_file(("a.js", &with("./test")), ("b.js", &with(new)), true, || true)
    };
    assert!(is_same("../test") && !is_same("./live"));
    assert!(!certainty::is_same_file(
        ("a.py", "# Licence\n"),
        ("b.py", "# Licence\n"),
        false,
        || true
    ));
}

#[test]
fn a_plain_declaration_is_surely_renamed_only_along_with_its_uses() {
    assert!(certainty::is_telling("pay", "def pay(card):\nreturn gateway.send(card)"));
    assert!(!certainty::is_telling("Declined", "class Declined(Exception):\npass"));
    assert!(!certainty::is_telling("WAIT", "WAIT = Duration::from_secs(thirty)"));
    let is_renamed = |before, after| certainty::is_use_renamed("OLD", "NEW", before, after);
    assert!(is_renamed("if settings.OLD:\n  admit()", "if settings.NEW:\n  admit()"));
    assert!(!is_renamed("if settings.OLD:\n  admit()", "if settings.NEW:\n  wipe()"));
    assert!(!is_renamed("from settings import OLD\nstart()", "from settings import NEW\nstart()"));
    assert!(!is_renamed("port = 1\nOLD = False\nhost = 2", "port = 1\nNEW = False\nhost = 2"));
}
