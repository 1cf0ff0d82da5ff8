//! The commits that changed some files, newest first and across renames, in one walk for all.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::{Change, ObjectId, Repo, Version};
use crate::pure::error::Result;

/// Comparing contents is quadratic in a commit that moves many files.
const MOST_RENAME_CANDIDATES: usize = 200;
const LARGEST_COMPARED: usize = 4 << 20;

/// A path, and the bytes there.
pub type Content<'a> = (&'a str, &'a [u8]);

/// A path, and its blob.
type File = (String, ObjectId);

/// A file as one commit left it.
pub struct Revision<'a> {
    pub commit: ObjectId,
    pub path: &'a str,
    /// `None` where the commit deleted it.
    pub blob: Option<ObjectId>,
    /// What it was in each parent that had it.
    pub sources: &'a [File],
}

/// For each path, which of the files that were asked about go by it at some commit.
type Followed = BTreeMap<String, Vec<usize>>;

/// How a commit differs from one parent, in the followed files.
struct Step {
    parent: Option<ObjectId>,
    changes: HashMap<String, Change>,
    /// All that it deleted, once a rename is looked for.
    deleted: Option<Vec<File>>,
}

impl Repo {
    /// Shows `visit` each revision of each of `paths`, by its position, until it breaks for that one.
    ///
    /// As in `git log`, a merge that took a file from one parent is followed into that parent alone.
    /// `is_renamed` says whether a deleted file became an added one, given their paths and bytes.
    pub fn follow(
        &self,
        tip: ObjectId,
        paths: &[&str],
        is_renamed: impl Fn(Content<'_>, Content<'_>) -> bool,
        mut visit: impl FnMut(usize, &Revision<'_>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut walk = Walk { repo: self, queue: BinaryHeap::new(), followed: HashMap::default() };
        for (nth, path) in paths.iter().enumerate() {
            walk.pass(tip, [(path.to_string(), vec![nth])].into())?;
        }
        let (mut done, mut seen) = (vec![false; paths.len()], HashSet::default());
        while let Some((commit, mut followed)) = walk.next() {
            let version = self.at(commit)?;
            let mut steps = walk.pass_unchanged(commit, &version, &mut followed)?;
            for (path, mut askers) in followed {
                askers.retain(|&nth| !done[nth] && seen.insert((commit, nth)));
                let (mut parents, mut sources) = (Vec::new(), Vec::new());
                for step in steps.iter_mut().filter(|_| !askers.is_empty()) {
                    if let Some(source) = self.source(step, &version, &path, &is_renamed)? {
                        parents.extend(step.parent);
                        sources.push(source);
                    }
                }
                let blob = steps.first().and_then(|step| step.changes.get(&path)?.new);
                for &nth in &askers {
                    done[nth] =
                        visit(nth, &Revision { commit, path: &path, blob, sources: &sources })?
                            .is_break();
                }
                askers.retain(|&nth| !done[nth]);
                for (parent, (old_path, _)) in
                    parents.into_iter().zip(sources).filter(|_| !askers.is_empty())
                {
                    walk.pass(parent, [(old_path, askers.clone())].into())?;
                }
            }
        }
        Ok(())
    }

    /// What a changed file was in a step's parent.
    fn source(
        &self,
        step: &mut Step,
        version: &Version,
        path: &str,
        is_renamed: impl Fn(Content<'_>, Content<'_>) -> bool,
    ) -> Result<Option<File>> {
        let (parent, blob) = match (step.parent, step.changes.get(path)) {
            (_, Some(&Change { old: Some(old), .. })) => return Ok(Some((path.into(), old))),
            (Some(parent), Some(&Change { new: Some(new), .. })) => (parent, new),
            _ => return Ok(None),
        };
        if step.deleted.is_none() {
            let gone = self
                .changes(&self.at(parent)?, version, "")?
                .into_iter()
                .filter(|change| change.new.is_none());
            step.deleted =
                Some(gone.filter_map(|change| Some((change.path, change.old?))).collect());
        }
        let deleted = step.deleted.iter().flatten();
        let is_namesake = |(old, _): &&File| old.rsplit('/').next() == path.rsplit('/').next();
        let candidates = deleted.clone().filter(is_namesake).chain(deleted);
        if let Some(moved) = candidates.clone().find(|(_, id)| *id == blob) {
            return Ok(Some(moved.clone()));
        }
        for candidate in candidates.take(MOST_RENAME_CANDIDATES) {
            let both =
                self.blob(candidate.1, LARGEST_COMPARED)?.zip(self.blob(blob, LARGEST_COMPARED)?);
            if both.is_some_and(|(old, new)| is_renamed((&candidate.0, &old), (path, &new))) {
                return Ok(Some(candidate.clone()));
            }
        }
        Ok(None)
    }
}

struct Walk<'r> {
    repo: &'r Repo,
    queue: BinaryHeap<(i64, ObjectId)>,
    followed: HashMap<ObjectId, Followed>,
}

impl Walk<'_> {
    fn pass(&mut self, commit: ObjectId, paths: Followed) -> Result<()> {
        if let Some(waiting) = self.followed.get_mut(&commit) {
            paths
                .into_iter()
                .for_each(|(path, askers)| waiting.entry(path).or_default().extend(askers));
        } else if !paths.is_empty() {
            let time = self.repo.find_commit(commit)?.time().map_or(0, |time| time.seconds);
            self.queue.push((time, commit));
            self.followed.insert(commit, paths);
        }
        Ok(())
    }

    fn next(&mut self) -> Option<(ObjectId, Followed)> {
        self.followed.remove_entry(&self.queue.pop()?.1)
    }

    /// Hands each path to the first parent that has it as the commit does, and leaves the rest.
    fn pass_unchanged(
        &mut self,
        commit: ObjectId,
        version: &Version,
        followed: &mut Followed,
    ) -> Result<Vec<Step>> {
        let (parents, mut steps) = (self.repo.parents(commit)?, Vec::new());
        for parent in parents.iter().copied().map(Some).chain(parents.is_empty().then_some(None)) {
            let Some((first, last)) = followed.keys().next().zip(followed.keys().next_back())
            else {
                break;
            };
            let older = parent.map_or(Ok(Version::Empty), |parent| self.repo.at(parent))?;
            let changes = self.repo.changes(&older, version, shared_folder(first, last))?;
            let changed =
                changes.iter().filter_map(|change| followed.remove_entry(&change.path)).collect();
            let unchanged = std::mem::replace(followed, changed);
            parent.map_or(Ok(()), |parent| self.pass(parent, unchanged))?;
            let changes = changes.into_iter().map(|change| (change.path.clone(), change)).collect();
            steps.push(Step { parent, changes, deleted: None });
        }
        Ok(steps)
    }
}

/// The deepest folder that holds two paths, and so all that sort between them; for one, that path.
fn shared_folder<'p>(first: &'p str, last: &str) -> &'p str {
    let mut folders =
        std::iter::successors(Some(first), |path| Some(path.rsplit_once('/')?.0)).skip(1);
    let holds_last =
        |folder: &&str| last.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
    if first == last { first } else { folders.find(holds_last).unwrap_or_default() }
}
