//! The Git repository around a project, read through gix. Nothing here takes one of Git's locks.
//!
//! Paths are relative to the project, which may be a folder inside the working tree.

mod amending;
mod checkout;
mod commit;
pub mod program;
mod remotes;
mod status;
mod tree_diff;
mod trunk;
mod version;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub use checkout::{Checkout, Unread, is_lfs_pointer};
pub use commit::Commit;
pub use gix::ObjectId;
pub use status::Made;
use strata_core::error::{Error, Result};
use thread_local::ThreadLocal;
pub use tree_diff::leads_to_any;
pub(crate) use trunk::USUAL_TRUNKS;
pub use version::{Change, Version};

use crate::workdir::canonical;
use crate::workdir::real_folder;

#[derive(Clone)]
pub struct Repo {
    shared: Arc<gix::ThreadSafeRepository>,
    /// Each thread has its own caches of objects.
    handles: Arc<ThreadLocal<gix::Repository>>,
    /// The top of the working tree, or the repository itself if it is bare.
    top: PathBuf,
    /// From there to the project: empty, or ending in `/`.
    prefix: String,
    /// Whether the user's own `GIT_DIR` named the repository.
    is_named: bool,
}

impl Repo {
    pub fn open(project: &Path) -> Result<Self> {
        Self::find(project)?.ok_or_else(|| {
            Error::new(format!("{} is not in a Git repository", project.display()))
                .help("run `git init`, or use a command that reads only the files")
        })
    }

    /// `None` where there is no repository. One that is there and cannot be read is an error.
    pub fn find(project: &Path) -> Result<Option<Self>> {
        let project = real_folder(project)?;
        // Inside a hook GIT_DIR names the hook's repository, which need not be this project's.
        let named = std::env::var_os("GIT_DIR").and_then(|_| {
            gix::ThreadSafeRepository::discover_with_environment_overrides(&project).ok()
        });
        if let Some(repo) = named.and_then(|git| Self::around(&project, git.into())) {
            return Ok(Some(Self { is_named: true, ..repo }));
        }
        let options = gix::discover::upwards::Options {
            match_ceiling_dir_or_error: false,
            ..Default::default()
        };
        match gix::discover_opts(
            &project,
            options.apply_environment(),
            gix::open::Options::default(),
        ) {
            Ok(git) => Ok(Self::around(&project, git)),
            Err(error) if error.downcast_any_ref::<gix::discover::upwards::Error>().is_some() => {
                Ok(None)
            }
            Err(error) => Err(unreadable("the repository", error)),
        }
    }

    fn around(project: &Path, git: gix::Repository) -> Option<Self> {
        let top = canonical(git.workdir().unwrap_or(git.git_dir())).ok()?;
        let (shared, handles) = (Arc::new(git.into_sync()), Arc::default());
        Some(Self { shared, handles, prefix: prefix(&top, project)?, top, is_named: false })
    }

    fn git(&self) -> &gix::Repository {
        self.handles.get_or(|| {
            let mut git = self.shared.to_thread_local();
            git.object_cache_size_if_unset(4 << 20);
            git
        })
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// This worktree's own, which for a linked one is not `.git`.
    fn git_dir(&self) -> PathBuf {
        std::path::absolute(self.git().git_dir()).unwrap_or_else(|_| self.git().git_dir().into())
    }

    /// The Git folder that all worktrees of the repository share.
    pub fn common_dir(&self) -> PathBuf {
        canonical(self.git().common_dir()).unwrap_or_else(|_| self.git_dir())
    }

    pub fn is_bare(&self) -> bool {
        self.git().workdir().is_none()
    }

    pub fn is_shallow(&self) -> bool {
        self.git().is_shallow().unwrap_or(false)
    }

    /// The commits at which a shallow clone is cut off. Once it is deepened, it has another history
    /// under the same commits.
    pub fn shallow_ends(&self) -> String {
        std::fs::read_to_string(self.git().common_dir().join("shallow")).unwrap_or_default()
    }

    pub fn setting(&self, key: &str) -> Option<String> {
        self.git().config_snapshot().string(key).map(|value| value.to_string())
    }

    /// `git` itself, at the top of this repository.
    pub fn program(&self) -> Command {
        let mut git = program::git(&self.top);
        // Git checks `safe.directory` only for a repository that it has found by itself.
        if self.is_named {
            git.env("GIT_DIR", self.git_dir());
        }
        git
    }

    /// Runs `git`, for what gix cannot read and what only Git should write.
    pub fn run(&self, args: &[&str]) -> Result<String> {
        program::output(self.program(), args, b"")
    }

    /// For each of `paths`, the values of some of Git's attributes: "set", "unset", "unspecified" or text.
    pub fn attributes(&self, names: &[&str], paths: &[&str]) -> Result<Vec<Vec<String>>> {
        let arguments = [&["check-attr", "--stdin", "-z"], names].concat();
        let input: String = paths.iter().map(|path| format!("{path}\0")).collect();
        let output = program::output(self.program(), &arguments, input.as_bytes())?;
        // Each answer is a path, a name and a value.
        let values: Vec<_> = output.split('\0').skip(2).step_by(3).map(String::from).collect();
        Ok(values.chunks(names.len()).map(<[String]>::to_vec).collect())
    }

    /// A blob's bytes, or `None` if there are more than `limit`.
    pub fn blob(&self, id: ObjectId, limit: usize) -> Result<Option<Vec<u8>>> {
        let failed = |error| unreadable(format_args!("the file {id}"), error);
        if self.git().find_header(id).map_err(failed)?.size() > limit as u64 {
            return Ok(None);
        }
        Ok(Some(self.git().find_blob(id).map_err(failed)?.take_data()))
    }
}

pub(super) fn prefix(top: &Path, project: &Path) -> Option<String> {
    let folders = project.strip_prefix(top).ok()?.iter();
    Some(folders.map(|name| format!("{}/", name.to_string_lossy())).collect())
}

fn unreadable(what: impl Display, cause: gix::Error) -> Error {
    Error::new(format!("cannot read {what} from Git: {}", cause.probable_cause()))
        .help("run `git fsck`; in a partial clone, fetch what is missing with `git fetch --refetch --no-filter`")
}
