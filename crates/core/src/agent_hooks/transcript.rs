//! A session's transcript as a trace for the ledger: what the user asked, and what the agent said and did.
//!
//! Hooks' output and tools' results are left out. Strata's own words are among them, and a judge
//! that found an entry's text in the trace would take it for having been followed.

use serde_json::Value;

use super::note::without_notes;
use super::patches::{self, NOT_SHOWN, files_filled_by};

/// Tells whether Git ignores a path, as an agent wrote it.
pub type IsIgnored<'a> = &'a dyn Fn(&str) -> bool;

/// Reads the JSON lines of any client. A line that is torn, or of an unknown kind, is skipped.
pub fn trace(transcript: &str, is_ignored: IsIgnored<'_>) -> String {
    let mut trace = String::new();
    for line in transcript.lines() {
        let Ok(line) = serde_json::from_str::<Value>(line) else { continue };
        let Some((speaker, message)) = message_in(&line) else { continue };
        for piece in pieces_of(message, is_ignored) {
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
fn pieces_of(message: &Value, is_ignored: IsIgnored<'_>) -> Vec<String> {
    let mut pieces = Vec::from_iter(message["content"].as_str().map(String::from));
    let lists = ["content", "toolRequests", "toolCalls"].map(|key| message[key].as_array());
    for part in lists.into_iter().flatten().flatten().chain([message]) {
        let arguments = ["input", "arguments", "args"].iter().find_map(|key| part.get(key));
        match (part["text"].as_str(), part["name"].as_str(), arguments) {
            (Some(text), ..) => pieces.push(text.into()),
            (None, Some(tool), Some(arguments)) => {
                pieces.push(format!("calls {tool}{}", plain("", arguments, is_ignored)));
            }
            _ => {}
        }
    }
    pieces
}

/// A tool's arguments at any depth as plain lines, since the judge reads those best. What was written
/// to a file that Git ignores is left out.
fn plain(name: &str, value: &Value, is_ignored: IsIgnored<'_>) -> String {
    let line = |text: &str| match name {
        "" => format!("\n{text}"),
        _ => format!("\n  {name}: {text}"),
    };
    match value {
        Value::Object(arguments) => {
            let is_a_path = |name: &str| ["path", "file"].iter().any(|word| name.contains(word));
            let named = arguments.iter().filter(|(name, _)| is_a_path(&name.to_lowercase()));
            let mut paths = named.filter_map(|(_, value)| value.as_str());
            match paths.find(|path| is_ignored(path)) {
                Some(path) => format!("\n  {path} {NOT_SHOWN}"),
                None => arguments.iter().map(|(name, it)| plain(name, it, is_ignored)).collect(),
            }
        }
        Value::Array(items) => items.iter().map(|item| plain(name, item, is_ignored)).collect(),
        Value::String(text) => match serde_json::from_str(text) {
            Ok(nested @ (Value::Object(_) | Value::Array(_))) => plain(name, &nested, is_ignored),
            _ => match files_filled_by(text).into_iter().find(|path| is_ignored(path)) {
                Some(path) => line(&format!("writes to {path} {NOT_SHOWN}")),
                None => line(&patches::without_files(text, is_ignored)),
            },
        },
        other => line(&other.to_string()),
    }
}

/// Clients put their own context into the user's turn: in a tag, or under a heading.
fn is_from_the_client(text: &str) -> bool {
    text.starts_with('<') && text.ends_with('>') && !text.starts_with("<user_query>")
        || text.starts_with("# AGENTS.md instructions")
}
