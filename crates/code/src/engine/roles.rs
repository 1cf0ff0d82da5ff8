//! Which files are documents, and which of those speak of the present.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use strata_core::model::Stage;
use strata_core::text::paths::{extension, file_name, folder_of, is_markdown, stem};
use strata_core::text::{is_one_of, pattern};

use super::Status;

/// A title or a date is looked for this far below the frontmatter.
const OPENING_LINES: usize = 25;

/// What a document is for, which decides what can be wrong with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// It describes the project as it is.
    Guide,
    /// An accepted decision record. Its decision still holds, but its context tells of the past.
    Decision,
    /// A changelog, plan, report or task. It was right when it was written, and is not kept up.
    Record,
    Superseded,
}

/// Folders of other people's work, or of data for tests.
const FOREIGN_FOLDERS: &[&str] = &[
    "__fixtures__",
    "__mocks__",
    "__snapshots__",
    "expected",
    "expected-output",
    "expected_output",
    "fixtures",
    "golden",
    "goldens",
    "node_modules",
    "snapshots",
    "test-data",
    "test-fixtures",
    "test_data",
    "test_fixtures",
    "testdata",
    "third-party",
    "third_party",
    "vendor",
    "vendored",
];

const AGENT_FOLDERS: &[&str] = &[
    ".agent/",
    ".agents/",
    ".aiassistant/",
    ".amazonq/",
    ".augment/",
    ".claude/",
    ".clinerules/",
    ".codex/",
    ".continue/",
    ".cursor/",
    ".devin/",
    ".gemini/",
    ".github/agents/",
    ".github/chatmodes/",
    ".github/instructions/",
    ".github/prompts/",
    ".junie/",
    ".kilo/",
    ".kilocode/",
    ".kiro/steering/",
    ".opencode/",
    ".qwen/",
    ".roo/",
    ".windsurf/",
];

pub fn is_document(path: &str) -> bool {
    is_markdown(path) || matches!(extension(path), Some("mdc" | "rst")) || is_rules_file(path)
}

fn is_rules_file(path: &str) -> bool {
    [".clinerules", ".cursorrules", ".goosehints", ".rules", ".windsurfrules"]
        .contains(&file_name(path))
}

pub fn is_foreign(path: &str) -> bool {
    folder_of(path).split('/').any(|folder| FOREIGN_FOLDERS.contains(&folder))
}

/// Whether a coding agent loads this document as instructions.
pub fn is_for_agents(path: &str) -> bool {
    let names = ["AGENTS", "AGENT", "CLAUDE", "GEMINI", "QWEN", "SKILL", "copilot-instructions"];
    let is_in = |folder: &&str| path.starts_with(folder) || path.contains(&format!("/{folder}"));
    names.contains(&stem(path)) || is_rules_file(path) || AGENT_FOLDERS.iter().any(is_in)
}

/// Whether a document is one that people and agents read in order to work on the code.
pub fn is_for_contributors(path: &str) -> bool {
    let signs = "architecture, contributing, contributor, development, hacking, internals, readme";
    let mut words = path.split(|c: char| !c.is_ascii_alphabetic());
    // What a skill keeps beside its `SKILL.md` is most often general advice, or another library's manual.
    let below_skills = path.rsplit_once("skills/").map_or("", |(_, rest)| rest);
    let is_a_skills_reference = below_skills.matches('/').count() > 1 && stem(path) != "SKILL";
    let is_instructions = is_for_agents(path) && !is_a_skills_reference;
    !path.contains('/') || is_instructions || words.any(|word| is_one_of(word, signs))
}

/// Whether it lies among designs, or is named as the account of one piece of work. Some of those are
/// kept up, and others tell of the code as it was, or as it was meant to be.
pub fn is_working_paper(path: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let folders = "designs?(.docs)?|drafts|implementations?|[a-z]+[-_](notes|specs)";
        let last = "[-_](design|fixes|implementation|migration|violations)";
        pattern(&format!(r"(^|/)({folders})/|{last}\.[a-z.]+$"))
    });
    NAME.is_match(path)
}

/// Sorts agents' instructions first, then the documents at the top, then the rest.
pub fn reading_order(path: &str) -> (bool, bool, &str) {
    (!is_for_agents(path), path.contains('/'), path)
}

pub fn role(path: &str, text: &str, status: &Status) -> Role {
    let is_record = || is_named_as_record(path) || (!is_for_agents(path) && opens_as_record(text));
    match status.stage() {
        _ if status.has_ended => Role::Superseded,
        Some(Stage::Accepted) => Role::Decision,
        Some(Stage::Proposed | Stage::Finished) => Role::Record,
        // Neither word says whether it was done or given up, but both say that it is over.
        _ if is_one_of(&status.word, "closed, historical") => Role::Record,
        _ if status.has_ended_in_part && decision_section(text).is_some() => Role::Decision,
        _ if is_record() => Role::Record,
        _ => Role::Guide,
    }
}

pub fn is_named_as_record(path: &str) -> bool {
    static FOLDER: LazyLock<Regex> = LazyLock::new(|| {
        let names = "archived?|archives|attic|blog|posts|changelogs?|changesets?|changes|completed|done\
            |deprecated|history|legacy|old|plans|planning|proposals|prps|specs/[0-9]{3}-[^/]+|refactor(ing)?|rfcs|releases|release.?notes\
            |reports|research|post.?mortems?|incidents|retros|upgrade|upgrading|versioned.docs|v[0-9]+.notes|v[0-9]+(\\.[0-9]+)+|v?[0-9]+\\.x";
        // Tools for agents plan their work in a hidden folder of their own.
        pattern(&format!(r"(^|[/._-])({names})/|(^|/)\.[a-z-]+/(specs|tasks)/"))
    });
    static FILE: LazyLock<Regex> = LazyLock::new(|| {
        let anywhere = "change.?log|release.?notes|post.?mortem|retrospective|handoff|prd|rfc|(phase|pr|issue).?[0-9]+";
        let whole = "changes|history|news|releases|todo|roadmap|upgrade|upgrading|migration";
        let last = "plan|proposal|report|summary|analysis|investigation|findings|results|complete|todo\
            |(api|breaking).changes|(sample|example).output|improvements|refactor(ing)?|migration.guide|upgrade.guide";
        pattern(&format!(
            r"(^|[_ -])(({anywhere})([_ -]|$)|({last})$)|^({whole})$|^migrating|^upgrad(e|ing)[_ -]v?[0-9]"
        ))
    });
    static DATED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(^|[^0-9])20[0-9]{2}([-_/][01][0-9]\b|[-_/]?[01][0-9][-_/]?[0-3][0-9])")
    });
    // The name may go on after a version's dots, or end before a language, as in `TODO.ja.md`.
    let names = [stem(path), file_name(path).rsplit_once('.').unwrap_or_default().0];
    DATED.is_match(path)
        || FOLDER.is_match(path)
        || (!is_for_agents(path) && names.iter().any(|name| FILE.is_match(name)))
}

/// Whether the title calls it a plan or the like, or the lines below the title date it or retire it.
fn opens_as_record(text: &str) -> bool {
    static TITLE: LazyLock<Regex> = LazyLock::new(|| {
        let last = "plan|proposal|report|analysis|investigation|retrospective|post-?mortem\
            |(discovery|session|work|progress|development) log";
        // Further on in a title, an RFC is most often a standard that the project follows.
        let anywhere = r"\b(changelog|release notes|phase [0-9]+)\b|^# \[?rfc\b|\brfc\)?$";
        pattern(&format!(r"\b({last}) *($|[:(—-] )|{anywhere}"))
    });
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let dated = r"(date|created|written|generated)( on)?[*_ ]*:.*\b20[0-9]{2}\b";
        let retired = "(archived|deprecated|historical|legacy|obsolete|outdated)[*_:. ]+this +(doc|page|guide)";
        pattern(&format!("(?m)^[>*_ -]*({dated}|{retired})"))
    });
    let (frontmatter, opening) = head(text);
    let is_event = |line: &str| matches!(line.trim_end(), "type: episode" | "type: incident");
    let title = opening.lines().find(|line| line.starts_with("# ")).unwrap_or_default();
    frontmatter.lines().any(is_event) || TITLE.is_match(title.trim_end()) || DATE.is_match(opening)
}

/// The frontmatter, and the first lines below it up to any block of code.
fn head(text: &str) -> (&str, &str) {
    let fenced = text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    let (frontmatter, body) = fenced.unwrap_or(("", text));
    let end = body.match_indices('\n').nth(OPENING_LINES).map_or(body.len(), |(at, _)| at);
    (frontmatter, body[..end].split("```").next().unwrap_or_default())
}

/// The section of a decision record that says what was decided.
pub fn decision_section(text: &str) -> Option<Range<usize>> {
    static HEADING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^(#{1,4} )decision( outcome)?\s*$"));
    let found = HEADING.captures(text)?;
    let start = found.get_match().end();
    let next_heading = text[start..].find(&format!("\n{}", &found[1]));
    Some(start..next_heading.map_or(text.len(), |offset| start + offset))
}
