//! What is so now, for each entry that is in doubt: the premise that holds today, or the few lines
//! that changed. It is what `review` shows, cut down to what can travel with a claim.

use foldhash::{HashMap, HashSet};
use strata_core::corpus::Ix;
use strata_core::model::prose::excerpt;
use strata_core::model::{Fate, Standing};
use strata_core::sweep::correction::{Correction, CorrectionSource, Corrections, telling_lines};
use strata_core::sweep::{CauseKind, breadth_first};

use super::diff::{Diff, Differ};
use super::past::Past;
use super::question::{Question, questions};
use super::upstream;
use crate::audit::background::is_quick;
use crate::store::Disclosure;
use crate::{Claim, View};

const MAX_FOR_AN_ENTRY: usize = 2;
const MAX_LINES: usize = 6;
/// The premise that fell is looked for among this many of the nearest entries upstream.
const MAX_UPSTREAM: usize = 200;
const TEXT_CHARS: usize = 160;

/// What a correction may be drawn from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sources {
    #[default]
    All,
    /// For a hook, which cannot wait for a long history to be read for the first time. Until that is
    /// done, it gives today's code in place of the change.
    WhatIsAtHand,
    /// For a file that Git may keep. It must be the same in every clone, and may quote no code.
    OwnEntries,
}

pub struct Corrector<'v> {
    pub view: &'v View,
    pub sources: Sources,
}

impl CorrectionSource for Corrector<'_> {
    fn may_have_one(&self, ix: Ix) -> bool {
        let has_changed_code = !self.view.drift.of(ix).is_empty();
        self.view.flags.needs_review(ix) || has_changed_code && self.sources != Sources::OwnEntries
    }

    fn of(&self, entries: &[Ix]) -> Corrections {
        let view = self.view;
        let in_doubt = entries.iter().copied().filter(|ix| self.may_have_one(*ix));
        let asked: Vec<_> = in_doubt.map(|ix| (ix, self.questions(ix))).collect();
        let diffs = self.diffs(asked.iter().flat_map(|(_, asked)| asked).copied().collect());

        let mut corrections = Corrections::default();
        for (ix, asked) in asked {
            let lines_of = |question: &Question<'_>| {
                let claim = || format!("{}\n{}", view.corpus[ix].title, view.body(ix));
                diffs.get(question).map(|diff| telling_lines(&text_of(diff), &claim(), MAX_LINES))
            };
            let mut found = Vec::new();
            for premise in self.changed_premises(ix) {
                let edit =
                    asked.iter().find(|it| matches!(it, Question::Edit(of, _) if *of == premise));
                let lines = edit.and_then(lines_of).unwrap_or_default();
                let of = view.corpus.name(premise).to_string();
                found.extend(self.what_became_of(premise).map(|now| Correction { of, now, lines }));
            }
            for question in asked.iter().filter(|it| matches!(it, Question::Code(_))) {
                let correction = |(diff, lines): (&Diff, _)| Correction {
                    of: excerpt(&diff.of, TEXT_CHARS),
                    now: what_became_of_code(diff),
                    lines,
                };
                found.extend(diffs.get(question).zip(lines_of(question)).map(correction));
            }
            found.truncate(MAX_FOR_AN_ENTRY);
            corrections.insert(ix, found);
        }
        corrections
    }
}

impl<'v> Corrector<'v> {
    /// Those that have a diff: first what flags the entry, and then what only cautions.
    fn questions(&self, ix: Ix) -> Vec<Question<'v>> {
        let view = self.view;
        // A mounted store's code and history are in another repository.
        if self.sources == Sources::OwnEntries
            || !view.corpus.is_own(ix)
            || view.corpus.has_ended(ix)
        {
            return Vec::new();
        }
        let causes = view.flags.causes(ix).iter();
        let causes =
            causes.filter(|cause| matches!(cause.kind, CauseKind::Code | CauseKind::Edited));
        let flagging = causes.flat_map(|cause| questions(view, ix, cause));
        let cautioning = view.drift.of(ix).iter().filter(|drifted| {
            drifted.change.is_none() && matches!(drifted.fate, Fate::ChangedElsewhere(_))
        });
        let all = flagging.filter(Question::is_about_a_pin).chain(cautioning.map(Question::Code));
        all.take(MAX_FOR_AN_ENTRY).collect()
    }

    fn diffs(&self, asked: HashSet<Question<'v>>) -> HashMap<Question<'v>, Diff> {
        if asked.is_empty() {
            return HashMap::default();
        }
        let (view, codebase) = (self.view, self.view.codebase());
        let mut past = Past::default();
        if self.sources == Sources::All || is_quick(&view.project().at_top()) {
            // Where Git fails, there is still today's code to show.
            past = Past::ask(&codebase, view, asked.iter().copied()).unwrap_or_default();
        }
        let disclosure = Disclosure::local(view.project());
        let differ = Differ { codebase: &codebase, view, past: &past, disclosure };
        differ.diffs(&Vec::from_iter(asked), usize::MAX)
    }

    /// Its premises that are dead or were edited, and then those further up that are dead.
    fn changed_premises(&self, ix: Ix) -> Vec<Ix> {
        let View { corpus, flags, .. } = self.view;
        let mut premises = Vec::new();
        for reached in breadth_first(ix, |ix| upstream(self.view, ix)).take(MAX_UPSTREAM) {
            let entry = reached.entry;
            let causes = flags.causes(entry).iter();
            let named = causes.filter_map(|cause| Some((cause.kind, cause.entry?)));
            let logged = flags
                .set_off_by(entry)
                .into_iter()
                .filter_map(|root| Some((root.kind, corpus.resolve(entry, &root.premise?).ok()?)));
            for (kind, premise) in named.chain(logged) {
                let has_changed =
                    corpus.standing(premise).is_dead() || kind == CauseKind::Edited && entry == ix;
                if has_changed && !premises.contains(&premise) {
                    premises.push(premise);
                }
                if premises.len() == MAX_FOR_AN_ENTRY {
                    return premises;
                }
            }
        }
        premises
    }

    fn what_became_of(&self, ix: Ix) -> Option<String> {
        let (view, corpus) = (self.view, &self.view.corpus);
        let mut named = corpus.live_ends(ix).iter().chain(corpus.successors(ix)).chain([&ix]);
        if self.sources == Sources::OwnEntries && named.any(|ix| !corpus.is_own(*ix)) {
            return None;
        }
        if !corpus.standing(ix).is_dead() {
            return Some(format!("now says “{}”", excerpt(&corpus[ix].title, TEXT_CHARS)));
        }
        let premise = view.premise(ix);
        let successors: Vec<_> = premise.replaced_by.iter().take(2).map(successor).collect();
        let why = premise.why_buried.map(|why| format!(": {}", excerpt(&why, TEXT_CHARS)));
        Some(match premise.claim.standing {
            _ if !successors.is_empty() => format!("was replaced by {}", successors.join(" and ")),
            Standing::Disproven => format!("was disproven{}", why.unwrap_or_default()),
            _ => format!("has ended, and nothing replaces it{}", why.unwrap_or_default()),
        })
    }
}

/// What replaced a premise may itself be no ground to build on.
fn successor(claim: &Claim) -> String {
    let doubt = match claim.validity.caveat() {
        Some(caveat) => format!(" ({caveat})"),
        None if claim.standing.is_dead() => format!(" ({})", claim.standing),
        None if claim.needs_review => " (needs review)".into(),
        None => String::new(),
    };
    format!("{}{doubt}: “{}”", claim.id, excerpt(&claim.title, TEXT_CHARS))
}

fn what_became_of_code(diff: &Diff) -> String {
    let mut now = diff.change.phrase().to_owned();
    if let Some(place) = diff.now_at.as_ref().filter(|place| **place != diff.of) {
        now += &format!(", and is at {}", excerpt(place, TEXT_CHARS));
    }
    match (&diff.diff, &diff.replaced_by) {
        (Some(_), Some(code)) => format!("{now}; {} seems to have replaced it", code.at),
        (None, Some(_)) => format!("{now}; today it has"),
        (_, None) => now,
    }
}

/// The diff, with the code that it cannot show as added lines.
fn text_of(diff: &Diff) -> String {
    let added = diff.replaced_by.iter().flat_map(|code| code.text.lines());
    let added: String = added.flat_map(|line| ["+", line, "\n"]).collect();
    diff.diff.clone().unwrap_or_default() + &added
}
