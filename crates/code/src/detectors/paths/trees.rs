//! Drawings of folders. An entry's name is its path from the top of its drawing.
//!
//! A drawing seldom says where it starts, and may show the reader's project and not this one. So it
//! is laid over the folder that it fits best, and is passed over if it fits none well.

use std::ops::Range;

use strata_core::text::paths::{folders_above, has_ending, join};
use strata_core::text::place;

use super::reading::is_name;
use crate::codebase::Paths;
use crate::detectors::Presence;
use crate::engine::{Claim, Engine, is_foreign};
use crate::mentions::{Form, Mention, Usage, Word, wording};

const BRANCHES: [&str; 6] = ["├", "└", "┣", "┗", "|-", "`-"];
/// How the name of a folder starts if it stands for one of the reader's.
const READERS_OWN: [&str; 4] = ["your-", "your_", "my-", "my_"];
const MAX_DEPTH: usize = 20;
/// How many of a drawing's files, and how many namesakes of each, may suggest where it starts.
const MAX_CLUES: usize = 4;

pub fn entries_in((block, at): Word<'_>) -> Vec<Mention> {
    let mut entries = Vec::new();
    // Each open folder's column, and its path unless what is in it cannot be checked.
    let mut open: Vec<(usize, Option<String>)> = Vec::new();
    let (mut signs, mut has_branches, mut has_text) = (0, false, false);
    for line in block.lines().filter(|line| !line.trim_start().starts_with("```")) {
        let rest = line
            .trim_start_matches(|c: char| c.is_whitespace() || "│├└─┬┃┣┗━|`+\\-📁📂📄".contains(c));
        let Some(word) = rest.split_whitespace().next().filter(|it| !it.starts_with('#')) else {
            continue;
        };
        let (lead, remark) = (&line[..line.len() - rest.len()], &rest[word.len()..]);
        let column = lead.chars().count();
        open.truncate(open.partition_point(|(outer, _)| *outer < column).min(MAX_DEPTH));

        let is_branch = BRANCHES.iter().any(|branch| lead.contains(branch));
        signs += usize::from(is_branch || word.ends_with('/'));
        // Without a branch before it, a word that is followed by another is a command.
        let is_alone = is_branch
            || word.ends_with('/')
            || !remark.trim_start().starts_with(char::is_alphanumeric);
        has_branches |= is_branch;
        has_text |= !is_alone;
        let name = word.trim_start_matches("./").trim_matches('/');
        let is_checked = is_alone
            && name.split('/').all(is_name)
            && !READERS_OWN.iter().any(|start| name.starts_with(start))
            && !wording::is_past_or_planned(remark)
            && !wording::is_made_later("", remark);
        let folder = open.last().map_or(Some(""), |(_, path)| path.as_deref());
        let path = match folder.filter(|_| is_checked) {
            Some(folder) => Some(join(folder, name).unwrap_or_default()),
            // A caption, or a command such as `tree`, may stand above the entries.
            None if open.is_empty() && !is_branch && !word.contains('/') => Some(String::new()),
            None => None,
        };
        if let Some(path) = path.as_ref().filter(|path| !path.is_empty()) {
            let Range { start, end } = place(block, word);
            let entry = Mention::new(path, at + start..at + end);
            entries.push(Mention { usage: Usage::Relative, form: Form::Drawn(at), ..entry });
        }
        open.push((column, path));
    }
    // Names that are merely indented, among other text, are more often a sample of some output.
    if signs >= 2 && (has_branches || !has_text) { entries } else { Vec::new() }
}

/// A way to lay a drawing over the repository.
pub struct Placing<'a> {
    folder: &'a str,
    /// The drawing's root, where that is only a name for `folder`, such as the project's own.
    root: Option<&'a str>,
}

impl<'a> Placing<'a> {
    /// `None` for a drawing that is not of this repository.
    pub fn of(engine: &'a Engine<'a>, claim: &Claim<'a>) -> Option<Self> {
        let entries = claim.document.mentions.iter().filter(|it| it.form == claim.mention.form);
        let names: Vec<&str> = entries.map(|entry| entry.name.as_str()).collect();
        let is_inside =
            |name: &&str| name.strip_prefix(names[0]).is_some_and(|it| it.starts_with('/'));
        let root = names[1..].iter().all(is_inside).then_some(names[0]);
        let mut placings = Vec::new();
        for folder in folders_above(&claim.document.path) {
            placings.extend([Self { folder, root: None }, Self { folder, root }]);
        }
        if let Some(whole) =
            placings.iter().position(|it| it.fit(&names, &engine.today) == names.len())
        {
            return Some(placings.swap_remove(whole));
        }

        let clues = names.iter().filter(|name| name.contains('/') && name.contains('.'));
        for name in clues.take(MAX_CLUES) {
            let namesakes = engine.ever().files_ending_in(name).filter(|file| !is_foreign(file));
            for file in namesakes.filter(|file| has_ending(file, name)).take(MAX_CLUES) {
                placings.push(Self { folder: &file[..file.len() - name.len()], root: None });
            }
        }
        // The first of several that fit as well is the nearest.
        let fits = |it: &Self| (it.fit(&names, engine.ever()), it.fit(&names, &engine.today));
        let best = placings.into_iter().rev().max_by_key(fits)?;
        let known = best.fit(&names, engine.ever());
        (known >= 3 && 4 * known >= 3 * names.len()).then_some(best)
    }

    fn fit(&self, names: &[&str], files: &Paths<'_>) -> usize {
        names.iter().filter(|name| files.contains(&self.path_of(name))).count()
    }

    pub fn path_of(&self, name: &str) -> String {
        let inside = self.root.and_then(|root| name.strip_prefix(root)).unwrap_or(name);
        join(self.folder, inside).unwrap_or_default()
    }
}

/// For the entries of one drawing. Of a folder that is gone, only the folder itself is absent.
pub fn look_for<'a>(
    engine: &'a Engine<'a>,
    entries: &[Claim<'a>],
    is_excused: &dyn Fn(&str) -> bool,
) -> Vec<Presence<'a>> {
    let Some(placing) = Placing::of(engine, &entries[0]) else {
        return vec![Presence::Excused; entries.len()];
    };
    let mut last_gone: Option<String> = None;
    let look_for = |entry: &Claim<'a>| {
        let path = placing.path_of(entry.name());
        if let Some(file) = engine.today.find(&path) {
            return Presence::In(file);
        }
        let is_told = last_gone.as_ref().is_some_and(|folder| path.starts_with(folder));
        if is_told || !engine.ever().contains(&path) || is_excused(&path) {
            return Presence::Excused;
        }
        last_gone = Some(path + "/");
        Presence::Absent
    };
    entries.iter().map(look_for).collect()
}
