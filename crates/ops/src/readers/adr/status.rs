//! What the words under "Status" mean.

use std::sync::LazyLock;

use regex::Regex;

use super::links::{is_narrowed, starts_with_record, with_links_masked, without_links};
use crate::readers::pattern;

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
        "proposed|proposal|pending|draft|open|wip|rfc|new|deferred|postponed|on hold|experimental|provisional|trial|(in|under)[ -](review|progress|discussion|consideration)|review|not (yet )?(accepted|decided)|proposé|propuesto|proposto|vorgeschlagen",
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
    let opening = |words| pattern(&format!(r"(?i)^\P{{L}}*(x\] *)?({words})\b"));
    WORDS.iter().map(|(stage, words)| (*stage, opening(words))).collect()
});
/// The words that say without doubt that a record is over. "Replaced" may be said of the old queue.
static ENDING: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)super[sc]ede|deprecated"));
/// What may follow a status word. In "Deprecated fields stay", the word is only an adjective.
static AFTER_STATUS: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"after|and|as|at|because|by|due|following|for|from|in|on|per|since|to|via|when|with|\w+ly|valid|applicable|relevant|par|por|pel[oa]|durch";
    pattern(&format!(r"(?i)^\s*($|[^\p{{L}}\s-]|-\s|({words})\b)"))
});
/// The parts of a line that are about another record: a pointer such as "see ADR 4", and a remark on a record
/// just named, such as "ADR 4 (superseded)". It is matched with each link masked as `@`.
static ABOUT_ANOTHER: LazyLock<Regex> = LazyLock::new(|| {
    let pointer = r"\b(see|related|relates to|refers? to|compare)\b[^.;)]*";
    let record = r"(@|\b([a-z]*dr|rfc)[-_ #]*\d+|#\d+)";
    let ending = "(super[sc]ede|deprecated)";
    let remark = format!(
        r"\s*\([^)]*{ending}[^)]*\)|,? (which|itself) [^.;]*{ending}[^.;]*|\s*[—–] ?(now )?{ending}d?\W*$"
    );
    pattern(&format!("(?i)(?<pointer>{pointer})|{record}(?<remark>{remark})"))
});

fn opening_stage(phrase: &str) -> Option<Stage> {
    PATTERNS.iter().find(|(_, pattern)| pattern.is_match(phrase)).map(|(stage, _)| *stage)
}

/// The word with which a phrase says that the record is over, and the text after it.
fn opening_ending(phrase: &str) -> Option<(&str, &str)> {
    let mut endings = PATTERNS.iter().filter(|(stage, _)| *stage >= Stage::Rejected);
    let word = endings.find_map(|(_, pattern)| pattern.captures(phrase)?.get(2))?;
    Some((word.as_str(), &phrase[word.end()..]))
}

/// The word in a line that says that the record is over.
pub fn ending_word(line: &str) -> Option<&str> {
    let opening = opening_ending(line).map(|(word, _)| word);
    opening.or_else(|| Some(ENDING.find(line)?.as_str()))
}

/// The lines of a status section, without what they say of other records or in passing.
pub fn about_itself(lines: Vec<String>) -> Vec<String> {
    let mut own = Vec::new();
    for line in lines {
        // The first line is the status, however it is worded.
        if own.is_empty() || !is_aside(&line) {
            own.push(without_remarks_on_others(&line));
        }
    }
    own
}

fn is_aside(line: &str) -> bool {
    let ending = opening_ending(line).filter(|(word, _)| !word.eq_ignore_ascii_case("no longer"));
    match ending {
        // A link that reads "Superseded by 9" is a status, and one that reads "Dropped on Friday" is a title.
        Some((_, rest)) if starts_with_record(line) => !rest.starts_with(" by "),
        Some((_, rest)) => !AFTER_STATUS.is_match(rest),
        // "Implemented by" names a pull request, and does not say that a proposal was accepted.
        None => starts_with_record(line) || line.to_lowercase().starts_with("implemented by"),
    }
}

fn without_remarks_on_others(line: &str) -> String {
    let masked = with_links_masked(line, '@');
    let mut own = String::new();
    let mut copied = 0;
    for found in ABOUT_ANOTHER.captures_iter(&masked) {
        let remark =
            found.name("pointer").or(found.name("remark")).expect("one of the two matched");
        own += &line[copied..remark.start()];
        copied = remark.end();
    }
    own + &line[copied..]
}

/// The stage that one line gives. A list of choices that nobody chose from gives none.
pub fn stage(line: &str) -> Option<Stage> {
    if is_list_of_choices(line) || line.starts_with("[ ]") {
        return None;
    }
    // Of "Proposed → Accepted", the last counts.
    let opening = line.rsplit(['→', '>']).find_map(opening_stage);
    if opening == Some(Stage::PartlySuperseded) {
        return opening;
    }
    // A later phrase may end it, as in "Accepted, now deprecated".
    let mut stage = opening;
    for phrase in without_links(line).split([',', ';', '(', '—', '.']).skip(1) {
        let words = phrase.trim_start().trim_start_matches("now ").trim_start_matches("later ");
        if let Some(later) = opening_stage(words).filter(|_| ENDING.is_match(phrase)) {
            stage =
                stage.max(Some(if is_narrowed(phrase) { Stage::PartlySuperseded } else { later }));
        }
    }
    stage
}

/// An ending that is announced apart from the status: a banner such as `DEPRECATED`, or "This ADR is obsolete."
/// Gives its stage and its word.
pub fn announced(line: &str) -> Option<(Stage, &str)> {
    static ANNOUNCEMENT: LazyLock<Regex> = LazyLock::new(|| {
        let sentence = r"^\P{L}*(\w+: )?this (adr|decision|record) (is|was|has been) (now )?(?<said>\w+)([.,]| and | as |$)";
        let banner = r"^\P{L}*(?<alone>deprecated|superseded|obsolete)\P{L}*$";
        pattern(&format!("(?i){sentence}|{banner}"))
    });
    let found = ANNOUNCEMENT.captures(line)?;
    let word = found.name("said").or(found.name("alone"))?.as_str();
    let stage = opening_stage(word).filter(|stage| *stage >= Stage::Rejected)?;
    Some((stage, word))
}

/// Whether a line is a template's "proposed | accepted | rejected".
pub fn is_list_of_choices(line: &str) -> bool {
    let choices = line.split(['|', '/', ',']).filter(|choice| !choice.contains(char::is_numeric));
    choices.filter_map(opening_stage).count() >= 3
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
