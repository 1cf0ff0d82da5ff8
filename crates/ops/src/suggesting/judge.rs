//! Lets the store's language model sort a list of suggestions. It never accepts or hides one.

use strata_core::error::{Error, Result};
use strata_core::ledger::judge::schema;
use strata_core::model::Id;
use strata_core::suggest::judge::prompt;
use strata_models::chat::{Chat, Failure};

use super::{Suggestion, Suggestions};
use crate::{Context, View};

pub fn configured(context: &Context) -> Result<Chat> {
    let project = &context.project;
    context.require_trust(&project.config.judge.permissions("judge"))?;
    Chat::new(&project.config.judge, &project.root)?.ok_or_else(|| {
        Error::new("there is no judge").help("give [judge] a `url` or a `command` in strata.toml")
    })
}

/// Those that it agrees with come first, and those that it rejects last.
pub fn sort(judge: &Chat, view: &View, suggestions: &mut Suggestions) {
    let Suggestions { premises, replacements, warnings, .. } = suggestions;
    let wording = |id: &Id| view.corpus.find(id).map(|ix| view.wording(ix)).unwrap_or_default();
    for suggestion in premises.iter_mut().chain(replacements.iter_mut()) {
        let Suggestion { pair, entry, other, evidence, .. } = &*suggestion;
        let question = prompt(pair.relation(), &wording(&entry.id), &wording(&other.id), evidence);
        match judge.ask(&question, &schema("agrees")) {
            Ok(opinion) => suggestion.judge = Some(opinion),
            Err(failure) => {
                let about = format!("{} and {}", entry.id, other.id);
                warnings
                    .push(Error::new(format!("the judge gave no opinion on {about}: {failure}")));
                if matches!(failure, Failure::Unavailable(_)) {
                    break;
                }
            }
        }
    }
    for list in [premises, replacements] {
        list.sort_by_key(|suggestion| match &suggestion.judge {
            Some(opinion) if opinion.agrees => 0,
            None => 1,
            Some(_) => 2,
        });
    }
}
