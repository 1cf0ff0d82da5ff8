//! The shapes in which teams write their records.

use std::fs;

use strata_core::model::Date;

use super::*;
use crate::readers::Noise;
use crate::readers::item::Haul;

fn haul(files: &[(&str, &str)]) -> Haul {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let folder = Folder::open(dir.path(), dir.path(), &dir.path().join("knowledge"), &[]).unwrap();
    Haul::of(|sink| read(&folder, sink))
}

const NEW: (&str, &str) =
    ("0002-use-b.md", "# 2. Use B\n\nDate: 2026-05-01\n\n## Status\n\nAccepted\n");

#[test]
fn status_and_date_are_found_in_any_layout() {
    for text in [
        "# 1. Use A\n\nDate: 2026-03-02\n\n## Status\n\nAccepted\n\n## Context\n\nStatus: rejected",
        "\u{feff}---\r\nStatus: \"accepted\"\r\ndate: 2026-03-02\r\n---\r\n# Use A\r\n## Options\r\n### C\r\nStatus: rejected",
        "---\ntitle: 'ADR001: Use A'\ncreated: 2026/3/2\n---\n## Status: Accepted",
        "# Use A\n\n* Status: accepted <!-- or rejected -->\n* Date: 2 March 2026 (revised later)",
        "# ADR-0001 — Use A\n\n- **Status**: ~~Proposed~~ `Accepted`\n- **Date:** March 2nd, 2026",
        "# [ADR 1] Use A\n**Date:** 2026-03-02 · **Status:** Accepted",
        "# Use A\n\n| Field | Value |\n|--|--|\n| **Status** | Accepted |\n| Date | 2026-03-02 |",
        "# Use A\n\n| Status | Accepted |\n|--|--|\n| Date | 2026-03-02 |",
        "# Use A\n\n| Status | Date | Author(s) |\n|:-|:-|:-|\n| Accepted | 2026-03-02 | ops |",
        "Use A\n=====\n\nStatus\n------\n\n- 2026-03-02: Proposed\n- 2026-03-09: Accepted",
        "# ADR 001: Use A\n\n## Changelog\n\n* 2026-03-02: First draft\n\n## Status\n\n> ACCEPTED Implemented",
        "# Use A\n\n**Status**\n\nApproved\n\n**Date**\n\n2026-03-02\n\n```\nStatus: rejected\n```",
    ] {
        let haul = haul(&[("0001-use-a.md", text)]);
        let item = &haul.items[0];
        let read = (&*item.title, item.status, item.date, &haul.notices);
        assert_eq!(read, ("Use A", Status::Settled, Date::from_ymd(2026, 3, 2), &vec![]), "{text}");
    }
}

#[test]
fn a_successor_is_found_however_it_is_named() {
    for words in [
        "## Status\n\nSuperseded by [2. Use B](0002-use-b.md)",
        "## Status\n\nAccepted\n\nSuperceded by [ADR 2](./0002-use-b.html#context)",
        "## Status\n\nSuperseded by\n[the next one][b]\n\n[b]: https://example.com/adr/0002-use-b.md",
        "* Status: superseded by ADR 0002 - option 3 was built",
        "Status: Deprecated in favour of #2",
        "Status: Superseded by [[0002-use-b]]",
        "Status: Superseded by Use B",
        "Status: Superseded by SHOP-ADR-0002 (see its section 3)",
        ":::note[Superseded]\n\nKept for history. This ADR has been superseded by [ADR002](./0002-use-b.md).",
        "## Status\nAccepted\n## Replaced by\n`../adr/0002-use-b.md`",
        "Status: Accepted\n\n> **Note:** This decision has been superseded by [B](0002-renamed.md).",
        "| Status | Superseded |\n|-|-|\n| Superseded by | ADR-002 |",
    ] {
        let haul = haul(&[("0001-use-a.md", &format!("# Use A\n\n{words}\n")), NEW]);
        let [old, new] = &haul.items[..] else { panic!("two records") };
        assert_eq!((old.status, old.ended), (Status::Superseded, new.date), "{words}");
        assert_eq!(
            (&old.superseded_by[..], &new.supersedes[..]),
            (&[new.key.clone()][..], &[old.key.clone()][..]),
            "{words}"
        );
    }
}

#[test]
fn a_new_record_buries_the_old_only_wholly_and_once_accepted() {
    for (words, status, title) in [
        ("Status: Accepted\nSupersedes: ADR-001", Status::Superseded, "Use A"),
        ("---\nstatus: accepted\nsupersedes: [1]\n---", Status::Superseded, "Use A"),
        ("Status: Proposed\nSupersedes: ADR-001", Status::Settled, "Use A"),
        (
            "Status: Accepted\nSupersedes: none (but see ADR-001)\nSuperseded by: —",
            Status::Settled,
            "Use A",
        ),
        ("Status: Accepted\n\nReplaces 1 server with two.", Status::Settled, "Use A"),
        ("## Status\nAccepted\n\nAmends [1. Use A](0001-use-a.md)", Status::Settled, "Use A"),
        (
            "Status: Accepted\nSupersedes: ADR-001 §4 only",
            Status::Settled,
            "Use A (partly superseded by 0002-use-b)",
        ),
        (
            "Status: Accepted\n\nThis ADR in part supersedes [1](0001-use-a.md).",
            Status::Settled,
            "Use A (partly superseded by 0002-use-b)",
        ),
    ] {
        let haul = haul(&[("0001-use-a.md", "# Use A\nStatus: Accepted"), (NEW.0, words)]);
        assert_eq!((haul.items[0].status, &*haul.items[0].title), (status, title), "{words}");
        assert!(haul.items[1].status.is_live(), "{words}");
    }
}

#[test]
fn an_ending_counts_only_where_the_record_says_it_of_its_whole_self() {
    for (text, status) in [
        ("# ADR001: [superseded] Use A", Status::Superseded),
        ("# Use A\n\n> **DEPRECATED**\n\nStatus: Accepted", Status::Superseded),
        ("# Use A\n\nNote: This ADR is obsolete.\n\n## Status\nAccepted", Status::Superseded),
        ("# Use A (deprecated APIs)\nStatus: Accepted", Status::Settled),
        ("Status: Accepted\n\nIt holds unless\nthis ADR is superseded by ADR-2.", Status::Settled),
        ("## Status\nAccepted. The ranges below are superseded by ADR-2.", Status::Settled),
        ("Status: Accepted\nSuperseded by: ADR-2, for section 3 only", Status::Settled),
        (
            "Status: Accepted\n\nReplaced by [Redis](https://example.com/7) in tests.",
            Status::Settled,
        ),
    ] {
        assert_eq!(haul(&[("0001-use-a.md", text), NEW]).items[0].status, status, "{text}");
    }
}

#[test]
fn a_reused_number_is_never_guessed_at() {
    let haul = haul(&[
        ("0001-a.md", "Status: Superseded by ADR-2"),
        NEW,
        ("0002-use-c.md", "Status: Accepted"),
    ]);
    assert_eq!((haul.items.len(), haul.items[0].status), (3, Status::Superseded));
    assert!(haul.items[0].superseded_by.is_empty() && haul.notices[0].contains("no single record"));
}

#[test]
fn records_that_replace_each_other_leave_no_cycle() {
    let haul =
        haul(&[("1-a.md", "Status: Superseded by 2"), ("2-b.md", "Status: Superseded by 1")]);
    assert_eq!(haul.items.iter().map(|item| item.superseded_by.len()).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn templates_and_indexes_are_skipped_and_look_alikes_are_not() {
    let haul = haul(&[
        ("0000-template.md", "# Title\nStatus: Accepted"),
        ("0003-use-a-template-engine.md", "# Use a template engine\nStatus: Proposed"),
        ("0004-queue/README.md", "# Queue\nStatus: Rejected"),
        ("README.md", "# Decisions\n| ADR | Status |\n|-|-|\n| 1 | Accepted |"),
        ("blank.md", "# {short title}\nStatus: proposed"),
        ("glossary.md", "# Words"),
    ]);
    assert_eq!(haul.dropped, [Noise::Template, Noise::Index, Noise::Template, Noise::NotARecord]);
    let read: Vec<_> = haul.items.iter().map(|item| (&*item.name, item.status)).collect();
    assert_eq!(
        read,
        [("0003-use-a-template-engine", Status::Assumed), ("0004-queue", Status::Disproven)]
    );
}

#[test]
fn an_ambiguous_date_follows_its_neighbours_or_is_reported() {
    let first = ("1-a.md", "Date: 03/04/2016\nStatus: Accepted");
    assert_eq!(
        haul(&[first, ("2-b.md", "Date: 21/04/2016")]).items[0].date,
        Date::from_ymd(2016, 4, 3)
    );
    let alone = haul(&[first]);
    assert!(alone.items[0].date.is_none() && alone.notices[0].contains("ambiguous"));
}

#[test]
fn a_link_to_a_record_that_is_elsewhere_buries_no_look_alike() {
    for (name, link) in [
        ("20260302-use-a.md", "[20260302-use-c](20260302-use-c.md)"),
        ("0001-use-a.md", "[1. Use C](../../billing/adr/0001-use-c.md)"),
        ("SHOP-ADR-UI-0001-use-a.md", "SHOP-ADR-DB-0001"),
    ] {
        let new = format!("Status: Accepted\n\nSupersedes: {link}");
        let haul = haul(&[(name, "Status: Accepted"), ("use-b.md", &new)]);
        assert_eq!(haul.items[0].status, Status::Settled, "{link}");
    }
}

#[test]
fn a_record_is_found_by_its_code_or_its_day_and_name_whatever_words_are_in_them() {
    for (name, link) in [
        ("SHOP-ADR-UI-0001-use-a.md", "SHOP-ADR-UI-0001 (the first one)"),
        ("20260302-use-a.md", "[20260302-use-a](20260302-use-a.md)"),
        ("0001-read-only-replicas.md", "0001-read-only-replicas"),
    ] {
        let new = format!("Status: Accepted\n\nSupersedes: {link}");
        let haul = haul(&[(name, "Status: Accepted"), ("use-b.md", &new)]);
        assert_eq!(haul.items[0].status, Status::Superseded, "{link}");
    }
}

#[test]
fn a_title_may_look_like_a_section_or_a_placeholder() {
    for (heading, title) in [
        ("Context travels in a header", "Context travels in a header"),
        ("[API] Use REST [v2]", "[API] Use REST [v2]"),
        ("Context and Problem Statement", "use a"),
    ] {
        assert_eq!(haul(&[("0001-use-a.md", &format!("# {heading}"))]).items[0].title, title);
    }
}

#[test]
fn what_the_status_section_says_of_another_record_ends_nothing() {
    for words in [
        "Accepted\n\nRelated:\n\n- [Dropped on arrival](0002-use-b.md)\n- ADR 2 — deprecated",
        "Accepted\n\nAmends ADR-3 (superseded by ADR-2)",
        "Accepted. Extended by [B](0002-use-b.md), which was superseded by ADR-3.",
        "Accepted, see ADR-3, deprecated",
        "Accepted\n\nDeprecated calls keep working until May.",
        "Accepted\n\nDead-letter queues come later.",
    ] {
        let haul = haul(&[("0001-use-a.md", &format!("# Use A\n## Status\n{words}")), NEW]);
        assert_eq!(
            (haul.items[0].status, &*haul.items[0].title),
            (Status::Settled, "Use A"),
            "{words}"
        );
    }
    for words in [
        "Accepted\n\nDeprecated since the move",
        "Accepted\n\n[Superseded by 2](0002-use-b.md)",
        "Accepted\n\nNo longer used",
        "Accepted (see ADR-3); amends ADR-3; superseded by ADR-2",
    ] {
        let haul = haul(&[("0001-use-a.md", &format!("# Use A\n## Status\n{words}")), NEW]);
        assert_eq!(haul.items[0].status, Status::Superseded, "{words}");
    }
}

#[test]
fn a_date_in_any_spelling_is_a_date_and_never_a_link() {
    let day = Date::from_ymd(2026, 3, 20);
    for date in [
        "2026/03/20",
        "2026.3.20",
        "2026 March 20",
        "2026-Mar-20",
        "20 March 2026",
        "20/03/2026",
        "2026年3月20日",
    ] {
        let text = format!("## Status\nAccepted on {date}\n\nSuperseded by ADR-2, {date}");
        let haul = haul(&[("0001-use-a.md", &text), NEW]);
        let old = &haul.items[0];
        assert_eq!(
            (old.date, old.ended, old.superseded_by.len(), &haul.notices),
            (day, day, 1, &vec![]),
            "{date}"
        );
    }
    assert!(haul(&[("1-a.md", "Status: Superseded by ADR-2, 2026"), NEW]).notices.is_empty());
    assert!(
        haul(&[("1-a.md", "Status: Deprecated on 03/04/2026")]).notices[0].contains("ambiguous")
    );
}

#[test]
fn only_a_record_that_says_so_builds_on_another() {
    for (words, is_premise) in [
        ("We agreed. This decision relies\non [A](0001-use-a.md).", true),
        ("It builds on the choice made in ADR-1.", true),
        ("## Depends on\n\n- [A](0001-use-a.md)", true),
        ("| Depends on | ADR-1 |\n|-|-|", true),
        ("---\ndepends_on: [1]\n---", true),
        ("This does not depend on [A](0001-use-a.md).", false),
        ("The old tool\ndepends on [A](0001-use-a.md).", false),
        ("This requires 1 server, unlike [A](0001-use-a.md).", false),
    ] {
        let haul = haul(&[("0001-use-a.md", "Status: Accepted"), (NEW.0, words)]);
        let new = &haul.items[1];
        assert_eq!(
            (new.premises.len(), new.mentions.len()),
            if is_premise { (1, 0) } else { (0, 1) },
            "{words}"
        );
    }
    let haul = haul(&[("1-a.md", "Builds on ADR-2"), ("2-b.md", "Builds on ADR-1")]);
    assert_eq!([haul.items[0].premises.len(), haul.items[1].premises.len()], [0, 1]);
}

#[test]
fn a_record_in_restructuredtext_is_read_and_one_in_another_format_is_named() {
    let old = "1. Use A\n########\n\n:Date: 2026-03-02\n\nStatus\n******\n\n**Superseded** by :doc:`0002-use-b`\n\nDecision\n********\n\nWe use A.\n";
    let haul = haul(&[("0001-use-a.rst", old), NEW, ("0003-use-c.adoc", "= Use C"), ("a.png", "")]);
    let [old, new] = &haul.items[..] else { panic!("two records") };
    assert_eq!((&*old.title, old.date), ("Use A", Date::from_ymd(2026, 3, 2)));
    assert_eq!((old.status, &old.superseded_by), (Status::Superseded, &vec![new.key.clone()]));
    assert!(old.body.contains("## Decision\n\nWe use A."));
    assert!(matches!(&haul.notices[..], [only] if only.contains("1 `.adoc` file passed over")));
}

#[test]
fn a_template_or_a_pull_request_settles_nothing_and_missing_statuses_are_told_once() {
    let haul = haul(&[
        ("SHOP-ADR-0000-template.md", "# Shop record\nStatus: Approved"),
        ("1-a.md", "## Status\nProvisional\n\nImplemented by: #12"),
        ("2-b.md", "# Use B"),
        ("3-c.md", "# Use C"),
    ]);
    assert_eq!(haul.items.iter().map(|item| item.status).collect::<Vec<_>>(), [Status::Assumed; 3]);
    assert!(
        matches!(&haul.notices[..], [only] if only.contains("it and 1 other record give no status"))
    );
}
