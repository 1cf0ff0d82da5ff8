//! Strata's part in one of an agent's files: adding it, bringing it up to date, and taking it out.

use serde_json::Value;

use super::json::Slot::{self, Item, Key};
use super::{block, codex, json, split_bom};
use crate::error::Result;

const SERVER: &[Slot<'_>] = &[Key("mcpServers"), Key("strata")];
/// What tells Strata's hooks from the user's.
const HOOK: Slot<'_> = Item("strata hooks agent");
/// Each hook's command, and the one that earlier versions installed in its place.
const EARLIER_COMMANDS: [(&str, &str); 4] = [
    ("strata hooks agent codex || exit 0", "strata hooks agent codex || exit 0"),
    ("strata hooks agent copilot; exit 0", "strata hooks agent copilot"),
    ("strata hooks agent cursor", "strata hooks agent cursor; exit 0"),
    (
        "strata hooks agent gemini 2>${NOWHERE-/dev/null}; exit 0",
        "strata hooks agent gemini; exit 0",
    ),
];

pub struct Part {
    pub path: &'static str,
    /// The file with nothing in it. A new file starts as this, and undoing deletes one that is back to it.
    pub(super) blank: &'static str,
    pub(super) content: Content,
    pub(super) owner: &'static str,
}

/// Each holds the text of a file of the kit.
pub(super) enum Content {
    Instructions(&'static str),
    Server(&'static str),
    CodexServer(&'static str),
    Hooks(&'static str),
}

impl Part {
    /// What it is, for a message.
    pub fn name(&self) -> &'static str {
        match self.content {
            Content::Instructions(_) => "the block of instructions",
            Content::Server(_) | Content::CodexServer(_) => "the MCP server",
            Content::Hooks(_) => "the set of hooks",
        }
    }

    /// The other files that people move such a part to, and that an agent still reads.
    pub fn other_places(&self) -> &'static [&'static str] {
        match self.content {
            Content::Instructions(_) => &[
                "AGENTS.md",
                "AGENTS.override.md",
                "CLAUDE.md",
                "CLAUDE.local.md",
                ".claude/CLAUDE.md",
                "GEMINI.md",
                ".github/copilot-instructions.md",
            ],
            Content::Hooks(_) if self.owner == "claude" => &[".claude/settings.local.json"],
            Content::Hooks(_) | Content::Server(_) | Content::CodexServer(_) => &[],
        }
    }

    /// The file with Strata's part in it. `text` is empty for a file that does not exist.
    pub fn add_to(&self, text: &str) -> Result<String> {
        let (bom, text) = split_bom(text);
        let text = if text.trim().is_empty() && !self.blank.is_empty() { self.blank } else { text };
        let mut text = text.to_owned();
        match self.content {
            Content::Instructions(instructions) => {
                text = block::MARKDOWN.insert(&text, self.owner, instructions)?;
            }
            Content::Server(server) => text = json::insert(&text, SERVER, &kit_json(server))?,
            Content::CodexServer(table) => text = codex::insert(&text, self.owner, table)?,
            Content::Hooks(hooks) => {
                for (event, hook) in each_hook(hooks) {
                    let place = [Key("hooks"), Key(&event), HOOK];
                    if let Some(earlier) = earlier_form(&hook) {
                        text = json::remove(&text, &place, &earlier)?;
                    }
                    text = json::insert(&text, &place, &hook)?;
                }
            }
        }
        Ok(format!("{bom}{text}"))
    }

    /// The file without Strata's part, or `None` if nothing else was in it. A setting that the user changed stays.
    pub fn remove_from(&self, whole: &str) -> Result<Option<String>> {
        let (bom, before) = split_bom(whole);
        if before.trim().is_empty() {
            return Ok(Some(whole.to_owned()));
        }
        let mut text = before.to_owned();
        match self.content {
            Content::Instructions(instructions) => {
                text = block::MARKDOWN.remove(&text, self.owner, instructions)?;
            }
            Content::Server(server) => text = json::remove(&text, SERVER, &kit_json(server))?,
            Content::CodexServer(table) => text = codex::remove(&text, self.owner, table)?,
            Content::Hooks(hooks) => {
                for (event, hook) in each_hook(hooks).into_iter().rev() {
                    for form in earlier_form(&hook).iter().chain([&hook]) {
                        text = json::remove(&text, &[Key("hooks"), Key(&event), HOOK], form)?;
                    }
                }
            }
        }
        let is_emptied = text != before && text.lines().eq(self.blank.lines());
        Ok((!is_emptied).then(|| format!("{bom}{text}")))
    }

    /// Whether any of it is in the file, in whatever version, and changed by the user or not.
    pub fn is_in(&self, text: &str) -> Result<bool> {
        let (_, text) = split_bom(text);
        match self.content {
            _ if text.trim().is_empty() => Ok(false),
            Content::Instructions(_) => block::MARKDOWN.is_used_by(text, self.owner),
            Content::Server(_) => Ok(json::get(text, SERVER)?.is_some()),
            Content::CodexServer(_) => codex::has_server(text),
            Content::Hooks(hooks) => {
                for (event, _) in each_hook(hooks) {
                    if json::get(text, &[Key("hooks"), Key(&event), HOOK])?.is_some() {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }
}

/// Each event of one of the kit's files of hooks, with its hook.
fn each_hook(file: &str) -> Vec<(String, Value)> {
    let file = kit_json(file);
    let events = file["hooks"].as_object().into_iter().flatten();
    events.map(|(event, hooks)| (event.clone(), hooks[0].clone())).collect()
}

/// The hook as earlier versions installed it, which is Strata's to replace and not the user's.
fn earlier_form(hook: &Value) -> Option<Value> {
    let mut hook = hook.clone();
    let place = if hook["hooks"].is_array() { "/hooks/0" } else { "" };
    let keys = hook.pointer_mut(place)?.as_object_mut()?;
    let (_, earlier) = EARLIER_COMMANDS.iter().find(|(now, _)| keys["command"] == *now)?;
    keys.insert("command".into(), (*earlier).into());
    keys.shift_remove("commandWindows");
    Some(hook)
}

fn kit_json(text: &str) -> Value {
    serde_json::from_str(text).expect("the kit's files are JSON")
}
