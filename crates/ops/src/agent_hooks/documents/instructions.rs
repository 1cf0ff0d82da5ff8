//! Which documents an agent loads as its instructions, with no event to say that it has read them.

use strata_code::engine::is_for_agents;
use strata_code::workdir::Workdir;
use strata_core::agent_files::{AGENTS_MD, Agent, CLAUDE_MD};
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};
use strata_core::text::paths::{file_name, folder_of, join};

/// The files that may be links to others, or import them with `@path`.
const FIRST_FILES: [&str; 4] = [AGENTS_MD, CLAUDE_MD, ".claude/CLAUDE.md", "GEMINI.md"];
const MAX_IMPORTS: usize = 50;

pub struct Instructions {
    client: Agent,
    /// The first files, and what they lead to.
    reached: Vec<String>,
}

impl Instructions {
    pub fn of(client: Agent, top: &Workdir) -> Self {
        let first = FIRST_FILES.into_iter().filter(|path| is_named_for(client, path));
        let mut pending: Vec<String> = first.map(String::from).collect();
        let mut reached = Vec::new();
        while let Some(path) = pending.pop().filter(|_| reached.len() < MAX_IMPORTS) {
            let Ok(real) = top.real_path(&path) else { continue };
            if !reached.contains(&real)
                && let Ok(Some(bytes)) = top.read(&real, MAX_ENTRY_BYTES)
            {
                let text = text_of(&bytes);
                let imports = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
                let imports = imports.map(|import| import.trim_end_matches(['.', ',', ')']));
                pending.extend(imports.filter_map(|import| join(folder_of(&path), import)));
                reached.push(real);
            }
        }
        Self { client, reached }
    }

    pub fn has(&self, path: &str) -> bool {
        // A skill's other files are read as any document is.
        let is_beside_a_skill = path.contains("skills/") && file_name(path) != "SKILL.md";
        self.reached.iter().any(|reached| reached == path)
            || is_for_agents(path) && is_named_for(self.client, path) && !is_beside_a_skill
    }
}

fn is_named_for(client: Agent, path: &str) -> bool {
    let own: &[&str] = match client {
        Agent::Claude => &[CLAUDE_MD, ".claude"],
        Agent::Codex => &[".codex"],
        Agent::Copilot => &[CLAUDE_MD, ".claude", "GEMINI.md", ".github"],
        Agent::Cursor => &[CLAUDE_MD, ".claude", ".cursor", ".cursorrules"],
        Agent::Gemini => &["GEMINI.md", ".gemini"],
    };
    path.split('/').any(|part| own.contains(&part) || [AGENTS_MD, ".agents"].contains(&part))
}
