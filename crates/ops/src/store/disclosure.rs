//! The one gate that code passes before it is quoted, in a terminal, a page, a tool's result or a trace.

use std::path::Path;

use strata_code::git::{Repo, Version};
use strata_code::workdir::{Workdir, canonical};
use strata_core::syntax::{secret, text_of};

use crate::store::Project;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// A person or an agent at work in this checkout.
    Local,
    /// Whoever reads a published page. They may see only what Git tracks.
    Public,
}

pub struct Disclosure<'p> {
    project: &'p Workdir,
    is_ignored: Box<dyn Fn(&Path) -> bool + 'p>,
    /// Whether a file must be in `index` to be shown.
    must_be_tracked: bool,
    index: Option<(Repo, Version)>,
}

impl<'p> Disclosure<'p> {
    pub fn local(project: &'p Workdir) -> Self {
        let is_ignored = Box::new(project.ignore_test());
        Self { project, is_ignored, must_be_tracked: false, index: None }
    }

    pub fn new(project: &'p Project, audience: Audience) -> Self {
        let read_index = || {
            let repo = Repo::find(&project.root).ok()??;
            let index = repo.index().ok()?;
            Some((repo, index))
        };
        // All that is read from a commit is tracked.
        let must_be_tracked = audience == Audience::Public && project.git_version.is_none();
        let index = must_be_tracked.then(read_index).flatten();
        Self { must_be_tracked, index, ..Self::local(project) }
    }

    /// A file's text with its secrets masked and every line in its place, or else a line that says
    /// why none of it is shown. The whole file is masked, since a part of a key would not be known.
    pub fn text(&self, path: &str, bytes: &[u8]) -> Result<String, String> {
        if self.is_ignored(&self.project.root.join(path)) {
            return Err(format!("(not shown, because Git ignores {path})\n"));
        }
        if self.must_be_tracked && self.is_untracked(path) {
            return Err(format!("(not shown, because Git does not track {path})\n"));
        }
        Ok(secret::mask_in_place(&text_of(bytes)).into_owned())
    }

    /// Whether a rule matches a full path, or the file that it is a link to. It makes no difference
    /// that Git tracks the file, since a `.env` is often ignored only after it was first committed.
    pub fn is_ignored(&self, path: &Path) -> bool {
        let is_in_git_folder = |real: &Path| real.iter().any(|part| part == ".git");
        (self.is_ignored)(path)
            || canonical(path).is_ok_and(|real| {
                is_in_git_folder(&real) || real != path && (self.is_ignored)(&real)
            })
    }

    /// A file that is not on disk can only have been read from a commit.
    fn is_untracked(&self, path: &str) -> bool {
        if !self.project.root.join(path).exists() {
            return false;
        }
        let (Some((repo, index)), Ok(real)) = (&self.index, self.project.real_path(path)) else {
            return true;
        };
        !repo.file(index, &real).is_ok_and(|blob| blob.is_some())
    }
}
