//! Takes Strata's block out of every script that has it. People and hook managers move hooks about.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use strata_code::git::Repo;
use strata_code::workdir::canonical;
use strata_core::error::{Error, Result};

use super::script::{Block, KEPT, SHEBANG, caller_of_kept};
use super::{CHECKS, HooksFolder, REFRESHES, is_executable, read_script, write_script};

/// Returns the scripts that had it.
pub fn remove_everywhere(repo: &Repo, dry_run: bool) -> Result<Vec<PathBuf>> {
    let (block, mut found) = (Block::of(repo.prefix()), Vec::new());
    for path in scripts(repo, &block)? {
        let Some(rest) = read_script(&path).and_then(|text| block.remove_from(&text)) else {
            continue;
        };
        if !dry_run {
            leave(&path, &rest)?;
        }
        found.push(path);
    }
    Ok(found)
}

/// Every file in a folder of hooks, past or present, and each script of the project with the marker.
fn scripts(repo: &Repo, block: &Block) -> Result<BTreeSet<PathBuf>> {
    let folders = [HooksFolder::of(repo)?.path, repo.common_dir().join("hooks")];
    let folders: Vec<PathBuf> = folders.iter().flat_map(|folder| canonical(folder)).collect();
    let mut paths = Vec::new();
    for folder in &folders {
        let walk =
            ignore::WalkBuilder::new(folder).standard_filters(false).max_depth(Some(3)).build();
        paths.extend(walk.flatten().map(ignore::DirEntry::into_path));
    }
    let [marker, _] = block.markers();
    // This fails where nothing matches.
    let marked = repo.run(&["grep", "-lzIF", "--untracked", "-e", &marker]).unwrap_or_default();
    for path in marked.split_terminator('\0').map(|path| repo.top().join(path)) {
        let has_shebang = || read_script(&path).is_some_and(|text| text.starts_with("#!"));
        if is_executable(&path) || has_shebang() || path.iter().any(|part| part == ".husky") {
            paths.push(path);
        }
    }
    // A link that leaves the repository leads to a script that others use too.
    let is_near = |real: &PathBuf| {
        real.starts_with(repo.top()) || folders.iter().any(|folder| real.starts_with(folder))
    };
    Ok(paths.iter().flat_map(|path| canonical(path)).filter(is_near).collect())
}

/// Leaves a script with just `rest`, or puts back the hook that Strata had moved aside for it.
fn leave(path: &Path, rest: &str) -> Result<()> {
    let failed = |cause| Error::io("remove", path, cause);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    for hook in CHECKS.into_iter().chain(REFRESHES) {
        let kept = path.with_file_name(format!("{hook}{KEPT}"));
        if rest == caller_of_kept(hook) && kept.symlink_metadata().is_ok() {
            return fs::rename(kept, path).map_err(failed);
        }
        // Under any other name, another script may call it.
        if rest == SHEBANG && name == hook {
            return fs::remove_file(path).map_err(failed);
        }
    }
    write_script(path, rest, false)
}
