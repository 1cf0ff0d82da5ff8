//! How a codebase came to be: each change to each file, and the old versions that those hold.
//!
//! Commits go by their age: 1 is the newest, and 0 stands for all that is not committed. Nothing is
//! read until it is asked for.

pub mod certainty;
mod facts;
mod likeness;
mod log;
mod renames;

use std::hash::Hash;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use strata_core::error::{Error, Result};
use strata_core::model::Date;
use strata_core::syntax::text_of;

use self::log::{Log, Logged, MAX_COMMITS};
pub use self::renames::{Likeness, PathAndBytes};
use crate::codebase::{Codebase, Content, File};
use crate::git::{ObjectId, Unread, Version};
use crate::workdir::{Memo, key_of};

pub const UNCOMMITTED: usize = 0;

pub struct History<'c> {
    pub codebase: &'c Codebase,
    committed: OnceLock<Committed>,
    uncommitted: OnceLock<Vec<Change>>,
    memo: OnceLock<Memo>,
    sides: renames::SidesByCommit,
    /// Whether a version was needed that this clone lacks.
    lacks_some_versions: AtomicBool,
}

/// One commit's change to one file.
#[derive(Clone, Copy)]
pub struct Edit<'h> {
    pub commit: usize,
    pub path: &'h str,
    pub old: Option<Content>,
    pub new: Option<Content>,
}

pub(crate) struct Change {
    pub path: String,
    pub old: Option<Content>,
    pub new: Option<Content>,
}

impl Change {
    fn edit(&self) -> Edit<'_> {
        Edit { commit: UNCOMMITTED, path: &self.path, old: self.old, new: self.new }
    }
}

/// The part of the log that leads to the tip.
#[derive(Default)]
struct Committed {
    log: Log,
    /// From the top of the repository to the codebase.
    prefix: String,
    /// The place of each commit in the log, the newest first.
    by_age: Vec<u32>,
    /// For each path of the log, the age and the place of each edit to it, the newest first.
    by_path: Vec<Vec<(u32, u32)>>,
    /// A hash of where a shallow clone ends, on which every fact depends.
    ends: u64,
    problem: Option<Error>,
}

impl Committed {
    fn read(codebase: &Codebase) -> Result<Self> {
        let (Some(repo), Some(tip)) = (codebase.repo(), codebase.tip()) else {
            return Ok(Self::default());
        };
        let (log, tip) = Log::up_to(tip, repo, &codebase.workdir)?;
        let mut leads_to_tip = vec![false; tip + 1];
        leads_to_tip[tip] = true;
        let mut by_age = Vec::new();
        for place in (0..=tip).rev() {
            if leads_to_tip[place] {
                by_age.push(place as u32);
                log.commits[place].parents.iter().for_each(|it| leads_to_tip[*it as usize] = true);
            }
        }
        // Ties go by hash, so that the order in which commits were cached makes no difference.
        by_age.sort_by(|a, b| {
            let [a, b] = [*a as usize, *b as usize];
            let by_time = log.commits[b].time.cmp(&log.commits[a].time);
            by_time.then_with(|| log.commit_id(a).cmp(&log.commit_id(b)))
        });
        let mut by_path = vec![Vec::new(); log.paths.len()];
        for (age, place) in (1..).zip(&by_age) {
            for edit in log.commits[*place as usize].edits.clone() {
                by_path[log.edit_paths[edit as usize] as usize].push((age, edit));
            }
        }
        Ok(Self {
            log,
            prefix: repo.prefix().into(),
            by_age,
            by_path,
            ends: key_of(repo.shallow_ends()),
            problem: None,
        })
    }

    fn commit(&self, age: usize) -> Option<&Logged> {
        Some(&self.log.commits[*self.by_age.get(age.checked_sub(1)?)? as usize])
    }

    fn edit(&self, age: u32, edit: u32) -> Option<Edit<'_>> {
        let path = &self.log.paths[self.log.edit_paths[edit as usize] as usize];
        let [old, new] = self.log.blobs(edit as usize).map(|blob| blob.map(Content::InGit));
        old.or(new)?;
        Some(Edit { commit: age as usize, path: path.strip_prefix(&self.prefix)?, old, new })
    }

    /// Each path that starts in some way, in order, with its edits.
    fn starting_with(&self, start: &str) -> impl Iterator<Item = (&str, &[(u32, u32)])> + use<'_> {
        let (start, paths) = ([&self.prefix, start].concat(), &self.log.paths);
        let first = self.log.sorted_paths.partition_point(|place| *paths[*place as usize] < *start);
        let places = self.log.sorted_paths[first..].iter().map(|place| *place as usize);
        let places = places.take_while(move |place| paths[*place].starts_with(&start));
        places.map(|place| (&paths[place][self.prefix.len()..], &self.by_path[place][..]))
    }
}

impl<'c> History<'c> {
    pub fn of(codebase: &'c Codebase) -> Self {
        Self {
            codebase,
            committed: OnceLock::new(),
            uncommitted: OnceLock::new(),
            memo: OnceLock::new(),
            sides: Default::default(),
            lacks_some_versions: false.into(),
        }
    }

    /// Empty where Git cannot give it, which `check` then reports.
    fn committed(&self) -> &Committed {
        let failed = |problem| Committed { problem: Some(problem), ..Committed::default() };
        self.committed.get_or_init(|| Committed::read(self.codebase).unwrap_or_else(failed))
    }

    /// Reads the commits now, and fails if that cannot be done.
    pub fn check(&self) -> Result<()> {
        self.committed().problem.clone().map_or(Ok(()), Err)
    }

    /// The first call lists the files on all cores, so it may not be made from a parallel task.
    fn uncommitted(&self) -> &[Change] {
        self.uncommitted.get_or_init(|| self.codebase.uncommitted())
    }

    pub fn uncommitted_edit_to(&self, path: &str) -> Option<Edit<'_>> {
        let changes = self.uncommitted();
        Some(
            changes[changes.binary_search_by(|change| change.path.as_str().cmp(path)).ok()?].edit(),
        )
    }

    /// The commits' changes to one file, the newest first.
    pub fn committed_edits_to(&self, path: &str) -> impl Iterator<Item = Edit<'_>> + use<'_> {
        let committed = self.committed();
        let found = committed.starting_with(path).next().filter(|(found, _)| *found == path);
        found
            .into_iter()
            .flat_map(|(_, edits)| edits)
            .filter_map(|(age, edit)| committed.edit(*age, *edit))
    }

    /// The same, after any change that is not committed.
    pub fn edits_to<'h>(&'h self, path: &'h str) -> impl Iterator<Item = Edit<'h>> {
        // The commits are read only if the caller goes on to them.
        let committed = [path].into_iter().flat_map(|path| self.committed_edits_to(path));
        self.uncommitted_edit_to(path).into_iter().chain(committed)
    }

    pub fn edits_in(&self, commit: usize) -> Vec<Edit<'_>> {
        if commit == UNCOMMITTED {
            return self.uncommitted().iter().map(Change::edit).collect();
        }
        let committed = self.committed();
        let edits = committed.commit(commit).into_iter().flat_map(|logged| logged.edits.clone());
        edits.filter_map(|edit| committed.edit(commit as u32, edit)).collect()
    }

    /// Each path in a folder that some commit has had as a file. The folder "" holds them all.
    pub fn paths_under(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let paths = self.committed().starting_with(&start);
        paths.filter(|(_, edits)| !edits.is_empty()).map(|(path, _)| path)
    }

    /// The last edit that took something out of a file. `thing` says what `has_it` looks for. A merge
    /// counts only if no other commit did it, since it also shows what the branch did.
    pub fn last_removal(
        &self,
        path: &str,
        thing: impl Hash,
        has_it: impl Fn(&File) -> bool,
    ) -> Option<Edit<'_>> {
        let has_it =
            |content: Option<Content>| content.is_some_and(|it| has_it(&File::new(path, it)));
        let removes_it = |edit: &Edit<'_>| has_it(edit.old) && !has_it(edit.new);
        if let Some(edit) = self.uncommitted_edit_to(path).filter(removes_it) {
            return Some(edit);
        }
        let mut edits: Vec<Edit<'_>> = self.committed_edits_to(path).collect();
        edits.reverse();
        let place = self.fact_of_edits(
            &edits,
            ("removal", path, thing),
            |known: &mut Option<usize>, seen| {
                let last = |in_merges: bool| {
                    let places = known.iter().copied().chain(seen..edits.len()).rev();
                    let mut places =
                        places.filter(|at| self.is_merge(edits[*at].commit) == in_merges);
                    places.find(|at| *at < seen || removes_it(&edits[*at]))
                };
                *known = last(false).or_else(|| last(true));
                false
            },
        );
        Some(edits[place?])
    }

    /// What whoever made a commit had before them: its own files, and then those of its first parent.
    pub fn versions_at(&self, commit: usize) -> Vec<Version> {
        let Some(repo) = self.codebase.repo() else { return Vec::new() };
        let ids = match self.id(commit) {
            Some(id) => [Some(id), repo.parents(id).ok().and_then(|all| all.first().copied())],
            None => [None, self.codebase.tip()],
        };
        ids.into_iter().filter_map(|id| repo.at(id?).ok()).collect()
    }

    /// Whether one of `versions_at` a commit has a file or a folder at a path.
    pub fn had(&self, commit: usize, path: &str) -> bool {
        let has_it = |version: &Version| {
            self.codebase.repo().is_some_and(|repo| repo.has_path(version, path))
        };
        self.fact(commit, ("had", path), || self.versions_at(commit).iter().any(has_it))
    }

    /// `None` for what is not committed.
    pub fn id(&self, commit: usize) -> Option<ObjectId> {
        let newer_commits = commit.checked_sub(1)?;
        let committed = self.committed();
        Some(committed.log.commit_id(*committed.by_age.get(newer_commits)? as usize))
    }

    pub fn day(&self, commit: usize) -> Option<Date> {
        self.committed().commit(commit)?.authored
    }

    pub fn is_merge(&self, commit: usize) -> bool {
        commit != UNCOMMITTED
            && self.committed().commit(commit).is_some_and(|it| it.parents.len() > 1)
    }

    /// Whether the history starts with this commit, or all that is known of it does.
    pub fn is_first(&self, commit: usize) -> bool {
        self.committed().commit(commit).is_some_and(|logged| logged.parents.is_empty())
    }

    pub fn commits(&self) -> usize {
        self.committed().by_age.len()
    }

    /// Whether there are older commits than those that were read.
    pub fn is_too_long(&self) -> bool {
        self.commits() >= MAX_COMMITS
    }

    pub fn lacks_some_versions(&self) -> bool {
        self.lacks_some_versions.load(Relaxed)
    }

    pub(crate) fn note_unfetched(&self) {
        self.lacks_some_versions.store(true, Relaxed);
    }

    /// Empty for a file that is absent, too large, or not in this clone.
    pub fn bytes(&self, path: &str, content: Option<Content>) -> Vec<u8> {
        let read = content.map(|content| self.codebase.read(&File::new(path, content)));
        if read == Some(Err(Unread::OutOfReach)) {
            self.note_unfetched();
        }
        read.and_then(Result::ok).unwrap_or_default()
    }

    pub fn text(&self, path: &str, content: Option<Content>) -> String {
        text_of(&self.bytes(path, content)).into_owned()
    }
}
