//! Looking at a store's files as they are, before there are settings that say how to read them.

use rayon::prelude::*;
use strata_code::workdir::read_at_most;
use strata_core::error::Result;
use strata_core::syntax::MAX_ENTRY_BYTES;

use super::Project;
use super::walk::{self, Found, Listed};

impl Project {
    /// The result of `look` for each file that would be an entry, given its path from the store's
    /// folder and its bytes. One that cannot be read is passed over, and left for `lint` to report.
    pub fn survey<T: Send>(&self, look: impl Fn(&str, &[u8]) -> T + Sync) -> Result<Vec<T>> {
        let prefix = self.config.in_store("");
        let of_file = |Listed { path, found }: Listed| {
            let Found::File(stat) = found else { return None };
            let bytes = read_at_most(&self.root.join(&path), MAX_ENTRY_BYTES, stat.size as usize);
            Some(look(path.strip_prefix(&prefix)?, &bytes.ok()?))
        };
        Ok(walk::list(self, None)?.into_par_iter().filter_map(of_file).collect())
    }
}
