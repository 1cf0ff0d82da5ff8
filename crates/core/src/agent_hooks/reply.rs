//! Strata's answer to an event, in the form that each client takes.

use serde_json::{Value, json};

use super::{Event, Moment, note};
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

    /// Adds a second note, if there is room for it.
    pub fn add_note(&mut self, text: &str) {
        let both = format!("{}\n{}", self.note.as_deref().unwrap_or_default(), note::enclose(text));
        if both.len() <= note::MAX_BYTES {
            self.note = Some(both.trim().into());
        }
    }

    /// `None` where there is nothing to say. `event` is absent where it could not be read.
    pub fn into_json(mut self, client: Agent, event: Option<&Event>) -> Option<Value> {
        let complaint = self.complaint.as_ref().map(|Error { message, help }| {
            let remedy = help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            format!("strata: {message}{remedy}")
        });
        let mut reply = json!({});
        if let Some(event) = event {
            // Cursor shows a hook's message only when the hook blocks the prompt, so the model passes
            // it on. At a stop, that would cost the user a turn.
            let is_stop = matches!(event.moment, Moment::Stop { .. });
            if client == Agent::Cursor && !is_stop && complaint.is_some() {
                self.add_note(&format!("Tell the user: {}", note::quoted(&json!(complaint))));
            }
            if let Some(note) = &self.note {
                reply = note_as_json(note, client, event);
            }
        }
        if let Some(complaint) = complaint {
            let key = if client == Agent::Cursor { "user_message" } else { "systemMessage" };
            reply[key] = complaint.into();
        }
        (reply != json!({})).then_some(reply)
    }
}

fn note_as_json(note: &str, client: Agent, event: &Event) -> Value {
    let as_context = || json!({"additionalContext": note});
    let as_block = || json!({"decision": "block", "reason": note});
    let nested = |mut answer: Value| {
        answer["hookEventName"] = event.name.as_str().into();
        json!({"hookSpecificOutput": answer})
    };
    // Copilot's CLI and VS Code run the same file of hooks, and VS Code reads only the nested form.
    let in_both_forms = |answer: Value| {
        let mut reply = answer.clone();
        reply["hookSpecificOutput"] = nested(answer)["hookSpecificOutput"].take();
        reply
    };
    match (client, &event.moment) {
        (Agent::Cursor, Moment::Stop { .. }) => json!({"followup_message": note}),
        (Agent::Cursor, Moment::Prompt(_)) => json!({"continue": true, "additional_context": note}),
        (Agent::Cursor, _) => json!({"additional_context": note}),
        (Agent::Copilot, Moment::Stop { .. }) => in_both_forms(as_block()),
        (Agent::Copilot, _) => in_both_forms(as_context()),
        // Claude Code would show a block as a hook's error, and it goes on after context too.
        (Agent::Codex | Agent::Gemini, Moment::Stop { .. }) => as_block(),
        (Agent::Claude | Agent::Codex | Agent::Gemini, _) => nested(as_context()),
    }
}
