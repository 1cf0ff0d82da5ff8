//! A team's records, in the layouts that people have, through `adopt`, `ingest` and `audit`.

use serde_json::{Value, json};

use crate::adopting::{adopt, field, vault};
use crate::sandbox::{Sandbox, assert_has, column, ids};

fn record(title: &str, status: &str, text: &str) -> String {
    format!("# {title}\n\nDate: 2025-01-10\n\n## Status\n\n{status}\n\n## Decision\n\n{text}\n")
}

/// The count for each reason.
fn unread(report: &Value) -> Value {
    let reasons = report["unread"].as_array().unwrap().iter();
    reasons.map(|it| (it["reason"].as_str().unwrap(), it["count"].clone())).collect()
}

fn listed(vault: &Sandbox, filter: &str) -> Vec<String> {
    let mut found = ids(&vault.json(&format!("list {filter}"))["entries"]);
    found.sort();
    found
}

fn cautions(vault: &Sandbox, id: &str) -> Value {
    column(&field(vault, id, "cautions"), "kind")
}

#[test]
fn adopt_ingest_and_audit_agree_on_which_records_have_ended() {
    let statuses = [
        ("Accepted", "settled"),
        ("~~Accepted~~ Deprecated", "superseded"),
        ("~~Rejected~~ Accepted", "settled"),
        ("Withdrawn", "disproven"),
        ("Accepted, and partly superseded", "settled"),
        ("Reverted", "superseded"),
    ];
    let [adopted, ingested] = [(); 2].map(|()| Sandbox::repository());
    for (number, (status, _)) in statuses.iter().enumerate() {
        for project in [&adopted, &ingested] {
            project.write(&format!("notes/001{number}-a.md"), record("A", status, "We use A."));
            let link = format!("We follow [this](notes/001{number}-a.md).\n");
            project.write(&format!("guide{number}.md"), link);
        }
    }
    adopted.commit("Start");
    let audit: Value = serde_json::from_str(&adopted.run("audit --format json").stdout).unwrap();
    assert_eq!(column(&audit["findings"], "path"), json!(["guide1.md", "guide3.md", "guide5.md"]));
    adopt(&adopted);
    ingested.ok("init --no-hooks");
    ingested.ok("ingest adr notes");
    for (number, (written, meant)) in statuses.into_iter().enumerate() {
        assert_eq!(field(&adopted, &format!("001{number}-a"), "status"), meant, "{written}");
        assert_eq!(field(&ingested, &format!("notes-001{number}-a"), "status"), meant, "{written}");
    }
}

#[test]
fn what_falls_short_of_a_burial_is_a_caution_and_is_named_as_unsure() {
    let vault = vault(&[
        ("0001-cron.md", &record("Cron", "Accepted", "Cron.")),
        ("0002-queue.md", &record("Queue", "Rejected\n\nSupersedes ADR-1", "A queue.")),
        ("0003-cache.md", &record("Cache", "Accepted", "A cache.")),
        ("0004-none.md", &record("No cache", "Proposed\n\nSupersedes ADR-3", "None.")),
        ("0005-keys.md", &record("Keys", "Accepted", "Keys.")),
        ("0005-logs.md", &record("Logs", "Accepted", "Logs.")),
        ("0006-vault.md", &record("Vault", "Accepted\n\nSupersedes ADR-0005", "A vault.")),
        ("0008-mail.md", &record("Mail", "Accepted", "Mail.")),
        ("0009-post.md", &record("Post", "Accepted\n\nSupersedes: RFC0008", "Post.")),
        ("0010-fax.md", "# Fax\n\nStatus: Draft, Rejected or Active\nReplaces: ADR-9\n"),
        ("0007-api.md", &record("API", "Accepted. Superseded in part by ADR-6.", "An API.")),
    ]);
    let unsure = || vault.json("adopt notes --no-hooks")["unsure"].to_string();
    let named = unsure();
    assert_eq!(cautions(&vault, "0001-cron"), json!([]));
    for (id, kind) in [
        ("0003-cache", "perhaps-ended"),
        ("0005-keys", "perhaps-ended"),
        ("0005-logs", "perhaps-ended"),
        ("0007-api", "partly-ended"),
        ("0008-mail", "perhaps-ended"),
        ("0009-post", "perhaps-ended"),
    ] {
        assert_eq!(cautions(&vault, id), json!([kind]), "{id}");
        assert_has(&named, id);
    }
    let before = vault.read("notes/0003-cache.md");
    vault.run("lint --fix");
    assert_eq!(vault.read("notes/0003-cache.md"), before);
    assert_eq!(listed(&vault, "--status settled").len(), 8);

    vault.ok("settle 0004-none --why Agreed");
    assert_eq!(field(&vault, "0003-cache", "status"), "superseded");
    assert_has(&unsure(), "is buried because 0004-none says");
}

#[test]
fn adopt_and_audit_say_what_they_did_not_read() {
    let vault = vault(&[
        ("0001-a.md", &record("A", "Accepted", "A.")),
        ("0002-b.md", "# B\n\n## Subtitle\n\n![status: mulled](mulled.svg)\n\n## Decision\n\nB.\n"),
        ("adr/0003-c.md", "# C\n\n## Decision\n\nC.\n"),
        ("0004-d.rst", "D\n=\n"),
        ("0005-e.adoc", "= E\n"),
        ("template.md", &record("{title}", "proposed | accepted | rejected", "{what}")),
    ]);
    vault.commit("Start");
    let audited = unread(&vault.json("audit"));
    let report = adopt(&vault);
    let expected = json!({"not Markdown": 2, "template": 1, "no status": 1, "a status that is not understood": 1});
    assert_eq!(unread(&report), expected);
    assert_eq!(report["unread"][0]["examples"], json!(["notes/0004-d.rst", "notes/0005-e.adoc"]));
    assert_eq!(audited["not Markdown"], 1, "the audit reads reStructuredText");
    for reason in ["no status", "a status that is not understood"] {
        assert_eq!(audited[reason], expected[reason], "{audited}");
    }
}

#[test]
fn a_proposal_may_have_a_folder_and_keep_its_status_in_a_file_beside_it() {
    let vault = vault(&[
        ("README.md", "# Proposals\n"),
        ("node/12-swap/README.md", "# Swap\n"),
        ("node/12-swap/kep.yaml", "title: Swap\nstatus: implementable\n"),
        ("node/31-limits/README.md", "# Limits\n\nSee [swap](../12-swap/README.md).\n"),
        ("node/31-limits/kep.yaml", "title: Limits\nstatus: implemented\n"),
        ("node/guide.mdx", "import Tabs from 'tabs'\n\n# A guide\n"),
    ]);
    adopt(&vault);
    assert_eq!(listed(&vault, ""), ["12-swap", "31-limits", "guide"]);
    assert_eq!(field(&vault, "12-swap", "status"), "settled");

    vault.edit("notes/node/12-swap/kep.yaml", "implementable", "withdrawn");
    assert_eq!(field(&vault, "12-swap", "status"), "disproven");
    vault.ok("supersede 31-limits --title 'No limits' --source Meeting --why Changed");
    assert_has(&vault.read("notes/node/32-no-limits/README.md"), "No limits");
}

#[test]
fn adopting_again_brings_in_the_layouts_that_an_earlier_version_left_out() {
    let vault = vault(&[
        ("faq.md", "# Questions\n"),
        ("1-swap/README.md", "# Swap\n"),
        ("page.mdx", "# A page\n"),
    ]);
    let earlier = "store = 'notes'\ntypes = ['note']\n[notes]\nlinks = 'files'\ndates = ['git']\n\
        [defaults]\ntype = 'note'\nstatus = 'assumed'\nsource = 'Ours'\n";
    vault.write("strata.toml", earlier);
    assert_eq!(listed(&vault, ""), ["faq"]);
    adopt(&vault);
    assert_eq!(listed(&vault, "").len(), 3);
    assert_eq!(field(&vault, "1-swap", "source"), "Ours");
}

#[test]
fn living_specs_come_before_an_archive_of_finished_work() {
    let vault = vault(&[
        ("specs/login/spec.md", "# Login\n\nA session lasts a day.\n"),
        ("changes/archive/2025-01-02-login/proposal.md", "# Login session\n\nLogin session.\n"),
        ("changes/archive/2025-01-02-login/tasks.md", "# Login session tasks\n\n- [x] Login\n"),
    ]);
    adopt(&vault);
    let hits = vault.json("search 'login session'")["hits"].clone();
    assert_eq!(hits[0]["path"], "notes/specs/login/spec.md");
    assert_eq!(hits.as_array().unwrap().len(), 3);
    let briefing = vault.ok("brief --stdout");
    assert_has(&briefing, "[settled note] Login");
    assert!(!briefing.contains("tasks"), "{briefing}");
}

#[test]
fn a_successor_is_numbered_and_filed_as_its_neighbours_are() {
    let table = "# B\n\n| Status | Date |\n|---|---|\n| Accepted | 2025-01-10 |\n\nB.\n";
    let vault =
        vault(&[("adr/0008-a.md", &record("A", "Accepted", "A.")), ("adr/0009-b.md", table)]);
    adopt(&vault);
    vault.ok("supersede 0009-b --title 'Use C' --source Meeting --why Changed");
    assert_has(&vault.read("notes/adr/0010-use-c.md"), "Use C");
    let row =
        "| Status | Date |\n|---|---|\n| Superseded by [0010-use-c](0010-use-c.md) | 2025-01-10 |";
    assert_has(&vault.read("notes/adr/0009-b.md"), row);
}

#[test]
fn a_count_is_no_record_and_is_part_of_the_claim() {
    let vault = vault(&[
        ("0001-a.md", &record("A", "Accepted", "A.")),
        ("0002-b.md", "# B\n\nStatus: Accepted\n\nDepends on ADR-1 for files of 10 MB at most.\n"),
        (
            "0003-c.md",
            "# C\n\nStatus: Accepted\nDepends on: ADR-2\n\nSupersedes 2 older scripts.\n",
        ),
    ]);
    adopt(&vault);
    vault.ok("sweep --pin");
    assert_eq!(vault.flagged(), [""; 0]);
    vault.edit("notes/0002-b.md", "10 MB", "900 MB");
    assert_eq!(vault.flagged(), ["0003-c"]);
}

#[test]
fn a_note_that_is_moved_with_an_edit_is_not_deleted() {
    let text = "We use cron.\nIt runs each hour.\nIt mails its errors.\nIt needs no server.\n";
    let vault = vault(&[("cron.md", &record("Cron", "Accepted", text))]);
    adopt(&vault);
    vault.commit("Adopt");
    vault.git("mv notes/cron.md notes/jobs.md");
    vault.edit("notes/jobs.md", "no server.", "no server.\nIt is old.");
    vault.git("add -A");
    vault.ok("lint --staged");
    vault.git("rm -f notes/jobs.md");
    assert_has(&vault.run("lint --staged").expect(1).stdout, "cron");
}

#[test]
fn two_moments_in_order_are_no_error_in_different_zones() {
    let dates = "valid_from: 2026-03-02T01:00:00+09:00\nvalid_to: 2026-03-01T20:00:00-05:00";
    let vault = vault(&[("a.md", &format!("---\n{dates}\n---\n# A\n"))]);
    adopt(&vault);
    vault.edit("notes/a.md", "20:00", "08:00");
    assert_has(&vault.run("lint").expect(1).stdout, "is before");
}

#[test]
fn each_way_of_naming_records_is_kept_up() {
    for (files, next) in [
        (["ADR-6.md", "ADR-7.md", "guide/a.md"], "ADR-8.md"),
        (["06-a/06-a.md", "07-b/07-b.md", "07-b/more.md"], "08-use-c/08-use-c.md"),
        (["java/01-a.md", "go/01-b.md", "go/09-c.md"], "java/02-use-c.md"),
        (["accepted/01-a.md", "accepted/02-b.md", "rejected/09-c.md"], "accepted/10-use-c.md"),
    ] {
        let vault = vault(&files.map(|path| (path, "# A\n\nStatus: Accepted\n")));
        adopt(&vault);
        let old = files[0].rsplit('/').next().unwrap().trim_end_matches(".md");
        vault.ok(&format!("supersede {old} --title 'Use C' --source Meeting --why Changed"));
        assert_has(&vault.read(&format!("notes/{next}")), "Use C");
    }
}

#[test]
fn an_archive_of_accepted_records_buries_none_of_them() {
    let vault = vault(&[
        ("accepted/3.md", "# C\n\nStatus: Accepted\n"),
        ("rejected/2.md", "# B\n\nStatus: Rejected\n"),
        ("archive/1.md", "# A\n\nStatus: Implemented\n"),
    ]);
    assert_has(&adopt(&vault)["unsure"].to_string(), "archive/ buries nothing");
    assert_eq!(field(&vault, "1", "status"), "settled");
}

#[test]
fn a_status_may_link_to_its_meaning_and_a_title_may_be_a_line() {
    let page = |status: &str, more: &str| {
        format!("# Meta\n\n- Name: Use A\n- Status: [{status}](/README.md#x)\n{more}\n# Summary\n")
    };
    let (old, new) = (page("ADOPTED", ""), page("DEMONSTRATED", "- Supersedes: [1](01-a.md)\n"));
    let vault = vault(&[("01-a.md", &old), ("02-b.md", &new)]);
    assert_has(&adopt(&vault)["unsure"].to_string(), "`DEMONSTRATED`");
    assert_eq!(
        [field(&vault, "01-a", "status"), field(&vault, "01-a", "title")],
        ["settled", "Use A"]
    );
    vault.ok("disprove 01-a --why Wrong");
    assert_has(&vault.read("notes/01-a.md"), "- Status: Disproven\n");
}

#[test]
fn a_readme_with_a_status_is_the_record_of_a_numbered_folder_that_has_chapters() {
    let vault = vault(&[
        ("0016/README.md", "---\nstate: draft\n---\n# Logs\n"),
        ("0017/README.md", "---\nstate: abandoned\n---\n# Metrics\n"),
        ("0017/design.md", "# Design\n"),
    ]);
    adopt(&vault);
    assert_eq!(field(&vault, "0017", "status"), "disproven");
}
