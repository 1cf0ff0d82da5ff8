//! Markdown files that are not notes: templates, translations, attachments and instructions.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Inference, Note, Surroundings, Tool, is_one_of};
use crate::model::prose::count;

const LANGUAGES: &str = "ar, cs, da, de, el, en, es, fa, fi, fr, he, hi, hu, id, it, ja, ko, nl, \
    pl, pt, ro, ru, sv, th, tr, uk, vi, zh, cn, zh-cn, zh-tw, zh-hans, zh-hant, pt-br, ja-jp, ko-kr";
const PROJECT_FILES: &str = "CHANGELOG, CODE_OF_CONDUCT, CONTRIBUTING, LICENCE, LICENSE, SECURITY";

/// Sets `exclude`, and returns the notes that remain.
pub(super) fn infer<'n>(
    notes: &'n [Note],
    surroundings: &Surroundings,
    tool: Tool,
    inference: &mut Inference,
) -> Vec<&'n Note> {
    let sorter = Sorter {
        paths: notes.iter().map(|note| note.path.as_str()).collect(),
        template_folders: surroundings.template_folders(),
        hidden: surroundings.hidden_from_logseq(),
        tool,
    };
    let reasons: Vec<_> = notes.iter().map(|note| sorter.reason(note)).collect();
    let mut patterns: Vec<&str> = reasons.iter().flatten().map(|(_, pattern)| &**pattern).collect();
    patterns.sort_unstable();
    patterns.dedup();
    // A pattern for translations also matches one whose original is missing.
    let endings: Vec<_> = patterns.iter().filter_map(|pattern| pattern.strip_prefix('*')).collect();
    let (mut kept, mut counts) = (Vec::new(), BTreeMap::<_, usize>::new());
    for (note, reason) in notes.iter().zip(&reasons) {
        match reason {
            Some((kind, _)) => *counts.entry(*kind).or_default() += 1,
            None if endings.iter().any(|ending| note.path.ends_with(ending)) => inference
                .doubt("exclude", format!("{} is left out, but has no original", note.path)),
            None => kept.push(note),
        }
    }
    if !patterns.is_empty() {
        let counts: Vec<_> = counts.iter().map(|(kind, number)| count(*number, kind)).collect();
        inference.set(&["exclude"], patterns, counts.join(", "));
    }
    kept
}

struct Sorter<'a> {
    paths: HashSet<&'a str>,
    template_folders: Vec<String>,
    hidden: Vec<&'a str>,
    tool: Tool,
}

impl Sorter<'_> {
    /// What a file is, if it is no note, and the pattern that leaves it out.
    fn reason(&self, note: &Note) -> Option<(&'static str, String)> {
        for (path, name) in note.folders() {
            if let Some(kind) = self.kind_of_folder(path, name, note) {
                return Some((kind, globset::escape(path)));
            }
        }
        let stem = note.stem();
        if let Some((original, ending)) = stem.rsplit_once('.') {
            let folder = &note.path[..note.path.len() - stem.len() - ".md".len()];
            let has_original = is_one_of(original, "readme, index")
                || self.paths.contains(&*format!("{folder}{original}.md"));
            // In Dendron `lang.de` is a note below `lang`.
            if is_one_of(ending, LANGUAGES) && has_original && self.tool != Tool::Dendron {
                return Some(("translation", format!("*.{ending}.md")));
            }
            if ending == "excalidraw" {
                return Some(("drawing", "*.excalidraw.md".into()));
            }
        }
        if stem == "SKILL" {
            return Some(("instruction file", "**/SKILL.md".into()));
        }
        Some((self.kind_of_file(note)?, globset::escape(&note.path)))
    }

    fn kind_of_folder(&self, path: &str, name: &str, note: &Note) -> Option<&'static str> {
        let plain_name = name.trim_start_matches(|c: char| !c.is_alphabetic());
        let is_translated = || {
            let (parent, below) = (&path[..path.len() - name.len()], &note.path[path.len() + 1..]);
            let originals = [format!("{parent}{below}"), format!("{parent}en/{below}")];
            name != "en" && originals.iter().any(|original| self.paths.contains(&**original))
        };
        if is_one_of(plain_name, "template, templates")
            || self.template_folders.iter().any(|folder| folder == path)
        {
            Some("template")
        } else if is_one_of(name, "attachments, node_modules") {
            Some("attachment")
        } else if self.tool == Tool::Logseq && (name == "logseq" || self.hidden.contains(&path)) {
            Some("hidden page")
        } else if is_one_of(name, LANGUAGES) && is_translated() {
            Some("translation")
        } else {
            None
        }
    }

    fn kind_of_file(&self, note: &Note) -> Option<&'static str> {
        let stem = note.stem();
        let name = stem.to_ascii_lowercase();
        let is_called_template = name.contains("template");
        let rest = || name.replace("template", "").replace(|c: char| !c.is_alphabetic(), "");
        let is_dendron_template = self.tool == Tool::Dendron && name.starts_with("templates.");
        let is_blank_form = is_called_template
            && (note.has_placeholder || ["", "adr", "decision", "note"].contains(&&*rest()));
        let is_at_top = !note.path.contains('/');
        if is_blank_form || is_dendron_template {
            Some("template")
        } else if is_at_top && PROJECT_FILES.split(", ").any(|file| file == stem) {
            Some("project file")
        } else if self.tool == Tool::Logseq && self.hidden.contains(&note.path.as_str()) {
            Some("hidden page")
        } else if stem == "_index"
            || self.tool == Tool::ClaudeMemory && stem == "MEMORY" && self.paths.len() > 1
        {
            Some("index page")
        } else if note.field("excalidraw-plugin").is_some() {
            Some("drawing")
        } else {
            None
        }
    }
}
