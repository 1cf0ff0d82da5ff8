//! Goes through a line word by word, to find where a statement may start and whom it is about.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::phrases::{after_any, first_word, words};
use super::references::{Definitions, Kind};
use super::statements::{
    AUXILIARIES, Claim, SUPERSEDED, Sentence, Statement, Subject, Zone, subject,
};
use super::visible::BREAK;
use crate::model::{Date, Ending};
use crate::text::{is_one_of, place};

/// No statement is followed further than this.
const MAX_STATEMENT: usize = 1_000;

/// Words that come before a statement, and leave it at the start of its line.
const LEAD_INS: &str = "note, nb, warning, caution, danger, important, attention, notice, info, \
    update, updated, edit, now, x";
const CONDITIONS: &str = "if, when, unless, until, once, should, whether, whenever, would, could, \
    may, might, will, before, must, can";
/// After one of these, the rest of the clause is about another record.
const POINTERS: &str =
    "see, related, relates, refer, refers, compare, unlike, which, amends, amended";
const ENDING_VERBS: &str = "supersedes, superseded, supercedes, obsoletes, replaces, retract, \
    retracted, withdraw, withdrawn, withdrew, rejected, revert, reverts, reverted, abandon, abandoned";

pub struct Said<'a> {
    pub statement: Statement<'a>,
    /// From the start of its sentence on.
    pub sentence: &'a str,
    /// Whether nothing but a date or a word such as "Note" comes before it in the line.
    pub is_first: bool,
}

/// What the words so far mean for the next one.
struct Context<'a> {
    /// Whether it could be the verb of a statement with no subject, and of which sort.
    start: Option<Subject>,
    sentence: &'a str,
    previous: &'a str,
    is_first: bool,
    /// Whether the line opens with a word such as "Warning".
    is_notice: bool,
    /// Whether `start` comes after a label of a notice, which may name something else that has ended.
    follows_label: bool,
    is_conditional: bool,
    is_about_another: bool,
}

/// Most of a record is its body, and few lines there have a word that is worth a closer look.
fn may_state_something(line: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        let ends = "supers|superc|obsole|deprecat|withdr|retract|revert|abandon|replace|outdated|archived|retired|\
            no longer|out of date|historical";
        let builds =
            "(build|built|based|depend|rel[iy]|rests|extend|amend|require|assume)[^.]*[0-9\\[]";
        Regex::new(&format!("(?i-u){ends}|{builds}")).expect("a valid pattern")
    });
    WORDS.is_match(line.as_bytes())
}

/// A nested line is about its parent, unless it says "this record".
pub fn scan<'a>(
    line: &'a str,
    zone: Zone,
    is_nested: bool,
    definitions: &Definitions<'a>,
) -> Vec<Said<'a>> {
    if zone == Zone::Body && !may_state_something(line) {
        return Vec::new();
    }
    let mut context = Context {
        start: (!is_nested).then_some(Subject::Omitted),
        sentence: line,
        previous: "",
        is_first: true,
        is_notice: false,
        follows_label: false,
        is_conditional: false,
        is_about_another: false,
    };
    let (mut found, mut rest) = (Vec::new(), line);
    while let Some(at) = rest.find(|c: char| c.is_alphanumeric() || c == '[') {
        let gap;
        (gap, rest) = rest.split_at(at);
        context.pass_gap(gap, rest, zone);
        let here = &rest[..rest.floor_char_boundary(MAX_STATEMENT)];
        let link = definitions.link(here);
        let statement = match link {
            // A sentence may run on inside a link, as in "The team [withdrew this RFC](…)".
            Some(link) if is_about_itself(link.text) => {
                rest = &rest[1..];
                continue;
            }
            // A link that reads "Superseded by 9" is a status, and one that reads "Deprecated" a title.
            Some(_) => context
                .statement_at(&here[1..], gap, zone, definitions)
                .filter(|it| !it.references.is_empty()),
            None => context.statement_at(here, gap, zone, definitions),
        };
        let (word, _) = first_word(rest);
        let mut length = link.map_or(word.len().max(1), |link| link.text.len());
        if let Some(mut statement) = statement {
            if context.follows_label && statement.subject == Subject::Omitted {
                statement = statement.at_most(Ending::Perhaps);
            }
            length = length.max(place(rest, statement.rest).start);
            context.is_about_another |= !statement.references.is_empty();
            found.push(Said { statement, sentence: context.sentence, is_first: context.is_first });
            context.pass_word("-", zone);
        } else if link.is_some()
            || zone != Zone::Body
                && definitions.reference(here).is_some_and(|it| it.kind == Kind::Record)
        {
            context.is_about_another = true;
            context.pass_word("-", zone);
        } else if !word.is_empty() {
            context.pass_word(word, zone);
        }
        rest = &rest[length..];
    }
    found
}

fn is_about_itself(link: &str) -> bool {
    let label = link.split(']').next().unwrap_or(link);
    let follows_verb = |(verb, word)| is_one_of(verb, ENDING_VERBS) && word == "this";
    words(label).zip(words(label).skip(1)).any(follows_verb)
}

impl<'a> Context<'a> {
    fn pass_gap(&mut self, gap: &str, after: &'a str, zone: Zone) {
        if gap == " " || self.is_first {
            return;
        }
        let ends_sentence = gap.contains(['.', '!', '?']) && gap.contains(char::is_whitespace);
        if ends_sentence || zone == Zone::Status && gap.contains([';', '\n', BREAK]) {
            (self.start, self.sentence) = (Some(Subject::OmittedInClause), after);
            (self.is_conditional, self.is_about_another) = (false, false);
        } else if zone == Zone::Opening && self.is_notice && gap.contains(':') {
            (self.start, self.is_notice, self.follows_label) =
                (Some(Subject::Omitted), false, true);
        } else if zone == Zone::Status
            && !self.is_about_another
            && (gap.contains([',', '(', '—']) || gap.contains(" - ") || gap.contains(" – "))
        {
            self.start = self.start.or(Some(Subject::OmittedInClause));
        }
    }

    fn pass_word(&mut self, word: &'a str, zone: Zone) {
        self.previous = word;
        let is_date = || word.starts_with(char::is_numeric) || Date::month_named(word).is_some();
        if self.start.is_some()
            && (is_one_of(word, LEAD_INS) || is_date())
            && (self.is_first || !is_one_of(word, "now"))
        {
            self.is_notice |= self.is_first && is_one_of(word, "warning, caution, notice");
            return;
        }
        (self.start, self.is_first) = (None, false);
        // Most of a long text is passed over here, and its conditions come before the subject.
        self.is_conditional |= word.len() <= 8 && is_one_of(word, CONDITIONS);
        if zone == Zone::Body {
            return;
        }
        self.is_about_another |= is_one_of(word, POINTERS);
        if zone == Zone::Status && !self.is_about_another && !self.is_conditional {
            if is_one_of(word, "now, later, then, subsequently") {
                self.start = Some(Subject::Omitted);
            } else if is_one_of(word, "and, but, since") {
                self.start = Some(Subject::OmittedInClause);
            }
        }
    }

    fn statement_at(
        &self,
        text: &'a str,
        gap: &str,
        zone: Zone,
        definitions: &Definitions<'a>,
    ) -> Option<Statement<'a>> {
        let about = |subject| Sentence { subject, zone, definitions };
        // "It describes the new format, superseding RFC 35."
        if let Some(named) = after_any(text, "superseding").filter(|_| zone != Zone::Body) {
            let (mut references, rest) = definitions.list(named);
            references.retain(|reference| reference.kind == Kind::Record);
            let (claim, subject, verb) =
                (Claim::Replaces(Ending::Perhaps), Subject::Pronoun, &text[..0]);
            return (!references.is_empty()).then_some(Statement {
                claim,
                subject,
                verb,
                references,
                rest,
            });
        }
        if self.start.is_none() && after_any(text, "this").is_none() {
            let has_auxiliary = is_one_of(self.previous, AUXILIARIES);
            let is_passive = zone == Zone::Status || zone == Zone::Opening && has_auxiliary;
            let is_own = !self.is_about_another && !self.is_conditional;
            let statement = (is_passive && is_own && is_one_of(first_word(text).0, SUPERSEDED))
                .then(|| about(Subject::Part).has_ended(text))??;
            let is_told = zone == Zone::Status && has_auxiliary || !statement.references.is_empty();
            return is_told.then_some(statement);
        }
        let Some((subject, noun, rest)) = subject(text) else {
            let sentence = about(self.start?);
            return sentence
                .has_ended(text)
                .or_else(|| sentence.replaces(text))
                .or_else(|| sentence.builds_on(text));
        };

        let opens_clause = self.start.is_some()
            || gap.contains([',', ':', ')', '—'])
            || is_one_of(self.previous, "and, but, so");
        let mut statement = match subject {
            _ if opens_clause => {
                let sentence = about(subject);
                let ended = sentence.has_ended(rest).filter(|_| !self.is_conditional);
                ended
                    .or_else(|| sentence.replaces(rest))
                    .or_else(|| sentence.builds_on(rest).filter(|_| !self.is_conditional))?
            }
            Subject::Pronoun => return None,
            _ if self.is_conditional => return None,
            _ if is_one_of(self.previous, "of, in") => {
                let has_auxiliary = after_any(rest, "is, was, were, are, has, have").is_some();
                let statement =
                    about(Subject::Document).has_ended(rest).filter(|_| has_auxiliary)?;
                let is_told = zone != Zone::Body || !statement.references.is_empty();
                is_told.then(|| statement.at_most(Ending::InPart))?
            }
            // "The team decided to retract this RFC."
            _ if is_one_of(self.previous, ENDING_VERBS)
                && (zone != Zone::Body || subject == Subject::Document) =>
            {
                let claim = Claim::HasEnded(Ending::Perhaps, self.previous);
                Statement { claim, subject, verb: self.previous, references: Vec::new(), rest }
            }
            _ => about(subject).has_ended(rest)?.at_most(Ending::Perhaps),
        };
        for reference in statement.references.iter_mut().filter(|_| !noun.is_empty()) {
            *reference = reference.in_own_series(noun);
        }
        Some(statement)
    }
}

impl Statement<'_> {
    pub fn at_most(mut self, most: Ending) -> Self {
        if let Claim::HasEnded(ending, _) = &mut self.claim {
            *ending = most.min(*ending);
        }
        self
    }
}
