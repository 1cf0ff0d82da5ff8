//! Bundles a project's history and files, with no write to its repository.

use std::fs;
use std::path::{Path, PathBuf};

use strata_code::git::program::{git, output};
use strata_core::error::{Error, Result};

use super::contents::Contents;
use super::{Manifest, PrivateFolder, STASH_REFS, Scratch};
use crate::store::Project;

const FILE: &str = "bundle";

pub struct Bundle {
    folder: PrivateFolder,
    pub files: usize,
    pub is_shallow: bool,
}

impl Bundle {
    /// Bundles the history, and the files as they are now as one more commit on `branch`. The
    /// folder `archives` is left out.
    pub fn make(project: &Project, archives: &Path, branch: &str) -> Result<Self> {
        let top = project.repository.as_ref().map(|(top, _)| top.as_path());
        let format =
            top.map_or(Ok("sha1".into()), |top| ask(top, &["rev-parse", "--show-object-format"]))?;
        let folder = PrivateFolder::temporary()?;
        let scratch = Scratch::init(folder.path(), &format)?;
        let mut manifest = Manifest::default();
        let parent = top.map_or(Ok(None), |top| borrow_history(&scratch, top, &mut manifest))?;

        let contents = Contents::of(project, archives)?;
        (manifest.files, manifest.empty_folders) = (contents.count(), contents.empty_folders());
        let branch = format!("refs/heads/{branch}");
        let write = || {
            contents.add_to(&scratch)?;
            let commit = commit(&scratch, parent.as_deref(), &manifest)?;
            scratch.run(&["update-ref", &branch, &commit], "")?;
            scratch.run(&["symbolic-ref", "HEAD", &branch], "")?;
            scratch.run(&["bundle", "create", "--quiet", FILE, "--all"], "")
        };
        write().map_err(|error| with_remedy(error, top))?;
        Ok(Self { files: manifest.files, is_shallow: !manifest.shallow.is_empty(), folder })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join(FILE)
    }
}

fn ask(top: &Path, args: &[&str]) -> Result<String> {
    output(git(top), args, b"")
}

/// Lends the scratch repository the objects and refs of the one at `top`, and gives HEAD's commit.
fn borrow_history(
    scratch: &Scratch<'_>,
    top: &Path,
    manifest: &mut Manifest,
) -> Result<Option<String>> {
    let git_path = |name| ask(top, &["rev-parse", "--path-format=absolute", "--git-path", name]);
    scratch.write("objects/info/alternates", &git_path("objects")?)?;
    let shallow = fs::read_to_string(git_path("shallow")?).unwrap_or_default();
    manifest.shallow = shallow.lines().map(Into::into).collect();
    scratch.end_history_at(&manifest.shallow)?;
    let refs = ask(top, &["for-each-ref", "--format=%(objectname) %(refname) %(symref)"])?;
    scratch.create_refs(refs.lines().filter_map(|line| line.strip_suffix(' ')?.split_once(' ')))?;
    let stashes = ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "refs/stash"];
    for line in ask(top, &stashes).unwrap_or_default().lines().rev() {
        let Some((id, message)) = line.split_once(' ') else { continue };
        let name = format!("{STASH_REFS}{}", manifest.stashes.len());
        scratch.run(&["update-ref", &name, id], "")?;
        manifest.stashes.push((id.into(), message.into()));
    }
    let commit = ask(top, &["rev-parse", "--verify", "HEAD"]).ok();
    manifest.head = ask(top, &["symbolic-ref", "HEAD"]).ok().or(commit.clone());
    Ok(commit)
}

fn commit(scratch: &Scratch<'_>, parent: Option<&str>, manifest: &Manifest) -> Result<String> {
    let tree = scratch.run(&["write-tree"], "")?;
    let mut git = scratch.git();
    for role in ["AUTHOR", "COMMITTER"] {
        git.env(format!("GIT_{role}_NAME"), "strata")
            .env(format!("GIT_{role}_EMAIL"), "strata@localhost");
    }
    let mut args = vec!["commit-tree", "--no-gpg-sign", &tree];
    args.extend(parent.into_iter().flat_map(|parent| ["-p", parent]));
    let message =
        format!("The files as they were at the backup\n\n{}\n", serde_json::json!(manifest));
    output(git, &args, message.as_bytes())
}

fn with_remedy(error: Error, top: Option<&Path>) -> Error {
    let promisors = ["config", "--get-regexp", r"^remote\..*\.promisor$"];
    if top.is_some_and(|top| ask(top, &promisors).is_ok()) {
        error.help("a partial clone lacks old files: run `git fetch --refetch --no-filter`")
    } else {
        error
    }
}
