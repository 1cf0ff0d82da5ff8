//! Which version of a claim a question means, and whether it mistakes a dead one for live.

use super::Finding;
use super::evidence::Evidence;
use super::lexicon::Cue;
use crate::pure::corpus::{Corpus, Ix};
use crate::pure::model::{Id, Period, Standing};
use crate::pure::selftest::nearby::spread;

/// An entry with all that it replaced, was replaced by or shares a subject with, oldest first.
pub fn versions(corpus: &Corpus, ix: Ix) -> Vec<Ix> {
    let subject = corpus[ix].subject().map(Id::new);
    let shares_subject = |other: &Ix| {
        corpus.scope_of(*other) == corpus.scope_of(ix)
            && corpus[*other].subject().map(Id::new) == subject
    };
    let adjacent = |at: Ix| {
        let peers = (at == ix && subject.is_some()).then(|| corpus.all().filter(shares_subject));
        corpus
            .successors(at)
            .iter()
            .chain(corpus.predecessors(at))
            .copied()
            .chain(peers.into_iter().flatten())
    };
    let mut versions: Vec<_> = spread(ix, adjacent).into_iter().map(|step| step.entry).collect();
    versions
        .sort_by_key(|ix| (corpus[*ix].valid_from, corpus.is_current(*ix), corpus[*ix].recorded));
    versions
}

pub fn resolve(evidence: &Evidence, best: Ix, versions: &[Ix]) -> Option<Finding> {
    let (query, corpus) = (evidence.query, evidence.corpus);
    let is_refuted = corpus.standing(best) == Standing::Disproven || corpus[best].is("dead-end");
    let current = current(corpus, best, versions);
    let mut finding = match query.period {
        Some(period) if !is_refuted || query.has(Cue::Belief) || versions.len() > 1 => {
            Finding::answered(during(evidence, period, best, versions)?)
        }
        _ if is_refuted => return Some(refuted(evidence, best, current)),
        _ => undated(evidence, best, versions, current),
    };
    let asks_of_change = query.has(Cue::Change)
        && query.is_past
        && (query.has(Cue::Why) || !query.has_any(&[Cue::Now, Cue::Successor]));
    if asks_of_change {
        let answer = finding.entries[0];
        let other_side = if corpus.is_current(answer) {
            corpus.predecessors(answer)
        } else {
            corpus.successors(answer)
        };
        finding.entries.extend(other_side);
    }
    Some(finding)
}

/// What stands in an entry's place today: itself, if it is current or nothing does.
fn current(corpus: &Corpus, ix: Ix, versions: &[Ix]) -> Ix {
    let in_force = |ix: &Ix| corpus.is_current(*ix);
    let preferred = [ix].into_iter().chain(corpus.live_ends(ix).iter().copied());
    preferred.chain(versions.iter().rev().copied()).find(in_force).unwrap_or(ix)
}

fn during(evidence: &Evidence, period: Period, best: Ix, versions: &[Ix]) -> Option<Vec<Ix>> {
    let (query, corpus) = (evidence.query, evidence.corpus);
    let last_day = period.to?.plus_days(-1).min(corpus.today());
    let known_at = if query.has(Cue::Belief) { last_day } else { corpus.today() };
    let held =
        |ix: &Ix| corpus.believed(*ix, known_at).is_some_and(|believed| believed.overlaps(period));
    let holders: Vec<_> = versions.iter().copied().filter(held).collect();
    // In "the minutes of 3 May", the date names an entry and not a time.
    let bears_the_date = || {
        !query.has(Cue::Belief)
            && query.has(Cue::Source)
            && corpus[best].recorded.is_some_and(|day| period.contains(day))
    };
    if holders.is_empty() { bears_the_date().then(|| vec![best]) } else { Some(holders) }
}

fn refuted(evidence: &Evidence, dead: Ix, current: Ix) -> Finding {
    let query = evidence.query;
    if current != dead && evidence.telling_apart(dead, current).next().is_none() {
        return Finding::answered(vec![current]);
    }
    let allows_failure = query.is_yes_or_no
        || query.has_any(&[Cue::Trial, Cue::Negation, Cue::Source, Cue::Belief])
        || query.has(Cue::Change) && !query.has(Cue::Adoption);
    let restates_it = !query.is_past && evidence.read(dead).title_share >= 0.5;
    let presumes_it =
        !allows_failure && (restates_it || query.has_any(&[Cue::Presumption, Cue::Adoption]));
    let entries = vec![dead, current];
    if presumes_it { Finding::false_premise(entries) } else { Finding::answered(entries) }
}

fn undated(evidence: &Evidence, best: Ix, versions: &[Ix], current: Ix) -> Finding {
    let (query, corpus) = (evidence.query, evidence.corpus);
    let is_named = |ix: &Ix| evidence.singles_out(*ix, current);
    let named_old = [best]
        .iter()
        .chain(versions)
        .copied()
        .filter(|ix| *ix != current && corpus.has_ended(*ix))
        .find(is_named);
    let before = |ix: Ix| {
        let earlier = versions
            .iter()
            .take_while(|version| **version != ix)
            .filter(|version| corpus.has_ended(**version));
        corpus.predecessors(ix).first().or(earlier.last()).copied().unwrap_or(ix)
    };
    let meant = if query.is_past && query.has(Cue::Original) {
        versions[0]
    } else if query.is_past && query.has(Cue::Before) {
        before(named_old.unwrap_or(current))
    } else if query.has(Cue::Former) && (query.is_past || !query.has(Cue::Now)) {
        named_old.unwrap_or(before(current))
    } else if query.has(Cue::Successor) || query.has(Cue::Now) && !query.has(Cue::Presumption) {
        let next = named_old
            .filter(|_| !query.has(Cue::Now))
            .and_then(|old| corpus.successors(old).first());
        return Finding::answered(next.copied().into_iter().chain([current]).collect());
    } else if query.is_past || query.has(Cue::Source) {
        named_old.unwrap_or(if query.has(Cue::Change) { best } else { current })
    } else {
        let leans_old = best != current
            && query.has(Cue::Presumption)
            && evidence.telling_apart(current, best).next().is_none();
        let presumed = named_old
            .or((leans_old && evidence.telling_apart(best, current).next().is_some())
                .then_some(best));
        let knows_better = |old: &Ix| {
            query.is_yes_or_no
                || query.has_any(&[Cue::Change, Cue::Negation, Cue::Before])
                || evidence.singles_out(current, *old)
        };
        match presumed.filter(|old| !knows_better(old)) {
            Some(old) => return Finding::false_premise(vec![current, old]),
            None if corpus.has_ended(current)
                && query.has(Cue::Presumption)
                && !knows_better(&current) =>
            {
                return Finding::false_premise(vec![current]);
            }
            None => current,
        }
    };
    Finding::answered(vec![meant])
}
