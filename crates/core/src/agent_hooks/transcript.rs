//! A session's transcript as a trace for the ledger: what the user asked, and what the agent said and did.
//!
//! Hooks' output and tools' results are left out. Strata's own words are among them, and a judge
//! that found an entry's text in the trace would take it for having been followed.

use foldhash::HashMap;
use serde_json::Value;

use super::note::without_notes;
use super::patches::{self, NOT_SHOWN, files_filled_by};

/// Tells whether Git ignores a path, as an agent wrote it.
pub type IsIgnored<'a> = &'a dyn Fn(&str) -> bool;

/// Reads the JSON lines of any client. A line that is torn, or of an unknown kind, is skipped.
pub fn trace(transcript: &str, is_ignored: IsIgnored<'_>) -> String {
    let (mut messages, mut places) = (Vec::new(), HashMap::<String, usize>::default());
    for line in transcript.lines() {
        let Ok(line) = serde_json::from_str::<Value>(line) else { continue };
        let Some((speaker, message)) = message_in(&line) else { continue };
        let mut said = String::new();
        for piece in pieces_of(message, is_ignored) {
            let piece = without_notes(&piece);
            let piece = if speaker == "user" { users_own_words(&piece) } else { &piece };
            if !piece.is_empty() {
                said += &format!("{speaker}: {}\n", piece.replace('\0', ""));
            }
        }
        // Gemini writes a message again, under the same id, each time that it grows.
        match line["id"].as_str().and_then(|id| places.get(id)) {
            Some(place) => messages[*place] = said,
            None => {
                places.extend(line["id"].as_str().map(|id| (id.into(), messages.len())));
                messages.push(said);
            }
        }
    }
    messages.concat()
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

/// Clients put their own context into the user's turn: in a tag, or under a heading. Cursor puts the
/// prompt in a tag too.
fn users_own_words(text: &str) -> &str {
    let query = text.split_once("<user_query>").and_then(|(_, it)| it.rsplit_once("</user_query>"));
    match query {
        Some((query, _)) => query.trim(),
        None if text.starts_with('<') && text.ends_with('>') => "",
        None if text.starts_with("# AGENTS.md instructions") => "",
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn trace_of(lines: &[Value]) -> String {
        trace(&lines.iter().map(|line| format!("{line}\n")).collect::<String>(), &|_| false)
    }

    #[test]
    fn a_prompt_is_found_among_cursors_own_tags() {
        let text =
            "<timestamp>Monday</timestamp>\n<user_query>\nMend <b>\n</user_query><rules>x</rules>";
        let line = json!({"role": "user", "message": {"content": [{"text": text}]}});
        assert_eq!(trace_of(&[line]), "user: Mend <b>\n");
    }

    #[test]
    fn a_message_that_gemini_updated_comes_once_as_it_ended() {
        let calls = json!([{"name": "glob", "args": {}}]);
        let lines = [
            json!({"id": "1", "type": "gemini", "content": "Looking"}),
            json!({"id": "2", "type": "user", "content": "Go on"}),
            json!({"id": "1", "type": "gemini", "content": "Looking", "toolCalls": calls}),
        ];
        assert_eq!(trace_of(&lines), "agent: Looking\nagent: calls glob\nuser: Go on\n");
    }
}
