//! Puts the reasons for a suggestion into words.

use std::ops::Range;

use super::Signal;
use super::premises::{shared_anchor, shared_topic};
use super::ranker::{Candidate, Ranker, Speaker, text_of};
use crate::corpus::Ix;
use crate::model::Entry;
use crate::model::prose::{excerpt, some_of};
use crate::search::words::{self, Form};

const MAX_QUOTE_CHARS: usize = 400;
const MAX_SHARED_WORDS: usize = 4;

impl Ranker<'_> {
    pub fn evidence(&self, ix: Ix, candidate: &Candidate) -> String {
        self.evidence_for_text(&self.corpus[ix], &self.sources.body(ix), candidate)
    }

    /// For an entry that need not be in the corpus.
    pub fn evidence_for_text(&self, entry: &Entry, body: &str, candidate: &Candidate) -> String {
        let Candidate { other, score, quote, witness } = candidate;
        let (corpus, text) = (self.corpus, text_of(entry, body));
        let (name, standing) = (corpus.name(*other), corpus.standing(*other));
        let mut reasons = Vec::new();
        if standing.is_dead() {
            reasons.push(format!("{name} is {standing}."));
        }
        match quote {
            Some((Speaker::Entry, span)) => {
                reasons.push(format!("{} names {name}: {}", entry.id, quoted(&text, span)));
            }
            Some((Speaker::Other, span)) => {
                reasons.push(format!(
                    "{name} names {}: {}",
                    entry.id,
                    quoted(&self.text(*other), span)
                ));
            }
            None if score.has(Signal::ClaimRepeated) => {
                reasons.push(format!("{} repeats the claim of {name}.", entry.id));
            }
            None if score.has(Signal::OpposedTitle) => {
                reasons.push("The titles differ only in a number, a letter or a \"not\".".into());
            }
            None => reasons.extend(self.likeness_in_words(&text, candidate)),
        }
        if let Some(witness) = witness {
            reasons.push(format!("A similar entry, {}, rests on {name}.", corpus.name(*witness)));
        }
        if let Some(file) = shared_anchor(entry, &corpus[*other]) {
            reasons.push(format!("Both are anchored to {}.", excerpt(file, 200)));
        }
        if let Some(subject) = entry.subject().filter(|_| score.has(Signal::SameSubject)) {
            reasons.push(format!("Both have the subject {}.", excerpt(subject, 200)));
        } else if let Some(topic) = shared_topic(entry, &corpus[*other]) {
            reasons.push(format!("Both are about {}.", excerpt(topic, 200)));
        }
        if score.has(Signal::JustRead) {
            reasons.push(format!("{name} was read just before."));
        }
        if score.has(Signal::Replacement) && entry.valid_from > corpus[*other].valid_from {
            reasons.push(format!("{} is the later.", entry.id));
        }
        reasons.join(" ")
    }

    fn likeness_in_words(&self, text: &str, candidate: &Candidate) -> Option<String> {
        if !candidate.score.has(Signal::Similar) && !candidate.score.has(Signal::SimilarText) {
            return None;
        }
        // The other's title comes first in its text, so the words that it is about are the ones shown.
        let mut unshown = words::terms(opening(text));
        let mut shared = Vec::new();
        words::each_word(opening(&self.text(candidate.other)), &mut |word, form| {
            if form == Form::Word
                && shared.len() < MAX_SHARED_WORDS
                && let Some(at) =
                    words::term(word).and_then(|term| unshown.binary_search(&term).ok())
            {
                unshown.remove(at);
                shared.push(format!("\"{word}\""));
            }
        });
        Some(match shared.is_empty() {
            true => "They are on a similar topic.".into(),
            false => format!("Both speak of {}.", some_of(shared, MAX_SHARED_WORDS)),
        })
    }
}

/// Stemming a long text takes longer than ranking it, and its opening says what it is about.
fn opening(text: &str) -> &str {
    const OPENING_BYTES: usize = 1_500;
    &text[..text.floor_char_boundary(OPENING_BYTES)]
}

/// The file may have changed since the span was taken, so it may no longer fit.
fn quoted(text: &str, span: &Range<usize>) -> String {
    format!("\"{}\"", excerpt(text.get(span.clone()).unwrap_or_default(), MAX_QUOTE_CHARS))
}
