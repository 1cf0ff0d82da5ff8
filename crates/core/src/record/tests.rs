//! The ways in which teams write their records.

use super::labels::usual_settings;
use super::*;
use crate::model::Status;
use crate::syntax::read_keys;

fn found(body: &str) -> Vec<String> {
    let Found { fields, doubts, doubted, .. } = find(None, body, usual_settings());
    let field = |field: &TextField<'_>| match field.key.is_edge() {
        true => format!("{}={}", field.key, field.id()),
        false => format!("{}={}", field.key, field.value),
    };
    let doubts = doubts.iter().map(|(ending, _)| format!("{ending:?}"));
    let doubted = doubted.iter().map(|(ending, id)| format!("{ending:?} {id}"));
    fields.iter().map(field).chain(doubts).chain(doubted).collect()
}

/// Whether a record is `dead`, `live`, or live with a doubt.
fn verdict(text: &str) -> String {
    let entry = read_keys(text, usual_settings());
    match entry.as_record().doubts.first() {
        _ if entry.status > Some(Status::Assumed) || !entry.superseded_by.is_empty() => {
            "dead".into()
        }
        Some((ending, _)) => format!("{ending:?}"),
        None => "live".into(),
    }
}

#[track_caller]
fn assert_all(expected: &str, bodies: &[&str]) {
    let with_title = |body: &str| {
        if body.starts_with("# ") || body.starts_with("---") {
            body.into()
        } else {
            format!("# Title\n\n{body}\n")
        }
    };
    let texts = bodies
        .iter()
        .map(|body| with_title(body))
        .flat_map(|text: String| [text.replace('\n', "\r\n"), text]);
    let wrong: Vec<_> =
        texts.map(|text| (verdict(&text), text)).filter(|(got, _)| got != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_status_is_found_however_it_is_laid_out() {
    let mut wrong = Vec::new();
    for layout in [
        "Status: Accepted",
        "**Status:** ✅ Accepted (2026-03-02)",
        "* **Status**: Accepted by the board",
        "Status: {Accepted}",
        "Status: Accepted <!-- or Rejected -->",
        "<!--\nStatus: Rejected\n-->\nStatus: Accepted",
        "Status: ~~Rejected~~ Accepted",
        "Status: Accepted <del>Superseded</del>",
        "**Owner:** Ops · **Status:** Accepted",
        "Status: [ ] Rejected [x] Accepted [ ] Superseded",
        "| | |\n|-|-|\n| Status | Accepted |",
        "| Status | Accepted |\n|-|-|\n| Scope | All |",
        "| Status | Author |\n|:-|:-|\n| Accepted | Kim |",
        "Author | Status\n--- | ---\nKim | **Accepted**",
        "<table>\n<tr><td>Status</td><td>Accepted</td></tr>\n</table>",
        "![Status](https://img.shields.io/badge/status-Accepted-green)",
        "status:: [[Accepted]]",
        "**Status**\n\nAccepted",
        "## Status\n\nTBD\n\nAccepted",
        "##\u{a0}Status\n\nAccepted",
        "## 1. Status\n\nProposed → Accepted",
        "Status\n------\n\n- [ ] Rejected\n- [x] Accepted",
        "## Status\n\n- 2026-01-02: Rejected\n- 2026-03-02: Accepted",
        "## Status\n\n> One of \"Proposed\", \"Accepted\", \"Deprecated\" or \"Rejected\".\n\nAccepted",
        "## Context\n\nWords.\n\n## Status: Accepted",
        "## Status\n\nAccepted\n\n- [Deprecated](1.md)\n\nAmended by [4](4.md) (superseded)",
        "Status: Accepted, amended by [4](4.md) (superseded)",
        "Status: Accepted (rejected alternative: B; replaced the old queue)",
    ] {
        for newline in ["\n", "\r\n"] {
            let found = found(&format!("# Title\n\n{layout}\n").replace('\n', newline));
            wrong.extend((found != ["status=Accepted"]).then_some((layout, found)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_record_is_dead_where_it_says_so_of_its_whole_self() {
    assert_all(
        "dead",
        &[
            "## Status\n\n~~Accepted~~ Deprecated",
            "## Status\n\nAccepted\n\nSuperseded by [4](4.md)",
            "## Status\n\nAccepted\n\n[Superseded by 2](0002-use-b.md)",
            "## Status\n\nImplemented. Superseded by ADR-13.",
            "## Status\n\nNo longer used",
            "## Status\n\nReverted by [a discussion](https://example.com/7).",
            "Status: Accepted, now deprecated",
            "Status: Accepted and later withdrawn",
            "Status: Accepted (see ADR-3); amends ADR-3; superseded by ADR-2",
            "Status: Superseded by ADR-2 for reasons of cost",
            "- Estado: Rechazado",
            "## A subtitle\n\n![status: deprecated](images/deprecated.svg)",
            "## Preamble\n\n```\nAuthor: Kim\nStatus: Rejected (In favor of CAP-0018)\n```",
            "| Status | Date |\n|-|-|\n| Rejected | 2026-03-02 |",
            "| Status | Accepted |\n|-|-|\n| Superseded by: | [a plan](https://example.com) |",
            "> **DEPRECATED**\n\nStatus: Accepted",
            "> [!WARNING]\n> This decision has been\n> superseded by [ADR 4](0004-queue.md).",
            ":::note[Superseded]",
            "*Note:* this RFC has been superseded by [RFC 1974][].",
            "- Start Date: 2015-02-04\n\n## This RFC was previously approved, but later **withdrawn**",
            "With the move to queues, this document is obsolete.",
            "Superseded by the new design.",
            "## Context\n\nWords.\n\n## Links\n\n* Superseded by [ADR 4](0004-queue.md)",
            "# ADR-1: [Superseded] Use cron",
            "---\ntitle: Use cron (deprecated)\n---\n",
            "---\nstatus: Inactive (superseded by CIP-0121)\n---\n",
            "---\nstatus: {rejected}\n---\n",
        ],
    );
}

#[test]
fn an_end_of_a_part_or_an_unsure_one_is_a_doubt() {
    assert_all(
        "InPart",
        &[
            "Status: Partly superseded",
            "Status: Accepted — Components 1–3 **superseded by ADR-41**; 4–5 stand",
            "Status: accepted (Agent turns superseded by ADR 0056; other backends unchanged)",
            "Status: Superseded (in part) by 9",
            "Status: Superseded by 9 (in part)",
            "Status: Accepted (superseded by 9 for the cache only)",
            "Status: Accepted\nSuperseded by: ADR-2, for section 3 only",
            "## Status\n\nAccepted. The ranges below are superseded by ADR-2.",
            "## Status\n\nImplemented. Parts of this ADR were superseded by ADR-20.",
            "## This RFC was previously approved, but part of it later **withdrawn**",
            "## History\n\n2015.09.18 -- This RFC was partially superseded by RFC 1238, which is simpler.",
            "> ⚠ This RFC has mostly been superseded ⚠",
            "> Superseded for uploads by [the next](next.md).",
            "---\nstatus: accepted\nsuperseded_by: ADR-7 (in part)\n---\n",
        ],
    );
    assert_all(
        "Perhaps",
        &[
            "Status: ~~Accepted~~",
            "> __Warning__ `old`: deprecated in favor of [NIP-27](27.md)",
            "> __Warning__ `unrecommended`: it adds too much",
            "Moved to [NIP-01](01.md).",
            "## Update 7/24/25\n\n_This FLIP will no longer be pursued._",
            "```\nStatus: rejected\n```",
            "## Options\n\nStatus: rejected",
            "One.\n\nTwo.\n\nThree.\n\nStatus: rejected",
            "---\nstatus: accepted\nimplementation: abandoned\n---\n",
            "**Deprecated:** use the queue.",
            "The team decided to retract this RFC.",
            "## Update\n\nThe team [decided to retract this RFC](https://example.com/7).",
            "This document is no longer maintained.",
            "Status: Accepted\nSuperseded by: whatever the new team decides",
            "# Deprecated: Use cron",
            "---\ndeprecated: true\n---\n",
        ],
    );
}

#[test]
fn what_is_said_of_something_else_ends_nothing() {
    assert_all(
        "live",
        &[
            "Status: Accepted\n\n```\nStatus: rejected\n```",
            "Status: Accepted\n\n## Options\n\nStatus: rejected",
            "## Options\n\n### Cron\n\n#### Status\n\nRejected",
            "## Alternatives\n\nThis proposal was rejected because it is slow.",
            "- An idea\n  status:: rejected",
            "## Status\n\nDeprecated calls are listed in the table below.",
            "## Status\n\nAccepted\n\nAmends ADR-3 (superseded by ADR-2)",
            "## Status\n\nAccepted. Extended by [B](0002-b.md), which was superseded by ADR-3.",
            "Status: Accepted, see ADR-3, deprecated",
            "Status: proposed | accepted | rejected | superseded by ADR-0123",
            "| Feature | Status |\n|-|-|\n| Cron | Deprecated |",
            "| Status | Meaning |\n|-|-|\n| Accepted | In force |\n| Rejected | Not |",
            "It holds unless\nthis ADR is superseded by ADR-2.",
            "This RFC proposes that `description` is deprecated.",
            "This proposal deprecated the old call.",
            "This page is replaced on each build.",
            "This API is deprecated.",
            "This decision is superseded only if the queue goes.",
            "## Prior art\n\nThis RFC was rejected in 2019.",
            "Replaced by [Redis](https://example.com/7) in tests.",
            "- Deprecated: no",
            "Superseded by: N/A",
            "Superseded by: N.A.",
            "- Superseded by:\n- Author: Kim",
            "Superseded by: (fill me in with a link, if there is one)",
            "# Use A (deprecated APIs)",
            "---\nsuperseded_by: [none, N/A, '-', TBD, ADR-XXXX]\n---\n",
        ],
    );
}

#[test]
fn references_and_dates_are_picked_out_of_their_lines() {
    let mut wrong = Vec::new();
    for (body, expected) in [
        (
            "Date: 2 March 2026 (revised)\nStatus: Superseded by ADR-2 and [b, c](3.md), 2026/04/05",
            "recorded=2 March 2026 status=Superseded superseded_by=ADR-2 superseded_by=3",
        ),
        (
            "## Depends on\n\n- [[a]]\n- ADR-2, for its cache\n\nWords.\n\n[[c]] is not.",
            "depends_on=a depends_on=ADR-2",
        ),
        ("> **Superseded** by the [b](b.md): why.", "superseded_by=b"),
        ("Supersedes 3", "supersedes=3"),
        ("Supersedes: [ADR-36](0036-b.md) — **its last section ONLY**.", "InPart 0036-b"),
        ("Supersedes [ADR-35](0035-b.md) decision 12 (exports)", "InPart 0035-b"),
        ("It is a new format, superseding [RFC 35](0035-b.md).", "Perhaps 0035-b"),
        ("Supersedes [ADR 23](/adr/23)", "supersedes=23"),
        ("Status: [STALLED](/README.md#stalled)", "status=STALLED"),
        (
            "Supersedes:\n\n* [a](0001-a.md)\n* [b][]\n\n[b]: 0002-b.md",
            "supersedes=0001-a supersedes=0002-b",
        ),
        ("## Summary\n\nThis RFC is new. This RFC supersedes RFC 12.", "supersedes=12"),
        (
            "## Context\n\nSlow.\n\n## Links\n\n* Supersedes [ADR 1](0001-java.md)",
            "supersedes=0001-java",
        ),
        ("Supersedes [the last](last.md) in part.", "InPart last"),
        ("This ADR supersedes the cache in ADR-3.", "InPart 3"),
        ("Supersedes #12", "Perhaps #12"),
        ("## Decision\n\nIt builds on the choice made in ADR-1.", "depends_on=ADR-1"),
        ("Supersedes 3 older scripts.", ""),
        ("Supersedes 3 or 4 scripts, and replaces 2.", ""),
        ("Supersedes 3,000 lines.", ""),
        ("Depends on 2 replicas being up.", ""),
        ("Depends on 99.9% uptime.", ""),
        ("Depends on Postgres 15.", ""),
        ("This requires [Node](node.md).", ""),
    ] {
        let found = found(&format!("# Title\n\n{body}\n")).join(" ");
        wrong.extend((found != expected).then_some((body, found)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_title_loses_only_its_number() {
    for title in
        ["ADR-7: Use B", "0007 Use B", "7. Use B", "[ADR 7] Use B", "ADR-0007 — Use B", "Use B"]
    {
        assert_eq!(without_number(title), "Use B", "{title}");
    }
    for title in ["3 ways to cache", "2-phase commit", "HTTP 2: the plan"] {
        assert_eq!(without_number(title), title);
    }
}
