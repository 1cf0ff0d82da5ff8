//! `list`, and the filter that it shares with `search`.

use serde::Serialize;
use strata_core::corpus::{Clock, Ix};
use strata_core::error::Result;
use strata_core::model::{Config, Date, Entry, Id, Standing};

use crate::{Summary, View};

/// An entry must pass every part that is said, and any one value of a part.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub kinds: Vec<String>,
    /// Statuses, or `expired`.
    pub statuses: Vec<String>,
    pub tags: Vec<String>,
    pub needs_review: bool,
    pub conflicts: bool,
    pub dead: bool,
    pub as_of: Option<Date>,
    pub known_at: Option<Date>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    pub entries: Vec<Summary>,
}

pub fn list(view: &View, filter: &Filter) -> Result<Listing> {
    let passes = filter.test(view)?;
    let listed = view.by_id(view.corpus.all().filter(|ix| passes(*ix)));
    Ok(Listing { entries: listed.into_iter().map(|ix| view.summary(ix)).collect() })
}

impl Filter {
    pub fn clock(&self, today: Date) -> Option<Clock> {
        Clock::new(self.as_of, self.known_at, today)
    }

    /// A mistyped type or status is an error, not an empty answer.
    pub fn test<'v>(&self, view: &'v View) -> Result<impl Fn(Ix) -> bool + Sync + use<'v>> {
        let corpus = &view.corpus;
        let kind = |word: &String| {
            let folded = Config::fold_type(word);
            view.config.known_type(word).or_else(|unknown| {
                corpus.all().any(|ix| corpus[ix].kind == folded).then_some(folded).ok_or(unknown)
            })
        };
        let standing = |word: &String| match view.config.status(word) {
            Err(_) if word.eq_ignore_ascii_case("expired") => Ok(Standing::Expired),
            status => status.map(Standing::from),
        };
        let kinds = self.kinds.iter().map(kind).collect::<Result<Vec<_>>>()?;
        let standings = self.statuses.iter().map(standing).collect::<Result<Vec<_>>>()?;
        let tags: Vec<_> = self.tags.iter().map(|tag| Id::new(Entry::tag(tag))).collect();
        let clock = self.clock(corpus.today());
        let Self { needs_review, conflicts, dead, .. } = *self;
        Ok(move |ix: Ix| {
            let entry = &corpus[ix];
            (kinds.is_empty() || kinds.contains(&entry.kind))
                && (standings.is_empty() || standings.contains(&corpus.standing(ix)))
                && (tags.is_empty() || entry.tags.iter().any(|tag| tags.contains(&Id::new(tag))))
                && (!needs_review || view.flags.needs_review(ix))
                && (!conflicts || !corpus.rivals(ix).is_empty())
                && (!dead || corpus.standing(ix).is_dead() || entry.is_dead_end())
                && clock.is_none_or(|clock| corpus.holds(ix, clock))
        })
    }
}
