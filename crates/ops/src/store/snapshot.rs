//! The entries of a store at one moment, and the working tree as such a snapshot.

use std::sync::Arc;

use rayon::prelude::*;
use strata_code::workdir::read_with_stat;
use strata_code::workdir::{Cache, Stat};
use strata_core::error::{Error, Result};
use strata_core::model::Entry;
use strata_core::pending::Pending;
use strata_core::syntax::{self, MAX_ENTRY_BYTES};

use super::Project;
use super::entry_cache::{self, Encoded};
use super::following::Watches;
use super::walk::{self, Found, Listed};

pub struct Snapshot {
    /// Sorted by path.
    pub entries: Vec<Entry>,
    /// The judgments that are kept in files of their own. They have not been applied to `entries`.
    pub pending: Vec<Arc<Pending>>,
    /// Links that were not followed and judgments that are damaged, or the store's folder if it is not there.
    pub unreachable: Vec<String>,
    /// The version of the project that they were read from.
    pub project: Arc<Project>,
}

impl Project {
    /// The bytes of one of the store's files, from where the entries come from.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        if let Some(git_version) = &self.git_version {
            return git_version.bytes(path);
        }
        self.read(path, MAX_ENTRY_BYTES)?
            .or_else(|| self.read_not_checked_out(path))
            .ok_or_else(|| Error::new(format!("{path} is no longer there")))
    }

    /// Reads the entries of the working tree. The caller must hold a lock, so as not to see half of
    /// a change.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let _span = tracing::debug_span!("read entries", root = ?self.root).entered();
        if let Some(git_version) = &self.git_version {
            return git_version.snapshot(self);
        }
        Ok(self.read_working_tree(None)?.0)
    }

    /// The working tree's snapshot, and the `stat` of each entry's file if that could be read.
    pub(super) fn read_working_tree(
        &self,
        watches: Option<&Watches>,
    ) -> Result<(Snapshot, Vec<Option<Stat>>)> {
        let cache = self.cache(entry_cache::NAME);
        let (listed, cached) = rayon::join(
            || walk::list(self, watches),
            || cache.as_ref().and_then(Cache::read).unwrap_or_default(),
        );
        let mut listed = listed?;
        let unreachable = listed.extract_if(.., |file| matches!(file.found, Found::Unreachable));
        let mut unreachable: Vec<String> = unreachable.map(|file| file.path.into()).collect();

        let recalled = entry_cache::recall(&cached, &listed);
        tracing::debug!(files = listed.len(), rewrites_cache = recalled.is_worth_rewriting);
        let writer = cache.filter(|_| recalled.is_worth_rewriting).and_then(Cache::start_writing);
        let entry_of = |(Listed { path, found }, encoded): (Listed, Option<Encoded<'_>>)| match (
            encoded.and_then(Encoded::decode),
            found,
        ) {
            (Some(entry), Found::File(stat)) => (Some(stat), Entry { path, ..entry }),
            (_, found) => self.read_entry(&path, found),
        };
        let (stats, entries): (Vec<_>, Vec<_>) =
            listed.into_par_iter().zip(recalled.entries).map(entry_of).unzip();
        if let Some(writer) = writer {
            entry_cache::write(writer, &stats, &entries);
        }
        let pending_folder = self.root.join(self.pending_folder());
        if let Some(watches) = watches.filter(|_| pending_folder.is_dir()) {
            watches.add_folder(&self.pending_folder(), &pending_folder);
        }
        let (pending, damaged) = self.pending_judgments();
        unreachable.extend(damaged);
        Ok((Snapshot { entries, pending, unreachable, project: Arc::new(self.clone()) }, stats))
    }

    /// A file that cannot be read still becomes an entry, with a fault. It gets no `stat`, so it is
    /// not cached, because the cause may pass. Nor does one that was saved since it was listed.
    pub(super) fn read_entry(&self, path: &str, found: Found) -> (Option<Stat>, Entry) {
        let cause = match found {
            Found::File(stat) => {
                match read_with_stat(&self.root.join(path), MAX_ENTRY_BYTES, stat.size as usize) {
                    Ok((bytes, after)) => {
                        let entry = syntax::read(path, &bytes, &self.config);
                        return ((after == stat).then_some(stat), entry);
                    }
                    Err(cause) => cause.to_string(),
                }
            }
            Found::NotCheckedOut(Some(bytes)) => {
                return (None, syntax::read(path, &bytes, &self.config));
            }
            Found::NotCheckedOut(None) => "it is neither checked out nor fetched".into(),
            Found::Unreadable(cause) => cause,
            Found::Unreachable => "it is out of reach".into(),
        };
        let problem = format!("it cannot be read: {cause}");
        (None, syntax::unreadable(path, &problem, "check its name and permissions"))
    }
}
