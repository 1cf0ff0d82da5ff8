//! What `init --agent` puts in each coding agent's own files, as edits from text to text that can be undone.

mod block;
mod codex;
mod json;
mod part;

use self::part::Content;
pub use self::part::Part;
use crate::error::Result;

pub const AGENTS_MD: &str = "AGENTS.md";
pub const CLAUDE_MD: &str = "CLAUDE.md";
const EMPTY_JSON: &str = "{}\n";
const VERSIONED_JSON: &str = "{\n  \"version\": 1\n}\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    Claude,
    Codex,
    Copilot,
    Cursor,
    Gemini,
}

impl Agent {
    pub const ALL: [Self; 5] =
        [Self::Claude, Self::Codex, Self::Copilot, Self::Cursor, Self::Gemini];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Copilot => "copilot",
            Self::Cursor => "cursor",
            Self::Gemini => "gemini",
        }
    }

    /// The instructions, the MCP server and the hooks, in that order.
    pub fn parts(self) -> [Part; 3] {
        use Content::{CodexServer, Hooks, Instructions, Server};
        use strata_kit::agent_file as kit;
        let instructions = Instructions(kit("instructions.md"));
        let files = match self {
            Self::Claude => [
                (CLAUDE_MD, "", instructions),
                (".mcp.json", EMPTY_JSON, Server(kit("claude-server.json"))),
                (".claude/settings.json", EMPTY_JSON, Hooks(kit("claude-hooks.json"))),
            ],
            Self::Codex => [
                (AGENTS_MD, "", instructions),
                (".codex/config.toml", "", CodexServer(kit("codex-server.toml"))),
                (".codex/hooks.json", EMPTY_JSON, Hooks(kit("codex-hooks.json"))),
            ],
            Self::Copilot => [
                (AGENTS_MD, "", instructions),
                (".github/mcp.json", EMPTY_JSON, Server(kit("server.json"))),
                (".github/hooks/strata.json", VERSIONED_JSON, Hooks(kit("copilot-hooks.json"))),
            ],
            Self::Cursor => [
                (".cursor/rules/strata.mdc", kit("cursor-rule.mdc"), instructions),
                (".cursor/mcp.json", EMPTY_JSON, Server(kit("cursor-server.json"))),
                (".cursor/hooks.json", VERSIONED_JSON, Hooks(kit("cursor-hooks.json"))),
            ],
            Self::Gemini => [
                ("GEMINI.md", "", instructions),
                (".gemini/settings.json", EMPTY_JSON, Server(kit("server.json"))),
                (".gemini/settings.json", EMPTY_JSON, Hooks(kit("gemini-hooks.json"))),
            ],
        };
        files.map(|(path, blank, content)| Part { path, blank, content, owner: self.name() })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_made_for_a_part_goes_with_it() {
        for part in Agent::ALL.into_iter().flat_map(Agent::parts) {
            let edited = part.add_to("").unwrap();
            assert!(edited.contains("strata"), "{}", part.path);
            assert_eq!(part.add_to(&edited).unwrap(), edited);
            assert_eq!(part.remove_from(&edited).unwrap(), None);
            assert_eq!(part.remove_from(&edited.replace('\n', "\r\n")).unwrap(), None);
        }
    }

    #[test]
    fn codex_keeps_its_other_settings() {
        let [_, config, _] = Agent::Codex.parts();
        let text = "\u{feff}model = 'x' # mine\r\n[mcp_servers.docs]\r\ncommand = 'docs'";
        let edited = config.add_to(text).unwrap();
        let settings: toml::Table = toml::from_str(&edited).unwrap();
        assert_eq!(settings["mcp_servers"]["strata"]["command"].as_str(), Some("strata"));
        assert_eq!(config.remove_from(&edited).unwrap().as_deref(), Some(text));

        let tuned = edited.replace("[\"mcp\"]", "[\"mcp\", \"--read-only\"]");
        assert_eq!(config.add_to(&tuned).unwrap(), tuned);
        assert_eq!(config.remove_from(&tuned).unwrap(), Some(tuned));
        assert!(config.add_to("mcp_servers = { docs = { command = 'docs' } }").is_err());
    }

    #[test]
    fn a_table_that_a_program_put_inside_the_markers_is_not_lost() {
        let [_, config, _] = Agent::Codex.parts();
        let mut file: toml_edit::DocumentMut = config.add_to("").unwrap().parse().unwrap();
        file["mcp_servers"]["docs"] = toml_edit::table();
        let text = file.to_string();
        assert!(text.ends_with("[mcp_servers.docs]\n# strata:end\n"), "{text}");
        assert_eq!(config.remove_from(&text).unwrap(), Some(text));
    }
}
