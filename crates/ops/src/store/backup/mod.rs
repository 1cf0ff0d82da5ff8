//! A backup is a Git bundle encrypted with age, so those two tools alone can restore it.
//!
//! The bundle has every ref of the repository, and one more commit: the files as they lay on disk.

mod archive_folder;
mod bundle;
mod cipher;
mod contents;
mod left_out;
mod private_folder;
mod restore;
mod unpack;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use strata_code::git::program::{git, output};
use strata_core::error::{Error, Result};

pub use self::archive_folder::ArchiveFolder;
pub use self::bundle::Bundle;
pub use self::cipher::{Identities, Recipients};
pub use self::left_out::left_out;
use self::private_folder::PrivateFolder;
pub use self::restore::restore;
pub use self::unpack::verify;

/// Where a bundle keeps the stashes, which it would otherwise drop for want of a ref.
const STASH_REFS: &str = "refs/strata-stashes/";

/// What a restore needs to know and a Git bundle cannot record. It is stored as the body of the
/// snapshot's commit message.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    /// A branch's full name, or a commit. A project outside Git has none.
    head: Option<String>,
    /// Where a shallow clone's history stops.
    shallow: Vec<String>,
    /// The commit and the message of each stash, oldest first. Git keeps these only in a reflog.
    #[serde(default)]
    stashes: Vec<(String, String)>,
    empty_folders: Vec<String>,
    files: usize,
}

/// A repository that Strata made, in which files go in and out byte for byte.
struct Scratch<'a>(&'a Path);

impl<'a> Scratch<'a> {
    const ATTRIBUTES: &'static str = "info/attributes";

    fn init(folder: &'a Path, object_format: &str) -> Result<Self> {
        output(
            git(folder),
            &["init", "--quiet", &format!("--object-format={object_format}")],
            b"",
        )?;
        let repository = Self(folder);
        repository.write(Self::ATTRIBUTES, "* -text -filter -ident -working-tree-encoding\n")?;
        Ok(repository)
    }

    fn git(&self) -> Command {
        let mut git = git(self.0);
        git.args(["-c", "core.hooksPath=/dev/null"]);
        git
    }

    fn git_dir(&self) -> PathBuf {
        self.0.join(".git")
    }

    fn run(&self, args: &[&str], input: &str) -> Result<String> {
        output(self.git(), args, input.as_bytes())
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.git_dir().join(name);
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(&path, text)).map_err(|cause| Error::io("write", &path, cause))
    }

    fn end_history_at(&self, shallow: &[String]) -> Result<()> {
        if shallow.is_empty() {
            Ok(())
        } else {
            self.write("shallow", &(shallow.join("\n") + "\n"))
        }
    }

    /// Each is an object's id and the ref's name. `git stash` finds its ref only through a reflog.
    fn create_refs<'r>(&self, refs: impl Iterator<Item = (&'r str, &'r str)>) -> Result<()> {
        let orders: String = refs.map(|(id, name)| format!("create {name} {id}\n")).collect();
        self.run(&["update-ref", "--create-reflog", "--stdin"], &orders).map(drop)
    }
}
