//! `review --holds`: judge entries still true, leaving no cause standing.

use foldhash::HashSet;
use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::model::{Date, Id, Key};
use strata_core::sweep::judgment::{Rewiring, rewirings};
use strata_core::sweep::roots::Roots;
use strata_core::sweep::{Cause, chain, queue};
use strata_core::syntax::Data;

use super::cascade::Coverage;
use super::queue::{Queue, holds_command};
use super::verdict::Verdict;
use crate::common::judgment::Signed;
use crate::{Context, Draft, Judgment, Stamping, View, Written};

#[derive(Clone, Debug)]
pub enum Chosen {
    Ids(Vec<String>),
    /// Each entry whose only cause is this premise.
    Because(String),
}

#[derive(Clone, Debug)]
pub struct Holds {
    pub chosen: Chosen,
    pub cascade: bool,
    pub review_by: Option<Date>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Held {
    /// The first of `judged`.
    pub id: Id,
    pub judged: Vec<Id>,
    pub moved: Vec<EdgeChange>,
    pub dropped: Vec<EdgeChange>,
    /// Dependents cleared by `cascade`.
    pub cleared: Vec<Id>,
    /// How many entries still need review.
    pub remaining: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct EdgeChange {
    pub id: Id,
    pub from: Id,
    pub to: Option<Id>,
}

pub fn holds(context: &Context, request: &Holds, judgment: &Judgment) -> Result<Written<Held>> {
    let signed = judgment.sign(context)?;
    context.write(Stamping::All, |draft| {
        let mut judged = match &request.chosen {
            Chosen::Ids(ids) => ids.iter().map(|id| draft.target(id)).collect::<Result<_>>()?,
            Chosen::Because(premise) => match flagged_only_by(draft.view(), premise)? {
                none if none.is_empty() => {
                    return Err(Error::new(format!("no entry is flagged by `{premise}` alone"))
                        .help("`strata review` shows each flag's causes"));
                }
                flagged => flagged,
            },
        };
        let mut seen = HashSet::default();
        judged.retain(|ix| seen.insert(*ix));
        let coverage = Coverage::before(draft.view(), &judged, judgment, request.cascade)?;
        let held = draft.hold(&judged, request.cascade, request.review_by, &signed)?;
        coverage.map_or(Ok(()), |coverage| coverage.check(draft.view(), &held.cleared))?;
        Ok(held)
    })
}

impl Chosen {
    /// Keeps the chosen entries of a queue; no ids at all choose every one.
    pub fn narrow(&self, view: &View, queue: &mut Queue) -> Result<()> {
        let chosen: HashSet<_> = match self {
            Self::Ids(ids) if ids.is_empty() => return Ok(()),
            Self::Ids(ids) => ids.iter().map(|id| view.corpus.lookup(id)).collect::<Result<_>>()?,
            Self::Because(premise) => flagged_only_by(view, premise)?.into_iter().collect(),
        };
        queue.flagged.retain(|item| chosen.contains(&item.entry));
        Ok(())
    }
}

fn flagged_only_by(view: &View, typed: &str) -> Result<Vec<Ix>> {
    let found = view.corpus.lookup(typed);
    let premise =
        found.as_ref().map_or_else(|_| Id::from_reference(typed), |ix| view.corpus.name(*ix));
    let is_its = |cause: &Cause| cause.premise.as_ref() == Some(&premise);
    let chosen = view.by_id(
        view.flags.flagged(&view.corpus).filter(|ix| view.flags.causes(*ix).iter().all(is_its)),
    );
    // A missing premise has no entry, but is a cause all the same.
    if chosen.is_empty() { found.map(|_| chosen) } else { Ok(chosen) }
}

impl Draft<'_> {
    pub fn hold(
        &mut self,
        judged: &[Ix],
        with_cascade: bool,
        review_by: Option<Date>,
        signed: &Signed,
    ) -> Result<Held> {
        let today = self.context.today;
        if let Some(day) = review_by.filter(|day| *day <= today) {
            return Err(Error::new(format!("a review by {day} would be overdue at once"))
                .help("give a day after today"));
        }
        let corpus = &self.refresh().corpus;
        let Some(first) = judged.first() else { return Err(Error::new("no entry was named")) };
        if let Some(ix) = judged.iter().find(|ix| corpus.has_ended(**ix)) {
            return Err(Error::new(format!(
                "`{}` is {}, so it cannot be judged to hold",
                corpus.name(*ix),
                corpus.standing(*ix)
            ))
            .help("if it is true after all, `strata reopen` it or `strata amend` its `valid_to`"));
        }
        let mut held = Held {
            id: corpus.name(*first),
            judged: corpus.names(judged.iter().copied()),
            ..Held::default()
        };
        let view = self.view();
        let roots = Roots::trace(&view.corpus, &view.flags);
        let mut verdicts: Vec<_> = judged.iter().map(|ix| Verdict::of(view, &roots, *ix)).collect();
        let plans = rewirings(&view.corpus, judged);
        for ((ix, rewiring), verdict) in judged.iter().zip(plans).zip(&mut verdicts) {
            let changes = self.rewire(*ix, rewiring, review_by, &mut held)?;
            verdict.details.splice(..0, changes);
        }
        self.watch_helpers(judged)?;
        self.refresh();
        judged.iter().try_for_each(|ix| self.view().check_anchors_are_found(*ix))?;
        judged.iter().try_for_each(|ix| self.clear(*ix))?;
        self.focus_pins(judged);

        let cascaded =
            if with_cascade { self.cascade_from(&verdicts, &roots, signed)? } else { Vec::new() };
        held.cleared = self.view().corpus.names(cascaded.iter().map(|verdict| verdict.entry));
        self.log_verdicts(verdicts, cascaded, signed)?;
        let view = self.refresh();
        refuse_if_still_flagged(view, judged)?;
        held.remaining = view.flags.flagged(&view.corpus).count();
        Ok(held)
    }

    /// Moves and drops edges and renews `review_by`. Returns what the log should say of that.
    fn rewire(
        &mut self,
        ix: Ix,
        rewiring: Rewiring,
        review_by: Option<Date>,
        held: &mut Held,
    ) -> Result<Vec<(&'static str, Option<Data>)>> {
        let corpus = &self.view().corpus;
        let (id, Rewiring { moved, dropped }) = (corpus.name(ix), rewiring);
        let successor_of = |written: &Id| {
            moved
                .iter()
                .find(|(from, _)| corpus.resolve(ix, written) == Ok(*from))
                .map(|(_, to)| corpus.name(*to))
        };
        let renamed: foldhash::HashMap<_, _> = corpus[ix]
            .depends_on
            .iter()
            .filter_map(|written| Some((written.clone(), successor_of(written)?)))
            .collect();
        let moved: Vec<_> =
            moved.iter().map(|(from, to)| (corpus.name(*from), corpus.name(*to))).collect();
        let replaced_date =
            corpus[ix].review_by.filter(|day| review_by.is_some() || *day <= corpus.today());
        self.edit(ix, |editor| {
            let fate = |written: &Id| {
                (!dropped.contains(written))
                    .then(|| renamed.get(written).unwrap_or(written).clone())
            };
            editor.map_ids(Key::DependsOn, fate, &[])?;
            match (review_by, replaced_date) {
                (Some(day), _) => editor.set(Key::ReviewBy, day),
                (None, Some(_)) => editor.remove(Key::ReviewBy),
                (None, None) => Ok(()),
            }
        })?;
        let successors = moved.iter().map(|(from, to)| (from.as_str(), Some(to.into())));
        let details = vec![
            ("moved", Some(Data::map(successors))),
            ("dropped", Some(Data::list(&dropped))),
            ("was_due", replaced_date.map(Data::from)),
        ];
        let change = |from, to| EdgeChange { id: id.clone(), from, to };
        held.moved.extend(moved.into_iter().map(|(from, to)| change(from, Some(to))));
        held.dropped.extend(dropped.into_iter().map(|from| change(from, None)));
        Ok(details)
    }
}

/// The flags are derived again from the drafted judgment, so that their rules stay in one place.
fn refuse_if_still_flagged(view: &View, judged: &[Ix]) -> Result<()> {
    let View { corpus, flags, .. } = view;
    let Some(flagged) = judged.iter().find(|ix| flags.needs_review(**ix)) else { return Ok(()) };
    let together: HashSet<_> = judged.iter().copied().collect();
    let blocking = |ix: Ix| {
        flags
            .causes(ix)
            .iter()
            .filter_map(|cause| cause.entry)
            .filter(|premise| !together.contains(premise))
            .collect::<Vec<_>>()
    };
    let Some(blocked) = judged.iter().find(|ix| !blocking(**ix).is_empty()) else {
        return Err(Error::new(format!(
            "`{}` would still need review: {}",
            corpus.name(*flagged),
            Cause::summary(flags.causes(*flagged))
        )));
    };
    let above: HashSet<_> = chain(flags, *blocked)
        .iter()
        .map(|reached| reached.entry)
        .filter(|ix| !together.contains(ix))
        .collect();
    let first_step = queue(corpus, flags)
        .into_iter()
        .find(|step| step.iter().any(|ix| above.contains(ix)))
        .unwrap_or_default();
    let command = holds_command(corpus, &first_step[..first_step.len().min(20)]);
    let premises = some_of(corpus.names(blocking(*blocked)).iter().map(|id| format!("`{id}`")), 5);
    Err(Error::new(format!(
        "`{}` cannot hold while it rests on what is in doubt: {premises}",
        corpus.name(*blocked)
    ))
    .help(format!("take this first: {command}")))
}
