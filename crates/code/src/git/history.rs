//! The commits that changed some files, newest first and across renames, in one walk for all.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use strata_core::error::Result;

use super::renames::{Candidates, Content, File};
use super::{Change, ObjectId, Repo, Version, leads_to_any};

/// A file as one commit left it.
pub struct Revision<'a> {
    pub commit: ObjectId,
    pub path: &'a str,
    /// `None` where the commit deleted it.
    pub blob: Option<ObjectId>,
    /// What it was in each parent that had it.
    pub sources: &'a [File],
}

/// A file to follow.
#[derive(Clone, Copy)]
pub struct Trail<'a> {
    pub path: &'a str,
    /// A commit at which the caller already knows the history of the file with this path.
    pub known_from: Option<ObjectId>,
}

/// For each path, the numbers of the trails whose file has that path at some commit.
type Followed = BTreeMap<String, Vec<usize>>;

/// How a commit differs from one parent, in the followed files.
struct Step {
    parent: Option<ObjectId>,
    changes: HashMap<String, Change>,
    /// All that it deleted, once a rename is looked for.
    deleted: Option<Candidates>,
}

impl Repo {
    /// Shows `visit` each revision of each trail, by the trail's number, until it breaks for that one.
    /// Returns the numbers of the trails that ended because they reached their `known_from`.
    ///
    /// As in `git log`, a merge that took a file from one parent is followed into that parent alone.
    /// `is_renamed` says whether a deleted file became an added one, given their paths and bytes.
    pub fn follow(
        &self,
        tip: ObjectId,
        trails: &[Trail<'_>],
        is_renamed: impl Fn(Content<'_>, Content<'_>) -> bool,
        mut visit: impl FnMut(usize, &Revision<'_>) -> Result<ControlFlow<()>>,
    ) -> Result<Vec<usize>> {
        let mut walk = Walk { repo: self, queue: BinaryHeap::new(), waiting: HashMap::default() };
        for (nth, trail) in trails.iter().enumerate() {
            walk.pass(tip, [(trail.path.to_owned(), vec![nth])].into())?;
        }
        let known: HashSet<ObjectId> = trails.iter().filter_map(|trail| trail.known_from).collect();
        let (mut done, mut visited) = (vec![false; trails.len()], HashSet::default());
        let mut reached_known = Vec::new();

        while let Some((commit, version, mut followed)) = walk.next() {
            if known.contains(&commit) {
                followed.retain(|path, numbers| {
                    for &nth in numbers.iter() {
                        let trail = trails[nth];
                        if !done[nth] && trail.known_from == Some(commit) && trail.path == path {
                            done[nth] = true;
                            reached_known.push(nth);
                        }
                    }
                    numbers.retain(|nth| !done[*nth]);
                    !numbers.is_empty()
                });
            }
            let mut steps = walk.pass_unchanged(commit, &version, &mut followed)?;

            // What is left are the files that differ from every parent.
            for (path, mut numbers) in followed {
                numbers.retain(|&nth| !done[nth] && visited.insert((commit, nth)));
                if numbers.is_empty() {
                    continue;
                }
                let (mut parents, mut sources) = (Vec::new(), Vec::new());
                for step in &mut steps {
                    if let Some(source) = self.source(step, &version, &path, &is_renamed)? {
                        parents.extend(step.parent);
                        sources.push(source);
                    }
                }
                let blob = steps.first().and_then(|step| step.changes.get(&path)?.new);
                let revision = Revision { commit, path: &path, blob, sources: &sources };
                for &nth in &numbers {
                    done[nth] = visit(nth, &revision)?.is_break();
                }
                numbers.retain(|&nth| !done[nth]);
                if numbers.is_empty() {
                    continue;
                }
                for (parent, (old_path, _)) in parents.into_iter().zip(sources) {
                    walk.pass(parent, [(old_path, numbers.clone())].into())?;
                }
            }
        }
        Ok(reached_known)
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
        let deleted = match &mut step.deleted {
            Some(deleted) => deleted,
            unknown => unknown.insert(self.only_in(&self.at(parent)?, version)?),
        };
        deleted.counterpart(self, (path, blob), is_renamed)
    }

    /// The files that one version has and another lacks.
    pub fn only_in(&self, one: &Version, other: &Version) -> Result<Candidates> {
        let mut files = Vec::new();
        for change in self.changes(one, other, "")? {
            if let (Some(blob), None) = (change.old, change.new) {
                files.push((change.path, blob));
            }
        }
        Ok(Candidates::new(files))
    }
}

struct Walk<'r> {
    repo: &'r Repo,
    /// By the time of each commit, so that the newest comes first.
    queue: BinaryHeap<(i64, ObjectId)>,
    waiting: HashMap<ObjectId, (Version, Followed)>,
}

impl Walk<'_> {
    /// Has some paths followed from a commit on.
    fn pass(&mut self, commit: ObjectId, paths: Followed) -> Result<()> {
        if let Some((_, waiting)) = self.waiting.get_mut(&commit) {
            for (path, numbers) in paths {
                waiting.entry(path).or_default().extend(numbers);
            }
        } else if !paths.is_empty() {
            let time = self.repo.find_commit(commit)?.time().map_or(0, |time| time.seconds);
            self.queue.push((time, commit));
            self.waiting.insert(commit, (self.repo.at(commit)?, paths));
        }
        Ok(())
    }

    fn next(&mut self) -> Option<(ObjectId, Version, Followed)> {
        let (_, commit) = self.queue.pop()?;
        let (version, followed) = self.waiting.remove(&commit)?;
        Some((commit, version, followed))
    }

    /// Hands each path to the first parent that has it as the commit does, and leaves the rest.
    fn pass_unchanged(
        &mut self,
        commit: ObjectId,
        version: &Version,
        followed: &mut Followed,
    ) -> Result<Vec<Step>> {
        let mut parents: Vec<_> = self.repo.parents(commit)?.into_iter().map(Some).collect();
        if parents.is_empty() {
            parents.push(None);
        }
        let mut steps = Vec::new();
        for parent in parents {
            if followed.is_empty() {
                break;
            }
            let older = match parent {
                Some(parent) => self.repo.at(parent)?,
                None => Version::Empty,
            };
            let is_followed = |path: &str| leads_to_any(path, followed);
            let changes = self.repo.changes_among(&older, version, "", &is_followed)?;

            let changed = changes.iter().filter_map(|change| followed.remove_entry(&change.path));
            let changed: Followed = changed.collect();
            let unchanged = std::mem::replace(followed, changed);
            if let Some(parent) = parent {
                self.pass(parent, unchanged)?;
            }
            let changes = changes.into_iter().map(|change| (change.path.clone(), change)).collect();
            steps.push(Step { parent, changes, deleted: None });
        }
        Ok(steps)
    }
}
