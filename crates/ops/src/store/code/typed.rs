//! Anchors as people type them, with a path that is absolute or starts from the working directory.

use std::path::Path;

use strata_core::model::Anchor;

use crate::store::Project;

impl Project {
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
