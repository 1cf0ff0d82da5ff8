//! Lets a hook see that a commit has nothing to do with the store, and stop there.

use foldhash::HashSet;
use strata_code::git::{Change, ObjectId};
use strata_core::error::Result;
use xxhash_rust::xxh3::Xxh3;

use crate::View;
use crate::common::focus::Focus;
use crate::store::Project;

const ANCHORED_CACHE: &str = "anchored";

/// The files that a committed or staged version of the store depends on, known without reading an entry.
pub struct Footprint<'p> {
    project: &'p Project,
    pub entries: usize,
    listing: Vec<(String, ObjectId)>,
    /// A hash of the entries' paths and contents.
    digest: [u8; 16],
}

impl<'p> Footprint<'p> {
    pub fn of(project: &'p Project, focus: &Focus) -> Result<Self> {
        let listing = project
            .git_version
            .as_ref()
            .map_or(Ok(Vec::new()), |git_version| git_version.listing(project))?;
        let mut hasher = Xxh3::new();
        for (path, blob) in &listing {
            hasher.update(path.as_bytes());
            hasher.update(blob.as_bytes());
        }
        let entries = listing.iter().filter(|(path, _)| focus.includes(path)).count();
        Ok(Self { project, entries, listing, digest: hasher.digest128().to_le_bytes() })
    }

    /// The entries that have what `changes` wrote, under any path, as a link to a changed file does.
    pub fn linked_to(&self, changes: &[Change]) -> Vec<&str> {
        let written: HashSet<_> = changes.iter().filter_map(|change| change.new).collect();
        let linked = self.listing.iter().filter(|(_, blob)| written.contains(blob));
        linked.map(|(path, _)| path.as_str()).collect()
    }

    /// Whether `changes` surely touch no entry and no anchored file.
    pub fn is_missed_by(&self, changes: &[Change]) -> Result<bool> {
        let cached = self.project.cache(ANCHORED_CACHE).and_then(|cache| cache.read());
        let Some(anchored) = cached.as_ref().and_then(|bytes| bytes.strip_prefix(&self.digest))
        else {
            return Ok(false);
        };
        let anchored: HashSet<_> =
            str::from_utf8(anchored).unwrap_or_default().split_terminator('\0').collect();
        // Code that has left its file may now be in any other.
        let is_in_place = |path: &&str| {
            self.project.git_version.as_ref().is_some_and(|git_version| git_version.has_file(path))
        };
        let is_touched = self.project.is_touched_by(changes)?
            || changes.iter().any(|change| anchored.contains(change.path.as_str()));
        Ok(!is_touched && anchored.iter().all(is_in_place))
    }

    pub fn remember(&self, view: &View) {
        if let Some(writer) =
            self.project.cache(ANCHORED_CACHE).and_then(|cache| cache.start_writing())
        {
            writer.finish(&[
                &self.digest,
                view.anchored_paths().collect::<Vec<_>>().join("\0").as_bytes(),
            ]);
        }
    }
}
