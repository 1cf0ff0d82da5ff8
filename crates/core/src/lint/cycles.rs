//! Entries that rest on each other, or replace each other.

use foldhash::HashSet;

use super::{Place, Report};
use crate::corpus::{Corpus, Ix};
use crate::model::prose::some_of;
use crate::model::{Key, Rule};

pub(super) fn check(report: &mut Report<'_>) {
    let corpus = report.corpus;
    for cycle in corpus.cycles() {
        let (members, help) = (
            cycle.iter().collect::<HashSet<_>>(),
            format!("remove an edge among {}", listed(corpus, &cycle)),
        );
        for ix in &cycle {
            if let Some((_, next)) =
                corpus.edges(*ix).find(|(premise, _)| members.contains(premise))
            {
                let message = format!("`{}` rests on itself through `{next}`", corpus[*ix].id);
                report.add(
                    *ix,
                    Rule::DependencyCycle,
                    Place::Reference(Key::DependsOn, next.clone()),
                    message,
                    &help,
                );
            }
        }
    }
    for cycle in corpus.supersession_cycles() {
        let help =
            format!("`strata reopen` the one that is current among {}", listed(corpus, &cycle));
        for ix in cycle {
            let key = if corpus[ix].superseded_by.is_empty() {
                Key::Supersedes
            } else {
                Key::SupersededBy
            };
            report.add(
                ix,
                Rule::SupersessionCycle,
                Place::Value(key),
                format!("`{}` is its own successor", corpus[ix].id),
                &help,
            );
        }
    }
}

fn listed(corpus: &Corpus, cycle: &[Ix]) -> String {
    let mut names = corpus.names(cycle.iter().copied());
    names.sort();
    some_of(names, 6)
}
