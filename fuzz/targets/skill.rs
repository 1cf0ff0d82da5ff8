//! Any file can be read as a skill, and any procedure makes one that reads back sealed.
#![no_main]

use strata_core::model::Config;
use strata_core::skill::{Built, name_for, render};
use strata_core::syntax;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    Built::read(&String::from_utf8_lossy(input));
    let procedure = syntax::read("a.md", input, &Config::default());
    let (id, is_flagged) = (&procedure.id, procedure.stamped);
    let text = render(
        ".claude/skills/a/SKILL.md",
        &name_for(id),
        id,
        &procedure,
        &syntax::body_of(input),
        is_flagged,
        &[],
    );
    let expected = Built {
        source: id.clone(),
        fingerprint: Some(procedure.fingerprint),
        is_marked: is_flagged,
        is_hand_edited: false,
        is_withdrawn: false,
    };
    assert_eq!(Built::read(&text), Some(expected));
});
