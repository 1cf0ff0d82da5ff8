use super::*;
use crate::corpus::Ix;
use crate::fixture::{Fixture, files};

const SHOP: &str = "
    old      title: Checkout runs on Acme Pay; valid_from: 2025-01-01; body: Card charges cost 1.4%.
    middle   title: Checkout runs on Bolt; supersedes: old; valid_from: 2026-02-01
    new      title: Cardinal takes the payments; supersedes: middle; valid_from: 2026-03-01
    retry    title: Set retry_count to three; body: The worker is idempotent.
    counting title: Count each retry of the worker
    db       type: entity; title: Orders database; aliases: [pg-main]
    backup   title: Snapshots are taken nightly; about: db
    slow     title: The orders database is slow on Mondays
    tax      title: 消費税は注文ごとに計算する
    team     title: The team meets on Mondays; body: The worker of the week takes notes.";

fn index_of(store: &Fixture, story: &str, cached: Option<Vec<u8>>) -> Index {
    let files = files(story);
    Index::new(&store.corpus, cached.and_then(CachedIndex::decode), |ix: Ix| {
        crate::syntax::body_of(files[ix.index()].1.as_bytes())
    })
}

fn ranked(store: &Fixture, index: &Index, query: &str) -> Ranked {
    let scoring = score(&store.corpus, index, &Query::parse(query).unwrap());
    rank(&store.corpus, &scoring.scored, scoring.period, &|_| true, 10)
}

fn searched(story: &str, query: &str) -> (Verdict, Vec<String>) {
    let store = Fixture::new(story);
    let ranked = ranked(&store, &index_of(&store, story, None), query);
    (ranked.verdict, store.names(ranked.hits.iter().map(|hit| hit.entry)))
}

#[test]
fn old_wording_finds_the_current_fact_above_what_it_replaced() {
    assert_eq!(searched(SHOP, "acme"), (Verdict::Found, vec!["new".into(), "old".into()]));
    assert_eq!(searched(SHOP, "what does checkout run on?").1[0], "new");
    assert_eq!(searched(SHOP, "what did checkout run on in 2025?").1[0], "old");
}

#[test]
fn a_rare_word_of_a_title_is_worth_a_look_and_a_common_one_is_not() {
    let among_others = |word: &str| searched(SHOP, &format!("office firewall {word} outage"));
    assert_eq!(among_others("snapshot"), (Verdict::Thin, vec!["backup".into()]));
    for common in ["Monday", "team"] {
        assert_eq!(among_others(common).0, Verdict::NotKnown, "{common}");
    }
}

#[test]
fn a_version_bump_is_told_only_what_is_known_of_that_packages_versions() {
    let mut story = String::from(
        "thumbs  title: Thumbnails are made in Rust; source: crates/shop/image.rs
         pinned  title: Keep cobra below 2.0
         runtime title: ADR 7 makes Tokio the runtime; body: Each release bumps the version of the crate.
         tagging title: A tag sets the version in package.json
         retry   title: The retry limit is three",
    );
    story.extend((0..6).map(|n| format!("\n e{n}  title: Parcel {n}; source: crates/shop/a.rs")));
    let store = Fixture::new(&story);
    let index = index_of(&store, &story, None);
    let told =
        |prompt| store.names(bearing_on(&store.corpus, &index, prompt).iter().map(|it| it.0));
    for prompt in [
        "Update Rust crate tokio to v1.2.3",
        "chore(deps): update tokio runtime, thumbnails and rust digest to be3be22 (#392)",
        "Bump tokio from 3 to 4 in /crates/shop",
        "Release 0.27",
        "chore: sync package.json version to v1.43.0 [skip ci]",
        // Every source has this word, so only one word tells.
        "Is the Rust crate documented?",
    ] {
        assert_eq!(told(prompt), [""; 0], "{prompt}");
    }
    assert_eq!(told("Bump github.com/spf13/cobra from 1.9.1 to 2.0.0"), ["pinned"]);
    assert_eq!(told("SHOP-520 - Remove the thumbnails, closes #727"), ["thumbs"]);
    assert_eq!(told("Bump the retry limit to 5"), ["retry"]);
    assert_eq!(told("Upgrade to v2.1.0, then make the thumbnails in Rust sharper"), ["thumbs"]);
}

#[test]
fn a_request_in_its_own_words_is_told_what_bears_on_it_and_small_talk_is_not() {
    let story = "
        keys   title: An API key is taken from the vault, and only then from the environment
        header title: Unknown frontmatter is dropped on saving
        lint   title: Run the linter before the slow browser tests of the checkout
        fees   title: Couriers charge more at weekends; body: The file of rates shows the error.";
    let store = Fixture::new(story);
    let index = index_of(&store, story, None);
    let told =
        |prompt| store.names(bearing_on(&store.corpus, &index, prompt).iter().map(|it| it.0));
    assert_eq!(told("I rotated my key in .zshrc, but the API still rejects it"), ["keys"]);
    assert_eq!(told("Why does saving a page lose my front matter?"), ["header"]);
    for prompt in ["Run the tests", "Fix the error in this file", "Is the team away at weekends?"] {
        assert_eq!(told(prompt), [""; 0], "{prompt}");
    }
}

#[test]
fn identifiers_and_japanese_are_found() {
    assert_eq!(searched(SHOP, "retryCount").1[0], "retry");
    assert_eq!(searched(SHOP, "消費税"), (Verdict::Found, vec!["tax".into()]));
    assert_eq!(searched(SHOP, "税").1, ["tax"]);
}

#[test]
fn search_widens_to_other_names_and_near_spellings() {
    let (verdict, hits) = searched(SHOP, "pg-main snapshots");
    assert_eq!((verdict, hits[0].as_str()), (Verdict::Found, "backup"));
    assert!(searched(SHOP, "pg-main").1.contains(&"slow".into()));
    assert_eq!(searched(SHOP, "idmepotent"), (Verdict::Thin, vec!["retry".into()]));
}

#[test]
fn a_word_that_is_spelled_right_is_not_taken_for_a_distant_one() {
    let story =
        "promise  title: Promise to send and lock each section at a low fraction of the order";
    for word in ["provider", "location", "logging", "selection", "functions"] {
        assert_eq!(searched(story, word), (Verdict::NotKnown, vec![]), "{word}");
    }
    for slip in ["pormise", "sectoin", "fracton", "ordres"] {
        assert_eq!(searched(story, slip).1, ["promise"], "{slip}");
    }
}

#[test]
fn one_common_word_is_not_knowledge() {
    assert_eq!(searched(SHOP, "kubernetes worker autoscaling"), (Verdict::NotKnown, vec![]));
    assert_eq!(searched(SHOP, "database sharding").0, Verdict::Thin);
    for query in ["?!", "the of", "\"(*"] {
        assert_eq!(searched(SHOP, query), (Verdict::NotKnown, vec![]), "{query}");
    }
}

#[test]
fn an_answer_is_found_by_the_question_before_it() {
    let talk = "t1  type: episode; title: Ops; body: Hello there.
                t2  type: episode; title: Dev; body: Which region hosts the archive?
                t3  type: episode; title: Ops; body: Frankfurt, since the move.
                t4  type: episode; title: Ops; valid_from: 2026-01-02; body: Lunch is late, since the move.";
    assert_eq!(searched(talk, "archive region").1[..2], ["t2", "t3"]);
    assert!(!searched(talk, "archive region").1.contains(&"t4".into()));
}

#[test]
fn a_stale_cache_gives_the_answers_of_a_fresh_index() {
    let story = |changed: usize| -> String {
        let line = |n: usize| {
            format!(
                "e{n}  type: episode; title: T; body: alpha{} {}\n",
                n % 7,
                if n < changed { "gamma" } else { "beta beta" }
            )
        };
        (changed / 2..90).map(line).collect()
    };
    let cached = index_of(&Fixture::new(&story(0)), &story(0), None).to_cache().unwrap().to_vec();
    for changed in [0, 6, 80] {
        let (story, store) = (story(changed), Fixture::new(&story(changed)));
        let [reused, fresh] =
            [Some(cached.clone()), None].map(|cached| index_of(&store, &story, cached));
        assert_eq!(reused.to_cache().is_some(), changed == 80);
        for query in ["alpha3 beta", "gamma", "gammas alpha1"] {
            let scores = |index| {
                ranked(&store, index, query)
                    .hits
                    .iter()
                    .map(|hit| (hit.entry, hit.score))
                    .collect::<Vec<_>>()
            };
            assert_eq!(scores(&reused), scores(&fresh), "{changed} {query}");
        }
    }
}

#[test]
fn a_snippet_shows_the_match() {
    let body = format!(
        "{} The worker retries twice. {}",
        "Filler words here.\n".repeat(40),
        "More filler. ".repeat(40)
    );
    let text = snippet(&body, &words::terms("retry worker").into_iter().collect());
    assert!(
        text.starts_with('…') && text.ends_with('…') && text.contains("The worker retries twice."),
        "{text}"
    );
}

#[test]
fn a_number_a_letter_or_a_not_turns_a_duplicate_into_a_conflict() {
    assert_eq!(
        likeness("Retry a charge three times", "Charges are retried 3 times"),
        Likeness::Same
    );
    assert_eq!(likeness("Retry a charge three times", "Retry a charge 5 times"), Likeness::Opposed);
    assert_eq!(likeness("Checkout uses Gateway A", "Checkout uses Gateway B"), Likeness::Opposed);
    assert_eq!(likeness("Refunds are idempotent", "Refunds aren't idempotent"), Likeness::Opposed);
    let store = Fixture::new(
        "a  title: Stock is cached\n b  title: Orders are cached\n c  title: We cache the stock\n d  title: Stock is cached; status: disproven",
    );
    assert_eq!(near_duplicates(&store.corpus), [(store.ix("a"), store.ix("c"))]);
}

#[test]
fn a_title_beats_a_body_that_repeats_its_words() {
    let story = format!(
        "chatty  title: Rollups; body: {}\n named  title: Blob transactions; body: {}",
        "Blob transactions are left out. ".repeat(12),
        "Each blob rides in a transaction of a new kind and is pruned. ".repeat(4)
    );
    assert_eq!(searched(&story, "blob transactions").1, ["named", "chatty"]);
}
