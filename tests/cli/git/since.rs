//! What a branch puts up for review.

use serde_json::json;

use super::{CHAIN, causes, hooked};
use crate::sandbox::{assert_has, ids};

#[test]
fn burials_edits_and_code_are_seen_with_or_without_pins() {
    for pins in [true, false] {
        let store = hooked(&format!(
            "{CHAIN}\n fees\n price depends_on: [fees]\n tool anchors: [tools.txt:2]\n \
             stale review_by: 2026-01-02\n gone\n orphan depends_on: [gone]"
        ));
        store.write("tools.txt", "go 1.22\nnode 20\n");
        store.ok(if pins { "sweep --pin" } else { "sweep" });
        store.commit("Base");
        store.diverge_by("disprove other --why 'Only on main'", "disprove gateway --why No");
        store.git("checkout -q side");
        store.file("fees body: Raised");
        store.write("tools.txt", "lua 5\ngo 1.22\nnode 22\n");
        store.git("rm -q knowledge/gone.md");

        let found = store.json("impact --since main");
        let mut affected = causes(&found["affected"]);
        affected.sort();
        assert_eq!(
            affected,
            [
                "orphan: missing",
                "price: edited",
                "retry: disproven",
                "runbook: upstream",
                "tool: code"
            ]
        );
        assert_has(&store.ok("impact --since main"), "tools.txt:2 changed");
        assert_eq!(
            ids(&store.json("impact --since main --rev side")["affected"]),
            ["retry", "runbook"]
        );

        store.ok("review retry price --holds --cascade --why Fine");
        let found = store.json("impact --since main");
        assert_eq!(ids(&found["affected"]), ["orphan", "tool"]);
        assert_eq!(found["judged"], json!(["price", "retry"]));
    }
}

#[test]
fn the_comment_has_a_graph_and_a_title_stays_text() {
    let store =
        hooked("gateway\n retry depends_on: [gateway]; title: 'a | b <img src=x> [c](d) @all ```'");
    assert_eq!(
        store.ok("impact --since HEAD --format markdown"),
        "### The changes since HEAD put nothing up for review\n"
    );
    store.ok("supersede gateway --why 'Fees rose' --id b --title B --source s");
    let comment = store.ok("impact --since HEAD --format markdown");
    assert_has(&comment, "- **gateway** was superseded by b: Fees rose");
    assert_has(&comment, "```mermaid\nflowchart LR");

    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        pulldown_cmark::Parser::new_ext(&comment, pulldown_cmark::Options::all()),
    );
    assert_has(&html, "<td>a | b &lt;img src=x&gt; [c](d) @\u{2060}all ```</td>");
}
