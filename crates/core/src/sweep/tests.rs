use super::*;
use crate::fixture::Fixture;
use crate::model::Fingerprint;

fn pinned(id: &str, standing: &str) -> String {
    format!("depends_on: {id}; pins: {{\"{id}\": {standing}@{}}}", Fingerprint::of("", ""))
}

#[test]
fn a_death_travels_and_stops_at_what_has_ended() {
    let store = Fixture::new(
        "gateway  status: superseded
         retry    depends_on: gateway
         runbook  depends_on: retry
         tried    depends_on: retry; status: disproven
         over     depends_on: retry; valid_to: 2026-06-01; needs_review: true
         heir     depends_on: gateway; supersedes: gateway
         apart",
    );
    assert_eq!(
        store.flagged(),
        ["retry: superseded gateway", "runbook: upstream retry", "tried: upstream retry"]
    );
}

#[test]
fn a_change_asks_only_the_entry_next_to_it() {
    let store = Fixture::new(&format!(
        "reworded  body: New words
         weakened  status: assumed
         revived
         a  {}
         b  {}
         c  {}
         due  review_by: 2026-06-01
         below  depends_on: a, b, c, due",
        pinned("reworded", "settled"),
        pinned("weakened", "settled"),
        pinned("revived", "disproven"),
    ));
    assert_eq!(
        store.flagged(),
        ["a: edited reworded", "b: edited weakened", "c: edited revived", "due: overdue"]
    );
    assert_eq!(store.flags.unswept(&store.corpus).count(), 0);
}

#[test]
fn a_pin_tells_a_judged_death_and_a_lost_premise_from_a_typo() {
    let store = Fixture::new(&format!(
        "dead  status: disproven; former_ids: once
         knowing  {}
         renamed  {}
         lost  {}
         typo  depends_on: gone
         elsewhere  {}",
        pinned("dead", "disproven"),
        pinned("once", "disproven").replace("depends_on: once", "depends_on: dead"),
        pinned("gone", "settled"),
        pinned("fleet:php", "settled"),
    ));
    assert_eq!(store.flagged(), ["lost: missing gone"]);
}

#[test]
fn a_supersession_to_come_flags_now_and_leaves_the_old_entry_current() {
    let store =
        Fixture::new("old\n new  supersedes: old; valid_from: 2027-01-01\n plan  depends_on: old");
    assert_eq!(store.flagged(), ["plan: superseded old"]);
    assert!(store.corpus.is_current(store.ix("old")));
}

#[test]
fn across_scopes_only_a_death_travels() {
    let store = Fixture::with_scopes(&[
        ("project", "a  depends_on: fleet:php\n b  depends_on: fleet:image"),
        ("fleet", "php  status: superseded\n image  depends_on: php, project:a"),
    ]);
    assert_eq!(store.flagged(), ["a: superseded fleet:php"]);
    assert_eq!(store.names(store.corpus.premises(store.ix("fleet:image"))), ["fleet:php"]);
}

#[test]
fn a_live_twin_does_not_hide_a_death() {
    let store = Fixture::new("one  id: x\n two  id: X; status: disproven\n user  depends_on: x");
    assert_eq!(store.flagged(), ["user: disproven X"]);
}

#[test]
fn the_queue_has_premises_first_then_weight_and_a_cycle_as_one_step() {
    let store = Fixture::new(
        "dead  status: disproven
         a-light  depends_on: dead
         heavy  depends_on: dead
         x  depends_on: heavy, y
         y  depends_on: x
         old
         new  supersedes: old; depends_on: y
         a-mover  depends_on: old",
    );
    let steps: Vec<_> = queue(&store.corpus, &store.flags)
        .into_iter()
        .map(|step| store.names(step).join("+"))
        .collect();
    assert_eq!(steps, ["heavy", "y+x", "a-light", "new", "a-mover"]);
}

#[test]
fn an_edge_moves_only_to_a_sole_live_end_that_makes_no_cycle() {
    let store = Fixture::new(
        "v1\n v2  supersedes: v1\n v3  supersedes: v2
         split  superseded_by: left, right\n left\n right
         p  superseded_by: y\n q  superseded_by: x
         x  depends_on: v1, split, p
         y  depends_on: q",
    );
    let plans = judgment::rewirings(&store.corpus, &[store.ix("x"), store.ix("y")]);
    assert_eq!(plans[0].moved, [(store.ix("v1"), store.ix("v3")), (store.ix("p"), store.ix("y"))]);
    assert_eq!(plans[1].moved, []);
}

#[test]
fn a_cascade_spares_what_has_another_reason() {
    let store = Fixture::new(
        "judged
         other  needs_review: true
         c  depends_on: judged, d; needs_review: true
         d  depends_on: c; needs_review: true
         torn  depends_on: judged, other; needs_review: true
         due  depends_on: judged; review_by: 2026-01-01; needs_review: true
         below  depends_on: c, torn; needs_review: true",
    );
    assert_eq!(
        store.names(judgment::cascade(&store.corpus, &store.flags, &[store.ix("judged")])),
        ["c", "d"]
    );
}

#[test]
fn a_chain_of_any_depth_needs_no_stack() {
    let links: String = (1..30_000).map(|n| format!("e{n}  depends_on: e{}\n", n - 1)).collect();
    let store = Fixture::new(&format!("e0  status: disproven; depends_on: e29999\n{links}"));
    assert_eq!(queue(&store.corpus, &store.flags)[0].len(), 30_000);
    assert_eq!(impact(&store.corpus, store.ix("e0")).last().unwrap().depth, 29_999);
    assert_eq!(chain(&store.flags, store.ix("e29999")).len(), 30_000);
}
