//! What the words under "Status" mean.

use std::sync::LazyLock;

use regex::Regex;

use super::links::{is_narrowed, without_links};

/// In the order of a decision's life, so that of a history of statuses the greatest is the present one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Proposed,
    Accepted,
    PartlySuperseded,
    Rejected,
    Superseded,
}

const WORDS: &[(Stage, &str)] = &[
    (
        Stage::Proposed,
        "proposed|proposal|pending|draft|open|wip|rfc|new|deferred|postponed|on hold|experimental|trial|(in|under)[ -](review|progress|discussion|consideration)|review|not (yet )?(accepted|decided)|proposé|propuesto|proposto|vorgeschlagen",
    ),
    (
        Stage::Accepted,
        "accepted|approved|adopted|agreed|decided|active|implemented|final|done|completed?|amended|ratified|current|accepté|aceptado|aceito|akzeptiert|angenommen|принято|已接受|承認済み",
    ),
    (
        Stage::PartlySuperseded,
        r"(part(ial)?ly|in part|mostly) (super[sc]ee?ded|replaced|deprecated)|super[sc]ee?ded(,? \(?| .*\()(in part|part(ial)?ly)",
    ),
    (
        Stage::Rejected,
        "rejected|declined|withdrawn|abandoned|cancell?ed|dropped|dead|rejeté|rechazado|rejeitado|abgelehnt",
    ),
    (
        Stage::Superseded,
        "super[sc]ee?ded|deprecated|obsoleted?|replaced|retired|archived|no longer|outdated|reverted|reversed|revoked|remplacé|reemplazado|substituído|ersetzt",
    ),
];

/// Each stage's words, at the start of a phrase and after any date, bullet or emoji.
static PATTERNS: LazyLock<Vec<(Stage, Regex)>> = LazyLock::new(|| {
    let pattern =
        |words| Regex::new(&format!(r"(?i)^\P{{L}}*(x\] *)?({words})\b")).expect("a valid pattern");
    WORDS.iter().map(|(stage, words)| (*stage, pattern(words))).collect()
});

fn opening_stage(phrase: &str) -> Option<Stage> {
    PATTERNS.iter().find(|(_, pattern)| pattern.is_match(phrase)).map(|(stage, _)| *stage)
}

/// The stage that one line gives. A list of choices that nobody chose from gives none.
pub fn stage(line: &str) -> Option<Stage> {
    if is_list_of_choices(line) || line.starts_with("[ ]") {
        return None;
    }
    let present = line.rsplit(['→', '>']).find_map(opening_stage);
    let plain = without_links(line);
    let afterthoughts = plain.split([',', ';', '(', '—', '.']).skip(1).filter_map(|phrase| {
        let stage = opening_stage(
            phrase.trim_start().trim_start_matches("now ").trim_start_matches("later "),
        )?;
        // "Accepted (replaced the old queue)" ends nothing.
        let is_ending = ["supersede", "supercede", "deprecated"]
            .iter()
            .any(|word| phrase.to_lowercase().contains(word));
        let stage = if is_narrowed(phrase) { Stage::PartlySuperseded } else { stage };
        (is_ending && present != Some(Stage::PartlySuperseded)).then_some(stage)
    });
    afterthoughts.chain(present).max()
}

/// An ending that is announced apart from the status: a banner such as `DEPRECATED`, or "This ADR is obsolete."
pub fn announced(line: &str) -> Option<Stage> {
    static ANNOUNCEMENT: LazyLock<Regex> = LazyLock::new(|| {
        let sentence = r"^\P{L}*(\w+: )?this (adr|decision|record) (is|was|has been) (now )?(?<said>\w+)([.,]| and | as |$)";
        Regex::new(&format!(
            r"(?i){sentence}|^\P{{L}}*(?<alone>deprecated|superseded|obsolete)\P{{L}}*$"
        ))
        .expect("a valid pattern")
    });
    let found = ANNOUNCEMENT.captures(line)?;
    opening_stage(found.name("said").or(found.name("alone"))?.as_str())
        .filter(|stage| *stage >= Stage::Rejected)
}

pub fn is_list_of_choices(line: &str) -> bool {
    line.split(['|', '/', ','])
        .filter(|choice| !choice.contains(char::is_numeric))
        .filter_map(opening_stage)
        .count()
        >= 3
}

#[cfg(test)]
mod tests {
    use super::Stage::*;
    use super::*;

    #[test]
    fn statuses_as_teams_write_them() {
        for (line, expected) in [
            ("✅ ACCEPTED (2020-01-30)", Some(Accepted)),
            ("Accepted (rejected alternative: B; replaced the old queue)", Some(Accepted)),
            ("Proposed → Accepted", Some(Accepted)),
            ("Proposed, to be accepted in May", Some(Proposed)),
            ("Not yet accepted", Some(Proposed)),
            ("2025-03-03: Superceded by 18", Some(Superseded)),
            ("Accepted, now deprecated", Some(Superseded)),
            ("Accepted; partially superseded by 9", Some(PartlySuperseded)),
            ("Superseded (in part) by 9", Some(PartlySuperseded)),
            ("Superseded by 9 (in part)", Some(PartlySuperseded)),
            ("Accepted (superseded by 9 for the cache only)", Some(PartlySuperseded)),
            ("[x] Rejected", Some(Rejected)),
            ("[ ] Rejected", None),
            ("{proposed | rejected | accepted | superseded by ADR-0123}", None),
            ("Supersedes 4", None),
            ("Amends ⟦4. Deprecated fields are kept⟧⟨0004-fields.md⟩", None),
        ] {
            assert_eq!(stage(line), expected, "{line}");
        }
    }
}
