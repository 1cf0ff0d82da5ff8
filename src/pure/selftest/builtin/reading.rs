//! One entry, read with a question in mind.

use foldhash::{HashMap, HashSet};

use super::Reads;
use super::lexicon::{NEGATIONS, lists};
use super::query::Query;
use super::term::Term;
use super::words::{Word, stem, words};
use crate::pure::corpus::{Corpus, Ix};

const IN_TITLE: f32 = 1.0;
const IN_BODY: f32 = 0.65;
const IN_CONTEXT: f32 = 0.5;
/// A synonym, a slip or a longer form counts for this much of the word itself.
const LIKENESS: f32 = 0.7;
const BODY_BYTES: usize = 20_000;

pub struct Reading {
    /// How prominently each term of the question appears, from 0 to 1.
    pub presence: Vec<f32>,
    /// How many pairs of terms stand side by side, as they do in the question.
    pub phrases: usize,
    /// The share of the title that the question repeats.
    pub title_share: f32,
    /// Whether the question quotes the title, no more and no less.
    pub is_quoted: bool,
    /// Whether the title says "not" of one of the question's words.
    pub is_denied: bool,
    /// The names and numbers in its title and body.
    pub values: Vec<Word>,
    /// Whether its title has a name or a number that the question does not.
    pub title_has_value: bool,
}

impl Reading {
    pub fn of(ix: Ix, query: &Query, reads: &Reads) -> Self {
        let (entry, body) = (&reads.corpus[ix], (reads.body)(ix));
        let (title, body) =
            (words(&entry.title), words(&body[..body.floor_char_boundary(BODY_BYTES)]));
        let aliases = entry.aliases.iter().map(|alias| alias.as_str());
        let labels: Vec<_> =
            aliases.chain([entry.id.as_str()]).chain(entry.subject()).flat_map(words).collect();
        let context: Vec<_> = context(reads.corpus, ix).flat_map(words).collect();
        // "Roll back" is also "rollback".
        let solid: Vec<_> =
            title.windows(2).map(|two| stem(&format!("{}{}", two[0].text, two[1].text))).collect();
        let mut prominence: HashMap<&str, f32> =
            solid.iter().map(|form| (form.as_str(), IN_BODY)).collect();
        for (field, weight) in
            [(&context, IN_CONTEXT), (&body, IN_BODY), (&labels, IN_TITLE), (&title, IN_TITLE)]
        {
            prominence.extend(field.iter().flat_map(forms).map(|form| (form, weight)));
        }

        let asked: HashSet<_> = query.terms.iter().flat_map(|term| forms(&term.word)).collect();
        let is_asked = |word: &Word| forms(word).any(|form| asked.contains(form));
        let has_content = |word: &&Word| word.has_content();
        let claim: Vec<_> = title.iter().filter(has_content).collect();
        let text: Vec<_> = title.iter().chain(&body).filter(has_content).collect();
        let is_phrase = |pair: &&[Term]| {
            text.windows(2)
                .any(|two| two[0].stem == pair[0].word.stem && two[1].stem == pair[1].word.stem)
        };
        let quoted: HashSet<_> = query
            .terms
            .iter()
            .filter(|term| term.word.is_quoted)
            .map(|term| &term.word.stem)
            .collect();
        let denied =
            title.iter().skip_while(|word| !lists(NEGATIONS, &word.text)).find(has_content);
        Self {
            presence: query.terms.iter().map(|term| presence(term, &prominence)).collect(),
            phrases: query.terms.windows(2).filter(is_phrase).count(),
            title_share: claim.iter().filter(|word| is_asked(word)).count() as f32
                / claim.len().max(1) as f32,
            is_quoted: !quoted.is_empty()
                && quoted == claim.iter().map(|word| &word.stem).collect(),
            is_denied: denied.is_some_and(is_asked),
            title_has_value: claim.iter().any(|word| word.is_value() && !is_asked(word)),
            values: text.into_iter().filter(|word| word.is_value()).cloned().collect(),
        }
    }
}

/// What is said about an entry, and every name of the entities that it concerns.
fn context(corpus: &Corpus, ix: Ix) -> impl Iterator<Item = &str> {
    let entry = &corpus[ix];
    let entities = entry.about.iter().filter_map(move |id| corpus.resolve(ix, id).ok());
    let names =
        entities.flat_map(|entity| corpus[entity].aliases.iter().chain([&corpus[entity].title]));
    let own =
        entry.tags.iter().chain(&entry.source).chain([&entry.kind]).chain(entry.owner.as_deref());
    let relations = entry.relations.iter().map(|relation| &relation.name);
    own.chain(names)
        .chain(relations)
        .chain(entry.log.iter().map(|line| &line.why))
        .map(|text| text.as_str())
}

fn forms(word: &Word) -> impl Iterator<Item = &str> {
    [word.stem.as_str()].into_iter().chain(word.compound.as_deref())
}

fn presence(term: &Term, prominence: &HashMap<&str, f32>) -> f32 {
    let of = |form: &str| prominence.get(form).copied().unwrap_or(0.0);
    let asked = term.word.stem.as_str();
    // "Plan C" is no slip for "Plan B", nor one number for another.
    let may_vary = asked.chars().all(char::is_alphabetic);
    let is_alike = |form: &str| {
        let shorter = form.len().min(asked.len());
        let extends = || form.starts_with(asked) || asked.starts_with(form);
        form.len().abs_diff(asked.len()) <= 3
            && (shorter >= 5 && extends() || shorter >= 7 && strsim::osa_distance(form, asked) == 1)
    };
    let alike = prominence
        .iter()
        .filter(|(form, weight)| may_vary && **weight > IN_CONTEXT && is_alike(form))
        .map(|(_, weight)| *weight);
    let indirect = alike.chain(term.synonyms.iter().map(|synonym| of(&stem(synonym))));
    forms(&term.word).map(of).chain(indirect.map(|weight| weight * LIKENESS)).fold(0.0, f32::max)
}
