//! Tells a long-running process which entries have changed, so that it need not check every file.
//!
//! A follower never guesses. Wherever it cannot be sure, it says so, and the store is read again.

#[cfg_attr(not(target_os = "linux"), path = "no_watches.rs")]
mod watches;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use strata_code::git::{ObjectId, Repo};
use strata_code::workdir::ignore_rules::rule_files_above;
use strata_core::error::Result;
use strata_core::model::{CONFIG_FILE, DateSource, Entry, Text};

pub(super) use self::watches::Watches;
use super::selection::Selection;
use super::walk::{self, Listed};
use super::{Project, Snapshot};

/// With more changed files than this, it is quicker to list the whole store again.
const MAX_FILES: usize = 64;

pub struct Follower {
    watches: Watches,
    surroundings: OutsideInputs,
}

/// A file that may have changed, and its entry if it now holds one.
pub struct ChangedFile {
    pub path: Text,
    pub entry: Option<Entry>,
}

/// A name in a watched folder to which something has happened.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Touched {
    path: String,
    is_folder: bool,
}

/// All that lies outside the store's folder and still decides how its files are read. It is little
/// enough to be compared afresh each time.
#[derive(PartialEq)]
struct OutsideInputs {
    root: PathBuf,
    settings: String,
    real_store: Option<PathBuf>,
    ignore_rules: Vec<(PathBuf, Option<Vec<u8>>)>,
    /// The commit at HEAD and whether the clone is shallow, if notes take their dates from history.
    history: Option<(ObjectId, bool)>,
}

impl OutsideInputs {
    fn of(project: &Project) -> Self {
        let store = &project.config.store;
        let mut ignore_rules = Vec::new();
        for rules in rule_files_above(project, &project.root.join(store)) {
            ignore_rules.push((rules.folder, fs::read(rules.file).ok()));
        }
        let history = || {
            let repo = Repo::find(&project.root).ok()??;
            Some((repo.head().ok()??, repo.is_shallow()))
        };
        Self {
            root: project.root.clone(),
            settings: project.config_text.clone(),
            real_store: project.locate(store).ok(),
            ignore_rules,
            history: project.config.takes_dates_from(DateSource::Git).then(history).flatten(),
        }
    }
}

impl Project {
    /// The working tree's snapshot, and a follower of every later change, if this store can be followed.
    pub fn followed_snapshot(&self) -> Result<(Snapshot, Option<Follower>)> {
        let surroundings = OutsideInputs::of(self);
        let watches = Watches::new();
        let (snapshot, _) = self.read_working_tree(watches.as_ref())?;
        let watches = watches.filter(Watches::sees_everything);
        Ok((snapshot, watches.map(|watches| Follower { watches, surroundings })))
    }
}

impl Follower {
    /// The files that have changed since the last call. `None` means that anything may have, and
    /// that this follower is spent. The caller must hold a lock, as for a snapshot.
    pub fn changes(&self, project: &Project) -> Option<Vec<ChangedFile>> {
        let store = project.root.join(&project.config.store);
        if self.surroundings != OutsideInputs::of(project) || !self.watches.has_folder(&store) {
            return None;
        }
        let touched: BTreeSet<Touched> = self.watches.take_touched()?;
        if touched.is_empty() {
            return Some(Vec::new());
        }

        let selection = Selection::new(&project.config).ok()?;
        let mut paths = Vec::new();
        for Touched { path, is_folder } in touched {
            let name = path.rsplit('/').next();
            if name == Some(".gitignore")
                || name == Some(CONFIG_FILE)
                || selection.is_keys_file(&path)
                || project.is_pending_path(&path)
            {
                return None;
            }
            if selection.takes(&path) && (is_folder || project.root.join(&path).is_symlink()) {
                return None;
            }
            if selection.takes_file(&path) {
                paths.push(Text::from(path));
            }
        }
        if paths.len() > MAX_FILES {
            return None;
        }

        let mut changed = Vec::new();
        for path in paths {
            let listed = walk::list_one(project, &path, &self.watches).ok()?;
            let entry = listed.map(|Listed { path, found }| project.read_entry(&path, found).1);
            changed.push(ChangedFile { path, entry });
        }
        self.watches.sees_everything().then_some(changed)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_the_entries_that_changed_are_read_again() {
        let dir = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| fs::write(dir.path().join(path), text).unwrap();
        fs::create_dir(dir.path().join("knowledge")).unwrap();
        for name in ["edited", "deleted", "untouched"] {
            write(&format!("knowledge/{name}.md"), "# Old");
        }
        let project = Project::with_config(dir.path(), String::new()).unwrap();
        let follower = project.followed_snapshot().unwrap().1.expect("a local file system");

        write("knowledge/edited.md", "# New");
        write("knowledge/picture.png", "");
        fs::remove_file(dir.path().join("knowledge/deleted.md")).unwrap();
        let changed = follower.changes(&project).unwrap();
        let titles: Vec<_> = changed
            .iter()
            .map(|file| (&*file.path, file.entry.as_ref().map(|new| &*new.title)))
            .collect();
        assert_eq!(titles, [("knowledge/deleted.md", None), ("knowledge/edited.md", Some("New"))]);
        assert!(follower.changes(&project).unwrap().is_empty());
    }
}
