//! What may be typed at the cursor: a key, one of a key's usual values, an id or an anchor.
//!
//! A line that is being typed is seldom valid YAML, so this goes by the text before the cursor.

use std::ops::Range;
use std::path::PathBuf;

use rayon::prelude::*;
use strata_code::anchor::{Format, Outline};
use strata_core::corpus::Ix;
use strata_core::model::{Form, Key, Shape, Status};
use strata_core::syntax::Document;

use super::{Found, Workspace};

/// The editor asks again as more is typed.
const MAX_CANDIDATES: usize = 100;

pub struct Candidate {
    pub kind: CandidateKind,
    pub label: String,
    /// What to put in the file.
    pub text: String,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CandidateKind {
    Key,
    Value,
    Entry,
    DeadEntry,
    Folder,
    File,
    Symbol,
}

impl Candidate {
    fn new(kind: CandidateKind, label: impl Into<String>, detail: impl Into<String>) -> Self {
        let label = label.into();
        Self { kind, text: label.clone(), label, detail: detail.into() }
    }
}

impl Workspace {
    /// The span that a candidate would replace, and the candidates, best first.
    pub fn complete(&self, path: &str, offset: usize) -> Option<(Range<usize>, Vec<Candidate>)> {
        let (_, text) = self.open_entry(path)?;
        let document = Document::read(text, &self.saved.config);
        let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let line = &text[line_start..offset];
        let replacing = |typed: &str, candidates| Some((offset - typed.len()..offset, candidates));

        if let Some((_, typed)) = line.rsplit_once("[[").filter(|(_, rest)| !rest.contains(']')) {
            return replacing(typed, self.id_candidates(path, typed));
        }
        let body_start = text.len() - document.body().len();
        let is_in_frontmatter = document.start().start < offset
            && (offset < body_start || offset == text.len() && offset == body_start);
        let form = document.form().filter(|_| is_in_frontmatter)?;
        if starts_with_key(line) && !line.contains([':', '=']) || line.is_empty() {
            return replacing(line, self.key_candidates(&document, form));
        }

        let key_line = text[..offset].lines().rev().find(|line| starts_with_key(line))?;
        let name = key_line.split([':', '=']).next()?.trim();
        let key = self.saved.config.keys_named(name).next()?;
        let typed = value_being_typed(line, key);
        let candidates = match key.shape() {
            _ if key == Key::Anchors => self.anchor_candidates(typed),
            Shape::Ids | Shape::NamedIds if key != Key::FormerIds => {
                let is_quoted = line[..line.len() - typed.len()].ends_with(['"', '\'']);
                let mut candidates = self.id_candidates(path, typed);
                for candidate in &mut candidates {
                    if !is_quoted && !is_safe_unquoted(&candidate.text, form) {
                        candidate.text = format!("\"[[{}]]\"", candidate.text);
                    }
                }
                candidates
            }
            shape => self.value_candidates(shape),
        };
        replacing(typed, candidates)
    }

    fn key_candidates(&self, document: &Document<'_>, form: Form) -> Vec<Candidate> {
        const KEPT_BY_STRATA: [Key; 7] = [
            Key::NeedsReview,
            Key::Channel,
            Key::Ingested,
            Key::FormerIds,
            Key::Pins,
            Key::CodePins,
            Key::Log,
        ];
        let config = &self.saved.config;
        let separator = match form {
            Form::Yaml => ": ",
            Form::Toml => " = ",
            Form::Properties => ":: ",
        };
        let mut candidates = Vec::new();
        for &key in Key::ALL {
            if !KEPT_BY_STRATA.contains(&key) && document.fields_for(key, config).next().is_none() {
                let mut candidate =
                    Candidate::new(CandidateKind::Key, config.field(key), key.meaning());
                candidate.text += separator;
                candidates.push(candidate);
            }
        }
        candidates
    }

    fn value_candidates(&self, shape: Shape) -> Vec<Candidate> {
        let config = &self.saved.config;
        let value = |word: &str, detail: &str| Candidate::new(CandidateKind::Value, word, detail);
        match shape {
            Shape::Type => config.type_names().map(|name| value(name, "")).collect(),
            Shape::Status => Status::ALL.map(|status| value(config.word(status), "")).into(),
            Shape::Date => vec![value(&self.context.today.to_string(), "today")],
            _ => Vec::new(),
        }
    }

    fn id_candidates(&self, path: &str, typed: &str) -> Vec<Candidate> {
        let itself = self.context.project.root.join(path);
        let others = self.entries_matching(typed).into_iter().filter(|(_, file)| *file != itself);
        others.map(|(candidate, _)| candidate).collect()
    }

    /// The saved entries with each word of `typed` in their id or title, and the file of each. Those
    /// whose id starts with it come first, and among equals those that hold today.
    pub fn entries_matching(&self, typed: &str) -> Vec<(Candidate, PathBuf)> {
        let corpus = &self.saved.corpus;
        let typed = typed.to_lowercase();
        let rank = |ix: Ix| {
            let name = corpus.name(ix);
            let words = format!("{} {}", name, corpus[ix].title).to_lowercase();
            let is_match = typed.split_whitespace().all(|word| words.contains(word));
            is_match.then(|| (!words.starts_with(&typed), !corpus.is_current(ix), name, ix))
        };
        let mut ranked: Vec<_> = corpus.par_all().filter_map(rank).collect();
        ranked.par_sort_unstable();

        let mut matching = Vec::new();
        for (.., name, ix) in ranked.into_iter().take(MAX_CANDIDATES) {
            let standing = corpus.standing(ix);
            let kind =
                if standing.is_dead() { CandidateKind::DeadEntry } else { CandidateKind::Entry };
            let mut state = vec![standing.name()];
            state.extend(corpus.validity(ix).caveat());
            state.extend(self.saved.flags.needs_review(ix).then_some("needs review"));
            let detail = format!("[{}] {}", state.join(", "), corpus[ix].title);
            let file = Found { view: &self.saved, ix }.file();
            matching.push((Candidate::new(kind, name.as_str(), detail), file));
        }
        matching
    }

    /// The files and folders that go on from `typed`, or after a `#` the file's symbols.
    fn anchor_candidates(&self, typed: &str) -> Vec<Candidate> {
        let project = &self.context.project;
        let mut candidates = Vec::new();
        if let Some((path, _)) = typed.split_once('#')
            && let Some(format) = Format::of(path)
        {
            let bytes = self.saved.codebase().read_path(path).unwrap_or_default();
            for name in Outline::new(format, &bytes).names() {
                candidates.push(Candidate::new(
                    CandidateKind::Symbol,
                    format!("{path}#{name}"),
                    "",
                ));
            }
            return candidates;
        }
        let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
        let mut names = project.names_in(folder);
        names.sort();
        for name in names.into_iter().filter(|name| name != ".git") {
            let path = format!("{folder}{name}");
            candidates.push(match project.root.join(&path).is_dir() {
                true => Candidate::new(CandidateKind::Folder, path + "/", ""),
                false => Candidate::new(CandidateKind::File, path, ""),
            });
        }
        candidates
    }
}

fn starts_with_key(line: &str) -> bool {
    line.starts_with(char::is_alphanumeric)
}

/// The last item of a line's value, as far as it has been typed.
fn value_being_typed(line: &str, key: Key) -> &str {
    let value = match line.split_once([':', '=']) {
        Some((_, value)) if starts_with_key(line) || key == Key::Relations => {
            value.trim_start_matches(':')
        }
        _ => line.trim_start().trim_start_matches('-'),
    };
    value.rsplit(['[', ',', '"', '\'']).next().unwrap_or_default().trim_start()
}

fn is_safe_unquoted(id: &str, form: Form) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./: ".contains(c);
    form == Form::Properties || form == Form::Yaml && id.chars().all(is_plain) && !id.contains(": ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_item_at_the_cursor_is_found_in_each_way_of_writing_a_list() {
        for (line, typed) in [
            ("depends_on: gat", "gat"),
            ("depends_on: [a, fleet:gat", "fleet:gat"),
            ("depends_on: [", ""),
            ("  - fleet:gat", "fleet:gat"),
            ("- \"gat", "gat"),
            ("depends_on = [\"gat", "gat"),
            ("depends-on:: 网关", "网关"),
        ] {
            assert_eq!(value_being_typed(line, Key::DependsOn), typed, "{line}");
        }
        assert_eq!(value_being_typed("  owns: gat", Key::Relations), "gat");
    }
}
