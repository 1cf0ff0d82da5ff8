//! Keeps half of a crashed write out of a commit.
//!
//! The next command undoes such a write in the working tree. If `git add` ran before that, the index
//! still holds some of its files, and they would be committed without the rest.

use foldhash::HashSet;
use strata_code::git::Change;
use strata_core::error::{Error, Result};
use strata_core::model::CommandLine;
use strata_core::model::prose::{count, some_of};
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};

use crate::store::Project;

/// `staged` reads the index, and `changes` are what it would commit.
pub fn refuse_half_a_write(staged: &Project, changes: &[Change]) -> Result<()> {
    let on_disk = Project { git_version: None, ..staged.clone() };
    let mut crashed = HashSet::default();
    for path in on_disk.paths_of_crashed_write()? {
        // Git knows the files of a linked folder by where the link leads.
        crashed.insert(on_disk.real_path(&path).unwrap_or(path));
    }

    let mut leftovers = Vec::new();
    for Change { path, .. } in changes {
        let is_leftover = if Project::is_temporary_file(path) {
            lines_of(staged, path).is_some()
        } else {
            crashed.contains(path) && lines_of(staged, path) != lines_of(&on_disk, path)
        };
        if is_leftover {
            leftovers.push(path.as_str());
        }
    }
    if leftovers.is_empty() {
        on_disk.forget_crashed_write();
        return Ok(());
    }

    let message = format!(
        "this commit holds {} of a write that was interrupted, and has been undone: {}",
        count(leftovers.len(), "file"),
        some_of(&leftovers, 3)
    );
    let from_top = leftovers.iter().map(|path| format!(":/{}{path}", staged.prefix()));
    let unstage = CommandLine::git("reset -q --").operands(from_top.take(MAX_PATHS));
    let remedy = if leftovers.len() > MAX_PATHS {
        "unstage everything with `git reset -q`, and stage your work again".to_owned()
    } else {
        format!("unstage that part with `{unstage}`")
    };
    Err(Error::new(message).help(format!("{remedy}; then repeat the interrupted command")))
}

/// More paths than this make a command too long to read before running it.
const MAX_PATHS: usize = 5;

/// A file's text without the line endings, which Git may have converted.
fn lines_of(project: &Project, path: &str) -> Option<String> {
    let bytes = project.read_in_version(path, MAX_ENTRY_BYTES).ok()??;
    Some(text_of(&bytes).replace("\r\n", "\n"))
}
