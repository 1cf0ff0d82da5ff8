//! One sentence gets one answer, whether it stands in a document or in an entry.

use std::fs;

use strata_code::detectors::{DETECTORS, Example};

use crate::sandbox::Sandbox;

fn write_all(sandbox: &Sandbox, files: &[(&str, &str)]) {
    for (path, content) in files {
        match content.is_empty() {
            true => fs::remove_file(sandbox.path(path)).unwrap(),
            false => sandbox.write(path, content),
        }
    }
}

/// Asks twice, so that the second answer comes from the caches.
fn assert_found(sandbox: &Sandbox, kind: &str, expected: &[&str]) {
    for _ in 0..2 {
        let audit: serde_json::Value =
            serde_json::from_str(&sandbox.run("audit GUIDE.md --format json").stdout).unwrap();
        let findings = audit["findings"].as_array().unwrap();
        assert!(findings.iter().all(|finding| finding["kind"] == kind), "{audit}");
        assert_eq!(
            Vec::from_iter(findings.iter().map(|it| &it["text"])),
            expected,
            "{kind} in a document"
        );
        let shown = sandbox.json("show claim");
        let cautions = shown["cautions"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(cautions.iter().map(|it| &it["about"])),
            expected,
            "{kind} in an entry"
        );
    }
}

#[test]
fn each_detectors_examples_give_the_same_answer_in_a_document_and_in_an_entry() {
    for detector in DETECTORS {
        assert!(!detector.examples().is_empty(), "{} has no example", detector.kind());
        for Example { text, before, after, found } in detector.examples() {
            let sandbox = Sandbox::new("");
            write_all(&sandbox, before);
            sandbox.write("GUIDE.md", text);
            sandbox.write(
                "knowledge/claim.md",
                format!("---\ntype: fact\nstatus: settled\n---\n# A claim\n\n{text}\n"),
            );
            sandbox.commit("Write it");
            assert_found(&sandbox, detector.kind(), &[]);
            write_all(&sandbox, after);
            assert_found(&sandbox, detector.kind(), found);
            sandbox.commit("Change the code");
            assert_found(&sandbox, detector.kind(), found);
            sandbox.git("reset --hard HEAD^");
            assert_found(&sandbox, detector.kind(), &[]);
        }
    }
}
