//! Which files a version has. In the working tree those are the ones that Git tracks, checked out or
//! not, and the ones that it would if they were added.

use std::collections::BTreeMap;
use std::fs::FileType;
use std::path::{MAIN_SEPARATOR, Path};

use foldhash::HashMap;
use rayon::prelude::*;
use strata_core::text::paths::{folders_above, is_within};

use super::{Codebase, Content, File, Origin};
use crate::git::{ObjectId, Version, leads_to_any};
use crate::history::Change;
use crate::workdir::Stat;
use crate::workdir::ignore_rules::walk_unignored;

impl Codebase {
    /// Those of the keys of `wanted` that are files, in the order of their paths.
    pub fn files_at<T: Sync>(&self, wanted: &BTreeMap<&str, T>) -> Vec<File> {
        if !self.is_working_tree() {
            return self.tracked("", &|path| leads_to_any(path, wanted));
        }
        let paths: Vec<&str> = wanted.keys().copied().collect();
        let find = |path: &&str| self.on_disk(path, Origin::Other).or_else(|| self.left_out(path));
        self.spelled_right(paths.par_iter().with_min_len(64).filter_map(find).collect())
    }

    /// Every file, in the order of their paths.
    pub fn all_files(&self) -> &[File] {
        self.all_files.get_or_init(|| self.files_under(""))
    }

    /// One of `all_files`.
    pub fn listed(&self, path: &str) -> Option<&File> {
        let files = self.all_files();
        Some(&files[files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?])
    }

    /// The file at `base`, or the files in that folder at any depth, in the order of their paths.
    pub fn files_under(&self, base: &str) -> Vec<File> {
        let _span = tracing::debug_span!("list files").entered();
        let tracked = || self.tracked(base, &|path| self.counts_as_code(base, path));
        if !self.is_working_tree() {
            return tracked();
        }
        if let Some(file) = self.on_disk(base, Origin::Other) {
            return self.spelled_right(vec![file]);
        }
        let (walked, tracked) = rayon::join(|| self.walk(base), tracked);
        let found = |path: &String| self.on_disk(path, Origin::Walked);
        let mut files: Vec<File> = walked.par_iter().with_min_len(64).filter_map(found).collect();
        for file in tracked.into_iter().filter(|file| walked.binary_search(&file.path).is_err()) {
            match self.on_disk(&file.path, Origin::Ignored) {
                Some(ignored) => files.push(ignored),
                None if self.is_left_out(&file.path) => files.push(file),
                None => {}
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// The files under `base` that Git does not ignore, in order.
    fn walk(&self, base: &str) -> Vec<String> {
        let root = self.workdir.root.as_os_str().len();
        let inner = |full: &Path| {
            let path = str::from_utf8(&full.as_os_str().as_encoded_bytes()[root..]).ok()?;
            Some(path.trim_start_matches(MAIN_SEPARATOR).replace(MAIN_SEPARATOR, "/"))
        };
        let is_wanted = |full: &Path, kind: FileType| match inner(full) {
            Some(path) if is_within(&path, base) => {
                // Git keeps none of a submodule's files in the project's commits.
                self.counts_as_code(base, &path) && !(kind.is_dir() && full.join(".git").exists())
            }
            Some(path) => is_within(base, &path),
            None => false,
        };
        // A folder that cannot be read holds no file that could be found.
        let found = walk_unignored(&self.workdir, &is_wanted).into_iter().flatten();
        let files = found.filter(|(_, kind)| kind.is_file()).filter_map(|(full, _)| inner(&full));
        let mut paths: Vec<String> = files.filter(|path| is_within(path, base)).collect();
        paths.sort_unstable();
        paths
    }

    fn on_disk(&self, path: &str, origin: Origin) -> Option<File> {
        let metadata = self.workdir.root.join(path).metadata().ok()?;
        let content = Content::OnDisk(Stat::of(&metadata));
        metadata.is_file().then(|| File { path: path.into(), content, origin })
    }

    fn tracked(&self, base: &str, is_wanted: &dyn Fn(&str) -> bool) -> Vec<File> {
        let Some((repo, version)) = self.in_git() else { return Vec::new() };
        let mut files = Vec::new();
        for change in
            repo.changes_among(&Version::Empty, version, base, is_wanted).unwrap_or_default()
        {
            files.extend(change.new.map(|blob| File::new(change.path, Content::InGit(blob))));
        }
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        files
    }

    fn is_left_out(&self, path: &str) -> bool {
        self.in_git().is_some_and(|(repo, index)| repo.is_left_out(index, path))
    }

    /// A file that a sparse checkout leaves out, as the index has it.
    fn left_out(&self, path: &str) -> Option<File> {
        let (repo, index) = self.in_git().filter(|_| self.workdir.may_be_sparse())?;
        let blob = repo.file(index, path).ok()??;
        self.is_left_out(path).then(|| File::new(path, Content::InGit(blob)))
    }

    /// The symbolic links that Git tracks and that lead nowhere on disk, each with its target.
    pub fn dangling_links(&self) -> Vec<(String, String)> {
        let Some((repo, index)) = self.in_git().filter(|_| self.is_working_tree()) else {
            return Vec::new();
        };
        let with_target = |path: String| {
            let link = self.workdir.root.join(&path);
            let target = link.read_link().ok().filter(|_| !link.exists())?;
            Some((path, target.to_str()?.replace('\\', "/")))
        };
        repo.staged_links(index).into_iter().filter_map(with_target).collect()
    }

    /// Whether a path is in a submodule that cannot be looked into, so that its absence proves nothing.
    pub fn is_out_of_sight(&self, path: &str) -> bool {
        let is_checked_out = || {
            let mut folders = folders_above(path).chain([path]).filter(|folder| !folder.is_empty());
            self.is_working_tree()
                && folders.any(|it| self.workdir.root.join(it).join(".git").exists())
        };
        self.is_in_submodule(path) && !is_checked_out()
    }

    pub fn is_in_submodule(&self, path: &str) -> bool {
        self.in_git().is_some_and(|(repo, version)| repo.submodule_at(version, path).is_some())
    }

    /// Whether Git has anything else at or under a path than a commit had. That can be told even of
    /// what cannot be read.
    pub fn differs_from(&self, commit: ObjectId, path: &str) -> bool {
        let Some((repo, now)) = self.in_git() else { return true };
        let Ok(then) = repo.at(commit) else { return true };
        repo.submodule_at(&then, path) != repo.submodule_at(now, path)
            || !repo.changes(&then, now, path).is_ok_and(|changes| changes.is_empty())
    }

    /// How this version differs from the commit that it comes from.
    pub(crate) fn uncommitted(&self) -> Vec<Change> {
        let Some((repo, version)) = self.in_git() else { return Vec::new() };
        let committed = self.tip().and_then(|tip| repo.at(tip).ok()).unwrap_or(Version::Empty);
        let is_code = |path: &str| self.counts_as_code("", path);
        let before =
            repo.changes_among(&Version::Empty, &committed, "", &is_code).unwrap_or_default();
        let mut before: HashMap<String, Content> =
            before.into_iter().filter_map(|it| Some((it.path, Content::InGit(it.new?)))).collect();

        let (blob_of, mut changes) = (repo.checked_out(version), Vec::new());
        for file in self.all_files() {
            let new = match file.content {
                Content::OnDisk(stat) => {
                    blob_of(&file.path, stat).map_or(file.content, Content::InGit)
                }
                in_git => in_git,
            };
            let old = before.remove(&file.path);
            if old != Some(new) {
                changes.push(Change { path: file.path.clone(), old, new: Some(new) });
            }
        }
        changes.extend(before.into_iter().map(|(path, old)| Change {
            path,
            old: Some(old),
            new: None,
        }));
        changes.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        changes
    }
}
