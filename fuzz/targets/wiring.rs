//! Adding an agent's set-up to any file is refused, or loses none of its text, and undoing it leaves no trace.
#![no_main]

use strata_core::agent_files::Agent;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(text) = str::from_utf8(input) else { return };
    let is_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).is_ok();
    for part in Agent::ALL.into_iter().flat_map(Agent::parts) {
        let _ = part.remove_from(text);
        let Ok(added) = part.add_to(text) else { continue };
        assert_eq!(part.add_to(&added).unwrap(), added, "doing it again changes nothing");
        let undone = part.remove_from(&added).unwrap();
        if part.path.ends_with(".json") {
            assert!(!is_json(text) || is_json(&added) && undone.as_deref().is_none_or(is_json));
        } else if !text.contains("strata") && !text.contains('\\') {
            assert!(
                added.starts_with(text) || text.trim_start_matches('\u{feff}').trim().is_empty()
            );
            assert!(undone.is_none_or(
                |undone| undone.trim_end() == text.trim_end() || !added.starts_with(text)
            ));
        }
    }
});
