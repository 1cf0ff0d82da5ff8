//! The lines that `review --holds` writes into logs, each with what it judged.

use foldhash::HashSet;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::{Act, CauseKind, Id, Key, RootCause};
use strata_core::sweep::Unjudged;
use strata_core::sweep::judgment::cascade;
use strata_core::sweep::own_log::{self, Words};
use strata_core::sweep::roots::{self, Roots};
use strata_core::syntax::Data;

use crate::common::flag_record::{Details, MAX_LISTED_IN_LOG, causes_details, undoes};
use crate::common::judgment::Signed;
use crate::{Draft, View};

/// The judgment that one entry holds.
pub struct Verdict {
    pub entry: Ix,
    causes: Vec<RootCause>,
    /// The entries that are in doubt because this one is.
    doubted: Vec<Ix>,
    pub details: Details,
}

impl Verdict {
    /// `view` has the entry with its flag. `roots` may be older, as a cascade clears some causes.
    pub fn of(view: &View, roots: &Roots, ix: Ix) -> Self {
        let (corpus, flags, entry) = (&view.corpus, &view.flags, &view.corpus[ix]);
        let mut causes = roots.of(ix);
        causes.extend(roots::questions(corpus, flags, ix));
        let mut details = Details::new();
        if words_matter(view, ix) {
            details.push(("text", Some(entry.wording.to_string().into())));
        }
        if flags.causes(ix).iter().any(|cause| cause.kind == CauseKind::Revived) {
            details.push(undoes(entry));
        }
        Self { entry: ix, causes, doubted: roots::doubted_through(corpus, flags, ix), details }
    }
}

/// Whether the judgment is that these very words hold, although a premise or the code is not what
/// they were written for. Recording the words of any other judgment would only make edits noisy.
fn words_matter(view: &View, ix: Ix) -> bool {
    let (corpus, flags) = (&view.corpus, &view.flags);
    let is_about_its_ground = |kind: CauseKind| {
        use CauseKind::{Code, Disproven, Edited, Expired, Missing, Superseded};
        matches!(kind, Superseded | Disproven | Expired | Missing | Edited | Code)
    };
    let is_dead_ground =
        |premise: Ix| corpus.standing(premise).is_dead() && !corpus.replaces(ix, premise);
    flags.causes(ix).iter().any(|cause| is_about_its_ground(cause.kind))
        || flags.unjudged(ix).iter().any(Unjudged::is_its_own)
        || corpus.premises(ix).any(is_dead_ground)
        || own_log::words(&corpus[ix]) == Words::Judged
}

impl Draft<'_> {
    /// Finds the dependents that a cascade clears along with `judged`, and removes their stamps.
    pub(super) fn cascade_from(
        &mut self,
        judged: &[Verdict],
        roots: &Roots,
        signed: &Signed,
    ) -> Result<Vec<Verdict>> {
        // What a cascade clears depends on the judgments, whose lines must list what it clears. So
        // the lines are written once to find that out, and then taken back.
        let mut unlogged = Vec::new();
        for verdict in judged {
            let path = self.view().corpus[verdict.entry].path.clone();
            unlogged.push((self.read(&path)?, path));
            let details = [verdict.details.clone(), causes_details(&verdict.causes)].concat();
            self.edit(verdict.entry, |editor| signed.log(editor, Act::Holds, details))?;
        }
        let View { corpus, flags, .. } = self.refresh();
        let starts: Vec<Ix> = judged.iter().map(|verdict| verdict.entry).collect();
        let planned = cascade(corpus, flags, &starts);
        for (bytes, path) in unlogged {
            self.put_entry(&path, bytes)?;
        }

        let unstamped = self.edit_each(&planned, |_, _, editor| editor.remove(Key::NeedsReview));
        let unstamped: HashSet<Id> = unstamped.into_iter().collect();
        let view = self.view();
        // A file that could not be edited keeps its stamp, and so all below it stay in doubt.
        let mut cleared: HashSet<Ix> = planned.iter().copied().collect();
        let mut stuck = planned;
        stuck.retain(|ix| !unstamped.contains(&view.corpus[*ix].id));
        while let Some(ix) = stuck.pop() {
            if cleared.remove(&ix) {
                stuck.extend(view.corpus.dependents(ix));
            }
        }
        Ok(view.by_id(cleared).into_iter().map(|ix| Verdict::of(view, roots, ix)).collect())
    }

    /// Writes a line for each judged entry. Those that a cascade cleared are listed in these lines,
    /// or get lines of their own where there are too many.
    pub(super) fn log_verdicts(
        &mut self,
        mut judged: Vec<Verdict>,
        mut cascaded: Vec<Verdict>,
        signed: &Signed,
    ) -> Result<()> {
        let corpus = &self.view().corpus;
        let all: HashSet<Ix> = judged.iter().chain(&cascaded).map(|each| each.entry).collect();
        if cascaded.len().saturating_mul(judged.len()) <= MAX_LISTED_IN_LOG {
            let cleared = Data::list(&corpus.names(cascaded.iter().map(|each| each.entry)));
            for verdict in &mut judged {
                verdict.details.push(("cleared", Some(cleared.clone())));
                verdict.causes.extend(cascaded.iter().flat_map(|each| each.causes.clone()));
            }
            judged[0].doubted.extend(cascaded.drain(..).flat_map(|each| each.doubted));
        } else {
            let start = Data::from(&corpus.name(judged[0].entry));
            for verdict in &mut cascaded {
                verdict.details.push(("cascade_from", Some(start.clone())));
            }
        }
        for Verdict { entry, mut causes, mut doubted, mut details } in
            judged.into_iter().chain(cascaded)
        {
            causes.sort_by(|a, b| (!a.kind.is_doubt(), a).cmp(&(!b.kind.is_doubt(), b)));
            causes.dedup();
            doubted.retain(|ix| !all.contains(ix));
            details.extend(self.leave_flagged(&doubted, &causes, signed));
            self.edit(entry, |editor| signed.log(editor, Act::Holds, details))?;
        }
        Ok(())
    }
}
