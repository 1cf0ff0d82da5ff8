//! The store as a server keeps it between calls. Each call first catches up with what has changed,
//! and so gets the very view that a new process would.

use std::sync::Arc;
use std::time::{Instant, SystemTime};

use strata_code::anchor::UnchangedFiles;
use strata_core::error::Result;
use strata_core::model::{Config, DateSource, Entry, Links};
use strata_core::search::Index;

use super::search::Searcher;
use crate::store::{ChangedFile, Follower, Project};
use crate::{Context, View};

/// The system does not report a write through a memory map, or through a hard link that was made
/// since the store was read. So a store of up to this many entries has every file checked each time.
const SMALL_STORE: usize = 200;
/// A larger one is checked so often that this takes one part in so many of the server's time.
const TIME_BETWEEN_CHECKS: u32 = 100;

#[derive(Default)]
pub struct RunningStore {
    kept: Option<Kept>,
}

struct Kept {
    view: View,
    /// In the order of the view's scopes.
    scopes: Vec<FollowedScope>,
    index: Option<Arc<Index>>,
    is_index_behind: bool,
    next_full_check: Instant,
}

struct FollowedScope {
    project: Project,
    follower: Option<Follower>,
    code: UnchangedFiles,
}

impl RunningStore {
    pub fn view(&mut self, context: &Context) -> Result<&View> {
        Ok(&self.caught_up(context)?.view)
    }

    pub fn searcher<'a>(&'a mut self, context: &'a Context) -> Result<Searcher<'a>> {
        let Kept { view, index, is_index_behind, .. } = self.caught_up(context)?;
        let searcher = match index.take() {
            Some(index) if !*is_index_behind => Searcher { context, view, index },
            Some(old) => {
                Searcher::with(context, view, Arc::into_inner(old).map(Index::into_cached))
            }
            None => Searcher::new(context, view),
        };
        (*index, *is_index_behind) = (Some(searcher.index.clone()), false);
        Ok(searcher)
    }

    fn caught_up(&mut self, context: &Context) -> Result<&mut Kept> {
        let _lock = context.project.lock_for_reading()?;
        let started = SystemTime::now();
        // It is taken out, so that an error cannot leave behind a view that has missed a change.
        let mut old = self.kept.take();
        let is_caught_up = old.as_mut().is_some_and(|kept| kept.catch_up(context).is_some());
        let mut kept = match old {
            Some(kept) if is_caught_up => kept,
            old => Kept::read(context, old.and_then(|kept| kept.index))?,
        };
        for (scope, fates) in kept.scopes.iter_mut().zip(&kept.view.fates) {
            if scope.follower.is_some() {
                scope.code.note(&scope.project, fates, started);
            }
        }
        Ok(self.kept.insert(kept))
    }
}

impl Kept {
    /// An index is keyed by content, so an `older_index` still serves for all that is unchanged.
    fn read(context: &Context, older_index: Option<Arc<Index>>) -> Result<Self> {
        let (mut scopes, started) = (Vec::new(), Instant::now());
        let mut read = |project: &Project| {
            let (snapshot, follower) = project.followed_snapshot()?;
            let code = UnchangedFiles::default();
            scopes.push(FollowedScope { project: project.clone(), follower, code });
            Ok(snapshot)
        };
        let view = context.view_with_mounts(read(&context.project)?, &mut read)?;
        let mut next_full_check = started;
        if view.corpus.len() > SMALL_STORE {
            next_full_check += started.elapsed() * TIME_BETWEEN_CHECKS;
        }
        Ok(Self { view, scopes, index: older_index, is_index_behind: true, next_full_check })
    }

    /// `None` means that the store must be read again.
    fn catch_up(&mut self, context: &Context) -> Option<()> {
        if Instant::now() >= self.next_full_check {
            return None;
        }
        let reach = context.reach();
        let is_same_day = self.view.corpus.today() == context.today;
        if !is_same_day || !self.view.corpus.scope_names().eq(reach.names()) {
            return None;
        }
        let (own, mounted) = self.scopes.split_first()?;
        let changed = own.follower.as_ref()?.changes(&context.project)?;
        let shared = reach.shared.iter().filter_map(|(_, project)| project.as_ref().ok());
        for (scope, project) in mounted.iter().zip(shared) {
            let _lock = project.lock_for_reading().ok()?;
            if !scope.follower.as_ref()?.changes(project)?.is_empty() {
                return None;
            }
        }

        let mut has_code_changed = false;
        for (scope, fates) in self.scopes.iter_mut().zip(&mut self.view.fates) {
            has_code_changed |= scope.code.forget_changed(&scope.project, fates);
        }
        self.view.forget_gone_names();
        if !changed.is_empty() {
            if !entries_stand_alone(&self.view.config) {
                return None;
            }
            self.view.revise(|entries| changed.into_iter().for_each(|file| replace(entries, file)));
            self.is_index_behind = true;
        } else if has_code_changed {
            self.view.derive_flags();
        }
        Some(())
    }
}

/// Whether each entry comes from its own file alone. An adopted note may take its dates from history,
/// and its id from the names of other files.
fn entries_stand_alone(config: &Config) -> bool {
    config.notes.links == Links::Ids && !config.takes_dates_from(DateSource::Git)
}

/// `entries` are sorted by path, and stay so.
fn replace(entries: &mut Vec<Entry>, ChangedFile { path, entry }: ChangedFile) {
    match (entries.binary_search_by(|known| known.path.cmp(&path)), entry) {
        (Ok(at), Some(entry)) => entries[at] = entry,
        (Ok(at), None) => drop(entries.remove(at)),
        (Err(at), Some(entry)) => entries.insert(at, entry),
        (Err(_), None) => {}
    }
}
