//! The status and dates that a note with a folder of its own keeps in a file beside it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use strata_code::codebase::File;
use strata_code::workdir::{Memo, key_of};
use strata_core::model::{Date, Entry};
use strata_core::syntax;
use strata_core::text::paths::{folder_of, is_folder_page};

use super::Project;

impl Project {
    /// Adds to each entry what its own file does not say.
    pub fn complete(&self, entries: &mut [Entry], today: Date) {
        self.read_keys_files(entries);
        self.date_by_history(entries, today);
    }

    fn read_keys_files(&self, entries: &mut [Entry]) {
        let Some(name) = &self.config.notes.keys_file else { return };
        let pages = entries.iter().enumerate().filter(|(_, entry)| is_folder_page(&entry.path));
        let paths: Vec<(String, usize)> =
            pages.map(|(at, entry)| (format!("{}/{name}", folder_of(&entry.path)), at)).collect();
        let wanted: BTreeMap<&str, usize> =
            paths.iter().map(|(path, at)| (path.as_str(), *at)).collect();

        let (codebase, memo, settings) =
            (self.codebase(), Memo::open(self, "keys-files"), key_of(&self.config_text));
        let read = |file: &File| {
            let keys = codebase.learn(&memo, file, "keys", settings, |bytes| {
                syntax::read_keys_file(bytes, &self.config)
            });
            Some((wanted[file.path.as_str()], keys.ok()?))
        };
        for (at, keys) in codebase.files_at(&wanted).par_iter().filter_map(read).collect::<Vec<_>>()
        {
            let entry = &mut entries[at];
            if let Some(status) = keys.status {
                let has_own = !entry.as_record().status_word.is_empty();
                entry.take_status_from(name, &keys.as_record().status_word, status, has_own);
            }
            entry.recorded = entry.recorded.or(keys.recorded);
            entry.valid_from = entry.valid_from.or(keys.valid_from);
        }
    }
}
