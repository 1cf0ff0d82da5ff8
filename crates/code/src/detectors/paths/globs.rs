//! The patterns in an agent's rule that say which files it is for. A rule whose patterns match
//! nothing is never loaded.

use globset::GlobBuilder;
use strata_core::text::paths::{extension, folders_above};
use strata_core::text::place;

use super::moves;
use crate::codebase::Paths;
use crate::detectors::{Became, Ending, Presence};
use crate::engine::{Claim, Engine, is_for_agents};
use crate::mentions::{Form, Mention, Usage, Word};

/// Those of Claude Code, Cursor and Windsurf, Copilot, and Kiro.
const KEYS: [&str; 4] = ["paths", "globs", "applyTo", "fileMatchPattern"];
/// How many of the files that a pattern has matched are looked for in the commit that wrote it.
const FILES_TRIED: usize = 50;

/// Cursor's frontmatter is not YAML, since a bare `*` may start a value. So it is read by lines.
pub fn globs_in((frontmatter, at): Word<'_>) -> Vec<Mention> {
    let (mut mentions, mut is_under_key) = (Vec::new(), false);
    for line in frontmatter.lines() {
        let values = match line.split_once(':').filter(|_| line.starts_with(char::is_alphabetic)) {
            Some((key, values)) => {
                is_under_key = KEYS.contains(&key);
                values
            }
            None => line.trim_start_matches([' ', '-']),
        };
        let mut braces = 0;
        let is_separator = |c: char| {
            braces += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && braces == 0
        };
        let values = values.split(" #").next().unwrap_or_default().trim();
        let values = values.strip_prefix('[').map_or(values, |list| list.trim_end_matches(']'));
        for glob in values.split(is_separator).map(|it| it.trim_matches([' ', '"', '\''])) {
            if is_under_key && !glob.is_empty() && !glob.starts_with(['!', '#']) {
                let start = at + place(frontmatter, glob).start;
                let mention =
                    Mention::new(glob.trim_start_matches("./"), start..start + glob.len());
                mentions.push(Mention { usage: Usage::Relative, form: Form::Glob, ..mention });
            }
        }
    }
    mentions
}

/// The start of a pattern up to the last slash before any wildcard.
pub fn fixed_folder(glob: &str) -> &str {
    let fixed = glob.split(['*', '?', '{', '[']).next().unwrap_or_default();
    &glob[..fixed.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The files that a pattern matches from any folder above its rule, at most `limit` of them.
fn matches<'a>(glob: &str, rule: &str, files: &Paths<'a>, limit: usize) -> Vec<&'a str> {
    let anywhere = if glob.contains('/') { "" } else { "**/" };
    let whole = format!("{anywhere}{}{{,/**}}", glob.trim_matches('/').trim_end_matches("/**"));
    let built = GlobBuilder::new(&whole).literal_separator(true).empty_alternates(true).build();
    let Ok(matcher) = built.map(|glob| glob.compile_matcher()) else { return Vec::new() };
    let mut found = Vec::new();
    for folder in folders_above(rule) {
        let base = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let near =
            files.starting_with(&[&base, fixed_folder(glob.trim_start_matches('/'))].concat());
        let matching = near.iter().filter(|file| matcher.is_match(&file[base.len()..]));
        found.extend(matching.take(limit - found.len()));
    }
    found
}

pub fn look_for<'a>(engine: &'a Engine<'a>, claim: &Claim<'a>) -> Presence<'a> {
    let rule = &claim.document.path;
    if !is_for_agents(rule) && extension(rule) != Some("mdc") {
        return Presence::Excused;
    }
    let first_match = |glob: &str| matches(glob, rule, &engine.today, 1).pop();
    // A rule for a language lists all of its extensions, whichever the project uses today.
    let is_for_a_language = |glob: &str| glob.trim_start_matches("**/").starts_with("*.");
    let of_its_language = || {
        let globs = claim.document.mentions.iter().filter(|it| it.form == Form::Glob);
        let mut others = globs.filter(|it| is_for_a_language(&it.name));
        is_for_a_language(claim.name()).then(|| others.find_map(|it| first_match(&it.name)))?
    };
    first_match(claim.name()).or_else(of_its_language).map_or(Presence::Absent, Presence::In)
}

pub fn fate(engine: &Engine<'_>, claim: &Claim<'_>) -> Option<Ending> {
    let (glob, rule, history) = (claim.name(), &claim.document.path, engine.history);
    let matched = matches(glob, rule, engine.ever(), usize::MAX);
    let mut sample = matched.iter().step_by(matched.len().div_ceil(FILES_TRIED).max(1));
    sample.find(|file| history.had(claim.written, file))?;
    let commit = matched
        .iter()
        .filter_map(|file| history.edits_to(file).next())
        .map(|it| it.commit)
        .min()?;

    let folder = fixed_folder(glob).trim_end_matches('/');
    let in_new_folder = |new: &str| {
        let new = format!("{new}{}", &glob[folder.len()..]);
        (!matches(&new, rule, &engine.today, 1).is_empty()).then_some(new)
    };
    let of_folder = moves::follow(engine, claim, folder.to_owned(), &|_| false);
    let outcome = match of_folder.map(|it| it.outcome) {
        // Any other character might need quotes in YAML.
        Some(Became::Renamed { now, .. })
            if now.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) =>
        {
            in_new_folder(&now).map(|now| Became::Renamed { spelling: Some(now.clone()), now })
        }
        Some(Became::Renamed { now, .. } | Became::PerhapsRenamed(now)) => {
            in_new_folder(&now).map(Became::PerhapsRenamed)
        }
        _ => None,
    };
    Some(Ending { target: glob.into(), commit, outcome: outcome.unwrap_or(Became::Gone) })
}
