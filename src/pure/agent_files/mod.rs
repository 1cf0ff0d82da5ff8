//! What `init --agent` puts in each coding agent's own files, as edits from text to text that can be undone.

mod block;
mod codex;
mod json;

use crate::pure::error::Result;
use json::Slot::{self, Item, Key};

pub const AGENTS_MD: &str = "AGENTS.md";
pub const CLAUDE_MD: &str = "CLAUDE.md";
const INSTRUCTIONS: &str = include_str!("../../../kit/agents/instructions.md");
const SERVER: &[Slot] = &[Key("mcpServers"), Key("strata")];
const BRIEFING: Slot = Item("strata brief");
const SESSION_START: Part = Part::Json(
    &[Key("hooks"), Key("SessionStart"), BRIEFING],
    include_str!("../../../kit/agents/session-start.json"),
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
}

/// One of an agent's files, and Strata's part in it.
pub struct Wire {
    pub path: &'static str,
    /// The file with nothing in it. Wiring starts from this, and undoing deletes a file that is back to it.
    blank: &'static str,
    part: Part,
    owner: &'static str,
}

enum Part {
    Instructions,
    Json(&'static [Slot], &'static str),
    CodexServer(&'static str),
}

impl Agent {
    pub const ALL: [Self; 3] = [Self::Claude, Self::Codex, Self::Cursor];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
        }
    }

    /// The instructions, the MCP server and the start-up briefing.
    pub fn wires(self) -> [Wire; 3] {
        let files = match self {
            Agent::Claude => [
                (CLAUDE_MD, "", Part::Instructions),
                (
                    ".mcp.json",
                    "{}\n",
                    Part::Json(SERVER, include_str!("../../../kit/agents/claude-server.json")),
                ),
                (".claude/settings.json", "{}\n", SESSION_START),
            ],
            Agent::Codex => [
                (AGENTS_MD, "", Part::Instructions),
                (
                    ".codex/config.toml",
                    "",
                    Part::CodexServer(include_str!("../../../kit/agents/codex-server.toml")),
                ),
                (".codex/hooks.json", "{}\n", SESSION_START),
            ],
            Agent::Cursor => {
                let server = include_str!("../../../kit/agents/cursor-server.json");
                let hook = include_str!("../../../kit/agents/cursor-session-start.json");
                let hook = Part::Json(&[Key("hooks"), Key("sessionStart"), BRIEFING], hook);
                [
                    (
                        ".cursor/rules/strata.mdc",
                        include_str!("../../../kit/agents/cursor-rule.mdc"),
                        Part::Instructions,
                    ),
                    (".cursor/mcp.json", "{}\n", Part::Json(SERVER, server)),
                    (".cursor/hooks.json", "{\n  \"version\": 1\n}\n", hook),
                ]
            }
        };
        files.map(|(path, blank, part)| Wire { path, blank, part, owner: self.name() })
    }
}

impl Wire {
    /// The file with Strata's part in it. `text` is empty for a file that does not exist.
    pub fn connect(&self, text: &str) -> Result<String> {
        let (bom, text) = split_bom(text);
        let text = if text.trim().is_empty() && !self.blank.is_empty() { self.blank } else { text };
        let wired = match self.part {
            Part::Instructions => block::MARKDOWN.insert(text, self.owner, INSTRUCTIONS)?,
            Part::Json(path, value) => json::insert(text, path, &kit_json(value))?,
            Part::CodexServer(table) => codex::insert(text, self.owner, table)?,
        };
        Ok(format!("{bom}{wired}"))
    }

    /// The file without Strata's part, or `None` if nothing else was in it. A setting that the user changed stays.
    pub fn disconnect(&self, text: &str) -> Result<Option<String>> {
        let (bom, text) = split_bom(text);
        let rest = match self.part {
            _ if text.trim().is_empty() => text.to_owned(),
            Part::Instructions => block::MARKDOWN.remove(text, self.owner, INSTRUCTIONS)?,
            Part::Json(path, value) => json::remove(text, path, &kit_json(value))?,
            Part::CodexServer(table) => codex::remove(text, self.owner, table)?,
        };
        let emptied = rest != text && rest.lines().eq(self.blank.lines());
        Ok((!emptied).then(|| format!("{bom}{rest}")))
    }

    /// Whether a setting of Strata's is in the file, as it is after `disconnect` if the user changed it.
    pub fn lingers_in(&self, text: &str) -> bool {
        !matches!(self.part, Part::Instructions)
            && self.connect(text).is_ok_and(|wired| wired == text)
    }
}

/// A `CLAUDE.md` that only imports `AGENTS.md`, in a block that undoing takes out.
pub fn importing_agents_md() -> Result<String> {
    block::MARKDOWN.insert("", Agent::Claude.name(), &format!("@{AGENTS_MD}\n"))
}

pub fn imports_agents_md(claude_md: &str) -> bool {
    split_bom(claude_md).1.lines().any(|line| matches!(line.trim(), "@AGENTS.md" | "@./AGENTS.md"))
}

fn split_bom(text: &str) -> (&str, &str) {
    text.strip_prefix('\u{feff}').map_or(("", text), |rest| ("\u{feff}", rest))
}

fn kit_json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).expect("the kit's files are JSON")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_made_by_wiring_goes_with_it() {
        for wire in Agent::ALL.into_iter().flat_map(Agent::wires) {
            let wired = wire.connect("").unwrap();
            assert!(wired.contains("strata"), "{}", wire.path);
            assert_eq!(wire.connect(&wired).unwrap(), wired);
            assert_eq!(wire.disconnect(&wired).unwrap(), None);
            assert_eq!(wire.disconnect(&wired.replace('\n', "\r\n")).unwrap(), None);
        }
    }

    #[test]
    fn codex_keeps_its_other_settings() {
        let [_, config, _] = Agent::Codex.wires();
        let text = "\u{feff}model = 'x' # mine\r\n[mcp_servers.docs]\r\ncommand = 'docs'";
        let wired = config.connect(text).unwrap();
        let settings: toml::Table = toml::from_str(&wired).unwrap();
        assert_eq!(settings["mcp_servers"]["strata"]["command"].as_str(), Some("strata"));
        assert_eq!(config.disconnect(&wired).unwrap().as_deref(), Some(text));

        let tuned = wired.replace("[\"mcp\"]", "[\"mcp\", \"--read-only\"]");
        assert_eq!(config.connect(&tuned).unwrap(), tuned);
        assert_eq!(config.disconnect(&tuned).unwrap(), Some(tuned));
        assert!(config.connect("mcp_servers = { docs = { command = 'docs' } }").is_err());
    }

    #[test]
    fn a_table_that_a_program_put_inside_the_markers_is_not_lost() {
        let [_, config, _] = Agent::Codex.wires();
        let mut file: toml_edit::DocumentMut = config.connect("").unwrap().parse().unwrap();
        file["mcp_servers"]["docs"] = toml_edit::table();
        let text = file.to_string();
        assert!(text.ends_with("[mcp_servers.docs]\n# strata:end\n"), "{text}");
        assert_eq!(config.disconnect(&text).unwrap(), Some(text));
    }
}
