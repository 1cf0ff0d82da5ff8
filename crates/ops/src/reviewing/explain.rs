//! `why` and `impact`: from a flag up to its roots, and from a premise down to all that rests on it.

use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::{Id, RootCause, Standing};
use strata_core::sweep::{self, Cause, CauseKind};

use super::queue::Premise;
use crate::Claim;
use crate::{Flag, View};

#[derive(Clone, Debug, Serialize)]
pub struct Why {
    #[serde(flatten)]
    pub claim: Claim,
    pub because: Vec<Cause>,
    /// The entry, then each premise in doubt above it, nearest first.
    pub chain: Vec<Link>,
    /// The entries of the chain where doubt begins, with those causes.
    pub roots: Vec<Flag>,
    /// What set off those flags of the chain whose causes the graph no longer shows.
    pub set_off_by: Vec<RootCause>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Link {
    #[serde(flatten)]
    pub claim: Claim,
    pub depth: usize,
    pub because: Vec<Cause>,
    pub premises: Vec<Premise>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Impact {
    #[serde(flatten)]
    pub claim: Claim,
    pub affected: Vec<Affected>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Affected {
    #[serde(flatten)]
    pub claim: Claim,
    pub depth: usize,
    /// The premise through which it is first reached.
    pub via: Id,
    /// It was filed when the premise was already untrue, and nobody knew.
    pub filed_while_untrue: bool,
}

pub fn why(view: &View, id: &str) -> Result<Why> {
    let (corpus, flags, start) = (&view.corpus, &view.flags, view.corpus.lookup(id)?);
    let reached = if flags.needs_review(start) { sweep::chain(flags, start) } else { Vec::new() };
    let root = |ix: Ix| {
        let is_root = |cause: &&Cause| {
            cause.kind != CauseKind::Upstream && (ix == start || cause.kind.is_doubt())
        };
        let because: Vec<_> = flags.causes(ix).iter().filter(is_root).cloned().collect();
        (!because.is_empty()).then(|| Flag { id: corpus.name(ix), because })
    };
    let mut roots: Vec<_> = reached.iter().filter_map(|link| root(link.entry)).collect();
    if roots.is_empty() {
        // In a cycle of stamps, every entry's cause is the next.
        let because = vec![Cause::of_itself(CauseKind::Stamped)];
        let stamped = reached.iter().filter(|link| corpus[link.entry].stamped);
        roots = stamped
            .map(|link| Flag { id: corpus.name(link.entry), because: because.clone() })
            .collect();
    }
    let link = |ix: Ix, depth| Link {
        claim: view.claim(ix),
        depth,
        because: flags.causes(ix).to_vec(),
        premises: view.premises_at_fault(ix),
    };
    let chain = reached.iter().map(|reached| link(reached.entry, reached.depth)).collect();
    let mut set_off_by: Vec<_> =
        reached.iter().flat_map(|link| flags.set_off_by(link.entry)).collect();
    set_off_by.sort();
    set_off_by.dedup();
    Ok(Why {
        claim: view.claim(start),
        because: flags.causes(start).to_vec(),
        chain,
        roots,
        set_off_by,
    })
}

pub fn impact(view: &View, id: &str) -> Result<Impact> {
    let (corpus, premise) = (&view.corpus, view.corpus.lookup(id)?);
    let dating = corpus.dating(premise);
    let was_untrue_on = |day| match corpus.standing(premise) {
        Standing::Disproven => dating.closed.is_some_and(|closed| day <= closed),
        Standing::Superseded | Standing::Expired => {
            dating.valid_to.is_some_and(|end| end < day || end == day && dating.closed > Some(day))
        }
        _ => false,
    };
    let affected = sweep::impact(corpus, premise).into_iter().map(|reached| Affected {
        claim: view.claim(reached.entry),
        depth: reached.depth,
        via: corpus.name(reached.via),
        filed_while_untrue: corpus[reached.entry].recorded.is_some_and(was_untrue_on),
    });
    Ok(Impact { claim: view.claim(premise), affected: affected.collect() })
}
