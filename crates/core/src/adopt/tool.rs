//! The program that the notes were written for, and what follows from that.

use super::{Inference, Note, Vault};
use crate::model::prose::count;
use crate::model::{Date, Form, Key};

/// What lies beside the notes.
#[derive(Default)]
pub struct Surroundings {
    /// The names in the store's folder, in the folders just below it, and in the project's.
    pub names: Vec<String>,
    /// The text of each file in `Surroundings::FILES`, or nothing.
    pub files: [String; 4],
    /// The name of a file that most of the notes with a folder of their own have beside them, with
    /// their status in it.
    pub keys_file: Option<String>,
}

impl Surroundings {
    /// Files, from the store's folder or else the project's, that say how the notes are kept.
    pub const FILES: [&str; 4] = [
        "index.md",
        "logseq/config.edn",
        ".obsidian/templates.json",
        ".obsidian/plugins/templater-obsidian/data.json",
    ];

    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    /// Whether the bundle says that it is in the Open Knowledge Format.
    pub(super) fn declares_okf(&self) -> bool {
        self.files[0].lines().take(20).any(|line| line.starts_with("okf_version:"))
    }

    /// The paths that Logseq is told to hide.
    pub(super) fn hidden_from_logseq(&self) -> Vec<&str> {
        let setting = self.files[1].lines().find_map(|line| line.trim().strip_prefix(":hidden"));
        let quoted = setting.unwrap_or_default().split('"').skip(1).step_by(2);
        quoted.map(|path| path.trim_matches('/')).collect()
    }

    /// The folders that Obsidian takes templates from.
    pub(super) fn template_folders(&self) -> Vec<String> {
        let mut folders = Vec::new();
        for (text, key) in self.files[2..].iter().zip(["folder", "templates_folder"]) {
            let settings: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
            folders
                .extend(settings[key].as_str().map(|folder| folder.trim_matches('/').to_owned()));
        }
        folders
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    /// Obsidian, Foam or none: they agree on all that matters here.
    Markdown,
    Dendron,
    Logseq,
    OpenKnowledgeFormat,
    ClaudeMemory,
}

impl Tool {
    /// The tool, and the sign by which it is known.
    pub fn detect(notes: &[Note], surroundings: &Surroundings) -> (Self, String) {
        let most = |has: &dyn Fn(&Note) -> bool| {
            2 * notes.iter().filter(|note| has(note)).count() > notes.len()
        };
        let has_all =
            |note: &Note, names: &[&str]| names.iter().all(|name| note.field(name).is_some());
        let has_epoch = |note: &Note| {
            let created = note.field("created").and_then(|field| field.text.as_deref());
            created.is_some_and(|text| text.len() == 13 && text.parse::<u64>().is_ok())
        };
        let is_memory =
            |note: &Note| has_all(note, &["name", "description"]) || note.stem() == "MEMORY";
        let (tool, sign) = if !surroundings.files[1].is_empty() {
            (Self::Logseq, "a Logseq graph, by its config.edn")
        } else if surroundings.has("dendron.yml") || surroundings.has("root.schema.yml") {
            (Self::Dendron, "a Dendron vault, by its settings")
        } else if surroundings.has(".obsidian") {
            (Self::Markdown, "an Obsidian vault, by its .obsidian folder")
        } else if surroundings.has(".foam") {
            (Self::Markdown, "a Foam workspace, by its .foam folder")
        } else if surroundings.declares_okf()
            || most(&|note| has_all(note, &["type", "generated.by"]))
        {
            (Self::OpenKnowledgeFormat, "an Open Knowledge Format bundle, by its keys")
        } else if most(&|note| has_epoch(note) && has_all(note, &["id", "updated"])) {
            (Self::Dendron, "a Dendron vault, by its keys")
        } else if most(&|note| note.form == Some(Form::Properties)) {
            (Self::Logseq, "a Logseq graph, by its `key:: value` lines")
        } else if surroundings.has("MEMORY.md") && most(&is_memory) {
            (Self::ClaudeMemory, "Claude Code's memory, by its MEMORY.md")
        } else {
            (Self::Markdown, "plain Markdown")
        };
        (tool, sign.into())
    }
}

pub(super) fn infer(vault: &Vault<'_>, sign: &str, inference: &mut Inference) {
    let links = if vault.tool == Tool::Dendron { "dendron" } else { "files" };
    inference.set(
        &["notes", "links"],
        links,
        format!("{sign}: a link names a file, an alias or a number"),
    );

    let in_form = |form| vault.notes.iter().filter(|note| note.form == Some(form)).count();
    if vault.tool == Tool::Logseq {
        let evidence =
            format!("{} open with `key:: value`", count(in_form(Form::Properties), "note"));
        inference.set(&["notes", "metadata"], "properties", evidence);
        inference.set(&["lint", "broken-link"], "off", "in Logseq a page needs no file");
        inference.set_aside(Key::Id, "Logseq keeps a block's identity there");
    } else if in_form(Form::Toml) > in_form(Form::Yaml) {
        let evidence = format!("{} have TOML frontmatter", count(in_form(Form::Toml), "note"));
        inference.set(&["notes", "metadata"], "toml", evidence);
    }

    let dated = vault.notes.iter().filter(|note| Date::in_path(&note.path).is_some()).count();
    let from_git = "a note with no date takes the day of the commit that added it";
    if dated == 0 {
        inference.set(&["notes", "dates"], ["git"], from_git);
    } else {
        let evidence = format!("a date is in the name of {}; {from_git}", count(dated, "file"));
        inference.set(&["notes", "dates"], ["file-name", "git"], evidence);
    }

    let folder = if vault.config.store.is_empty() { "this project" } else { &vault.config.store };
    let evidence = "for a note that does not say where it came from";
    inference.set(&["defaults", "source"], format!("The notes in {folder}"), evidence);
}
