//! A project's code, and anchors to it as people type them.

use std::path::Path;
use std::sync::Arc;

use strata_code::codebase::Codebase;
use strata_code::workdir::Workdir;
use strata_core::model::Anchor;

use super::selection::Selection;
use crate::store::Project;

impl Project {
    /// The code in the project's folder, in the same version as its entries.
    pub fn codebase(&self) -> Codebase {
        self.code_in(self, String::new())
    }

    /// The same for the whole repository, with paths from its top.
    pub fn repository_code(&self) -> Codebase {
        self.code_in(&self.at_top(), self.prefix())
    }

    /// What Strata keeps is not code, or an anchor on a folder that holds the store would be changed
    /// by the very write that pins it. `prefix` leads from `workdir` to the project.
    fn code_in(&self, workdir: &Workdir, prefix: String) -> Codebase {
        let (store, briefing) = (self.config.store.clone(), self.config.briefing.path.clone());
        let (selection, pending) = (Selection::new(&self.config).ok(), self.pending_path(""));
        let codebase = Codebase::new(workdir).only(Arc::new(move |base, path| {
            let Some(path) = path.strip_prefix(&prefix) else { return true };
            let is_in_store =
                !Path::new(base).starts_with(&store) && Path::new(path).starts_with(&store);
            let is_entry = selection.as_ref().is_some_and(|selection| selection.is_entry(path));
            !is_in_store && !is_entry && path != briefing && !path.starts_with(&pending)
        }));
        match &self.git_version {
            Some(git) => codebase.at(git.version.clone(), git.commit),
            None => codebase,
        }
    }

    /// The anchor that a user in `dir` means, with its path from the project's folder. One that
    /// leads nowhere is returned as typed, for pinning to refuse.
    ///
    /// A path that exists both from there and from `dir` means the first, so that a command which
    /// Strata printed runs in any folder. `./` before it chooses the second.
    pub fn anchor_typed_in(&self, dir: &Path, typed: &str) -> String {
        let (path, part) = Anchor::split(typed);
        let Ok(from_dir) = self.path_of(dir, Path::new(path)) else { return typed.into() };
        let anchor = Anchor { path: from_dir, part };

        let is_explicit = path == "." || path.starts_with("./") || path.starts_with(".\\");
        let means_dir = match Anchor::parse(typed) {
            Ok(as_typed) if as_typed == anchor => false,
            Ok(as_typed) => self.has(&anchor) && (is_explicit || !self.has(&as_typed)),
            Err(_) => !path.is_empty(),
        };
        if means_dir { anchor.to_string() } else { typed.into() }
    }

    fn has(&self, anchor: &Anchor) -> bool {
        self.root.join(anchor.base()).exists()
    }
}
