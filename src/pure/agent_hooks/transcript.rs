//! A session's transcript as a trace for the ledger: what the user asked, and what the agent said and did.
//!
//! Hooks' output and tools' results are left out. Strata's own words are among them, and a judge
//! that found an entry's text in the trace would take it for having been followed.

use serde_json::Value;

use super::note::without_notes;

/// Reads the JSON lines of any client. A line that is torn, or of an unknown kind, is skipped.
pub fn trace(transcript: &str) -> String {
    let mut trace = String::new();
    for line in transcript.lines() {
        let Ok(line) = serde_json::from_str::<Value>(line) else { continue };
        let Some((speaker, message)) = message_in(&line) else { continue };
        for piece in pieces_of(message) {
            let piece = without_notes(&piece);
            let is_boilerplate = speaker == "user" && is_from_the_client(&piece);
            if !piece.is_empty() && !is_boilerplate {
                trace += &format!("{speaker}: {}\n", piece.replace('\0', ""));
            }
        }
    }
    trace
}

/// Who speaks in a line, and the object that has their words.
fn message_in(line: &Value) -> Option<(&'static str, &Value)> {
    // Claude Code marks a hook's feedback, and the summary that compaction leaves.
    if line["isMeta"] == true || line["isCompactSummary"] == true {
        return None;
    }
    let (kind, message) = match line["type"].as_str().or(line["role"].as_str())? {
        // Codex
        "response_item" => {
            let item = &line["payload"];
            (item["role"].as_str().or(item["type"].as_str())?, item)
        }
        // Copilot
        kind @ ("user.message" | "assistant.message") => (kind, &line["data"]),
        // Claude Code and Cursor have a `message`, and Gemini has none.
        kind => (kind, line.get("message").unwrap_or(line)),
    };
    match kind {
        "user" | "user.message" => Some(("user", message)),
        "assistant" | "assistant.message" | "gemini" | "function_call" | "custom_tool_call" => {
            Some(("agent", message))
        }
        _ => None,
    }
}

/// Each text and each call of a tool in a message.
fn pieces_of(message: &Value) -> Vec<String> {
    let mut pieces = Vec::from_iter(message["content"].as_str().map(String::from));
    let lists = ["content", "toolRequests", "toolCalls"].map(|key| message[key].as_array());
    for part in lists.into_iter().flatten().flatten().chain([message]) {
        let arguments = ["input", "arguments", "args"].iter().find_map(|key| part.get(key));
        match (part["text"].as_str(), part["name"].as_str(), arguments) {
            (Some(text), ..) => pieces.push(text.into()),
            (None, Some(tool), Some(arguments)) => pieces.push(tool_call(tool, arguments)),
            _ => {}
        }
    }
    pieces
}

/// Arguments are given as plain text, since a secret is hard to recognise among JSON's escapes.
fn tool_call(tool: &str, arguments: &Value) -> String {
    let nested = arguments.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    match nested.as_ref().unwrap_or(arguments) {
        Value::Object(arguments) => {
            let lines =
                arguments.iter().map(|(name, value)| format!("\n  {name}: {}", plain(value)));
            format!("calls {tool}{}", lines.collect::<String>())
        }
        other => format!("calls {tool}\n{}", plain(other)),
    }
}

/// Clients put their own context into the user's turn: in a tag, or under a heading.
fn is_from_the_client(text: &str) -> bool {
    text.starts_with('<') && text.ends_with('>') && !text.starts_with("<user_query>")
        || text.starts_with("# AGENTS.md instructions")
}
