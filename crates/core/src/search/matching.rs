//! The entries that match one term: by the word itself, a longer or shorter form, a near spelling,
//! or another name of the thing that it names.

use foldhash::HashSet;

use super::index::{Index, Occurrence};
use super::query::{Query, Term};
use super::words::{self, Form};
use crate::corpus::{Corpus, Ix};
use crate::model::Id;
use crate::model::prose::excerpt;

/// How far a guessed spelling is trusted. It is under a half, so that guesses alone never make a
/// search `found`.
const GUESS: f32 = 0.45;
const OTHER_NAME: f32 = 0.8;
const MIN_PREFIX: usize = 4;
const MIN_MISSPELLING: usize = 5;
const MAX_FORMS: usize = 8;

/// Entries that match in one way, and how far that way is trusted.
pub struct Matches {
    pub trust: f32,
    pub occurrences: Vec<Occurrence>,
}

pub struct Matching {
    /// The matches of each of the query's terms, with the exact ones first.
    pub by_term: Vec<Vec<Matches>>,
    /// Every term that was looked up.
    pub stems: HashSet<String>,
    /// A description of each way of widening the search that found something.
    pub widened: Vec<String>,
}

pub fn find(corpus: &Corpus, index: &Index, query: &Query) -> Matching {
    let exact = |term: &Term| {
        vec![Matches {
            trust: if term.is_joined { GUESS } else { 1.0 },
            occurrences: index.occurrences(&term.stem),
        }]
    };
    let stems = query.terms.iter().map(|term| term.stem.clone()).collect();
    let mut matching =
        Matching { by_term: query.terms.iter().map(exact).collect(), stems, widened: Vec::new() };
    matching.add_other_names(corpus, index, query);
    for (term, matches) in
        query.terms.iter().zip(&mut matching.by_term).filter(|(term, _)| term.need > 0.0)
    {
        let is_absent = matches[0].occurrences.is_empty();
        let mut forms = longer_and_shorter(index, &term.stem);
        if is_absent && forms.is_empty() {
            forms = near_spellings(index, term);
        }
        forms.truncate(MAX_FORMS);
        if is_absent && !forms.is_empty() {
            matching.widened.push(format!(
                "near spellings of \"{}\": {}",
                term.word,
                forms.join(", ")
            ));
        }
        matches.extend(
            forms.iter().map(|form| Matches { trust: GUESS, occurrences: index.occurrences(form) }),
        );
        matching.stems.extend(forms.into_iter().map(str::to_owned));
    }
    matching
}

/// Finds longer and shorter forms of a word, such as `postgresql` for `postgres`, or `config` for
/// `configuration`.
fn longer_and_shorter<'i>(index: &'i Index, stem: &str) -> Vec<&'i str> {
    let start = stem.get(..MIN_PREFIX).filter(|_| stem.bytes().all(|b| b.is_ascii_lowercase()));
    // A much shorter word is another word: `black` is not `blackout`.
    let is_form = |term: &str| {
        term != stem
            && (term.starts_with(stem)
                || stem.starts_with(term) && term.len() * 3 >= stem.len() * 2)
    };
    let mut forms = start.map(|start| index.terms_starting(start, is_form)).unwrap_or_default();
    forms.sort_by_key(|form| form.len().abs_diff(stem.len()));
    forms
}

fn near_spellings<'i>(index: &'i Index, term: &Term) -> Vec<&'i str> {
    let letters = term.word.chars().count();
    if letters < MIN_MISSPELLING || !term.word.chars().all(char::is_alphabetic) {
        return Vec::new();
    }
    // The index has only stems, and a slip may keep the stemmer from finding the word's own.
    let slips = |known: &str| {
        let start = term
            .word
            .get(..known.len())
            .filter(|start| start.len() >= 6 && start.len() + 4 >= term.word.len());
        let spellings = [&*term.word, &term.stem]
            .into_iter()
            .chain(start)
            .filter(|typed| typed.len().abs_diff(known.len()) <= most_slips(known));
        spellings.map(|typed| strsim::osa_distance(typed, known)).min().unwrap_or(usize::MAX)
    };
    let mut near = index.terms_starting(&term.word[..term.word.ceil_char_boundary(1)], |known| {
        slips(known) <= most_slips(known)
    });
    let fewest = near.iter().map(|known| slips(known)).min();
    near.retain(|known| Some(slips(known)) == fewest);
    near
}

/// It goes by the length of the stem that is compared, however long the typed word. Two slips turn
/// `provid` into `promis`, and one turns most short words into others.
fn most_slips(stem: &str) -> usize {
    match stem.chars().count() {
        ..MIN_MISSPELLING => 0,
        MIN_MISSPELLING..9 => 1,
        _ => 2,
    }
}

impl Matching {
    /// Where the query has one name of an entity, entries with another of its names match too, as
    /// do those that say they are `about` it.
    fn add_other_names(&mut self, corpus: &Corpus, index: &Index, query: &Query) {
        let has_names = |ix: &Ix| corpus[*ix].is_entity() || !corpus[*ix].aliases.is_empty();
        let by_name = self
            .by_term
            .iter()
            .flat_map(|matches| &matches[0].occurrences)
            .filter(|found| found.in_name);
        let mut candidates: Vec<_> = by_name.map(|found| found.entry).filter(has_names).collect();
        candidates.sort_unstable();
        candidates.dedup();
        let mut taken = 0;
        for entity in candidates {
            let entry = &corpus[entity];
            let own_names =
                [entry.title.as_str(), entry.id.as_str()].into_iter().filter(|_| entry.is_entity());
            let names: Vec<_> = own_names
                .chain(entry.aliases.iter().map(|alias| alias.as_str()))
                .map(|name| (name, name_terms(name)))
                .collect();
            let places = |terms: &[String]| {
                terms
                    .iter()
                    .map(|stem| query.terms.iter().position(|term| term.stem == *stem))
                    .collect::<Option<Vec<_>>>()
            };
            let asked = names.iter().filter_map(|(name, terms)| {
                Some((places(terms).filter(|places| !places.is_empty())?, name))
            });
            let Some((places, asked_name)) = asked.max_by_key(|(places, _)| places.len()) else {
                continue;
            };

            let is_about = |ix: &Ix| {
                corpus[*ix].about.iter().any(|id: &Id| corpus.resolve(*ix, id) == Ok(entity))
            };
            let mut entries: Vec<_> = corpus.all().filter(is_about).collect();
            entries.extend(
                names
                    .iter()
                    .filter(|(name, _)| name != asked_name)
                    .flat_map(|(_, terms)| with_all(index, terms)),
            );
            entries.sort_unstable();
            entries.dedup();
            for place in places {
                let occurrences = entries
                    .iter()
                    .map(|entry| Occurrence { entry: *entry, weight: 1, in_name: false })
                    .collect();
                self.by_term[place].push(Matches { trust: OTHER_NAME, occurrences });
            }
            self.stems.extend(names.iter().flat_map(|(_, terms)| terms.iter().cloned()));
            if !asked_name.eq_ignore_ascii_case(&entry.title)
                && !asked_name.eq_ignore_ascii_case(entry.id.as_str())
            {
                self.widened.push(format!(
                    "\"{}\" as a name of {}",
                    excerpt(asked_name, 60),
                    corpus.name(entity)
                ));
            }
            taken += 1;
            if taken == MAX_FORMS {
                break;
            }
        }
    }
}

/// The terms that a text must have to hold a name. A compound counts only where its parts say too
/// little, as in "Gateway A".
fn name_terms(name: &str) -> Vec<String> {
    let (mut terms, mut last_len) = (Vec::new(), 0);
    words::each_word(name, &mut |word, form| {
        if form == Form::Word || form == Form::Compound && last_len == 1 {
            terms.extend(words::term(word));
        }
        last_len = word.len();
    });
    terms
}

fn with_all(index: &Index, terms: &[String]) -> HashSet<Ix> {
    let sets = terms.iter().map(|term| {
        index.occurrences(term).iter().map(|found| found.entry).collect::<HashSet<_>>()
    });
    sets.reduce(|all, next| all.intersection(&next).copied().collect()).unwrap_or_default()
}
