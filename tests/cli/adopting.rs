//! `adopt` on notes as people keep them, and every kind of write on those notes afterwards.

use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox, assert_has, ids, shared_data};

pub fn vault(files: &[(&str, &str)]) -> Sandbox {
    let vault = Sandbox::repository();
    files.iter().for_each(|(path, text)| vault.write(&format!("notes/{path}"), text));
    vault
}

/// Adopts `notes`, given that this changes nothing there and leaves no lint error.
#[track_caller]
pub fn adopt(vault: &Sandbox) -> Value {
    let notes = || {
        vault.tree().into_iter().filter(|(path, _)| path.starts_with("notes")).collect::<Vec<_>>()
    };
    let before = notes();
    let report = vault.json("adopt notes --no-hooks");
    assert!(notes() == before);
    vault.ok("lint");
    report
}

#[track_caller]
fn inferred<'r>(report: &'r Value, setting: &str) -> &'r Value {
    let found =
        report["inferred"].as_array().unwrap().iter().find(|found| found["setting"] == setting);
    &found.unwrap_or_else(|| panic!("{setting} is not in {report:#}"))["value"]
}

pub fn field(vault: &Sandbox, id: &str, key: &str) -> Value {
    vault.json(&format!("show '{id}'"))[key].clone()
}

#[test]
fn keys_and_words_are_inferred_and_an_unknown_word_is_only_assumed() {
    let vault = vault(&[
        ("cron.md", "---\nstate: Retired\ncreated: 3 March 2025\n---\n# Jobs run from cron\n"),
        (
            "reports.md",
            "---\nstate: Accepted\ndate: 2025/4/1\nrequires: '[[cron]]'\n---\n# At six\n",
        ),
        ("idea.md", "---\nstate: Shelved\nsubject: Work\nrequires: [reports]\n---\n"),
        ("other.md", "---\nsubject: Work\ndependencies: [serde, tokio]\n---\n"),
    ]);
    let report = adopt(&vault);
    assert_eq!(inferred(&report, "fields.depends_on"), &json!(["requires", "depends_on"]));
    assert_eq!(inferred(&report, "statuses.superseded"), &json!(["Retired"]));
    assert_has(&report["unsure"].to_string(), "`Shelved`");
    assert_has(&report["unsure"].to_string(), "`dependencies` is not read");
    assert_eq!(field(&vault, "idea", "status"), "assumed");
    assert_eq!(field(&vault, "idea", "conflicts_with"), json!([]));
    assert_eq!(field(&vault, "reports", "recorded"), "2025-04-01");
    assert_eq!(vault.flagged(), ["reports", "idea"]);
    assert_has(&vault.read("strata.toml"), "# `requires` in 2 notes\ndepends_on = ");
}

#[test]
fn adopting_again_adds_what_is_new_and_keeps_what_was_changed() {
    let vault = vault(&[("a.md", "---\nstatus: Shelved\n---\n")]);
    vault.ok("init --store notes --no-hooks");
    adopt(&vault);
    let settings = vault.read("strata.toml");
    adopt(&vault);
    assert_eq!(vault.read("strata.toml"), settings);

    vault.edit(
        "strata.toml",
        "assumed = [\"assumed\", \"Shelved\"]",
        "superseded = \"Shelved\" # Ours",
    );
    vault.write("notes/b.md", "---\nstatus: Obsolete\n---\n");
    adopt(&vault);
    assert_has(&vault.read("strata.toml"), "superseded = [\"Shelved\", \"Obsolete\"]");
    assert_has(&vault.read("strata.toml"), "# Ours");
}

#[test]
fn what_cannot_be_adopted_is_refused() {
    let store = Sandbox::new("a");
    store.write("notes/a.md", "Words.");
    assert_has(&store.refused("adopt notes"), "has entries");
    assert_has(&store.refused("adopt .."), "outside this project");
    assert_has(&store.refused("adopt nowhere"), "not a folder");
    let vault = vault(&[("0001-a.rst", "A\n=\n")]);
    assert_has(&vault.refused("adopt notes"), "strata ingest adr");
    vault.write("notes/a.md", "Words.");
    let before = vault.tree();
    assert_eq!(vault.json("adopt . --dry-run")["entries"], 1);
    assert!(vault.tree() == before);
}

#[test]
fn templates_translations_and_instructions_are_left_out() {
    let vault = vault(&[
        ("a.md", "# A"),
        ("a.zh.md", "# 甲"),
        ("fr/a.md", "# A"),
        ("how-templates-work.md", "# Templates are cached"),
        ("Forms [old]/Day.md", "---\ncreated: {{date}}\n---\n"),
        (".obsidian/templates.json", r#"{"folder": "Forms [old]"}"#),
        ("0000-template.md", "# Title\n\nStatus: Rejected"),
        ("plan.excalidraw.md", "{}"),
        ("deep/AGENTS.md", "Be brief."),
    ]);
    adopt(&vault);
    assert_eq!(ids(&vault.json("list")["entries"]), ["a", "how-templates-work"]);
}

#[test]
fn a_folder_gives_a_status_only_where_that_is_beyond_doubt() {
    let lifecycle = vault(&[
        ("implemented/a.md", "# A"),
        ("proposed/b.md", "# B"),
        ("archived/x/2026-01-02-c.md", "# C\n\nStatus: implemented"),
    ]);
    adopt(&lifecycle);
    let statuses = ["a", "b", "2026-01-02-c"].map(|id| field(&lifecycle, id, "status"));
    assert_eq!(statuses, ["settled", "assumed", "superseded"]);
    assert_eq!(field(&lifecycle, "2026-01-02-c", "valid_from"), "2026-01-02");
    lifecycle.ok("reopen 2026-01-02-c --why 'It is needed again'");
    assert_eq!(field(&lifecycle, "2026-01-02-c", "status"), "assumed");

    let personal = vault(&[
        ("Archive/a.md", "---\ntype: [park, shrine]\n---\n"),
        ("Daily/2026-01-02.md", "Rain."),
    ]);
    assert_has(&adopt(&personal)["unsure"].to_string(), "Archive/");
    assert_eq!(field(&personal, "a", "status"), "assumed");
    assert_eq!(field(&personal, "2026-01-02", "type"), "episode");
}

#[test]
fn two_notes_with_one_name_are_told_apart_as_an_editor_does() {
    let vault = vault(&[
        ("hiring/Rules.md", "---\naliases: [Panel rules]\n---\nTwo people."),
        ("parking/Rules.md", "At the back."),
        (
            "parking/Signs.md",
            "---\ndepends_on: '[[Rules]]'\n---\n[[Panel rules]] [[map.pdf]] [[index]]",
        ),
        ("Room.md", "---\ndepends_on: ['[[hiring/Rules|them]]', '[s](parking/Signs.md)']\n---\n"),
        ("files/map.pdf", ""),
        ("index.md", ""),
    ]);
    adopt(&vault);
    vault.ok("lint --strict");
    assert_eq!(field(&vault, "Room", "depends_on"), json!(["hiring/Rules", "Signs"]));
    assert_eq!(field(&vault, "Signs", "depends_on"), json!(["parking/Rules"]));
    assert_has(&vault.refused("show Rules"), "hiring/Rules, parking/Rules");
    vault.ok("sweep --pin");
    vault.ok("amend Room --depends-on hiring/Rules --why 'Signs play no part'");
    assert_has(&vault.read("notes/Room.md"), "depends_on: ['[[hiring/Rules|them]]']");
    vault.ok("disprove hiring/Rules --why 'One is enough'");
    assert_eq!(vault.flagged(), ["Room"]);
}

#[test]
fn a_number_finds_its_task_and_an_archived_task_gives_up_its_id() {
    let task =
        |id: &str, title: &str, more: &str| format!("---\nid: {id}\ntitle: {title}\n{more}---\n");
    let vault = vault(&[
        ("archive/old.md", &task("T-1", "A trial", "")),
        ("completed/one.md", &task("T-1", "The parser", "")),
        ("completed/two.md", &task("T-2", "The printer", "")),
        ("drafts/idea.md", &task("DRAFT-1", "A formatter", "dependencies: [task-01]\n")),
    ]);
    adopt(&vault);
    assert_eq!(field(&vault, "DRAFT-1", "depends_on"), json!(["T-1"]));
    assert_eq!(field(&vault, "archive/old", "status"), "superseded");
    assert_eq!(vault.flagged(), [""; 0]);
    vault.edit("notes/archive/old.md", "A trial", "The parser");
    assert_has(&vault.json("lint").to_string(), "duplicate-id");
}

#[test]
fn a_path_that_leads_nowhere_is_named_where_entries_go_by_id() {
    let store = Sandbox::new("parking/rules\n panel depends_on: '[[hiring/rules]]'");
    assert_has(&store.json("lint").to_string(), "no note is at `hiring/rules`");
    store.file("hiring/rules id: interviews");
    assert_eq!(field(&store, "panel", "depends_on"), json!(["interviews"]));
    store.edit("knowledge/panel.md", "hiring", "parking");
    store.ok("rename rules spaces");
    store.ok("lint --strict");
}

#[test]
fn undated_notes_take_the_day_of_their_commit_and_a_shallow_clone_has_the_same_flags() {
    let vault = vault(&[("a.md", "# Old\n"), ("b.md", "---\ndepends_on: a\n---\n")]);
    let commit = |day: &str| {
        vault.git("add -A");
        vault.git(&format!("commit -q -m Notes --date {day}T12:00:00"));
    };
    commit("2024-05-06");
    adopt(&vault);
    vault.git("mv notes/a.md notes/A.md");
    vault.write("notes/c.md", "---\nsupersedes: a\n---\n");
    assert_eq!(field(&vault, "c", "recorded"), Value::Null);
    commit("2031-01-01");
    assert_eq!(field(&vault, "a", "recorded"), "2024-05-06");
    assert_eq!(field(&vault, "c", "current"), true);
    assert_has(&vault.run("doctor").stdout, "agrees with the files");
    vault.git(&format!("clone -q --depth 1 file://{} ../shallow", vault.root.display()));
    assert_eq!(vault.flagged(), ["b"]);
    assert_eq!(ids(&vault.json("-C ../shallow review")["flagged"]), ["b"]);
}

/// Takes two notes, of which `b` rests on `a`, through each kind of write.
fn write_everything(vault: &Sandbox, [a, b]: [&str; 2]) {
    adopt(vault);
    vault.ok("sweep --pin");
    vault.ok(&format!(
        "supersede {a} --title 'The new way' --id new --source Meeting --why Changed"
    ));
    assert_eq!(vault.flagged().len(), 1);
    vault.ok(&format!("review {b} --holds --why 'It never mattered'"));
    assert_eq!(field(vault, b, "depends_on"), json!(["new"]));
    vault.ok("settle new --why Agreed");
    assert_eq!(vault.flagged(), [""; 0]);
    vault.ok(&format!("amend {b} --tags x,y --valid-from 2020-01-01 --why Tidied"));
    vault.ok(&format!("disprove {b} --why Wrong"));
    vault.ok(&format!("reopen {b} --why 'Right after all'"));
    vault.ok(&format!("rename {b} renamed"));
    assert_eq!(
        [field(vault, a, "status"), field(vault, "renamed", "status")],
        ["superseded", "assumed"]
    );
    vault.ok("lint");
}

#[test]
fn toml_notes_stay_toml() {
    let vault = vault(&[
        (
            "a.md",
            "+++\ntitle = \"A\" # ours\ndate = 2025-01-02T10:00:00Z\n[extra]\nx = 1\n+++\nText.\n",
        ),
        ("b.md", "+++\ntitle = \"B\"\nrequires = [\"a\"]\n+++\n"),
    ]);
    write_everything(&vault, ["a", "b"]);
    for path in ["a.md", "b.md", "new.md"] {
        let text = vault.read(&format!("notes/{path}"));
        text.split("+++\n").nth(1).unwrap().parse::<toml::Table>().unwrap();
    }
    assert_has(&vault.read("notes/a.md"), "title = \"A\" # ours\ndate = 2025-01-02T10:00:00Z\n");
    assert!(vault.read("notes/a.md").ends_with("[extra]\nx = 1\n+++\nText.\n"));
}

#[test]
fn logseq_pages_keep_their_properties() {
    let vault = vault(&[
        ("logseq/config.edn", "{:hidden []}"),
        ("pages/tools___a.md", "- Plain, with [[no page]].\n"),
        ("pages/b.md", "type:: [[Feature]]\nid:: 64f0-aa\nrequires:: [[tools/a]]\n\n- Text.\n"),
    ]);
    write_everything(&vault, ["tools/a", "b"]);
    let page = vault.read("notes/pages/tools___a.md");
    assert!(
        page.contains("status:: superseded\n")
            && page.ends_with("\n\n- Plain, with [[no page]].\n")
    );
    assert_has(&vault.read("notes/pages/b.md"), "id:: 64f0-aa\nrequires:: [[new]]\n");
    assert!(!page.contains("---") && !vault.read("notes/pages/new.md").contains("---"));
}

#[test]
fn decision_records_keep_their_status_in_their_text() {
    let vault = vault(&[
        (
            "0001-wood.md",
            "# 1. Wood\n\nDate: 2025-01-10\n\n## Status\n\nAccepted\n\n## Decision\n\nWood.\n",
        ),
        (
            "0002-shed.md",
            "# 2. Shed\n\n* Status: Proposed\n* Depends on: ADR-1\n\n## Decision\n\nA shed.\n",
        ),
    ]);
    write_everything(&vault, ["0001-wood", "0002-shed"]);
    let record = vault.read("notes/0001-wood.md");
    assert!(
        record.ends_with("## Status\n\nSuperseded by [new](new.md)\n\n## Decision\n\nWood.\n"),
        "{record}"
    );
    assert_eq!(field(&vault, "new", "type"), "decision");
}

#[test]
fn dendron_s_links_and_dates_are_read_and_its_own_keys_are_left_alone() {
    let note = |id: &str, rest: &str| {
        format!("---\nid: {id}\nupdated: 1772366400000\ncreated: 1772366400000\n{rest}")
    };
    let (feed, costs) = (
        note("q7", "---\n"),
        note("z3", "requires: farm.de\n---\n[[The feed|farm.de]] [[dendron://v/farm]]\n"),
    );
    let vault = vault(&[
        ("farm.md", &note("k1", "---\n")),
        ("farm.de.md", &feed),
        ("farm.costs.md", &costs),
    ]);
    adopt(&vault);
    vault.ok("lint --strict");
    assert_eq!(field(&vault, "farm.de", "valid_from"), "2026-03-01");
    write_everything(&vault, ["farm.de", "farm.costs"]);
    assert_has(&vault.read("notes/farm.costs.md"), "created: 1772366400000\n");
}

#[test]
fn claude_s_memories_are_called_by_their_descriptions() {
    let vault = vault(&[
        ("MEMORY.md", "- [Tests](feedback_tests.md)"),
        (
            "feedback_tests.md",
            "---\nname: real-db\ndescription: Tests use a real database\ntype: feedback\n---\n",
        ),
        (
            "role.md",
            "---\nname: role\ndescription: Knows Go\nmetadata:\n  type: user\n---\n[[real-db]]",
        ),
    ]);
    assert_eq!(adopt(&vault)["entries"], 2);
    vault.ok("lint --strict");
    assert_has(&vault.ok("brief --stdout"), "Tests use a real database");
    assert_eq!(field(&vault, "role", "type"), "user");
    vault.ok("amend role --type project --why Misfiled");
    assert_eq!(field(&vault, "role", "type"), "project");
}

#[test]
fn an_exported_bundle_marks_what_does_not_hold_and_can_be_adopted() {
    let store = Sandbox::new(
        "old  status: disproven
         next depends_on: old; body: See [[fine]], not `[[fine]]`.
         fine title: All is well",
    );
    assert_has(&store.refused("export --out knowledge/copy"), "inside the store");
    store.ok("export --out ../bundle");
    assert_has(&store.refused("export --out ../bundle"), "not an empty folder");
    let next = store.read("../bundle/fact/next.md");
    let keys: Value = serde_yaml::from_str(next.split("---\n").nth(1).unwrap()).unwrap();
    assert_eq!([&keys["status"], &keys["sources"][0]["resource"]], ["draft", "Test"]);
    assert_has(&next, "> This needs review");
    assert_has(&next, "See [All is well](/fact/fine.md), not `[[fine]]`.");

    store.ok("-C ../bundle adopt .");
    store.ok("-C ../bundle lint --strict");
    let read_back =
        |id: &str, key: &str| store.json(&format!("-C ../bundle show {id}"))[key].clone();
    assert_eq!([read_back("fine", "status"), read_back("fine", "source")], ["settled", "Test"]);
    assert_eq!([read_back("old", "current"), read_back("next", "needs_review")], [false, true]);
    assert_eq!(read_back("fine", "recorded"), "2026-01-01");
}

#[test]
fn an_export_says_who_last_changed_the_words_and_who_confirmed_them() {
    let store =
        Sandbox::new("old  status: disproven\njudged  depends_on: old\nedited  body: Ten\namended");
    store.commit("Start");
    store.edit("knowledge/edited.md", "Ten", "Twelve");
    store.git("commit -qam Raise --author 'Sam <sam@example.com>' --date 2026-03-04T12:00:00Z");
    store.ok("review judged --holds --why Checked --by Kim");
    store.ok("amend amended --title New --why Clearer --by agent:claude");
    store.git("commit -qam Judge --author 'Lee <lee@example.com>' --date 2026-03-05T12:00:00Z");
    store.ok("export --out ../bundle");
    let keys = |id: &str| -> Value {
        let concept = store.read(&format!("../bundle/fact/{id}.md"));
        serde_yaml::from_str(concept.split("---\n").nth(1).unwrap()).unwrap()
    };
    assert_eq!(
        keys("edited")["generated"],
        json!({"by": "human:Sam", "at": "2026-03-04T00:00:00Z"})
    );
    assert_eq!(keys("judged")["generated"]["at"], "2026-01-01T00:00:00Z");
    assert_eq!(keys("judged")["verified"][0]["by"], "human:Kim");
    assert_eq!(keys("amended")["generated"]["by"], "claude/unknown");
    assert!(keys("edited")["verified"].is_null());
    store.ok("-C ../bundle adopt .");
    assert_eq!(store.json("-C ../bundle show edited")["recorded"], "2026-01-01");
}

#[test]
fn an_export_keeps_other_keys_and_links_and_names_what_it_could_not_copy() {
    let store = Sandbox::new(
        "a  colour: teal; tags: {team: six}; body: See [b](b.md) and ![](plan.png).\nb",
    );
    let exported = store.json("export --out ../whole");
    assert_eq!(exported["not_copied"], json!(["knowledge/plan.png"]));
    assert_has(&store.read("../whole/fact/a.md"), "colour: teal");
    assert_has(&store.read("../whole/fact/a.md"), "team: six");
    assert_has(&store.read("../whole/fact/a.md"), "[b](/fact/b.md)");

    store.write("knowledge/big.md", store.read("knowledge/b.md") + &"Words.\n".repeat(700_000));
    store
        .write("knowledge/cafe.md", [store.read("knowledge/b.md").as_bytes(), b"caf\xe9"].concat());
    let problems = store.run("export --out ../partial").expect(1).stderr;
    assert_has(&problems, "big.md was not copied whole");
    assert_has(&problems, "cafe.md was not copied whole");
}

#[test]
fn a_write_replaces_no_value_that_its_author_meant_otherwise() {
    let vault = vault(&[("shop.md", "---\nstatus: accepted\n---\n# The shop\n")]);
    adopt(&vault);
    let door = "---\nstatus: accepted\npins: [GPIO4, GPIO17]\nclosed: Sundays\n---\n# The door\n";
    vault.write("notes/door.md", door);
    assert_has(&vault.refused("amend door --depends-on shop --why Inside"), "door.md:3");
    assert_has(&vault.refused("disprove door --why Never"), "strata_closed");
}

#[test]
fn a_formatter_flags_nothing_but_an_edit_does() {
    let store = Sandbox::new("oars body: * Oars are *always* dried.\n boats depends_on: oars");
    store.ok("sweep --pin");
    store.edit("knowledge/oars.md", "* Oars are *always*", "- Oars are\n  _always_");
    assert_eq!(store.flagged(), [""; 0]);
    store.edit("knowledge/oars.md", "always", "never");
    assert_eq!(store.flagged(), ["boats"]);
}

#[test]
fn a_note_can_be_amended_whatever_it_lacked_before() {
    let vault = vault(&[("bins.md", "# Bins go out on Sunday\n")]);
    vault.ok("init --store notes");
    assert_has(&vault.ok("brief --stdout"), "strata adopt");
    vault.ok("amend bins --title 'Bins go out on Monday' --why 'The round changed'");
    assert_eq!(field(&vault, "bins", "title"), "Bins go out on Monday");
}

#[test]
#[ignore = "needs ../shared"]
fn the_ethereum_proposals_need_no_setting_by_hand() {
    let store = Sandbox::repository();
    Output::of(store.command("tar").arg("xf").arg(shared_data("eips.tar.xz")), "").expect(0);
    let report = store.json("adopt EIPS");
    assert_eq!(inferred(&report, "fields.depends_on")[0], "requires");
    assert_eq!(inferred(&report, "statuses.disproven"), &json!(["Withdrawn"]));
    assert_has(&report["unsure"].to_string(), "`Stagnant`");
    assert!(20 * report["with_errors"].as_u64().unwrap() < report["entries"].as_u64().unwrap());
    assert_eq!(field(&store, "1559", "depends_on"), json!(["2718", "2930"]));
}
