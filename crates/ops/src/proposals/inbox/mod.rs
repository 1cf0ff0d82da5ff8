//! `inbox`: proposals that nobody was there to confirm. They are no part of what the store knows
//! until a person accepts them.

mod deciding;
mod file;
mod verdicts;

use serde::Serialize;
use serde_json::Value;
use strata_core::error::{Error, Result};
use strata_core::model::{CommandLine, ScopeName};
use strata_core::syntax::secret;

pub use self::deciding::{Accepted, Chosen, IfStale, accept, dismiss};
use self::file::{MAX_FILE_BYTES, Waiting};
pub use self::verdicts::{Outcome, Verdicts};
use super::basis::{Step, draft_all, draft_one};
use super::write::{destination, stamping};
use super::{Proposal, Write, check_batch_size};
use crate::store::Change;
use crate::{Context, View};

const MAX_WAITING: usize = 1_000;

#[derive(Clone, Debug, Serialize)]
pub struct Inbox {
    /// Oldest first.
    pub proposals: Vec<Listed>,
    /// Files of the inbox that cannot be read.
    pub problems: Vec<Error>,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    pub id: String,
    pub summary: String,
    pub by: String,
    pub at: String,
    /// All that it would write, as `inbox propose` takes it.
    pub write: Write,
    pub accept: Vec<String>,
    pub dismiss: Vec<String>,
}

pub fn list(context: &Context) -> Result<Inbox> {
    let view = context.view()?;
    let (waiting, problems) = context.read_inbox();
    let proposals = waiting.iter().map(|proposal| listed(context, &view, proposal)).collect();
    Ok(Inbox { proposals, problems, dry_run: false })
}

/// The summary is made anew each time, so that a file cannot claim to do one thing and do another.
fn listed(context: &Context, view: &View, Waiting { id, by, at, write, .. }: &Waiting) -> Listed {
    let command = |verb: &str| CommandLine::strata(verb).operand(id).arguments();
    Listed {
        id: id.clone(),
        summary: write.line(&write.scope(context, view), &Value::Null, ""),
        by: by.clone(),
        at: at.clone(),
        write: write.clone(),
        accept: command("inbox accept"),
        dismiss: command("inbox dismiss"),
    }
}

/// Reads a batch: a JSON list of writes, or one write after another.
pub fn parse_batch(text: &str) -> Result<Vec<Write>> {
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value {
            Ok(Value::Array(items)) => values.extend(items),
            Ok(one) => values.push(one),
            Err(problem) => {
                return Err(Error::new(format!("the batch is not JSON: {problem}"))
                    .help("give a JSON list of proposals, or one JSON object on each line"));
            }
        }
    }
    let mut writes = Vec::new();
    for (number, value) in (1..).zip(values) {
        let numbered =
            |error: Error| Error { message: format!("proposal {number}: {error}"), ..error };
        writes.push(Write::from_json(value).map_err(numbered)?);
        check_batch_size(&writes)?;
    }
    Ok(writes)
}

/// Checks writes by a dry run, and puts them in the inbox. They may build on what waits there already.
pub fn add(context: &Context, writes: &[Write], agent: &str) -> Result<Inbox> {
    check_batch_size(writes)?;
    let view = context.view()?;
    let (scope, there) = destination(writes, context, &view)?;
    let dry = Context { dry_run: true, ..there };
    let rehearse_after = |earlier: &[Waiting]| {
        dry.write(stamping(writes), |draft| {
            for proposal in earlier {
                // One that no longer works is reported when somebody tries to accept it.
                draft_one(&proposal.write, draft, &proposal.by).ok();
            }
            Ok(draft_all(writes, draft, agent)?.0)
        })
    };
    let tried = rehearse_after(&[]).or_else(|refusal| {
        let (mut earlier, _) = context.read_inbox();
        earlier.retain(|proposal| ScopeName::same(&proposal.write.scope(context, &view), &scope));
        // One that is proposed again builds only on what came before it.
        let ids: Vec<String> = writes.iter().map(Waiting::id_of).collect();
        earlier.retain(|proposal| !ids.contains(&proposal.id));
        if earlier.is_empty() { Err(refusal) } else { rehearse_after(&earlier) }
    })?;
    keep(context, &view, writes, &tried.result, agent)
}

impl Proposal {
    /// Puts it in the inbox, with the state of the store at the time when it was made.
    pub fn leave_in_inbox(&self, context: &Context) -> Result<Inbox> {
        keep(context, &context.view()?, &self.writes, &self.steps, &self.agent)
    }
}

fn full() -> Error {
    Error::new(format!("the inbox holds at most {MAX_WAITING} proposals"))
        .help("a person must accept or dismiss some, which `strata inbox` lists")
}

fn keep(
    context: &Context,
    view: &View,
    writes: &[Write],
    steps: &[Step],
    agent: &str,
) -> Result<Inbox> {
    context.write_files(|changes| {
        if context.inbox_ids().len() + writes.len() > MAX_WAITING {
            return Err(full());
        }
        let mut proposals = Vec::new();
        for (write, step) in writes.iter().zip(steps) {
            let waiting = Waiting::new(write, step.weighed.clone(), agent, context.today);
            let (path, bytes) = (context.inbox_path(&waiting.id), waiting.to_bytes());
            if changes.iter().any(|change| change.path == path) {
                continue;
            }
            // One that waits already keeps its place in the order, and what it was weighed against.
            let before = context.project.read(&path, MAX_FILE_BYTES)?;
            if let Some(Ok(earlier)) = before.as_ref().map(|it| Waiting::parse(&waiting.id, it)) {
                proposals.push(listed(context, view, &earlier));
                continue;
            }
            // Git may carry this file, and `lint` does not read it.
            if let Some(found) = secret::find(&String::from_utf8_lossy(&bytes)).first() {
                return Err(Error::new(format!("this looks like a secret: {}", found.kind))
                    .help("take it out of the proposal, and say where it is kept"));
            }
            changes.push(Change::new(&path, before, Some(bytes)));
            proposals.push(listed(context, view, &waiting));
        }
        Ok(Inbox { proposals, problems: Vec::new(), dry_run: context.dry_run })
    })
}
