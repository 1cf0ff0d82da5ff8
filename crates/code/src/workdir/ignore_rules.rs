//! Git's ignore rules, read from the files that Git itself would read.

use std::fs::{self, DirEntry, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};
use rayon::prelude::*;
use strata_core::text::paths::{extension, folders_above};

use super::Workdir;
use super::paths::from_settings;
use crate::git::Repo;

/// A file of rules, which need not exist, and the folder from which its patterns are read.
pub struct RuleFile {
    pub file: PathBuf,
    pub folder: PathBuf,
}

/// The rules that apply to `path`, weakest first.
pub fn rules_above(project: &Workdir, path: &Path) -> Vec<Gitignore> {
    let files = rule_files_above(project, path);
    let rules = files.iter().map(|RuleFile { file, folder }| read_rules(folder, file));
    rules.filter(|rules| !rules.is_empty()).collect()
}

/// The files that `rules_above` reads.
pub fn rule_files_above(project: &Workdir, path: &Path) -> Vec<RuleFile> {
    let mut files = Vec::new();
    let top = project.top();
    if let Some((_, git_dir)) = &project.repository {
        let common_dir = match fs::read_to_string(git_dir.join("commondir")) {
            Ok(relative) => git_dir.join(relative.trim()),
            Err(_) => git_dir.clone(),
        };
        let global = gitconfig_excludes_path().filter(|file| file.is_file());
        for file in global.into_iter().chain([common_dir.join("info/exclude")]) {
            files.push(RuleFile { file, folder: top.into() });
        }
    }
    let folders: Vec<_> =
        path.ancestors().skip(1).take_while(|folder| folder.starts_with(top)).collect();
    for folder in folders.into_iter().rev() {
        files.extend(own_file(folder).map(|file| RuleFile { file, folder: folder.into() }));
    }
    files
}

pub fn rules_in(folder: &Path) -> Gitignore {
    own_file(folder).map_or_else(Gitignore::empty, |file| read_rules(folder, &file))
}

/// A folder's own `.gitignore`. Git does not follow one that is a link.
fn own_file(folder: &Path) -> Option<PathBuf> {
    let file = folder.join(".gitignore");
    file.symlink_metadata().is_ok_and(|found| found.is_file()).then_some(file)
}

fn read_rules(folder: &Path, file: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    // As in Git, a missing file or a bad line is no error.
    let _ = builder.add(file);
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The last of the rules that has anything to say about the path decides.
pub fn is_ignored(rules: &[&Gitignore], path: &Path, is_folder: bool) -> bool {
    let mut verdicts = rules.iter().rev().map(|rules| rules.matched(path, is_folder));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

impl Workdir {
    /// Gives a test of whether the project's own `.gitignore` files match a path, which need not
    /// exist. A user's rules are left out, so that all get one answer.
    pub fn projects_ignore_test(&self) -> impl Fn(&str) -> bool {
        let read_so_far = std::cell::RefCell::new(HashMap::default());
        move |path| {
            let mut by_folder = read_so_far.borrow_mut();
            let may_be_folder = extension(path).is_none();
            let verdict = |folder: &str| {
                let rules = by_folder
                    .entry(folder.to_owned())
                    .or_insert_with(|| rules_in(&self.root.join(folder)));
                let verdict =
                    rules.matched_path_or_any_parents(self.root.join(path), may_be_folder);
                (!verdict.is_none()).then(|| verdict.is_ignore())
            };
            folders_above(path).find_map(verdict).unwrap_or(false)
        }
    }

    /// Gives a test of whether Git's rules match a full path, or a folder that it is in. It opens the
    /// repository, to learn of rules that only Git's config names.
    pub fn ignore_test(&self) -> impl Fn(&Path) -> bool {
        let top = self.top();
        let repo = Repo::find(&self.root).ok().flatten();
        let named = repo.and_then(|repo| repo.setting("core.excludesFile"));
        let configured = named.map(|file| read_rules(top, &from_settings(top, Path::new(&file))));
        let read_so_far = Mutex::new(HashMap::default());
        move |path| {
            let mut by_file = read_so_far.lock().unwrap_or_else(PoisonError::into_inner);
            let files = rule_files_above(self, path);
            for RuleFile { file, folder } in &files {
                by_file.entry(file.clone()).or_insert_with(|| read_rules(folder, file));
            }
            let rules: Vec<&Gitignore> = files.iter().map(|it| &by_file[&it.file]).collect();
            let mut parts =
                path.ancestors().take_while(|part| part.starts_with(top) && *part != top);
            parts.any(|part| {
                let is_above =
                    |rules: &&Gitignore| part != rules.path() && part.starts_with(rules.path());
                let above: Vec<_> =
                    configured.iter().chain(rules.iter().copied()).filter(is_above).collect();
                is_ignored(&above, part, part != path || path.is_dir())
            })
        }
    }
}

/// A file, a link or a folder, or else why a folder could not be read.
type Found = io::Result<(PathBuf, FileType)>;

/// All of the project that Git does not ignore and `is_wanted` accepts, in no order. The folders of
/// each depth are read on all cores.
pub fn walk_unignored(
    project: &Workdir,
    is_wanted: &(dyn Fn(&Path, FileType) -> bool + Sync),
) -> Vec<Found> {
    let read = |(folder, mut rules): (PathBuf, Vec<Arc<Gitignore>>)| {
        let mut found = children_of(&folder);
        if found.iter().flatten().any(|(path, _)| path.ends_with(".gitignore")) {
            rules.push(rules_in(&folder).into());
        }
        let all_rules = Vec::from_iter(rules.iter().map(Arc::as_ref));
        let is_kept = |(path, kind): &(PathBuf, FileType)| {
            !path.ends_with(".git")
                && !is_ignored(&all_rules, path, kind.is_dir())
                && is_wanted(path, *kind)
        };
        found.retain(|child| child.as_ref().map_or(true, is_kept));
        (found, rules)
    };
    let inherited = rules_above(project, &project.root).into_iter().map(Arc::new).collect();
    let (mut all, mut folders) = (Vec::new(), vec![(project.root.clone(), inherited)]);
    while !folders.is_empty() {
        let level: Vec<_> = folders.par_drain(..).map(read).collect();
        for (found, rules) in level {
            let below = found.iter().flatten().filter(|(_, kind)| kind.is_dir());
            folders.extend(below.map(|(path, _)| (path.clone(), rules.clone())));
            all.extend(found);
        }
    }
    all
}

fn children_of(folder: &Path) -> Vec<Found> {
    let named = |cause: io::Error| io::Error::other(format!("{}: {cause}", folder.display()));
    let read = |child: io::Result<DirEntry>| child.and_then(|it| Ok((it.path(), it.file_type()?)));
    match fs::read_dir(folder) {
        Ok(children) => children.map(|child| read(child).map_err(named)).collect(),
        Err(cause) => vec![Err(named(cause))],
    }
}
