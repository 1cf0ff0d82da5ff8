//! The ranker on small stores.

use super::*;
use crate::corpus::Ix;
use crate::fixture::{Fixture, files};
use crate::search::Index;
use crate::syntax::body_of;

struct Texts {
    bodies: Vec<String>,
    /// Pairs of entries that mean the same, by their place in the story.
    synonymous: Vec<(usize, usize)>,
}

impl Sources for Texts {
    fn body(&self, ix: Ix) -> String {
        self.bodies[ix.index()].clone()
    }

    fn is_dismissed(&self, _: &Dismissal) -> bool {
        false
    }

    fn cosines(&self, ix: Ix) -> Vec<(Ix, f32)> {
        let of_entry = self.synonymous.iter().filter(|(entry, _)| *entry == ix.index());
        of_entry.map(|(_, other)| (Ix::new(*other), 0.9)).collect()
    }
}

/// Each offer for the whole store as a sentence and its evidence, best first.
fn offers_with(story: &str, synonymous: Vec<(usize, usize)>) -> Vec<(String, String)> {
    let store = Fixture::new(story);
    let bodies: Vec<_> = files(story).iter().map(|(_, text)| body_of(text.as_bytes())).collect();
    let index = Index::new(&store.corpus, None, |ix| bodies[ix.index()].clone());
    let ranker = Ranker::new(&store.corpus, &index, Box::new(Texts { bodies, synonymous }));
    let offers = ranker.for_store(Wanted { limit: 100, min_score: 0.01 });
    let mut told = Vec::new();
    for (relation, list) in
        [(Relation::Premise, offers.premises), (Relation::Replacement, offers.replacements)]
    {
        for (ix, candidate) in list {
            let pair = store.names([ix, candidate.other]).join(&format!(" {} ", relation.verb()));
            told.push((pair, ranker.evidence(ix, &candidate)));
        }
    }
    told
}

fn offered(story: &str) -> Vec<String> {
    offers_with(story, Vec::new()).into_iter().map(|(pair, _)| pair).collect()
}

fn evidence(story: &str, wanted: &str) -> String {
    let offers = offers_with(story, Vec::new());
    let found = offers.iter().find(|(pair, _)| pair == wanted);
    found.unwrap_or_else(|| panic!("`{wanted}` is not among {offers:#?}")).1.clone()
}

#[test]
fn the_words_round_a_name_decide_its_rank() {
    let story = "left\n right\n user  body: Unlike [[left]], it is quick. It depends on [[right]].";
    assert_eq!(offered(story), ["user rests on right", "user rests on left"]);
    assert_eq!(
        evidence(story, "user rests on right"),
        r#"user names right: "It depends on [[right]].""#
    );
}

#[test]
fn an_entry_is_offered_the_premises_of_entries_like_it() {
    let story = "law   title: Regulation of hygiene
                 wash  title: Scrub the dough mixer nightly; depends_on: law
                 dry   title: Dry the dough mixer nightly";
    assert_eq!(evidence(story, "dry rests on law"), "A similar entry, wash, rests on law.");
}

#[test]
fn a_shared_anchor_or_a_near_vector_needs_no_shared_word() {
    let story = "a  title: Alpha; anchors: src/pay.rs\n b  title: Beta; anchors: src/pay.rs#charge";
    assert_eq!(evidence(story, "a rests on b"), "Both are anchored to src/pay.rs.");
    let story = "a  title: Automobile\n b  title: Car";
    assert!(offered(story).is_empty());
    assert_eq!(offers_with(story, vec![(0, 1)])[0].0, "a rests on b");
}

#[test]
fn no_offer_makes_a_cycle_alone_or_with_the_others() {
    let declared = "base  body: It needs [[top]].\n mid  depends_on: base\n top  depends_on: mid";
    assert!(!offered(declared).contains(&"base rests on top".to_owned()));
    let ring = "x  body: Requires [[y]].\n y  body: Requires [[z]].\n z  body: Unlike [[x]].";
    let offers = offered(ring);
    assert_eq!(offers[..2], ["x rests on y", "y rests on z"]);
    assert!(!offers.iter().any(|pair| pair.starts_with("z rests") || pair == "y rests on x"));
}

#[test]
fn a_dead_entry_is_offered_only_where_it_is_named_and_as_dead() {
    let story = "old    title: Stock counts are cached; status: disproven
                 alike  title: Stock counts are cached hourly
                 namer  body: It relies on [[old]].
                 heir   body: Unlike [[gone]].; supersedes: gone
                 gone";
    let mut dead = offered(story);
    dead.retain(|pair| pair.ends_with(" old") || pair.ends_with(" gone"));
    assert_eq!(dead, ["namer rests on old"]);
    assert!(evidence(story, "namer rests on old").starts_with("old is disproven."));
}

#[test]
fn a_replacement_is_told_by_either_text_by_a_subject_or_by_a_changed_number() {
    let later = "valid_from: 2026-03-01";
    for (story, reason) in [
        ("old\n new  body: This replaces [[old]].".to_owned(), "new names old"),
        ("old  body: Superseded by [[new]].\n new".to_owned(), "old names new"),
        (format!("old  subject: fee\n new  subject: fee; {later}"), "the subject fee"),
        (
            format!(
                "old  title: Retry a charge 3 times\n new  title: Retry a charge 5 times; {later}"
            ),
            "differ only in a number",
        ),
    ] {
        assert!(evidence(&story, "new replaces old").contains(reason), "{story}");
        assert!(!offered(&story).contains(&"old replaces new".to_owned()), "{story}");
    }
    let denied = offered("old\n new  body: This does not replace [[old]].");
    assert!(!denied.contains(&"new replaces old".to_owned()));
}

#[test]
fn names_need_more_evidence_in_a_store_that_seldom_declares_them() {
    assert_eq!(offer::doubt_about_names(0, 0), 0.0);
    assert_eq!(offer::doubt_about_names(1_000, 400), 0.0);
    assert!(offer::doubt_about_names(10, 0) < 0.5);
    assert!(offer::doubt_about_names(1_000, 10) > 2.0);
}
