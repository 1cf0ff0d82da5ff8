//! A project as a commit or the index has it, read with no checkout.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;
use strata_code::git::{Change, ObjectId, Repo, Version};
use strata_code::workdir::Stat;
use strata_core::error::{Error, Result};
use strata_core::model::{CONFIG_FILE, Config, Entry};
use strata_core::syntax::{self, MAX_ENTRY_BYTES};

use super::selection::Selection;
use super::{Project, Snapshot};

/// A project's repository, from which its versions are read. It remembers the entries parsed so
/// far, because most are the same from one commit to the next.
#[derive(Clone)]
pub struct GitSource {
    root: PathBuf,
    pub repo: Repo,
    parsed: Arc<Mutex<Parsed>>,
}

#[derive(Default)]
struct Parsed {
    /// The config that they were read with.
    config_text: Option<String>,
    entries: EntriesByFile,
}

/// A file's path and content.
type GitFile = (String, ObjectId);
/// The entries are boxed, since a table of whole ones is slow to fill and to search.
type EntriesByFile = HashMap<GitFile, Box<Entry>>;

impl Drop for Parsed {
    /// Nobody need wait while the entries are freed.
    fn drop(&mut self) {
        let entries = std::mem::take(&mut self.entries);
        rayon::spawn(|| drop(entries));
    }
}

/// The commit or the index that a project is read from, when that is not the working tree.
#[derive(Clone)]
pub struct GitVersion {
    source: GitSource,
    pub(super) version: Version,
    pub commit: Option<ObjectId>,
    /// The entries' files, once a snapshot has listed them. It is quicker to search than Git's trees.
    listed: Arc<[GitFile]>,
}

impl GitSource {
    /// Finds the repository of the project at or above `dir`. Even if no project is checked out
    /// there, its commits may have one.
    pub fn find(dir: &Path) -> Result<Self> {
        let root = match Project::root_above(dir) {
            Ok(root) => root,
            Err(error) => Repo::find(dir)?.ok_or(error)?.top().to_owned(),
        };
        Ok(Self { repo: Repo::open(&root)?, root, parsed: Arc::default() })
    }

    pub fn at_commit(&self, commit: ObjectId) -> Result<Project> {
        self.at(self.repo.at(commit)?, Some(commit))
    }

    /// Reads an older commit, to compare a newer project with it. If the commit's own settings
    /// cannot be read, the newer project's are used.
    pub fn baseline(&self, commit: ObjectId, newer: &Project) -> Result<Project> {
        let git_version = Some(self.git_version(self.repo.at(commit)?, Some(commit)));
        Ok(self.at_commit(commit).unwrap_or_else(|_| Project { git_version, ..newer.clone() }))
    }

    /// A version with no `strata.toml` is read with the one on disk.
    pub fn at(&self, version: Version, commit: Option<ObjectId>) -> Result<Project> {
        let git_version = self.git_version(version, commit);
        let mut project = match git_version.read(CONFIG_FILE, MAX_ENTRY_BYTES)? {
            Some(bytes) => Project::with_config(&self.root, syntax::text_of(&bytes).into_owned())?,
            None => Project::find(&self.root)?,
        };
        // Git keeps a linked store's files under the folder that the link leads to.
        if let Ok(store) = project.real_path(&project.config.store) {
            project.config.store = store;
        }
        Ok(Project { git_version: Some(git_version), ..project })
    }

    fn git_version(&self, version: Version, commit: Option<ObjectId>) -> GitVersion {
        GitVersion { source: self.clone(), version, commit, listed: Arc::default() }
    }

    /// Takes entries from the working tree's cache, for the files that Git knows to be checked out
    /// unchanged.
    fn checked_out(&self, config_text: &str) -> Option<EntriesByFile> {
        let project = Project::open(&self.root).ok()?;
        let is_alike = project.config_text.lines().eq(config_text.lines());
        let index = self.repo.index().ok().filter(|_| is_alike)?;
        let (Snapshot { entries, .. }, stats) = project.read_working_tree(None).ok()?;
        let blob_of = self.repo.checked_out(&index);
        // Entries with faults are left out, because the position of a fault would be wrong if
        // checking out had changed the line endings.
        let clean = entries.into_par_iter().zip(stats).filter(|(entry, _)| entry.faults.is_empty());
        let keyed = |(entry, stat): (Entry, Option<Stat>)| {
            Some(((entry.path.to_string(), blob_of(&entry.path, stat?)?), Box::new(entry)))
        };
        Some(clean.filter_map(keyed).collect())
    }
}

impl GitVersion {
    /// The entries' files, sorted by path.
    pub fn listing(&self, project: &Project) -> Result<Vec<GitFile>> {
        let selection = Selection::new(&project.config)?;
        let files = self.source.repo.files(&self.version, &project.config.store)?;
        Ok(files.into_par_iter().filter(|(path, _)| selection.is_entry(path)).collect())
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.source.repo.file(&self.version, path).is_ok_and(|blob| blob.is_some())
    }

    pub(super) fn names_in(&self, folder: &str) -> Result<Vec<String>> {
        self.source.repo.names_in(&self.version, folder)
    }

    /// `None` where there is no such file, or it is larger than `limit`.
    pub(super) fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let repo = &self.source.repo;
        repo.file(&self.version, path)?.map_or(Ok(None), |blob| repo.blob(blob, limit))
    }

    pub(super) fn snapshot(&self, project: &Project) -> Result<Snapshot> {
        let listing = self.listing(project)?;
        let mut parsed = self.source.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        if parsed.config_text.as_ref() != Some(&project.config_text) {
            parsed.entries = self.source.checked_out(&project.config_text).unwrap_or_default();
            parsed.config_text = Some(project.config_text.clone());
        }
        let unread: Vec<_> =
            listing.iter().filter(|file| !parsed.entries.contains_key(file)).cloned().collect();
        let read = |(path, blob): GitFile| {
            let entry = read_entry(&self.source.repo, &path, blob, &project.config)?;
            Ok(((path, blob), Box::new(entry)))
        };
        parsed.entries.extend(unread.into_par_iter().map(read).collect::<Result<Vec<_>>>()?);
        let known = &parsed.entries;
        let entries = listing.par_iter().map(|file| Entry::clone(&known[file])).collect();
        let git_version = Some(Self { listed: listing.into(), ..self.clone() });
        let project = Arc::new(Project { git_version, ..project.clone() });
        let (pending, unreachable) = project.pending_judgments();
        Ok(Snapshot { entries, pending, unreachable, project })
    }

    pub(super) fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        let repo = &self.source.repo;
        let id = match self.listed.binary_search_by(|(listed, _)| listed.as_str().cmp(path)) {
            Ok(at) => Some(self.listed[at].1),
            Err(_) => repo.file(&self.version, path)?,
        };
        let id = id.ok_or_else(|| Error::new(format!("Git has no file {path} here")))?;
        repo.blob(id, MAX_ENTRY_BYTES)?
            .ok_or_else(|| Error::new(format!("{path} is larger than 4 MiB")))
    }
}

pub fn read_entry(repo: &Repo, path: &str, blob: ObjectId, config: &Config) -> Result<Entry> {
    let bytes = repo.blob(blob, MAX_ENTRY_BYTES)?;
    Ok(bytes.map_or_else(|| syntax::oversized(path), |bytes| syntax::read(path, &bytes, config)))
}

impl Project {
    /// Whether changing these files can change what the entries say.
    pub fn is_touched_by(&self, changes: &[Change]) -> Result<bool> {
        let selection = Selection::new(&self.config)?;
        Ok(changes.iter().any(|change| {
            change.path == CONFIG_FILE
                || selection.is_entry(&change.path)
                || selection.is_keys_file(&change.path)
                || self.is_pending_path(&change.path)
        }))
    }
}
