//! The work that a repository holds and an archive does not, so that a backup can say so.

use strata_code::git::Repo;
use strata_core::error::Result;
use strata_core::model::prose::some_of;

use crate::store::Project;

/// Each is a phrase that can follow "It leaves out".
pub fn left_out(project: &Project) -> Result<Vec<String>> {
    let Some(repo) = Repo::find(&project.root)? else { return Ok(Vec::new()) };
    let mut phrases = Vec::new();

    // Each line is a letter for the index, one for the working tree, a space and the path.
    let status = repo.run(&["status", "--porcelain", "-z", "--no-renames", "-uno"])?;
    let mut only_staged = Vec::new();
    for line in status.split_terminator('\0') {
        if let [b'A' | b'M', b'M' | b'D', ..] = line.as_bytes() {
            only_staged.push(&line[3..]);
        }
    }
    if !only_staged.is_empty() {
        let paths = some_of(only_staged, 5);
        phrases.push(format!("what is staged of {paths}, where the disk has something else"));
    }

    let staged = repo.run(&["ls-files", "-z", "--stage"])?;
    let submodules = staged.split('\0').filter(|line| line.starts_with("160000 "));
    let paths: Vec<_> = submodules.filter_map(|line| Some(line.split_once('\t')?.1)).collect();
    if !paths.is_empty() {
        phrases.push(format!("the history of the submodules {}", some_of(paths, 5)));
    }
    if repo.common_dir().join("lfs/objects").is_dir() {
        phrases.push("the earlier versions of files in Git LFS".into());
    }
    Ok(phrases)
}
