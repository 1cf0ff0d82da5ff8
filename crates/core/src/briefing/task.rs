//! The briefing for one piece of work: what matches it, what that rests on, and what went wrong there.

use foldhash::HashSet;

use super::budget::Section;
use super::line::{BUDGET_FOR_BODIES, Gist, MAX_CHAIN, chain};
use super::{Brief, Briefing};
use crate::corpus::Ix;
use crate::model::prose::markdown_text;

const PREMISE_DEPTH: usize = 3;
const DETAIL_CHARS: usize = 280;

/// `matches` are best first, and include the entries that are `anchored` in the work's files.
/// `detail` gives the passage of a body that bears on the work.
pub fn for_task(
    brief: Brief<'_>,
    about: &str,
    anchored: &[Ix],
    matches: &[Ix],
    detail: impl Fn(Ix) -> String,
) -> Briefing {
    let Brief { corpus, flags, .. } = brief;
    let mut seen: HashSet<_> = matches.iter().copied().collect();
    let (mut premises, mut level) = (Vec::new(), matches.to_vec());
    for _ in 0..PREMISE_DEPTH {
        level = level
            .iter()
            .filter(|ix| !corpus.has_ended(**ix))
            .flat_map(|ix| corpus.premises(*ix))
            .filter(|ix| seen.insert(*ix))
            .collect();
        premises.extend(&level);
    }
    let went_wrong = |ix: Ix| {
        corpus[ix].is_dead_end()
            || corpus[ix].is_incident()
            || corpus.dating(ix).status == Some(crate::model::Status::Disproven)
    };
    let mut related: Vec<_> = matches.iter().flat_map(|ix| corpus.rivals(*ix)).copied().collect();
    related.extend(
        matches
            .iter()
            .chain(&premises)
            .flat_map(|ix| corpus.dependents(*ix))
            .filter(|ix| went_wrong(*ix)),
    );
    // Words that match a replaced entry may not match what replaced it, which is what the reader needs.
    for &ix in matches.iter().filter(|ix| !corpus.successors(**ix).is_empty()) {
        related.extend(corpus.live_ends(ix));
        related.extend(chain(ix, |ix| corpus.successors(ix)).into_iter().take(MAX_CHAIN));
    }
    related.retain(|ix| seen.insert(*ix));

    let [mut review, mut known, mut grounds, mut wrong, mut not_in_force, mut ended, mut episodes] =
        [const { Vec::new() }; 7];
    let anchored: HashSet<Ix> = anchored.iter().copied().collect();
    let mut here = Vec::new();
    let all = [(matches, false), (&premises[..], true), (&related[..], false)].into_iter();
    for (ix, is_premise) in
        all.flat_map(|(entries, is_premise)| entries.iter().map(move |ix| (*ix, is_premise)))
    {
        match ix {
            _ if brief.clock.is_some() && !brief.is_true(ix) && !brief.is_known_dead(ix) => {}
            _ if anchored.contains(&ix) && brief.is_true(ix) && !went_wrong(ix) => here.push(ix),
            _ if flags.needs_review(ix) => review.push(ix),
            _ if went_wrong(ix) && brief.is_true(ix) == corpus.is_current(ix) => wrong.push(ix),
            _ if brief.is_not_in_force(ix) => not_in_force.push(ix),
            _ if !brief.is_true(ix) => ended.push(ix),
            _ if corpus[ix].is_episode() => episodes.push(ix),
            _ if is_premise => grounds.push(ix),
            _ => known.push(ix),
        }
    }
    here.sort_by_key(|ix| !flags.needs_review(*ix));
    let section =
        |heading, weight, entries| Section::new(heading, weight, "strata search", entries);
    let sections = vec![
        section("About this code", 8, here),
        section("Needs review", 4, review),
        section("Known", 4, known),
        section("What that rests on", 2, grounds),
        section("Dead ends and incidents", 3, wrong),
        section("Not in force", 1, not_in_force),
        section("Said or done at the time", 2, episodes),
        section("No longer true", 1, ended),
    ];
    let has_detail = |ix: Ix| {
        brief.budget >= BUDGET_FOR_BODIES
            && !corpus.has_ended(ix)
            && (went_wrong(ix) || matches.contains(&ix))
    };
    brief.page(about, sections, |ix| {
        match has_detail(ix).then(|| detail(ix)).filter(|text| !text.is_empty()) {
            Some(text) => {
                format!(
                    "{}  > “{}”\n",
                    brief.line(ix, Gist::DecisionOnly),
                    markdown_text(&text, DETAIL_CHARS)
                )
            }
            None => brief.line(ix, Gist::Any),
        }
    })
}
