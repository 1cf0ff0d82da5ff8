//! What a team needs to run the queue: how long each flag has stood, whose it is, and what changed.

mod age;
mod diff;
mod past;

use foldhash::HashMap;
use serde::Serialize;

use self::age::beginnings;
pub use self::diff::Diff;
use self::past::{Past, Question, questions};
use super::queue::Item;
use crate::pure::corpus::Ix;
use crate::pure::error::Result;
use crate::pure::model::Date;
use crate::pure::sweep::CauseKind;
use crate::world::ops::{Context, View};
use crate::world::store::git::Repo;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Triage {
    /// When the oldest of its causes arose.
    pub since: Date,
    pub days: i64,
    /// The `owner` key, else who last wrote the claim.
    pub owner: String,
    pub is_mine: bool,
    pub diffs: Vec<Diff>,
}

/// Fills in the `triage` of each item. Returns a warning where Git could not tell all.
pub fn triage(context: &Context, view: &View, items: &mut [Item]) -> Result<Option<String>> {
    if items.is_empty() {
        return Ok(None);
    }
    let repo = Repo::find(&context.project.root)?;
    let traced = with_upstream(view, items.iter().map(|item| item.entry));
    let unowned = items.iter().map(|item| item.entry).filter(|ix| view.corpus[*ix].owner.is_none());
    let causes = traced.iter().flat_map(|&ix| {
        view.flags.causes(ix).iter().flat_map(move |cause| questions(view, ix, cause))
    });
    let past = Past::ask(context, repo.as_ref(), view, unowned.map(Question::Claim).chain(causes))?;

    let began = beginnings(view, &past, &traced);
    let me = Me {
        name: context.project.user(),
        email: repo.as_ref().and_then(|repo| repo.setting("user.email")),
    };
    let mut diffs = HashMap::default();
    for item in items {
        let (ix, today) = (item.entry, context.today);
        let (owner, email) = match (&view.corpus[ix].owner, past.commit(&Question::Claim(ix))) {
            (Some(owner), _) => (owner.to_string(), None),
            (None, Some(commit)) => (commit.author.clone(), Some(&commit.email)),
            (None, None) => (me.name.clone(), None),
        };
        let asked = item.because.iter().flat_map(|cause| questions(view, ix, cause));
        let diff = |question| {
            diffs
                .entry(question)
                .or_insert_with_key(|question| Diff::of(view, &past, question))
                .clone()
        };
        let since = began.get(&ix).map_or(today, |since| today.min(*since));
        let is_mine = me.goes_by(&owner) || email.is_some_and(|email| me.goes_by(email));
        item.triage = Some(Triage {
            since,
            days: today.days_since(since),
            owner,
            is_mine,
            diffs: asked.filter_map(diff).collect(),
        });
    }
    let is_shallow = repo.is_some_and(|repo| repo.is_shallow());
    Ok(is_shallow.then(|| {
        "this clone is shallow, so ages and authors go back only as far as it does".into()
    }))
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
    let (mut pending, mut seen): (Vec<_>, foldhash::HashSet<_>) =
        (entries.collect(), Default::default());
    while let Some(ix) = pending.pop() {
        if seen.insert(ix) {
            pending.extend(upstream(view, ix));
        }
    }
    seen.into_iter().collect()
}
