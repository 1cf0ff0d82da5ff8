//! What a graph holds, and how each language writes it.

use super::{Graph, neighbourhood};
use crate::fixture::Fixture;

fn whole(story: &str) -> Graph {
    let Fixture { corpus, flags } = Fixture::new(story);
    Graph::of(&corpus, &flags, &corpus.all().collect::<Vec<_>>())
}

#[test]
fn a_neighbourhood_goes_up_and_down_but_not_across() {
    let store = Fixture::new(
        "top
         up       depends_on: top
         sibling  depends_on: up
         focus    depends_on: up; about: shop
         down     depends_on: focus
         shop
         heir     supersedes: focus; about: top",
    );
    let around = |depth| store.names(neighbourhood(&store.corpus, store.ix("focus"), depth));
    assert_eq!(around(0), ["focus"]);
    assert_eq!(around(1), ["focus", "up", "down", "heir", "shop"]);
    assert_eq!(around(usize::MAX), ["focus", "up", "top", "down", "heir", "shop"]);
}

#[test]
fn each_kind_of_edge_has_its_own_arrow() {
    let graph = whole(
        "a  superseded_by: b
         b  supersedes: a; contradicts: c
         c  depends_on: a, b, nowhere; contradicts: b; about: d, d
         d  relations: {calls: d}",
    );
    let mermaid = graph.to_mermaid();
    let arrows: Vec<_> = mermaid.lines().skip(5).take(graph.edges.len()).map(str::trim).collect();
    let expected = [
        r#"n0 -.->|"superseded by"| n1"#,
        r#"n1 x--x|"contradicts"| n2"#,
        "n0 ==> n2",
        "n1 --> n2",
        r#"n2 -.-o|"about"| n3"#,
        r#"n3 -.-o|"calls"| n3"#,
    ];
    assert_eq!(arrows, expected);
    assert!(graph.to_dot().contains(r#"n2 [label="c\nc\nfact · settled · NEEDS REVIEW""#));
}

#[test]
fn a_title_cannot_leave_its_label() {
    let mut graph = whole("a");
    graph.nodes[0].title = "\"`<b>\\N &\ndirection TB".into();
    assert!(graph.to_dot().contains(r#"label="\"`<b>\\N &amp; direction TB\n"#));
    assert!(graph.to_mermaid().contains("(\"#34;#96;#60;b#62;#92;N #38; direction#32;TB<br/>"));
}

#[test]
fn entries_that_share_an_id_stay_apart() {
    let graph = whole("a\nb  id: a");
    let ids: Vec<_> = graph.nodes.iter().map(|node| node.id.as_str()).collect();
    assert_eq!(ids, ["a", "knowledge/b.md"]);
}
