//! What the words round a name say about it: "depends on X", "unlike X", "superseded by X".
//!
//! The phrases are English. In another language a name still counts, with no help from its sentence.

use std::ops::Range;

use crate::text::sentences::sentence_ends;

/// A sentence is followed this far from the name, in each direction.
const REACH_BYTES: usize = 200;

#[rustfmt::skip]
const NEEDS: &[&str] = &[
    "requires", "require", "depends on", "depend on", "dependent on", "relies on", "rely on",
    "rests on", "builds on", "build on", "built on", "builds upon", "based on", "assumes",
    "assuming", "because of", "because", "follows from", "on top of", "extends",
];
#[rustfmt::skip]
const GROUNDS: &[&str] = &[
    "required", "requirement", "requirements", "requiring", "depends", "depending", "dependency",
    "relying", "based", "building", "extend", "extending", "extension", "since", "given", "per",
    "according", "defined", "introduced", "specified", "described", "follow", "follows",
    "following", "use", "uses", "using", "prerequisite", "prerequisites",
];
#[rustfmt::skip]
const ASIDES: &[&str] = &[
    "unlike", "alternative", "alternatives", "alternatively", "similar", "similarly", "instead",
    "example", "e g", "such as", "like", "see", "also", "compare", "compared", "comparison",
    "previous", "previously", "future", "could", "would", "might", "if", "rather", "proposed",
    "proposes", "proposals", "unrelated", "relates", "related",
];
#[rustfmt::skip]
const REPLACES: &[&str] = &[
    "replace", "replaces", "replacing", "replacement", "supersede", "supersedes", "superseding",
    "obsoletes", "deprecate", "deprecates", "deprecating", "rescind", "rescinds", "revoke",
    "revokes", "reverts", "reverses", "overrides", "successor", "retires",
];
#[rustfmt::skip]
const REPLACED_BY: &[&str] = &[
    "replaced by", "replaced with", "superseded by", "superceded by", "obsoleted by",
    "deprecated by", "succeeded by", "overridden by", "in favor of", "in favour of",
];
#[rustfmt::skip]
const PAST: &[&str] = &[
    "previous", "previously", "earlier", "older", "former", "formerly", "original", "originally",
    "version", "withdrawn", "rejected", "abandoned", "instead", "longer",
];
#[rustfmt::skip]
const NEGATIONS: &[&str] = &[
    "not", "t", "never", "no", "nor", "without", "rather than",
];
/// These may stand between a phrase and the name that it is about.
const FILLERS: [&str; 8] = ["the", "a", "an", "our", "of", "to", "for", "both"];

/// The sentence in which a text names an entry.
pub struct Sentence {
    pub span: Range<usize>,
    pub name: Range<usize>,
    /// The words on each side of the name, in lower case.
    before: String,
    after: String,
}

impl Sentence {
    pub fn round(text: &str, name: &Range<usize>) -> Self {
        let earliest = text.ceil_char_boundary(name.start.saturating_sub(REACH_BYTES));
        let latest = text.floor_char_boundary(name.end + REACH_BYTES);
        let start = sentence_ends(text, earliest..name.start).next_back();
        let end = sentence_ends(text, name.end..latest).next();
        let span = start.unwrap_or(earliest)..end.unwrap_or(latest);
        let before = words(&text[span.start..name.start]);
        Self { before, after: words(&text[name.end..span.end]), span, name: name.clone() }
    }

    /// "This depends on X."
    pub fn says_needed(&self) -> bool {
        self.leads_with(NEEDS)
    }

    /// "As defined in X."
    pub fn gives_as_ground(&self) -> bool {
        let near = last(&self.before, 6);
        !self.is_negated() && (has_any(near, NEEDS) || has_any(near, GROUNDS))
    }

    /// "Unlike X", or "This does not depend on X."
    pub fn is_in_passing(&self) -> bool {
        !self.says_needed() && (has_any(&self.before, ASIDES) || self.is_negated())
    }

    /// "This replaces X."
    pub fn says_replaces(&self) -> bool {
        self.leads_with(REPLACES)
    }

    /// "This will replace the scheme of X."
    pub fn hints_at_replacing(&self) -> bool {
        !self.is_negated() && has_any(last(&self.before, 6), REPLACES)
    }

    /// "This was superseded by X."
    pub fn says_replaced_by(&self) -> bool {
        self.leads_with(REPLACED_BY)
    }

    /// "This was withdrawn in favour of the simpler plan in X."
    pub fn hints_at_being_replaced(&self) -> bool {
        has_any(last(&self.before, 8), REPLACED_BY)
    }

    pub fn speaks_of_the_past(&self) -> bool {
        has_any(&self.before, PAST) || has_any(&self.after, PAST)
    }

    /// Whether one of the phrases stands right before the name.
    fn leads_with(&self, phrases: &[&str]) -> bool {
        let mut lead = &self.before[..];
        loop {
            if phrases.iter().any(|phrase| without_ending(lead, phrase).is_some()) {
                return !self.is_negated();
            }
            match FILLERS.iter().find_map(|filler| without_ending(lead, filler)) {
                Some(rest) => lead = rest,
                None => return false,
            }
        }
    }

    fn is_negated(&self) -> bool {
        has_any(last(&self.before, 4), NEGATIONS)
    }
}

/// The words in lower case, with one space before and after each, so that a phrase can be sought.
fn words(text: &str) -> String {
    let mut words = String::from(" ");
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        words.extend(word.chars().flat_map(char::to_lowercase));
        words.push(' ');
    }
    words
}

fn last(words: &str, most: usize) -> &str {
    words.rmatch_indices(' ').nth(most).map_or(words, |(at, _)| &words[at..])
}

/// The words before `phrase`, if they end with it.
fn without_ending<'w>(words: &'w str, phrase: &str) -> Option<&'w str> {
    words.strip_suffix(' ')?.strip_suffix(phrase).filter(|rest| rest.ends_with(' '))
}

fn has_any(words: &str, phrases: &[&str]) -> bool {
    let mut starts = words.match_indices(' ').map(|(at, _)| &words[..=at]);
    starts.any(|start| phrases.iter().any(|phrase| without_ending(start, phrase).is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn about_x(text: &str) -> Sentence {
        let at = text.find('X').unwrap();
        Sentence::round(text, &(at..at + 1))
    }

    #[test]
    fn a_phrase_counts_only_in_the_same_sentence_and_with_no_negation() {
        assert!(about_x("It Depends on the X.").says_needed());
        assert!(about_x("This is a successor to X").says_replaces());
        for text in ["It doesn't depend on X", "It is what it depends on. X is not."] {
            assert!(!about_x(text).says_needed(), "{text}");
        }
        assert!(!about_x("It adds to rather than supersedes X").says_replaces());
        assert!(!about_x("It was superseded by X").says_replaces());
    }

    #[test]
    fn a_sentence_ends_at_a_stop_or_a_new_block() {
        let text = "First. Use a cache, e.g. X,\nfor this\n- Next";
        assert_eq!(text[about_x(text).span].trim(), "Use a cache, e.g. X,\nfor this");
    }
}
