//! `strata.toml`: where the store is, the words it uses, and how strict to be.

mod notes;
mod vocabulary;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::notes::{DateSource, Extension, Form, Links};
use self::notes::{Folder, Notes};
use self::vocabulary::Words;
use super::{Date, Key, Level, Rule, Status};
use crate::error::{Error, Result};

pub const CONFIG_FILE: &str = "strata.toml";
const FORMAT: i64 = 1;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The version of the store's format.
    #[schemars(range(min = FORMAT, max = FORMAT))]
    format: i64,
    /// The folder of entries, relative to `strata.toml`; empty for that folder itself.
    pub store: String,
    /// Globs of Markdown files that are not entries.
    pub exclude: Vec<String>,
    /// Types besides the built-in ones.
    pub types: Vec<String>,
    /// Whether every change to anchored code raises a flag, even one that seems beside the point.
    pub strict_anchors: bool,
    /// The file that agents read first.
    pub briefing: Briefing,
    /// The sources that `strata ingest` reads, by name.
    pub channels: BTreeMap<String, super::Channel>,
    /// The model that draws entries from ingested episodes.
    pub extract: super::ChatSettings,
    /// Where `strata backup` writes, and for whom.
    pub backup: super::Backup,
    /// What agents may do.
    pub agents: super::agents::Agents,
    /// How `strata dream` tells that an entry was followed.
    pub ledger: super::LedgerSettings,
    /// The model that `strata dream` and a bare `--judge` ask.
    pub judge: super::ChatSettings,
    /// How notes that were written for another tool are read.
    pub notes: Notes,
    /// For a folder of the store, what it says about the notes in it.
    folders: BTreeMap<String, Folder>,
    /// For a key of Strata's, the name or names that this store's files use. A write uses the first.
    fields: BTreeMap<Key, Words>,
    /// For a status, the words that this store's files use. A write uses the first.
    statuses: BTreeMap<Status, Words>,
    /// The value of a required key in an entry that lacks it.
    #[schemars(with = "BTreeMap<Key, serde_json::Value>")]
    defaults: BTreeMap<Key, toml::Value>,
    /// The level of any lint rule.
    lint: BTreeMap<Rule, Level>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Briefing {
    /// Relative to `strata.toml`.
    pub path: String,
    /// In characters.
    pub budget: usize,
    /// The team keeps the file in Git, so it must not depend on one machine's mounts.
    pub commit: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            format: FORMAT,
            store: "knowledge".into(),
            exclude: Vec::new(),
            types: Vec::new(),
            strict_anchors: false,
            briefing: Briefing::default(),
            channels: BTreeMap::new(),
            extract: Default::default(),
            backup: Default::default(),
            agents: Default::default(),
            ledger: Default::default(),
            judge: Default::default(),
            notes: Notes::default(),
            folders: BTreeMap::new(),
            fields: BTreeMap::new(),
            statuses: BTreeMap::new(),
            defaults: BTreeMap::new(),
            lint: BTreeMap::new(),
        }
    }
}

impl Default for Briefing {
    fn default() -> Self {
        // Claude Code cuts a start-up hook's output at 10,000 characters.
        Self { path: "BRIEFING.md".into(), budget: 9_500, commit: false }
    }
}

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let located = |error: toml::de::Error| {
            let line = 1 + text
                .bytes()
                .take(error.span().map_or(0, |span| span.start))
                .filter(|b| *b == b'\n')
                .count();
            Error::new(format!("{CONFIG_FILE}:{line}: {}", error.message().trim()))
                .help("correct that line; docs/format.md lists every setting")
        };
        // A newer format may have settings unknown here, so its number is read first.
        let format = text
            .parse::<toml::Table>()
            .map_err(located)?
            .get("format")
            .and_then(toml::Value::as_integer);
        if let Some(newer) = format.filter(|number| *number > FORMAT) {
            return Err(Error::new(format!(
                "this store has format {newer}, and this strata reads format {FORMAT}"
            ))
            .help("upgrade strata"));
        }
        toml::from_str::<Self>(text).map_err(located)?.checked()
    }

    fn checked(mut self) -> Result<Self> {
        let invalid = |problem: String| Error::new(format!("{CONFIG_FILE}: {problem}"));
        if self.format != FORMAT {
            return Err(
                invalid(format!("there is no format {}", self.format)).help("write `format = 1`")
            );
        }
        self.store = Self::inner_path(&self.store)?;
        self.briefing.path = Self::inner_path(&self.briefing.path)?;
        for kind in &mut self.types {
            *kind = Self::fold_type(kind).into();
        }
        for (path, folder) in std::mem::take(&mut self.folders) {
            let status = folder.status.as_deref().and_then(|word| self.status(word).err());
            let kind = folder.kind.as_deref().and_then(|word| self.known_type(word).err());
            if let Some(problem) = status.or(kind) {
                let message = format!("[folders] {path}: {}", problem.message);
                return Err(Error { help: problem.help, ..invalid(message) });
            }
            self.folders.insert(Self::inner_path(&path)?, folder);
        }
        if let Some(key) = self.fields.keys().find(|key| self.names(**key).is_empty()) {
            return Err(invalid(format!("[fields] {key}: the list is empty")).help("remove it"));
        }
        for &key in self.defaults.keys() {
            let value = self.default_for(key).unwrap_or_default();
            let problem = match key {
                Key::Type => self.known_type(&value).err(),
                Key::Status => self.status(&value).err(),
                Key::ValidFrom | Key::Recorded => Date::parse(&value).err(),
                Key::Source => value
                    .trim()
                    .is_empty()
                    .then(|| Error::new("it is empty").help("say where the entries came from")),
                _ => Some(Error::new("only a required key can have a default").help("remove it")),
            };
            if let Some(problem) = problem {
                return Err(Error {
                    help: problem.help,
                    ..invalid(format!("[defaults] {key}: {}", problem.message))
                });
            }
        }
        Ok(self)
    }

    /// A path that stays inside the project and out of Git's folder, with `/` and no `.` parts.
    pub fn inner_path(path: &str) -> Result<String> {
        let parts: Vec<_> =
            path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let has_drive = path.as_bytes().get(1) == Some(&b':');
        let escapes = |part: &&str| *part == ".." || part.eq_ignore_ascii_case(".git");
        if path.starts_with(['/', '\\']) || has_drive || parts.iter().any(escapes) {
            return Err(Error::new(format!("`{path}` is not a path inside the project"))
                .help(format!("give it relative to the folder of {CONFIG_FILE}, with no `..`")));
        }
        Ok(parts.join("/"))
    }

    /// The project path of something in the store.
    pub fn in_store(&self, path: &str) -> String {
        if self.store.is_empty() { path.to_owned() } else { format!("{}/{path}", self.store) }
    }

    pub fn default_for(&self, key: Key) -> Option<String> {
        self.defaults
            .get(&key)
            .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    pub fn level(&self, rule: Rule) -> Level {
        self.lint.get(&rule).copied().unwrap_or(rule.default_level())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(text: &str) -> String {
        Config::parse(text).unwrap_err().message
    }

    #[test]
    fn a_newer_format_is_refused_before_its_settings() {
        assert!(problem("format = 2\nnovelty = true").contains("format 2"));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        assert!(problem("format = 1\n\nexlude = []").starts_with("strata.toml:3:"));
        assert!(problem("[lint]\nno-such-rule = 'off'").starts_with("strata.toml:2:"));
        assert!(problem("[defaults]\nstatus = 'fine'").contains("[defaults] status"));
        assert!(problem("[defaults]\nsource = ' '").contains("[defaults] source: it is empty"));
    }

    #[test]
    fn paths_stay_inside_the_project() {
        for path in ["../x", "/etc", "a/../../b", "C:/x", ".git/hooks"] {
            assert!(problem(&format!("store = '{path}'")).contains("inside the project"), "{path}");
        }
        assert_eq!(Config::parse("store = './docs/kb/'").unwrap().store, "docs/kb");
    }
}
