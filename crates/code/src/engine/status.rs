//! What a document says of its own status, and of the documents that replace it or that it replaces.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use strata_core::text::pattern;

/// A status is looked for this far below the frontmatter.
const OPENING_LINES: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Accepted,
    /// Proposed, rejected or finished.
    NotInForce,
    Superseded,
}

/// A way to name a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reference {
    Path(String),
    Link(String),
    /// The number of a decision record, as in "ADR-7".
    Record(u32),
    /// An id, or a file's name.
    Note(String),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Status {
    pub id: Option<String>,
    pub successor: Option<Reference>,
    pub predecessors: Vec<Reference>,
}

impl Status {
    pub fn of(text: &str) -> Self {
        let id = head(text).0.lines().find_map(|line| line.strip_prefix("id:"));
        Self {
            id: id.map(|id| id.trim().trim_matches(['"', '\'']).into()),
            successor: words_of_supersession(text)
                .and_then(|words| references(words).into_iter().next()),
            predecessors: predecessors(text),
        }
    }
}

/// The frontmatter, and the first lines below it up to any block of code.
pub fn head(text: &str) -> (&str, &str) {
    let fenced = text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    let (frontmatter, body) = fenced.unwrap_or(("", text));
    let end = body.match_indices('\n').nth(OPENING_LINES).map_or(body.len(), |(at, _)| at);
    let opening = &body[..end];
    (frontmatter, opening.split("```").next().unwrap_or(opening))
}

/// The words of `status: …`, `**Status:** …` or a section headed "Status".
fn status_words(text: &str) -> Option<&str> {
    static STATUS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(?:[>*_|-][>*_ ]*)?status[*_ ]*[:|][*_ ]*(?<line>.+)|^#+ *status:?\s+(?<section>[^#]+)",
        )
    });
    let (frontmatter, opening) = head(text);
    let before_sections = opening.split("\n## ").next().unwrap_or(opening);
    for part in [frontmatter, before_sections] {
        if let Some(line) = STATUS.captures(part).and_then(|found| found.name("line")) {
            return Some(line.as_str());
        }
    }
    Some(STATUS.captures(opening)?.name("section")?.as_str())
}

pub fn stage(text: &str) -> Option<Stage> {
    static ACCEPTED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[^a-z]*(accepted|approved|adopted|decided|part(ial)?ly)\b"));
    static NOT_IN_FORCE: LazyLock<Regex> = LazyLock::new(|| {
        let words = "proposed|proposal|draft|pending|planned|planning|to ?do|in.progress|in.review|open\
            |rejected|withdrawn|abandoned|cancell?ed|archived|historical|won.t\
            |done|complete|completed|closed|finished|implemented|shipped|resolved|fixed|merged";
        pattern(&format!(r"^[^a-z]*({words})\b"))
    });
    if words_of_supersession(text).is_some() {
        return Some(Stage::Superseded);
    }
    let words = status_words(text)?;
    if ACCEPTED.is_match(words) {
        Some(Stage::Accepted)
    } else {
        NOT_IN_FORCE.is_match(words).then_some(Stage::NotInForce)
    }
}

/// The words by which a document says that all of it has been superseded.
fn words_of_supersession(text: &str) -> Option<&str> {
    const ENDED: &str = "(super[sc]ee?ded|deprecated|obsolete|replaced|disproven)";
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?m)^(superseded|replaced)[ _-]?by:[ \["']*(\s+- [\["']*)?[^\s\[\]"'~].*"#)
    });
    static STATUS: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"(?m)(^[^a-z\n]*|[,;] (now )?){ENDED}\b.*")));
    static BANNER: LazyLock<Regex> = LazyLock::new(|| {
        let subject = "this (document|doc|page|guide|note|adr|decision|record|design|proposal)";
        let sentence =
            format!(r"([a-z]+:[^a-z\n]*)?{subject} (is|was|has been) (now )?\**{ENDED}\b");
        pattern(&format!(r"(?m)^[^a-z\n]*({sentence}|super[sc]eded[*: ]+by\b).*"))
    });
    static NOT_WHOLLY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(part(ial)?ly|in part)\b|: *[*_]* *(null|none|n/a|-)\s*$"));

    let (frontmatter, opening) = head(text);
    let by_status = || STATUS.find(status_words(text)?);
    let said = [KEY.find(frontmatter), by_status(), BANNER.find(opening)];
    let mut said = said.into_iter().flatten().map(|found| found.as_str());
    let first = said.clone().find(|words| !NOT_WHOLLY.is_match(words))?;
    // "Status: Superseded" may be followed by a line that names the successor.
    Some(said.find(|words| !references(words).is_empty()).unwrap_or(first))
}

/// The documents that the frontmatter's `supersedes` names.
pub fn predecessors(text: &str) -> Vec<Reference> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^supersedes:.*(\n *- .*)*"));
    let (frontmatter, _) = head(text);
    KEY.find(frontmatter).map(|found| references(found.as_str())).unwrap_or_default()
}

/// The documents that a line such as "Superseded by [ADR-9](0009-queue.md)" or `supersedes: [a, b]` names.
fn references(words: &str) -> Vec<Reference> {
    static FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[a-z0-9_./%-]+\.mdx?\b"));
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:adr[- #]*|by \[?)([0-9]{1,5})\b"));
    static VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)^[a-z]+(?:[ _-]?by|s):(.*)"));

    let files: Vec<_> =
        FILE.find_iter(words).map(|file| Reference::Path(file.as_str().into())).collect();
    if !files.is_empty() {
        return files;
    }
    if let Some(number) = NUMBER.captures(words).and_then(|found| found[1].parse().ok()) {
        return vec![Reference::Record(number)];
    }
    let value = VALUE.captures(words).and_then(|found| found.get(1)).map(|value| value.as_str());
    let wiki_link = words.split_once("[[").and_then(|(_, rest)| rest.split(['|', ']']).next());
    let mut names = Vec::new();
    for item in value.or(wiki_link).unwrap_or_default().split([',', '\n']) {
        let id = item.trim().trim_matches(['-', ' ', '[', ']', '"', '\'']);
        if !id.is_empty() {
            names.push(
                id.parse().map_or_else(|_| Reference::Note(id.to_owned()), Reference::Record),
            );
        }
    }
    names
}
