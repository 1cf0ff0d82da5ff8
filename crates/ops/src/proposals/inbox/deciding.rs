//! `inbox accept` and `inbox dismiss`.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;
use strata_core::error::{Error, Result};
use strata_core::model::ScopeName;
use strata_core::model::prose::{excerpt, shell_word, some_of};

use super::file::Waiting;
use super::{Inbox, listed};
use crate::common::grounds::Grounds;
use crate::proposals::Write;
use crate::proposals::basis::{Step, draft_one};
use crate::proposals::write::{destination, stamping};
use crate::store::Change;
use crate::{Context, Draft, Written};

#[derive(Clone, Debug)]
pub enum Chosen {
    All,
    Ids(Vec<String>),
}

/// What to do with a proposal if something that it concerns has changed since it was made.
#[derive(Clone, Copy)]
pub enum IfStale<'g> {
    Refuse,
    Accept,
    /// Accept it if things are still like this, as the person who decides was shown them.
    AcceptAsShown(&'g Grounds),
}

#[derive(Clone, Debug, Serialize)]
pub struct Accepted {
    pub accepted: Vec<CarriedOut>,
    /// How many proposals still wait.
    pub remaining: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct CarriedOut {
    pub id: String,
    pub summary: String,
    /// What the same command would give.
    pub result: Value,
    /// What had changed since it was made.
    pub stale: Vec<String>,
    #[serde(skip)]
    pub weighed: Grounds,
}

/// Carries out the chosen proposals, oldest first, and all of them or none.
pub fn accept(
    context: &Context,
    chosen: &Chosen,
    if_stale: IfStale<'_>,
) -> Result<Written<Accepted>> {
    let view = context.view()?;
    let (mut waiting, problems) = choose(context, chosen)?;
    let scope_of = |proposal: &Waiting| proposal.write.scope(context, &view);
    // A transaction is of one store, so `--all` takes one scope at a time, the project's first.
    let own_scope = context.reach().own;
    let scopes: Vec<String> = waiting.iter().map(scope_of).collect();
    let first_scope = scopes.iter().find(|scope| ScopeName::same(scope, &own_scope));
    let first_scope = first_scope.or(scopes.first()).unwrap_or(&own_scope);
    if matches!(chosen, Chosen::All) {
        waiting.retain(|proposal| ScopeName::same(&scope_of(proposal), first_scope));
    }
    let writes: Vec<Write> = waiting.iter().map(|proposal| proposal.write.clone()).collect();
    let (scope, there) = destination(&writes, context, &view)?;
    let is_own_store = there.project.root == context.project.root;
    let remaining = context.inbox_ids().len().saturating_sub(waiting.len());

    let written = there.write(stamping(&writes), |draft| {
        let mut accepted = Vec::new();
        for proposal in &waiting {
            let path = context.inbox_path(&proposal.id);
            if context.project.read(&path, 0)?.is_none() {
                return Err(Error::new(format!("proposal {} was decided just now", proposal.id))
                    .help("`strata inbox` lists those that still wait"));
            }
            accepted.push(carry_out(proposal, draft, &scope, if_stale)?);
            if is_own_store {
                draft.put(&path, None)?;
            }
        }
        problems.into_iter().for_each(|problem| draft.skip(problem));
        if scopes.len() > waiting.len() {
            draft.note("the rest go to another scope: run this again to accept those too");
        }
        Ok(Accepted { accepted, remaining })
    })?;
    if !is_own_store {
        remove(context, &waiting)?;
    }
    Ok(written)
}

/// Deletes the chosen proposals, and lists them.
pub fn dismiss(context: &Context, chosen: &Chosen) -> Result<Inbox> {
    let view = context.view()?;
    let (waiting, problems) = choose(context, chosen)?;
    remove(context, &waiting)?;
    let proposals = waiting.iter().map(|proposal| listed(context, &view, proposal)).collect();
    Ok(Inbox { proposals, problems, dry_run: context.dry_run })
}

/// The chosen proposals, oldest first. For all of them, also the files that cannot be read.
fn choose(context: &Context, chosen: &Chosen) -> Result<(Vec<Waiting>, Vec<Error>)> {
    let (mut waiting, problems) = context.read_inbox();
    let Chosen::Ids(ids) = chosen else { return Ok((waiting, problems)) };
    for id in ids {
        if waiting.iter().all(|proposal| !proposal.id.eq_ignore_ascii_case(id)) {
            let path = context.inbox_path(id);
            let unreadable = problems.iter().find(|problem| problem.message.starts_with(&path));
            return Err(unreadable.cloned().unwrap_or_else(|| {
                Error::new(format!("no proposal `{}` is waiting", excerpt(id, 80)))
                    .help("`strata inbox` lists those that are")
            }));
        }
    }
    waiting.retain(|proposal| ids.iter().any(|id| proposal.id.eq_ignore_ascii_case(id)));
    Ok((waiting, Vec::new()))
}

fn carry_out(
    proposal: &Waiting,
    draft: &mut Draft<'_>,
    scope: &str,
    if_stale: IfStale<'_>,
) -> Result<CarriedOut> {
    let id = shell_word(&proposal.id);
    let step = draft_one(&proposal.write, draft, &proposal.by).map_err(|error| {
        let remedy = error.help.as_ref().map(|help| format!("{help}\n")).unwrap_or_default();
        Error::new(format!("proposal {id} cannot be carried out: {error}")).help(format!(
            "{remedy}accept the proposals that it builds on first, or run `strata inbox dismiss {id}`"
        ))
    })?;
    let stale = differences(&proposal.weighed, &step.weighed);
    let (unseen, since) = match if_stale {
        IfStale::Refuse => (stale.clone(), "made"),
        IfStale::Accept => (Vec::new(), "made"),
        IfStale::AcceptAsShown(shown) => (differences(shown, &step.weighed), "shown"),
    };
    if !unseen.is_empty() {
        let (changed, verb) =
            (some_of(&unseen, 10), if unseen.len() == 1 { "has" } else { "have" });
        let message =
            format!("proposal {id} is stale: {changed} {verb} changed since it was {since}");
        return Err(Error::new(message).help(format!(
            "if it is still right, run `strata inbox accept {id} --stale`; \
             if not, `strata inbox dismiss {id}`"
        )));
    }
    let summary = proposal.write.line(scope, &step.result, "");
    let Step { result, weighed } = step;
    Ok(CarriedOut { id: proposal.id.clone(), summary, result, stale, weighed })
}

/// The names of what was added, changed or taken away.
fn differences(then: &Grounds, now: &Grounds) -> Vec<String> {
    let names: BTreeSet<&String> = then.keys().chain(now.keys()).collect();
    names.into_iter().filter(|name| then.get(*name) != now.get(*name)).cloned().collect()
}

fn remove(context: &Context, waiting: &[Waiting]) -> Result<()> {
    context.write_files(|changes| {
        for proposal in waiting {
            let path = context.inbox_path(&proposal.id);
            if let Some(bytes) = context.project.read(&path, super::MAX_FILE_BYTES)? {
                changes.push(Change::new(&path, Some(bytes), None));
            }
        }
        Ok(())
    })
}
