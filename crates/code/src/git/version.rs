//! The project's files as a commit or the index has them, and what differs between two such.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Mode, stat};
use gix::index::extension::Tree as CachedTree;
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::text::paths::{folder_of, join};

use super::tree_diff::differing_entries;
use super::{ObjectId, Repo, unreadable};
use crate::workdir::Stat;

#[derive(Clone)]
pub enum Version {
    /// What comes before the first commit.
    Empty,
    Tree(ObjectId),
    Index(Arc<gix::index::File>),
}

/// A regular file that differs. Symbolic links and submodules count as absent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
}

#[derive(Clone, Copy)]
enum Node<'a> {
    File(ObjectId),
    /// A symbolic link, whose blob is its target.
    Link(ObjectId),
    Tree(ObjectId),
    /// The commit of another repository.
    Submodule(ObjectId),
    /// A folder of the index: its entries, the length of its path, and any tree that it has had.
    Staged(&'a gix::index::State, &'a [gix::index::Entry], usize, Option<&'a CachedTree>),
}

impl Version {
    fn root(&self) -> Option<Node<'_>> {
        match self {
            Self::Empty => None,
            Self::Tree(id) => Some(Node::Tree(*id)),
            Self::Index(index) => Some(Node::Staged(index, index.entries(), 0, index.tree())),
        }
    }
}

impl Repo {
    pub fn at(&self, commit: ObjectId) -> Result<Version> {
        let tree = self.find_commit(commit)?.tree_id();
        Ok(Version::Tree(
            tree.map_err(|error| unreadable(format_args!("commit {commit}"), error))?.detach(),
        ))
    }

    /// What is about to be committed. Inside a hook that is the index which `GIT_INDEX_FILE` names.
    pub fn index(&self) -> Result<Version> {
        let (path, hash) = (self.git().index_path(), self.git().object_hash());
        // Git itself verifies the checksum only in `git fsck`.
        let skips_checksum = true;
        let index = gix::index::File::at_or_default(path, hash, skips_checksum, Default::default());
        Ok(Version::Index(Arc::new(index.map_err(|error| unreadable("the index", error))?)))
    }

    /// The size of the index, which tells roughly how many files there are without listing them.
    pub fn index_bytes(&self) -> u64 {
        self.git().index_path().metadata().map_or(0, |metadata| metadata.len())
    }

    /// The index, unless a merge has left it with no one version of some file.
    pub fn staged(&self) -> Result<Version> {
        if self.is_bare() {
            return Err(Error::new("a bare repository has nothing staged")
                .help("check a commit with `--rev`"));
        }
        let version = self.index()?;
        if let Version::Index(index) = &version {
            let unmerged = index.entries().iter().filter(|entry| entry.stage_raw() != 0);
            let mut paths: Vec<_> = unmerged.map(|entry| entry.path(index)).collect();
            paths.dedup();
            if !paths.is_empty() {
                return Err(Error::new(format!(
                    "the index has unmerged files: {}",
                    some_of(paths, 5)
                ))
                .help("resolve the conflicts, and `git add` each file"));
            }
        }
        Ok(version)
    }

    /// Gives the blob that a file on disk is, from its path and `stat`, where the index vouches for
    /// that as it does to `git status`.
    pub fn checked_out(&self, index: &Version) -> impl Fn(&str, Stat) -> Option<ObjectId> + Sync {
        let prefix: &str = &self.prefix;
        let exactly = stat::Options { use_nsec: true, ..Default::default() };
        move |path, on_disk| {
            let Version::Index(index) = index else { return None };
            let entry = index.entry_by_path([prefix, path].concat().as_str().into())?;
            let is_unchanged = on_disk.is_recorded_as(&entry.stat)
                && !entry.stat.is_racy(index.timestamp(), exactly);
            is_unchanged.then_some(entry.id)
        }
    }

    /// The paths in the index that are `path`, or are in that folder.
    pub fn staged_under(&self, index: &Version, path: &str) -> Vec<String> {
        let Version::Index(index) = index else { return Vec::new() };
        let start = [&self.prefix, path].concat();
        let entries = index.prefixed_entries(start.as_str().into()).unwrap_or_default();
        let paths = entries.iter().map(|entry| entry.path(index));
        let inside = paths.filter(|path| path.get(start.len()).is_none_or(|next| *next == b'/'));
        inside.map(|path| path[self.prefix.len()..].to_string()).collect()
    }

    /// The paths of the symbolic links in the index.
    pub fn staged_links(&self, index: &Version) -> Vec<String> {
        let Version::Index(index) = index else { return Vec::new() };
        let links = index.entries().iter().filter(|entry| entry.mode == Mode::SYMLINK);
        let paths = links.filter_map(|link| link.path(index).to_str().ok());
        paths.filter_map(|path| path.strip_prefix(&self.prefix)).map(String::from).collect()
    }

    /// Whether a sparse checkout leaves out a file that the index has.
    pub fn is_left_out(&self, index: &Version, path: &str) -> bool {
        let Version::Index(index) = index else { return false };
        // A sparse index has one entry for a whole folder that is left out.
        let entry = index.entry_by_path([&self.prefix, path].concat().as_str().into());
        entry.is_none_or(|entry| entry.flags.contains(Flags::SKIP_WORKTREE))
    }

    pub fn file(&self, version: &Version, path: &str) -> Result<Option<ObjectId>> {
        Ok(self.descend(version, path)?.and_then(Node::file))
    }

    pub fn has_path(&self, version: &Version, path: &str) -> bool {
        matches!(self.descend(version, path), Ok(Some(Node::File(_) | Node::Tree(_))))
    }

    /// The commit of the submodule that a path is in, if it is in one.
    pub fn submodule_at(&self, version: &Version, path: &str) -> Option<ObjectId> {
        match self.descend(version, path) {
            Ok(Some(Node::Submodule(commit))) => Some(commit),
            _ => None,
        }
    }

    pub fn names_in(&self, version: &Version, folder: &str) -> Result<Vec<String>> {
        let mut names = Vec::new();
        self.children(self.descend(version, folder)?, |name, _| {
            names.push(name.as_bstr().to_string())
        })?;
        Ok(names)
    }

    /// Each regular file at any depth under a folder, sorted by path. A link is followed to what lies
    /// in the project outside that folder, as it is in the working tree.
    pub fn files(&self, version: &Version, under: &str) -> Result<Vec<(String, ObjectId)>> {
        let mut files = Vec::new();
        // Each has its path, and the folders that links have led into, of which the last is its own.
        let mut pending =
            vec![(under.to_owned(), vec![under.to_owned()], self.descend(version, under)?)];
        while let Some((path, mut real, node)) = pending.pop() {
            let here = real.pop().unwrap_or_default();
            match node {
                Some(Node::File(blob)) => files.push((path, blob)),
                Some(Node::Link(blob)) => {
                    let target = self.blob(blob, 4096).ok().flatten().unwrap_or_default();
                    let target = String::from_utf8_lossy(&target);
                    let is_new = |target: &String| {
                        !Path::new(target).starts_with(under)
                            && !real
                                .iter()
                                .chain([&here])
                                .any(|it| Path::new(it).starts_with(target))
                    };
                    if !target.starts_with('/')
                        && let Some(target) = join(folder_of(&here), &target).filter(is_new)
                    {
                        let node = self.descend(version, &target)?;
                        pending.push((path, [real, vec![here, target]].concat(), node));
                    }
                }
                _ => self.children(node, |name, child| {
                    let inside = |folder: &str| match folder {
                        "" => name.to_str_lossy().into_owned(),
                        _ => [folder, "/", &name.to_str_lossy()].concat(),
                    };
                    match child {
                        Node::File(blob) => files.push((inside(&path), blob)),
                        _ => pending.push((
                            inside(&path),
                            [&real[..], &[inside(&here)]].concat(),
                            Some(child),
                        )),
                    }
                })?,
            }
        }
        // Each folder's files are in order already, which the stable sort makes use of.
        files.sort();
        Ok(files)
    }

    /// Folders that are the same on both sides are not opened, so a small change is cheap.
    pub fn changes(&self, old: &Version, new: &Version, under: &str) -> Result<Vec<Change>> {
        self.changes_among(old, new, under, &|_| true)
    }

    /// `changes`, without the files and the folders whose paths are not wanted.
    pub fn changes_among(
        &self,
        old: &Version,
        new: &Version,
        under: &str,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        let mut pending =
            vec![(under.to_owned(), self.descend(old, under)?, self.descend(new, under)?)];
        while let Some((path, old, new)) = pending.pop() {
            let separator = if path.is_empty() { "" } else { "/" };
            for (name, [old, new]) in self.differing_children(old, new)?.into_iter().rev() {
                let child = [&path, separator, &name.to_str_lossy()].concat();
                if is_wanted(&child) {
                    pending.push((child, old, new));
                }
            }
            let (old, new) = (old.and_then(Node::file), new.and_then(Node::file));
            if old != new {
                changes.push(Change { path, old, new });
            }
        }
        Ok(changes)
    }

    /// By name, what each of two folders has where they differ.
    fn differing_children<'a>(
        &self,
        old: Option<Node<'a>>,
        new: Option<Node<'a>>,
    ) -> Result<BTreeMap<Vec<u8>, [Option<Node<'a>>; 2]>> {
        let mut pairs: BTreeMap<Vec<u8>, [Option<Node<'a>>; 2]> = BTreeMap::new();
        let mut add = |side: usize, name: &[u8], child| {
            pairs.entry(name.into()).or_default()[side] = Some(child);
        };
        match (old.and_then(Node::tree), new.and_then(Node::tree)) {
            _ if Node::are_same(old, new) => {}
            (Some(old), Some(new)) => {
                let (old, new) = (self.tree(old)?, self.tree(new)?);
                let hash_length = self.git().object_hash().len_in_bytes();
                for (side, entry) in differing_entries([&old.data, &new.data], hash_length) {
                    if entry.is_folder() {
                        add(side, entry.name, Node::Tree(entry.id()));
                    } else if entry.is_regular_file() {
                        add(side, entry.name, Node::File(entry.id()));
                    }
                }
            }
            _ => {
                self.children(old, |name, child| add(0, name, child))?;
                self.children(new, |name, child| add(1, name, child))?;
            }
        }
        pairs.retain(|_, [old, new]| !Node::are_same(*old, *new));
        Ok(pairs)
    }

    fn tree(&self, id: ObjectId) -> Result<gix::Tree<'_>> {
        self.git().find_tree(id).map_err(|error| unreadable(format_args!("the folder {id}"), error))
    }

    fn descend<'a>(&self, version: &'a Version, path: &str) -> Result<Option<Node<'a>>> {
        let mut node = version.root();
        for step in self.prefix.split('/').chain(path.split('/')).filter(|step| !step.is_empty()) {
            if matches!(node, Some(Node::Submodule(_))) {
                break;
            }
            self.children(node.take(), |name, child| {
                if name == step.as_bytes() {
                    node = Some(child);
                }
            })?;
        }
        Ok(node)
    }

    fn children<'a>(
        &self,
        folder: Option<Node<'a>>,
        mut found: impl FnMut(&[u8], Node<'a>),
    ) -> Result<()> {
        match folder {
            None | Some(Node::File(_) | Node::Link(_) | Node::Submodule(_)) => {}
            Some(Node::Tree(id)) => {
                let failed = |error| unreadable(format_args!("the folder {id}"), error);
                for entry in
                    self.git().find_tree(id).map_err(failed)?.decode().map_err(failed)?.entries
                {
                    if entry.mode.is_tree() {
                        found(entry.filename, Node::Tree(entry.oid.into()));
                    } else if entry.mode.is_blob() {
                        found(entry.filename, Node::File(entry.oid.into()));
                    } else if entry.mode.is_link() {
                        found(entry.filename, Node::Link(entry.oid.into()));
                    } else {
                        found(entry.filename, Node::Submodule(entry.oid.into()));
                    }
                }
            }
            Some(Node::Staged(index, mut entries, depth, cached)) => {
                while let Some(first) = entries.first() {
                    let path: &[u8] = first.path(index);
                    let Some(slash) = path[depth..].find_byte(b'/').map(|at| depth + at) else {
                        let is_file =
                            first.mode == Mode::FILE || first.mode == Mode::FILE_EXECUTABLE;
                        if is_file && !first.flags.contains(Flags::INTENT_TO_ADD) {
                            found(&path[depth..], Node::File(first.id));
                        } else if first.mode == Mode::SYMLINK {
                            found(&path[depth..], Node::Link(first.id));
                        } else if first.mode == Mode::COMMIT {
                            found(&path[depth..], Node::Submodule(first.id));
                        }
                        entries = &entries[1..];
                        continue;
                    };
                    let name = &path[depth..slash];
                    let inside = entries
                        .partition_point(|entry| entry.path(index).starts_with(&path[..=slash]));
                    let cached = cached.and_then(|tree| {
                        tree.children.iter().find(|child| child.name[..] == *name)
                    });
                    let node = if first.mode.is_sparse() && slash + 1 == path.len() {
                        Node::Tree(first.id)
                    } else {
                        Node::Staged(index, &entries[..inside], slash + 1, cached)
                    };
                    found(name, node);
                    entries = &entries[inside.max(1)..];
                }
            }
        }
        Ok(())
    }
}

impl Node<'_> {
    fn file(self) -> Option<ObjectId> {
        if let Self::File(id) = self { Some(id) } else { None }
    }

    /// The id of a folder, unless it is in the index and has been changed there.
    fn tree(self) -> Option<ObjectId> {
        match self {
            Self::Tree(id) => Some(id),
            Self::Staged(.., Some(cached)) if cached.num_entries.is_some() => Some(cached.id),
            _ => None,
        }
    }

    fn are_same(one: Option<Self>, other: Option<Self>) -> bool {
        let id = |node: Option<Self>| node.and_then(|node| node.file().or(node.tree()));
        id(one).is_some() && id(one) == id(other)
    }
}
