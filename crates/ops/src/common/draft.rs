//! A write in the making: edits held in memory under the lock, swept, and committed as one.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::{Id, Key};
use strata_core::syntax::{self, Data, Editor};

use crate::common::{briefing_file, pending};
use crate::store::{Change, Lock, Project};
use crate::{Context, View};

/// The size limit for any file that a draft reads, whether or not it is an entry.
const MAX_FILE_BYTES: usize = 64 << 20;

/// Which entries get `needs_review: true` written into their files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stamping {
    /// Every entry in doubt. An edit can remove the cause of a flag, so the flag is saved first.
    All,
    /// Only the entries that this write puts in doubt. That is enough for a write that only adds
    /// entries.
    Own,
}

pub struct Draft<'c> {
    pub context: &'c Context,
    view: View,
    changes: BTreeMap<String, Change>,
    /// Entries' files changed since the view was last derived.
    unread: BTreeSet<String>,
    stamped: BTreeSet<Id>,
    skipped: BTreeMap<Id, Error>,
    notes: Vec<String>,
}

/// The result of a write, together with everything else that it changed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Written<T> {
    #[serde(flatten)]
    pub result: T,
    pub newly_flagged: Vec<Id>,
    pub stamped: Vec<Id>,
    /// Files that needed a stamp or an update, and could not be edited safely.
    pub skipped: Vec<Error>,
    /// What the user should know of how the request was carried out.
    pub notes: Vec<String>,
    pub changed: Vec<String>,
    pub dry_run: bool,
}

impl Context {
    /// Runs `work` under the lock, and writes all that it did or nothing.
    pub fn write<T>(
        &self,
        stamping: Stamping,
        work: impl FnOnce(&mut Draft<'_>) -> Result<T>,
    ) -> Result<Written<T>> {
        let lock = self.lock()?;
        let view = self.view_under_lock()?;
        let flagged_before: HashSet<_> =
            view.corpus.names(view.flags.flagged(&view.corpus)).into_iter().collect();
        let unswept_before: HashSet<_> =
            view.corpus.names(view.flags.unswept(&view.corpus)).into_iter().collect();
        let pending_before = view.pending_by_entry.clone();
        let mut draft = Draft {
            context: self,
            view,
            changes: BTreeMap::new(),
            unread: BTreeSet::new(),
            stamped: BTreeSet::new(),
            skipped: BTreeMap::new(),
            notes: Vec::new(),
        };
        if stamping == Stamping::All {
            draft.stamp(|_| true);
        }
        let result = work(&mut draft)?;
        draft.stamp(|id| stamping == Stamping::All || !unswept_before.contains(id));
        draft.tend_skills();
        draft.refresh();

        let Draft { view, mut changes, stamped, skipped, mut notes, .. } = draft;
        let judgments = pending::settle(&mut changes, &pending_before, &view)?;
        let changes = changes.into_values().filter(|change| change.before != change.after);
        let changed = self.commit_with_briefing(changes.collect(), &view, lock, &mut notes)?;
        if !self.dry_run {
            notes.extend(pending::stage(&self.project, &judgments));
        }
        let corpus = &view.corpus;
        let is_new = |ix: &Ix| {
            [&corpus[*ix].id]
                .into_iter()
                .chain(&corpus[*ix].former_ids)
                .all(|id| !flagged_before.contains(id))
        };
        Ok(Written {
            result,
            newly_flagged: corpus.names(view.by_id(view.flags.flagged(corpus).filter(is_new))),
            stamped: stamped
                .into_iter()
                .filter(|id| corpus.find(id).is_ok_and(|ix| corpus[ix].stamped))
                .collect(),
            skipped: skipped.into_values().collect(),
            notes,
            changed,
            dry_run: self.dry_run,
        })
    }

    /// Commits the changes, and in the same transaction what `view` now means for the briefing.
    /// Returns the paths that changed, but for a briefing that Git ignores.
    fn commit_with_briefing(
        &self,
        changes: Vec<Change>,
        view: &View,
        lock: Lock,
        notes: &mut Vec<String>,
    ) -> Result<Vec<String>> {
        let mut changed: Vec<_> = changes.iter().map(|change| change.path.clone()).collect();
        let rebuild =
            if changes.is_empty() { None } else { briefing_file::update(&self.project, view) };
        if let Some(rebuild) = rebuild.as_ref().filter(|_| self.project.config.briefing.commit) {
            changed.push(rebuild.briefing.path.clone());
        }
        if self.dry_run {
            return Ok(changed);
        }
        match rebuild {
            Some(rebuild) => {
                notes.extend(rebuild.note());
                rebuild.commit(&self.project, changes, &lock)?;
            }
            None => self.project.commit(&changes, &lock)?,
        }
        // Locks are taken from a project to the stores that it mounts, so this one must go first.
        drop(lock);
        if let Some(project) = &self.reached_from {
            notes.extend(self.with(Project::clone(project)).refresh_briefing());
        }
        Ok(changed)
    }
}

impl Draft<'_> {
    /// The store as of the last `refresh`.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Takes the edits so far into the view, at the cost of one pass over the store. The project's
    /// entries keep their `Ix` unless one was removed.
    pub fn refresh(&mut self) -> &View {
        if !self.unread.is_empty() {
            let config = &self.context.project.config;
            let read = |path: String| {
                let entry = self.changes[&path]
                    .after
                    .as_ref()
                    .map(|bytes| syntax::read(&path, bytes, config));
                (path, entry)
            };
            let mut changed: BTreeMap<String, _> =
                std::mem::take(&mut self.unread).into_par_iter().map(read).collect();
            for path in changed.keys() {
                let change = &self.changes[path];
                let body = syntax::body_of(change.after.as_deref().unwrap_or_default());
                self.view.drafted_bodies.insert(path.clone(), body);
            }
            self.view.revise(|entries| {
                entries.retain_mut(|entry| match changed.remove(entry.path.as_str()) {
                    None => true,
                    Some(None) => false,
                    Some(Some(edited)) => {
                        *entry = edited;
                        true
                    }
                });
                entries.extend(changed.into_values().flatten());
                self.context.project.complete(entries, self.context.today);
            });
        }
        &self.view
    }

    /// The project's entry that a user means. A mounted one cannot be changed from here.
    pub fn target(&self, typed: &str) -> Result<Ix> {
        let ix = self.view.corpus.lookup(typed)?;
        if self.view.corpus.is_own(ix) {
            return Ok(ix);
        }
        let scope = self.view.corpus.scope_name(ix);
        Err(Error::new(format!("`{typed}` belongs to the scope {scope}"))
            .help(format!("change it in that store, with `--scope {scope}`")))
    }

    /// A file as the draft has it.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match self.changes.get(path) {
            Some(change) => Ok(change.after.clone()),
            None => match self.context.project.read(path, MAX_FILE_BYTES)? {
                Some(bytes) if bytes.len() > MAX_FILE_BYTES => {
                    Err(Error::new(format!("{path}: left alone, because it is larger than 64 MiB")))
                }
                bytes => Ok(bytes),
            },
        }
    }

    /// Writes a file that is not an entry, or removes it given `None`.
    pub fn put(&mut self, path: &str, bytes: Option<Vec<u8>>) -> Result<()> {
        let before = self.read(path)?;
        self.record(Change::new(path, before, bytes));
        Ok(())
    }

    /// Writes or removes an entry's file, so that the next `refresh` reads it.
    pub fn put_entry(&mut self, path: &str, bytes: Option<Vec<u8>>) -> Result<()> {
        self.put(path, bytes)?;
        self.unread.insert(path.into());
        Ok(())
    }

    /// Moves an entry's file, with its mode.
    pub fn move_entry(&mut self, from: &str, to: &str) -> Result<()> {
        let whole = self.read(from)?.map(|bytes| self.view.with_pending(from, &bytes));
        self.put_entry(to, whole.transpose()?)?;
        self.changes.entry(to.into()).and_modify(|change| change.moved_from = Some(from.into()));
        self.put_entry(from, None)
    }

    pub fn edit(
        &mut self,
        ix: Ix,
        change: impl FnOnce(&mut Editor<'_>) -> Result<()>,
    ) -> Result<()> {
        let change = self.edited(ix, change)?;
        self.unread.insert(change.path.clone());
        self.record(change);
        Ok(())
    }

    /// Edits many entries in parallel. One that cannot be edited is reported, and stops nothing.
    /// Returns those that were edited.
    pub fn edit_each(
        &mut self,
        entries: &[Ix],
        change: impl Fn(&View, Ix, &mut Editor<'_>) -> Result<()> + Sync,
    ) -> Vec<Id> {
        let edits: Vec<_> = entries
            .par_iter()
            .map(|ix| self.edited(*ix, |editor| change(&self.view, *ix, editor)))
            .collect();
        let mut edited = Vec::new();
        for (ix, edit) in entries.iter().zip(edits) {
            let id = self.view.corpus.name(*ix);
            match edit {
                Ok(change) => {
                    self.unread.insert(change.path.clone());
                    self.record(change);
                    edited.push(id);
                }
                Err(error) => drop(self.skipped.insert(id, error)),
            }
        }
        edited
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Reports a file that is not an entry, and was left alone.
    pub fn skip(&mut self, why: Error) {
        self.skipped.insert(Id::new(&why.message), why);
    }

    fn edited(&self, ix: Ix, change: impl FnOnce(&mut Editor<'_>) -> Result<()>) -> Result<Change> {
        let path = self.view.corpus[ix].path.as_str();
        let before =
            self.read(path)?.ok_or_else(|| Error::new(format!("{path} is no longer there")))?;
        let whole = self.view.with_pending(path, &before)?;
        let mut editor = Editor::open(path, &whole, &self.context.project.config)?;
        change(&mut editor)?;
        Ok(Change::new(path, Some(before), Some(editor.finish()?)))
    }

    /// The first `before` is the one that the disk must still have.
    fn record(&mut self, change: Change) {
        match self.changes.get_mut(&change.path) {
            Some(earlier) => earlier.after = change.after,
            None => drop(self.changes.insert(change.path.clone(), change)),
        }
    }

    fn stamp(&mut self, is_wanted: impl Fn(&Id) -> bool) {
        let View { corpus, flags, .. } = self.refresh();
        let unswept: Vec<_> =
            flags.unswept(corpus).filter(|ix| is_wanted(&corpus[*ix].id)).collect();
        let stamped =
            self.edit_each(&unswept, |_, _, editor| editor.set(Key::NeedsReview, Data::True));
        self.stamped.extend(stamped);
    }
}
