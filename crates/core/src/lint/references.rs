//! Ids that name no entry, and premises named twice.

use foldhash::HashSet;

use super::{Fix, Place, Report};
use crate::corpus::{Corpus, Ix, Unresolved};
use crate::error::Error;
use crate::model::{Act, Id, Key, Rule};

/// Each suggestion compares the typo with every id, so a store with thousands of bad edges gets
/// suggestions for only the first few.
const MAX_SUGGESTIONS: usize = 24;

pub(super) fn check(report: &mut Report<'_>) {
    let corpus = report.corpus;
    let mut suggestions_left = MAX_SUGGESTIONS;
    for ix in corpus.own() {
        let entry = &corpus[ix];
        let mut unresolved = |id: &Id, why, rule, key: Option<Key>| {
            if entry.as_record().loose_edges.contains(id) {
                return;
            }
            // In `[[Plan: next year]]` the colon is part of a title.
            let is_title = key.is_none() && id.as_str().contains([' ', '/']);
            let why = if is_title { Unresolved::Unknown } else { why };
            let rule = if why == Unresolved::Unmounted { Rule::UnmountedScope } else { rule };
            let place = key
                .map_or_else(|| Place::Link(id.clone()), |key| Place::Reference(key, id.clone()));
            let Error { message, help } = explain(corpus, ix, id, why, &mut suggestions_left);
            report.add(ix, rule, place, message, help.unwrap_or_default());
        };
        // A premise that `channel wipe` removed is not a typo. It flags the entry as `missing`
        // instead.
        let is_wiped =
            |id| entry.pin(id).is_some() && entry.log.iter().any(|line| line.act == Act::Wipe);
        for (id, why) in corpus.dangling(ix).filter(|(id, _)| !is_wiped(id)) {
            unresolved(id, why, Rule::UnknownDependency, Some(Key::DependsOn));
        }
        let mut expect = |id: &Id, rule, key| {
            if let Err(why) = corpus.resolve(ix, id) {
                unresolved(id, why, rule, key);
            }
        };
        for key in [Key::Supersedes, Key::SupersededBy, Key::Contradicts] {
            entry.ids(key).iter().for_each(|id| expect(id, Rule::UnknownReference, Some(key)));
        }
        entry.about.iter().for_each(|id| expect(id, Rule::BrokenLink, Some(Key::About)));
        for relation in &entry.relations {
            expect(&relation.target, Rule::BrokenLink, Some(Key::Relations));
        }
        // An ingested page links to other pages of its source, by names that are not ids here.
        if entry.seal.is_none() {
            for id in entry.links.iter().filter(|id| !corpus.has_note_for(ix, id)) {
                expect(id, Rule::BrokenLink, None);
            }
        }
        loose_edges(report, ix);
        repeated_premises(report, ix);
    }
}

/// Edges that lead to an entry, but perhaps not to the one that was meant.
fn loose_edges(report: &mut Report<'_>, ix: Ix) {
    let corpus = report.corpus;
    for key in Key::EDGES {
        for id in corpus[ix].ids(key) {
            if let Some(mut message) = corpus.misgiving(ix, id) {
                if matches!(key, Key::Supersedes | Key::SupersededBy)
                    && !corpus.equally_meant(ix, id).is_empty()
                {
                    message = format!(
                        "`{id}` is ambiguous: several notes are called that, so it links to none"
                    );
                }
                let place = Place::Reference(key, id.clone());
                report.add(
                    ix,
                    Rule::BrokenLink,
                    place,
                    message,
                    "give the note's whole path, or its id",
                );
            }
        }
    }
}

fn explain(
    corpus: &Corpus,
    ix: Ix,
    id: &Id,
    why: Unresolved,
    suggestions_left: &mut usize,
) -> Error {
    let unknown = || Error::new(format!("no entry has the id `{id}`"));
    match why {
        Unresolved::Private => Unresolved::out_of_reach(id),
        Unresolved::Unmounted => Error::new(format!(
            "the scope of `{id}` is not mounted here, so its death would go unseen"
        ))
        .help("mount it with `strata scope add NAME PATH`"),
        Unresolved::Unknown if corpus[ix].pin(id).is_some() => unknown().help(
            "it was there when this entry was filed: restore it, \
             or judge this entry with `strata review`",
        ),
        Unresolved::Unknown => {
            let suggestion = (*suggestions_left > 0).then(|| corpus.did_you_mean(id)).flatten();
            *suggestions_left = suggestions_left.saturating_sub(1);
            unknown().help(suggestion.as_deref().unwrap_or("correct the id, or file that entry"))
        }
    }
}

fn repeated_premises(report: &mut Report<'_>, ix: Ix) {
    let corpus = report.corpus;
    // A text may well name one premise in two ways.
    let is_in_a_sentence = !corpus[ix].as_record().loose_edges.is_empty();
    if is_in_a_sentence || corpus.premises(ix).count() == corpus[ix].depends_on.len() {
        return;
    }
    let mut seen = HashSet::default();
    for id in corpus[ix]
        .depends_on
        .iter()
        .filter(|id| !seen.insert(corpus.resolve(ix, id).map_err(|_| *id)))
    {
        let place = Place::Reference(Key::DependsOn, id.clone());
        let finding = report.add(
            ix,
            Rule::DuplicateDependency,
            place,
            format!("`{id}` is already a premise"),
            "remove it, or run `strata lint --fix`",
        );
        finding.fix = Some(Fix::DropRepeatedPremises);
    }
}
