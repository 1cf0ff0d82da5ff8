//! Which files a backup holds: what Git tracks or does not ignore, and the whole store even so.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use strata_code::git::program::{git, output};
use strata_code::workdir::ignore_rules::walk_unignored;
use strata_core::error::{Error, Result};
use strata_core::model::CONFIG_FILE;

use super::Scratch;
use crate::store::Project;

const SUBMODULE_MODE: &str = "160000";

#[derive(Default)]
pub struct Contents {
    /// The top of the working tree, or the project if it has no repository.
    top: PathBuf,
    on_disk: BTreeSet<PathBuf>,
    /// The index lines of files that a sparse checkout leaves out. Without these, a restore would
    /// show the files as deleted.
    not_checked_out: Vec<String>,
    empty_folders: BTreeSet<PathBuf>,
}

impl Contents {
    pub fn of(project: &Project, archives: &Path) -> Result<Self> {
        let (root, store) = (&project.root, project.locate(&project.config.store)?);
        let top = project.repository.as_ref().map_or(root, |(top, _)| top);
        let mut contents = Self { top: top.clone(), ..Self::default() };
        contents.on_disk.insert(root.join(CONFIG_FILE));
        for found in walk_unignored(project, &|path, _| path != archives) {
            contents.add(found.map_err(|cause| Error::io("back up", root, cause))?.0);
        }
        if store != *root && store.exists() {
            contents.add_whole_folder(&store, archives)?;
        }
        if project.repository.is_some() {
            contents.add_tracked()?;
        }
        Ok(contents)
    }

    pub fn count(&self) -> usize {
        self.on_disk.len() + self.not_checked_out.len()
    }

    pub fn empty_folders(&self) -> Vec<String> {
        self.empty_folders.iter().map(|path| self.inner(path).to_string_lossy().into()).collect()
    }

    /// Fills the index of `scratch`.
    pub fn add_to(&self, scratch: &Scratch<'_>) -> Result<()> {
        let lines: String = self.not_checked_out.iter().flat_map(|line| [line, "\0"]).collect();
        scratch.run(&["update-index", "-z", "--index-info"], &lines)?;
        let mut git = scratch.git();
        git.arg("-C").arg(&self.top);
        git.env("GIT_DIR", scratch.git_dir()).env("GIT_WORK_TREE", &self.top);
        let paths = self.on_disk.iter().map(|path| self.inner(path).as_encoded_bytes());
        let list = paths.flat_map(|path| [path, b"\0"]).collect::<Vec<_>>().concat();
        let update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
        output(git, &update, &list).map(drop)
    }

    fn inner<'p>(&self, path: &'p Path) -> &'p OsStr {
        path.strip_prefix(&self.top).unwrap_or(path).as_os_str()
    }

    fn add_whole_folder(&mut self, start: &Path, archives: &Path) -> Result<()> {
        let archives = archives.to_owned();
        let mut walk = ignore::WalkBuilder::new(start);
        walk.standard_filters(false);
        walk.filter_entry(move |found| found.file_name() != ".git" && found.path() != archives);
        for found in walk.build() {
            self.add(found.map_err(|cause| Error::io("back up", start, cause))?.into_path());
        }
        Ok(())
    }

    fn add(&mut self, path: PathBuf) {
        if path.symlink_metadata().is_ok_and(|found| found.is_file() || found.is_symlink()) {
            self.on_disk.insert(path);
        } else if fs::read_dir(&path).is_ok_and(|mut inside| inside.next().is_none()) {
            self.empty_folders.insert(path);
        }
    }

    fn add_tracked(&mut self) -> Result<()> {
        // Each is `TAG MODE BLOB STAGE\tPATH`, with the tag S for a file that is not checked out.
        for line in output(git(&self.top), &["ls-files", "-z", "-t", "--stage"], b"")?.split('\0') {
            let Some((_, path)) = line.split_once('\t') else { continue };
            let path = self.top.join(path);
            if self.on_disk.contains(&path) || is_file_behind_no_link(&path) {
                self.on_disk.insert(path);
            } else if let Some(line) = line.strip_prefix("S ")
                && !line.starts_with(SUBMODULE_MODE)
            {
                self.not_checked_out.push(line.into());
            }
        }
        Ok(())
    }
}

/// When a folder has been replaced by a link, Git counts the files behind the link as deleted.
fn is_file_behind_no_link(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_dir())
        && path.ancestors().skip(1).all(|folder| !folder.is_symlink())
}
