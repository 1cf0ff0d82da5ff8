//! Git's ignore rules, read from the files that Git itself would read.

use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Project;

/// The rules that apply to `path`, weakest first.
pub fn rules_above(project: &Project, path: &Path) -> Vec<Gitignore> {
    let mut rules = Vec::new();
    let top = project.repository.as_ref().map_or(&project.root, |(top, _)| top);
    if let Some((_, git_dir)) = &project.repository {
        let common_dir = match fs::read_to_string(git_dir.join("commondir")) {
            Ok(relative) => git_dir.join(relative.trim()),
            Err(_) => git_dir.clone(),
        };
        rules.push(GitignoreBuilder::new(top).build_global().0);
        rules.push(read_rules(top, &common_dir.join("info/exclude")));
    }
    let folders: Vec<_> =
        path.ancestors().skip(1).take_while(|folder| folder.starts_with(top)).collect();
    rules.extend(folders.into_iter().rev().map(rules_in));
    rules.retain(|rules| !rules.is_empty());
    rules
}

/// The rules of a folder's own `.gitignore`. Git does not follow one that is a link.
pub fn rules_in(folder: &Path) -> Gitignore {
    let file = folder.join(".gitignore");
    if file.symlink_metadata().is_ok_and(|found| found.is_file()) {
        read_rules(folder, &file)
    } else {
        Gitignore::empty()
    }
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

/// Calls `visit` for each file, link and folder of the project that Git does not ignore, and enters
/// a folder if that returns true. It goes on past a folder that cannot be read, and returns the error.
pub fn walk_unignored(
    project: &Project,
    visit: &mut dyn FnMut(&DirEntry) -> bool,
) -> io::Result<()> {
    let inherited = rules_above(project, &project.root);
    walk_folder(&project.root, &inherited.iter().collect::<Vec<_>>(), visit)
}

fn walk_folder(
    folder: &Path,
    inherited: &[&Gitignore],
    visit: &mut dyn FnMut(&DirEntry) -> bool,
) -> io::Result<()> {
    let own_rules = rules_in(folder);
    let rules = [inherited, &[&own_rules]].concat();
    let named = |cause: io::Error| io::Error::other(format!("{}: {cause}", folder.display()));
    let mut outcome = Ok(());
    for child in fs::read_dir(folder).map_err(named)? {
        let child = child.map_err(named)?;
        let is_folder = child.file_type().is_ok_and(|kind| kind.is_dir());
        if child.file_name() == ".git" || is_ignored(&rules, &child.path(), is_folder) {
            continue;
        }
        if visit(&child) && is_folder {
            outcome = outcome.and(walk_folder(&child.path(), &rules, visit));
        }
    }
    outcome
}
