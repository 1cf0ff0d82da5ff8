//! A question taken apart: what it is about, and what it wants to know of that.

use std::ops::Range;

use foldhash::HashSet;

use super::clause::Clause;
use super::lexicon::{self, Cue, lists};
use super::term::{Role, Term};
use super::when;
use super::words::{Word, stem, words};
use crate::pure::model::{Date, Period, TYPES};

/// Nobody asks a longer question, and the work grows with its length.
const MAX_BYTES: usize = 1000;

#[derive(Debug)]
pub struct Query {
    pub terms: Vec<Term>,
    cues: Vec<(Cue, Range<usize>)>,
    pub period: Option<Period>,
    /// The type of entry that is asked for, as in "which decision".
    pub wanted_type: Option<&'static str>,
    pub is_past: bool,
    pub is_yes_or_no: bool,
    /// It has a second clause, so its answer may be spread over several entries.
    pub is_compound: bool,
    /// The place of the first word after any scene-setting.
    pub asking_from: usize,
}

impl Query {
    pub fn read(ask: &str, today: Date) -> Self {
        let ask = &ask[..ask.floor_char_boundary(MAX_BYTES)];
        let mut words = words(ask);
        if words.iter().any(|word| word.is_name && !word.is_quoted && word.text == "the") {
            // In capitals or title case, every word would look like a name.
            words.iter_mut().for_each(|word| word.is_name &= word.stem.contains(' '));
        }
        let (period, dated) = when::named(&words, today).unzip();
        let dated = dated.unwrap_or_default();
        let mut cues = cues_in(&words);
        cues.retain(|(_, span)| !dated.contains(&(span.end - 1)));
        if period.is_none() && words.first().is_some_and(|word| word.text == "as") {
            cues.push((Cue::Presumption, 0..1));
        }
        let clause = Clause::main(&words);
        let mut terms = terms(&words, &clause, &cues);
        // In "since A, why not B?", only A says how the asker sees things.
        let has_premise =
            cues.iter().any(|(cue, span)| *cue == Cue::Presumption && span.end < clause.start);
        cues.retain(|(cue, span)| {
            !has_premise
                || span.start < clause.start
                || !matches!(cue, Cue::Change | Cue::Trial | Cue::Negation)
        });
        let mut seen = HashSet::default();
        terms.retain(|term| {
            !dated.contains(&term.place)
                && seen.insert((term.word.stem.clone(), term.word.is_quoted))
        });
        Self {
            terms,
            cues,
            period,
            wanted_type: words[clause.asked_for()].iter().find_map(type_named),
            is_past: clause.is_past(),
            is_yes_or_no: clause.is_yes_or_no() && !has_premise,
            is_compound: clause.has_second_clause(),
            asking_from: clause.start,
        }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.cues.iter().any(|(found, _)| *found == cue)
    }

    pub fn has_any(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|cue| self.has(*cue))
    }

    /// Whether the subject of the question comes after a cue: "what rests on A", not "what does A rest on".
    pub fn subject_follows(&self, cue: Cue) -> Option<bool> {
        let (_, span) = self.cues.iter().find(|(found, _)| *found == cue)?;
        let subject = self.terms.iter().filter(|term| term.is_telling());
        let (after, before): (Vec<_>, Vec<_>) = subject.partition(|term| term.place >= span.end);
        Some(after.len() > before.len())
    }

    /// What to search for: the telling words alone, so that nothing drowns them, then all with synonyms.
    pub fn searches(&self) -> [String; 2] {
        let telling =
            self.terms.iter().filter(|term| term.is_telling()).map(|term| term.word.text.as_str());
        let widened = self.terms.iter().flat_map(|term| {
            [term.word.text.as_str()].into_iter().chain(term.synonyms.iter().copied())
        });
        [telling.collect::<Vec<_>>().join(" "), widened.collect::<Vec<_>>().join(" ")]
    }
}

fn cues_in(words: &[Word]) -> Vec<(Cue, Range<usize>)> {
    let mut found = Vec::new();
    for (cue, phrases) in lexicon::CUES {
        for phrase in phrases.split(',') {
            let forms: Vec<_> = phrase.split_whitespace().map(|form| (form, stem(form))).collect();
            let says = |(word, (form, stem)): (&Word, &(&str, String))| {
                !word.is_quoted && (word.stem == *stem || word.text.eq_ignore_ascii_case(form))
            };
            let windows = words.windows(forms.len()).enumerate();
            let matching = windows.filter(|(_, window)| window.iter().zip(&forms).all(says));
            found.extend(matching.map(|(start, _)| (cue, start..start + forms.len())));
        }
    }
    found
}

fn terms(words: &[Word], clause: &Clause, cues: &[(Cue, Range<usize>)]) -> Vec<Term> {
    let term = |(place, word): (usize, &Word)| {
        let is_cue =
            cues.iter().any(|(_, span)| span.contains(&place)) || type_named(word).is_some();
        let role = match Role::of(word, words[..place].last()) {
            Role::Name => Role::Name,
            _ if is_cue => Role::Cue,
            _ if clause.counted() == Some(place) => Role::Counted,
            Role::Generic if clause.asked_for().contains(&place) => Role::Category,
            role => role,
        };
        Term::new(word, role, place)
    };
    let mut terms: Vec<_> =
        words.iter().enumerate().filter(|(_, word)| word.has_content()).map(term).collect();
    for (phrase, role) in [(clause.qualifier(), Role::Qualifier), (clause.focus(), Role::Focus)] {
        let head = terms
            .iter_mut()
            .rfind(|term| phrase.contains(&term.place) && term.role >= Role::Category);
        if let Some(head) = head.filter(|head| head.role >= Role::Topic) {
            head.role = head.role.max(role);
        }
    }
    terms
}

fn type_named(word: &Word) -> Option<&'static str> {
    let singular = word.text.strip_suffix('s').unwrap_or(&word.text);
    let name = if lists("runbook playbook", singular) { "procedure" } else { singular };
    TYPES.iter().map(|(kind, _)| *kind).find(|kind| *kind == name && !word.is_quoted)
}
