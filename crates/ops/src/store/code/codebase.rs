//! The project's files as anchors see them, whether in the working tree, the index or a commit.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use strata_code::git::{Checkout, ObjectId, Version, leads_to_any};
use strata_code::workdir::Stat;
use strata_code::workdir::ignore_rules::walk_unignored;
use strata_code::workdir::{Memo, key_of};
use strata_core::syntax::MAX_ENTRY_BYTES;

use crate::store::Project;
use crate::store::selection::Selection;

pub struct Codebase<'p> {
    pub(super) project: &'p Project,
    /// Where the project is read from Git.
    checkout: Option<Checkout>,
}

#[derive(Clone)]
pub struct CodeFile {
    pub path: String,
    identity: Identity,
}

/// What shows, without reading a file, that it has not changed.
#[derive(Clone, Copy)]
enum Identity {
    OnDisk(Stat),
    InGit(ObjectId),
}

impl<'p> Codebase<'p> {
    pub fn of(project: &'p Project) -> Self {
        let checkout = project.git_version.as_ref().map(|git| Checkout::new(git.repo(), project));
        Self { project, checkout }
    }

    /// Those of the keys of `wanted` that are regular files, in the order of their paths.
    pub fn files_at<T: Sync>(&self, wanted: &BTreeMap<&str, T>) -> Vec<CodeFile> {
        if self.project.git_version.is_none() {
            let paths: Vec<&str> = wanted.keys().copied().collect();
            return paths
                .par_iter()
                .with_min_len(64)
                .filter_map(|path| self.on_disk(path))
                .collect();
        }
        self.in_git("", &|path| leads_to_any(path, wanted))
    }

    /// The file at `base`, or the files in that folder at any depth, in the order of their paths.
    pub fn files_under(&self, base: &str) -> Vec<CodeFile> {
        let is_code = Self::code_test(self.project, base);
        if self.project.git_version.is_some() {
            return self.in_git(base, &is_code);
        }
        if let Some(file) = self.on_disk(base) {
            return vec![file];
        }
        let mut paths = Vec::new();
        // A folder that cannot be read holds no file that could be found.
        let _ = walk_unignored(self.project, &mut |found| {
            let full = found.path();
            let Ok(inner) = full.strip_prefix(&self.project.root) else { return false };
            let (Some(path), Ok(kind)) = (inner.to_str(), found.file_type()) else { return false };
            let path = path.replace('\\', "/");
            if !inner.starts_with(base) {
                return Path::new(base).starts_with(inner);
            }
            if kind.is_dir() {
                // Git keeps none of a submodule's files in the project's commits.
                return is_code(&path) && !full.join(".git").exists();
            }
            if kind.is_file() && is_code(&path) {
                paths.push(path);
            }
            false
        });
        paths.sort_unstable();
        paths.par_iter().with_min_len(64).filter_map(|path| self.on_disk(path)).collect()
    }

    /// Whether a path under `base` counts as code. What Strata keeps does not, or an anchor on a
    /// folder that holds the store would be changed by the very write that pins it.
    pub fn code_test(project: &'p Project, base: &str) -> impl Fn(&str) -> bool + use<'p> {
        let config = &project.config;
        let selection = Selection::new(config).ok();
        let is_above_store = !Path::new(base).starts_with(&config.store);
        move |path| {
            let is_in_store = is_above_store && Path::new(path).starts_with(&config.store);
            let is_entry = selection.as_ref().is_some_and(|selection| selection.is_entry(path));
            !is_in_store && !is_entry && path != config.briefing.path
        }
    }

    fn on_disk(&self, path: &str) -> Option<CodeFile> {
        let metadata = self.project.root.join(path).metadata().ok()?;
        let identity = Identity::OnDisk(Stat::of(&metadata));
        metadata.is_file().then(|| CodeFile { path: path.into(), identity })
    }

    fn in_git(&self, base: &str, is_wanted: &dyn Fn(&str) -> bool) -> Vec<CodeFile> {
        let Some(git) = &self.project.git_version else { return Vec::new() };
        let added = git.repo().changes_among(&Version::Empty, git.version(), base, is_wanted);
        let mut files = Vec::new();
        for change in added.unwrap_or_default() {
            if let Some(blob) = change.new {
                files.push(CodeFile { path: change.path, identity: Identity::InGit(blob) });
            }
        }
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// `None` where it cannot be read, or is larger than 4 MiB.
    pub fn read(&self, file: &CodeFile) -> Option<Vec<u8>> {
        let bytes = match file.identity {
            Identity::OnDisk(_) => self.project.read(&file.path, MAX_ENTRY_BYTES).ok()??,
            Identity::InGit(blob) => self.checkout.as_ref()?.bytes(&file.path, blob)?,
        };
        (bytes.len() <= MAX_ENTRY_BYTES).then_some(bytes)
    }

    pub fn read_path(&self, path: &str) -> Option<Vec<u8>> {
        self.read(self.files_at(&BTreeMap::from([(path, ())])).first()?)
    }

    /// The working tree and Git each have a cache, since a hook and an editor take turns.
    pub(super) fn memo(&self) -> Memo<'p> {
        Memo::open(self.project, if self.checkout.is_some() { "code-in-git" } else { "code" })
    }

    /// What `work` makes of a file's bytes. It runs only if the file or the `question` has changed
    /// since the last time that the file was read for this `purpose`.
    pub(super) fn learn<T: Serialize + DeserializeOwned>(
        &self,
        memo: &Memo<'_>,
        file: &CodeFile,
        purpose: &str,
        question: u64,
        work: impl FnOnce(&[u8]) -> T,
    ) -> Option<T> {
        let slot = key_of((purpose, &file.path));
        let inputs = match file.identity {
            Identity::OnDisk(stat) => key_of((question, stat.to_bytes())),
            Identity::InGit(blob) => key_of((question, blob.as_bytes())),
        };
        if let Some(answer) = memo.recall(slot, inputs) {
            return Some(answer);
        }
        let may_keep = match file.identity {
            Identity::OnDisk(stat) if stat.size > MAX_ENTRY_BYTES as u64 => return None,
            Identity::OnDisk(stat) => memo.can_trust(stat),
            Identity::InGit(_) => true,
        };
        let answer = work(&self.read(file)?);
        if may_keep {
            memo.remember(slot, inputs, &answer);
        }
        Some(answer)
    }
}
