//! Entries that are well written, but in conflict or in unstamped doubt.

use super::{Place, Report};
use crate::model::prose::some_of;
use crate::model::{Key, Rule};
use crate::sweep::{Cause, Flags};

pub(super) fn check(report: &mut Report<'_>, flags: &Flags) {
    let corpus = report.corpus;
    for ix in corpus.own().filter(|ix| !corpus.rivals(*ix).is_empty()) {
        if corpus.rivals(ix).iter().all(|rival| corpus.has_duplicate_id(ix, *rival)) {
            continue;
        }
        let rivals =
            some_of(corpus.rivals(ix).iter().map(|rival| format!("`{}`", corpus.name(*rival))), 3);
        let key = if corpus[ix].contradicts.is_empty() { Key::Subject } else { Key::Contradicts };
        let help = if corpus.predecessors(ix).is_empty() || corpus[ix].subject.is_some() {
            "once you know which is right, `strata supersede` or `strata disprove` the other"
        } else {
            "where both replace one entry, `strata supersede` or `strata disprove` the wrong one; \
             if both are true, give each a subject of its own with `strata amend --subject`"
        };
        report.add(
            ix,
            Rule::Contradiction,
            Place::Value(key),
            format!("`{}` contradicts {rivals}", corpus[ix].id),
            help,
        );
    }
    for ix in flags.unswept(corpus) {
        let message = format!(
            "`{}` is in doubt and not stamped: {}",
            corpus[ix].id,
            Cause::summary(flags.causes(ix))
        );
        let at_fault =
            corpus.edges(ix).find(|(premise, _)| flags.causes(ix)[0].entry == Some(*premise));
        let place = at_fault.map_or(Place::Value(Key::DependsOn), |(_, id)| {
            Place::Reference(Key::DependsOn, id.clone())
        });
        report.add(ix, Rule::Unswept, place, message, "run `strata sweep`");
    }
}
