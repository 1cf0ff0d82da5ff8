//! One event of any client, in terms that they share.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::{ToolUse, note};
use crate::error::{Error, Result};
use crate::model::prose::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// The client's own name for it, which some replies must repeat.
    pub name: String,
    pub moment: Moment,
    /// Of the main agent, in a subagent's events too.
    pub session: Option<String>,
    pub subagent: Option<String>,
    /// The folder in which the agent works.
    pub folder: Option<String>,
    pub transcript: Option<String>,
    /// Copilot dates each event, in its CLI and in VS Code, and Claude Code dates none.
    pub is_dated: bool,
    /// The arguments, where the agent is about to call one of Strata's own MCP tools.
    pub own_call: Option<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Moment {
    /// A session or a subagent starts, or goes on after compaction.
    Start {
        after_compaction: bool,
    },
    /// The client will compact the conversation, and can take nothing now.
    BeforeCompaction,
    Prompt(String),
    Tool(ToolUse),
    /// The agent has finished its turn. `may_go_on` is false where a hook has already prolonged it.
    Stop {
        may_go_on: bool,
    },
    Other,
}

/// The fields that any client sends. Copilot writes some events in camel case.
#[derive(Deserialize)]
struct Fields {
    hook_event_name: Option<String>,
    #[serde(alias = "sessionId")]
    session_id: Option<String>,
    conversation_id: Option<String>,
    parent_agent_id: Option<String>,
    agent_id: Option<String>,
    #[serde(rename = "agentName")]
    agent_name: Option<String>,
    cwd: Option<String>,
    workspace_roots: Option<Vec<String>>,
    #[serde(alias = "transcriptPath")]
    transcript_path: Option<String>,
    timestamp: Option<Value>,
    source: Option<String>,
    prompt: Option<String>,
    #[serde(alias = "toolName")]
    tool_name: Option<String>,
    #[serde(default, alias = "toolArgs")]
    tool_input: Value,
    #[serde(rename = "stopReason")]
    stop_reason: Option<String>,
    stop_hook_active: Option<bool>,
    /// Cursor's count of the times that a hook has prolonged this turn, and how the turn ended.
    loop_count: Option<u64>,
    status: Option<String>,
}

impl Event {
    /// `started_in` is the folder in which the client started the hook.
    pub fn parse(text: &str, started_in: &Path) -> Result<Self> {
        let fields: Fields = serde_json::from_str(text).map_err(|problem| {
            Error::new(format!("the event cannot be read: {}", excerpt(&problem.to_string(), 200)))
                .help("a hook gives one JSON object on standard input")
        })?;
        let name = fields.hook_event_name.clone().unwrap_or_else(|| fields.name_by_shape().into());
        let moment = fields.moment(&name);
        let folder = fields.folder(&moment, started_in);
        let is_copilot = fields.hook_event_name.is_none() || fields.agent_id == fields.session_id;
        let is_own = |tool: &str| tool.starts_with("mcp__") && tool.contains("_strata__");
        let calls_strata = name == "PreToolUse" && fields.tool_name.as_deref().is_some_and(is_own);
        Ok(Self {
            name,
            moment,
            // Copilot gives a subagent a session of its own.
            session: (fields.parent_agent_id.filter(|_| is_copilot))
                .or(fields.conversation_id)
                .or(fields.session_id),
            subagent: fields.agent_id.or(fields.agent_name),
            folder,
            own_call: Some(fields.tool_input).filter(|input| calls_strata && input.is_object()),
            is_dated: fields.timestamp.is_some(),
            transcript: fields.transcript_path,
        })
    }
}

impl Fields {
    /// Copilot does not name the events that it writes in camel case.
    fn name_by_shape(&self) -> &'static str {
        if self.stop_reason.is_some() {
            "Stop"
        } else if self.agent_name.is_some() {
            "SubagentStart"
        } else if self.tool_name.is_some() {
            "PostToolUse"
        } else if self.prompt.is_some() {
            "UserPromptSubmit"
        } else if self.source.is_some() {
            "SessionStart"
        } else {
            ""
        }
    }

    fn moment(&self, name: &str) -> Moment {
        match name.to_ascii_lowercase().as_str() {
            "sessionstart" | "subagentstart" => {
                Moment::Start { after_compaction: self.source.as_deref() == Some("compact") }
            }
            "precompact" | "precompress" => Moment::BeforeCompaction,
            "userpromptsubmit" | "userpromptsubmitted" | "beforesubmitprompt" | "beforeagent" => {
                // Gemini and Copilot hand back Strata's own notes as part of a prompt.
                Moment::Prompt(note::without_notes(self.prompt.as_deref().unwrap_or_default()))
            }
            "pretooluse" => self.tool_use(false).map_or(Moment::Other, Moment::Tool),
            "posttooluse" | "posttoolusefailure" | "aftertool" => {
                self.tool_use(true).map_or(Moment::Other, Moment::Tool)
            }
            "stop" | "agentstop" | "afteragent" => {
                let is_prolonged =
                    self.stop_hook_active == Some(true) || self.loop_count.unwrap_or(0) > 0;
                let was_interrupted = self.status.as_ref().is_some_and(|how| how != "completed");
                Moment::Stop { may_go_on: !is_prolonged && !was_interrupted }
            }
            _ => Moment::Other,
        }
    }

    fn tool_use(&self, has_run: bool) -> Option<ToolUse> {
        ToolUse::of(self.tool_name.as_deref()?, &self.tool_input, has_run)
    }

    /// Cursor's workspace may have several folders. The event is about the one that holds the tool's
    /// file, or else the one whose hook this is.
    fn folder(&self, moment: &Moment, started_in: &Path) -> Option<String> {
        let named = self.cwd.iter().chain(self.workspace_roots.iter().flatten());
        let folders: Vec<&str> =
            named.filter(|folder| !folder.is_empty()).map(|folder| as_a_path(folder)).collect();
        let holding = |path: &Path| {
            let above = folders.iter().filter(|folder| path.starts_with(folder));
            above.max_by_key(|folder| folder.len())
        };
        let of_the_file = match moment {
            Moment::Tool(tool) if !tool.is_shell => {
                tool.paths.iter().find_map(|path| holding(Path::new(path)))
            }
            _ => None,
        };
        let has_cwd = self.cwd.as_ref().is_some_and(|cwd| !cwd.is_empty());
        let of_the_hook = if has_cwd { None } else { holding(started_in) };
        of_the_file.or(of_the_hook).or(folders.first()).map(|folder| folder.to_string())
    }
}

/// On Windows, Cursor writes a folder as in a URL: `/c:/Users/sam`.
fn as_a_path(folder: &str) -> &str {
    match folder.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => &folder[1..],
        _ => folder,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn of_several_folders_the_files_own_is_taken_and_then_the_hooks() {
        let folder = |file: &str, started_in: &str| {
            let event = json!({
                "hook_event_name": "postToolUse", "workspace_roots": ["/c:/first", "/a", "/a/b"],
                "tool_name": "Read", "tool_input": {"file_path": file},
            });
            Event::parse(&event.to_string(), Path::new(started_in)).unwrap().folder.unwrap()
        };
        assert_eq!(folder("/a/b/x.rs", "/a"), "/a/b");
        assert_eq!(folder("/ab/x.rs", "/a"), "/a");
        assert_eq!(folder("x.rs", "/home"), "c:/first");
    }
}
