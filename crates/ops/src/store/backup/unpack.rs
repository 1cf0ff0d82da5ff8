//! Reads an archive back into a repository, to check it or to take its files out.

use std::path::{Component, Path};
use std::{fs, io};

use strata_code::workdir::read_at_most;
use strata_core::error::{Error, Result};

use super::{Identities, Manifest, PrivateFolder, STASH_REFS, Scratch};

pub(super) struct Unpacked<'a> {
    repository: Scratch<'a>,
    snapshot: String,
    manifest: Manifest,
}

/// Does all that a restore does but write the files, and gives their number.
pub fn verify(archive: &Path, keys: &Identities) -> Result<usize> {
    let folder = PrivateFolder::temporary()?;
    Ok(unpack(archive, keys, &folder.path().join("bundle"), folder.path())?.manifest.files)
}

/// Makes a repository in the empty folder `into`. `bundle` is where the decrypted archive is put,
/// which the caller must remove.
pub(super) fn unpack<'a>(
    archive: &Path,
    keys: &Identities,
    bundle: &Path,
    into: &'a Path,
) -> Result<Unpacked<'a>> {
    keys.decrypt(archive, bundle)?;
    let foreign = || {
        Error::new(format!("{} is not a backup of Strata's", archive.display()))
            .help("give a file that `strata backup` wrote")
    };
    let format = object_format(bundle)
        .map_err(|cause| Error::io("read", bundle, cause))?
        .ok_or_else(foreign)?;
    let repository = Scratch::init(into, format)?;
    let refs = repository.run(&["bundle", "unbundle", &bundle.to_string_lossy()], "")?;
    let refs = refs.lines().filter_map(|line| line.split_once(' '));
    let (snapshot, _) = refs.clone().find(|(_, name)| *name == "HEAD").ok_or_else(foreign)?;
    let commit = repository.run(&["cat-file", "commit", snapshot], "")?;
    let manifest: Manifest =
        serde_json::from_str(commit.lines().last().unwrap_or_default()).map_err(|_| foreign())?;
    repository.end_history_at(&manifest.shallow)?;
    let is_stash = |name: &str| {
        name.starts_with(STASH_REFS) || name == "refs/stash" && !manifest.stashes.is_empty()
    };
    repository.create_refs(refs.filter(|(id, name)| *id != snapshot && !is_stash(name)))?;
    for (id, message) in &manifest.stashes {
        let push = ["update-ref", "--create-reflog", "-m", message, "--", "refs/stash", id];
        repository.run(&push, "")?;
    }
    // Fails unless every object that a ref needs is there.
    repository.run(&["rev-list", "--quiet", "--objects", "--all", snapshot], "")?;
    Ok(Unpacked { repository, snapshot: snapshot.into(), manifest })
}

fn object_format(bundle: &Path) -> io::Result<Option<&'static str>> {
    let start = read_at_most(bundle, 63, 0)?;
    let start = String::from_utf8_lossy(&start);
    Ok(start
        .contains(" git bundle\n")
        .then(|| if start.contains("=sha256") { "sha256" } else { "sha1" }))
}

fn is_in_working_tree(path: &str) -> bool {
    let is_plain =
        |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    Path::new(path).components().all(is_plain)
}

impl Unpacked<'_> {
    /// Writes the files, and gives their number.
    pub(super) fn check_out(self) -> Result<usize> {
        let Self { repository, snapshot, manifest } = self;
        // Empty folders are made before the files are checked out, while there is no link that
        // could lead a path elsewhere.
        for folder in manifest.empty_folders.iter().filter(|folder| is_in_working_tree(folder)) {
            let path = repository.0.join(folder);
            fs::create_dir_all(&path).map_err(|cause| Error::io("create", &path, cause))?;
        }
        repository.run(&["read-tree", "--reset", "-u", &snapshot], "")?;
        let git_dir = repository.git_dir();
        let not_removed = |cause| Error::io("write in", &git_dir, cause);
        let Some(head) = &manifest.head else {
            return fs::remove_dir_all(&git_dir).map_err(not_removed).map(|()| manifest.files);
        };
        for name in [Scratch::ATTRIBUTES, "index"] {
            fs::remove_file(git_dir.join(name)).map_err(not_removed)?;
        }
        if head.starts_with("refs/") {
            repository.run(&["symbolic-ref", "HEAD", head], "")?;
        } else {
            repository.run(&["update-ref", "--no-deref", "--", "HEAD", head], "")?;
        }
        repository.run(&["reset", "--quiet"], "")?;
        Ok(manifest.files)
    }
}
