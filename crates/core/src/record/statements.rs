//! What a sentence says of its own record: that it has ended, that it replaces another, or that it
//! builds on another.

use super::phrases::{
    after_any, first_word, is_placeholder, known_opening, may_follow_status, past_marks, words,
};
use super::references::{Definitions, Kind, Reference, is_narrowed};
use crate::model::{Ending, Numbering, Status};
use crate::record::labels::usual_settings;
use crate::text::{is_one_of, place};

/// Nouns by which a text means all of itself.
const DOCUMENTS: &str = "architecture decision record, decision record, design document, design doc, \
    document, doc, record, page, guide, note, article, spec, specification, memo, paper, one-pager";
/// Nouns by which it may mean only the option that it has just described.
const DECISIONS: &str = "decision, proposal, design, plan, policy, enhancement, standard";
pub const AUXILIARIES: &str = "is, was, were, are, been";
/// What may stand between a subject and the word that ends it, as in "was once approved, but later".
const LINKS: &str = "has, have, had, now, since, later, then, once, previously, originally, initially, \
    approved, accepted, adopted, merged, implemented, but, and, it, as, considered, marked, \
    officially, formally, fully, wholly, entirely, completely, effectively, ultimately, eventually, \
    subsequently, therefore, being, kept, retained, preserved, here, only, for";
const PARTS: &str = "part, parts, partly, partially, mostly, largely, some, in, of";
/// These may mean no more than that nobody looks after it.
const NEGLECT: &str = "no longer, out of date, historical";
const GIVEN_UP: &str = "will no longer be pursued, will not be pursued, will not be implemented";
/// Words that are put alone at the top of a page, as a warning.
const BANNERS: &str = "superseded, superceded, deprecated, obsolete, obsoleted, outdated, archived, \
    retired, withdrawn, retracted, rejected, abandoned, unrecommended, repealed";
pub const SUPERSEDED: &str = "superseded, superceded, superseeded";
const BUILDS_ON: &str = "builds on, builds upon, build on, building on, built on, built upon, based on, \
    depends on, depends upon, depend on, dependent on, relies on, rely on, rests on, extends, extend, \
    amends, amend, requires, require, assumes, assume";

/// Where a line stands, which decides how much it has to spell out to be believed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Status,
    /// Above the first section.
    Opening,
    /// A section on the record as a whole, such as its summary or its links.
    AboutItself,
    Body,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// The verb opens a line, as in "Superseded by 7".
    Omitted,
    /// The same, but in the middle of a line.
    OmittedInClause,
    /// "It", or "this" with no noun.
    Pronoun,
    Decision,
    Document,
    /// "The ranges below", or "parts of this record".
    Part,
}

pub enum Claim<'a> {
    /// With the word that says so.
    HasEnded(Ending, &'a str),
    Replaces(Ending),
    BuildsOn,
}

pub struct Statement<'a> {
    pub claim: Claim<'a>,
    pub subject: Subject,
    /// The words from the verb to the references.
    pub verb: &'a str,
    pub references: Vec<Reference<'a>>,
    /// The text after it.
    pub rest: &'a str,
}

/// The subject that a text opens with, its noun, and the text after it.
pub fn subject(text: &str) -> Option<(Subject, &str, &str)> {
    let Some(noun) = after_any(text, "this") else {
        return Some((Subject::Pronoun, "", after_any(text, "it, we")?));
    };
    let (word, after) = first_word(noun);
    Some(if Numbering::is_kind_of_record(word) {
        (Subject::Document, word, after)
    } else if let Some(after) = after_any(noun, DOCUMENTS) {
        (Subject::Document, "", after)
    } else if let Some(after) = after_any(noun, DECISIONS) {
        (Subject::Decision, "", after)
    } else {
        (Subject::Pronoun, "", noun)
    })
}

/// Reads what follows a subject, or a text that has none.
pub struct Sentence<'a, 'd> {
    pub subject: Subject,
    pub zone: Zone,
    pub definitions: &'d Definitions<'a>,
}

impl<'a> Sentence<'a, '_> {
    fn has_subject(&self) -> bool {
        !matches!(self.subject, Subject::Omitted | Subject::OmittedInClause)
    }

    /// A sentence has room for counts and code names, so there only a link or `ADR-7` names a record.
    fn references(&self, text: &'a str) -> (Vec<Reference<'a>>, &'a str) {
        let (mut references, rest) = self.definitions.list(text);
        let takes_bare =
            self.zone == Zone::Status || !self.has_subject() && self.zone != Zone::Body;
        references.retain(|reference| takes_bare || reference.kind != Kind::Bare);
        (references, rest)
    }

    /// "… has been superseded by ADR-7", "… was approved, but later withdrawn".
    pub fn has_ended(&self, text: &'a str) -> Option<Statement<'a>> {
        let (mut rest, mut previous) = (text, "");
        let (mut is_passive, mut is_partial) =
            (!self.has_subject() || self.subject == Subject::Part, false);
        let (status, word) = loop {
            let has_moved = self.has_moved(rest);
            match known_opening(rest, usual_settings()) {
                Some(known) if !known.0.is_live() => break known,
                _ if self.has_subject() && is_passive && after_any(rest, NEGLECT).is_some()
                    || self.has_subject() && after_any(rest, GIVEN_UP).is_some()
                    || has_moved =>
                {
                    let ending = self.extent("", has_moved, rest)?.min(Ending::Perhaps);
                    return Some(self.statement(
                        Claim::HasEnded(ending, &rest[..0]),
                        rest,
                        rest,
                        Vec::new(),
                        rest,
                    ));
                }
                _ => {}
            }
            let (word, after) = first_word(rest);
            is_passive |= is_one_of(word, AUXILIARIES);
            is_partial |= is_one_of(word, PARTS) && !is_one_of(word, "in, of");
            let is_link =
                self.has_subject() && (is_one_of(word, AUXILIARIES) || is_one_of(word, LINKS));
            if !is_link && !is_one_of(word, PARTS) {
                return None;
            }
            (previous, rest) = (word, past_marks(after.trim_start_matches(',')));
        };
        let after = &rest[word.len()..];
        let is_over = is_one_of(previous, "once, previously, originally, initially, for, in, of");
        if is_over || !may_follow_status(after) || !is_passive && !word.starts_with("no longer") {
            return None;
        }

        let condition = after_any(past_marks(after), "only").unwrap_or(past_marks(after));
        if self.zone != Zone::Status && after_any(condition, "if, unless, once, when").is_some() {
            return None;
        }

        // "Superseded (in part) by", "Superseded on 2 March by" and "Superseded for uploads by".
        let is_lead = |word: &&str| is_one_of(word, "by, with, favour, favor, see");
        let clause = after.split(['[', ';', '\n']).next().unwrap_or(after).split(". ").next()?;
        let lead = words(clause).take(8).find(is_lead).filter(|lead| !is_one_of(lead, "see"));
        let between = lead.map_or(clause, |lead| &after[..place(after, lead).start]);
        let named = lead.map_or(after, |lead| past_marks(&after[place(after, lead).end..]));
        let named = after_any(named, "of").unwrap_or(named);
        let (mut successors, mut tail) = (Vec::new(), after);
        if lead.is_some() && status == Status::Superseded {
            (successors, tail) = self.references(named);
        }
        let names_nothing = successors.is_empty() && lead.is_some() && is_placeholder(named);
        let is_replaced =
            is_one_of(word, "replaced, deleted, removed, dropped, reversed, expired, dead");
        let is_idle = is_replaced
            && self.zone != Zone::Status
            && (lead.is_none() || !self.has_subject() && successors.is_empty());
        if is_idle || names_nothing && !self.has_subject() && self.zone != Zone::Status {
            return None;
        }
        let is_about_a_part = |text: &str| status == Status::Superseded && is_narrowed(text);
        is_partial |= is_about_a_part(between) || lead.is_some() && is_about_a_part(tail);
        let names_a_note = successors.iter().any(|successor| successor.kind != Kind::Outside);
        let ending = match self.extent(word, names_a_note, after)? {
            _ if is_partial => Ending::InPart,
            ending => ending,
        };
        Some(self.statement(Claim::HasEnded(ending, word), rest, named, successors, tail))
    }

    /// Whether a record's opening says that its text is now in another note.
    fn has_moved(&self, text: &'a str) -> bool {
        let place = after_any(text, "moved to, merged into, absorbed into, folded into");
        self.zone == Zone::Opening
            && place
                .and_then(|it| self.definitions.reference(it))
                .is_some_and(|it| it.kind >= Kind::Note)
    }

    /// How far the record is taken to have ended by a `word`, given the text after that.
    fn extent(&self, word: &str, names_a_note: bool, after: &str) -> Option<Ending> {
        use {Subject as S, Zone as Z};
        let sure_if = |is_sure: bool| Some(if is_sure { Ending::Whole } else { Ending::Perhaps });
        let is_superseded = is_one_of(word, SUPERSEDED);
        // In "Deprecated: no longer used" the word may be explained, as in a legend, and not applied.
        let (mark, remark) =
            after.split_at(after.find(char::is_alphanumeric).unwrap_or(after.len()));
        let is_explained = mark.contains(':') && remark.starts_with(char::is_alphabetic);
        match (self.subject, self.zone) {
            (S::Part, Z::Status | Z::Opening) => Some(Ending::InPart),
            (S::Part, _) => names_a_note.then_some(Ending::InPart),
            // Among the alternatives, "this RFC was rejected" is said of somebody else's.
            (S::Document, Z::Body) if is_one_of(word, "rejected, declined") => None,
            (S::Document, Z::Body) | (S::Decision, Z::AboutItself) => sure_if(names_a_note),
            (S::Decision, Z::Body) => names_a_note.then_some(Ending::Perhaps),
            (S::Document | S::Decision, _) => Some(Ending::Whole),
            (S::Pronoun, Z::Status | Z::Opening) => sure_if(names_a_note),
            (S::Pronoun, _) => None,
            (S::Omitted, Z::Status) => sure_if(
                !is_explained
                    && (names_a_note
                        || !is_one_of(word, "replaced, deleted, removed, dropped, dead")
                        || remark.is_empty()
                        || remark.starts_with(char::is_numeric)),
            ),
            (S::OmittedInClause, Z::Status) => {
                sure_if(names_a_note || is_superseded || is_one_of(word, "deprecated"))
            }
            (_, Z::Body) => (names_a_note && is_superseded).then_some(Ending::InPart),
            _ if names_a_note => Some(Ending::Whole),
            (S::Omitted, Z::Opening) if is_one_of(word, BANNERS) => {
                let is_label = mark.contains(':') && (remark.is_empty() || is_placeholder(remark));
                let is_sure =
                    remark.is_empty() || is_superseded && after_any(remark, "by").is_some();
                sure_if(is_sure).filter(|_| !is_label)
            }
            _ => None,
        }
    }

    /// "… supersedes ADR-7".
    pub fn replaces(&self, text: &'a str) -> Option<Statement<'a>> {
        let text =
            after_any(text, "also, hereby, therefore, fully, wholly, directly").unwrap_or(text);
        let in_part = after_any(text, "in part, partly, partially");
        let verb = in_part.unwrap_or(text);
        let supersedes = after_any(verb, "supersedes, supercedes, obsoletes");
        let named = supersedes.or_else(|| after_any(verb, "replaces"))?;
        let named =
            after_any(named, "and replaces, and supersedes, and deprecates").unwrap_or(named);
        // "Replaces" is said of all manner of things.
        let is_plain = supersedes.is_some() || !self.has_subject() && self.zone != Zone::Body;
        let (mut references, rest) = self.references(named);
        references.retain(|reference| is_plain || reference.kind == Kind::Record);
        if !references.is_empty() {
            let is_partial = in_part.is_some() || is_narrowed(rest);
            let ending = if is_partial { Ending::InPart } else { Ending::Whole };
            return Some(self.statement(Claim::Replaces(ending), verb, named, references, rest));
        }
        // "… supersedes the cache in ADR-7".
        let (part, reference) = self
            .record_after_preposition(named, 8)
            .filter(|_| is_plain || self.subject != Subject::Pronoun)?;
        let is_whole =
            words(part).any(|word| is_one_of(word, "decision, proposal, approach, design"));
        let ending = if is_whole { Ending::Perhaps } else { Ending::InPart };
        Some(self.statement(Claim::Replaces(ending), verb, named, vec![reference], named))
    }

    /// "… builds on ADR-7", "… builds on the choice made in ADR-7".
    pub fn builds_on(&self, text: &'a str) -> Option<Statement<'a>> {
        let verb = after_any(text, "also, directly, is").unwrap_or(text);
        let named = after_any(verb, BUILDS_ON)?;
        let (mut references, rest) = self.references(named);
        let is_key = after_any(verb, "depends on").is_some() && !self.has_subject();
        if references.is_empty() && after_any(named, "the").is_some() {
            references
                .extend(self.record_after_preposition(named, 4).map(|(_, reference)| reference));
        }
        // A guide "requires" a tool or "extends" a class, and links to its page.
        let says_itself = matches!(self.subject, Subject::Document | Subject::Decision);
        references.retain(|reference| {
            is_key || reference.kind == Kind::Record || says_itself && reference.kind == Kind::Note
        });
        (!references.is_empty())
            .then(|| self.statement(Claim::BuildsOn, verb, named, references, rest))
    }

    /// The words up to "of", "in" or "from", and the record after that, all within so many words.
    pub fn record_after_preposition(
        &self,
        text: &'a str,
        within: usize,
    ) -> Option<(&'a str, Reference<'a>)> {
        let clause = text.split(['.', ',', ';', '(', '[']).next()?;
        words(clause).take(within).filter(|word| is_one_of(word, "of, in, from")).find_map(|word| {
            let (part, after) = text.split_at(place(text, word).end);
            let reference = self.definitions.reference(past_marks(after))?;
            (reference.kind == Kind::Record).then_some((part, reference))
        })
    }

    /// `from` and `to` are the texts that start at the verb and after it.
    fn statement(
        &self,
        claim: Claim<'a>,
        from: &'a str,
        to: &'a str,
        references: Vec<Reference<'a>>,
        rest: &'a str,
    ) -> Statement<'a> {
        let verb = &from[..place(from, to).start];
        Statement { claim, subject: self.subject, verb, references, rest }
    }
}
