//! Listing the working tree's entries with their `stat`, in parallel.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::gitignore::Gitignore;
use rayon::prelude::*;
use strata_code::workdir::Stat;
use strata_code::workdir::canonical;
use strata_code::workdir::ignore_rules::{is_ignored, rules_above, rules_in};
use strata_core::error::Result;
use strata_core::model::{CONFIG_FILE, Text};

use super::Project;
use super::following::Watches;
use super::selection::Selection;

pub struct Listed {
    pub path: Text,
    pub found: Found,
}

pub enum Found {
    File(Stat),
    /// Left out of a sparse checkout, with its bytes if the clone has them.
    NotCheckedOut(Option<Vec<u8>>),
    Unreadable(String),
    /// A link that is not followed, or a store folder that is not there.
    Unreachable,
}

/// Sorted by path. Each folder is added to `watches` before it is read.
pub fn list(project: &Project, watches: Option<&Watches>) -> Result<Vec<Listed>> {
    Ok(list_with_ignored(project, watches)?.0)
}

/// The same, and the files and folders that an ignore rule hides.
pub fn list_with_ignored(
    project: &Project,
    watches: Option<&Watches>,
) -> Result<(Vec<Listed>, Vec<Text>)> {
    let store = &project.config.store;
    let real_store = project.locate(store)?;
    let selection = Selection::new(&project.config)?;
    let ignored = Mutex::default();
    let walker = Walker { project, selection, real_store: &real_store, watches, ignored };
    let mut listed = Vec::new();
    if real_store.is_dir() {
        let inherited = rules_above(project, &project.root.join(store));
        listed = walker.folder(store, &inherited.iter().collect::<Vec<_>>(), &[&real_store]);
    }
    let ignored = walker.ignored.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !ignored.is_empty() || project.may_be_sparse() {
        // What is listed now depends on Git's index, which is not watched.
        watches.inspect(|watches| watches.add_blind_spot());
        listed.extend(project.tracked_but_unlisted(&walker.selection, &ignored)?);
    }
    if listed.is_empty() && !real_store.is_dir() {
        return Ok((vec![Listed { path: store.into(), found: Found::Unreachable }], ignored));
    }
    // Each folder's part is nearly in order already, which the stable sort makes use of.
    listed.par_sort_by(|a, b| a.path.cmp(&b.path));
    // A file in conflict is in the index several times.
    listed.dedup_by(|a, b| a.path == b.path);
    Ok((listed, ignored))
}

/// What `list` would give for one path that is no link, in a folder that `list` has entered.
pub fn list_one(project: &Project, path: &str, watches: &Watches) -> Result<Option<Listed>> {
    let full = project.root.join(path);
    let store = project.root.join(&project.config.store);
    let is_in_other_project =
        full.parent().is_some_and(|folder| folder != store && folder.join(CONFIG_FILE).exists());
    let metadata = full.symlink_metadata();
    let is_no_file = match &metadata {
        Ok(metadata) => metadata.is_dir(),
        Err(cause) => cause.kind() == io::ErrorKind::NotFound,
    };
    if is_no_file || is_in_other_project {
        return Ok(None);
    }
    if !project.would_read(path)? {
        // Git may track it all the same.
        watches.add_blind_spot();
    }
    Ok(Some(file(path.into(), metadata, Some(watches))))
}

impl Project {
    /// Whether a file written at this path would be read back as an entry.
    pub fn would_read(&self, path: &str) -> Result<bool> {
        let (full, store) = (self.root.join(path), self.root.join(&self.config.store));
        let is_ignored_here = |part: &Path| {
            is_ignored(&rules_above(self, part).iter().collect::<Vec<_>>(), part, part != full)
        };
        Ok(Selection::new(&self.config)?.is_entry(path)
            && !full.ancestors().take_while(|part| *part != store).any(is_ignored_here))
    }
}

struct Walker<'a> {
    project: &'a Project,
    selection: Selection,
    real_store: &'a Path,
    watches: Option<&'a Watches>,
    /// What would have been listed or entered, but for an ignore rule.
    ignored: Mutex<Vec<Text>>,
}

impl Walker<'_> {
    /// `entered` holds the real folders that links have led into on the way here.
    fn folder(&self, path: &str, rules: &[&Gitignore], entered: &[&Path]) -> Vec<Listed> {
        let full = self.project.root.join(path);
        if let Some(watches) = self.watches {
            watches.add_folder(path, &full);
        }
        let named = |child: DirEntry| (child.file_name(), child);
        let mut children = match fs::read_dir(&full)
            .and_then(|dir| dir.map(|child| child.map(named)).collect::<Result<Vec<_>, _>>())
        {
            Ok(children) => children,
            Err(cause) => {
                return vec![Listed {
                    path: path.into(),
                    found: Found::Unreadable(cause.to_string()),
                }];
            }
        };
        children.sort_by_cached_key(|(name, _)| start_of(name));
        let has = |wanted: &str| children.iter().any(|(name, _)| name == wanted);
        // Another project's store is never part of this one.
        if has(CONFIG_FILE) && path != self.project.config.store {
            return Vec::new();
        }
        let own_rules = has(".gitignore").then(|| rules_in(&full));
        let rules: Vec<_> = rules.iter().copied().chain(&own_rules).collect();
        let visit = |mut listed: Vec<Listed>, (name, child): &(OsString, DirEntry)| {
            let name = name.to_str().map_or_else(|| name.to_string_lossy(), Into::into);
            let mut child_path = Text::with_capacity(path.len() + 1 + name.len());
            child_path.extend([path, if path.is_empty() { "" } else { "/" }, &name]);
            self.child(child_path, child, &rules, entered, &mut listed);
            listed
        };
        children.par_iter().fold(Vec::new, visit).flatten_iter().collect()
    }

    fn child(
        &self,
        path: Text,
        child: &DirEntry,
        rules: &[&Gitignore],
        entered: &[&Path],
        listed: &mut Vec<Listed>,
    ) {
        let kind = child.file_type().ok();
        let is_link = kind.is_some_and(|kind| kind.is_symlink());
        let is_folder =
            if is_link { child.path().is_dir() } else { kind.is_some_and(|kind| kind.is_dir()) };
        let is_taken =
            if is_folder { self.selection.takes(&path) } else { self.selection.takes_file(&path) };
        if !is_taken {
            return;
        }
        if !rules.is_empty() && is_ignored(rules, &child.path(), is_folder) {
            return self.ignored.lock().unwrap_or_else(PoisonError::into_inner).push(path);
        }
        if is_link && let Some(watches) = self.watches {
            watches.add_blind_spot();
        }
        // A link comes with a pull, and must not turn a private file into an entry.
        let may_follow = |real: &PathBuf| {
            self.project.holds(real)
                && (real.starts_with(self.real_store) || !self.project.ignore_test()(real))
        };
        let target = is_link.then(|| canonical(&child.path()).ok().filter(may_follow));
        let is_listed_anyway = |real: &PathBuf| {
            real.starts_with(self.real_store)
                || entered.iter().any(|folder| folder.starts_with(real))
        };
        match target {
            Some(None) => listed.push(Listed { path, found: Found::Unreachable }),
            Some(Some(real)) if is_listed_anyway(&real) => {}
            Some(Some(real)) if is_folder => {
                listed.extend(self.folder(&path, rules, &[entered, &[&real]].concat()))
            }
            Some(Some(real)) => listed.push(file(path, real.metadata(), None)),
            None if is_folder => listed.extend(self.folder(&path, rules, entered)),
            None => listed.push(file(path, child.metadata(), self.watches)),
        }
    }
}

/// A name's first bytes as a number, which sorts as they do but faster.
fn start_of(name: &OsStr) -> u128 {
    let (mut start, name) = ([0; 16], name.as_encoded_bytes());
    let length = name.len().min(start.len());
    start[..length].copy_from_slice(&name[..length]);
    u128::from_be_bytes(start)
}

fn file(path: Text, metadata: io::Result<Metadata>, watches: Option<&Watches>) -> Listed {
    if let (Some(watches), Ok(metadata)) = (watches, &metadata) {
        watches.add_file(metadata);
    }
    let found = match metadata {
        Ok(metadata) if metadata.is_file() => Found::File(Stat::of(&metadata)),
        Ok(_) => Found::Unreadable("it is not a regular file".into()),
        Err(cause) => Found::Unreadable(cause.to_string()),
    };
    Listed { path, found }
}
