//! An agent's writes, in two steps: a proposal that changes nothing, then the very writes that were
//! proposed. A proposal that nobody is there to confirm waits in the inbox.

pub mod arguments;
mod basis;
pub mod inbox;
pub mod requests;
mod write;

use foldhash::HashSet;
use serde::Serialize;
use serde_json::{Value, json};
use strata_core::error::{Error, Result};
use strata_core::model::prose::count;
use strata_core::model::{Id, ScopeName, Status};

use self::basis::{Basis, Step, draft_all, rehearse, stale};
pub use self::requests::Write;
use self::write::{can_see, destination, stamping};
use super::common::grounds::{Readings, Shown};
use super::editing::advice::Advice;
use super::querying::search::Searcher;
use super::{Context, Written};

const MAX_SUGGESTED_PREMISES: usize = 6;
/// Each write of a batch costs a pass over the store, and a person has to read them all.
const MAX_BATCH: usize = 100;

#[derive(Clone, Debug, Serialize)]
pub struct Proposal {
    /// A line for each write.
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
    pub writes: Vec<Write>,
    #[serde(skip)]
    agent: String,
    #[serde(skip)]
    steps: Vec<Step>,
    #[serde(skip)]
    basis: Basis,
}

/// What the one who confirms may still decide.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub scope: Option<String>,
    pub more_premises: Vec<String>,
    /// One that was suggested in place of a wider anchor takes its place.
    pub more_anchors: Vec<String>,
}

/// Proposes writes that are confirmed together. `just_read` is what the agent has read, latest first.
pub fn propose(
    context: &Context,
    writes: Vec<Write>,
    agent: &str,
    just_read: &[Id],
) -> Result<Proposal> {
    check_batch_size(&writes)?;
    let view = context.view()?;
    let (scope, tried) = rehearse(context, &view, &writes, agent)?;
    let (steps, basis) = tried.result;
    let flagging = match tried.newly_flagged.len() {
        flagged if flagged == 0 || writes.len() > 1 => String::new(),
        flagged => format!(", flagging {} there", count(flagged, "entry")),
    };
    let line = |(write, step): (&Write, &Step)| write.line(&scope, &step.result, &flagging);
    let lines: Vec<String> = writes.iter().zip(&steps).map(line).collect();
    // A judgment, and the successor that it files, stay in the scope of the entry that is judged.
    let may_move = writes.iter().all(|write| matches!(write, Write::Remember(_)));
    let mut proposal = Proposal {
        line: lines.join("\n"),
        scopes: if may_move { context.reach().names() } else { vec![scope.clone()] },
        advice: Advice::default(),
        would_flag: tried.newly_flagged,
        notes: tried.notes,
        scope,
        writes,
        agent: agent.into(),
        steps,
        basis,
    };
    proposal.advise(&Searcher::new(context, &view), just_read);
    Ok(proposal)
}

/// Files new entries with no confirmation, where the project has opted in to that. They go only to
/// its own scope, and only as assumed. Gives `None` for writes that have to be confirmed.
pub fn write_directly(
    context: &Context,
    writes: &[Write],
    agent: &str,
) -> Result<Option<Written<Value>>> {
    let config = &context.project.config;
    if !config.agents.direct_writes {
        return Ok(None);
    }
    check_batch_size(writes)?;
    let (own_scope, mut assumed, mut was_lowered) = (context.reach().own, Vec::new(), false);
    for write in writes {
        let Write::Remember(remember) = write else { return Ok(None) };
        let mut remember = remember.clone();
        let status = remember.filing.status.take().map(|word| config.status(&word)).transpose()?;
        let is_own = remember.scope.as_ref().is_none_or(|scope| ScopeName::same(scope, &own_scope));
        if !is_own || status.is_some_and(|status| !status.is_live()) {
            return Ok(None);
        }
        was_lowered |= status == Some(Status::Settled);
        assumed.push(Write::Remember(remember));
    }
    let written = context.write(stamping(&assumed), |draft| {
        let (steps, _) = draft_all(&assumed, draft, agent)?;
        if was_lowered {
            draft.note("a write that nobody confirms is filed as assumed; a person can settle it");
        }
        Ok(joint_result(steps, &own_scope, false))
    })?;
    Ok(Some(written))
}

fn check_batch_size(writes: &[Write]) -> Result<()> {
    match writes.len() {
        0 => Err(Error::new("nothing was proposed").help("give at least one entry")),
        1..=MAX_BATCH => Ok(()),
        _ => Err(Error::new(format!("a batch holds at most {MAX_BATCH} proposals"))
            .help("propose them in several batches")),
    }
}

/// The result of one write, or those of several under `entries`.
fn joint_result(steps: Vec<Step>, scope: &str, is_mounted: bool) -> Value {
    let mut results = Vec::new();
    for Step { mut result, .. } in steps {
        let id = result["id"].as_str().unwrap_or_default();
        result["ref"] = if is_mounted { format!("{scope}:{id}") } else { id.into() }.into();
        result["scope"] = scope.into();
        results.push(result);
    }
    if results.len() == 1 { results.remove(0) } else { json!({"scope": scope, "entries": results}) }
}

impl Proposal {
    /// Only one new entry can be given more premises and anchors as it is confirmed.
    pub fn takes_premises(&self) -> bool {
        matches!(self.writes[..], [Write::Remember(_)])
    }

    /// Writes it, unless what it was weighed against has changed. An agent need not read again what
    /// only its own write has changed, so that is brought up to date in its `readings`.
    pub fn confirm(
        self,
        context: &Context,
        choice: Choice,
        readings: &mut Readings,
    ) -> Result<Written<Value>> {
        let (view, agent) = (context.view()?, &self.agent);
        let mut chosen = self.writes.clone();
        for write in &mut chosen {
            if let Write::Remember(remember) = write {
                remember.scope = choice.scope.clone().or(remember.scope.take());
                let premises = remember.filing.depends_on.get_or_insert_default();
                premises.extend_from_slice(&choice.more_premises);
                for anchor in &choice.more_anchors {
                    let anchors = remember.filing.anchors.get_or_insert_default();
                    let offer =
                        self.advice.suggested_anchors.iter().find(|it| it.anchor == *anchor);
                    *anchors = view.anchors_typed(anchors);
                    anchors.retain(|it| Some(it) != offer.and_then(|it| it.in_place_of.as_ref()));
                    anchors.extend((!anchors.contains(anchor)).then(|| anchor.clone()));
                }
            }
        }
        // The chosen writes may go to another store, and so have a basis of their own. It is taken
        // first, so that an earlier change shows in the proposal's basis, and a later one under the lock.
        let expected = rehearse(context, &view, &chosen, agent);
        let proposed = rehearse(context, &view, &self.writes, agent);
        let (_, proposed) = proposed.map_err(|error| stale(&error.message))?;
        let (_, basis_now) = proposed.result;
        basis_now.must_be(&self.basis)?;
        let (_, Written { result: (_, expected), .. }) = expected?;

        let (scope, there) = destination(&chosen, context, &view)?;
        let is_mounted = there.project.root != context.project.root;
        let mut updated = readings.clone();
        let written = there.write(stamping(&chosen), |draft| {
            let current = if is_mounted { Vec::new() } else { readings.current(draft.refresh()) };
            let (steps, basis) = draft_all(&chosen, draft, agent)?;
            basis.must_be(&expected)?;
            let view = draft.refresh();
            let entries = Vec::from_iter(current.iter().flat_map(|id| view.corpus.find(id)));
            updated.note(view, &entries, Shown::Whole);
            Ok(joint_result(steps, &scope, is_mounted))
        })?;
        if !written.dry_run {
            *readings = updated;
        }
        Ok(written)
    }

    /// Adds what the store knows that bears on the new entries.
    fn advise(&mut self, searcher: &Searcher<'_>, just_read: &[Id]) {
        let (view, corpus) = (searcher.view, &searcher.view.corpus);
        // No entry is mentioned twice, and a successor is bound to be like what it replaces.
        let references = self.writes.iter().flat_map(Write::references);
        let mut mentioned: HashSet<_> = references.flat_map(|typed| corpus.lookup(typed)).collect();
        let just_read: Vec<_> = just_read.iter().flat_map(|id| corpus.find(id)).collect();
        let (mut premises, mut replaced, mut anchors) = (Vec::new(), Vec::new(), Vec::new());
        let filings = self.writes.iter().filter_map(Write::filing);
        for filing in filings.filter(|filing| filing.title.is_some()) {
            let found = searcher.advise(filing, &just_read);
            for (all, claims) in [
                (&mut self.advice.near_duplicates, found.near_duplicates),
                (&mut self.advice.possible_conflicts, found.possible_conflicts),
                (&mut self.advice.known_dead_ends, found.known_dead_ends),
            ] {
                for claim in claims {
                    if corpus.find(&claim.id).is_ok_and(|entry| mentioned.insert(entry)) {
                        all.push(claim);
                    }
                }
            }
            premises.extend(found.suggested_premises);
            replaced.extend(found.may_replace);
            anchors.extend(found.suggested_anchors);
        }
        if !self.takes_premises() {
            return;
        }
        self.advice.may_replace = replaced;
        // Another store's anchors lead into its own code.
        if self.scope == searcher.context.reach().own {
            self.advice.suggested_anchors = anchors;
        }
        let is_in_reach = |id: &Id| corpus.find(id).is_ok_and(|ix| can_see(view, &self.scope, ix));
        premises.retain(|premise| is_in_reach(&premise.claim.id));
        premises.truncate(MAX_SUGGESTED_PREMISES);
        self.advice.suggested_premises = premises;
    }
}
