use super::*;
use crate::fixture::{Fixture, files};

/// Each diagnostic as `id rule: the text that it points at`.
fn linted(story: &str) -> Vec<String> {
    let (store, files, config) = (Fixture::new(story), files(story), Config::default());
    let findings = check(&store.corpus, &store.flags, &config);
    let of_one_file = |findings: &[Finding]| {
        let (path, text) = &files[findings[0].entry.index()];
        locate(findings, &path["knowledge/".len()..path.len() - 3], text, &config)
    };
    let diagnostics = findings.chunk_by(|a, b| a.entry == b.entry).flat_map(of_one_file);
    diagnostics
        .map(|found| format!("{} {}: {}", found.path, found.rule.name(), found.snippet[1]))
        .collect()
}

#[test]
fn a_clean_store_has_no_findings() {
    assert!(linted("a\n b  depends_on: a; body: See [[a]].").is_empty());
}

#[test]
fn faults_of_one_file_point_at_their_value() {
    assert_eq!(
        linted(
            "a  status: superceded; type: fcat; valid_from: 03/04/2026
             b  valid_to: 2025-01-01; closed: 2025-01-02; title: [x, y]
             c  source: null; depend_on: a; tags: x; Tags: y"
        ),
        [
            "a unknown-status: superceded",
            "a unknown-type: fcat",
            "a invalid-date: 03/04/2026",
            "b date-order: 2025-01-01",
            "b date-order: 2025-01-02",
            "b invalid-value: [x, y]",
            "c missing-key: ---",
            "c near-miss-key: depend_on",
            "c duplicate-key: Tags",
        ]
    );
}

#[test]
fn faults_between_files_point_at_the_id() {
    assert_eq!(
        linted(
            "a  depends_on: [b, nowhere, B, fleet:x]; contradicts: lost; body: [[astray]]
             b  depends_on: a
             one  id: twin
             two  id: Twin"
        ),
        [
            "a unknown-dependency: nowhere",
            "a duplicate-dependency: B",
            "a dependency-cycle: B",
            "a unmounted-scope: fleet:x",
            "a unknown-reference: lost",
            "a broken-link: [[astray]]",
            "b dependency-cycle: a",
            "one duplicate-id: twin",
            "two duplicate-id: Twin",
        ]
    );
}

#[test]
fn burials_must_be_told_on_both_sides_and_dated() {
    assert_eq!(
        linted(
            "old
             new  supersedes: old; subject: s
             rival  subject: s
             vague  status: superseded
             user  depends_on: vague
             loop  status: superseded; supersedes: loop; superseded_by: loop"
        ),
        [
            "old one-sided-supersession: settled",
            "new contradiction: s",
            "rival contradiction: s",
            "vague undated-burial: superseded",
            "user unswept: vague",
            "loop supersession-cycle: loop",
        ]
    );
}
