//! Tells an agent's own changes from all others: what was not committed when it began, and what a
//! pull or a checkout brought.
//!
//! The reflog says which commits it made. Those, and the working tree, may also hold work that was
//! lying there, so a `Baseline` keeps a hash of each line that such a file had.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strata_code::codebase::Content;
use strata_code::detectors::folded;
use strata_code::engine::is_document;
use strata_code::git::{ObjectId, Repo};
use strata_code::history::{Edit, History, UNCOMMITTED};
use strata_code::mentions::Mention;
use strata_code::workdir::{Stat, Workdir, key_of};
use strata_core::error::Result;
use strata_core::search::words::terms;
use strata_core::syntax::text_of;
use strata_core::text::paths::folders_above;

use super::staged::{last_part, words};
use super::{Evidence, Suspect};

/// Past these, a file that lay there counts as the agent's own once it changes at all.
const MAX_FILES_READ: usize = 500;
const MAX_BYTES_READ: usize = 4 << 20;

/// The working tree as the agent found it.
#[derive(Serialize, Deserialize)]
pub struct Baseline {
    head: Option<String>,
    last_move: String,
    dirty: BTreeMap<String, Dirty>,
}

#[derive(Serialize, Deserialize)]
struct Dirty {
    /// `None` for a file that was deleted.
    stat: Option<Stat>,
    lines: Option<Vec<u32>>,
}

#[derive(Default)]
pub(super) struct OwnChanges {
    pub commits: HashSet<ObjectId>,
    own: Share,
    others: Share,
}

/// One party's share of some edits.
#[derive(Default)]
struct Share {
    /// The files that it added or deleted.
    files: HashSet<String>,
    /// The lines that it added or removed.
    lines: HashSet<u32>,
    lost_words: HashSet<String>,
    added_words: HashSet<String>,
}

fn hash(line: &str) -> u32 {
    key_of(line.trim()) as u32
}

impl Baseline {
    /// With no file marked yet as someone else's.
    pub fn at_head(repo: &Repo) -> Result<Self> {
        let head = repo.head()?.map(|head| head.to_string());
        Ok(Self { head, last_move: repo.last_move(), dirty: BTreeMap::new() })
    }

    /// Marks all that some files now have as someone else's.
    pub fn disown(&mut self, top: &Workdir, paths: impl IntoIterator<Item = String>) {
        let mut bytes_left = MAX_BYTES_READ;
        for (nth, path) in paths.into_iter().enumerate() {
            let stat = top.stat(&path);
            let size = stat.map_or(0, |stat| stat.size as usize);
            let mut lines = None;
            if nth < MAX_FILES_READ
                && size <= bytes_left
                && let Ok(bytes) = top.read(&path, size)
            {
                bytes_left -= size;
                lines = Some(text_of(&bytes.unwrap_or_default()).lines().map(hash).collect());
            }
            self.dirty.insert(path, Dirty { stat, lines });
        }
    }

    /// A test that costs no more than `git status`.
    pub fn is_unchanged(&self, top: &Workdir, repo: &Repo) -> Result<bool> {
        let is_same_head = repo.head()?.map(|head| head.to_string()) == self.head;
        Ok(is_same_head && repo.dirty_paths()?.iter().all(|path| self.is_untouched(top, path)))
    }

    fn is_untouched(&self, top: &Workdir, path: &str) -> bool {
        self.dirty.get(path).is_some_and(|dirty| dirty.stat == top.stat(path))
    }

    pub(super) fn own_changes(&self, history: &History<'_>) -> Result<OwnChanges> {
        let Some(repo) = history.codebase.repo() else { return Ok(OwnChanges::default()) };
        let head = self.head.as_ref().and_then(|head| head.parse().ok());
        let made = repo.made_since(&self.last_move, head)?;
        let is_own =
            |commit: &usize| history.id(*commit).is_none_or(|id| made.commits.contains(&id));
        let commits = (UNCOMMITTED..=history.commits()).filter(is_own).take(made.commits.len() + 1);
        let edits: Vec<Edit<'_>> = commits.flat_map(|commit| history.edits_in(commit)).collect();

        let older = head.filter(|_| made.may_repeat_older_ones).and_then(|head| repo.at(head).ok());
        let split = |edit: &Edit<'_>| {
            let (top, path) = (&history.codebase.workdir, edit.path);
            let in_untracked_folder = edit.old.is_none()
                && folders_above(path).any(|folder| self.dirty.contains_key(&format!("{folder}/")));
            let found = match (self.dirty.get(path), &older) {
                _ if self.is_untouched(top, path) || in_untracked_folder => Found::Finished,
                (Some(Dirty { stat, lines: Some(lines) }), _) => {
                    Found::With { existed: stat.is_some(), lines: lines.iter().copied().collect() }
                }
                (None, Some(older)) => {
                    let blob = repo.file(older, path).ok().flatten();
                    let text = history.text(path, blob.map(Content::InGit));
                    Found::With { existed: blob.is_some(), lines: text.lines().map(hash).collect() }
                }
                _ => Found::Clean,
            };
            shares(history, edit, &found)
        };
        let mut changes = OwnChanges::default();
        for [own, others] in edits.par_iter().map(split).collect::<Vec<_>>() {
            changes.own.add(own);
            changes.others.add(others);
        }
        Ok(OwnChanges { commits: made.commits, ..changes })
    }
}

/// How much of an edit had been made when the agent came to the file.
enum Found {
    Clean,
    With { existed: bool, lines: HashSet<u32> },
    Finished,
}

/// The agent's share of an edit, and then the others'.
fn shares(history: &History<'_>, edit: &Edit<'_>, found: &Found) -> [Share; 2] {
    let [old, new] = [edit.old, edit.new].map(|content| history.text(edit.path, content));
    let [old_lines, new_lines] =
        [&old, &new].map(|text| HashSet::from_iter(text.lines().map(hash)));
    // It removed a line only if that was still there, and added one only if that was not there yet.
    let is_own = |line: &str, is_removed: bool| match found {
        Found::Clean => true,
        Found::With { lines, .. } => lines.contains(&hash(line)) == is_removed,
        Found::Finished => false,
    };
    let owns_the_file = match found {
        Found::Clean => true,
        Found::With { existed, .. } => *existed == edit.old.is_some(),
        Found::Finished => false,
    };
    [true, false].map(|is_agent| {
        let removed = old.lines().filter(|line| !new_lines.contains(&hash(line)));
        let removed = removed.filter(|line| is_own(line, true) == is_agent);
        let added = new.lines().filter(|line| !old_lines.contains(&hash(line)));
        let added = added.filter(|line| is_own(line, false) == is_agent);
        let mut share = Share {
            files: HashSet::default(),
            lines: removed.clone().chain(added.clone()).map(hash).collect(),
            lost_words: removed.clone().flat_map(words).collect(),
            added_words: added.filter(|_| edit.old.is_some()).flat_map(words).collect(),
        };
        // A link names a heading in one word.
        share.lost_words.extend(removed.filter(|line| line.starts_with('#')).map(folded));
        if edit.old.xor(edit.new).is_some() && owns_the_file == is_agent {
            share.files.insert(edit.path.into());
        }
        // An edit to a record may end it, and others cite it by its name.
        let is_record_edited = is_document(edit.path) && !share.lines.is_empty();
        if is_record_edited || edit.new.is_none() && !share.files.is_empty() {
            share.lost_words.extend(words(edit.path));
        }
        share
    })
}

impl Share {
    fn add(&mut self, other: Self) {
        self.files.extend(other.files);
        self.lines.extend(other.lines);
        self.lost_words.extend(other.lost_words);
        self.added_words.extend(other.added_words);
    }

    fn is_empty(&self) -> bool {
        self.files.is_empty() && self.lines.is_empty()
    }

    /// How much of a name it took away, and then how much it wrote. A line that is only added may
    /// end something too, as one that asks for a newer toolchain does.
    fn weight_on(&self, mention: &Mention) -> (usize, usize) {
        let added = words(&mention.name).filter(|word| self.added_words.contains(word));
        let lost = words(last_part(&mention.name)).filter(|word| self.lost_words.contains(word));
        (lost.count(), added.count())
    }
}

impl OwnChanges {
    pub fn is_empty(&self) -> bool {
        self.own.is_empty()
    }

    /// Whether the same commits, or the working tree, have others' changes too.
    pub fn is_mixed(&self) -> bool {
        !self.others.is_empty()
    }

    /// Whether the agent did more to a name than others did, or moved the document that has it.
    pub fn bears_on(&self, document: &str, mention: &Mention) -> bool {
        let own = self.own.weight_on(mention);
        own > (0, 0) && own >= self.others.weight_on(mention) || self.own.files.contains(document)
    }

    /// Leaves a suspect only the lines that the agent changed. Returns whether it has more of its
    /// words in common with those than with the others'.
    pub fn narrow(&self, suspect: &mut Suspect) -> bool {
        let is_in = |share: &Share, line: &str| {
            line.strip_prefix(['-', '+']).is_some_and(|line| share.lines.contains(&hash(line)))
        };
        let is_foreign = |line: &str| is_in(&self.others, line) && !is_in(&self.own, line);
        let (mut own, mut others) = (String::new(), String::new());
        suspect.evidence.retain_mut(|Evidence { path, diff }| {
            let (foreign, kept): (Vec<_>, Vec<_>) = diff.lines().partition(|line| is_foreign(line));
            let mut changed =
                Vec::from_iter(kept.iter().copied().filter(|it| is_in(&self.own, it)));
            changed.extend(self.own.files.get(path).map(String::as_str));
            let is_own = !changed.is_empty();
            own.extend(changed.into_iter().flat_map(|line| [line, "\n"]));
            let file = self.others.files.get(path).map(String::as_str);
            others.extend(foreign.into_iter().chain(file).flat_map(|line| [line, "\n"]));
            *diff = kept.join("\n");
            is_own
        });
        let said = terms(&suspect.text);
        let shared = |text: &str| terms(text).iter().filter(|term| said.contains(term)).count();
        !suspect.evidence.is_empty() && (others.is_empty() || shared(&own) > shared(&others))
    }
}
