//! Which paths are entries, going by their names and `strata.toml` alone.

use globset::{Glob, GlobSet};
use strata_core::agent_files::{AGENTS_MD, CLAUDE_MD};
use strata_core::error::{Error, Result};
use strata_core::model::{CONFIG_FILE, Config};
use strata_core::text::paths::{file_name, is_folder_page};

/// Agents look for these in every folder. Their case counts, so an entry may be called `agents`.
const INSTRUCTIONS: [&str; 5] =
    [AGENTS_MD, CLAUDE_MD, "AGENTS.override.md", "CLAUDE.local.md", "GEMINI.md"];

pub struct Selection {
    config: Config,
    /// The store's path with its closing `/`, or nothing.
    prefix: String,
    excluded: GlobSet,
}

impl Selection {
    pub fn new(config: &Config) -> Result<Self> {
        let invalid = |cause: globset::Error| {
            Error::new(format!("{CONFIG_FILE}: `exclude`: {cause}")).help("correct the pattern")
        };
        let mut globs = GlobSet::builder();
        for pattern in &config.exclude {
            globs.add(
                Glob::new(pattern.trim_start_matches("./").trim_matches('/')).map_err(invalid)?,
            );
        }
        Ok(Self {
            config: config.clone(),
            prefix: config.in_store(""),
            excluded: globs.build().map_err(invalid)?,
        })
    }

    /// Whether a project path, such as one that Git lists, is an entry.
    pub fn is_entry(&self, path: &str) -> bool {
        let mut folders = path
            .match_indices('/')
            .map(|(at, _)| &path[..at])
            .filter(|folder| folder.len() >= self.prefix.len());
        path.starts_with(&self.prefix)
            && self.takes_file(path)
            && folders.all(|folder| self.takes(folder))
    }

    /// Whether a file is an entry, given that its folder is part of the store.
    pub(super) fn takes_file(&self, path: &str) -> bool {
        let name = file_name(path);
        let Some((stem, extension)) = name.rsplit_once('.') else { return false };
        let notes = &self.config.notes;
        // The store's own README is never a note.
        let may_be_folder_note =
            || notes.folder_notes && path.len() > self.prefix.len() + name.len();
        notes.all_extensions().any(|known| known.eq_ignore_ascii_case(extension))
            && (!matches!(stem.len(), 5 | 6) || !is_folder_page(name) || may_be_folder_note())
            && !name.eq_ignore_ascii_case("log.md")
            && !INSTRUCTIONS.contains(&name)
            && path != self.config.briefing.path
            && self.takes(path)
    }

    /// Whether a file gives keys to the note beside it.
    pub(super) fn is_keys_file(&self, path: &str) -> bool {
        path.starts_with(&self.prefix)
            && self.config.notes.keys_file.as_deref() == Some(file_name(path))
    }

    /// A pattern may be written from the project's folder or from the store's.
    pub(super) fn takes(&self, path: &str) -> bool {
        let is_excluded =
            || self.excluded.is_match(path) || self.excluded.is_match(&path[self.prefix.len()..]);
        !file_name(path).starts_with('.') && (self.excluded.is_empty() || !is_excluded())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_markdown_in_the_store_that_nothing_excludes_is_an_entry() {
        let config =
            Config::parse("store = '.kb'\nexclude = ['drafts/', '.kb/old', '*.tmp.md']").unwrap();
        let selection = Selection::new(&config).unwrap();
        for path in [".kb/a.md", ".kb/deep/er/A.MD", ".kb/drafts.md", ".kb/agents.md"] {
            assert!(selection.is_entry(path), "{path}");
        }
        for path in [
            "a.md",
            ".kb/a.txt",
            ".kb/x/readme.md",
            ".kb/x/AGENTS.md",
            ".kb/CLAUDE.md",
            ".kb/.t/a.md",
            ".kb/drafts/x/a.md",
            ".kb/old/a.md",
            ".kb/x/a.tmp.md",
        ] {
            assert!(!selection.is_entry(path), "{path}");
        }
    }
}
