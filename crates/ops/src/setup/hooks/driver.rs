//! The merge driver: setting it up, and what Git then calls.

use std::path::Path;

use strata_code::git::Repo;
use strata_core::error::{Error, Result};
use strata_core::skill::Built;
use strata_core::syntax::merge::{Markers, merge};
use strata_core::syntax::text_of;

use crate::Draft;
use crate::store::Project;

const DRIVER_SETTING: &str = "merge.strata.driver";
/// With no `strata` on the PATH, Git's own merge is used.
const DRIVER: &str = "if command -v strata >/dev/null 2>&1; then strata merge-driver %O %A %B %P; \
                                 else git merge-file -L ours -L base -L theirs %A %O %B; fi";

/// The line of `.gitattributes` that sends entries with some extension to the merge driver.
pub fn attributes_line(project: &Project, extension: &str) -> String {
    // The file has no way to quote a space in a pattern that older Gits read too.
    let pattern = in_real_store(project, &format!("**/*.{extension}"))
        .replace(['[', ']', ' ', '\t', '"', '#', '!'], "?");
    format!("{pattern} merge=strata")
}

pub fn has_attribute(project: &Project, repo: &Repo) -> Result<bool> {
    let entry = format!("{}{}", repo.prefix(), in_real_store(project, "entry.md"));
    Ok(repo.run(&["check-attr", "merge", "--", &entry])?.ends_with(": strata"))
}

/// Git knows a linked store's files by the folder that the link leads to.
fn in_real_store(project: &Project, path: &str) -> String {
    let path = project.config.in_store(path);
    project.real_path(&path).unwrap_or(path)
}

impl Draft<'_> {
    /// The attribute is shared through the repository. The driver is each clone's own setting.
    pub(crate) fn use_merge_driver(&mut self, repo: &Repo) -> Result<()> {
        for extension in self.context.project.config.notes.all_extensions() {
            self.ensure_line(".gitattributes", &attributes_line(&self.context.project, extension))?;
        }
        if !self.context.dry_run && !is_set(repo) {
            repo.run(&["config", "--local", "merge.strata.name", "Strata entries"])?;
            repo.run(&["config", "--local", DRIVER_SETTING, DRIVER])?;
        }
        Ok(())
    }
}

pub fn is_set(repo: &Repo) -> bool {
    repo.setting(DRIVER_SETTING).as_deref() == Some(DRIVER)
}

/// A driver in the user's own config serves other repositories too, and stays.
pub(super) fn unset(repo: &Repo) -> Result<()> {
    if repo.run(&["config", "--local", "--get", DRIVER_SETTING]).is_ok() {
        repo.run(&["config", "--local", "--remove-section", "merge.strata"])?;
    }
    Ok(())
}

/// Merges an entry or a built skill into the file `ours`, as Git asks of a driver. Returns whether
/// it conflicts.
pub fn merge_entry(dir: &Path, [base, ours, theirs]: [&Path; 3], path: &Path) -> Result<bool> {
    let read =
        |file: &Path| std::fs::read(dir.join(file)).map_err(|cause| Error::io("read", file, cause));
    let write = |bytes: &[u8]| {
        std::fs::write(dir.join(ours), bytes).map_err(|cause| Error::io("write", ours, cause))
    };
    let versions = [read(base)?, read(ours)?, read(theirs)?];
    let versions = versions.each_ref().map(Vec::as_slice);
    if let Some(skill) = graver_skill(versions[1], versions[2]) {
        write(skill)?;
        return Ok(false);
    }

    let project = dir.join(path).ancestors().find_map(|folder| Project::open(folder).ok());
    let config = project.map(|project| project.config).unwrap_or_default();
    let mut merged = merge(versions, &config, Markers::default());
    // Asking Git takes longer than merging, so it is only asked where there is a conflict to write.
    if merged.as_ref().is_some_and(|merged| merged.is_conflicted) {
        merged = merge(versions, &config, markers(dir, path));
    }
    let Some(merged) = merged else { return Ok(true) };
    write(&merged.bytes)?;
    Ok(merged.is_conflicted)
}

/// Of two skills as Strata built them, the one that warns more. The next write corrects it.
fn graver_skill<'a>(ours: &'a [u8], theirs: &'a [u8]) -> Option<&'a [u8]> {
    let gravity = |bytes: &[u8]| {
        let built = Built::read(&text_of(bytes)).filter(|built| !built.is_hand_edited)?;
        Some((built.is_withdrawn, built.is_marked))
    };
    Some(if gravity(theirs)? > gravity(ours)? { theirs } else { ours })
}

/// How Git itself would write a conflict in this file.
fn markers(dir: &Path, path: &Path) -> Markers {
    let usual = Markers::default();
    let Ok(repo) = Repo::open(dir) else { return usual };
    let style = repo.run(&["config", "--get", "merge.conflictStyle"]).unwrap_or_default();
    let attribute = repo
        .run(&["check-attr", "conflict-marker-size", "--", &path.to_string_lossy()])
        .unwrap_or_default();
    let size = attribute.rsplit(' ').next().and_then(|size| size.parse::<u8>().ok());
    Markers {
        size: size.filter(|size| *size > 0).map_or(usual.size, usize::from),
        shows_base: matches!(style.as_str(), "diff3" | "zdiff3"),
    }
}
