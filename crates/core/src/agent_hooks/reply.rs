//! Strata's answer to an event, in the form that each client takes.

use serde_json::{Value, json};

use super::{Event, Moment};
use crate::agent_files::Agent;
use crate::error::Error;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// For the model. At a stop, it asks for one more step.
    pub note: Option<String>,
    /// For the person: why Strata could not do its part.
    pub complaint: Option<Error>,
}

impl Reply {
    pub fn complaining(complaint: Error) -> Self {
        Self { note: None, complaint: Some(complaint) }
    }

    /// `None` where there is nothing to say. `event` is absent where it could not be read.
    pub fn to_json(&self, client: Agent, event: Option<&Event>) -> Option<Value> {
        let mut reply = match (&self.note, event) {
            (Some(note), Some(event)) => note_as_json(note, client, event),
            _ if self.complaint.is_some() => json!({}),
            _ => return None,
        };
        if let Some(Error { message, help }) = &self.complaint {
            let remedy = help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            let key = if client == Agent::Cursor { "user_message" } else { "systemMessage" };
            reply[key] = format!("strata: {message}{remedy}").into();
        }
        Some(reply)
    }
}

fn note_as_json(note: &str, client: Agent, event: &Event) -> Value {
    match (client, &event.moment) {
        (Agent::Cursor, Moment::Stop { .. }) => json!({"followup_message": note}),
        (_, Moment::Stop { .. }) => json!({"decision": "block", "reason": note}),
        (Agent::Cursor, Moment::Prompt(_)) => json!({"continue": true, "additional_context": note}),
        (Agent::Cursor, _) => json!({"additional_context": note}),
        (Agent::Copilot, _) => json!({"additionalContext": note}),
        (Agent::Claude | Agent::Codex | Agent::Gemini, _) => {
            json!({"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": note}})
        }
    }
}
