//! How strongly one commit touches each term.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use strata_core::syntax::text_of;
use strata_core::text::is_one_of;
use strata_core::text::paths::{extension, file_name};

use super::terms::{Term, is_literal, terms};
use crate::codebase::{Content, File};
use crate::detectors::symbols::shapes::is_test;
use crate::engine::{is_document, is_foreign};
use crate::git::Unread;
use crate::history::{Edit, History};

/// The commit leaves fewer lines with the term than it found.
const REMOVED: f32 = 1.0;
/// The term was on a line that changed, and is still there, as is the name beside a new value.
const KEPT: f32 = 0.5;
const ADDED: f32 = 0.25;
/// On top of those, for a term of the commit's subject.
const IN_SUBJECT: f32 = 0.4;
/// The least weight of a term of a name that the commit may have ended, however much else it changed.
const DOUBTED: f32 = 1.0;
/// A factor for strings, settings and paths, since those are what users see and documents repeat.
const VISIBLE: f32 = 1.4;

const SETTINGS: &str = "cfg, ini, json, properties, toml, xml, yaml, yml";
const MADE_BY_TOOLS: &str = "csv, diff, jsonl, lock, lockfile, log, map, patch, snap, sum, svg";
/// In bytes. Nobody wrote a larger file or a longer line by hand.
const MAX_FILE: usize = 1 << 20;
const MAX_LINE: usize = 1_000;

pub struct Change<'a> {
    pub commit: usize,
    edits: Vec<Edit<'a>>,
    pub terms: HashMap<Term, Touch>,
}

pub struct Touch {
    pub weight: f32,
    /// The place of the edit that gave it that weight. `None` if only the subject has the term.
    edit: Option<usize>,
}

/// What the changed lines of one file do with a term.
#[derive(Default)]
struct Tally {
    removed: i32,
    added: i32,
    is_visible: bool,
}

impl<'a> Change<'a> {
    /// From the edits of one commit. `None` if they change nothing that a document could describe.
    pub fn of(history: &History<'_>, mut edits: Vec<Edit<'a>>) -> Option<Self> {
        edits.retain(|edit| can_be_described(edit.path));
        let commit = edits.first()?.commit;
        let before: HashSet<Content> = edits.iter().filter_map(|edit| edit.old).collect();
        let after: HashSet<Content> = edits.iter().filter_map(|edit| edit.new).collect();
        let is_only_moved = |edit: &Edit<'_>| {
            edit.old.xor(edit.new).is_some_and(|it| before.contains(&it) && after.contains(&it))
        };
        let files: Vec<_> =
            edits.par_iter().map(|edit| tally(history, edit, is_only_moved(edit))).collect();

        let mut lost: HashMap<Term, i32> = HashMap::default();
        for (term, tally) in files.iter().flat_map(|(tallies, _)| tallies) {
            *lost.entry(*term).or_default() += tally.removed - tally.added;
        }
        let mut touches: HashMap<Term, Touch> = HashMap::default();
        for (place, (tallies, lines)) in files.iter().enumerate() {
            // The more lines change, the more terms are shared by chance.
            let focus = 1.0 / (1.0 + 0.3 * (*lines as f32).ln_1p());
            for (term, tally) in tallies {
                let weight = match tally.removed {
                    0 => ADDED,
                    removed if removed > tally.added && lost[term] > 0 => REMOVED,
                    _ => KEPT,
                };
                // A value's words count already, and a moved file does what it did. So each of those
                // says something only where it is gone.
                if weight != REMOVED && (is_literal(*term) || is_only_moved(&edits[place])) {
                    continue;
                }
                let weight = weight * focus * if tally.is_visible { VISIBLE } else { 1.0 };
                if touches.get(term).is_none_or(|known| known.weight < weight) {
                    touches.insert(*term, Touch { weight, edit: Some(place) });
                }
            }
        }

        let described =
            history.id(commit).and_then(|id| history.codebase.repo()?.describe(id).ok());
        for term in described.iter().flat_map(|commit| terms(&commit.subject)) {
            touches.entry(term).or_insert(Touch { weight: 0.0, edit: None }).weight += IN_SUBJECT;
        }
        Some(Self { commit, edits, terms: touches })
    }

    /// Makes it likely that the passages with a name are suspected.
    pub fn cast_doubt_on(&mut self, name: &str) {
        for term in terms(name) {
            if let Some(touch) = self.terms.get_mut(&term) {
                touch.weight = touch.weight.max(DOUBTED);
            }
        }
    }

    pub fn edit_with(&self, term: Term) -> Option<Edit<'a>> {
        Some(self.edits[self.terms.get(&term)?.edit?])
    }
}

fn can_be_described(path: &str) -> bool {
    let is_made_by_a_tool = extension(path).is_some_and(|it| is_one_of(it, MADE_BY_TOOLS))
        || file_name(path).contains("-lock.");
    !(is_made_by_a_tool || is_document(path) || is_test(path) || is_foreign(path))
}

/// The terms of an edit, and how many lines it changed.
fn tally(
    history: &History<'_>,
    edit: &Edit<'_>,
    is_only_moved: bool,
) -> (HashMap<Term, Tally>, usize) {
    let mut tallies: HashMap<Term, Tally> = HashMap::default();
    let mut count = |text: &str, copies_added: i32, is_visible: bool| {
        let strings = text.split(['"', '\'']).skip(1).step_by(2).filter(|_| !is_visible);
        for term in strings.flat_map(terms) {
            tallies.entry(term).or_default().is_visible = true;
        }
        for term in terms(text) {
            let tally = tallies.entry(term).or_default();
            tally.added += copies_added.max(0);
            tally.removed -= copies_added.min(0);
            tally.is_visible |= is_visible || is_literal(term);
        }
    };
    let read = |content: Option<Content>| {
        handwritten(history, edit.path, content.filter(|_| !is_only_moved))
    };
    let Some((old, new)) = read(edit.old).zip(read(edit.new)) else { return Default::default() };
    if edit.old.xor(edit.new).is_some() {
        count(edit.path, if edit.new.is_some() { 1 } else { -1 }, true);
    }

    let mut lines = 0;
    let is_setting = extension(edit.path).is_some_and(|it| is_one_of(it, SETTINGS));
    for (line, copies_added) in changed_lines(&text_of(&old), &text_of(&new)) {
        count(line, copies_added, is_setting);
        lines += copies_added.unsigned_abs() as usize;
    }
    tallies.retain(|_, tally| tally.removed + tally.added > 0);
    (tallies, lines)
}

/// One side of an edit, which is empty if there is no file.
fn handwritten(history: &History<'_>, path: &str, content: Option<Content>) -> Option<Vec<u8>> {
    let Some(content) = content else { return Some(Vec::new()) };
    let read = history.codebase.read(&File::new(path, content));
    if read == Err(Unread::OutOfReach) && matches!(content, Content::InGit(_)) {
        history.note_unfetched();
    }
    read.ok().filter(|bytes| bytes.len() <= MAX_FILE && memchr::memchr(0, bytes).is_none())
}

/// Each line with the number of copies that it gained, which is negative if it lost some. A line that
/// was only moved or indented has not changed.
fn changed_lines<'t>(old: &'t str, new: &'t str) -> HashMap<&'t str, i32> {
    let mut gained: HashMap<&str, i32> = HashMap::default();
    for (text, step) in [(old, -1), (new, 1)] {
        for line in text.lines().filter(|line| line.len() <= MAX_LINE) {
            *gained.entry(line.trim_ascii()).or_default() += step;
        }
    }
    gained.retain(|_, copies| *copies != 0);
    gained
}
