//! What a team needs to run the queue: how long each flag has stood, whose it is, and what changed.

mod age;
mod changes;
mod corrections;
mod culprits;
mod diff;
mod offers;
mod past;
mod past_area;
mod question;
mod replacement;

use foldhash::HashSet;
use serde::Serialize;
use strata_code::git::Commit;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::Date;
use strata_core::sweep::CauseKind;

use self::age::beginnings;
pub use self::changes::changes;
pub use self::corrections::{Corrector, Sources};
use self::culprits::{culprits, who_caused};
pub use self::diff::Diff;
use self::diff::Differ;
use self::offers::{Offer, offers};
use self::past::Past;
use self::question::{Question, questions};
use super::queue::{Item, add_bodies_and_roots};
use crate::common::grounds::Readings;
use crate::store::{Audience, Disclosure};
use crate::{Context, View};

/// How much of each diff is kept when several entries are reviewed at once.
const MAX_LINES: usize = 200;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Triage {
    /// When the oldest of its causes arose.
    pub since: Date,
    pub days: i64,
    /// The `owner` key, else who last wrote the claim.
    pub owner: String,
    pub is_mine: bool,
    /// The commit behind its earliest cause. `None` while that is not committed, or cannot be told.
    pub raised_by: Option<Commit>,
    pub diffs: Vec<Diff>,
    pub verdicts: Vec<Offer>,
}

/// Fills in all that a judge needs of each item. Returns a warning where Git could not tell all.
/// Where Git fails, the items still get what the files can tell.
pub fn triage(
    context: &Context,
    view: &View,
    items: &mut [Item],
    audience: Audience,
) -> Result<Option<String>> {
    if items.is_empty() {
        return Ok(None);
    }
    // Taken before the diffs are, so that a verdict cannot cover a change that they do not show.
    let judged: HashSet<Ix> =
        items.iter().flat_map(|item| item.judged_with.iter().copied()).collect();
    let readings = Readings::of(view, &Vec::from_iter(judged));
    add_bodies_and_roots(view, items);
    let codebase = view.codebase();
    let traced = with_upstream(view, items.iter().map(|item| item.entry));
    let unowned = items.iter().map(|item| item.entry).filter(|ix| view.corpus[*ix].owner.is_none());
    let mut asked: Vec<Question<'_>> = unowned.map(Question::Claim).collect();
    for &ix in &traced {
        for cause in view.flags.causes(ix) {
            asked.extend(questions(view, ix, cause));
            asked.extend(who_caused(view, ix, cause));
        }
    }
    let past = Past::ask(&codebase, view, asked.into_iter())?;

    let began = beginnings(view, &past, &traced);
    let culprits = culprits(view, &past, &traced);
    let shown: HashSet<_> = items.iter().flat_map(|item| questions_of(view, item)).collect();
    let most_lines = if items.len() == 1 { usize::MAX } else { MAX_LINES };
    let disclosure = Disclosure::new(view.project(), audience);
    let differ = Differ { codebase: &codebase, view, past: &past, disclosure };
    let all_diffs = differ.diffs(&Vec::from_iter(shown), most_lines);
    let me = Me {
        name: context.project.user(),
        email: codebase.repo().and_then(|repo| repo.setting("user.email")),
    };

    for item in items {
        let (ix, today) = (item.entry, context.today);
        let (owner, email) = match (&view.corpus[ix].owner, past.commit(&Question::Claim(ix))) {
            (Some(owner), _) => (owner.to_string(), None),
            (None, Some(commit)) => (commit.author.clone(), Some(&commit.email)),
            (None, None) => (me.name.clone(), None),
        };
        let since = began.get(&ix).map_or(today, |since| today.min(*since));
        let raised_by = culprits.get(&ix).copied();
        let asked = questions_of(view, item);
        let diffs: Vec<Diff> = asked.iter().filter_map(|it| all_diffs.get(it).cloned()).collect();
        let verdicts = offers(view, item, raised_by, &readings);
        item.command = verdicts[0].command.clone();
        item.triage = Some(Triage {
            since,
            days: today.days_since(since),
            is_mine: me.goes_by(&owner) || email.is_some_and(|email| me.goes_by(email)),
            owner,
            raised_by: raised_by.cloned(),
            verdicts,
            diffs,
        });
    }
    let is_shallow = codebase.repo().is_some_and(|repo| repo.is_shallow());
    Ok(is_shallow.then(|| {
        "this clone is shallow, so ages and authors go back only as far as it does".into()
    }))
}

fn questions_of<'v>(view: &'v View, item: &Item) -> Vec<Question<'v>> {
    item.because.iter().flat_map(|cause| questions(view, item.entry, cause)).collect()
}

struct Me {
    name: String,
    email: Option<String>,
}

impl Me {
    /// By name, by address, or by the address's first part as a `@handle`.
    fn goes_by(&self, owner: &str) -> bool {
        let email = self.email.as_deref();
        let names =
            [Some(self.name.as_str()), email, email.and_then(|email| email.split('@').next())];
        let mut called = owner
            .split([',', '<', '>'])
            .map(|name| name.trim().trim_start_matches('@').to_lowercase());
        called.any(|called| names.iter().flatten().any(|name| name.to_lowercase() == called))
    }
}

fn upstream(view: &View, ix: Ix) -> impl Iterator<Item = Ix> {
    view.flags
        .causes(ix)
        .iter()
        .filter(|cause| cause.kind == CauseKind::Upstream)
        .filter_map(|cause| cause.entry)
}

fn with_upstream(view: &View, entries: impl Iterator<Item = Ix>) -> Vec<Ix> {
    let mut pending: Vec<Ix> = entries.collect();
    let mut seen = HashSet::default();
    while let Some(ix) = pending.pop() {
        if seen.insert(ix) {
            pending.extend(upstream(view, ix));
        }
    }
    seen.into_iter().collect()
}
