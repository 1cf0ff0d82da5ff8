use super::*;

fn found(body: &str) -> Vec<String> {
    let config = Config::parse("fields.recorded = 'date'").unwrap();
    find(body, &config).iter().map(|field| format!("{}={}", field.key, field.value)).collect()
}

#[test]
fn a_status_is_found_however_it_is_laid_out() {
    for layout in [
        "Status: Accepted",
        "**Status:** ✅ Accepted (2026-03-02)",
        "* **Status**: Accepted by the board",
        "| | |\n|-|-|\n| Status | Accepted |",
        "status:: [[Accepted]]",
        "**Status**\n\nAccepted",
        "## Status\n\nProposed → Accepted",
        "Status\n------\n\n- [ ] Rejected\n- [x] Accepted",
        "## Context\n\nWords.\n\n## Status: Accepted",
        "## Status\n\nAccepted\n\n- [Deprecated](1.md)\n\nAmended by [4](4.md) (superseded)",
        "Status: Accepted, amended by [4](4.md) (superseded)",
    ] {
        for newline in ["\n", "\r\n"] {
            let body = format!("# Title\n\n{layout}\n").replace('\n', newline);
            assert_eq!(found(&body), ["status=Accepted"], "{layout}");
        }
    }
}

#[test]
fn a_status_of_something_else_is_not_the_note_s() {
    for body in [
        "# Title\n\n```\nStatus: rejected\n```",
        "# Title\n\n## Options\n\nStatus: rejected",
        "- An idea\n  status:: rejected",
        "One.\n\nTwo.\n\nThree.\n\nStatus: rejected",
        "## Status\n\nDeprecated calls are listed in the table below.",
        "> Superseded for uploads by [the next](next.md).",
        "Supersedes [the last](last.md) in part.",
    ] {
        assert_eq!(found(body), [""; 0], "{body}");
    }
}

#[test]
fn references_and_dates_are_picked_out_of_their_lines() {
    assert_eq!(
        found(
            "Date: 2 March 2026 (revised)\nStatus: Superseded by ADR-2 and [b, c](3.md), 2026/04/05"
        ),
        [
            "recorded=2 March 2026",
            "status=Superseded",
            "superseded_by=ADR-2",
            "superseded_by=[b, c](3.md)"
        ]
    );
    assert_eq!(
        found("## Status\n\nAccepted\n\nSupersedes [[a]]\n\nSuperseded by 9"),
        ["status=Accepted", "supersedes=[[a]]", "status=Superseded", "superseded_by=9"]
    );
    assert_eq!(
        found("## Depends on\n\n- [[a]]\n- ADR-2, for its cache\n\nWords.\n\n[[c]] is unrelated."),
        ["depends_on=[[a]]", "depends_on=ADR-2"]
    );
    assert_eq!(found("Status: Accepted, now deprecated"), ["status=Accepted", "status=deprecated"]);
    assert_eq!(found("> **Superseded** by the [b](b.md): why."), ["superseded_by=[b](b.md)"]);
    assert_eq!(found("Status: Superseded by 9 (in part)"), ["status=Superseded by 9 (in part)"]);
}
