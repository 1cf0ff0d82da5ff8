//! Restores an archive whole or not at all, even if the process is killed.
//!
//! All the work is done in one hidden folder inside the destination, and its result is moved up only
//! once it is complete. A result that was not complete goes with the process, and the next restore to
//! the same place finishes moving one that was.

use std::fs;
use std::io;
use std::path::Path;

use strata_core::error::{Error, Result};

use super::unpack::unpack;
use super::{Identities, PrivateFolder};

const WORKSPACE: &str = ".strata-unfinished-restore";
/// The folder in the workspace that holds the result, once that is complete.
const COMPLETE: &str = "complete";

/// `into` must be empty or absent, and is left so on failure. Gives the number of files.
pub fn restore(archive: &Path, keys: &Identities, into: &Path) -> Result<usize> {
    let failed = |cause| Error::io("restore into", into, cause);
    let destination = std::path::absolute(into).map_err(failed)?;
    let new_folders: Vec<_> = destination.ancestors().take_while(|path| !path.exists()).collect();
    fs::create_dir_all(&destination).map_err(failed)?;
    empty_workspace(&destination).map_err(failed)?;
    if fs::read_dir(&destination).map_err(failed)?.next().is_some() {
        return Err(Error::new(format!("{} is not empty", into.display()))
            .help("restore into a new or empty folder"));
    }

    let filled = fill_workspace(archive, keys, &destination.join(WORKSPACE));
    empty_workspace(&destination).map_err(failed)?;
    filled.map_err(|error| {
        for folder in new_folders {
            let _ = fs::remove_dir(folder);
        }
        Error { message: format!("nothing was restored: {error}"), ..error }
    })
}

fn fill_workspace(archive: &Path, keys: &Identities, workspace: &Path) -> Result<usize> {
    let failed = |cause| Error::io("write in", workspace, cause);
    fs::create_dir(workspace).map_err(failed)?;
    let private = PrivateFolder::inside(workspace)?;
    let (bundle, filling) = (private.path().join("bundle"), private.path().join("files"));
    fs::create_dir(&filling).map_err(failed)?;
    let files = unpack(archive, keys, &bundle, &filling)?.check_out()?;
    fs::rename(&filling, workspace.join(COMPLETE)).map_err(failed)?;
    Ok(files)
}

/// Moves a complete result into the destination, and removes the workspace with all else in it.
fn empty_workspace(destination: &Path) -> io::Result<()> {
    let workspace = destination.join(WORKSPACE);
    if !is_real_folder(&workspace) {
        return Ok(());
    }
    let complete = workspace.join(COMPLETE);
    if is_real_folder(&complete) {
        for child in fs::read_dir(&complete)?.collect::<io::Result<Vec<_>>>()? {
            let target = destination.join(child.file_name());
            if target.symlink_metadata().is_ok() {
                return Err(io::Error::other(format!(
                    "{} is in the way of an unfinished restore",
                    target.display()
                )));
            }
            fs::rename(child.path(), target)?;
        }
    }
    fs::remove_dir_all(workspace)
}

fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_after_emptying(left_behind: &[&str]) -> Vec<String> {
        let destination = tempfile::tempdir().unwrap();
        for path in left_behind {
            let path = destination.path().join(path.replace("WORK", WORKSPACE));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        empty_workspace(destination.path()).unwrap();
        let children = fs::read_dir(destination.path()).unwrap();
        let mut names: Vec<_> =
            children.map(|child| child.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_killed_restore_is_removed_or_finished() {
        assert!(names_after_emptying(&["WORK/bundle", "WORK/filling/a"]).is_empty());
        assert_eq!(names_after_emptying(&["WORK/bundle", "a", "WORK/complete/b"]), ["a", "b"]);
    }
}
