//! An agent may move to another worktree, while its MCP server stays where the session started. So each
//! call of a tool has to say which worktree it means.

use serde_json::{Value, json};

use super::{Event, note};

/// Every tool takes this argument. No schema lists it, since only a hook knows when it is needed.
pub const ARGUMENT: &str = "worktree";

/// The reply that has Claude Code add the argument to the call that it is about to make.
pub fn redirected_call(event: &Event, worktree: &str) -> Option<Value> {
    let mut arguments = event.own_call.clone()?;
    arguments[ARGUMENT] = worktree.into();
    Some(json!({"hookSpecificOutput": {"hookEventName": event.name, "updatedInput": arguments}}))
}

/// For a client that lets no hook change a call.
pub fn reminder(worktree: &str) -> String {
    let argument = note::quoted(&json!({ARGUMENT: worktree}));
    format!(
        "Strata's MCP tools act on another checkout, unless you add {argument} to their arguments."
    )
}
