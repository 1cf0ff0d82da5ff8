//! Answers that take more than one entry: along premises, and across relations.

use super::evidence::Evidence;
use super::lexicon::Cue;
use super::term::Role;
use super::words::words;
use crate::pure::corpus::Ix;
use crate::pure::model::Standing;
use crate::pure::selftest::nearby::spread;
use crate::pure::sweep::Reached;

const MAX_HOPS: usize = 3;

/// The way from the start to an entry that was reached, without the start.
fn path(reached: &[Reached], end: Ix) -> Vec<Ix> {
    let step_to = |ix: Ix| reached.iter().find(|step| step.entry == ix && step.depth > 0);
    let mut path: Vec<_> = std::iter::successors(step_to(end), |step| step_to(step.via))
        .map(|step| step.entry)
        .collect();
    path.reverse();
    path
}

/// Where the question asks about dependence: its subject, then what that rests on or what rests on it.
pub fn dependence(evidence: &Evidence, best: Ix, versions: &[Ix]) -> Option<Vec<Ix>> {
    let (query, corpus, flags) = (evidence.query, evidence.corpus, evidence.reads.flags);
    let upward = |ix: Ix| spread(ix, |at| corpus.premises(at));
    let downward = |ix: Ix| spread(ix, |at| corpus.dependents(at));
    let in_doubt =
        |ix: Ix| spread(ix, |at| corpus.dependents(at).filter(|ix| flags.needs_review(*ix)));
    let causes = |ix: Ix| spread(ix, |at| flags.causes(at).iter().filter_map(|cause| cause.entry));

    let looks_up = query
        .subject_follows(Cue::LeadsTo)
        .or(query.subject_follows(Cue::RestsOn).map(|follows| !follows));
    let walks: Vec<&dyn Fn(Ix) -> Vec<Reached>> = match looks_up {
        _ if query.has(Cue::Doubt) && !query.has(Cue::Impact) && flags.needs_review(best) => {
            vec![&causes]
        }
        _ if query.has(Cue::Impact) => vec![&downward, &causes],
        Some(false) => vec![&downward, &upward],
        Some(true) => vec![&upward, &downward],
        None if query.has(Cue::Doubt) => vec![&in_doubt],
        None if query.has(Cue::Grounds) => vec![&upward],
        // "Which incident…" matched something else: the incident may be linked to that.
        None if query.wanted_type.is_some_and(|kind| !corpus[best].is(kind)) => {
            vec![&upward, &downward]
        }
        None => return None,
    };
    // The subject may be any version: "what rested on the gateway" means the one with dependents.
    let others = versions.iter().copied().filter(|ix| !evidence.singles_out(best, *ix));
    let subjects: Vec<_> = [best].into_iter().chain(others).collect();
    let walked: Vec<_> = walks
        .iter()
        .flat_map(|walk| subjects.iter().map(|ix| walk(*ix)))
        .filter(|reached| reached.len() > 1)
        .collect();

    let is_wanted = |ix: &Ix| {
        query.wanted_type.is_some_and(|kind| {
            corpus[*ix].is(kind)
                || kind == "assumption" && corpus.standing(*ix) == Standing::Assumed
        })
    };
    let of_wanted_type = |reached: &Vec<Reached>| {
        let wanted: Vec<_> = reached[1..].iter().map(|step| step.entry).filter(is_wanted).collect();
        let between = wanted.iter().flat_map(|ix| path(reached, *ix));
        (!wanted.is_empty()).then(|| {
            [reached[0].entry].into_iter().chain(wanted.iter().copied()).chain(between).collect()
        })
    };
    let is_cued = looks_up.is_some() || query.has_any(&[Cue::Doubt, Cue::Impact, Cue::Grounds]);
    let all_reached = || {
        walked
            .first()
            .filter(|_| is_cued)
            .map(|reached| reached.iter().map(|step| step.entry).collect())
    };
    walked.iter().find_map(of_wanted_type).or_else(all_reached)
}

/// Adds the nearby entries that speak to what these leave open, and those on the way to them.
pub fn bridge(evidence: &Evidence, entries: &mut Vec<Ix>) {
    let start = entries[0];
    let nearby = spread(start, |ix| neighbours(evidence, ix, ix == start));
    let nearby: Vec<_> = nearby.into_iter().take_while(|step| step.depth <= MAX_HOPS).collect();
    for _ in 1..MAX_HOPS {
        let mut open = evidence.missing(entries);
        open.retain(|term| evidence.query.terms[*term].role > Role::Cue);
        let gain = |step: &Reached| {
            open.iter().map(|term| evidence.read(step.entry).presence[*term]).sum::<f32>()
                - 0.1 * step.depth as f32
        };
        match nearby
            .iter()
            .max_by(|a, b| gain(a).total_cmp(&gain(b)))
            .filter(|step| gain(step) > 0.3)
        {
            Some(step) => entries.extend(path(&nearby, step.entry)),
            None => break,
        }
    }
}

/// Entries are linked by an edge, or, for the first hop, by a name that both mention.
fn neighbours(evidence: &Evidence, ix: Ix, by_name_too: bool) -> Vec<Ix> {
    let (corpus, entry) = (evidence.corpus, &evidence.corpus[ix]);
    let written = entry
        .about
        .iter()
        .chain(&entry.links)
        .chain(entry.relations.iter().map(|relation| &relation.target));
    let is_asked = |stem: &str| evidence.query.terms.iter().any(|term| term.word.stem == stem);
    let shares_a_name = |other: &Ix| {
        let (ours, theirs) = (evidence.read(ix), evidence.read(*other));
        let title = words(&corpus[*other].title);
        let mut names = ours.values.iter().filter(|word| word.is_name && !is_asked(&word.stem));
        names.any(|name| theirs.values.iter().chain(&title).any(|word| word.stem == name.stem))
    };
    let mentioning = evidence
        .candidates
        .iter()
        .copied()
        .filter(|other| by_name_too && corpus.is_current(*other) && shares_a_name(other));
    let edges =
        corpus.premises(ix).chain(corpus.dependents(ix).filter(|ix| !corpus.has_ended(*ix)));
    edges.chain(written.filter_map(|id| corpus.resolve(ix, id).ok())).chain(mentioning).collect()
}

/// The entries at the end of each relation that the question names, such as `owned-by` for "who owns".
pub fn related(evidence: &Evidence, ix: Ix) -> Vec<Ix> {
    let corpus = evidence.corpus;
    let is_asked = |name: &str| {
        words(name)
            .iter()
            .any(|word| evidence.query.terms.iter().any(|term| term.word.stem == word.stem))
    };
    let targets = |at: Ix| {
        let asked = corpus[at].relations.iter().filter(|relation| is_asked(&relation.name));
        asked.filter_map(move |relation| corpus.resolve(at, &relation.target).ok())
    };
    spread(ix, targets)
        .into_iter()
        .filter(|step| step.depth < MAX_HOPS)
        .map(|step| step.entry)
        .collect()
}
