//! One event of any client, in terms that they share.

use serde::Deserialize;
use serde_json::Value;

use super::note;
use super::patches::patched_file;
use crate::error::{Error, Result};
use crate::model::prose::excerpt;

const READING_TOOLS: [&str; 3] = ["read", "read_file", "view"];
const EDITING_TOOLS: [&str; 10] = [
    "apply_patch",
    "create",
    "delete",
    "edit",
    "multiedit",
    "notebookedit",
    "replace",
    "strreplace",
    "write",
    "write_file",
];
const SHELL_TOOLS: [&str; 4] = ["bash", "powershell", "run_shell_command", "shell"];
const PATH_ARGUMENTS: [&str; 5] = ["file_path", "filePath", "path", "notebook_path", "target_file"];
/// Git commands that bring other people's changes, or earlier ones, into the working tree.
const CHECKOUT_COMMANDS: [&str; 6] = ["checkout", "merge", "pull", "rebase", "stash", "switch"];
const MAX_PATHS: usize = 64;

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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolUse {
    /// As the agent wrote them. For a shell command, each of its words, since any may be a file.
    pub paths: Vec<String>,
    pub is_shell: bool,
    pub may_have_written: bool,
    /// It ran a Git command such as `pull`, so what has changed is not the agent's doing.
    pub changed_the_checkout: bool,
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
    pub fn parse(text: &str) -> Result<Self> {
        let fields: Fields = serde_json::from_str(text).map_err(|problem| {
            Error::new(format!("the event cannot be read: {}", excerpt(&problem.to_string(), 200)))
                .help("a hook gives one JSON object on standard input")
        })?;
        let name = fields.hook_event_name.clone().unwrap_or_else(|| fields.name_by_shape().into());
        let moment = fields.moment(&name);
        let folders = fields.cwd.into_iter().chain(fields.workspace_roots.into_iter().flatten());
        let is_copilot = fields.hook_event_name.is_none() || fields.agent_id == fields.session_id;
        Ok(Self {
            name,
            moment,
            // Copilot gives a subagent a session of its own.
            session: (fields.parent_agent_id.filter(|_| is_copilot))
                .or(fields.conversation_id)
                .or(fields.session_id),
            subagent: fields.agent_id.or(fields.agent_name),
            folder: folders.into_iter().find(|folder| !folder.is_empty()),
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

    /// `None` for a tool that touches no file.
    fn tool_use(&self, has_run: bool) -> Option<ToolUse> {
        let tool = self.tool_name.as_deref()?.to_ascii_lowercase();
        let [is_reading, is_editing, is_shell] = [&READING_TOOLS[..], &EDITING_TOOLS, &SHELL_TOOLS]
            .map(|tools| tools.contains(&tool.as_str()));
        if !(is_reading || is_editing || is_shell) {
            return None;
        }
        // Copilot may give the arguments as JSON inside a string.
        let nested = self.tool_input.as_str().and_then(|text| serde_json::from_str(text).ok());
        let input: &Value = nested.as_ref().unwrap_or(&self.tool_input);
        let command = input.as_str().or(input["command"].as_str()).unwrap_or_default();

        let mut paths: Vec<&str> =
            PATH_ARGUMENTS.iter().filter_map(|name| input[name].as_str()).collect();
        paths.extend(command.lines().filter_map(patched_file));
        let mut changed_the_checkout = false;
        if is_shell {
            let words = shell_words(command);
            changed_the_checkout = (words.windows(2))
                .any(|pair| pair[0] == "git" && CHECKOUT_COMMANDS.contains(&pair[1]));
            paths.extend(words);
        }
        Some(ToolUse {
            paths: paths.into_iter().take(MAX_PATHS).map(|path| path.trim().into()).collect(),
            is_shell,
            may_have_written: has_run && !is_reading,
            changed_the_checkout,
        })
    }
}

/// The words of a command, and each quoted stretch whole, since a file's name may have a space in it.
pub(super) fn shell_words(command: &str) -> Vec<&str> {
    let is_separator = |c: char| c.is_whitespace() || "'\";|&<>()=".contains(c);
    let mut words: Vec<&str> = command.split(is_separator).collect();
    for quote in ['\'', '"'] {
        words.extend(command.split(quote).skip(1).step_by(2).filter(|text| text.contains(' ')));
    }
    words.retain(|word| !word.is_empty() && !word.starts_with('-'));
    words
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn tool_use(event: Value) -> ToolUse {
        match Event::parse(&event.to_string()).unwrap().moment {
            Moment::Tool(tool_use) => tool_use,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_patch_names_its_files_however_the_client_wraps_it() {
        let patch =
            "*** Begin Patch\r\n*** Update File: a b.rs\r\n*** Move to: c.rs\r\n+*** Add File: d";
        for input in
            [json!(patch), json!({"command": patch}), json!({"command": patch}).to_string().into()]
        {
            let used =
                tool_use(json!({"sessionId": "s", "toolName": "apply_patch", "toolArgs": input}));
            assert_eq!(
                (used.paths, used.may_have_written),
                (vec!["a b.rs".into(), "c.rs".into()], true)
            );
        }
    }

    #[test]
    fn any_word_of_a_command_may_be_a_file() {
        let command = "git pull&&sed -n 1p 'my notes.md'|cat>out";
        let used = tool_use(
            json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": command}}),
        );
        assert!(used.paths.contains(&"my notes.md".into()) && used.paths.contains(&"out".into()));
        assert!(used.changed_the_checkout);
    }
}
