//! What becomes of each verdict: it is logged, it waits in the inbox, or it waits for a premise.

use foldhash::{HashMap, HashSet};
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::judge::{MAX_REASON, Verdict};
use strata_core::model::prose::excerpt;
use strata_core::sweep::CauseKind;

use super::question::Case;
use super::{Judged, Judgments, Successor};
use crate::proposals::Write;
use crate::proposals::inbox::{Outcome, Verdicts};
use crate::proposals::requests::{StillHolds, Supersede};
use crate::{Filing, View};

pub struct Rulings<'v> {
    pub view: &'v View,
    pub cases: HashMap<Ix, Case>,
    pub judged: HashMap<Ix, Judged>,
}

impl Rulings<'_> {
    fn verdict(&self, ix: Ix) -> Option<Verdict> {
        self.judged.get(&ix).map(|judged| judged.verdict)
    }

    /// The premises through which doubt reaches an entry.
    fn doubted_premises(&self, ix: Ix) -> impl Iterator<Item = Ix> {
        let causes = self.view.flags.causes(ix).iter();
        causes.filter(|cause| cause.kind == CauseKind::Upstream).filter_map(|cause| cause.entry)
    }

    /// The judge took each premise as true, so its `holds` is worth nothing where one may not be.
    pub fn wait_for_premises(&mut self, step: &[Ix]) {
        let corpus = &self.view.corpus;
        let needed = step.iter().flat_map(|ix| self.doubted_premises(*ix).chain([*ix]));
        let mut open = needed.filter(|ix| self.verdict(*ix) != Some(Verdict::Holds));
        let mut premises = step.iter().flat_map(|ix| corpus.premises(*ix));
        let Some(awaited) =
            open.next().or_else(|| premises.find(|ix| self.verdict(*ix) == Some(Verdict::False)))
        else {
            return;
        };
        drop(open);
        for ix in step {
            let judged = self.judged.get_mut(ix).filter(|it| it.verdict == Verdict::Holds);
            if let Some(judged) = judged {
                judged.verdict = Verdict::Unsure;
                judged.why =
                    format!("it rests on {}, which must be settled first", corpus.name(awaited));
            }
        }
    }

    pub fn record(
        &mut self,
        steps: &[Vec<Ix>],
        verdicts: &Verdicts<'_>,
        apply: bool,
        judgments: &mut Judgments,
    ) -> Result<()> {
        let (mut logged, mut proposed) = (Vec::new(), Vec::new());
        let mut for_a_person: HashSet<Ix> = HashSet::default();
        for step in steps.iter().filter(|step| self.verdict(step[0]) == Some(Verdict::Holds)) {
            let needs_a_person = |ix: &Ix| {
                !self.cases[ix].is_whole
                    || self.view.lost_anchors(*ix).next().is_some()
                    || self.doubted_premises(*ix).any(|premise| for_a_person.contains(&premise))
            };
            if apply && !step.iter().any(needs_a_person) {
                logged.push((step.clone(), self.holds(step)));
            } else {
                for_a_person.extend(step);
                proposed.push((step.clone(), self.holds(step)));
            }
        }
        if apply && !for_a_person.is_empty() {
            let note =
                "a verdict waits in the inbox if the judge could not be shown all that it covers";
            judgments.notes.push(note.into());
        }
        // Burials come last and dependents first, so that no proposal counts on another's burial.
        let entries = steps.iter().flatten().rev().copied();
        for ix in entries.filter(|ix| self.verdict(*ix) == Some(Verdict::False)) {
            proposed.push((vec![ix], self.supersedes(ix, verdicts.agent)));
        }

        let (entries, logged): (Vec<_>, Vec<_>) = logged.into_iter().unzip();
        let (more, proposed): (Vec<_>, Vec<_>) = proposed.into_iter().unzip();
        let outcomes = verdicts.record(&logged, &proposed)?;
        for (step, outcome) in entries.iter().chain(&more).zip(outcomes) {
            if let Outcome::Refused(error) = &outcome {
                let message =
                    format!("the verdict on {} was not kept: {error}", self.judged[&step[0]].id);
                judgments.warnings.push(Error { message, help: error.help.clone() });
            }
            for ix in step {
                let Some(judged) = self.judged.get_mut(ix) else { continue };
                match &outcome {
                    Outcome::Logged => judged.applied = true,
                    Outcome::Waits(id) => judged.proposal = Some(id.clone()),
                    Outcome::Refused(_) => {}
                }
            }
        }
        Ok(())
    }

    fn holds(&self, step: &[Ix]) -> Write {
        let ids: Vec<String> = step.iter().map(|ix| self.judged[ix].id.to_string()).collect();
        let reasons: Vec<&str> = step.iter().map(|ix| self.judged[ix].why.as_str()).collect();
        let is_lost = self.view.lost_anchors(step[0]).next().is_some();
        Write::StillHolds(StillHolds {
            id: ids[0].clone(),
            why: excerpt(&reasons.join(" "), 4 * MAX_REASON),
            review_by: None,
            anchors: is_lost.then(|| self.view.anchors_to_offer(step[0])),
            together_with: (ids.len() > 1).then(|| ids[1..].to_vec()),
        })
    }

    fn supersedes(&self, ix: Ix, agent: &str) -> Write {
        let Judged { id, why, successor, .. } = &self.judged[&ix];
        let source = match &self.cases[&ix].commit {
            Some(commit) => format!("commit {commit}, as read by {agent}"),
            None => format!("a review by {agent}"),
        };
        let filing = successor.clone().map(|Successor { title, body }| Filing {
            title: Some(title),
            body,
            source: Some(vec![source]),
            ..Filing::default()
        });
        Write::Supersede(Supersede {
            id: id.to_string(),
            why: why.clone(),
            with: None,
            successor_id: None,
            filing: filing.unwrap_or_default(),
        })
    }
}
