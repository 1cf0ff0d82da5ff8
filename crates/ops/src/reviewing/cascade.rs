//! A cascade judges entries that nobody named, so their judge must have been shown them too.

use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::Id;
use strata_core::model::prose::{count, excerpt};

use super::holds::{Chosen, Holds, holds};
use crate::common::grounds::{Readings, Seen};
use crate::{Context, Judgment, View};

const MAX_LISTED: usize = 40;

/// The dependents that a cascade from some entries would clear.
pub fn would_clear(context: &Context, typed: &[String]) -> Result<Vec<Id>> {
    let request = Holds { chosen: Chosen::Ids(typed.to_vec()), cascade: true, review_by: None };
    let trial = Context { dry_run: true, ..context.clone() };
    Ok(holds(&trial, &request, &Judgment::new("To see what it clears", None))?.result.cleared)
}

/// What a judge saw, to be checked once it is known how far the judgment has reached.
pub struct Coverage {
    seen: Seen,
    judged: Vec<Ix>,
    /// All that the cascade could reach, as it was before the judgment.
    readings: Readings,
}

impl Coverage {
    /// Without a cascade this checks the judgment at once, and leaves nothing to check later.
    pub fn before(
        view: &View,
        judged: &[Ix],
        judgment: &Judgment,
        with_cascade: bool,
    ) -> Result<Option<Self>> {
        let Some(seen) = judgment.seen.filter(|_| with_cascade) else {
            return judgment.check_seen(view, judged).map(|()| None);
        };
        let mut entries: Vec<Ix> = view.flags.flagged(&view.corpus).collect();
        entries.extend(judged);
        Ok(Some(Self { seen, judged: judged.to_vec(), readings: Readings::of(view, &entries) }))
    }

    pub fn check(&self, view: &View, cleared: &[Id]) -> Result<()> {
        let cleared: Vec<Ix> = cleared.iter().flat_map(|id| view.corpus.find(id)).collect();
        let named = self.readings.seen(view, &self.judged);
        let all = named.and(self.readings.seen(view, &cleared));
        if self.seen == all {
            return Ok(());
        }
        if self.seen != named {
            return Err(Seen::outdated(view, &[&self.judged[..], &cleared].concat()));
        }
        let mut message = format!(
            "nothing was written, because the cascade would clear {} that `--seen` does not cover:",
            count(cleared.len(), "entry")
        );
        for claim in cleared.iter().take(MAX_LISTED).map(|ix| view.claim(*ix)) {
            message += &format!("\n  {}: {}", claim.id, excerpt(&claim.title, 200));
        }
        if cleared.len() > MAX_LISTED {
            message += "\n  … `strata review --all` shows the rest";
        }
        Err(Error::new(message).help(format!("if they hold too, give `--seen {all}` instead")))
    }
}
