//! The entries that Git tracks and a walk does not find: those that an ignore rule matches, and those
//! that a sparse checkout leaves out. Without them, a premise would seem missing, or a claim that one
//! of them buries would seem live.

use strata_code::git::Repo;
use strata_code::workdir::Stat;
use strata_core::error::Result;
use strata_core::model::Text;
use strata_core::syntax::MAX_ENTRY_BYTES;

use super::Project;
use super::selection::Selection;
use super::walk::{Found, Listed};

impl Project {
    /// `ignored` are the files and folders of the store that the walk passed over for an ignore rule.
    pub(super) fn tracked_but_unlisted(
        &self,
        selection: &Selection,
        ignored: &[Text],
    ) -> Result<Vec<Listed>> {
        let Some(repo) = Repo::find(&self.root)? else { return Ok(Vec::new()) };
        let (index, mut listed) = (repo.index()?, Vec::new());
        for path in ignored.iter().flat_map(|ignored| repo.staged_under(&index, ignored)) {
            let metadata = self.root.join(&path).symlink_metadata();
            if let Ok(metadata) = metadata
                && metadata.is_file()
                && selection.is_entry(&path)
            {
                listed.push(Listed { path: path.into(), found: Found::File(Stat::of(&metadata)) });
            }
        }
        if !self.may_be_sparse() {
            return Ok(listed);
        }
        for (path, blob) in repo.files(&index, &self.config.store)? {
            if repo.is_left_out(&index, &path)
                && selection.is_entry(&path)
                && !self.root.join(&path).exists()
            {
                let bytes = repo.blob(blob, MAX_ENTRY_BYTES).ok().flatten();
                listed.push(Listed { path: path.into(), found: Found::NotCheckedOut(bytes) });
            }
        }
        Ok(listed)
    }

    /// A file that a sparse checkout leaves out, as the index has it.
    pub(super) fn read_not_checked_out(&self, path: &str) -> Option<Vec<u8>> {
        if !self.may_be_sparse() {
            return None;
        }
        let repo = Repo::find(&self.root).ok()??;
        let index = repo.index().ok()?;
        let blob = repo.file(&index, path).ok()?.filter(|_| repo.is_left_out(&index, path))?;
        repo.blob(blob, MAX_ENTRY_BYTES).ok()?
    }
}
