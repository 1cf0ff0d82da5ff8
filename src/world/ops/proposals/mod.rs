//! An agent's write, in two steps: a proposal that changes nothing, then the very write that was proposed.

mod basis;
mod write;

use foldhash::HashSet;
use serde::Serialize;
use serde_json::Value;

use self::basis::Basis;
use self::write::can_see;
pub use self::write::{Verdict, Write};
use super::editing::advice::Advice;
use super::querying::search::Searcher;
use super::{Context, Filing, View, Written};
use crate::pure::corpus::Ix;
use crate::pure::error::{Error, Result};
use crate::pure::model::Id;

const MAX_SUGGESTED_PREMISES: usize = 6;

#[derive(Clone, Debug, Serialize)]
pub struct Proposal {
    #[serde(rename = "proposal")]
    pub line: String,
    pub scope: String,
    /// Every scope that it could go to.
    pub scopes: Vec<String>,
    #[serde(flatten)]
    pub advice: Advice,
    pub would_flag: Vec<Id>,
    pub notes: Vec<String>,
    #[serde(skip)]
    write: Write,
    #[serde(skip)]
    agent: String,
    #[serde(skip)]
    basis: Basis,
}

/// What the one who confirms may still decide.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub scope: Option<String>,
    pub more_premises: Vec<String>,
}

/// `just_read` is what the agent has read, latest first.
pub fn propose(context: &Context, write: Write, agent: &str, just_read: &[Id]) -> Result<Proposal> {
    let view = context.view()?;
    let Rehearsal { scope, tried, basis } = rehearse(context, &view, &write, agent)?;
    let mut proposal = Proposal {
        line: write.line(&scope, &tried),
        scopes: if write.is_open() { context.reach().names() } else { vec![scope.clone()] },
        advice: Advice::default(),
        would_flag: tried.newly_flagged,
        notes: tried.notes,
        scope,
        write,
        agent: agent.into(),
        basis,
    };
    proposal.advise(&Searcher::new(context, &view), just_read);
    Ok(proposal)
}

struct Rehearsal {
    scope: String,
    tried: Written<Value>,
    basis: Basis,
}

/// A dry run of the write.
fn rehearse(context: &Context, view: &View, write: &Write, agent: &str) -> Result<Rehearsal> {
    let (scope, there) = write.destination(context, view)?;
    let mut basis = None;
    let tried = Context { dry_run: true, ..there }.write(write.stamping(), |draft| {
        let (found, result) = Basis::of(write, draft, agent)?;
        basis = Some(found);
        Ok(result)
    })?;
    Ok(Rehearsal { scope, tried, basis: basis.expect("a write that succeeds has run its work") })
}

fn stale(why: &str) -> Error {
    Error::new(format!("the proposal is stale, and nothing was written: {why}"))
        .help("read the entries again, and propose the write anew if it is still right")
}

impl Proposal {
    /// The new entry, where the write files one.
    pub fn filing(&self) -> Option<&Filing> {
        self.write.filing()
    }

    pub fn takes_premises(&self) -> bool {
        self.write.is_open()
    }

    /// Writes it, unless what it was weighed against has changed.
    pub fn confirm(self, context: &Context, choice: Choice) -> Result<Written<Value>> {
        let (view, agent) = (context.view()?, &self.agent);
        let mut chosen = self.write.clone();
        if let Write::Remember { scope, filing } = &mut chosen {
            *scope = choice.scope.or(scope.take());
            filing.depends_on.get_or_insert_default().extend(choice.more_premises);
        }
        // The chosen write may go to another store, and so has a basis of its own. Taken first, it leaves
        // no gap: a change before it shows in the proposal's basis, and one after it shows under the lock.
        let expected = rehearse(context, &view, &chosen, agent);
        let proposed = rehearse(context, &view, &self.write, agent);
        proposed.map_err(|error| stale(&error.message))?.basis.must_be(&self.basis)?;
        let expected = expected?.basis;

        let (scope, there) = chosen.destination(context, &view)?;
        there.write(chosen.stamping(), |draft| {
            let (basis, mut result) = Basis::of(&chosen, draft, agent)?;
            basis.must_be(&expected)?;
            let id = result["id"].as_str().unwrap_or_default();
            let is_mounted = there.project.root != context.project.root;
            result["ref"] = if is_mounted { format!("{scope}:{id}") } else { id.into() }.into();
            result["scope"] = scope.into();
            Ok(result)
        })
    }

    /// What the store knows that bears on the new entry. What the agent has just read is suggested first.
    fn advise(&mut self, searcher: &Searcher<'_>, just_read: &[Id]) {
        let Some(filing) = self.write.filing() else { return };
        let (view, corpus, mut advice) =
            (searcher.view, &searcher.view.corpus, searcher.advise(filing));
        // No entry is told of twice, and a successor is bound to be like what it replaces.
        let mut told: HashSet<_> =
            self.write.references().flat_map(|typed| corpus.lookup(typed)).collect();
        for like in [
            &mut advice.near_duplicates,
            &mut advice.possible_conflicts,
            &mut advice.known_dead_ends,
        ] {
            like.retain(|claim| corpus.find(&claim.id).is_ok_and(|ix| told.insert(ix)));
        }
        let related = advice.suggested_premises.iter().map(|claim| &claim.id);
        let candidates = just_read.iter().chain(related).flat_map(|id| corpus.find(id));
        let can_bear = |ix: &Ix| {
            corpus.standing(*ix).is_live() && can_see(view, &self.scope, *ix) && told.insert(*ix)
        };
        let most = if self.takes_premises() { MAX_SUGGESTED_PREMISES } else { 0 };
        advice.suggested_premises =
            candidates.filter(can_bear).take(most).map(|ix| view.claim(ix)).collect();
        self.advice = advice;
    }
}
