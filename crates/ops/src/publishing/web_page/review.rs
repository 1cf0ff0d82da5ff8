//! Asks `review` and `suggest` for what the page shows of them.
//!
//! Unless mounted scopes were asked for, none of their text may reach the page by this way either.

use foldhash::HashMap;
use strata_code::git::Commit;
use strata_core::corpus::Ix;
use strata_core::error::Error;
use strata_core::model::Id;
use strata_core::sweep::judgment::rewirings;
use strata_core::web_page::{
    Burial, Card, Change, CommitNote, FlagHistory, Suggested, SuggestedPair,
};

use crate::querying::search::Searcher;
use crate::reviewing::queue::{Item, Premise};
use crate::reviewing::triage::{Triage, triage};
use crate::store::Audience;
use crate::suggesting::Request;
use crate::{Context, View};

/// Git is asked about this many entries from the head of the queue, which bounds the time that it
/// takes and the room that the diffs take.
const MAX_TRIAGED: usize = 500;
/// Ranking a larger store would take far longer than making the rest of its page.
const MAX_RANKED: usize = 1_000;
/// Of each kind of suggestion, as in `strata suggest`.
const MAX_SUGGESTED: usize = 20;

/// Adds ages, owners and diffs to the head of the queue, and returns a warning if Git could not
/// tell everything. The queue comes from the files alone, so it is right even then.
pub fn ask_git(context: &Context, view: &View, queue: &mut [Item]) -> Option<Error> {
    let asked = queue.len().min(MAX_TRIAGED);
    match triage(context, view, &mut queue[..asked], Audience::Public) {
        Ok(warning) => warning.map(Error::new),
        Err(error) => Some(error),
    }
}

pub fn cards(view: &View, queue: &[Item], with_mounts: bool) -> HashMap<Ix, Card> {
    let mut cards = HashMap::default();
    for (item, waits_for) in queue.iter().zip(awaited(view, queue)) {
        let card = match &item.triage {
            Some(triage) => Card {
                verdicts: triage
                    .verdicts
                    .iter()
                    .map(|it| (it.verdict, it.command.clone()))
                    .collect(),
                waits_for,
                history: Some(history(view, triage, with_mounts)),
            },
            None => {
                Card { verdicts: vec![("holds", item.command.clone())], waits_for, history: None }
            }
        };
        cards.insert(item.entry, card);
    }
    cards
}

/// For each item, the entries in doubt that would make `--holds` refuse it: its premises, with each
/// successor in the place of the premise that it would replace, but for those judged along with it.
fn awaited(view: &View, queue: &[Item]) -> Vec<Vec<Id>> {
    let View { corpus, flags, .. } = view;
    let entries: Vec<Ix> = queue.iter().map(|item| item.entry).collect();
    let steps: HashMap<Ix, usize> = queue.iter().map(|item| (item.entry, item.step)).collect();
    let mut successors = HashMap::default();
    for (&ix, plan) in entries.iter().zip(rewirings(corpus, &entries)) {
        successors.extend(plan.moved.into_iter().map(|(old, new)| ((ix, old), new)));
    }

    let of_item = |item: &Item| {
        let mut doubted = Vec::new();
        for &ix in &item.judged_with {
            for old in corpus.premises(ix) {
                let premise = successors.get(&(ix, old)).copied().unwrap_or(old);
                let is_judged_apart = steps.get(&premise).is_some_and(|step| *step != item.step);
                if is_judged_apart && flags.in_doubt(premise) {
                    doubted.push(premise);
                }
            }
        }
        doubted.sort_by_key(|ix| (steps[ix], &corpus[*ix].id));
        doubted.dedup();
        corpus.names(doubted)
    };
    queue.iter().map(of_item).collect()
}

fn history(view: &View, triage: &Triage, with_mounts: bool) -> FlagHistory {
    let mut changes = Vec::new();
    for diff in &triage.diffs {
        if with_mounts || !is_mounted(view, &Id::new(&diff.of)) {
            changes.push(Change {
                of: diff.of.clone(),
                phrase: diff.change.phrase(),
                now_at: diff.now_at.clone().filter(|now| *now != diff.of),
                made_by: diff.commit.as_ref().map(commit_note),
                diff: diff.diff.clone(),
                is_cut: diff.is_cut,
            });
        }
    }
    FlagHistory {
        since: triage.since,
        days: triage.days,
        owner: triage.owner.clone(),
        raised_by: triage.raised_by.as_ref().map(commit_note),
        changes,
    }
}

fn commit_note(commit: &Commit) -> CommitNote {
    CommitNote {
        hash: commit.short_hash().to_owned(),
        author: commit.author.clone(),
        subject: commit.subject.clone(),
    }
}

fn is_mounted(view: &View, id: &Id) -> bool {
    view.corpus.find(id).is_ok_and(|ix| !view.corpus.is_own(ix))
}

pub fn burials(view: &View, queue: &[Item], members: &[Ix]) -> HashMap<Id, Burial> {
    // A mounted entry can be flagged too, though it is not in this project's queue.
    let mounted = members.iter().filter(|ix| !view.corpus.is_own(**ix));
    let of_mounted: Vec<Premise> = mounted.flat_map(|ix| view.premises_at_fault(*ix)).collect();

    let mut burials = HashMap::default();
    for premise in queue.iter().flat_map(|item| &item.premises).chain(&of_mounted) {
        burials.entry(premise.claim.id.clone()).or_insert_with(|| Burial {
            why: premise.why_buried.clone(),
            replaced_by: premise.replaced_by.iter().map(|new| new.id.clone()).collect(),
        });
    }
    burials
}

pub fn suggested(context: &Context, view: &View, with_mounts: bool) -> Suggested {
    let corpus = &view.corpus;
    let searcher = Searcher::new(context, view);
    let is_partial = corpus.len() > MAX_RANKED;
    let found = if is_partial {
        let is_claim = |ix: &Ix| corpus.is_live_claim(*ix);
        searcher.suggest_for_latest(&corpus.own().filter(is_claim).collect::<Vec<_>>())
    } else {
        searcher.suggest(&[], &Request::default())
    };

    let mut pairs = Vec::new();
    for mut suggestions in [found.premises, found.replacements] {
        suggestions.retain(|it| {
            with_mounts || !(is_mounted(view, &it.entry.id) || is_mounted(view, &it.other.id))
        });
        for suggestion in suggestions.into_iter().take(MAX_SUGGESTED) {
            let relation = suggestion.pair.relation();
            pairs.push(SuggestedPair {
                entry: suggestion.entry.id,
                relation,
                verb: relation.verb(),
                other: suggestion.other.id,
                score: suggestion.score,
                evidence: suggestion.evidence,
                accept: suggestion.accept.to_string(),
                dismiss: suggestion.dismiss.to_string(),
            });
        }
    }
    Suggested { pairs, is_partial }
}
