//! A coding agent as a model: the user's own client and login, in an empty folder, with no way to write.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use strata_core::error::{Error, Result};

use super::codex_login::Login;
use crate::command;

const CLAUDE: [&str; 10] = [
    "--print",
    // No hooks, servers, plugins or instructions of the user's. Unlike `--bare`, it keeps the login.
    "--safe-mode",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--tools",
    "",
    "--permission-mode=dontAsk",
    "--no-session-persistence",
    "--system-prompt",
    "You are a careful judge. You have no tools. Answer with the JSON that is asked for.",
];

/// No setting takes away its tool for patches, so the sandbox has to refuse each one.
const CODEX: [&str; 6] = [
    "exec",
    "--sandbox=read-only",
    "--ephemeral",
    "--skip-git-repo-check",
    // Nothing else turns off all of the user's MCP servers, whose tools run outside the sandbox.
    "--ignore-user-config",
    "--ignore-rules",
];

/// Given as settings, since `--disable` refuses a feature that its version does not have.
const CODEX_SETTINGS: [&str; 11] = [
    "approval_policy=never",
    "web_search=disabled",
    "agents.enabled=false",
    "skills.include_instructions=false",
    "features.apps=false",
    "features.goals=false",
    "features.hooks=false",
    "features.image_generation=false",
    "features.plugins=false",
    "features.shell_tool=false",
    "features.view_image=false",
];

#[derive(Clone, Copy)]
pub enum Client {
    Claude,
    Codex,
}

impl Client {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Claude, Self::Codex].into_iter().find(|client| client.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
        }
    }

    /// Its last message, or a phrase that says what it did instead.
    pub fn complete(
        self,
        prompt: &str,
        model: Option<&str>,
        timeout: Duration,
    ) -> Result<String, String> {
        // No project's hooks, servers or instructions are in reach of an empty folder.
        let folder = tempfile::tempdir().map_err(|error| format!("has no folder: {error}"))?;
        let mut command = Command::new(self.program().map_err(|_| "is no longer installed")?);
        match self {
            // Even with no tools, it would read and send any file that a text names as `@path`.
            Self::Claude => command
                .args(CLAUDE)
                .env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")
                .env("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1"),
            Self::Codex => {
                let Login { settings, secrets } = Login::of_user()?;
                let settings = settings.into_iter().chain(CODEX_SETTINGS.map(Into::into));
                command.envs(secrets);
                command.args(CODEX).args(settings.map(|setting| format!("--config={setting}")))
            }
        };
        command.args(model.map(|model| format!("--model={model}")));
        command::output(super::as_a_model(&mut command).current_dir(&folder), prompt, timeout)
    }

    pub fn program(self) -> Result<PathBuf> {
        command::on_the_path(self.name()).ok_or_else(|| {
            Error::new(format!("`{}` is not on the PATH", self.name()))
                .help("install it, or name another judge")
        })
    }
}
