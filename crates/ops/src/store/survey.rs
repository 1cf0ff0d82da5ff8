//! Looking at a store's files as they are, before there are settings that say how to read them.

use rayon::prelude::*;
use strata_code::workdir::read_at_most;
use strata_core::error::Result;
use strata_core::model::{Extension, Text};
use strata_core::syntax::MAX_ENTRY_BYTES;

use super::Project;
use super::walk::{self, Found, Listed};

impl Project {
    /// The result of `look` for each file that could be an entry, given its path from the store's
    /// folder and its bytes. One that cannot be read is passed over, and left for `lint` to report.
    /// Also gives the files and folders that Git ignores.
    pub fn survey<T: Send>(
        &self,
        look: impl Fn(&str, &[u8]) -> T + Sync,
    ) -> Result<(Vec<T>, Vec<Text>)> {
        let (prefix, mut widest) = (self.config.in_store(""), self.clone());
        (widest.config.notes.extensions, widest.config.notes.folder_notes) =
            (Extension::ALL.into(), true);
        let of_file = |Listed { path, found }: Listed| {
            let Found::File(stat) = found else { return None };
            let bytes = read_at_most(&self.root.join(&path), MAX_ENTRY_BYTES, stat.size as usize);
            Some(look(path.strip_prefix(&prefix)?, &bytes.ok()?))
        };
        let (listed, ignored) = walk::list_with_ignored(&widest, None)?;
        Ok((listed.into_par_iter().filter_map(of_file).collect(), ignored))
    }
}
