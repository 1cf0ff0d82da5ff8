//! `strata hooks agent`

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use strata_core::agent_files::Agent;
use strata_core::agent_hooks::{Event, Reply};
use strata_core::error::{Error, Result};
use strata_core::syntax::text_of;
use strata_ops::agent_hooks::{Caller, answer};

use crate::cli::{Outcome, Session};

/// An event carries the whole of what a tool read or wrote.
const MAX_EVENT_BYTES: usize = 16 << 20;

/// Always succeeds, since a hook that fails can block the user's work.
pub fn run(named: Agent, session: &Session) -> Outcome {
    let caller = caller(named, session);
    let event = read_event();
    let reply = match &event {
        Ok(event) => catch_unwind(AssertUnwindSafe(|| answer(&caller, event)))
            .unwrap_or_else(|_| Reply::complaining(Error::new("the hook met a bug in Strata"))),
        Err(error) => Reply::complaining(error.clone()),
    };
    if let Some(json) = reply.to_json(caller.client, event.as_ref().ok()) {
        session.print(&format!("{json}\n")).ok();
    }
    Outcome::Fine
}

/// Copilot and Cursor also run the hooks in Claude Code's settings. Each sets a variable for its hooks.
fn caller(named: Agent, session: &Session) -> Caller {
    let is_set = |name: &str| std::env::var_os(name).is_some();
    let client = match named {
        Agent::Claude if is_set("COPILOT_PROJECT_DIR") => Agent::Copilot,
        Agent::Claude if is_set("CURSOR_VERSION") => Agent::Cursor,
        _ => named,
    };
    Caller {
        client,
        is_stand_in: client != named || named == Agent::Claude && is_set("CLAUDE_PLUGIN_ROOT"),
        folder: session.dir.clone(),
        today: session.today,
        dry_run: session.dry_run,
    }
}

fn read_event() -> Result<Event> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(MAX_EVENT_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::new(format!("the event cannot be read: {cause}")))?;
    if bytes.len() > MAX_EVENT_BYTES {
        return Err(Error::new("the event is larger than 16 MiB, and was passed over"));
    }
    Event::parse(&text_of(&bytes))
}
