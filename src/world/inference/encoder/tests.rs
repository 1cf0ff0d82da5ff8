//! The real model against the values of sentence-transformers itself.

use std::sync::Once;

use serde_json::Value;

use super::{Encoder, Reranker, best_cosine, files, installed};
use crate::pure::model::Config;

fn encoder() -> &'static Encoder {
    static FETCHED: Once = Once::new();
    let missing = files::ENCODER.iter().filter(|file| file.read().is_err());
    FETCHED.call_once(|| missing.for_each(|file| file.fetch().unwrap()));
    installed().unwrap().unwrap()
}

/// For each piece of advice, its cosines with the trace that followed it and the one that did not.
fn reference() -> Vec<[f64; 2]> {
    let text = include_str!("../../../../tests/fixtures/ledger/cosines.json");
    let mut reference: Value = serde_json::from_str(text).unwrap();
    serde_json::from_value(reference["followed_and_ignored"].take()).unwrap()
}

fn cosine(advice: &str, trace: &str) -> f32 {
    best_cosine(&encoder().embed(&[advice]).unwrap()[0], &encoder().embed_chunks(trace).unwrap())
}

#[test]
#[ignore = "needs the embedding model"]
fn cosines_match_the_reference_whatever_the_batch() {
    let pairs: Value =
        toml::from_str(include_str!("../../../../tests/fixtures/ledger/pairs.toml")).unwrap();
    let texts = pairs["advice"].as_array().unwrap().iter().flat_map(|advice| {
        ["text", "followed", "ignored"].map(|key| advice[key].as_str().unwrap())
    });
    let vectors = encoder().embed(&texts.collect::<Vec<_>>()).unwrap();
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
    let points = reranker.score("when are shoppers reimbursed", &texts.map(String::from)).unwrap();
    for (ours, theirs) in points.iter().zip([8.0008, -11.0806]) {
        assert!((ours - theirs).abs() < 0.002, "{points:?}");
    }
    let long = "word ".repeat(10_000);
    assert!(reranker.score(&long, std::slice::from_ref(&long)).unwrap()[0].is_finite());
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
