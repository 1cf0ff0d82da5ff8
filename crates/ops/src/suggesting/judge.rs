//! Lets a judge sort a list of suggestions. It never accepts or hides one.

use strata_core::model::Id;
use strata_core::suggest::judge::question;

use super::{Suggestion, Suggestions};
use crate::View;
use crate::judging::Judge;

/// Those that it agrees with come first, and those that it rejects last.
pub fn sort(judge: &Judge, view: &View, suggestions: &mut Suggestions) {
    let Suggestions { premises, replacements, warnings, .. } = suggestions;
    let wording = |id: &Id| view.corpus.find(id).map(|ix| view.wording(ix)).unwrap_or_default();
    let about = |Suggestion { pair, entry, other, evidence, .. }: &Suggestion| {
        question(pair.relation(), &wording(&entry.id), &wording(&other.id), evidence)
    };
    let questions: Vec<_> = premises.iter().chain(replacements.iter()).map(about).collect();
    let (opinions, problems) = judge.ask(&questions);
    warnings.extend(problems);
    for (suggestion, opinion) in premises.iter_mut().chain(replacements.iter_mut()).zip(opinions) {
        suggestion.judge = opinion.ok();
    }
    for list in [premises, replacements] {
        list.sort_by_key(|suggestion| match &suggestion.judge {
            Some(opinion) if opinion.agrees => 0,
            None => 1,
            Some(_) => 2,
        });
    }
}
