//! The real model against the values of sentence-transformers itself.

use std::sync::Once;

use serde_json::Value;
use strata_core::model::Config;

use super::runtime::load_tokenizer;
use super::{Encoder, Reranker, best_cosine, files, installed};

fn fetch_encoder() {
    static FETCHED: Once = Once::new();
    let missing = files::ENCODER.iter().filter(|file| file.read().is_err());
    FETCHED.call_once(|| missing.for_each(|file| file.fetch().unwrap()));
}

fn encoder() -> &'static Encoder {
    fetch_encoder();
    installed().unwrap().unwrap()
}

/// For each piece of advice, its cosines with the trace that followed it and the one that did not.
fn reference() -> Vec<[f64; 2]> {
    let text = include_str!("../../../../tests/fixtures/ledger/cosines.json");
    let mut reference: Value = serde_json::from_str(text).unwrap();
    serde_json::from_value(reference["followed_and_ignored"].take()).unwrap()
}

fn cosine(advice: &str, trace: &str) -> f32 {
    best_cosine(&encoder().embed(&[advice])[0], &encoder().embed_chunks(trace))
}

/// The expected tokens are those that version 0.23 of Hugging Face's `tokenizers` gives.
#[test]
#[ignore = "needs the embedding model"]
fn awkward_text_gets_the_tokens_of_the_reference() {
    fetch_encoder();
    let tokenizer = load_tokenizer().unwrap();
    #[rustfmt::skip]
    let cases: &[(&str, &[u32])] = &[
        ("Drain the node, then re-run `kubectl`: $5+tax!", &[12475, 1996, 13045, 1010, 2059, 2128, 1011, 2448, 1036, 13970, 4783, 6593, 2140, 1036, 1024, 1002, 1019, 1009, 4171, 999]),
        ("Crème BRÛLÉE in İstanbul, cafe\u{301} Straße ΟΔΟΣ", &[13675, 21382, 7987, 9307, 2063, 1999, 9960, 1010, 7668, 2358, 27807, 1169, 29722, 29730, 29733]),
        ("中文abc 日本語です 한국어", &[1746, 1861, 5925, 1864, 1876, 1950, 1665, 30184, 1469, 30006, 30021, 29991, 30014, 30020, 29999, 30008]),
        ("ok 😀 fine👍🏽 a\u{200d}b", &[7929, 100, 100, 11113]),
        ("nu\0ll\u{7} be\u{85}ll\u{fffd} \u{e000}tab\tline\r\nend\u{a0}gap\u{2028}x", &[19701, 4330, 21628, 2240, 2203, 6578, 1060]),
        ("“quoted”—dash… ¿qué? ≠ ﬁn", &[1523, 9339, 1524, 1517, 11454, 1529, 1094, 10861, 1029, 1027, 1984, 2078]),
        ("a[SEP]b [sep] [[MASK]] [CLS][PAD][UNK] ##ing", &[1037, 102, 1038, 1031, 19802, 1033, 1031, 103, 1033, 101, 0, 100, 1001, 1001, 13749]),
        ("", &[]),
        (" \n", &[]),
    ];
    for (text, expected) in cases {
        assert_eq!(tokenizer.tokens(text), *expected, "{text:?}");
    }
    // A word of 100 characters is still cut into pieces, and a longer one is unknown.
    assert_eq!(tokenizer.tokens(&"x".repeat(100)), [&[22038], &[20348; 49][..]].concat());
    assert_eq!(tokenizer.tokens(&"x".repeat(101)), [100]);
}

#[test]
#[ignore = "needs the embedding model"]
fn cosines_match_the_reference_whatever_the_batch() {
    let pairs: Value =
        toml::from_str(include_str!("../../../../tests/fixtures/ledger/pairs.toml")).unwrap();
    let texts = pairs["advice"].as_array().unwrap().iter().flat_map(|advice| {
        ["text", "followed", "ignored"].map(|key| advice[key].as_str().unwrap())
    });
    let vectors = encoder().embed(&texts.collect::<Vec<_>>());
    let mut worst = 0.0_f64;
    for (three, theirs) in vectors.chunks(3).zip(reference()) {
        for (trace, theirs) in three[1..].chunks(1).zip(theirs) {
            let difference = (f64::from(best_cosine(&three[0], trace)) - theirs).abs();
            assert!(difference < 0.001, "{theirs} is missed by {difference}");
            worst = worst.max(difference);
        }
    }
    assert_eq!(vectors.len(), 108);
    println!("the largest difference is {worst:.7}");
}

#[test]
#[ignore = "needs the embedding model"]
fn the_end_of_a_long_trace_is_read_too() {
    let advice = "Drain a Kubernetes node before rebooting it";
    let noise = "Unpacking fonts and rebuilding the icon cache.\n".repeat(45);
    let trace = format!("{noise}kubectl drain node worker-3, then reboot the Kubernetes node");
    assert!(cosine(advice, &trace) > cosine(advice, &noise) + 0.15);
    assert!(cosine(advice, "").is_finite());
}

#[test]
#[ignore = "needs the embedding model and the reranker"]
fn the_reranker_s_points_match_those_of_its_onnx_export() {
    if files::RERANKER.read().is_err() {
        files::RERANKER.fetch().unwrap();
    }
    let texts = ["Shoppers are reimbursed within a fortnight", "Releases go out on Tuesdays"];
    let reranker = Reranker::load(encoder()).unwrap();
    let points = reranker.score("when are shoppers reimbursed", &texts.map(String::from));
    for (ours, theirs) in points.iter().zip([8.0008, -11.0806]) {
        assert!((ours - theirs).abs() < 0.002, "{points:?}");
    }
    let long = "word ".repeat(10_000);
    assert!(reranker.score(&long, std::slice::from_ref(&long))[0].is_finite());
}

#[test]
fn the_threshold_is_the_middle_of_the_best_on_half_of_the_pairs() {
    let right = |half: usize, threshold: f64| -> usize {
        let pairs = reference().into_iter().skip(half).step_by(2);
        pairs.map(|[yes, no]| usize::from(yes >= threshold) + usize::from(no < threshold)).sum()
    };
    let mut best: Vec<_> = (0..100).map(|percent| f64::from(percent) / 100.0).collect();
    let most = best.iter().map(|threshold| right(0, *threshold)).max().unwrap();
    best.retain(|threshold| right(0, *threshold) == most);
    let threshold = Config::default().ledger.threshold;
    assert_eq!(threshold, best[best.len() / 2]);
    assert_eq!((right(0, threshold), right(1, threshold)), (27, 23));
}
