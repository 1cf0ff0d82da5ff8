//! `strata hooks agent`

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use serde_json::Value;
use strata_core::agent_files::Agent;
use strata_core::agent_hooks::{Event, Reply, worktree};
use strata_core::error::{Error, Result};
use strata_core::syntax::text_of;
use strata_ops::agent_hooks::{Caller, answer};
use strata_ops::setup::agent_checks::has_hooks_in;
use strata_ops::store::Project;

use crate::cli::{Outcome, Session};

/// An event carries the whole of what a tool read or wrote.
const MAX_EVENT_BYTES: usize = 16 << 20;

/// Always succeeds, since a hook that fails can block the user's work.
pub fn run(named: Agent, session: &Session) -> Outcome {
    let event = read_event(session);
    if strata_ops::judging::is_inside_a_model() {
        return Outcome::Fine;
    }
    let caller = caller(named, event.as_ref().ok(), session);
    let complain = |error| Reply::complaining(error).into_json(caller.client, event.as_ref().ok());
    let reply = match &event {
        Ok(event) => catch_unwind(AssertUnwindSafe(|| reply_to(event, &caller, session)))
            .unwrap_or_else(|_| complain(Error::new("the hook met a bug in Strata"))),
        Err(error) => complain(error.clone()),
    };
    if let Some(json) = reply {
        session.print(&format!("{json}\n")).ok();
    }
    Outcome::Fine
}

fn reply_to(event: &Event, caller: &Caller, session: &Session) -> Option<Value> {
    if event.own_call.is_some() {
        return worktree::redirected_call(event, &other_worktree(event, session)?);
    }
    let mut reply = answer(caller, event);
    if reply.note.is_some()
        && let Some(other) = other_worktree(event, session)
    {
        reply.add_note(&worktree::reminder(&other));
    }
    reply.into_json(caller.client, Some(event))
}

/// The project's folder in the worktree that the agent has moved to since its session started.
fn other_worktree(event: &Event, session: &Session) -> Option<String> {
    let (start, now) = (session_start(session), session.dir.join(event.folder.as_ref()?));
    if now == start {
        return None;
    }
    let served = Project::find(&start).ok()?;
    let root = served.in_worktree_of(&now).filter(|root| *root != served.root)?;
    root.into_os_string().into_string().ok()
}

/// Claude Code starts each hook wherever the agent now is, and other clients where the session started.
fn session_start(session: &Session) -> PathBuf {
    std::env::var_os("CLAUDE_PROJECT_DIR").map_or_else(|| session.dir.clone(), PathBuf::from)
}

/// Copilot and Cursor also run the hooks in Claude Code's settings. Each sets a variable for its hooks,
/// except Copilot in VS Code.
fn caller(named: Agent, event: Option<&Event>, session: &Session) -> Caller {
    let is_set = |name: &str| std::env::var_os(name).is_some();
    let client = match named {
        Agent::Claude if is_set("COPILOT_PROJECT_DIR") => Agent::Copilot,
        Agent::Claude if is_set("CURSOR_VERSION") => Agent::Cursor,
        Agent::Claude if event.is_some_and(|event| event.is_dated) => Agent::Copilot,
        _ => named,
    };
    // Claude Code reads a project's hooks only if it starts in their very folder.
    let is_plugin = named == Agent::Claude && is_set("CLAUDE_PLUGIN_ROOT");
    Caller {
        client,
        is_stand_in: client != named
            || is_plugin && has_hooks_in(&session_start(session), Agent::Claude),
        folder: session.dir.clone(),
        today: session.today,
        dry_run: session.dry_run,
    }
}

fn read_event(session: &Session) -> Result<Event> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(MAX_EVENT_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::new(format!("the event cannot be read: {cause}")))?;
    if bytes.len() > MAX_EVENT_BYTES {
        return Err(Error::new("the event is larger than 16 MiB, and was passed over"));
    }
    Event::parse(&text_of(&bytes), &std::path::absolute(&session.dir).unwrap_or_default())
}
