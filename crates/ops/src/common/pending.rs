//! Where a write puts judgments. A draft edits whole entries, with their pending judgments taken
//! in. Only at its end is each edit parted again, where that lets it merge with another branch's.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use strata_code::git::{Repo, program};
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::{Act, Entry};
use strata_core::pending::{self, ByEntry};
use strata_core::syntax::{self, MAX_ENTRY_BYTES};
use strata_core::text::paths::folder_of;

use crate::store::{Change, Project, TrunkStamps};
use crate::{Draft, View};

impl View {
    /// An entry's file with its pending judgments in it.
    pub fn with_pending(&self, path: &str, bytes: &[u8]) -> Result<Vec<u8>> {
        match self.pending_by_entry.get(path) {
            Some(judgments) => pending::take_in(path, bytes, judgments, &self.config),
            None => Ok(bytes.to_vec()),
        }
    }
}

impl Draft<'_> {
    /// Writes all pending judgments into their entries. On a branch that would bring back the
    /// conflicts that they are there to avoid.
    pub fn take_in_pending_on_trunk(&mut self) {
        let View { corpus, pending_by_entry, .. } = self.view();
        let has_some = |ix: &Ix| pending_by_entry.contains_key(&corpus[*ix].path);
        let entries: Vec<Ix> = corpus.own().filter(has_some).collect();
        if !entries.is_empty() && repo_off_trunk(&self.context.project).is_none() {
            self.edit_each(&entries, |_, _, _| Ok(()));
        }
    }
}

fn repo_off_trunk(project: &Project) -> Option<Repo> {
    Repo::find(&project.root).ok()?.filter(Repo::is_off_trunk)
}

/// Adds and removes the files of pending judgments, to go with the `changes` to entries. `earlier`
/// are those that were there before the write, and `view` is the store after it. Returns the
/// paths that it has added.
pub fn settle(
    changes: &mut BTreeMap<String, Change>,
    earlier: &ByEntry,
    view: &View,
) -> Result<Vec<String>> {
    let (project, config) = (view.project(), &view.config);
    let branch = LazyCell::new(|| repo_off_trunk(project));
    // Git would take a stamp that this branch added and removed for no change, and so keep the one
    // that the trunk got from a squash of it. It stays in the file, and the judgment answers it.
    let trunk_stamps = LazyCell::new(|| branch.clone().map(|repo| TrunkStamps::new(project, repo)));
    // An entry that was never committed is on no other branch.
    let head = LazyCell::new(|| branch.as_ref().and_then(|repo| repo.at(repo.head().ok()??).ok()));
    let is_shared = |path: &str| {
        let committed =
            || branch.as_ref()?.file(head.as_ref()?, &project.real_path(path).ok()?).ok()?;
        committed().is_some()
    };
    let may_be_judged = |entry: &Entry| {
        entry.log.last().is_some_and(|line| matches!(line.act, Act::Holds | Act::Flagged))
    };
    let judged: foldhash::HashSet<&str> = (view.corpus.own().map(|ix| &view.corpus[ix]))
        .filter(|entry| may_be_judged(entry))
        .map(|entry| entry.path.as_str())
        .collect();

    let (mut added, mut removed) = (Vec::new(), Vec::new());
    for Change { path, before, after, .. } in changes.values_mut() {
        let own = earlier.get(path.as_str()).map_or(&[][..], Vec::as_slice);
        if let (Some(old), Some(new)) = (&*before, &*after)
            && judged.contains(path.as_str())
            && is_shared(path)
        {
            let must_keep_stamp = || trunk_stamps.as_ref().is_some_and(|stamps| stamps.has(path));
            if let Some(parted) = pending::part(path, [old, new], own, must_keep_stamp, config) {
                *after = Some(parted.entry);
                added.extend(parted.judgment);
                continue;
            }
        }
        if !own.is_empty() {
            let entry = after.as_ref().map(|bytes| syntax::read(path, bytes, config));
            removed.extend(own.iter().filter(|it| entry.as_ref().is_none_or(|new| it.is_in(new))));
        }
    }

    let new_paths = added.iter().map(|(name, _)| project.pending_path(name)).collect();
    let removed = removed.into_iter().map(|judgment| (judgment.name.clone(), None));
    for (name, after) in added.into_iter().map(|(name, text)| (name, Some(text))).chain(removed) {
        let path = project.pending_path(&name);
        let before = project.read(&path, MAX_ENTRY_BYTES)?;
        changes.insert(path.clone(), Change::new(&path, before, after.map(String::into_bytes)));
    }
    Ok(new_paths)
}

/// Whoever judges an entry expects `git commit -a` to record that, and it would miss a new file.
/// Returns a note if Git could not be told of them.
pub fn stage(project: &Project, paths: &[String]) -> Option<String> {
    let (first, input) = (paths.first()?, paths.join("\0"));
    let add = ["--literal-pathspecs", "add", "--pathspec-from-file=-", "--pathspec-file-nul"];
    let staged = program::output(program::git(&project.root), &add, input.as_bytes());
    staged.err().map(|_| format!("`git add` {} before you commit", folder_of(first)))
}
