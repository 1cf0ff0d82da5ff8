//! Markdown files that are not notes: templates, translations, attachments and instructions.

use foldhash::{HashMap, HashSet};

use super::columns::tally;
use super::layout::FolderPages;
use super::{Inference, Note, Surroundings, Tool, is_one_of};
use crate::model::prose::count;
use crate::text::paths::{extension, folder_of, is_folder_page};

pub const INDEX_PAGE: &str = "index page";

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
    let mut sorter = Sorter {
        paths: notes.iter().map(|note| note.path.as_str()).collect(),
        template_folders: surroundings.template_folders(),
        hidden: surroundings.hidden_from_logseq(),
        translated: HashSet::default(),
        pages: FolderPages::among(notes),
        tool,
    };
    sorter.translated = sorter.translated_folders(notes);
    // Where no README is a note, none needs a pattern to leave it out.
    let candidates =
        notes.iter().filter(|note| sorter.pages.are_notes || !is_folder_page(&note.path));
    let reasons: Vec<_> = candidates.map(|note| (note, sorter.reason(note))).collect();
    let found = || reasons.iter().filter_map(|(_, reason)| reason.as_ref());
    let mut patterns: Vec<&str> = found().map(|(_, pattern)| &**pattern).collect();
    patterns.sort_unstable();
    patterns.dedup();
    // A pattern for translations also matches one whose original is missing.
    let endings: Vec<_> = patterns.iter().filter_map(|pattern| pattern.strip_prefix('*')).collect();
    let mut kept = Vec::new();
    for (note, reason) in &reasons {
        let has_ending = endings.iter().any(|ending| note.path.ends_with(ending));
        let is_in_translation = note.folders().any(|folder| {
            sorter.translated.contains(folder.0) && !sorter.has_original(note, folder)
        });
        if reason.is_none() && has_ending || is_in_translation {
            inference.doubt("exclude", format!("{} is left out, but has no original", note.path));
        }
        match reason {
            Some((kind, _)) => _ = inference.left_out.insert(note.path.clone(), kind),
            None if has_ending => {}
            None => kept.push(*note),
        }
    }
    if !patterns.is_empty() {
        let counts: Vec<_> = tally(found().map(|(kind, _)| *kind))
            .into_iter()
            .map(|(kind, number)| count(number, kind))
            .collect();
        inference.set(&["exclude"], patterns, counts.join(", "));
    }
    kept
}

struct Sorter<'a> {
    paths: HashSet<&'a str>,
    template_folders: Vec<String>,
    hidden: Vec<&'a str>,
    translated: HashSet<&'a str>,
    pages: FolderPages<'a>,
    tool: Tool,
}

impl<'a> Sorter<'a> {
    /// The folders that are named for a language, and in which most notes have an original. An `it`
    /// that shares one name with the folder above it belongs to a department.
    fn translated_folders(&self, notes: &'a [Note]) -> HashSet<&'a str> {
        let mut margins: HashMap<&str, isize> = HashMap::default();
        for note in notes {
            for folder in
                note.folders().filter(|(_, name)| *name != "en" && is_one_of(name, LANGUAGES))
            {
                *margins.entry(folder.0).or_default() +=
                    if self.has_original(note, folder) { 1 } else { -1 };
            }
        }
        margins.into_iter().filter(|(_, margin)| *margin > 0).map(|(path, _)| path).collect()
    }

    fn has_original(&self, note: &Note, (path, name): (&str, &str)) -> bool {
        let (parent, below) = (&path[..path.len() - name.len()], &note.path[path.len() + 1..]);
        let originals = [format!("{parent}{below}"), format!("{parent}en/{below}")];
        originals.iter().any(|original| self.paths.contains(&**original))
    }

    /// What a file is, if it is no note, and the pattern that leaves it out.
    fn reason(&self, note: &Note) -> Option<(&'static str, String)> {
        for (path, name) in note.folders() {
            if let Some(kind) = self.kind_of_folder(path, name) {
                return Some((kind, globset::escape(path)));
            }
        }
        let stem = note.stem();
        if let Some((original, ending)) =
            stem.rsplit_once('.').filter(|_| !is_folder_page(&note.path))
        {
            let (folder, extension) =
                (folder_of(&note.path), extension(&note.path).unwrap_or_default());
            let has_original = is_one_of(original, "readme, index")
                || self
                    .paths
                    .contains(format!("{folder}/{original}.{extension}").trim_start_matches('/'));
            // In Dendron `lang.de` is a note below `lang`.
            if is_one_of(ending, LANGUAGES) && has_original && self.tool != Tool::Dendron {
                return Some(("translation", format!("*.{ending}.{extension}")));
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

    fn kind_of_folder(&self, path: &str, name: &str) -> Option<&'static str> {
        let plain_name = name.trim_start_matches(|c: char| !c.is_alphabetic());
        if is_one_of(plain_name, "template, templates")
            || self.template_folders.iter().any(|folder| folder == path)
        {
            Some("template")
        } else if is_one_of(name, "attachments, node_modules") {
            Some("attachment")
        } else if self.tool == Tool::Logseq && (name == "logseq" || self.hidden.contains(&path)) {
            Some("hidden page")
        } else if self.translated.contains(path) {
            Some("translation")
        } else {
            None
        }
    }

    fn kind_of_file(&self, note: &Note) -> Option<&'static str> {
        let stem = note.stem();
        let is_dendron_template =
            self.tool == Tool::Dendron && stem.to_ascii_lowercase().starts_with("templates.");
        let is_at_top = !note.path.contains('/');
        if note.is_template || is_dendron_template {
            Some("template")
        } else if is_at_top && PROJECT_FILES.split(", ").any(|file| file == stem) {
            Some("project file")
        } else if self.tool == Tool::Logseq && self.hidden.contains(&note.path.as_str()) {
            Some("hidden page")
        } else if stem == "_index"
            || is_at_top && stem == "SUMMARY"
            || self.pages.is_index(note)
            || self.tool == Tool::ClaudeMemory && stem == "MEMORY" && self.paths.len() > 1
        {
            Some(INDEX_PAGE)
        } else if note.field("excalidraw-plugin").is_some() {
            Some("drawing")
        } else {
            None
        }
    }
}
