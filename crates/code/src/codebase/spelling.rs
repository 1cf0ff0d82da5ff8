//! The letter case of paths. A disk that ignores it finds a file by a name that a teammate's will not.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use strata_core::model::CONFIG_FILE;

use super::{Codebase, File};

/// The names in each folder that has been asked about, so that none is read twice.
#[derive(Default)]
struct Folders(HashMap<PathBuf, HashSet<String>>);

impl Folders {
    /// The path as the disk has it, if that differs from `path` in letter case.
    fn respell(&mut self, root: &Path, path: &str) -> Option<String> {
        let (mut folder, mut parts) = (root.to_owned(), Vec::new());
        for typed in path.split('/') {
            let names = self.0.entry(folder.clone()).or_insert_with(|| names_in(&folder));
            let in_other_case =
                || names.iter().filter(|name| name.to_lowercase() == typed.to_lowercase()).min();
            let name = names.get(typed).or_else(in_other_case).map_or(typed, String::as_str);
            folder.push(name);
            parts.push(name.to_owned());
        }
        let real = parts.join("/");
        (real != path && folder.exists()).then_some(real)
    }
}

fn names_in(folder: &Path) -> HashSet<String> {
    let children = fs::read_dir(folder).into_iter().flatten().flatten();
    children.filter_map(|child| child.file_name().into_string().ok()).collect()
}

impl Codebase {
    /// The path as the disk has it, if that differs from `path` in letter case.
    pub fn respell(&self, path: &str) -> Option<String> {
        Folders::default().respell(&self.workdir.root, path)
    }

    /// Drops the files that were found only because the disk ignores letter case.
    pub(super) fn spelled_right(&self, mut files: Vec<File>) -> Vec<File> {
        if files.is_empty() || !self.disk_ignores_case() {
            return files;
        }
        let mut folders = Folders::default();
        // Git's spelling is the one that others get, even if the file was renamed here.
        let is_tracked =
            |path: &str| self.in_git().is_some_and(|(repo, index)| repo.has_path(index, path));
        files.retain(|file| {
            folders.respell(&self.workdir.root, &file.path).is_none() || is_tracked(&file.path)
        });
        files
    }

    /// The disk is asked, because Linux too may be given a folder of a Mac or of Windows.
    fn disk_ignores_case(&self) -> bool {
        self.workdir.top().join(".GIT").exists()
            || self.workdir.root.join(CONFIG_FILE.to_uppercase()).exists()
    }
}
