//! The Ethereum Improvement Proposals, read in place through their own words.

use serde_json::Value;

use crate::sandbox::{Output, Sandbox, column, ids, shared_data};

const DIALECT: &str = include_str!("eips.toml");

pub fn proposals() -> Sandbox {
    let store = Sandbox::repository();
    Output::of(store.command("tar").arg("xf").arg(shared_data("eips.tar.xz")), "").expect(0);
    store.write("strata.toml", DIALECT);
    store
}

fn sorted(list: &Value) -> Vec<String> {
    let mut ids = ids(list);
    ids.sort();
    ids
}

#[test]
#[ignore = "needs ../shared"]
fn a_sweep_adds_one_line_to_exactly_the_proposals_in_doubt() {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(shared_data("eips-expected.json")).unwrap()).unwrap();
    let store = proposals();
    store.commit("The proposals");
    let linted = store.json("lint");
    assert_eq!(linted["entries"], expected["entries"]);
    let rules = ids(&column(&linted["diagnostics"], "rule"));
    for fault in ["unreadable", "invalid-frontmatter", "unknown-status"] {
        assert!(!rules.contains(&fault.into()), "{fault}");
    }

    let swept = store.json("sweep");
    assert_eq!(sorted(&swept["flagged"]), sorted(&expected["flagged"]));
    let one_line_each: String =
        sorted(&expected["flagged"]).iter().map(|id| format!("1\t0\tEIPS/eip-{id}.md\n")).collect();
    assert_eq!(store.git("diff --numstat"), one_line_each);
    store.writes_nothing("sweep");

    store.ok("supersede 2929 --why Repriced");
    assert!(store.read("EIPS/eip-2929.md").contains("\nstatus: Withdrawn\n"));
    assert_eq!(
        sorted(&store.json("review")["flagged"]),
        sorted(&expected["flagged_once_2929_is_superseded"])
    );
}
