//! Lets a hook see that a commit has nothing to do with the store, and stop there.

use foldhash::HashSet;
use strata_code::git::{Change, ObjectId};
use strata_code::workdir::{Memo, key_of};
use strata_core::error::Result;

use crate::View;
use crate::common::focus::Focus;
use crate::store::Project;

/// The files that a committed or staged version of the store depends on, known without reading an entry.
pub struct Footprint<'p> {
    project: &'p Project,
    pub entries: usize,
    listing: Vec<(String, ObjectId)>,
    /// The anchored paths, kept under `digest`.
    memo: Memo,
    /// A hash of the settings, and of the entries' paths and contents.
    digest: u64,
}

impl<'p> Footprint<'p> {
    pub fn of(project: &'p Project, focus: &Focus) -> Result<Self> {
        let listing = project
            .git_version
            .as_ref()
            .map_or(Ok(Vec::new()), |git_version| git_version.listing(project))?;
        let digest = key_of((&project.config_text, &listing));
        let entries = listing.iter().filter(|(path, _)| focus.includes(path)).count();
        Ok(Self { project, entries, listing, memo: Memo::open(project, "anchored"), digest })
    }

    /// The entries that have what `changes` wrote, under any path, as a link to a changed file does.
    pub fn linked_to(&self, changes: &[Change]) -> Vec<&str> {
        let written: HashSet<_> = changes.iter().filter_map(|change| change.new).collect();
        let linked = self.listing.iter().filter(|(_, blob)| written.contains(blob));
        linked.map(|(path, _)| path.as_str()).collect()
    }

    /// Whether `changes` surely touch no entry and no anchored file.
    pub fn is_missed_by(&self, changes: &[Change]) -> Result<bool> {
        let Some(anchored) = self.memo.recall::<HashSet<String>>(0, self.digest) else {
            return Ok(false);
        };
        // Code that has left its file may now be in any other.
        let is_in_place = |path: &String| {
            self.project.git_version.as_ref().is_some_and(|git_version| git_version.has_file(path))
        };
        let is_touched = self.project.is_touched_by(changes)?
            || changes.iter().any(|change| anchored.contains(change.path.as_str()));
        Ok(!is_touched && anchored.iter().all(is_in_place))
    }

    pub fn remember(&self, view: &View) {
        self.memo.remember(0, self.digest, &Vec::from_iter(view.anchored_paths()));
    }
}
