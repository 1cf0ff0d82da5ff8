//! The briefing for no task in particular.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::budget::Section;
use super::line::Gist;
use super::rank::Ranking;
use super::{Activity, Brief, Briefing};
use crate::corpus::Ix;
use crate::model::prose::count;
use crate::model::{Entry, Standing, Status};
use crate::search::keep_first;
use crate::sweep::queue;

pub fn overview(brief: Brief<'_>, activity: &Activity) -> Briefing {
    let Brief { corpus, flags, .. } = brief;
    let is_shown =
        |ix: &Ix| brief.is_true(*ix) || brief.is_known_dead(*ix) || brief.is_not_in_force(*ix);
    let (steps, ()) = rayon::join(|| queue(corpus, flags), || corpus.find_conflicts_now());
    let mut review: Vec<_> =
        steps.into_iter().flatten().filter(|ix| brief.clock.is_none() || is_shown(ix)).collect();
    let [mut settled, mut assumed, mut conflicts, mut not_in_force, mut dead] =
        [const { Vec::new() }; 5];
    let mut episodes = 0;
    for ix in corpus.all().filter(|ix| !brief.is_committed || corpus.is_own(*ix)).filter(is_shown) {
        match ix {
            _ if flags.needs_review(ix) => review.extend((!corpus.is_own(ix)).then_some(ix)),
            _ if corpus[ix].is_episode() => episodes += 1,
            _ if brief.is_known_dead(ix) || corpus[ix].is_dead_end() => dead.push(ix),
            _ if brief.is_not_in_force(ix) => not_in_force.push(ix),
            _ if !corpus.rivals(ix).is_empty() => conflicts.push(ix),
            _ if is_assumed(&corpus[ix]) => assumed.push(ix),
            _ => settled.push(ix),
        }
    }

    let ranking = Ranking::new(corpus, activity);
    let by_weight = |ix: Ix| ranking.rank(ix);
    let beside_rivals = |ix: Ix| {
        (corpus.rivals(ix).iter().chain([&ix]).map(|ix| &corpus[*ix].id).min(), &corpus[ix].id)
    };
    // Knowing of a dead end saves more work than knowing of a fact that has merely ended.
    let dead_ends_first = |ix: Ix| {
        let has_merely_ended =
            matches!(corpus.standing(ix), Standing::Superseded | Standing::Expired);
        (
            has_merely_ended,
            Reverse(corpus.dating(ix).closed.or(corpus[ix].recorded)),
            &corpus[ix].id,
        )
    };
    let most = brief.most_lines();
    let sections = vec![
        Section::new("Needs review", 4, "strata review", review),
        Section::new("Settled", 4, "strata list --status settled", settled).best(most, by_weight),
        Section::new("Assumed", 2, "strata list --status assumed", assumed).best(most, by_weight),
        Section::new("In conflict", 2, "strata list --conflicts", conflicts)
            .best(most, beside_rivals),
        Section::new("Not in force", 1, "strata list", not_in_force).best(most, by_weight),
        Section::new("Known dead", 2, "strata list --dead", dead).best(most, dead_ends_first),
    ];
    let mut about =
        format!("{}.", count(sections.iter().map(|section| section.total).sum(), "entry"));
    if episodes > 0 {
        about += &format!(" {} left out: `strata search` finds them.", count(episodes, "episode"));
    }
    brief.page(&about, sections, |ix| brief.line(ix, Gist::Any))
}

/// One that is superseded from a later day is, until then, what it was before.
fn is_assumed(entry: &Entry) -> bool {
    let live = entry.status.filter(|status| status.is_live());
    live.or_else(|| entry.status_before_burial()) == Some(Status::Assumed)
}

impl Section {
    /// Keeps the first `most` entries in the order of `rank`.
    fn best<R: Ord + Send>(self, most: usize, rank: impl Fn(Ix) -> R + Sync) -> Self {
        let mut ranked: Vec<_> =
            self.entries.into_par_iter().with_min_len(256).map(|ix| (rank(ix), ix)).collect();
        keep_first(&mut ranked, most, Ord::cmp);
        Self { entries: ranked.into_iter().map(|(_, ix)| ix).collect(), ..self }
    }
}
