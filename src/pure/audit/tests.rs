use super::declarations::{declaration_of, new_name};
use super::documents::{Role, role};
use super::passage::Passage;
use super::{paths, scripts, status};
use crate::pure::mentions::{Name, Runner};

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
    assert!(scripts::fits("run-%", "run-api") && !scripts::fits("%", "anything"));
}

#[test]
fn a_documents_role_comes_from_its_name_or_its_status() {
    for (path, text, expected) in [
        ("docs/plan-mode.md", "# Plan mode\n", Role::Guide),
        ("docs/jobs.md", "# Jobs\n\n```yaml\nstatus: done\n```\n", Role::Guide),
        ("CHANGELOG.md", "", Role::Record),
        ("notes/2025-03-01-sync.md", "", Role::Record),
        ("docs/cache.md", "# Cache\n\n**Date:** 3 March 2025\n", Role::Record),
        ("work/7.md", "---\r\nstatus: Done\r\n---\r\n", Role::Record),
        ("adr/1.md", "# 1\n\nDate: 2025-01-01\n\n## Status\n\nAccepted\n", Role::Decision),
        ("adr/2.md", "## Status\n\nPartly superseded by 4\n", Role::Decision),
        ("adr/3.md", "## Status\n\nAccepted\n\nSuperseded by [4](4.md)\n", Role::Superseded),
        ("a.md", "---\nsuperseded_by: b\n---\n", Role::Superseded),
        ("a.md", "---\nsuperseded_by: []\nstatus: settled\n---\n", Role::Guide),
        ("a.md", "# A\n\n> **Note:** This guide is obsolete.\n", Role::Superseded),
    ] {
        assert_eq!(role(path, text), expected, "{path}: {text}");
    }
}

#[test]
fn a_successor_is_named_by_file_number_or_id() {
    for (text, expected) in [
        ("Status: Superseded by [new](../b.md)", Some(Name::Path("../b.md".into()))),
        ("* Status: superseded by ADR-0012", Some(Name::Record(12))),
        ("---\nstatus: superseded\nsuperseded_by: [b]\n---\n", Some(Name::Note("b".into()))),
        ("Status: Deprecated", None),
    ] {
        assert_eq!(status::successor(text), expected, "{text}");
    }
}

#[test]
fn a_passage_survives_reflow_but_not_rewording() {
    let today = "1. To ship, run `up.sh` from the top.";
    let passage = Passage::around(today, 17..22);
    assert!(passage.is_in("Intro\n\n4. To ship,\r\n   run **up.sh**\n   from the top."));
    assert!(!passage.is_in("Never run `up.sh` from the top."));
}

#[test]
fn a_new_path_is_spelled_as_the_old_one_was() {
    let respell =
        |name, text| paths::respell(&name, text, "app/docs/a.md", "app/src/x", "app/lib/y z");
    assert_eq!(respell(Name::Path("app/src/x".into()), "./app/src/x"), "./app/lib/y z");
    assert_eq!(respell(Name::Path("src/x".into()), "src/x/"), "lib/y z/");
    assert_eq!(respell(Name::Link("../src/x".into()), "../src/x"), "../lib/y%20z");
}
